//! The methods of lists, tuples, sets and dicts.

use super::super::items::position;
use super::super::listing::Listing;
use crate::syntax::python::interpreter::{Call, Evaluated, Interpreter};
use crate::syntax::python::objects::{Content, List, Object, Table};
use ruff_python_ast::Operator;
use std::rc::Rc;

impl Interpreter<'_> {
    pub(super) fn sequence_method(&mut self, own: &Object, list: &Rc<List>, method: &str, call: &Call) -> Evaluated {
        let (place, length) = (call.place, own.length());
        match (method, call.positional.as_slice()) {
            ("append", [item]) => self.change_list(list, |items, _| items.push(item.clone()))?,
            ("extend", [source]) => self.extend(list, source, place)?,
            ("add", [item]) => match self.contains(own, item, place)? {
                Some(true) => {}
                Some(false) => self.change_list(list, |items, _| items.push(item.clone()))?,
                None => self.perhaps(item, place, |py| py.change_list(list, |items, _| items.push(item.clone())))?,
            },
            ("insert", [index, item]) if let Some((index, length)) = index.as_int().zip(length) => {
                let at = position(index, length).unwrap_or(if index < 0 { 0 } else { length });
                self.spend_on_items(length as usize)?;
                self.change_list(list, |items, _| items.insert(at as usize, item.clone()))?;
            }
            ("pop", []) if matches!(own.content(), Content::Set(_)) && length != Some(1) => {
                let any = self.undecided(call);
                let item = self.listing_in_order(own, place)?.items.pop();
                self.lose(own.items().unwrap_or_default())?;
                return self.change_list(list, |_, notes| notes.open = any.unknown()).map(|()| item.unwrap_or(any));
            }
            ("pop", []) if matches!(own.content(), Content::Set(_)) => {
                return Ok(self.change_list(list, |items, _| items.pop())?.unwrap_or_else(|| Object::none(place)));
            }
            ("pop" | "popleft", index) => {
                let index =
                    index.first().cloned().unwrap_or_else(|| Object::int(if method == "pop" { -1 } else { 0 }, place));
                let item = self.item(own, &index, place)?;
                return self.set_item(own, &index, None, place).map(|()| item.used_elsewhere());
            }
            ("discard", [item]) if self.contains(own, item, place)? == Some(false) => {}
            ("remove" | "discard", [item]) => {
                let index = self.index_of(own, item, call)?;
                self.set_item(&Object::new(Content::List(list.clone()), place), &index, None, place)?;
            }
            ("union" | "intersection" | "difference", [other]) => {
                let operator = match method {
                    "union" => Operator::BitOr,
                    "intersection" => Operator::BitAnd,
                    _ => Operator::Sub,
                };
                return self.set_operation(own, operator, other, place);
            }
            ("index", [item]) => return self.index_of(own, item, call),
            ("clear", []) => drop(self.change_list(list, |items, notes| (std::mem::take(items), notes.open.take()))?),
            ("reverse", []) => {
                let length = self.change_list(list, |items, _| {
                    items.reverse();
                    items.len()
                })?;
                self.spend_on_items(length)?;
            }
            ("sort", []) => {
                let sorted = self.sorted(own, call)?;
                self.change_list(list, |items, _| *items = sorted.items)?;
            }
            ("copy", []) => return self.copy(own, false, place),
            ("update", _) if !matches!(own.content(), Content::Set(_)) => {}
            (
                "insert"
                | "appendleft"
                | "extendleft"
                | "rotate"
                | "update"
                | "difference_update"
                | "intersection_update"
                | "symmetric_difference_update"
                | "append"
                | "extend"
                | "add"
                | "send"
                | "close",
                arguments,
            ) => {
                // It may hold any of them afterwards, and must keep them alive.
                let anything = self.undecided(call);
                let added =
                    arguments.iter().flat_map(|own| own.items().unwrap_or_default().into_iter().chain([own.clone()]));
                let added = Listing {
                    items: added.chain([anything.clone()]).collect(),
                    open: anything.unknown(),
                    ..Listing::default()
                };
                let added = self.list_of(added, place);
                return self.extend(list, &added, place).map(|()| anything);
            }
            // Any other only reads it, or is a method of the progress bar that a list stands for.
            _ => return Ok(self.undecided(call)),
        }
        Ok(Object::none(place))
    }

    fn index_of(&mut self, list: &Object, item: &Object, call: &Call) -> Evaluated {
        let listing = self.listing(list, call.place)?;
        let first = (0..)
            .zip(&listing.items)
            .map(|(index, own)| (index, own.equals(item)))
            .find(|(_, is_equal)| *is_equal != Some(false));
        let index = first.filter(|(_, is_equal)| is_equal.is_some() && listing.open.is_none());
        Ok(self.computed(index.map(|(index, _)| Content::Int(index)), call))
    }

    pub(super) fn dict_method(&mut self, own: &Object, table: &Rc<Table>, method: &str, call: &Call) -> Evaluated {
        let place = call.place;
        match (method, call.positional.as_slice()) {
            ("get" | "pop" | "setdefault", [key, default @ ..]) => {
                let found = self.entry_of(own, table, key, place)?;
                let default = default.first().cloned().unwrap_or_else(|| Object::none(place));
                let value = match &found {
                    Some(found) if table.lookup(key).is_none() => {
                        self.one_of([found.clone(), default], &self.cause_of(key, place), place)
                    }
                    Some(found) => found.clone(),
                    None => default,
                };
                match method {
                    "pop" => self.change_dict(table, key, None)?,
                    "setdefault" if table.lookup(key).is_none() => self.change_dict(table, key, Some(value.clone()))?,
                    _ => {}
                }
                return Ok(value.used_at(place, true).resting_on(&key.inputs()));
            }
            ("keys" | "values" | "items", []) => {
                let entries = table.entries();
                self.spend(entries.len())?;
                let anything = own.unknown().filter(|_| entries.is_empty()).map(|_| self.undecided(call));
                let entries = entries.into_iter().chain(anything.map(|anything| (anything.clone(), anything)));
                let items = entries.map(|(key, value)| match method {
                    "keys" => key.used_at(place, false),
                    "values" => value.used_at(place, true),
                    _ => self.tuple(vec![key.used_at(place, false), value.used_at(place, true)], place),
                });
                let listing = Listing { items: items.collect(), open: own.unknown(), inputs: own.inputs(), lead: None };
                let list = self.list_of(listing, place);
                return Ok(if method == "keys" { list } else { self.as_view(list, table) });
            }
            ("update", _) => self.update_from_call(table, call)?,
            ("clear", []) => {
                table.entries().iter().rev().try_for_each(|(key, _)| self.change_dict(table, key, None))?
            }
            ("copy", []) => return self.copy(own, false, place),
            _ if own.is_config() => return Ok(self.undecided(call)),
            _ => {
                let anything = self.undecided(call);
                return self.forget_entries(table, &anything).map(|()| anything);
            }
        }
        Ok(Object::none(place))
    }

    /// Adds the entries that the arguments of `dict` or `update` give.
    pub(super) fn update_from_call(&mut self, table: &Rc<Table>, call: &Call) -> Evaluated<()> {
        call.positional.iter().chain(&call.spread).try_for_each(|source| self.update(table, source, call.place))?;
        call.keywords
            .iter()
            .try_for_each(|(name, value)| self.override_entry(table, &Object::string(name, call.place), value.clone()))
    }

    /// A copy that is still written where the original is.
    pub(in crate::syntax::python::interpreter) fn copy(
        &mut self,
        original: &Object,
        is_deep: bool,
        place: crate::syntax::python::Place,
    ) -> Evaluated {
        let part = |py: &mut Self, part: Object| match is_deep {
            true => Ok(py.descend(|py| py.copy(&part, true, place))?.unwrap_or_else(|| py.too_deep(place))),
            false => Ok(part),
        };
        let copy_table = |py: &mut Self, table: &Table| {
            let copy = py.heap.table();
            for (key, value) in table.entries() {
                py.spend(1)?;
                let value = part(py, value)?;
                py.heap.write(&copy, key, Some(value), super::super::heap::SlotRole::Entry);
            }
            copy.notes.replace(table.notes.borrow().clone());
            Ok(copy)
        };
        let content = match original.content() {
            Content::Dict(table) => Content::Dict(copy_table(self, table)?),
            Content::Instance(own) if !own.class.is_enum() => {
                let instance = crate::syntax::python::objects::Instance {
                    class: own.class.clone(),
                    attributes: copy_table(self, &own.attributes)?,
                };
                Content::Instance(instance.into())
            }
            Content::List(list) | Content::Set(list) | Content::Tuple(list) if original.taken().is_none() => {
                let items = self
                    .listing(original, place)?
                    .items
                    .into_iter()
                    .map(|item| part(self, item))
                    .collect::<Evaluated<_>>()?;
                let copy = self.heap.list(items);
                copy.notes.replace(list.notes.borrow().clone());
                match original.content() {
                    Content::Set(_) => Content::Set(copy),
                    Content::Tuple(_) => Content::Tuple(copy),
                    _ => Content::List(copy),
                }
            }
            _ => return Ok(original.clone()),
        };
        Ok(Object::sited(content, original.place().file, original.site()).resting_on(&original.inputs()))
    }
}
