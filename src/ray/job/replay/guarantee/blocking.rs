//! How many nodes can be kept from a request, however the things that are held beside it are laid out.

use crate::ray::model::quantity::{Amount, WHOLE};
use crate::ray::placement::model::{Model, Shape};
use std::borrow::Cow;

/// So many like nodes or bundles, with what each has before the job takes any of it.
pub struct Hosts<'a> {
    pub free: Cow<'a, [Amount]>,
    pub count: usize,
}

/// A shape, and how many of it there are.
pub type Pieces<'a> = (&'a Shape, usize);

/// Whether at least `needed` hosts have room for a shape in every layout of the `others`. False also if it is not known.
pub fn always_has_room(model: &Model, shape: &Shape, others: &[Pieces], hosts: &[Hosts], needed: usize) -> bool {
    // Each of the others is on one host, so it may be enough to count them.
    let pieces: usize = others.iter().map(|&(_, count)| count).sum();
    let is_empty_enough = |hosts: &&Hosts| {
        shape.asks.iter().all(|&(column, ask)| {
            let free = hosts.free[column];
            ask <= if model.devices[column] { free / WHOLE * WHOLE } else { free }
        })
    };
    if hosts.iter().filter(is_empty_enough).map(|hosts| hosts.count).sum::<usize>() >= pieces + needed {
        return true;
    }
    // What takes a GPU and a CPU cannot use up the CPUs of a node before its GPUs. So each resource is tried as the
    // `key`, which limits how much of the rest such things take.
    let mut keys = std::iter::once(None).chain(shape.asks.iter().map(|&(column, _)| Some(column)));
    keys.any(|key| {
        let shortage = |&(column, _): &(usize, Amount)| Shortage::new(model, shape, column, key, others);
        let shortages: Vec<Shortage> = shape.asks.iter().map(shortage).collect();
        let is_open = |hosts: &&Hosts| shortages.iter().all(|shortage| shortage.cost(&hosts.free) > 0);
        let open: Vec<&Hosts> = hosts.iter().filter(is_open).collect();
        let blocked: usize = shortages.iter().map(|shortage| shortage.most_blocked(&open)).sum();
        open.iter().map(|hosts| hosts.count).sum::<usize>() >= blocked + needed
    })
}

/// How the others can leave a host with too little of one resource.
struct Shortage {
    column: usize,
    ask: i128,
    is_device: bool,
    /// The request is a fraction, which is only kept out once every device of a host is too full.
    shares_a_device: bool,
    /// The most of this resource that goes with the key, if that is another one.
    ratio: Option<Ratio>,
    /// What the others take of it in all, but for those that the ratio covers.
    budget: i128,
    /// Each of those takes a multiple of this.
    grain: i128,
}

struct Ratio {
    key: usize,
    own: i128,
    of_key: i128,
}

const DEVICE: i128 = WHOLE as i128;

impl Shortage {
    fn new(model: &Model, shape: &Shape, column: usize, key: Option<usize>, others: &[Pieces]) -> Self {
        let (key, is_device) = (key.filter(|&key| key != column), model.devices[column]);
        let shares_a_device = key.is_none() && model.is_fraction((column, shape.ask(column)));
        // At the worst, each fraction spoils a device of its own.
        let taken = |shape: &Shape| match i128::from(shape.ask(column)) {
            ask if is_device && !shares_a_device => (ask + DEVICE - 1) / DEVICE * DEVICE,
            ask => ask,
        };
        let mut ratio = key.map(|key| Ratio { key, own: taken(shape), of_key: shape.ask(key).into() });
        let (mut budget, mut grain) = (0, 0);
        for &(other, count) in others.iter().filter(|&&(_, count)| count > 0) {
            let own = taken(other);
            match ratio.as_mut().map(|ratio| (i128::from(other.ask(ratio.key)), ratio)) {
                Some((of_key @ 1.., ratio)) if own * ratio.of_key > ratio.own * of_key => {
                    (ratio.own, ratio.of_key) = (own, of_key);
                }
                Some((1.., _)) => {}
                _ => {
                    budget += own * count as i128;
                    grain = num_integer::gcd(grain, if shares_a_device { own.min(DEVICE) } else { own });
                }
            }
        }
        Self { column, ask: taken(shape), is_device, shares_a_device, ratio, budget, grain: grain.max(1) }
    }

    /// How much of the budget it takes to keep the request off a host.
    fn cost(&self, free: &[Amount]) -> i128 {
        let more_than = |spare: i128| if spare < 0 { 0 } else { (spare / self.grain + 1) * self.grain };
        let all = i128::from(free[self.column]);
        let all = if self.is_device { all / DEVICE * DEVICE } else { all };
        match &self.ratio {
            Some(ratio) => more_than(all - ratio.own * i128::from(free[ratio.key].max(0)) / ratio.of_key),
            None if self.shares_a_device => all / DEVICE * more_than(DEVICE - self.ask).min(DEVICE),
            None => more_than(all - self.ask),
        }
    }

    /// The budget goes furthest on the hosts that cost least. None of these costs nothing.
    fn most_blocked(&self, hosts: &[&Hosts]) -> usize {
        let costs = hosts.iter().map(|hosts| (self.cost(&hosts.free), hosts.count));
        let mut costs: Vec<(i128, usize)> = costs.filter(|&(cost, _)| cost <= self.budget).collect();
        costs.sort_unstable();
        let (mut left, mut blocked) = (self.budget, 0);
        for (cost, count) in costs {
            let count = (left / cost).min(count as i128);
            left -= count * cost;
            blocked += count as usize;
        }
        blocked
    }
}
