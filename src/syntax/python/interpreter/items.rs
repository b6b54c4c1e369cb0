//! Subscripts and slices, and the changes to lists and dicts that several operations share.

use super::listing::Listing;
use super::operators::like;
use super::{Evaluated, Interpreter};
use crate::syntax::python::objects::{Content, List, Object, Range, Table, Unknown};
use crate::syntax::python::source::{Place, Refusal};
use crate::tape::Site;
use crate::tape::limits::{Limit, MAX_ITEMS};
use ruff_python_ast::{self as ast, Expr};
use std::rc::Rc;

/// An index that may count from the end, as one from the start.
pub fn position(index: i64, length: u64) -> Option<u64> {
    if index < 0 {
        length.checked_sub(index.unsigned_abs())
    } else {
        Some(index.unsigned_abs()).filter(|&at| at < length)
    }
}

impl<'p> Interpreter<'p> {
    pub(super) fn subscript(&mut self, owner: &Object, index: &'p Expr, place: Place) -> Evaluated {
        if let Expr::Slice(slice) = index {
            return self.slice(owner, slice, place);
        }
        let key = self.evaluate(index)?;
        self.item(owner, &key, place)
    }

    /// What `owner[key]` gives.
    pub fn item(&mut self, owner: &Object, key: &Object, place: Place) -> Evaluated {
        let library = self.library;
        let value = match (owner.content(), key.as_int().zip(owner.length())) {
            (Content::Dict(table), _) => match self.entry_of(owner, table, key, place)? {
                Some(found) if table.notes.borrow().default_factory.is_some() && table.lookup(key).is_none() => {
                    let made = self.missing_entry(table, key, place)?;
                    self.one_of([found, made], &self.cause_of(key, place), place)
                }
                Some(value) => value,
                None => self.missing_entry(table, key, place)?,
            },
            (Content::List(list) | Content::Tuple(list), Some((index, length))) => {
                let item = position(index, length).and_then(|at| list.contents.borrow().get(at as usize).cloned());
                item.map_or_else(|| self.failure("IndexError", place), Ok)?
            }
            (Content::Range(range), Some((index, length))) => {
                match position(index, length).and_then(|at| range.get(at)) {
                    Some(number) => Object::int(number, place),
                    None => self.failure("IndexError", place)?,
                }
            }
            (Content::Str(text), Some((index, length))) => {
                self.spend_on_text(text.len())?;
                match position(index, length).and_then(|at| text.chars().nth(at as usize)) {
                    Some(letter) => Object::string(letter.encode_utf8(&mut [0; 4]), place),
                    None => self.failure("IndexError", place)?,
                }
            }
            (Content::List(_) | Content::Tuple(_), None) => {
                self.note_may_raise();
                let cause = owner.unknown().unwrap_or_else(|| self.cause_of(key, place));
                let items = self.listing(owner, place)?.items;
                self.one_of(items, &cause, place)
            }
            (Content::Unknown(unknown), _) if !unknown.alternatives.is_empty() => {
                self.with_each_alternative(owner, place, |py, one| py.item(one, key, place))?
            }
            (Content::Modelled(_), _) => match library.item(self, owner, key, place) {
                Some(answer) => answer?,
                None => self.standard_item(owner, key, place)?,
            },
            // A generic class with its type arguments.
            (Content::Class(class), _) if !class.is_enum() => owner.clone(),
            (Content::Class(class), _) if let Some(member) = key.as_str().and_then(|name| class.find(name)) => member,
            _ => match self.call_special(owner, "__getitem__", vec![key.clone()], place)? {
                Some(value) => value,
                None => self.unknown_part(owner, place),
            },
        };
        Ok(value.resting_on(&key.inputs()).resting_on(&if owner.as_dict().is_some() {
            Default::default()
        } else {
            owner.inputs()
        }))
    }

    /// A part of what an external function gave comes from that function too.
    fn unknown_part(&mut self, whole: &Object, place: Place) -> Object {
        let origin = whole.unknown().and_then(|whole| whole.origin.clone());
        Object::from_unknown(Unknown { origin, ..self.missing(place) }, place)
    }

    fn missing_entry(&mut self, table: &Rc<Table>, key: &Object, place: Place) -> Evaluated {
        let Some(factory) = table.notes.borrow().default_factory.clone() else {
            return self.failure("KeyError", place);
        };
        let value = self.call(&factory, Vec::new(), Vec::new(), place)?;
        self.change_dict(table, key, Some(value.clone())).map(|()| value)
    }

    /// What a dict has under a key. `None` if it surely has nothing.
    pub(super) fn entry_of(
        &mut self,
        dict: &Object,
        table: &Table,
        key: &Object,
        place: Place,
    ) -> Evaluated<Option<Object>> {
        self.spend_on_text(key.as_str().map_or(0, str::len))?;
        if let Some(value) = table.lookup(key) {
            return Ok(Some(value));
        }
        let vagueness = self.vagueness(table, key);
        let Some(cause) = vagueness.clone().or_else(|| dict.unknown()) else { return Ok(None) };
        self.note_may_raise();
        let entries = table.entries();
        self.spend(entries.len())?;
        let candidates = entries.into_iter().filter(|(own, _)| vagueness.is_some() || own.is_vague_key());
        let candidates = candidates.map(|(_, value)| value);
        let anything = dict.unknown().map(|_| Object::from_unknown(cause.derived(), place));
        Ok(Some(self.one_of(candidates.chain(anything), &cause, place)))
    }

    fn slice(&mut self, owner: &Object, slice: &'p ast::ExprSlice, place: Place) -> Evaluated {
        let bounds = self.bounds(slice, place)?;
        if owner.is_unknown() || !(owner.as_sequence().is_some() || owner.length().is_some()) {
            return Ok(self.unknown(place));
        }
        let all = self.listing(owner, place)?;
        let undecided = self.unknown_from(&bounds, place);
        let mut part = match sliced(&bounds, all.items.len() as i64).filter(|_| all.open.is_none()) {
            Some(range) => {
                all.with((0..range.length).filter_map(|at| all.items.get(range.get(at)? as usize).cloned()).collect())
            }
            None => Listing { open: all.open.clone().or(undecided.unknown()), ..all },
        };
        part.inputs = part.inputs.union(&undecided.inputs());
        match owner.content() {
            Content::Str(_) if part.open.is_some() => Ok(undecided),
            Content::Str(_) => {
                self.made_string(&part.items.iter().filter_map(Object::as_str).collect::<String>(), &part.inputs, place)
            }
            _ => Ok(like(owner, &self.list_of(part, place))),
        }
    }

    fn bounds(&mut self, slice: &'p ast::ExprSlice, place: Place) -> Evaluated<Vec<Object>> {
        let bound =
            |bound: &'p Option<Box<Expr>>| bound.as_ref().map_or(Ok(Object::none(place)), |own| self.evaluate(own));
        [&slice.lower, &slice.upper, &slice.step].into_iter().map(bound).collect()
    }

    /// Sets or deletes `owner[index]`, where that may be a slice.
    pub(super) fn set_subscript(&mut self, target: &'p ast::ExprSubscript, value: Option<Object>) -> Evaluated<()> {
        let (owner, place) = (self.evaluate_to_change(&target.value)?, self.place(target));
        let (Content::List(list), Expr::Slice(slice)) = (owner.content(), &*target.slice) else {
            let key = self.evaluate(&target.slice)?;
            return self.set_item(&owner, &key, value, place);
        };
        let bounds = self.bounds(slice, place)?;
        let added = value.map_or(Ok(Listing::default()), |value| self.listing(&value, place))?;
        let length = list.contents.borrow().len();
        self.spend_on_items(length)?;
        let range = owner.length().and_then(|length| sliced(&bounds, length as i64)).filter(|range| range.step == 1);
        let Some(range) = range.filter(|_| length + added.items.len() <= MAX_ITEMS) else {
            self.lose(owner.items().unwrap_or_default())?;
            let open = self.unknown_from(bounds.iter().chain([&owner]), place).unknown();
            let added = self.list_of(Listing { open, ..added }, place);
            return self.extend(list, &added, place);
        };
        let (start, end) = (range.start as usize, range.start as usize + range.length as usize);
        let removed = self.change_list(list, |items, notes| {
            notes.open = added.open;
            items.splice(start..end, added.items).collect::<Vec<_>>()
        });
        removed.map(drop)
    }

    /// Sets or deletes `owner[key]`.
    pub(super) fn set_item(
        &mut self,
        owner: &Object,
        key: &Object,
        value: Option<Object>,
        place: Place,
    ) -> Evaluated<()> {
        match owner.content() {
            Content::Dict(table) => self.change_dict(table, key, value),
            Content::List(list) => {
                let at = key.as_int().zip(owner.length()).and_then(|(index, length)| position(index, length));
                let Some(at) = at.map(|at| at as usize) else {
                    let cause = owner.unknown().unwrap_or_else(|| self.cause_of(key, place));
                    self.lose(owner.items().unwrap_or_default())?;
                    return self.change_list(list, |items, notes| {
                        items.extend(value);
                        notes.open = Some(cause);
                    });
                };
                self.spend_on_items(if value.is_none() { owner.length().unwrap_or(0) as usize } else { 0 })?;
                self.change_list(list, |items, _| drop(items.splice(at..=at, value)))
            }
            Content::Unknown(unknown) if !unknown.alternatives.is_empty() => {
                let set =
                    |py: &mut Self, one: &Object| py.set_item(one, key, value.clone(), place).map(|()| one.clone());
                self.with_each_alternative(owner, place, set).map(drop)
            }
            _ => self.set_standard_item(owner, key, value, place),
        }
    }

    pub(super) fn extend(&mut self, list: &Rc<List>, source: &Object, place: Place) -> Evaluated<()> {
        let mut added = self.listing(source, place)?;
        if list.contents.borrow().len() + added.items.len() > MAX_ITEMS {
            (added.items, added.open) = (Vec::new(), self.refused(Refusal::Past(Limit::Items), place).unknown());
        }
        self.change_list(list, |items, notes| {
            items.extend(added.items);
            notes.open = notes.open.take().or(added.open);
            notes.inputs = notes.inputs.union(&added.inputs);
        })
    }

    /// Adds the entries of a dict, or of a list of pairs.
    pub(super) fn update(&mut self, table: &Rc<Table>, source: &Object, place: Place) -> Evaluated<()> {
        let (entries, open) = match source.entries() {
            Some(entries) => (entries, source.unknown()),
            None => {
                let listing = self.listing(source, place)?;
                let pairs: Option<Vec<_>> = listing
                    .items
                    .iter()
                    .map(|pair| {
                        pair.length().filter(|&length| length == 2).and(Some([pair.item_at(0)?, pair.item_at(1)?]))
                    })
                    .collect();
                let open = listing.open.or_else(|| pairs.is_none().then(|| self.cause_of(source, place)));
                (pairs.into_iter().flatten().map(<(_, _)>::from).collect(), open)
            }
        };
        if let Some(cause) = &open {
            self.forget_entries(table, &Object::from_unknown(cause.derived(), place))?;
        }
        self.spend(entries.len())?;
        self.note_change(table, open, &source.inputs());
        for (key, value) in entries {
            let value = value.with_site(value.place().file, Site { shared: true, ..value.site() });
            self.override_entry(table, &key, value)?;
        }
        Ok(())
    }
}

/// The indexes that a slice with these bounds takes from so many items.
fn sliced(bounds: &[Object], length: i64) -> Option<Range> {
    let [start, stop, step] = bounds else { return None };
    let step = if step.is_none() { 1 } else { step.as_int()? };
    let (first, last) = if step > 0 { (0, length) } else { (-1, length - 1) };
    let bound = |given: &Object, default| match given.as_int() {
        Some(index) => Some(if index < 0 { index + length } else { index }.clamp(first, last)),
        None => given.is_none().then_some(default),
    };
    let (from, to) = if step > 0 { (first, last) } else { (last, first) };
    Range::new(bound(start, from)?, bound(stop, to)?, step)
}
