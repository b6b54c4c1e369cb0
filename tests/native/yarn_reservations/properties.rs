use super::*;
use crate::support::{fixed, seeded};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use willitfit::kind;

const INTERPRETERS: &[&str] = &["R_ANY", "R_ALL", "R_ORDER", "R_ORDER_NO_GAP"];
const LONGS: &[i64] = &[i64::MIN, -(1 << 53), -5000, -1, 0, 1, 1000, HOUR, DAY, START, START + HOUR, 1 << 53, i64::MAX];
const INTS: &[i64] = &[i32::MIN as i64, -1, 0, 1, 1, 2, 1 << 30, i32::MAX as i64];

fn plausible() -> impl Strategy<Value = Json> {
    let stages = vec(
        (1..12i64, 1..30i64, 1..30i64).prop_map(|(gangs, size, minutes)| stage(gangs * size, size, minutes * MINUTE)),
        1..4,
    );
    (select(INTERPRETERS), stages).prop_map(|(interpreter, stages)| reservation(interpreter, &stages))
}

/// A plausible reservation in which a few numbers are extreme.
fn extreme() -> impl Strategy<Value = Json> {
    let long = (select(&["arrival", "deadline", "requests/0/duration", "requests/0/capability/memory"]), select(LONGS));
    let int =
        (select(&["requests/0/numContainers", "requests/0/concurrency", "requests/0/capability/vCores"]), select(INTS));
    let period = prop_oneof![3 => Just(0), 1 => select(LONGS)];
    (plausible(), vec(prop_oneof![long, int], 0..4), period).prop_map(|(input, changes, period)| {
        changes
            .into_iter()
            .fold(with(input, "recurrence", period.to_string()), |input, (path, number)| with(input, path, number))
    })
}

fn extreme_cluster() -> impl Strategy<Value = Json> {
    let paths = select(&[
        "now",
        "cluster/memory",
        "settings/yarn.resourcemanager.reservation-system.planfollower.time-step",
        "settings/yarn.resourcemanager.reservation-system.max-periodicity",
        "settings/yarn.resourcemanager.reservation-system.smoothness-factor",
        "settings/yarn.scheduler.capacity.root.etl.reservation-window",
        "settings/yarn.scheduler.capacity.root.etl.instantaneous-max-capacity",
    ]);
    (vec((paths, select(LONGS)), 0..3), any::<bool>(), vec(extreme(), 0..2)).prop_map(|(changes, early, existing)| {
        let context = with(cluster(), "settings/yarn.resourcemanager.reservation-system.favor-early-allocation", early);
        changes
            .into_iter()
            .fold(with(context, "existing", existing), |context, (path, number)| with(context, path, number))
    })
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn extreme_numbers_get_a_verdict_that_agrees_with_the_outcome(input in extreme(), context in extreme_cluster()) {
        let report = check(input, context);
        match report.outcome["admission"].as_str() {
            Some("admitted") => prop_assert!(report.ok),
            Some("refused") => prop_assert!(!report.ok),
            _ => prop_assert!(!report.problems.is_empty()),
        }
    }

    #[test]
    fn what_is_admitted_fits_beside_the_rest(input in plausible(), existing in vec(plausible(), 0..3)) {
        let outcome = check(input, with(cluster(), "existing", existing)).outcome;
        let spans: Vec<_> = ["allocation", "existing"].iter().filter_map(|key| outcome[key].as_array()).flatten().collect();
        for time in (0..60).map(|minute| Some(START + minute * MINUTE)) {
            let running = spans.iter().filter(|span| span["start"].as_i64() <= time && time < span["end"].as_i64());
            prop_assert!(running.filter_map(|span| span["vCores"].as_i64()).sum::<i64>() <= 50);
        }
    }
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn every_suggestion_is_admitted(input in plausible(), existing in vec(plausible(), 0..2)) {
        let (text, context) = (input.to_string(), with(cluster(), "existing", existing));
        for fix in kind("reservation").unwrap().suggest(&text, &context) {
            prop_assert!(check(fixed(&text, &fix), context.clone()).ok, "{}", fix.title);
        }
    }
}
