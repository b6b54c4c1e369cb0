//! What a job asks for, and where that may run.

use super::{Location, WorkId};
use crate::ray::model::bundle::Bundle;
use crate::ray::model::group::PlacementGroupCreationOptions;
use crate::ray::model::labels::Labels;
use crate::ray::model::quantity::{Amount, amount, quantity};
use serde::Serialize;
use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

/// What a holder is to the job's author.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum HolderKind {
    Actor,
    Task,
    Group,
    /// Of a Serve deployment.
    Replica,
    /// The group of a Train run.
    Workers,
    /// Of a Tune run.
    Trial,
    /// An actor of a Data stage.
    Pool,
    /// The tasks of a Data stage.
    Stage,
    /// The group of a vLLM engine.
    Engine,
}

impl HolderKind {
    /// Whether the job gets on as long as one of them at a time has room.
    pub fn takes_turns(self) -> bool {
        matches!(self, Self::Task | Self::Trial | Self::Pool | Self::Stage)
    }
}

/// What one task or actor asks of a node.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Demand {
    pub resources: Bundle,
    /// An actor that names no resource holds no CPU, but only starts where there is one, free or not.
    pub starts_on_a_cpu: bool,
    pub selector: Labels,
    /// Ray's `SPREAD` strategy, in place of the default one.
    pub spread: bool,
}

impl Demand {
    pub fn of(resources: Bundle) -> Self {
        Self { resources, ..Self::default() }
    }

    /// What an empty node or bundle must have.
    pub fn to_start(&self) -> Bundle {
        if self.starts_on_a_cpu { self.resources.clone().with("CPU", 1.0) } else { self.resources.clone() }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Needs {
    /// Held while its body runs, but for the CPU while that waits.
    Task(Demand),
    /// Held until it is killed, or its last handle is dropped and its calls are done.
    Actor(Demand),
    /// Held until it is removed.
    Group(PlacementGroupCreationOptions),
}

impl Needs {
    /// What it asks of single nodes: the bundles of a group, or the resources of a call.
    pub fn pieces(&self) -> &[Bundle] {
        match self {
            Self::Task(demand) | Self::Actor(demand) => std::slice::from_ref(&demand.resources),
            Self::Group(group) => &group.bundles,
        }
    }

    pub fn total(&self) -> Bundle {
        sum(self.pieces().iter().map(|bundle| (bundle, 1)))
    }
}

/// The sum of so many of each bundle, as Ray holds them.
pub fn sum<'a>(bundles: impl Iterator<Item = (&'a Bundle, usize)>) -> Bundle {
    let mut sums: BTreeMap<&str, Amount> = BTreeMap::new();
    for (bundle, count) in bundles {
        for (name, each) in bundle.iter() {
            let sum = sums.entry(name).or_default();
            *sum = amount(each).max(0).saturating_mul(count as Amount).saturating_add(*sum);
        }
    }
    sums.into_iter().filter(|&(_, sum)| sum > 0).map(|(name, sum)| (name, quantity(sum))).collect()
}

/// Something that the job asks for, once or many times over.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Holder {
    pub name: Rc<str>,
    pub kind: HolderKind,
    pub location: Location,
    pub needs: Needs,
}

/// Where a task or an actor may run.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Scope {
    #[default]
    Cluster,
    /// On the node of this number, counting those that run at the start.
    Node(usize),
    /// On the node of whoever submits it.
    Submitter,
    Bundles {
        group: WorkId,
        bundles: Range<usize>,
    },
}

impl Scope {
    /// Whether what runs in one can take room from what runs in the other.
    pub fn overlaps(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Bundles { group, bundles }, Self::Bundles { group: other, bundles: others }) => {
                group == other && bundles.start < others.end && others.start < bundles.end
            }
            (Self::Bundles { .. }, _) | (_, Self::Bundles { .. }) => false,
            _ => true,
        }
    }
}
