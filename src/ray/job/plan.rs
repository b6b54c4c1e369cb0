//! What a job asks Ray for, holds, waits for and gives back, in program order.
//!
//! A plan knows no language. A reader builds one by calling its methods in the order in which the job acts.

use crate::ray::model::bundle::Bundle;
use crate::ray::model::group::PlacementGroupCreationOptions;
use crate::ray::model::labels::Labels;
use crate::ray::model::quantity::{Amount, amount, quantity};
use crate::report::{Effect, Value};
use crate::tape::Span;
use indexmap::{IndexMap, IndexSet};
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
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

/// What a holder is to the job's author.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum HolderKind {
    Actor,
    Task,
    Group,
    /// Of a Serve deployment.
    Replica,
    /// The group of a Train run.
    Workers,
    /// Of a Tune run.
    Trial,
    /// An actor of a Data stage.
    Pool,
    /// The tasks of a Data stage.
    Stage,
    /// The group of a vLLM engine.
    Engine,
}

impl HolderKind {
    /// Whether the job gets on as long as one of them at a time has room.
    pub fn takes_turns(self) -> bool {
        matches!(self, Self::Task | Self::Trial | Self::Pool | Self::Stage)
    }
}

/// What one task or actor asks of a node.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Demand {
    pub resources: Bundle,
    /// An actor that names no resource holds no CPU, but only starts where there is one, free or not.
    pub starts_on_a_cpu: bool,
    pub selector: Labels,
    /// Ray's `SPREAD` strategy, in place of the default one.
    pub spread: bool,
}

impl Demand {
    pub fn of(resources: Bundle) -> Self {
        Self { resources, ..Self::default() }
    }

    /// What an empty node or bundle must have.
    pub fn to_start(&self) -> Bundle {
        if self.starts_on_a_cpu { self.resources.clone().with("CPU", 1.0) } else { self.resources.clone() }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Needs {
    /// Held while its body runs, but for the CPU while that waits.
    Task(Demand),
    /// Held until it is killed, or its last handle is dropped and its calls are done.
    Actor(Demand),
    /// Held until it is removed.
    Group(PlacementGroupCreationOptions),
}

impl Needs {
    /// What it asks of single nodes: the bundles of a group, or the resources of a call.
    pub fn pieces(&self) -> &[Bundle] {
        match self {
            Self::Task(demand) | Self::Actor(demand) => std::slice::from_ref(&demand.resources),
            Self::Group(group) => &group.bundles,
        }
    }

    pub fn total(&self) -> Bundle {
        sum(self.pieces().iter().map(|bundle| (bundle, 1)))
    }
}

/// The sum of so many of each bundle, as Ray holds them.
pub fn sum<'a>(bundles: impl Iterator<Item = (&'a Bundle, usize)>) -> Bundle {
    let mut sums: BTreeMap<&str, Amount> = BTreeMap::new();
    for (bundle, count) in bundles {
        for (name, each) in bundle.iter() {
            let sum = sums.entry(name).or_default();
            *sum = amount(each).max(0).saturating_mul(count as Amount).saturating_add(*sum);
        }
    }
    sums.into_iter().filter(|&(_, sum)| sum > 0).map(|(name, sum)| (name, quantity(sum))).collect()
}

/// Something that the job asks for, once or many times over.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Holder {
    pub name: Rc<str>,
    pub kind: HolderKind,
    pub location: Location,
    pub needs: Needs,
}

/// Where a task or an actor may run.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Scope {
    #[default]
    Cluster,
    /// On the node of this number, counting those that run at the start.
    Node(usize),
    /// On the node of whoever submits it.
    Submitter,
    Bundles {
        group: WorkId,
        bundles: Range<usize>,
    },
}

impl Scope {
    /// Whether what runs in one can take room from what runs in the other.
    pub fn overlaps(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Bundles { group, bundles }, Self::Bundles { group: other, bundles: others }) => {
                group == other && bundles.start < others.end && others.start < bundles.end
            }
            (Self::Bundles { .. }, _) | (_, Self::Bundles { .. }) => false,
            _ => true,
        }
    }
}

#[derive(Clone, Debug)]
pub enum Role {
    Asks(HolderId, Scope),
    /// A call of this actor's method.
    Method(WorkId),
    /// Steps that hold nothing, beside those of whoever submits them.
    Process,
    /// Steps that follow the end of this actor, as it lets go of what it held.
    Epilogue(WorkId),
}

/// Something that is submitted, and can be waited for. An actor is done when it has started and its body has run.
#[derive(Clone, Debug)]
pub struct Work {
    pub role: Role,
    /// What must be done before it starts.
    pub after: Vec<WorkId>,
    pub body: Vec<Step>,
    pub submitter: WorkId,
    pub doubt: Option<DoubtId>,
}

#[derive(Clone, Debug)]
pub struct Step {
    pub action: Action,
    /// Set if the job may not take this step.
    pub doubt: Option<DoubtId>,
}

#[derive(Clone, Debug)]
pub enum Action {
    Submit(WorkId),
    Wait(Wait),
    /// Lets all that can start do so.
    Pause,
    /// Makes a task keep its resources past its last step, until it is cancelled.
    Stay,
    /// Drops the last handle of an actor.
    Drop(WorkId),
    /// Kills an actor, or removes a group with all that runs in it.
    Kill(WorkId),
}

#[derive(Clone, Debug)]
pub struct Wait {
    pub on: Vec<WorkId>,
    /// How many of those must be done.
    pub count: usize,
    pub location: Location,
    /// If it has a timeout, its number among the waits that have one.
    pub timeout: Option<usize>,
    /// A task lends its CPU only while it waits in Ray's own calls, and not in those of asyncio or a future.
    pub keeps_cpu: bool,
}

impl Wait {
    pub fn new(on: Vec<WorkId>, count: usize, location: Location) -> Self {
        Self { on, count, location, timeout: None, keeps_cpu: false }
    }
}

/// Why a step may not be taken, or why something was not counted.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Cause {
    /// A value that is only known at run time, under the name by which it can be supplied.
    Value(Rc<str>),
    /// Code that was not followed, by its name.
    Code(Rc<str>),
    /// A sentence on what the job may be held up by, and one on the way out.
    Timing(&'static str, &'static str),
    /// A sentence on something that is not modelled, or on a limit that was reached.
    Unmodelled(Rc<str>),
}

#[derive(Clone, Debug)]
pub struct Doubt {
    pub cause: Cause,
    pub location: Location,
    /// The doubt within which this one arises.
    pub outer: Option<DoubtId>,
    /// It is over the further rounds of a loop, each of which ends what the one before began.
    pub is_round: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum InputKind {
    Argument,
    /// Of the environment.
    Variable,
    Constant,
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
    /// The detached actors, and all that Serve deploys. They outlive the program that starts them.
    pub detached: BTreeSet<WorkId>,
    /// The work whose body takes the next step, innermost last.
    open: Vec<WorkId>,
    /// The doubts around the next step. Each gets its id once a step is taken within it.
    open_doubts: Vec<(Doubt, Option<DoubtId>)>,
}

impl Plan {
    pub fn new() -> Self {
        let driver = Work { role: Role::Process, after: vec![], body: vec![], submitter: DRIVER, doubt: None };
        Self { work: vec![driver], ..Self::default() }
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
        if self.is_lasting(id) {
            self.alive.insert(id);
        }
        id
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
        self.step(Action::Drop(actor));
        self.note_end(actor);
    }

    /// As [`Self::drop_handle`], at an earlier point, for an actor that may be dropped anywhere since then.
    pub fn drop_handle_at(&mut self, actor: WorkId, mark: Mark) {
        let step = Step { action: Action::Drop(actor), doubt: self.doubt() };
        let body = &mut self.work[mark.body].body;
        body.insert(mark.step.min(body.len()), step);
    }

    pub fn kill(&mut self, work: WorkId) {
        self.step(Action::Kill(work));
        self.note_end(work);
    }

    pub fn kill_all(&mut self, all: impl IntoIterator<Item = WorkId>) {
        for work in all {
            self.kill(work);
        }
    }

    fn note_end(&mut self, work: WorkId) {
        let doubt = self.doubt();
        if self.follows_from(doubt, self.work[work].doubt) {
            self.alive.remove(&work);
        }
    }

    /// Makes the next steps ones that the job may not take, until [`Self::end_doubt`].
    pub fn begin_doubt(&mut self, cause: Cause, location: Location) {
        self.open_doubts.push((Doubt { cause, location, outer: None, is_round: false }, None));
    }

    /// As [`Self::begin_doubt`], for the rounds of a loop after its first.
    pub fn begin_further_rounds(&mut self, cause: Cause, location: Location) {
        self.open_doubts.push((Doubt { cause, location, outer: None, is_round: true }, None));
    }

    pub fn end_doubt(&mut self) {
        self.open_doubts.pop();
    }

    /// Notes that the doubt which is about to end is over this arm of a condition, one of whose arms is taken.
    pub fn note_arm(&mut self, arm: usize, condition: Location) {
        let [(_, doubt)] = self.open_doubts[..] else { return };
        match self.conditions.last_mut() {
            Some((last, arms)) if *last == condition && arms.len() == arm => arms.push(doubt),
            _ if arm == 0 && doubt.is_some() => self.conditions.push((condition, vec![doubt])),
            _ => {}
        }
    }

    /// The same plan, with the steps under one doubt taken for certain.
    pub fn assuming(&self, doubt: DoubtId) -> Self {
        let mut plan = self.clone();
        for work in &mut plan.work {
            for over in work.body.iter_mut().map(|step| &mut step.doubt).chain([&mut work.doubt]) {
                over.take_if(|over| *over == doubt);
            }
        }
        plan
    }

    pub fn perhaps<T>(&mut self, cause: Cause, location: &Location, steps: impl FnOnce(&mut Self) -> T) -> T {
        self.begin_doubt(cause, location.clone());
        let result = steps(self);
        self.end_doubt();
        result
    }

    pub fn is_in_doubt(&self) -> bool {
        !self.open_doubts.is_empty()
    }

    /// Notes something that may ask Ray for more, so that the job cannot be said to fit.
    pub fn leave_uncounted(&mut self, cause: Cause, location: &Location) {
        self.uncounted.entry(cause).or_insert_with(|| location.clone());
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

    /// Adds copies of all that was done since a mark in the same body. Gives what to add to an id of the original
    /// for that of each copy, starting with 0 for the original itself.
    pub fn repeat(&mut self, mark: Mark, copies: usize, location: &Location) -> Vec<usize> {
        let (current, size) = (self.current(), self.work.len() - mark.work);
        let steps = self.work[current].body[mark.step..].to_vec();
        let weight: usize = self.work[mark.work..].iter().map(Work::weight).sum();
        let room = MOST_WORK.saturating_sub(self.work.len()) / (weight + steps.len() / 8).max(1);
        if copies > room {
            let message = format!("Only the first {} of these are counted.", room + 1);
            self.leave_uncounted(Cause::Unmodelled(message.into()), location);
        }
        let offsets: Vec<usize> = (0..=copies.min(room)).map(|copy| copy * size).collect();
        for &offset in &offsets[1..] {
            let moved = |id: WorkId| if id < mark.work { id } else { id + offset };
            for original in mark.work..mark.work + size {
                self.work.push(self.work[original].renumbered(moved));
                if self.alive.contains(&original) {
                    self.alive.insert(moved(original));
                }
            }
            self.work[current].body.extend(steps.iter().map(|step| step.renumbered(moved)));
        }
        offsets
    }

    /// The needs of a piece of work, if it asks for anything.
    pub fn needs(&self, work: WorkId) -> Option<&Needs> {
        self.work[work].holder().map(|holder| &self.holder(holder).needs)
    }

    /// Whether this work holds its resources until something ends it.
    pub fn is_lasting(&self, work: WorkId) -> bool {
        matches!(self.needs(work), Some(Needs::Actor(_) | Needs::Group(_)))
    }

    /// Whether a step under the doubt `step` is surely taken, given that one under `given` was.
    pub fn follows_from(&self, step: Option<DoubtId>, given: Option<DoubtId>) -> bool {
        let around = |doubt| std::iter::successors(doubt, |&doubt: &DoubtId| self.doubts[doubt].outer);
        around(step)
            .find(|&doubt| !self.doubts[doubt].is_round)
            .is_none_or(|step| around(given).any(|doubt| doubt == step))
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

    /// The innermost doubt around the next step.
    fn doubt(&mut self) -> Option<DoubtId> {
        let mut outer = None;
        for (doubt, id) in &mut self.open_doubts {
            outer = Some(*id.get_or_insert_with(|| {
                self.doubts.push(Doubt { outer, ..doubt.clone() });
                self.doubts.len() - 1
            }));
        }
        outer
    }
}

impl Work {
    pub fn holder(&self) -> Option<HolderId> {
        match self.role {
            Role::Asks(holder, _) => Some(holder),
            _ => None,
        }
    }

    /// The actor or the group that it runs in.
    pub fn host(&self) -> Option<WorkId> {
        match self.role {
            Role::Method(host) | Role::Asks(_, Scope::Bundles { group: host, .. }) => Some(host),
            _ => None,
        }
    }

    /// About how much memory it takes, in works with a short body.
    fn weight(&self) -> usize {
        let awaited = |step: &Step| if let Action::Wait(wait) = &step.action { wait.on.len() } else { 0 };
        1 + self.body.len() / 8 + (self.after.len() + self.body.iter().map(awaited).sum::<usize>()) / 64
    }

    fn renumbered(&self, moved: impl Fn(WorkId) -> WorkId + Copy) -> Self {
        let role = match self.role.clone() {
            Role::Asks(holder, Scope::Bundles { group, bundles }) => {
                Role::Asks(holder, Scope::Bundles { group: moved(group), bundles })
            }
            Role::Method(actor) => Role::Method(moved(actor)),
            Role::Epilogue(actor) => Role::Epilogue(moved(actor)),
            role => role,
        };
        Self {
            role,
            after: self.after.iter().copied().map(moved).collect(),
            body: self.body.iter().map(|step| step.renumbered(moved)).collect(),
            submitter: moved(self.submitter),
            doubt: self.doubt,
        }
    }
}

impl Step {
    fn renumbered(&self, moved: impl Fn(WorkId) -> WorkId) -> Self {
        let action = match &self.action {
            Action::Submit(work) => Action::Submit(moved(*work)),
            Action::Wait(wait) => {
                Action::Wait(Wait { on: wait.on.iter().copied().map(moved).collect(), ..wait.clone() })
            }
            Action::Pause => Action::Pause,
            Action::Stay => Action::Stay,
            Action::Drop(actor) => Action::Drop(moved(*actor)),
            Action::Kill(work) => Action::Kill(moved(*work)),
        };
        Self { action, doubt: self.doubt }
    }
}
