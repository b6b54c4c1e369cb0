//! What the context says about the ResourceManager that a reservation is sent to.

use super::draft::{Draft, long};
use super::examples::{SOUND, cluster};
use super::findings::Findings;
use super::planner::{Amount, LONGEST_TIME, SLOTS, Scale, Terms};
use super::refusals::NOT_KNOWN;
use crate::check::{Checker, Unit};
use crate::report::Rule;
use crate::yarn::Resource;
use crate::yarn::queues::{self, Lookup};
use crate::yarn::settings::cluster::{self, Cluster};
use crate::yarn::settings::java::{parse_long, trim};
use crate::yarn::settings::rules::SETTING_VALUE;
use crate::yarn::settings::{Amounts, Classes, Entry};
use crate::yarn::sizing::Setup;
use crate::yarn::wording::{Complaint, DAY, complaint};

const SET_IN_SITE: &str = "Set {text} to {text} in yarn-site.xml, and give that file too.";

macro_rules! system {
    ($key:literal) => {
        concat!("yarn.resourcemanager.reservation-system.", $key)
    };
}

pub const MAX_PERIODICITY: &str = system!("max-periodicity");
/// In both, the default comes first.
const AGENTS: Classes = Classes {
    words: &[],
    package: "org.apache.hadoop.yarn.server.resourcemanager.reservation.planning.",
    names: &["AlignedPlannerWithGreedy", "GreedyReservationAgent"],
};
const POLICIES: Classes = Classes {
    words: &[],
    package: "org.apache.hadoop.yarn.server.resourcemanager.reservation.",
    names: &["CapacityOverTimePolicy", "NoOverCommitPolicy"],
};

pub const DISABLED: Rule = Rule {
    id: "yarn/reservations-disabled",
    summary: "The settings leave the reservation system off.",
    explanation: "It is off by default, and the ResourceManager then refuses every reservation.",
    upstream: "Hadoop 3.5 ClientRMService",
    bad: SOUND.given(r#"{"settings": {}}"#),
    good: SOUND.given(cluster!()),
};

pub const QUEUE: Rule = Rule {
    id: "yarn/reservation-queue",
    summary: "A reservation does not name a reservable queue.",
    explanation: "It needs the path, or the unambiguous short name, of a leaf queue whose reservable setting is true.",
    upstream: "Hadoop 3.5 ReservationInputValidator",
    bad: SOUND.given(
        r#"{"settings": {"yarn.resourcemanager.reservation-system.enable": "true",
  "yarn.scheduler.capacity.root.queues": "etl", "yarn.scheduler.capacity.root.etl.capacity": "100"}}"#,
    ),
    good: SOUND.given(cluster!()),
};

pub(super) struct Venue<'a> {
    pub setup: &'a Setup<'a>,
    /// The beginning of time, if it is not given.
    pub now: i64,
    pub cluster: Option<Cluster>,
    pub step: i64,
    pub longest_period: i64,
    pub forwards: bool,
}

impl<'a> Venue<'a> {
    pub fn read(setup: &'a Setup<'a>, cx: &mut Checker) -> Self {
        let settings = setup.settings;
        let now = cx.context("now").and_then(|now| long(now, Unit::Instant, cx));
        if now.is_none() {
            cx.skip("now");
        }
        let longest_period =
            Some(settings.long(cx, settings.entry(MAX_PERIODICITY), DAY)).filter(|&period| period > 0).unwrap_or(DAY);
        let (step, forwards) = (step(setup, cx), settings.boolean(system!("favor-early-allocation"), true));
        Self { setup, now: now.unwrap_or(i64::MIN), cluster: cluster::from_context(cx), step, longest_period, forwards }
    }

    pub fn check_enabled(&self, cx: &mut Checker) {
        if self.setup.binds && !self.setup.settings.boolean(system!("enable"), false) {
            const MESSAGE: &str = "The reservation system is off, so every reservation is refused.";
            self.setup.ask_for(system!("enable"), "true", complaint!(DISABLED, Rejects, MESSAGE, SET_IN_SITE), cx);
        }
    }
    pub fn amount(&self, resource: &Resource) -> Amount {
        Amount::from_fn(&|slot| self.setup.limits.amount(resource, slot))
    }
    pub fn largest_container(&self) -> Amount {
        Amount::from_fn(&|slot| self.setup.limits.maximum.get(slot))
    }
    pub fn resource(&self, amount: &Amount) -> Resource {
        match amount.0 {
            [memory, v_cores, 0, 0] => Resource::new(memory, v_cores.min(i32::MAX.into()) as i32),
            _ => self.setup.limits.resource(&Amounts::from_fn(SLOTS, &|slot| amount.get(slot))),
        }
    }

    /// The terms of a plan that has the whole cluster, and no limit that a setting could lift.
    pub fn open_terms(&self, period: i64) -> Terms {
        let (limits, unlimited) = (&self.setup.limits, Amount([i64::MAX; SLOTS]));
        let capacity = self.cluster.as_ref().map_or(Amount::ZERO, |cluster| self.amount(&cluster.total));
        let fits_default = self.setup.binds || period <= 0 || self.longest_period % period == 0;
        Terms {
            scale: Scale { calculator: limits.calculator, capacity, types: limits.types.len().min(SLOTS) },
            largest_container: unlimited,
            step: self.step,
            longest_period: if fits_default { self.longest_period } else { period }.min(LONGEST_TIME),
            forwards: self.forwards,
            smoothness: Some(10),
            at_once: unlimited,
            average: unlimited,
            window: 0,
        }
    }

    /// Narrows the terms to those of the reservation's queue, and gives its path. `None` if it has no plan here.
    pub fn narrow<'n>(
        &self,
        terms: &mut Terms,
        name: &str,
        draft: &Draft<'n>,
        findings: &mut Findings<'n>,
        cx: &mut Checker,
    ) -> Option<String> {
        let Setup { settings, limits, .. } = self.setup;
        let mut complain = |complaint: &Complaint, texts: &[&str]| {
            findings.add(draft.node, "queue", complaint, &[], texts);
            None
        };
        const NOT_RESERVABLE: &Complaint = complaint!(
            QUEUE,
            Rejects,
            "The queue {quoted} is not reservable.",
            "Name a leaf queue whose reservable setting is true."
        );
        let queue = match queues::resolve(cx, settings, limits, self.cluster.as_ref(), name) {
            Lookup::Broken => return None,
            _ if name.is_empty() => return complain(NOT_KNOWN, &["a list does not name its queue"]),
            Lookup::Found(queue) if queue.is_reservable => queue,
            Lookup::Found(_) => return complain(NOT_RESERVABLE, &[name]),
            Lookup::Missing { nearest: Some(meant) } => {
                complain(
                    complaint!(QUEUE, Rejects, "There is no queue {quoted}.", "Did you mean {text}?"),
                    &[name, &meant],
                );
                findings.fix(draft.node.put("queue", meant.as_str()).offered(["Change to ", &meant].concat()));
                return None;
            }
            _ => {
                const HELP: &str =
                    "Give its full path, and have the keys of capacity-scheduler.xml among the settings.";
                return complain(
                    complaint!(QUEUE, Rejects, "The settings have no one queue called {quoted}.", HELP),
                    &[name],
                );
            }
        };
        let (errors, [agent, policy, at_once, average, window]) = (cx.errors(), queue.plan_keys);
        let class = |entry: Option<&Entry>, classes: &Classes| match entry {
            Some(entry) => classes.find(settings, entry, entry.text()?),
            None => Some(0),
        };
        let (agent, policy) = (class(agent, &AGENTS), class(policy, &POLICIES));
        settings.flush(cx);
        terms.scale.capacity = terms.scale.capacity.scaled(queue.absolute_capacity.into());
        terms.largest_container = self.largest_container();
        if agent? != 0 {
            terms.smoothness = None;
        } else if let Some(entry) = settings.entry(system!("smoothness-factor")) {
            terms.smoothness = settings.whole(entry, i32::MAX.into()).map(|factor| factor as i32);
            settings.flush(cx);
        }
        let has_quota = policy? == 0;
        if has_quota {
            for (limit, entry) in [(&mut terms.at_once, at_once), (&mut terms.average, average)] {
                let percent = entry.and_then(|entry| settings.fractional(entry)).unwrap_or(100.0);
                *limit = terms.scale.capacity.scaled((percent / 100.0).into());
                settings.flush(cx);
            }
            terms.window = settings.long(cx, window, DAY);
        }
        if terms.smoothness == Some(0) || (has_quota && !(1..=LONGEST_TIME).contains(&terms.window)) {
            return complain(NOT_KNOWN, &["the smoothness-factor or the queue's reservation-window is out of range"]);
        }
        if limits.types.len() > SLOTS {
            return complain(NOT_KNOWN, &["more than two custom resource types are declared"]);
        }
        (cx.errors() == errors).then_some(queue.path)
    }
}

/// The plan's step, which may carry a unit.
fn step(setup: &Setup, cx: &mut Checker) -> i64 {
    const KEY: &str = system!("planfollower.time-step");
    const UNITS: &[(&str, f64)] =
        &[("ns", 1e-6), ("us", 1e-3), ("ms", 1.0), ("s", 1e3), ("m", 6e4), ("h", 36e5), ("d", 864e5), ("", 1.0)];
    let written = trim(setup.settings.text(KEY).unwrap_or("1000"));
    for (unit, length) in UNITS {
        if let Some((number, suffix)) = written.split_at_checked(written.len().wrapping_sub(unit.len()))
            && suffix.eq_ignore_ascii_case(unit)
            && let Some(step @ (..=-1 | 1..)) = parse_long(number).map(|number| (number as f64 * length) as i64)
        {
            return if step < 0 { 1000 } else { step.min(LONGEST_TIME) };
        }
    }
    const MESSAGE: &str = "The plan's step must be a time of at least 1 ms, such as 1000 or 5s.";
    setup.ask_for(KEY, "1000", complaint!(SETTING_VALUE, Rejects, MESSAGE, SET_IN_SITE), cx);
    1000
}
