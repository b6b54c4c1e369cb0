//! The steps that a job may not take, and what it may ask for besides.

use super::{DoubtId, Location, Plan};
use std::rc::Rc;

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

impl Plan {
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

    /// Whether a step under the doubt `step` is surely taken, given that one under `given` was.
    pub fn follows_from(&self, step: Option<DoubtId>, given: Option<DoubtId>) -> bool {
        let around = |doubt| std::iter::successors(doubt, |&doubt: &DoubtId| self.doubts[doubt].outer);
        around(step)
            .find(|&doubt| !self.doubts[doubt].is_round)
            .is_none_or(|step| around(given).any(|doubt| doubt == step))
    }

    /// The innermost doubt around the next step.
    pub(super) fn doubt(&mut self) -> Option<DoubtId> {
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
