//! The builtins that go through something.

use super::super::displays::as_tuple;
use super::super::listing::Listing;
use super::{Answer, Endless, inputs_of};
use crate::syntax::python::interpreter::branches::Flow;
use crate::syntax::python::interpreter::{Call, Evaluated, Interpreter};
use crate::syntax::python::objects::{Content, Object};
use crate::syntax::python::source::Place;
use ruff_python_ast::Operator;
use std::cmp::Ordering;

impl Interpreter<'_> {
    pub(super) fn iteration_builtin(&mut self, name: &str, call: &Call) -> Answer {
        let place = call.place;
        let listing = match (name, call.positional.as_slice()) {
            ("list" | "tuple" | "set" | "frozenset", []) => Listing::default(),
            ("iter", [source]) if source.taken().is_some() || source.modelled::<Endless>().is_some() => {
                return Ok(Some(source.clone()));
            }
            ("set" | "frozenset", [source]) => self.listing(source, place)?,
            ("list" | "tuple" | "iter", [source]) => self.listing_in_order(source, place)?,
            ("reversed", [source]) => {
                let listing = self.listing(source, place)?;
                listing.with(listing.items.iter().rev().cloned().collect())
            }
            ("sorted", [source]) => self.sorted(source, call)?,
            ("enumerate", [source, ..]) => self.enumerated(source, call)?,
            ("zip", sources) => self.zipped(sources, place)?,
            ("map" | "filter", [function, sources @ ..]) => {
                return self.lazily(place, |py| py.mapped(name == "filter", function, sources, place)).map(Some);
            }
            ("min" | "max", [_, ..]) => return self.extreme(name == "max", call).map(Some),
            ("sum", [source, ..]) => return self.sum(source, call).map(Some),
            ("any" | "all", [source]) => return self.any_or_all(name == "any", source, call).map(Some),
            ("next", [source, ..]) if let Some(endless) = source.modelled::<Endless>() => {
                return Ok(self.take(&endless, Some(1), place)?.items.pop());
            }
            ("next", [source, default @ ..]) => return self.next_item(source, default.first(), place).map(Some),
            _ => return Ok(None),
        };
        let open = listing.open.clone().or_else(|| call.spread.as_ref()?.unknown());
        let listing = Listing { open, ..listing };
        if matches!(name, "iter" | "reversed" | "enumerate" | "zip") {
            let lead = Some(self.lead_over(&call.positional, name == "reversed", place));
            return Ok(Some(self.iterator_of(Listing { lead, ..listing }, place)));
        }
        let list = self.list_of(listing, place);
        Ok(Some(match name {
            "tuple" => as_tuple(&list),
            "set" | "frozenset" => self.set_of(&list, place)?,
            _ => list,
        }))
    }

    fn next_item(&mut self, source: &Object, default: Option<&Object>, place: Place) -> Evaluated {
        self.catch_up_with(source)?;
        self.note_taken_singly(source)?;
        if let Some(item) = self.call_special(source, "__next__", Vec::new(), place)? {
            return Ok(item);
        }
        if source.as_sequence().is_none() || source.unknown().is_some() {
            let (listing, cause) = (self.listing(source, place)?, self.cause_of(source, place));
            return Ok(self.one_of(listing.items.into_iter().chain(default.cloned()), &cause, place));
        }
        match source.item_at(source.taken().unwrap_or(0)) {
            Some(item) => self.advance(source).map(|()| item.resting_on(&source.inputs())),
            None => default.cloned().map_or_else(|| self.failure("StopIteration", place), Ok),
        }
    }

    /// The items with what each is compared by, if all can be compared with each other.
    fn keyed(&mut self, items: &[Object], call: &Call) -> Evaluated<Option<Vec<(Object, Object)>>> {
        let mut keyed = Vec::new();
        for item in items {
            self.spend(4)?;
            let key = call
                .keyword("key")
                .filter(|key| !key.is_none())
                .map(|key| self.invoke(Call::new(key.clone(), vec![item.clone()], call.place)));
            keyed.push((key.transpose()?.unwrap_or_else(|| item.clone()), item.clone()));
        }
        // Alike in shape and kind, and with no NaN, they have the total order that sorting needs.
        let kinds = |key: &Object| -> Option<Vec<bool>> {
            let parts = if matches!(key.content(), Content::Tuple(_)) { key.items()? } else { vec![key.clone()] };
            let kind = |part: &Object| {
                (part.as_str().is_some() || !part.as_number()?.is_nan()).then(|| part.as_str().is_some())
            };
            key.order(key)?;
            parts
                .iter()
                .take(8)
                .map(kind)
                .chain([Some(key.as_sequence().is_some())])
                .collect::<Option<Vec<_>>>()
                .filter(|_| parts.len() <= 8)
        };
        let first = keyed.first().and_then(|(key, _)| kinds(key));
        Ok(keyed.iter().all(|(key, _)| first.is_some() && kinds(key) == first).then_some(keyed))
    }

    pub(super) fn sorted(&mut self, source: &Object, call: &Call) -> Evaluated<Listing> {
        let listing = self.listing(source, call.place)?;
        let is_reversed = call.keyword("reverse").map_or(Some(false), Object::truth);
        let Some((mut keyed, is_reversed)) = self.keyed(&listing.items, call)?.zip(is_reversed) else {
            // Their number is still known, but not which is where.
            let any = self.one_of(listing.items.iter().cloned(), &self.missing(call.place), call.place);
            self.process.kept.push(source.clone());
            return Ok(listing.with(vec![any; listing.items.len()]));
        };
        keyed.sort_by(|(a, _), (b, _)| if is_reversed { b.order(a) } else { a.order(b) }.unwrap_or(Ordering::Equal));
        Ok(listing.with(keyed.into_iter().map(|(_, item)| item).collect()))
    }

    fn enumerated(&mut self, source: &Object, call: &Call) -> Evaluated<Listing> {
        let (listing, place) = (self.listing(source, call.place)?, call.place);
        let start = call.argument(1, "start").map_or(Some(0), Object::as_int).filter(|_| listing.open.is_none());
        let unknown = self.unknown_from(call.arguments(), place);
        self.spend(listing.items.len())?;
        let pair = |(offset, item): (i64, &Object)| {
            let index = start.map_or(unknown.clone(), |start| Object::int(start.saturating_add(offset), place));
            self.tuple(vec![index, item.clone()], place)
        };
        Ok(listing.with((0..).zip(&listing.items).map(pair).collect()))
    }

    fn zipped(&mut self, sources: &[Object], place: Place) -> Evaluated<Listing> {
        let lengths = sources.iter().filter(|source| source.modelled::<Endless>().is_none()).map(Object::length);
        let shortest = lengths.min().flatten().and_then(|length| length.try_into().ok());
        let listing = |source: &Object| match source.modelled::<Endless>() {
            Some(endless) => self.take(&endless, shortest, place),
            None => self.listing(source, place),
        };
        let listings = sources.iter().map(listing).collect::<Evaluated<Vec<_>>>()?;
        let mut zipped = Listing::default();
        listings.iter().for_each(|listing| zipped.append(listing.with(Vec::new())));
        let column = |py: &Self, listing: &Listing, row: usize| match &listing.open {
            Some(cause) => Some(py.one_of(listing.items.iter().cloned(), cause, place)),
            None => listing.items.get(row).cloned(),
        };
        let rows = listings.iter().filter(|listing| listing.open.is_none()).map(|listing| listing.items.len()).min();
        for row in 0..rows.unwrap_or(usize::from(!listings.is_empty())) {
            self.spend(listings.iter().map(|own| if own.open.is_some() { 1 + own.items.len() / 4 } else { 1 }).sum())?;
            let items = listings.iter().filter_map(|listing| column(self, listing, row)).collect();
            zipped.items.push(self.tuple(items, place));
        }
        Ok(zipped)
    }

    /// `map`, or with `filters` set, `filter`.
    fn mapped(&mut self, filters: bool, function: &Object, sources: &[Object], place: Place) -> Evaluated {
        let (rows, results) = (self.zipped(sources, place)?, self.heap.list(Vec::new()));
        let rows = self.list_of(rows, place);
        self.for_each(&rows, place, true, |py, row| {
            let arguments = (0..).zip(sources).map(|(index, _)| py.item(&row, &Object::int(index, place), place));
            let arguments = arguments.collect::<Evaluated<Vec<_>>>()?;
            let first = arguments.first().cloned().unwrap_or_else(|| Object::none(place));
            let result = if function.is_none() {
                first.clone()
            } else {
                py.invoke(Call::new(function.clone(), arguments, place))?
            };
            let push = |py: &mut Self, value| py.change_list(&results, |items, _| items.push(value));
            match result.truth() {
                _ if !filters => push(py, result)?,
                Some(true) => push(py, first)?,
                Some(false) => {}
                None => py.perhaps(&result, place, |py| push(py, first))?,
            }
            Ok(Flow::next())
        })?;
        Ok(Object::new(Content::List(results), place))
    }

    fn extreme(&mut self, is_greatest: bool, call: &Call) -> Evaluated {
        let listing = match call.positional.as_slice() {
            [source] => self.listing(source, call.place)?,
            several => Listing { items: several.to_vec(), ..Listing::default() },
        };
        let keyed = self.keyed(&listing.items, call)?.filter(|_| listing.open.is_none() && call.spread.is_none());
        let order = |(a, _): &(Object, Object), (b, _): &(Object, Object)| {
            if is_greatest { b.order(a) } else { a.order(b) }.unwrap_or(Ordering::Equal)
        };
        let best = keyed.and_then(|keyed| {
            keyed.into_iter().min_by(order).map(|(_, item)| item).or(call.keyword("default").cloned())
        });
        let all = self.unknown_from(call.arguments().chain(&listing.items), call.place);
        Ok(best.map_or(all.clone(), |best| best.used_at(call.place, true).resting_on(&all.inputs())))
    }

    fn sum(&mut self, source: &Object, call: &Call) -> Evaluated {
        let listing = self.listing(source, call.place)?;
        if listing.open.is_some() {
            return Ok(self.undecided(call));
        }
        self.spend(listing.items.len())?;
        let start = call.argument(1, "start").cloned().unwrap_or_else(|| Object::int(0, call.place));
        let total =
            listing.items.iter().try_fold(start, |total, item| self.binary(&total, Operator::Add, item, call.place))?;
        Ok(total.resting_on(&inputs_of(call)))
    }

    /// `any` looks for an item that is true, and `all` for one that is not.
    fn any_or_all(&mut self, sought: bool, source: &Object, call: &Call) -> Evaluated {
        let listing = self.listing(source, call.place)?;
        let truths: Vec<_> = listing.items.iter().map(Object::truth).collect();
        let all = self.unknown_from(call.arguments().chain(&listing.items), call.place);
        let truth = match truths.contains(&Some(sought)) {
            true => listing.open.is_none().then_some(sought),
            false => (!truths.contains(&None)).then_some(!sought),
        };
        Ok(truth.map_or(all.clone(), |truth| Object::bool(truth, call.place).resting_on(&all.inputs())))
    }
}
