//! `fix` does no harm.

use crate::support::{seeded, to_json};
use prop::sample::select;
use proptest::prelude::*;
use serde_json::{Value as Json, json};
use willitfit::{check_all, fix};

/// Lines of Python in which `§` stands for a number of their own. The first of each list needs no fix.
const CALLS: [&str; 9] = [
    "f§.options(num_gpus=1).remote()  # note §",
    "f§.options(numGpus=1).remote()  # note §",
    "f§.options(resources={'GPU': 1}).remote()  # note §",
    "f§.options(resources={'gpu': 1, 'disk': 2}, NUM_CPUS=2).remote()",
    "f§.options(\n    resources={\n        'CPU': 2,  # note §\n        'disk': 1,\n    },\n).remote()",
    "f§.options(\n    # note §\n    resources={'GPU': 1},  # end §\n    num_cpus=1,\n).remote()",
    "@ray.remote(Num_Gpus=1)  # note §\ndef f§(): pass",
    "if x§: placement_group([{'CPU': 1}] * 2, strategy='pack')  # note §",
    "if x§: placement_group([\n    {'gpu': 1},  # note §\n    {'CPU': 1},\n], strategy='strict-spread')",
];

/// Each changes its meaning under some likely fix, so `fix` must leave it as it is.
const TRAPS: [&str; 6] = [
    "R§ = {'GPU': 1}\nf.options(resources=R§).remote()\ng.options(resources=R§).remote()",
    "O§ = {'numCpus': 1}\nn = O§['numCpus']\nf.options(**O§).remote()",
    "S§ = 'pack'\nprint(S§)\nif x§: placement_group([{'CPU': 1}], strategy=S§)",
    "f§.options(memory_gb=8).remote()",
    "f§.options(num_tpus=4).remote()",
    "A§.options(lifetime='attached').remote()",
];

const DEPLOYMENTS: [&str; 4] = [
    "- name: d§  # note §\n  ray_actor_options: {num_cpus: 1}",
    "- name: d§\n  # note §\n  placement_group_bundles: [{CPU: 1}]\n  placement_group_strategy: pack  # end §",
    "- name: d§\n  ray_actor_options:\n    numGpus: 1  # note §\n    num_cpus: 1",
    "- name: d§\n  ray_actor_options:\n    resources:  # note §\n      GPU: 1  # end §",
];

fn numbered(parts: Vec<&str>) -> Vec<String> {
    parts.iter().enumerate().map(|(number, part)| part.replace('§', &format!("{number}x")) + "\n").collect()
}

fn script() -> impl Strategy<Value = String> {
    let parts = prop::collection::vec(prop_oneof![3 => select(&CALLS[..]), 1 => select(&TRAPS[..])], 1..7);
    parts.prop_map(|parts| format!("import ray\n{}", numbered(parts).concat()))
}

fn config() -> impl Strategy<Value = String> {
    let parts = prop::collection::vec(select(&DEPLOYMENTS[..]), 1..6);
    parts.prop_map(|parts| format!("deployments:\n{}", numbered(parts).concat()))
}

fn any_text() -> impl Strategy<Value = String> {
    (prop_oneof![script(), config()], select(&["\n", "\r\n"][..])).prop_map(|(text, end)| text.replace('\n', end))
}

fn comments(text: &str) -> Vec<&str> {
    let mut comments: Vec<_> = text.split('#').skip(1).map(|rest| rest.lines().next().unwrap().trim()).collect();
    comments.sort();
    comments
}

/// What each request says, where it has no problem.
fn sound_requests(text: &str) -> Vec<(Option<u32>, Json)> {
    let reports = check_all(text, &json!({})).reports.into_iter().filter(|report| !report.is_job());
    reports.filter(|it| it.verdict.problems.is_empty()).map(|it| (it.index, to_json(&it.value))).collect()
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn it_settles_with_no_safe_fix_left(text in any_text()) {
        let fixed = fix(&text, &json!({}));
        let problems = check_all(&fixed.text, &json!({})).reports.into_iter().flat_map(|report| report.verdict.problems);
        for problem in problems {
            prop_assert!(problem.rule != "input/syntax" && problem.fixes.iter().all(|fix| !fix.safe), "{}", fixed.text);
        }
        prop_assert_eq!(fixed.applied.is_empty(), fixed.text == text);
    }

    #[test]
    fn it_keeps_every_comment(text in any_text()) {
        let fixed = fix(&text, &json!({})).text;
        prop_assert_eq!(comments(&fixed), comments(&text), "{}", fixed);
    }

    #[test]
    fn it_changes_no_request_that_had_no_problem(text in any_text()) {
        let after = sound_requests(&fix(&text, &json!({})).text);
        for request in sound_requests(&text) {
            prop_assert!(after.contains(&request), "{:?}", request);
        }
    }

    #[test]
    fn it_leaves_shared_text_and_guesses_alone(call in select(&CALLS[..]), trap in select(&TRAPS[..])) {
        let parts = numbered(vec![call, trap, call]);
        let fixed = fix(&format!("import ray\n{}", parts.concat()), &json!({})).text;
        prop_assert!(fixed.contains(&parts[1]), "{}", fixed);
    }
}

#[test]
fn it_leaves_an_anchor_that_something_else_uses() {
    let text = "deployments:\n- name: a\n  placement_group_bundles: [{CPU: 1}]\n  placement_group_strategy: &s pack\n  \
                user_config: {mode: *s}\n";
    assert_eq!(fix(text, &json!({})).text, text);
}

#[test]
fn it_mends_the_syntax_and_then_what_that_hid() {
    let fixed = fix(r#"{"memory": "1024", "vcores": 1,}"#, &json!({}));
    assert_eq!(fixed.text, r#"{"memory": 1024, "vCores": 1}"#);
    assert_eq!((fixed.applied.len(), fixed.applied[0].rule), (3, "input/syntax"));
}
