//! Makes and changes lists and tables, and keeps journals of the changes so that a branch can be taken back.

mod history;

use super::{Evaluated, Interpreter};
use crate::report::Value;
use crate::syntax::python::objects::{Content, Inputs, Key, List, Notes, Object, Store, Table, Unknown};
use crate::syntax::python::source::Place;
use crate::tape::limits::MAX_DEPTH;
pub use history::{Histories, History};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use std::cell::{Cell, RefCell};
use std::mem::{replace, swap};
use std::rc::{Rc, Weak};

#[derive(Default)]
pub struct Heap {
    lists: Vec<Weak<List>>,
    tables: Vec<Weak<Table>>,
    serials: usize,
    journals: Vec<Journal>,
    pub histories: Histories,
}

/// The other state of each place that a stretch of code has changed, by the serial of its store.
#[derive(Default)]
pub struct Journal {
    /// The stores from this serial on were made within the stretch, and have no earlier state.
    first_serial: usize,
    pub slots: IndexMap<(usize, Key), Slot, FxBuildHasher>,
    pub lists: IndexMap<usize, (Rc<List>, Vec<Object>, Notes), FxBuildHasher>,
    pub table_notes: IndexMap<usize, (Rc<Table>, Notes), FxBuildHasher>,
}

pub struct Slot {
    pub table: Rc<Table>,
    pub role: SlotRole,
    pub value: Option<Object>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum SlotRole {
    Variable,
    Attribute,
    Entry,
}

impl Journal {
    /// Exchanges its state with the heap's.
    pub fn exchange(&mut self) {
        for ((_, key), slot) in &mut self.slots {
            slot.value = put(&slot.table, key.clone(), slot.value.take());
        }
        for (list, items, notes) in self.lists.values_mut() {
            swap(&mut *list.contents.borrow_mut(), items);
            swap(&mut *list.notes.borrow_mut(), notes);
        }
        for (table, notes) in self.table_notes.values_mut() {
            swap(&mut *table.notes.borrow_mut(), notes);
        }
    }
}

fn put(table: &Table, key: Key, value: Option<Object>) -> Option<Object> {
    let mut contents = table.contents.borrow_mut();
    match value {
        Some(value) => contents.insert(key, value),
        None => contents.shift_remove(&key),
    }
}

impl Heap {
    pub fn list(&mut self, items: Vec<Object>) -> Rc<List> {
        self.serials += 1;
        register(&mut self.lists, self.serials, items)
    }

    pub fn table(&mut self) -> Rc<Table> {
        self.serials += 1;
        register(&mut self.tables, self.serials, IndexMap::default())
    }

    pub fn last_serial(&self) -> usize {
        self.serials
    }

    pub fn begin_journal(&mut self) {
        self.journals.push(Journal { first_serial: self.serials + 1, ..Journal::default() });
    }

    /// Takes back the changes since the last `begin_journal`, and gives them.
    pub fn take_back(&mut self) -> Journal {
        let mut journal = self.journals.pop().unwrap_or_default();
        journal.exchange();
        journal
    }

    fn journal_for(&mut self, serial: usize) -> Option<&mut Journal> {
        self.journals.last_mut().filter(|journal| serial < journal.first_serial)
    }

    /// Sets or removes what a table has under a key.
    pub fn write(&mut self, table: &Rc<Table>, key: Object, value: Option<Object>, role: SlotRole) {
        self.histories.note_slot(table, &key, value.as_ref(), role);
        table.changes.update(|changes| changes + 1);
        let old = put(table, Key(key.clone()), value);
        if let Some(journal) = self.journal_for(table.serial) {
            journal.slots.entry((table.serial, Key(key))).or_insert_with(|| Slot {
                table: table.clone(),
                role,
                value: old,
            });
        }
    }

    pub fn write_notes(&mut self, table: &Rc<Table>, notes: Notes) {
        let old = replace(&mut *table.notes.borrow_mut(), notes);
        if let Some(journal) = self.journal_for(table.serial) {
            journal.table_notes.entry(table.serial).or_insert_with(|| (table.clone(), old));
        }
    }

    /// Notes a list's state before it is changed, and says how many items that copied.
    pub fn save(&mut self, list: &Rc<List>) -> usize {
        self.histories.note_list(list);
        list.changes.update(|changes| changes + 1);
        let Some(journal) = self.journal_for(list.serial).filter(|journal| !journal.lists.contains_key(&list.serial))
        else {
            return 0;
        };
        let items = list.contents.borrow().clone();
        let copied = items.len();
        journal.lists.insert(list.serial, (list.clone(), items, list.notes.borrow().clone()));
        copied
    }
}

fn register<T>(all: &mut Vec<Weak<Store<T>>>, serial: usize, contents: T) -> Rc<Store<T>> {
    if all.len() == all.capacity() {
        all.retain(|store| store.strong_count() > 0);
        all.reserve(all.len());
    }
    let store =
        Rc::new(Store { serial, changes: Cell::new(0), contents: RefCell::new(contents), notes: RefCell::default() });
    all.push(Rc::downgrade(&store));
    store
}

/// Every cycle of references passes through a store, so emptying them frees all.
impl Drop for Heap {
    fn drop(&mut self) {
        for list in self.lists.iter().filter_map(Weak::upgrade) {
            drop((list.contents.take(), list.notes.take()));
        }
        for table in self.tables.iter().filter_map(Weak::upgrade) {
            drop((table.contents.take(), table.notes.take()));
        }
    }
}

impl Interpreter<'_> {
    pub fn list(&mut self, items: Vec<Object>, place: Place) -> Object {
        Object::new(Content::List(self.heap.list(items)), place)
    }

    pub fn tuple(&mut self, items: Vec<Object>, place: Place) -> Object {
        Object::new(Content::Tuple(self.heap.list(items)), place)
    }

    /// A list of unknown length, each of whose items is one of these.
    pub fn open_list(&mut self, items: Vec<Object>, cause: Rc<Unknown>, place: Place) -> Object {
        let list = self.heap.list(items);
        list.notes.borrow_mut().open = Some(cause);
        Object::new(Content::List(list), place)
    }

    pub fn dict(&mut self, entries: Vec<(Object, Object)>, place: Place) -> Object {
        let table = self.heap.table();
        table.notes.borrow_mut().open =
            entries.iter().find(|(key, _)| key.is_vague_key()).map(|(key, _)| self.cause_of(key, place));
        table.contents.borrow_mut().extend(entries.into_iter().map(|(key, value)| (Key(key), value)));
        Object::new(Content::Dict(table), place)
    }

    pub fn object_of(&mut self, value: &Value, place: Place) -> Object {
        self.object_within(value, place, MAX_DEPTH)
    }

    fn object_within(&mut self, value: &Value, place: Place, levels: usize) -> Object {
        let Some(levels) = levels.checked_sub(1) else { return self.too_deep(place) };
        match value {
            Value::Null => Object::none(place),
            Value::Bool(value) => Object::bool(*value, place),
            Value::Number(number) => Object::new(Content::number(*number), place),
            Value::String(text) => Object::string(text, place),
            Value::List(items) => {
                let items = items.iter().map(|item| self.object_within(item, place, levels)).collect();
                self.list(items, place)
            }
            Value::Map(entries) => {
                let entries = entries.iter();
                let entries =
                    entries.map(|(key, value)| (Object::string(key, place), self.object_within(value, place, levels)));
                let entries = entries.collect();
                self.dict(entries, place)
            }
        }
    }

    /// Changes a list in place. `change` must not look into any object.
    pub(super) fn change_list<T>(
        &mut self,
        list: &Rc<List>,
        change: impl FnOnce(&mut Vec<Object>, &mut Notes) -> T,
    ) -> Evaluated<T> {
        let copied = self.heap.save(list);
        self.spend_on_items(copied)?;
        let mut notes = list.notes.borrow_mut();
        (notes.is_changed, notes.inputs) = (true, notes.inputs.union(&self.conditions));
        Ok(change(&mut list.contents.borrow_mut(), &mut notes))
    }

    /// Sets or removes an entry of a dict.
    pub(super) fn change_dict(&mut self, table: &Rc<Table>, key: &Object, value: Option<Object>) -> Evaluated<()> {
        let open = self.vagueness(table, key);
        if open.is_some() || value.is_none() {
            let entries = table.contents.borrow().len();
            self.spend_on_items(entries)?;
        }
        if let Some(cause) = &open {
            let new = value.clone().unwrap_or_else(|| Object::from_unknown(cause.derived(), key.place()));
            self.perhaps_replace_entries(table, &new, cause)?;
        }
        self.note_change(table, open, &key.inputs());
        let value = value.map(|value| value.resting_on(&self.conditions));
        self.heap.write(table, key.clone(), value, SlotRole::Entry);
        Ok(())
    }

    /// Why it is unknown which of a dict's keys this one equals, if it is.
    pub(super) fn vagueness(&self, table: &Table, key: &Object) -> Option<Rc<Unknown>> {
        let is_among_members = || {
            let is_member = |key: &Object| matches!(key.content(), Content::Instance(own) if own.class.is_enum());
            is_member(key) && table.contents.borrow().first().is_none_or(|(first, _)| is_member(&first.0))
        };
        (key.is_vague_key() && !is_among_members()).then(|| self.cause_of(key, key.place()))
    }

    /// Notes that a dict has changed, and why its keys are no longer known, if they are not.
    pub(super) fn note_change(&mut self, table: &Rc<Table>, open: Option<Rc<Unknown>>, inputs: &Inputs) {
        let old = table.notes.borrow().clone();
        let inputs = old.inputs.union(inputs).union(&self.conditions);
        self.heap.write_notes(table, Notes { open: old.open.or(open), inputs, is_changed: true, ..old });
    }
}
