use crate::check::TextOr;
use crate::yarn::model::Resource;
use crate::yarn::settings::{ClusterResources, HadoopSettings};
use serde::Serialize;

/// What a sizing is judged against.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct SizingContext {
    /// The keys of yarn-site.xml and capacity-scheduler.xml.
    pub settings: Option<TextOr<HadoopSettings>>,
    /// The application's queue, whose own maximum allocation then counts. The default is `default`, if there is one.
    pub queue: Option<String>,
    /// The nodes, their total, or a reply from `/cluster/nodes`. The largest node caps the maximum allocation.
    pub cluster: Option<TextOr<ClusterResources>>,
    /// How it is sent. The default is as a scheduling request.
    pub sent_as: Option<SentAs>,
}

/// The two ways in which an application asks for containers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum SentAs {
    /// It needs a placement handler, and a size that is too large is cut down.
    #[default]
    SchedulingRequest,
    /// An ordinary container request, as Spark and MapReduce send. A size that is too large is refused.
    ResourceRequest,
}

/// What a sizing is granted, whether or not the settings take scheduling requests.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct SizingOutcome {
    /// One container, as it is asked for.
    pub asked: Resource,
    /// One container, as it arrives.
    pub granted: Resource,
    /// Each resource in which the two differ.
    pub changes: Vec<SizeChange>,
    /// What all the containers are granted together.
    pub total: Resource,
    /// How much of that was not asked for.
    pub waste: Resource,
    pub ordinary: OrdinaryRequest,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct SizeChange {
    /// `memory`, `vCores` or another type's name.
    pub resource: String,
    pub asked: i64,
    pub granted: i64,
    pub reason: SizeChangeReason,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum SizeChangeReason {
    /// Up to the minimum allocation.
    Raised,
    /// Up to a multiple of the minimum allocation.
    Rounded,
    /// Down to the maximum allocation.
    Cut,
    /// The default calculator sees only memory, and grants one vcore.
    Ignored,
}

/// The same size as an ordinary container request, which is what Spark and MapReduce send.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct OrdinaryRequest {
    pub accepted: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub granted: Option<Resource>,
    /// Why it is refused, as a sentence.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}
