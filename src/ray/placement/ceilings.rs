//! The best node for each of many unlike bundles, for which no ranking could be used twice.
//!
//! A score only rises with what is free. So the most that any of some nodes has free bounds all their scores, and a
//! search of a tree of such ceilings passes over most nodes.

use super::cluster::Cluster;
use super::model::Shape;
use super::ranking::{Score, Winner};
use super::ties::MOST_OPTIONS;
use crate::ray::model::quantity::Amount;

/// How many columns have a ceiling. Of any other, a node is taken to have plenty.
const COLUMNS: usize = 4;

/// Sums up one or more nodes.
#[derive(Clone, Copy)]
struct Ceiling {
    /// The most that is free of each column, on the nodes that the attempt has not used and on those that it has.
    unused: [Amount; COLUMNS],
    used: [Amount; COLUMNS],
    /// The signature of all the nodes, if they have the same.
    signature: Option<u64>,
    first: usize,
    count: usize,
}

impl Ceiling {
    fn of_both(left: Self, right: Self) -> Self {
        let most = |a: [Amount; COLUMNS], b: [Amount; COLUMNS]| std::array::from_fn(|column| a[column].max(b[column]));
        Self {
            unused: most(left.unused, right.unused),
            used: most(left.used, right.used),
            signature: left.signature.filter(|_| left.signature == right.signature),
            first: left.first.min(right.first),
            count: left.count + right.count,
        }
    }
}

pub struct Ceilings {
    columns: Vec<usize>,
    /// The root is at 1, the children of `at` are at `2 * at` and the next, and the second half are single nodes.
    tree: Vec<Ceiling>,
    /// Where each candidate is in the tree, in the order of the candidates.
    leaves: Vec<usize>,
    /// The sets of like nodes that shared the best score in the last search.
    best: Vec<Ceiling>,
}

impl Ceilings {
    /// For one or more candidates, and bundles that add up to `sum`.
    pub fn new(cluster: &mut Cluster, candidates: &[usize], sum: &Shape) -> Self {
        let mut columns: Vec<usize> = sum.asks.iter().map(|ask| ask.0).collect();
        columns.sort_unstable();
        columns.truncate(COLUMNS);
        let size = candidates.len();
        let mut ceilings = Self { columns, tree: vec![], leaves: vec![0; size], best: vec![] };
        // Ceilings are tight where neighbours are much alike.
        let singles: Vec<Ceiling> = candidates.iter().map(|&node| ceilings.of_node(cluster, node)).collect();
        let mut order: Vec<usize> = (0..size).collect();
        order.sort_by_key(|&position| (singles[position].unused, singles[position].signature));
        ceilings.tree = vec![singles[0]; size];
        for position in order {
            ceilings.leaves[position] = ceilings.tree.len();
            ceilings.tree.push(singles[position]);
        }
        for parent in (1..size).rev() {
            ceilings.sum_up(parent);
        }
        cluster.steps += size * (size.ilog2() as usize + 1);
        ceilings
    }

    /// Takes in a change to the candidate at this position.
    pub fn update(&mut self, cluster: &mut Cluster, position: usize) {
        let mut at = self.leaves[position];
        self.tree[at] = self.of_node(cluster, self.tree[at].first);
        while at > 1 {
            at /= 2;
            self.sum_up(at);
            cluster.steps += 1;
        }
    }

    /// The same winner as a ranking of the candidates has.
    pub fn winner(&mut self, cluster: &mut Cluster, shape: &Shape, reuse: bool) -> Option<Winner> {
        let (mut best_score, mut visited) = (None, 0);
        let mut pending = vec![(self.bound(cluster, 1, shape, reuse), 1)];
        self.best.clear();
        while let Some((bound, at)) = pending.pop() {
            visited += 1;
            if bound.is_none() || bound < best_score {
                continue;
            }
            if self.tree[at].signature.is_none() {
                let [left, right] = [2 * at, 2 * at + 1].map(|child| (self.bound(cluster, child, shape, reuse), child));
                pending.extend([left.min(right), left.max(right)]);
                continue;
            }
            if bound > best_score {
                best_score = bound;
                self.best.clear();
            }
            self.best.push(self.tree[at]);
        }
        cluster.steps += visited * (1 + shape.asks.len()) / 2;
        let first = self.best.iter().min_by_key(|alike| alike.first)?;
        let varied = self.best.iter().any(|alike| alike.signature != first.signature);
        let (node, tied) = (first.first, self.best.iter().map(|it| it.count).sum());
        Some(Winner { score: best_score, node, tied, varied, signature: cluster.nodes[node].signature })
    }

    /// One node of each sort that shared the best score in the last search, the winner first.
    pub fn rivals(&self, cluster: &mut Cluster) -> Vec<usize> {
        let mut rivals: Vec<usize> = self.best.iter().map(|alike| alike.first).collect();
        rivals.sort_unstable();
        cluster.steps += rivals.len();
        let mut seen = rustc_hash::FxHashSet::default();
        rivals.into_iter().filter(|&node| seen.insert(cluster.nodes[node].signature)).take(MOST_OPTIONS).collect()
    }

    /// No node under `at` scores more. If they are alike, it is their score.
    fn bound(&self, cluster: &Cluster, at: usize, shape: &Shape, reuse: bool) -> Option<Score> {
        let ceiling = &self.tree[at];
        if ceiling.signature.is_some() {
            return Score::of_node(cluster, ceiling.first, shape, reuse);
        }
        let within = |most: &[Amount; COLUMNS], unused| {
            let mut sum = 0.0;
            for &(column, ask) in &shape.asks {
                let free = self.columns.iter().position(|&own| own == column).map_or(Amount::MAX, |at| most[at]);
                if free < ask {
                    return None;
                }
                sum += (free - ask) as f64 / free as f64;
            }
            Some(Score::above(unused, sum))
        };
        within(&ceiling.unused, true).or_else(|| within(&ceiling.used, false).filter(|_| reuse))
    }

    fn of_node(&self, cluster: &Cluster, node: usize) -> Ceiling {
        let free = std::array::from_fn(|at| self.columns.get(at).map_or(0, |&column| cluster.free(node)[column]));
        let (unused, used) = if cluster.nodes[node].visit == 0 { (free, [0; COLUMNS]) } else { ([0; COLUMNS], free) };
        Ceiling { unused, used, signature: Some(cluster.nodes[node].signature), first: node, count: 1 }
    }

    fn sum_up(&mut self, parent: usize) {
        self.tree[parent] = Ceiling::of_both(self.tree[2 * parent], self.tree[2 * parent + 1]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ray::model::bundle::Bundle;
    use crate::ray::model::group::PlacementGroupCreationOptions as Group;
    use crate::ray::model::nodes::NodeGroup;
    use crate::ray::model::strategy::Strategy;
    use crate::ray::placement::builder::ModelBuilder;
    use crate::ray::placement::model::mix;
    use crate::ray::placement::ranking::{Contest, Ranking};

    #[test]
    fn finds_the_winner_and_the_rivals_that_a_ranking_finds() {
        for mut seed in 0..300 {
            let (reuse, names) = (seed % 2 == 0, &["CPU", "GPU", "a", "b", "c", "d"][..1 + seed as usize % 6]);
            let mut below = |most: u64| {
                seed = mix(seed);
                seed % most
            };
            let size = 1 + below(40) as usize;
            let mut sized = |most| Bundle::from_iter(names.iter().map(|&name| (name, below(most) as f64)));
            let nodes: Vec<_> = (0..size).map(|index| NodeGroup::new(sized(7)).times(1 + index % 3)).collect();
            let group = Group::new((0..60).map(|_| sized(3)), Strategy::Spread);
            let mut builder = ModelBuilder::new();
            builder.add_group(&group);
            builder.set_nodes(&nodes, false);
            let (model, spec) = (&builder.model, &builder.model.groups[0]);
            let cluster = &mut Cluster::new(model, &Vec::from_iter(nodes.iter().map(|node| node.count)), true);
            let candidates = Vec::from_iter(0..cluster.nodes.len());
            let mut ceilings = Ceilings::new(cluster, &candidates, &model.shapes[spec.sum]);
            for &shape in &spec.bundles {
                let mut ranking = Ranking::default();
                let ranked = ranking.winner(cluster, Contest { shape, reuse, domain: (None, 0) }, &candidates);
                let found = ceilings.winner(cluster, &model.shapes[shape], reuse);
                let facts = |winner: Winner| (winner.node, winner.tied, winner.varied);
                assert_eq!(found.map(facts), ranked.map(facts));
                let Some(Winner { node, .. }) = found else { continue };
                assert_eq!(ceilings.rivals(cluster), ranking.rivals(cluster));
                cluster.reserve(node, &model.shapes[shape]);
                cluster.use_in_attempt(node);
                ceilings.update(cluster, node);
            }
        }
    }
}
