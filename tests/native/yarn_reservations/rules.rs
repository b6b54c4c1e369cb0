//! What is judged with no cluster.

use super::*;
use crate::support::{fixed, underlined};
use willitfit::Effect;

#[test]
fn every_problem_comes_at_once_even_beside_an_unreadable_field() {
    let stages = [stage(10, 3, MINUTE), stage(4, 1, 2 * HOUR), with(stage(2, 1, 0), "duration", Json::Null)];
    let input = with(with(reservation("R_ALL", &stages), "recurrence", "daily"), "name", 7);
    let mut rules = check(input, json!({})).rules();
    rules.sort_unstable();
    let expected = [
        "input/type",
        "yarn/reservation-duration",
        "yarn/reservation-recurrence",
        "yarn/reservation-window",
        "yarn/stage-gangs",
    ];
    assert_eq!(rules, expected);
}

#[test]
fn the_default_duration_crashes_the_default_planner_only() {
    let input = reservation("R_ALL", &[stage(2, 1, -1)]);
    let report = check(&input, json!({}));
    assert_eq!(report.only().message, "The duration is -1, which makes the planner divide by zero.");
    assert_eq!(report.only().effect, Effect::Crashes);

    let greedy = "org.apache.hadoop.yarn.server.resourcemanager.reservation.planning.GreedyReservationAgent";
    let report = check(&input, with(cluster(), "settings/yarn.scheduler.capacity.root.etl.reservation-agent", greedy));
    assert_eq!(report.only().message, "The duration is -1, so this stage is held for 1 s.");
}

#[test]
fn a_window_must_hold_the_rounded_durations() {
    let text = with(reservation("R_ALL", &[stage(2, 1, 60_500)]), "deadline", START + 60_500).to_string();
    let report = check(&text, json!({}));
    assert_eq!(
        report.only().message,
        "The window is 1 min 500 ms, and the stage takes 1 min 1 s once rounded up to the step of 1 s."
    );
    assert_eq!(underlined(&text, report.only()), (START + 60_500).to_string());
    assert!(check(fixed(&text, &report.only().fixes[0]), json!({})).problems.is_empty());
}

#[test]
fn a_time_in_seconds_has_long_passed() {
    let report = check(with(reservation("R_ALL", &[stage(2, 1, MINUTE)]), "deadline", START / 1000), cluster());
    assert_eq!(
        report.only().message,
        "The deadline, 1970-02-02 20:55:40.800 UTC, has passed; it is now 2059-12-31 00:00 UTC."
    );
    assert_eq!(report.only().help, "Give a later deadline. Times are epoch milliseconds, not seconds.");
}

#[test]
fn a_default_limit_warns_and_a_set_one_binds() {
    let weekly = with(reservation("R_ALL", &[stage(2, 1, MINUTE)]), "recurrence", (7 * DAY).to_string());
    let unbound = check(&weekly, with(cluster(), "settings", Json::Null));
    let message = "It repeats every 7 d, which does not divide the plan's longest period of 1 d";
    assert_eq!((unbound.ok, &*unbound.only().message), (true, &*format!("{message} by default.")));
    assert_eq!((&unbound.outcome["admission"], unbound.skipped), (&json!("admitted"), vec!["settings"]));
    let bound = check(&weekly, cluster());
    assert_eq!((bound.ok, &*bound.only().message), (false, &*format!("{message}.")));
}

#[test]
fn under_any_a_later_fault_counts_only_if_it_is_reached() {
    let unreached = check(reservation("R_ANY", &[stage(2, 1, MINUTE), stage(10, 3, MINUTE)]), cluster());
    assert_eq!((unreached.ok, unreached.only().rule), (true, "yarn/stage-gangs"));
    let reached = check(reservation("R_ANY", &[stage(60, 60, MINUTE), stage(10, 3, MINUTE)]), cluster());
    assert_eq!((reached.ok, reached.only().rule), (false, "yarn/stage-gangs"));
}

#[test]
fn stages_that_java_finds_equal_are_pointed_out() {
    let report =
        check(reservation("R_ORDER", &[stage(4, 2, MINUTE), stage(2, 2, MINUTE), stage(4, 2, 2 * MINUTE)]), json!({}));
    assert_eq!(
        report.only().message,
        "Stages 0 and 2 differ at most in duration, so a Java set would take them for one."
    );
    assert_eq!(report.outcome, json!({"order": [1, 0, 2], "decidedBy": ["numContainers", null]}));
    assert_eq!(report.skipped, ["settings", "now", "cluster"]);
}

#[test]
fn the_queue_must_be_reservable_and_the_system_on() {
    let input = reservation("R_ALL", &[stage(2, 1, MINUTE)]);
    let message = |queue: &str| check(with(input.clone(), "queue", queue), cluster()).only().message.clone();
    assert_eq!(message("adhoc"), r#"The queue "adhoc" is not reservable."#);
    assert_eq!(message("root.elt"), r#"There is no queue "root.elt"."#);
    assert_eq!(message(""), "The queue has no name.");

    let off = check(&input, with(cluster(), "settings/yarn.resourcemanager.reservation-system.enable", "false"));
    assert_eq!((off.only().rule, &*off.only().source), ("yarn/reservations-disabled", "settings"));
    assert_eq!(off.outcome.get("admission"), None);
}

#[test]
fn nothing_is_planned_on_settings_that_are_not_all_known() {
    let input = reservation("R_ALL", &[stage(60, 60, MINUTE)]);
    for (key, value) in [("reservation-agent", "com.example.Planner"), ("capacity", "${env.SHARE}")] {
        let report = check(&input, with(cluster(), &format!("settings/yarn.scheduler.capacity.root.etl.{key}"), value));
        assert_eq!((report.only().effect, report.outcome.get("admission")), (Effect::Unknown, None));
    }
}

#[test]
fn without_settings_the_default_maximum_allocation_only_warns() {
    let large = with(stage(2, 1, MINUTE), "capability", json!({"memory": 16_384, "vCores": 1}));
    let large = reservation("R_ALL", &[large]);
    let unbound = check(&large, with(cluster(), "settings", Json::Null));
    let message =
        "Each container has 16384 MB, and an application that asks for more than 8192 MB is refused by default.";
    assert_eq!((unbound.ok, &*unbound.only().message), (true, message));
    assert_eq!((&unbound.outcome["admission"], unbound.skipped), (&json!("admitted"), vec!["settings"]));
    assert!(!check(&large, cluster()).ok);
}

#[test]
fn a_recurring_stage_of_negative_duration_gets_no_allocation() {
    let once = reservation("R_ALL", &[stage(2, 1, MINUTE), stage(2, 1, -5000)]);
    assert_eq!(check(&once, cluster()).outcome["admission"], "admitted");
    let daily = with(once.clone(), "recurrence", DAY.to_string());
    let later = check(&once, with(cluster(), "existing", json!([daily])));
    assert_eq!(
        (later.under("yarn/reservation-unplanned").effect, later.outcome.get("allocation")),
        (willitfit::Effect::Unknown, None)
    );
    let report = check(daily, cluster());
    assert_eq!((&report.outcome["admission"], report.outcome.get("allocation")), (&json!("unknown"), None));
    let message = "Whether it is admitted is not known: it repeats a stage of negative duration.";
    assert_eq!(report.under("yarn/reservation-unplanned").message, message);
}

#[test]
fn under_any_a_negative_duration_matters_only_in_the_stage_that_runs() {
    let outcome =
        |stages: &[Json]| check(with(reservation("R_ANY", stages), "recurrence", DAY.to_string()), cluster()).outcome;
    assert_eq!(outcome(&[stage(2, 1, MINUTE), stage(2, 1, -5000)])["admission"], "admitted");
    assert_eq!(outcome(&[stage(2, 1, -5000)]).get("allocation"), None);
}

#[test]
fn a_size_or_duration_in_another_unit_gets_a_warning_and_an_offer() {
    let small = with(reservation("R_ALL", &[stage(2, 1, MINUTE)]), "requests/0/capability/memory", 8);
    let short = reservation("R_ALL", &[stage(2, 1, 30)]);
    for (input, message, titles) in [
        (&small, "Each container has only 8 MB, which is below the minimum allocation.", &["Make it 8 GiB"][..]),
        (&short, "Each container is held for only 30 ms.", &["Make it 30 min", "Make it 30 s"]),
    ] {
        let report = check(input, cluster());
        assert_eq!((&*report.only().message, report.only().effect), (message, Effect::None));
        let offers: Vec<_> = report.only().fixes.iter().filter(|fix| !fix.safe).map(|fix| &*fix.title).collect();
        assert_eq!(offers, titles);
    }

    // On a cluster that is set up for such amounts, they are meant.
    let tiny = with(cluster(), "settings/yarn.scheduler.minimum-allocation-mb", "8");
    assert!(check(small, tiny).rules().is_empty());
    let quick = with(cluster(), "settings/yarn.resourcemanager.reservation-system.planfollower.time-step", "10");
    assert!(check(short, quick).rules().is_empty());
}
