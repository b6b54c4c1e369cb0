//! Calls that never get their turn, since their actor takes one at a time and is busy for good.

use super::Ray;
use crate::ray::job::plan::{Action, Cause, Crash, DRIVER, Location, Plan, Role, Step, WorkId};
use crate::report::Effect;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxHashMap, FxHashSet};

const WAITS_FOR_ITSELF: &str = "a call waits for another call to its own actor, which takes one at a time";
const WAIT_FOR_EACH_OTHER: &str = "actors that take one call at a time wait for each other";
const NEVER_RETURNS: &str = "this loop never ends, and its actor takes no other call meanwhile";
const HELP: &str = "Make the actor's methods async, or raise its max_concurrency.";

/// How many waits of one actor for another are followed in search of a circle.
const MOST_FOLLOWED: usize = 256;

/// Why a call does not end.
#[derive(Clone)]
struct Block {
    reason: &'static str,
    location: Location,
    is_certain: bool,
}

#[derive(Default)]
pub struct Blocking {
    /// By actor, the call that may keep it busy for good.
    busy: FxHashMap<WorkId, (WorkId, Block)>,
    /// By actor, the actors that it waits for, each with its own latest call that does.
    waits_for: FxHashMap<WorkId, IndexMap<WorkId, WorkId>>,
    /// By a process and an actor, the latest call to the one that the other has waited for.
    awaited: FxHashMap<(WorkId, WorkId), WorkId>,
    blocked: FxHashMap<WorkId, Block>,
}

impl Blocking {
    /// Notes that the running process goes on only once all of these are done.
    pub fn note_awaited(&mut self, plan: &Plan, all: &[WorkId]) {
        for &work in all {
            let latest = self.awaited.entry((plan.process(plan.current()), plan.process(work))).or_default();
            *latest = work.max(*latest);
        }
    }

    /// Notes a loop that may keep the running method, if it is one, from returning.
    pub fn note_endless_loop(&mut self, plan: &Plan, location: Location, is_certain: bool) {
        let call = plan.current();
        if let Role::Method(actor) = plan.work[call].role {
            let block = Block { reason: NEVER_RETURNS, location, is_certain: is_certain && !plan.is_in_doubt() };
            self.busy.insert(actor, (call, block));
        } else if plan.is_lasting(call) {
            // No call is taken before the constructor returns, and each waits for that.
            self.blocked.insert(call, Block { reason: NEVER_RETURNS, location, is_certain: false });
        }
    }

    /// Whether the running process cannot know that a call has ended.
    fn may_still_run(&self, plan: &Plan, call: WorkId) -> bool {
        let has_waited = |waiter| self.awaited.get(&(waiter, plan.process(call))).is_some_and(|&latest| latest >= call);
        !has_waited(DRIVER) && !has_waited(plan.process(plan.current()))
    }

    /// Whether one of these actors may now be waiting for `actor`, perhaps through others.
    fn may_wait_for(&self, plan: &Plan, mut to_visit: Vec<WorkId>, actor: WorkId) -> bool {
        for _ in 0..MOST_FOLLOWED {
            let Some(waiter) = to_visit.pop() else { break };
            let Some(waits) = self.waits_for.get(&waiter) else { continue };
            if waits.get(&actor).is_some_and(|&call| self.may_still_run(plan, call)) {
                return true;
            }
            let open = waits.iter().take(MOST_FOLLOWED).filter(|&(_, &call)| self.may_still_run(plan, call));
            to_visit.extend(open.map(|(&other, _)| other).filter(|other| self.waits_for.contains_key(other)));
        }
        false
    }

    /// Looks at a call to an actor that takes one at a time, once its method has been evaluated.
    pub fn note_serial_call(&mut self, plan: &Plan, call: WorkId, location: Location) {
        let actor = plan.process(call);
        let is_queued = |(earlier, _): &&(WorkId, Block)| *earlier < call && self.may_still_run(plan, *earlier);
        if let Some((earlier, block)) = self.busy.get(&actor).filter(is_queued) {
            // Only the calls of one caller keep their order.
            let is_certain = block.is_certain && plan.work[*earlier].submitter == plan.work[call].submitter;
            self.blocked.insert(call, Block { is_certain, ..block.clone() });
            return;
        }
        let callees = |surely: bool| -> IndexSet<WorkId> {
            let within = reach(plan, vec![call], surely, &mut FxHashSet::default(), |work| work >= call);
            let calls =
                within.into_iter().filter(|&work| work != call && matches!(plan.work[work].role, Role::Method(_)));
            calls.map(|work| plan.process(work)).collect()
        };
        let others = callees(false);
        if others.contains(&actor) {
            let block = Block { reason: WAITS_FOR_ITSELF, location, is_certain: callees(true).contains(&actor) };
            self.blocked.insert(call, block.clone());
            self.busy.insert(actor, (call, block));
        } else if !others.is_empty() {
            if self.may_wait_for(plan, others.iter().copied().collect(), actor) {
                self.blocked.insert(call, Block { reason: WAIT_FOR_EACH_OTHER, location, is_certain: false });
            }
            self.waits_for.entry(actor).or_default().extend(others.into_iter().map(|other| (other, call)));
        }
    }

    /// Why the running process surely waits for ever, if it does. A kill would end that wait.
    fn certain_block(&self, plan: &Plan) -> Option<&Block> {
        let victim = |step: &Step| if let Action::Kill(victim) = step.action { Some(victim) } else { None };
        let others = plan.work.iter().enumerate().filter(|&(work, _)| work != plan.current());
        let mut killed: FxHashSet<WorkId> = others.flat_map(|(_, work)| &work.body).filter_map(victim).collect();
        let mut seen = FxHashSet::default();
        plan.work[plan.current()].body.iter().find_map(|step| {
            killed.extend(victim(step));
            let is_left = |work| !killed.contains(&work) && !killed.contains(&plan.process(work));
            let awaited = reach(plan, awaited_in(step, true).to_vec(), true, &mut seen, is_left);
            awaited.iter().filter_map(|work| self.blocked.get(work)).find(|block| block.is_certain)
        })
    }

    fn possible_block(&self, plan: &Plan) -> Option<&Block> {
        let awaited = reach(plan, vec![plan.current()], false, &mut FxHashSet::default(), |_| true);
        awaited.iter().find_map(|work| self.blocked.get(work))
    }
}

/// What a step waits for, or only what it `surely` cannot go on without.
fn awaited_in(step: &Step, surely: bool) -> &[WorkId] {
    match &step.action {
        Action::Wait(wait) if !surely => &wait.on,
        Action::Wait(wait) if step.doubt.is_none() && wait.timeout.is_none() && wait.count == wait.on.len() => &wait.on,
        _ => &[],
    }
}

/// Some work and all that it waits for, as far as that `counts` and has not been `seen`.
fn reach(
    plan: &Plan,
    mut to_visit: Vec<WorkId>,
    surely: bool,
    seen: &mut FxHashSet<WorkId>,
    counts: impl Fn(WorkId) -> bool,
) -> Vec<WorkId> {
    let mut found = vec![];
    while let Some(id) = to_visit.pop() {
        let work = &plan.work[id];
        if counts(id) && (!surely || work.doubt.is_none()) && seen.insert(id) {
            found.push(id);
            to_visit.extend(work.after.iter().copied().chain(work.host()));
            to_visit.extend(work.body.iter().flat_map(|step| awaited_in(step, surely)));
        }
    }
    found
}

impl Ray<'_> {
    /// A call that never ends only hangs a program that waits for it.
    pub fn note_blocked_calls(&self) {
        let (blocking, mut plan) = (self.blocking.borrow(), self.plan());
        if blocking.blocked.is_empty() {
            return;
        }
        if let Some(Block { reason, location, .. }) = blocking.certain_block(&plan) {
            let message = format!("It waits for ever, since {reason}.");
            plan.crash(Crash { location: location.clone(), message, help: HELP.into(), effect: Effect::Hangs });
        } else if let Some(Block { reason, location, .. }) = blocking.possible_block(&plan) {
            plan.leave_uncounted(Cause::Unmodelled(format!("The job waits for ever if {reason}.").into()), location);
        }
    }
}
