//! Odd commands on odd clusters get an answer, and every suggestion for them keeps its promise.

use super::{KIND, status};
use crate::support::{check, fixed, seeded};
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::json;
use willitfit::Status;

const OPTIONS: [&str; 12] = [
    "--executor-memory ",
    "--executor-cores ",
    "--num-executors ",
    "--deploy-mode cluster --driver-memory ",
    "--queue ",
    "--conf spark.executor.memoryOverhead=",
    "--conf spark.executor.memoryOverheadFactor=",
    "--conf spark.memory.offHeap.enabled=true --conf spark.memory.offHeap.size=",
    "--conf spark.dynamicAllocation.enabled=true --conf spark.dynamicAllocation.maxExecutors=",
    "--conf spark.executor.resource.gpu.amount=",
    "--conf ",
    "",
];
const VALUES: [&str; 14] =
    ["0", "-1", "3", "40", "6g", "20g", "8191p", "2147483647", "1e99", "é", "''", "$X", "a", "\"\\"];
const AMOUNTS: [i64; 6] = [0, 1, 8, 16_384, 30_000, i32::MAX as i64];

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn any_command_gets_an_answer(
        options in prop::collection::vec((select(&OPTIONS[..]), select(&VALUES[..])), 0..3),
        nodes in prop::collection::vec((select(&AMOUNTS[..]), select(&AMOUNTS[..]), 0..4), 0..3),
        (calculator, trades) in (select(&["Default", "Dominant"][..]), any::<bool>()),
        (minimum, factor) in (select(&[1, 1000][..]), select(&["-1", "0", "0.3", "1", "1e30"][..])),
    ) {
        let options: Vec<_> = options.iter().map(|(option, value)| format!("{option}{value}")).collect();
        let text = format!("spark-submit --queue a {} app.py", options.join(" "));
        let nodes: Vec<_> = nodes.iter().map(|(memory, cores, count)| json!({"memory": memory, "vCores": cores, "count": count})).collect();
        let context = json!({"cluster": nodes, "settings": {
            "yarn.scheduler.minimum-allocation-mb": minimum,
            "yarn.scheduler.capacity.resource-calculator": format!("org.apache.hadoop.yarn.util.resource.{calculator}ResourceCalculator"),
            "yarn.scheduler.capacity.reservations-continue-look-all-nodes": trades,
            "yarn.scheduler.capacity.root.queues": "a,b",
            "yarn.scheduler.capacity.root.a.capacity": 30,
            "yarn.scheduler.capacity.root.a.user-limit-factor": factor,
            "yarn.scheduler.capacity.root.b.capacity": 70,
        }});
        let report = check(KIND, &text, context.clone());
        if status(&text, context.clone()) == Status::Fits {
            prop_assert_eq!(&report.outcome["running"][0], &report.outcome["asked"]);
        }
        for fix in willitfit::kind(KIND).unwrap().suggest(&text, &context) {
            if fix.source == "input" && fix.title.contains("gets all") {
                let after = check(KIND, fixed(&text, &fix), context.clone());
                prop_assert_eq!(&after.outcome["running"][0], &report.outcome["asked"]);
            }
        }
    }
}
