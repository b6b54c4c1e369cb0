//! One way in which a job can go.
//!
//! Every process takes its steps until it waits. Then all that has room is placed, and only then do the processes
//! go on. So as much runs at once as can, which is what makes jobs hang. A pace may hold some processes back.

mod holding;
mod placing;
mod stalling;

use super::nodes::{Bundles, Nodes};
use super::pace::Pace;
use super::queues::{Preference, Queues};
use super::setting::Setting;
use crate::ray::job::plan::{Action, DRIVER, Role, WorkId};
use crate::ray::model::quantity::Amount;
use crate::ray::placement::cluster::Lease;
use crate::ray::placement::model::mix;
use crate::ray::placement::ties::Ties;
use rustc_hash::{FxBuildHasher, FxHashMap};
use stalling::Urgency;
use std::collections::{BTreeSet, VecDeque};
use std::hash::{BuildHasher, Hash};

/// What it costs to set up the state of a piece of work, and to look at it afterwards.
const STEPS_PER_WORK: usize = 16;

pub enum Abandoned {
    /// Another path has been here.
    Repeated,
    OutOfSteps,
}

/// What becomes of the requests of a run.
#[derive(Clone, Copy)]
pub enum Event {
    Asked(WorkId),
    Placed(WorkId),
    /// Something does not go on without it.
    Awaited(WorkId),
    Ended(WorkId),
    /// All that has room is placed, and the processes go on.
    NothingMoreFits,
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
    /// It is done, and still holds its resources.
    Ready,
    Ended,
}

#[derive(Clone, Default)]
pub struct State {
    pub phase: Phase,
    /// How many steps of its body it has begun.
    pub steps_begun: usize,
    /// The `steps_begun` at which it last stalled.
    stalled_at: Option<usize>,
    urgency: Urgency,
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
    /// It is a task that keeps its resources past its last step.
    pub stays: bool,
    /// When it was placed and when it ended.
    pub held_from: Option<usize>,
    pub held_until: Option<usize>,
}

pub struct Run<'a> {
    pub setting: &'a Setting<'a>,
    pace: &'a Pace,
    pub states: Vec<State>,
    pub events: Vec<Event>,
    /// How often it chose among queues or nodes for a call.
    pub ties_met: usize,
    nodes: Nodes<'a>,
    /// By group, from the first time that something runs in it.
    bundles: FxHashMap<WorkId, Bundles<'a>>,
    queues: Queues<'a>,
    runnable: VecDeque<WorkId>,
    paused: Vec<WorkId>,
    stalled: BTreeSet<(Urgency, WorkId)>,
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
    pub fn new(setting: &'a Setting<'a>, pace: &'a Pace, steps: usize) -> Self {
        let phase = |&is_included: &bool| if is_included { Phase::Unsubmitted } else { Phase::Ended };
        let (columns, holders) = (setting.model.columns.len(), setting.holders.len());
        let mut run = Self {
            setting,
            pace,
            states: setting.included.iter().map(|work| State { phase: phase(work), ..State::default() }).collect(),
            events: vec![],
            ties_met: 0,
            nodes: Nodes::new(setting, steps),
            bundles: FxHashMap::default(),
            queues: Queues::default(),
            runnable: VecDeque::new(),
            paused: vec![],
            stalled: BTreeSet::new(),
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
        run.need(&[DRIVER]);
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
                self.perhaps_hurry(work, ties)?;
            }
            while self.place_next(ties, preference)? {}
            self.events.push(Event::NothingMoreFits);
            if self.runnable.is_empty() {
                self.runnable.extend(self.paused.drain(..));
            }
            if self.runnable.is_empty() && !self.release(ties)? {
                return Ok(());
            }
        }
    }

    fn spend(&mut self, steps: usize) {
        self.nodes.scheduler.cluster.steps += steps;
    }

    fn note(&mut self, event: impl Hash) {
        self.progress = self.progress.wrapping_add(mix(FxBuildHasher.hash_one(event)));
    }

    fn take_steps(&mut self, work: WorkId) {
        let setting = self.setting;
        if self.states[work].phase != Phase::Running {
            return;
        }
        self.take_cpu(work);
        loop {
            if self.stalls(work) {
                return;
            }
            let Some(step) = setting.plan.work[work].body.get(self.states[work].steps_begun) else { break };
            self.states[work].steps_begun += 1;
            self.note((work, self.states[work].steps_begun));
            self.spend(1);
            match step.action {
                Action::Submit(submitted) => self.submit(submitted),
                Action::Wait(ref wait) if setting.takes(step) && self.must_wait(work, &wait.on, wait.count) => {
                    if !wait.keeps_cpu {
                        self.lend_cpu(work);
                    }
                    return;
                }
                Action::Pause if setting.takes(step) => return self.paused.push(work),
                Action::Stay if setting.takes(step) => self.states[work].stays = true,
                Action::Drop(actor) if setting.gives_back(step, actor) => {
                    self.states[actor].is_dropped = true;
                    self.end_if_unused(actor);
                }
                Action::Kill(victim) if setting.gives_back(step, victim) => self.ending.push(victim),
                _ => {}
            }
        }
        if setting.plan.is_lasting(work) || self.states[work].stays {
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
        if count == on.len() {
            self.events.extend(on.iter().map(|&work| Event::Awaited(work)));
        }
        if done < count {
            let token = (waiter, self.states[waiter].steps_begun);
            for &work in on {
                if !self.is_done(work) {
                    self.states[work].waiters.push(token);
                }
            }
            self.spend(on.len());
            if self.states[waiter].urgency == Urgency::Needed {
                self.need(on);
            }
        }
        done < count
    }

    /// Goes on with work that no longer waits for other work.
    fn ask(&mut self, work: WorkId) {
        match self.queues.push(work, self.setting) {
            Some(queue) => {
                (self.states[work].phase, self.states[work].queue) = (Phase::Pending, Some(queue));
                self.events.push(Event::Asked(work));
            }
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
            self.events.push(Event::Ended(work));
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
}
