//! The usage that `ray status` prints: the cluster's totals, and with `-v` each node's.

use super::{node, size};
use crate::ray::formats::logs::{after, lines, span_of};
use crate::syntax::tree::{Entries, Item};
use crate::syntax::{Site, Span};

const NODE_ID_LENGTH: usize = 56;

#[derive(Default)]
struct Usage {
    /// Where the node is named. The totals have no name.
    name: Span,
    lines: Span,
    resources: Entries,
    used: Entries,
}

pub fn read(text: &str) -> Option<Item> {
    let (mut blocks, mut in_usage) = (vec![Usage::default()], true);
    for line in lines(text) {
        if let Some(name) = line.strip_prefix("Node: ") {
            blocks.push(Usage { name: span_of(name, text), ..Usage::default() });
        } else if line == "Total Usage:" || (line == "Usage:" && !blocks.last()?.resources.0.is_empty()) {
            // A later status replaces an earlier one.
            blocks = vec![Usage::default()];
        }
        in_usage = line.ends_with("Usage:") || (in_usage && blocks.last_mut()?.add(line, text).is_some());
    }
    blocks.retain(|block| !block.resources.0.is_empty());
    let has_nodes = !blocks.last()?.name.is_empty();
    let mut nodes = Vec::new();
    for Usage { name, lines, resources, used } in blocks.into_iter().filter(|block| block.name.is_empty() != has_nodes)
    {
        // A status shows neither a node's address resource nor its labels, just as a manifest does not.
        let mut node = node(resources.at(Site::derived(lines)), if has_nodes { "declared" } else { "totals" });
        node.put("used", &used.at(Site::derived(lines)));
        if has_nodes {
            // The start of a long id tells nodes apart.
            let name = name.of(text);
            node.put_word("name", name.get(..8).filter(|_| name.len() >= NODE_ID_LENGTH).unwrap_or(name));
        }
        nodes.push(node.at(Site::derived(lines)));
    }
    let span = nodes.first()?.span();
    Some(Item::list(nodes, span))
}

impl Usage {
    /// Reads `1.0/8.0 GPU (1.0 used of 4.0 reserved in placement groups)`, or `0.00/17.3 GiB memory` of older versions.
    fn add(&mut self, line: &str, text: &str) -> Option<()> {
        let mut words = line.split([' ', '\u{a0}']);
        let (used, total) = words.next()?.split_once('/')?;
        let mut name = words.next()?;
        let mut scale = 1.0;
        if name == "GiB" {
            (scale, name) = (size("1Gi")?, words.next()?);
        }
        // What a group has reserved is not free, even while nothing runs in it.
        let first_size = |rest: &str| size(rest.split(' ').next()?);
        let idle = || Some(first_size(after(line, " used of ")?)? - first_size(after(line, " (")?)?);
        let (total, span) = (size(total)? * scale, span_of(line, text));
        let used = (size(used)? + idle().unwrap_or(0.0)) * scale;
        self.resources.put_number(name, total.floor(), span);
        self.used.put_number(name, (used.min(total.floor()) * 1e4).round() / 1e4, span);
        self.lines = if self.lines.is_empty() { span } else { self.lines.to(span) };
        Some(())
    }
}
