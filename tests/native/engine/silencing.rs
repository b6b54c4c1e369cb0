use serde_json::json;
use willitfit::{Status, check_all, fix, kind};

const TOO_LARGE: &str = "placement_group([{'GPU': 2}])";

fn nodes() -> serde_json::Value {
    json!({"nodes": [{"resources": {"CPU": 4, "GPU": 1}}]})
}

fn rule_of(text: &str) -> &'static str {
    check_all(text, &nodes()).reports[0].verdict.problems[0].rule
}

#[test]
fn a_silenced_error_leaves_the_status_unknown() {
    let rule = rule_of(TOO_LARGE);
    for text in [
        format!("{TOO_LARGE}  # willitfit: ignore[{rule}]"),
        format!("{TOO_LARGE}  # noqa #willitfit:ignore [a/b, {rule}] as it autoscales\r\n"),
        format!("\u{feff}# willitfit: ignore[{rule}]\r\n{TOO_LARGE}"),
    ] {
        let all = check_all(&text, &nodes());
        assert_eq!((all.status, all.reports[0].silenced, all.reports[0].verdict.ok), (Status::Unknown, 1, true));
        let one = kind("placement-group").unwrap().check(&text, &nodes()).verdict;
        assert_eq!((one.status, one.problems), (Status::Unknown, vec![]), "{text}");
    }
}

#[test]
fn a_comment_silences_only_its_rule_on_its_line() {
    let rule = rule_of(TOO_LARGE);
    for text in [
        format!("{TOO_LARGE}  # willitfit: ignore[a/b]"),
        format!("x = 1  # willitfit: ignore[{rule}]\n{TOO_LARGE}"),
        format!("# willitfit: ignore[{rule}]\n\n{TOO_LARGE}"),
    ] {
        assert_eq!(check_all(&text, &nodes()).status, Status::Fails, "{text}");
    }
}

#[test]
fn a_silenced_doubt_is_still_a_doubt() {
    let text = "placement_group([{'GPU': n}])  # willitfit: ignore[input/run-time-value]";
    let checked = kind("placement-group").unwrap().check(text, &nodes()).verdict;
    assert_eq!((checked.status, checked.problems), (Status::Unknown, vec![]));
}

#[test]
fn a_silenced_problem_is_not_fixed() {
    let slip = "f.options(numGpus=1).remote()";
    let silenced = format!("{slip}  # willitfit: ignore[{}]\n", rule_of(slip));
    let fixed = fix(&format!("{silenced}{slip}"), &nodes());
    assert_eq!(fixed.text, format!("{silenced}f.options(num_gpus=1).remote()"));
}

#[test]
fn a_comment_in_xml_silences_too() {
    let property = |key, value| {
        format!("<property><name>yarn.scheduler.capacity.root.{key}</name><value>{value}</value></property>")
    };
    let keys = [property("queues", "a"), property("a.capacity", "100"), property("a.state", "ASLEEP")].join("\n");
    let rule = rule_of(&format!("<configuration>{keys}</configuration>"));
    let text = format!("<configuration>{keys} <!-- willitfit: ignore[{rule}] -->\n</configuration>");
    assert_eq!(check_all(&text, &json!({})).status, Status::Unknown);
}
