//! The order is total and agrees with equality, equal records hash alike, and sorting in bulk agrees with comparing.

use crate::support::{check, seeded};
use proptest::prelude::*;
use serde::de::DeserializeOwned;
use serde_json::{Value as Json, json};
use std::hash::{BuildHasher, Hash, RandomState};
use willitfit::Record;
use willitfit::ray::Bundle;
use willitfit::yarn::{QueueConfigurations, ReservationRequest, Resource, ResourceSizing};

/// Mostly a few small numbers, so that ties are common, and sometimes the extremes.
fn whole(extreme: i64) -> impl Strategy<Value = i64> + Clone {
    prop_oneof![6 => -1..3i64, 1 => -extreme..=extreme, 1 => prop::sample::select(vec![extreme, -extreme])]
}

fn int() -> impl Strategy<Value = i64> + Clone {
    whole(i32::MAX.into())
}

fn named_amounts<V: Strategy<Value: Into<Json>>>(names: &'static [&str], amount: V) -> impl Strategy<Value = Json> {
    prop::collection::vec((prop::sample::select(names), amount), 0..4)
        .prop_map(|entries| entries.into_iter().map(|(name, amount)| (name, amount.into())).collect())
}

fn resource() -> impl Strategy<Value = Json> {
    (whole(1 << 53), int(), named_amounts(&["fpga", "yarn.io/gpu"], -1..2i64)).prop_map(
        |(memory, cores, mut resource)| {
            (resource["memory"], resource["vCores"]) = (memory.into(), cores.into());
            resource
        },
    )
}

fn holds<T: Record + Ord + Hash + DeserializeOwned>(items: Vec<Json>) -> Result<(), TestCaseError> {
    let read = |item: &Json| serde_json::from_value::<T>(check(T::KIND, item, json!({})).value).unwrap();
    let records: Vec<T> = items.iter().map(read).collect();
    let hasher = RandomState::new();
    for a in &records {
        for b in &records {
            prop_assert_eq!(a.cmp(b), b.cmp(a).reverse());
            prop_assert_eq!(a == b, a.cmp(b).is_eq());
            prop_assert!(a != b || hasher.hash_one(a) == hasher.hash_one(b));
            prop_assert!(a > b || records.iter().all(|c| b > c || a <= c));
        }
    }
    let mut expected: Vec<u32> = (0..records.len() as u32).collect();
    expected.sort_by_key(|&index| &records[index as usize]);
    let ties: Vec<bool> =
        expected.windows(2).map(|pair| records[pair[0] as usize] == records[pair[1] as usize]).collect();
    let sorted = willitfit::kind(T::KIND).unwrap().check_list(&items, &()).sorted;
    prop_assert_eq!(sorted.decided_by().map(|field| field.is_none()).collect::<Vec<_>>(), ties);
    prop_assert_eq!(sorted.order, expected);
    Ok(())
}

fn lists(item: impl Strategy<Value = Json>) -> impl Strategy<Value = Vec<Json>> {
    prop::collection::vec(item, 0..24)
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn of_resources(items in lists(resource())) {
        holds::<Resource>(items)?;
    }

    #[test]
    fn of_requests(items in lists((resource(), int(), int(), int()).prop_map(|(capability, count, gang, duration)| {
        json!({"capability": capability, "numContainers": count, "concurrency": gang, "duration": duration})
    }))) {
        holds::<ReservationRequest>(items)?;
    }

    #[test]
    fn of_sizings(items in lists((resource(), int()).prop_map(|(resources, count)| {
        json!({"resources": resources, "numAllocations": count})
    }))) {
        holds::<ResourceSizing>(items)?;
    }

    #[test]
    fn of_queue_records(items in lists((
        named_amounts(&["capacity", "absoluteCapacity", "absoluteMaxCapacity", "maxAMPercentage"], (0..3).prop_map(|n| f64::from(n) / 2.0)),
        resource(),
    ).prop_map(|(mut record, resource)| {
        record["effectiveMinCapacity"] = resource;
        record
    }))) {
        holds::<QueueConfigurations>(items)?;
    }

    #[test]
    fn of_bundles(items in lists(named_amounts(
        &["CPU", "GPU", "memory", "object_store_memory", "disk", "TPU"],
        prop::sample::select(vec![-1.0, 0.0, 0.00001, 0.5, 1.0, 2.0, 8e9, 1e14]),
    ))) {
        holds::<Bundle>(items)?;
    }
}

#[test]
fn names_the_field_that_decides_and_puts_unreadable_items_last() {
    let items = json!([{"CPU": 1}, null, {"CPU": 2}, {"disk": 1}, {"CPU": 1, "GPU": 1}, {"CPU": 1}, {"memory": 1}]);
    let sorted = willitfit::kind(Bundle::KIND).unwrap().check_list(&items, &()).sorted;
    assert_eq!(sorted.order, [4, 3, 6, 2, 0, 5, 1]);
    let fields = [Some("GPU"), Some("disk"), Some("memory"), Some("CPU"), None, None];
    assert_eq!(sorted.decided_by().collect::<Vec<_>>(), fields);
}

#[test]
fn duration_takes_no_part_and_opposite_signs_do_not_overflow() {
    let request = |count| ReservationRequest::new(Resource::new(1024, 1), count);
    assert_eq!(request(10), request(10).with_duration(60_000));
    assert!(request(i32::MAX) > request(-1));
}
