use super::Resource;
use crate::check::{Ordered, order_by_fields};
use serde::{Deserialize, Serialize};
use std::cmp::Ordering;

/// So many containers of one size, as a scheduling request asks for them.
///
/// Sizings order by count and then by size. The hash is Java's.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ResourceSizing {
    #[serde(default = "one")]
    pub num_allocations: i32,
    /// The size of each container.
    pub resources: Resource,
}

fn one() -> i32 {
    1
}

impl ResourceSizing {
    /// One container.
    pub fn new(resources: Resource) -> Self {
        Self { num_allocations: one(), resources }
    }

    pub fn with_num_allocations(self, num_allocations: i32) -> Self {
        Self { num_allocations, ..self }
    }
}

impl Ordered for ResourceSizing {
    const KEY_FIELDS: [&'static str; 4] = ["numAllocations", "resources", "resources", ""];

    fn sort_key(&self) -> [i64; 4] {
        let [memory, v_cores, ..] = self.resources.sort_key();
        [self.num_allocations.into(), memory, v_cores, 0]
    }

    fn has_tie_break(&self) -> bool {
        self.resources.has_tie_break()
    }

    fn tie_break<'a>(&'a self, other: &'a Self) -> Option<(&'a str, Ordering)> {
        self.resources.tie_break(&other.resources).map(|(_, ordering)| ("resources", ordering))
    }

    fn hash_code(&self) -> i32 {
        self.resources.hash_code().wrapping_mul(31).wrapping_add(self.num_allocations)
    }
}

order_by_fields!(ResourceSizing);
