//! Settings as people keep them: alone, in a ConfigMap, a vendor's JSON or an environment, and as templates.

use super::texts::{property, xml};
use super::*;
use willitfit::{Effect, find};

const MAXIMUM: &str = "yarn.scheduler.maximum-allocation-mb";
const FAIR: &str =
    "yarn.resourcemanager.scheduler.class=org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FairScheduler\n";

fn site(key: &str, value: &str) -> String {
    format!(
        "<?xml version=\"1.0\"?>\n<configuration>\n  <property>\n    <name>{key}</name>\n    <value>{value}</value>\n  </property>\n</configuration>\n"
    )
}

fn config_map(files: &[(&str, &str)]) -> String {
    let block = |(name, text): &(&str, &str)| format!("  {name}: |\n    {}\n", text.trim_end().replace('\n', "\n    "));
    format!(
        "apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: hadoop}}\ndata:\n{}",
        files.iter().map(block).collect::<String>()
    )
}

fn emr(classification: &str, properties: Json) -> String {
    json!([{ "Classification": "hive-site", "Properties": { "a": "b" } }, { "Classification": classification, "Properties": properties }])
        .to_string()
}

/// The maximum allocation, set to `mb`, in each way that it is kept.
fn ways_to_set_maximum(mb: &str) -> Vec<String> {
    let (added, written) = ("YARN_CONF_yarn_scheduler_maximum___allocation___mb", format!("YARN-SITE.XML_{MAXIMUM}"));
    let file = site(MAXIMUM, mb);
    vec![
        format!("CORE_CONF_fs_defaultFS=hdfs://namenode:9000\n{added}={mb}\n"),
        format!("export {added}=\"{mb}\"\n"),
        format!("{written}={mb}\n"),
        format!("services:\n  rm:\n    environment:\n      {added}: {mb}\n"),
        format!("services:\n  rm:\n    environment:\n      - {written}={mb}\n"),
        format!("spec:\n  env:\n    - name: {added}\n      value: \"{mb}\"\n"),
        config_map(&[("workers", "a\nb"), ("yarn-site.xml", &file), ("spark-defaults.conf", "spark.master yarn")]),
        json!({ "kind": "ConfigMap", "data": { "yarn-site.xml": file } }).to_string(),
        emr("yarn-site", json!({ MAXIMUM: mb })),
        json!({ "softwareConfig": { "properties": { format!("yarn:{MAXIMUM}"): mb, "hdfs:dfs.x": "1" } } }).to_string(),
        format!("softwareConfig:\n  properties:\n    yarn:{MAXIMUM}: '{mb}'\n"),
        file,
    ]
}

/// One ordinary request for a container, and its context.
fn request(memory: i64, settings: Json) -> (Json, Json) {
    let sizing = json!({ "numAllocations": 1, "resources": { "memory": memory, "vCores": 1 } });
    let nodes = json!([{ "memory": 65536, "vCores": 16, "count": 2 }]);
    (sizing, json!({ "settings": settings, "cluster": nodes, "sentAs": "resource-request" }))
}

fn container(memory: i64, settings: Json) -> Checked {
    let (sizing, context) = request(memory, settings);
    check("resource-sizing", sizing, context)
}

fn container_status(memory: i64, settings: Json) -> Status {
    let (sizing, context) = request(memory, settings);
    status("resource-sizing", &sizing, &context)
}

fn kinds(text: &str) -> Vec<&'static str> {
    find(text).iter().map(|found| found.kind).collect()
}

#[test]
fn each_way_sets_the_limit_for_a_request() {
    for text in ways_to_set_maximum("32768") {
        for text in [format!("\u{feff}{}", text.replace('\n', "\r\n")), text.replace('\n', "\r"), text] {
            assert_eq!(container(16384, json!(text)).problems, [], "{text}");
            assert_eq!(container_status(40960, json!(text)), Status::Fails, "{text}");
        }
    }
}

#[test]
fn each_way_is_found_and_checked_by_itself() {
    for text in ways_to_set_maximum("32768") {
        assert_eq!(kinds(&text), [KIND], "{text}");
        assert_eq!(check(KIND, &text, json!({})).problems, [], "{text}");
    }
    for text in ways_to_set_maximum("32g") {
        let report = check(KIND, &text, json!({}));
        assert_eq!(report.only().effect, Effect::Rejects, "{text}");
        assert!(underlined(&text, report.only()).contains("32g"), "{text}");
    }
}

#[test]
fn a_file_that_only_mentions_a_key_is_not_found() {
    let commented = site("fs.defaultFS", "x").replace("<property>", "<!-- yarn.nodemanager.aux-services --><property>");
    let script = "export YARN_CONF_yarn_resourcemanager_hostname=rm\nif true; then\n  start\nfi\n";
    for text in [&commented, script, "notes:\n  - raise yarn.scheduler.maximum-allocation-mb\n"] {
        assert!(!kinds(text).contains(&KIND), "{text}");
    }
}

#[test]
fn a_site_file_alone_says_nothing_of_the_queues() {
    let report = check(KIND, site(MAXIMUM, "4096"), json!({ "cluster": { "memory": 8192, "vCores": 8 } }));
    assert_eq!(
        (report.problems, status_of(&site(MAXIMUM, "4096")), &report.outcome["certain"]),
        (vec![], Status::Valid, &json!(false))
    );
    let unlisted = format!("{MAXIMUM}=4096\n") + &lines("root.a.capacity=100");
    assert_eq!(run(&unlisted).rules(), ["yarn/queue-list"]);
}

#[test]
fn a_site_file_is_checked_for_its_nodes() {
    let text = site("yarn.nodemanager.resource.memory-mb", "512");
    assert_says(
        &text,
        run(&text).only(),
        "512",
        "A node of 512 MB is turned away, since the minimum allocation is 1024 MB.",
    );
    let misspelt = site("yarn.nodemanager.resource.memory.mb", "4096");
    assert_eq!(mended(&misspelt, json!({})), site("yarn.nodemanager.resource.memory-mb", "4096"));
}

#[test]
fn a_config_map_is_checked_and_mended_in_place() {
    let map = |capacity: &str| config_map(&[("capacity-scheduler.xml", &xml(capacity))]);
    let text = map(&property("root.a.capacity", "60"));
    let report = run(&text);
    assert_eq!((report.rules(), underlined(&text, report.only()).as_str()), (vec!["yarn/capacity-sum"], "60"));
    assert!(mended(&text, cluster()).contains("<value>66.67</value>"));
    assert!(mended(&map(""), cluster()).contains("\n        <value>70</value>\n"));
}

#[test]
fn an_overlay_leaves_the_rest_to_the_stock_file() {
    let overlay = |keys: &[(&str, &str)]| {
        emr("capacity-scheduler", keys.iter().map(|(key, value)| (format!("{PREFIX}{key}"), json!(value))).collect())
    };
    let dominant = "org.apache.hadoop.yarn.util.resource.DominantResourceCalculator";
    assert_eq!(run(&overlay(&[("resource-calculator", dominant)])).problems, []);
    assert_eq!(run(&overlay(&[("root.queues", "a"), ("root.a.capacity", "100")])).problems, []);
    let beside_default = overlay(&[("root.queues", "default,etl"), ("root.etl.capacity", "50")]);
    assert!(run(&beside_default).only().message.ends_with("default 100 and etl 50."));
    mended(&beside_default, cluster());
}

#[test]
fn a_vendor_sizes_containers_where_an_overlay_does_not() {
    let overlay = json!(emr("spark-defaults", json!({ "spark.executor.cores": "2" })));
    assert_eq!(container_status(16384, overlay.clone()), Status::Unknown);
    assert_eq!(container_status(70000, overlay), Status::Fails);
}

#[test]
fn several_clusters_are_checked_one_by_one_and_never_merged() {
    let of = |mb: &str| json!({ "properties": { format!("yarn:{MAXIMUM}"): mb } });
    let text = json!({ "clusters": [of("32768"), of("1024")] }).to_string();
    assert_eq!(kinds(&text), [KIND, KIND]);
    assert_eq!(container_status(16384, json!(text)), Status::Unknown);
}

#[test]
fn settings_with_nothing_recognised_are_never_the_defaults() {
    for text in
        ["memory=8192", "<project><name>a</name></project>", "[1, 2]", r#"{"a": 1}"#, "kind: Pod\nspec:\n  a: b\n"]
    {
        let report = container(1024, json!(text));
        assert_eq!((report.rules(), report.ok), (vec!["yarn/unrecognised-settings"], false), "{text}");
    }
    let core = site("fs.defaultFS", "hdfs://namenode");
    assert_eq!(container_status(1024, json!(core)), Status::Unknown);
    assert_eq!(
        container(1024, json!([core, site(MAXIMUM, "2048"), "# nothing yet\n", "<configuration/>"])).problems,
        []
    );
}

#[test]
fn a_placeholder_is_unknown_and_not_refused() {
    let placeholders =
        ["{{ mb }}", "{{ .Values.mb | quote }}", "${MAX_MB}", "$MAX_MB", "@MB@", "<%= @mb %>", "<envVar name=\"MB\"/>"];
    for text in placeholders.map(|placeholder| site(MAXIMUM, placeholder)) {
        assert_eq!(kinds(&text), [KIND], "{text}");
        assert_eq!(
            (status_of(&text), container_status(16384, json!(text))),
            (Status::Unknown, Status::Unknown),
            "{text}"
        );
    }
    let elsewhere = site("yarn.application.classpath", "\n  {{HADOOP_HOME}}/lib/*,$HADOOP_CONF_DIR");
    assert_eq!(run(&elsewhere).problems, []);
}

#[test]
fn a_loop_or_a_condition_leaves_every_key_in_doubt() {
    let repeated =
        ["{% for q in queues %}\n", &property("root.{{ q }}.capacity", "{{ q.share }}"), "{% endfor %}\n"].concat();
    let conditional = ["{% if big %}\n", &property("root.a.capacity", "90"), "{% endif %}\n"].concat();
    let helm = config_map(&[("capacity-scheduler.xml", &xml(""))]).replace("data:", "{{- if .Values.on }}\ndata:");
    for text in [xml(&repeated), xml(&conditional), helm] {
        assert_eq!((kinds(&text), status_of(&text)), (vec![KIND], Status::Unknown), "{text}");
    }
}

#[test]
fn the_fair_scheduler_is_unknown_for_every_kind() {
    let settings = format!("{FAIR}yarn.scheduler.minimum-allocation-mb=0\n");
    let context = json!({ "settings": settings, "cluster": { "memory": 8192, "vCores": 8 }, "now": 0 });
    let stage = json!({ "capability": { "memory": 1024, "vCores": 1 }, "numContainers": 2, "duration": 60000 });
    let inputs = [
        (KIND, json!(lines("root.queues=a; root.a.capacity=lots"))),
        ("resource-sizing", json!({ "resources": { "memory": 99999, "vCores": 1 } })),
        (
            "reservation",
            json!({ "queue": "a", "arrival": 2840140800000i64, "deadline": 2840144400000i64, "interpreter": "R_ALL", "requests": [stage] }),
        ),
    ];
    for (kind, input) in inputs {
        let report = check(kind, &input, context.clone());
        assert_eq!(
            (status(kind, &input, &context), report.rules()[0]),
            (Status::Unknown, "yarn/other-scheduler"),
            "{kind}"
        );
    }
    assert_eq!(container_status(1024, json!("<allocations><queue name=\"a\"/></allocations>")), Status::Unknown);
}

#[test]
fn queues_that_an_image_may_override_are_unknown() {
    let key = "YARN_CONF_yarn_scheduler_capacity_root";
    assert_eq!(status_of(&format!("{key}_queues=default,a\n{key}_a_capacity=0\n")), Status::Unknown);
}

#[test]
fn a_job_is_judged_by_settings_as_they_are_kept() {
    let queues = lines("root.queues=default; root.default.capacity=100");
    let overlay = json!([
        { "Classification": "capacity-scheduler", "Properties": { format!("{PREFIX}root.queues"): "default,etl", format!("{PREFIX}root.etl.capacity"): "0" } },
        { "Classification": "yarn-site", "Properties": { MAXIMUM: "1024" } },
    ]);
    let cases = [
        (
            "--executor-memory 16g",
            json!(["YARN_CONF_yarn_scheduler_maximum___allocation___mb=32768\n", queues]),
            Status::Fits,
        ),
        ("--executor-memory 16g", json!(queues), Status::Fails),
        ("", json!(overlay.to_string()), Status::Fails),
        ("", json!(FAIR), Status::Unknown),
    ];
    for (options, settings, expected) in cases {
        let job = json!(format!("spark-submit --master yarn {options} job.py\n"));
        let context = json!({ "settings": settings, "cluster": [{ "memory": 65536, "vCores": 16, "count": 2 }] });
        assert_eq!(status("application", &job, &context), expected, "{settings}");
    }
}
