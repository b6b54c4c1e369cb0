use super::{assert_complaint, bundles, call, found, group, times};
use crate::support::check;
use serde_json::json;
use willitfit::{Action, Edit, edit};

#[test]
fn reads_the_bundles_in_a_log_line() {
    let gpus = times(json!({"GPU": 1}), 2);
    for line in [
        " {'GPU': 1.0} * 2 (PACK): 1+ pending placement groups",
        "INFO 03-01 [ray_utils.py:212] Waiting for creating a placement group of specs for 10 seconds. specs=[{'GPU': 1.0}, {'GPU': 1.0}]. Check `ray status`",
        "ValueError: Cannot provide a placement group of placement_group_specs=[{'GPU': 1.0},\n {'GPU': 1.0}] within 1800 seconds.",
        "(autoscaler +5s) No available node types can fulfill placement group requests (detail=4f:PACK|PENDING): {'GPU': 1.0}*2. Add some.",
        "Attempting to start training worker group of size 2 with the following resources: [{'GPU': 1}] * 2",
        r#"Resources required for each replica: [{"GPU": 1}, {"GPU": 1}], total resources available: {"GPU": 0}."#,
    ] {
        let log = format!("it's starting (slowly\n{line}\n{line}\n");
        assert_eq!((bundles(&log), found(&log).len()), (gpus.clone(), 1), "{line}");
    }
}

#[test]
fn a_demand_keeps_its_strategy_and_counts() {
    let report = group("{'GPU': 1.0} * 2, {'CPU': 1.0} * 1 (STRICT_SPREAD): 1+ pending placement groups");
    assert_eq!(report.value["bundles"], json!([{"GPU": 1}, {"GPU": 1}, {"CPU": 1}]));
    assert_eq!(report.value["strategy"], "STRICT_SPREAD");
}

#[test]
fn a_single_demand_is_a_call_or_a_bundle() {
    for line in [
        "{'GPU': 4.0}: 3+ pending tasks/actors",
        "Error: No available node types can fulfill resource request {'GPU': 4.0}. Add some.",
        "No available node types can fulfill resource requests {'GPU': 4.0}*3, {'CPU': 9.0}*1. Add some.",
    ] {
        assert_eq!(call(line).value["resources"], json!({"CPU": 0, "GPU": 4}), "{line}");
        assert_eq!(bundles(line), json!([{"GPU": 4}]), "{line}");
    }
}

#[test]
fn a_script_may_quote_a_demand() {
    let script = "\"\"\"Once stuck on:\n{'GPU': 9.0} * 2 (PACK): 1+ pending placement groups\n\"\"\"\nplacement_group([{'GPU': 1}])";
    assert_eq!(bundles(script), json!([{"GPU": 1}]));
}

#[test]
fn a_line_that_is_cut_short_says_so() {
    let line = "a placement group of specs=[{'GPU': 1.0}, ...";
    assert_complaint("placement-group", line, "This list of bundles is cut short.", "[{'GPU': 1.0}");
}

#[test]
fn a_script_that_prints_the_words_of_a_log_is_still_a_script() {
    let script = "print(f'a placement group of {n} bundles')\nplacement_group([{'CPU': 2}])";
    assert_eq!(check("placement-group", script, json!({})).value["bundles"], json!([{"CPU": 2}]));
}

#[test]
fn an_empty_bundle_does_not_end_a_demand() {
    let demand = "{} * 1, {'GPU': 1.0} * 1 (PACK): 1+ pending placement groups";
    assert_eq!(check("placement-group", demand, json!({})).value["bundles"], json!([{}, {"GPU": 1}]));
}

#[test]
fn no_name_changes_how_a_text_is_read() {
    let name = r#""pending tasks/actors, training worker group resources: [{'a' (SPREAD) = ""#;
    for text in [
        "{'GPU': 1, N: 1} * 1 (PACK): 1+ pending placement groups",
        "placement_group([\n{'GPU': 1, N: 1}])",
        "bundles: [{GPU: 1, N: 1}]",
    ] {
        let report = group(&text.replace('N', name));
        assert_eq!(
            (report.value["bundles"][0].as_object().unwrap().len(), &report.value["strategy"]),
            (2, &json!("PACK")),
            "{text}"
        );
    }
}

#[test]
fn a_log_in_json_lines_is_read_and_takes_no_edit() {
    let log = "{\"message\": \"up\", \"ok\": true}\n{\"message\": \"a placement group of specs=[{'GPU': 1.0}]\"}\n";
    assert_eq!(bundles(log), json!([{"GPU": 1}]));
    let path = ["bundles".into(), 0.into(), "GPU".into()];
    assert!(edit(log, &[Edit::new(path, Action::Rename { to: "TPU".into() })]).is_err());
}

#[test]
fn a_demands_strategy_is_set_as_ray_writes_it() {
    let set = Edit::new(["strategy".into()], Action::Set { value: "SPREAD".into() });
    let line = |strategy| format!("{{'GPU': 1.0}} * 2 ({strategy}): 1+ pending placement groups");
    assert_eq!(edit(&line("PACK"), &[set]), Ok(line("SPREAD")));
}
