//! Short arguments that no placement exists, each resting on a few numbers.

use super::model::{Amount, Model, NodeType, Order, Shape, WHOLE};
use crate::ray::Strategy;

/// Comparisons of a shape with a node type or another shape, after which no more proofs are sought.
const PROOF_STEPS: usize = 2_000_000;

pub enum Proof {
    /// No node, even empty, takes this shape: a bundle, or the sum that STRICT_PACK needs.
    NoNode { shape: usize },
    /// STRICT_SPREAD needs a node for each of these bundles; they are all at least `shape`, if that is given.
    TooFewNodes { shape: Option<usize>, bundles: usize, nodes: usize },
    /// All bundles together want more than all nodes have.
    Total { column: usize, wanted: Amount, there: Amount },
    /// More bundles are at least this shape than the nodes have places for.
    TooFewPlaces { shape: usize, bundles: usize, places: usize },
    /// No node has the topology label.
    NoDomain,
    /// The group fits no one domain. This is the proof for the domain with most nodes, which has this node type.
    Domains { count: usize, kind: usize, proof: Box<Proof> },
    /// Every arrangement was tried.
    Exhausted,
}

/// How many of a shape an empty node can hold.
pub fn places(model: &Model, node_type: &NodeType, shape: &Shape) -> usize {
    let each = shape.asks.iter().map(|&(column, ask)| match node_type.total[column] {
        total if model.is_fraction((column, ask)) && !shape.is_sum => total / WHOLE * (WHOLE / ask),
        total => total / ask,
    });
    let most = each.min().unwrap_or(Amount::MAX);
    if node_type.matches[shape.selector] { usize::try_from(most).unwrap_or(usize::MAX) } else { 0 }
}

pub struct Prover<'m> {
    model: &'m Model,
    /// The node types in play, each with its number of nodes.
    nodes: Vec<(usize, usize)>,
    steps: usize,
}

impl<'m> Prover<'m> {
    pub fn new(model: &'m Model, counts: &[usize]) -> Self {
        Prover { model, nodes: counts.iter().copied().enumerate().filter(|node| node.1 > 0).collect(), steps: 0 }
    }

    /// Why the last order cannot be placed together with those before it.
    pub fn prove(&mut self, orders: &[Order]) -> Option<Proof> {
        let job = orders.last()?.job;
        self.alone(job).or_else(|| self.by_domain(job)).or_else(|| self.together(orders))
    }

    /// How many of a shape all the nodes can hold, with at most `each` on one node.
    pub fn room(&mut self, shape: usize, each: usize) -> Option<usize> {
        let shape = &self.model.shapes[shape];
        self.spend(self.nodes.len() * (1 + shape.asks.len()))?;
        let on = |kind| places(self.model, &self.model.types[kind], shape).min(each);
        Some(self.nodes.iter().fold(0, |sum: usize, &(kind, count)| sum.saturating_add(on(kind).saturating_mul(count))))
    }

    /// The first resource of which the orders want more than there is.
    pub fn total(&self, orders: &[Order]) -> Option<Proof> {
        let mut wanted: Vec<Amount> = vec![0; self.model.devices.len()];
        for order in orders {
            for &(column, ask) in &self.model.shapes[self.model.jobs[order.job].sum].asks {
                wanted[column] = wanted[column].saturating_add(ask.saturating_mul(order.copies as Amount));
            }
        }
        wanted.into_iter().enumerate().find_map(|(column, wanted)| {
            let of = |&(kind, count): &(usize, usize)| self.model.types[kind].total[column].saturating_mul(count as _);
            let there = self.nodes.iter().map(of).fold(0, Amount::saturating_add);
            (wanted > there).then_some(Proof::Total { column, wanted, there })
        })
    }

    fn spend(&mut self, steps: usize) -> Option<()> {
        self.steps = self.steps.saturating_add(steps);
        (self.steps < PROOF_STEPS).then_some(())
    }

    fn alone(&mut self, index: usize) -> Option<Proof> {
        let job = &self.model.jobs[index];
        let sum = (job.strategy == Strategy::StrictPack).then_some(job.sum);
        for shape in job.runs().map(|run| job.bundles[run[0]]).chain(sum) {
            if self.room(shape, 1)? == 0 {
                return Some(Proof::NoNode { shape });
            }
        }
        if job.strategy != Strategy::StrictSpread {
            return None;
        }
        let nodes = self.nodes.iter().fold(0, |sum: usize, node| sum.saturating_add(node.1));
        if job.bundles.len() > nodes {
            return Some(Proof::TooFewNodes { shape: None, bundles: job.bundles.len(), nodes });
        }
        let (shape, bundles, nodes) = self.crowded(&self.tally(&[Order { job: index, copies: 1 }], false), 1)?;
        Some(Proof::TooFewNodes { shape: Some(shape), bundles, nodes })
    }

    fn together(&mut self, orders: &[Order]) -> Option<Proof> {
        self.total(orders).or_else(|| {
            let crowded = self.crowded(&self.tally(orders, false), usize::MAX);
            let (shape, bundles, places) = crowded.or_else(|| self.crowded(&self.tally(orders, true), usize::MAX))?;
            Some(Proof::TooFewPlaces { shape, bundles, places })
        })
    }

    fn by_domain(&mut self, job: usize) -> Option<Proof> {
        let topology = Some(self.model.jobs[job].topology?);
        let mut domains: Vec<Vec<(usize, usize)>> = vec![];
        for &node in &self.nodes {
            if let Some(domain) = self.model.types[node.0].domain(topology) {
                domains.resize(domains.len().max(domain + 1), vec![]);
                domains[domain].push(node);
            }
        }
        domains.retain(|nodes| !nodes.is_empty());
        let count = domains.len();
        let (mut found, mut most) = (Proof::NoDomain, 0);
        for nodes in domains {
            let (kind, size) = (nodes[0].0, nodes.iter().fold(0, |sum: usize, node| sum.saturating_add(node.1)));
            self.spend(self.model.jobs[job].bundles.len() / 8 + self.model.shapes.len())?;
            let mut within = Prover { nodes, ..*self };
            let proof = within.alone(job).or_else(|| within.together(&[Order { job, copies: 1 }]));
            self.steps = within.steps;
            let proof = Box::new(proof?);
            if size > most {
                (found, most) = (Proof::Domains { count, kind, proof }, size);
            }
        }
        Some(found)
    }

    /// How many of each shape the orders ask for, taking each STRICT_PACK group as one shape if `packed`.
    fn tally(&self, orders: &[Order], packed: bool) -> Vec<(usize, usize)> {
        let mut counts = vec![0; self.model.shapes.len()];
        for order in orders {
            let job = &self.model.jobs[order.job];
            let whole = packed && job.strategy == Strategy::StrictPack;
            for &shape in if whole { std::slice::from_ref(&job.sum) } else { &job.bundles } {
                counts[shape] += order.copies;
            }
        }
        counts.into_iter().enumerate().filter(|shape| shape.1 > 0).collect()
    }

    /// A shape, how many bundles are at least that large, and the smaller number of places for them.
    fn crowded(&mut self, tally: &[(usize, usize)], each: usize) -> Option<(usize, usize, usize)> {
        for &(shape, _) in tally {
            let places = self.room(shape, each)?;
            let shapes = &self.model.shapes;
            self.spend(tally.len() * (1 + shapes[shape].asks.len()))?;
            let bundles =
                tally.iter().filter(|other| shapes[other.0].covers(&shapes[shape])).map(|other| other.1).sum();
            if bundles > places {
                return Some((shape, bundles, places));
            }
        }
        None
    }
}
