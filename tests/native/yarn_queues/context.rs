use super::texts::{property, xml};
use super::*;

fn root_size(text: &str, label: &str, context: Json) -> Json {
    let mut report = check(KIND, text, context);
    assert_eq!(report.problems, []);
    report.outcome["queues"]["root"][label]["effectiveMaxCapacity"].take()
}

#[test]
fn the_cluster_may_be_a_metrics_reply() {
    let in_json = r#"{"clusterMetrics": {"appsRunning": 0, "totalMB": 98304, "totalVirtualCores": 48}}"#;
    let in_xml = "<clusterMetrics><totalMB>98304</totalMB><totalVirtualCores>48</totalVirtualCores></clusterMetrics>";
    for reply in [in_json, in_xml] {
        assert_eq!(
            root_size(&lines(TWO_QUEUES), "", json!({ "cluster": reply })),
            json!({ "memory": 98304, "vCores": 48 })
        );
    }
}

#[test]
fn running_nodes_are_summed_by_label() {
    let node = |state, labels: &[&str]| json!({ "state": state, "nodeLabels": labels, "totalResource": { "memory": 65536, "vCores": 32 } });
    let nodes = [node("RUNNING", &[]), node("RUNNING", &[]), node("LOST", &[]), node("RUNNING", &["gpu"])];
    let context = json!({ "cluster": json!({ "nodes": { "node": nodes } }).to_string() });
    let text = with("root.a.accessible-node-labels.gpu.capacity=100");
    assert_eq!(root_size(&text, "", context.clone()), json!({ "memory": 131072, "vCores": 64 }));
    assert_eq!(root_size(&text, "gpu", context), json!({ "memory": 65536, "vCores": 32 }));
}

#[test]
fn missing_sizes_are_named() {
    let text = with("root.a.accessible-node-labels.gpu.capacity=100");
    assert_eq!(check(KIND, &text, json!({})).skipped, ["cluster", "partitions"]);
}

#[test]
fn the_settings_may_be_several_files_and_a_problem_points_into_them() {
    let site = "<?xml version=\"1.0\"?>\n<configuration><property><name>yarn.scheduler.minimum-allocation-mb</name>\
        <value>1g</value></property></configuration>\n";
    let settings = [&xml(&property("root.a.capacity", "70")), "<!-- end -->\n\u{feff}", site].concat();
    let report = check(KIND, lines("root.a.priority=1"), json!({ "settings": settings }));
    assert_eq!((&*report.only().source, underlined(&settings, report.only()).as_str()), ("settings", "1g"));
}

#[test]
fn a_map_may_hold_numbers_and_booleans_but_no_list() {
    let keys = |queues: Json| json!({ format!("{PREFIX}root.queues"): queues, format!("{PREFIX}root.a.capacity"): 100, format!("{PREFIX}root.a.reservable"): true });
    assert_eq!(check(KIND, keys(json!("a")), cluster()).problems, []);
    assert_eq!(check(KIND, keys(json!(["a"])), cluster()).rules(), ["yarn/setting-value"]);
}

#[test]
fn another_reply_as_the_cluster_is_one_problem() {
    let list = json!({"property": [{"name": "a", "value": "1"}, {"name": "b", "value": "2"}]});
    for reply in [json!(list.to_string()), json!({"configuration": list}), json!(xml(""))] {
        let report = check(KIND, lines(TWO_QUEUES), json!({ "cluster": reply }));
        let problem = report.only();
        assert_eq!((&*problem.source, &*problem.message), ("cluster", "This does not give the size of the cluster."));
        assert!(problem.help.starts_with("Paste the reply from /ws/v1/cluster/metrics"));
    }
}

#[test]
fn the_cluster_may_be_a_list_of_nodes() {
    let nodes = json!([
        { "memory": 65536, "vCores": 32, "count": 2 },
        { "memory": 1024, "vCores": 1 },
        { "memory": 8192, "vCores": 8, "count": 3, "label": "gpu" },
    ]);
    let text = with("root.a.accessible-node-labels.gpu.capacity=100");
    for cluster in [json!(nodes.to_string()), nodes] {
        let context = json!({ "cluster": cluster });
        assert_eq!(root_size(&text, "", context.clone()), json!({ "memory": 132096, "vCores": 65 }));
        assert_eq!(root_size(&text, "gpu", context), json!({ "memory": 24576, "vCores": 24 }));
    }
    let negative = check(KIND, &text, json!({ "cluster": [{ "memory": 1024, "vCores": 1, "count": -1 }] }));
    assert_eq!((negative.ok, &*negative.only().source), (false, "cluster"));
}

#[test]
fn each_file_of_a_list_is_read_by_itself_and_named_by_its_index() {
    let spark = "spark.master   spark://host:7077\nspark.driver.extraJavaOptions \"-Da=b\"\n";
    let site = "<configuration><property><name>yarn.scheduler.minimum-allocation-mb</name><value>1g</value></property>\
        </configuration>";
    let report = check(KIND, lines(TWO_QUEUES), json!({ "settings": [spark, site] }));
    assert_eq!((&*report.only().source, underlined(site, report.only()).as_str()), ("settings.1", "1g"));
    let later = json!({ "yarn.scheduler.minimum-allocation-mb": 512 });
    assert_eq!(check(KIND, lines(TWO_QUEUES), json!({ "settings": [spark, site, later] })).problems, []);
}

#[test]
fn the_input_takes_the_place_of_a_scheduler_file_in_the_list() {
    let running = with("root.b.state=STOPPED");
    let report = check(KIND, lines(TWO_QUEUES), json!({ "settings": ["yarn.acl.enable=true", running] }));
    assert_eq!(report.outcome["tree"][2]["stopped"], false);
}
