use super::*;

#[test]
fn a_second_application_waits_on_a_small_cluster() {
    let text = lines("root.queues=default; root.default.capacity=100");
    let small = json!({ "cluster": { "memory": 10240, "vCores": 8 } });
    let report = check(KIND, &text, small.clone());
    let message = "Application masters in root.default share 1024 MB and a default one takes 2048 MB, so a second \
        application waits until the first ends.";
    assert_says(&text, report.only(), "100", message);
    assert_eq!(report.only().help, "Raise yarn.scheduler.capacity.maximum-am-resource-percent from 0.1.");
    mended(&text, small);
    assert_eq!(run(&text).problems, []);
}

#[test]
fn one_user_never_gets_past_the_guarantee() {
    let text = lines("root.queues=a,b; root.a.capacity=20; root.b.capacity=80; root.a.maximum-capacity=100");
    let message = "root.a may grow to 100% of the cluster, but one user never gets past its 20%, because \
        user-limit-factor defaults to 1.";
    assert_says(&text, run(&text).only(), "100", message);
    assert!(mended(&text, cluster()).ends_with("root.a.user-limit-factor=5\n"));
}

#[test]
fn a_guarantee_above_the_maximum_is_reported_where_it_starts() {
    let text = with("root.a.maximum-capacity=50; root.a.queues=x; root.a.x.capacity=100");
    let message = "root.a is guaranteed 70% of the cluster but can never use more than 50%. Hadoop 3.3 refuses this.";
    assert_says(&text, run(&text).only(), "50", message);
}

#[test]
fn a_guarantee_larger_than_the_cluster_is_cut() {
    let text = lines("root.queues=a; root.a.capacity=[memory=204800,vcores=10]");
    assert!(run(&text).only().message.starts_with("root.a asks for 204800 MB and is guaranteed 102400 MB"));
}

#[test]
fn a_tiny_queue_refuses_every_application() {
    let text = lines("root.queues=a,b; root.a.capacity=99.995; root.b.capacity=0.005");
    let message = "root.b refuses every application: with 0.005% of the cluster, its limit comes to 0.";
    assert_says(&text, run(&text).only(), "0.005", message);
}

#[test]
fn a_misspelt_key_is_renamed() {
    let text = with("root.a.priorty=1");
    let key = "yarn.scheduler.capacity.root.a.priorty";
    assert_says(&text, run(&text).only(), key, &format!("{key} is not a key of the scheduler, so Hadoop ignores it."));
    assert_eq!(mended(&text, cluster()), with("root.a.priority=1"));
    assert_eq!(mended(&(lines(TWO_QUEUES) + "root.a.priority=1\n"), cluster()), with("root.a.priority=1"));
}

#[test]
fn the_keys_of_an_unlisted_queue_are_one_problem() {
    let text = with("root.A.priority=1; root.A.state=RUNNING");
    assert_eq!(run(&text).only().message, "No parent lists a queue root.A, so Hadoop ignores 2 keys for it.");
    assert_eq!(mended(&text, cluster()), with("root.a.priority=1; root.a.state=RUNNING"));
}

#[test]
fn keys_with_free_parts_are_known() {
    let text = with(
        "user.ann.max-parallel-apps=3; root.a.user-settings.ann.weight=0.5; root.b.auto-queue-creation-v2.enabled=true; \
        root.b.auto-queue-creation-v2.leaf-template.capacity=2w; root.b.*.auto-queue-creation-v2.template.priority=1; \
        root.a.ordering-policy.own.option=1; multi-node-sorting.policy.default.sorting-interval.ms=5",
    );
    assert_eq!(
        run(&text).rules().iter().filter(|rule| **rule != "yarn/older-hadoop").count(),
        0,
        "{:#?}",
        run(&text).problems
    );
}

#[test]
fn weights_are_one_warning_about_older_versions() {
    let text = lines("root.queues=a,b; root.a.capacity=3w; root.b.capacity=1w");
    assert_says(&text, run(&text).only(), "3w", "This needs Hadoop 3.4 or later: 3.3 does not take weights.");
}

#[test]
fn memory_without_a_unit_is_bytes() {
    let text = with("root.a.maximum-allocation=memory=8192,vcores=2");
    assert_eq!(run(&text).only().message, "root.a allows containers of 0 MB, so it refuses every request.");
}

#[test]
fn default_masters_run_one_at_a_time_where_the_smallest_would_not() {
    let text = lines("root.queues=default; root.default.capacity=100");
    let on = |memory: i64| check(KIND, &text, json!({ "cluster": { "memory": memory, "vCores": 16 } }));
    assert!(on(24576).only().message.contains("share 3072 MB and a default one takes 2048 MB"));
    assert_eq!((on(32768).problems, status_of(&text)), (vec![], Status::Fits));
}

#[test]
fn each_running_leaf_shows_what_one_user_gets() {
    let share = |more: &str| run(&with(more)).outcome["tree"][2]["forOneUser"].take();
    let of = |memory: i64, v_cores: i64, jobs: i64| json!({ "limit": { "memory": memory, "vCores": v_cores }, "defaultJobs": jobs });
    assert_eq!(share("root.b.priority=1"), of(30720, 30, 1));
    assert_eq!(share("root.b.user-limit-factor=2"), of(61440, 60, 3));
    assert_eq!(share("root.b.user-limit-factor=9; root.b.maximum-capacity=50"), of(51200, 50, 2));
    assert_eq!(share("root.b.maximum-am-resource-percent=1; root.max-parallel-apps=4"), of(30720, 30, 4));
    assert_eq!(share("root.b.maximum-allocation-mb=1024"), of(30720, 30, 0));
    assert_eq!(share("root.b.state=STOPPED"), Json::Null);
}
