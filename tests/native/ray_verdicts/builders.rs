use serde_json::json;
use willitfit::ray::{
    Api, BuildError, Bundle, CallOptions, GroupContext, Labels, NodeGroup, Placement,
    PlacementGroupCreationOptions as Group, Strategy,
};

fn cpu(quantity: f64) -> Bundle {
    Bundle::new().with("CPU", quantity)
}

#[test]
fn the_group_builder_refuses_what_javas_does() {
    let packed = || Group::builder().strategy(Strategy::Pack);
    assert_eq!(packed().build(), Err(BuildError::NoBundles));
    assert_eq!(Group::builder().bundles([cpu(1.0)]).build(), Err(BuildError::NoStrategy));
    for quantity in [0.0, -0.0, -1.0, f64::NAN] {
        assert_eq!(packed().bundles([cpu(1.0), cpu(quantity)]).build(), Err(BuildError::Quantity("CPU".into())));
    }
    assert_eq!(packed().name("a").unwrap().name("b").unwrap_err(), BuildError::NameSetTwice);
    assert!(packed().bundles([Bundle::new()]).build().is_ok());
}

#[test]
fn the_call_builder_replaces_and_merges_resources() {
    let call =
        CallOptions::builder().resource("CPU", 1.0).resource("disk", 1.0).resources([("disk", 2.0), ("GPU", 0.5)]);
    assert_eq!(call.build().unwrap().resources(), &cpu(1.0).with("GPU", 0.5).with("disk", 2.0));
    for quantity in [-1.0, 1.5, f64::INFINITY] {
        assert_eq!(CallOptions::builder().resource("CPU", quantity).build(), Err(BuildError::Quantity("CPU".into())));
    }
}

#[test]
fn records_survive_serde() {
    let group = Group::builder().bundles([cpu(1.0).with("disk", 2.0)]).strategy(Strategy::Spread).within("rack");
    let group = group.detached().bundle_label_selector([Labels::new().with("zone", "a")]).build().unwrap();
    let call = CallOptions::builder().name("job").group(group).bundle_index(0).build().unwrap();
    let written = json!(call);
    assert_eq!(written["group"]["topologyStrategy"], json!({"rack": "STRICT_PACK", "ray.io/node-id": "SPREAD"}));
    assert_eq!(serde_json::from_value::<CallOptions>(written).unwrap(), call);
    assert_eq!(serde_json::from_value::<CallOptions>(json!({})).unwrap().bundle_index(), -1);
}

#[test]
fn a_typed_group_is_placed_on_typed_nodes() {
    let group = Group::builder().bundles(vec![cpu(3.0); 2]).strategy(Strategy::Pack).build().unwrap();
    let nodes = willitfit::TextOr::Value(vec![NodeGroup::new(cpu(4.0)).autoscaling(1, 5)]);
    let context = GroupContext { api: Some(Api::Python), nodes: Some(nodes), ..GroupContext::default() };
    let outcome = willitfit::check::<Group>(&group, &context).outcome.unwrap();
    assert_eq!((outcome.placement, outcome.copies_that_fit), (Some(Placement::Placed), Some(2)));
    assert_eq!(outcome.growth.unwrap()[0].to, 2);
}
