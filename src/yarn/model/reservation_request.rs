use super::Resource;
use crate::check::{Ordered, order_by_fields};
use serde::{Deserialize, Serialize};
use std::cmp::Ordering;

/// One stage of a reservation: so many containers of one size, in gangs, for a time.
///
/// As in Java, order, equality and hash go by count, concurrency and capability. Duration takes no part.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ReservationRequest {
    /// The size of each container.
    pub capability: Resource,
    pub num_containers: i32,
    /// How many containers must start together.
    #[serde(default = "ReservationRequest::default_concurrency")]
    pub concurrency: i32,
    /// How long each container is held, in milliseconds.
    #[serde(default = "ReservationRequest::default_duration")]
    pub duration: i64,
}

impl ReservationRequest {
    pub fn new(capability: Resource, num_containers: i32) -> Self {
        Self {
            capability,
            num_containers,
            concurrency: Self::default_concurrency(),
            duration: Self::default_duration(),
        }
    }

    pub fn with_concurrency(self, concurrency: i32) -> Self {
        Self { concurrency, ..self }
    }

    pub fn with_duration(self, duration: i64) -> Self {
        Self { duration, ..self }
    }

    pub(crate) fn default_concurrency() -> i32 {
        1
    }

    /// Stands for no duration yet.
    pub(crate) fn default_duration() -> i64 {
        -1
    }
}

impl Ordered for ReservationRequest {
    const KEY_FIELDS: [&'static str; 4] = ["numContainers", "concurrency", "capability", "capability"];

    fn sort_key(&self) -> [i64; 4] {
        let [memory, v_cores, ..] = self.capability.sort_key();
        [self.num_containers.into(), self.concurrency.into(), memory, v_cores]
    }

    fn has_tie_break(&self) -> bool {
        self.capability.has_tie_break()
    }

    fn tie_break<'a>(&'a self, other: &'a Self) -> Option<(&'a str, Ordering)> {
        self.capability.tie_break(&other.capability).map(|(_, ordering)| ("capability", ordering))
    }

    fn hash_code(&self) -> i32 {
        let parts = [self.capability.hash_code(), self.num_containers, self.concurrency];
        parts.into_iter().fold(2459, |hash: i32, part| hash.wrapping_mul(2153).wrapping_add(part))
    }
}

order_by_fields!(ReservationRequest);
