use crate::support::{check, fixed, underlined};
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

const PREFIXES: &[&str] = &[
    "[pod/head/ray] ",
    "2026-03-01T10:00:00.123Z ",
    "[pod/head/ray] 2026-03-01T10:00:00.123456789+01:00 ",
    "2026-03-01T10:00:00.1Z stdout F ",
    "head-1  | ",
    "\u{1b}[36mhead-1  | \u{1b}[0m",
    "\u{1b}[2m\u{1b}[36m(Trainer pid=7, ip=10.0.0.1)\u{1b}[0m ",
    "[2m[36m(raylet)[0m ",
    "2026-03-01 10:00:00,123\tINFO monitor.py:9 -- ",
    "[2026-03-01 10:00:00] [rank0]: ",
    "Mar 01 10:00:00 head ray[7]: ",
    "test\tRun checks\t2026-03-01T10:00:00.1234567Z ",
    "> ",
    "26/03/01 10:00:00 INFO Client: ",
    "[2026-03-01, 10:00:00 UTC] {hook.py:344} INFO - ",
];

fn logged(text: &str, prefix: &str) -> String {
    text.lines().map(|line| format!("{prefix}{line}\n")).collect()
}

#[test]
fn a_prefix_on_each_line_changes_nothing() {
    for (kind, text) in TEXTS {
        for prefix in PREFIXES {
            let pasted = check(kind, logged(&format!("$ cat a\n{text}"), prefix), json!({}));
            assert!(pasted.ok, "{prefix}{:?}", pasted.problems);
            assert_eq!(pasted.value, check(kind, text, json!({})).value);
        }
    }
}

#[test]
fn a_shells_prompts_within_a_command_change_nothing() {
    let clean = "spark-submit --master yarn \\\n--executor-memory 9g \\\n--num-executors 3 a.jar\n";
    let value = |text: &str| check("application", text, json!({})).value;
    assert_eq!(value(clean)["containers"]["numAllocations"], 3);
    assert_eq!(value(&format!("$ {}", clean.replace("\\\n", "\\\n> "))), value(clean));
    assert_eq!(value(&format!("+ {}", clean.replace("\\\n", ""))), value(clean));
}

#[test]
fn a_browsers_banner_changes_nothing() {
    let banner = "This XML file does not appear to have any style information associated with it. \
        The document tree is shown below.\n";
    for ((kind, text), above) in [(TEXTS[0], "Pretty-print\n"), (TEXTS[2], banner)] {
        let pasted = check(kind, format!("{above}{text}"), json!({}));
        assert_eq!((pasted.ok, pasted.value), (true, check(kind, text, json!({})).value));
    }
}

#[test]
fn problems_and_fixes_are_where_the_log_has_them() {
    for prefix in PREFIXES {
        let text = logged("n = 1\n# 😀\ntrain.options(num_cpus=1, num_gpu=1)", prefix);
        let report = check("call-options", &text, json!({}));
        assert_eq!(underlined(&text, report.only()), "num_gpu");
        assert_eq!(fixed(&text, &report.only().fixes[0]), text.replace("num_gpu", "num_gpus"));
    }
}

#[test]
fn a_line_that_only_looks_like_a_log_is_kept() {
    assert_eq!(check("bundle", "{\"\u{1b}[0mCPU\": 1}", json!({})).value["CPU"], json!(null));
    let report = check("placement-group", "[bundle] * 4", json!({}));
    assert!(report.only().message.contains("only known at run time"), "{:?}", report.problems);
}

#[test]
fn a_prefix_on_some_lines_is_named_and_can_be_removed() {
    let (kind, text) = TEXTS[0];
    let logged = format!("2026-03-01 10:00:00,123 {text}");
    let report = check(kind, &logged, json!({}));
    assert!(report.only().message.contains("prefix from a log"), "{:?}", report.problems);
    assert_eq!(fixed(&logged, &report.only().fixes[0]), text);
}
