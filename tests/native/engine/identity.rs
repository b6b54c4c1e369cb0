use willitfit::identify;

fn xml(keys: &[&str]) -> String {
    let properties = keys.iter().map(|key| format!("<property><name>{key}</name><value>1</value></property>\n"));
    format!("<configuration>\n{}</configuration>", properties.collect::<String>())
}

#[track_caller]
fn assert_is(text: &str, kinds: &[&str], context: &[&str]) {
    let identity = identify(text);
    assert_eq!((&identity.kinds[..], &identity.context[..]), (kinds, context), "{text}");
}

#[test]
fn tells_requests_from_clusters() {
    assert_is("placement_group([{'CPU': 1}])", &["placement-group"], &[]);
    assert_is(r#"[{"resources": {"CPU": 4}, "count": 2}]"#, &[], &["nodes"]);
    assert_is("{'CPU': 4.0, 'object_store_memory': 1000.0}", &[], &["nodes"]);
    assert_is("kind: RayCluster\nspec:\n  headGroupSpec:\n    rayStartParams: {num-cpus: '2'}\n", &[], &["nodes"]);
    assert_is(r#"{"clusterMetrics": {"totalMB": 1024, "totalVirtualCores": 1}}"#, &[], &["cluster"]);
    assert_is(r#"[{"memory": 1024, "vCores": 1, "count": 2}]"#, &[], &["cluster"]);
    assert_is(r#"[{"memory": 1024, "vCores": 1}]"#, &["resource"], &[]);
    assert_is(r#"{"reservations": [{"reservation-definition": {"arrival": 1}}]}"#, &["reservation"], &["existing"]);
}

#[test]
fn names_a_settings_file_by_its_keys() {
    let scheduler = xml(&["yarn.scheduler.capacity.root.queues"]);
    assert_is(&scheduler, &["capacity-scheduler"], &["settings"]);
    assert_eq!(identify(&scheduler).file, Some("capacity-scheduler.xml"));
    let site = xml(&["yarn.resource-types", "yarn.scheduler.minimum-allocation-mb", "yarn.acl.enable"]);
    assert_eq!(identify(&site).file, Some("yarn-site.xml"));
    assert_eq!(identify("spark.executor.memory 4g\nspark.executor.cores 2\n").file, Some("spark-defaults.conf"));
}

#[test]
fn a_fragment_is_nothing() {
    let property = "<property>\n<name>yarn.scheduler.capacity.root.queues</name>\n<value>a</value>\n</property>";
    for text in ["", "8", "word", r#"{"CPU": 1}"#, "yarn.scheduler.capacity.root.a.capacity=50\n", property] {
        assert_is(text, &[], &[]);
    }
}
