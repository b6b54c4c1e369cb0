//! Puts simulation, proof and search together into one of the six placements.

use super::census::Census;
use super::model::{Model, Order};
use super::pool::Pool;
use super::proof::{Proof, Prover};
use super::scheduler::Homes;
use super::search::search;
use super::trials::{Failure, Trials};

#[derive(Default)]
pub enum Finding {
    Placed,
    /// `devices` says that a node refuses it at first, and otherwise ties decide.
    AfterRetries {
        devices: bool,
    },
    Busy,
    Missed,
    Impossible(Proof),
    Unplaced,
    /// Not even one pass could be finished.
    #[default]
    OutOfSteps,
}

#[derive(Default)]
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

/// How much a caller wants to know.
#[derive(Clone, Copy, PartialEq)]
pub enum Depth {
    /// Only whether Ray places it.
    Whether,
    /// Also why not, and how many copies fit.
    Full,
}

impl Judgement {
    /// Judges the orders, in turn, with `counts[k]` nodes of type `k` laid out.
    pub fn new(model: &Model, orders: &[Order], counts: &[usize], depth: Depth) -> Box<Self> {
        let prove = |failure: &Failure| Prover::new(model).prove(&orders[..=failure.order]);
        let trials = Trials::run(&Pool::new(model, counts, true), orders, &|failure| prove(failure).is_some());
        let mut judgement = Box::new(Self { counts: counts.to_vec(), sure: trials.exhaustive, ..Self::default() });
        let ties_decide = trials.failure.is_some();
        let Some(mut trial) = trials.success.or(trials.failure) else { return judgement };
        judgement.finding = match &trial.failure {
            None if ties_decide || trials.was_retried => Finding::AfterRetries { devices: trials.was_retried },
            None => Finding::Placed,
            Some(_) if depth == Depth::Whether => Finding::Unplaced,
            Some(failure) => match prove(failure) {
                Some(proof) => Finding::Impossible(proof),
                None => judgement.on_empty_nodes(model, &orders[..=failure.order]),
            },
        };
        if let (Depth::Full, [earlier @ .., last]) = (depth, orders) {
            let copies =
                trial.failure.as_ref().map_or(Some(last.copies), |at| (at.order == earlier.len()).then_some(at.copy));
            judgement.census = copies.map(|copies| Census::take(&trial.pool, &model.jobs[last.job], copies));
        }
        std::mem::swap(&mut judgement.placed, &mut trial.placed);
        std::mem::swap(&mut judgement.failure, &mut trial.failure);
        judgement
    }

    pub fn is_placed(&self) -> bool {
        matches!(self.finding, Finding::Placed)
    }

    /// Whether Ray places it, at once or by luck.
    pub fn runs(&self) -> bool {
        matches!(self.finding, Finding::Placed | Finding::AfterRetries { .. })
    }

    fn on_empty_nodes(&mut self, model: &Model, orders: &[Order]) -> Finding {
        let mut empty = Pool::new(model, &self.counts, false);
        if model.types.iter().any(|node_type| node_type.free != node_type.total) {
            let mut trials = Trials::run(&empty, orders, &|_| false);
            if let Some(success) = &mut trials.success {
                std::mem::swap(&mut self.witness, &mut success.placed);
                return Finding::Busy;
            }
            self.sure &= trials.exhaustive;
        }
        let exists = search(&mut empty, orders, &mut self.witness);
        if exists == Some(true) {
            return Finding::Missed;
        }
        self.witness.clear();
        exists.map_or(Finding::Unplaced, |_| Finding::Impossible(Proof::Exhausted))
    }
}
