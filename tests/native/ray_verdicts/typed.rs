use serde_json::json;
use willitfit::ray::{
    Api, Bundle, CallOptions, GroupContext, Labels, NodeGroup, Placement, PlacementGroupCreationOptions as Group,
    Strategy, Target,
};

fn cpu(quantity: f64) -> Bundle {
    Bundle::new().with("CPU", quantity)
}

#[test]
fn a_later_quantity_replaces_an_earlier_one() {
    let mut bundle = cpu(1.0).with("disk", 1.0);
    bundle.extend([("disk", 2.0), ("GPU", 0.5), ("a", 1.0), ("disk", 3.0)]);
    assert_eq!(Vec::from_iter(bundle.iter()), [("CPU", 1.0), ("GPU", 0.5), ("a", 1.0), ("disk", 3.0)]);
}

#[test]
fn records_survive_serde() {
    let group = Group::new([cpu(1.0).with("disk", 2.0)], Strategy::Spread)
        .with_topology_label("rack")
        .with_lifetime("detached")
        .with_bundle_label_selector([Labels::new().with("zone", "a")]);
    let call =
        CallOptions::new(cpu(1.0)).with_target(Target::Actor).with_name("job").with_group(group).with_bundle_index(0);
    let written = json!(call);
    assert_eq!(written["group"]["topologyStrategy"], json!({"rack": "STRICT_PACK", "ray.io/node-id": "SPREAD"}));
    assert_eq!(serde_json::from_value::<CallOptions>(written).unwrap(), call);
    assert_eq!(serde_json::from_value::<CallOptions>(json!({})).unwrap().bundle_index, -1);
}

#[test]
fn a_typed_group_is_placed_on_typed_nodes() {
    let group = Group::new(vec![cpu(3.0); 2], Strategy::Pack);
    let nodes = willitfit::TextOr::Value(vec![NodeGroup::new(cpu(4.0)).autoscaling(1, 5)]);
    let context = GroupContext { api: Some(Api::Python), nodes: Some(nodes), ..GroupContext::default() };
    let outcome = willitfit::check::<Group>(&group, &context).outcome.unwrap();
    assert_eq!((outcome.placement, outcome.copies_that_fit), (Some(Placement::Placed), Some(2)));
    assert_eq!(outcome.growth.unwrap()[0].to, 2);
}
