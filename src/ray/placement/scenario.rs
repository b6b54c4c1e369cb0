//! Groups that run together on given nodes, judged as far as what is known of the nodes allows.

use super::judge::{Depth, Finding, Judgement};
use super::model::{Model, Order};
use super::modelling::{Gap, Modeller};
use super::proof::Prover;
use crate::ray::model::nodes::{Known, NodeGroup};
use crate::ray::rules::call_fit::excess;
use crate::ray::{Bundle, PlacementGroupCreationOptions as Group};
use crate::tape::Node;
use crate::tape::limits::MAX_ITEMS;

/// A type is laid out up to this many nodes, or one for each bundle if that is more. No verdict can need more.
const LAID_OUT: usize = 2048;
/// The most numbers that the nodes may come to.
const MOST_CELLS: u64 = 8 * MAX_ITEMS as u64;
/// Simulations, weighted by their bundles and nodes, to spend on finding the smallest size that will do.
const SIZING_WORK: usize = 400_000;

/// One of the groups that run together.
#[derive(Clone, Copy)]
pub struct Submission<'a> {
    pub group: &'a Group,
    pub copies: usize,
    /// Its number in an outcome.
    pub id: usize,
    /// Where it is written, if its problems are to be reported.
    pub node: Option<Node<'a>>,
    /// The bundles that are already said to wait for ever.
    pub hung: &'a [usize],
    /// What must stay in bundle 0, whatever is changed.
    pub actor: Option<&'a Bundle>,
}

/// At least one group, each of at least one bundle, in the order of submission. The last is the one under study.
#[derive(Clone)]
pub struct Scenario<'a> {
    pub submissions: Vec<Submission<'a>>,
    pub nodes: &'a [NodeGroup],
}

/// Why there is no verdict.
pub enum Doubt {
    TotalsOnly,
    Gap(Gap),
    PastLimit,
}

pub type Verdict = Result<Box<Judgement>, Doubt>;

impl<'a> Scenario<'a> {
    /// One copy of one group.
    pub fn of(group: &'a Group, nodes: &'a [NodeGroup]) -> Self {
        Self { submissions: vec![Submission { group, copies: 1, id: 0, node: None, hung: &[], actor: None }], nodes }
    }
    pub fn last(&self) -> &Submission<'a> {
        &self.submissions[self.submissions.len() - 1]
    }

    /// Whether Ray places every group, however ties fall.
    pub fn is_placed(&self) -> bool {
        self.places(self.last().group)
    }

    /// The same, with another group in place of the last.
    pub fn places(&self, group: &Group) -> bool {
        self.last().actor.is_none_or(|actor| excess(actor, &group.bundles[0], true).is_none())
            && self.tried_with(group).is_ok_and(|judgement| judgement.is_placed())
    }
    pub fn tried_with(&self, group: &Group) -> Verdict {
        let mut scenario = self.clone();
        scenario.submissions[self.submissions.len() - 1].group = group;
        scenario.assess(&mut Modeller::new(), Depth::Whether)
    }

    /// How many bundles there are in all.
    pub fn bundles(&self) -> usize {
        self.submissions
            .iter()
            .fold(0, |sum, one| one.group.bundles.len().saturating_mul(one.copies).saturating_add(sum))
    }

    /// Leaves the model that the verdict refers to in the modeller.
    pub fn assess(&self, modeller: &mut Modeller<'a>, depth: Depth) -> Verdict {
        let (mut orders, mut counts, bundles) = (vec![], vec![], self.bundles());
        for submission in &self.submissions {
            modeller.add_group(submission.group);
            orders.push(Order { job: orders.len(), copies: submission.copies });
        }
        let (mut hosts, mut cut_short, mut autoscales, mut totals) = (0, false, false, false);
        for node in self.nodes {
            let count = node.count.min(bundles.max(LAID_OUT));
            counts.push(count);
            hosts += count as u64;
            cut_short |= count < node.count;
            autoscales |= node.min_count < node.count;
            totals |= node.known == Known::Totals;
        }
        let cells = (hosts * modeller.model.devices.len() as u64).max(counts.len() as u64 * modeller.width() as u64);
        if hosts.max(bundles as u64) > MAX_ITEMS as u64 || cells > MOST_CELLS {
            return Err(Doubt::PastLimit);
        }
        let gap = modeller.set_nodes(self.nodes, totals);
        if totals {
            let finding = Finding::Impossible(Prover::new(&modeller.model).total(&orders).ok_or(Doubt::TotalsOnly)?);
            return Ok(Box::new(Judgement { finding, ..Judgement::default() }));
        }
        let mut judgement = Judgement::new(&modeller.model, &orders, &counts, depth);
        if let Some(census) = &mut judgement.census {
            census.complete &= gap.is_none() && !cut_short;
        }
        if let (Some(gap), false) = (gap, judgement.runs()) {
            // The worst case failed, so only a refusal of the best case is a verdict.
            let gap = modeller.set_nodes(self.nodes, true).unwrap_or(gap);
            judgement = Judgement::new(&modeller.model, &orders, &counts, depth);
            judgement.census = None;
            if !matches!(judgement.finding, Finding::Impossible(_)) {
                return Err(Doubt::Gap(gap));
            }
        }
        if autoscales && depth == Depth::Full && judgement.runs() {
            self.grow_no_more_than_needed(
                &modeller.model,
                &orders,
                &mut judgement,
                4 + SIZING_WORK / (1 + bundles + hosts as usize),
            );
        }
        Ok(judgement)
    }

    /// Replaces a placement on the cluster at its largest with one on as few added nodes as so many tries can find.
    fn grow_no_more_than_needed(&self, model: &Model, orders: &[Order], judgement: &mut Judgement, mut tries: usize) {
        let mut sizes = judgement.counts.clone();
        // An autoscaler spares GPU nodes when it can, and those are mostly listed last.
        for entry in (0..sizes.len()).rev() {
            let floor = self.nodes[entry].min_count;
            let (mut low, mut high) = (floor, sizes[entry]);
            while low < high && tries > 0 {
                tries -= 1;
                sizes[entry] = if low == floor { floor } else { (low + (high - low) / 2).min(low.max(self.bundles())) };
                let mut smaller = Judgement::new(model, orders, &sizes, Depth::Whether);
                // A size at which ties decide is no answer if a larger one is certain.
                if smaller.is_placed() || smaller.runs() && !judgement.is_placed() {
                    std::mem::swap(&mut judgement.counts, &mut smaller.counts);
                    std::mem::swap(&mut judgement.placed, &mut smaller.placed);
                    high = sizes[entry];
                } else {
                    low = sizes[entry] + 1;
                }
            }
            sizes[entry] = high;
        }
    }
}
