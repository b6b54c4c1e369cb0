//! The keys from which the reservation system makes a plan for each reservable queue, as the ResourceManager starts.

use super::keys::Key;
use super::loader::Loader;
use super::model::{Queue, Role};
use crate::check::Checker;
use crate::yarn::settings::families::RESERVATIONS_ENABLED;
use crate::yarn::settings::{Classes, unconfirmed};

const PLANNING: &str = "org.apache.hadoop.yarn.server.resourcemanager.reservation.planning.";

/// In each, the default comes first.
pub(crate) const RESERVATION_AGENTS: Classes =
    Classes { words: &[], package: PLANNING, names: &["AlignedPlannerWithGreedy", "GreedyReservationAgent"] };
pub(crate) const RESERVATION_POLICIES: Classes = Classes {
    words: &[],
    package: "org.apache.hadoop.yarn.server.resourcemanager.reservation.",
    names: &["CapacityOverTimePolicy", "NoOverCommitPolicy"],
};
const PLANNERS: Classes = Classes { words: &[], package: PLANNING, names: &["SimpleCapacityReplanner"] };

pub(super) fn check(loader: &mut Loader, queues: &[Queue]) {
    let is_enabled = loader.settings.boolean(RESERVATIONS_ENABLED, false);
    if !is_enabled && loader.defaults_bind {
        return;
    }
    let mut cx = loader.cx.aside();
    for queue in queues.iter().filter(|queue| queue.role == Role::Plan) {
        check_plan(&mut cx, queue);
    }
    // Without yarn-site.xml the system may be off, and a refresh makes plans only for new queues.
    let is_sure = is_enabled && !loader.is_refresh;
    loader
        .cx
        .extend(cx.finish().problems.into_iter().map(|problem| if is_sure { problem } else { unconfirmed(problem) }));
}

fn check_plan(cx: &mut Checker, queue: &Queue) {
    let mut is_default = |key, classes: &Classes| {
        queue.get(key).is_none_or(|entry| entry.text().and_then(|text| classes.position(cx, entry, text)) == Some(0))
    };
    is_default(Key::ReservationAgent, &RESERVATION_AGENTS);
    let has_quota = is_default(Key::ReservationPolicy, &RESERVATION_POLICIES);
    let has_replanner = is_default(Key::ReservationPlanner, &PLANNERS);
    for &(key, entry) in &queue.scope.keys {
        match key {
            Key::AverageCapacity | Key::InstantCapacity if has_quota => _ = entry.float(cx),
            Key::ReservationWindow if has_quota => _ = entry.long(cx),
            Key::EnforcementWindow if has_replanner => _ = entry.long(cx),
            _ => {}
        }
    }
}
