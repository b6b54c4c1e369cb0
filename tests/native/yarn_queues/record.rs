use super::*;
use crate::support::seeded;
use proptest::prelude::*;
use std::hash::{BuildHasher, RandomState};
use willitfit::yarn::{QueueConfigurations, Resource};

const RECORD: &str = "queue-configurations";

#[test]
fn seventy_is_taken_for_a_percentage() {
    let text = r#"{"capacity": 70, "maxCapacity": 1}"#;
    let report = check(RECORD, text, json!({}));
    assert_says(text, report.only(), "70", "capacity is 70, but it is a fraction from 0 to 1.");
    assert_eq!(fixed(text, &report.only().fixes[0]), r#"{"capacity": 0.7, "maxCapacity": 1}"#);
}

#[test]
fn a_guarantee_above_its_maximum_is_a_warning() {
    let text = r#"{"effectiveMinCapacity": {"memory": 1024, "vCores": 8}, "effectiveMaxCapacity": {"memory": 2048, "vCores": 4}}"#;
    let report = check(RECORD, text, json!({}));
    assert_eq!(report.only().message, "effectiveMinCapacity is 8 vCores, and effectiveMaxCapacity is only 4 vCores.");
    assert!(report.ok);
}

#[test]
fn the_records_of_a_sound_layout_have_no_problem() {
    let text = with("root.a.queues=x,y; root.a.x.capacity=3w; root.a.y.capacity=1w; root.b.maximum-capacity=40");
    for labels in run(&text).outcome["queues"].as_object().unwrap().values() {
        let report = check(RECORD, &labels[""], json!({}));
        assert_eq!((report.problems, &report.value), (vec![], &labels[""]));
    }
}

#[test]
fn the_order_starts_with_the_share_of_the_cluster() {
    let record =
        |capacity, absolute_capacity| QueueConfigurations { capacity, absolute_capacity, ..Default::default() };
    assert!(record(1.0, 0.1) < record(0.2, 0.2));
    assert!(record(0.1, 0.2) < record(0.2, 0.2));
}

fn record() -> impl Strategy<Value = QueueConfigurations> {
    let fraction = || prop::sample::select(vec![0.0, -0.0, 0.5, -1.0, f32::NAN]);
    (fraction(), fraction(), 0..2i64).prop_map(|(absolute_capacity, max_am_percentage, memory)| QueueConfigurations {
        absolute_capacity,
        max_am_percentage,
        configured_max_capacity: Resource::new(memory, 1),
        ..Default::default()
    })
}

proptest! {
    #![proptest_config(seeded(512))]

    #[test]
    fn the_order_is_total_and_agrees_with_equality_and_hash(a in record(), b in record(), c in record()) {
        prop_assert_eq!(a.cmp(&b), b.cmp(&a).reverse());
        prop_assert_eq!(a == b, a.cmp(&b).is_eq());
        prop_assert!(!(a <= b && b <= c) || a <= c);
        let hasher = RandomState::new();
        prop_assert!(a != b || hasher.hash_one(&a) == hasher.hash_one(&b));
    }
}
