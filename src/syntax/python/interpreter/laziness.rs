//! Iterators, generators and coroutines. Python runs these bit by bit, and here each runs to its end when it is made.
//! So what it changes becomes unknown, its items become unknown once something that it read has changed, and it leaves
//! a gap if the order of its requests among the others matters.

use super::reads::Reads;
use super::{Evaluated, Interpreter};
use crate::syntax::python::objects::{Iteration, Lead, Object, Premise, Reason, Table, Unknown};
use crate::syntax::python::source::Place;
use std::rc::Rc;

impl Interpreter<'_> {
    /// Makes an iterator of the list that `evaluate` gives, which Python would work out item by item.
    pub(super) fn lazily(&mut self, place: Place, evaluate: impl FnOnce(&mut Self) -> Evaluated) -> Evaluated {
        let (list, lead) = self.leading(place, evaluate)?;
        Ok(as_iterator(list, Some(Rc::new(lead))))
    }

    /// Evaluates something that Python runs later, and tells what it did and read.
    pub(super) fn leading(
        &mut self,
        place: Place,
        evaluate: impl FnOnce(&mut Self) -> Evaluated,
    ) -> Evaluated<(Object, Lead)> {
        let (before, last_serial) = (self.library.activity(), self.heap.last_serial());
        self.heap.histories.open_after(last_serial);
        let outer = std::mem::replace(&mut self.reads, Reads::after(last_serial));
        let result = self.one_level_down(place, evaluate);
        let (reads, history) = (std::mem::replace(&mut self.reads, outer), self.heap.histories.close());
        let (result, cause) = (result?, Rc::new(Unknown { reason: Reason::NotFollowed, ..self.missing(place) }));
        self.be_anywhere_in(&history.unwrap_or_default(), &cause)?;
        let premises = self.premises_of(reads)?;
        self.reads.inherit(&premises);
        Ok((result, Lead { place, before, after: self.library.activity(), premises }))
    }

    /// The lead of an iterator that takes one item at a time from each of these, as `zip` does.
    pub(super) fn lead_over(&self, sources: &[Object], is_reversed: bool, place: Place) -> Rc<Lead> {
        let (leads, now) = (Vec::from_iter(sources.iter().filter_map(lead_of)), self.library.activity());
        let lists = sources.iter().filter(|source| source.unknown().is_none());
        let lists = lists.filter_map(|source| Premise::of_source(source, is_reversed));
        let inherited = leads.iter().flat_map(|lead| &lead.premises);
        let inherited = inherited.map(|premise| if is_reversed { premise.at_any_pace() } else { premise.clone() });
        let premises = lists.chain(inherited).collect();
        Rc::new(match leads.iter().find(|lead| lead.before != lead.after) {
            Some(active) => Lead { premises, ..**active },
            None => Lead { place, before: now, after: now, premises },
        })
    }

    /// Makes a new list stand for a view of a dict's values.
    pub(super) fn as_view(&self, list: Object, table: &Rc<Table>) -> Object {
        let (now, premises) = (self.library.activity(), vec![Premise::of_values(table)]);
        if let Some(own) = list.as_sequence() {
            own.notes.borrow_mut().view =
                Some(Rc::new(Lead { place: list.place(), before: now, after: now, premises }));
        }
        list
    }

    /// Comes before anything is taken from an object, and after its last item.
    pub(super) fn catch_up_with(&mut self, object: &Object) -> Evaluated<()> {
        self.reads.note_contents(object);
        let Some((list, lead)) = object.as_sequence().zip(lead_of(object)) else { return Ok(()) };
        self.spend_on_items(lead.premises.iter().map(Premise::size).sum())?;
        self.check_order(&lead);
        if object.taken() == Some(0) {
            self.reads.inherit(&lead.premises);
        }
        if object.unknown().is_none() && lead.is_outdated(object.taken().unwrap_or(0)) {
            self.extend(list, &self.not_followed(lead.place), lead.place)?;
        }
        Ok(())
    }

    /// Comes before an iterator is gone through item by item. The library's objects in it may then never exist together.
    pub(super) fn note_taken_singly(&mut self, iterator: &Object) -> Evaluated<()> {
        let has_made = lead_of(iterator).is_some_and(|lead| lead.after.lasting > lead.before.lasting);
        if has_made && iterator.taken() == Some(0) { self.lose(vec![iterator.clone()]) } else { Ok(()) }
    }

    pub(super) fn check_order(&mut self, lead: &Lead) {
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
}

/// A new list, as an iterator.
pub fn as_iterator(list: Object, lead: Option<Rc<Lead>>) -> Object {
    if let Some(own) = list.as_sequence() {
        own.notes.borrow_mut().iteration = Some(Iteration { taken: 0, lead });
    }
    list
}

pub fn lead_of(iterator: &Object) -> Option<Rc<Lead>> {
    let notes = iterator.notes()?;
    notes.iteration.as_ref().map_or(&notes.view, |iteration| &iteration.lead).clone()
}
