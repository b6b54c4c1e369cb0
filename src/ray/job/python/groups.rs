//! Placement groups, and where a scheduling strategy lets a call run.

use super::Ray;
use super::arguments::{Basis, Settings, dict_of, given, last_option};
use super::cluster::node_number;
use super::refs::{ObjectRef, Waiting};
use crate::ray::job::plan::{Crash, Demand, HolderKind, Needs, Scope, WorkId};
use crate::ray::model::bundle::Bundle;
use crate::ray::model::call::Target;
use crate::ray::read::calls::Callee;
use crate::report::Effect;
use crate::report::wording::Counted;
use crate::syntax::python::{Call, Evaluated, Interpreter, Object, Place};
use std::cell::Cell;

struct PlacementGroup {
    /// `None` if too little is known to ask for it.
    work: Option<WorkId>,
    /// False if it has bundles that are not known.
    is_whole: bool,
    /// The work that has surely removed it.
    removed_by: Cell<Option<WorkId>>,
}

impl PlacementGroup {
    fn object(work: Option<WorkId>, is_whole: bool, place: Place) -> Object {
        Object::model(Self { work, is_whole, removed_by: Cell::new(None) }, place)
    }
}

/// The group that a process runs in.
#[derive(Clone, Copy)]
pub struct Capture {
    pub group: WorkId,
    /// Whether what the process starts runs in the group too.
    pub takes_children: bool,
    /// For a Tune trial, how many bundles at the start are its own.
    pub trial_bundles: Option<usize>,
}

impl Capture {
    pub fn of_children(group: WorkId) -> Self {
        Self { group, takes_children: true, trial_bundles: None }
    }
}

impl Ray<'_> {
    pub fn current_group(&self) -> Option<Capture> {
        self.groups.borrow().last().copied().flatten()
    }

    /// Evaluates code that runs in another process, within a group or not.
    pub fn in_process<T>(&self, group: Option<Capture>, evaluate: impl FnOnce() -> T) -> T {
        self.groups.borrow_mut().push(group);
        let result = evaluate();
        self.groups.borrow_mut().pop();
        result
    }

    fn with_bundles<T>(&self, group: WorkId, read: impl FnOnce(&[Bundle]) -> T) -> T {
        let plan = self.plan();
        read(if let Some(Needs::Group(group)) = plan.needs(group) { &group.bundles } else { &[] })
    }

    pub fn group_function(&self, py: &mut Interpreter, name: &str, call: &Call) -> Option<Evaluated> {
        Some(match name {
            "placement_group" => self.create_group(py, call),
            "remove_placement_group" => {
                let group = given(call, 0, "placement_group")?;
                let work_of = |group: &Object| group.modelled::<PlacementGroup>()?.work;
                let mut plan = self.plan();
                match group.unknown() {
                    Some(unknown) => plan.perhaps(self.cause_of(&unknown), &self.location(unknown.place), |plan| {
                        plan.kill_all(group.alternatives().iter().filter_map(work_of));
                    }),
                    None => plan.kill_all(work_of(group)),
                }
                if let Some(group) = group.modelled::<PlacementGroup>().filter(|_| !plan.is_in_doubt()) {
                    group.removed_by.set(Some(plan.current()));
                }
                Ok(Object::none(call.place))
            }
            "get_current_placement_group" => Ok(match self.current_group() {
                Some(Capture { group, .. }) => PlacementGroup::object(Some(group), true, call.place),
                None => Object::none(call.place),
            }),
            "PlacementGroupSchedulingStrategy" | "NodeAffinitySchedulingStrategy" | "NodeLabelSchedulingStrategy" => {
                Ok(Settings::object(name, call))
            }
            _ => return None,
        })
    }

    fn create_group(&self, py: &mut Interpreter, call: &Call) -> Evaluated {
        let mut basis = Basis::default();
        let request = self.read_group(py, Callee::Group, std::slice::from_ref(call), &mut basis)?;
        self.note_basis(&basis);
        let work = request.map(|request| {
            let name = request.group.name.as_deref().filter(|name| !name.is_empty()).unwrap_or("the placement group");
            let origin = self.origin(py, name, call.place, &basis.inputs);
            let mut plan = self.plan();
            let holder = origin.holder(HolderKind::Group, Needs::Group(request.group), &mut plan);
            plan.ask(holder)
        });
        Ok(PlacementGroup::object(work, basis.unknown.is_none(), call.place))
    }

    pub fn group_method(&self, receiver: &Object, method: &str, call: &Call) -> Option<Evaluated> {
        let group = receiver.modelled::<PlacementGroup>()?;
        Some(Ok(match method {
            "ready" => {
                if let Some(work) = group.work {
                    self.note_unawaited(work);
                }
                ObjectRef::object(group.work, Ok(Object::none(call.place)), call.place)
            }
            // It has a timeout of 30 seconds by default.
            "wait" => Object::bool(
                self.wait_for(Vec::from_iter(group.work), 1, Waiting::IN_RAY.with_timeout(true), call.place),
                call.place,
            ),
            _ => return None,
        }))
    }

    pub fn group_attribute(&self, py: &mut Interpreter, owner: &Object, name: &str, place: Place) -> Option<Object> {
        let work = owner.modelled::<PlacementGroup>().filter(|group| group.is_whole)?.work?;
        match name {
            "bundle_count" => Some(Object::int(self.with_bundles(work, <[Bundle]>::len) as i64, place)),
            "bundle_specs" => {
                let bundles = self
                    .with_bundles(work, <[Bundle]>::to_vec)
                    .iter()
                    .map(|bundle| dict_of(py, bundle, place))
                    .collect();
                Some(py.list(bundles, place))
            }
            _ => None,
        }
    }

    /// Where a call with these options runs, and the group that it then runs in. There is no scope if that is not known.
    pub fn scope_of(
        &self,
        layers: &[Call],
        demand: &Demand,
        target: Target,
        place: Place,
    ) -> Evaluated<(Option<Scope>, Option<Capture>)> {
        let strategy = last_option(layers, "scheduling_strategy");
        let in_group = strategy.and_then(|strategy| Settings::of(strategy, "PlacementGroupSchedulingStrategy"));
        let argument = |position, keyword| match &in_group {
            Some(strategy) => given(strategy, position, keyword),
            None => last_option(layers, keyword).filter(|value| value.as_str() != Some("default")),
        };
        let (group, index) = (argument(0, "placement_group"), argument(1, "placement_group_bundle_index"));
        let captures = argument(2, "placement_group_capture_child_tasks").map(Object::truth);
        if let Some(unknown) = strategy.into_iter().chain(group).find_map(Object::unknown) {
            self.leave_unknown(&unknown);
            return Ok((None, None));
        }
        let current = self.current_group();
        let capture = match (group.and_then(Object::modelled::<PlacementGroup>), strategy) {
            (Some(group), _) if group.removed_by.get() == Some(self.plan().current()) => {
                let message = format!("The {} is sent to a group that was removed, so it never starts.", target.noun());
                let help = "Remove the group later, or make a new one.".into();
                self.plan().crash(Crash { location: self.location(place), message, help, effect: Effect::Rejects });
                return Ok((None, None));
            }
            (Some(group), _) => {
                let Some(work) = group.work.filter(|_| group.is_whole) else {
                    self.plan().wait_for_all(Vec::from_iter(group.work), &self.location(place));
                    return Ok((None, None));
                };
                let current = current.filter(|current| current.group == work);
                let takes_children =
                    captures.map_or(current.is_some_and(|it| it.takes_children), |captures| captures != Some(false));
                Capture {
                    group: work,
                    takes_children,
                    trial_bundles: current.and_then(|current| current.trial_bundles),
                }
            }
            (None, Some(strategy)) => return Ok((Some(self.scope_on_nodes(strategy)), None)),
            (None, None) => match current.filter(|current| current.takes_children) {
                Some(current) => current,
                None => return Ok((Some(Scope::Cluster), None)),
            },
        };
        Ok((Some(self.scope_in_group(capture, index, demand, target, place)?), Some(capture)))
    }

    fn scope_on_nodes(&self, strategy: &Object) -> Scope {
        if let Some(affinity) = Settings::of(strategy, "NodeAffinitySchedulingStrategy") {
            let (node, soft) = (given(&affinity, 0, "node_id"), given(&affinity, 1, "soft").and_then(Object::truth));
            match (node.and_then(Object::as_str).and_then(node_number), soft) {
                (_, Some(true)) => {}
                (Some(number), Some(false)) => return Scope::Node(number),
                _ => self.leave_unmodelled("The node that this is tied to is not known.", affinity.place),
            }
        } else if strategy.as_str().is_none() && Settings::of(strategy, "PlacementGroupSchedulingStrategy").is_none() {
            self.leave_unmodelled("This scheduling strategy is left out of account.", strategy.place());
        }
        Scope::Cluster
    }

    fn scope_in_group(
        &self,
        capture: Capture,
        index: Option<&Object>,
        demand: &Demand,
        target: Target,
        place: Place,
    ) -> Evaluated<Scope> {
        let (noun, needed) = (target.noun(), demand.to_start());
        let own = capture.trial_bundles.filter(|_| demand.resources.iter().any(|(_, asked)| asked > 0.0)).unwrap_or(0);
        let (count, has_room) = self.with_bundles(capture.group, |bundles| {
            (bundles.len(), bundles.iter().skip(own).any(|bundle| needed.excess_over(bundle).is_none()))
        });
        if let Some(unknown) = index.and_then(Object::unknown) {
            self.leave_unknown(&unknown);
        }
        let bundles = match index.and_then(Object::as_int).filter(|&index| index != -1) {
            None => own..count,
            Some(index) if (0..count as i64).contains(&index) => index as usize..index as usize + 1,
            Some(index) => {
                let message = format!("There is no bundle {index} in a group of {}.", Counted(count, "bundle"));
                return self.refuse(
                    place,
                    message,
                    format!("Give an index from 0 to {}, or -1 for any bundle.", count.saturating_sub(1)),
                );
            }
        };
        match (has_room, own) {
            (true, _) => Ok(Scope::Bundles { group: capture.group, bundles }),
            (false, 0) => {
                let message = format!("The {noun} asks for {needed}, which no bundle of its group has.");
                self.refuse(place, message, "Enlarge a bundle, or ask for less.")
            }
            (false, _) => {
                let message =
                    format!("The {noun} asks for {needed}, and its trial has no bundle for that besides its own.");
                self.refuse(
                    place,
                    message,
                    "Give the trial a PlacementGroupFactory with a further bundle for what it starts.",
                )
            }
        }
    }
}
