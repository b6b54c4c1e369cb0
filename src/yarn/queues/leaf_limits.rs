//! What one user gets from a leaf queue on an idle cluster. Each step rounds as Hadoop's does.

use super::index::{Index, NO_LABEL, Scope};
use super::keys::{EVERY_USER, Key};
use super::loader::Loader;
use super::model::Queue;
use crate::yarn::settings::{Amounts, Calculator, java};

/// A `user-limit-factor` that sets no limit.
const NO_FACTOR: f32 = -1.0;

pub(super) fn user_limit_factor(leaf: &Queue, global: &Scope) -> f32 {
    leaf.scope.float(Key::UserLimitFactor).or(global.float(Key::UserLimitFactor)).unwrap_or(1.0)
}

/// How many applications a leaf takes, whether they run or wait.
pub(super) struct ApplicationLimits {
    pub for_queue: i64,
    pub for_user: i64,
}

impl ApplicationLimits {
    pub fn of(leaf: &Queue, global: &Scope) -> Self {
        let overall = global.whole(Key::Applications).unwrap_or(10000);
        let by_share = |count: i64| (count as f32 * leaf.largest_share()) as i64;
        let usual = match global.whole(Key::QueueApplications).filter(|&each| each > 0) {
            Some(each) if leaf.is_absolute() => by_share(each.min(overall)),
            Some(each) => each.min(overall),
            None => by_share(overall),
        };
        let for_queue = leaf.scope.whole(Key::Applications).filter(|&own| own >= 0).unwrap_or(usual);
        let percent = leaf.scope.float(Key::UserLimit).or(global.float(Key::UserLimit)).unwrap_or(100.0);
        let for_user = match user_limit_factor(leaf, global) {
            NO_FACTOR => for_queue,
            factor => for_queue.min((for_queue as f32 * (percent / 100.0) * factor) as i64),
        };
        Self { for_queue, for_user }
    }
}

/// All that a leaf's limits follow from.
pub(super) struct LeafLimits<'a> {
    pub calculator: Calculator,
    pub minimum_allocation: &'a Amounts,
    pub cluster: &'a Amounts,
    pub guarantee: &'a Amounts,
    pub maximum: &'a Amounts,
    pub user_limit_factor: f32,
    pub master_share: f32,
}

pub(crate) struct MasterLimit {
    /// What the application masters share.
    pub limit: Amounts,
    /// How many masters start together. The first is always let in.
    pub at_once: i64,
}

/// The master of a job that sets nothing, as it is granted: MapReduce's. Spark's driver asks for nearly the same.
pub(super) fn default_master(loader: &Loader) -> Amounts {
    let own = loader.settings.text("yarn.app.mapreduce.am.resource.mb").and_then(java::parse_setting);
    let asked = Amounts(vec![own.unwrap_or(1536), 1]);
    let limits = loader.limits;
    Amounts::from_fn(limits.types.len(), |slot| limits.normalized(slot, asked.get(slot), limits.maximum.get(slot)))
}

/// How many of a queue's applications may run together, whatever their size.
pub(super) fn max_parallel_apps(queue: &Queue, global: &Scope) -> i64 {
    queue.scope.whole(Key::Parallel).or(global.whole(Key::Parallel)).unwrap_or(i32::MAX.into())
}

/// How many applications a user may run together in all queues, unless that user has a limit of their own.
pub(super) fn user_parallel_apps(index: &Index) -> i64 {
    index.scope(EVERY_USER).whole(Key::Parallel).unwrap_or(i32::MAX.into())
}

impl<'a> LeafLimits<'a> {
    pub fn of(leaf: &'a Queue, loader: &'a Loader) -> Self {
        let figures = leaf.figures(NO_LABEL);
        Self {
            calculator: loader.limits.calculator,
            minimum_allocation: &loader.limits.minimum,
            cluster: loader.sizes.of(NO_LABEL),
            guarantee: &figures.effective_min,
            maximum: &figures.effective_max,
            user_limit_factor: user_limit_factor(leaf, loader.global),
            master_share: figures.masters,
        }
    }

    pub fn user_limit(&self) -> Amounts {
        if self.user_limit_factor == NO_FACTOR || self.guarantee.is_zero() {
            return self.usable_maximum();
        }
        let is_tiny = self.calculator.compare(self.cluster, self.guarantee, self.minimum_allocation).is_lt();
        let guarantee = if is_tiny { self.minimum_allocation } else { self.guarantee };
        self.rounded_up(&guarantee.scaled(self.user_limit_factor.into()))
    }

    /// The limit on the masters of all users together.
    pub fn all_masters(&self, master: &Amounts) -> MasterLimit {
        let maximum = self.usable_maximum();
        let covers_guarantee = self.counted_slots().all(|slot| self.guarantee.get(slot) <= maximum.get(slot));
        let limit = self.share_of(if covers_guarantee { &maximum } else { self.guarantee }, self.master_share);
        MasterLimit { at_once: self.count_in(&limit, master).max(1), limit }
    }

    /// The limit on the masters of a lone user.
    pub fn masters(&self, master: &Amounts) -> MasterLimit {
        let factor = if self.user_limit_factor == NO_FACTOR { 1.0 } else { self.user_limit_factor };
        let limit = self.share_of(self.guarantee, self.master_share * factor).min_each(&self.all_masters(master).limit);
        MasterLimit { at_once: self.count_in(&limit, master).max(1), limit }
    }

    /// How many of a container fit in `room`, by the resources that the calculator counts.
    pub fn count_in(&self, room: &Amounts, container: &Amounts) -> i64 {
        self.counted_slots().filter_map(|slot| room.get(slot).checked_div(container.get(slot))).min().unwrap_or(0)
    }

    fn counted_slots(&self) -> std::ops::Range<usize> {
        0..if self.calculator == Calculator::Default { 1 } else { self.minimum_allocation.len() }
    }

    fn step(&self, slot: usize) -> i64 {
        self.minimum_allocation.get(slot).max(1)
    }

    fn usable_maximum(&self) -> Amounts {
        self.maximum.map(|slot, amount| amount - amount % self.step(slot))
    }

    fn rounded_up(&self, amounts: &Amounts) -> Amounts {
        amounts
            .map(|slot, amount| amount.max(0).saturating_add(self.step(slot) - 1) / self.step(slot) * self.step(slot))
    }

    fn share_of(&self, whole: &Amounts, fraction: f32) -> Amounts {
        self.rounded_up(&whole.map(|_, amount| {
            let exact = amount as f64 * f64::from(fraction);
            match self.calculator {
                Calculator::Default => (exact + 0.5) as i64,
                Calculator::Dominant => (exact as f32).ceil() as i64,
            }
        }))
    }
}
