//! What each pod of a KubeRay group gives Ray.
//!
//! The operator works that out for `ray start`. The autoscaler works it out again, in its own way, and launches a pod
//! only for what it expects there.

mod refusals;

use super::{labels, node, quantity};
use crate::ray::model::quantity::is_device;
use crate::ray::read::draft::Draft;
use crate::ray::read::rules::KUBERAY;
use crate::report::{Effect, Value, Within};
use crate::syntax::json;
use crate::syntax::tree::{Data, Entries, Item, overriding};
use crate::tape::{Reading, Span, Text};

/// The options of `ray start` that each give a resource.
const START_PARAMS: [(&str, &str); 4] =
    [("num-cpus", "CPU"), ("num-gpus", "GPU"), ("memory", "memory"), ("object-store-memory", "object_store_memory")];
/// The limits of a container from which the operator takes one accelerator besides GPUs, the first that is there.
const OTHER_ACCELERATORS: [(&str, &str); 2] =
    [("aws.amazon.com/neuroncore", "neuron_cores"), ("google.com/tpu", "TPU")];

pub const NOT_JSON: &str = "These resources are not a JSON object in a string.";

pub struct Pod {
    /// What the operator tells `ray start`.
    resources: Vec<Item>,
    /// Those devices among them that the autoscaler does not expect.
    unexpected: Vec<&'static str>,
    /// The pod may have devices that nothing declares, which Ray then detects.
    may_detect_devices: bool,
    labels: Item,
    span: Span,
}

impl Pod {
    pub fn of(group: &Item, autoscales: bool, draft: &mut Draft) -> Self {
        refusals::check_start_params(group, draft);
        let container = group.children_at(&["template", "spec", "containers"]).first();
        let sized = container.and_then(|container| container.get("resources"));
        let span = sized.unwrap_or(group).span();
        let labels = labels(group.children_at(&["labels"]), span);
        refusals::check_labels(group, &labels, draft);
        if container.is_some_and(starts_ray_itself) {
            return Self { resources: Vec::new(), unexpected: Vec::new(), may_detect_devices: true, labels, span };
        }

        let [limits, requests] =
            ["limits", "requests"].map(|key| sized.map_or(Vec::new(), |sized| nonzero(sized.children_at(&[key]))));
        refusals::check_requests(sized, draft);
        let declared = declared(group, draft);
        let is_declared = |name: &str| declared.iter().any(|entry| entry.key() == name);
        let mut resources =
            from_container(&limits, &requests, OTHER_ACCELERATORS.iter().any(|(_, name)| is_declared(name)));
        resources.add_all(&declared);
        if autoscales
            && resources.get("CPU").is_none()
            && let Some(container) = container
        {
            let message = "The autoscaler stops at a group whose CPUs it cannot tell.";
            let help = "Give the container a cpu limit, or set num-cpus in rayStartParams.";
            draft.report(sized.unwrap_or(container), KUBERAY.problem(Effect::Crashes, message, help));
        }

        let expects_gpus =
            group.at_path(&["resources", "GPU"]).or(group.at_path(&["rayStartParams", "num-gpus"])).is_some()
                || limits.iter().chain(&requests).any(|entry| entry.key().ends_with("gpu"));
        let unexpected = [("GPU", expects_gpus), ("neuron_cores", is_declared("neuron_cores"))];
        let unexpected =
            unexpected.into_iter().filter(|&(name, is_expected)| !is_expected && resources.get(name).is_some());
        let has_devices = resources.0.iter().any(|entry| is_device(entry.key()));
        Self {
            unexpected: unexpected.map(|(name, _)| name).collect(),
            may_detect_devices: !has_devices && container.is_some_and(|container| may_have_devices(group, container)),
            resources: overriding(&resources.0),
            labels,
            span,
        }
    }

    pub fn hides_devices_from_autoscaler(&self) -> bool {
        self.may_detect_devices || !self.unexpected.is_empty()
    }

    /// A node as it starts.
    pub fn running(&self) -> Entries {
        self.node(self.resources.clone(), if self.may_detect_devices { "unsized" } else { "declared" })
    }

    /// A node that the autoscaler has yet to launch, which it does for nothing that the node would only detect.
    pub fn to_be_launched(&self) -> Entries {
        let has = |name| self.resources.iter().any(|entry| entry.key() == name);
        let expected = self.resources.iter().filter(|entry| !self.unexpected.contains(&entry.key()));
        // For TPUs it also works out a resource that marks the head of a slice.
        let known = match (has("CPU"), has("TPU")) {
            (true, false) => "all",
            (false, _) if self.may_detect_devices => "unsized",
            _ => "declared",
        };
        self.node(expected.cloned().collect(), known)
    }

    fn node(&self, resources: Vec<Item>, known: &str) -> Entries {
        let mut node = node(&Entries(resources).map(self.span), known);
        node.put("labels", &self.labels);
        node
    }
}

fn nonzero(quantities: &[Item]) -> Vec<Item> {
    quantities.iter().map(quantity).filter(|entry| entry.truth() != Some(false)).collect()
}

/// `nvidia.com/gpu`, or a MIG slice such as `nvidia.com/mig-1g.10gb`.
fn is_gpu(key: &str) -> bool {
    key.ends_with("gpu") || (key.starts_with("nvidia.com/mig-") && key.ends_with("gb"))
}

/// Only CPUs fall back on the container's requests. Ray measures the memory of a pod with no limit.
fn from_container(limits: &[Item], requests: &[Item], has_accelerator: bool) -> Entries {
    let (mut resources, limit) = (Entries::default(), |key: &str| limits.iter().find(|entry| entry.key() == key));
    resources.put_some("CPU", limit("cpu").or(requests.iter().find(|entry| entry.key() == "cpu")));
    resources.put_some("memory", limit("memory"));
    resources.put_some("GPU", limits.iter().filter(|entry| is_gpu(entry.key())).min_by_key(|entry| entry.key()));
    if let Some((name, entry)) =
        OTHER_ACCELERATORS.iter().find_map(|(key, name)| Some((name, limit(key)?))).filter(|_| !has_accelerator)
    {
        resources.put(name, entry);
    }
    resources
}

/// What `rayStartParams` and the group's own `resources` say, which overrides the container.
fn declared(group: &Item, draft: &mut Draft) -> Vec<Item> {
    let mut resources = Entries::default();
    for (param, name) in START_PARAMS {
        let Some(given) = group.at_path(&["rayStartParams", param]) else { continue };
        match given.as_str() {
            Some("") => {}
            Some(variable) if variable.contains('$') => {
                resources.put(name, &Data::Unknown(variable.into()).derived(given.span()))
            }
            _ => resources.put(name, &quantity(given)),
        }
    }
    let own = group.children_at(&["resources"]);
    if let Some(written) =
        group.at_path(&["rayStartParams", "resources"]).filter(|it| own.is_empty() && it.truth() != Some(false))
    {
        resources.add_all(&start_resources(written, draft));
    }
    for entry in own {
        let name = match entry.key().to_ascii_lowercase().as_str() {
            "cpu" => "CPU",
            "memory" => "memory",
            key if is_gpu(key) => "GPU",
            _ => entry.key(),
        };
        resources.put(name, &quantity(entry));
    }
    resources.0
}

fn start_resources(written: &Item, draft: &mut Draft) -> Vec<Item> {
    let text = written.as_str().unwrap_or_default();
    if let Some(resources) = after_shell(text).and_then(|json| json_resources(written, &json)) {
        return resources;
    }
    // What was meant still counts, so that one mistake gets one problem.
    let meant = json_resources(written, text.trim().trim_matches('"'));
    let message = match meant {
        Some(_) => "The pod's shell takes the quotes out of these resources, so ray start cannot read them.",
        None => NOT_JSON,
    };
    let help = r#"Write them as '"{\"name\": 1}"'."#;
    draft.reading.report(written.span(), Vec::new(), KUBERAY.problem(Effect::Crashes, message, help));
    meant.unwrap_or_default()
}

/// The operator puts a parameter into a shell command as it is. This is the one word that the shell makes of it.
fn after_shell(parameter: &str) -> Option<String> {
    let (mut word, mut quote, mut letters) = (String::new(), None, parameter.trim().chars());
    while let Some(letter) = letters.next() {
        match (quote, letter) {
            (None, '"' | '\'') => quote = Some(letter),
            (Some(open), _) if letter == open => quote = None,
            (None | Some('"'), '\\') => word.push(letters.next()?),
            (None, ' ') => return None,
            _ => word.push(letter),
        }
    }
    quote.is_none().then_some(word)
}

/// The resources in `json`, which is what the string `written` comes to.
pub fn json_resources(written: &Item, json: &str) -> Option<Vec<Item>> {
    let text = Text::new(json, "".into(), Within::default());
    let Value::Map(entries) = json::read(&mut Reading::quiet(&text))?.root().to_value()? else { return None };
    let quantity = |(name, value): &(String, Value)| match *value {
        Value::Number(number) => Some(Item::derived(number, written.span()).named(name)),
        _ => None,
    };
    entries.iter().map(quantity).collect()
}

/// With a `ray start` of its own, the container does not get the operator's.
fn starts_ray_itself(container: &Item) -> bool {
    let words = ["command", "args"].into_iter().flat_map(|key| container.children_at(&[key]));
    Vec::from_iter(words.filter_map(Item::as_str)).join(" ").contains("ray start")
}

/// A device plugin's resource, a resource claim, or NVIDIA's runtime may each hand the pod devices.
fn may_have_devices(group: &Item, container: &Item) -> bool {
    let is_network = |key: &str| ["rdma", "efa", "networking"].iter().any(|word| key.contains(word));
    let mut sized = ["limits", "requests"].into_iter().flat_map(|key| container.children_at(&["resources", key]));
    let runtime = group.at_path(&["template", "spec", "runtimeClassName"]).and_then(Item::as_str);
    let shows_gpus = |variable: &Item| {
        variable.get("name").and_then(Item::as_str) == Some("NVIDIA_VISIBLE_DEVICES")
            && !matches!(variable.get("value").and_then(Item::as_str), Some("" | "void" | "none"))
    };
    sized.any(|entry| entry.key().contains('/') && !is_network(entry.key()) && quantity(entry).truth() != Some(false))
        || !container.children_at(&["resources", "claims"]).is_empty()
        || runtime.is_some_and(|runtime| runtime.contains("nvidia"))
        || container.children_at(&["env"]).iter().any(shows_gpus)
}
