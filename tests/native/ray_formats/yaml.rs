use super::{bundles, complaint, group};
use crate::support::underlined;
use serde_json::json;

#[test]
fn follows_anchors_and_merge_keys() {
    let text = "---\n---\nbundles:\n- &a {CPU: 1, GPU: 1}\n- &b {CPU: 2, disk: 1}\n- *a\n- <<: [*b, *a]\n  disk: 3\n";
    let (a, b) = (json!({"CPU": 1, "GPU": 1}), json!({"CPU": 2, "disk": 1}));
    assert_eq!(bundles(text), json!([a, b, a, {"CPU": 2, "GPU": 1, "disk": 3}]));
}

#[test]
fn ranges_count_past_wide_characters() {
    let text = "name: '🦀é'  # 漢\nbundles:\n  - CPU: many\n";
    assert_eq!(complaint("placement-group", text).1, "many");
}

#[test]
fn warns_of_a_repeated_key() {
    let text = "bundles:\n- CPU: 1\n  CPU: 2\n";
    let report = group(text);
    assert_eq!((report.rules(), &report.value["bundles"]), (vec!["input/repeated-key"], &json!([{"CPU": 2}])));
}

#[test]
fn says_where_it_cannot_be_read() {
    let text = "bundles:\n- CPU: 1\n GPU: 1\n";
    let report = group(text);
    assert_eq!(report.only().message, "This YAML line is not indented like the entries before it.");
    assert_eq!(underlined(text, report.only()), "GPU: 1");
}

#[test]
fn names_a_no_break_space() {
    for text in ["name:\u{a0}a\nbundles: []", "bundles:\n\u{a0}\u{a0}- CPU: 1"] {
        let (message, marked) = complaint("placement-group", text);
        assert_eq!((&*message, marked.chars().next()), ("YAML does not take a no-break space.", Some('\u{a0}')));
    }
}

#[test]
fn refuses_aliases_that_explode_or_loop() {
    let levels: String = (1..30).map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}, *a{0}]\n", n - 1)).collect();
    for text in [
        format!("a0: &a0 [1]\n{levels}"),
        "bundles: &a [*a]".into(),
        format!("bundles: {}{}", "[".repeat(200), "]".repeat(200)),
    ] {
        assert_eq!(group(&text).rules(), ["input/limit"]);
    }
}
