use crate::check::{Checker, Record, Shape, TextOr, present};
use crate::report::Value;
use crate::tape::Node;
use crate::yarn::model::{Resource, ResourceSizing};
use crate::yarn::settings::families::DEFAULT_QUEUE;
use crate::yarn::settings::{ClusterResources, HadoopSettings};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

static SHAPE: Shape<3> = Shape { noun: "an application", names: ["queue", "master", "containers"] };

/// A YARN application: its master, and the containers that the master asks for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Application {
    /// A leaf queue's full path or short name.
    #[serde(default = "default_queue")]
    pub queue: String,
    /// The ApplicationMaster's container. Without one, the master runs outside the cluster.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub master: Option<Resource>,
    pub containers: ResourceSizing,
}

fn default_queue() -> String {
    DEFAULT_QUEUE.into()
}

impl Application {
    /// An application in the queue `default`, whose master runs outside the cluster.
    pub fn new(containers: ResourceSizing) -> Self {
        Self { queue: default_queue(), master: None, containers }
    }

    pub fn with_queue(self, queue: &str) -> Self {
        Self { queue: queue.into(), ..self }
    }

    pub fn with_master(self, master: Resource) -> Self {
        Self { master: Some(master), ..self }
    }

    pub(super) fn from_node(node: Node, cx: &mut Checker) -> Option<Self> {
        let [queue, master, containers] = cx.fields(node, &SHAPE)?;
        let queue = present(queue).or(cx.context("queue")).map_or(Some(DEFAULT_QUEUE), |queue| cx.name_in(queue));
        let master = present(master).map_or(Some(None), |master| Resource::from_node(master, cx).map(Some));
        let containers = cx.required(node, containers, "containers").and_then(|field| ResourceSizing::read(field, cx));
        Some(Self { queue: queue?.into(), master: master?, containers: containers? })
    }
}

/// What an application is judged against.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ApplicationContext {
    /// The nodes, their total, or a reply from `/cluster/nodes`.
    pub cluster: Option<TextOr<ClusterResources>>,
    /// The keys of yarn-site.xml, capacity-scheduler.xml, mapred-site.xml and spark-defaults.conf.
    pub settings: Option<TextOr<HadoopSettings>>,
    /// The queue, if the application itself names none.
    pub queue: Option<String>,
    /// The environment of the command or script.
    pub env: Option<BTreeMap<String, String>>,
    /// By name, what is only known at run time.
    pub values: Option<BTreeMap<String, Value>>,
    /// The script's own arguments.
    pub args: Option<Vec<String>>,
    /// By path, the PySpark script and the files of properties that a command names.
    pub files: Option<BTreeMap<String, String>>,
}
