//! Puts Ray's runs, the proofs and the search together into one of the six placements.

use super::capacity::Capacity;
use super::cluster::Cluster;
use super::model::{Batch, Model};
use super::proof::{Proof, Prover};
use super::runs::{Failure, Runs};
use super::scheduler::PlacedCopy;
use super::search::{Searched, search};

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
    /// Not even one run could be finished.
    #[default]
    OutOfSteps,
}

#[derive(Default)]
pub struct Simulation {
    pub finding: Finding,
    /// How many nodes of each type were laid out. Node numbers below count those alone.
    pub counts: Vec<usize>,
    /// The copies that Ray places on the nodes as they are.
    pub placed: Vec<PlacedCopy>,
    /// The copy at which Ray stops.
    pub failure: Option<Failure>,
    /// Where every copy would go, once the nodes are free or if Ray looked harder.
    pub witness: Vec<PlacedCopy>,
    /// False when Ray might yet succeed by a tie-break that was not tried.
    pub sure: bool,
    pub capacity: Option<Capacity>,
    /// What Ray's runs cost.
    pub steps: usize,
}

/// How much a caller wants to know.
#[derive(Clone, Copy, PartialEq)]
pub enum Depth {
    /// Only whether Ray places it however ties fall, so that one failure settles it.
    WhetherSure,
    /// Also whether it does by luck.
    Whether,
    /// Also why not, and how many copies fit.
    Full,
}

impl Simulation {
    /// Submits the batches in turn, with `counts[k]` nodes of type `k` laid out.
    pub fn new(model: &Model, batches: &[Batch], counts: &[usize], depth: Depth) -> Self {
        let prove = |failure: &Failure| Prover::new(model).prove(&batches[..=failure.batch]);
        if depth != Depth::Full && Prover::new(model).total(batches).is_some() {
            return Self { finding: Finding::Unplaced, ..Self::default() };
        }
        let is_settled = |failure: &Failure| depth == Depth::WhetherSure || prove(failure).is_some();
        let runs = Runs::explore(&Cluster::new(model, counts, true), batches, is_settled);
        let mut simulation =
            Self { counts: counts.to_vec(), sure: runs.exhaustive, steps: runs.steps, ..Self::default() };
        let ties_decide = runs.failure.is_some();
        let Some(run) = runs.success.or(runs.failure) else { return simulation };
        simulation.finding = match &run.failure {
            None if ties_decide || runs.was_retried => Finding::AfterRetries { devices: runs.was_retried },
            None => Finding::Placed,
            Some(_) if depth != Depth::Full => Finding::Unplaced,
            Some(failure) => match prove(failure) {
                Some(proof) => Finding::Impossible(proof),
                None => simulation.on_empty_nodes(model, &batches[..=failure.batch]),
            },
        };
        if let (Depth::Full, [earlier @ .., last]) = (depth, batches) {
            let copies = match &run.failure {
                Some(failure) => (failure.batch == earlier.len()).then_some(failure.copy),
                None => Some(last.copies),
            };
            simulation.capacity = copies.map(|copies| Capacity::count(&run.cluster, &model.groups[last.group], copies));
        }
        Self { placed: run.placed, failure: run.failure, ..simulation }
    }

    pub fn is_placed(&self) -> bool {
        matches!(self.finding, Finding::Placed)
    }

    /// Whether Ray places it, at once or by luck.
    pub fn runs(&self) -> bool {
        matches!(self.finding, Finding::Placed | Finding::AfterRetries { .. })
    }

    /// How many copies of the last group fit, or 0 if they were not counted.
    pub fn copies_that_fit(&self) -> usize {
        self.capacity.as_ref().map_or(0, |capacity| capacity.copies)
    }

    fn on_empty_nodes(&mut self, model: &Model, batches: &[Batch]) -> Finding {
        let mut empty = Cluster::new(model, &self.counts, false);
        if model.types.iter().any(|node_type| node_type.free != node_type.total) {
            let runs = Runs::explore(&empty, batches, |_| false);
            if let Some(success) = runs.success {
                self.witness = success.placed;
                return Finding::Busy;
            }
            self.sure &= runs.exhaustive;
        }
        match search(&mut empty, batches) {
            Searched::Found(witness) => {
                self.witness = witness;
                Finding::Missed
            }
            Searched::NoneExists => Finding::Impossible(Proof::Exhausted),
            Searched::OutOfSteps => Finding::Unplaced,
        }
    }
}
