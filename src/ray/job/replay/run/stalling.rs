//! Holds the slow processes back, and lets one go on whenever nothing else moves.

use super::placing::Tie;
use super::{Abandoned, Phase, Run};
use crate::ray::job::plan::{Action, Step, Wait, WorkId};
use crate::ray::placement::ties::{MOST_OPTIONS, Ties};

/// What the job cannot do without goes on first, so that the rest is as late as it can be.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Urgency {
    Needed,
    #[default]
    Unneeded,
}

impl<'a> Run<'a> {
    /// Whether a process stalls before its next step. It does so once for each.
    pub(super) fn stalls(&mut self, work: WorkId) -> bool {
        let state = &mut self.states[work];
        let stalls = self.pace.stalls_before(work, state.steps_begun) && state.stalled_at != Some(state.steps_begun);
        if stalls {
            state.stalled_at = Some(state.steps_begun);
            self.stalled.insert((state.urgency, work));
        }
        stalls
    }

    /// Lets one of the stalled go on, and tells whether there was any.
    pub(super) fn release(&mut self, ties: &mut Ties) -> Result<bool, Abandoned> {
        let most = if self.pace.is_tied { MOST_OPTIONS } else { 1 };
        let options: Vec<_> = self.stalled.iter().copied().take(most).collect();
        let Some((_, work)) = self.choose(&options, ties, Tie::Process)? else { return Ok(false) };
        self.let_go(work);
        Ok(true)
    }

    /// A process that has just stalled may as well go on before what is pending has been placed.
    pub(super) fn perhaps_hurry(&mut self, work: WorkId, ties: &mut Ties) -> Result<(), Abandoned> {
        let has_stalled = self.stalled.contains(&(self.states[work].urgency, work));
        let may_hurry = self.pace.is_tied && has_stalled && self.queues.open_count() > 0;
        if may_hurry && self.choose(&[false, true], ties, Tie::HurryOf(work))? == Some(true) {
            self.let_go(work);
        }
        Ok(())
    }

    fn let_go(&mut self, work: WorkId) {
        self.stalled.remove(&(self.states[work].urgency, work));
        self.note((work, self.states[work].steps_begun, "let go"));
        self.runnable.push_back(work);
    }

    /// Notes that the driver is held up by this work, and so by all that this is held up by.
    pub(super) fn need(&mut self, work: &[WorkId]) {
        if self.pace.is_even() {
            return;
        }
        let mut to_visit = work.to_vec();
        while let Some(work) = to_visit.pop() {
            if std::mem::replace(&mut self.states[work].urgency, Urgency::Needed) == Urgency::Unneeded {
                if self.stalled.remove(&(Urgency::Unneeded, work)) {
                    self.stalled.insert((Urgency::Needed, work));
                }
                to_visit.extend(self.holding_up(work));
            }
        }
    }

    /// The other work that this waits for, whether that is done or not.
    pub fn holding_up(&self, work: WorkId) -> Vec<WorkId> {
        let planned = &self.setting.plan.work[work];
        match self.states[work].phase {
            Phase::Unsubmitted => vec![planned.submitter],
            Phase::Deferred => planned.after.iter().copied().chain(planned.host()).collect(),
            _ => self.blocking_wait(work).map_or_else(Vec::new, |(_, wait)| wait.on.clone()),
        }
    }

    pub fn blocking_wait(&self, work: WorkId) -> Option<(&'a Step, &'a Wait)> {
        let state = Some(&self.states[work]).filter(|state| state.phase == Phase::Running)?;
        let step = &self.setting.plan.work[work].body[state.steps_begun.checked_sub(1)?];
        if let Action::Wait(wait) = &step.action { Some((step, wait)) } else { None }
    }
}
