//! Finds a job in a text, and checks it.

use super::account::Account;
use super::advice::Advisor;
use super::context::{Given, JobContext};
use super::launch::{self, Launch};
use super::outcome::JobOutcome;
use super::python::Script;
use super::source::Source;
use super::verdict::Verdict;
use crate::check::{Checked, Checker, Located, Record};
use crate::ray::read::workload::read_job;
use crate::report::{Effect, Fix};
use crate::tape::{Node, ReadText, Reading, SYNTAX, Span, Tape, Text};
use serde::Serialize;

/// A program that uses Ray, or the script or manifest that starts one, as its text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Job(pub String);

impl Job {
    pub fn new(text: impl Into<String>) -> Self {
        Self(text.into())
    }
}

/// The source for the language that the text is in. `None` after reporting why there is none.
fn open<'a>(node: Node, given: &'a Given, cx: &mut Checker) -> Option<Box<dyn Source + 'a>> {
    Some(match launch::is_launch(given.text) {
        false => Box::new(Script::of_input(given, cx)?),
        true => Box::new(Launch::of_input(given, node.as_index()? as usize, cx)?),
    })
}

pub fn find(text: &Text) -> Vec<Located> {
    let mut spans = launch::workload_spans(text);
    if spans.is_empty() && (launch::is_launch(text) || Script::may_use_ray(text.body())) {
        spans.push(Span::new(0, text.body().len()));
    }
    spans.into_iter().map(|span| (Job::KIND, span)).collect()
}

/// What a job asks for depends on its context, which a reader does not see. So the tape only says which job is meant.
fn read_text(reading: &mut Reading) -> Option<Tape> {
    Some(read_job(reading))
}

fn given<'a>(node: Node<'a>, cx: &mut Checker) -> Option<Given<'a>> {
    let Some(text) = node.text() else {
        cx.report(node, SYNTAX.problem(Effect::Rejects, "A job is given as text.", "Give the text of its script."));
        return None;
    };
    Given::read(text, cx)
}

fn check(node: Node, given: &Given, cx: &mut Checker) -> Option<JobOutcome> {
    let source = open(node, given, cx)?;
    let verdict = Verdict::reach(&*source, given.nodes.as_deref())?;
    let account = Account::new(&verdict, given);
    account.report(cx);
    let advice = Advisor::new(&*source, &verdict, given).and_then(|advisor| advisor.sentences());
    Some(JobOutcome::new(&verdict, given, account.lines(advice)))
}

impl Record for Job {
    const KIND: &'static str = "ray-job";
    const CONTEXT_KEYS: &'static [&'static str] = &["nodes", "args", "env", "values", "files"];
    const READ_TEXT: ReadText = read_text;
    type Context = JobContext;
    type Outcome = JobOutcome;

    fn check(node: Node, cx: &mut Checker) -> Checked<Self> {
        Checked { value: None, outcome: given(node, cx).and_then(|given| check(node, &given, cx)) }
    }

    fn suggest(node: Node, cx: &mut Checker) -> Vec<Fix> {
        let mut fixes = || {
            let given = given(node, cx)?;
            let source = open(node, &given, cx)?;
            let verdict = Verdict::reach(&*source, given.nodes.as_deref())?;
            Some(Advisor::new(&*source, &verdict, &given)?.fixes(cx))
        };
        fixes().unwrap_or_default()
    }
}
