//! Problems with keys, and their fixes. They are held until `flush`, so that a caller can judge them first.

use super::wording::fill;
use super::{Entry, Expanded, Settings};
use crate::check::{Change, Checker};
use crate::report::{Effect, Fix, Problem, Severity, Words};
use crate::support::sort_by;
use crate::syntax::Node;

/// Adding or renaming a key takes a pass over all keys. Past this many keys passed, problems come without such fixes.
const MOST_SEARCHED: usize = 500_000;

pub(crate) struct Finding<N> {
    node: N,
    place: Place,
    pub problem: Problem,
}

#[derive(Clone, Copy)]
pub(super) enum Place {
    Key,
    Value,
}

impl Finding<Node<'_>> {
    #[inline(never)]
    pub fn report(self, cx: &mut Checker) {
        match self.place {
            Place::Key => cx.report_key(self.node, self.problem),
            Place::Value => cx.report(self.node, self.problem),
        }
    }
}

impl<'a> Settings<'a> {
    pub(super) fn note(&self, node: usize, place: Place, problem: Problem) {
        self.has_error.set(self.has_error() || problem.severity == Severity::Error);
        self.findings.borrow_mut().push(Finding { node, place, problem });
    }

    fn note_entry(&self, entry: &Entry, place: Place, problem: Problem) {
        entry.count_as_reported();
        entry.marks.is_refused.set(entry.is_refused() || problem.effect == Effect::Rejects);
        self.note(entry.place, place, if entry.is_overridable { Self::unconfirmed(problem) } else { problem });
    }

    #[inline(never)]
    pub fn report(&self, entry: &Entry, problem: Problem) {
        self.note_entry(entry, Place::Value, problem);
    }

    #[inline(never)]
    pub fn report_key(&self, entry: &Entry, problem: Problem) {
        self.note_entry(entry, Place::Key, problem);
    }

    /// Reports on an entry or, with none, on the configuration as a whole.
    #[inline(never)]
    pub fn report_on(&self, entry: Option<&Entry>, problem: Problem) {
        match entry {
            Some(entry) => self.report(entry, problem),
            None => self.note(0, Place::Key, problem),
        }
    }

    /// A refusal that something unreadable may lift.
    pub fn unconfirmed(mut problem: Problem) -> Problem {
        if problem.effect != Effect::Rejects {
            return problem;
        }
        add_help(&mut problem, " What could not be read here may change this.");
        problem.fixes.clear();
        problem.with_effect(Effect::Unknown)
    }

    /// Turns the refusals from the `first` finding on into warnings.
    pub(super) fn defer_to_restart(&self, first: usize, had_error: bool) {
        self.has_error.set(had_error);
        for Finding { problem, .. } in self.findings.borrow_mut().iter_mut().skip(first) {
            if problem.effect == Effect::Rejects {
                (problem.effect, problem.severity) = (Effect::None, Severity::Warning);
                add_help(problem, " A refresh passes, but the next restart will fail.");
            }
        }
    }

    pub fn has_error(&self) -> bool {
        self.has_error.get()
    }

    pub fn finding_count(&self) -> usize {
        self.findings.borrow().len()
    }

    /// The problems so far: errors first, and otherwise in the order of the text.
    pub fn take_findings(&self) -> Vec<Finding<Node<'a>>> {
        let mut findings = self.findings.take();
        let rank = |finding: &Finding<usize>| (finding.problem.severity == Severity::Warning, finding.node);
        sort_by(&mut findings, |a, b| rank(a).cmp(&rank(b)));
        let located = |Finding { node, place, problem }: Finding<usize>| {
            Some(Finding { node: *self.nodes.get(node)?, place, problem })
        };
        findings.into_iter().filter_map(located).collect()
    }

    pub fn flush(&self, cx: &mut Checker) {
        self.flush_only(cx, |_| true);
    }

    /// Reports the problems that are wanted, and drops the others.
    #[inline(never)]
    pub fn flush_only(&self, cx: &mut Checker, is_wanted: fn(&Problem) -> bool) {
        if self.finding_count() > 0 {
            for finding in self.take_findings() {
                if is_wanted(&finding.problem) {
                    finding.report(cx);
                }
            }
        }
    }

    /// Whether it is written in the last layer.
    pub fn is_on_top(&self, entry: &Entry) -> bool {
        entry.node.parent() == self.top
    }

    fn may_search(&self) -> bool {
        self.searched.replace(self.searched.get().saturating_add(self.entries.len())) < MOST_SEARCHED
    }

    /// A fix that gives an entry another value, unless it takes its value from a variable.
    #[inline(never)]
    pub fn set(&self, entry: &Entry, safe: bool, value: &str) -> Option<Fix> {
        overwrite(entry, value)?.titled(fill("Change it to {quoted}", &[value]).into(), safe)
    }

    /// A fix that sets keys, and adds those that are absent.
    pub fn set_all(&self, title: impl Into<Words>, values: &[(String, String)]) -> Option<Fix> {
        let change = |(key, value): &(String, String)| match self.entry(key) {
            Some(entry) => overwrite(entry, value),
            None => self.top.filter(|_| self.may_search()).map(|top| top.put(key, value.as_str())),
        };
        joined(&mut values.iter().map(change))?.offered(title)
    }

    /// As `set_all`, for one key. The title may hold the value as `{text}`.
    #[inline(never)]
    pub fn set_one(&self, title: &str, key: &str, value: &str) -> Option<Fix> {
        self.set_all(fill(title, &[value]), &[(key.into(), value.into())])
    }

    pub fn remove(&self, entries: &[&Entry]) -> Option<Fix> {
        let title =
            if entries.len() == 1 { "Delete this key".into() } else { format!("Delete these {} keys", entries.len()) };
        joined(&mut entries.iter().map(|entry| Some(entry.node.remove())))?.offered(title)
    }

    /// A fix that replaces the start of each key. It brings an ignored key to life, so it is never safe.
    pub fn rename(&self, entries: &[&Entry], from: &str, to: &str) -> Option<Fix> {
        let change = |entry: &&Entry| {
            self.may_search().then(|| Some(entry.node.rename(&[to, entry.key.strip_prefix(from)?].concat())))?
        };
        let ending = if let [only] = entries { only.key.strip_prefix(from)? } else { ".*" };
        joined(&mut entries.iter().map(change))?.offered(fill("Rename to {named}{text}", &[to, ending]))
    }
}

#[inline(never)]
pub(crate) fn add_help(problem: &mut Problem, more: &str) {
    problem.help.to_mut().push_str(more);
}

fn overwrite(entry: &Entry, value: &str) -> Option<Change> {
    matches!(entry.value, Expanded::AsWritten).then(|| entry.node.set(value))
}

fn joined(changes: &mut dyn Iterator<Item = Option<Change>>) -> Option<Change> {
    let mut all = changes.next()??;
    for next in changes {
        all = all.and(next?);
    }
    Some(all)
}
