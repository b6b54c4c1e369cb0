//! The rules about Hadoop keys as such, whichever queue they are for.

use crate::report::{Example, Rule};

/// A scheduler file of `key=value` lines, each given without the scheduler's prefix.
macro_rules! scheduler {
    ($($line:literal),*) => {
        $crate::report::Example::of("capacity-scheduler", concat!($("yarn.scheduler.capacity.", $line, "\n"),*))
    };
}

/// As `scheduler`, after two queues `a` and `b` that share the cluster equally.
macro_rules! two_queues {
    ($($line:literal),*) => {
        $crate::yarn::settings::rules::scheduler!("root.queues=a,b", "root.a.capacity=50", "root.b.capacity=50" $(, $line)*)
    };
}

pub(crate) use {scheduler, two_queues};

pub(crate) const RULES: &[Rule] = &[
    SETTING_VALUE,
    UNKNOWABLE_SETTING,
    UNRECOGNISED_SETTINGS,
    OTHER_SCHEDULER,
    REPEATED_SETTING,
    INCOMPLETE_PROPERTY,
    FILE_AS_SAVED,
    CLASS,
    ALLOCATION_LIMITS,
    RESOURCE_TYPE,
    CLUSTER_REPLY,
];

pub(crate) const SETTING_VALUE: Rule = Rule {
    id: "yarn/setting-value",
    summary: "Hadoop cannot read the value of a key.",
    explanation: "A number that does not parse stops the ResourceManager, and so do variables that never finish \
        expanding. A switch that is neither true nor false keeps its default without a word.",
    upstream: "Hadoop 3.5 Configuration",
    bad: two_queues!("maximum-applications=10,000"),
    good: two_queues!("maximum-applications=10000"),
};

pub(crate) const UNKNOWABLE_SETTING: Rule = Rule {
    id: "yarn/unknowable-setting",
    summary: "A key comes from an included file, the environment, a template or a vendor's own files.",
    explanation: "None of these can be followed offline, so no verdict is given that rests on it.",
    upstream: "Hadoop 3.5 Configuration",
    bad: two_queues!("root.a.maximum-capacity=${env.CEILING}"),
    good: two_queues!("root.a.maximum-capacity=50"),
};

pub(crate) const UNRECOGNISED_SETTINGS: Rule = Rule {
    id: "yarn/unrecognised-settings",
    summary: "The settings hold no key of YARN, Spark or MapReduce.",
    explanation: "It is most likely the wrong file, or keys without their prefix. A verdict from Hadoop's defaults \
        would pass for one on your cluster. To ask for the defaults, give an empty map.",
    upstream: "",
    bad: two_queues!().given(r#"{"settings": "maximum-allocation-mb=16384"}"#),
    good: two_queues!().given(r#"{"settings": "yarn.scheduler.maximum-allocation-mb=16384"}"#),
};

pub(crate) const OTHER_SCHEDULER: Rule = Rule {
    id: "yarn/other-scheduler",
    summary: "The settings select a scheduler that is not the Capacity Scheduler.",
    explanation: "The Fair Scheduler has other queues, other limits and other rounding, and it does not read \
        capacity-scheduler.xml. It is not modelled, so the verdict is unknown.",
    upstream: "Hadoop 3.5 ResourceManager",
    bad: two_queues!().given(
        r#"{"settings": {"yarn.resourcemanager.scheduler.class":
  "org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FairScheduler"}}"#,
    ),
    good: two_queues!().given(r#"{"settings": {}}"#),
};

pub(crate) const REPEATED_SETTING: Rule = Rule {
    id: "yarn/repeated-setting",
    summary: "A key is set more than once.",
    explanation: "The last value that is not empty wins, unless an earlier one is final. Editing another changes nothing.",
    upstream: "Hadoop 3.5 Configuration",
    bad: two_queues!("root.a.priority=1", "root.a.priority=2"),
    good: two_queues!("root.a.priority=2"),
};

pub(crate) const INCOMPLETE_PROPERTY: Rule = Rule {
    id: "yarn/incomplete-property",
    summary: "A property does not hold exactly one name and one value.",
    explanation: "Hadoop skips a property without them, and keeps only the last pair of several.",
    upstream: "Hadoop 3.5 Configuration",
    bad: Example::of(
        "capacity-scheduler",
        "<configuration>\n  <property>\n    <name>yarn.scheduler.capacity.root.auto-queue-creation-v2.enabled</name>\n    \
        <Value>true</Value>\n  </property>\n</configuration>\n",
    ),
    good: Example::of(
        "capacity-scheduler",
        "<configuration>\n  <property>\n    <name>yarn.scheduler.capacity.root.auto-queue-creation-v2.enabled</name>\n    \
        <value>true</value>\n  </property>\n</configuration>\n",
    ),
};

macro_rules! one_key_in {
    ($encoding:literal) => {
        Example::of(
            "capacity-scheduler",
            concat!(
                "<?xml version=\"1.0\" encoding=\"",
                $encoding,
                "\"?>\n<configuration>\n  <property>\n    <name>yarn.nodemanager.resource.memory-mb</name>\n    \
                <value>8192</value>\n  </property>\n</configuration>\n"
            ),
        )
    };
}

pub(crate) const FILE_AS_SAVED: Rule = Rule {
    id: "yarn/file-as-saved",
    summary: "The XML can be read here, but Hadoop may refuse a file that is saved like this.",
    explanation: "Hadoop decodes a file in the encoding that it declares, and takes nothing around the XML, such as a \
        prompt, a log's prefix or a browser's banner.",
    upstream: "Hadoop 3.5 Configuration",
    bad: one_key_in!("UTF-16"),
    good: one_key_in!("UTF-8"),
};

pub(crate) const CLASS: Rule = Rule {
    id: "yarn/class",
    summary: "A key names a class or policy that Hadoop does not have.",
    explanation: "The ResourceManager stops if it cannot load the class. A name without a package, or a near miss for one \
        of Hadoop's, is an error. Any other may be on your class path, so it is a warning.",
    upstream: "Hadoop 3.5 CapacitySchedulerConfiguration",
    bad: two_queues!("root.a.ordering-policy=FAIR"),
    good: two_queues!("root.a.ordering-policy=fair"),
};

pub(super) const ALLOCATION_LIMITS: Rule = Rule {
    id: "yarn/allocation-limits",
    summary: "The minimum allocation is not between 1 and the maximum.",
    explanation: "The scheduler checks this for memory and for vcores before it builds any queue.",
    upstream: "Hadoop 3.5 CapacitySchedulerConfigValidator",
    bad: two_queues!().given(r#"{"settings": {"yarn.scheduler.minimum-allocation-mb": "16384"}}"#),
    good: two_queues!().given(r#"{"settings": {"yarn.scheduler.minimum-allocation-mb": "2048"}}"#),
};

pub(super) const RESOURCE_TYPE: Rule = Rule {
    id: "yarn/resource-type",
    summary: "A custom resource type stops the ResourceManager.",
    explanation: "A type needs a well-formed name of its own, and the dominant calculator to count it.",
    upstream: "Hadoop 3.5 ResourceUtils, CapacityScheduler",
    bad: two_queues!().given(r#"{"settings": {"yarn.resource-types": "yarn.io/gpu"}}"#),
    good: two_queues!("resource-calculator=org.apache.hadoop.yarn.util.resource.DominantResourceCalculator")
        .given(r#"{"settings": {"yarn.resource-types": "yarn.io/gpu"}}"#),
};

pub(super) const CLUSTER_REPLY: Rule = Rule {
    id: "yarn/cluster-reply",
    summary: "The cluster is given as a reply that does not hold its size.",
    explanation: "Only the replies from /ws/v1/cluster/metrics and /ws/v1/cluster/nodes do. One from /scheduler-conf is \
        the input, or the previous configuration.",
    upstream: "",
    bad: two_queues!().given(r#"{"cluster": {"property": []}}"#),
    good: two_queues!().given(r#"{"cluster": {"clusterMetrics": {"totalMB": 102400, "totalVirtualCores": 100}}}"#),
};
