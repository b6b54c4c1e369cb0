//! Hadoop's keys, as a ResourceManager reads them from yarn-site.xml and capacity-scheduler.xml.

mod amounts;
mod calculator;
mod class;
pub(crate) mod cluster;
mod configuration;
mod entry;
pub(crate) mod families;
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
pub(crate) use configuration::{Settings, TEMPLATE_KEY};
pub(crate) use entry::{Entry, unconfirmed, with_more_help};
pub(crate) use families::SCHEDULER_PREFIX;
pub use files::HadoopSettings;
pub(crate) use files::SettingsFiles;
pub use hadoop_keys::{Entries, HadoopKeys};
pub(crate) use limits::Limits;
pub(super) use rules::RULES;

use crate::check::Part;

pub(super) const PART: Part = Part { context_texts: &[cluster::CLUSTER], ..Part::EMPTY };
