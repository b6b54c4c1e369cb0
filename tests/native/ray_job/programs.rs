//! Programs with the status that each must get.

use super::nodes;
use crate::support::to_json;
use serde_json::{Value as Json, json};

/// What is wrong with the worst status of a program's reports, if it is not among those allowed.
fn miss(name: &str, program: &str, context: &Json, allowed: &[&str]) -> Option<String> {
    let report = to_json(&willitfit::check_all(program, context));
    let status = report["status"].as_str().unwrap();
    let messages = || {
        let problems =
            report["reports"].as_array().unwrap().iter().flat_map(|report| report["problems"].as_array().unwrap());
        problems.map(|problem| format!("\n    {}", problem["message"])).collect::<String>()
    };
    (!allowed.contains(&status)).then(|| format!("{name}: {status}, not {allowed:?}{}", messages()))
}

/// Each was run at least twice on Ray 2.61.0.
#[test]
fn recorded_programs_get_the_verdict_of_a_real_ray() {
    let cases = include_str!("recorded.jsonl").lines().map(|line| serde_json::from_str::<Json>(line).unwrap());
    let misses: Vec<String> = cases
        .filter_map(|case| {
            let allowed: Vec<&str> = case["status"].as_array().unwrap().iter().filter_map(Json::as_str).collect();
            miss(case["id"].as_str().unwrap(), case["program"].as_str().unwrap(), &case["context"], &allowed)
        })
        .collect();
    assert!(misses.is_empty(), "{}", misses.join("\n"));
}

/// The status and the context that a line such as `fits 4/1 2/0 NAME=1 -- --workers 2` stands for.
fn expectation(line: &str) -> (&str, Json) {
    let (own, args) = line.split_once(" -- ").unwrap_or((line, ""));
    let words: Vec<&str> = own.split_whitespace().collect();
    let sizes = words.iter().filter_map(|word| word.split_once('/'));
    let sizes: Vec<_> = sizes.map(|(cpus, gpus)| (cpus.parse().unwrap(), gpus.parse().unwrap())).collect();
    let env: Json = words.iter().filter_map(|word| word.split_once('=')).collect();
    (words[0], json!({"nodes": nodes(&sizes), "env": env, "args": args.split_whitespace().collect::<Json>()}))
}

/// These follow from the rules that the recorded programs show. They were worked out, not run.
#[test]
fn programs_in_other_styles_follow_the_same_rules() {
    let mut sections = include_str!("styles.txt").split("\n#### ");
    let (prelude, mut misses) = (sections.next().unwrap(), vec![]);
    for section in sections {
        let (name, body) = section.split_once('\n').unwrap();
        let expectations: Vec<&str> = body.lines().filter_map(|line| line.strip_prefix("#> ")).collect();
        assert!(!expectations.is_empty(), "{name} expects nothing");
        for line in expectations {
            let (status, context) = expectation(line);
            misses.extend(miss(&format!("{name} ({line})"), &format!("{prelude}\n{body}"), &context, &[status]));
        }
    }
    assert!(misses.is_empty(), "{}", misses.join("\n"));
}

#[test]
fn a_module_that_raises_before_it_binds_does_not_fit() {
    let module = "from ray import serve\nraise RuntimeError\n@serve.deployment\ndef model(): pass\napp = model.bind()";
    assert_eq!(miss("the module", module, &json!({"nodes": nodes(&[(4, 0)])}), &["unknown"]), None);
}
