//! A record that is being put together, with the context that its text implies.

use super::editing::Form;
use super::notices::{self, Notice};
use crate::report::wording::named;
use crate::report::{Effect, Fix};
use crate::support::{Scan, closest};
use crate::syntax::tree::{Data, Entries, Item};
use crate::syntax::words::fill;
use crate::tape::Role;
use crate::tape::{Reading, Site, Span, Splice};

/// The share of an accelerator's marker resource that Ray asks for.
const MARKER_SHARE: f64 = 0.001;
/// Past this many arguments, looking for the one that was meant would take too long.
const MOST_KEYWORDS: usize = 100;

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
        let site = Site {
            value: source.span(),
            notation: source.site().notation,
            role: source.site().role,
            ..Site::default()
        };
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
        if !value.is_unknown() {
            return Some(value);
        }
        if self.unknown.is_none() {
            self.unknown = Some(value.clone());
        }
        None
    }

    /// As `known`, for what is under a chain of keys.
    pub fn get<'a>(&mut self, map: &'a Item, keys: &str) -> Option<&'a Item> {
        self.known(map.dig(keys))
    }

    /// The whole number under a chain of keys, which must be at least `least`.
    pub fn count(&mut self, map: &Item, keys: &str, least: u8, default: f64) -> f64 {
        let Some(value) = self.get(map, keys) else { return default };
        match value.as_decimal() {
            Some(number) if number >= least.into() && number.trunc() == number => number,
            _ => {
                self.refuse(&notices::NOT_A_COUNT, value.span(), value.key(), if least == 0 { "0" } else { "1" });
                default
            }
        }
    }

    /// Adds the resource by which Ray asks for a type of accelerator, unless it is there.
    pub fn ask_for_accelerator(&mut self, bundle: &mut Entries, accelerator: Option<&Item>) {
        if let Some(written) = self.known(accelerator).filter(|written| written.truth() == Some(true)) {
            let key = fill("accelerator_type:$1", written.as_str().unwrap_or_default(), "");
            if bundle.get(&key).is_none() {
                bundle.put_number(&key, MARKER_SHARE, written.span());
            }
        }
    }

    /// Reports a problem that leaves no record to check.
    pub fn refuse(&mut self, notice: &Notice, span: Span, first: &str, second: &str) {
        if self.unknown.is_none() && !std::mem::replace(&mut self.refused, true) {
            self.place(notice, span, (first, second), None);
        }
    }

    /// Reports an entry, if it is there. The notice's `$1` is its key, and `$2` is `detail`.
    pub fn report(&mut self, notice: &Notice, entry: Option<&Item>, detail: &str) {
        if let Some(entry) = entry {
            self.place(notice, entry.key_span(), (entry.key(), detail), None);
        }
    }

    /// Warns that a setting, if it is given, takes no part in the verdict.
    pub fn leave_out(&mut self, map: &Item, keys: &str) {
        self.report(&notices::LEFT_OUT, map.dig(keys).filter(|setting| !setting.is_unknown()), "");
    }

    /// Reports a keyword of `call` that is not among `known`, and gives the one that was most likely meant.
    pub fn unknown_keyword(
        &mut self,
        entry: &Item,
        call: &Item,
        notice: &Notice,
        known: &'static str,
    ) -> Option<&'static str> {
        let key = entry.site().key;
        let meant = meant(entry.key(), known)
            .filter(|meant| call.children().len() < MOST_KEYWORDS && call.entry(meant).is_none());
        let (mut help, mut fix) = ("Remove it.", None);
        if let Some(meant) = meant {
            help = "Did you mean $2?";
            let is_quoted = matches!(key.of(self.reading.text()).as_bytes(), [b'"' | b'\'', ..]);
            let splice = Splice::new(key, fill(if is_quoted { "\"$1\"" } else { "$1" }, meant, ""));
            fix = self.reading.fix(format!("Rename to {meant}"), notice.effect == Effect::Rejects, splice);
        }
        let words = (&*named(entry.key()), meant.unwrap_or_default());
        self.place(&Notice { help, ..*notice }, entry.key_span(), words, fix.filter(|_| !key.is_empty()));
        meant
    }

    fn place(&mut self, notice: &Notice, span: Span, (first, second): (&str, &str), fix: Option<Fix>) {
        self.reading.report(span, Vec::new(), notice.problem(first, second).fix(fix));
    }
}

/// The word of `known` that `key` is most likely a slip for.
pub fn meant(key: &str, known: &'static str) -> Option<&'static str> {
    let mut names = Vec::new();
    for name in known.parts(" ") {
        names.push(name);
    }
    names.get(closest(key, &names)?).copied()
}

/// A list of `items`, so many times over, that follows from what is written at `span`.
pub fn repeated(items: &[Item], times: f64, span: Span) -> Item {
    Data::repeated(items, times).derived(span)
}

/// A list of one item, so many times over.
pub fn copies(item: &Item, times: f64, span: Span) -> Item {
    repeated(std::slice::from_ref(item), times, span)
}

/// The same bundle, marked as what a single actor holds.
pub fn of_one_actor(bundle: &Item) -> Item {
    bundle.at(Site { role: Some(Role::OneActor), ..bundle.site() })
}

/// The entries of a map, without those that are 0.
pub fn without_zeros(entries: &[Item]) -> Entries {
    let mut kept = Entries::default();
    for entry in entries {
        if entry.as_number() != Some(0.0) {
            kept.add(entry);
        }
    }
    kept
}
