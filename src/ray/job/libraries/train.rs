//! Train V2: one group with a bundle for each worker. Its controller holds nothing.

use super::Origin;
use crate::ray::job::plan::{HolderKind, Needs, Plan, Role};
use crate::ray::model::group::PlacementGroupCreationOptions as Group;
use std::cell::RefCell;

/// One call of `fit`. What the workers start is not captured by their group, and neither are the tasks of the
/// datasets, which `ingest` runs beside them.
pub fn fit(origin: &Origin, group: Group, plan: &RefCell<Plan>, train: impl FnOnce(), ingest: impl FnOnce()) {
    let workers = group.bundles.len();
    let (group, mark, worker) = {
        let mut plan = plan.borrow_mut();
        let holder = origin.holder(HolderKind::Workers, Needs::Group(group), &mut plan);
        let group = plan.ask(holder);
        plan.wait_for_all(vec![group], &origin.location);
        let mark = plan.mark();
        let worker = plan.submit(Role::Process, vec![]);
        plan.enter(worker);
        (group, mark, worker)
    };
    train();
    let offsets = {
        let mut plan = plan.borrow_mut();
        plan.leave();
        let others = if plan.work[worker].body.is_empty() { 0 } else { workers.saturating_sub(1) };
        plan.repeat(mark, others, &origin.location)
    };
    ingest();
    let mut plan = plan.borrow_mut();
    plan.wait_for_all(offsets.into_iter().map(|offset| worker + offset).collect(), &origin.location);
    plan.clean_up([group]);
}
