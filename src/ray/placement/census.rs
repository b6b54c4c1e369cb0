//! How many copies of a group fit, and what is then left over.

use super::model::{Amount, Job};
use super::pool::Pool;
use super::scheduler::{Scheduler, Stop};
use super::ties::Ties;
use super::trials::DRAWS;
use crate::ray::Strategy;

const COUNTING_STEPS: usize = 400_000;

pub struct Census {
    pub copies: usize,
    /// Whether the counting reached a copy that does not fit.
    pub complete: bool,
    /// What stays free of each column that the group asks for.
    pub left: Vec<(usize, Amount)>,
}

/// Counts on from a pool that holds `placed` copies already.
pub fn census(pool: &Pool, job: &Job, placed: usize) -> Census {
    let (further, complete) = by_division(pool, job).map_or_else(|| by_placing(pool, job), |copies| (copies, true));
    let left = pool.model.shapes[job.sum].asks.iter().map(|&(column, ask)| {
        let free = (0..pool.hosts.len()).fold(0, |sum: Amount, node| sum.saturating_add(pool.free(node)[column]));
        (column, free.saturating_sub(ask.saturating_mul(further as Amount)))
    });
    Census { copies: placed.saturating_add(further), complete: complete && further < MOST_COPIES, left: left.collect() }
}

const MOST_COPIES: usize = 1_000_000_000;

/// Where all the pieces are alike and any may go anywhere, the order in which Ray places them is of no account.
fn by_division(pool: &Pool, job: &Job) -> Option<usize> {
    let first = *job.bundles.first()?;
    let (shape, pieces) = match job.strategy {
        _ if job.topology.is_some() || job.turns.iter().any(Option::is_some) => return None,
        Strategy::StrictPack => (job.sum, 1),
        Strategy::StrictSpread if job.bundles.len() > 1 => return None,
        _ if job.bundles.iter().all(|&shape| shape == first) => (first, job.bundles.len()),
        _ => return None,
    };
    let shape = &pool.model.shapes[shape];
    let on = |node| shape.asks.iter().map(|&(column, ask)| pool.free(node)[column] / ask).min().unwrap_or(Amount::MAX);
    let places = (0..pool.hosts.len()).filter(|&node| pool.fits(node, shape)).map(on).fold(0, Amount::saturating_add);
    Some((places / pieces as Amount).min(MOST_COPIES as Amount) as usize)
}

fn by_placing(pool: &Pool, job: &Job) -> (usize, bool) {
    let mut scheduler = Scheduler::new(pool.clone(), COUNTING_STEPS + 8 * pool.size());
    let (mut copies, mut retries) = (0, 0);
    loop {
        let mut ties = if retries == 0 { Ties::default() } else { Ties::drawn(retries) };
        match scheduler.place(job, &mut ties) {
            Ok(_) => (copies, retries) = (copies + 1, 0),
            Err(Stop::Failed { .. }) if retries < DRAWS && (retries > 0 || ties.advance()) => retries += 1,
            Err(stop) => return (copies, matches!(stop, Stop::Failed { .. })),
        }
    }
}
