//! Changes that get a group placed. Each is offered only after the simulation has placed the result.

use super::judge::{Depth, Judgement};
use super::scenario::Scenario;
use crate::ray::group::NODE_ID_LABEL;
use crate::ray::nodes::NodeGroup;
use crate::ray::quantity::{WHOLE, amount, is_bytes, is_device, is_marker, quantity, worded};
use crate::ray::{Bundle, PlacementGroupCreationOptions as Group, Strategy};
use crate::report::wording::counted;
use crate::report::{Action, Segment, Value};
use crate::support::sorted_indexes;

const MOST_PIECES: usize = 256;
/// How many resources of a bundle to try shrinking, and how many sorts of node to try adding.
const MOST_TRIED: usize = 6;

#[derive(Clone, Copy, PartialEq)]
pub enum Target {
    Group,
    Nodes,
    Copies,
}

/// A fix, with paths that start at its target.
pub struct Remedy {
    pub title: String,
    pub target: Target,
    pub edits: Vec<(Vec<Segment>, Action)>,
}

fn set(path: &[Segment], value: impl Into<Value>) -> (Vec<Segment>, Action) {
    (path.to_vec(), Action::Set { value: value.into() })
}

/// The least of `1..=most` that passes, if `most` does, taking larger numbers to pass as well.
fn least(most: i64, passes: &dyn Fn(i64) -> bool) -> Option<i64> {
    let (mut low, mut high) = (1, most);
    if most < 1 || !passes(most) {
        return None;
    }
    while low < high {
        let middle = low.midpoint(high);
        if passes(middle) { high = middle } else { low = middle + 1 }
    }
    Some(high)
}

pub struct Remedies<'a> {
    pub scenario: &'a Scenario<'a>,
    /// The last group of the scenario.
    pub group: &'a Group,
}

impl<'a> Remedies<'a> {
    pub fn of(scenario: &'a Scenario<'a>) -> Self {
        Self { scenario, group: scenario.submissions[scenario.submissions.len() - 1].group }
    }

    /// Every remedy, for a group that is stuck at the bundle `stuck` and of which `copies_that_fit` do fit.
    pub fn all(&self, stuck: usize, copies_that_fit: usize) -> Vec<Remedy> {
        let mut found = vec![];
        found.extend(Strategy::ALL.into_iter().filter_map(|strategy| Some(self.strategy(strategy)?.0)));
        found.extend(self.reorder());
        found.extend(self.split(stuck).map(|split| split.0));
        let Some(bundle) = self.group.bundles().get(stuck) else { return found };
        found.extend(bundle.iter().take(MOST_TRIED).filter_map(|(name, _)| self.shrink(stuck, name)));
        found.extend(self.fewer_copies(copies_that_fit));
        let mut tried: Vec<NodeGroup> = vec![];
        for (entry, node) in self.scenario.nodes.iter().enumerate() {
            let fresh = node.fresh();
            let like = |other: &NodeGroup| other.resources == fresh.resources && other.labels == fresh.labels;
            if tried.len() < MOST_TRIED && !tried.iter().any(like) {
                found.extend(self.more_nodes(entry, &fresh));
                tried.push(fresh);
            }
        }
        found
    }

    /// With the placement that the other strategy finds.
    pub fn strategy(&self, strategy: Strategy) -> Option<(Remedy, Judgement)> {
        if strategy == self.group.strategy || self.group.soft_target_node_id.is_some() {
            return None;
        }
        let changed = Group { strategy, ..self.group.clone() };
        let judgement =
            self.scenario.replacing(&changed).assess(Depth::Whether).verdict.ok().filter(Judgement::is_placed)?;
        let title = format!("Use {}, which {}", strategy.as_str(), strategy.meaning());
        let edit = match self.group.topology_strategy {
            Some(_) => set(&["topologyStrategy".into(), NODE_ID_LABEL.into()], strategy.as_str()),
            None => set(&["strategy".into()], strategy.as_str()),
        };
        Some((Remedy { title, target: Target::Group, edits: vec![edit] }, judgement))
    }

    /// Nodes hand out devices in the written order, which works best with the largest fractions first.
    pub fn reorder(&self) -> Option<Remedy> {
        let bundles = self.group.bundles();
        let order = sorted_indexes(bundles.len(), &|a, b| bundles[a].cmp(&bundles[b]));
        let parts: Vec<_> = order.iter().map(|&index| (index, &bundles[index])).collect();
        let title = "List the largest bundles first, which changes their indexes".to_owned();
        if order.is_sorted() { None } else { self.rewrite(title, &parts) }
    }

    /// Cuts each bundle like this one into the fewest equal pieces that a node can hold. With their description.
    pub fn split(&self, index: usize) -> Option<(Remedy, String)> {
        let bundle = self.group.bundles().get(index)?;
        let holds = |piece: &Bundle| self.scenario.nodes.iter().any(|node| node.holds(piece));
        let (count, piece) = (2..=MOST_PIECES).find_map(|count| Some((count, piece(bundle, count).filter(holds)?)))?;
        if self.scenario.bundles().saturating_mul(count) > crate::syntax::limits::MAX_ITEMS {
            return None;
        }
        let mut parts = vec![];
        for (index, other) in self.group.bundles().iter().enumerate() {
            let (part, count) = if other == bundle { (&piece, count) } else { (other, 1) };
            parts.resize(parts.len() + count, (index, part));
        }
        let pieces = format!("{count} bundles of {}", piece.worded());
        let title = format!("Split {} into {pieces}; no one task can use more than a piece", self.alike(index).0);
        Some((self.rewrite(title, &parts)?, pieces))
    }

    /// Lowers one resource in each bundle like this one, by as few round steps as will do.
    fn shrink(&self, index: usize, name: &str) -> Option<Remedy> {
        let asked = amount(self.group.bundles().get(index)?.get(name).filter(|asked| asked.is_finite())?);
        let step = match asked {
            _ if is_bytes(name) => WHOLE << if asked > WHOLE << 32 { 30 } else { 20 },
            ..=WHOLE => WHOLE / 20,
            _ => WHOLE,
        };
        let (subject, indexes) = self.alike(index);
        let steps = (asked - 1) / step;
        let lowered = |by: i64| quantity((steps + 1 - by) * step);
        let by = least(steps, &|by| {
            let mut changed = self.group.clone();
            indexes.iter().for_each(|&index| changed.bundles[index].set(name, lowered(by)));
            self.scenario.replacing(&changed).is_placed()
        })?;
        let title = format!("Lower {subject} to {}", worded(name, lowered(by)));
        let edits = indexes.iter().map(|&index| set(&["bundles".into(), index.into(), name.into()], lowered(by)));
        Some(Remedy { title, target: Target::Group, edits: edits.collect() })
    }

    fn fewer_copies(&self, copies: usize) -> Option<Remedy> {
        let mut scenario = self.scenario.clone();
        let asked = std::mem::replace(&mut scenario.submissions.last_mut()?.copies, copies);
        ((1..asked).contains(&copies) && scenario.is_placed()).then(|| Remedy {
            title: format!("Lower the number of copies from {asked} to {copies}"),
            target: Target::Copies,
            edits: vec![set(&[], copies)],
        })
    }

    fn more_nodes(&self, entry: usize, fresh: &NodeGroup) -> Option<Remedy> {
        let nodes = self.scenario.nodes;
        let node = nodes.get(entry)?;
        // An entry that is in use, or that has an address of its own, cannot stand for new nodes too.
        let reusable = node.used.is_empty() && node.resources == fresh.resources && node.labels == fresh.labels;
        let more = least(self.scenario.bundles() as i64, &|more| {
            let mut nodes = nodes.to_vec();
            match reusable {
                true => nodes[entry].count += more as usize,
                false => nodes.push(fresh.clone().times(more as usize)),
            }
            Scenario { nodes: &nodes, ..self.scenario.clone() }.is_placed()
        })? as usize;
        let edit = if reusable {
            set(&[entry.into(), "count".into()], node.count + more)
        } else {
            let (resources, labels) = (fresh.resources.as_value(), fresh.labels.as_value());
            let value = Value::map([("resources", resources), ("labels", labels), ("count", more.into())]);
            (vec![nodes.len().into()], Action::Insert { value })
        };
        let title = format!("Add {} like {} ({})", counted(more, "node"), node.title(entry), fresh.resources.worded());
        Some(Remedy { title, target: Target::Nodes, edits: vec![edit] })
    }

    /// The bundles that equal this one, in words and by index.
    fn alike(&self, index: usize) -> (String, Vec<usize>) {
        let bundles = self.group.bundles();
        let indexes: Vec<usize> = (0..bundles.len()).filter(|&other| bundles[other] == bundles[index]).collect();
        let many = || format!("each of the {} bundles of {}", indexes.len(), bundles[index].worded());
        (if indexes.len() > 1 { many() } else { format!("bundle {index}") }, indexes)
    }

    /// Replaces the bundles. Each new one keeps the selector of the old one whose index it comes with.
    fn rewrite(&self, title: String, parts: &[(usize, &Bundle)]) -> Option<Remedy> {
        let mut changed = self.group.clone();
        changed.bundles = parts.iter().map(|part| part.1.clone()).collect();
        let selectors = self.group.bundle_label_selector();
        changed.bundle_label_selector = parts.iter().filter_map(|part| selectors.get(part.0).cloned()).collect();
        let mut edits =
            vec![set(&["bundles".into()], changed.bundles.iter().map(Bundle::as_value).collect::<Vec<_>>())];
        if !selectors.is_empty() {
            let values: Vec<_> = changed.bundle_label_selector.iter().map(|labels| labels.as_value()).collect();
            edits.push(set(&["bundleLabelSelector".into()], values));
        }
        self.scenario.replacing(&changed).is_placed().then_some(Remedy { title, target: Target::Group, edits })
    }
}

/// One of `count` equal pieces, if devices stay whole and the rest comes out to two decimals.
fn piece(bundle: &Bundle, count: usize) -> Option<Bundle> {
    let mut piece = bundle.clone();
    for (name, asked) in bundle.iter().filter(|entry| !is_marker(entry.0)) {
        let grain = if is_device(name) { WHOLE } else { WHOLE / 100 };
        let share = amount(asked) / count as i64;
        if is_bytes(name) {
            piece.set(name, quantity(share).ceil());
        } else if amount(asked) % (grain * count as i64) == 0 {
            piece.set(name, quantity(share));
        } else {
            return None;
        }
    }
    Some(piece)
}
