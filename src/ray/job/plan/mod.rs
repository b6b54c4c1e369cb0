//! What a job asks Ray for, holds, waits for and gives back, in program order.
//!
//! A plan knows no language. A reader builds one by calling its methods in the order in which the job acts.

mod applications;
mod doubts;
mod holders;
mod repeating;
mod skipping;
mod steps;

pub use applications::{Prefix, Served};
pub use doubts::{Cause, Doubt};
pub use holders::{Demand, Holder, HolderKind, Needs, Scope, sum};
pub use skipping::Skip;
pub use steps::{Action, Role, Step, Wait, Work};

use crate::report::{Effect, Value};
use crate::syntax::python::Activity;
use crate::syntax::python::InputKind;
use crate::tape::Span;
use indexmap::{IndexMap, IndexSet};
use skipping::Event;
use std::collections::BTreeSet;
use std::rc::Rc;

/// The most tasks, actors, groups and calls in one plan.
pub const MOST_WORK: usize = 100_000;

pub type WorkId = usize;
pub type HolderId = usize;
pub type DoubtId = usize;

/// The job's own process.
pub const DRIVER: WorkId = 0;

/// Where something is written.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Location {
    /// A key of the context's `files`, or empty for the input.
    pub file: Rc<str>,
    pub span: Span,
}

/// A value that the job's requests follow from.
#[derive(Clone, Debug)]
pub struct Input {
    pub kind: InputKind,
    pub location: Location,
    /// `None` if it is missing.
    pub value: Option<Value>,
    pub is_default: bool,
}

/// What stops the job however much room it has.
#[derive(Clone, Debug)]
pub struct Crash {
    pub location: Location,
    pub message: String,
    pub help: String,
    /// Whether Ray refuses a request, the job raises an error of its own, or its calls block each other.
    pub effect: Effect,
}

/// The point in a plan from which [`Plan::repeat`] copies.
#[derive(Clone, Copy)]
pub struct Mark {
    pub work: WorkId,
    body: WorkId,
    step: usize,
}

#[derive(Clone, Default)]
pub struct Plan {
    pub work: Vec<Work>,
    pub holders: IndexSet<Holder>,
    /// By holder, the names of the inputs that decide its shape or its number.
    pub holder_inputs: Vec<IndexSet<Rc<str>>>,
    pub doubts: Vec<Doubt>,
    /// For each condition that is in no other doubt, where it is and the doubt over each of its arms that has steps.
    pub conditions: Vec<(Location, Vec<Option<DoubtId>>)>,
    /// What may ask Ray for more than the plan shows.
    pub uncounted: IndexMap<Cause, Location>,
    pub inputs: IndexMap<Rc<str>, Input>,
    pub crash: Option<Crash>,
    /// The paths that were looked for among the context's `files`, and not found.
    pub wanted_files: IndexSet<String>,
    /// Whether the job connects to Ray itself, which tells a program from a snippet.
    pub connects: bool,
    /// The holders of which there is one at least, and beyond that an unknown number.
    pub of_unknown_number: BTreeSet<HolderId>,
    /// The actors and groups that no step so far surely ends.
    pub alive: BTreeSet<WorkId>,
    /// How much has been started and ended so far.
    pub activity: Activity,
    /// The detached actors, and all that Serve deploys. They outlive the program that starts them.
    pub detached: BTreeSet<WorkId>,
    /// By name, in the order of their start.
    pub applications: IndexMap<String, Served>,
    /// The stretches of `events` that an exception may cut short.
    pub skips: Vec<Skip>,
    /// What the job's own code has asked for and ended, in order.
    pub events: Vec<Event>,
    /// The steps that it took to evaluate the job's programs.
    pub steps: usize,
    /// The work whose body takes the next step, innermost last.
    open: Vec<WorkId>,
    /// The doubts around the next step. Each gets its id once a step is taken within it.
    open_doubts: Vec<(Doubt, Option<DoubtId>)>,
}

impl Plan {
    pub fn new() -> Self {
        Self { work: vec![Work::process()], ..Self::default() }
    }

    pub fn holder(&self, id: HolderId) -> &Holder {
        &self.holders[id]
    }

    /// Gives the id of a holder, which is the same for all that are equal.
    pub fn add_holder(&mut self, holder: Holder, inputs: impl IntoIterator<Item = Rc<str>>) -> HolderId {
        let (id, _) = self.holders.insert_full(holder);
        self.holder_inputs.resize_with(self.holders.len(), IndexSet::new);
        self.holder_inputs[id].extend(inputs);
        id
    }

    /// The work whose body takes the next step.
    pub fn current(&self) -> WorkId {
        self.open.last().copied().unwrap_or(DRIVER)
    }

    /// The process that takes the steps of this work: for a method its actor, and otherwise the work itself.
    pub fn process(&self, work: WorkId) -> WorkId {
        if let Role::Method(actor) = self.work[work].role { actor } else { work }
    }

    /// Sends the next steps to the body of this work, until [`Self::leave`].
    pub fn enter(&mut self, work: WorkId) {
        self.open.push(work);
    }

    pub fn leave(&mut self) {
        self.open.pop();
    }

    pub fn submit(&mut self, role: Role, after: Vec<WorkId>) -> WorkId {
        let (id, doubt) = (self.work.len(), self.doubt());
        self.work.push(Work { role, after, body: vec![], submitter: self.current(), doubt });
        self.step(Action::Submit(id));
        self.events.extend(self.needs(id).map(|_| Event::Asked));
        if self.is_lasting(id) {
            self.alive.insert(id);
            self.activity.lasting += 1;
        } else if self.is_task(id) {
            self.activity.passing += 1;
        }
        id
    }

    /// Adds work that is done as soon as any process sends it, with [`Self::send`].
    pub fn add_signal(&mut self) -> WorkId {
        self.work.push(Work::process());
        self.work.len() - 1
    }

    pub fn send(&mut self, signal: WorkId) {
        self.step(Action::Submit(signal));
    }

    /// Whether the next step is taken by a task, or on behalf of one.
    pub fn is_within_task(&self) -> bool {
        self.open.iter().any(|&work| self.is_task(work))
    }

    /// Takes back the work that was submitted last, if it has no steps.
    pub fn retract_if_empty(&mut self, work: WorkId) {
        if work + 1 == self.work.len() && self.work[work].body.is_empty() {
            self.work.pop();
            let current = self.current();
            self.work[current].body.pop();
        }
    }

    /// Submits a task, an actor or a group that may go anywhere.
    pub fn ask(&mut self, holder: HolderId) -> WorkId {
        self.submit(Role::Asks(holder, Scope::Cluster), vec![])
    }

    pub fn wait_for_all(&mut self, on: Vec<WorkId>, location: &Location) {
        self.wait(Wait::new(on, usize::MAX, location.clone()));
    }

    pub fn wait_for_one(&mut self, on: Vec<WorkId>, location: &Location) {
        self.wait(Wait::new(on, 1, location.clone()));
    }

    pub fn wait(&mut self, wait: Wait) {
        if !wait.on.is_empty() {
            self.step(Action::Wait(Wait { count: wait.count.min(wait.on.len()), ..wait }));
        }
    }

    pub fn pause(&mut self) {
        // Where nothing was done since the last pause, another lets nothing more start.
        if self.work[self.current()].body.last().is_some_and(|step| !matches!(step.action, Action::Pause)) {
            self.step(Action::Pause);
        }
    }

    pub fn stay(&mut self) {
        self.step(Action::Stay);
    }

    pub fn drop_handle(&mut self, actor: WorkId) {
        self.events.push(Event::Dropped(actor));
        self.step(Action::Drop(actor));
        self.note_end(actor);
    }

    /// As [`Self::drop_handle`], at an earlier point, for an actor that may be dropped anywhere since then.
    pub fn drop_handle_at(&mut self, actor: WorkId, mark: Mark) {
        let step = Step { action: Action::Drop(actor), doubt: self.doubt() };
        let body = &mut self.work[mark.body].body;
        body.insert(mark.step.min(body.len()), step);
    }

    /// Ends work that the job's own code asks to end.
    pub fn kill(&mut self, work: WorkId) {
        self.events.push(Event::Killed(work));
        self.clean_up([work]);
    }

    /// Ends work as Ray and its libraries do by themselves, whatever the job raises.
    pub fn clean_up(&mut self, all: impl IntoIterator<Item = WorkId>) {
        for work in all {
            self.step(Action::Kill(work));
            self.note_end(work);
        }
    }

    pub fn kill_all(&mut self, all: impl IntoIterator<Item = WorkId>) {
        for work in all {
            self.kill(work);
        }
    }

    fn note_end(&mut self, work: WorkId) {
        self.activity.passing += usize::from(self.alive.contains(&work));
        let doubt = self.doubt();
        if self.follows_from(doubt, self.work[work].doubt) {
            self.alive.remove(&work);
        }
    }

    /// Notes an error that ends the job, or that may if it is raised under a doubt. Only the first counts.
    pub fn crash(&mut self, crash: Crash) {
        match self.open_doubts.last() {
            Some((doubt, _)) => self.leave_uncounted(doubt.cause.clone(), &doubt.location.clone()),
            None => _ = self.crash.get_or_insert(crash),
        }
    }

    pub fn mark(&self) -> Mark {
        Mark { work: self.work.len(), body: self.current(), step: self.work[self.current()].body.len() }
    }

    pub fn has_paused_since(&self, mark: Mark) -> bool {
        self.work[mark.body].body.iter().skip(mark.step).any(|step| matches!(step.action, Action::Pause))
    }

    /// The needs of a piece of work, if it asks for anything.
    pub fn needs(&self, work: WorkId) -> Option<&Needs> {
        self.work[work].holder().map(|holder| &self.holder(holder).needs)
    }

    pub fn is_task(&self, work: WorkId) -> bool {
        matches!(self.needs(work), Some(Needs::Task(_)))
    }

    /// Whether this work holds its resources until something ends it.
    pub fn is_lasting(&self, work: WorkId) -> bool {
        matches!(self.needs(work), Some(Needs::Actor(_) | Needs::Group(_)))
    }

    /// What ends with the processes that were started since this work.
    pub fn held_since(&self, first: WorkId) -> Vec<WorkId> {
        let is_detached = |work: WorkId| match self.needs(work) {
            Some(Needs::Group(group)) if group.lifetime.is_some() => true,
            _ => self.detached.contains(&work),
        };
        self.alive.range(first..).copied().filter(|&work| !is_detached(work)).collect()
    }

    pub fn waits_for_anything(&self) -> bool {
        self.work[DRIVER].body.iter().any(|step| matches!(step.action, Action::Wait(_) | Action::Pause))
    }

    /// Makes the driver wait for all that it asks for and does not kill, as the rest of a snippet's program would.
    pub fn wait_for_everything(&mut self) {
        let steps = std::mem::take(&mut self.work[DRIVER].body);
        let wait_for = |plan: &mut Self, work: WorkId| {
            let location = plan.work[work].holder().map(|holder| plan.holder(holder).location.clone());
            let wait = Wait::new(vec![work], 1, location.unwrap_or_default());
            let step = Step { action: Action::Wait(wait), doubt: plan.work[work].doubt };
            plan.work[DRIVER].body.push(step);
        };
        let mut submitted = vec![];
        for step in steps {
            match step.action {
                Action::Submit(work) => submitted.push(work),
                Action::Drop(actor) => wait_for(self, actor),
                _ => {}
            }
            self.work[DRIVER].body.push(step);
        }
        for work in submitted {
            wait_for(self, work);
        }
    }

    fn step(&mut self, action: Action) {
        let (current, doubt) = (self.current(), self.doubt());
        self.work[current].body.push(Step { action, doubt });
    }
}
