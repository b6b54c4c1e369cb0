//! Groups that run together on given nodes, judged as far as what is known of the nodes allows.

use super::judge::{Depth, Finding, Judgement, judge};
use super::model::Order;
use super::modelling::{Gap, Modeller};
use super::proof::Prover;
use crate::ray::PlacementGroupCreationOptions;
use crate::ray::nodes::{Known, NodeGroup};
use crate::syntax::limits::MAX_ITEMS;

/// A type is laid out up to this many nodes, or one for each bundle if that is more. No verdict can need more.
const LAID_OUT: usize = 2048;
/// The most numbers that the nodes may come to.
const MOST_CELLS: usize = 8 * MAX_ITEMS;
/// Simulations, weighted by their bundles and nodes, to spend on finding the smallest size that will do.
const SIZING_WORK: usize = 400_000;

#[derive(Clone, Copy)]
pub struct Submission<'a> {
    pub group: &'a PlacementGroupCreationOptions,
    pub copies: usize,
    /// Its number in an outcome.
    pub id: usize,
}

/// Groups in the order in which they are submitted. The last is the one under study.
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

pub struct Assessment<'a> {
    pub modeller: Modeller<'a>,
    pub verdict: Result<Judgement, Doubt>,
    /// Whether counts of copies are only lower bounds, since some nodes were left out or taken at their worst.
    pub partial: bool,
}

impl<'a> Scenario<'a> {
    /// One copy of one group.
    pub fn of(group: &'a PlacementGroupCreationOptions, nodes: &'a [NodeGroup]) -> Self {
        Self { submissions: vec![Submission { group, copies: 1, id: 0 }], nodes }
    }

    /// Whether Ray places every group, however ties fall.
    pub fn is_placed(&self) -> bool {
        self.assess(Depth::Whether).verdict.is_ok_and(|judgement| judgement.is_placed())
    }

    /// The same, with another group in place of the last.
    pub fn replacing<'b>(&self, group: &'b PlacementGroupCreationOptions) -> Scenario<'b>
    where
        'a: 'b,
    {
        let mut scenario: Scenario<'b> = self.clone();
        if let Some(last) = scenario.submissions.last_mut() {
            last.group = group;
        }
        scenario
    }

    /// How many bundles there are in all.
    pub fn bundles(&self) -> usize {
        let each = self.submissions.iter().map(|one| one.group.bundles().len().saturating_mul(one.copies));
        each.fold(0, usize::saturating_add)
    }

    pub fn assess(&self, depth: Depth) -> Assessment<'a> {
        let mut modeller = Modeller::new();
        self.submissions.iter().for_each(|submission| modeller.add_group(submission.group));
        let mut assessment = Assessment { modeller, verdict: Err(Doubt::PastLimit), partial: false };
        let modeller = &mut assessment.modeller;
        let (orders, bundles) = (self.orders(), self.bundles());
        let counts: Vec<usize> = self.nodes.iter().map(|node| node.count).collect();
        let most = if depth == Depth::Full { bundles.max(LAID_OUT) } else { bundles };
        let laid_out: Vec<usize> = counts.iter().map(|&count| count.min(most)).collect();
        let hosts = laid_out.iter().copied().fold(0, usize::saturating_add);
        let cells =
            hosts.saturating_mul(modeller.model.devices.len()).max(counts.len().saturating_mul(modeller.width()));
        if bundles.max(hosts) > MAX_ITEMS || cells > MOST_CELLS {
            return assessment;
        }
        if self.nodes.iter().any(|node| node.known == Known::Totals) {
            modeller.set_nodes(self.nodes, true);
            let proof = Prover::new(&modeller.model, &counts).total(&orders);
            assessment.verdict = proof.map(Judgement::impossible).ok_or(Doubt::TotalsOnly);
            return assessment;
        }
        let gap = modeller.set_nodes(self.nodes, false);
        assessment.partial = gap.is_some() || laid_out != counts;
        let judgement = judge(&modeller.model, &orders, &counts, laid_out, depth);
        assessment.verdict = match gap {
            // The worst case failed, so only a refusal of the best case is a verdict.
            Some(gap) if !judgement.runs() => {
                let gap = modeller.set_nodes(self.nodes, true).unwrap_or(gap);
                let hopeful = judge(&modeller.model, &orders, &counts, judgement.counts, depth);
                let impossible = matches!(hopeful.finding, Finding::Impossible(_));
                if impossible { Ok(Judgement { census: None, ..hopeful }) } else { Err(Doubt::Gap(gap)) }
            }
            _ => Ok(judgement),
        };
        if let Ok(judgement) = &mut assessment.verdict
            && depth == Depth::Full
            && judgement.runs()
            && self.nodes.iter().any(|node| node.min_count < node.count)
        {
            self.grow_no_more_than_needed(modeller, judgement);
        }
        assessment
    }

    fn orders(&self) -> Vec<Order> {
        self.submissions.iter().enumerate().map(|(job, submission)| Order { job, copies: submission.copies }).collect()
    }

    /// Replaces a placement on the cluster at its largest with one on as few added nodes as can be found.
    fn grow_no_more_than_needed(&self, modeller: &Modeller, judgement: &mut Judgement) {
        let (orders, bundles) = (self.orders(), self.bundles());
        let mut tries = 4 + SIZING_WORK / (1 + bundles + judgement.counts.iter().sum::<usize>());
        let floors: Vec<usize> =
            self.nodes.iter().zip(&judgement.counts).map(|(node, &count)| node.min_count.min(count)).collect();
        let mut sizes: Vec<usize> =
            judgement.counts.iter().zip(&floors).map(|(&n, &low)| n.min(bundles).max(low)).collect();
        let mut attempt = |sizes: &[usize]| {
            tries = tries.checked_sub(1)?;
            let smaller = judge(&modeller.model, &orders, sizes, sizes.to_vec(), Depth::Whether);
            // A size at which ties decide is no answer if a larger one is certain.
            let will_do = smaller.is_placed() || smaller.runs() && !judgement.is_placed();
            if will_do {
                (judgement.counts, judgement.placed) = (smaller.counts, smaller.placed);
            }
            Some(will_do)
        };
        if attempt(&floors) == Some(true) {
            return;
        }
        attempt(&sizes);
        // An autoscaler spares GPU nodes when it can, and those are mostly listed last.
        for (entry, &floor) in floors.iter().enumerate().rev() {
            let (mut low, mut high) = (floor, sizes[entry]);
            while low < high {
                sizes[entry] = if low == floor { floor } else { low.midpoint(high) };
                match attempt(&sizes) {
                    Some(true) => high = sizes[entry],
                    Some(false) => low = sizes[entry] + 1,
                    None => return,
                }
            }
            sizes[entry] = high;
        }
    }
}
