//! Short arguments that no placement exists, each resting on a few numbers.

use super::model::{Amount, Model, NodeType, Order, Shape, WHOLE};
use crate::ray::Strategy;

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

/// How many of a shape an empty node can hold.
pub fn places(model: &Model, node_type: &NodeType, shape: &Shape) -> usize {
    let mut most = if node_type.matches[shape.selector] { Amount::from(u32::MAX) } else { 0 };
    for &(column, ask) in &shape.asks {
        let (total, on_one_device) = (node_type.total[column], model.is_fraction((column, ask)) && !shape.is_sum);
        most = most.min(if on_one_device { total / WHOLE * (WHOLE / ask) } else { total / ask });
    }
    most as usize
}

pub struct Prover<'m> {
    model: &'m Model,
    /// The topology label and the one domain of it to which the nodes are limited.
    domain: (Option<usize>, usize),
    steps: usize,
}

impl<'m> Prover<'m> {
    pub fn new(model: &'m Model) -> Self {
        Prover { model, domain: (None, 0), steps: 0 }
    }

    /// Why the last order cannot be placed together with those before it.
    pub fn prove(&mut self, orders: &[Order]) -> Option<Proof> {
        let job = orders.last()?.job;
        self.alone(job).or_else(|| self.by_domain(job)).or_else(|| self.together(orders))
    }

    /// How many of a shape all the nodes can hold, with at most `each` on one node.
    pub fn room(&mut self, shape: usize, each: usize) -> Option<usize> {
        let shape = &self.model.shapes[shape];
        self.spend(self.model.types.len() * (1 + shape.asks.len()))?;
        let room = self.sum(&|node_type| places(self.model, node_type, shape).min(each) as Amount);
        Some(room.min(u32::MAX.into()) as usize)
    }

    /// The first resource of which the orders want more than there is.
    pub fn total(&self, orders: &[Order]) -> Option<Proof> {
        let mut wanted: Vec<Amount> = vec![0; self.model.devices.len()];
        for order in orders {
            for &(column, ask) in &self.model.shapes[self.model.jobs[order.job].sum].asks {
                wanted[column] = wanted[column].saturating_add(ask.saturating_mul(order.copies as Amount));
            }
        }
        for (column, &wanted) in wanted.iter().enumerate() {
            let there = self.sum(&|node_type| node_type.total[column]);
            if wanted > there {
                return Some(Proof::Total { column, wanted, there });
            }
        }
        None
    }

    /// A quantity added up over the nodes in play.
    fn sum(&self, of: &dyn Fn(&NodeType) -> Amount) -> Amount {
        let mut sum: Amount = 0;
        for node_type in &self.model.types {
            if node_type.domain(self.domain.0) == Some(self.domain.1) {
                sum = sum.saturating_add(of(node_type).saturating_mul(node_type.count as Amount));
            }
        }
        sum
    }

    fn spend(&mut self, steps: usize) -> Option<()> {
        self.steps = self.steps.saturating_add(steps);
        (self.steps < PROOF_STEPS).then_some(())
    }

    fn alone(&mut self, index: usize) -> Option<Proof> {
        let job = &self.model.jobs[index];
        for run in job.runs() {
            if self.room(job.bundles[run[0]], 1)? == 0 {
                return Some(Proof::NoNode { shape: job.bundles[run[0]] });
            }
        }
        match job.strategy {
            Strategy::StrictPack => (self.room(job.sum, 1)? == 0).then_some(Proof::NoNode { shape: job.sum }),
            Strategy::StrictSpread if self.sum(&|_| 1) < job.bundles.len() as Amount => {
                Some(Proof::TooFewNodes { bundles: job.bundles.len(), nodes: self.sum(&|_| 1) as usize })
            }
            Strategy::StrictSpread => match self.crowded(&[Order { job: index, copies: 1 }], false, 1)? {
                Proof::TooFewPlaces { bundles, places, .. } => Some(Proof::TooFewNodes { bundles, nodes: places }),
                _ => None,
            },
            _ => None,
        }
    }

    fn together(&mut self, orders: &[Order]) -> Option<Proof> {
        self.total(orders)
            .or_else(|| self.crowded(orders, false, usize::MAX))
            .or_else(|| self.crowded(orders, true, usize::MAX))
    }

    fn by_domain(&mut self, job: usize) -> Option<Proof> {
        let topology = Some(self.model.jobs[job].topology?);
        let (mut found, mut most) = (Proof::NoDomain, 0);
        for domain in 0..self.model.domains {
            self.spend(self.model.jobs[job].bundles.len() + self.model.types.len() * (1 + self.model.devices.len()))?;
            let mut within = Prover { domain: (topology, domain), ..*self };
            let size = within.sum(&|_| 1);
            let proof = within.alone(job).or_else(|| within.together(&[Order { job, copies: 1 }]))?;
            self.steps = within.steps;
            if size > most {
                (found, most) = (Proof::Domains(Box::new(proof)), size);
            }
        }
        Some(found)
    }

    /// Finds a shape that more bundles cover than there are places for, with at most `each` on a node.
    /// With `packed`, a STRICT_PACK group counts as one shape.
    fn crowded(&mut self, orders: &[Order], packed: bool, each: usize) -> Option<Proof> {
        let shapes = &self.model.shapes;
        let mut counts: Vec<usize> = vec![0; shapes.len()];
        for order in orders {
            let job = &self.model.jobs[order.job];
            let whole = packed && job.strategy == Strategy::StrictPack;
            for &shape in if whole { std::slice::from_ref(&job.sum) } else { &job.bundles } {
                counts[shape] += order.copies;
            }
        }
        for (shape, least) in shapes.iter().enumerate() {
            self.spend(if counts[shape] == 0 { 1 } else { shapes.len().saturating_mul(1 + least.asks.len()) })?;
            if counts[shape] == 0 {
                continue;
            }
            let (mut bundles, places) = (0, self.room(shape, each)?);
            for (other, &count) in shapes.iter().zip(&counts) {
                bundles += if other.covers(least) { count } else { 0 };
            }
            if bundles > places {
                return Some(Proof::TooFewPlaces { shape, bundles, places });
            }
        }
        None
    }
}
