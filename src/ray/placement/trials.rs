//! What Ray would do with groups submitted in turn, over the ways in which its ties can fall.

use super::model::Order;
use super::pool::Pool;
use super::scheduler::{Homes, Scheduler, Stop};
use super::ties::Ties;

/// Steps for the one pass that a verdict cannot do without.
const FIRST_PASS_STEPS: usize = 40_000_000;
/// Steps for the other tie-breaks.
const TIE_STEPS: usize = 300_000;
/// Random tie-breaks to try when there are too many to walk.
pub const DRAWS: u64 = 6;

/// One way in which things can go.
pub struct Trial<'m> {
    /// Each copy that was placed, in turn, as its job and where its bundles went.
    pub placed: Vec<(usize, Homes)>,
    pub failure: Option<Failure>,
    /// What is free once those copies are placed.
    pub pool: Pool<'m>,
}

/// The copy that Ray could not place.
pub struct Failure {
    /// Its position among the orders.
    pub order: usize,
    /// How many copies of the same order came before it.
    pub copy: usize,
    pub homes: Homes,
    pub devices: bool,
}

#[derive(Default)]
pub struct Trials<'m> {
    pub success: Option<Box<Trial<'m>>>,
    /// Of the failures, the one that placed most copies.
    pub failure: Option<Box<Trial<'m>>>,
    /// Whether no tie-break was left untried.
    pub exhaustive: bool,
    /// Whether a success needed a retry after a node had refused it.
    pub was_retried: bool,
    pub steps: usize,
}

impl<'m> Trials<'m> {
    /// Tries tie-breaks until it has seen both a success and a failure, or all of them.
    /// `hopeless` can spare it the rest after a first failure.
    pub fn run(pool: &Pool<'m>, orders: &[Order], hopeless: &dyn Fn(&Failure) -> bool) -> Self {
        let mut trials = Trials::default();
        let mut ties = Ties::drawn(None);
        if !trials.pass(pool, orders, &mut ties, FIRST_PASS_STEPS)
            || trials.failure.as_ref().and_then(|trial| trial.failure.as_ref()).is_some_and(hopeless)
        {
            return trials;
        }
        let limit = trials.steps + TIE_STEPS;
        while trials.success.is_none() || trials.failure.is_none() {
            if !ties.advance() {
                trials.exhaustive = !ties.sampled;
                break;
            }
            if !trials.pass(pool, orders, &mut ties, limit) {
                break;
            }
        }
        for seed in 0..DRAWS {
            if !trials.exhaustive && trials.success.is_none() {
                trials.pass(pool, orders, &mut Ties::drawn(Some(seed)), 4 * limit);
            }
        }
        trials
    }

    /// Follows one path of tie-breaks, and tells whether it ended before `steps` reached `limit`.
    fn pass(&mut self, pool: &Pool<'m>, orders: &[Order], ties: &mut Ties, limit: usize) -> bool {
        let mut scheduler = Scheduler::new(pool, limit.saturating_sub(self.steps));
        let mut placed = vec![];
        let mut stopped = None;
        'orders: for (order, &Order { job, copies }) in orders.iter().enumerate() {
            for copy in 0..copies {
                match scheduler.place(&pool.model.jobs[job], ties) {
                    Ok(homes) => placed.push((job, homes)),
                    Err(stop) => {
                        stopped = Some((order, copy, stop));
                        break 'orders;
                    }
                }
            }
        }
        self.steps += scheduler.pool.steps;
        self.was_retried |= scheduler.was_retried && stopped.is_none();
        let mut trial = Box::new(Trial { placed, failure: None, pool: scheduler.pool });
        match stopped {
            None => drop(self.success.get_or_insert(trial)),
            Some((order, copy, Stop::Failed { homes, devices })) => {
                trial.failure = Some(Failure { order, copy, homes, devices });
                if self.failure.as_ref().is_none_or(|known| known.placed.len() < trial.placed.len()) {
                    self.failure = Some(trial);
                }
            }
            Some((.., Stop::Repeated)) => {}
            Some((.., Stop::OutOfSteps)) => return false,
        }
        true
    }
}
