//! Which keys adding, renaming, moving, stopping and removing a queue touch.

use super::placement::Relocation;
use super::{KeyEdit, QueueEditError, key_prefix};
use crate::report::wording::{Named, Quoted};
use crate::yarn::queues::inheritance::QueueState;
use crate::yarn::queues::keys::Key;
use crate::yarn::queues::paths::{Paths, below};
use crate::yarn::settings::{HadoopKeys, java};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

const ROOT: &str = "root";
/// Parts of keys that stand where the name of a child would, beside those that start a known key.
const RESERVED_NAMES: [&str; 2] = ["user-settings", "leaf-queue-template"];

pub(super) type Planned<T = ()> = Result<T, QueueEditError>;

pub(super) fn refuse<T>(message: impl Into<String>) -> Planned<T> {
    Err(QueueEditError(message.into()))
}

/// The keys as they are written, and the edits to them so far.
pub(super) struct Plan<'a> {
    keys: IndexMap<&'a str, &'a str, FxBuildHasher>,
    pub edits: Vec<KeyEdit>,
}

impl<'a> Plan<'a> {
    pub fn new(keys: &'a HadoopKeys) -> Self {
        Self { keys: keys.iter().map(|(key, value)| (key, value.as_str())).collect(), edits: Vec::new() }
    }

    /// An empty value sets nothing.
    pub fn value(&self, key: &str) -> Option<&'a str> {
        self.keys.get(key).copied().filter(|value| !value.is_empty())
    }

    /// Each key that starts with `prefix`, with the rest of it.
    pub fn keys_after(&self, prefix: &str) -> Vec<(&'a str, &'a str)> {
        self.keys.keys().filter_map(|&key| Some((key, key.strip_prefix(prefix)?))).collect()
    }

    pub fn set(&mut self, key: String, value: impl Into<String>) {
        let value = value.into();
        if self.keys.contains_key(key.as_str()) {
            self.edits.push(KeyEdit::Set { key, value });
        } else if !value.is_empty() {
            self.edits.push(KeyEdit::Add { key, value });
        }
    }

    fn names_under(&self, parent: &str) -> Vec<&'a str> {
        java::items(self.value(&Key::Queues.in_scope(parent)).unwrap_or_default(), ',').collect()
    }

    pub fn children(&self, parent: &str) -> Vec<String> {
        self.names_under(parent).iter().map(|name| format!("{parent}.{name}")).collect()
    }

    /// A queue and all under it.
    fn branch(&self, queue: &str) -> Vec<String> {
        let (mut seen, mut branch, mut pending) = (Paths::default(), Vec::new(), vec![queue.to_owned()]);
        while let Some(path) = pending.pop() {
            if seen.insert(&path).1 {
                pending.extend(self.children(&path));
                branch.push(path);
            }
        }
        branch
    }

    /// The parent that lists a queue by name.
    pub fn parent_of<'q>(&self, queue: &'q str) -> Planned<&'q str> {
        match queue.rsplit_once('.') {
            Some((parent, name)) if self.names_under(parent).contains(&name) => Ok(parent),
            _ if queue == ROOT => refuse("This cannot be done to root."),
            _ => refuse(format!("No list of queues in this text spells out {}.", Named(queue))),
        }
    }

    fn need_queue(&self, queue: &str) -> Planned {
        if queue == ROOT { Ok(()) } else { self.parent_of(queue).map(drop) }
    }

    /// The path of a new child, if nothing is wrong with its name.
    fn new_path(&self, parent: &str, name: &str) -> Planned<String> {
        let starts_key = |key: &Key| key.name().split('.').next() == Some(name);
        if name.is_empty() {
            refuse("Give the queue a name.")
        } else if !name.chars().all(|letter| letter.is_alphanumeric() || matches!(letter, '-' | '_')) {
            refuse(format!("{} will not work as a name. Use letters, digits, - and _.", Quoted(name)))
        } else if RESERVED_NAMES.contains(&name) || Key::ALL.iter().any(starts_key) {
            refuse(format!("{} is also the name of a setting, so their keys would be confused.", Quoted(name)))
        } else if self.names_under(parent).contains(&name) {
            refuse(format!("{} already has a queue called {}.", Named(parent), Named(name)))
        } else {
            Ok(format!("{parent}.{name}"))
        }
    }

    /// Rewrites a parent's list, with the separator that it has.
    fn list(&mut self, parent: &str, names: &[&str]) {
        let key = Key::Queues.in_scope(parent);
        let separator = if self.value(&key).is_some_and(|list| list.contains(", ")) { ", " } else { "," };
        if names.is_empty() { self.edits.push(KeyEdit::Remove { key }) } else { self.set(key, names.join(separator)) }
    }

    fn enlist(&mut self, parent: &str, name: &str) {
        self.list(parent, &[self.names_under(parent).as_slice(), &[name]].concat());
    }

    /// Takes a queue off its parent's list, and gives its share to its siblings.
    fn delist(&mut self, queue: &str) -> Planned {
        let parent = self.parent_of(queue)?;
        let mut names = self.names_under(parent);
        names.retain(|&name| name != java::last_part(queue));
        if names.is_empty() && parent == ROOT {
            return refuse("Root needs at least one queue.");
        }
        self.share_out(queue, parent);
        self.list(parent, &names);
        Ok(())
    }

    pub fn add(&mut self, parent: &str, name: &str) -> Planned {
        self.need_queue(parent)?;
        let path = self.new_path(parent, name)?;
        self.enlist(parent, name);
        self.give_first_share(&path, parent);
        Ok(())
    }

    pub fn rename(&mut self, queue: &str, name: &str) -> Planned {
        let (parent, old_name) = (self.parent_of(queue)?, java::last_part(queue));
        if name == old_name {
            return Ok(());
        }
        let path = self.new_path(parent, name)?;
        let names = self.names_under(parent);
        self.list(
            parent,
            &names.iter().map(|&listed| if listed == old_name { name } else { listed }).collect::<Vec<_>>(),
        );
        self.relocate(queue, &path)
    }

    pub fn move_under(&mut self, queue: &str, parent: &str) -> Planned {
        self.need_queue(parent)?;
        if below(parent, queue).is_some() {
            return refuse(format!("{} cannot go under itself.", Named(queue)));
        } else if self.parent_of(queue)? == parent {
            return Ok(());
        }
        let name = java::last_part(queue);
        let path = self.new_path(parent, name)?;
        self.delist(queue)?;
        self.enlist(parent, name);
        if self.names_under(parent).is_empty() {
            self.give_first_share(queue, parent);
        }
        self.relocate(queue, &path)
    }

    /// Gives a branch's keys another path, and follows it in the values that name it.
    fn relocate(&mut self, from: &str, to: &str) -> Planned {
        let (old_prefix, new_prefix) = (key_prefix(from), key_prefix(to));
        if let Some((key, _)) = self.keys_after(&new_prefix).first() {
            return refuse(format!("{} is left over from a queue of that name. Delete it first.", Named(key)));
        }
        let mut paths = Paths::default();
        for path in self.branch(ROOT) {
            paths.insert(&path);
        }
        let relocation = Relocation { paths: &paths, from, to };
        let followed: Vec<_> =
            self.keys.iter().filter_map(|(&key, value)| Some((key, relocation.followed(key, value)?))).collect();
        for (key, value) in followed {
            // A value that is planned already has the last word.
            if self.edits.iter().all(|edit| edit.key() != key) {
                self.set(key.into(), value);
            }
        }
        for edit in &mut self.edits {
            if let KeyEdit::Add { key, .. } = edit
                && let Some(rest) = key.strip_prefix(&old_prefix)
            {
                *key = [&new_prefix, rest].concat();
            }
        }
        for (key, rest) in self.keys_after(&old_prefix) {
            self.edits.push(KeyEdit::Rename { key: key.into(), to: [&new_prefix, rest].concat() });
        }
        Ok(())
    }

    pub fn remove(&mut self, queue: &str) -> Planned {
        self.delist(queue)?;
        for (key, _) in self.keys_after(&key_prefix(queue)) {
            self.edits.push(KeyEdit::Remove { key: key.into() });
        }
        Ok(())
    }

    fn state(&self, queue: &str) -> Option<QueueState> {
        QueueState::parse(self.value(&Key::State.in_scope(queue))?)
    }

    pub fn stop(&mut self, queue: &str) -> Planned {
        self.need_queue(queue)?;
        for path in self.branch(queue) {
            if path == queue || self.state(&path) == Some(QueueState::Running) {
                self.set(Key::State.in_scope(&path), "STOPPED");
            }
        }
        Ok(())
    }

    pub fn start(&mut self, queue: &str) -> Planned {
        self.need_queue(queue)?;
        let mut above = queue.match_indices('.').filter_map(|(end, _)| queue.get(..end));
        if let Some(stopped) = above.find(|path| self.state(path) == Some(QueueState::Stopped)) {
            return refuse(format!("{} is stopped, so start that first.", Named(stopped)));
        }
        self.set(Key::State.in_scope(queue), "RUNNING");
        Ok(())
    }
}
