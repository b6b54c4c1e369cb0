//! Which node or bundle Ray gives a task or an actor.

use super::setting::{CallShapes, Setting};
use crate::ray::model::quantity::Amount;
use crate::ray::placement::cluster::Cluster;
use crate::ray::placement::model::{GroupSpec, mix};
use crate::ray::placement::scheduler::Scheduler;
use crate::ray::placement::ties::MOST_OPTIONS;
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::ops::Range;

/// A node that is less full than this scores as an empty one (`scheduler_spread_threshold`).
const SPREAD_THRESHOLD: f64 = 0.5;
/// The pick is random among the best of every so many nodes (`scheduler_top_k_fraction`).
const NODES_PER_PICK: usize = 5;
/// The resources whose use decides a node's score.
const SCORED: [&str; 3] = ["CPU", "memory", "object_store_memory"];

/// What sets a node apart from others that have as much free.
#[derive(Clone, Copy)]
enum Trait {
    HasGpus = 1,
    RunsDriver,
    NotStarted,
    SpreadOnto,
}

/// The nodes of a cluster by signature, so that a pick costs as much as there are unlike nodes.
struct Classes {
    members: BTreeMap<u64, BTreeSet<usize>>,
    signatures: Vec<u64>,
    /// How much of the cluster's journal is reflected.
    read: usize,
}

impl Classes {
    fn new(cluster: &Cluster) -> Self {
        let signatures: Vec<u64> = cluster.nodes.iter().map(|node| node.signature).collect();
        let mut members: BTreeMap<u64, BTreeSet<usize>> = BTreeMap::new();
        for (node, &signature) in signatures.iter().enumerate() {
            members.entry(signature).or_default().insert(node);
        }
        Self { members, signatures, read: cluster.journal.len().saturating_sub(1) }
    }

    fn catch_up(&mut self, cluster: &mut Cluster) {
        for &node in &cluster.journal[self.read..] {
            let now = cluster.nodes[node].signature;
            let before = std::mem::replace(&mut self.signatures[node], now);
            if let Some(class) = self.members.get_mut(&before) {
                class.remove(&node);
                if class.is_empty() {
                    self.members.remove(&before);
                }
            }
            self.members.entry(now).or_default().insert(node);
        }
        // The journal leaves out a repeat of its last node, so that one is read again next time.
        self.read = cluster.journal.len().saturating_sub(1);
        cluster.steps += self.members.len();
    }
}

/// The nodes of one run.
pub struct Nodes<'a> {
    setting: &'a Setting<'a>,
    pub scheduler: Scheduler<'a>,
    classes: Classes,
    /// False for a node that the autoscaler has not started.
    started: Vec<bool>,
    started_count: usize,
    /// The nodes that `SPREAD` has picked, the longest ago first.
    spread_turns: VecDeque<usize>,
    was_spread_onto: Vec<bool>,
}

/// Like nodes with room for a call.
struct Candidate {
    first: usize,
    count: usize,
    score: f64,
}

impl<'a> Nodes<'a> {
    pub fn new(setting: &'a Setting<'a>, steps: usize) -> Self {
        let mut cluster = Cluster::new(&setting.model, &setting.counts, setting.occupied);
        let mut started = vec![false; cluster.nodes.len()];
        for &node in &setting.running {
            started[node] = true;
        }
        for (node, &is_started) in started.iter().enumerate() {
            let entry = cluster.nodes[node].node_type;
            let totals = setting.model.types[entry].total.iter().fold(0, |sum, &total| mix(sum ^ total as u64));
            let traits = [
                (Trait::HasGpus, setting.nodes[entry].resources.amount("GPU") > 0),
                (Trait::RunsDriver, setting.driver_node == Some(node)),
                (Trait::NotStarted, !is_started),
            ];
            let marks = traits.iter().filter(|(_, applies)| *applies).map(|&(which, _)| mix(which as u64));
            cluster.mark(node, marks.fold(totals, u64::wrapping_add));
        }
        cluster.commit();
        let scheduler = Scheduler::new(&cluster, steps);
        Self {
            setting,
            classes: Classes::new(&scheduler.cluster),
            scheduler,
            started_count: setting.running.len(),
            spread_turns: VecDeque::new(),
            was_spread_onto: vec![false; started.len()],
            started,
        }
    }

    /// The one node that a call may have, if it has room.
    pub fn only(&self, node: Option<usize>, call: CallShapes) -> Vec<usize> {
        node.into_iter().filter(|&node| self.has_room(node, call)).collect()
    }

    fn has_room(&self, node: usize, call: CallShapes) -> bool {
        let (model, cluster) = (&self.setting.model, &self.scheduler.cluster);
        model.places(&model.types[cluster.nodes[node].node_type], &model.shapes[call.to_start]) > 0
            && cluster.has_room(node, &model.shapes[call.held])
    }

    /// One of each sort of node that Ray may give a call which is made on the node `caller`.
    pub fn options(&mut self, call: CallShapes, caller: Option<usize>) -> Vec<usize> {
        self.classes.catch_up(&mut self.scheduler.cluster);
        let mut candidates: Vec<Candidate> = (self.classes.members.values())
            .filter_map(|class| Some((*class.first()?, class.len())))
            .filter(|&(first, _)| self.has_room(first, call))
            .map(|(first, count)| Candidate { first, count, score: self.score(first) })
            .collect();
        // The autoscaler starts a node only for what has no room on the others.
        prefer(&mut candidates, |node| self.started[node]);
        candidates.sort_by(|a, b| a.score.total_cmp(&b.score).then(a.first.cmp(&b.first)));
        let mut options =
            if call.spread { self.spread(candidates, call) } else { self.hybrid(candidates, call, caller) };
        options.truncate(MOST_OPTIONS);
        options
    }

    /// `SPREAD` goes round the nodes, in an order that is not known until each has had its turn.
    fn spread(&self, candidates: Vec<Candidate>, call: CallShapes) -> Vec<usize> {
        let fresh: Vec<usize> =
            candidates.iter().map(|candidate| candidate.first).filter(|&node| !self.was_spread_onto[node]).collect();
        if fresh.is_empty() && !candidates.is_empty() {
            return self.spread_turns.iter().copied().find(|&node| self.has_room(node, call)).into_iter().collect();
        }
        fresh
    }

    /// The default strategy keeps to the caller's node until that is half full, and then takes one of the emptiest.
    fn hybrid(&self, mut candidates: Vec<Candidate>, call: CallShapes, caller: Option<usize>) -> Vec<usize> {
        let (model, cluster) = (&self.setting.model, &self.scheduler.cluster);
        if model.columns.get_index_of("GPU").is_none_or(|gpu| model.shapes[call.held].ask(gpu) == 0) {
            prefer(&mut candidates, |node| {
                self.setting.nodes[cluster.nodes[node].node_type].resources.amount("GPU") == 0
            });
        }
        let Some(best) = candidates.first().map(|candidate| candidate.score) else { return vec![] };
        let is_among_best = |&caller: &usize| {
            let is_like =
                |candidate: &Candidate| cluster.nodes[candidate.first].signature == cluster.nodes[caller].signature;
            candidates.iter().any(|candidate| candidate.score <= best && is_like(candidate))
        };
        if let Some(caller) = caller.filter(is_among_best) {
            return vec![caller];
        }
        let (mut counted, mut worst) = (0, best);
        for candidate in &candidates {
            if counted < self.started_count / NODES_PER_PICK {
                (counted, worst) = (counted + candidate.count, candidate.score);
            }
        }
        candidates.iter().filter(|candidate| candidate.score <= worst).map(|candidate| candidate.first).collect()
    }

    /// How full the node is in its fullest resource.
    fn score(&self, node: usize) -> f64 {
        let (model, cluster) = (&self.setting.model, &self.scheduler.cluster);
        let totals = &model.types[cluster.nodes[node].node_type].total;
        let columns =
            SCORED.iter().filter_map(|name| model.columns.get_index_of(*name)).filter(|&column| totals[column] > 0);
        let fullest =
            columns.map(|column| 1.0 - cluster.free(node)[column] as f64 / totals[column] as f64).fold(0.0, f64::max);
        if fullest < SPREAD_THRESHOLD { 0.0 } else { fullest }
    }

    /// Notes that something was put on a node.
    pub fn note_use(&mut self, node: usize, by_spread: bool) {
        let cluster = &mut self.scheduler.cluster;
        if !self.started[node] {
            self.started[node] = true;
            self.started_count += 1;
            cluster.mark(node, mix(Trait::NotStarted as u64).wrapping_neg());
        }
        if by_spread {
            if !self.was_spread_onto[node] {
                self.was_spread_onto[node] = true;
                cluster.mark(node, mix(Trait::SpreadOnto as u64));
            } else if let Some(turn) = self.spread_turns.iter().position(|&other| other == node) {
                self.spread_turns.remove(turn);
            }
            self.spread_turns.push_back(node);
        }
        cluster.commit();
    }
}

/// Keeps the candidates that pass, if any does.
fn prefer(candidates: &mut Vec<Candidate>, passes: impl Fn(usize) -> bool) {
    if candidates.iter().any(|candidate| passes(candidate.first)) {
        candidates.retain(|candidate| passes(candidate.first));
    }
}

/// The bundles of a placed group, each as a node of its own.
pub struct Bundles<'a> {
    group: &'a GroupSpec,
    pub cluster: Cluster<'a>,
    classes: Classes,
}

impl<'a> Bundles<'a> {
    /// `homes` has the node of each bundle, whose labels it takes.
    pub fn new(group: &'a GroupSpec, homes: &[usize], nodes: &Cluster<'a>) -> Self {
        let model = nodes.model;
        let mut cluster = Cluster::without_nodes(model);
        for (bundle, (&shape, &node)) in group.bundles.iter().zip(homes).enumerate() {
            let free: Vec<Amount> = (0..model.columns.len()).map(|column| model.shapes[shape].ask(column)).collect();
            cluster.add_nodes(nodes.nodes[node].node_type, &free, 1);
            cluster.mark(bundle, mix(shape as u64));
        }
        cluster.commit();
        Self { group, classes: Classes::new(&cluster), cluster }
    }

    /// One of each sort of bundle, among those allowed, that has room for a call. Ray takes them in no fixed order.
    pub fn options(&mut self, call: CallShapes, allowed: Range<usize>) -> Vec<usize> {
        self.classes.catch_up(&mut self.cluster);
        let shapes = &self.cluster.model.shapes;
        let has_room = |&bundle: &usize| {
            let whole = &shapes[self.group.bundles[bundle]];
            shapes[call.to_start].asks.iter().all(|&(column, ask)| ask <= whole.ask(column))
                && self.cluster.has_room(bundle, &shapes[call.held])
        };
        let firsts = self.classes.members.values().filter_map(|class| class.range(allowed.start..).next().copied());
        let mut options: Vec<usize> = firsts.filter(|bundle| allowed.contains(bundle)).filter(has_room).collect();
        options.sort_unstable();
        options.truncate(MOST_OPTIONS);
        options
    }
}
