//! Shares the cluster out among the queues. Each step rounds as Hadoop's does, so the order of operations matters.

use super::model::{Figures, Queue, Role, Share};
use super::vector::{Measure, Part, Vector};
use crate::support::Interner;
use crate::yarn::Resource;
use crate::yarn::settings::cluster::Cluster;
use crate::yarn::settings::{Amounts, Calculator, Limits, units};

/// What the nodes hold.
#[derive(Default)]
pub(super) struct Sizes {
    /// Over all labels.
    pub total: Amounts,
    pub by_label: Vec<Amounts>,
}

impl Sizes {
    pub fn new(cluster: Option<&Cluster>, labels: &Interner, limits: &Limits) -> Self {
        let (mut sizes, mut others) = (Self::default(), Interner::default());
        let Some(Cluster { total, partitions, .. }) = cluster else { return sizes };
        // A label that no key names takes a place after those that are named. The last size given for a label counts.
        let mut set = |label: &str, size: &Resource| {
            let place = labels.get(label).unwrap_or_else(|| labels.len() + others.intern(label));
            sizes.by_label.resize_with(sizes.by_label.len().max(place + 1), Amounts::default);
            sizes.by_label.get_mut(place).map(|held| *held = limits.amounts(size))
        };
        set("", total);
        partitions.iter().for_each(|(label, size)| _ = set(label, size));
        sizes.by_label.iter().for_each(|size| sizes.total.add(size));
        sizes
    }

    pub fn of(&self, label: usize) -> &Amounts {
        static NONE: Amounts = Amounts(Vec::new());
        self.by_label.get(label).unwrap_or(&NONE)
    }
}

pub(super) struct Sharing<'s> {
    pub limits: &'s Limits,
    pub sizes: &'s Sizes,
    pub is_legacy: bool,
    /// The ResourceManager started in legacy mode. If a refresh leaves that, it derives only absolute queues' fractions.
    pub started_legacy: bool,
}

/// The children of one parent, for one label.
struct Siblings<'q, 'a> {
    /// The queues from the place `first` on.
    queues: &'q mut [Queue<'a>],
    first: usize,
    children: &'q [usize],
    label: usize,
}

impl Siblings<'_, '_> {
    fn each(&mut self, visit: &mut dyn FnMut(&mut Share)) {
        for &child in self.children {
            self.queues
                .get_mut(child.wrapping_sub(self.first))
                .and_then(|queue| queue.share_mut(self.label))
                .map(&mut *visit);
        }
    }
}

impl Sharing<'_> {
    /// Fills in effective resources and the fractions that follow from them. Parents come before their children.
    pub fn run(&self, queues: &mut [Queue]) {
        for share in queues.first_mut().map(|root| root.shares.as_mut_slice()).unwrap_or_default() {
            share.figures.effective_min = self.sizes.of(share.label).clone();
            share.figures.effective_max = self.sizes.of(share.label).clone();
        }
        // Mixed mode knows a reservable queue only by its percentages.
        for plan in queues.iter_mut().filter(|queue| queue.role == Role::Plan && !self.is_legacy) {
            for share in &mut plan.shares {
                let of_parent =
                    |fraction: f32| Vector::Uniform(Part { measure: Measure::Percentage, amount: fraction * 100.0 });
                share.vectors = [of_parent(share.figures.capacity), of_parent(share.figures.maximum)];
            }
        }
        let (mut rest, mut first) = (queues, 0);
        while let Some((parent, later)) = rest.split_first_mut() {
            first += 1;
            for share in parent.shares.iter().filter(|_| !parent.children.is_empty()) {
                let mut siblings = Siblings { queues: later, first, children: &parent.children, label: share.label };
                if self.is_legacy {
                    self.share_legacy(&mut siblings, &share.figures, parent.parent.is_none());
                } else {
                    (0..self.limits.types.len()).for_each(|slot| self.share_mixed(&mut siblings, &share.figures, slot));
                }
            }
            for &child in parent.children.iter().filter(|_| !self.is_legacy) {
                later.get_mut(child.wrapping_sub(first)).into_iter().for_each(|child| self.derive_mixed(child, parent));
            }
            rest = later;
        }
    }

    fn share_legacy(&self, siblings: &mut Siblings, parent: &Figures, under_root: bool) {
        let (calculator, partition) = (self.limits.calculator, self.sizes.of(siblings.label));
        let (mut weights, mut asked) = (0.0f32, Amounts::default());
        siblings.each(&mut |share| {
            weights += share.weight.max(0.0);
            asked.add(&share.figures.configured_min);
        });
        let is_short = calculator.compare(&self.sizes.total, &parent.effective_min, &asked).is_lt()
            && !(under_root && partition.is_zero());
        let parent_max = if parent.configured_max.is_zero() { &parent.effective_max } else { &parent.configured_max };
        siblings.each(&mut |share| {
            let figures = &mut share.figures;
            if !share.is_bracketed {
                if weights > 1e-6 {
                    share.by_weight = share.weight / weights;
                }
                figures.multiply_out(figures.capacity.max(share.by_weight).max(0.0), Some(parent));
                figures.effective_min = partition.scaled(figures.absolute.into());
                figures.effective_max = partition.scaled(figures.absolute_maximum.into());
                return;
            }
            let (min, max) = (&figures.configured_min, &figures.configured_max);
            figures.effective_min = Amounts::from_fn(min.len(), &|slot| match asked.get(slot) {
                sum if is_short && sum != 0 => {
                    (min.get(slot) as f32 * (parent.effective_min.get(slot) as f32 / sum as f32)) as i64
                }
                _ => min.get(slot),
            });
            let is_own = !max.is_zero() && calculator.compare(partition, max, parent_max).is_le();
            figures.effective_max = if is_own { max } else { parent_max }.clone();
            share.cut = min.first_above(&figures.effective_min).map(|slot| (slot, min.get(slot)));
            derive(calculator, &self.sizes.total, figures, parent);
            figures.absolute_maximum = figures.maximum * parent.absolute_maximum;
        });
    }

    /// Serves one resource to absolute, then percentage, then weight children, each from what the earlier ones left.
    fn share_mixed(&self, siblings: &mut Siblings, parent: &Figures, slot: usize) {
        let cluster = self.sizes.of(siblings.label).get(slot) as f64;
        let (guaranteed, ceiling) = (parent.effective_min.get(slot) as f64, parent.effective_max.get(slot) as f64);
        let (mut asked, mut weights) = (0i64, 0.0);
        siblings.each(&mut |share| match share.vectors[0].get(slot) {
            Some(Part { measure: Measure::Absolute, amount }) => asked = (asked as f64 + f64::from(amount)) as i64,
            Some(Part { measure: Measure::Weight, amount }) => weights += f64::from(amount),
            _ => {}
        });
        let unit = self.limits.types.get(slot).filter(|_| slot > 0).map_or("", |custom| custom.unit.as_str());
        let scale = match units::convert(asked, "", unit) {
            Some(sum) if sum != 0 => f64::from(asked.min(guaranteed as i64) as f32 / sum as f32),
            _ => 0.0,
        };
        let mut left = guaranteed;
        for measure in [Measure::Absolute, Measure::Percentage, Measure::Weight] {
            let (pool, of_cluster) = (left, guaranteed / cluster * (left / guaranteed));
            siblings.each(&mut |share| {
                let Some(part) = share.vectors[0].get(slot).filter(|part| part.measure == measure) else { return };
                let amount = f64::from(part.amount);
                let wanted = match measure {
                    Measure::Absolute => (scale * (pool / guaranteed) * amount).floor(),
                    Measure::Percentage => (cluster * (of_cluster * amount / 100.0)).floor(),
                    Measure::Weight if amount / weights == 1.0 => pool,
                    Measure::Weight => (cluster * (of_cluster * (amount / weights)) + 0.5).floor(),
                } as i64;
                let maximum = match share.vectors[1].get(slot).unwrap_or_default() {
                    Part { measure: Measure::Percentage, amount } => {
                        cluster * (ceiling / cluster * f64::from(amount) / 100.0)
                    }
                    Part { amount, .. } => amount.into(),
                } as i64;
                let maximum = if maximum == 0 { ceiling as i64 } else { maximum.min(ceiling as i64) };
                let has_memory = slot == 0 || share.figures.effective_min.memory() != 0;
                let granted = if has_memory { wanted.min(maximum).min(left as i64) } else { 0 };
                left -= granted as f64;
                share.figures.effective_min.set(slot, granted);
                share.figures.effective_max.set(slot, maximum);
                let wanted = if measure == Measure::Absolute { amount as i64 } else { wanted };
                // Weights are rounded up and down, so the last one may be a unit short.
                if wanted > granted + i64::from(measure == Measure::Weight) {
                    share.cut.get_or_insert((slot, wanted));
                }
            });
        }
    }

    fn derive_mixed(&self, child: &mut Queue, parent: &Queue) {
        for share in &mut child.shares {
            let (partition, above) = (self.sizes.of(share.label), parent.figures(share.label));
            let is_derived = !self.started_legacy || share.vectors[0].has(Measure::Absolute);
            if is_derived && !(child.role == Role::Plan && partition.is_zero()) {
                derive(self.limits.calculator, partition, &mut share.figures, above);
            } else if !matches!(share.vectors[0], Vector::Unset) {
                share.figures.multiply_out(share.figures.capacity, Some(above));
            }
        }
    }
}

/// The fractions that a queue's effective resources make of its parent's.
fn derive(calculator: Calculator, cluster: &Amounts, figures: &mut Figures, parent: &Figures) {
    let fraction = |own: &Amounts, whole: &Amounts| {
        Some(calculator.divide(cluster, own, whole)).filter(|part| !part.is_infinite())
    };
    figures.capacity = fraction(&figures.effective_min, &parent.effective_min).unwrap_or(0.0);
    figures.maximum = fraction(&figures.effective_max, &parent.effective_max).unwrap_or(0.0);
    figures.multiply_out(figures.capacity, Some(parent));
}
