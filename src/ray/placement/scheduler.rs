//! One attempt to place one group, made as Ray makes it: largest bundle first, onto the roomiest node,
//! with no going back.

use super::ceilings::Ceilings;
use super::cluster::{Cluster, Lease};
use super::model::{GroupSpec, Shape, mix};
use super::ranking::{Contest, Ranking};
use super::ties::Ties;
use crate::ray::model::strategy::Strategy;

/// Rankings are kept for this many shapes, so that further copies of a group do not score every node again.
const RANKINGS: usize = 16;
/// With fewer bundles than this for each of its many shapes, a group gains nothing from rankings.
const BUNDLES_PER_RANKING: usize = 32;
/// Ray retries this often before it puts its counts right, which it does after three seconds.
const REMEMBERED_REFUSALS: usize = 6;

/// The node of each bundle of a group.
pub type Assignment = Vec<Option<usize>>;

/// One copy of a group, and where its bundles are.
pub struct PlacedCopy {
    pub group: usize,
    pub assignment: Assignment,
}

pub enum Stop {
    /// Some bundles have no node. `devices` says that a node had enough in total, but not on one device.
    Failed {
        assignment: Assignment,
        devices: bool,
    },
    /// Another path of tie-breaks has been here.
    Repeated,
    OutOfSteps,
}

pub struct Scheduler<'m> {
    pub cluster: Cluster<'m>,
    /// The value of `cluster.steps` at which to give up.
    pub limit: usize,
    /// Some copy was placed only because a node had refused it before.
    pub was_retried: bool,
    rankings: [Ranking; RANKINGS],
    /// Sums up all that has been dealt with, which tells one tie from another on like nodes.
    pub progress: u64,
    /// The nodes of each domain of the topology label last used, or all nodes as one domain.
    domains: Option<(Option<usize>, Vec<Vec<usize>>)>,
}

/// An attempt within one domain.
struct Attempt<'a, 'm> {
    scheduler: &'a mut Scheduler<'m>,
    ties: &'a mut Ties,
    group: &'a GroupSpec,
    domain: usize,
    candidates: &'a [usize],
    /// Takes the place of the rankings, for a group of many shapes.
    ceilings: Option<Ceilings>,
    assignment: Assignment,
    progress: u64,
}

impl<'m> Scheduler<'m> {
    pub fn new(mut cluster: Cluster<'m>, steps: usize) -> Self {
        cluster.steps = cluster.size();
        cluster.journal.clear();
        Scheduler {
            cluster,
            limit: steps,
            was_retried: false,
            rankings: Default::default(),
            progress: 0,
            domains: None,
        }
    }

    /// Places one copy of the group, or leaves the cluster as it was.
    ///
    /// A node that refuses its first bundle has no change to report, so for a while Ray goes on counting what it asked
    /// of that node as taken. A retry may then go elsewhere.
    pub fn place(&mut self, group: &GroupSpec, ties: &mut Ties) -> Result<(Assignment, Lease), Stop> {
        let mut refused = vec![];
        let first = self.attempt(group, ties, &mut refused);
        let mut known = 0;
        for _ in 0..REMEMBERED_REFUSALS {
            if refused.len() == known {
                break;
            }
            known = refused.len();
            match self.attempt(group, ties, &mut refused) {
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
    fn attempt(
        &mut self,
        group: &GroupSpec,
        ties: &mut Ties,
        refused: &mut Vec<(usize, usize)>,
    ) -> Result<(Assignment, Lease), Stop> {
        let shapes = &self.cluster.model.shapes;
        let domains = match self.domains.take() {
            Some((topology, domains)) if topology == group.topology => domains,
            _ => self.split(group.topology),
        };
        let withheld = self.cluster.withhold(refused.iter().map(|&(node, shape)| (node, &shapes[shape])));
        let assignment = self.choose_nodes(group, ties, &domains);
        self.cluster.release(withheld);
        self.domains = Some((group.topology, domains));
        let mut assignment = assignment?;
        // The scheduler saw only totals. Each node now hands out devices, in the order that the bundles were written.
        for (bundle, &shape) in group.bundles.iter().enumerate() {
            let spent = self.cluster.steps > self.limit;
            if spent || !assignment[bundle].is_some_and(|node| self.cluster.claim(node, &shapes[shape], None)) {
                self.cluster.roll_back(0);
                self.note_outright_refusals(group, &assignment, refused);
                assignment[bundle..].fill(None);
                return Err(if spent { Stop::OutOfSteps } else { Stop::Failed { assignment, devices: true } });
            }
        }
        self.progress = mix(self.progress);
        Ok((assignment, self.cluster.commit()))
    }

    fn note_outright_refusals(
        &mut self,
        group: &GroupSpec,
        assignment: &Assignment,
        refused: &mut Vec<(usize, usize)>,
    ) {
        let mut refuses = vec![None; self.cluster.nodes.len()];
        self.cluster.steps += refuses.len() / 8;
        for (&shape, &node) in group.bundles.iter().zip(assignment.iter().flatten()) {
            if *refuses[node].get_or_insert_with(|| !self.cluster.claim(node, &self.cluster.model.shapes[shape], None))
            {
                refused.push((node, shape));
            }
        }
        self.cluster.roll_back(0);
    }

    fn split(&mut self, topology: Option<usize>) -> Vec<Vec<usize>> {
        let mut domains = vec![vec![]; self.cluster.model.domains.max(1)];
        for (node, state) in self.cluster.nodes.iter().enumerate() {
            if let Some(domain) = self.cluster.model.types[state.node_type].domain(topology) {
                domains[domain].push(node);
            }
        }
        domains.retain(|nodes| !nodes.is_empty());
        self.cluster.steps += self.cluster.nodes.len();
        domains
    }

    /// Ray takes the first domain in which every bundle finds a node, and which comes first is a tie.
    fn choose_nodes(&mut self, group: &GroupSpec, ties: &mut Ties, domains: &[Vec<usize>]) -> Result<Assignment, Stop> {
        let state = mix(self.cluster.signature ^ self.progress);
        let first = if domains.len() > 1 { ties.choose(state, || domains.len()).ok_or(Stop::Repeated)? } else { 0 };
        let shapes = group.like_bundles().count();
        let has_many_shapes = shapes > RANKINGS && group.bundles.len() < shapes * BUNDLES_PER_RANKING;
        let mut furthest = vec![None; group.bundles.len()];
        for offset in 0..domains.len() {
            let domain = (first + offset) % domains.len();
            let progress = mix(mix(self.progress ^ first as u64) ^ domain as u64);
            self.cluster.steps += group.bundles.len() / 4 + 8;
            let assignment = vec![None; group.bundles.len()];
            let (candidates, sum) = (&domains[domain], &self.cluster.model.shapes[group.sum]);
            let ceilings = has_many_shapes.then(|| Ceilings::new(&mut self.cluster, candidates, sum));
            let mut attempt =
                Attempt { scheduler: self, ties, group, domain, candidates, ceilings, assignment, progress };
            let ended = match group.strategy {
                Strategy::Pack => attempt.pack(),
                Strategy::StrictPack => attempt.strict_pack(),
                Strategy::Spread | Strategy::StrictSpread => attempt.spread(),
            };
            let assignment = attempt.assignment;
            self.cluster.roll_back(0);
            ended?;
            let assigned = |assignment: &Assignment| assignment.iter().flatten().count();
            if assigned(&assignment) == assignment.len() {
                return Ok(assignment);
            }
            if assigned(&assignment) > assigned(&furthest) {
                furthest = assignment;
            }
        }
        Err(Stop::Failed { assignment: furthest, devices: false })
    }
}

impl Attempt<'_, '_> {
    /// Fills the best node for the first waiting bundle with whatever fits, and never returns to it.
    fn pack(&mut self) -> Result<(), Stop> {
        let (group, shapes) = (self.group, &self.scheduler.cluster.model.shapes);
        let mut waiting: Vec<(&Shape, &[usize])> =
            group.like_bundles().map(|alike| (&shapes[group.bundles[alike[0]]], alike)).collect();
        while let Some((_, first)) = waiting.first() {
            let Some(node) = self.best(group.bundles[first[0]], 0)? else { break };
            let mut next = 0;
            while let Some(skipped) = self.scheduler.cluster.first_to_fit(node, waiting[next..].iter().map(|it| it.0)) {
                next += skipped;
                let alike = &mut waiting[next].1;
                self.assign(alike[0], node);
                *alike = &alike[1..];
                if alike.is_empty() {
                    waiting.remove(next);
                    self.scheduler.cluster.steps += waiting.len() / 64;
                }
            }
            self.scheduler.cluster.steps += waiting.len();
        }
        Ok(())
    }

    fn strict_pack(&mut self) -> Result<(), Stop> {
        let node = self.best(self.group.sum, 0)?;
        self.assignment.fill(node);
        Ok(())
    }

    fn spread(&mut self) -> Result<(), Stop> {
        for bundles in self.group.like_bundles() {
            for (position, &bundle) in bundles.iter().enumerate() {
                let alike = if self.group.order_matters { 0 } else { bundles.len() - position };
                let Some(node) = self.best(self.group.bundles[bundle], alike)? else { return Ok(()) };
                self.assign(bundle, node);
            }
        }
        Ok(())
    }

    /// The node that Ray picks. A tie is moot if enough `alike` bundles wait for each tied node to get one.
    fn best(&mut self, shape: usize, alike: usize) -> Result<Option<usize>, Stop> {
        let Scheduler { cluster, rankings, limit, .. } = &mut *self.scheduler;
        if cluster.steps > *limit {
            return Err(Stop::OutOfSteps);
        }
        let reuse = self.group.strategy == Strategy::Spread;
        let ranking = &mut rankings[shape % RANKINGS];
        let contest = Contest { shape, reuse, domain: (self.group.topology, self.domain) };
        let winner = match &mut self.ceilings {
            Some(ceilings) => ceilings.winner(cluster, &cluster.model.shapes[shape], reuse),
            None => ranking.winner(cluster, contest, self.candidates),
        };
        let Some(winner) = winner else { return Ok(None) };
        if !winner.varied || winner.tied <= alike {
            return Ok(Some(winner.node));
        }
        let mut rivals = vec![winner.node];
        let choice = self.ties.choose(mix(cluster.signature ^ self.progress), || {
            rivals = match &self.ceilings {
                Some(ceilings) => ceilings.rivals(cluster),
                None => ranking.rivals(cluster),
            };
            rivals.len()
        });
        Ok(Some(rivals[choice.ok_or(Stop::Repeated)?]))
    }

    fn assign(&mut self, bundle: usize, node: usize) {
        let cluster = &mut self.scheduler.cluster;
        let shape = self.group.bundles[bundle];
        cluster.reserve(node, &cluster.model.shapes[shape]);
        cluster.use_in_attempt(node);
        if let Some(turn) = self.group.turns[bundle] {
            cluster.mark(node, mix(mix(turn as u64)));
        }
        if let Some(ceilings) = &mut self.ceilings
            && let Ok(position) = self.candidates.binary_search(&node)
        {
            ceilings.update(cluster, position);
        }
        self.progress = self.progress.wrapping_add(mix(shape as u64));
        self.assignment[bundle] = Some(node);
    }
}
