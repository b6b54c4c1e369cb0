//! Keys that Hadoop never reads: misspelt, left over, or in a place where they do nothing.

use super::auto_creation::TEMPLATE;
use super::index::Scope;
use super::judge::Judge;
use super::keys::{self, GLOBAL, Key, LABEL, LABELS, NAMES, PREFIX, QUEUE};
use super::model::Queue;
use super::tree::Tree;
use super::values::places;
use crate::report::Rule;
use crate::report::wording::counted;
use crate::support::Scan;
use crate::support::closest;
use crate::yarn::settings::Entry;
use crate::yarn::settings::rules::two_queues;
use crate::yarn::wording::complaint;

pub(super) const UNUSED_KEY: Rule = Rule {
    id: "yarn/unused-key",
    summary: "Hadoop does not read this key.",
    explanation: "It ignores without a word a key that is misspelt, and one in the wrong place, such as a leaf's key on a \
        parent, whose children do not inherit it.",
    upstream: "Hadoop 3.5 CapacitySchedulerConfiguration",
    bad: two_queues!("root.a.maximum-capcity=50"),
    good: two_queues!("root.a.maximum-capacity=50"),
};

pub(super) const ORPHANED_KEY: Rule = Rule {
    id: "yarn/orphaned-key",
    summary: "A key is for a queue that no parent lists.",
    explanation: "Only the queues key of its parent makes a queue exist. Names are case-sensitive.",
    upstream: "Hadoop 3.5 CapacitySchedulerQueueManager",
    bad: two_queues!("root.c.capacity=10"),
    good: two_queues!(),
};

pub(super) const LABEL_KEY: Rule = Rule {
    id: "yarn/label-key",
    summary: "A key stops after the name of a label.",
    explanation: "Hadoop looks for a dot after the label in every such key, and fails when there is none.",
    upstream: "Hadoop 3.5 CapacitySchedulerConfiguration",
    bad: two_queues!("root.a.accessible-node-labels.gpu=100"),
    good: two_queues!("root.a.accessible-node-labels.gpu.capacity=100"),
};

/// A guess is a search among all names or queues, so only the first problems get one.
const MOST_GUESSES: usize = 100;
/// Names from old guides and old versions, and the key that does the job.
const FORMER_NAMES: [(&str, Key); 3] =
    [("acl_submit_jobs", Key::SubmitAcl), ("acl_administer_jobs", Key::AdministerAcl), ("max-capacity", Key::Maximum)];

pub(super) fn check_label_keys(judge: &Judge) {
    for &entry in &judge.index.broken {
        let complaint = complaint!(
            LABEL_KEY,
            Rejects,
            "{named} needs a queue before its label and a setting after it.",
            "End it with .capacity or .maximum-capacity."
        );
        judge.settings.report(entry, complaint.about(&[entry.key]));
    }
}

/// `was_queue` tells the paths that a refresh removes, whose state key is still read.
pub(super) fn check<'a>(judge: &Judge<'a>, tree: &Tree<'a>, was_queue: &dyn Fn(&str) -> bool) {
    for entry in judge.settings.entries().iter().filter(|entry| !entry.key.starts_with(PREFIX)) {
        // Other keys are variables or belong to yarn-site.xml.
        let from_root = entry
            .key
            .cut("root.")
            .and_then(|(before, _)| entry.key.get(before.len()..))
            .filter(|rest| keys::split(rest).is_some());
        if let Some(rest) = from_root.filter(|_| !entry.is_variable()) {
            report(judge, entry, "lacks the scheduler's prefix", &[PREFIX, rest].concat());
        }
    }
    for scope in &judge.index.scopes {
        let (owner, label) = scope
            .name
            .cut(LABELS)
            .map_or((scope.name, None), |(owner, label)| (owner.strip_suffix('.').unwrap_or(owner), Some(label)));
        let allowed = match tree.at(owner) {
            _ if scope.name.is_empty() => GLOBAL,
            _ if owner.ends_with(TEMPLATE) || owner.has("auto-queue-creation-v2.") => u8::MAX,
            Some(_) if label.is_some() => LABEL,
            Some(queue) => places(queue),
            None => 0,
        };
        for &entry in &scope.strangers {
            check_stranger(judge, tree, entry);
        }
        if allowed == 0 {
            check_orphans(judge, tree, scope, owner, was_queue(owner));
            continue;
        }
        for &(key, entry) in scope.keys.iter().filter(|(key, _)| !key.is(allowed)) {
            let fault = match allowed {
                GLOBAL => "works only on a queue",
                LABEL => "cannot be set for a label",
                _ if !key.is(QUEUE) => "works only for the scheduler as a whole",
                keys::LEAF => "works only on a parent",
                // Ambari writes every leaf's defaults on parents too, which hides no intention.
                _ if matches!(
                    (key, scope.float(key)),
                    (Key::UserLimitFactor, Some(1.0)) | (Key::UserLimit, Some(100.0))
                ) =>
                {
                    continue;
                }
                _ => "works only on a leaf, and is not inherited",
            };
            report(judge, entry, fault, "");
        }
    }
}

fn check_stranger<'a>(judge: &Judge<'a>, tree: &Tree, entry: &Entry<'a>) {
    let key = entry.key.get(PREFIX.len()..).unwrap_or_default();
    if keys::is_open_ended(key) || entry.is_variable() {
        return;
    }
    // The name is what follows the longest part that is a queue, a label or a template.
    let is_scope = |scope: &str| {
        tree.at(scope).is_some()
            || scope.ends_with("template")
            || scope.cut(LABELS).is_some_and(|(_, label)| !label.has("."))
    };
    let start = std::iter::successors(Some(key), |scope| Some(scope.cut_last(".")?.0))
        .skip(1)
        .take(8)
        .find(|scope| is_scope(scope))
        .map_or(0, |scope| scope.len() + 1);
    let (scope, name) = key.split_at_checked(start).unwrap_or_default();
    if name.starts_with("ordering-policy.") {
        return;
    }
    let former = FORMER_NAMES.iter().find(|former| former.0 == name).map(|former| former.1);
    let guess = || closest(name, NAMES).and_then(Key::at);
    let meant = former.or_else(|| (judge.settings.finding_count() < MOST_GUESSES).then(guess)?);
    report(
        judge,
        entry,
        "is not a key of the scheduler",
        &meant.map_or(String::new(), |meant| [PREFIX, scope, meant.name()].concat()),
    );
}

/// `meant` is the key that it may be a slip for, or `""`.
fn report<'a>(judge: &Judge<'a>, entry: &Entry<'a>, fault: &str, meant: &str) {
    if entry.is_reported() || !judge.settings.is_on_top(entry) {
        return;
    }
    const MESSAGE: &str = "{named} {text}, so Hadoop ignores it.";
    let (complaint, fix) = match meant.is_empty() || judge.settings.entry(meant).is_some() {
        true => (complaint!(UNUSED_KEY, Changes, MESSAGE, "Move or remove it."), judge.settings.remove(&[entry])),
        false => (
            complaint!(UNUSED_KEY, Changes, MESSAGE, "Did you mean {named}?"),
            judge.settings.rename(&[entry], entry.key, meant),
        ),
    };
    judge.settings.report_key(entry, complaint.about(&[entry.key, fault, meant]).fix(fix));
}

fn check_orphans<'a>(judge: &Judge<'a>, tree: &Tree, scope: &Scope<'a>, path: &str, was_queue: bool) {
    let mut entries = Vec::new();
    for &entry in scope.entries().iter().skip(scope.strangers.len()) {
        let key = entry.key.get(PREFIX.len()..).unwrap_or_default();
        if !(entry.is_reported()
            || keys::is_open_ended(key)
            || entry.is_variable()
            || (was_queue && key.ends_with(".state")))
        {
            entries.push(entry);
        }
    }
    let (parent, name) = path.cut_last(".").unwrap_or(("", path));
    let is_created = tree.at(parent).is_some_and(|parent| parent.is_flexible);
    let has_tree = tree.queues.len() > 1 || !judge.settings.has_error();
    let Some(&first) = entries.first().filter(|_| !is_created && has_tree && !judge.index.is_uncertain) else { return };
    let is_meant = |queue: &&Queue| {
        let is_sibling = queue.parent.is_some_and(|above| tree.paths.resolve(above) == parent);
        queue.name() == name || (is_sibling && closest(name, &[queue.name()]).is_some())
    };
    let may_guess = judge.settings.finding_count() < MOST_GUESSES && !was_queue;
    let meant = tree.queues.iter().take_while(|_| may_guess).find(is_meant).map(|queue| queue.path.as_str());
    const MESSAGE: &str = "No parent lists a queue {named}, so Hadoop ignores {text} for {text}{named}.";
    let complaint = match meant {
        Some(_) => complaint!(ORPHANED_KEY, Changes, MESSAGE, "Did you mean {named}?"),
        None if path.starts_with("root.") => {
            complaint!(ORPHANED_KEY, Changes, MESSAGE, "Add {named} to {named}, or remove its keys.")
        }
        None => complaint!(ORPHANED_KEY, Changes, MESSAGE, "The path of a queue starts with root."),
    };
    let renamed =
        meant.and_then(|meant| judge.settings.rename(&entries, &[PREFIX, path].concat(), &[PREFIX, meant].concat()));
    let (kind, owner) = if scope.name == path { ("", "it") } else { ("its label ", scope.name.last_part(".")) };
    let (keys, list) = (counted(entries.len(), "key"), Key::Queues.in_scope(parent));
    let problem = complaint.about(&[path, &keys, kind, owner, meant.unwrap_or(name), &list]);
    judge.settings.report_key(first, problem.fix(renamed).fix(judge.settings.remove(&entries)));
}
