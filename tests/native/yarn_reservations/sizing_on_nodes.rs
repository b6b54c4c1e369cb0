//! A sizing that is given its nodes, its queue and the way in which it is sent.

use super::{status, with};
use crate::support::{Checked, check};
use serde_json::{Value as Json, json};
use willitfit::{Effect, Status};

const KIND: &str = "resource-sizing";

fn sizing(count: i64, memory: i64) -> Json {
    json!({"numAllocations": count, "resources": {"memory": memory, "vCores": 1}})
}

/// Four nodes of 24,576 MB, of which the queue `etl` is guaranteed half.
fn context() -> Json {
    json!({"sentAs": "resource-request", "queue": "etl", "cluster": [{"memory": 24_576, "vCores": 8, "count": 4}], "settings": {
        "yarn.scheduler.maximum-allocation-mb": "65536",
        "yarn.scheduler.capacity.root.queues": "etl,bi",
        "yarn.scheduler.capacity.root.etl.capacity": "50",
        "yarn.scheduler.capacity.root.bi.capacity": "50",
    }})
}

fn with_queue_key(key: &str, value: &str) -> Json {
    with(context(), &format!("settings/yarn.scheduler.capacity.root.{key}"), value)
}

fn as_scheduling_request(context: Json) -> Json {
    let context = with(context, "settings/yarn.resourcemanager.placement-constraints.handler", "scheduler");
    with(context, "sentAs", Json::Null)
}

fn fix_titles(report: &Checked) -> Vec<&str> {
    report.problems.iter().flat_map(|problem| &problem.fixes).map(|fix| fix.title.as_ref()).collect()
}

#[test]
fn the_largest_node_refuses_an_ordinary_request_and_cuts_a_sizing() {
    let refused = check(KIND, sizing(1, 45_000), context());
    let message = "An ordinary container request for 45000 MB is refused: the largest node has 24576 MB.";
    assert_eq!((refused.ok, refused.only().message.as_ref()), (false, message));
    assert_eq!(fix_titles(&refused), ["Ask for 24576 MB"]);

    let cut = check(KIND, sizing(1, 45_000), as_scheduling_request(context()));
    assert_eq!((cut.ok, &cut.outcome["granted"]["memory"]), (true, &json!(24_576)));
    assert_eq!(cut.outcome["ordinary"]["accepted"], false);
    assert_eq!(fix_titles(&cut), ["Ask for 24576 MB"]);
    assert_ne!(status(KIND, &sizing(1, 45_000), as_scheduling_request(context())), Status::Fits);
}

#[test]
fn without_nodes_the_node_managers_setting_caps_it() {
    let context = with(with(context(), "cluster", Json::Null), "settings/yarn.nodemanager.resource.memory-mb", "24576");
    assert_eq!(check(KIND, sizing(1, 45_056), context.clone()).rules(), ["yarn/request-size"]);
    assert_eq!(status(KIND, &sizing(1, 24_576), context), Status::Valid);
}

#[test]
fn a_request_that_fits_no_node_is_never_raised() {
    let report = check(KIND, sizing(1, 5000), with(context(), "cluster", json!({"memory": 4096, "vCores": 4})));
    assert_eq!(report.under("yarn/sizing-no-room").effect, Effect::Hangs);
    assert!(fix_titles(&report).is_empty());
}

#[test]
fn nothing_runs_on_no_nodes() {
    for cluster in [json!([]), json!(r#"{"nodes": {}}"#)] {
        assert_eq!(check(KIND, sizing(1, 1024), json!({"cluster": cluster})).only().effect, Effect::Hangs);
    }
}

#[test]
fn the_queue_must_be_a_running_leaf() {
    for (context, message) in [
        (with(context(), "queue", "root"), "The queue root is a parent, and only a leaf takes applications."),
        (with(context(), "queue", Json::Null), "No queue is named, and the settings have no one queue called default."),
        (with_queue_key("etl.state", "STOPPED"), "The queue root.etl is stopped, and takes no new application."),
        (with_queue_key("etl.maximum-applications", "0"), "The queue root.etl takes no application at all."),
    ] {
        let report = check(KIND, sizing(1, 1024), context);
        assert_eq!((report.ok, report.only().message.as_ref()), (false, message));
    }
}

#[test]
fn a_queue_that_cannot_be_seen_is_unknown() {
    let mapped = with(context(), "settings/yarn.scheduler.capacity.queue-mappings", "u:%user:etl");
    assert_eq!(status(KIND, &sizing(1, 1024), with(mapped.clone(), "queue", "nope")), Status::Fails);
    for context in [with(mapped, "queue", Json::Null), with(context(), "settings", json!({}))] {
        assert_eq!(status(KIND, &sizing(1, 1024), context), Status::Unknown);
    }
}

#[test]
fn an_ordinary_request_needs_no_handler_and_keeps_its_vcores() {
    let report = check(KIND, with(sizing(1, 1024), "resources/vCores", 4), context());
    assert_eq!((report.rules(), fix_titles(&report)), (vec!["yarn/sizing-changed"], vec![]));
    let unsaid = check(KIND, sizing(1, 1024), with(context(), "sentAs", Json::Null));
    assert_eq!(unsaid.rules(), ["yarn/sizing-refused"]);
}

#[test]
fn it_fits_only_within_the_nodes_the_queue_and_the_user_limit() {
    assert_eq!(status(KIND, &sizing(3, 16_384), context()), Status::Fits);
    let total = json!({"memory": 98_304, "vCores": 32});
    assert_eq!(status(KIND, &sizing(3, 16_384), with(context(), "cluster", total)), Status::Valid);
    for (input, context, message) in [
        (sizing(5, 16_384), context(), "The nodes have room for 4 of the 5 containers; the rest wait."),
        (
            sizing(4, 16_384),
            with_queue_key("etl.maximum-capacity", "50"),
            "The queue root.etl has room for 3 of the 4 containers; the rest wait.",
        ),
        (
            sizing(8, 8192),
            context(),
            "One user of the queue root.etl is not granted 8 containers of this size, so some wait.",
        ),
    ] {
        assert_eq!(status(KIND, &input, context.clone()), Status::Waits);
        assert_eq!(check(KIND, input, context).only().message, message);
    }
}
