//! The Capacity Scheduler's queues: whether a layout loads, and what each queue gets.

mod advice;
mod arithmetic;
mod auto_creation;
mod configurations;
mod configurations_rules;
mod editor;
mod fixes;
mod hierarchy;
mod index;
mod inheritance;
mod keys;
mod leaf_limits;
mod loader;
mod mappings;
mod model;
mod outcome;
mod paths;
mod plans;
mod policies;
mod refresh;
mod scaling;
mod scheduler;
mod shares;
mod siblings;
mod site;
mod tree;
mod unused;
mod values;
mod vector;
mod written;

pub(crate) use advice::OLDER_HADOOP;
pub(crate) use configurations::CONFIGURATIONS;
pub use configurations::QueueConfigurations;
pub(crate) use configurations_rules::read_configurations;
pub(crate) use editor::{Definitions, KeyEdit};
pub use editor::{QueueEdit, QueueEditError};
pub(crate) use hierarchy::{Hierarchy, LoadedQueue, NoQueue};
pub(crate) use keys::{EVERY_USER, Key};
pub use outcome::{ChangeKind, QueueChange, QueueLayout, QueueNode, UserShare, WrittenShare};
pub(crate) use plans::{RESERVATION_AGENTS, RESERVATION_POLICIES};
pub(crate) use scheduler::check_scheduler;
pub use scheduler::{CapacityScheduler, SchedulerContext};

use crate::report::Rule;

pub(super) const RULES: &[Rule] = &[
    configurations_rules::FRACTION,
    configurations_rules::CONTRADICTION,
    tree::QUEUE_LIST,
    written::CAPACITY_VALUE,
    written::CAPACITY_MISREAD,
    shares::CAPACITY_MODES,
    shares::ABSOLUTE_LIMITS,
    siblings::CAPACITY_SUM,
    siblings::UNSHARED_LABEL,
    inheritance::LABEL_ACCESS,
    inheritance::QUEUE_STATE,
    inheritance::QUEUE_ALLOCATION,
    inheritance::QUEUE_LIFETIME,
    policies::PRIORITY_ACL,
    policies::USER_WEIGHT,
    auto_creation::AUTO_CREATION,
    mappings::QUEUE_MAPPING,
    refresh::REFRESH,
    site::NODE_SIZE,
    tree::LABEL_KEY,
    unused::UNUSED_KEY,
    unused::ORPHANED_KEY,
    advice::GUARANTEE,
    advice::NO_APPLICATIONS,
    advice::MASTER_LIMIT,
    advice::USER_LIMIT,
    advice::OLDER_HADOOP,
];
