//! What the planner answers, and how a refusal is told.

use super::*;
use crate::support::{fixed, underlined};
use willitfit::yarn::{
    Admission, ClusterResources, Interpreter, ReservationContext, ReservationDefinition, ReservationRequest, Resource,
};
use willitfit::{Effect, TextOr, kind};

fn suggestions(input: &Json, context: &Json) -> Vec<String> {
    let text = input.to_string();
    let fixes = kind("reservation").unwrap().suggest(&text, context);
    for fix in &fixes {
        assert_eq!(check(fixed(&text, fix), context.clone()).outcome["admission"], "admitted", "{}", fix.title);
    }
    fixes.into_iter().map(|fix| fix.title.into()).collect()
}

#[test]
fn an_admitted_reservation_has_its_allocation_stage_by_stage() {
    let busy = with(reservation("R_ALL", &[stage(50, 50, 10 * MINUTE)]), "deadline", START + 10 * MINUTE);
    let input = reservation("R_ORDER", &[stage(8, 8, 10 * MINUTE), stage(4, 4, 20 * MINUTE)]);
    let outcome = check(input, with(cluster(), "existing", [busy])).outcome;
    assert_eq!(outcome["existing"], json!([span(0, 10, 50)]));
    assert_eq!(outcome["stages"], json!([[span(10, 20, 8)], [span(20, 40, 4)]]));
    assert_eq!(outcome["allocation"], json!([span(10, 20, 8), span(20, 40, 4)]));
    assert_eq!(outcome["capacity"], json!({"memory": 51_200, "vCores": 50}));
}

#[test]
fn a_refusal_names_the_stage_the_time_and_the_resource() {
    let input = reservation("R_ALL", &[stage(90, 30, 25 * MINUTE)]);
    let text = input.to_string();
    let report = check(&text, cluster());
    assert_eq!(
        report.only().message,
        "Stage 0 can place 2 of its 3 gangs by 2060-01-01 01:00 UTC. Each needs 30720 MB for 25 min, and there is room \
         for 1 at 2060-01-01 00:00 UTC, with 51200 MB free."
    );
    assert_eq!(underlined(&text, report.only()), input["requests"][0].to_string());
    assert_eq!(
        report.outcome["shortage"],
        json!({"stage": 0, "time": START, "resource": "memory", "needed": 61_440, "free": 51_200})
    );
    assert_eq!(
        suggestions(&input, &cluster()),
        [
            "Move the deadline to 2060-01-01 01:15 UTC",
            "Run stage 0 in gangs of 15, not 30",
            "Cut stage 0 from 90 containers to 60"
        ]
    );
}

#[test]
fn vcores_refuse_a_reservation_even_under_the_default_calculator() {
    let input = reservation("R_ALL", &[with(stage(40, 40, MINUTE), "capability/vCores", 2)]);
    assert_eq!(
        check(&input, cluster()).only().message,
        "With stage 0 as the planner places it, the reservation needs 80 vcores at 2060-01-01 00:00 UTC, with 50 vcores free."
    );
    assert_eq!(suggestions(&input, &cluster()), ["Run stage 0 in gangs of 20, not 40"]);
}

#[test]
fn an_admitted_reservation_needs_no_suggestion() {
    assert!(suggestions(&reservation("R_ALL", &[stage(4, 2, MINUTE)]), &cluster()).is_empty());
}

#[test]
fn an_average_capacity_of_1_is_one_percent() {
    let context = with(cluster(), "settings/yarn.scheduler.capacity.root.etl.average-capacity", "1");
    assert_eq!(
        check(reservation("R_ALL", &[stage(48, 48, HOUR)]), context).only().message,
        "Hadoop reckons this user's average over the 1 d before 2060-01-01 01:00 UTC at 2048 MB, and the limit is 511 MB."
    );
}

#[test]
fn a_daily_reservation_loses_what_is_past_midnight() {
    let input = with(reservation("R_ALL", &[stage(4, 4, HOUR)]), "arrival", START - 20 * MINUTE);
    let report = check(with(input, "recurrence", DAY.to_string()), cluster());
    let message = "Its period ends at 2060-01-01 00:00 UTC, and Hadoop drops the 40 min that it planned after that.";
    assert_eq!((report.only().effect, &*report.only().message), (Effect::Changes, message));
    assert_eq!(report.outcome["allocation"], json!([span(-20, 0, 4)]));
}

#[test]
fn only_the_same_queue_counts_among_existing_ones() {
    let full = reservation("R_ALL", &[stage(50, 50, HOUR)]);
    let beside = |queue: &str| check(&full, with(cluster(), "existing", [with(full.clone(), "queue", queue)])).ok;
    assert_eq!([beside("root.etl"), beside("adhoc")], [false, true]);
}

#[test]
fn each_reservation_of_a_list_is_planned_by_itself() {
    let (full, too_many) = (reservation("R_ALL", &[stage(50, 50, HOUR)]), reservation("R_ALL", &[stage(51, 1, HOUR)]));
    let report = kind("reservation").unwrap().check_list(&[&full, &full, &too_many], &cluster());
    let paths: Vec<_> = report.verdict.problems.iter().map(|problem| support::to_json(&problem.path)).collect();
    assert_eq!(paths, [json!([2, "requests", 0])]);
}

#[test]
fn a_year_and_a_billion_containers_get_a_verdict() {
    let year = |containers, duration| {
        with(reservation("R_ALL", &[stage(containers, 1, duration)]), "deadline", START + 365 * DAY)
    };
    let context = with(cluster(), "settings/yarn.scheduler.capacity.root.etl.average-capacity", "200");
    let admitted = check(year(1_000_000_000, 1000), context).outcome;
    let held = |span: &Json| {
        (span["end"].as_i64().unwrap() - span["start"].as_i64().unwrap()) / 1000 * span["vCores"].as_i64().unwrap()
    };
    assert_eq!(admitted["allocation"].as_array().unwrap().iter().map(held).sum::<i64>(), 1_000_000_000);
    assert_eq!(check(year(1_000_000_000, 2000), cluster()).outcome["admission"], "refused");
}

#[test]
fn running_out_of_steps_is_said() {
    let every_two_seconds = with(reservation("R_ALL", &[stage(1, 1, 1000)]), "deadline", START + 2000);
    let context = with(cluster(), "existing", [with(every_two_seconds, "recurrence", "2000")]);
    let report = check(with(reservation("R_ALL", &[stage(1, 1, 1000)]), "deadline", START + 365 * DAY), context);
    assert_eq!((report.only().effect, &report.outcome["admission"]), (Effect::Unknown, &json!("unknown")));
}

#[test]
fn thousands_of_ordered_stages_are_planned_within_the_steps() {
    let stages: Vec<_> = (0..6000).map(|index| stage(1 + index % 50, 1, MINUTE)).collect();
    let input = with(reservation("R_ORDER", &stages), "deadline", START + 10 * DAY);
    let report = check(input, json!({"cluster": {"memory": 102_400, "vCores": 100}}));
    assert_eq!(report.outcome["admission"], "admitted");
}

#[test]
fn the_rust_types_give_the_same_answer() {
    let stage = ReservationRequest::new(Resource::new(1024, 1), 4).with_concurrency(4).with_duration(HOUR);
    let input =
        ReservationDefinition::new("etl", START..START + HOUR, Interpreter::All).with_name("load").with_request(stage);
    let context = ReservationContext {
        cluster: Some(TextOr::Value(ClusterResources::Total(Resource::new(4096, 4)))),
        ..Default::default()
    };
    let outcome = willitfit::check::<ReservationDefinition>(&input, &context).outcome.unwrap();
    assert_eq!(outcome.admission, Some(Admission::Admitted));
    assert_eq!(outcome.allocation.unwrap()[0].resource, Resource::new(4096, 4));
}

#[test]
fn it_fits_only_where_all_of_it_was_counted() {
    let input = reservation("R_ALL", &[stage(4, 2, MINUTE)]);
    let status = |input: &Json, context: Json| status("reservation", input, context);
    assert_eq!(status(&input, cluster()), Status::Fits);
    assert_eq!(status(&input, with(cluster(), "settings", Json::Null)), Status::Valid);
    assert_eq!(status(&input, with(cluster(), "cluster", Json::Null)), Status::Valid);
    assert_eq!(status(&with(input.clone(), "requests/0/capability/gpu", 1), cluster()), Status::Valid);

    let impossible = reservation("R_ALL", &[stage(500, 500, MINUTE)]);
    assert_eq!(status(&input, with(cluster(), "existing", [impossible])), Status::Valid);
    let small_nodes = json!([{"memory": 512, "vCores": 1, "count": 200}]);
    assert_eq!(status(&input, with(cluster(), "cluster", small_nodes)), Status::Waits);
    let own_agent = "settings/yarn.scheduler.capacity.root.etl.reservation-agent";
    assert_eq!(status(&input, with(cluster(), own_agent, "com.example.Agent")), Status::Unknown);
}
