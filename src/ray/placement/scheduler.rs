//! One attempt to place one group, made as Ray makes it: largest bundle first, onto the roomiest node,
//! with no going back.

use super::model::{Job, mix};
use super::pool::Pool;
use super::ranking::{Contest, Ranking};
use super::ties::Ties;
use crate::ray::Strategy;

/// Rankings are kept for this many shapes, so that further copies of a group do not score every node again.
const RANKINGS: usize = 16;
/// Ray retries this often before it puts its counts right, which it does after three seconds.
const REMEMBERED_REFUSALS: usize = 6;

/// The node of each bundle of a group.
pub type Homes = Vec<Option<usize>>;

pub enum Stop {
    /// Some bundles have no node. `devices` says that a node had enough in total, but not on one device.
    Failed {
        homes: Homes,
        devices: bool,
    },
    /// Another path of tie-breaks has been here.
    Repeated,
    OutOfSteps,
}

pub struct Scheduler<'m> {
    pub pool: Pool<'m>,
    /// The value of `pool.steps` at which to give up.
    pub limit: usize,
    /// Some copy was placed only because a node had refused it before.
    pub was_retried: bool,
    rankings: Vec<Ranking>,
    /// Sums up which bundles have been dealt with.
    progress: u64,
    /// The nodes of each domain of the topology label last used, or all nodes as one domain.
    domains: Option<(Option<usize>, Vec<Vec<usize>>)>,
}

/// An attempt within one domain.
struct Attempt<'a, 'm> {
    scheduler: &'a mut Scheduler<'m>,
    ties: &'a mut Ties,
    job: &'a Job,
    domain: usize,
    candidates: &'a [usize],
    homes: Homes,
    progress: u64,
}

impl<'m> Scheduler<'m> {
    pub fn new(pool: &Pool<'m>, steps: usize) -> Self {
        let mut pool = pool.clone();
        pool.steps = pool.size();
        pool.journal.clear();
        Scheduler { pool, limit: steps, was_retried: false, rankings: vec![], progress: 0, domains: None }
    }

    /// Places one copy of the group, or leaves the pool as it was.
    ///
    /// A node that refuses its first bundle has no change to report, so for a while Ray goes on counting what it asked
    /// of that node as taken. A retry may then go elsewhere.
    pub fn place(&mut self, job: &Job, ties: &mut Ties) -> Result<Homes, Stop> {
        let mut refused = vec![];
        let first = self.attempt(job, ties, &mut refused);
        let mut known = 0;
        for _ in 0..REMEMBERED_REFUSALS {
            if std::mem::replace(&mut known, refused.len()) == refused.len() {
                break;
            }
            match self.attempt(job, ties, &mut refused) {
                Err(Stop::Failed { .. }) => {}
                ended => {
                    self.was_retried |= ended.is_ok();
                    return ended;
                }
            }
        }
        first
    }

    /// `refused` has the node and shape of each bundle that Ray wrongly counts as placed.
    fn attempt(&mut self, job: &Job, ties: &mut Ties, refused: &mut Vec<(usize, usize)>) -> Result<Homes, Stop> {
        let shapes = &self.pool.model.shapes;
        let domains = match self.domains.take() {
            Some((topology, domains)) if topology == job.topology => domains,
            _ => self.split(job.topology),
        };
        refused.iter().for_each(|&(node, shape)| self.pool.withhold(node, &shapes[shape], 1));
        let homes = self.choose_nodes(job, ties, &domains);
        refused.iter().for_each(|&(node, shape)| self.pool.withhold(node, &shapes[shape], -1));
        self.domains = Some((job.topology, domains));
        let mut homes = homes?;
        // The scheduler saw only totals. Each node now hands out devices, in the order that the bundles were written.
        for (bundle, &shape) in job.bundles.iter().enumerate() {
            let spent = self.pool.steps > self.limit;
            if spent || !homes[bundle].is_some_and(|node| self.pool.claim(node, &shapes[shape], None)) {
                self.pool.roll_back(0);
                self.note_outright_refusals(job, &homes, refused);
                homes[bundle..].fill(None);
                return Err(if spent { Stop::OutOfSteps } else { Stop::Failed { homes, devices: true } });
            }
        }
        self.pool.commit();
        self.progress = mix(self.progress);
        Ok(homes)
    }

    fn note_outright_refusals(&mut self, job: &Job, homes: &Homes, refused: &mut Vec<(usize, usize)>) {
        let mut refuses = vec![None; self.pool.hosts.len()];
        self.pool.steps += refuses.len() / 8;
        for (&shape, &node) in job.bundles.iter().zip(homes.iter().flatten()) {
            if *refuses[node].get_or_insert_with(|| !self.pool.claim(node, &self.pool.model.shapes[shape], None)) {
                refused.push((node, shape));
            }
        }
        self.pool.roll_back(0);
    }

    fn split(&mut self, topology: Option<usize>) -> Vec<Vec<usize>> {
        let mut domains = vec![vec![]; self.pool.model.domains.max(1)];
        for (node, host) in self.pool.hosts.iter().enumerate() {
            if let Some(domain) = self.pool.model.types[host.kind].domain(topology) {
                domains[domain].push(node);
            }
        }
        domains.retain(|nodes| !nodes.is_empty());
        self.pool.steps += self.pool.hosts.len();
        domains
    }

    /// Ray takes the first domain in which every bundle finds a node, and which comes first is a tie.
    fn choose_nodes(&mut self, job: &Job, ties: &mut Ties, domains: &[Vec<usize>]) -> Result<Homes, Stop> {
        let state = mix(self.pool.signature ^ self.progress);
        let first =
            if domains.len() > 1 { ties.choose(state, &mut || domains.len()).ok_or(Stop::Repeated)? } else { 0 };
        let mut furthest = vec![None; job.bundles.len()];
        for offset in 0..domains.len() {
            let domain = (first + offset) % domains.len();
            let progress = mix(mix(self.progress ^ first as u64) ^ domain as u64);
            self.pool.steps += job.bundles.len() / 4 + 8;
            let homes = vec![None; job.bundles.len()];
            let mut attempt =
                Attempt { scheduler: self, ties, job, domain, candidates: &domains[domain], homes, progress };
            let ended = match job.strategy {
                Strategy::Pack => attempt.pack(),
                Strategy::StrictPack => attempt.strict_pack(),
                Strategy::Spread | Strategy::StrictSpread => attempt.spread(),
            };
            let homes = attempt.homes;
            self.pool.roll_back(0);
            ended?;
            let housed = |homes: &Homes| homes.iter().filter(|home| home.is_some()).count();
            if housed(&homes) == homes.len() {
                return Ok(homes);
            }
            if housed(&homes) > housed(&furthest) {
                furthest = homes;
            }
        }
        Err(Stop::Failed { homes: furthest, devices: false })
    }
}

impl Attempt<'_, '_> {
    /// Fills the best node for the first waiting bundle with whatever fits, and never returns to it.
    fn pack(&mut self) -> Result<(), Stop> {
        let job = self.job;
        let mut waiting: Vec<&[usize]> = job.runs().collect();
        while let Some(first) = waiting.first() {
            let Some(node) = self.best(job.bundles[first[0]], 0)? else { break };
            for run in &mut waiting {
                while let [bundle, rest @ ..] = *run
                    && self.scheduler.pool.fits(node, &self.scheduler.pool.model.shapes[job.bundles[*bundle]])
                {
                    self.seat(*bundle, node);
                    *run = rest;
                }
            }
            self.scheduler.pool.steps += waiting.len();
            waiting.retain(|run| !run.is_empty());
        }
        Ok(())
    }

    fn strict_pack(&mut self) -> Result<(), Stop> {
        let node = self.best(self.job.sum, 0)?;
        self.homes.fill(node);
        Ok(())
    }

    fn spread(&mut self) -> Result<(), Stop> {
        for run in self.job.runs() {
            for (position, &bundle) in run.iter().enumerate() {
                let alike = if self.job.order_matters { 0 } else { run.len() - position };
                let Some(node) = self.best(self.job.bundles[bundle], alike)? else { return Ok(()) };
                self.seat(bundle, node);
            }
        }
        Ok(())
    }

    /// The node that Ray picks. A tie is moot if enough `alike` bundles wait for each tied node to get one.
    fn best(&mut self, shape: usize, alike: usize) -> Result<Option<usize>, Stop> {
        let Scheduler { pool, rankings, limit, .. } = &mut *self.scheduler;
        if pool.steps > *limit {
            return Err(Stop::OutOfSteps);
        }
        let reuse = self.job.strategy == Strategy::Spread;
        while rankings.len() <= shape % RANKINGS {
            rankings.push(Ranking::default());
        }
        let ranking = &mut rankings[shape % RANKINGS];
        let contest = Contest { shape, reuse, domain: (self.job.topology, self.domain) };
        let Some(winner) = ranking.winner(pool, contest, self.candidates) else { return Ok(None) };
        if !winner.varied || winner.tied <= alike {
            return Ok(Some(winner.node));
        }
        let mut rivals = vec![winner.node];
        let choice = self.ties.choose(mix(pool.signature ^ self.progress), &mut || {
            rivals = ranking.rivals(pool);
            rivals.len()
        });
        Ok(Some(rivals[choice.ok_or(Stop::Repeated)?]))
    }

    fn seat(&mut self, bundle: usize, node: usize) {
        let pool = &mut self.scheduler.pool;
        let shape = self.job.bundles[bundle];
        pool.reserve(node, &pool.model.shapes[shape]);
        if pool.hosts[node].visit == 0 {
            pool.visit(node, 1);
            pool.mark(node, mix(u64::MAX));
        }
        if let Some(turn) = self.job.turns[bundle] {
            pool.mark(node, mix(mix(turn as u64)));
        }
        self.progress = self.progress.wrapping_add(mix(shape as u64));
        self.homes[bundle] = Some(node);
    }
}
