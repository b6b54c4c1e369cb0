//! The values of KubeRay's `ray-cluster` Helm chart, as the RayCluster that the chart makes of them.

use crate::syntax::tree::{Entries, Item, overriding};
use crate::tape::Span;

/// What marks a map as the chart's `head` or `worker`. Many charts have a `worker` with `replicas` and `resources`.
const TELLTALE_KEYS: &[&str] =
    &["rayStartParams", "initArgs", "enableInTreeAutoscaling", "groupName", "numOfHosts", "containerEnv"];

/// What the chart's own values give a group, wherever the user's are silent.
struct Defaults {
    name: &'static str,
    replicas: u32,
    max_replicas: Option<u32>,
    memory: &'static str,
}

const HEAD: Defaults = Defaults { name: "head", replicas: 1, max_replicas: None, memory: "5Gi" };
const WORKER: Defaults = Defaults { name: "workergroup", replicas: 1, max_replicas: Some(5), memory: "1Gi" };
/// The chart's example of a further group, which is off unless `disabled` is set to false.
const SMALL_GROUP: Defaults = Defaults { name: "smallGroup", replicas: 0, max_replicas: Some(5), memory: "1Gi" };
const OTHER_GROUP: Defaults = Defaults { name: "", replicas: 0, max_replicas: None, memory: "1Gi" };

/// The chart's values in a document: all of it, or the part that a parent chart hands on.
pub fn values(document: &Item) -> Option<&Item> {
    let values = document.entry("ray-cluster").unwrap_or(document);
    let [head, worker] = ["head", "worker"].map(|key| values.entry(key).filter(|group| group.is_map()));
    let is_of_ray = values.entry("additionalWorkerGroups").is_some()
        || head.is_some_and(|head| head.has_any(&["resources"]) || worker.is_some())
        || [head, worker].into_iter().flatten().any(|group| group.has_any(TELLTALE_KEYS))
        || worker
            .is_some_and(|worker| worker.has_any(&["minReplicas", "maxReplicas"]) && worker.has_any(&["resources"]));
    is_of_ray.then_some(values)
}

pub fn cluster_spec(values: &Item) -> Item {
    let absent = Entries::default().map(Span::default());
    let [head, worker] = ["head", "worker"].map(|key| values.get(key).unwrap_or(&absent));
    let mut workers = Entries::default();
    if !worker.is_true("disabled") {
        let name = worker.get("groupName").and_then(Item::as_str).unwrap_or(WORKER.name);
        workers.add(&group(worker, name, &WORKER, true));
    }
    for further in values.children_at(&["additionalWorkerGroups"]).iter().filter(|group| group.is_map()) {
        let is_example = further.key() == SMALL_GROUP.name;
        if !further.entry("disabled").map_or(is_example, |disabled| disabled.truth() == Some(true)) {
            let defaults = if is_example { &SMALL_GROUP } else { &OTHER_GROUP };
            workers.add(&group(further, further.key(), defaults, is_example || !further.is_true("resources")));
        }
    }
    let mut spec = Entries::default();
    spec.put_some("enableInTreeAutoscaling", head.get("enableInTreeAutoscaling"));
    spec.put("headGroupSpec", &group(head, HEAD.name, &HEAD, true));
    spec.put("workerGroupSpecs", &workers.list(values.span()));
    spec.map(values.span())
}

/// A group's spec. It keeps the site of its values, where a fix may then set its replicas. The chart's `labels` are
/// those of the pod, which Ray does not see.
fn group(values: &Item, name: &str, defaults: &Defaults, has_default_size: bool) -> Item {
    let (mut spec, span) = (Entries::default(), values.key_span());
    let is_the_worker = defaults.name == WORKER.name;
    for (key, default) in [
        ("replicas", Some(defaults.replicas)),
        ("minReplicas", is_the_worker.then_some(1)),
        ("maxReplicas", defaults.max_replicas),
        ("numOfHosts", None),
    ] {
        match (values.entry(key), default) {
            // The chart takes a 0 in these two for no value.
            (Some(given), _) if matches!(key, "maxReplicas" | "numOfHosts") && given.truth() == Some(false) => {}
            (Some(given), _) => spec.add(given),
            (None, Some(default)) => spec.put_number(key, default.into(), span),
            (None, None) => {}
        }
    }
    spec.put_word("groupName", name);
    let params = [values.children_at(&["rayStartParams"]), values.children_at(&["initArgs"])].concat();
    spec.put("rayStartParams", &Entries(overriding(&params)).map(span));

    let mut sized = Entries::default();
    for key in ["limits", "requests"] {
        let mut quantities = Entries::default();
        if has_default_size {
            quantities.put_word("cpu", "1");
            quantities.put_word("memory", defaults.memory);
        }
        quantities.add_all(values.children_at(&["resources", key]));
        sized.put(key, &Entries(overriding(&quantities.0)).map(span));
    }
    let mut container = Entries::default();
    container.put("resources", &sized.map(span));
    container.put_some("env", values.get("containerEnv"));
    container.put_some("command", values.get("command"));
    container.put_some("args", values.get("args"));
    let mut pod = Entries::default();
    pod.put("containers", &Entries(vec![container.map(span)]).list(span));
    pod.put_some("runtimeClassName", values.get("runtimeClassName"));
    spec.put("template", &Entries(vec![pod.map(span).named("spec")]).map(span));
    spec.at(values.site())
}
