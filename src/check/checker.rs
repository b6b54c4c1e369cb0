use super::Sketch;
use crate::report::wording::{Named, listing};
use crate::report::{Effect, Example, Problem, Rule, Segment, Severity, Status, Verdict, Within, Words};
use crate::support::{Interner, closest};
use crate::tape::limits::LIMIT;
use crate::tape::{Node, ReadText, Reading, Span, Tag, Tape, Text};

/// More would cost memory and tell nobody anything.
const MOST_PROBLEMS: usize = 100_000;

pub const UNKNOWN_CONTEXT: Rule = Rule {
    id: "input/unknown-context",
    summary: "The context has a key that no kind takes.",
    explanation: "It is ignored, so the checks that it was meant for do not run.",
    upstream: "",
    bad: Example::of("resource", r#"{"memory": 1024, "vCores": 1}"#).given(r#"{"setings": {}}"#),
    good: Example::of("resource", r#"{"memory": 1024, "vCores": 1}"#).given(r#"{"settings": {}}"#),
};

/// How plain values are read. Text is always read strictly.
#[derive(Clone, Copy)]
pub enum Mode {
    Strict,
    /// Strings may stand for numbers, blank is absent, and other fields at the top are left alone.
    /// The function turns an ISO date and time into epoch milliseconds, since only the host knows its time zone.
    Form(fn(&str) -> f64),
}

/// A context key that may be given as text, and its reader.
#[derive(Clone, Copy)]
pub struct ContextText {
    pub key: &'static str,
    pub read: ReadText,
}

/// A value as it was given, or a text after it was read.
pub enum Opened<'a> {
    Value(Node<'a>),
    Text(Tape),
}

impl Opened<'_> {
    pub fn root(&self) -> Node<'_> {
        match self {
            Self::Value(node) => *node,
            Self::Text(tape) => tape.root(),
        }
    }
}

#[derive(Clone, Copy)]
pub enum Spot {
    Key,
    Value,
}

/// Takes each problem as it is found, so that a long list of them is never held.
pub trait Listener {
    fn problem(&self, problem: &Problem);
    /// A problem with a node of an input that is a plain value.
    fn sketch(&self, node: Node, sketch: &Sketch);
}

/// Collects the problems of one check, and hands out its context.
pub struct Checker<'a> {
    pub(super) mode: Mode,
    given: Option<Node<'a>>,
    implied: Option<Node<'a>>,
    problems: Vec<Problem>,
    listener: Option<&'static dyn Listener>,
    count: usize,
    errors: usize,
    has_listed_error: bool,
    worst: Status,
    is_on_cluster: bool,
    skipped: Vec<&'static str>,
    /// The rule and place of each problem at a shared site.
    folded: Interner,
    /// The last unknown key, the fields that it was not among, and the one that was meant.
    pub(super) last_slip: (String, &'static [&'static str], Option<usize>),
}

impl<'a> Checker<'a> {
    pub fn new(mode: Mode, given: Option<Node<'a>>, implied: Option<Node<'a>>) -> Self {
        let (problems, skipped, folded, last_slip) = Default::default();
        Self {
            mode,
            given,
            implied,
            problems,
            listener: None,
            count: 0,
            errors: 0,
            has_listed_error: false,
            worst: Status::Fits,
            is_on_cluster: false,
            skipped,
            folded,
            last_slip,
        }
    }

    /// Sends problems to the listener, and not to the verdict.
    pub fn heard_by(self, listener: Option<&'static dyn Listener>) -> Self {
        Self { listener, ..self }
    }

    /// A checker with the same context, for work whose problems are not reported as they are.
    pub fn aside(&self) -> Self {
        Self::new(self.mode, self.given, self.implied)
    }

    /// The context under `key`: the caller's, or else what the input's text implies. Null and blank text are absent.
    pub fn context(&self, key: &str) -> Option<Node<'a>> {
        let has_content =
            |node: &Node| !node.is(Tag::Null) && !node.as_str().is_some_and(|text| text.trim().is_empty());
        [self.given, self.implied].into_iter().find_map(|context| context?.get(key).filter(has_content))
    }

    /// The context under a key, with text read. `None` if it is absent, or after reporting that it is unreadable.
    pub fn open(&mut self, reader: &ContextText) -> Option<Opened<'a>> {
        let node = self.context(reader.key)?;
        let Some(text) = node.as_str() else { return Some(Opened::Value(node)) };
        let text = Text::new(text, reader.key.into(), Within { kind: reader.key.into(), ..Within::default() });
        let (tape, problems) = Reading::run(text, 0, reader.read);
        self.extend(problems);
        tape.map(Opened::Text)
    }

    /// Notes that a check was left out for want of this context key.
    pub fn skip(&mut self, key: &'static str) {
        if !self.skipped.contains(&key) {
            self.skipped.push(key);
        }
    }

    /// Notes that all that the request asks for was weighed against a given cluster, without which nothing `fits`.
    pub fn judged_on_cluster(&mut self) {
        self.is_on_cluster = true;
    }

    /// How many errors there have been. Compare it before and after to learn whether a part is sound.
    pub fn errors(&self) -> usize {
        self.errors
    }

    /// Reports a problem with a node's value.
    pub fn report(&mut self, node: Node, problem: Problem) {
        self.place(node, node.site().value, None, problem);
    }

    /// Reports a problem with a node's key.
    pub fn report_key(&mut self, node: Node, problem: Problem) {
        self.place(node, node.site().key, None, problem);
    }

    /// Reports a problem with a field of `map`, whether it is written or left to its default.
    pub fn report_field(&mut self, map: Node, key: &str, problem: Problem) {
        match map.get(key) {
            Some(node) => self.report(node, problem),
            None => self.place(map, map.site().value, Some(key), problem),
        }
    }

    /// As `report` or `report_key`, for a sketch.
    pub fn tell(&mut self, node: Node, spot: Spot, sketch: &Sketch) {
        match (self.listener, spot) {
            (Some(listener), _) if node.text().is_none() && !node.is_context() => {
                if self.counts(sketch.effect.severity()) {
                    listener.sketch(node, sketch);
                }
            }
            (_, Spot::Key) => self.report_key(node, sketch.problem()),
            (_, Spot::Value) => self.report(node, sketch.problem()),
        }
    }

    /// Takes problems that already have their place.
    pub fn extend(&mut self, problems: Vec<Problem>) {
        problems.into_iter().for_each(|problem| self.push(problem));
    }

    /// Warns of context keys that are not among `known`.
    pub fn check_context_keys(&mut self, known: &dyn Fn() -> Vec<&'static str>, own: &[&'static str]) {
        let Some(given) = self.given.filter(|given| !given.is(Tag::Null)) else { return };
        if !given.is(Tag::Map) {
            return self.wrong_type(given, "an object");
        }
        for entry in given.children().filter(|entry| !own.contains(&entry.key()) && entry.key() != "now") {
            let known = known();
            if !known.contains(&entry.key()) {
                let help = match closest(entry.key(), &known).and_then(|index| known.get(index)) {
                    Some(meant) => format!("Did you mean {meant}?"),
                    None if own.is_empty() => "This kind takes no context.".into(),
                    None => format!("This kind takes {}.", listing(own, "and")),
                };
                let message = format!("No kind takes the context key {}, so it is ignored.", Named(entry.key()));
                self.report_key(entry, UNKNOWN_CONTEXT.problem(Effect::Unknown, message, help));
            }
        }
    }

    pub fn finish(mut self) -> Verdict {
        if let Some(unlisted @ 1..) = self.count.checked_sub(MOST_PROBLEMS) {
            let effect = if self.errors > 0 && !self.has_listed_error { Effect::Rejects } else { Effect::Unknown };
            let message =
                format!("There are {unlisted} more problems past the limit of {MOST_PROBLEMS} in one report.");
            self.problems.push(LIMIT.problem(effect, message, "Fix the ones that are listed, and check again."));
        }
        let best = if self.is_on_cluster && self.skipped.is_empty() { Status::Fits } else { Status::Valid };
        let status = if self.errors > 0 { Status::Fails } else { self.worst.min(best) };
        Verdict { status, ok: self.errors == 0, problems: self.problems, skipped: self.skipped }
    }

    fn place(&mut self, node: Node, span: Span, absent_key: Option<&str>, mut problem: Problem) {
        if node.text().is_some() {
            let written = std::iter::successors(Some(node), |node| node.parent()).map(|node| node.site().value);
            let span = std::iter::once(span).chain(written).find(|span| *span != Span::default()).unwrap_or_default();
            if node.is_shared() && self.folds(node, span, absent_key, &problem) {
                self.errors += usize::from(problem.severity == Severity::Error);
                return;
            }
            problem.range = node.text().map(|text| text.range(span));
        }
        (problem.source, problem.path) = source_and_path(node);
        if let Some(key) = absent_key {
            problem.path.push(key.into());
        }
        self.push(problem);
    }

    /// True if another copy of this node has had the same problem.
    fn folds(&mut self, node: Node, span: Span, absent_key: Option<&str>, problem: &Problem) -> bool {
        let (source, known) = (node.text().map_or("", |text| &text.source), self.folded.len());
        let key = absent_key.unwrap_or(node.key());
        self.folded.intern(&format!("{} {source} {} {} {key}", problem.rule, span.start, span.end)) < known
    }

    fn push(&mut self, problem: Problem) {
        self.worst = self.worst.min(problem.status());
        match (self.counts(problem.severity), self.listener) {
            (false, _) => {}
            (true, Some(listener)) => listener.problem(&problem),
            (true, None) => self.problems.push(problem),
        }
    }

    /// Counts a problem, and tells whether there is room to list it.
    fn counts(&mut self, severity: Severity) -> bool {
        self.errors += usize::from(severity == Severity::Error);
        self.count += 1;
        let is_listed = self.count <= MOST_PROBLEMS;
        self.has_listed_error |= is_listed && severity == Severity::Error;
        is_listed
    }
}

/// In a caller's context map, the first key names the source.
pub(super) fn source_and_path(node: Node) -> (Words, Vec<Segment>) {
    let mut path = node.path();
    let source = match node.text() {
        Some(text) => text.source.clone(),
        None if !node.is_context() => "input".into(),
        None => match (!path.is_empty()).then(|| path.remove(0)) {
            Some(Segment::Key(key)) => key.into(),
            _ => "context".into(),
        },
    };
    (source, path)
}
