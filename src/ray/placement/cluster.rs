//! What each node has free while bundles are tried on it, with every change undoable.

use super::model::{Model, Shape, mix};
use crate::ray::model::quantity::{Amount, WHOLE};

/// A change to one node.
#[derive(Clone, Copy)]
enum Change {
    Took {
        column: usize,
        amount: Amount,
    },
    Shared {
        device: usize,
        amount: Amount,
    },
    /// A device was added to those that are shared.
    Opened,
    Marked(u64),
    /// With the attempt that had visited the node before.
    Visited(u32),
}

/// Changes that were made final together, and that [`Cluster::release`] gives back.
#[derive(Clone, Default)]
pub struct Lease(Vec<(usize, Change)>);

/// A device that fractions are taken from. Once they are all given back, it has a whole one left.
#[derive(Clone, Copy)]
struct SharedDevice {
    column: usize,
    left: Amount,
}

impl SharedDevice {
    fn signature(self) -> u64 {
        if self.left % WHOLE == 0 { 0 } else { mix(weight(self.column, self.left)) }
    }
}

#[derive(Clone)]
pub struct NodeState {
    /// Which of the model's node types this is one of.
    pub node_type: usize,
    /// Equal for two nodes that no later decision can tell apart, so that only one of them is tried.
    pub signature: u64,
    /// The last attempt that put a bundle here, or 0.
    pub visit: u32,
    shared: Vec<SharedDevice>,
}

#[derive(Clone)]
pub struct Cluster<'m> {
    pub model: &'m Model,
    pub nodes: Vec<NodeState>,
    /// Equal for two clusters that differ only in which of two like nodes is which.
    pub signature: u64,
    /// The nodes that changed, oldest first, for rankings to catch up with.
    pub journal: Vec<usize>,
    /// Work done so far, which budgets are measured in.
    pub steps: usize,
    /// A row of columns for each node.
    free: Vec<Amount>,
    /// The changes that are not final yet.
    trail: Vec<(usize, Change)>,
}

fn weight(column: usize, amount: Amount) -> u64 {
    (mix(column as u64) | 1).wrapping_mul(amount as u64)
}

impl<'m> Cluster<'m> {
    pub fn without_nodes(model: &'m Model) -> Self {
        Self { model, nodes: vec![], signature: 0, journal: vec![], steps: 0, free: vec![], trail: vec![] }
    }

    /// `counts[k]` nodes of each type `k`, either as they are now or emptied of what is in use.
    pub fn new(model: &'m Model, counts: &[usize], occupied: bool) -> Self {
        let (mut cluster, all) = (Self::without_nodes(model), counts.iter().sum());
        cluster.nodes.reserve(all);
        cluster.free.reserve(all * model.devices.len());
        for (index, (node_type, &count)) in model.types.iter().zip(counts).enumerate() {
            cluster.add_nodes(index, if occupied { &node_type.free } else { &node_type.total }, count);
        }
        cluster
    }

    /// Adds nodes with the labels of a type, and so much free of each column.
    pub fn add_nodes(&mut self, node_type: usize, free: &[Amount], count: usize) {
        let mut node =
            NodeState { node_type, signature: self.model.types[node_type].signature(), visit: 0, shared: vec![] };
        for (column, &amount) in free.iter().enumerate() {
            node.signature = node.signature.wrapping_add(weight(column, amount));
            // Only the sum in use is known, so its fraction is taken to sit on one device.
            if self.model.devices[column] && amount % WHOLE != 0 {
                let device = SharedDevice { column, left: amount % WHOLE };
                node.shared.push(device);
                node.signature = node.signature.wrapping_add(device.signature());
            }
        }
        for _ in 0..count {
            self.signature = self.signature.wrapping_add(mix(node.signature));
            self.nodes.push(node.clone());
            self.free.extend_from_slice(free);
        }
    }

    /// The steps that making or copying this cluster costs.
    pub fn size(&self) -> usize {
        self.nodes.len() + self.free.len() / 8 + 64
    }

    pub fn free(&self, node: usize) -> &[Amount] {
        let width = self.model.devices.len();
        &self.free[node * width..][..width]
    }

    /// Whether the labels match and the free totals suffice, which is all that Ray's scheduler of bundles sees.
    pub fn fits(&self, node: usize, shape: &Shape) -> bool {
        self.model.types[self.nodes[node].node_type].matches[shape.selector] && shape.fits(self.free(node))
    }

    /// The position of the first of the shapes that [`Self::fits`].
    pub fn first_to_fit<'s>(&self, node: usize, mut shapes: impl Iterator<Item = &'s Shape>) -> Option<usize> {
        let (matches, free) = (&self.model.types[self.nodes[node].node_type].matches, self.free(node));
        shapes.position(|shape| shape.fits(free) && matches[shape.selector])
    }

    /// Takes a bundle's amounts out of the node's totals, without choosing devices.
    pub fn reserve(&mut self, node: usize, shape: &Shape) {
        for &(column, amount) in &shape.asks {
            self.record(node, Change::Took { column, amount });
        }
    }

    /// As `reserve`, but past any roll-back, until the lease is released.
    pub fn withhold(&mut self, bundles: impl Iterator<Item = (usize, &'m Shape)>) -> Lease {
        for (node, shape) in bundles {
            self.reserve(node, shape);
        }
        self.commit()
    }

    /// How many values of `way` [`Self::claim`] tells apart.
    pub fn ways(&self, node: usize, shape: &Shape) -> usize {
        let fractions = shape.asks.iter().filter(|&&ask| self.model.is_fraction(ask)).count();
        (self.nodes[node].shared.len() + 1).saturating_pow(fractions as u32)
    }

    /// The devices of a column that hold a fraction, each with its index and what is left of it.
    fn partly_used(&self, node: usize, column: usize) -> impl Iterator<Item = (usize, Amount)> {
        let devices = self.nodes[node].shared.iter().enumerate();
        devices
            .filter(move |(_, device)| device.column == column && device.left < WHOLE)
            .map(|(index, device)| (index, device.left))
    }

    /// How much of a column is free on devices that hold nothing.
    fn untouched(&self, node: usize, column: usize) -> Amount {
        self.free(node)[column] - self.partly_used(node, column).map(|(_, left)| left).sum::<Amount>()
    }

    /// Whether it fits, and its devices can be had too.
    pub fn has_room(&self, node: usize, shape: &Shape) -> bool {
        let has_devices = |&(column, ask): &(usize, Amount)| {
            self.untouched(node, column) >= ask.max(WHOLE)
                || self.partly_used(node, column).any(|(_, left)| left >= ask)
        };
        self.fits(node, shape) && shape.asks.iter().filter(|ask| self.model.devices[ask.0]).all(has_devices)
    }

    /// Takes a bundle that [`Self::fits`], with its devices. A fraction goes on the fullest device with
    /// room, as on a real node, unless `way` names the devices. After `false`, the caller rolls back.
    pub fn claim(&mut self, node: usize, shape: &Shape, mut way: Option<usize>) -> bool {
        let choices = self.nodes[node].shared.len() + 1;
        for &(column, amount) in &shape.asks {
            if !self.model.devices[column] {
                continue;
            }
            self.steps += choices;
            let untouched = self.untouched(node, column);
            if amount >= WHOLE {
                if untouched < amount {
                    return false;
                }
                continue;
            }
            let with_room = || self.partly_used(node, column).filter(|&(_, left)| left >= amount);
            let chosen = match way {
                Some(way) => Some(way % choices).filter(|device| device + 1 < choices),
                None => with_room().min_by_key(|&(_, left)| left).map(|(device, _)| device),
            };
            way = way.map(|way| way / choices);
            let device = match chosen {
                Some(device) if with_room().any(|(other, _)| other == device) => device,
                None if untouched >= WHOLE => self.open_device(node, column),
                _ => return false,
            };
            self.record(node, Change::Shared { device, amount });
        }
        self.reserve(node, shape);
        true
    }

    /// The index among the shared devices of one that holds nothing.
    fn open_device(&mut self, node: usize, column: usize) -> usize {
        let shared = &mut self.nodes[node].shared;
        shared.iter().position(|device| device.column == column && device.left == WHOLE).unwrap_or_else(|| {
            shared.push(SharedDevice { column, left: WHOLE });
            self.trail.push((node, Change::Opened));
            shared.len() - 1
        })
    }

    /// Sets the node apart from others by something that its free amounts do not show.
    pub fn mark(&mut self, node: usize, mark: u64) {
        self.record(node, Change::Marked(mark));
    }

    pub fn visit(&mut self, node: usize, attempt: u32) {
        let before = std::mem::replace(&mut self.nodes[node].visit, attempt);
        self.record(node, Change::Visited(before));
    }

    /// Notes that Ray's present attempt has put a bundle on the node.
    pub fn use_in_attempt(&mut self, node: usize) {
        if self.nodes[node].visit == 0 {
            self.visit(node, 1);
            self.mark(node, mix(u64::MAX));
        }
    }

    /// A point that [`Self::roll_back`] can return to. That of the last commit is 0.
    pub fn checkpoint(&self) -> usize {
        self.trail.len()
    }

    pub fn roll_back(&mut self, checkpoint: usize) {
        while self.trail.len() > checkpoint
            && let Some((node, change)) = self.trail.pop()
        {
            match change {
                Change::Visited(before) => self.nodes[node].visit = before,
                Change::Opened => _ = self.nodes[node].shared.pop(),
                _ => {}
            }
            self.apply(node, change, -1);
        }
    }

    /// Makes every change so far final.
    pub fn commit(&mut self) -> Lease {
        Lease(std::mem::take(&mut self.trail))
    }

    /// Gives back what a lease took, whatever has been taken since.
    pub fn release(&mut self, lease: Lease) {
        for (node, change) in lease.0 {
            self.apply(node, change, -1);
        }
    }

    fn record(&mut self, node: usize, change: Change) {
        self.apply(node, change, 1);
        self.trail.push((node, change));
    }

    /// Makes a change, or with a `sign` of -1 undoes it, and keeps the signatures in step.
    fn apply(&mut self, node: usize, change: Change, sign: Amount) {
        let state = &mut self.nodes[node];
        let shift = match change {
            Change::Took { column, amount } => {
                self.free[node * self.model.devices.len() + column] -= sign * amount;
                weight(column, -sign * amount)
            }
            Change::Shared { device, amount } => {
                let device = &mut state.shared[device];
                let before = device.signature();
                device.left -= sign * amount;
                device.signature().wrapping_sub(before)
            }
            Change::Marked(mark) => mark.wrapping_mul(sign as u64),
            Change::Opened | Change::Visited(_) => 0,
        };
        self.signature = self.signature.wrapping_sub(mix(state.signature));
        state.signature = state.signature.wrapping_add(shift);
        self.signature = self.signature.wrapping_add(mix(state.signature));
        self.steps += 1;
        if self.journal.last() != Some(&node) {
            self.journal.push(node);
        }
    }
}
