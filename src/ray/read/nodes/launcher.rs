//! The cluster launcher's YAML.

use super::scaling::{NodeType, Scaling};
use super::{Groups, labels, node, quantity};
use crate::ray::read::draft::Draft;
use crate::ray::read::rules::NOT_MODELLED;
use crate::report::Effect;
use crate::syntax::tree::{Entries, Item};

const DEFAULT_MAX_WORKERS: u64 = 2;

pub(super) fn read(config: &Item, draft: &mut Draft) -> Groups {
    let overall_cap = draft.count(config.get("max_workers"), 0).unwrap_or(DEFAULT_MAX_WORKERS);
    let head = config.get("head_node_type").and_then(Item::as_str);
    let node_types = config.children_at(&["available_node_types"]);
    let most_workers = |node_type: &Item| {
        let default = if head == Some(node_type.key()) { 0 } else { overall_cap };
        draft.count(node_type.get("max_workers"), 0).unwrap_or(default).min(overall_cap)
    };
    let most: Vec<u64> = node_types.iter().map(most_workers).collect();
    let all_workers = most.iter().copied().fold(0, u64::saturating_add);
    if all_workers > overall_cap {
        let message = format!("The verdict leaves out the cap of {overall_cap} on the workers of all types together.");
        let help =
            format!("Set max_workers at the top to {all_workers}, or check by hand that it allows the placement.");
        let place = config.first_among(&["max_workers"]).or(config.get("available_node_types")).unwrap_or(config);
        draft.report(place, NOT_MODELLED.problem(Effect::Unknown, message, help));
    }

    let mut groups = Groups::default();
    for (node_type, workers) in node_types.iter().zip(most) {
        let (is_head, span) = (head == Some(node_type.key()), node_type.key_span());
        let fewest = draft.count(node_type.get("min_workers"), 0).unwrap_or(0).min(workers);
        let resources = Entries(node_type.children_at(&["resources"]).iter().map(quantity).collect()).map(span);
        // The launcher looks up what an instance type has, wherever `resources` is silent.
        let is_sized = resources.has_any(&["GPU"])
            || (node_type.children_at(&["node_config"]).is_empty() && node_type.is_true("resources"));
        let mut node = node(&resources, if is_sized { "declared" } else { "unsized" });
        node.put_word("name", node_type.key());
        node.put("labels", &labels(node_type.children_at(&["labels"]), span));
        let scaling = NodeType {
            node_type: node_type.clone(),
            is_head,
            config: config.clone(),
            overall_cap,
            workers,
            all_workers,
        };
        let with_head = |workers: u64| workers.saturating_add(is_head.into());
        groups.add(node, with_head(workers), Some(with_head(fewest)), Scaling::NodeType(scaling), span);
    }
    groups
}
