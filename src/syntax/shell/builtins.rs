//! Simple commands: assignments, the shell's own commands, and the programs that it starts.

use super::ast::{Assigned, Assignment, Simple};
use super::expand::join;
use super::interpreter::{Flow, Interpreter, Jump, Status};
use super::parse::{self, DECLARERS, is_name};
use super::variables::{ARGUMENTS, DIRECTORY, Variable};
use super::word::{Origin, Piece, Word};
use super::{Command, wrappers};
use crate::tape::Span;
use std::collections::BTreeMap;

/// Programs that are run for their answer, which is as likely to be no.
const QUESTIONS: [&str; 9] = ["grep", "egrep", "pgrep", "which", "type", "hash", "command", "cmp", "diff"];
/// Files that are sourced to choose an environment, and so do what `env` stands for.
const PROFILES: [&str; 6] = ["activate", "conda.sh", ".bashrc", ".bash_profile", ".profile", "profile"];

impl Interpreter<'_> {
    pub fn simple(&mut self, simple: &Simple, span: Span) -> Flow {
        let words = self.fields(&simple.words)?;
        let Some((first, arguments)) = words.split_first() else {
            let commands = self.commands.len();
            simple.assignments.iter().try_for_each(|assignment| self.assign(assignment))?;
            return Ok(if self.commands.len() > commands { Status::Worked } else { Status::Success });
        };
        if let Some(declarer) = first.text().filter(|name| DECLARERS.contains(name)) {
            return self.declare(declarer, arguments, &simple.assignments);
        }
        let mut hidden = Vec::new();
        for assignment in &simple.assignments {
            hidden.push((assignment.name.clone(), self.variables.get(&assignment.name).cloned()));
            self.assign(assignment)?;
            self.export(&assignment.name);
        }
        let flow = match self.functions.get(first.text().unwrap_or_default()).cloned() {
            Some(function) => self.call(&function, arguments.to_vec()),
            None => {
                self.builtin(first, arguments, span).transpose().unwrap_or_else(|| self.start(&words, simple, span))
            }
        };
        self.restore(hidden);
        flow
    }

    fn export(&mut self, name: &str) {
        if let Some(variable) = self.variables.get_mut(name) {
            variable.is_exported = true;
        }
    }

    fn assign(&mut self, Assignment { name, appends, value }: &Assignment) -> Flow<()> {
        let keeps_old = *appends || matches!(value, Assigned::Element(..));
        let mut elements = if keeps_old { self.read(name, Span::default())?.unwrap_or_default() } else { Vec::new() };
        match value {
            Assigned::Scalar(template) if self.integers.contains(name) => {
                let sum =
                    [elements.pop().unwrap_or_default(), Word::known("+", template.span), self.arithmetic(template)?];
                elements = vec![self.calculate(&join(sum, template.span))?];
            }
            Assigned::Scalar(template) => {
                let word = self.joined(template)?;
                match elements.first_mut() {
                    Some(old) => *old = Word::new([old.pieces.clone(), word.pieces].concat(), word.span),
                    None => elements.push(word),
                }
            }
            Assigned::Array(items) => elements.extend(self.fields(items)?),
            Assigned::Element(index, template) => {
                let (index, word) = (self.arithmetic(index)?, self.joined(template)?);
                match index.text().and_then(|index| index.parse::<usize>().ok()).filter(|_| !appends) {
                    Some(index) if index == elements.len() => elements.push(word),
                    Some(index) if let Some(element) = elements.get_mut(index) => *element = word,
                    _ => elements = vec![Word::of(name, Origin::UnknownWords, word.span)],
                }
            }
        }
        self.set(name, elements)
    }

    fn declare(&mut self, declarer: &str, arguments: &[Word], assignments: &[Assignment]) -> Flow {
        let has_flag =
            |flag| arguments.iter().any(|word| word.prefix().starts_with('-') && word.prefix().contains(flag));
        let is_local = !matches!(declarer, "export" | "readonly") && !has_flag('g');
        let quoted: Vec<_> = arguments.iter().filter_map(|word| word.split_once('=')).collect();
        let bare = arguments.iter().filter_map(Word::text).filter(|name| is_name(name));
        let assigned = assignments.iter().map(|assignment| assignment.name.as_str());
        let names: Vec<&str> = bare.clone().chain(assigned).chain(quoted.iter().map(|(name, _)| *name)).collect();
        if let Some(frame) = self.frames.last_mut().filter(|_| is_local) {
            frame.extend(names.iter().map(|&name| (name.into(), self.variables.get(name).cloned())));
            self.variables.extend(bare.map(|name| (name.into(), Variable::new(name, Vec::new()))));
        }
        if has_flag('i') {
            self.integers.extend(names.iter().map(|&name| name.to_owned()));
        }
        assignments.iter().try_for_each(|assignment| self.assign(assignment))?;
        for (name, value) in &quoted {
            self.set(name, vec![value.clone()])?;
        }
        for name in names {
            if declarer == "export" || has_flag('x') {
                self.export(name);
            }
        }
        if let Some(word) = arguments.iter().find(|word| word.text().is_none() && !word.prefix().contains('=')) {
            self.leave_unread(word.span, "The variables that this sets are only known at run time.");
            self.forget_variables(word.span)?;
        }
        if let Some(word) = arguments.first().filter(|_| declarer != "export" && has_flag('n')) {
            self.leave_unread(word.span, "A variable that refers to another is not followed.");
            self.forget_variables(word.span)?;
        }
        Ok(Status::Success)
    }

    /// `None` if it is not one of the shell's own commands.
    fn builtin(&mut self, first: &Word, arguments: &[Word], span: Span) -> Flow<Option<Status>> {
        let operands = || arguments.iter().filter(|word| !word.prefix().starts_with('-'));
        let code = arguments.first().map_or(Some(true), |code| code.text().map(|code| code == "0"));
        match first.text().unwrap_or_default() {
            "trap"
                if let [code, signals @ ..] = arguments
                    && signals.iter().any(|signal| matches!(signal.text(), Some("EXIT" | "0"))) =>
            {
                self.last_words = Some(code.clone()).filter(|code| code.text() != Some("-"));
            }
            ":" | "true" | "shopt" | "trap" | "ulimit" | "umask" => {}
            "break" | "continue" if arguments.first().is_some_and(|levels| levels.text() != Some("1")) => {
                self.leave_unread(span, "A jump out of several loops is not followed.");
                self.forget_variables(span)?;
                return Err(Jump::Break);
            }
            "false" => return Ok(Some(Status::Failure)),
            "test" => return self.test(arguments, false).map(Some),
            "[" => return self.test(arguments.split_last().map_or(&[], |(_, terms)| terms), false).map(Some),
            "break" => return Err(Jump::Break),
            "continue" => return Err(Jump::Continue),
            "return" => return Err(Jump::Return(if arguments.is_empty() { Status::Worked } else { code.into() })),
            // A script that stops for want of an input is followed as it runs once it has that input.
            "exit" if self.tested.iter().any(|tested| self.inputs.get(&tested.name) == Some(&None)) => {}
            "exit" => return Err(if code == Some(true) { Jump::Exit } else { Jump::Abort }),
            "cd" | "pushd" | "popd" => self.change_directory(operands().next(), span)?,
            "unset" => operands().filter_map(Word::text).try_for_each(|name| self.set(name, Vec::new()))?,
            "let" => arguments.iter().try_for_each(|expression| self.calculate(expression).map(drop))?,
            "set" => self.set_options(arguments)?,
            "shift" => self.shift(arguments.first(), span)?,
            "eval" if arguments.iter().any(|word| word.to_string().contains("conda shell.")) => {}
            "eval" => return self.evaluate(&join(arguments.to_vec(), span)).map(Some),
            "getopts"
                if let [letters, name] = arguments
                    && let Some(status) = self.next_option(letters, name, span)? =>
            {
                return Ok(Some(status));
            }
            "read" | "mapfile" | "readarray" | "getopts" => {
                let implied = if first.text() == Some("getopts") { ["OPTARG", "OPTIND"] } else { ["REPLY", "MAPFILE"] };
                for name in operands().filter_map(Word::text).filter(|name| is_name(name)).chain(implied) {
                    self.set(name, vec![Word::of(name, Origin::UnknownWords, span)])?;
                }
                return Ok(Some(Status::Unknown));
            }
            "printf"
                if let [flag, name, ..] = arguments
                    && flag.text() == Some("-v") =>
            {
                self.set(name.prefix(), vec![Word::of(name.prefix(), Origin::Unknown, span)])?;
            }
            "source" | "." => {
                if !arguments.first().and_then(Word::file_name).is_some_and(|name| PROFILES.contains(&name)) {
                    self.leave_unread(span, "This file was not read, and it may set variables or run commands.");
                    self.forget_variables(span)?;
                    return Ok(Some(Status::Worked));
                }
            }
            _ => return Ok(None),
        }
        Ok(Some(Status::Success))
    }

    fn set_options(&mut self, arguments: &[Word]) -> Flow<()> {
        let mut rest = arguments;
        while let Some(option) = rest.first().map(Word::prefix).filter(|option| option.starts_with(['-', '+'])) {
            rest.split_off_first();
            if option == "--" {
                return self.set(ARGUMENTS, rest.to_vec());
            }
            let long = if option.ends_with('o') { rest.split_off_first().and_then(Word::text) } else { None };
            if option.contains('a') || long == Some("allexport") {
                self.exports_all = option.starts_with('-');
            }
        }
        if rest.is_empty() { Ok(()) } else { self.set(ARGUMENTS, rest.to_vec()) }
    }

    /// `getopts`. `None` for what it does not follow: arguments that are unknown, or flags joined as in `-ab`.
    fn next_option(&mut self, letters: &Word, name: &Word, span: Span) -> Flow<Option<Status>> {
        let index = match self.variables.get("OPTIND").and_then(|index| index.elements.first()) {
            Some(index) => index.text().and_then(|index| index.parse::<usize>().ok()?.checked_sub(1)),
            None => Some(0),
        };
        let all = self.read(ARGUMENTS, span)?.unwrap_or_default();
        let (Some(index), Some(letters), Some(name)) = (index, letters.text(), name.text()) else { return Ok(None) };
        let Some(option) = all.get(index).map_or(Some(""), Word::text) else { return Ok(None) };
        let word = |text: &str| vec![Word::of(text, Origin::Derived, span)];
        let flag = option.strip_prefix('-').and_then(|flag| flag.split_at_checked(1)).filter(|_| option != "--");
        let (taken, value) = match flag {
            None => (usize::from(option == "--"), None),
            Some((letter, "")) if letters.contains(&format!("{letter}:")) && index + 1 < all.len() => {
                (2, all.get(index + 1).cloned())
            }
            Some((letter, value)) if letters.contains(&format!("{letter}:")) && !value.is_empty() => {
                (1, word(value).pop())
            }
            Some((letter, "")) if letters.contains(letter) && !letters.contains(&format!("{letter}:")) => (1, None),
            Some(_) => return Ok(None),
        };
        self.set(name, word(flag.map_or("?", |(letter, _)| letter)))?;
        self.set("OPTARG", value.into_iter().collect())?;
        self.set("OPTIND", word(&index.saturating_add(taken + 1).to_string()))?;
        Ok(Some(Some(flag.is_some()).into()))
    }

    fn shift(&mut self, count: Option<&Word>, span: Span) -> Flow<()> {
        let all = self.read(ARGUMENTS, span)?.unwrap_or_default();
        let rest = match count.map_or(Some(1), |count| count.text()?.parse().ok()) {
            Some(count) if !all.iter().take(count).any(Word::may_be_several) => {
                all.get(count..).unwrap_or(&all).to_vec()
            }
            _ => vec![Word::of(ARGUMENTS, Origin::UnknownWords, span)],
        };
        self.set(ARGUMENTS, rest)
    }

    fn change_directory(&mut self, target: Option<&Word>, span: Span) -> Flow<()> {
        let mut directory = target.cloned().unwrap_or_else(|| Word::of(DIRECTORY, Origin::Unknown, span));
        let is_relative = !directory.prefix().is_empty() && !directory.prefix().starts_with(['/', '~']);
        if let Some(old) = self.variables.get(DIRECTORY).and_then(|old| old.elements.first()).filter(|_| is_relative) {
            let slash = vec![Piece::new("/", Origin::Derived, span)];
            directory = Word::new([old.pieces.clone(), slash, directory.pieces].concat(), directory.span);
        }
        self.set(DIRECTORY, vec![directory])
    }

    /// Runs the text of `eval` or `bash -c`. A variable that is unknown stays a variable in it.
    pub fn evaluate(&mut self, code: &Word) -> Flow {
        let text = code.to_string();
        self.spend(text.len())?;
        let block = parse::script(&text, Some(code.span)).ok().filter(|_| !code.prefix().is_empty());
        let Some(block) = block else {
            if code.text() != Some("") {
                self.leave_unread(code.span, "The commands that this runs are only known at run time.");
                self.forget_variables(code.span)?;
            }
            return Ok(Status::Worked);
        };
        let outer = std::mem::replace(&mut self.is_generated, true);
        let flow = self.block(&block);
        self.is_generated = outer;
        flow
    }

    fn environment(&mut self) -> Flow<BTreeMap<String, Word>> {
        self.spend(self.variables.len() + self.given.env.len())?;
        let given = self.given.env.iter().map(|(name, _)| name).filter(|name| !self.variables.contains_key(*name));
        let exported = self.variables.iter().filter(|(_, variable)| variable.is_exported).map(|(name, _)| name);
        let mut env = BTreeMap::new();
        for name in given.chain(exported).cloned().collect::<Vec<_>>() {
            if let Some(value) = self.peek(&name, Span::default())?.and_then(|elements| elements.into_iter().next()) {
                env.insert(name, value);
            }
        }
        Ok(env)
    }

    /// Lists a program that the script starts.
    fn start(&mut self, written: &[Word], simple: &Simple, span: Span) -> Flow {
        let mut env = self.environment()?;
        let words = wrappers::unwrap(written, &mut env);
        let Some(program) = words.first().map(|first| first.file_name().unwrap_or_default()) else {
            return Ok(Status::Worked);
        };
        if let ("bash" | "sh", [_, flag, code, arguments @ ..]) = (program, words)
            && flag.text().is_some_and(|flag| flag.starts_with('-') && !flag.starts_with("--") && flag.ends_with('c'))
        {
            return self.subshell(|shell| {
                let inherited = |(name, value): (String, Word)| (name.clone(), Variable::exported(&name, value));
                shell.variables.retain(|name, _| name == DIRECTORY);
                shell.variables.extend(env.into_iter().map(inherited));
                shell.set(ARGUMENTS, arguments.iter().skip(1).cloned().collect())?;
                shell.evaluate(code)
            });
        }
        let stdin = simple
            .stdin
            .as_ref()
            .and_then(|document| document.get())
            .map(|document| self.joined(document))
            .transpose()?;
        let directory = self.peek_directory()?;
        let (condition, background) = (self.doubt(), self.in_background);
        self.commands.push(Command { words: words.to_vec(), env, directory, stdin, condition, background, span });
        if written.first().and_then(Word::text) == Some("exec") {
            return Err(Jump::Exit);
        }
        Ok(if QUESTIONS.contains(&program) { Status::Unknown } else { Status::Worked })
    }

    fn peek_directory(&mut self) -> Flow<Option<Word>> {
        let directory = self.variables.get(DIRECTORY).and_then(|directory| directory.elements.first()).cloned();
        self.spend(directory.as_ref().map_or(0, Word::weight))?;
        Ok(directory)
    }
}
