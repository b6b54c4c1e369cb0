//! What each node has free while bundles are tried on it, with every change undoable.

use super::model::{Amount, Model, Shape, WHOLE, mix};

/// A change that [`Pool::roll_back`] can take back.
#[derive(Clone)]
enum Change {
    Took { column: usize, amount: Amount },
    Shared { device: usize, amount: Amount },
    Opened,
    Marked(u64),
    Visited(u32),
}

#[derive(Clone)]
pub struct Host {
    /// Which of the model's node types this is one of.
    pub kind: usize,
    /// Equal for two nodes that no later decision can tell apart, so that only one of them is tried.
    pub signature: u64,
    /// The last attempt that put a bundle here, or 0.
    pub visit: u32,
    /// The devices that hold a fraction, each as its column and what is left of it.
    shared: Vec<(usize, Amount)>,
}

#[derive(Clone)]
pub struct Pool<'m> {
    pub model: &'m Model,
    pub hosts: Vec<Host>,
    /// Equal for two pools that differ only in which of two like nodes is which.
    pub signature: u64,
    /// The nodes that changed, oldest first, for rankings to catch up with.
    pub journal: Vec<usize>,
    /// Work done so far, which budgets are measured in.
    pub steps: usize,
    free: Vec<Amount>,
    trail: Vec<(usize, Change)>,
}

fn weight(column: usize, amount: Amount) -> u64 {
    (mix(column as u64) | 1).wrapping_mul(amount as u64)
}

fn device_weight(column: usize, left: Amount) -> u64 {
    if left == 0 { 0 } else { mix(weight(column, left)) }
}

impl<'m> Pool<'m> {
    /// `counts[k]` nodes of each type `k`, either as they are now or emptied of what is in use.
    pub fn new(model: &'m Model, counts: &[usize], occupied: bool) -> Self {
        let mut pool =
            Pool { model, hosts: vec![], signature: 0, journal: vec![], steps: 0, free: vec![], trail: vec![] };
        for (kind, (node_type, &count)) in model.types.iter().zip(counts).enumerate() {
            let free = if occupied { &node_type.free } else { &node_type.total };
            let mut host = Host { kind, signature: node_type.signature(), visit: 0, shared: vec![] };
            for (column, &amount) in free.iter().enumerate() {
                host.signature = host.signature.wrapping_add(weight(column, amount));
                // Only the sum in use is known, so its fraction is taken to sit on one device.
                if model.devices[column] && amount % WHOLE != 0 {
                    host.shared.push((column, amount % WHOLE));
                    host.signature = host.signature.wrapping_add(device_weight(column, amount % WHOLE));
                }
            }
            for _ in 0..count {
                pool.signature = pool.signature.wrapping_add(mix(host.signature));
                pool.hosts.push(host.clone());
                pool.free.extend_from_slice(free);
            }
        }
        pool
    }

    /// The steps that making or copying this pool costs.
    pub fn size(&self) -> usize {
        self.hosts.len() + self.free.len() / 8 + 64
    }

    pub fn free(&self, node: usize) -> &[Amount] {
        let width = self.model.devices.len();
        &self.free[node * width..][..width]
    }

    /// Whether the labels match and the free totals suffice, which is all that Ray's scheduler sees.
    pub fn fits(&self, node: usize, shape: &Shape) -> bool {
        self.model.types[self.hosts[node].kind].matches[shape.selector] && shape.fits(self.free(node))
    }

    /// Takes a bundle's amounts out of the node's totals, without choosing devices.
    pub fn reserve(&mut self, node: usize, shape: &Shape) {
        for &(column, amount) in &shape.asks {
            self.record(node, Change::Took { column, amount });
        }
    }

    /// As `reserve`, but past any roll-back, until it is called again with a `sign` of -1.
    pub fn withhold(&mut self, node: usize, shape: &Shape, sign: Amount) {
        for &(column, amount) in &shape.asks {
            self.apply(node, &Change::Took { column, amount }, sign);
        }
    }

    /// How many values of `way` [`Self::claim`] tells apart.
    pub fn ways(&self, node: usize, shape: &Shape) -> usize {
        let fractions = shape.asks.iter().filter(|&&ask| self.model.is_fraction(ask)).count();
        (self.hosts[node].shared.len() + 1).saturating_pow(fractions as u32)
    }

    /// Takes a bundle that [`Self::fits`], with its devices. A fraction goes on the fullest device with
    /// room, as on a real node, unless `way` names the devices. After `false`, the caller rolls back.
    pub fn claim(&mut self, node: usize, shape: &Shape, mut way: Option<usize>) -> bool {
        let choices = self.hosts[node].shared.len() + 1;
        for &(column, amount) in &shape.asks {
            if !self.model.devices[column] {
                continue;
            }
            self.steps += choices;
            let shared = &self.hosts[node].shared;
            let mut untouched = self.free(node)[column];
            let mut fullest = None;
            for (device, &(of, left)) in shared.iter().enumerate() {
                let left = if of == column { left } else { 0 };
                untouched -= left;
                if left >= amount && fullest.is_none_or(|other: usize| left < shared[other].1) {
                    fullest = Some(device);
                }
            }
            if amount >= WHOLE {
                if untouched < amount {
                    return false;
                }
                continue;
            }
            let chosen = way.map_or(fullest, |way| Some(way % choices).filter(|device| device + 1 < choices));
            way = way.map(|way| way / choices);
            let device = match chosen {
                Some(device) if shared[device].0 == column && shared[device].1 >= amount => device,
                None if untouched >= WHOLE => {
                    let device = shared.len();
                    self.hosts[node].shared.push((column, 0));
                    self.trail.push((node, Change::Opened));
                    self.record(node, Change::Shared { device, amount: -WHOLE });
                    device
                }
                _ => return false,
            };
            self.record(node, Change::Shared { device, amount });
        }
        self.reserve(node, shape);
        true
    }

    /// Sets the node apart from others by something that its free amounts do not show.
    pub fn mark(&mut self, node: usize, mark: u64) {
        self.record(node, Change::Marked(mark));
    }

    pub fn visit(&mut self, node: usize, attempt: u32) {
        let before = std::mem::replace(&mut self.hosts[node].visit, attempt);
        self.record(node, Change::Visited(before));
    }

    /// A point that [`Self::roll_back`] can return to.
    pub fn checkpoint(&self) -> usize {
        self.trail.len()
    }

    pub fn roll_back(&mut self, checkpoint: usize) {
        while self.trail.len() > checkpoint
            && let Some((node, change)) = self.trail.pop()
        {
            match change {
                Change::Visited(before) => self.hosts[node].visit = before,
                Change::Opened => drop(self.hosts[node].shared.pop()),
                _ => {}
            }
            self.apply(node, &change, -1);
        }
    }

    /// Makes every change so far final.
    pub fn commit(&mut self) {
        self.trail.clear();
    }

    fn record(&mut self, node: usize, change: Change) {
        self.apply(node, &change, 1);
        self.trail.push((node, change));
    }

    fn apply(&mut self, node: usize, change: &Change, sign: Amount) {
        let host = &mut self.hosts[node];
        let shift = match *change {
            Change::Took { column, amount } => {
                self.free[node * self.model.devices.len() + column] -= sign * amount;
                weight(column, -sign * amount)
            }
            Change::Shared { device, amount } => {
                let (column, left) = &mut host.shared[device];
                let before = device_weight(*column, *left);
                *left -= sign * amount;
                device_weight(*column, *left).wrapping_sub(before)
            }
            Change::Marked(mark) => mark.wrapping_mul(sign as u64),
            Change::Opened | Change::Visited(_) => 0,
        };
        self.signature = self.signature.wrapping_sub(mix(host.signature));
        host.signature = host.signature.wrapping_add(shift);
        self.signature = self.signature.wrapping_add(mix(host.signature));
        self.steps += 1;
        if self.journal.last() != Some(&node) {
            self.journal.push(node);
        }
    }
}
