//! Small seeded jobs and clusters, for tests.

use crate::ray::job::plan::{Demand, Holder, HolderId, HolderKind, Location, Needs, Plan, Role, Scope};
use crate::ray::model::bundle::Bundle;
use crate::ray::model::group::PlacementGroupCreationOptions as Group;
use crate::ray::model::nodes::NodeGroup;
use crate::ray::model::strategy::Strategy;
use crate::ray::placement::model::mix;

pub struct Draws(pub u64);

impl Draws {
    pub fn pick<T: Copy>(&mut self, among: &[T]) -> T {
        self.0 = mix(self.0);
        among[self.0 as usize % among.len()]
    }

    fn bundle(&mut self) -> Bundle {
        let asks =
            [("CPU", self.pick(&[1.0, 1.0, 2.0, 3.0])), ("GPU", self.pick(&[0.0, 0.0, 0.0, 0.5, 0.6, 1.0, 2.0]))];
        asks.into_iter().filter(|&(_, ask)| ask > 0.0).collect()
    }

    pub fn nodes(&mut self) -> Vec<NodeGroup> {
        let mut node = || {
            let resources =
                Bundle::new().with("CPU", self.pick(&[2.0, 4.0, 6.0])).with("GPU", self.pick(&[0.0, 1.0, 2.0, 2.0]));
            NodeGroup::new(resources).times(self.pick(&[1, 2]))
        };
        vec![node(), node()]
    }

    fn needs(&mut self) -> (HolderKind, Needs) {
        let demand = Demand { spread: self.pick(&[false, false, true]), ..Demand::of(self.bundle()) };
        match self.pick(&[HolderKind::Actor, HolderKind::Actor, HolderKind::Task, HolderKind::Group]) {
            HolderKind::Actor => (HolderKind::Actor, Needs::Actor(demand)),
            HolderKind::Task => (HolderKind::Task, Needs::Task(demand)),
            kind => (kind, Needs::Group(Group::new([demand.resources, self.bundle()], self.pick(&Strategy::ALL)))),
        }
    }

    fn holder(&mut self, plan: &mut Plan) -> (HolderKind, HolderId) {
        let (kind, needs) = self.needs();
        let location = Location { file: plan.holders.len().to_string().into(), ..Location::default() };
        (kind, plan.add_holder(Holder { name: location.file.clone(), kind, location, needs }, []))
    }

    /// A few requests, some within a group or a task, with waits and kills between them.
    pub fn plan(&mut self) -> Plan {
        let (mut plan, mut asked, location) = (Plan::new(), vec![], Location::default());
        for _ in 0..self.pick(&[2, 3, 4]) {
            let (kind, holder) = self.holder(&mut plan);
            let host = asked.last().copied().filter(|_| kind != HolderKind::Group && self.pick(&[false, true]));
            match host.and_then(|host| Some((host, plan.needs(host)?))) {
                Some((group, Needs::Group(_))) => {
                    asked.push(plan.submit(Role::Asks(holder, Scope::Bundles { group, bundles: 0..2 }), vec![]));
                }
                Some((task, Needs::Task(_))) => {
                    plan.enter(task);
                    let child = plan.ask(holder);
                    plan.wait_for_all(vec![child], &location);
                    plan.leave();
                }
                _ => asked.extend((0..self.pick(&[1, 1, 2, 3])).map(|_| plan.ask(holder))),
            }
            if self.pick(&[false, false, true]) {
                let awaited = self.pick(&asked);
                plan.wait_for_all(vec![awaited], &location);
                plan.kill_all(Some(awaited).filter(|_| self.pick(&[false, true])));
            }
        }
        plan.wait_for_all(asked, &location);
        plan
    }

    /// Requests that follow tasks or are made by them, among waits for nothing much, which let time pass.
    pub fn plan_with_late_requests(&mut self) -> Plan {
        let mut plan = Plan::new();
        self.steps(&mut plan, 2);
        plan
    }

    fn steps(&mut self, plan: &mut Plan, levels: usize) {
        let (mut asked, location) = (vec![], Location::default());
        for _ in 0..self.pick(&[0, 1, 1]) + levels {
            for _ in 0..self.pick(&[0, 0, 1, 3]) {
                let brief = plan.submit(Role::Process, vec![]);
                plan.enter(brief);
                // A pause counts only after another step.
                plan.stay();
                plan.pause();
                plan.leave();
                plan.wait_for_all(vec![brief], &location);
            }
            let (kind, holder) = self.holder(plan);
            let earlier = asked.last().copied().filter(|&work| !plan.is_lasting(work) && self.pick(&[false, true]));
            let work = plan.submit(Role::Asks(holder, Scope::Cluster), Vec::from_iter(earlier));
            if kind == HolderKind::Task && levels > 0 {
                plan.enter(work);
                self.steps(plan, levels - 1);
                let ends_its_own = self.pick(&[false, true]);
                plan.kill_all(plan.held_since(work).into_iter().filter(|_| ends_its_own));
                plan.leave();
            }
            asked.push(work);
            plan.wait_for_all(Vec::from_iter(Some(work).filter(|_| self.pick(&[false, false, true]))), &location);
        }
        plan.wait_for_all(asked, &location);
    }
}
