use super::findings;
use crate::support::{check, fixed};
use serde_json::{Value as Json, json};

/// The findings for two plain bundles with these options.
fn with(options: &Json, api: &str) -> Vec<String> {
    let mut group = options.clone();
    group["bundles"] = json!([{"CPU": 1}, {"CPU": 1}]);
    findings(&check("placement-group", group, json!({ "api": api })))
}

#[test]
fn python_options() {
    let id = "ab".repeat(28);
    let gb200 = json!({"ray.io/accelerator-type": "GB200"});
    for options in [
        json!({"strategy": null, "lifetime": "detached", "topologyStrategy": {}}),
        json!({"topologyStrategy": {"rack": "STRICT_PACK", "ray.io/node-id": "STRICT_SPREAD"}}),
        json!({"strategy": "STRICT_PACK", "softTargetNodeId": id}),
        json!({"bundleLabelSelector": [gb200, gb200]}),
    ] {
        assert_eq!(with(&options, "python"), [""; 0], "{options}");
    }
    for (options, rule) in [
        (json!({"name": null}), "input/type"),
        (json!({"lifetime": "non_detached"}), "input/choice"),
        (json!({"strategy": "UNRECOGNIZED"}), "input/choice"),
        (json!({"strategy": "PACK", "topologyStrategy": {}}), "ray/strategy"),
        (json!({"softTargetNodeId": id}), "ray/strategy"),
        (json!({"strategy": "STRICT_PACK", "softTargetNodeId": "ab"}), "ray/strategy"),
        (json!({"topologyStrategy": {"rack": "PACK"}}), "ray/topology"),
        (json!({"topologyStrategy": {"": "STRICT_PACK"}}), "ray/topology"),
        (json!({"topologyStrategy": {"rack": "STRICT_PACK", "zone": "STRICT_PACK"}}), "ray/topology"),
        (json!({"bundleLabelSelector": []}), "ray/selector-list"),
        (json!({"bundleLabelSelector": [gb200, {}]}), "ray/selector-list"),
    ] {
        assert_eq!(with(&options, "python"), [format!("{rule} rejects")], "{options}");
    }
}

#[test]
fn java_options() {
    assert_eq!(with(&json!({"strategy": "PACK", "name": null}), "java"), [""; 0]);
    assert_eq!(with(&json!({}), "java"), ["ray/strategy rejects"]);
    assert_eq!(with(&json!({"strategy": "UNRECOGNIZED"}), "java"), ["ray/strategy changes"]);
    assert_eq!(with(&json!({"strategy": "PACK", "bundleLabelSelector": [{}, {}]}), "java"), ["ray/other-api rejects"]);
}

#[test]
fn label_syntax() {
    let selecting = |key: &str, value: &str| with(&json!({"bundleLabelSelector": [{key: value}, {}]}), "python");
    let (word, long) = ("a".repeat(63), "a".repeat(64));
    let (dotted, too_dotted) = (format!("{word}.{word}/a"), format!("{word}.{word}.{word}.{word}/a"));
    for key in ["a", "/a", "x.io/a", "x..io./a", "a-.b/c", "a.-b/c", "A_b.9", &word, &dotted] {
        assert_eq!(selecting(key, "a"), [""; 0], "{key}");
    }
    for key in ["", "-a", "a-", "a/", "a/b/c", "-x/a", "x-/a", "x.-/a", "a b", "é", &long, &too_dotted] {
        assert_eq!(selecting(key, "a"), ["ray/label-syntax rejects"], "{key}");
    }
    for value in ["", "a", "!a", "in(a)", "!in(a,b)", &word] {
        assert_eq!(selecting("zone", value), [""; 0], "{value}");
    }
    for value in ["!", "!!a", "in()", "IN(a)", "in(a,  b)", "in( a)", "in(a,)", "a b", &long] {
        assert_eq!(selecting("zone", value), ["ray/label-syntax rejects"], "{value}");
    }
    for value in ["(a,b)", "!(a)", "in(a, b)"] {
        assert_eq!(selecting("zone", value), ["ray/label-syntax changes"], "{value}");
    }
}

#[test]
fn a_misspelt_strategy_is_fixed_and_the_order_still_given() {
    let text = r#"{"bundles": [{"CPU": 1}, {"GPU": 1}], "strategy": "STRICT-PACK"}"#;
    let report = check("placement-group", text, json!({}));
    assert_eq!(fixed(text, &report.only().fixes[0]), text.replace('-', "_"));
    assert_eq!((&report.outcome["order"], report.skipped), (&json!([1, 0]), vec!["nodes"]));
}

#[test]
fn the_value_has_pythons_defaults_and_passes_again() {
    let python = json!({"api": "python"});
    let plain = check("placement-group", json!({"bundles": [{"CPU": 1}]}), python.clone()).value;
    assert_eq!(plain, json!({"name": "", "bundles": [{"CPU": 1}], "strategy": "PACK"}));
    let group = json!({"bundles": [{"CPU": 1}], "topologyStrategy": {"ray.io/node-id": "SPREAD"}});
    let value = check("placement-group", group, python.clone()).value;
    assert_eq!(check("placement-group", value, python).problems, []);
}
