//! Container sizings: what is asked for, and what is granted.

mod grant;
mod outcome;
mod rules;
mod setup;

pub use outcome::{OrdinaryRequest, SizeChange, SizeChangeReason, SizingContext, SizingOutcome};
pub(super) use rules::{field_name, maximum_key, unknown_types};

pub(super) use setup::Setup;

use super::Resource;
use super::print;
use crate::check::{Checked, Checker, Format, Kind, Ordered, Part, Record, Shape, Sorter, order_by_fields, present};
use crate::report::Rule;
use crate::tape::Node;
use grant::Allocator;
use serde::{Deserialize, Serialize};
use std::cmp::Ordering;

pub(super) const PART: Part = Part { kinds: &[Kind::ordered::<ResourceSizing>()], ..Part::EMPTY };

pub(super) const RULES: &[Rule] =
    &[rules::COUNT, rules::CHANGED, rules::QUEUE_MAXIMUM, rules::UNKNOWN_TYPE, grant::HANDLER];

static SHAPE: Shape<2> = Shape { noun: "a resource sizing", names: ["numAllocations", "resources"] };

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

    /// Reads a sizing and, given an allocator, judges each field that can be read.
    fn from_node(node: Node, allocator: Option<&Allocator>, cx: &mut Checker) -> Option<Self> {
        let [count, resources] = cx.fields(node, &SHAPE)?;
        let count = match present(count) {
            Some(field) => cx.int(field).inspect(|&count| rules::check_count(count, field, cx)),
            None => Some(one()),
        };
        let field = cx.required(node, resources, "resources")?;
        let resources = Resource::from_node_inline(field, cx)?;
        if let Some(allocator) = allocator {
            rules::check_size(&resources, field, allocator, cx);
        }
        Some(Self { num_allocations: count?, resources })
    }
}

impl Record for ResourceSizing {
    const KIND: &'static str = "resource-sizing";
    const CONTEXT_KEYS: &'static [&'static str] = &["settings", "queue"];
    const TELLTALE_KEYS: &'static [&'static str] = &["numAllocations"];
    const FORMATS: &'static [Format] = &[Format::Java];
    type Context = SizingContext;
    type Outcome = SizingOutcome;

    fn check(node: Node, cx: &mut Checker) -> Checked<Self> {
        let mut checked: Checked<Self> = None.into();
        Allocator::open(cx, &mut |allocator, cx| {
            checked.value = Self::from_node(node, allocator, cx);
            checked.outcome =
                allocator.zip(checked.value.as_ref()).map(|(allocator, sizing)| allocator.outcome(sizing));
        });
        checked
    }

    fn read(node: Node, cx: &mut Checker) -> Option<Self> {
        Self::from_node(node, None, cx)
    }

    fn check_into(list: Node, cx: &mut Checker, sorter: &mut Sorter<Self>) {
        Allocator::open(cx, &mut |allocator, cx| {
            for node in list.children() {
                sorter.add(Self::from_node(node, allocator, cx));
            }
        });
    }

    fn print(&self, format: Format) -> Option<String> {
        (format == Format::Java).then(|| print::sizing_as_java(self))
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
