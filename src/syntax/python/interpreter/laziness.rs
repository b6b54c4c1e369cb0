//! Iterators, generators and coroutines. Python runs these bit by bit, and here each runs to its end when it is made.
//! So what it changes becomes unknown, its items become unknown once something that it read has changed, and it leaves
//! a gap if the order of its requests among the others matters.

use super::{Evaluated, Interpreter};
use crate::syntax::python::objects::{Iteration, Lead, Object, Premise, Reason, Table, Unknown};
use crate::syntax::python::source::Place;
use std::rc::Rc;

/// Of the names that a generator reads, only so many are watched.
const MOST_PREMISES: usize = 32;

#[derive(Default)]
pub struct Reads {
    /// That of the last store which is older than the innermost generator. It is 0 outside of any.
    last_serial: usize,
    slots: Vec<(Rc<Table>, Rc<str>)>,
}

impl Reads {
    pub fn note(&mut self, table: &Rc<Table>, name: &str, value: &Object) {
        let is_data = || !value.is_unknown() && (value.address().is_none() || value.length().is_some());
        let is_new = || self.slots.iter().all(|(own, known)| own.serial != table.serial || **known != *name);
        if table.serial <= self.last_serial && self.slots.len() < MOST_PREMISES && is_data() && is_new() {
            self.slots.push((table.clone(), name.into()));
        }
    }
}

impl Interpreter<'_> {
    /// Makes an iterator of the list that `evaluate` gives, which Python would work out item by item.
    pub(super) fn lazily(&mut self, place: Place, evaluate: impl FnOnce(&mut Self) -> Evaluated) -> Evaluated {
        let last_serial = self.heap.last_serial();
        self.heap.histories.open_after(last_serial);
        let (list, lead) = self.leading(place, evaluate);
        let (history, list) = (self.heap.histories.close(), list?);
        let cause = Rc::new(Unknown { reason: Reason::NotFollowed, ..self.missing(place) });
        self.be_anywhere_in(&history.unwrap_or_default(), &cause)?;
        Ok(as_iterator(list, Some(Rc::new(lead))))
    }

    /// Evaluates something, and tells what it did and read.
    fn leading(&mut self, place: Place, evaluate: impl FnOnce(&mut Self) -> Evaluated) -> (Evaluated, Lead) {
        let (before, last_serial) = (self.library.activity(), self.heap.last_serial());
        let outer = std::mem::replace(&mut self.reads, Reads { last_serial, slots: Vec::new() });
        let result = evaluate(self);
        let premise = |(table, name): (Rc<Table>, Rc<str>)| {
            let value = table.get(&name)?;
            Some(Premise { table, name, length: value.as_str().is_none().then(|| value.length()).flatten(), value })
        };
        let premises = std::mem::replace(&mut self.reads, outer).slots.into_iter().filter_map(premise).collect();
        (result, Lead { place, before, after: self.library.activity(), premises })
    }

    /// Comes before anything is taken from an object, and after its last item.
    pub(super) fn catch_up_with(&mut self, object: &Object) -> Evaluated<()> {
        let Some((list, lead)) = object.as_sequence().zip(lead_of(object)) else { return Ok(()) };
        self.spend_on_items(lead.premises.len())?;
        self.check_order(&lead);
        if object.unknown().is_none() && lead.is_outdated() {
            self.extend(list, &self.not_followed(lead.place), lead.place)?;
        }
        Ok(())
    }

    /// Comes before an iterator is gone through item by item. The library's objects in it may then never exist together.
    pub(super) fn note_taken_singly(&mut self, iterator: &Object) -> Evaluated<()> {
        let has_made = lead_of(iterator).is_some_and(|lead| lead.after.lasting > lead.before.lasting);
        if has_made && iterator.taken() == Some(0) { self.lose(vec![iterator.clone()]) } else { Ok(()) }
    }

    fn check_order(&mut self, lead: &Lead) {
        if lead.conflicts_with(self.library.activity()) {
            self.note_gap(lead.place, "it takes turns with other code that asks for resources");
        }
    }

    /// Moves an iterator on by one item.
    pub(super) fn advance(&mut self, iterator: &Object) -> Evaluated<()> {
        let Some(list) = iterator.as_sequence().filter(|_| iterator.taken().is_some()) else { return Ok(()) };
        self.change_list(list, |_, notes| notes.iteration.iter_mut().for_each(|iteration| iteration.taken += 1))
    }

    /// Notes that any number of an iterator's items have been taken.
    pub(super) fn spoil(&mut self, iterator: &Object, place: Place) -> Evaluated<()> {
        let Some(list) = iterator.as_sequence().filter(|_| iterator.taken().is_some()) else { return Ok(()) };
        let cause = iterator.unknown().or_else(|| self.not_followed(place).unknown());
        self.change_list(list, |_, notes| notes.open = cause)
    }

    /// Evaluates the call of a coroutine, which Python only runs once its caller waits.
    pub(super) fn ahead_of_await(&mut self, place: Place, evaluate: impl FnOnce(&mut Self) -> Evaluated) -> Evaluated {
        // Coroutines that run side by side may well change what the others read.
        self.check_last_coroutine();
        let (result, lead) = self.leading(place, evaluate);
        self.frame.coroutines.push(lead);
        result
    }

    fn check_last_coroutine(&mut self) {
        let Some(lead) = self.frame.coroutines.pop() else { return };
        if lead.is_outdated() {
            self.note_gap(lead.place, "what it reads is changed before it runs");
        }
        self.frame.coroutines.extend((lead.after != lead.before).then(|| Lead { premises: Vec::new(), ..lead }));
    }

    pub(super) fn catch_up_with_coroutines(&mut self) {
        self.check_last_coroutine();
        std::mem::take(&mut self.frame.coroutines).iter().for_each(|lead| self.check_order(lead));
    }
}

/// A new list, as an iterator.
pub fn as_iterator(list: Object, lead: Option<Rc<Lead>>) -> Object {
    if let Some(own) = list.as_sequence() {
        own.notes.borrow_mut().iteration = Some(Iteration { taken: 0, lead });
    }
    list
}

pub fn lead_of(iterator: &Object) -> Option<Rc<Lead>> {
    iterator.notes()?.iteration.as_ref()?.lead.clone()
}
