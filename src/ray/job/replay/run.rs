//! One way in which a job can go.
//!
//! Every process takes its steps until it waits. Then all that has room is placed, and only then do the processes
//! go on. So as much runs at once as can, which is what makes jobs hang.

use super::nodes::{Bundles, Nodes};
use super::queues::{Preference, Queues};
use super::setting::{CallShapes, Modelled, Setting};
use crate::ray::job::plan::{Action, DRIVER, HolderId, Needs, Role, Scope, WorkId};
use crate::ray::model::quantity::Amount;
use crate::ray::placement::cluster::{Cluster, Lease};
use crate::ray::placement::model::mix;
use crate::ray::placement::order::first_difference;
use crate::ray::placement::scheduler::Stop;
use crate::ray::placement::ties::Ties;
use rustc_hash::FxHashMap;
use std::cmp::Ordering;
use std::collections::VecDeque;

/// What it costs to set up the state of a piece of work, and to look at it afterwards.
const STEPS_PER_WORK: usize = 16;

pub enum Abandoned {
    /// Another path has been here.
    Repeated,
    OutOfSteps,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Phase {
    #[default]
    Unsubmitted,
    /// It waits for other work, before it asks for anything.
    Deferred,
    /// It waits for room.
    Pending,
    Running,
    /// An actor or a group that is done, and still holds its resources.
    Ready,
    Ended,
}

#[derive(Clone, Default)]
pub struct State {
    pub phase: Phase,
    /// How many steps of its body it has begun.
    pub steps_begun: usize,
    /// How many more things must be done before it goes on.
    missing: usize,
    /// Who waits for it to be done, each with the `steps_begun` of that wait.
    waiters: Vec<(WorkId, usize)>,
    epilogues: Vec<WorkId>,
    queue: Option<usize>,
    /// Its node, or for a group that of each bundle.
    pub nodes: Vec<usize>,
    /// Where its leases were taken: the node, or in a group the bundle.
    slot: usize,
    lease: Option<Lease>,
    pub cpu_lease: Option<Lease>,
    /// For an actor, how many of its calls have ended.
    calls_ended: usize,
    is_dropped: bool,
    /// When it was placed and when it ended.
    pub held_from: Option<usize>,
    pub held_until: Option<usize>,
}

pub struct Run<'a> {
    pub setting: &'a Setting<'a>,
    pub states: Vec<State>,
    nodes: Nodes<'a>,
    /// By group, from the first time that something runs in it.
    bundles: FxHashMap<WorkId, Bundles<'a>>,
    queues: Queues<'a>,
    runnable: VecDeque<WorkId>,
    paused: Vec<WorkId>,
    /// The work that is to end. One end leads to others, to any depth.
    ending: Vec<WorkId>,
    /// Sums up all that has happened, whatever its order.
    progress: u64,
    /// Counts the placements and the ends.
    clock: usize,
    /// What is taken from the nodes, by column.
    pub held: Vec<Amount>,
    pub peak: Vec<Amount>,
    /// When most was held, and how much that was: the GPUs, and then the number of things.
    pub fullest: (usize, (Amount, usize)),
    /// By holder, how many are placed now and the most that were.
    placed: Vec<usize>,
    pub at_once: Vec<usize>,
    placed_in_all: usize,
}

impl<'a> Run<'a> {
    pub fn new(setting: &'a Setting<'a>, steps: usize) -> Self {
        let phase = |&is_included: &bool| if is_included { Phase::Unsubmitted } else { Phase::Ended };
        let (columns, holders) = (setting.model.columns.len(), setting.holders.len());
        let mut run = Self {
            setting,
            states: setting.included.iter().map(|work| State { phase: phase(work), ..State::default() }).collect(),
            nodes: Nodes::new(setting, steps),
            bundles: FxHashMap::default(),
            queues: Queues::default(),
            runnable: VecDeque::new(),
            paused: vec![],
            ending: vec![],
            progress: 0,
            clock: 0,
            held: vec![0; columns],
            peak: vec![0; columns],
            fullest: (0, (0, 0)),
            placed: vec![0; holders],
            at_once: vec![0; holders],
            placed_in_all: 0,
        };
        run.spend(STEPS_PER_WORK * run.states.len());
        run.states[DRIVER].nodes.extend(setting.driver_node);
        run.start(DRIVER);
        run
    }

    pub fn steps(&self) -> usize {
        self.nodes.scheduler.cluster.steps
    }

    pub fn has_finished(&self) -> bool {
        self.is_done(DRIVER)
    }

    pub fn is_done(&self, work: WorkId) -> bool {
        matches!(self.states[work].phase, Phase::Ready | Phase::Ended)
    }

    pub fn until_nothing_moves(&mut self, ties: &mut Ties, preference: Preference) -> Result<(), Abandoned> {
        loop {
            while let Some(work) = self.runnable.pop_front() {
                self.take_steps(work);
                self.end_all();
            }
            while self.place_next(ties, preference)? {}
            if self.runnable.is_empty() {
                self.runnable.extend(self.paused.drain(..));
            }
            if self.runnable.is_empty() {
                return Ok(());
            }
        }
    }

    fn spend(&mut self, steps: usize) {
        self.nodes.scheduler.cluster.steps += steps;
    }

    fn note(&mut self, event: impl std::hash::Hash) {
        use std::hash::BuildHasher;
        self.progress = self.progress.wrapping_add(mix(rustc_hash::FxBuildHasher.hash_one(event)));
    }

    // What processes do.

    fn take_steps(&mut self, work: WorkId) {
        let setting = self.setting;
        if self.states[work].phase != Phase::Running {
            return;
        }
        self.take_cpu(work);
        while let Some(step) = setting.plan.work[work].body.get(self.states[work].steps_begun) {
            self.states[work].steps_begun += 1;
            self.note((work, self.states[work].steps_begun));
            self.spend(1);
            match step.action {
                Action::Submit(submitted) => self.submit(submitted),
                Action::Wait(ref wait) if setting.takes(step) => {
                    if self.must_wait(work, &wait.on, wait.count) {
                        return self.lend_cpu(work);
                    }
                }
                Action::Pause if setting.takes(step) => return self.paused.push(work),
                Action::Drop(actor) if setting.gives_back(step, actor) => {
                    self.states[actor].is_dropped = true;
                    self.end_if_unused(actor);
                }
                Action::Kill(victim) if setting.gives_back(step, victim) => self.ending.push(victim),
                _ => {}
            }
        }
        if setting.plan.is_lasting(work) {
            self.set_done(work, Phase::Ready);
        } else {
            self.ending.push(work);
            self.end_like_tasks(work);
        }
    }

    fn submit(&mut self, work: WorkId) {
        if self.states[work].phase != Phase::Unsubmitted {
            return;
        }
        self.states[work].phase = Phase::Deferred;
        let planned = &self.setting.plan.work[work];
        if let Role::Epilogue(actor) = planned.role
            && self.states[actor].phase != Phase::Ended
        {
            return self.states[actor].epilogues.push(work);
        }
        let needed: Vec<WorkId> = planned.after.iter().copied().chain(planned.host()).collect();
        if !self.must_wait(work, &needed, needed.len()) {
            self.ask(work);
        }
    }

    /// Whether fewer than `count` of `on` are done, in which case the waiter is woken once they are.
    fn must_wait(&mut self, waiter: WorkId, on: &[WorkId], count: usize) -> bool {
        let done = on.iter().filter(|&&work| self.is_done(work)).take(count).count();
        self.states[waiter].missing = count - done;
        self.spend(count);
        if done < count {
            let token = (waiter, self.states[waiter].steps_begun);
            for &work in on {
                if !self.is_done(work) {
                    self.states[work].waiters.push(token);
                }
            }
            self.spend(on.len());
        }
        done < count
    }

    /// Goes on with work that no longer waits for other work.
    fn ask(&mut self, work: WorkId) {
        match self.queues.push(work, self.setting) {
            Some(queue) => (self.states[work].phase, self.states[work].queue) = (Phase::Pending, Some(queue)),
            None => {
                let planned = &self.setting.plan.work[work];
                let runs_on = self.states[planned.host().unwrap_or(planned.submitter)].nodes.first().copied();
                self.states[work].nodes.extend(runs_on);
                self.start(work);
            }
        }
    }

    fn start(&mut self, work: WorkId) {
        self.states[work].phase = Phase::Running;
        self.runnable.push_back(work);
    }

    fn set_done(&mut self, work: WorkId, phase: Phase) {
        self.states[work].phase = phase;
        for (waiter, steps_begun) in std::mem::take(&mut self.states[work].waiters) {
            let state = &mut self.states[waiter];
            if state.steps_begun == steps_begun && state.missing > 0 {
                state.missing -= 1;
                match (state.missing, state.phase) {
                    (0, Phase::Deferred) => self.ask(waiter),
                    (0, Phase::Running) => self.runnable.push_back(waiter),
                    _ => {}
                }
            }
        }
    }

    // How things end.

    fn end_if_unused(&mut self, actor: WorkId) {
        let state = &self.states[actor];
        if state.is_dropped && state.calls_ended == self.setting.guests[actor].len() {
            self.ending.push(actor);
        }
    }

    /// After a brief task, the others of its queue take their turns in its place.
    fn end_like_tasks(&mut self, task: WorkId) {
        if let Some(queue) =
            self.states[task].queue.map(|queue| &mut self.queues.all[queue]).filter(|queue| queue.is_brief)
        {
            self.ending.extend(queue.pending.drain(..));
        }
    }

    fn end_all(&mut self) {
        let setting = self.setting;
        while let Some(work) = self.ending.pop() {
            if self.states[work].phase == Phase::Ended {
                continue;
            }
            self.note((work, usize::MAX));
            self.give_back(work);
            self.set_done(work, Phase::Ended);
            self.ending.extend(&setting.guests[work]);
            for epilogue in std::mem::take(&mut self.states[work].epilogues) {
                self.start(epilogue);
            }
            if let Role::Method(actor) = setting.plan.work[work].role {
                self.states[actor].calls_ended += 1;
                self.end_if_unused(actor);
            }
        }
    }

    // What is held.

    /// The holder of a piece of work, and the group in whose bundles it runs.
    fn request(&self, work: WorkId) -> Option<(HolderId, Option<WorkId>)> {
        let planned = &self.setting.plan.work[work];
        Some((planned.holder()?, planned.host()))
    }

    /// The nodes, or the bundles of a group.
    fn cluster(&mut self, group: Option<WorkId>) -> &mut Cluster<'a> {
        match group.and_then(|group| self.bundles.get_mut(&group)) {
            Some(bundles) => &mut bundles.cluster,
            None => &mut self.nodes.scheduler.cluster,
        }
    }

    /// Adds a shape to what is taken from the nodes, or with a `sign` of -1 takes it off.
    fn count(&mut self, shape: usize, group: Option<WorkId>, sign: Amount) {
        for &(column, ask) in self.setting.model.shapes[shape].asks.iter().filter(|_| group.is_none()) {
            self.held[column] = self.held[column].saturating_add(sign * ask);
        }
    }

    fn take_cpu(&mut self, work: WorkId) {
        let (setting, Some((holder, group))) = (self.setting, self.request(work)) else { return };
        if let (Modelled::Call(call), None) = (setting.holders[holder], &self.states[work].cpu_lease) {
            let slot = self.states[work].slot;
            let cluster = self.cluster(group);
            cluster.reserve(slot, &setting.model.shapes[call.cpu]);
            self.states[work].cpu_lease = Some(cluster.commit());
            self.count(call.cpu, group, 1);
        }
    }

    /// A task gives back its CPU while it waits. An actor does not.
    fn lend_cpu(&mut self, work: WorkId) {
        if matches!(self.setting.plan.needs(work), Some(Needs::Task(_))) {
            self.give_back_cpu(work);
        }
    }

    fn give_back_cpu(&mut self, work: WorkId) {
        let Some((holder, group)) = self.request(work) else { return };
        if let (Modelled::Call(call), Some(lease)) = (self.setting.holders[holder], self.states[work].cpu_lease.take())
        {
            self.cluster(group).release(lease);
            self.count(call.cpu, group, -1);
            self.queues.reopen_all();
        }
    }

    fn give_back(&mut self, work: WorkId) {
        self.give_back_cpu(work);
        let (Some((holder, group)), Some(lease)) = (self.request(work), self.states[work].lease.take()) else { return };
        self.cluster(group).release(lease);
        self.count(self.kept_shape(holder), group, -1);
        self.queues.reopen_all();
        self.placed[holder] -= 1;
        self.placed_in_all -= 1;
        self.clock += 1;
        self.states[work].held_until = Some(self.clock);
    }

    /// The shape of what a holder never lends.
    fn kept_shape(&self, holder: HolderId) -> usize {
        match self.setting.holders[holder] {
            Modelled::Call(call) => call.rest,
            Modelled::Group(_) => self.setting.shape(holder),
        }
    }

    // What is placed.

    /// Tries the first request of one queue, and tells whether there was a queue to try.
    fn place_next(&mut self, ties: &mut Ties, preference: Preference) -> Result<bool, Abandoned> {
        if self.steps() > self.nodes.scheduler.limit {
            return Err(Abandoned::OutOfSteps);
        }
        self.spend(1 + self.queues.open_count() / 4);
        let rivals = self.queues.rivals(self.setting);
        let chosen = match preference {
            Preference::Any => self.choose(&rivals, ties, "queue")?,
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
    fn choose<T: Copy>(&mut self, options: &[T], ties: &mut Ties, what: &str) -> Result<Option<T>, Abandoned> {
        if options.len() < 2 {
            return Ok(options.first().copied());
        }
        self.note(what);
        let state = mix(self.progress) ^ self.nodes.scheduler.cluster.signature;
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
        self.note_peak(holder);
        self.start(work);
        Ok(true)
    }

    fn note_peak(&mut self, holder: HolderId) {
        self.placed[holder] += 1;
        self.placed_in_all += 1;
        self.at_once[holder] = self.at_once[holder].max(self.placed[holder]);
        for &(column, _) in &self.setting.model.shapes[self.setting.shape(holder)].asks {
            self.peak[column] = self.peak[column].max(self.held[column]);
        }
        let gpus = self.setting.model.columns.get_index_of("GPU").map_or(0, |column| self.held[column]);
        if (gpus, self.placed_in_all) > self.fullest.1 {
            self.fullest = (self.clock, (gpus, self.placed_in_all));
        }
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
            Scope::Cluster => self.nodes.options(call, submitter),
            Scope::Node(number) => self.nodes.only(setting.running.get(number).copied(), call),
            Scope::Submitter => self.nodes.only(submitter, call),
            Scope::Bundles { group, ref bundles } => self.bundle_options(group, call, bundles.clone()),
        };
        // Where it goes is of no account if it is gone before the next thing is placed, or takes nothing.
        if is_brief || setting.model.shapes[call.held].asks.is_empty() {
            options.truncate(1);
        }
        let Some(slot) = self.choose(&options, ties, "node")? else { return Ok(None) };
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

    fn bundle_options(&mut self, group: WorkId, call: CallShapes, allowed: std::ops::Range<usize>) -> Vec<usize> {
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
