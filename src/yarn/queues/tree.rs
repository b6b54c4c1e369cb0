//! Builds the queues depth first, as the ResourceManager does, and checks each on the way.

use super::judge::Judge;
use super::keys::Key;
use super::model::{Inherited, Queue, Role};
use super::{auto_creation, inheritance, policies, shares, siblings, values};
use crate::report::Rule;
use crate::support::Scan;
use crate::support::{Interner, closest};
use crate::tape::limits::{Limit, MAX_DEPTH};
use crate::yarn::settings::java;
use crate::yarn::settings::rules::{scheduler, two_queues};
use crate::yarn::wording::complaint;

pub(super) const QUEUE_LIST: Rule = Rule {
    id: "yarn/queue-list",
    summary: "A list of queues is missing, or holds a name that will not work.",
    explanation: "Root needs children. A name that is listed twice is counted twice, and a blank or dotted name makes a \
        queue that nobody meant. Only a queue without children can be reservable.",
    upstream: "Hadoop 3.5 CapacitySchedulerQueueManager",
    bad: scheduler!("root.a.capacity=100"),
    good: two_queues!(),
};

/// Paths and inherited values are read again for each queue, so their length counts as work.
const STEP_BYTES: usize = 128;

pub(super) struct Tree<'a> {
    /// Depth first, so root is first and a parent comes before its children.
    pub queues: Vec<Queue<'a>>,
    /// The id of a path is the place of its queue.
    pub paths: Interner,
}

pub(super) enum Named<'t> {
    One(&'t Queue<'t>),
    Several,
    None,
}

impl<'a> Tree<'a> {
    pub fn build(judge: &Judge<'a>) -> Self {
        let count = judge.index.scopes.len();
        let mut tree = Self { queues: Vec::with_capacity(count), paths: Interner::with_capacity(count) };
        tree.add(judge, "root".into(), None, 0);
        tree
    }
    pub fn at(&self, path: &str) -> Option<&Queue<'a>> {
        self.queues.get(self.paths.get(path)?)
    }

    /// Finds queues by full path or by short name.
    pub fn finder<'t>(&'t self) -> impl Fn(&str) -> Named<'t> {
        let (mut names, mut places) = (Interner::with_capacity(self.queues.len()), Vec::new());
        for (place, queue) in self.queues.iter().enumerate() {
            match places.get_mut(names.intern(queue.name())) {
                Some(shared) => *shared = None,
                None => places.push(Some(place)),
            }
        }
        move |name| match self.paths.get(name).map(Some).or_else(|| places.get(names.get(name)?).copied()) {
            Some(Some(place)) => self.queues.get(place).map_or(Named::None, Named::One),
            Some(None) => Named::Several,
            None => Named::None,
        }
    }

    /// The path or short name that `name` is most likely a slip for.
    pub fn nearest(&self, name: &str) -> Option<&str> {
        let mut names = Vec::new();
        for queue in &self.queues {
            names.push(if name.has(".") { queue.path.as_str() } else { queue.name() });
        }
        names.get(closest(name, &names)?).copied()
    }

    fn add(&mut self, judge: &Judge<'a>, path: String, parent: Option<usize>, depth: usize) -> Option<usize> {
        let scope = judge.index.scope(&path);
        let default_label = parent.and_then(|parent| self.queues.get(parent)?.inherited.default_label?.text());
        let reread = (scope.reread_bytes() + judge.global.reread_bytes()) / STEP_BYTES;
        let own = (path.len() + default_label.map_or(0, str::len)) / STEP_BYTES;
        if !judge.spend(judge.index.labels.len().saturating_mul(judge.limits.types.len() + reread).saturating_add(own))
        {
            return None;
        }
        let id = self.paths.intern(&path);
        if id < self.queues.len() {
            return Some(id);
        }
        let names = java::tokens(scope.text(Key::Queues).unwrap_or_default());
        let is_flexible = scope.flag(Key::Flexible) == Some(true);
        let is_reservable = scope.flag(Key::Reservable) == Some(true);
        let role = match scope.flag(Key::Managed) {
            Some(true) => Role::Managed,
            _ if is_flexible || !names.is_empty() || parent.is_none() => Role::Parent,
            _ if is_reservable => Role::Plan,
            _ => Role::Leaf,
        };
        let mut queue = Queue {
            path,
            parent,
            children: Vec::new(),
            scope,
            role,
            is_flexible,
            shares: Vec::new(),
            inherited: Inherited::default(),
        };
        if parent.is_none() && names.is_empty() && role == Role::Parent && !is_flexible && !judge.index.is_uncertain {
            let complaint = complaint!(
                QUEUE_LIST,
                Rejects,
                "yarn.scheduler.capacity.root.queues is not set, so there is no queue to run anything in.",
                "List the top queues in that key. If this is yarn-site.xml, give it as the settings."
            );
            judge.report(None, complaint.about(&[]));
        } else if is_reservable && role != Role::Plan {
            let entry = scope.get(Key::Reservable);
            let complaint = complaint!(
                QUEUE_LIST,
                Rejects,
                "{named} is a parent, and only a leaf can be reservable.",
                "Move this key to one of its leaves."
            );
            let fix = entry.and_then(|entry| judge.settings.remove(&[entry]));
            judge.report(entry, complaint.about(&[&queue.path]).fix(fix));
        }
        let above = parent.and_then(|parent| self.queues.get(parent));
        values::check_queue(judge, &queue);
        queue.inherited = inheritance::read(judge, &queue, above);
        queue.shares = shares::read_all(judge, &queue, above);
        policies::check(judge, &queue, &self.queues);
        auto_creation::check_template(judge, &queue);
        self.queues.push(queue);

        let mut children = Vec::with_capacity(names.len());
        for name in names.iter().map(|name| java::trim(name)) {
            if depth == MAX_DEPTH {
                judge.settings.report_on(scope.get(Key::Queues), Limit::Depth.problem());
                return Some(id);
            }
            let known = self.queues.len();
            let child = self.add(judge, [self.paths.resolve(id), ".", name].concat(), Some(id), depth + 1)?;
            warn_of_name(judge, self.queues.get(id)?, name, child < known);
            children.push(child);
        }
        if !children.is_empty() {
            siblings::check(judge, &self.queues, self.queues.get(id)?, &children);
        }
        self.queues.get_mut(id)?.children = children;
        Some(id)
    }
}

fn warn_of_name<'a>(judge: &Judge<'a>, parent: &Queue<'a>, name: &str, is_repeat: bool) {
    let (fault, help) = match name {
        _ if is_repeat => ("twice, and Hadoop counts its capacity twice", "Keep one."),
        "" => ("after a stray comma, which makes a queue with no name", "Remove that comma."),
        _ if name.has(".") => (
            "with a dot, which hides it from mappings and short names",
            "Give each level of the path a queues key of its own.",
        ),
        _ if !name.is_all(|byte| !matches!(byte, b' ' | b'\n' | b';' | b'"')) => {
            ("as one queue", "Separate names with commas, and use no quotes.")
        }
        _ => return,
    };
    let complaint = complaint!(QUEUE_LIST, None, "{named} lists {quoted} {text}.", "{text}");
    judge.report_once(parent.get(Key::Queues), complaint.about(&[&parent.path, name, fault, help]));
}
