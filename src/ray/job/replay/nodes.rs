//! Which node or bundle Ray gives a task or an actor.

use super::classes::{Classes, Rank};
use super::setting::{CallShapes, Setting};
use crate::ray::model::quantity::Amount;
use crate::ray::placement::cluster::Cluster;
use crate::ray::placement::model::{GroupSpec, mix};
use crate::ray::placement::scheduler::Scheduler;
use crate::ray::placement::ties::MOST_OPTIONS;
use std::collections::VecDeque;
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

/// The nodes of one run.
pub struct Nodes<'a> {
    setting: &'a Setting<'a>,
    pub scheduler: Scheduler<'a>,
    classes: Classes,
    /// The columns of the resources that decide a score.
    scored: Vec<usize>,
    /// False for a node that the autoscaler has not started.
    started: Vec<bool>,
    started_count: usize,
    /// The nodes that `SPREAD` has picked, the longest ago first.
    spread_turns: VecDeque<usize>,
    was_spread_onto: Vec<bool>,
}

/// Which nodes a search looks at.
#[derive(Clone, Copy)]
enum Among {
    All,
    WithoutGpus,
    NotSpreadOnto,
}

/// Like nodes with room for a call.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    rank: Rank,
    first: usize,
    count: usize,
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
                (Trait::HasGpus, setting.has_gpus[entry]),
                (Trait::RunsDriver, setting.driver_node == Some(node)),
                (Trait::NotStarted, !is_started),
            ];
            let marks = traits.iter().filter(|(_, applies)| *applies).map(|&(which, _)| mix(which as u64));
            cluster.mark(node, marks.fold(totals, u64::wrapping_add));
        }
        cluster.commit();
        let scheduler = Scheduler::new(cluster, steps);
        Self {
            setting,
            classes: Classes::default(),
            scored: SCORED.iter().filter_map(|name| setting.model.columns.get_index_of(*name)).collect(),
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
        cluster.has_room(node, &model.shapes[call.held])
            && model.shapes[call.to_start].fits(&model.types[cluster.nodes[node].node_type].total)
    }

    /// One of each sort of node that Ray may give a call which is made on the node `caller`.
    pub fn options(&mut self, call: CallShapes, caller: Option<usize>) -> Vec<usize> {
        let mut classes = std::mem::take(&mut self.classes);
        classes.catch_up(&self.scheduler.cluster, &|node| self.rank(node));
        self.classes = classes;
        let mut on =
            |started| if call.spread { self.spread(call, started) } else { self.hybrid(call, caller, started) };
        Some(on(true)).filter(|options| !options.is_empty()).unwrap_or_else(|| on(false))
    }

    /// The best of the classes with room for a call, among the nodes that are started or among the others.
    fn candidates(&mut self, call: CallShapes, among: Among, started: bool) -> Vec<Candidate> {
        let mut looked_at = 0;
        let mut candidates: Vec<Candidate> = (self.classes.iter())
            .inspect(|_| looked_at += 1)
            .take_while(|(rank, _)| !(started && rank.is_not_started))
            .filter_map(|(rank, class)| Some(Candidate { rank, first: *class.first()?, count: class.len() }))
            .filter(|candidate| candidate.rank.is_not_started != started && self.is_among(candidate.first, among))
            .filter(|candidate| self.has_room(candidate.first, call))
            .take(MOST_OPTIONS)
            .collect();
        self.scheduler.cluster.steps += looked_at;
        candidates.sort_unstable();
        candidates
    }

    fn is_among(&self, node: usize, among: Among) -> bool {
        match among {
            Among::All => true,
            Among::WithoutGpus => !self.setting.has_gpus[self.scheduler.cluster.nodes[node].node_type],
            Among::NotSpreadOnto => !self.was_spread_onto[node],
        }
    }

    /// `SPREAD` goes round the nodes, in an order that is not known until each has had its turn.
    fn spread(&mut self, call: CallShapes, started: bool) -> Vec<usize> {
        let fresh = self.candidates(call, Among::NotSpreadOnto, started);
        if !fresh.is_empty() || !started {
            return fresh.iter().map(|candidate| candidate.first).collect();
        }
        let turn = self.spread_turns.iter().position(|&node| self.has_room(node, call));
        self.scheduler.cluster.steps += turn.unwrap_or(self.spread_turns.len());
        turn.map(|turn| self.spread_turns[turn]).into_iter().collect()
    }

    /// The default strategy keeps to the caller's node until that is half full, and then takes one of the emptiest.
    fn hybrid(&mut self, call: CallShapes, caller: Option<usize>, started: bool) -> Vec<usize> {
        let needs_gpus = self.setting.asks_for_gpus(&self.setting.model.shapes[call.held]);
        let preferred = if needs_gpus { vec![] } else { self.candidates(call, Among::WithoutGpus, started) };
        let (among, candidates) = match preferred.is_empty() {
            false => (Among::WithoutGpus, preferred),
            true => (Among::All, self.candidates(call, Among::All, started)),
        };
        let Some(best) = candidates.first().map(|candidate| candidate.rank) else { return vec![] };
        let is_among_best =
            |&node: &usize| self.rank(node) == best && self.is_among(node, among) && self.has_room(node, call);
        if let Some(caller) = caller.filter(is_among_best) {
            return vec![caller];
        }
        let (mut counted, mut worst) = (0, best);
        for candidate in &candidates {
            if counted < self.started_count / NODES_PER_PICK {
                (counted, worst) = (counted + candidate.count, candidate.rank);
            }
        }
        candidates.iter().filter(|candidate| candidate.rank <= worst).map(|candidate| candidate.first).collect()
    }

    /// A node's score is how full it is in its fullest resource.
    fn rank(&self, node: usize) -> Rank {
        let cluster = &self.scheduler.cluster;
        let totals = &self.setting.model.types[cluster.nodes[node].node_type].total;
        let used = |&column: &usize| 1.0 - cluster.free(node)[column] as f64 / totals[column] as f64;
        let fullest = self.scored.iter().filter(|&&column| totals[column] > 0).map(used).fold(0.0, f64::max);
        Rank {
            is_not_started: !self.started[node],
            score: if fullest < SPREAD_THRESHOLD { 0 } else { fullest.to_bits() },
        }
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
        Self { group, classes: Classes::default(), cluster }
    }

    /// One of each sort of bundle, among those allowed, that has room for a call. Ray takes them in no fixed order.
    pub fn options(&mut self, call: CallShapes, allowed: Range<usize>) -> Vec<usize> {
        self.classes.catch_up(&self.cluster, &|_| Rank::default());
        self.cluster.steps += self.classes.iter().count();
        let shapes = &self.cluster.model.shapes;
        let has_room = |&bundle: &usize| {
            let whole = &shapes[self.group.bundles[bundle]];
            shapes[call.to_start].asks.iter().all(|&(column, ask)| ask <= whole.ask(column))
                && self.cluster.has_room(bundle, &shapes[call.held])
        };
        let firsts = self.classes.iter().filter_map(|(_, class)| class.range(allowed.start..).next().copied());
        let mut options: Vec<usize> = firsts.filter(|bundle| allowed.contains(bundle)).filter(has_room).collect();
        options.sort_unstable();
        options.truncate(MOST_OPTIONS);
        options
    }
}
