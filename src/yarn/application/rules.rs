use crate::report::{Example, Rule};

const NODES: &str = r#"{"cluster": [{"memory": 16384, "vCores": 8, "count": 3}], "settings": {}}"#;
const SMALL_QUEUE: &str = r#"{"cluster": [{"memory": 16384, "vCores": 8, "count": 3}], "settings": {
  "yarn.scheduler.capacity.root.queues": "etl,bi", "yarn.scheduler.capacity.root.bi.capacity": "90",
  "yarn.scheduler.capacity.root.etl.capacity": "10", "yarn.scheduler.capacity.root.etl.maximum-capacity": "10"}}"#;

const fn job(command: &'static str) -> Example {
    Example::of("application", command)
}

const FOUR_GIGABYTES: Example = job("spark-submit --master yarn --executor-memory 4g app.jar");

pub const TOO_LARGE: Rule = Rule {
    id: "yarn/application-too-large",
    summary: "A master or a container asks for more than the maximum allocation.",
    explanation: "The largest node caps that maximum, and a queue may lower it. It holds for vcores too, under either \
        calculator. Spark adds overhead to each heap, so 8g does not fit a maximum of 8192 MB.",
    upstream: "Hadoop 3.5 SchedulerUtils; Spark 4.3 Client",
    bad: job("spark-submit --master yarn --executor-memory 8g app.jar").given(NODES),
    good: job("spark-submit --master yarn --executor-memory 7g app.jar").given(NODES),
};

pub const QUEUE: Rule = Rule {
    id: "yarn/application-queue",
    summary: "An application's queue is missing, ambiguous, a parent, stopped, or admits no application.",
    explanation: "Only a running leaf takes applications, by its full path or by a short name that no other queue has. \
        An application that names none goes to the queue called default.",
    upstream: "Hadoop 3.5 CapacityScheduler, AbstractLeafQueue",
    bad: job("spark-submit --master yarn app.jar").given(SMALL_QUEUE),
    good: job("spark-submit --master yarn --queue bi app.jar").given(SMALL_QUEUE),
};

pub const NEVER_STARTS: Rule = Rule {
    id: "yarn/application-never-starts",
    summary: "An application's master fits no node, or is larger than its queue's maximum.",
    explanation: "The application is not refused. It stays in ACCEPTED for ever, even on an idle cluster.",
    upstream: "Hadoop 3.5 RegularContainerAllocator",
    bad: job("spark-submit --master yarn --deploy-mode cluster --queue etl --driver-memory 6g app.jar")
        .given(SMALL_QUEUE),
    good: job("spark-submit --master yarn --deploy-mode cluster --queue bi --driver-memory 6g app.jar")
        .given(SMALL_QUEUE),
};

pub const NO_ROOM: Rule = Rule {
    id: "yarn/application-no-room",
    summary: "Fewer containers run than an application asks for, or none.",
    explanation: "Each lies whole on one node, and counts with the master towards the queue's maximum and the user's \
        limit. The rest are not refused; they wait, and the job runs on without them.",
    upstream: "Hadoop 3.5 RegularContainerAllocator, AbstractLeafQueue",
    bad: job("spark-submit --master yarn --num-executors 6 --executor-memory 7g app.jar").given(NODES),
    good: job("spark-submit --master yarn --num-executors 6 --executor-memory 6g app.jar").given(NODES),
};

pub const CLUSTER_IN_USE: Rule = Rule {
    id: "yarn/cluster-in-use",
    summary: "The cluster's reply shows containers running.",
    explanation: "An application is judged as if it were alone. Beside others it may have to wait for them to end.",
    upstream: "",
    bad: FOUR_GIGABYTES
        .given(r#"{"cluster": {"clusterMetrics": {"totalMB": 49152, "totalVirtualCores": 24, "allocatedMB": 8192}}}"#),
    good: FOUR_GIGABYTES.given(NODES),
};

pub const NOT_COUNTED: Rule = Rule {
    id: "yarn/application-unknown",
    summary: "Something that bears on an application's verdict is not known or not counted.",
    explanation: "It may be a value that is only known at run time, a file that was not given, a node label, a \
        placement rule that chooses the queue, a vendor's defaults, or a limit on one user.",
    upstream: "",
    bad: job("spark-submit --master yarn --executor-memory $MEMORY app.jar"),
    good: job("spark-submit --master yarn --executor-memory $MEMORY app.jar").given(r#"{"env": {"MEMORY": "4g"}}"#),
};

pub const PROPERTY_VALUE: Rule = Rule {
    id: "yarn/job-property",
    summary: "Spark or MapReduce cannot read the value of a property.",
    explanation: "Spark's sizes are whole numbers with a unit, so 1.5g is written 1536m. MapReduce's have no unit.",
    upstream: "Spark 4.3 SparkSubmitArguments, JavaUtils; Hadoop 3.5 Configuration",
    bad: job("spark-submit --master yarn --executor-memory 1.5g app.jar"),
    good: job("spark-submit --master yarn --executor-memory 1536m app.jar"),
};

pub const SPARK_HEAP: Rule = Rule {
    id: "yarn/spark-heap",
    summary: "A driver's or an executor's heap is below 450 MB, or is given in a way that Spark or Java refuses.",
    explanation: "Spark sizes the container from a bare number as MB, and then reads the same number as bytes for the \
        heap. In client mode the driver's memory goes to Java as it is typed, so 2gb fails too.",
    upstream: "Spark 4.3 UnifiedMemoryManager, SparkSubmitCommandBuilder",
    bad: job("spark-submit --master yarn --executor-memory 4096 app.jar"),
    good: FOUR_GIGABYTES,
};

pub const SPARK_CONFLICT: Rule = Rule {
    id: "yarn/spark-conflict",
    summary: "Two of Spark's properties contradict each other.",
    explanation: "A task needs more than an executor has, off-heap memory has no size, a GPU has no discovery script, a \
        shell is in cluster mode, or dynamic allocation starts above its maximum or has no way to keep shuffle files.",
    upstream: "Spark 4.3 ResourceUtils, ExecutorAllocationManager, SparkSubmit",
    bad: job("spark-submit --master yarn --conf spark.task.cpus=4 app.jar"),
    good: job("spark-submit --master yarn --conf spark.task.cpus=4 --executor-cores 4 app.jar"),
};

pub const SPARK_OPTION: Rule = Rule {
    id: "yarn/spark-option",
    summary: "spark-submit has no such option, or an option lacks its value.",
    explanation: "It stops at once, and submits nothing.",
    upstream: "Spark 4.3 SparkSubmitOptionParser",
    bad: job("spark-submit --master yarn --executors-memory 4g app.jar"),
    good: FOUR_GIGABYTES,
};

pub const MISSPELT_PROPERTY: Rule = Rule {
    id: "yarn/job-property-misspelt",
    summary: "A job sets a property whose name is nearly that of one which sizes it.",
    explanation: "Spark and Hadoop take any name in silence, so the job runs with the default.",
    upstream: "Spark 4.3 SparkConf; Hadoop 3.5 Configuration",
    bad: job("spark-submit --master yarn --conf spark.executor.memoryoverhead=2g app.jar"),
    good: job("spark-submit --master yarn --conf spark.executor.memoryOverhead=2g app.jar"),
};

pub const IGNORED_OPTION: Rule = Rule {
    id: "yarn/option-too-late",
    summary: "An option comes after the point where Spark or Hadoop stops reading.",
    explanation: "The words after Spark's application, or after a MapReduce job's first argument, go to the program \
        itself. The job then runs with the defaults.",
    upstream: "Spark 4.3 SparkSubmitOptionParser; Hadoop 3.5 GenericOptionsParser",
    bad: job("spark-submit --master yarn app.jar --executor-memory 4g"),
    good: FOUR_GIGABYTES,
};
