//! Changes to the tree of queues, worked out as changes to the keys of a scheduler file.

mod key_edit;
mod placement;
mod plan;
mod sharing;

pub(crate) use key_edit::{Definitions, KeyEdit};

use crate::tape::Node;
use crate::yarn::settings::{HadoopKeys, SCHEDULER_PREFIX};
use plan::Plan;
use serde::Serialize;
use std::fmt::{self, Display, Formatter};

/// A change to one queue, which is named by its full path. A `label` is `""` for the nodes that have none.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "op", rename_all = "lowercase")]
pub enum QueueEdit {
    /// Writes its `capacity`. An empty value unsets it, and leaves the property and its comments in place.
    Capacity {
        queue: String,
        label: String,
        value: String,
    },
    /// Writes its `maximum-capacity`.
    Maximum {
        queue: String,
        label: String,
        value: String,
    },
    /// Keeps its percentage, and scales those of its siblings so that they all add up to 100.
    Rebalance {
        queue: String,
        label: String,
    },
    /// Gives it a child, measured as the others are, with whatever they leave free.
    Add {
        queue: String,
        name: String,
    },
    /// The keys under it, and the mappings and variables that name it, follow.
    Rename {
        queue: String,
        name: String,
    },
    /// As `Rename`, to another parent. Its former siblings share out its percentage.
    Move {
        queue: String,
        parent: String,
    },
    /// Also stops the queues under it that are set to run, which Hadoop would refuse.
    Stop {
        queue: String,
    },
    Start {
        queue: String,
    },
    /// Removes it with all under it. Its siblings share out its percentage.
    Remove {
        queue: String,
    },
}

/// Why a change to the queues cannot be made, in a sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct QueueEditError(pub String);

impl Display for QueueEditError {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for QueueEditError {}

impl QueueEdit {
    /// What it does to the keys of `map`, in turn.
    pub(crate) fn key_edits(&self, map: Node) -> Result<Vec<KeyEdit>, QueueEditError> {
        let keys = HadoopKeys::from_node(map);
        let mut plan = Plan::new(&keys);
        match self {
            Self::Capacity { queue, label, value } => plan.set_share(super::Key::Capacity, queue, label, value),
            Self::Maximum { queue, label, value } => plan.set_share(super::Key::Maximum, queue, label, value),
            Self::Rebalance { queue, label } => plan.rebalance(queue, label)?,
            Self::Add { queue, name } => plan.add(queue, name)?,
            Self::Rename { queue, name } => plan.rename(queue, name)?,
            Self::Move { queue, parent } => plan.move_under(queue, parent)?,
            Self::Stop { queue } => plan.stop(queue)?,
            Self::Start { queue } => plan.start(queue)?,
            Self::Remove { queue } => plan.remove(queue)?,
        }
        Ok(plan.edits)
    }
}

/// What all the keys of a queue, and of those under it, start with.
fn key_prefix(queue: &str) -> String {
    format!("{SCHEDULER_PREFIX}{queue}.")
}
