//! How many copies of a group fit, and what is then left over.

use super::model::{Amount, Job};
use super::pool::Pool;
use super::scheduler::{Scheduler, Stop};
use super::ties::Ties;
use super::trials::DRAWS;
use crate::ray::model::quantity::quantity;
use crate::ray::{Bundle, Strategy};

const COUNTING_STEPS: usize = 400_000;
const MOST_COPIES: Amount = 1_000_000_000;

pub struct Census {
    pub copies: usize,
    /// False if that is only a lower bound.
    pub complete: bool,
    /// What stays free of the resources that the group asks for.
    pub left: Bundle,
}

impl Census {
    /// Counts on from a pool that holds `placed` copies already.
    pub fn take(pool: &Pool, job: &Job, placed: usize) -> Self {
        let (further, complete) = match by_division(pool, job) {
            Some(copies) => (copies.min(MOST_COPIES), copies < MOST_COPIES),
            None => by_placing(pool, job),
        };
        let mut stays = vec![];
        for &(column, ask) in &pool.model.shapes[job.sum].asks {
            let mut free = -ask.saturating_mul(further);
            for node in 0..pool.hosts.len() {
                free = free.saturating_add(pool.free(node)[column]);
            }
            if free > 0 {
                stays.push((pool.model.columns.resolve(column), quantity(free)));
            }
        }
        let mut left = Bundle::new();
        left.merge(&stays);
        Self { copies: placed + further as usize, complete, left }
    }
}

/// Where all the pieces are alike and any may go anywhere, the order in which Ray places them is of no account.
fn by_division(pool: &Pool, job: &Job) -> Option<Amount> {
    let (shape, pieces) = match job.strategy {
        _ if job.topology.is_some() || job.turns.iter().any(Option::is_some) => return None,
        Strategy::StrictPack => (job.sum, 1),
        Strategy::Pack | Strategy::Spread if job.runs().nth(1).is_none() => (job.bundles[0], job.bundles.len()),
        _ => return None,
    };
    let (shape, mut places) = (&pool.model.shapes[shape], 0);
    for node in 0..pool.hosts.len() {
        let mut most = if pool.fits(node, shape) { Amount::MAX } else { 0 };
        for &(column, ask) in &shape.asks {
            most = most.min(pool.free(node)[column] / ask);
        }
        places = most.saturating_add(places);
    }
    Some(places / pieces as Amount)
}

fn by_placing(pool: &Pool, job: &Job) -> (Amount, bool) {
    let mut scheduler = Scheduler::new(pool, COUNTING_STEPS + 8 * pool.size());
    let (mut copies, mut retries) = (0, 0);
    loop {
        let mut ties = Ties::drawn((retries > 0).then_some(retries));
        match scheduler.place(job, &mut ties) {
            Ok(_) => (copies, retries) = (copies + 1, 0),
            Err(Stop::Failed { .. }) if retries < DRAWS && (retries > 0 || ties.advance()) => retries += 1,
            Err(stop) => return (copies, matches!(stop, Stop::Failed { .. })),
        }
    }
}
