//! What sets one request apart from another, as far as the room for it goes.

use crate::ray::job::plan::{Action, DRIVER, HolderId, HolderKind, Needs, Role, Scope, Step, Work, WorkId};
use crate::ray::job::replay::setting::{Modelled, Setting};
use crate::ray::model::strategy::Strategy;
use indexmap::IndexSet;

/// How long something keeps others out.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Tenure {
    /// A task that holds nothing while it waits, or what a task only borrows. It never keeps anything out for good.
    Passing,
    /// It makes room for the next of its sort, or the job gets on with one of them.
    InTurn,
    Lasting,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Request<'a> {
    pub holder: HolderId,
    pub scope: &'a Scope,
    /// The node that it is tied to, if that is the same in every run.
    pub node: Option<usize>,
    pub tenure: Tenure,
    /// It is a task that holds no CPU while it waits.
    lends_cpu: bool,
}

impl<'a> Request<'a> {
    pub fn of(work: WorkId, setting: &Setting<'a>) -> Option<Self> {
        let plan = setting.plan;
        let Role::Asks(holder, ref scope) = plan.work[work].role else { return None };
        let node = match *scope {
            Scope::Node(number) => setting.running.get(number).copied(),
            Scope::Submitter if plan.work[work].submitter == DRIVER => setting.driver_node,
            _ => None,
        };
        let (tenure, lends_cpu) = match plan.holder(holder).kind {
            _ if matches!(plan.holder(holder).needs, Needs::Task(_)) => tenure_of_task(work, holder, setting),
            HolderKind::Trial | HolderKind::Pool | HolderKind::Workers => (Tenure::InTurn, false),
            _ if is_borrowed(work, setting) => (Tenure::Passing, false),
            _ => (Tenure::Lasting, false),
        };
        Some(Self { holder, scope, node, tenure, lends_cpu })
    }

    /// The shapes that one of them keeps from others, each of which is on one node, and how many of each.
    pub fn pieces(&self, setting: &Setting) -> Vec<(usize, usize)> {
        match setting.holders[self.holder] {
            Modelled::Call(_) if self.tenure == Tenure::Passing => vec![],
            Modelled::Call(call) => vec![(if self.lends_cpu { call.rest } else { call.held }, 1)],
            Modelled::Group(group) => {
                let group = &setting.model.groups[group];
                if group.strategy == Strategy::StrictPack && group.turns.iter().all(Option::is_none) {
                    return vec![(group.sum, 1)];
                }
                group.like_bundles().map(|like| (group.bundles[like[0]], like.len())).collect()
            }
        }
    }

    /// Whether the other can keep this from its room for good.
    pub fn yields_to(&self, other: &Self, setting: &Setting) -> bool {
        let [own, others] = [self, other].map(|request| setting.plan.holder(request.holder));
        let take_turns = [self.tenure, other.tenure] == [Tenure::InTurn; 2]
            && (own.kind, &own.location) == (others.kind, &others.location);
        let are_apart = self.node.zip(other.node).is_some_and(|(own, others)| own != others);
        self.scope.overlaps(other.scope) && !take_turns && !are_apart
    }
}

/// Also tells whether it lends its CPU whenever it waits.
fn tenure_of_task(task: WorkId, holder: HolderId, setting: &Setting) -> (Tenure, bool) {
    let plan = setting.plan;
    let actions = || plan.work[task].body.iter().map(|step| &step.action);
    if actions().any(|action| matches!(action, Action::Stay)) {
        return (Tenure::Lasting, false);
    }
    let waits = || actions().filter_map(|action| if let Action::Wait(wait) = action { Some(wait) } else { None });
    let lends_cpu = waits().all(|wait| !wait.keeps_cpu);
    let has_only_cpu =
        matches!(setting.holders[holder], Modelled::Call(call) if setting.model.shapes[call.rest].asks.is_empty());
    if waits().next().is_none() || lends_cpu && has_only_cpu {
        return (Tenure::Passing, lends_cpu);
    }
    // One that waits only for what it starts ends by itself, unless one of its own sort is waiting for it.
    let mut submitters = std::iter::successors(Some(task), |&work| (work != DRIVER).then(|| plan.work[work].submitter));
    let is_recursive = submitters.any(|work| {
        let other = plan.work[work].holder().filter(|_| work != task);
        other.is_some_and(|other| plan.holder(other).location == plan.holder(holder).location)
    });
    let waits_for_its_own = waits().all(|wait| wait.on.iter().all(|&awaited| awaited > task));
    (if waits_for_its_own && !is_recursive { Tenure::InTurn } else { Tenure::Lasting }, lends_cpu)
}

/// Whether a task starts this actor or group first of all, and ends it with no wait for anything outside it.
fn is_borrowed(work: WorkId, setting: &Setting) -> bool {
    let plan = setting.plan;
    let owner = plan.work[work].submitter;
    let steps = &plan.work[owner].body;
    let first = steps.iter().find_map(|step| if let Action::Submit(first) = step.action { Some(first) } else { None });
    if first != Some(work) || !plan.is_task(owner) {
        return false;
    }
    let mut within = IndexSet::from([work]);
    let mut next = 0;
    while let Some(&host) = within.get_index(next) {
        within.extend(&setting.guests[host]);
        next += 1;
    }
    let is_own = |all: &[WorkId]| all.iter().all(|work| within.contains(work));
    let is_prompt = |&work: &WorkId| {
        let Work { submitter, after, body, .. } = &plan.work[work];
        *submitter == owner && is_own(after) && body.iter().all(|step| matches!(step.action, Action::Pause))
    };
    let ends_it = |step: &Step| {
        matches!(step.action, Action::Drop(ended) | Action::Kill(ended) if ended == work)
            && setting.gives_back(step, work)
    };
    let stays_within = |step: &Step| !matches!(&step.action, Action::Wait(wait) if !is_own(&wait.on));
    within.iter().all(is_prompt) && steps.iter().any(ends_it) && steps.iter().all(stays_within)
}
