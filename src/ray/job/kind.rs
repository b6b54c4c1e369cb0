//! Finds a job in a text, and checks it.

use super::account::Account;
use super::advice::Advisor;
use super::context::{Given, JobContext};
use super::outcome::JobOutcome;
use super::python::Script;
use super::source::Source;
use super::verdict::Verdict;
use crate::check::{Checked, Checker, HAS_READERS, Located, Record};
use crate::report::{Effect, Fix};
use crate::tape::{Builder, Node, ReadText, Reading, SYNTAX, Site, Span, Tape, Text};
use serde::Serialize;

/// A program that uses Ray, as its text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Job(pub String);

impl Job {
    pub fn new(text: impl Into<String>) -> Self {
        Self(text.into())
    }
}

/// Whether a text may be a job. It is asked of every text, so it only glances.
fn may_be_job(text: &Text) -> bool {
    Script::may_use_ray(text.body())
}

/// The source for the language that the text is in. `None` after reporting why there is none.
fn open<'a>(given: &'a Given, cx: &mut Checker) -> Option<Box<dyn Source + 'a>> {
    Some(Box::new(Script::of_input(given, cx)?))
}

pub fn find(text: &Text) -> Vec<Located> {
    may_be_job(text).then(|| (Job::KIND, Span::new(0, text.body().len()))).into_iter().collect()
}

/// What a job asks for depends on its context, which a reader does not see. So the tape only carries the text.
fn read_text(reading: &mut Reading) -> Option<Tape> {
    let mut out = Builder::for_text();
    out.site(Site::derived(Span::new(0, reading.text().len()))).null();
    Some(out.finish())
}

fn given<'a>(node: Node<'a>, cx: &mut Checker) -> Option<Given<'a>> {
    let Some(text) = node.text().filter(|_| HAS_READERS) else {
        let help = if HAS_READERS { "Give the text of its script." } else { "Import willitfit, not willitfit/core." };
        cx.report(node, SYNTAX.problem(Effect::Rejects, "A job is given as text.", help));
        return None;
    };
    Given::read(text, cx)
}

fn check(given: &Given, cx: &mut Checker) -> Option<JobOutcome> {
    let source = open(given, cx)?;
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
        Checked { value: None, outcome: given(node, cx).and_then(|given| check(&given, cx)) }
    }

    fn suggest(node: Node, cx: &mut Checker) -> Vec<Fix> {
        let mut fixes = || {
            let given = given(node, cx)?;
            let source = open(&given, cx)?;
            let verdict = Verdict::reach(&*source, given.nodes.as_deref())?;
            Some(Advisor::new(&*source, &verdict, &given)?.fixes(cx))
        };
        fixes().unwrap_or_default()
    }
}
