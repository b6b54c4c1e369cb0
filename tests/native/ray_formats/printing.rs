use crate::support::{check, seeded};
use proptest::prelude::*;
use serde_json::{Value as Json, json};
use willitfit::ray::{Bundle, CallOptions, PlacementGroupCreationOptions};
use willitfit::{Format, Record};

fn printed<T: Record>(value: &Json, format: Format) -> String {
    let record = willitfit::check::<T>(value, &Default::default()).value.unwrap();
    willitfit::print(&record, format).unwrap()
}

#[track_caller]
fn assert_reads_back<T: Record>(value: Json) {
    let text = printed::<T>(&value, Format::Python);
    assert_eq!(check(T::KIND, &text, json!({})).value, check(T::KIND, &value, json!({})).value, "{text}");
}

#[test]
fn prints_a_group() {
    let group = json!({"name": "é\n\\u0022", "bundles": [{"GPU": 0.5}, {"CPU": 1}, {"CPU": 1}], "strategy": "SPREAD"});
    let python = r#"import ray

pg = ray.util.placement_group(
    [
        {"GPU": 0.5},
        *[{"CPU": 1}] * 2,
    ],
    name="é\n\\u0022",
    strategy="SPREAD",
)
"#;
    assert_eq!(printed::<PlacementGroupCreationOptions>(&group, Format::Python), python);
    let java = r#"List<Map<String, Double>> bundles = new ArrayList<>();
bundles.add(Map.of("GPU", 0.5));
bundles.addAll(Collections.nCopies(2, Map.of("CPU", 1.0)));
PlacementGroup group = PlacementGroups.createPlacementGroup(new PlacementGroupCreationOptions.Builder()
    .setName("\u00e9\n\\u0022")
    .setBundles(bundles)
    .setStrategy(PlacementStrategy.SPREAD)
    .build());
"#;
    assert_eq!(printed::<PlacementGroupCreationOptions>(&group, Format::Java).split_once("\n\n").unwrap().1, java);
}

#[test]
fn python_gives_each_run_a_line() {
    let [head, worker] = [1, 8].map(|cpus| json!({"CPU": cpus, "GPU": 1, "memory": 17179869184u64}));
    let python = |bundles| printed::<PlacementGroupCreationOptions>(&json!({"bundles": bundles}), Format::Python);
    let list = r#"(
    [
        {"CPU": 1, "GPU": 1, "memory": 17179869184},
        *[{"CPU": 8, "GPU": 1, "memory": 17179869184}] * 2,
    ],
    strategy="PACK",
)
"#;
    assert_eq!(python(json!([head, worker, worker])).split_once("group").unwrap().1, list);
    let long = "r".repeat(80);
    let lines = format!("(\n    [\n        {{\n            \"{long}\": 1,\n        }},\n    ]\n    * 2,\n");
    assert!(python(json!([{&long: 1}, {&long: 1}])).contains(&lines));
}

#[test]
fn java_takes_its_strategy_from_a_topology() {
    let group = json!("placement_group([{'CPU': 1}], topology_strategy={'ray.io/node-id': 'SPREAD'})");
    assert!(printed::<PlacementGroupCreationOptions>(&group, Format::Java).contains("PlacementStrategy.SPREAD"));
}

#[test]
fn a_concurrency_group_is_printed_only_where_ray_takes_it() {
    let alone = printed::<CallOptions>(&json!({"concurrencyGroupName": "io"}), Format::Python);
    assert_eq!(alone, "actor.method.options(concurrency_group=\"io\")\n");
    let task =
        printed::<CallOptions>(&json!({"concurrencyGroupName": "io\n", "resources": {"CPU": 1}}), Format::Python);
    assert_eq!(
        task,
        "# Only a call of an actor's method takes concurrency_group=\"io\\n\"\ntask.options(num_cpus=1)\n"
    );
}

fn name() -> impl Strategy<Value = String> {
    prop_oneof![r#"(["'\\\n\r\x00<#{}]|\$\(id\)|\\u0041|```|🦀|[a-z]){1,6}"#, "CPU|GPU|memory"]
}

fn bundle() -> impl Strategy<Value = Json> {
    let quantity = prop_oneof![(1..4).prop_map(f64::from), 1e-9..1e22];
    prop::collection::btree_map(name(), quantity, 1..3).prop_map(|bundle| json!(bundle))
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn python_reads_back(name in name(), runs in prop::collection::vec((bundle(), 1..4usize), 1..4), index in -1..3) {
        let bundles: Vec<Json> = runs.iter().flat_map(|(bundle, count)| vec![bundle.clone(); *count]).collect();
        let group = json!({"name": name, "bundles": bundles, "strategy": "STRICT_PACK"});
        assert_reads_back::<Bundle>(bundles[0].clone());
        assert_reads_back::<CallOptions>(json!({"name": name, "resources": bundles[0], "group": group, "bundleIndex": index}));
        assert_reads_back::<PlacementGroupCreationOptions>(group);
    }
}
