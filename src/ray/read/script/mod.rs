//! Finds the requests in Python, and works out their arguments.

mod evaluations;
mod library;
mod names;

use super::calls::{Call, Callee};
use crate::syntax::python::{Invocation, Outline, Program, SyntaxError};
use crate::syntax::tree::{Data, Item};
use crate::tape::{Span, Text};
use library::Recorder;
use std::rc::Rc;

pub struct Script {
    /// In the order in which they are written.
    pub calls: Vec<Found>,
    /// The list or dict that a script with no calls comes to.
    pub last_value: Option<Item>,
    /// What kept that value from being read.
    pub error: Option<SyntaxError>,
}

pub struct Found {
    pub span: Span,
    pub callee: Callee,
    /// Where the script makes the call several times, what differs between them is unknown.
    pub call: Result<Call, SyntaxError>,
    /// The same for groups that exist at once.
    pub together: Option<usize>,
}

/// The program that a whole text is, parsed once for its job and its requests.
pub fn program_of(text: &Text) -> Rc<Program> {
    text.parsed(|| Program::new(text.body()))
}

/// False if a module neither makes a call that is a request, nor writes bundles at its top.
pub fn may_have_request(module: &Outline) -> bool {
    let has_bundles = |line: &str| ["CPU", "GPU", "TPU", "bundles"].iter().any(|key| line.contains(key));
    names::OF_REQUESTS.iter().any(|name| module.may_call(name))
        || module.top_lines().any(|line| line.contains(['"', '\'', '(']) && has_bundles(line))
}

pub fn read(program: &Program) -> Script {
    let calls = calls(program, &Invocation::default());
    if !calls.is_empty() {
        return Script { calls, last_value: None, error: None };
    }
    match program.last_value(&Recorder::new(program), |exporter| exporter.describing(&library::describe)) {
        Ok(last_value) => Script { calls, last_value, error: None },
        Err(error) => Script { calls, last_value: None, error: Some(error) },
    }
}

fn calls(program: &Program, invocation: &Invocation) -> Vec<Found> {
    let recorder = Recorder::new(program);
    let missed = program.survey(invocation, &recorder, &names::OF_REQUESTS);
    let mut calls = recorder.into_calls();
    let uses_ray = program.imports("ray");
    // A call that the steps did not reach may be a request of any kind.
    calls.extend(missed.first().filter(|_| uses_ray).map(|&span| {
        let arguments = Data::Unknown("what this long script asks for".into()).derived(span);
        let call = Call { callee: Callee::Group, arguments, inherited: Vec::new(), is_actor: None };
        Found { span, callee: Callee::Group, call: Ok(call), together: None }
    }));
    let errors = program.syntax_errors();
    let fatal = errors.iter().find(|error| error.spoils_everything());
    for found in &mut calls {
        if let Some(error) = fatal.or_else(|| program.error_within(found.span)) {
            found.call = Err(*error);
        }
    }
    // A snippet may be cut from anywhere, but a script that imports Ray is meant to run.
    let is_told = calls.iter().any(|found| found.call.is_err());
    if let Some(&error) = fatal.or(errors.first()).filter(|_| uses_ray && !is_told) {
        calls.push(Found { span: error.span, callee: Callee::Group, call: Err(error), together: None });
    }
    calls
}

/// How a job is started, which gives its requests their values.
struct Launch {
    program: Rc<Program>,
    invocation: Invocation,
}

/// The calls of a text as its job makes them.
struct Launched(Vec<Found>);

/// Has the requests of a text read with its job's files, arguments, environment and values.
pub fn launch(text: &Text, program: Rc<Program>, invocation: Invocation) {
    text.parsed(|| Launch { program, invocation });
}

/// The call at a span, with the values that the text's job gives it. `None` if those are the script's defaults.
pub fn as_launched(text: &Text, span: Span) -> Option<Result<Call, SyntaxError>> {
    let differs = |launch: &Rc<Launch>| launch.invocation != Invocation::default() || launch.program.has_files();
    let launch = text.already_parsed::<Launch>().filter(differs)?;
    let launched = text.parsed(|| {
        let mut calls = calls(&launch.program, &launch.invocation);
        calls.sort_by_key(|found| found.span.end);
        Launched(calls)
    });
    let index = launched.0.binary_search_by_key(&span.end, |found| found.span.end).ok()?;
    Some(launched.0.get(index)?.call.clone())
}
