//! The scheduler's keys, sorted once into the queues and labels that they belong to.

use super::keys::{self, Holds, Key, LABELS};
use crate::yarn::settings::{Entry, SCHEDULER_PREFIX, Settings, java};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

/// The id of the default label, `""`.
pub(super) const NO_LABEL: usize = 0;

/// The keys of one queue, of one of its labels, or of the scheduler as a whole.
#[derive(Default)]
pub(super) struct Scope<'a> {
    pub keys: Vec<(Key, &'a Entry<'a>)>,
    /// For a queue: each label that it has keys for, with the name of that label's scope.
    pub labels: Vec<(usize, &'a str)>,
    /// For a queue: the labels in its `accessible-node-labels`, in order of id.
    pub access: Vec<usize>,
    pub user_weights: Vec<(&'a str, &'a Entry<'a>)>,
    /// Keys that end in no name that we know.
    pub unknown_keys: Vec<&'a Entry<'a>>,
}

impl<'a> Scope<'a> {
    pub fn get(&self, key: Key) -> Option<&'a Entry<'a>> {
        self.keys.iter().find(|(held, _)| *held == key).map(|&(_, entry)| entry)
    }

    pub fn known_entries(&self) -> impl Iterator<Item = &'a Entry<'a>> {
        self.keys.iter().map(|&(_, entry)| entry).chain(self.user_weights.iter().map(|&(_, entry)| entry))
    }

    pub fn entries(&self) -> impl Iterator<Item = &'a Entry<'a>> {
        self.unknown_keys.iter().copied().chain(self.known_entries())
    }

    /// The size of the values that are parsed anew for each queue or label under this scope.
    pub fn reread_bytes(&self) -> usize {
        let is_reread = |key: Key| key.holds() != Holds::Text || key == Key::NodeSorting;
        self.keys.iter().filter(|&&(key, _)| is_reread(key)).filter_map(|(_, entry)| entry.text()).map(str::len).sum()
    }

    pub fn text(&self, key: Key) -> Option<&'a str> {
        self.get(key)?.text()
    }

    pub fn float(&self, key: Key) -> Option<f32> {
        java::parse_float(self.text(key)?)
    }

    pub fn whole(&self, key: Key) -> Option<i64> {
        java::parse_setting(self.text(key)?)
    }

    pub fn flag(&self, key: Key) -> Option<bool> {
        java::parse_boolean(self.text(key)?)
    }
}

/// The first key that is for a label. Root has every such label.
pub(super) struct Declaration<'a> {
    pub label: usize,
    pub queue: &'a str,
    pub entry: &'a Entry<'a>,
}

#[derive(Default)]
pub(super) struct Index<'a> {
    /// By name: a queue's path, that with a label, or `""` for the scheduler.
    pub scopes: IndexMap<&'a str, Scope<'a>, FxBuildHasher>,
    empty: Scope<'a>,
    /// The position of a label is its id.
    pub labels: IndexSet<&'a str, FxBuildHasher>,
    /// In order of id.
    pub declared: Vec<Declaration<'a>>,
    /// Keys that stop after a label's name, or that have no queue before it.
    pub broken: Vec<&'a Entry<'a>>,
    /// Whether something that cannot be known offline could change the verdict on other keys.
    pub is_uncertain: bool,
}

impl<'a> Index<'a> {
    pub fn new(settings: &'a Settings<'a>) -> Self {
        let mut index = Self { is_uncertain: settings.has_gap(), ..Self::default() };
        index.labels.insert("");
        for entry in settings.entries() {
            match entry.key.strip_prefix(SCHEDULER_PREFIX) {
                Some(key) => index.add(key, entry),
                None => index.is_uncertain |= entry.text().is_none() && entry.matters(),
            }
        }
        for scope in index.scopes.values_mut() {
            let Some(listed) = scope.text(Key::Access) else { continue };
            scope.access = java::items(listed, ',').map(|label| index.labels.insert_full(label).0).collect();
            scope.access.sort_unstable();
            scope.access.dedup();
        }
        index
    }

    fn add(&mut self, key: &'a str, entry: &'a Entry<'a>) {
        let (mut scope, mut name) = match keys::split(key) {
            Some((scope, name)) => (scope, Some(name)),
            None => (key.rsplit_once('.').unwrap_or_default().0, None),
        };
        self.is_uncertain |= entry.text().is_none() && name.is_some_and(Key::bears_on_others);
        if key.contains(LABELS) {
            let (queue, rest) = key.split_once(LABELS).unwrap_or_default();
            let (Some(queue), Some((label, tail))) = (queue.strip_suffix('.'), rest.split_once('.')) else {
                return self.broken.push(entry);
            };
            scope = key.strip_suffix(tail).and_then(|scope| scope.strip_suffix('.')).unwrap_or_default();
            name = name.filter(|name| name.name() == tail);
            self.declare(queue, label, scope, entry);
        } else if let Some((queue, user)) =
            key.strip_suffix(".weight").and_then(|key| key.split_once(".user-settings."))
        {
            return self.scopes.entry(queue).or_default().user_weights.push((user, entry));
        }
        let scope = self.scopes.entry(scope).or_default();
        match name {
            Some(name) => scope.keys.push((name, entry)),
            None => scope.unknown_keys.push(entry),
        }
    }

    fn declare(&mut self, queue: &'a str, label: &'a str, scope: &'a str, entry: &'a Entry<'a>) {
        let (label, is_new) = self.labels.insert_full(label);
        if is_new {
            self.declared.push(Declaration { label, queue, entry });
        }
        if label != NO_LABEL && !self.scopes.contains_key(scope) {
            self.scopes.insert(scope, Scope::default());
            self.scopes.entry(queue).or_default().labels.push((label, scope));
        }
    }

    pub fn scope(&self, name: &str) -> &Scope<'a> {
        self.scopes.get(name).unwrap_or(&self.empty)
    }

    /// Whether root has a key that gives it children.
    pub fn has_queues(&self) -> bool {
        [Key::Queues, Key::Flexible, Key::Managed].iter().any(|&key| self.scope("root").get(key).is_some())
    }

    pub fn label(&self, id: usize) -> &'a str {
        self.labels.get_index(id).copied().unwrap_or_default()
    }

    /// A queue's own scope, for the default label, and then that of each label that it has keys for.
    pub fn labelled_scopes<'s>(&'s self, queue: &'s Scope<'a>) -> impl Iterator<Item = (usize, &'s Scope<'a>)> {
        std::iter::once((NO_LABEL, queue)).chain(queue.labels.iter().map(|&(label, name)| (label, self.scope(name))))
    }

    /// The name of the scope in which a queue's keys for a label are, or would be, written.
    pub fn scope_name(&self, path: &str, label: usize) -> String {
        if label == NO_LABEL { path.into() } else { format!("{path}.{LABELS}{}", self.label(label)) }
    }
}
