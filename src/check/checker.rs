use super::context::{Context, ContextText, Opened, Remembered};
use crate::report::spelling::closest;
use crate::report::wording::{Named, listing};
use crate::report::{
    Effect, Example, MOST_PROBLEMS, Problem, Problems, Rule, Segment, Severity, Status, Verdict, Words,
};
use crate::tape::limits::LIMIT;
use crate::tape::{Files, Node, Span, Tag, Text};
use rustc_hash::FxHashSet;
use std::rc::Rc;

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

/// Gives each problem of one check its place, and hands out the context.
pub struct Checker<'a> {
    pub(super) mode: Mode,
    context: &'a Context<'a>,
    /// The context that the input's text implies.
    implied: Option<Node<'a>>,
    problems: Problems,
    skipped: Vec<&'static str>,
    is_on_cluster: bool,
    /// The problems so far at text that stands for several nodes (`[x] * 8`).
    at_shared_text: FxHashSet<SharedProblem>,
    /// The last unknown key, the fields that it was not among, and the one that was meant.
    pub(super) last_slip: (String, &'static [&'static str], Option<usize>),
}

#[derive(PartialEq, Eq, Hash)]
struct SharedProblem {
    rule: &'static str,
    source: Words,
    span: Span,
    key: String,
}

impl<'a> Checker<'a> {
    pub fn new(mode: Mode, context: &'a Context<'a>, implied: Option<Node<'a>>) -> Self {
        Self {
            mode,
            context,
            implied,
            problems: Problems::default(),
            skipped: Vec::new(),
            is_on_cluster: false,
            at_shared_text: FxHashSet::default(),
            last_slip: Default::default(),
        }
    }

    /// A checker with the same context, for work whose problems are not reported as they are.
    pub fn aside(&self) -> Self {
        Self::new(self.mode, self.context, self.implied)
    }

    /// The context under `key`: the caller's, or else what the input's text implies. Null and blank text are absent.
    pub fn context(&self, key: &str) -> Option<Node<'a>> {
        self.context.get(key).filter(has_content).or_else(|| self.implied?.get(key).filter(has_content))
    }

    /// True if an outcome may leave out the nodes that hold nothing.
    pub fn is_brief(&self) -> bool {
        self.context.is_brief
    }

    fn is_implied(&self, key: &str) -> bool {
        self.context.get(key).filter(has_content).is_none() && self.context(key).is_some()
    }

    /// The context under a key, with text read. `None` if it is absent, or after reporting that it is unreadable.
    pub fn open(&mut self, reader: &ContextText) -> Option<Opened<'a>> {
        self.open_part(reader, self.context(reader.key)?)
    }

    /// As `open`, for one of several files under the key.
    pub fn open_part(&mut self, reader: &ContextText, part: Node<'a>) -> Option<Opened<'a>> {
        let Some(text) = part.as_str() else { return Some(Opened::Value(part)) };
        let read = || reader.read_text(text, reader.source_of(part));
        let tape = if self.is_implied(reader.key) {
            self.recall(&read())
        } else {
            self.recall(&self.context.remember(reader.source_of(part), read))
        };
        tape.map(Opened::Text)
    }

    /// The modules and configs that a job may name.
    pub fn files(&self) -> &'a Rc<Files> {
        self.context.files()
    }

    /// As `open`, for one of those files.
    pub fn open_file(&mut self, reader: &ContextText, file: &Text) -> Option<Opened<'a>> {
        self.recall(&reader.read_text(file.whole(), file.source.to_string())).map(Opened::Text)
    }

    /// What `read` makes of the context under `keys`, and of nothing else. It runs once for all the checks that share
    /// the context, and each of them gets its problems.
    pub fn once<T: 'static>(&mut self, keys: &[&str], read: impl FnOnce(&mut Self) -> T) -> Rc<T> {
        if keys.iter().any(|key| self.is_implied(key)) {
            return Rc::new(read(self));
        }
        let remembered = self.context.remember(keys.join(" "), || {
            let mut cx = self.aside();
            let value = Rc::new(read(&mut cx));
            Remembered { value, problems: cx.problems, skipped: cx.skipped }
        });
        self.recall(&remembered)
    }

    fn recall<T: Clone>(&mut self, remembered: &Remembered<T>) -> T {
        self.problems.append(remembered.problems.clone());
        for key in &remembered.skipped {
            self.skip(key);
        }
        remembered.value.clone()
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
        self.problems.errors()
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

    /// Takes problems that already have their place.
    pub fn extend(&mut self, problems: impl IntoIterator<Item = Problem>) {
        for problem in problems {
            self.problems.push(problem);
        }
    }

    /// Takes what a reader reported.
    pub fn append(&mut self, problems: Problems) {
        self.problems.append(problems);
    }

    /// Warns of context keys that are not among `known`, which lists those of every kind.
    pub fn check_context_keys(&mut self, known: &dyn Fn() -> Vec<&'static str>, own: &[&'static str]) {
        let Some(given) = self.context.given().filter(|given| !given.is(Tag::Null)) else { return };
        if !given.is(Tag::Map) {
            return self.wrong_type(given, "an object");
        }
        for entry in given.children().filter(|entry| !own.contains(&entry.key()) && entry.key() != "now") {
            let known = known();
            if !known.contains(&entry.key()) {
                let help = match closest(entry.key(), known) {
                    Some(meant) => format!("Did you mean {meant}?"),
                    None if own.is_empty() => "This kind takes no context.".into(),
                    None => format!("This kind takes {}.", listing(own, "and")),
                };
                let message = format!("No kind takes the context key {}, so it is ignored.", Named(entry.key()));
                self.report_key(entry, UNKNOWN_CONTEXT.problem(Effect::Unknown, message, help));
            }
        }
    }

    pub fn finish(self) -> Verdict {
        let best = if self.is_on_cluster && self.skipped.is_empty() { Status::Fits } else { Status::Valid };
        let (mut status, unlisted) = (self.problems.status().min(best), self.problems.unlisted());
        let ok = status != Status::Fails;
        let mut problems = self.problems.into_listed();
        if unlisted > 0 {
            let hides_every_error = !ok && problems.iter().all(|problem| problem.severity == Severity::Warning);
            let effect = if hides_every_error { Effect::Rejects } else { Effect::Unknown };
            let message =
                format!("There are {unlisted} more problems past the limit of {MOST_PROBLEMS} in one report.");
            problems.push(LIMIT.problem(effect, message, "Fix the ones that are listed, and check again."));
            status = status.min(Status::Unknown);
        }
        Verdict { status, ok, problems, skipped: self.skipped }
    }

    fn place(&mut self, node: Node, span: Span, absent_key: Option<&str>, mut problem: Problem) {
        if let Some(text) = node.text() {
            let written = std::iter::successors(Some(node), |node| node.parent()).map(|node| node.site().value);
            let span = std::iter::once(span).chain(written).find(|span| *span != Span::default()).unwrap_or_default();
            if node.is_shared() {
                let (source, key) = (text.source.clone(), absent_key.unwrap_or(node.key()).to_owned());
                if !self.at_shared_text.insert(SharedProblem { rule: problem.rule, source, span, key }) {
                    return self.problems.count(&problem);
                }
            }
            problem.range = Some(text.range(span));
        }
        (problem.source, problem.path) = source_and_path(node);
        problem.path.extend(absent_key.map(Segment::from));
        self.problems.push(problem);
    }
}

fn has_content(node: &Node) -> bool {
    !node.is(Tag::Null) && !node.as_str().is_some_and(|text| text.trim().is_empty())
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
