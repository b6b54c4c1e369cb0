//! The best node for one shape of bundle. Ray scores every node for every bundle; a tournament tree
//! gives the same winner for a logarithmic cost.

use super::cluster::Cluster;
use super::model::Shape;
use super::ties::MOST_OPTIONS;
use crate::ray::model::quantity::WHOLE;
use std::num::NonZeroU64;

/// Scores are compared in units this fine, so that rounding in their sum does not hide a tie.
const SCORE_UNITS: f64 = (1u64 << 44) as f64;

/// How roomy a node is. Every node that the attempt has not used comes before every node that it has.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Score(NonZeroU64);

#[derive(Clone, Copy, Default)]
pub struct Winner {
    /// `None` when no node qualifies.
    pub score: Option<Score>,
    /// The first node with that score.
    pub node: usize,
    /// How many nodes have that score.
    pub tied: usize,
    /// Whether those nodes differ, so that the choice among them can matter.
    pub varied: bool,
    /// That of `node`.
    pub signature: u64,
}

/// What a ranking is for.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Contest {
    pub shape: usize,
    /// Whether a node that the attempt has used may be chosen again, as a last resort.
    pub reuse: bool,
    /// Tells one list of candidates from another.
    pub domain: (Option<usize>, usize),
}

#[derive(Default)]
pub struct Ranking {
    contest: Contest,
    tree: Vec<Winner>,
    /// How much of the cluster's journal the tree reflects.
    read: usize,
}

impl Score {
    fn new(unused: bool, roominess: u64) -> Self {
        const UNUSED: u64 = 1 << 63;
        Self(NonZeroU64::MIN.saturating_add(roominess.min(UNUSED - 1) + if unused { UNUSED } else { 0 }))
    }

    /// Ray's score: the share of each asked resource that would stay free, summed. `None` if the node does not qualify.
    pub fn of_node(cluster: &Cluster, node: usize, shape: &Shape, reuse: bool) -> Option<Self> {
        let unused = cluster.nodes[node].visit == 0;
        if !(unused || reuse) || !cluster.fits(node, shape) {
            return None;
        }
        let free = cluster.free(node);
        let units = |amount| amount as f64 / WHOLE as f64;
        let sum: f64 = shape.asks.iter().map(|&(column, ask)| units(free[column] - ask) / units(free[column])).sum();
        Some(Self::new(unused, (sum * SCORE_UNITS).round() as u64))
    }

    /// Above the score of any node whose shares add up to no more than `sum`, however that is rounded.
    pub fn above(unused: bool, sum: f64) -> Self {
        Self::new(unused, (sum * SCORE_UNITS) as u64 + 3)
    }
}

impl Ranking {
    /// The best of `candidates`, which are in ascending order.
    pub fn winner(&mut self, cluster: &mut Cluster, contest: Contest, candidates: &[usize]) -> Option<Winner> {
        let shape = &cluster.model.shapes[contest.shape];
        let leaves = candidates.len().next_power_of_two();
        let leaf = |cluster: &Cluster, node| Winner {
            score: Score::of_node(cluster, node, shape, contest.reuse),
            node,
            tied: 1,
            varied: false,
            signature: cluster.nodes[node].signature,
        };
        let depth = leaves.ilog2() as usize + 1;
        let changes = cluster.journal.len() - self.read;
        if self.tree.is_empty() || self.contest != contest || changes * depth > 2 * leaves {
            self.contest = contest;
            self.tree.clear();
            self.tree.resize(2 * leaves, Winner::default());
            for (position, &node) in candidates.iter().enumerate() {
                self.tree[leaves + position] = leaf(cluster, node);
            }
            for parent in (1..leaves).rev() {
                self.play(parent);
            }
            cluster.steps += leaves * (1 + shape.asks.len());
        } else {
            for &node in &cluster.journal[self.read..] {
                let Ok(position) = candidates.binary_search(&node) else { continue };
                self.tree[leaves + position] = leaf(cluster, node);
                for level in 1..depth {
                    self.play((leaves + position) >> level);
                }
            }
            cluster.steps += changes * depth;
        }
        // The journal leaves out a repeat of its last node, so that one is read again next time.
        self.read = cluster.journal.len().saturating_sub(1);
        Some(self.tree[1]).filter(|winner| winner.score.is_some())
    }

    /// One node of each sort that shares the best score, the winner first.
    pub fn rivals(&self, cluster: &mut Cluster) -> Vec<usize> {
        let mut rivals: Vec<usize> = vec![];
        let mut pending = vec![1];
        while let Some(at) = pending.pop() {
            let Winner { score, node, varied, .. } = self.tree[at];
            cluster.steps += 1 + rivals.len();
            if score != self.tree[1].score {
                continue;
            }
            if varied {
                pending.extend([2 * at + 1, 2 * at]);
            } else if rivals.iter().all(|&rival| cluster.nodes[rival].signature != cluster.nodes[node].signature) {
                rivals.push(node);
            }
            if rivals.len() == MOST_OPTIONS {
                break;
            }
        }
        rivals
    }

    fn play(&mut self, parent: usize) {
        let (left, right) = (self.tree[2 * parent], self.tree[2 * parent + 1]);
        self.tree[parent] = if left.score == right.score && left.score.is_some() {
            let differ = left.signature != right.signature;
            Winner { tied: left.tied + right.tied, varied: differ || left.varied || right.varied, ..left }
        } else if left.score > right.score {
            left
        } else {
            right
        };
    }
}
