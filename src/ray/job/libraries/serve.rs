//! Serve: each replica is an actor that is spread over the nodes, or that sits in bundle 0 of a group of its own.

use super::Origin;
use crate::ray::job::plan::{Cause, Demand, HolderId, HolderKind, Needs, Plan, Role, Scope, WorkId};
use crate::ray::model::group::PlacementGroupCreationOptions as Group;
use crate::ray::model::nodes::IMPLICIT;
use std::cell::RefCell;

const TOO_MANY_INITIAL: Cause = Cause::Timing(
    "Serve waits for all of initial_replicas, until downscale_delay_s (600 seconds by default) lowers the number.",
    "Lower initial_replicas to what fits.",
);

/// A deployment as it is bound into an application.
#[derive(Clone)]
pub struct Deployment {
    pub origin: Origin,
    pub actor: Demand,
    pub group: Option<Group>,
    /// `num_replicas`, or with autoscaling `min_replicas`.
    pub replicas: usize,
    pub initial_replicas: Option<usize>,
}

/// The replica whose constructor is running.
#[derive(Clone, Copy)]
pub struct Replica {
    pub actor: WorkId,
    /// The group that captures what it starts.
    pub group: Option<WorkId>,
}

impl Deployment {
    /// Asks for the replicas that it starts with, and gives their actors, which `serve.run` waits for.
    pub fn start(&self, plan: &RefCell<Plan>, mut construct: impl FnMut(Replica)) -> Vec<WorkId> {
        // One that starts with none is among the holders too.
        self.holder(&mut plan.borrow_mut());
        // The autoscaler lowers no target until some replica runs.
        let initial = self.initial_replicas.unwrap_or(0);
        let needed = self.replicas.max(initial.min(1));
        let mut actors = self.add_replicas(needed, plan, &mut construct);
        let extra = initial.saturating_sub(needed);
        plan.borrow_mut().begin_doubt(TOO_MANY_INITIAL, self.origin.location.clone());
        actors.extend(self.add_replicas(extra, plan, &mut construct));
        plan.borrow_mut().end_doubt();
        actors
    }

    pub fn add_replicas(&self, count: usize, plan: &RefCell<Plan>, construct: impl FnOnce(Replica)) -> Vec<WorkId> {
        if count == 0 {
            return vec![];
        }
        let mark = plan.borrow().mark();
        let replica = self.ask(&mut plan.borrow_mut());
        plan.borrow_mut().enter(replica.actor);
        construct(replica);
        let mut plan = plan.borrow_mut();
        plan.leave();
        plan.repeat(mark, count - 1, &self.origin.location).into_iter().map(|offset| replica.actor + offset).collect()
    }

    /// Applies `max_replicas_per_node`, as a share of a resource of which each node has 1.
    pub fn limit_per_node(&mut self, most: usize, plan: &Plan) {
        // Each deployment has such a resource to itself, and no other starts at this point of the plan.
        let resource = format!("{IMPLICIT}{}-{}", plan.work.len(), plan.holders.len());
        self.actor.resources.set(&resource, 1.0 / most as f64);
    }

    fn holder(&self, plan: &mut Plan) -> HolderId {
        let spread = || Needs::Actor(Demand { spread: true, ..self.actor.clone() });
        self.origin.holder(HolderKind::Replica, self.group.clone().map_or_else(spread, Needs::Group), plan)
    }

    fn ask(&self, plan: &mut Plan) -> Replica {
        let holder = self.holder(plan);
        let replica = plan.ask(holder);
        if self.group.is_none() {
            return Replica { actor: replica, group: None };
        }
        let actor = self.origin.holder(HolderKind::Actor, Needs::Actor(self.actor.clone()), plan);
        let actor = plan.submit(Role::Asks(actor, Scope::Bundles { group: replica, bundles: 0..1 }), vec![]);
        Replica { actor, group: Some(replica) }
    }
}
