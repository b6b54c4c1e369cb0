//! What is kept of an iterator. It is a list of all its items, which were worked out when it was made.

use super::{List, Store, Table};
use crate::syntax::python::objects::{Content, Object};
use crate::syntax::python::source::Place;
use std::rc::{Rc, Weak};

#[derive(Clone)]
pub struct Iteration {
    /// How many of its items have been taken.
    pub taken: usize,
    pub lead: Option<Rc<Lead>>,
}

/// What a generator or coroutine did and read when it was evaluated, which is earlier than Python runs it.
pub struct Lead {
    pub place: Place,
    pub before: Activity,
    pub after: Activity,
    pub premises: Vec<Premise>,
}

/// How much a program has asked of a library so far. Both counts only grow.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Activity {
    /// What has begun to hold resources, and keeps them until it is ended.
    pub lasting: usize,
    /// What needed resources only for a while, or has been ended.
    pub passing: usize,
}

/// Something that was read, as it was then. It keeps nothing alive that Python would not.
#[derive(Clone)]
pub enum Premise {
    /// A variable or attribute, with its value if that is plain, and otherwise the value's address.
    Slot {
        table: Weak<Table>,
        name: Object,
        plain: Option<Object>,
        address: Option<*const ()>,
    },
    /// Each with its count of changes.
    List(Weak<List>, usize),
    Dict(Weak<Table>, usize),
    /// A list that an iterator goes through. A change to an item that it has passed is of no account.
    Source {
        list: Weak<List>,
        changes: usize,
        items: Rc<[Object]>,
        is_reversed: bool,
    },
    /// The same for the values of a dict.
    Values {
        table: Weak<Table>,
        changes: usize,
        entries: Rc<[(Object, Object)]>,
    },
}

impl Premise {
    pub fn of_slot(table: &Rc<Table>, name: Object) -> Option<Self> {
        let value = table.lookup(&name)?;
        let address = value.address();
        Some(Self::Slot { table: Rc::downgrade(table), name, plain: address.is_none().then_some(value), address })
    }

    /// `None` for anything but a list, a set or a dict.
    pub fn of_contents(object: &Object) -> Option<Self> {
        match object.content() {
            Content::List(list) | Content::Set(list) if object.taken().is_none() => {
                Some(Self::List(Rc::downgrade(list), list.changes.get()))
            }
            Content::Dict(table) => Some(Self::Dict(Rc::downgrade(table), table.changes.get())),
            _ => None,
        }
    }

    pub fn of_source(object: &Object, is_reversed: bool) -> Option<Self> {
        let Self::List(list, changes) = Self::of_contents(object)? else { return None };
        Some(Self::Source { list, changes, items: object.items()?.into(), is_reversed })
    }

    pub fn of_values(table: &Rc<Table>) -> Self {
        Self::Values { table: Rc::downgrade(table), changes: table.changes.get(), entries: table.entries().into() }
    }

    /// The same, for code that goes through a source at a pace of its own.
    pub fn at_any_pace(&self) -> Self {
        match self {
            Self::Source { list, changes, .. } => Self::List(list.clone(), *changes),
            Self::Values { table, changes, .. } => Self::Dict(table.clone(), *changes),
            _ => self.clone(),
        }
    }

    /// How many items `is_outdated` may compare.
    pub fn size(&self) -> usize {
        match self {
            Self::Source { list, changes, items, .. } if has_changed(list, *changes) => items.len(),
            Self::Values { table, changes, entries } if has_changed(table, *changes) => entries.len(),
            _ => 1,
        }
    }

    fn is_outdated(&self, taken: usize) -> bool {
        match self {
            Self::Slot { table, name, plain, address } => {
                let now = table.upgrade().and_then(|table| table.lookup(name));
                now.is_some_and(|now| now.address() != *address || plain.as_ref().is_some_and(|was| !was.is(&now)))
            }
            Self::List(list, changes) => has_changed(list, *changes),
            Self::Dict(table, changes) => has_changed(table, *changes),
            Self::Source { list, changes, items, is_reversed } => {
                let Some(list) = list.upgrade().filter(|list| list.changes.get() != *changes) else { return false };
                let now = list.contents.borrow();
                let ahead = now.iter().zip(items.iter()).skip(if *is_reversed { 0 } else { taken });
                list.notes.borrow().open.is_some()
                    || now.len() != items.len()
                    || ahead.take(items.len().saturating_sub(taken)).any(|(now, was)| !now.is(was))
            }
            Self::Values { table, changes, entries } => {
                let Some(table) = table.upgrade().filter(|table| table.changes.get() != *changes) else { return false };
                let now = table.contents.borrow();
                let mut ahead = now.values().zip(entries.iter()).skip(taken);
                table.notes.borrow().open.is_some()
                    || now.len() != entries.len()
                    || ahead.any(|(now, (_, was))| !now.is(was))
            }
        }
    }
}

fn has_changed<T>(store: &Weak<Store<T>>, changes: usize) -> bool {
    store.upgrade().is_some_and(|store| store.changes.get() != changes)
}

impl Lead {
    /// True if it matters whether its own requests come before or after those that have been made since.
    pub fn conflicts_with(&self, now: Activity) -> bool {
        let Self { before, after, .. } = self;
        (after.passing > before.passing && now.lasting > after.lasting)
            || (after.lasting > before.lasting && now.passing > after.passing)
    }

    /// True if something that it read has changed since. So many of its items have been `taken`.
    pub fn is_outdated(&self, taken: usize) -> bool {
        self.premises.iter().any(|premise| premise.is_outdated(taken))
    }
}
