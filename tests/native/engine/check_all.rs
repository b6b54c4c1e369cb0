use crate::support::{check, to_json};
use serde_json::json;
use willitfit::{Status, check_all};

#[test]
fn reports_each_request_as_check_does_and_gives_the_worst_status() {
    let text = "if a: placement_group([{'GPU': 1}])\nelse: placement_group([{'GPU': 1}], strategy='NONE')\n";
    let all = check_all(text, &json!({"nodes": [{"resources": {"GPU": 1}}]}));
    assert_eq!(all.status, Status::Fails);
    let requests: Vec<_> = all.reports.iter().filter(|report| !report.is_job()).collect();
    assert_eq!(requests.iter().map(|it| it.verdict.status).collect::<Vec<_>>(), [Status::Fits, Status::Fails]);
    for report in requests {
        let alone =
            check("placement-group", text, json!({"nodes": [{"resources": {"GPU": 1}}], "index": report.index}));
        assert_eq!((&report.verdict.problems, to_json(&report.value)), (&alone.problems, alone.value));
    }
}

#[test]
fn a_text_with_nothing_to_check_is_unknown() {
    for text in ["", "x = 1", r#"{"name": "package"}"#] {
        let all = check_all(text, &json!({}));
        assert_eq!((all.status, all.reports.len()), (Status::Unknown, 0), "{text}");
    }
}

#[test]
fn broken_json_fails_with_no_kind() {
    let all = check_all(r#"{"memory": 1 "vCores": 1}"#, &json!({}));
    assert_eq!((all.status, all.reports[0].kind), (Status::Fails, None));
}

#[test]
fn a_list_has_its_order() {
    let all = check_all(r#"[{"memory": 2, "vCores": 1}, {"memory": 1, "vCores": 1}]"#, &json!({}));
    assert_eq!(all.reports[0].order, Some(vec![1, 0]));
}

#[test]
fn vcores_tell_a_sizing_from_a_ray_call() {
    let kind = |text| check_all(text, &json!({})).reports[0].kind.unwrap();
    assert_eq!(kind(r#"{"resources": {"memory": 8196, "vCores": 1}}"#), "resource-sizing");
    assert_eq!(kind(r#"{"resources": {"memory": 8196, "CPU": 1}}"#), "call-options");
}
