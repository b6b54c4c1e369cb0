//! Walks the rule table: every example does what it says, and every fix that it is offered removes its problem.

use crate::support::{Checked, check, fixed};
use serde_json::Value as Json;
use std::collections::HashSet;
use willitfit::{Example, Fix, Rule, rules};

fn context(example: Example) -> Json {
    serde_json::from_str(example.context).unwrap_or_else(|error| panic!("{}: {error}", example.context))
}

fn run(example: Example) -> Checked {
    check(example.kind, example.input, context(example))
}

fn count(report: &Checked, rule: &Rule) -> usize {
    report.problems.iter().filter(|problem| problem.rule == rule.id).count()
}

fn assert_each_rule(fault: impl Fn(&Rule) -> Option<String>) {
    let faults: Vec<_> = rules().filter_map(|rule| Some(format!("{}: {}", rule.id, fault(rule)?))).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn ids_are_unique_and_well_formed() {
    let mut seen = HashSet::new();
    for rule in rules() {
        let (area, name) = rule.id.split_once('/').unwrap();
        assert!(["input", "ray", "yarn"].contains(&area), "{}", rule.id);
        assert!(
            name.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-'),
            "{}",
            rule.id
        );
        assert!(rule.summary.ends_with('.') && rule.explanation.ends_with('.'), "{}", rule.id);
        assert!(seen.insert(rule.id), "{} is declared twice", rule.id);
    }
}

#[test]
fn each_bad_example_fires_its_rule_with_help() {
    assert_each_rule(|rule| {
        let report = run(rule.bad);
        let fires = report.problems.iter().any(|problem| problem.rule == rule.id && !problem.help.is_empty());
        (!fires).then(|| format!("only {:?}", report.rules()))
    });
}

#[test]
fn each_good_example_passes() {
    assert_each_rule(|rule| {
        let report = run(rule.good);
        (!report.ok || count(&report, rule) > 0).then(|| format!("{:?}", report.rules()))
    });
}

fn after(fix: &Fix, example: Example) -> Checked {
    let mut context = context(example);
    if fix.source == "input" {
        return check(example.kind, fixed(example.input, fix), context);
    }
    let part = &mut context[&*fix.source];
    *part = match part.as_str() {
        Some(text) => fixed(text, fix).into(),
        None => {
            let edits: Vec<_> = fix
                .edits
                .iter()
                .map(|edit| willitfit::Edit { within: Some(Default::default()), ..edit.clone() })
                .collect();
            serde_json::from_str(&willitfit::edit(&part.to_string(), &edits).unwrap()).unwrap()
        }
    };
    check(example.kind, example.input, context)
}

#[test]
fn each_fix_removes_its_problem() {
    assert_each_rule(|rule| {
        let before = run(rule.bad);
        let mut fixes =
            before.problems.iter().filter(|problem| problem.rule == rule.id).flat_map(|problem| &problem.fixes);
        let failing = fixes.find(|fix| {
            let report = after(fix, rule.bad);
            count(&report, rule) >= count(&before, rule) || report.rules().contains(&"input/syntax")
        });
        failing.map(|fix| fix.title.to_string())
    });
}

#[test]
fn typed_reports_serialize_as_the_package_gives_them() {
    use serde_json::json;
    use willitfit::yarn::Resource;

    let report = willitfit::check(&Resource::new(1024, 1), &Default::default());
    let verdict = json!({"status": "valid", "ok": true, "problems": [], "skipped": []});
    let mut expected = verdict.clone();
    expected["value"] = json!({"memory": 1024, "vCores": 1});
    assert_eq!(serde_json::to_value(&report).unwrap(), expected);

    let report = willitfit::check_list(&vec![Resource::new(2, 1), Resource::new(1, 1)], &Default::default());
    let mut expected = verdict;
    (expected["order"], expected["decidedBy"]) = (json!([1, 0]), json!(["memory"]));
    assert_eq!(serde_json::to_value(&report).unwrap(), expected);
}
