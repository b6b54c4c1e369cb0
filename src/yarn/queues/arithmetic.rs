//! Shares the cluster out among the queues. Each step rounds as Hadoop's does, so the order of operations matters.

use super::index::Index;
use super::model::{Figures, Queue, Role, Share};
use super::vector::{Measure, Part, Vector};
use crate::yarn::settings::cluster::Cluster;
use crate::yarn::settings::{Amounts, Calculator, Limits, units};
use rustc_hash::FxHashMap;

/// What the nodes hold.
#[derive(Default)]
pub(super) struct Sizes {
    /// Over all labels.
    pub total: Amounts,
    by_label: Vec<Amounts>,
}

impl Sizes {
    pub fn new(cluster: &Cluster, index: &Index, limits: &Limits) -> Self {
        let labelled = cluster.partitions.iter().map(|(label, size)| (label.as_str(), size));
        // The last size that is given for a label counts.
        let sizes: FxHashMap<_, _> = std::iter::once(("", &cluster.total)).chain(labelled).collect();
        let mut total = Amounts::default();
        for size in sizes.values() {
            total.add(&limits.amounts(size));
        }
        let size_of = |label| sizes.get(label).map(|size| limits.amounts(size)).unwrap_or_default();
        Self { total, by_label: index.labels.iter().map(size_of).collect() }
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
    queues: &'q mut [Queue<'a>],
    children: &'q [usize],
    label: usize,
}

impl Siblings<'_, '_> {
    fn each(&mut self, mut visit: impl FnMut(&mut Share)) {
        for &child in self.children {
            if let Some(share) = self.queues.get_mut(child).and_then(|queue| queue.share_mut(self.label)) {
                visit(share);
            }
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
                share.capacity_vector = of_parent(share.figures.capacity);
                share.maximum_vector = of_parent(share.figures.maximum);
            }
        }
        for parent in 0..queues.len() {
            self.share_among_children(queues, parent);
        }
    }

    fn share_among_children(&self, queues: &mut [Queue], id: usize) {
        let Some(parent) = queues.get(id).filter(|parent| !parent.children.is_empty()) else { return };
        let (children, is_root) = (parent.children.clone(), parent.parent.is_none());
        let shares: Vec<_> = parent.shares.iter().map(|share| (share.label, share.figures.clone())).collect();
        for (label, figures) in shares {
            let mut siblings = Siblings { queues, children: &children, label };
            if self.is_legacy {
                self.share_legacy(&mut siblings, &figures, is_root);
            } else {
                for slot in 0..self.limits.types.len() {
                    self.share_mixed(&mut siblings, &figures, slot);
                }
            }
        }
        for &child in children.iter().filter(|_| !self.is_legacy) {
            if let Ok([parent, child]) = queues.get_disjoint_mut([id, child]) {
                self.derive_mixed(child, parent);
            }
        }
    }

    fn share_legacy(&self, siblings: &mut Siblings, parent: &Figures, under_root: bool) {
        let (calculator, partition) = (self.limits.calculator, self.sizes.of(siblings.label));
        let (mut weights, mut asked) = (0.0f32, Amounts::default());
        siblings.each(|share| {
            weights += share.weight.unwrap_or(0.0);
            asked.add(&share.figures.configured_min);
        });
        let is_short = calculator.compare(&self.sizes.total, &parent.effective_min, &asked).is_lt()
            && !(under_root && partition.is_zero());
        let parent_max = if parent.configured_max.is_zero() { &parent.effective_max } else { &parent.configured_max };
        siblings.each(|share| {
            let figures = &mut share.figures;
            if !share.is_bracketed {
                if weights > 1e-6 {
                    share.by_weight = share.weight.unwrap_or(0.0) / weights;
                }
                figures.multiply_out(figures.capacity.max(share.by_weight).max(0.0), Some(parent));
                figures.effective_min = partition.scaled(figures.absolute.into());
                figures.effective_max = partition.scaled(figures.absolute_maximum.into());
                return;
            }
            let (min, max) = (&figures.configured_min, &figures.configured_max);
            figures.effective_min = min.map(|slot, amount| match asked.get(slot) {
                sum if is_short && sum != 0 => {
                    (amount as f32 * (parent.effective_min.get(slot) as f32 / sum as f32)) as i64
                }
                _ => amount,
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
        siblings.each(|share| match share.capacity_vector.get(slot) {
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
            siblings.each(|share| {
                let Some(part) = share.capacity_vector.get(slot).filter(|part| part.measure == measure) else { return };
                let amount = f64::from(part.amount);
                let wanted = match measure {
                    Measure::Absolute => (scale * (pool / guaranteed) * amount).floor(),
                    Measure::Percentage => (cluster * (of_cluster * amount / 100.0)).floor(),
                    Measure::Weight if amount / weights == 1.0 => pool,
                    Measure::Weight => (cluster * (of_cluster * (amount / weights)) + 0.5).floor(),
                } as i64;
                let maximum = match share.maximum_vector.get(slot).unwrap_or_default() {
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
            let is_derived = !self.started_legacy || share.capacity_vector.has(Measure::Absolute);
            if is_derived && !(child.role == Role::Plan && partition.is_zero()) {
                derive(self.limits.calculator, partition, &mut share.figures, above);
            } else if !matches!(share.capacity_vector, Vector::Unset) {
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
