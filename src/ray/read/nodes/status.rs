//! The usage that `ray status` prints: the cluster's totals, and with `-v` each node's.

use super::{node, size};
use crate::ray::read::logs::{lines, span_of};
use crate::support::Scan;
use crate::syntax::tree::{Entries, Item};
use crate::tape::Span;

const NODE_ID_LENGTH: usize = 56;

#[derive(Default)]
struct Status<'a> {
    nodes: Entries,
    /// The node that is being read. The totals have no name.
    name: &'a str,
    span: Span,
    resources: Entries,
    used: Entries,
}

pub fn read(text: &str) -> Option<Item> {
    let (mut status, mut in_usage) = (Status::default(), true);
    for line in lines(text) {
        if let Some(name) = line.strip_prefix("Node: ") {
            // The nodes replace the totals.
            status.close(!status.name.is_empty());
            status.name = name;
        } else if line == "Total Usage:" || (line == "Usage:" && !status.used.0.is_empty()) {
            // A later status replaces an earlier one.
            status = Status::default();
        }
        in_usage = line.ends_with("Usage:") || (in_usage && status.add(line, span_of(line, text)).is_some());
    }
    status.close(true);
    let span = status.nodes.0.first()?.span();
    Some(status.nodes.list(span))
}

impl Status<'_> {
    /// Reads `1.0/8.0 GPU (1.0 used of 4.0 reserved in placement groups)`, or `0.00/17.3 GiB memory` of older versions.
    fn add(&mut self, line: &str, span: Span) -> Option<()> {
        let (used, total) = (first_word(line), first_word(line.after("/")?));
        let used = used.get(..used.len().checked_sub(total.len() + 1)?)?;
        let rest = line.get(used.len() + 1 + total.len()..)?.trim_start();
        let (name, scale) = rest.strip_prefix("GiB ").map_or((rest, 1.0), |name| (name, f64::from(1 << 30)));
        // What a group has reserved is not free, even while nothing runs in it.
        let amount = |marker| line.after(marker).and_then(|rest| size(first_word(rest))).unwrap_or(0.0);
        let total = (size(total)? * scale).floor();
        let used = size(used)? * scale + amount(" used of ") - amount(" (");
        self.resources.put_number(first_word(name), total, span);
        self.used.put_number(first_word(name), (used.min(total) * 1e4).round() / 1e4, span);
        self.span = if self.used.0.len() == 1 { span } else { self.span.to(span) };
        Some(())
    }

    fn close(&mut self, keep: bool) {
        let (resources, used) = (std::mem::take(&mut self.resources), std::mem::take(&mut self.used));
        if keep && !used.0.is_empty() {
            // A status shows neither a node's address resource nor its labels, just as a manifest does not.
            let mut node = node(&resources.map(self.span), if self.name.is_empty() { "totals" } else { "declared" });
            node.put("used", &used.map(self.span));
            if !self.name.is_empty() {
                // The start of a long id tells nodes apart.
                node.put_word(
                    "name",
                    self.name.get(..8).filter(|_| self.name.len() >= NODE_ID_LENGTH).unwrap_or(self.name),
                );
            }
            self.nodes.add(&node.map(self.span));
        }
    }
}

fn first_word(text: &str) -> &str {
    text.span(|byte| byte != b' ' && byte != 0xc2).0
}
