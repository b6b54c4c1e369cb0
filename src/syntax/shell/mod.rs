//! Shell scripts and pasted commands: the simple commands that would run, with their words expanded. Nothing is executed.
//!
//! The parser is our own. brush-parser recurses with no bound on nesting, which would trap the wasm instance, and it
//! brings a snapshot tester, a cache and a tracing library with it.
//!
//! A variable that is not given is unset where the script asks (`${X:-4}`, `[ -z "$X" ]`), so that the script's own
//! defaults hold. Anywhere else it is unknown. Patterns of file names and `~` stay as they are written.

mod arithmetic;
mod ast;
mod builtins;
mod conditions;
mod expand;
mod interpreter;
mod parse;
mod pattern;
#[cfg(test)]
mod tests;
mod variables;
mod word;
mod wrappers;

pub use word::{Word, quote};

use crate::tape::Span;
use std::collections::BTreeMap;

/// What a script is given from outside.
#[derive(Clone, Copy, Default)]
pub struct Inputs<'a> {
    pub env: &'a [(String, String)],
    /// For the variables whose values are only known at run time, by the names that `Word::unknown` gives. Any other
    /// variable takes such a value in place of the first that it is assigned.
    pub values: &'a [(String, String)],
    pub args: &'a [String],
}

#[derive(Debug, Default)]
pub struct Script {
    /// In the order in which they start. Those that the shell runs by itself, such as `cd`, are left out.
    pub commands: Vec<Command>,
    /// The variables and arguments that it looks for outside itself.
    pub inputs: Vec<Input>,
    /// For each variable, the first value that the script itself writes out: a default, or a plain assignment.
    pub written: Vec<(String, Word)>,
    /// What was not followed, and so may run other commands or set variables.
    pub unread: Vec<Unread>,
}

#[derive(Clone, Debug)]
pub struct Command {
    /// The program and its arguments, without wrappers such as `nohup`. Never empty.
    pub words: Vec<Word>,
    /// What is given, exported, or assigned before the program's name.
    pub env: BTreeMap<String, Word>,
    /// Where `cd` has led, relative to where the script starts.
    pub directory: Option<Word>,
    /// Its here-document or here-string.
    pub stdin: Option<Word>,
    /// The condition or loop, only decided at run time, that says whether and how often it runs.
    pub condition: Option<Span>,
    /// The script goes on while it runs (`&`).
    pub background: bool,
    pub span: Span,
}

impl Command {
    /// The program's name without its folder, which need not be known.
    pub fn program(&self) -> Option<&str> {
        self.words.first()?.file_name()
    }

    /// The command that this one starts, given its words. They may begin with assignments and wrappers.
    pub fn starting(&self, words: &[Word]) -> Option<Self> {
        let (mut env, wrapped) = (self.env.clone(), [&[Word::known("env", self.span)], words].concat());
        let words = wrappers::unwrap(&wrapped, &mut env).to_vec();
        (!words.is_empty()).then(|| Self { words, env, condition: None, background: false, ..self.clone() })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Input {
    /// A variable's name, or an argument's number.
    pub name: String,
    pub value: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Unread {
    pub span: Span,
    /// A whole sentence.
    pub reason: &'static str,
}

/// Why a text cannot be read as a script.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Error {
    pub span: Span,
    pub message: &'static str,
    pub help: &'static str,
}

/// Follows a script from its first line to its last.
pub fn run(text: &str, inputs: &Inputs) -> Result<Script, Error> {
    let args = (1..).zip(inputs.args).map(|(position, value): (usize, _)| Word::given(&position.to_string(), value));
    Ok(interpreter::follow(&parse::script(text, None)?, *inputs, &BTreeMap::new(), args.collect()))
}

/// Follows a script that another has started, with an environment and arguments that may not all be known.
pub fn run_inheriting(
    text: &str,
    values: &[(String, String)],
    env: &BTreeMap<String, Word>,
    args: &[Word],
) -> Result<Script, Error> {
    let (inputs, args) = (Inputs { values, ..Inputs::default() }, args.iter().map(Word::inherited).collect());
    Ok(interpreter::follow(&parse::script(text, None)?, inputs, env, args))
}
