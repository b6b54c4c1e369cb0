//! The largest container that a ResourceManager grants, and what it makes of an ordinary container request.

use crate::yarn::model::Resource;
use crate::yarn::settings::cluster::{self, Cluster};
use crate::yarn::settings::{Amounts, Limits};
use crate::yarn::setup::Setup;

pub(crate) struct MaximumAllocation<'a> {
    limits: &'a Limits,
    /// The most that any one node has, resource by resource. `None` when no node is known.
    pub largest_node: Option<Amounts>,
    /// The settings' maximum, capped by the largest node.
    pub cluster: Amounts,
    /// The queue's maximum, capped likewise.
    pub queue: Amounts,
}

/// What sets the maximum of a resource.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Bound {
    Setting,
    LargestNode,
    Queue,
}

impl<'a> MaximumAllocation<'a> {
    pub fn new<'n>(
        limits: &'a Limits,
        queue_maximum: Option<&Amounts>,
        node_sizes: impl IntoIterator<Item = &'n Resource>,
    ) -> Self {
        let sizes = node_sizes.into_iter().map(|size| limits.amounts(size));
        let largest_node = sizes.reduce(|most, size| most.map(|slot, amount| amount.max(size.get(slot))));
        let capped = |maximum: &Amounts| maximum.min_each(largest_node.as_ref().unwrap_or(maximum));
        let (cluster, queue) = (capped(&limits.maximum), capped(queue_maximum.unwrap_or(&limits.maximum)));
        Self { limits, largest_node, cluster, queue }
    }

    pub fn bound(&self, slot: usize) -> Bound {
        if self.queue.get(slot) != self.cluster.get(slot) {
            Bound::Queue
        } else if self.cluster.get(slot) < self.limits.maximum.get(slot) {
            Bound::LargestNode
        } else {
            Bound::Setting
        }
    }

    /// An ordinary request is validated before it is rounded, in every resource, whatever the calculator.
    pub fn refuses(&self, slot: usize, asked: i64) -> bool {
        asked < 0 || asked > self.queue.get(slot)
    }

    /// What an ordinary request is granted, or the first slot for which it is refused. It is rounded within the
    /// cluster's maximum, so it can end up above the queue's.
    pub fn grant(&self, asked: &Amounts) -> Result<Amounts, usize> {
        self.grant_within(asked, &self.cluster)
    }

    fn grant_within(&self, asked: &Amounts, maximum: &Amounts) -> Result<Amounts, usize> {
        let granted = (0..self.limits.types.len()).map(|slot| match asked.get(slot) {
            asked if self.refuses(slot, asked) => Err(slot),
            asked => Ok(self.limits.normalized(slot, asked, maximum.get(slot))),
        });
        granted.collect::<Result<_, _>>().map(Amounts)
    }

    /// As `grant`, for an ApplicationMaster, which is rounded within the queue's maximum.
    pub fn grant_master(&self, asked: &Amounts) -> Result<Amounts, usize> {
        self.grant_within(asked, &self.queue)
    }
}

/// The sizes of the nodes that cap the maximum allocation: the cluster's, or else the one that yarn-site.xml gives.
pub(crate) fn capping_nodes(Setup { settings, limits, .. }: &Setup, cluster: Option<&Cluster>) -> Vec<Resource> {
    match cluster.and_then(|cluster| cluster.nodes.as_ref()) {
        _ if !cluster::caps_allocation(settings) => Vec::new(),
        Some(nodes) => nodes.iter().map(|group| group.size.clone()).collect(),
        None => {
            // That file does not say how much of any other type a node has.
            let unlimited = limits.types.iter().skip(2).map(|custom| (custom.name.clone(), i64::MAX));
            cluster::node_size(settings).map(|size| size.with_others(unlimited.collect())).into_iter().collect()
        }
    }
}
