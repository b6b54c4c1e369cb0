//! The scheduler's keys, sorted once into the queues and labels that they belong to.

use super::keys::{self, Holds, Key, LABELS, LOCAL, PREFIX};
use super::model::NO_LABEL;
use crate::support::Scan;
use crate::support::{Interner, sort_by};
use crate::yarn::settings::{Entry, Settings, java};

/// The keys of one queue, of one of its labels, or of the scheduler as a whole.
#[derive(Default)]
pub(super) struct Scope<'a> {
    pub name: &'a str,
    pub keys: Vec<(Key, &'a Entry<'a>)>,
    /// For a queue: each label that it has keys for, with that label's scope and its first key.
    pub labels: Vec<(usize, usize, &'a Entry<'a>)>,
    /// For a queue: the labels in its `accessible-node-labels`, in order of id.
    pub access: Vec<usize>,
    pub user_weights: Vec<(&'a str, &'a Entry<'a>)>,
    /// Keys that end in no name that we know.
    pub strangers: Vec<&'a Entry<'a>>,
}

impl<'a> Scope<'a> {
    pub fn get(&self, key: Key) -> Option<&'a Entry<'a>> {
        self.keys.iter().find(|(held, _)| *held == key).map(|(_, entry)| *entry)
    }

    /// The strangers come first.
    pub fn entries(&self) -> Vec<&'a Entry<'a>> {
        let mut entries = self.strangers.clone();
        self.keys.iter().for_each(|(_, entry)| entries.push(*entry));
        self.user_weights.iter().for_each(|(_, entry)| entries.push(*entry));
        entries
    }
    pub fn first(&self) -> Option<&'a Entry<'a>> {
        self.entries().first().copied()
    }

    /// The size of the values that are parsed anew for each queue or label under this scope.
    pub fn reread_bytes(&self) -> usize {
        let is_reread = |key: Key| key.holds() != Holds::Text || key == Key::NodeSorting;
        self.keys.iter().map(|&(key, entry)| entry.text().filter(|_| is_reread(key)).map_or(0, str::len)).sum()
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

#[derive(Default)]
pub(super) struct Index<'a> {
    names: Interner,
    pub scopes: Vec<Scope<'a>>,
    empty: Scope<'a>,
    pub labels: Interner,
    /// Every label that any key is for, with the scope of the queue and the first key that names it. Root has them all.
    pub declared: Vec<(usize, &'a str, &'a Entry<'a>)>,
    /// Keys that stop after a label's name, or that have no queue before it.
    pub broken: Vec<&'a Entry<'a>>,
    /// Whether something that cannot be known offline could change the verdict on other keys.
    pub is_uncertain: bool,
}

impl<'a> Index<'a> {
    pub fn new(settings: &'a Settings<'a>) -> Self {
        let names = Interner::with_capacity(settings.entries().len());
        let mut index = Self { names, is_uncertain: settings.has_include(), ..Self::default() };
        index.labels.intern("");
        for entry in settings.entries() {
            match entry.key.strip_prefix(PREFIX) {
                Some(key) => index.add(key, entry),
                None => index.is_uncertain |= entry.text().is_none() && entry.matters(),
            }
        }
        // Labels that only appear in a list come last, so that the declared ones are numbered from 1 without a gap.
        for scope in &mut index.scopes {
            for label in java::items(scope.text(Key::Access).unwrap_or_default(), ",") {
                scope.access.push(index.labels.intern(label));
            }
            sort_by(&mut scope.access, usize::cmp);
            scope.access.dedup();
        }
        index
    }

    fn add(&mut self, key: &'a str, entry: &'a Entry<'a>) {
        let known = keys::split(key);
        self.is_uncertain |= entry.text().is_none() && known.is_some_and(|(_, key)| !key.is(LOCAL));
        // Few keys are long enough to need these searches.
        let find = |part: &str| if key.len() > part.len() + 1 { key.cut(part) } else { None };
        let (mut scope, mut name) =
            known.map_or((key.cut_last(".").unwrap_or_default().0, None), |(scope, name)| (scope, Some(name)));
        if let Some((queue, rest)) = find(LABELS) {
            let (Some(queue), Some((label, tail))) = (queue.strip_suffix('.'), rest.cut(".")) else {
                return self.broken.push(entry);
            };
            scope = key.get(..key.len() - tail.len() - 1).unwrap_or_default();
            name = name.filter(|name| name.name() == tail);
            self.declare(queue, label, scope, entry);
        } else if let Some((queue, user)) = key.strip_suffix(".weight").and_then(|key| key.cut(".user-settings.")) {
            return self.scope_mut(queue).into_iter().for_each(|scope| scope.user_weights.push((user, entry)));
        }
        match (self.scope_mut(scope), name) {
            (Some(scope), Some(name)) => scope.keys.push((name, entry)),
            (Some(scope), None) => scope.strangers.push(entry),
            _ => {}
        }
    }

    fn declare(&mut self, queue: &'a str, label: &str, scope: &'a str, entry: &'a Entry<'a>) {
        let label = self.labels.intern(label);
        if label == NO_LABEL || self.names.get(scope).is_some() {
            return;
        }
        if label > self.declared.len() {
            self.declared.push((label, queue, entry));
        }
        let id = self.scopes.len();
        self.scope_mut(scope);
        self.scope_mut(queue).into_iter().for_each(|queue| queue.labels.push((label, id, entry)));
    }
    fn scope_mut(&mut self, name: &'a str) -> Option<&mut Scope<'a>> {
        let id = self.names.intern(name);
        if id == self.scopes.len() {
            self.scopes.push(Scope { name, ..Scope::default() });
        }
        self.scopes.get_mut(id)
    }
    pub fn scope(&self, name: &str) -> &Scope<'a> {
        self.scope_at(self.names.get(name).unwrap_or(usize::MAX))
    }
    pub fn scope_at(&self, id: usize) -> &Scope<'a> {
        self.scopes.get(id).unwrap_or(&self.empty)
    }

    /// A queue's own scope, for the default label, and then that of each label that it has keys for.
    pub fn labelled_scopes<'s>(&'s self, queue: &'s Scope<'a>) -> Vec<(usize, &'s Scope<'a>)> {
        let mut scopes = vec![(NO_LABEL, queue)];
        queue.labels.iter().for_each(|&(label, scope, _)| scopes.push((label, self.scope_at(scope))));
        scopes
    }

    /// The name of the scope in which a queue's keys for a label are, or would be, written.
    pub fn scope_name(&self, path: &str, label: usize) -> String {
        if label == NO_LABEL { path.into() } else { [path, ".", LABELS, self.labels.resolve(label)].concat() }
    }
}
