//! Writes a larger number of nodes into the manifest that they come from.

use crate::ray::read::draft::as_count;
use crate::syntax::tree::Item;
use crate::tape::splice::{indentation, line_end};
use crate::tape::{Notation, Span, Splice};

/// How a group of nodes gets more.
pub enum Scaling {
    Fixed,
    /// The lone head of a KubeRay cluster, which gets workers with its spec.
    Head(Item),
    Workers {
        group: Item,
        hosts: u64,
        most_replicas: u64,
        autoscales: bool,
    },
    NodeType(NodeType),
}

/// A node type of the cluster launcher, whose workers are capped twice: by itself, and with all others.
pub struct NodeType {
    pub node_type: Item,
    pub is_head: bool,
    pub config: Item,
    pub overall_cap: u64,
    /// The most workers of this type and of all types, as the file stands.
    pub workers: u64,
    pub all_workers: u64,
}

impl Scaling {
    /// The splices that give the group this many nodes.
    pub fn splices(&self, count: u64, text: &str) -> Option<Vec<Splice>> {
        let settings = match self {
            Self::Fixed => return None,
            Self::Head(head) => return Some(vec![workers_like_head(head, count.checked_sub(1)?, text)?]),
            Self::Workers { group, hosts, most_replicas, autoscales } => {
                let replicas = count.div_ceil(*hosts.max(&1));
                let raises_cap = *autoscales || replicas > *most_replicas;
                [
                    (!autoscales).then_some((group, "replicas", replicas)),
                    raises_cap.then_some((group, "maxReplicas", replicas)),
                ]
            }
            Self::NodeType(own) => own.settings(count),
        };
        settings.into_iter().flatten().map(|(map, key, number)| set(map, key, number, text)).collect()
    }
}

impl NodeType {
    fn settings(&self, count: u64) -> [Option<(&Item, &'static str, u64)>; 2] {
        let workers = count.saturating_sub(self.is_head.into());
        let added = workers.saturating_sub(self.workers);
        let overall = self.overall_cap.min(self.all_workers).saturating_add(added);
        // A type of workers with no cap of its own follows the overall one.
        let own_cap = self.node_type.get("max_workers").and_then(as_count).or(self.is_head.then_some(0));
        [
            own_cap.filter(|&cap| cap < workers || added == 0).map(|_| (&self.node_type, "max_workers", workers)),
            (overall > self.overall_cap).then_some((&self.config, "max_workers", overall)),
        ]
    }
}

/// Sets a key of a YAML or JSON map, or adds it at the start.
fn set(map: &Item, key: &str, number: u64, text: &str) -> Option<Splice> {
    let own = map.entry(key).filter(|entry| {
        !entry.site().entry.is_empty() && map.span().range().contains(&entry.site().entry.range().start)
    });
    if let Some(site) = own.map(Item::site) {
        return Some(Splice::new(Span { start: site.key.end, end: site.entry.end }, format!(": {number}")))
            .filter(|_| !site.key.is_empty());
    }
    let start = map.span().range().start;
    match map.site().notation {
        Notation::Indented => {
            let column = text.get(..start)?.chars().rev().take_while(|letter| !matches!(letter, '\n' | '\r')).count();
            Some(Splice::new(Span::at(start), format!("{key}: {number}{}{}", line_end(text), " ".repeat(column))))
        }
        Notation::Brackets => {
            let comma = if map.children().is_empty() { "" } else { ", " };
            Some(Splice::new(Span::at(start + 1), format!("\"{key}\": {number}{comma}")))
        }
        _ => None,
    }
}

/// Adds a group of workers after the head, as a copy of its block.
fn workers_like_head(head: &Item, count: u64, text: &str) -> Option<Splice> {
    let site = Some(head.site()).filter(|site| site.notation == Notation::Indented)?;
    let (outer, inner) = (indentation(text, site.key.range().start)?, indentation(text, site.value.range().start)?);
    let dash = inner.get(2..).filter(|dash| dash.len() >= outer.len())?;
    let lines = [
        String::new(),
        format!("{outer}workerGroupSpecs:"),
        format!("{dash}- groupName: workers"),
        format!("{inner}replicas: {count}"),
        format!("{inner}maxReplicas: {count}"),
        format!("{inner}{}", site.value.of(text)),
    ];
    Some(Splice::new(Span::at(site.value.range().end), lines.join(line_end(text))))
}
