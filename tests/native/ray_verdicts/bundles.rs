use super::findings;
use crate::support::{check, fixed, underlined};
use serde_json::json;

#[test]
fn bundles_sort_in_scheduling_order() {
    let bundles = json!([
        {"CPU": 64}, {"memory": 1e9}, {"TPU": 1}, {"GPU": 0.5}, {"disk": 9}, {"object_store_memory": 1e6},
        {"CPU": 64.00001}, {"TPU": 1, "CPU": 1},
    ]);
    let outcome = check("placement-group", json!({"bundles": bundles, "strategy": "PACK"}), json!({})).outcome;
    assert_eq!(outcome["order"], json!([3, 4, 7, 2, 5, 1, 0, 6]));
    assert_eq!(outcome["decidedBy"], json!(["GPU", "disk", "CPU", "TPU", "object_store_memory", "memory", null]));
}

#[test]
fn each_api_has_its_own_rules() {
    let cases: [(&str, &[&str], &[&str]); 12] = [
        ("{}", &["ray/empty-bundle none"], &["ray/empty-bundle rejects"]),
        (r#"{"CPU": 0}"#, &["ray/bundle-quantity rejects"], &["ray/empty-bundle rejects"]),
        (r#"{"CPU": 1, "GPU": 0}"#, &["ray/bundle-quantity rejects"], &[]),
        (r#"{"CPU": -1}"#, &["ray/bundle-quantity rejects"], &["ray/bundle-quantity crashes"]),
        (r#"{"CPU": true}"#, &["input/type rejects"], &[]),
        (r#"{"CPU": 1e15}"#, &["ray/beyond-any-node hangs"], &["ray/beyond-any-node hangs"]),
        (r#"{"CPU": 1.5, "disk": 1.5, "GPU": 0.5}"#, &[], &[]),
        (r#"{"TPU": 1.00001}"#, &["ray/device-fraction rejects"], &["ray/device-fraction rejects"]),
        (r#"{"bundle": 1}"#, &["ray/reserved-name rejects"], &["ray/reserved-name rejects"]),
        (r#"{"": 1}"#, &["ray/reserved-name crashes"], &["ray/reserved-name crashes"]),
        (r#"{"CPU": 0.00009}"#, &["ray/precision changes"], &["ray/precision changes"]),
        (r#"{"object_store_memory": 1e6}"#, &[], &["ray/object-store-memory changes"]),
    ];
    for (bundle, java, python) in cases {
        assert_eq!(findings(&check("bundle", bundle, json!({"api": "java"}))), java, "{bundle}");
        assert_eq!(findings(&check("bundle", bundle, json!({"api": "python"}))), python, "{bundle}");
    }
}

#[test]
fn a_zero_in_java_has_a_safe_fix() {
    let text = r#"{"bundles": [{"CPU": 1}, {"CPU": 2, "GPU": 0}], "strategy": "PACK"}"#;
    let report = check("placement-group", text, json!({}));
    let problem = report.only();
    assert_eq!(problem.message, "Bundle 1 asks for 0 GPU, and Ray's Java API needs more than 0.");
    assert_eq!(problem.help, "Remove GPU from this bundle.");
    assert!(problem.fixes[0].safe);
    assert_eq!(fixed(text, &problem.fixes[0]), r#"{"bundles": [{"CPU": 1}, {"CPU": 2}], "strategy": "PACK"}"#);
}

#[test]
fn says_what_a_quantity_is_cut_to() {
    let report = check("bundle", json!({"CPU": 0.57}), json!({}));
    assert_eq!(report.only().message, "Ray keeps four decimals and cuts the rest, so 0.57 CPU becomes 0.5699 CPU.");
}

#[test]
fn a_misspelt_resource_gets_did_you_mean() {
    for (slip, meant) in
        [("gpu", "GPU"), ("num_cpus", "CPU"), ("Memory", "memory"), ("memroy", "memory"), ("GPU ", "GPU")]
    {
        let text = format!(r#"{{"{slip}": 2048}}"#);
        let report = check("bundle", &text, json!({}));
        assert_eq!(report.only().help, format!("Did you mean {meant}?"));
        assert_eq!(underlined(&text, report.only()), format!(r#""{slip}""#));
        assert_eq!(fixed(&text, &report.only().fixes[0]), format!(r#"{{"{meant}": 2048}}"#));
    }
    assert!(check("bundle", json!({"gpu0": 1, "NPU": 1, "gpu_memory": 1}), json!({})).problems.is_empty());
}
