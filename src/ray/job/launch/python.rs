//! `python FILE`, `python -m MODULE`, and code that is given on the command line or as a here-document.

use super::launcher::{Launcher, Passage, Process};
use crate::ray::job::plan::Location;
use crate::ray::job::python::Script;
use crate::ray::job::python::launched::{Entry, Launched};
use crate::syntax::python::{FileId, InputKind, Invocation, Program};
use crate::syntax::shell::Word;
use crate::tape::Span;
use std::rc::Rc;

const QUIET_MODULES: &[&str] = &["pip", "venv", "ensurepip", "json.tool", "compileall", "site"];
/// What code that is written into a script is called among the files.
const INLINE: &str = "<inline>";

impl Launcher<'_> {
    /// `words` follow the interpreter's name.
    pub fn run_python(&mut self, mut words: &[Word], process: &Process) {
        loop {
            let is_option = |word: &Word| word.prefix().starts_with('-');
            match words {
                [option, module, args @ ..] if option.text() == Some("-m") => {
                    return self.run_module(module, args, process);
                }
                [option, code, args @ ..] if option.text() == Some("-c") => return self.run_code(code, args, process),
                [option, _, rest @ ..] if matches!(option.text(), Some("-W" | "-X")) => words = rest,

                [option, ..] if matches!(option.text(), Some("-V" | "--version")) => return,
                [option, rest @ ..] if is_option(option) && option.text() != Some("-") => words = rest,
                [file, args @ ..] if !is_option(file) => {
                    let path = self.find_file(process.directory.join_word(file).candidates());
                    return self.run_file(path, file, "", args, process);
                }
                _ => {
                    return match &process.command.stdin {
                        Some(code) => self.run_code(code, words.get(1..).unwrap_or_default(), process),
                        None => self.leave_code("The program that Python reads here", &process.location()),
                    };
                }
            }
        }
    }

    fn run_module(&mut self, module: &Word, args: &[Word], process: &Process) {
        let name = module.to_string();
        if QUIET_MODULES.contains(&name.as_str()) || self.run_framework(&name, args, process) {
            return;
        }
        let found = self.find_module(&name, "__main__", process);
        let (path, root) = found.map_or((None, String::new()), |(path, root)| (Some(path), root));
        self.run_file(path, module, &root, args, process);
    }

    /// The file of a module or else this one of its package, and the folder from which it is imported.
    pub fn find_module(&mut self, name: &str, in_package: &str, process: &Process) -> Option<(String, String)> {
        let stem = name.replace('.', "/");
        let paths = [format!("{stem}.py"), format!("{stem}/{in_package}.py")];
        let found =
            self.find_file(paths.iter().flat_map(|path| process.directory.join(path).candidates()).collect())?;
        let root = paths.iter().find_map(|path| found.strip_suffix(path))?.to_owned();
        Some((found, root))
    }

    fn run_file(&mut self, path: Option<String>, written: &Word, root: &str, args: &[Word], process: &Process) {
        let program = &self.files.program;
        match path.and_then(|path| program.find(&path)) {
            Some(file) => self.run_main(program, file, root, args, process),
            None => self.leave_code(&written.to_string(), &process.passage.location(written.span)),
        }
    }

    fn run_code(&mut self, code: &Word, args: &[Word], process: &Process) {
        let (text, location) = (code.to_string(), process.passage.location(code.span));
        if !text.contains("import") {
            return;
        }
        let (Passage::Verbatim(start) | Passage::Rewritten(start)) =
            Passage::of(&text, location.clone(), self.files.given);
        let program = self.files.program.clone().with_block(INLINE, &text, start.span.start);
        match (code.unknown(), program.find(INLINE)) {
            (Some(name), _) => self.leave_missing(name, InputKind::Variable, &location),
            (None, Some(file)) if location.file.is_empty() => self.run_main(&program, file, "", args, process),
            _ => self.leave_code("The Python code that is written here", &location),
        }
    }

    fn run_main(&mut self, program: &Program, file: FileId, root: &str, args: &[Word], process: &Process) {
        self.plan.connects |= Script::may_use_ray(program.text(file));
        self.run_program(program, &Entry::Main(file), root, args, process);
    }

    /// Follows a program that is started with these arguments, and that imports from the folder `root`.
    pub fn run_program(&mut self, program: &Program, entry: &Entry, root: &str, args: &[Word], process: &Process) {
        let env = &process.command.env;
        // The value of `--name=value` is a word to the program too.
        let attached: Vec<Word> = args.iter().filter_map(|word| Some(word.split_once('=')?.1)).collect();
        let unknown = args.iter().chain(&attached).chain(env.values());
        let invocation = Invocation {
            args: args.iter().map(Word::to_string).collect(),
            env: env.iter().map(|(name, value)| (name.clone(), value.to_string())).collect(),
            values: self.values.clone(),
            unknown: unknown.filter_map(|word| Some((word.to_string(), word.unknown()?.to_owned()))).collect(),
            folder: root.to_owned(),
        };
        let earlier = std::mem::take(&mut self.plan.inputs);
        let launched = Launched { program, given: self.files.given, assumptions: self.assumptions };
        self.plan = launched.run(std::mem::take(&mut self.plan), &invocation, entry);
        let own = std::mem::replace(&mut self.plan.inputs, earlier);
        for (name, mut input) in own {
            let word = match input.kind {
                InputKind::Argument => argument(&name, args),
                InputKind::Variable => env.get(&*name).cloned(),
                InputKind::Constant => None,
            };
            let variables = word.as_ref().map(|word| self.variables_of(word)).unwrap_or_default();
            if !variables.is_empty() {
                self.replace_input(&name, &variables);
                continue;
            }
            if let Some(span) = word.map(|word| word.site().value).filter(|span| *span != Span::default()) {
                let location: Location = process.passage.location(span);
                (input.kind, input.location) = (InputKind::Constant, location);
            }
            self.plan.inputs.insert(name, input);
        }
    }

    /// Makes what rests on a program's input rest on the script's variables that give it its value.
    fn replace_input(&mut self, name: &str, variables: &[Rc<str>]) {
        for inputs in &mut self.plan.holder_inputs {
            if inputs.shift_remove(name) {
                inputs.extend(variables.iter().cloned());
            }
        }
    }
}

/// The word that gives an option its value.
fn argument(option: &str, args: &[Word]) -> Option<Word> {
    let value = |(at, word): (usize, &Word)| match word.split_once('=') {
        Some((name, value)) => (name == option).then_some(value),
        None => args.get(at + 1).filter(|next| word.text() == Some(option) && !next.prefix().starts_with('-')).cloned(),
    };
    args.iter().enumerate().rev().find_map(value)
}
