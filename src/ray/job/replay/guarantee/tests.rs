//! Holds the proof to a walk through every order and tie of small jobs.

use super::Proof;
use crate::ray::job::plan::{Demand, Holder, HolderKind, Location, Needs, Plan, Role, Scope};
use crate::ray::job::replay::queues::Preference;
use crate::ray::job::replay::run::Run;
use crate::ray::job::replay::{Bound, RUN_STEPS, Setting};
use crate::ray::model::bundle::Bundle;
use crate::ray::model::group::PlacementGroupCreationOptions as Group;
use crate::ray::model::nodes::NodeGroup;
use crate::ray::model::strategy::Strategy;
use crate::ray::placement::model::mix;
use crate::ray::placement::ties::Ties;

struct Draws(u64);

impl Draws {
    fn pick<T: Copy>(&mut self, among: &[T]) -> T {
        self.0 = mix(self.0);
        among[self.0 as usize % among.len()]
    }

    fn bundle(&mut self) -> Bundle {
        let asks =
            [("CPU", self.pick(&[1.0, 1.0, 2.0, 3.0])), ("GPU", self.pick(&[0.0, 0.0, 0.0, 0.5, 0.6, 1.0, 2.0]))];
        asks.into_iter().filter(|&(_, ask)| ask > 0.0).collect()
    }

    fn nodes(&mut self) -> Vec<NodeGroup> {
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

    /// A few requests, some within a group or a task, with waits and kills between them.
    fn plan(&mut self) -> Plan {
        let (mut plan, mut asked, location) = (Plan::new(), vec![], Location::default());
        for number in 0..self.pick(&[2, 3, 4]) {
            let (kind, needs) = self.needs();
            let location = Location { file: number.to_string().into(), ..location.clone() };
            let holder =
                plan.add_holder(Holder { name: location.file.clone(), kind, location: location.clone(), needs }, []);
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
}

#[test]
fn no_run_hangs_where_the_proof_holds() {
    let (mut proven, mut order_decides) = (0, 0);
    for seed in (0..2000).chain([2457, 8239, 9105, 12078, 15906, 18352]) {
        let mut draws = Draws(seed);
        let (plan, nodes) = (draws.plan(), draws.nodes());
        let (setting, mut ties) = (Setting::new(&plan, &nodes, Bound::Most).unwrap(), Ties::default());
        let mut first = Run::new(&setting, RUN_STEPS);
        if first.until_nothing_moves(&mut ties, Preference::Any).is_err() || !first.has_finished() {
            continue;
        }
        let (holds, mut hangs) = (Proof::new(&setting).holds_for(&first.events), false);
        while !hangs && ties.advance() {
            let mut run = Run::new(&setting, RUN_STEPS);
            hangs = run.until_nothing_moves(&mut ties, Preference::Any).is_ok() && !run.has_finished();
        }
        assert!(!(holds && hangs), "seed {seed}");
        proven += usize::from(holds);
        order_decides += usize::from(hangs);
    }
    assert!(proven > 200 && order_decides > 20, "{proven} proven, and {order_decides} that rest on an order");
}
