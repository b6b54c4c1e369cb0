//! `itertools.cycle`, `count` and `repeat`, which hand out work in turns.

use super::super::heap::SlotRole;
use super::super::listing::Listing;
use super::Answer;
use crate::syntax::python::interpreter::{Call, Evaluated, Interpreter};
use crate::syntax::python::objects::{Object, Table};
use crate::syntax::python::source::Place;
use std::rc::Rc;

const POSITION: &str = "position";
/// More items than this are not taken at once.
const MOST_TAKEN: i64 = 100_000;

pub struct Endless {
    /// What it goes round. If there is nothing, it counts.
    items: Vec<Object>,
    /// Holds how far it has come, where a branch can take that back.
    state: Rc<Table>,
}

impl Interpreter<'_> {
    pub(super) fn endless_call(&mut self, name: &str, call: &Call) -> Answer {
        let (place, zero) = (call.place, Object::int(0, call.place));
        let (items, start) = match (name, call.positional.as_slice()) {
            ("itertools.count", []) if call.keywords.is_empty() => (Vec::new(), zero),
            ("itertools.count", [start]) if call.keywords.is_empty() => (Vec::new(), start.clone()),
            ("itertools.repeat", [item]) if call.keywords.is_empty() => (vec![item.clone()], zero),
            ("itertools.cycle", [source]) => match self.listing(source, place)? {
                Listing { items, .. } if items.is_empty() => return Ok(Some(self.list(items, place))),
                Listing { items, open: None, .. } => (items, zero),
                Listing { items, .. } => (items, self.unknown_from([source], place)),
            },
            ("itertools.islice", [source, count]) if let Some(endless) = source.modelled::<Endless>() => {
                let listing = self.take(&endless, count.as_int(), place)?;
                return Ok(Some(self.list_of(listing, place).resting_on(&count.inputs())));
            }
            _ => return Ok(None),
        };
        let state = self.heap.table();
        self.heap.write(&state, state.key(POSITION), Some(start), SlotRole::Attribute);
        Ok(Some(Object::model(Endless { items, state }, place)))
    }

    /// The next items. If their number is unknown, any may come.
    pub(in crate::syntax::python::interpreter) fn take(
        &mut self,
        endless: &Endless,
        count: Option<i64>,
        place: Place,
    ) -> Evaluated<Listing> {
        let Endless { items, state } = endless;
        let (position, count) = (state.get(POSITION), count.filter(|count| (0..=MOST_TAKEN).contains(count)));
        let turns = position
            .as_ref()
            .and_then(Object::as_int)
            .zip(count)
            .and_then(|(first, count)| Some(first..first.checked_add(count)?));
        let unknown = self.unknown_from(&position, place);
        let next = turns.as_ref().map_or(unknown.clone(), |turns| Object::int(turns.end, place));
        self.heap.write(state, state.key(POSITION), Some(next), SlotRole::Attribute);
        self.spend_on_items(count.unwrap_or(0) as usize + items.len())?;
        let Some(turns) = turns else {
            let any = self.one_of(items.iter().cloned(), &self.cause_of(&unknown, place), place);
            let open = unknown.unknown().filter(|_| count.is_none());
            return Ok(Listing { items: vec![any; count.unwrap_or(1) as usize], open, ..Listing::default() });
        };
        let item = |turn: i64| {
            (turn as usize)
                .checked_rem(items.len())
                .and_then(|at| items.get(at).cloned())
                .unwrap_or_else(|| Object::int(turn, place))
        };
        Ok(Listing { items: turns.map(item).collect(), ..Listing::default() })
    }
}
