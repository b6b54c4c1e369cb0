//! The cluster launcher's YAML.

use super::{adjustable, labels, node, reported};
use crate::ray::read::draft::Draft;
use crate::syntax::tree::{Entries, Item};

const DEFAULT_MAX_WORKERS: f64 = 2.0;

pub fn read(config: &Item, nodes: &mut Entries, draft: &mut Draft) {
    let overall = draft.count(config, "max_workers", 0, DEFAULT_MAX_WORKERS);
    let (head, mut all_workers) = (config.get("head_node_type").and_then(Item::as_str), 0.0);
    for kind in config.under("available_node_types") {
        let (is_head, span) = (head == Some(kind.key()), kind.key_span());
        let most = draft.count(kind, "max_workers", 0, if is_head { 0.0 } else { overall }).min(overall);
        let least = draft.count(kind, "min_workers", 0, 0.0).min(most);
        all_workers += most;
        // The launcher looks up what an instance type has, wherever `resources` is silent.
        let resources = reported(kind.under("resources"), span);
        let is_sized = resources.has("GPU") || (kind.under("node_config").is_empty() && kind.is_true("resources"));
        let mut node = node(&resources, if is_sized { "declared" } else { "unsized" });
        node.put_word("name", kind.key());
        node.put("labels", &labels(kind.under("labels"), span));
        let written = kind.get("max_workers").filter(|_| !is_head);
        node.put("count", &adjustable(f64::from(is_head) + most, written, config.get("max_workers"), span));
        node.put_number("minCount", f64::from(is_head) + least, span);
        nodes.add(&node.map(span));
    }
    if all_workers > overall {
        draft.leave_out(config, "max_workers");
    }
}
