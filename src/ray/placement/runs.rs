//! What Ray would do with groups submitted in turn, over the ways in which its ties can fall.

use super::cluster::Cluster;
use super::model::Batch;
use super::scheduler::{Assignment, PlacedCopy, Scheduler, Stop};
use super::ties::Ties;

/// Steps for the one pass that a verdict cannot do without.
const FIRST_PASS_STEPS: usize = 40_000_000;
/// Steps for the other tie-breaks.
const TIE_STEPS: usize = 300_000;
/// Random tie-breaks to try when there are too many to walk.
pub const DRAWS: u64 = 6;

/// One way in which things can go.
pub struct Run<'m> {
    /// Each copy that was placed, in turn.
    pub placed: Vec<PlacedCopy>,
    pub failure: Option<Failure>,
    /// What is free once those copies are placed.
    pub cluster: Cluster<'m>,
}

/// The copy that Ray could not place.
pub struct Failure {
    /// Its position among the batches.
    pub batch: usize,
    /// How many copies of the same batch came before it.
    pub copy: usize,
    pub assignment: Assignment,
    /// Whether a node had enough in total, but not on one device.
    pub devices: bool,
}

#[derive(Default)]
pub struct Runs<'m> {
    pub success: Option<Run<'m>>,
    /// Of the failures, the one that placed most copies.
    pub failure: Option<Run<'m>>,
    /// Whether no tie-break was left untried.
    pub exhaustive: bool,
    /// Whether a success needed a retry after a node had refused it.
    pub was_retried: bool,
    pub steps: usize,
}

impl<'m> Runs<'m> {
    /// Tries tie-breaks until it has seen both a success and a failure, or all of them.
    /// `hopeless` can spare it the rest after a first failure.
    pub fn explore(cluster: &Cluster<'m>, batches: &[Batch], hopeless: impl Fn(&Failure) -> bool) -> Self {
        let mut runs = Runs::default();
        let mut ties = Ties::default();
        if !runs.pass(cluster, batches, &mut ties, FIRST_PASS_STEPS)
            || runs.failure.as_ref().and_then(|run| run.failure.as_ref()).is_some_and(hopeless)
        {
            return runs;
        }
        let limit = runs.steps + TIE_STEPS;
        while runs.success.is_none() || runs.failure.is_none() {
            if !ties.advance() {
                runs.exhaustive = !ties.sampled;
                break;
            }
            if !runs.pass(cluster, batches, &mut ties, limit) {
                break;
            }
        }
        for seed in 0..DRAWS {
            if !runs.exhaustive && runs.success.is_none() {
                runs.pass(cluster, batches, &mut Ties::drawn(seed), 4 * limit);
            }
        }
        runs
    }

    /// Follows one path of tie-breaks, and tells whether it ended before `steps` reached `limit`.
    fn pass(&mut self, cluster: &Cluster<'m>, batches: &[Batch], ties: &mut Ties, limit: usize) -> bool {
        let mut scheduler = Scheduler::new(cluster.clone(), limit.saturating_sub(self.steps));
        let mut placed = vec![];
        let mut stopped = None;
        'batches: for (batch, &Batch { group, copies }) in batches.iter().enumerate() {
            for copy in 0..copies {
                match scheduler.place(&cluster.model.groups[group], ties) {
                    Ok((assignment, _)) => placed.push(PlacedCopy { group, assignment }),
                    Err(stop) => {
                        stopped = Some((batch, copy, stop));
                        break 'batches;
                    }
                }
            }
        }
        self.steps += scheduler.cluster.steps;
        self.was_retried |= scheduler.was_retried && stopped.is_none();
        let mut run = Run { placed, failure: None, cluster: scheduler.cluster };
        match stopped {
            None => _ = self.success.get_or_insert(run),
            Some((batch, copy, Stop::Failed { assignment, devices })) => {
                run.failure = Some(Failure { batch, copy, assignment, devices });
                if self.failure.as_ref().is_none_or(|known| known.placed.len() < run.placed.len()) {
                    self.failure = Some(run);
                }
            }
            Some((.., Stop::Repeated)) => {}
            Some((.., Stop::OutOfSteps)) => return false,
        }
        true
    }
}
