//! Places what is pending, and makes the choices that Ray leaves open.

use super::{Abandoned, Event, Phase, Run};
use crate::ray::job::plan::{Role, Scope, WorkId};
use crate::ray::job::replay::nodes::Bundles;
use crate::ray::job::replay::queues::Preference;
use crate::ray::job::replay::setting::{CallShapes, Modelled};
use crate::ray::placement::cluster::Lease;
use crate::ray::placement::model::mix;
use crate::ray::placement::order::first_difference;
use crate::ray::placement::scheduler::Stop;
use crate::ray::placement::ties::{MOST_OPTIONS, Ties};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use std::cmp::Ordering;
use std::hash::BuildHasher;
use std::mem::discriminant;
use std::ops::Range;

/// What is to be chosen. Two paths are in one state only if they are at the same tie.
#[derive(Hash)]
pub(super) enum Tie {
    Queue,
    NodeFor(WorkId),
    Process,
    HurryOf(WorkId),
}

impl Run<'_> {
    /// Tries the first request of one queue, and tells whether there was a queue to try.
    pub(super) fn place_next(&mut self, ties: &mut Ties, preference: Preference) -> Result<bool, Abandoned> {
        if self.steps() > self.nodes.scheduler.limit {
            return Err(Abandoned::OutOfSteps);
        }
        self.spend(1 + self.queues.open_count() / 4);
        let rivals = self.queues.rivals(self.setting);
        let chosen = match preference {
            Preference::Any => self.choose(&rivals, ties, Tie::Queue)?,
            Preference::Latest => rivals.last().copied(),
            Preference::Largest => rivals.iter().copied().min_by(|a, b| self.larger_first(a.1, b.1)),
            Preference::Smallest => rivals.iter().copied().max_by(|a, b| self.larger_first(a.1, b.1)),
        };
        let Some(chosen @ (_, queue)) = chosen else { return Ok(false) };
        while let Some(&work) = self.queues.all[queue].pending.front() {
            let is_pending = self.states[work].phase == Phase::Pending;
            if is_pending && !self.place(work, self.queues.all[queue].is_brief, ties)? {
                self.note((work, self.clock));
                break;
            }
            self.queues.all[queue].pending.pop_front();
            let queue = &self.queues.all[queue];
            if is_pending && rivals.len() > 1 && !queue.is_brief && !queue.pending.is_empty() {
                return Ok(true);
            }
        }
        self.note(chosen);
        self.queues.close(chosen);
        Ok(true)
    }

    fn larger_first(&self, a: usize, b: usize) -> Ordering {
        let model = &self.setting.model;
        let asks = |queue: usize| {
            let shape = &model.shapes[self.setting.shape(self.queues.all[queue].holder)];
            shape.asks.iter().map(|&(column, ask)| (model.priorities[column], ask))
        };
        first_difference(asks(a), asks(b)).map_or(Ordering::Equal, |(_, ordering)| ordering)
    }

    /// The option that this path takes, if there is any.
    pub(super) fn choose<T: Copy>(&mut self, options: &[T], ties: &mut Ties, tie: Tie) -> Result<Option<T>, Abandoned> {
        if options.len() < 2 {
            return Ok(options.first().copied());
        }
        self.note(discriminant(&tie));
        self.ties_met += 1;
        let state = mix(self.progress ^ FxBuildHasher.hash_one(tie)) ^ self.nodes.scheduler.cluster.signature;
        let choice = ties.choose(state, || options.len()).ok_or(Abandoned::Repeated)?;
        Ok(options.get(choice).copied())
    }

    /// Tells whether the request found room.
    fn place(&mut self, work: WorkId, is_brief: bool, ties: &mut Ties) -> Result<bool, Abandoned> {
        let Some((holder, group)) = self.request(work) else { return Ok(false) };
        let lease = match self.setting.holders[holder] {
            Modelled::Group(group) => self.place_group(work, group, ties)?,
            Modelled::Call(call) => self.place_call(work, call, is_brief, ties)?,
        };
        if lease.is_none() {
            return Ok(false);
        }
        self.clock += 1;
        (self.states[work].lease, self.states[work].held_from) = (lease, Some(self.clock));
        self.take_cpu(work);
        self.count(self.kept_shape(holder), group, 1);
        self.note((work, "placed"));
        self.events.push(Event::Placed(work));
        self.note_peak(holder);
        self.start(work);
        Ok(true)
    }

    fn place_group(&mut self, work: WorkId, group: usize, ties: &mut Ties) -> Result<Option<Lease>, Abandoned> {
        self.nodes.scheduler.progress = mix(self.progress ^ work as u64);
        match self.nodes.scheduler.place(&self.setting.model.groups[group], ties) {
            Ok((assignment, lease)) => {
                self.states[work].nodes = assignment.into_iter().flatten().collect();
                for &node in &self.states[work].nodes {
                    self.nodes.note_use(node, false);
                }
                Ok(Some(lease))
            }
            Err(Stop::Failed { .. }) => Ok(None),
            Err(Stop::Repeated) => Err(Abandoned::Repeated),
            Err(Stop::OutOfSteps) => Err(Abandoned::OutOfSteps),
        }
    }

    fn place_call(
        &mut self,
        work: WorkId,
        call: CallShapes,
        is_brief: bool,
        ties: &mut Ties,
    ) -> Result<Option<Lease>, Abandoned> {
        let setting = self.setting;
        let planned = &setting.plan.work[work];
        let Role::Asks(holder, ref scope) = planned.role else { return Ok(None) };
        let submitter = self.states[planned.submitter].nodes.first().copied();
        let mut options = match *scope {
            Scope::Cluster if is_brief || setting.plan.is_lasting(work) => self.nodes.options(call, submitter),
            Scope::Cluster => self.task_options(work, call, submitter),
            Scope::Node(number) => self.nodes.only(setting.running.get(number).copied(), call),
            Scope::Submitter => self.nodes.only(submitter, call),
            Scope::Bundles { group, ref bundles } => self.bundle_options(group, call, bundles.clone()),
        };
        // Where it goes is of no account if it is gone before the next thing is placed, or takes nothing.
        if is_brief || setting.model.shapes[call.held].asks.is_empty() {
            options.truncate(1);
        }
        let Some(slot) = self.choose(&options, ties, Tie::NodeFor(work))? else { return Ok(None) };
        let node = match planned.host() {
            Some(group) => {
                let signature = self.cluster(Some(group)).nodes[slot].signature;
                self.note((group, holder, signature));
                self.states[group].nodes[slot]
            }
            None => {
                self.nodes.note_use(slot, call.spread);
                slot
            }
        };
        (self.states[work].slot, self.states[work].nodes) = (slot, vec![node]);
        let cluster = self.cluster(planned.host());
        cluster.claim(slot, &setting.model.shapes[call.rest], None);
        Ok(Some(cluster.commit()))
    }

    /// A task starts its search at its caller's node or, if its arguments are large, at a node that has one of them.
    fn task_options(&mut self, task: WorkId, call: CallShapes, caller: Option<usize>) -> Vec<usize> {
        let producers = self.setting.plan.work[task].after.iter().take(MOST_OPTIONS);
        let starts: IndexSet<Option<usize>> = std::iter::once(caller)
            .chain(producers.map(|&producer| self.states[producer].nodes.first().copied()))
            .collect();
        let options: IndexSet<usize> = starts.into_iter().flat_map(|start| self.nodes.options(call, start)).collect();
        options.into_iter().collect()
    }

    fn bundle_options(&mut self, group: WorkId, call: CallShapes, allowed: Range<usize>) -> Vec<usize> {
        let setting = self.setting;
        let spec = self.request(group).map(|(holder, _)| setting.holders[holder]);
        let (Some(Modelled::Group(spec)), Phase::Ready) = (spec, self.states[group].phase) else { return vec![] };
        let nodes = &mut self.nodes.scheduler.cluster;
        let bundles = (self.bundles.entry(group))
            .or_insert_with(|| Bundles::new(&setting.model.groups[spec], &self.states[group].nodes, nodes));
        let options = bundles.options(call, allowed);
        nodes.steps += std::mem::take(&mut bundles.cluster.steps);
        options
    }
}
