use crate::report::wording::{Counted, Named};
use crate::yarn::model::Resource;
use crate::yarn::wording::Amount;
use serde::Serialize;
use std::fmt::{self, Display, Formatter};

/// What becomes of an application on an idle cluster. What cannot be told from the context is left out.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct ApplicationOutcome {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start: Option<Start>,
    /// The master's container, as it is granted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub master: Option<Resource>,
    /// Each other container, as it is granted. For MapReduce, a map task's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub container: Option<Resource>,
    /// How many containers it asks for at first. MapReduce's tasks take turns, so it needs only 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub asked: Option<i64>,
    /// The least and the most of those that run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub running: Option<[i64; 2]>,
    /// The least and the most that would run, however many it asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub room: Option<[i64; 2]>,
    /// What refuses it, keeps it waiting, or leaves no more room.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub limit: Option<BindingLimit>,
    /// How many such applications start, if one user submits them together.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at_once: Option<i64>,
    /// What keeps the next one from starting.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at_once_limit: Option<BindingLimit>,
    /// The master's request and then the containers', each with the sum that led to it.
    pub requests: Vec<ContainerRequest>,
    /// One way in which the containers lie on the nodes when the most run. The scheduler may spread them otherwise.
    pub nodes: Vec<NodeUse>,
    /// The properties that it rests on, and what is only known at run time. `values` overrides each by its name.
    pub inputs: Vec<ApplicationInput>,
    /// The verdict in sentences. The first continues the application's name.
    pub account: Vec<String>,
    /// The files that the command names, and `files` lacks.
    pub wanted_files: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Start {
    Runs,
    /// It stays in ACCEPTED.
    Waits,
    /// It is refused, or dies as soon as its master has started.
    Refused,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct ApplicationInput {
    /// A property's key, or the name of a variable.
    pub name: String,
    /// Absent if it is not known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
    /// True when it is not set, so that this is its default or follows from others.
    pub is_default: bool,
}

/// The size that one kind of container is asked for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ContainerRequest {
    /// `master`, `driver`, `executor`, `container`, `map task` or `reduce task`.
    pub name: &'static str,
    pub asked: Resource,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub granted: Option<Resource>,
    /// What its memory is the sum of. Empty for a plain record.
    pub terms: Vec<MemoryTerm>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct MemoryTerm {
    /// `memory`, `overhead`, `off-heap memory` or `PySpark memory`.
    pub name: &'static str,
    /// In MB.
    pub memory: i64,
    /// The property that sets it, or would.
    pub key: String,
    /// True when that property is not set, so that this is its default or follows from others.
    pub is_default: bool,
}

/// So many nodes of one size that are used alike.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct NodeUse {
    pub size: Resource,
    pub count: i64,
    pub has_master: bool,
    /// How many containers run on each.
    pub containers: i64,
    /// How many each has room for.
    pub holds: i64,
    /// The MB on each that are left over when it holds that many.
    pub stranded: i64,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct BindingLimit {
    pub kind: LimitKind,
    /// The setting that sets it, or would.
    pub key: String,
    /// The full path of the queue whose limit it is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub queue: Option<String>,
    /// What the limit is, in `unit`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub amount: Option<i64>,
    /// `MB`, `vcores`, another resource type, or `applications`.
    pub unit: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum LimitKind {
    /// The largest container that the cluster or the queue grants.
    MaximumAllocation,
    /// It caps the maximum allocation.
    LargestNode,
    /// The room on each node.
    Nodes,
    /// Of the application's queue, or of one above it.
    QueueMaximum,
    UserLimit,
    /// Room that is reserved and never used counts towards the other limits.
    Reservations,
    /// The part of a queue that masters may hold.
    Masters,
    /// How many applications a queue admits or runs.
    Applications,
}

/// A clause that gives the limit as a reason.
impl Display for BindingLimit {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let (number, queue) = (self.amount.unwrap_or(0), Named(self.queue.as_deref().unwrap_or_default()));
        let amount = Amount(number, &self.unit);
        match self.kind {
            LimitKind::MaximumAllocation if self.queue.is_some() => {
                write!(out, "the maximum allocation in {queue} is {amount:#}")
            }
            LimitKind::MaximumAllocation => write!(out, "the maximum allocation is {amount:#}"),
            LimitKind::LargestNode => write!(out, "the largest node has {amount:#}"),
            LimitKind::Nodes if self.unit == "MB" => out.write_str("no node has enough memory left"),
            LimitKind::Nodes => write!(out, "no node has enough {} left", self.unit),
            LimitKind::QueueMaximum => write!(out, "{queue} may hold {amount:#}"),
            LimitKind::UserLimit => write!(out, "one user's limit in {queue} is {amount:#}"),
            LimitKind::Reservations => write!(out, "room that is reserved and never used counts against {queue}"),
            LimitKind::Masters => write!(out, "one user's masters in {queue} share {amount:#}"),
            LimitKind::Applications if self.queue.is_none() => {
                write!(out, "one user may run {}", Counted(number, "application"))
            }
            LimitKind::Applications => write!(out, "{queue} allows {}", Counted(number, "application")),
        }
    }
}
