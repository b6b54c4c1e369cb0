//! The work that a job submits, and the steps that each piece of it takes.

use super::{DRIVER, DoubtId, HolderId, Location, Scope, WorkId};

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

impl Work {
    pub(super) fn process() -> Self {
        Self { role: Role::Process, after: vec![], body: vec![], submitter: DRIVER, doubt: None }
    }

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
}
