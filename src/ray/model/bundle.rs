use super::quantity::{Amount, amount};
use crate::check::{Ordered, first_difference, order_by_fields, stable_hash};
use serde::{Deserialize, Deserializer, Serialize, Serializer, ser::SerializeStruct};
use std::cmp::Ordering;
use std::collections::BTreeMap;

/// The resources that every Ray knows. All others, TPU included, are custom.
const BUILT_IN: [&str; 4] = ["CPU", "GPU", "memory", "object_store_memory"];

pub fn is_built_in(name: &str) -> bool {
    BUILT_IN.contains(&name)
}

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
    /// In the order of `BUILT_IN`. Most bundles name no other resource, and so allocate nothing.
    built_in: [Option<f64>; 4],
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
        if let Some(held) = self.built_in_mut(name) {
            *held = Some(quantity);
            return;
        }
        let at = self.position(name);
        match self.custom.get_mut(at) {
            Some((other, held)) if other == name => *held = quantity,
            _ => self.custom.insert(at, (name.to_owned(), quantity)),
        }
    }

    pub fn get(&self, name: &str) -> Option<f64> {
        match BUILT_IN.into_iter().zip(self.built_in).find(|&(built_in, _)| built_in == name) {
            Some((_, quantity)) => quantity,
            None => self.custom.get(self.position(name)).filter(|entry| entry.0 == name).map(|entry| entry.1),
        }
    }

    /// The built-in resources, then the custom ones by name.
    pub fn iter(&self) -> impl Iterator<Item = (&str, f64)> + Clone {
        let built_in = self.named_built_in().map(|(name, quantity)| -> (&str, f64) { (name, quantity) });
        built_in.chain(self.custom.iter().map(|(name, quantity)| (name.as_str(), *quantity)))
    }

    pub fn is_empty(&self) -> bool {
        self.iter().next().is_none()
    }

    /// What Ray holds for a resource.
    pub(in crate::ray) fn amount(&self, name: &str) -> Amount {
        self.get(name).map_or(0, amount)
    }

    /// The first resource of which this asks for more than `other` has. Like Python's own test, it compares the
    /// quantities as they are written, before Ray cuts them.
    pub(in crate::ray) fn excess_over(&self, other: &Self) -> Option<(&str, f64)> {
        self.iter().find(|&(name, asked)| name != "bundle" && asked > other.get(name).unwrap_or(0.0))
    }

    /// As `excess_over`, for the amounts that the scheduler holds.
    pub(in crate::ray) fn scheduled_excess_over(&self, other: &Self) -> Option<(&str, f64)> {
        self.iter().find(|&(name, asked)| name != "bundle" && amount(asked) > other.amount(name).max(0))
    }

    fn named_built_in(&self) -> impl Iterator<Item = (&'static str, f64)> + Clone {
        BUILT_IN.into_iter().zip(self.built_in).filter_map(|(name, quantity)| Some((name, quantity?)))
    }

    fn built_in_mut(&mut self, name: &str) -> Option<&mut Option<f64>> {
        self.built_in.get_mut(BUILT_IN.iter().position(|&built_in| built_in == name)?)
    }

    fn built_in_amounts(&self) -> [Amount; 4] {
        self.built_in.map(|quantity| quantity.map_or(0, amount))
    }

    fn position(&self, name: &str) -> usize {
        self.custom.partition_point(|(other, _)| other.as_str() < name)
    }
}

/// Gathers any number of quantities at the cost of one sort. A later one for a name replaces an earlier one.
#[derive(Default)]
pub struct UnsortedBundle(Bundle);

impl UnsortedBundle {
    pub fn push(&mut self, name: &str, quantity: f64) {
        match self.0.built_in_mut(name) {
            Some(held) => *held = Some(quantity),
            None => self.0.custom.push((name.to_owned(), quantity)),
        }
    }

    pub fn sorted(self) -> Bundle {
        let Self(mut bundle) = self;
        // The sort is stable and `dedup_by` keeps the first, so the latest has to come first.
        bundle.custom.reverse();
        bundle.custom.sort_by(|a, b| a.0.cmp(&b.0));
        bundle.custom.dedup_by(|a, b| a.0 == b.0);
        bundle
    }
}

/// A later quantity for a name replaces an earlier one.
impl<'a> Extend<(&'a str, f64)> for Bundle {
    fn extend<I: IntoIterator<Item = (&'a str, f64)>>(&mut self, entries: I) {
        let mut all = UnsortedBundle(std::mem::take(self));
        for (name, quantity) in entries {
            all.push(name, quantity);
        }
        *self = all.sorted();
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
        let [cpu, gpu, memory, store] = self.built_in_amounts();
        // The complement puts the largest first, and unlike negation it cannot overflow.
        [!gpu, !store, !memory, !cpu]
    }

    fn has_tie_break(&self) -> bool {
        !self.custom.is_empty()
    }

    fn tie_break<'a>(&'a self, other: &'a Self) -> Option<(&'a str, Ordering)> {
        first_difference(&self.custom, &other.custom, |quantity| amount(quantity).saturating_neg())
    }

    fn hash_code(&self) -> i32 {
        let custom = self.custom.iter().map(|(name, quantity)| (name.as_str(), amount(*quantity)));
        custom
            .filter(|&(_, asked)| asked != 0)
            .fold(stable_hash(self.built_in_amounts()), |hash, entry| stable_hash((hash, entry)))
    }
}

order_by_fields!(Bundle);

impl Serialize for Bundle {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if !self.custom.is_empty() {
            return serializer.collect_map(self.iter());
        }
        // As a struct, the names cross into JavaScript once and not for every bundle.
        let mut fields = serializer.serialize_struct("Bundle", self.named_built_in().count())?;
        for (name, quantity) in self.named_built_in() {
            fields.serialize_field(name, &quantity)?;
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
