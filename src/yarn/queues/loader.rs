//! What every step of loading a scheduler configuration works with.

use super::arithmetic::Sizes;
use super::index::{Index, Scope};
use super::keys::Key;
use super::model::Queue;
use crate::check::Checker;
use crate::report::{Effect, Problem};
use crate::tape::limits::{LIMIT, MAX_ITEMS};
use crate::yarn::settings::cluster::Cluster;
use crate::yarn::settings::{Amounts, Entry, Limits, Settings, unconfirmed, with_more_help};
use crate::yarn::wording::{Amount, QueueOnLabel};

/// A guess at what was meant is a search among all names or queues, so only the first problems get one.
const MOST_GUESSES: usize = 100;

pub(super) struct Loader<'a> {
    /// Its own, so that the problems can be put in order before they are reported.
    pub cx: Checker<'a>,
    pub settings: &'a Settings<'a>,
    pub index: &'a Index<'a>,
    pub global: &'a Scope<'a>,
    pub limits: &'a Limits,
    pub sizes: Sizes,
    pub is_legacy: bool,
    pub is_refresh: bool,
    /// Whether yarn-site.xml was given, so that Hadoop's defaults for it bind.
    pub defaults_bind: bool,
    /// A default was tripped that only yarn-site.xml could confirm.
    pub wants_settings: bool,
    /// The input is yarn-site.xml by itself, so the stock queue stands in for those of the cluster.
    pub assumes_queues: bool,
    steps: usize,
    guesses: usize,
}

impl<'a> Loader<'a> {
    pub fn new(
        cx: Checker<'a>,
        settings: &'a Settings<'a>,
        index: &'a Index<'a>,
        limits: &'a Limits,
        cluster: Option<&Cluster>,
    ) -> Self {
        let global = index.scope("");
        Self {
            cx,
            settings,
            index,
            global,
            limits,
            sizes: cluster.map(|cluster| Sizes::new(cluster, index, limits)).unwrap_or_default(),
            is_legacy: global.flag(Key::Legacy).unwrap_or(true),
            is_refresh: false,
            defaults_bind: true,
            wants_settings: false,
            assumes_queues: false,
            steps: 0,
            guesses: 0,
        }
    }

    pub fn has_error(&self) -> bool {
        self.cx.errors() > 0
    }

    /// The problems so far: errors first, and otherwise in the order of the text.
    pub fn take_problems(&mut self) -> Vec<Problem> {
        let fresh = self.cx.aside();
        let mut problems = std::mem::replace(&mut self.cx, fresh).finish().problems;
        self.settings.sort(&mut problems);
        problems
    }

    /// Reports a problem that rests on more than the value of `entry`, and so on anything that could not be read.
    pub fn report(&mut self, entry: Option<&Entry>, problem: Problem) {
        if !self.index.is_uncertain {
            self.settings.report_on(&mut self.cx, entry, problem);
        } else if problem.effect == Effect::Rejects {
            self.settings.report_on(&mut self.cx, entry, unconfirmed(problem));
        }
    }

    /// As `report`, unless the entry has a problem already.
    pub fn report_once(&mut self, entry: Option<&Entry>, problem: Problem) {
        if !entry.is_some_and(Entry::is_reported) {
            self.report(entry, problem);
        }
    }

    /// As `report`, for a refusal that rests on yarn-site.xml. Without that file it is a warning.
    pub fn report_by_default(&mut self, entry: Option<&Entry>, problem: Problem) {
        if self.defaults_bind {
            return self.report(entry, problem);
        }
        self.wants_settings = true;
        let more = "This assumes Hadoop's defaults: give yarn-site.xml as the settings to be sure.";
        self.report(entry, with_more_help(problem, more).with_effect(Effect::Unknown));
    }

    /// Counts work. False once the configuration has proved too large, which is reported.
    pub fn spend(&mut self, steps: usize) -> bool {
        let was_spent = self.is_spent();
        self.steps = self.steps.saturating_add(steps);
        if self.is_spent() && !was_spent {
            let message = "Queues times labels and resource types, or times user weights, come to more than the limit \
                of 1,000,000.";
            let problem = LIMIT.problem(Effect::Rejects, message, "Check one branch of the tree at a time.");
            self.settings.report_on(&mut self.cx, None, problem);
        }
        !self.is_spent()
    }

    pub fn is_spent(&self) -> bool {
        self.steps > MAX_ITEMS
    }

    pub fn may_guess(&mut self) -> bool {
        self.guesses += 1;
        self.guesses <= MOST_GUESSES
    }

    /// Whether `amounts` is more than a `limit` that is set. At start-up no node has registered yet.
    pub fn exceeds(&self, cluster: &[i64], amounts: &Amounts, limit: &Amounts) -> bool {
        let cluster = if self.is_refresh { cluster } else { &[] };
        !limit.is_zero()
            && !self.limits.is_calculator_foreign
            && self.limits.calculator.compare(cluster, amounts, limit).is_gt()
    }

    /// What each of the two has of the first resource in which `amounts` is above `limit`.
    pub fn excess(&self, amounts: &Amounts, limit: &Amounts) -> (Amount<'a>, Amount<'a>) {
        let slot = amounts.first_above(limit).unwrap_or(0);
        let unit = self.limits.unit(slot);
        (Amount(amounts.get(slot), unit), Amount(limit.get(slot), unit))
    }

    pub fn on_label<'q>(&self, queue: &'q Queue, label: usize) -> QueueOnLabel<'q>
    where
        'a: 'q,
    {
        QueueOnLabel(&queue.path, self.index.label(label))
    }
}
