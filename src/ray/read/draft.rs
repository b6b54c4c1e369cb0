//! A record that is being put together, with the context that its text implies.

use super::rules::{COUNT, NO_REQUEST, NOT_MODELLED};
use crate::ray::model::nodes::ACCELERATOR;
use crate::ray::model::quantity::MARKER_SHARE;
use crate::report::wording::Named;
use crate::report::{Effect, Problem};
use crate::syntax::tree::{Data, Entries, Item};
use crate::tape::{Reading, Role, Site, Span};

/// What a record was made from, which decides how an edit of it is written.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    /// Itself, or something that only takes edits of single values.
    Plain,
    /// A list of bundles, or a single one.
    Bundles,
    Group,
    Train,
    Options,
    Serve,
    /// A line of a log or a status.
    Demand,
    /// The same inside a string, whose quotes an edit could break.
    Quoted,
}

/// Its readers of values do not fail. They note why no record can be made, and give something to carry on with.
pub struct Draft<'r, 't> {
    pub reading: &'r mut Reading<'t>,
    pub fields: Entries,
    pub context: Entries,
    pub form: Form,
    /// What a deployment is called where it runs alongside another.
    pub name: Option<Item>,
    /// The first value that the record hangs on, and that is only known at run time.
    unknown: Option<Item>,
    refused: bool,
}

impl<'r, 't> Draft<'r, 't> {
    pub fn new(reading: &'r mut Reading<'t>) -> Self {
        let (fields, context) = Default::default();
        Self { reading, fields, context, form: Form::Plain, name: None, unknown: None, refused: false }
    }

    /// The record, as made from `source`.
    pub fn finish(&mut self, source: &Item) -> Option<Item> {
        let Site { value, notation, role, used_elsewhere, .. } = source.site();
        let site = Site { value, notation, role, used_elsewhere, ..Site::default() };
        let record = std::mem::take(&mut self.fields).at(site);
        self.settle(record)
    }

    /// `made`, or the unknown value that it hangs on, or `None` after a refusal.
    pub fn settle(&mut self, made: Item) -> Option<Item> {
        let made = self.unknown.take().unwrap_or(made);
        (!std::mem::take(&mut self.refused)).then_some(made)
    }

    /// A value, unless it is only known at run time.
    pub fn known<'a>(&mut self, value: Option<&'a Item>) -> Option<&'a Item> {
        let value = value?;
        if value.is_unknown() {
            self.unknown.get_or_insert_with(|| value.clone());
            return None;
        }
        Some(value)
    }

    /// A whole number, which must be at least `least`.
    pub fn count(&mut self, value: Option<&Item>, least: u64) -> Option<u64> {
        let value = self.known(value)?;
        let count = as_count(value).filter(|&count| count >= least);
        if count.is_none() {
            self.refuse(value.span(), not_a_count(value.key(), least));
        }
        count
    }

    /// Adds the resource by which Ray asks for a type of accelerator, unless it is there.
    pub fn ask_for_accelerator(&mut self, bundle: &mut Entries, accelerator: Option<&Item>) {
        if let Some(written) = self.known(accelerator).filter(|written| written.truth() == Some(true)) {
            let key = format!("{ACCELERATOR}{}", written.as_str().unwrap_or_default());
            if bundle.get(&key).is_none() {
                bundle.put_number(&key, MARKER_SHARE, written.span());
            }
        }
    }

    /// Reports a problem that leaves no record to check.
    pub fn refuse(&mut self, span: Span, problem: Problem) {
        if self.unknown.is_none() && !self.refused {
            self.refused = true;
            self.reading.report(span, Vec::new(), problem);
        }
    }

    pub fn refuse_as_empty(&mut self, span: Span) {
        let message = "This asks Ray for no resources.";
        self.refuse(span, NO_REQUEST.problem(Effect::None, message, "There is nothing to place."));
    }

    /// Reports a problem at an entry's key.
    pub fn report(&mut self, entry: &Item, problem: Problem) {
        self.reading.report(entry.key_span(), Vec::new(), problem);
    }

    /// Warns that a setting, if it is given, takes no part in the verdict.
    pub fn leave_out(&mut self, setting: Option<&Item>) {
        if let Some(setting) = setting.filter(|setting| !setting.is_unknown()) {
            let message = format!("The verdict leaves {} out of account.", Named(setting.key()));
            let help = "Check by hand that it allows the placement.";
            self.report(setting, NOT_MODELLED.problem(Effect::Unknown, message, help));
        }
    }
}

/// A whole number from 0, even if it is written in quotes.
pub fn as_count(value: &Item) -> Option<u64> {
    value.as_decimal().filter(|number| *number >= 0.0 && number.fract() == 0.0).map(|number| number as u64)
}

pub fn not_a_count(key: &str, least: u64) -> Problem {
    let message = format!("{} must be a whole number, and at least {least}.", Named(key));
    COUNT.problem(Effect::Rejects, message, "Write such a number.")
}

/// The entry under `key`, if it is written out and is not null. `Item::get` would also give an unknown map itself.
pub fn written<'a>(map: &'a Item, key: &str) -> Option<&'a Item> {
    map.get(key).filter(|entry| !entry.is_unknown())
}

/// A list of `items`, so many times over, that follows from what is written at `span`.
pub fn repeated(items: &[Item], times: u64, span: Span) -> Item {
    Data::repeated(items, times as f64).derived(span)
}

/// A list of one item, so many times over.
pub fn copies(item: &Item, times: u64, span: Span) -> Item {
    repeated(std::slice::from_ref(item), times, span)
}

/// The same bundle, marked as what a single actor holds.
pub fn of_one_actor(bundle: &Item) -> Item {
    bundle.at(Site { role: Some(Role::OneActor), ..bundle.site() })
}

/// The entries of a map, without those that are 0. They stay marked if something else uses the map.
pub fn without_zeros(map: &Item) -> Entries {
    Entries(entries_of(map).filter(|entry| entry.as_number() != Some(0.0)).collect())
}

/// The entries of a map, for use in another. They stay marked if something else uses the map.
pub fn entries_of(map: &Item) -> impl Iterator<Item = Item> {
    let is_used_elsewhere = map.site().used_elsewhere;
    map.children().iter().map(move |entry| if is_used_elsewhere { used_elsewhere(entry) } else { entry.clone() })
}

/// The same entry, marked so that no change to it counts as safe.
pub fn used_elsewhere(entry: &Item) -> Item {
    entry.at(Site { used_elsewhere: true, ..entry.site() })
}
