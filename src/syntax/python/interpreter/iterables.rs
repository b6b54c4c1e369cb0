//! Finds the items that a loop over an object goes through.

use super::branches::{Flow, MOST_ALTERNATIVES};
use super::laziness::{as_iterator, lead_of};
use super::listing::Listing;
use super::{Evaluated, Interpreter};
use crate::syntax::python::objects::{Content, Object, Unknown};
use crate::syntax::python::source::{Place, Refusal};
use crate::tape::limits::{Limit, MAX_ITEMS};

/// A longer range is not made into a list.
const LONGEST_LISTED_RANGE: u64 = 100_000;

impl Interpreter<'_> {
    pub(super) fn listing(&mut self, object: &Object, place: Place) -> Evaluated<Listing> {
        self.catch_up_with(object)?;
        let (inputs, mut open) = (object.inputs(), object.unknown());
        let mut items = match object.content() {
            Content::List(_) | Content::Tuple(_) | Content::Set(_) => object.items().unwrap_or_default(),
            Content::Dict(table) => table.entries().into_iter().map(|(key, _)| key.used_at(place, false)).collect(),
            Content::Str(text) => {
                text.chars().map(|letter| Object::string(letter.encode_utf8(&mut [0; 4]), place)).collect()
            }
            Content::Range(range) if range.length <= LONGEST_LISTED_RANGE => {
                let numbers = (0..range.length).filter_map(|index| range.get(index));
                numbers.map(|number| Object::int(number, place).resting_on(&inputs)).collect()
            }
            Content::Range(range) => {
                open = Some(self.cut_short(Some(range.length), place));
                vec![self.unknown(place)]
            }
            Content::Unknown(unknown) if !unknown.alternatives.is_empty() => {
                let mut items = Vec::new();
                for one in unknown.alternatives.iter().filter(|one| !one.is_none()) {
                    items.extend(self.descend(|py| py.listing(one, place))?.unwrap_or_default().items);
                }
                items
            }
            _ => {
                if let Some(own) = self.own_listing(object, place)? {
                    return Ok(Listing { inputs: inputs.union(&own.inputs), ..own });
                }
                let cause = self.cause_of(object, place);
                open = Some(cause.clone());
                vec![Object::from_unknown(Unknown { place, origin: cause.origin.clone(), ..cause.derived() }, place)]
            }
        };
        if let Some(cause) = open.as_ref().filter(|_| items.is_empty() && object.alternatives().is_empty()) {
            items.push(Object::from_unknown(cause.derived(), place));
        }
        self.spend_on_items(items.len())?;
        self.spoil(object, place)?;
        Ok(Listing { items, open, inputs, lead: lead_of(object) })
    }

    /// As `listing`, for where it matters which item comes first. A set of several does not tell.
    pub(super) fn listing_in_order(&mut self, object: &Object, place: Place) -> Evaluated<Listing> {
        let listing = self.listing(object, place)?;
        if !matches!(object.content(), Content::Set(_)) {
            return Ok(listing);
        }
        if listing.items.len() > MOST_ALTERNATIVES {
            self.keep_forever(Some(object.clone()))?;
        }
        let any = self.one_of(listing.items.iter().cloned(), &self.missing(place), place);
        Ok(listing.with(vec![any; listing.items.len()]))
    }

    /// What a library's object, or an instance with `__iter__`, says that it holds.
    fn own_listing(&mut self, object: &Object, place: Place) -> Evaluated<Option<Listing>> {
        if let Some(endless) = object.modelled::<super::standard::Endless>() {
            return self.take(&endless, None, place).map(Some);
        }
        let library = self.library;
        let own = match object.content() {
            Content::Modelled(_) => library.iterate(self, object, place).transpose()?,
            Content::Class(class) if class.is_enum() => {
                let values = class.attributes.entries().into_iter().map(|(_, value)| value);
                Some(self.list(values.filter(|value| value.class().is_some()).collect(), place))
            }
            Content::Instance(own) => {
                let start = if own.class.find("__iter__").is_some() { "__iter__" } else { "__aiter__" };
                let iterator = self.call_special(object, start, Vec::new(), place)?;
                self.step_blindly(iterator.as_ref().unwrap_or(object), place)?;
                iterator
            }
            _ => None,
        };
        let Some(own) = own.filter(|own| own.as_sequence().is_some() || own.is_unknown()) else { return Ok(None) };
        self.descend(|py| py.listing(&own, place))
    }

    /// Evaluates the method by which an iterator of the program's own gives an item, for rounds of unknown number.
    fn step_blindly(&mut self, iterator: &Object, place: Place) -> Evaluated<()> {
        let Content::Instance(own) = iterator.content() else { return Ok(()) };
        let Some(step) =
            ["__next__", "__anext__", "__getitem__"].into_iter().find(|name| own.class.find(name).is_some())
        else {
            return Ok(());
        };
        let before = self.library.activity();
        self.for_each(&self.not_followed(place), place, false, |py, _| {
            py.call_special(iterator, step, Vec::new(), place).map(|_| Flow::next())
        })?;
        if self.library.activity() != before {
            self.note_gap(place, "it asks for resources as it gives each item");
        }
        Ok(())
    }

    pub(super) fn iterator_of(&mut self, listing: Listing, place: Place) -> Object {
        let lead = listing.lead.clone();
        as_iterator(self.list_of(listing, place), lead)
    }

    /// A list of a listing's items.
    pub(super) fn list_of(&mut self, Listing { items, open, inputs, .. }: Listing, place: Place) -> Object {
        if items.len() > MAX_ITEMS {
            return self.refused(Refusal::Past(Limit::Items), place);
        }
        let list = match open {
            Some(cause) => self.open_list(items, cause, place),
            None => self.list(items, place),
        };
        list.resting_on(&inputs)
    }
}
