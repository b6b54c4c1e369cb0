//! The settings of a KubeRay group that the operator, Kubernetes or `ray start` refuses.

use super::{OTHER_ACCELERATORS, is_gpu};
use crate::ray::read::draft::Draft;
use crate::ray::read::rules::KUBERAY;
use crate::ray::rules::labels::is_node_label;
use crate::report::Effect;
use crate::report::wording::{Named, Quoted};
use crate::syntax::tree::Item;

pub fn check_start_params(group: &Item, draft: &mut Draft) {
    let has_own_resources = !group.children_at(&["resources"]).is_empty();
    for param in group.children_at(&["rayStartParams"]) {
        let (key, is_set) = (param.key(), !param.is_null() && param.as_str() != Some(""));
        let is_whole = || match param.as_str() {
            // The shell may fill in a variable.
            Some(text) => text.contains('$') || text.trim().parse::<u64>().is_ok(),
            None => param.as_number().is_none_or(|number| number.fract() == 0.0),
        };
        let problem = match key {
            "labels" => KUBERAY.problem(
                Effect::Rejects,
                "KubeRay refuses labels in rayStartParams.",
                "Move them to the group's own labels.",
            ),
            "num-cpus" | "num-gpus" | "memory" | "resources" if is_set && has_own_resources => {
                let message = format!("KubeRay refuses {key} in rayStartParams beside the group's own resources.");
                KUBERAY.problem(Effect::Rejects, message, "Give them all in one of the two.")
            }
            "num-cpus" | "num-gpus" | "memory" | "object-store-memory" if is_set && !is_whole() => {
                let message = format!("ray start takes only a whole number for {key}, so the pod never joins.");
                KUBERAY.problem(Effect::Crashes, message, "Write a whole number with no unit. Memory is in bytes.")
            }
            _ => continue,
        };
        draft.report(param, problem);
    }
}

/// Kubernetes gives a device only up to a limit, so it refuses a pod that only requests one.
pub fn check_requests(sized: Option<&Item>, draft: &mut Draft) {
    let Some(sized) = sized else { return };
    let is_device = |key| is_gpu(key) || OTHER_ACCELERATORS.iter().any(|&(other, _)| other == key);
    let mut requested =
        sized.children_at(&["requests"]).iter().filter(|entry| entry.key().contains('/') && is_device(entry.key()));
    if let Some(request) = requested.next().filter(|request| sized.at_path(&["limits", request.key()]).is_none()) {
        let message = format!("Kubernetes refuses a pod that requests {} with no limit on it.", Named(request.key()));
        draft.report(request, KUBERAY.problem(Effect::Rejects, message, "Give the same quantity under limits."));
    }
}

pub fn check_labels(group: &Item, labels: &Item, draft: &mut Draft) {
    for (written, label) in group.children_at(&["labels"]).iter().zip(labels.children()) {
        if let Some(value) = label.as_str().filter(|value| !is_node_label(label.key(), value)) {
            let message = format!("KubeRay refuses the label {}: {}.", Named(label.key()), Quoted(value));
            let help = "Use up to 63 letters, digits, '_', '.' or '-', with a letter or digit at each end.";
            draft.report(written, KUBERAY.problem(Effect::Rejects, message, help));
        }
    }
}
