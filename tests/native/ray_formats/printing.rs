use crate::support::{check, seeded};
use proptest::prelude::*;
use serde_json::{Value as Json, json};
use willitfit::ray::{Bundle, CallOptions, PlacementGroupCreationOptions};
use willitfit::{Format, Record};

fn printed<T: Record>(value: &Json, format: Format) -> String {
    let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let record = willitfit::check::<T>(&text, &Default::default()).value.unwrap();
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

fn exported(text: &str, format: Format) -> String {
    printed::<CallOptions>(&json!(text), format)
}

#[test]
fn an_actor_is_exported_as_an_actor() {
    let actor = "Reward.options(num_gpus=1, lifetime='detached', max_restarts=-1, namespace='n').remote()";
    let python = "# Copy these from the original call: namespace\n\
        Actor.options(num_gpus=1, lifetime=\"detached\", max_restarts=-1)\n";
    assert_eq!(exported(actor, Format::Python), python);
    let java = r#"import io.ray.api.options.ActorCreationOptions;
import io.ray.api.options.ActorLifetime;

// The original call's namespace is left out.
ActorCreationOptions options = new ActorCreationOptions.Builder()
    .setResource("GPU", 1.0)
    .setLifetime(ActorLifetime.DETACHED)
    .setMaxRestarts(-1)
    .build();
"#;
    assert_eq!(exported(actor, Format::Java), java);
}

#[test]
fn an_export_says_what_its_language_refuses_or_lacks() {
    let java = exported("f.options(num_cpus=1.5, max_retries=2).remote()", Format::Java);
    assert!(
        java.starts_with("// In Java this fails. The task asks for 1.5 CPU, but Java takes only whole numbers"),
        "{java}"
    );
    assert!(java.contains("// Ray's Java API has no maxRetries, so that is left out."), "{java}");

    let in_java = json!({"resources": {"GPU": 1}, "group": {"bundles": [{"GPU": 1}], "strategy": "PACK"}});
    let python = printed::<CallOptions>(&in_java, Format::Python);
    assert!(python.starts_with("# In Python this fails. The task also wants 1 CPU, Python's default"), "{python}");

    let bundle = printed::<Bundle>(&json!({"CPU": 1, "GPU": 0}), Format::Java);
    assert_eq!(bundle, "import java.util.*;\n\nMap<String, Double> bundle = Map.of(\"CPU\", 1.0);\n");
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
