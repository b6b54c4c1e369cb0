use crate::support::{check, fixed};
use serde_json::json;

const TEXTS: [(&str, &str); 3] = [
    ("resource", "{\n  \"memory\": 1024,\n  \"vCores\": 1\n}\n"),
    ("placement-group", "bundles:\n- CPU: 1\n  GPU: 1\n"),
    (
        "capacity-scheduler",
        "<configuration>\n<property><name>yarn.scheduler.capacity.root.queues</name><value>a</value></property>\n\
        <property><name>yarn.scheduler.capacity.root.a.capacity</name><value>100</value></property>\n</configuration>\n",
    ),
];

#[test]
fn a_prompt_or_headers_change_nothing() {
    for (kind, text) in TEXTS {
        for above in ["PS C:\\Users\\me> cat a\r\n", "HTTP/1.1 200 OK\r\nContent-Type: text/plain\r\n\r\n"] {
            let pasted = check(kind, format!("{above}{text}"), json!({}));
            assert!(pasted.ok, "{above}{text}");
            assert_eq!(pasted.value, check(kind, text, json!({})).value);
        }
    }
}

#[test]
fn a_prefix_on_each_line_is_named_and_can_be_removed() {
    for (kind, text) in TEXTS {
        for prefix in ["[pod/head/ray] ", "2026-03-01T10:00:00.123Z ", "head-1  | "] {
            let logged: String = text.lines().map(|line| format!("{prefix}{line}\n")).collect();
            let report = check(kind, &logged, json!({}));
            assert!(report.only().message.contains("prefix from a log"), "{logged}{:?}", report.problems);
            assert_eq!(fixed(&logged, &report.only().fixes[0]), text);
        }
    }
}
