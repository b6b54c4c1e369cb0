//! Hadoop's two ways of saying which of two resources is the greater.

use std::cmp::Ordering;

use super::amounts::slot_of;

/// The resource calculator that a scheduler uses.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Calculator {
    /// Sees memory only.
    #[default]
    Default,
    /// Goes by the largest share of the cluster in any resource.
    Dominant,
}

impl Calculator {
    pub fn compare(self, cluster: &[i64], a: &[i64], b: &[i64]) -> Ordering {
        if self == Self::Default {
            return slot_of(a, 0).cmp(&slot_of(b, 0));
        }
        if cluster.iter().all(|&total| total == 0) {
            let exceeds = |x, y| (0..a.len().max(b.len())).any(|slot| slot_of(x, slot) > slot_of(y, slot));
            return exceeds(a, b).cmp(&exceeds(b, a));
        }
        // Walks down the shares of both, largest first, with no allocation: the planner calls this in its loops.
        let mut ceiling = f64::INFINITY;
        loop {
            let (first, second) = (largest_share(cluster, a, ceiling), largest_share(cluster, b, ceiling));
            if first != second || first.1 == 0 {
                return first.partial_cmp(&second).unwrap_or(Ordering::Equal);
            }
            ceiling = first.0;
        }
    }

    /// How many times `b` goes into `a`. The dominant calculator gives NaN on an empty cluster.
    pub fn divide(self, cluster: &[i64], a: &[i64], b: &[i64]) -> f32 {
        let dominant = |amounts| largest_share(cluster, amounts, f64::INFINITY).0.max(0.0);
        match self {
            Self::Default => self.ratio(a, b),
            Self::Dominant => (dominant(a) / dominant(b)) as f32,
        }
    }

    /// The largest ratio of `a` to `b` among the resources that this calculator sees.
    pub fn ratio(self, a: &[i64], b: &[i64]) -> f32 {
        if self == Self::Default {
            return ratio_in(0, a, b);
        }
        (0..a.len()).map(|slot| ratio_in(slot, a, b)).fold(0.0, f32::max)
    }
}

fn ratio_in(slot: usize, a: &[i64], b: &[i64]) -> f32 {
    match (slot_of(a, slot), slot_of(b, slot)) {
        (0, 0) => 0.0,
        (a, b) => a as f32 / b as f32,
    }
}

/// The largest share below `ceiling` among the resources that the cluster has, and how many resources are at it.
fn largest_share(cluster: &[i64], amounts: &[i64], ceiling: f64) -> (f64, usize) {
    let mut largest = (f64::NEG_INFINITY, 0);
    for (slot, &total) in cluster.iter().enumerate() {
        let share = slot_of(amounts, slot) as f64 / total as f64;
        if total != 0 && share < ceiling && share >= largest.0 {
            largest = (share, if share == largest.0 { largest.1 + 1 } else { 1 });
        }
    }
    largest
}

#[cfg(test)]
mod tests {
    use super::Calculator::{Default, Dominant};
    use std::cmp::Ordering::{Equal, Greater, Less};

    #[test]
    fn the_dominant_share_decides_and_then_the_next() {
        let cluster = [1000, 10];
        assert_eq!(Dominant.compare(&cluster, &[500, 1], &[100, 6]), Less);
        assert_eq!(Default.compare(&cluster, &[500, 1], &[100, 6]), Greater);
        assert_eq!(Dominant.compare(&cluster, &[500, 5], &[400, 5]), Greater);
        assert_eq!(Dominant.compare(&cluster, &[500, 1], &[100, 5]), Equal);
    }

    #[test]
    fn an_empty_cluster_calls_a_mixed_result_a_tie() {
        assert_eq!(Dominant.compare(&[], &[500, 1], &[100, 6]), Equal);
        assert_eq!(Dominant.compare(&[0, 0], &[500, 6], &[100, 6]), Greater);
        assert!(Dominant.divide(&[0, 0], &[1, 1], &[2, 2]).is_nan());
    }
}
