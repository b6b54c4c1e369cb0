//! What the context says about the ResourceManager that a reservation is sent to.

use super::examples::{SOUND, cluster};
use super::planner::{LONGEST_TIME, PlanSettings, Resources, SLOTS, Scale};
use crate::check::{Checker, Unit};
use crate::report::{Effect, Rule};
use crate::yarn::model::Resource;
use crate::yarn::settings::Amounts;
use crate::yarn::settings::cluster::{self, Cluster};
use crate::yarn::settings::families::RESERVATIONS_ENABLED;
use crate::yarn::settings::java::{parse_long, trim};
use crate::yarn::settings::rules::SETTING_VALUE;
use crate::yarn::setup::Setup;
use crate::yarn::wording::{DAY, SECOND, UtcOffset};

const FAVOR_EARLY: &str = "yarn.resourcemanager.reservation-system.favor-early-allocation";
const TIME_STEP: &str = "yarn.resourcemanager.reservation-system.planfollower.time-step";
pub const MAX_PERIODICITY: &str = "yarn.resourcemanager.reservation-system.max-periodicity";

pub const DISABLED: Rule = Rule {
    id: "yarn/reservations-disabled",
    summary: "The settings leave the reservation system off.",
    explanation: "It is off by default, and the ResourceManager then refuses every reservation.",
    upstream: "Hadoop 3.5 ClientRMService",
    bad: SOUND.given(r#"{"settings": {}}"#),
    good: SOUND.given(cluster!()),
};

pub(super) struct ResourceManager<'a> {
    pub setup: &'a Setup<'a>,
    /// The beginning of time, if it is not given.
    pub now: i64,
    /// Of the clock by which messages tell the time.
    pub offset: UtcOffset,
    pub cluster: Option<Cluster>,
    /// Of the nodes that have no label. `None` if the cluster is only a total.
    node_sizes: Option<Vec<Resources>>,
    pub step: i64,
    pub longest_period: i64,
    /// Whether the planner favours early allocations.
    pub forwards: bool,
}

impl<'a> ResourceManager<'a> {
    pub fn read(setup: &'a Setup<'a>, cx: &mut Checker) -> Self {
        let settings = &setup.settings;
        let now = cx.context("now").and_then(|now| cx.long(now, Unit::Instant));
        if now.is_none() {
            cx.skip("now");
        }
        let longest_period = settings.entry(MAX_PERIODICITY).and_then(|entry| entry.long(cx));
        let (step, cluster) = (read_step(setup, cx), cluster::from_context(cx));
        let node_sizes = cluster.as_ref().and_then(|cluster| cluster.nodes.as_ref()).map(|groups| {
            let unlabelled = groups.iter().filter(|group| group.label.is_empty());
            unlabelled.map(|group| Resources::from_fn(|slot| setup.limits.amount(&group.size, slot))).collect()
        });
        Self {
            setup,
            now: now.unwrap_or(i64::MIN),
            offset: UtcOffset(cx.context("utcOffset").and_then(|minutes| cx.int(minutes)).unwrap_or(0)),
            cluster,
            node_sizes,
            step,
            longest_period: longest_period.filter(|&period| period > 0).unwrap_or(DAY),
            forwards: settings.boolean(FAVOR_EARLY, true),
        }
    }

    pub fn check_enabled(&self, cx: &mut Checker) {
        if self.setup.binds && !self.setup.settings.boolean(RESERVATIONS_ENABLED, false) {
            let message = "The reservation system is off, so every reservation is refused.";
            let problem = DISABLED.problem(Effect::Rejects, message, set_in_site(RESERVATIONS_ENABLED, "true"));
            self.setup.ask_for(RESERVATIONS_ENABLED, "true", problem, cx);
        }
    }

    pub fn by_slot(&self, resource: &Resource) -> Resources {
        Resources::from_fn(|slot| self.setup.limits.amount(resource, slot))
    }

    pub fn by_name(&self, resources: &Resources) -> Resource {
        match resources.0 {
            // A declared type of which there is none is left out of the outcome.
            [memory, v_cores, 0, 0] => Resource::new(memory, v_cores.min(i32::MAX.into()) as i32),
            slots => self.setup.limits.resource(&Amounts(slots.into())),
        }
    }

    pub fn maximum_allocation(&self) -> Resources {
        Resources::from_fn(|slot| self.setup.limits.maximum.get(slot))
    }

    /// Whether an application that uses the reservation can be given containers of this size.
    pub fn grants(&self, size: &Resource) -> bool {
        let asked = self.by_slot(size);
        self.setup.declares(size)
            && asked.excess_over(&self.maximum_allocation()).is_none()
            && !self.fits_no_node(&asked)
    }

    /// True if the nodes are known, and each that has no label is too small for this container.
    pub fn fits_no_node(&self, container: &Resources) -> bool {
        self.node_sizes.as_ref().is_some_and(|sizes| sizes.iter().all(|size| container.excess_over(size).is_some()))
    }

    /// The settings of a plan that has the whole cluster, takes this period, and has no limit that a key could lift.
    pub fn whole_cluster_plan(&self, period: i64) -> PlanSettings {
        let (limits, unlimited) = (&self.setup.limits, Resources([i64::MAX; SLOTS]));
        let capacity = self.cluster.as_ref().map_or(Resources::ZERO, |cluster| self.by_slot(&cluster.total));
        let keeps_longest_period = self.setup.binds || period == 0 || self.longest_period % period == 0;
        let longest_period = if keeps_longest_period { self.longest_period } else { period };
        PlanSettings {
            scale: Scale { calculator: limits.calculator, capacity, types: limits.types.len().min(SLOTS) },
            largest_container: unlimited,
            step: self.step,
            longest_period: longest_period.min(LONGEST_TIME),
            forwards: self.forwards,
            smoothness: Some(10),
            at_once: unlimited,
            average: unlimited,
            window: 0,
        }
    }
}

/// The plan's step. One below 0 stands for the default.
fn read_step(setup: &Setup, cx: &mut Checker) -> i64 {
    match setup.settings.text(TIME_STEP).map_or(Some(SECOND), milliseconds) {
        Some(step @ 1..) => step.min(LONGEST_TIME),
        Some(..0) => SECOND,
        Some(0) | None => {
            let message = "The plan's step must be a time of at least 1 ms, such as 1000 or 5s.";
            let problem = SETTING_VALUE.problem(Effect::Rejects, message, set_in_site(TIME_STEP, "1000"));
            setup.ask_for(TIME_STEP, "1000", problem, cx);
            SECOND
        }
    }
}

/// A time that may carry a unit, as `Configuration.getTimeDuration` reads it.
fn milliseconds(text: &str) -> Option<i64> {
    const UNITS: [(&str, f64); 8] =
        [("ns", 1e-6), ("us", 1e-3), ("ms", 1.0), ("s", 1e3), ("m", 6e4), ("h", 36e5), ("d", 864e5), ("", 1.0)];
    let text = trim(text).to_ascii_lowercase();
    UNITS.iter().find_map(|(unit, length)| Some((parse_long(text.strip_suffix(unit)?)? as f64 * length) as i64))
}

fn set_in_site(key: &str, value: &str) -> String {
    format!("Set {key} to {value} in yarn-site.xml, and give that file too.")
}
