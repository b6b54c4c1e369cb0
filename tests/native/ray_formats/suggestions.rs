//! Suggestions and help, in the text that they are about.

use super::{group, placement};
use crate::support::{check, fixed};
use serde_json::{Value as Json, json};
use willitfit::Fix;

fn suggest(text: &str, context: Json) -> Vec<Fix> {
    willitfit::kind("placement-group").unwrap().suggest(&text, &context)
}

#[test]
fn more_nodes_in_the_inputs_own_cluster_raise_its_cap() {
    let text = "spec:\n  serveConfigV2: |\n    deployments: [{num_replicas: 3}]\n  rayClusterConfig:\n    \
        workerGroupSpecs:\n    - {groupName: w, replicas: 2, maxReplicas: 2, resources: {CPU: 1}}\n";
    let fixes = suggest(text, json!({}));
    let grown = fixed(text, fixes.iter().find(|fix| fix.title.starts_with("Add 1 node")).unwrap());
    assert_eq!(grown, text.replace(": 2", ": 3"));
    assert_eq!(group(&grown).outcome["placement"], "placed");
}

#[test]
fn a_lone_head_gets_workers_like_itself_before_bundles_shrink() {
    let (text, cluster) = ("[{'GPU': 1}] * 16", "spec:\n  headGroupSpec:\n    resources:\n      GPU: 4\n");
    let fixes = suggest(text, json!({"nodes": cluster}));
    let titles: Vec<&str> = fixes.iter().map(|fix| &*fix.title).collect();
    assert_eq!(titles, ["Add 3 nodes like head (4 GPU)", "Lower each bundle of 1 GPU to 0.25 GPU"]);
    let workers = "  workerGroupSpecs:\n  - groupName: workers\n    replicas: 3\n    maxReplicas: 3\n    resources:\n      GPU: 4\n";
    assert_eq!(fixed(cluster, &fixes[0]), [cluster, workers].concat());
    assert_eq!(placement(text, fixed(cluster, &fixes[0])), "placed");
}

#[test]
fn a_split_keeps_the_comments_of_a_list() {
    let text = "placement_group([\n  {'CPU': 4},  # learner\n  {'CPU': 1},  # driver\n  {'CPU': 4},  # judge\n])";
    let fixes = suggest(text, json!({"nodes": [{"resources": {"CPU": 2}, "count": 5}]}));
    let expected = "placement_group([\n  {\"CPU\": 2},  # learner\n  {\"CPU\": 2},\n  {'CPU': 1},  # driver\n  \
        {\"CPU\": 2},\n  {\"CPU\": 2},  # judge\n])";
    assert_eq!(fixed(text, &fixes[0]), expected);
}

#[test]
fn help_lists_the_addresses_that_nodes_are_named_by() {
    let help = |text| {
        let nodes = json!([{"name": "10.1.2.3", "resources": {"CPU": 1}}]);
        check("placement-group", text, json!({"nodes": nodes})).only().help.to_string()
    };
    assert_eq!(help("[{'node:some-host': 0.1}]"), "Use one of node:10.1.2.3.");
    assert!(help("[{'node:10.9.9.9': 0.1}]").ends_with("The nodes have node:10.1.2.3."));
}

#[test]
fn xml_is_no_description_of_nodes() {
    let nodes = "<?xml version=\"1.0\"?>\n<!-- Hadoop's settings -->\n<configuration/>";
    let report = check("placement-group", "[{'CPU': 1}]", json!({"nodes": nodes}));
    assert_eq!(&*report.only().message, "This text describes no nodes.");
}
