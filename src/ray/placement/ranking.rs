//! The best node for one shape of bundle. Ray scores every node for every bundle; a tournament tree
//! gives the same winner for a logarithmic cost.

use super::model::{Shape, WHOLE};
use super::pool::Pool;

/// Scores are compared in units this fine, so that rounding in their sum does not hide a tie.
const SCORE_UNITS: f64 = (1u64 << 44) as f64;
/// Puts every node that the attempt has not used above every node that it has.
const UNUSED: u64 = 1 << 63;

#[derive(Clone, Copy, Default)]
pub struct Winner {
    /// 0 when no node qualifies.
    score: u64,
    /// The first node with that score.
    pub node: usize,
    /// How many nodes have that score.
    pub tied: usize,
    /// Whether those nodes differ, so that the choice among them can matter.
    pub varied: bool,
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
    /// How much of the pool's journal the tree reflects.
    read: usize,
}

/// Ray's score: the share of each asked resource that would stay free, summed.
fn score(pool: &Pool, node: usize, shape: &Shape, reuse: bool) -> u64 {
    let unused = pool.hosts[node].visit == 0;
    if !(unused || reuse) || !pool.fits(node, shape) {
        return 0;
    }
    let free = pool.free(node);
    let units = |amount| amount as f64 / WHOLE as f64;
    let sum: f64 = shape.asks.iter().map(|&(column, ask)| units(free[column] - ask) / units(free[column])).sum();
    ((sum * SCORE_UNITS + 1.5) as u64) | if unused { UNUSED } else { 0 }
}

impl Ranking {
    /// The best of `candidates`, which are in ascending order.
    pub fn winner(&mut self, pool: &mut Pool, contest: Contest, candidates: &[usize]) -> Option<Winner> {
        let shape = &pool.model.shapes[contest.shape];
        let leaves = candidates.len().next_power_of_two();
        let leaf =
            |pool: &Pool, node| Winner { score: score(pool, node, shape, contest.reuse), node, tied: 1, varied: false };
        let depth = leaves.ilog2() as usize + 1;
        let changes = pool.journal.len() - self.read;
        if self.tree.is_empty() || self.contest != contest || changes * depth > 2 * leaves {
            self.contest = contest;
            self.tree.clear();
            self.tree.resize(2 * leaves, Winner::default());
            for (position, &node) in candidates.iter().enumerate() {
                self.tree[leaves + position] = leaf(pool, node);
            }
            (1..leaves).rev().for_each(|parent| self.play(pool, parent));
            pool.steps += leaves * (1 + shape.asks.len());
        } else {
            for &node in &pool.journal[self.read..] {
                let Ok(position) = candidates.binary_search(&node) else { continue };
                self.tree[leaves + position] = leaf(pool, node);
                (1..depth).for_each(|level| self.play(pool, (leaves + position) >> level));
            }
            pool.steps += changes * depth;
        }
        // The journal leaves out a repeat of its last node, so that one is read again next time.
        self.read = pool.journal.len().saturating_sub(1);
        Some(self.tree[1]).filter(|winner| winner.score > 0)
    }

    /// One node of each sort that shares the best score, the winner first.
    pub fn rivals(&self, pool: &mut Pool) -> Vec<usize> {
        let mut rivals: Vec<usize> = vec![];
        let mut pending = vec![1];
        while let Some(at) = pending.pop() {
            let Winner { score, node, varied, .. } = self.tree[at];
            pool.steps += 1 + rivals.len();
            if score != self.tree[1].score {
                continue;
            }
            if varied {
                pending.extend([2 * at + 1, 2 * at]);
            } else if rivals.iter().all(|&rival| pool.hosts[rival].signature != pool.hosts[node].signature) {
                rivals.push(node);
            }
            if rivals.len() == super::ties::MOST_OPTIONS {
                break;
            }
        }
        rivals
    }

    fn play(&mut self, pool: &Pool, parent: usize) {
        let (left, right) = (self.tree[2 * parent], self.tree[2 * parent + 1]);
        self.tree[parent] = if left.score == right.score && left.score > 0 {
            let differ = pool.hosts[left.node].signature != pool.hosts[right.node].signature;
            Winner { tied: left.tied + right.tied, varied: differ || left.varied || right.varied, ..left }
        } else if left.score > right.score {
            left
        } else {
            right
        };
    }
}
