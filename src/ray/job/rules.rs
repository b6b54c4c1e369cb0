//! The rules of a whole job.

use crate::report::{Example, Rule};

const TWO_GPUS: &str = r#"{"nodes": [{"resources": {"CPU": 4, "GPU": 2}}]}"#;
const TWO_SMALL: &str = r#"{"nodes": [{"resources": {"CPU": 2}, "count": 2}]}"#;

/// A program that defines a class of actors, `Worker`, and goes on with these lines.
macro_rules! with_worker {
    ($nodes:expr, $($line:literal),+) => {
        Example::of(
            "ray-job",
            concat!(
                "import ray\n\n@ray.remote\nclass Worker:\n    def ping(self):\n        return 1\n\nray.init()\n",
                $($line, "\n"),+
            ),
        )
        .given($nodes)
    };
}

const TWO_WORKERS: Example = with_worker!(
    TWO_GPUS,
    "workers = [Worker.options(num_gpus=1).remote() for _ in range(2)]",
    "ray.get([worker.ping.remote() for worker in workers])"
);

pub const JOB_HANGS: Rule = Rule {
    id: "ray/job-hangs",
    summary: "A job waits for something that never has room, or for an actor that is never free.",
    explanation: "An actor holds its resources for life, a group until it is removed, and a task that waits keeps all \
        but its CPU. Ray raises no error for a request that has no room beside them, so whatever waits for it waits for ever.",
    upstream: "Ray 2.61, actor.py and cluster_resource_scheduler.cc",
    bad: with_worker!(
        TWO_GPUS,
        "workers = [Worker.options(num_gpus=1).remote() for _ in range(3)]",
        "ray.get([worker.ping.remote() for worker in workers])"
    ),
    good: TWO_WORKERS,
};

pub const JOB_MAY_HANG: Rule = Rule {
    id: "ray/job-may-hang",
    summary: "Whether a job gets on depends on an order, a tie or timing.",
    explanation: "Ray promises no order among unlike requests, and never moves what it has placed. Small things that \
        start first can break up the room that a large one needs.",
    upstream: "Ray 2.61, hybrid_scheduling_policy.cc and deployment_scheduler.py",
    bad: with_worker!(
        TWO_SMALL,
        "workers = [Worker.options(num_cpus=cpus).remote() for cpus in (2, 1, 1)]",
        "ray.get([worker.ping.remote() for worker in workers])"
    ),
    good: with_worker!(
        TWO_SMALL,
        "large = Worker.options(num_cpus=2).remote()",
        "ray.get(large.ping.remote())",
        "workers = [Worker.options(num_cpus=1).remote() for _ in range(2)]",
        "ray.get([worker.ping.remote() for worker in workers])"
    ),
};

pub const JOB_CRASHES: Rule = Rule {
    id: "ray/job-crashes",
    summary: "A job stops with an error.",
    explanation: "With the values that it is given, it makes a request that Ray or one of its libraries refuses, or \
        raises an error of its own, and nothing catches that.",
    upstream: "Ray 2.61, ray_option_utils.py and util/placement_group.py",
    bad: with_worker!(TWO_GPUS, "ray.get(Worker.options(num_gpus=3 / 2).remote().ping.remote())"),
    good: TWO_WORKERS,
};

pub const NEVER_STARTS: Rule = Rule {
    id: "ray/never-starts",
    summary: "A job asks for something that has no room, and does not wait for it.",
    explanation: "The job still finishes, but the first call that waits for it will hang.",
    upstream: "Ray 2.61, _private/worker.py",
    bad: with_worker!(
        TWO_GPUS,
        "primary = Worker.options(num_gpus=2).remote()",
        "ray.get(primary.ping.remote())",
        "standby = Worker.options(num_gpus=2).remote()"
    ),
    good: TWO_WORKERS,
};

pub const JOB_UNCOUNTED: Rule = Rule {
    id: "ray/job-uncounted",
    summary: "A job hands over to code that may ask Ray for more.",
    explanation: "A module that was not given, or a library that starts Ray work of its own, is not followed. What was \
        counted can prove that the job fails, but not that it fits.",
    upstream: "",
    bad: with_worker!(TWO_GPUS, "import training", "training.run(Worker.options(num_gpus=1).remote())"),
    good: TWO_WORKERS,
};

pub const JOB_VALUE_MISSING: Rule = Rule {
    id: "ray/job-value-missing",
    summary: "What a job asks for depends on a value that is only known at run time.",
    explanation: "Supply it among the context's `values`, under the name that the message gives.",
    upstream: "",
    bad: with_worker!(
        TWO_GPUS,
        "count = int(open('count.txt').read())",
        "workers = [Worker.options(num_gpus=1).remote() for _ in range(count)]",
        "ray.get([worker.ping.remote() for worker in workers])"
    ),
    good: TWO_WORKERS,
};

pub const RULES: &[Rule] = &[JOB_HANGS, JOB_MAY_HANG, JOB_CRASHES, NEVER_STARTS, JOB_UNCOUNTED, JOB_VALUE_MISSING];
