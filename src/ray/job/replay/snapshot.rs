//! What is kept of a run: who holds what, and who waits.

use super::run::{Phase, Run};
use crate::ray::job::plan::{Action, DRIVER, DoubtId, Location, WorkId};
use crate::ray::model::bundle::Bundle;
use crate::ray::model::quantity::{Amount, quantity};
use std::collections::BTreeSet;

/// A piece of work that holds resources.
pub struct Placed {
    pub work: WorkId,
    /// Its node among those laid out, or for a group that of each bundle.
    pub nodes: Vec<usize>,
    /// It is a task that waits, and so holds no CPU.
    pub lends_cpu: bool,
}

pub struct Snapshot {
    /// How many nodes of each entry were laid out.
    pub counts: Vec<usize>,
    /// The most of each resource that was held at once.
    pub peak: Bundle,
    /// By holder, the most that were placed at once.
    pub at_once: Vec<usize>,
    /// What is placed when the job is stuck, or else when it holds most.
    pub placed: Vec<Placed>,
    /// What has no room at the end.
    pub pending: Vec<WorkId>,
    /// Those of them that the job waits for.
    pub awaited: Vec<WorkId>,
    /// Where the driver waits.
    pub wait: Option<Location>,
    /// The first wait with a timeout, of those that the driver is held up by.
    pub timeout: Option<usize>,
    /// The doubts over the waits that the driver is held up by, and over what is placed or awaited.
    pub doubts: BTreeSet<DoubtId>,
}

impl Snapshot {
    pub(super) fn of(run: &Run) -> Self {
        let setting = run.setting;
        let bundle = |amounts: &[Amount]| {
            let named = setting.model.columns.iter().zip(amounts);
            named.filter(|&(_, &amount)| amount > 0).map(|(name, &amount)| (name.as_str(), quantity(amount))).collect()
        };
        let moment = if run.has_finished() { run.fullest.0 } else { usize::MAX - 1 };
        let placed = run.states.iter().enumerate().filter_map(|(work, state)| {
            let lends_cpu = !run.has_finished() && state.cpu_lease.is_none() && !setting.plan.is_lasting(work);
            (state.held_from?..state.held_until.unwrap_or(usize::MAX)).contains(&moment).then(|| Placed {
                work,
                nodes: state.nodes.clone(),
                lends_cpu,
            })
        });
        let mut snapshot = Self {
            counts: setting.counts.clone(),
            peak: bundle(&run.peak),
            at_once: run.at_once.clone(),
            placed: placed.collect(),
            pending: (0..run.states.len()).filter(|&work| run.states[work].phase == Phase::Pending).collect(),
            awaited: vec![],
            wait: run.blocking_wait(DRIVER).map(|(_, wait)| wait.location.clone()),
            timeout: None,
            doubts: BTreeSet::new(),
        };
        snapshot.trace_waits(run);
        let involved = snapshot.placed.iter().map(|placed| placed.work).chain(snapshot.awaited.iter().copied());
        snapshot.doubts.extend(involved.filter_map(|work| setting.plan.work[work].doubt));
        let staying = snapshot.placed.iter().filter(|placed| run.states[placed.work].stays);
        let steps = staying.flat_map(|placed| &setting.plan.work[placed.work].body);
        snapshot.doubts.extend(steps.filter(|step| matches!(step.action, Action::Stay)).filter_map(|step| step.doubt));
        snapshot
    }

    /// Follows the waits from the driver down to what has no room.
    fn trace_waits(&mut self, run: &Run) {
        let (mut seen, mut to_visit) = (vec![false; run.states.len()], vec![DRIVER]);
        while let Some(work) = to_visit.pop() {
            if seen[work] {
                continue;
            }
            seen[work] = true;
            to_visit.extend(run.holding_up(work));
            if run.states[work].phase == Phase::Pending {
                self.awaited.push(work);
            }
            if let Some((step, wait)) = run.blocking_wait(work) {
                self.doubts.extend(step.doubt);
                self.timeout = self.timeout.into_iter().chain(wait.timeout).min();
            }
        }
        self.awaited.sort_unstable();
    }
}
