//! The usage that `ray status` prints: the cluster's totals, and with `-v` each node's.

use super::{node, size};
use crate::ray::read::lines::{lines, span_of};
use crate::syntax::tree::{Entries, Item};
use crate::tape::Span;

const NODE_ID_LENGTH: usize = 56;
/// The start of a node's id tells it apart.
const SHOWN_OF_ID: usize = 8;

/// The usage of one node, or the totals, which have no name.
#[derive(Default)]
struct Block<'a> {
    name: Option<&'a str>,
    usage: Vec<(Usage<'a>, Span)>,
}

struct Usage<'a> {
    resource: &'a str,
    used: f64,
    total: f64,
}

pub fn read(text: &str) -> Option<Item> {
    let (mut nodes, mut block) = (Vec::new(), Block::default());
    // A paste may start in the middle of the usage.
    let mut in_usage = true;
    // How many words a log has put before each line, going by the last heading.
    let mut prefix = 0;
    let has_headings = memchr::memmem::find(text.as_bytes(), b"Usage:").is_some();
    for line in lines(text) {
        if let Some(before) = line.strip_suffix("Usage:") {
            let of_totals = before.trim_end().strip_suffix("Total");
            (prefix, in_usage) = (of_totals.unwrap_or(before).split_whitespace().count(), true);
            if of_totals.is_some() || !block.usage.is_empty() {
                // A later status replaces an earlier one.
                (nodes, block) = (Vec::new(), Block::default());
            }
        } else if let Some(name) = [line, after_words(line, prefix)].iter().find_map(|line| line.strip_prefix("Node:"))
        {
            // The nodes replace the totals.
            let last = std::mem::replace(&mut block, Block { name: Some(name.trim()), usage: Vec::new() });
            nodes.extend(last.name.and(last.node()));
            in_usage = false;
        } else if in_usage {
            let unprefixed = after_words(line, prefix);
            match Usage::of(unprefixed).or_else(|| Usage::of(line)) {
                Some(usage) => block.usage.push((usage, span_of(line, text))),
                None => in_usage = unprefixed.is_empty(),
            }
        } else if !has_headings {
            break;
        }
    }
    nodes.extend(block.node());
    let span = nodes.first()?.span();
    Some(Entries(nodes).list(span))
}

fn after_words(line: &str, count: usize) -> &str {
    let next = line.split_whitespace().nth(count);
    next.and_then(|word| line.get(span_of(word, line).range().start..)).unwrap_or_default()
}

impl<'a> Usage<'a> {
    /// Reads `1.0/8.0 GPU (1.0 used of 4.0 reserved in placement groups)`, or `0.00/17.3 GiB memory` of older versions.
    fn of(line: &'a str) -> Option<Self> {
        let mut words = line.split_whitespace().peekable();
        let (used, total) = words.next()?.split_once('/')?;
        let scale = if words.next_if_eq(&"GiB").is_some() { f64::from(1 << 30) } else { 1.0 };
        let (resource, mut used, total) = (words.next()?, size(used)? * scale, (size(total)? * scale).floor());
        // What a group has reserved is not free, even while nothing runs in it.
        if let [running, "used", "of", reserved] = Vec::from_iter(words.take(4)).as_slice() {
            used += size(reserved)? - size(running.trim_start_matches('('))?;
        }
        Some(Self { resource, used: (used.min(total) * 1e4).round() / 1e4, total })
    }
}

impl Block<'_> {
    fn node(&self) -> Option<Item> {
        let span = self.usage.first()?.1.to(self.usage.last()?.1);
        let (mut resources, mut used) = (Entries::default(), Entries::default());
        for (usage, line) in &self.usage {
            resources.put_number(usage.resource, usage.total, *line);
            used.put_number(usage.resource, usage.used, *line);
        }
        // A node with no CPU, as a head often is, has no line for it.
        if self.name.is_some() && resources.get("CPU").is_none() {
            resources.put_number("CPU", 0.0, span);
        }
        // A status shows neither a node's address resource nor its labels, just as a manifest does not.
        let mut node = node(&resources.map(span), if self.name.is_some() { "declared" } else { "totals" });
        node.put("used", &used.map(span));
        if let Some(name) = self.name {
            node.put_word("name", name.get(..SHOWN_OF_ID).filter(|_| name.len() >= NODE_ID_LENGTH).unwrap_or(name));
        }
        Some(node.map(span))
    }
}
