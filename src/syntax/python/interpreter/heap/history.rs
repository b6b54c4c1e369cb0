//! The states that the heap passes through in a stretch of code, for code that may see any one of them: the handler of
//! a `try`, or whatever runs between the items of a generator.
//!
//! Unlike a journal, a history keeps no object alive, since that would change when a library's objects are dropped.

use super::{Journal, SlotRole};
use crate::syntax::python::interpreter::branches::{MOST_ALTERNATIVES, named};
use crate::syntax::python::interpreter::{Evaluated, Interpreter};
use crate::syntax::python::objects::{Key, List, Object, Table, Unknown};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use std::rc::{Rc, Weak};

/// One for each stretch that is under way, innermost last. That of a `try` begins once something may raise.
#[derive(Default)]
pub struct Histories(Vec<Option<History>>);

#[derive(Default)]
pub struct History {
    /// The stores after this one were made within the stretch.
    last_serial: usize,
    /// The library's, when it began.
    pub moment: usize,
    slots: IndexMap<(usize, Key), Past, FxBuildHasher>,
    /// Each with the length that it had first.
    lists: IndexMap<usize, (Weak<List>, usize), FxBuildHasher>,
}

/// What one variable, attribute or entry has held.
struct Past {
    table: Weak<Table>,
    role: SlotRole,
    plain: Vec<Object>,
    /// The address of the first value that is not plain.
    address: Option<*const ()>,
    /// It has held something else too.
    is_open: bool,
    /// One of its values may have held a library's object.
    has_held: bool,
}

impl History {
    /// True if something that outlasts the stretch may have let go of a library's object within it.
    pub fn lets_go(&self) -> bool {
        let is_replaced = |key: &Object, past: &Past| {
            let now = |table: Rc<Table>| table.lookup(key).as_ref().and_then(Object::address);
            past.has_held && past.table.upgrade().is_some_and(|table| past.is_open || now(table) != past.address)
        };
        let has_not_grown = |(list, length): &(Weak<List>, usize)| {
            list.upgrade().is_some_and(|list| list.contents.borrow().len() <= *length)
        };
        self.slots.iter().any(|((_, Key(key)), past)| is_replaced(key, past)) || self.lists.values().any(has_not_grown)
    }
}

impl Past {
    fn add(&mut self, value: Option<&Object>) {
        self.has_held |= value.is_some_and(|value| value.address().is_some() && !value.is_unknown());
        match value.map(|value| (value, value.address())) {
            // To read a variable that is not set would end the program.
            None => self.is_open |= self.role != SlotRole::Variable,
            Some((_, Some(address))) => self.is_open |= *self.address.get_or_insert(address) != address,
            Some((value, None)) if self.plain.iter().any(|known| known.is(value)) => {}
            Some((value, None)) if self.plain.len() < MOST_ALTERNATIVES => self.plain.push(value.clone()),
            Some(_) => self.is_open = true,
        }
    }
}

impl Histories {
    pub fn open(&mut self) {
        self.0.push(None);
    }

    /// Opens one that has begun.
    pub fn open_after(&mut self, last_serial: usize) {
        self.0.push(Some(History { last_serial, ..History::default() }));
    }

    /// Begins those that wait for something to raise.
    pub fn begin(&mut self, last_serial: usize, moment: impl Fn() -> usize) {
        for history in &mut self.0 {
            history.get_or_insert_with(|| History { last_serial, moment: moment(), ..History::default() });
        }
    }

    /// `None` if it never began.
    pub fn close(&mut self) -> Option<History> {
        self.0.pop().flatten()
    }

    fn watching(&mut self, serial: usize) -> impl Iterator<Item = &mut History> {
        self.0.iter_mut().flatten().filter(move |history| serial <= history.last_serial)
    }

    /// Comes before a slot is given a value, or is removed.
    pub(super) fn note_slot(&mut self, table: &Rc<Table>, key: &Object, value: Option<&Object>, role: SlotRole) {
        for history in self.watching(table.serial) {
            let past = history.slots.entry((table.serial, Key(key.clone()))).or_insert_with(|| {
                let mut past = Past {
                    table: Rc::downgrade(table),
                    role,
                    plain: Vec::new(),
                    address: None,
                    is_open: false,
                    has_held: false,
                };
                past.add(table.lookup(key).as_ref());
                past
            });
            past.add(value);
        }
    }

    pub(super) fn note_list(&mut self, list: &Rc<List>) {
        for history in self.watching(list.serial) {
            history.lists.entry(list.serial).or_insert_with(|| (Rc::downgrade(list), list.contents.borrow().len()));
        }
    }

    /// Adds the changes of an arm that raises, which are never made.
    pub fn note_abandoned(&mut self, changes: &Journal) {
        for ((_, Key(key)), slot) in &changes.slots {
            self.note_slot(&slot.table, key, slot.value.as_ref(), slot.role);
        }
        changes.lists.values().for_each(|(list, ..)| self.note_list(list));
    }
}

impl Interpreter<'_> {
    /// Makes each thing that has changed within a history any of what it was there.
    pub(in crate::syntax::python::interpreter) fn be_anywhere_in(
        &mut self,
        history: &History,
        cause: &Rc<Unknown>,
    ) -> Evaluated<()> {
        self.spend(history.slots.len() + history.lists.len())?;
        let anything = Object::from_unknown(cause.derived(), cause.place);
        for ((_, Key(key)), past) in &history.slots {
            let Some(table) = past.table.upgrade() else { continue };
            let now = table.lookup(key);
            if now.as_ref().is_some_and(|now| now.is_unknown() && now.alternatives().is_empty()) {
                continue;
            }
            let is_open =
                past.is_open || past.address.is_some_and(|own| Some(own) != now.as_ref().and_then(Object::address));
            if is_open && past.role == SlotRole::Entry {
                self.note_change(&table, Some(cause.clone()), &anything.inputs());
            }
            let values: Vec<_> =
                now.into_iter().chain(past.plain.clone()).chain(is_open.then(|| anything.clone())).collect();
            if let Some(first) = values.first().filter(|first| values.iter().any(|other| !other.is(first))) {
                let any = self.one_of(values.iter().cloned(), &named(cause, key), first.place());
                self.heap.write(&table, key.clone(), Some(any), past.role);
            }
        }
        for (list, length) in history.lists.values() {
            let Some(list) = list.upgrade() else { continue };
            self.change_list(&list, |items, notes| {
                // One that has only grown holds all that it ever held.
                if items.len() <= *length {
                    items.push(anything.clone());
                }
                notes.open.get_or_insert_with(|| cause.clone());
            })?;
        }
        Ok(())
    }
}
