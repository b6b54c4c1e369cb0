//! How Spark 4.3 turns its properties into a master and executors, and what it refuses on the way.

use super::job::{Failure, Growth, Job, Request};
use super::outcome::MemoryTerm;
use super::properties::{Properties, PropertyReader};
use super::rules::{NOT_COUNTED, SPARK_CONFLICT, SPARK_HEAP};
use super::size::{self, MB, Size};
use super::submission::{Framework, SparkProgram};
use crate::check::Checker;
use crate::report::Effect;
use crate::report::wording::{Counted, Named, Numeral, Quoted};
use crate::yarn::model::Resource;
use crate::yarn::settings::java;

pub const MASTER: &str = Framework::Spark(SparkProgram::Jar).cluster_key();
pub const DEPLOY_MODE: &str = "spark.submit.deployMode";
pub const QUEUE: &str = Framework::Spark(SparkProgram::Jar).queue_key();
pub const DRIVER_MEMORY: &str = "spark.driver.memory";
pub const DRIVER_CORES: &str = "spark.driver.cores";
pub const EXECUTOR_MEMORY: &str = "spark.executor.memory";
pub const EXECUTOR_CORES: &str = "spark.executor.cores";
pub const INSTANCES: &str = "spark.executor.instances";
/// What the keys of the master in client mode have after `spark.`.
const CLIENT_MASTER: &str = "yarn.am";
const DYNAMIC: &str = "spark.dynamicAllocation.enabled";
const OFF_HEAP_SIZE: &str = "spark.memory.offHeap.size";
const PYSPARK_MEMORY: &str = "spark.executor.pyspark.memory";
/// What Spark calls a device, the key that gives its name in YARN, and the name that it has otherwise.
const DEVICES: [(&str, &str, &str); 2] = [
    ("gpu", "spark.yarn.resourceGpuDeviceName", "yarn.io/gpu"),
    ("fpga", "spark.yarn.resourceFpgaDeviceName", "yarn.io/fpga"),
];

pub const DEFAULT_MEMORY: i64 = 1024;
const DEFAULT_EXECUTORS: i32 = 2;
const OVERHEAD_FACTOR: f64 = 0.1;
const LEAST_OVERHEAD: i64 = 384;
/// Spark sets 300 MB of a heap aside, and wants half as much again.
pub const LEAST_HEAP: i64 = 450;

/// Whether a property still counts when the job's own code sets it. By then the driver runs, and in cluster mode
/// the application has been submitted.
pub fn is_read_late(key: &str, is_cluster_mode: bool) -> bool {
    let is_submitted =
        is_cluster_mode && (key == QUEUE || key.starts_with("spark.driver.") || key.starts_with("spark.yarn.driver."));
    !is_submitted && key != DRIVER_MEMORY && key != DEPLOY_MODE
}

pub fn job<'a>(properties: &Properties<'a>, program: SparkProgram, cx: &mut Checker) -> Job<'a> {
    let mut spark = Spark { read: PropertyReader::new(properties, "Spark", cx), is_cluster_mode: false, failure: None };
    let queue = spark.read.queue(QUEUE);
    spark.read_mode(program);
    let master = spark.master();
    let executor = spark.executor(program);
    spark.check_tasks(&executor);
    spark.check_java_options();
    spark.check_discovery();
    let (asked, asked_key, growth) = spark.count();
    let Spark { mut read, failure, .. } = spark;
    read.report_slips();
    let labels = ["spark.yarn.executor.nodeLabelExpression", "spark.yarn.am.nodeLabelExpression"];
    Job {
        queue,
        queue_place: properties.written_at(QUEUE),
        master,
        asked_place: properties.place(asked_key),
        growth,
        checks_memory_first: true,
        label_place: labels
            .iter()
            .filter(|key| properties.text(key) != Some(""))
            .find_map(|key| properties.written_at(key)),
        failure: if read.has_unreadable { Some(Failure::BeforeSubmission) } else { failure },
        inputs: read.inputs(),
        is_sized: !read.has_unreadable && !read.has_unknown,
        ..Job::new(properties.whole, executor, asked)
    }
}

struct Spark<'r, 'a, 'c> {
    read: PropertyReader<'r, 'a, 'c>,
    is_cluster_mode: bool,
    failure: Option<Failure>,
}

impl<'a> Spark<'_, 'a, '_> {
    /// Notes that the job dies at this point, and gives the effect for its problem.
    fn dies(&mut self, when: Failure) -> Effect {
        self.failure = Some(self.failure.map_or(when, |earlier| earlier.min(when)));
        if when == Failure::BeforeSubmission { Effect::Rejects } else { Effect::Crashes }
    }

    /// The driver makes some checks, and in cluster mode it runs in the master.
    fn dies_in_driver(&mut self) -> Effect {
        self.dies(if self.is_cluster_mode { Failure::AfterMasterStarts } else { Failure::BeforeSubmission })
    }

    fn read_mode(&mut self, program: SparkProgram) {
        let needed = "yarn, and choose the mode with --deploy-mode, as Spark has needed since 3.0";
        self.read.parsed(MASTER, needed, |master| (master == "yarn").then_some(()), |_| None);
        self.read.note_default(DEPLOY_MODE, "client");
        let parse = |mode: &str| ["client", "cluster"].contains(&mode).then_some(mode == "cluster");
        let lowered = |mode: &str| Some(mode.to_lowercase()).filter(|mode| parse(mode).is_some());
        self.is_cluster_mode = self.read.parsed(DEPLOY_MODE, "client or cluster", parse, lowered).unwrap_or(false);
        if self.is_cluster_mode && matches!(program, SparkProgram::Shell | SparkProgram::PythonShell) {
            let message = "A shell is its own driver, so it cannot run in cluster mode.";
            let problem = SPARK_CONFLICT.problem(self.dies(Failure::BeforeSubmission), message, "Use client mode.");
            self.read.report_with(DEPLOY_MODE, problem, Some("client".into()));
        }
    }

    /// In whole MB.
    fn megabytes(&mut self, key: &str, bare_unit: i64) -> Option<i64> {
        let needed = "a whole number and a unit, such as 4g or 1536m";
        Some(self.read.parsed(key, needed, |text| size::bytes(text, bare_unit), size::respelt)? / MB)
    }

    fn term(&mut self, name: &'static str, key: &str, memory: i64) -> MemoryTerm {
        self.read.note_default(key, Size(memory));
        MemoryTerm { name, memory, key: key.into(), is_default: !self.read.properties.has(key) }
    }

    /// `role` is `executor`, `driver` or `yarn.am`.
    fn overhead(&mut self, role: &str, memory: i64) -> MemoryTerm {
        let [key, old_key] = [format!("spark.{role}.memoryOverhead"), format!("spark.yarn.{role}.memoryOverhead")];
        let key = if !self.read.properties.has(&key) && self.read.properties.has(&old_key) { old_key } else { key };
        let overhead = self.megabytes(&key, MB).unwrap_or_else(|| {
            if role == CLIENT_MASTER {
                return ((memory as f64 * OVERHEAD_FACTOR) as i64).max(LEAST_OVERHEAD);
            }
            let factor = self.read.positive(&format!("spark.{role}.memoryOverheadFactor")).unwrap_or(OVERHEAD_FACTOR);
            let least = self.megabytes(&format!("spark.{role}.minMemoryOverhead"), MB).unwrap_or(LEAST_OVERHEAD);
            ((memory as f64 * factor) as i64).max(least)
        });
        self.term("overhead", &key, overhead)
    }

    /// A request whose memory is the sum of `terms`, with the cores and other resources of a role.
    fn request(&mut self, name: &'static str, role: &str, terms: Vec<MemoryTerm>) -> Request<'a> {
        let properties = self.read.properties;
        let cores_key = format!("spark.{role}.cores");
        self.read.note_default(&cores_key, 1);
        let memory = terms.iter().fold(0_i64, |sum, term| sum.saturating_add(term.memory));
        let mut size = Resource::new(memory, self.read.whole(&cores_key, 1).unwrap_or(1));
        let mut others_place = properties.whole;
        let own_prefix = format!("spark.yarn.{}.resource.", role.trim_start_matches("yarn."));
        let own =
            properties.names_between(&own_prefix, ".amount").map(|name| (format!("{own_prefix}{name}.amount"), name));
        let devices = DEVICES.map(|(device, renaming_key, name)| {
            (format!("spark.{role}.resource.{device}.amount"), properties.text(renaming_key).unwrap_or(name))
        });
        for (key, name) in own.chain(devices) {
            if let Some(amount @ 1..) = self.read.amount(&key) {
                size = size.with(name, amount.into());
                others_place = properties.place(&key);
            }
        }
        let memory_place = terms.iter().find_map(|term| properties.written_at(&term.key)).unwrap_or(properties.whole);
        Request { name, size, terms, places: [memory_place, properties.place(&cores_key), others_place] }
    }

    fn master(&mut self) -> Option<Request<'a>> {
        let driver_memory = self.megabytes(DRIVER_MEMORY, MB);
        if let Some(megabytes) = driver_memory {
            self.check_driver_heap(megabytes);
        }
        if !self.is_cluster_mode {
            // It is checked even where it is not used.
            self.read.whole(DRIVER_CORES, 1);
        }
        let (name, role, key, memory) = if self.is_cluster_mode {
            ("driver", "driver", DRIVER_MEMORY, driver_memory.unwrap_or(DEFAULT_MEMORY))
        } else if self.read.switch("spark.yarn.unmanagedAM.enabled") == Some(true) {
            return None;
        } else {
            ("master", CLIENT_MASTER, "spark.yarn.am.memory", self.megabytes("spark.yarn.am.memory", MB).unwrap_or(512))
        };
        let terms = vec![self.term("memory", key, memory), self.overhead(role, memory)];
        Some(self.request(name, role, terms))
    }

    /// In client mode the value goes to Java as it is typed.
    fn check_driver_heap(&mut self, megabytes: i64) {
        let text = self.read.properties.text(DRIVER_MEMORY).unwrap_or_default().trim();
        match if self.is_cluster_mode { Some(megabytes * MB) } else { size::heap_bytes(text) } {
            Some(bytes) => self.check_heap(DRIVER_MEMORY, bytes, megabytes),
            None => {
                let message = format!("In client mode {} goes to Java's -Xmx, which cannot read it.", Quoted(text));
                let problem = SPARK_HEAP.problem(self.dies_in_driver(), message, "Use one of the units k, m, g and t.");
                self.read.report_with(DRIVER_MEMORY, problem, size::respelt(text));
            }
        }
    }

    /// `bytes` is what the heap comes to, and `megabytes` what the container is sized for.
    fn check_heap(&mut self, key: &str, bytes: i64, megabytes: i64) {
        if bytes >= LEAST_HEAP * MB {
            return;
        }
        let text = Quoted(self.read.properties.text(key).unwrap_or_default());
        let (message, help, better) = if megabytes > bytes / MB {
            let message = format!("{key} is {text}, which is read as bytes, and Spark needs {LEAST_HEAP} MB.");
            (message, "Give it a unit.", Some(megabytes).filter(|&megabytes| megabytes >= LEAST_HEAP))
        } else {
            (format!("{key} is {text}, and Spark needs {LEAST_HEAP} MB."), "Ask for more.", Some(512))
        };
        let problem = SPARK_HEAP.problem(self.dies_in_driver(), message, help);
        self.read.report_with(key, problem, better.map(|megabytes| Size(megabytes).to_string()));
    }

    fn executor(&mut self, program: SparkProgram) -> Request<'a> {
        let memory = self.megabytes(EXECUTOR_MEMORY, MB).unwrap_or(DEFAULT_MEMORY);
        if let Some(bytes) = self.read.properties.text(EXECUTOR_MEMORY).and_then(|text| size::bytes(text.trim(), 1)) {
            self.check_heap(EXECUTOR_MEMORY, bytes, memory);
        }
        let mut terms = vec![self.term("memory", EXECUTOR_MEMORY, memory), self.overhead("executor", memory)];
        terms.extend(self.off_heap());
        if program == SparkProgram::Unknown && self.read.properties.has(PYSPARK_MEMORY) {
            self.read.has_unknown = true;
            let message = format!("{PYSPARK_MEMORY} counts only for Python, and the application's name is not known.");
            let help = "Give the name in values or env (--set or --env on the command line).";
            self.read.report(PYSPARK_MEMORY, NOT_COUNTED.problem(Effect::Unknown, message, help));
        } else if matches!(program, SparkProgram::Python | SparkProgram::PythonShell)
            && let Some(memory) = self.megabytes(PYSPARK_MEMORY, MB)
        {
            terms.push(self.term("PySpark memory", PYSPARK_MEMORY, memory));
        }
        self.request("executor", "executor", terms)
    }

    fn off_heap(&mut self) -> Option<MemoryTerm> {
        const ENABLED: &str = "spark.memory.offHeap.enabled";
        self.read.switch(ENABLED).filter(|&is_enabled| is_enabled)?;
        let is_set = self.read.properties.has(OFF_HEAP_SIZE);
        let memory = if is_set { self.megabytes(OFF_HEAP_SIZE, 1)? } else { 0 };
        if memory == 0 {
            let message = format!("Off-heap memory is enabled, and {OFF_HEAP_SIZE} is less than 1 MB.");
            let help = "Set it, with a unit: here a bare number means bytes.";
            let problem = SPARK_CONFLICT.problem(self.dies(Failure::BeforeSubmission), message, help);
            let better = self.read.properties.text(OFF_HEAP_SIZE).and_then(size::respelt);
            self.read.report_with(if is_set { OFF_HEAP_SIZE } else { ENABLED }, problem, better);
        }
        Some(self.term("off-heap memory", OFF_HEAP_SIZE, memory))
    }

    fn check_java_options(&mut self) {
        for role in ["driver", "executor"] {
            let key = format!("spark.{role}.extraJavaOptions");
            if self.read.properties.text(&key).is_some_and(|options| options.contains("-Xmx")) {
                let effect =
                    if role == "driver" { self.dies(Failure::BeforeSubmission) } else { self.dies_in_driver() };
                let message = format!("Spark sets the heap itself, and refuses -Xmx in {key}.");
                self.read
                    .report(&key, SPARK_HEAP.problem(effect, message, format!("Set spark.{role}.memory instead.")));
            }
        }
    }

    /// YARN grants a device, but does not tell the executor which one it is.
    fn check_discovery(&mut self) {
        let properties = self.read.properties;
        for name in properties.names_between("spark.executor.resource.", ".amount") {
            let [key, script] =
                ["amount", "discoveryScript"].map(|end| format!("spark.executor.resource.{name}.{end}"));
            let is_found = properties.has(&script) || properties.has("spark.resources.discoveryPlugin");
            if !is_found && properties.text(&key).and_then(java::parse_int) > Some(0) {
                let message =
                    format!("Nothing here tells an executor which {} it has, and it stops without that.", Named(name));
                let help = format!("Set {}, unless the cluster's defaults do.", Named(&script));
                self.read.report(&key, SPARK_CONFLICT.problem(Effect::None, message, help));
            }
        }
    }

    /// A task has to fit in an executor.
    fn check_tasks(&mut self, executor: &Request) {
        let properties = self.read.properties;
        let mut needs = vec![("spark.task.cpus".to_owned(), "core", Some(f64::from(executor.size.v_cores)))];
        for name in properties.names_between("spark.task.resource.", ".amount") {
            let key = format!("spark.executor.resource.{name}.amount");
            let has =
                if properties.has(&key) { properties.text(&key).and_then(|text| text.parse().ok()) } else { Some(0.0) };
            needs.push((format!("spark.task.resource.{name}.amount"), name, has));
        }
        for (key, name, has) in needs {
            let parse = |text: &str| text.parse::<f64>().ok().filter(|number| number.is_finite());
            if let Some((needed, has)) = self.read.parsed(&key, "a number", parse, |_| None).zip(has)
                && needed > has
                && !self.read.has_unknown
            {
                let needed = Counted(Numeral(needed), &Named(name).to_string()).to_string();
                let message = format!("A task needs {needed}, and an executor has {}.", Numeral(has));
                let problem =
                    SPARK_CONFLICT.problem(self.dies_in_driver(), message, "Give each executor at least that.");
                self.read.report(&key, problem);
            }
        }
    }

    /// How many executors it asks for at first, the key that says so, and how that goes on.
    fn count(&mut self) -> (i32, &'static str, Growth) {
        const MOST: &str = "spark.dynamicAllocation.maxExecutors";
        if self.read.switch(DYNAMIC) != Some(true) {
            self.read.note_default(INSTANCES, DEFAULT_EXECUTORS);
            return (self.read.whole(INSTANCES, 1).unwrap_or(DEFAULT_EXECUTORS), INSTANCES, Growth::Fixed);
        }
        let keys = ["spark.dynamicAllocation.minExecutors", "spark.dynamicAllocation.initialExecutors", INSTANCES];
        let starts = keys.into_iter().filter_map(|key| Some((self.read.whole(key, 0)?, key)));
        let (asked, key) = starts.max().unwrap_or((0, DYNAMIC));
        let most = self.read.whole(MOST, 0);
        if let Some(most) = most.filter(|&most| most < asked.max(1)) {
            let effect = if most < asked { self.dies_in_driver() } else { self.dies(Failure::AfterMasterStarts) };
            let message =
                format!("{MOST} is {most}, and the job needs {} to start.", Counted(asked.max(1), "executor"));
            let problem = SPARK_CONFLICT.problem(effect, message, "Raise it, or start with fewer.");
            self.read.report_with(MOST, problem, Some(asked.max(1).to_string()));
        }
        self.check_shuffle();
        (asked, key, Growth::Dynamic(most))
    }

    /// Dynamic allocation needs some way to keep the shuffle files of an executor that it gives back.
    fn check_shuffle(&mut self) {
        const TRACKING: &str = "spark.dynamicAllocation.shuffleTracking.enabled";
        if self.read.switch(TRACKING) != Some(false) {
            return;
        }
        let mut is_on = |key| self.read.switch(key) == Some(true);
        let has_other_way = is_on("spark.shuffle.service.enabled")
            || (is_on("spark.decommission.enabled") && is_on("spark.storage.decommission.shuffleBlocks.enabled"))
            || self.read.properties.has("spark.shuffle.sort.io.plugin.class");
        if !has_other_way && !self.read.has_unknown {
            let message = "Dynamic allocation is on, with neither shuffle tracking nor a shuffle service.";
            let help = "Turn on this, or spark.shuffle.service.enabled.";
            let problem = SPARK_CONFLICT.problem(self.dies(Failure::AfterMasterStarts), message, help);
            self.read.report_with(TRACKING, problem, Some("true".into()));
        }
    }
}
