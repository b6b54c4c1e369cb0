//! Copies steps that many replicas, workers or trials take alike, so that their code is evaluated once.

use super::{Action, Cause, Location, MOST_WORK, Mark, Plan, Role, Scope, Step, Wait, Work, WorkId};

impl Plan {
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
}

impl Work {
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
