//! Builds the queues depth first, as the ResourceManager does, and checks each on the way.

use super::arithmetic::Sharing;
use super::fixes::removal;
use super::keys::Key;
use super::loader::Loader;
use super::model::{Inherited, Queue, Role};
use super::paths::Paths;
use super::{auto_creation, inheritance, policies, shares, siblings, values};
use crate::report::wording::{Named, Quoted};
use crate::report::{Effect, Rule};
use crate::tape::limits::{Limit, MAX_DEPTH};
use crate::yarn::settings::java;
use crate::yarn::settings::rules::{scheduler, two_queues};

pub(super) const QUEUE_LIST: Rule = Rule {
    id: "yarn/queue-list",
    summary: "A list of queues is missing, or holds a name that will not work.",
    explanation: "Root needs children. A name that is listed twice is counted twice, and a blank or dotted name makes a \
        queue that nobody meant. Only a queue without children can be reservable.",
    upstream: "Hadoop 3.5 CapacitySchedulerQueueManager",
    bad: scheduler!("root.a.capacity=100"),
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

/// Paths and inherited values are read again for each queue, so their length counts as work.
const STEP_BYTES: usize = 128;

#[derive(Default)]
pub(super) struct Tree<'a> {
    /// By id. Depth first, so root is first and a parent comes before its children.
    pub queues: Vec<Queue<'a>>,
    pub paths: Paths,
}

impl<'a> Tree<'a> {
    /// Reads the scheduler's own keys, and builds the queues.
    pub fn build(loader: &mut Loader<'a>) -> Self {
        values::check_global(loader);
        for entry in &loader.index.broken {
            let message = format!("{} needs a queue before its label and a setting after it.", Named(entry.key));
            let help = "End it with .capacity or .maximum-capacity.";
            entry.report(&mut loader.cx, LABEL_KEY.problem(Effect::Rejects, message, help));
        }
        policies::check_node_policies(loader);
        let mut tree = Self::default();
        tree.queues.reserve(loader.index.scopes.len());
        tree.add(loader, "root".into(), None, 0);
        tree
    }

    /// Works out what each queue gets. `started_legacy` is the mode that the ResourceManager started in.
    pub fn share_out(&mut self, loader: &Loader, started_legacy: bool) {
        let Loader { limits, ref sizes, is_legacy, .. } = *loader;
        Sharing { limits, sizes, is_legacy, started_legacy }.run(&mut self.queues);
    }

    pub fn at(&self, path: &str) -> Option<&Queue<'a>> {
        self.queues.get(self.paths.id(path)?)
    }

    /// Adds a queue and all under it, and gives its id. `None` once the configuration has proved too large.
    fn add(&mut self, loader: &mut Loader<'a>, path: String, parent: Option<usize>, depth: usize) -> Option<usize> {
        let scope = loader.index.scope(&path);
        let above = parent.and_then(|parent| self.queues.get(parent));
        let default_label = above.and_then(|above| above.inherited.default_label?.text());
        let per_label = loader.limits.types.len() + (scope.reread_bytes() + loader.global.reread_bytes()) / STEP_BYTES;
        let own = (path.len() + default_label.map_or(0, str::len)) / STEP_BYTES;
        if !loader.spend(loader.index.labels.len().saturating_mul(per_label).saturating_add(own)) {
            return None;
        }
        let (id, is_new) = self.paths.insert(&path);
        if !is_new {
            return Some(id);
        }
        let names: Vec<_> = java::tokens(scope.text(Key::Queues).unwrap_or_default()).map(java::trim).collect();
        let is_flexible = scope.flag(Key::Flexible) == Some(true);
        let role = match scope.flag(Key::Managed) {
            Some(true) => Role::Managed,
            _ if is_flexible || !names.is_empty() || parent.is_none() => Role::Parent,
            _ if scope.flag(Key::Reservable) == Some(true) => Role::Plan,
            _ => Role::Leaf,
        };
        let (children, shares, inherited) = (Vec::new(), Vec::new(), Inherited::default());
        let mut queue = Queue { path, parent, children, scope, role, is_flexible, shares, inherited };
        check_role(loader, &queue, !names.is_empty());
        values::check_queue(loader, &queue);
        queue.inherited = inheritance::read(loader, &queue, above);
        queue.shares = shares::read_all(loader, &queue, above);
        policies::check(loader, &queue, &self.queues);
        auto_creation::check_template(loader, &queue);
        self.queues.push(queue);

        if depth == MAX_DEPTH && !names.is_empty() {
            loader.settings.report_on(&mut loader.cx, scope.get(Key::Queues), Limit::Depth.problem());
            return Some(id);
        }
        let mut children = Vec::with_capacity(names.len());
        for name in names {
            let known = self.queues.len();
            let child = self.add(loader, [self.paths.path(id), name].join("."), Some(id), depth + 1)?;
            warn_of_name(loader, self.queues.get(id)?, name, child < known);
            children.push(child);
        }
        if !children.is_empty() {
            siblings::check(loader, &self.queues, self.queues.get(id)?, &children);
        }
        self.queues.get_mut(id)?.children = children;
        Some(id)
    }
}

fn check_role(loader: &mut Loader, queue: &Queue, lists_children: bool) {
    let has_children = lists_children || queue.is_flexible || queue.role == Role::Managed;
    if queue.parent.is_none() && !has_children && !loader.index.is_uncertain {
        let message = "yarn.scheduler.capacity.root.queues is not set, so there is no queue to run anything in.";
        let help = "List the top queues in that key.";
        loader.report(None, QUEUE_LIST.problem(Effect::Rejects, message, help));
    } else if queue.role != Role::Plan
        && queue.scope.flag(Key::Reservable) == Some(true)
        && let Some(entry) = queue.get(Key::Reservable)
    {
        let message = format!("{} is a parent, and only a leaf can be reservable.", Named(&queue.path));
        let problem = QUEUE_LIST.problem(Effect::Rejects, message, "Move this key to one of its leaves.");
        loader.report(Some(entry), problem.fix(removal(&[entry])));
    }
}

fn warn_of_name(loader: &mut Loader, parent: &Queue, name: &str, is_repeat: bool) {
    let mut warn = |how: &str, help: &'static str| {
        let message = format!("{} lists {} {how}.", Named(&parent.path), Quoted(name));
        loader.report_once(parent.get(Key::Queues), QUEUE_LIST.problem(Effect::None, message, help));
    };
    if is_repeat {
        warn("twice, and Hadoop counts its capacity twice", "Keep one.");
    } else if name.is_empty() {
        warn("after a stray comma, which makes a queue with no name", "Remove that comma.");
    } else if name.contains('.') {
        let help = "Give each level of the path a queues key of its own.";
        warn("with a dot, which hides it from mappings and short names", help);
    } else if name.contains([' ', '\n', ';', '"']) {
        warn("as one queue", "Separate names with commas, and use no quotes.");
    }
}
