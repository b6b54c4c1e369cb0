//! Short arguments that no placement exists, each resting on a few numbers.

use super::model::{Batch, GroupSpec, Model, NodeType};
use crate::ray::model::quantity::Amount;
use crate::ray::model::strategy::Strategy;

/// Comparisons of a shape with a node type or another shape, after which no more proofs are sought.
const PROOF_STEPS: usize = 2_000_000;

pub enum Proof {
    /// No node, even empty, takes this shape: a bundle, or the sum that STRICT_PACK needs.
    NoNode { shape: usize },
    /// STRICT_SPREAD needs a node for each of so many bundles, and fewer nodes can take them.
    TooFewNodes { bundles: usize, nodes: usize },
    /// All bundles together want more than all nodes have.
    Total { column: usize, wanted: Amount, there: Amount },
    /// More bundles are at least this shape than the nodes have places for.
    TooFewPlaces { shape: usize, bundles: usize, places: usize },
    /// No node has the topology label.
    NoDomain,
    /// The group fits no one domain. This is the proof for the domain with most nodes.
    Domains(Box<Proof>),
    /// Every arrangement was tried.
    Exhausted,
}

pub struct Prover<'m> {
    model: &'m Model,
    /// The nodes in play are those of one domain of this topology label, or without one all nodes.
    topology: Option<usize>,
    domain: usize,
    steps: usize,
}

impl<'m> Prover<'m> {
    pub fn new(model: &'m Model) -> Self {
        Prover { model, topology: None, domain: 0, steps: 0 }
    }

    /// Why the last batch cannot be placed together with those before it.
    pub fn prove(&mut self, batches: &[Batch]) -> Option<Proof> {
        let group = batches.last()?.group;
        self.alone(group).or_else(|| self.by_domain(group)).or_else(|| self.together(batches))
    }

    /// How many of a shape all the nodes can hold, with at most `each` on one node.
    pub fn room(&mut self, shape: usize, each: usize) -> Option<usize> {
        let shape = &self.model.shapes[shape];
        self.spend(self.model.types.len() * (1 + shape.asks.len()))?;
        let room = self.sum(|node_type| self.model.places(node_type, shape).min(each) as Amount);
        Some(room.min(u32::MAX.into()) as usize)
    }

    /// The first resource of which the batches want more than there is.
    pub fn total(&self, batches: &[Batch]) -> Option<Proof> {
        let mut wanted: Vec<Amount> = vec![0; self.model.devices.len()];
        for batch in batches {
            for &(column, ask) in &self.model.shapes[self.model.groups[batch.group].sum].asks {
                wanted[column] = wanted[column].saturating_add(ask.saturating_mul(batch.copies as Amount));
            }
        }
        wanted.into_iter().enumerate().find_map(|(column, wanted)| {
            let there = self.sum(|node_type| node_type.total[column]);
            (wanted > there).then_some(Proof::Total { column, wanted, there })
        })
    }

    /// Whether some node in play takes a shape. Most shapes soon find one.
    fn has_a_node(&mut self, shape: usize) -> Option<bool> {
        let (types, shape) = (&self.model.types, &self.model.shapes[shape]);
        let found = types.iter().position(|node_type| self.is_in_play(node_type) && node_type.takes(shape));
        self.spend(1 + found.unwrap_or(types.len()))?;
        Some(found.is_some())
    }

    fn is_in_play(&self, node_type: &NodeType) -> bool {
        node_type.count > 0 && node_type.domain(self.topology) == Some(self.domain)
    }

    /// A quantity added up over the nodes in play.
    fn sum(&self, of: impl Fn(&NodeType) -> Amount) -> Amount {
        let in_play = self.model.types.iter().filter(|node_type| self.is_in_play(node_type));
        in_play.map(|node_type| of(node_type).saturating_mul(node_type.count as Amount)).fold(0, Amount::saturating_add)
    }

    fn spend(&mut self, steps: usize) -> Option<()> {
        self.steps = self.steps.saturating_add(steps);
        (self.steps < PROOF_STEPS).then_some(())
    }

    fn alone(&mut self, index: usize) -> Option<Proof> {
        let group = &self.model.groups[index];
        for alike in group.like_bundles() {
            if !self.has_a_node(group.bundles[alike[0]])? {
                return Some(Proof::NoNode { shape: group.bundles[alike[0]] });
            }
        }
        match group.strategy {
            Strategy::StrictPack => (!self.has_a_node(group.sum)?).then_some(Proof::NoNode { shape: group.sum }),
            Strategy::StrictSpread => {
                let (bundles, nodes) = (group.bundles.len(), self.nodes_for_any_bundle(group));
                if nodes < bundles {
                    return Some(Proof::TooFewNodes { bundles, nodes });
                }
                match self.crowded(&[Batch { group: index, copies: 1 }], false, 1)? {
                    Proof::TooFewPlaces { bundles, places, .. } => Some(Proof::TooFewNodes { bundles, nodes: places }),
                    _ => None,
                }
            }
            _ => None,
        }
    }

    /// How many of the nodes in play can take at least one bundle of a group.
    fn nodes_for_any_bundle(&self, group: &GroupSpec) -> usize {
        let smallest_first = Vec::from_iter(group.like_bundles().rev().map(|alike| group.bundles[alike[0]]));
        let takes_one =
            |node_type: &NodeType| smallest_first.iter().any(|&shape| node_type.takes(&self.model.shapes[shape]));
        self.sum(|node_type| takes_one(node_type).into()).min(u32::MAX.into()) as usize
    }

    fn together(&mut self, batches: &[Batch]) -> Option<Proof> {
        self.total(batches)
            .or_else(|| self.crowded(batches, false, usize::MAX))
            .or_else(|| self.crowded(batches, true, usize::MAX))
    }

    fn by_domain(&mut self, group: usize) -> Option<Proof> {
        let topology = Some(self.model.groups[group].topology?);
        let (mut found, mut most) = (Proof::NoDomain, 0);
        for domain in 0..self.model.domains {
            self.spend(
                self.model.groups[group].bundles.len() + self.model.types.len() * (1 + self.model.devices.len()),
            )?;
            let mut within = Prover { topology, domain, ..*self };
            let size = within.sum(|_| 1);
            let proof = within.alone(group).or_else(|| within.together(&[Batch { group, copies: 1 }]))?;
            self.steps = within.steps;
            if size > most {
                (found, most) = (Proof::Domains(Box::new(proof)), size);
            }
        }
        Some(found)
    }

    /// Finds a shape that more bundles cover than there are places for, with at most `each` on a node.
    /// With `packed`, a STRICT_PACK group counts as one shape.
    fn crowded(&mut self, batches: &[Batch], packed: bool, each: usize) -> Option<Proof> {
        let shapes = &self.model.shapes;
        let mut counts: Vec<usize> = vec![0; shapes.len()];
        for batch in batches {
            let group = &self.model.groups[batch.group];
            let whole = packed && group.strategy == Strategy::StrictPack;
            for &shape in if whole { std::slice::from_ref(&group.sum) } else { &group.bundles } {
                counts[shape] += batch.copies;
            }
        }
        for (shape, least) in shapes.iter().enumerate() {
            self.spend(if counts[shape] == 0 { 1 } else { shapes.len().saturating_mul(1 + least.asks.len()) })?;
            if counts[shape] == 0 {
                continue;
            }
            let places = self.room(shape, each)?;
            let bundles =
                shapes.iter().zip(&counts).filter(|(other, _)| other.covers(least)).map(|(_, count)| count).sum();
            if bundles > places {
                return Some(Proof::TooFewPlaces { shape, bundles, places });
            }
        }
        None
    }
}
