//! Why the demands in `ray status` wait.

use crate::support::check;
use serde_json::json;
use willitfit::{Status, check_all};

/// A status of a head with no CPU, and two nodes of 4 CPUs and 2 GPUs with so many GPUs in use.
fn verbose(demand: &str, [first, second]: [u32; 2]) -> String {
    let node =
        |name, used| format!("Node: {name}\n Usage:\n  0.0/4.0 CPU\n  {used}.0/2.0 GPU\n  0B/9.00GiB memory\n\n");
    let head = "Node: head\n Usage:\n  0B/9.00GiB memory\n\n";
    format!("{}\n{head}{}{}", totals(demand, first + second), node("a", first), node("b", second))
}

fn totals(demand: &str, used: u32) -> String {
    format!("Resources\n-----\nTotal Usage:\n 0.0/8.0 CPU\n {used}.0/4.0 GPU\n\nPending Demands:\n {demand}\n")
}

/// The status, and the message and help of each problem.
fn explained(text: &str) -> (Status, Vec<String>) {
    let kind = willitfit::kind(willitfit::find(text)[0].kind).unwrap();
    let problems = kind.check(text, &json!({})).verdict.problems;
    let words = problems.iter().flat_map(|problem| [problem.message.to_string(), problem.help.to_string()]);
    (check_all(text, &json!({})).status, words.collect())
}

const FOUR_GPUS: &str = "{'GPU': 1.0} * 4 (PACK): 1+ pending placement groups";

#[test]
fn says_what_is_short_and_where_it_is_in_use() {
    let short = "This needs 4 GPU, and the cluster has 3 GPU free, so it is 1 GPU short.";
    let help = "Free 1 GPU by ending other work, ask for at most 3 GPU, or add a node.".to_owned();
    assert_eq!(explained(&totals(FOUR_GPUS, 1)), (Status::Waits, vec![short.into(), help.clone()]));
    assert_eq!(
        explained(&verbose(FOUR_GPUS, [0, 1])),
        (Status::Waits, vec![format!("{short} In use: 1 GPU on b."), help])
    );
}

#[test]
fn says_when_what_is_free_is_on_different_nodes() {
    let (status, words) = explained(&verbose("{'CPU': 1.0, 'GPU': 2.0}: 1+ pending tasks/actors", [1, 1]));
    let message =
        "This needs 1 CPU and 2 GPU on one node, and no node has that free. Free now: 1 GPU on a and 1 GPU on b.";
    assert_eq!((status, &*words[0]), (Status::Waits, message));

    let (_, words) = explained(&verbose("{'GPU': 1.0} * 2 (STRICT_SPREAD): 1+ pending placement groups", [0, 2]));
    assert_eq!(
        words,
        ["STRICT_SPREAD needs 2 nodes with 1 GPU free, and is 1 short.", "Free 1 GPU on b, use SPREAD, or add nodes."]
    );
}

#[test]
fn a_demand_that_is_pending_never_fits() {
    for (demand, words) in [
        ("{'GPU': 1.0}: 2+ pending tasks/actors (2+ using placement groups)", "This waits for 1 GPU in a bundle"),
        ("{'GPU': 1.0}: 3+ pending tasks/actors (2+ using placement groups)", "Some of these wait"),
        ("{'node:__internal_implicit_resource_app:M': 0.5}: 1+ pending tasks/actors", "does not yet have 2 replicas"),
        ("{'GPU': 1.0}: 1+ pending tasks/actors", "The nodes have room for this"),
        (FOUR_GPUS, "The nodes have room for this"),
    ] {
        let (status, said) = explained(&verbose(demand, [0, 0]));
        assert_eq!((status, said.len(), said[0].contains(words)), (Status::Waits, 2, true), "{said:?}");
    }
    let elsewhere = check("placement-group", verbose(FOUR_GPUS, [2, 2]), json!({"nodes": [{"resources": {"GPU": 4}}]}));
    assert_eq!(elsewhere.problems, []);
}

#[test]
fn a_logs_prefix_changes_nothing() {
    for clean in [verbose(FOUR_GPUS, [1, 0]), totals("{'GPU': 1.0}: 1+ pending tasks/actors", 4)] {
        for prefix in [
            "[pod/head/autoscaler] ",
            "2027/03/01 10:00:00,123\tINFO monitor.py:9 -- ",
            "head-1  | ",
            "> ",
            "(raylet) ",
        ] {
            let logged: String = clean.lines().map(|line| format!("{prefix}{line}\r\n")).collect();
            assert_eq!(explained(&logged), explained(&clean), "{logged}");
        }
    }
}

#[test]
fn no_break_spaces_are_named() {
    let (status, words) = explained(&totals(FOUR_GPUS, 1).replace(' ', "\u{a0}"));
    assert_eq!((status, &*words[0]), (Status::Fails, "This line has no-break spaces where Ray prints spaces."));
}

#[test]
fn reads_the_older_autoscalers_defaultdict() {
    let line =
        "No available node types can fulfill resource request defaultdict(<class 'float'>, {'GPU': 8.0}). Add some.";
    assert_eq!(check("call-options", line, json!({})).value["resources"], json!({"CPU": 0, "GPU": 8}));
}
