//! The plan that a reservable queue's settings give it.

use super::examples::{SOUND, cluster};
use super::manager::ResourceManager;
use super::planner::{LONGEST_TIME, PlanSettings, SLOTS};
use super::refusals::unplanned;
use crate::check::Checker;
use crate::report::wording::Quoted;
use crate::report::{Effect, Problem, Rule};
use crate::tape::Node;
use crate::yarn::queues::{Hierarchy, Key, NoQueue, RESERVATION_AGENTS, RESERVATION_POLICIES};
use crate::yarn::settings::Classes;
use crate::yarn::setup::Setup;
use crate::yarn::wording::DAY;

const SMOOTHNESS: &str = "yarn.resourcemanager.reservation-system.smoothness-factor";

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

/// Why a reservation's queue has no plan here.
pub(super) enum NoPlan {
    /// The cause is in the context, and is reported there.
    Reported,
    Unnamed,
    NotReservable,
    Misspelt {
        meant: String,
    },
    NotFound,
    /// It may have one, which is not modelled for this reason.
    Unknown(&'static str),
}

impl NoPlan {
    pub fn problem(self, reservation: Node, queue: &str) -> Option<Problem> {
        let queue = Quoted(queue);
        Some(match self {
            Self::Reported => return None,
            Self::Unnamed => QUEUE.problem(Effect::Rejects, "The queue has no name.", "Name a reservable queue."),
            Self::NotReservable => {
                let help = "Name a leaf queue whose reservable setting is true.";
                QUEUE.problem(Effect::Rejects, format!("The queue {queue} is not reservable."), help)
            }
            Self::Misspelt { meant } => QUEUE
                .problem(Effect::Rejects, format!("There is no queue {queue}."), format!("Did you mean {meant}?"))
                .fix(reservation.put("queue", meant.as_str()).offered(format!("Change to {meant}"))),
            Self::NotFound => {
                let help = "Give its full path, and have the keys of capacity-scheduler.xml among the settings.";
                QUEUE.problem(Effect::Rejects, format!("The settings have no one queue called {queue}."), help)
            }
            Self::Unknown(reason) => unplanned(reason),
        })
    }
}

/// Narrows a plan of the whole cluster to that of a queue, and gives the queue's path.
pub(super) fn narrow(
    plan: &mut PlanSettings,
    name: &str,
    manager: &ResourceManager,
    cx: &mut Checker,
) -> Result<String, NoPlan> {
    let Setup { settings, limits, .. } = manager.setup;
    let queues = Hierarchy::load(cx, settings, limits, manager.cluster.as_ref()).ok_or(NoPlan::Reported)?;
    let queue = match queues.find(name) {
        _ if name.is_empty() => return Err(NoPlan::Unknown("a list does not name its queue")),
        _ if queues.is_assumed => return Err(NoPlan::NotFound),
        Ok(queue) if queue.is_reservable => queue,
        Ok(_) => return Err(NoPlan::NotReservable),
        Err(NoQueue::Missing { nearest: Some(meant) }) => return Err(NoPlan::Misspelt { meant }),
        Err(_) => return Err(NoPlan::NotFound),
    };
    let (errors, entry) = (cx.errors(), |key| settings.entry(&queues.key(queue, key)));
    let mut is_default = |key, classes: &Classes| match entry(key) {
        Some(entry) => Some(classes.position(cx, entry, entry.text()?)? == 0),
        None => Some(true),
    };
    let is_aligned = is_default(Key::ReservationAgent, &RESERVATION_AGENTS);
    let has_quota = is_default(Key::ReservationPolicy, &RESERVATION_POLICIES);
    plan.scale.capacity = plan.scale.capacity.scaled(queue.absolute_capacity.into());
    plan.largest_container = manager.maximum_allocation();
    if !is_aligned.ok_or(NoPlan::Reported)? {
        plan.smoothness = None;
    } else if let Some(entry) = settings.entry(SMOOTHNESS) {
        plan.smoothness = entry.int(cx);
    }
    let has_quota = has_quota.ok_or(NoPlan::Reported)?;
    if has_quota {
        let mut share = |key| {
            let percent = entry(key).and_then(|entry| entry.float(cx)).unwrap_or(100.0);
            plan.scale.capacity.scaled((percent / 100.0).into())
        };
        (plan.at_once, plan.average) = (share(Key::InstantCapacity), share(Key::AverageCapacity));
        plan.window = entry(Key::ReservationWindow).and_then(|entry| entry.long(cx)).unwrap_or(DAY);
    }
    if plan.smoothness == Some(0) || (has_quota && !(1..=LONGEST_TIME).contains(&plan.window)) {
        Err(NoPlan::Unknown("the smoothness-factor or the queue's reservation-window is out of range"))
    } else if limits.types.len() > SLOTS {
        Err(NoPlan::Unknown("more than two custom resource types are declared"))
    } else if cx.errors() > errors {
        Err(NoPlan::Reported)
    } else {
        Ok(queue.path.clone())
    }
}
