//! What every check of a scheduler configuration works with.

use super::arithmetic::Sizes;
use super::index::{Index, Scope};
use super::keys::Key;
use super::model::Queue;
use crate::report::{Effect, Problem};
use crate::tape::limits::{LIMIT, MAX_ITEMS};
use crate::yarn::settings::cluster::Cluster;
use crate::yarn::settings::{Amounts, Entry, Limits, Settings, add_help};
use crate::yarn::wording::{Complaint, complaint};
use std::cell::Cell;

pub(super) struct Judge<'a> {
    pub settings: &'a Settings<'a>,
    pub index: &'a Index<'a>,
    pub global: &'a Scope<'a>,
    pub limits: &'a Limits,
    pub sizes: Sizes,
    pub is_legacy: bool,
    pub is_refresh: bool,
    /// Whether `settings` was given, so that Hadoop's defaults for yarn-site.xml bind.
    pub defaults_bind: bool,
    /// A default was tripped that only `settings` could confirm.
    pub wants_settings: Cell<bool>,
    steps: Cell<usize>,
}

impl<'a> Judge<'a> {
    pub fn new(
        settings: &'a Settings<'a>,
        index: &'a Index<'a>,
        limits: &'a Limits,
        cluster: Option<&Cluster>,
    ) -> Self {
        let global = index.scope("");
        let is_legacy = global.flag(Key::Legacy).unwrap_or(true);
        let (wants_settings, steps) = Default::default();
        Self {
            settings,
            index,
            global,
            limits,
            sizes: Sizes::new(cluster, &index.labels, limits),
            is_legacy,
            is_refresh: false,
            defaults_bind: true,
            wants_settings,
            steps,
        }
    }

    /// Reports a problem that rests on more than the value of `entry`, and so on anything that could not be read.
    pub fn report(&self, entry: Option<&Entry>, problem: Problem) {
        match problem.effect {
            Effect::Rejects if self.index.is_uncertain => {
                self.settings.report_on(entry, Settings::unconfirmed(problem))
            }
            _ if self.index.is_uncertain => {}
            _ => self.settings.report_on(entry, problem),
        }
    }

    /// As `report`, unless the entry has a problem already.
    pub fn report_once(&self, entry: Option<&Entry>, problem: Problem) {
        if !entry.is_some_and(Entry::is_reported) {
            self.report(entry, problem);
        }
    }

    /// As `report`, for a refusal that rests on yarn-site.xml. Without the settings it is a warning.
    pub fn report_by_default(&self, entry: Option<&Entry>, mut problem: Problem) {
        if !self.defaults_bind {
            self.wants_settings.set(true);
            add_help(&mut problem, " This assumes Hadoop's defaults: give yarn-site.xml as the settings to be sure.");
            problem = problem.with_effect(Effect::Unknown);
        }
        self.report(entry, problem);
    }

    /// Counts work. False once the configuration has proved too large, which is reported.
    pub fn spend(&self, steps: usize) -> bool {
        let before = self.steps.replace(self.steps.get().saturating_add(steps));
        if before <= MAX_ITEMS && self.is_spent() {
            const MESSAGE: &str = "Queues times labels and resource types, or times user weights, come to more than the limit of 1,000,000.";
            self.settings.report_on(
                None,
                complaint!(LIMIT, Rejects, MESSAGE, "Check one branch of the tree at a time.").about(&[]),
            );
        }
        !self.is_spent()
    }

    pub fn is_spent(&self) -> bool {
        self.steps.get() > MAX_ITEMS
    }

    /// Whether `amounts` is more than a `limit` that is set. At start-up no node has registered yet.
    pub fn exceeds(&self, cluster: &[i64], amounts: &Amounts, limit: &Amounts) -> bool {
        let cluster = if self.is_refresh { cluster } else { &[] };
        !limit.is_zero()
            && !self.limits.is_calculator_foreign
            && self.limits.calculator.compare(cluster, amounts, limit).is_gt()
    }

    /// A problem that names a share, and the first resource in which `amounts` is above `limit`, in each of them.
    pub fn excess(
        &self,
        complaint: &Complaint,
        path: &str,
        label: usize,
        amounts: &Amounts,
        limit: &Amounts,
    ) -> Problem {
        let slot = amounts.first_above(limit).unwrap_or(0);
        complaint.in_unit(&[path, self.label(label)], &[amounts.get(slot), limit.get(slot)], self.limits.unit(slot))
    }

    /// A problem whose only texts are a share.
    pub fn on_share(&self, complaint: &Complaint, queue: &Queue, label: usize, floats: &[f32]) -> Problem {
        complaint.measuring(&[&queue.path, self.label(label)], floats)
    }
    pub fn label(&self, label: usize) -> &'a str {
        self.index.labels.resolve(label)
    }

    /// Where to point at a queue: its capacity, or else the list that names it.
    pub fn anchor(&self, queues: &[Queue<'a>], queue: &Queue<'a>) -> Option<&'a Entry<'a>> {
        queue
            .get(Key::Capacity)
            .or_else(|| queue.parent.and_then(|parent| queues.get(parent)).unwrap_or(queue).get(Key::Queues))
    }
}
