//! How many replicas of a deployment run at the least.

use crate::ray::read::draft::{Draft, Form, as_count, repeated, written};
use crate::ray::read::rules::SERVE;
use crate::report::Effect;
use crate::syntax::tree::Item;

/// Implies one copy of the draft's group for each replica. Replicas that are scheduled as a gang share one group
/// instead, and so do the engines of a replica with a `data_parallel_size`.
pub fn imply_copies(deployment: &Item, data_parallel_size: u64, target_capacity: Option<f64>, draft: &mut Draft) {
    let autoscaling = deployment.get("autoscaling_config");
    let is_auto = deployment.get("num_replicas").and_then(Item::as_str) == Some("auto");
    // Once a deployment has an autoscaling_config, a later num_replicas does not take it away.
    let fixed = deployment.get("num_replicas").filter(|_| !is_auto && autoscaling.is_none());
    if let Some(autoscaling) = autoscaling {
        check_bounds(autoscaling, is_auto, draft);
    }
    let given = fixed.or(deployment.at_path(&["autoscaling_config", "min_replicas"]));
    if let Some(unknown) = given.filter(|given| given.is_unknown()) {
        return draft.context.put("copies", unknown);
    }
    let gang = deployment.get("gang_scheduling_config");
    let gang_size = draft.count(gang.and_then(|gang| gang.get("gang_size")), 1).unwrap_or(1);
    let replicas = draft.count(given, fixed.is_some().into()).unwrap_or(gang_size);
    if let Some(given) = given.filter(|_| !replicas.is_multiple_of(gang_size)) {
        let message = format!("{} does not make whole gangs.", given.key());
        draft.report(given, SERVE.problem(Effect::Rejects, message, "Use a multiple of gang_size."));
    }
    let groups = target_capacity.map_or(replicas, |percent| at_capacity(replicas, percent)).div_ceil(gang_size);
    draft.context.put_number("copies", groups as f64, given.unwrap_or(deployment).span());
    if data_parallel_size > 1 || gang.is_some() {
        for list in &std::mem::take(&mut draft.fields).0 {
            if draft.known(Some(list)).is_some_and(Item::is_list) {
                let members = gang_size.saturating_mul(data_parallel_size);
                draft.fields.put(list.key(), &repeated(list.children(), members, list.span()));
            }
        }
        draft.fields.put_some("strategy", gang.and_then(|gang| gang.get("gang_placement_strategy")));
        draft.form = Form::Plain;
    }
}

/// A config's `target_capacity` scales each deployment by a percentage, but only 0 takes away its last replica.
pub fn at_capacity(replicas: u64, percent: f64) -> u64 {
    if replicas == 0 || percent == 0.0 { 0 } else { ((replicas as f64 * percent / 100.0).round() as u64).max(1) }
}

/// Serve needs `min_replicas <= initial_replicas <= max_replicas`, defaults included.
fn check_bounds(autoscaling: &Item, is_auto: bool, draft: &mut Draft) {
    // `num_replicas="auto"` raises the default maximum of a dict, but an AutoscalingConfig has checked itself by then.
    let default_most = if is_auto && autoscaling.is_map() { 100 } else { 1 };
    let bound = |key, default| autoscaling.get(key).map_or(default, as_count);
    let (least, initial) = (bound("min_replicas", Some(1)), bound("initial_replicas", None));
    let most = bound("max_replicas", Some(default_most));
    for (lower_key, lower, upper_key, upper) in [
        ("min_replicas", least, "max_replicas", most),
        ("min_replicas", least, "initial_replicas", initial),
        ("initial_replicas", initial, "max_replicas", most),
    ] {
        if let Some((lower, upper)) = lower.zip(upper).filter(|(lower, upper)| lower > upper) {
            let by_default = if autoscaling.has_any(&[upper_key]) { "" } else { " by default" };
            let message = format!("{lower_key} is {lower}, which is more than {upper_key}, {upper}{by_default}.");
            let problem = SERVE.problem(Effect::Rejects, message, format!("Set {upper_key} to {lower} or more."));
            return draft.report(written(autoscaling, lower_key).unwrap_or(autoscaling), problem);
        }
    }
}
