//! Decides what becomes of a job.
//!
//! A job hangs only if it does so when it asks for the least that it may, and finishes only if it does so when it asks
//! for the most.

use super::diagnosis::{Diagnosis, Reason};
use super::plan::{Cause, DoubtId, Plan, WorkId};
use super::replay::{Bound, Replay, Setting, Snapshot};
use super::source::{Assumptions, Source};
use crate::ray::model::bundle::Bundle;
use crate::ray::model::nodes::{Known, NodeGroup};
use crate::ray::model::quantity::{Amount, quantity};
use crate::ray::placement::builder::Gap;
use crate::report::Effect;
use std::collections::BTreeSet;

/// A job that is still stuck after so many timeouts is taken to poll for ever.
const MOST_TIMEOUTS: usize = 24;

/// How many unknown conditions are tried arm by arm.
const MOST_CONDITIONS: usize = 4;

pub enum Fate {
    Finishes,
    Hangs,
    /// It would hang, but a timeout raises an error that nothing catches.
    TimesOut,
    /// An order or a tie decides.
    MayHang,
    /// It waits for what is in use.
    Busy,
    /// It hangs if it takes steps that are under these doubts.
    Doubtful(BTreeSet<DoubtId>),
    /// It fits only if the nodes have what they do not tell.
    Untold(Gap),
    /// Only the cluster's totals are known, and they are enough.
    TotalsOnly,
    /// It finishes in the orders that were tried, which are not all.
    Sampled,
    OutOfSteps,
}

pub struct Verdict {
    pub plan: Plan,
    pub fate: Fate,
    /// A run that shows the fate.
    pub run: Option<Snapshot>,
    /// Why that run is stuck, if it is.
    pub diagnosis: Option<Diagnosis>,
    /// The job waits for nothing, and was judged as if it waited for all that it asks for.
    pub only_asks: bool,
    /// The work that the replays took.
    pub steps: usize,
}

impl Verdict {
    /// `None` for a text that starts nothing, such as a library module.
    pub fn reach(source: &dyn Source, nodes: Option<&[NodeGroup]>) -> Option<Self> {
        let mut plan = source.plan(Assumptions { nodes, ..Assumptions::default() });
        // Each request of a module that raises an error first may fit, which must not pass for a verdict on it.
        let stops_early = nodes.is_some() && plan.holders.is_empty() && !plan.connects;
        if let Some(crash) = plan.crash.take_if(|crash| stops_early && crash.effect == Effect::Crashes) {
            let sentence = format!("The module stops before it asks for anything. {}", crash.message);
            plan.leave_uncounted(Cause::Unmodelled(sentence.into()), &crash.location);
            plan.connects = true;
        }
        if plan.holders.is_empty() && (!plan.connects || plan.uncounted.is_empty() && plan.crash.is_none()) {
            return None;
        }
        let (mut verdict, mut expired) = (Self::of(plan, nodes, Replay::explore), vec![]);
        // Where a wait that hangs has a timeout, the job goes on from there.
        while let (Fate::Hangs, Some(timeout)) = (&verdict.fate, verdict.run.as_ref().and_then(|run| run.timeout))
            && expired.len() < MOST_TIMEOUTS
        {
            expired.push(timeout);
            let plan = source.plan(Assumptions { nodes, changed: None, expired: &expired });
            if plan.crash.is_some() {
                return Some(Self { fate: Fate::TimesOut, ..verdict });
            }
            verdict = Self::of(plan, nodes, Replay::explore);
        }
        Some(verdict.in_every_arm(nodes).unwrap_or(verdict))
    }

    /// The verdict on one arm of an unknown condition, if the job hangs in all of them.
    fn in_every_arm(&self, nodes: Option<&[NodeGroup]>) -> Option<Self> {
        if !matches!(self.fate, Fate::Doubtful(_)) || self.only_asks {
            return None;
        }
        let hang = |arm: &Option<DoubtId>| {
            let verdict = Self::of(self.plan.assuming((*arm)?), nodes, Replay::explore);
            let has_timeout = verdict.run.as_ref().is_some_and(|run| run.timeout.is_some());
            (matches!(verdict.fate, Fate::Hangs) && !has_timeout).then_some(verdict)
        };
        let conditions = self.plan.conditions.iter().map(|(_, arms)| arms);
        let mut conditions = conditions.filter(|arms| arms.len() > 1 && !arms.contains(&None)).take(MOST_CONDITIONS);
        conditions.find_map(|arms| arms.iter().map(hang).collect::<Option<Vec<_>>>()?.into_iter().next())
    }

    /// `replay` says how far to look.
    pub fn of(mut plan: Plan, nodes: Option<&[NodeGroup]>, replay: fn(&Setting) -> Replay) -> Self {
        let only_asks = !plan.waits_for_anything();
        if only_asks {
            plan.wait_for_everything();
        }
        let ample = [ample_nodes(&plan)];
        // With room for everything, only what shares the bundles of a group can be in another's way.
        let shares_bundles = plan.work.iter().any(|work| work.holder().is_some() && work.host().is_some());
        let replay = if nodes.is_none() && !shares_bundles { Replay::once } else { replay };
        let mut replays = Replays { plan: &plan, nodes: nodes.unwrap_or(&ample), replay, steps: 0 };
        let (fate, run) = replays.fate(nodes.is_some()).unwrap_or((Fate::OutOfSteps, None));
        let diagnosis = run.as_ref().and_then(|run| Diagnosis::of(&plan, run, replays.nodes));
        let has_only_totals = nodes.is_some_and(|nodes| nodes.iter().any(|node| node.known == Known::Totals));
        let steps = replays.steps;
        let is_hopeless =
            diagnosis.as_ref().zip(run.as_ref()).is_some_and(|(stuck, run)| is_hopeless(&plan, stuck, run));
        let fate = match fate {
            Fate::Doubtful(_) if is_hopeless => Fate::Hangs,
            Fate::Hangs | Fate::Busy if diagnosis.as_ref().is_some_and(Diagnosis::follows_from_totals) => fate,
            Fate::Busy => fate,
            _ if has_only_totals => Fate::TotalsOnly,

            // The job's own waits form a circle, which only a gap in the plan can explain.
            Fate::Hangs | Fate::MayHang if diagnosis.is_none() => Fate::OutOfSteps,
            fate => fate,
        };
        let diagnosis = diagnosis.filter(|_| !matches!(fate, Fate::TotalsOnly | Fate::Finishes | Fate::Sampled));
        Self { plan, fate, run, diagnosis, only_asks, steps }
    }

    /// Whether all that the job's own text asks for was counted, and runs to its end.
    pub fn finishes(&self) -> bool {
        let is_counted = self.plan.uncounted.keys().all(|cause| matches!(cause, Cause::Code(_)));
        matches!(self.fate, Fate::Finishes) && self.plan.crash.is_none() && is_counted
    }
}

/// Whether the actors that a loop of unknown length surely starts cannot all run.
/// What is done with their list is in doubt, but such a list is made to be used.
fn is_hopeless(plan: &Plan, diagnosis: &Diagnosis, run: &Snapshot) -> bool {
    let holder = diagnosis.first();
    let is_certain = |&work: &WorkId| plan.work[work].holder() == Some(holder) && plan.work[work].doubt.is_none();
    let certain =
        run.placed.iter().map(|placed| placed.work).chain(run.pending.iter().copied()).filter(is_certain).count();
    let is_too_many = match diagnosis.reason {
        Reason::Misfit(_) => certain > 0,
        Reason::Short { ref resource, there, .. } => {
            quantity(plan.holder(holder).needs.total().amount(resource).saturating_mul(certain as Amount)) > there
        }
        _ => false,
    };
    is_too_many && plan.of_unknown_number.contains(&holder)
}

/// Stands in for nodes that are not given: as many as are wanted, each with all that is asked for.
fn ample_nodes(plan: &Plan) -> NodeGroup {
    let bundles = plan.holders.iter().flat_map(|holder| holder.needs.pieces());
    let names: BTreeSet<&str> = bundles.flat_map(Bundle::iter).map(|(name, _)| name).chain(["CPU"]).collect();
    let unknown = names.into_iter().map(str::to_owned).collect();
    NodeGroup { known: Known::Totals, unknown, ..NodeGroup::new(Bundle::new()).times(usize::MAX) }
}

struct Replays<'a> {
    plan: &'a Plan,
    nodes: &'a [NodeGroup],
    replay: fn(&Setting) -> Replay,
    steps: usize,
}

impl Replays<'_> {
    /// `None` if it is past a limit.
    fn run(&mut self, setting: &Setting) -> Option<Replay> {
        let replay = (self.replay)(setting);
        self.steps += replay.steps;
        (replay.finished.is_some() || replay.stuck.is_some()).then_some(replay)
    }

    fn fate(&mut self, are_nodes_given: bool) -> Option<(Fate, Option<Snapshot>)> {
        let mut setting = Setting::new(self.plan, self.nodes, Bound::Least)?;
        let mut replay = self.run(&setting)?;
        if replay.stuck.is_some() && setting.model.types.iter().any(|node| node.free != node.total) {
            setting.occupied = false;
            let on_empty_nodes = self.run(&setting)?;
            if on_empty_nodes.stuck.is_none() {
                return Some((Fate::Busy, replay.stuck));
            }
            replay = on_empty_nodes;
        }
        if replay.stuck.is_some() {
            return Some((if replay.finished.is_some() { Fate::MayHang } else { Fate::Hangs }, replay.stuck));
        }
        if !self.plan.doubts.is_empty() {
            replay = self.run(&Setting::new(self.plan, self.nodes, Bound::Most)?)?;
            if let Some(stuck) = replay.stuck {
                let every_doubt = || (0..self.plan.doubts.len()).collect();
                let doubts = if stuck.doubts.is_empty() { every_doubt() } else { stuck.doubts.clone() };
                return Some((Fate::Doubtful(doubts), Some(stuck)));
            }
        }
        if !are_nodes_given {
            return Some((Fate::Finishes, replay.finished));
        }
        if setting.model.is_assumed
            && let worst = Setting::new(self.plan, self.nodes, Bound::Worst)?
            && let Some(gap) = worst.gap.clone()
        {
            let on_worst_nodes = self.run(&worst)?;
            if on_worst_nodes.stuck.is_some() {
                return Some((Fate::Untold(setting.gap.unwrap_or(gap)), replay.finished));
            }
            replay = on_worst_nodes;
        }
        // Only the sum of the fractions in use is known, and they may sit on more devices than that needs.
        if let Some(nodes) = NodeGroup::all_with_devices_scattered(self.nodes) {
            let scattered = self.run(&Setting::new(self.plan, &nodes, Bound::Worst)?)?;
            if scattered.stuck.is_some() {
                return Some((Fate::Busy, scattered.stuck));
            }
            replay.is_complete &= scattered.is_complete;
        }
        Some((if replay.is_complete { Fate::Finishes } else { Fate::Sampled }, replay.finished))
    }
}
