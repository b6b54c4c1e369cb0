use super::context::ApiContext;
use super::quantity::{Amount, amount};
use crate::check::{Checked, Checker, Format, Ordered, Record, Sorter, first_difference, order_by_fields, stable_hash};
use crate::ray::read;
use crate::ray::rules::bundle::Reader;

use crate::support::sort_by;
use crate::tape::{Emit, Node, ReadText};
use serde::{Deserialize, Deserializer, Serialize, Serializer, ser::SerializeStruct};
use std::cmp::Ordering;
use std::collections::BTreeMap;

/// The resources that every Ray knows. All others, TPU included, are custom.
pub(in crate::ray) const BUILT_IN: &[&str] = &["CPU", "GPU", "memory", "object_store_memory"];

/// Quantities by resource name. Memory is in bytes.
///
/// Bundles order as Ray schedules them, largest first: by GPU, then custom resources by name, then
/// `object_store_memory`, `memory` and CPU. Quantities are compared as Ray holds them, cut to four decimals, and a
/// resource that is not named counts as 0.
///
/// ```
/// use willitfit::ray::Bundle;
///
/// assert!(Bundle::new().with("GPU", 1.0) < Bundle::new().with("CPU", 64.0));
/// assert_eq!(Bundle::from_iter([("CPU", 1.0), ("GPU", 0.0)]), Bundle::new().with("CPU", 1.0));
/// ```
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(with = "BTreeMap<String, f64>"))]
pub struct Bundle {
    built_in: [f64; 4],
    /// A bit for each built-in resource that is named, even as 0.
    named: u8,
    /// Sorted by name.
    custom: Vec<(String, f64)>,
}

impl Bundle {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn with(mut self, name: &str, quantity: f64) -> Self {
        self.set(name, quantity);
        self
    }

    /// Sets a quantity, replacing any that the resource had.
    pub fn set(&mut self, name: &str, quantity: f64) {
        if let Some(slot) = slot(name) {
            return self.set_built_in(slot, quantity);
        }
        let at = self.position(name);
        match self.custom.get_mut(at) {
            Some((other, held)) if other == name => *held = quantity,
            _ => self.custom.insert(at, (name.to_owned(), quantity)),
        }
    }

    pub fn get(&self, name: &str) -> Option<f64> {
        match slot(name) {
            Some(slot) => self.built_in.get(slot).copied().filter(|_| self.named >> slot & 1 == 1),
            None => self.custom.get(self.position(name)).filter(|entry| entry.0 == name).map(|entry| entry.1),
        }
    }

    /// The built-in resources, then the custom ones by name.
    pub fn iter(&self) -> impl Iterator<Item = (&str, f64)> + Clone {
        Entries { bundle: self, next: 0 }
    }

    pub fn is_empty(&self) -> bool {
        self.named == 0 && self.custom.is_empty()
    }
    fn set_built_in(&mut self, slot: usize, quantity: f64) {
        if let Some(held) = self.built_in.get_mut(slot) {
            (*held, self.named) = (quantity, self.named | 1 << slot);
        }
    }

    /// What Ray holds for a resource.
    pub(in crate::ray) fn amount(&self, name: &str) -> Amount {
        self.get(name).map_or(0, amount)
    }

    fn position(&self, name: &str) -> usize {
        self.custom.partition_point(|(other, _)| other.as_str() < name)
    }

    fn asked_custom(&self) -> impl Iterator<Item = (&str, Amount)> {
        self.custom.iter().map(|(name, quantity)| (name.as_str(), amount(*quantity))).filter(|entry| entry.1 != 0)
    }

    /// Sets many quantities at the cost of one sort.
    pub(in crate::ray) fn merge(&mut self, entries: &[(&str, f64)]) {
        entries.iter().for_each(|&(name, quantity)| self.push(slot(name), name, quantity));
        self.settle();
    }

    /// Adds a quantity. Until `settle` is called, the custom resources are in no order.
    pub(in crate::ray) fn push(&mut self, slot: Option<usize>, name: &str, quantity: f64) {
        match slot {
            Some(slot) => self.set_built_in(slot, quantity),
            None => self.custom.push((name.to_owned(), quantity)),
        }
    }

    /// Sorts the custom resources, and keeps the last quantity of each.
    pub(in crate::ray) fn settle(&mut self) {
        if self.custom.len() < 2 {
            return;
        }
        sort_by(&mut self.custom, |a, b| a.0.cmp(&b.0));
        self.custom.dedup_by(|later, kept| {
            kept.1 = if later.0 == kept.0 { later.1 } else { kept.1 };
            later.0 == kept.0
        });
    }
}

pub(in crate::ray) fn slot(name: &str) -> Option<usize> {
    BUILT_IN.iter().position(|&built_in| built_in == name)
}

#[derive(Clone)]
struct Entries<'a> {
    bundle: &'a Bundle,
    next: usize,
}

impl<'a> Iterator for Entries<'a> {
    type Item = (&'a str, f64);

    fn next(&mut self) -> Option<Self::Item> {
        let Bundle { built_in, named, custom } = self.bundle;
        while self.next < BUILT_IN.len() && named >> self.next & 1 == 0 {
            self.next += 1;
        }
        let at = self.next;
        self.next += 1;
        match at.checked_sub(BUILT_IN.len()) {
            Some(at) => custom.get(at).map(|(name, quantity)| (name.as_str(), *quantity)),
            None => BUILT_IN.get(at).copied().zip(built_in.get(at).copied()),
        }
    }
}

/// A later quantity for a name replaces an earlier one.
impl<'a> Extend<(&'a str, f64)> for Bundle {
    fn extend<I: IntoIterator<Item = (&'a str, f64)>>(&mut self, entries: I) {
        self.merge(&Vec::from_iter(entries));
    }
}

impl<'a> FromIterator<(&'a str, f64)> for Bundle {
    fn from_iter<I: IntoIterator<Item = (&'a str, f64)>>(entries: I) -> Self {
        let mut bundle = Self::new();
        bundle.extend(entries);
        bundle
    }
}

impl Ordered for Bundle {
    const KEY_FIELDS: [&'static str; 4] = ["GPU", "object_store_memory", "memory", "CPU"];
    const TIE_BREAK_AT: usize = 1;
    fn sort_key(&self) -> [i64; 4] {
        let [cpu, gpu, memory, store] = self.built_in;
        [!amount(gpu), !amount(store), !amount(memory), !amount(cpu)]
    }
    fn has_tie_break(&self) -> bool {
        !self.custom.is_empty()
    }

    fn tie_break<'a>(&'a self, other: &'a Self) -> Option<(&'a str, Ordering)> {
        first_difference(&self.custom, &other.custom, |quantity| -amount(quantity).max(-Amount::MAX))
    }

    fn hash_code(&self) -> i32 {
        self.asked_custom().fold(stable_hash(self.built_in.map(amount)), |hash, entry| stable_hash((hash, entry)))
    }
}

order_by_fields!(Bundle);

impl Record for Bundle {
    const KIND: &'static str = "bundle";
    const CONTEXT_KEYS: &'static [&'static str] = &["api"];
    const TELLTALE_KEYS: &'static [&'static str] = &["CPU", "GPU"];
    const READ_TEXT: ReadText = read::read_bundle;
    const FORMATS: &'static [Format] = crate::ray::print::FORMATS;
    type Context = ApiContext;
    type Outcome = ();

    fn check(node: Node, cx: &mut Checker) -> Checked<Self> {
        Reader::new(cx).bundle(node, cx).into()
    }

    fn check_into(list: Node, cx: &mut Checker, sorter: &mut Sorter<Self>) {
        let mut reader = Reader::new(cx);
        for node in list.children() {
            sorter.add(reader.bundle(node, cx));
        }
    }

    fn print(&self, format: Format) -> Option<String> {
        crate::ray::print::bundle(&self.to_value(), format)
    }
}

impl Serialize for Bundle {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if !self.custom.is_empty() {
            return serializer.collect_map(self.iter());
        }
        // As a struct, the names cross into JavaScript once and not for every bundle.
        let mut fields = serializer.serialize_struct("Bundle", self.named.count_ones() as usize)?;
        for (slot, (name, quantity)) in BUILT_IN.iter().zip(&self.built_in).enumerate() {
            if self.named >> slot & 1 == 1 {
                fields.serialize_field(name, quantity)?;
            }
        }
        fields.end()
    }
}

impl<'de> Deserialize<'de> for Bundle {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let entries = BTreeMap::<String, f64>::deserialize(deserializer)?;
        Ok(entries.iter().map(|(name, quantity)| (name.as_str(), *quantity)).collect())
    }
}
