//! KubeRay's RayCluster, alone or inside a RayJob, RayCronJob or RayService.

use super::Groups;
use super::pod::{NOT_JSON, Pod, json_resources};
use super::scaling::Scaling;
use crate::ray::read::draft::Draft;
use crate::ray::read::rules::KUBERAY;
use crate::report::Effect;
use crate::syntax::tree::{Entries, Item};
use crate::tape::SYNTAX;

const NO_MAXIMUM: u64 = i32::MAX as u64;
/// What only a head's spec may have.
const HEAD_KEYS: &[&str] = &["serviceType", "headService", "enableIngress", "ingressOptions"];

pub(super) fn read(spec: &Item, draft: &mut Draft) -> Groups {
    let (autoscales, mut groups) = (spec.is_true("enableInTreeAutoscaling"), Groups::default());
    if let Some(head) = spec.get("headGroupSpec") {
        let mut node = Pod::of(head, autoscales, draft).running();
        node.put_word("name", "head");
        let can_be_copied = spec.entry("workerGroupSpecs").is_none() && !head.has_any(HEAD_KEYS);
        let scaling = if can_be_copied { Scaling::Head(head.clone()) } else { Scaling::Fixed };
        groups.add(node, 1, None, scaling, head.key_span());
    }
    for workers in spec.children_at(&["workerGroupSpecs"]) {
        add_workers(workers, autoscales, &mut groups, draft);
    }
    groups
}

fn add_workers(group: &Item, autoscales: bool, groups: &mut Groups, draft: &mut Draft) {
    let pod = Pod::of(group, autoscales, draft);
    let mut given = |key, default| draft.count(group.get(key), 0).unwrap_or(default);
    let (least, most) = (given("minReplicas", 0), given("maxReplicas", NO_MAXIMUM));
    let replicas = given("replicas", 0).max(least).min(most);
    let suspension = group.get("suspend").filter(|_| group.is_true("suspend"));
    let hosts = if suspension.is_some() { 0 } else { given("numOfHosts", 1) };
    if let Some(minimum) = group.get("minReplicas").filter(|_| least > most) {
        let message = format!("KubeRay refuses a minReplicas of {least} with a maxReplicas of {most}.");
        draft.report(minimum, KUBERAY.problem(Effect::Rejects, message, "Raise maxReplicas, or lower minReplicas."));
    }
    if let Some(suspension) = suspension.filter(|_| autoscales) {
        let message = "KubeRay refuses to suspend a group while the autoscaler is on.";
        draft.report(suspension, KUBERAY.problem(Effect::Rejects, message, "Set its maxReplicas to 0 instead."));
    }

    let name = group.get("groupName");
    let mut add = |mut node: Entries, count, min_count, scaling| {
        node.put_some("name", name);
        groups.add(node, count, min_count, scaling, name.unwrap_or(group).span());
    };
    let [running, largest] = [replicas, most].map(|replicas| replicas.saturating_mul(hosts).min(NO_MAXIMUM));
    let scaling = match hosts {
        0 => Scaling::Fixed,
        _ => Scaling::Workers { group: group.clone(), hosts, most_replicas: most, autoscales },
    };
    if autoscales && largest > running && pod.hides_devices_from_autoscaler() {
        let message = "The autoscaler does not count this group's devices, so it launches no pod for them.";
        let help = "Declare them in rayStartParams, as num-gpus or in resources.";
        draft.report(name.unwrap_or(group), KUBERAY.problem(Effect::None, message, help));
    }
    if !autoscales {
        add(pod.running(), running, None, scaling);
    } else if running == 0 {
        add(pod.to_be_launched(), largest, Some(0), scaling);
    } else if pod.hides_devices_from_autoscaler() && largest > running {
        add(pod.running(), running, None, Scaling::Fixed);
        add(pod.to_be_launched(), largest - running, Some(0), Scaling::Fixed);
    } else {
        add(pod.running(), largest, Some(running), scaling);
    }
}

/// The actor that runs a RayJob's entrypoint.
pub fn entrypoint(spec: &Item, draft: &mut Draft) -> Option<Item> {
    let (mut resources, span) = (Entries::default(), spec.get("entrypoint").unwrap_or(spec).span());
    resources.put("CPU", spec.get("entrypointNumCpus").unwrap_or(&Item::derived(0.0, span)));
    resources.put_some("GPU", spec.get("entrypointNumGpus"));
    if let Some(written) = spec.get("entrypointResources").filter(|written| written.truth() != Some(false)) {
        match json_resources(written, written.as_str().unwrap_or_default()) {
            Some(custom) => resources.add_all(&custom),
            None => draft
                .refuse(written.span(), SYNTAX.problem(Effect::Rejects, NOT_JSON, r#"Write them as '{"name": 1}'."#)),
        }
    }
    let resources = resources.map(span);
    draft.fields.put("resources", &resources);
    draft.context.put_word("target", "actor");
    draft.finish(&resources)
}
