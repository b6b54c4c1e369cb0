//! The count, which takes like nodes together, against placing containers one by one.

use super::KIND;
use crate::support::{check, seeded};
use proptest::prelude::*;
use serde_json::{Value as Json, json};

fn record(master: i64, memory: i64, count: i64) -> Json {
    let resources = json!({"memory": memory * 1024, "vCores": 1});
    json!({"master": {"memory": master * 1024, "vCores": 1}, "containers": {"numAllocations": count, "resources": resources}})
}

fn context(nodes: &[i64]) -> Json {
    let cluster: Vec<_> = nodes.iter().map(|size| json!({"memory": size * 1024, "vCores": 8})).collect();
    json!({"cluster": cluster, "settings": {"yarn.scheduler.maximum-allocation-mb": "65536"}})
}

fn placed_one_by_one(mut free: Vec<i64>, memory: i64, asked: i64) -> i64 {
    let mut placed = 0;
    while let Some(node) = free.iter_mut().find(|free| **free >= memory).filter(|_| placed < asked) {
        *node -= memory;
        placed += 1;
    }
    placed
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn the_range_is_that_of_the_masters_places_and_the_picture_shows_the_most(
        mut nodes in prop::collection::vec(2..12_i64, 0..8),
        (master, memory, asked) in (1..9_i64, 1..9_i64, 1..30_i64),
    ) {
        nodes.push(8);
        let counts: Vec<_> = (0..nodes.len()).filter(|&node| nodes[node] >= master).map(|node| {
            let mut free = nodes.clone();
            free[node] -= master;
            placed_one_by_one(free, memory, asked)
        }).collect();
        let outcome = check(KIND, record(master, memory, asked), context(&nodes)).outcome;
        prop_assert_eq!(&outcome["running"], &json!([counts.iter().min(), counts.iter().max()]));

        let rows = outcome["nodes"].as_array().unwrap();
        let sum = |each: fn(&Json) -> i64| rows.iter().map(|row| each(row) * row["count"].as_i64().unwrap()).sum::<i64>();
        prop_assert_eq!(sum(|row| row["containers"].as_i64().unwrap()), *counts.iter().max().unwrap());
        prop_assert_eq!(sum(|row| i64::from(row["hasMaster"] == true)), 1);
        prop_assert_eq!(sum(|_| 1), nodes.len() as i64);
    }
}

#[test]
fn five_thousand_like_nodes_are_two_rows() {
    let outcome = check(KIND, record(1, 4, 100_000), context(&[16; 5000])).outcome;
    assert_eq!((&outcome["running"], outcome["nodes"].as_array().unwrap().len()), (&json!([19_999, 19_999]), 2));
}
