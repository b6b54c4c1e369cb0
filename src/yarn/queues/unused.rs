//! Keys that Hadoop never reads: misspelt, left over, or in a place where they do nothing.

use super::auto_creation::TEMPLATE;
use super::fixes::{removal, renaming};
use super::index::Scope;
use super::keys::{self, Key, LABELS, Place};
use super::loader::Loader;
use super::model::Queue;
use super::tree::Tree;
use crate::report::spelling::closest;
use crate::report::wording::{Counted, Named};
use crate::report::{Effect, Rule};
use crate::yarn::settings::rules::two_queues;
use crate::yarn::settings::{Entry, SCHEDULER_PREFIX, java};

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

/// Names from old guides and old versions, and the key that does the job.
const FORMER_NAMES: [(&str, Key); 3] =
    [("acl_submit_jobs", Key::SubmitAcl), ("acl_administer_jobs", Key::AdministerAcl), ("max-capacity", Key::Maximum)];

/// `running` is the tree that a refresh replaces. The state key of a queue that it removes is still read.
pub(super) fn check(loader: &mut Loader, tree: &Tree, running: Option<&Tree>) {
    for entry in loader.settings.entries().filter(|entry| !entry.key.starts_with(SCHEDULER_PREFIX)) {
        // Other keys are variables or belong to yarn-site.xml.
        let from_root = entry.key.find("root.").and_then(|start| entry.key.get(start..));
        if let Some(rest) = from_root.filter(|rest| keys::split(rest).is_some() && !entry.is_variable()) {
            report(loader, entry, "lacks the scheduler's prefix", Some([SCHEDULER_PREFIX, rest].concat()));
        }
    }
    for (&name, scope) in &loader.index.scopes {
        for entry in &scope.unknown_keys {
            check_unknown_key(loader, tree, entry);
        }
        let owner = name.split_once(LABELS).map_or(name, |(owner, _)| owner.strip_suffix('.').unwrap_or(owner));
        match tree.at(owner) {
            _ if name.is_empty() => check_places(loader, scope, &[Place::Global]),
            _ if owner.ends_with(TEMPLATE) || owner.contains("auto-queue-creation-v2.") => {}
            Some(_) if owner != name => check_places(loader, scope, &[Place::Label]),
            Some(queue) => check_places(loader, scope, queue.role.places()),
            None => {
                check_orphans(loader, tree, name, owner, running.is_some_and(|running| running.at(owner).is_some()))
            }
        }
    }
}

fn check_places(loader: &mut Loader, scope: &Scope, places: &[Place]) {
    for &(key, entry) in scope.keys.iter().filter(|(key, _)| !key.is_read_on(places)) {
        // Ambari writes every leaf's defaults on parents too, which hides no intention.
        let is_default =
            matches!((key, scope.float(key)), (Key::UserLimitFactor, Some(1.0)) | (Key::UserLimit, Some(100.0)));
        let reason = match places {
            [Place::Global] => "works only on a queue",
            [Place::Label] => "cannot be set for a label",
            _ if !key.is_read_on(&[Place::Leaf, Place::Parent]) => "works only for the scheduler as a whole",
            [Place::Leaf] => "works only on a parent",
            _ if is_default => continue,
            _ => "works only on a leaf, and is not inherited",
        };
        report(loader, entry, reason, None);
    }
}

fn without_prefix<'a>(entry: &Entry<'a>) -> &'a str {
    entry.key.strip_prefix(SCHEDULER_PREFIX).unwrap_or_default()
}

fn check_unknown_key(loader: &mut Loader, tree: &Tree, entry: &Entry) {
    const MOST_PARTS_OF_A_NAME: usize = 8;
    let key = without_prefix(entry);
    if keys::is_open_ended(key) || entry.is_variable() {
        return;
    }
    // The name is what follows the longest part that is a queue, a label or a template.
    let is_scope = |scope: &str| {
        tree.at(scope).is_some()
            || scope.ends_with("template")
            || scope.split_once(LABELS).is_some_and(|(_, label)| !label.contains('.'))
    };
    let mut dots = key.rmatch_indices('.').map(|(dot, _)| dot).take(MOST_PARTS_OF_A_NAME);
    let start = dots.find(|&dot| key.get(..dot).is_some_and(is_scope)).map_or(0, |dot| dot + 1);
    let (scope, name) = key.split_at_checked(start).unwrap_or_default();
    if name.starts_with("ordering-policy.") {
        return;
    }
    let meant = match FORMER_NAMES.iter().find(|(former, _)| *former == name) {
        Some((_, key)) => Some(key.name()),
        None if loader.may_guess() => closest(name, Key::ALL.iter().map(|key| key.name())),
        None => None,
    };
    report(
        loader,
        entry,
        "is not a key of the scheduler",
        meant.map(|meant| [SCHEDULER_PREFIX, scope, meant].concat()),
    );
}

/// `meant` is the key that it may be a slip for.
fn report(loader: &mut Loader, entry: &Entry, reason: &str, meant: Option<String>) {
    if entry.is_reported() || !loader.settings.is_on_top(entry) {
        return;
    }
    let message = format!("{} {reason}, so Hadoop ignores it.", Named(entry.key));
    let problem = match meant.filter(|meant| loader.settings.entry(meant).is_none()) {
        Some(meant) => UNUSED_KEY
            .problem(Effect::Changes, message, format!("Did you mean {}?", Named(&meant)))
            .fix(renaming(loader.settings, &[entry], entry.key, &meant)),
        None => UNUSED_KEY.problem(Effect::Changes, message, "Move or remove it.").fix(removal(&[entry])),
    };
    entry.report_key(&mut loader.cx, problem);
}

/// The keys of a scope whose queue, at `path`, does not exist.
fn check_orphans(loader: &mut Loader, tree: &Tree, scope: &str, path: &str, was_queue: bool) {
    let is_orphan = |entry: &&Entry| {
        let key = without_prefix(entry);
        !(entry.is_reported()
            || entry.is_variable()
            || keys::is_open_ended(key)
            || (was_queue && key.ends_with(".state")))
    };
    let entries: Vec<_> = loader.index.scope(scope).known_entries().filter(is_orphan).collect();
    let (parent, name) = path.rsplit_once('.').unwrap_or(("", path));
    let is_created = tree.at(parent).is_some_and(|parent| parent.is_flexible);
    let has_tree = tree.queues.len() > 1 || !loader.has_error();
    let Some(first) = entries.first().filter(|_| !is_created && has_tree && !loader.index.is_uncertain) else { return };
    let is_meant = |queue: &&Queue| {
        let is_sibling = queue.parent.is_some_and(|above| tree.paths.path(above) == parent);
        queue.name() == name || (is_sibling && closest(name, [queue.name()]).is_some())
    };
    let meant = if !was_queue && loader.may_guess() { tree.queues.iter().find(is_meant) } else { None };
    let owner = if scope == path { "it".into() } else { format!("its label {}", Named(java::last_part(scope))) };
    let keys = Counted(entries.len(), "key");
    let message = format!("No parent lists a queue {}, so Hadoop ignores {keys} for {owner}.", Named(path));
    let help = match meant {
        Some(meant) => format!("Did you mean {}?", Named(&meant.path)),
        None if path.starts_with("root.") => {
            format!("Add {} to {}, or remove its keys.", Named(name), Named(&Key::Queues.in_scope(parent)))
        }
        None => "The path of a queue starts with root.".into(),
    };
    let prefixed = |path| [SCHEDULER_PREFIX, path].concat();
    let renamed = meant.and_then(|meant| renaming(loader.settings, &entries, &prefixed(path), &prefixed(&meant.path)));
    let problem = ORPHANED_KEY.problem(Effect::Changes, message, help).fix(renamed).fix(removal(&entries));
    first.report_key(&mut loader.cx, problem);
}
