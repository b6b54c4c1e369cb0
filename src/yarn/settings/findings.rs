//! Problems with keys, and their fixes. They are held until `flush`, so that a caller can judge them first.

use super::{Entry, Expanded, Settings};
use crate::check::{Change, Checker};
use crate::report::{Effect, Fix, Problem, Severity};
use crate::support::sort_by;
use crate::yarn::wording::{count, fill};

/// Adding or renaming a key takes a pass over all keys. Past this many keys passed, problems come without such fixes.
const MOST_SEARCHED: usize = 500_000;

pub(crate) struct Finding {
    /// Its place among the nodes of the settings.
    node: usize,
    place: Place,
    pub problem: Problem,
}

#[derive(Clone, Copy)]
pub(super) enum Place {
    Key,
    Value,
}

impl Settings<'_> {
    pub(super) fn note(&self, node: usize, place: Place, problem: Problem) {
        self.has_error.set(self.has_error() || problem.severity == Severity::Error);
        self.findings.borrow_mut().push(Finding { node, place, problem });
    }

    fn note_entry(&self, entry: &Entry, place: Place, problem: Problem) {
        entry.count_as_reported();
        entry.marks.is_refused.set(entry.is_refused() || problem.effect == Effect::Rejects);
        self.note(entry.place, place, if entry.is_overridable { Self::unconfirmed(problem) } else { problem });
    }
    pub fn report(&self, entry: &Entry, problem: Problem) {
        self.note_entry(entry, Place::Value, problem);
    }
    pub fn report_key(&self, entry: &Entry, problem: Problem) {
        self.note_entry(entry, Place::Key, problem);
    }

    /// Reports on an entry or, with none, on the configuration as a whole.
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
    pub fn take_findings(&self) -> Vec<Finding> {
        let mut findings = self.findings.take();
        let rank = |finding: &Finding| (finding.problem.severity == Severity::Warning, finding.node);
        sort_by(&mut findings, |a, b| rank(a).cmp(&rank(b)));
        findings
    }
    pub fn hand_over(&self, finding: Finding, cx: &mut Checker) {
        match (self.nodes.get(finding.node), finding.place) {
            (Some(&node), Place::Key) => cx.report_key(node, finding.problem),
            (Some(&node), Place::Value) => cx.report(node, finding.problem),
            (None, _) => {}
        }
    }

    pub fn flush(&self, cx: &mut Checker) {
        self.flush_only(cx, |_| true);
    }

    /// Reports the problems that are wanted, and drops the others.
    pub fn flush_only(&self, cx: &mut Checker, is_wanted: fn(&Problem) -> bool) {
        if self.finding_count() > 0 {
            for finding in self.take_findings() {
                if is_wanted(&finding.problem) {
                    self.hand_over(finding, cx);
                }
            }
        }
    }

    pub fn set(&self, key: &str, value: &str) -> Change {
        self.change(key, value).unwrap_or_default()
    }

    pub fn report_at(&self, cx: &mut Checker, key: &str, problem: Problem) {
        self.report_on(self.entry(key), problem);
        self.flush(cx);
    }

    /// Whether it is written in the last layer.
    pub fn is_on_top(&self, entry: &Entry) -> bool {
        entry.node.parent() == self.top
    }

    fn may_search(&self) -> bool {
        self.searched.replace(self.searched.get().saturating_add(self.entries.len())) < MOST_SEARCHED
    }

    /// A fix that gives an entry another value, unless it takes its value from a variable.
    pub fn set_to(&self, entry: &Entry, safe: bool, value: &str) -> Option<Fix> {
        overwrite(entry, value)?.titled(fill("Change it to {quoted}", &[value]), safe)
    }

    /// A fix that sets a key, or adds it if it is absent.
    pub fn put(&self, title: &str, key: &str, value: &str) -> Option<Fix> {
        joined(title, 1, &|_| self.change(key, value))
    }

    /// As `put`, for several keys.
    pub fn put_all(&self, title: &str, values: &[(String, String)]) -> Option<Fix> {
        joined(title, values.len(), &|index| values.get(index).and_then(|(key, value)| self.change(key, value)))
    }
    fn change(&self, key: &str, value: &str) -> Option<Change> {
        match self.entry(key) {
            Some(entry) => overwrite(entry, value),
            None => self.top.filter(|_| self.may_search()).map(|top| top.put(key, value)),
        }
    }

    pub fn remove(&self, entries: &[&Entry]) -> Option<Fix> {
        let title = if entries.len() == 1 { "Delete this key" } else { "Delete these {number} keys" };
        joined(&count(title, &[], &[entries.len() as i64]), entries.len(), &|index| {
            Some(entries.get(index)?.node.remove())
        })
    }

    /// A fix that replaces the start of each key. It brings an ignored key to life, so it is never safe.
    pub fn rename(&self, entries: &[&Entry], from: &str, to: &str) -> Option<Fix> {
        let ending = if let [only] = entries { only.key.strip_prefix(from)? } else { ".*" };
        joined(&fill("Rename to {named}{text}", &[to, ending]), entries.len(), &|index| {
            let entry = entries.get(index).filter(|_| self.may_search())?;
            Some(entry.node.rename(&[to, entry.key.strip_prefix(from)?].concat()))
        })
    }
}
pub(crate) fn add_help(problem: &mut Problem, more: &str) {
    problem.help.to_mut().push_str(more);
}

fn overwrite(entry: &Entry, value: &str) -> Option<Change> {
    matches!(entry.value, Expanded::AsWritten).then(|| entry.node.set(value))
}

/// Offers so many changes as one fix, if there is each of them.
fn joined(title: &str, changes: usize, change: &dyn Fn(usize) -> Option<Change>) -> Option<Fix> {
    let mut all = change(0)?;
    for index in 1..changes {
        all = all.and(change(index)?);
    }
    all.offered(title.to_owned())
}
