//! A user whom the settings give less than the others. Who submits is not known, so it may be that one.

use super::capacity::{NodePool, QueueLimits};
use crate::report::wording::Named;
use crate::report::{Effect, Problem, Rule};
use crate::yarn::queues::{Hierarchy, LoadedQueue};
use crate::yarn::settings::Amounts;

pub(crate) struct RestrictedUser {
    key: String,
    /// `None` if they may run nothing.
    limits: Option<QueueLimits>,
}

impl RestrictedUser {
    pub fn of(pool: &NodePool, queues: &Hierarchy, leaf: &LoadedQueue) -> Option<Self> {
        if let Some(key) = &queues.barring_key {
            return Some(Self { key: key.clone(), limits: None });
        }
        let weights = queues.lineage(leaf).filter_map(|queue| queue.least_weight.as_ref());
        let (weight, key) = weights.filter(|(weight, _)| *weight < 1.0).min_by(|a, b| a.0.total_cmp(&b.0))?;
        Some(Self { key: key.clone(), limits: Some(QueueLimits::new(pool, queues, leaf).weighted(*weight, pool)) })
    }

    /// A problem under `rule`, unless this user too gets all that is `asked`.
    pub fn doubt(
        &self,
        rule: &Rule,
        pool: &NodePool,
        master: Option<&Amounts>,
        container: &Amounts,
        asked: i64,
    ) -> Option<Problem> {
        if self.limits.as_ref().is_some_and(|limits| pool.count(limits, master, container, asked).least >= asked) {
            return None;
        }
        let message = format!(
            "{} leaves that user less than this asks for, and it is not known who submits it.",
            Named(&self.key)
        );
        Some(rule.problem(Effect::Unknown, message, "For any other user, check it without that key."))
    }
}
