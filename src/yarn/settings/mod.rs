//! Hadoop's keys, as a ResourceManager reads them from yarn-site.xml and capacity-scheduler.xml.

mod amounts;
mod calculator;
mod class;
pub(crate) mod cluster;
mod configuration;
mod entry;
mod files;
mod hadoop_keys;
pub(crate) mod java;
mod limits;
pub(crate) mod rules;
pub(crate) mod units;
mod variables;

pub(crate) use amounts::Amounts;
pub(crate) use calculator::Calculator;
pub(crate) use class::Classes;
pub use cluster::{ClusterResources, NodeManagers};
pub(crate) use configuration::Settings;
pub(crate) use entry::{Entry, unconfirmed, with_more_help};
pub use files::HadoopSettings;
pub(crate) use files::SettingsFiles;
pub use hadoop_keys::{Entries, HadoopKeys};
pub(crate) use limits::Limits;
pub(super) use rules::RULES;

use crate::check::Part;

/// The start of every key of the Capacity Scheduler.
pub(crate) const SCHEDULER_PREFIX: &str = "yarn.scheduler.capacity.";

pub(super) const PART: Part = Part { context_texts: &[cluster::CLUSTER], ..Part::EMPTY };
