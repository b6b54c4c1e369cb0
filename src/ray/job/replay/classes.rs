//! The nodes of a cluster by signature, so that a pick costs at most as much as there are unlike nodes.

use crate::ray::placement::cluster::Cluster;
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet};

/// Ray takes the nodes of a lower rank first. Nodes of one signature have one rank.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Rank {
    /// The autoscaler starts a node only for what has no room on the others.
    pub is_not_started: bool,
    /// How full it is, as the bits of a float that is not negative, which sort as the float does.
    pub score: u64,
}

type Key = (Rank, u64);

#[derive(Default)]
pub struct Classes {
    members: BTreeMap<Key, BTreeSet<usize>>,
    /// By node. It is empty until the first pick.
    keys: Vec<Key>,
    /// How much of the cluster's journal is reflected.
    read: usize,
}

impl Classes {
    /// Each class with its nodes, the lowest rank first.
    pub fn iter(&self) -> impl Iterator<Item = (Rank, &BTreeSet<usize>)> {
        self.members.iter().map(|(&(rank, _), nodes)| (rank, nodes))
    }

    pub fn catch_up(&mut self, cluster: &Cluster, rank: &dyn Fn(usize) -> Rank) {
        let key = |node: usize| (rank(node), cluster.nodes[node].signature);
        if self.keys.is_empty() {
            self.keys = (0..cluster.nodes.len()).map(key).collect();
            let mut classes = FxHashMap::<Key, Vec<usize>>::default();
            for (node, &key) in self.keys.iter().enumerate() {
                classes.entry(key).or_default().push(node);
            }
            self.members = classes.into_iter().map(|(key, nodes)| (key, BTreeSet::from_iter(nodes))).collect();
            self.read = cluster.journal.len();
        }
        for &node in &cluster.journal[self.read..] {
            let before = std::mem::replace(&mut self.keys[node], key(node));
            if self.members.get_mut(&before).is_some_and(|class| class.remove(&node) && class.is_empty()) {
                self.members.remove(&before);
            }
            self.members.entry(self.keys[node]).or_default().insert(node);
        }
        // The journal leaves out a repeat of its last node, so that one is read again next time.
        self.read = cluster.journal.len().saturating_sub(1);
    }
}
