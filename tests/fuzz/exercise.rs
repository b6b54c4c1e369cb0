//! What must hold for any text at all. The fuzzer searches for breaches, and `cargo test` replays those that it found.

use serde_json::{Value as Json, json};
use willitfit::{Action, Edit, Segment, Value, check_all, edit, find, fix, kind};

pub fn exercise(reader: &str, text: &str) {
    let nodes = json!({"nodes": [{"resources": {"CPU": 8, "GPU": 2}, "count": 2}]});
    let cluster = json!({"now": 0, "cluster": {"memory": 102400, "vCores": 100}});
    let group = r#"{"bundles": [{"CPU": 1}], "strategy": "PACK"}"#;
    let layout = "yarn.scheduler.capacity.root.queues=a\nyarn.scheduler.capacity.root.a.capacity=100";
    match reader {
        "python" | "notebook" | "shell" => {
            check("ray-job", text, &nodes);
            check("placement-group", text, &nodes);
            check("application", text, &json!({"cluster": [{"memory": 8192, "vCores": 8, "count": 2}]}));
        }
        // The first line is a log's prefix for each of the others.
        "paste" => {
            let Some((prefix, rest)) = text.split_once('\n') else { return };
            let pasted: String = rest.lines().map(|line| format!("{prefix}{line}\n")).collect();
            for found in find(&pasted).iter().take(2) {
                check(found.kind, &pasted, &nodes);
            }
        }
        "fix" => {
            let fixed = fix(text, &nodes).text;
            assert_eq!(fix(&fixed, &nodes).text, fixed, "the fixes settle");
            let is_readable = |text: &str| {
                let reports = check_all(text, &nodes).reports;
                reports.iter().flat_map(|report| &report.verdict.problems).all(|problem| problem.rule != "input/syntax")
            };
            assert!(is_readable(&fixed) || !is_readable(text), "{fixed}");
        }
        "yaml" | "logs" => {
            for name in ["placement-group", "call-options", "ray-job"] {
                check(name, text, &nodes);
            }
            check("placement-group", group, &json!({"nodes": text}));
        }
        "xml" | "properties" => {
            check("capacity-scheduler", text, &json!({"cluster": cluster["cluster"], "previous": layout}));
            check("reservation", text, &cluster);
            check("resource-sizing", r#"{"resources": {"memory": 1, "vCores": 1}}"#, &json!({"settings": text}));
        }
        "json" => {
            let found = find(text);
            check(found.first().map_or("resource", |found| found.kind), text, &cluster);
            check("capacity-scheduler", layout, &json!({"cluster": text}));
        }
        _ => edit_anywhere(text),
    }
}

/// Every range lies in its text, and every fix can be applied.
fn check(name: &str, input: &str, context: &Json) {
    for problem in kind(name).unwrap().check(input, context).verdict.problems.iter().take(4) {
        let text_of = |source: &str| if source == "input" { Some(input) } else { context[source].as_str() };
        if let Some((range, text)) = problem.range.zip(text_of(&problem.source)) {
            assert!(range.start <= range.end && range.end as usize <= text.encode_utf16().count(), "{problem:?}");
        }
        for fix in &problem.fixes {
            assert!(text_of(&fix.source).is_none_or(|text| edit(text, &fix.edits).is_ok()), "{fix:?}");
        }
    }
}

/// The first line picks an edit of the rest. A text that could be read can still be read after it, unless its
/// request has been removed.
fn edit_anywhere(text: &str) {
    let Some((choices, text)) = text.split_once('\n') else { return };
    let Some(found) = find(text).into_iter().next().filter(|found| !found.list) else { return };
    let read = |text: &str| kind(found.kind).unwrap().check(text, &json!({}));
    let is_readable = |text: &str| read(text).verdict.problems.iter().all(|problem| problem.rule != "input/syntax");
    let Some(record) = read(text).value.filter(|_| is_readable(text)) else { return };
    let mut choices_left = choices.bytes().map(usize::from);
    let (op, mut path, mut value) = (choices_left.next().unwrap_or(0), Vec::new(), &record);
    for choice in choices_left {
        let (segment, child) = match value {
            Value::List(items) if !items.is_empty() => ((choice % items.len()).into(), &items[choice % items.len()]),
            Value::Map(map) if !map.is_empty() => {
                (map[choice % map.len()].0.as_str().into(), &map[choice % map.len()].1)
            }
            _ => break,
        };
        path.push(segment);
        value = child;
    }
    let is_leaf = !matches!(value, Value::List(_) | Value::Map(_));
    let action = match (op % 5, path.last()) {
        (0, Some(_)) => Action::Set { value: if is_leaf { choices.into() } else { value.clone() } },
        (1, Some(Segment::Index(_))) => Action::Insert { value: value.clone() },
        (2, Some(Segment::Index(_))) => Action::Move { to: 0 },
        (3, Some(Segment::Key(key))) if path.len() > 1 => Action::Rename { to: format!("{key}{choices}") },
        (4, Some(_)) if path.len() > 1 => Action::Remove,
        _ => return,
    };
    let removes = action == Action::Remove;
    if let Ok(edited) = edit(text, &[Edit::new(path, action)]) {
        let is_emptied = || read(&edited).verdict.problems.iter().any(|problem| problem.message.contains("holds no"));
        assert!(is_readable(&edited) || removes && is_emptied(), "{edited}");
    }
}
