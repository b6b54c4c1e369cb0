//! Records in JSON as people type them.

use crate::support::check;
use serde_json::json;

#[test]
fn a_trailing_comma_or_a_comment_does_not_change_the_api() {
    for (kind, fields) in [
        ("placement-group", r#""bundles": [{"CPU": 1, "GPU": 0}], "strategy": "PACK""#),
        ("call-options", r#""resources": {"CPU": 1.5}"#),
        ("bundle", r#""CPU": 1, "GPU": 0"#),
    ] {
        let rules = |text: String| check(kind, text, json!({})).rules();
        let in_java = rules(format!("{{{fields}}}"));
        assert_eq!(in_java.len(), 1, "{fields}");
        assert_eq!(rules(format!("{{{fields},}}")), in_java);
        assert_eq!(rules(format!("# It's mine\n{{{fields}}}  # (really)")), in_java);
        assert_eq!(rules(format!("{{{fields},}}").replace('"', "'")), [""; 0]);
    }
}
