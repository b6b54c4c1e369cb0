//! The cluster launcher's YAML.

use super::{adjustable, labels, node, reported};
use crate::ray::formats::request::{Stop, count};
use crate::ray::formats::rules;
use crate::syntax::tree::Item;
use crate::syntax::{Reading, Site};

const DEFAULT_MAX_WORKERS: f64 = 2.0;

pub fn read(config: &Item, reading: &mut Reading) -> Result<Item, Stop> {
    let mut given =
        |written: Option<&Item>, default| written.map_or(Ok(default), |written| count(Some(written), 0.0, reading));
    let cap = config.get("max_workers");
    let (overall, head) = (given(cap, DEFAULT_MAX_WORKERS)?, config.get("head_node_type").and_then(Item::as_str));
    let (mut nodes, mut all_workers) = (Vec::new(), 0.0);
    for kind in config.under("available_node_types") {
        let (heads, span) = (f64::from(u8::from(head == Some(kind.key()))), kind.site().key);
        let most = given(kind.get("max_workers"), if heads > 0.0 { 0.0 } else { overall })?.min(overall);
        let least = given(kind.get("min_workers"), 0.0)?.min(most);
        all_workers += most;
        // The launcher looks up what an instance type has, wherever `resources` is silent.
        let is_sized = kind.dig("resources GPU").is_some()
            || (kind.under("node_config").is_empty() && !kind.under("resources").is_empty());
        let resources = kind.get("resources").map_or(Item::map(Vec::new(), span), reported);
        let mut node = node(resources, if is_sized { "declared" } else { "unsized" });
        node.put_word("name", kind.key());
        node.put_some("labels", kind.get("labels").map(labels).as_ref());
        node.put("count", &adjustable(heads + most, kind.get("max_workers").filter(|_| heads == 0.0), cap, span));
        node.put_number("minCount", heads + least, span);
        nodes.push(node.at(Site::derived(span)));
    }
    rules::not_modelled(cap.filter(|_| all_workers > overall), reading);
    Ok(Item::list(nodes, config.span()))
}
