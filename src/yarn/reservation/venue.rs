//! What the context says about the ResourceManager that a reservation is sent to.

use super::examples::{SOUND, cluster};
use super::planner::{Amount, LONGEST_TIME, Quota, SLOTS, Scale, Terms};
use super::wording::DAY;
use crate::check::{Checker, Unit};
use crate::report::wording::{listing, quoted};
use crate::report::{Effect, Rule};
use crate::syntax::Node;
use crate::yarn::Resource;
use crate::yarn::queues::{self, Lookup};
use crate::yarn::settings::cluster::{self, Cluster};
use crate::yarn::settings::java::{parse_long, trim};
use crate::yarn::settings::rules::SETTING_VALUE;
use crate::yarn::settings::{Amounts, Classes, Limits, Settings};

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
    pub now: Option<i64>,
    /// Without settings, Hadoop's defaults only warn.
    settings: Option<&'a Settings<'a>>,
    pub cluster: Option<Cluster>,
    pub limits: Limits,
    pub step: i64,
    pub longest_period: i64,
    pub forwards: bool,
    /// False when the context is unreadable, incomplete, or describes a ResourceManager that takes no reservations.
    pub is_sound: bool,
}

/// Why a queue has no plan here.
pub(super) enum NoPlan {
    Reported,
    Unknown(&'static str),
}

impl<'a> Venue<'a> {
    pub fn open(settings: Option<&'a Settings<'a>>, cx: &mut Checker) -> Self {
        let (errors, defaults) = (cx.errors(), Settings::default());
        let keys = settings.unwrap_or(&defaults);
        let now = cx.context("now").and_then(|now| cx.long(now, Unit::Instant));
        for key in ["now", "settings"] {
            if cx.context(key).is_none() {
                cx.skip(key);
            }
        }
        let (cluster, limits) = (cluster::from_context(cx), Limits::read(cx, keys));
        let longest_period = Some(keys.long(cx, MAX_PERIODICITY, DAY)).filter(|&period| period > 0).unwrap_or(DAY);
        let (step, forwards) = (step(keys, cx), keys.boolean(system!("favor-early-allocation"), true));
        let is_known = !keys.is_partial()
            && !limits.is_calculator_foreign
            && settings.is_some() == cx.context("settings").is_some();
        let is_sound = is_known && cx.errors() == errors;
        if settings.is_some() && is_known && !keys.boolean(system!("enable"), false) {
            let fix = keys.set_all("Turn the reservation system on", &[(system!("enable").into(), "true".into())]);
            let message = "The reservation system is off, so every reservation is refused.";
            keys.report_on(
                keys.entry(system!("enable")),
                DISABLED
                    .problem(Effect::Rejects, message, concat!("Set ", system!("enable"), " to true in yarn-site.xml."))
                    .fix(fix),
            );
            keys.flush(cx);
        }
        Self { now, settings: settings.filter(|_| is_sound), cluster, limits, step, longest_period, forwards, is_sound }
    }

    pub fn binds(&self) -> bool {
        self.settings.is_some()
    }

    /// Ends a sentence that ends in the value of a limit.
    pub fn after_a_limit(&self) -> &'static str {
        if self.binds() { "." } else { ", by default." }
    }

    pub fn amount(&self, resource: &Resource) -> Amount {
        Amount::of(&self.limits.amounts(resource))
    }

    pub fn resource(&self, amount: Amount) -> Resource {
        match amount.0 {
            [memory, v_cores, 0, 0] => Resource::new(memory, v_cores.clamp(i32::MIN.into(), i32::MAX.into()) as i32),
            slots => self.limits.resource(&Amounts(slots.to_vec())),
        }
    }

    /// The terms of a plan that has the whole cluster, and no limit that a setting could lift.
    pub fn open_terms(&self) -> Terms {
        let capacity = self.cluster.as_ref().map_or(Amount::ZERO, |cluster| self.amount(&cluster.total));
        Terms {
            scale: Scale { calculator: self.limits.calculator, capacity, types: self.limits.types.len().min(SLOTS) },
            largest_container: Amount([i64::MAX; SLOTS]),
            step: self.step,
            longest_period: self.longest_period.min(LONGEST_TIME),
            forwards: self.forwards,
            smoothness: Some(10),
            quota: None,
        }
    }

    /// The path and terms of the queue that `node` names.
    pub fn terms_of(&self, name: &str, node: Node, cx: &mut Checker) -> Result<(String, Terms), NoPlan> {
        let mut terms = self.open_terms();
        let Some(settings) = self.settings else { return Ok((name.into(), terms)) };
        if name.is_empty() {
            return Err(NoPlan::Unknown("a list does not name its queue"));
        }
        let queue = self.reservable(settings, name, node, cx).ok_or(NoPlan::Reported)?;
        let key = |end: &str| ["yarn.scheduler.capacity.", &queue.path, ".", end].concat();
        let class = |setting: &str, classes: &Classes| match settings.entry(&key(setting)) {
            Some(entry) => classes.find(settings, entry, entry.text()?),
            None => Some(0),
        };
        let (errors, agent, policy) =
            (cx.errors(), class("reservation-agent", &AGENTS), class("reservation-policy", &POLICIES));
        settings.flush(cx);
        let (agent, policy) = agent.zip(policy).ok_or(NoPlan::Reported)?;
        terms.scale.capacity = terms.scale.capacity.scaled(queue.absolute_capacity.into());
        terms.largest_container = Amount::of(&self.limits.maximum);
        terms.smoothness = (agent == 0).then(|| settings.int(cx, system!("smoothness-factor"), 10));
        if policy == 0 {
            let mut share = |end| terms.scale.capacity.scaled((settings.float(cx, &key(end), 100.0) / 100.0).into());
            let (at_once, average) = (share("instantaneous-max-capacity"), share("average-capacity"));
            terms.quota = Some(Quota { at_once, average, window: settings.long(cx, &key("reservation-window"), DAY) });
        }
        let is_odd =
            terms.smoothness == Some(0) || terms.quota.is_some_and(|quota| !(1..=LONGEST_TIME).contains(&quota.window));
        match () {
            _ if cx.errors() > errors => Err(NoPlan::Reported),
            _ if is_odd => {
                Err(NoPlan::Unknown("the smoothness-factor or the queue's reservation-window is out of range"))
            }
            _ if self.limits.types.len() > SLOTS => {
                Err(NoPlan::Unknown("more than two custom resource types are declared"))
            }
            _ => Ok((queue.path, terms)),
        }
    }

    fn reservable(&self, settings: &Settings, name: &str, node: Node, cx: &mut Checker) -> Option<queues::QueueFacts> {
        let queue = quoted(name);
        let (message, help, fix) = match queues::resolve(cx, settings, &self.limits, self.cluster.as_ref(), name) {
            Lookup::Found(found) if found.is_reservable => return Some(found),
            Lookup::Broken => return None,
            Lookup::Found(found) if found.is_leaf => {
                let key = ["yarn.scheduler.capacity.", &found.path, ".reservable"].concat();
                let fix = settings.set_all("Make the queue reservable", &[(key.clone(), "true".into())]);
                (format!("The queue {queue} is not reservable."), format!("Name another, or set {key} to true."), fix)
            }
            Lookup::Found(_) => (
                format!("The queue {queue} has children, so it cannot be reservable."),
                "Name a reservable leaf.".into(),
                None,
            ),
            Lookup::NoQueues => (
                format!("The settings declare no queue, so {queue} is not reservable."),
                "Add the keys of capacity-scheduler.xml to them.".into(),
                None,
            ),
            Lookup::Missing { nearest: Some(meant) } => (
                format!("There is no queue {queue}."),
                format!("Did you mean {meant}?"),
                node.set(meant.as_str()).offered(format!("Change to {meant}")),
            ),
            Lookup::Missing { nearest: None } => {
                (format!("There is no queue {queue}."), "Name a reservable queue.".into(), None)
            }
            Lookup::Ambiguous(paths) => {
                (format!("{queue} could be {}.", listing(&paths, "or")), "Give the full path.".into(), None)
            }
        };
        cx.report(node, QUEUE.problem(Effect::Rejects, message, help).fix(fix));
        None
    }
}

/// The plan's step, which may carry a unit.
fn step(settings: &Settings, cx: &mut Checker) -> i64 {
    const KEY: &str = system!("planfollower.time-step");
    const UNITS: [(&str, f64); 8] =
        [("ns", 1e-6), ("us", 1e-3), ("ms", 1.0), ("s", 1e3), ("m", 6e4), ("h", 36e5), ("d", 864e5), ("", 1.0)];
    let Some(text) = settings.text(KEY) else { return 1000 };
    let written = trim(text).to_ascii_lowercase();
    let in_unit = UNITS.iter().find_map(|(unit, length)| Some((written.strip_suffix(unit)?, length)));
    match in_unit.and_then(|(number, length)| Some((parse_long(number)? as f64 * length) as i64)) {
        Some(step @ 1..) => return step.min(LONGEST_TIME),
        Some(step) if step < 0 => {}
        _ => {
            let message = format!("{KEY} is {}, and Hadoop needs a time of at least 1 ms.", quoted(text));
            settings.report_on(
                settings.entry(KEY),
                SETTING_VALUE.problem(Effect::Rejects, message, "Write it like 1000 or 5s."),
            );
            settings.flush(cx);
        }
    }
    1000
}
