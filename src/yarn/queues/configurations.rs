//! Hadoop's record of what a queue has, and its order.

use crate::check::{Ordered, Shape, order_by_fields, stable_hash};
use crate::yarn::model::Resource;
use serde::{Deserialize, Serialize};
use std::cmp::Ordering;

pub(crate) static CONFIGURATIONS: Shape<9> = Shape {
    noun: "a queue's configurations",
    names: [
        "capacity",
        "absoluteCapacity",
        "maxCapacity",
        "absoluteMaxCapacity",
        "maxAMPercentage",
        "effectiveMinCapacity",
        "effectiveMaxCapacity",
        "configuredMinCapacity",
        "configuredMaxCapacity",
    ],
};

/// What a queue has of one label. The five numbers are fractions, so 1 is 100%, and a field that is left out is 0.
///
/// Hadoop gives these no order. Ours goes by absolute capacity, absolute maximum, and then the other fields in turn.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
pub struct QueueConfigurations {
    /// The guarantee, as a part of the parent's. It is 0 for a queue that has a weight in legacy mode.
    pub capacity: f32,
    /// The guarantee, as a part of the cluster.
    pub absolute_capacity: f32,
    /// The maximum, as a part of the parent's.
    pub max_capacity: f32,
    /// The maximum, as a part of the cluster.
    pub absolute_max_capacity: f32,
    /// The part of the queue that application masters may take.
    #[serde(rename = "maxAMPercentage")]
    pub max_am_percentage: f32,
    /// The guarantee on the cluster as it is.
    pub effective_min_capacity: Resource,
    /// The maximum on the cluster as it is.
    pub effective_max_capacity: Resource,
    /// The guarantee, if it is written as absolute resources.
    pub configured_min_capacity: Resource,
    /// The maximum, if it is written as absolute resources.
    pub configured_max_capacity: Resource,
}

impl QueueConfigurations {
    /// A record whose fields are all 0.
    pub fn new() -> Self {
        Self::default()
    }

    pub fn with_capacity(self, capacity: f32) -> Self {
        Self { capacity, ..self }
    }

    pub fn with_absolute_capacity(self, absolute_capacity: f32) -> Self {
        Self { absolute_capacity, ..self }
    }

    pub fn with_max_capacity(self, max_capacity: f32) -> Self {
        Self { max_capacity, ..self }
    }

    pub fn with_absolute_max_capacity(self, absolute_max_capacity: f32) -> Self {
        Self { absolute_max_capacity, ..self }
    }

    pub fn with_max_am_percentage(self, max_am_percentage: f32) -> Self {
        Self { max_am_percentage, ..self }
    }

    pub fn with_effective_min_capacity(self, effective_min_capacity: Resource) -> Self {
        Self { effective_min_capacity, ..self }
    }

    pub fn with_effective_max_capacity(self, effective_max_capacity: Resource) -> Self {
        Self { effective_max_capacity, ..self }
    }

    pub fn with_configured_min_capacity(self, configured_min_capacity: Resource) -> Self {
        Self { configured_min_capacity, ..self }
    }

    pub fn with_configured_max_capacity(self, configured_max_capacity: Resource) -> Self {
        Self { configured_max_capacity, ..self }
    }

    fn fractions(&self) -> [f32; 5] {
        [self.capacity, self.absolute_capacity, self.max_capacity, self.absolute_max_capacity, self.max_am_percentage]
    }

    pub(super) fn resources(&self) -> [&Resource; 4] {
        [
            &self.effective_min_capacity,
            &self.effective_max_capacity,
            &self.configured_min_capacity,
            &self.configured_max_capacity,
        ]
    }
}

/// A number that orders as the fraction does, with the two zeros as one and every NaN last.
fn rank(fraction: f32) -> i64 {
    let size = i64::from(fraction.abs().to_bits());
    match fraction {
        _ if fraction.is_nan() => i64::from(i32::MAX),
        ..0.0 => -size,
        _ => size,
    }
}

impl Ordered for QueueConfigurations {
    const KEY_FIELDS: [&'static str; 4] = ["absoluteCapacity", "absoluteMaxCapacity", "capacity", "maxCapacity"];

    fn sort_key(&self) -> [i64; 4] {
        [self.absolute_capacity, self.absolute_max_capacity, self.capacity, self.max_capacity].map(rank)
    }

    fn has_tie_break(&self) -> bool {
        true
    }

    fn tie_break<'a>(&'a self, other: &'a Self) -> Option<(&'a str, Ordering)> {
        let [_, _, _, _, names @ ..] = CONFIGURATIONS.names;
        let masters = rank(self.max_am_percentage).cmp(&rank(other.max_am_percentage));
        let resources = self.resources().into_iter().zip(other.resources()).map(|(own, other)| own.cmp(other));
        names.into_iter().zip(std::iter::once(masters).chain(resources)).find(|(_, ordering)| ordering.is_ne())
    }

    fn hash_code(&self) -> i32 {
        stable_hash((self.fractions().map(rank), self.resources().map(Resource::hash_code)))
    }
}

order_by_fields!(QueueConfigurations);
