//! Puts simulation, proof and search together into one of the six placements.

use super::census::{Census, census};
use super::model::{Model, Order};
use super::pool::Pool;
use super::proof::{Proof, Prover};
use super::scheduler::Homes;
use super::search::{Search, search};
use super::trials::{Failure, Trial, Trials};

pub enum Finding {
    Placed,
    AfterRetries,
    Busy,
    Missed,
    Impossible(Proof),
    Unplaced,
    /// Not even one pass could be finished.
    OutOfSteps,
}

pub struct Judgement {
    pub finding: Finding,
    /// How many nodes of each type were laid out. Node numbers below count those alone.
    pub counts: Vec<usize>,
    /// The copies that Ray places on the nodes as they are, each with its job.
    pub placed: Vec<(usize, Homes)>,
    /// The copy at which Ray stops.
    pub failure: Option<Failure>,
    /// Where every copy would go, once the nodes are free or if Ray looked harder.
    pub witness: Vec<(usize, Homes)>,
    /// False when Ray might yet succeed by a tie-break that was not tried.
    pub sure: bool,
    pub census: Option<Census>,
}

impl Judgement {
    fn of(finding: Finding) -> Self {
        Self { finding, counts: vec![], placed: vec![], failure: None, witness: vec![], sure: true, census: None }
    }

    pub fn impossible(proof: Proof) -> Self {
        Self::of(Finding::Impossible(proof))
    }

    /// Its placed copies, with the nodes numbered as in a layout that has at least as many of each type.
    pub fn placed_among(mut self, counts: &[usize]) -> Vec<(usize, Homes)> {
        let (mut numbers, mut first) = (vec![], 0);
        for (own, theirs) in self.counts.iter().zip(counts) {
            numbers.extend(first..first + own);
            first += theirs;
        }
        self.placed.iter_mut().flat_map(|copy| &mut copy.1).flatten().for_each(|node| *node = numbers[*node]);
        self.placed
    }

    pub fn is_placed(&self) -> bool {
        matches!(self.finding, Finding::Placed)
    }

    /// Whether Ray places it, at once or by luck.
    pub fn runs(&self) -> bool {
        matches!(self.finding, Finding::Placed | Finding::AfterRetries)
    }
}

/// How much a caller wants to know.
#[derive(Clone, Copy, PartialEq)]
pub enum Depth {
    /// Only whether Ray places it.
    Whether,
    /// Also why not, and how many copies fit.
    Full,
}

/// Judges the orders, in turn, on `counts[k]` nodes of type `k`. `laid_out` is as many as a verdict can need.
pub fn judge(model: &Model, orders: &[Order], counts: &[usize], laid_out: Vec<usize>, depth: Depth) -> Judgement {
    let prove = |failure: &Failure| Prover::new(model, counts).prove(&orders[..=failure.order]);
    let mut proof = None;
    let trials = Trials::run(&Pool::new(model, &laid_out, true), orders, &mut |failure| {
        proof = prove(failure);
        proof.is_some()
    });
    let sure = trials.exhaustive;
    let mut judgement = Judgement { counts: laid_out, sure, ..Judgement::of(Finding::OutOfSteps) };
    let ties_decide = trials.failure.is_some();
    let Some(Trial { placed, failure, pool }) = trials.success.or(trials.failure) else { return judgement };
    if depth == Depth::Full
        && let Some(last) = orders.last()
        && failure.as_ref().is_none_or(|failure| failure.order + 1 == orders.len())
    {
        let copies = failure.as_ref().map_or(last.copies, |failure| failure.copy);
        judgement.census = Some(census(&pool, &model.jobs[last.job], copies));
    }
    judgement.finding = match &failure {
        None if ties_decide => Finding::AfterRetries,
        None => Finding::Placed,
        Some(_) if depth == Depth::Whether => Finding::Unplaced,
        Some(failure) => match proof.or_else(|| prove(failure)) {
            Some(proof) => Finding::Impossible(proof),
            None => on_empty_nodes(model, &orders[..=failure.order], &mut judgement),
        },
    };
    judgement.sure |= matches!(judgement.finding, Finding::Impossible(_));
    Judgement { placed, failure, ..judgement }
}

fn on_empty_nodes(model: &Model, orders: &[Order], judgement: &mut Judgement) -> Finding {
    let empty = Pool::new(model, &judgement.counts, false);
    if model.types.iter().any(|node_type| node_type.free != node_type.total) {
        let trials = Trials::run(&empty, orders, &mut |_| false);
        if let Some(success) = trials.success {
            judgement.witness = success.placed;
            return Finding::Busy;
        }
        judgement.sure &= trials.exhaustive;
    }
    match search(empty, orders, &mut Prover::new(model, &judgement.counts)) {
        Search::Found(witness) => {
            judgement.witness = witness;
            Finding::Missed
        }
        Search::Exhausted => Finding::Impossible(Proof::Exhausted),
        Search::OutOfSteps => Finding::Unplaced,
    }
}
