//! The ends of actors and groups that an exception may skip, in a job that catches it and goes on to ask for more.

use super::{Action, Cause, Doubt, Location, Plan, WorkId};
use rustc_hash::FxHashMap;
use std::ops::Range;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Event {
    Asked,
    Killed(WorkId),
    Dropped(WorkId),
}

#[derive(Clone)]
pub struct Skip {
    /// Among the plan's events.
    pub events: Range<usize>,
    /// Handles are mostly dropped as their functions end, which an exception brings about too.
    pub includes_drops: bool,
    pub location: Location,
}

impl Plan {
    /// Puts in doubt each end that may be skipped, where that may keep a later request waiting.
    pub fn doubt_skipped_ends(&mut self) {
        let last_request = self.events.iter().rposition(|&event| event == Event::Asked);
        let mut doubts = FxHashMap::default();
        for Skip { events, includes_drops, location } in std::mem::take(&mut self.skips) {
            let is_end = |event: &&Event| match event {
                Event::Asked => false,
                Event::Killed(_) => true,
                Event::Dropped(_) => includes_drops,
            };
            let mut ends = self.events[events.clone()].iter().filter(is_end).peekable();
            if last_request >= Some(events.end) && ends.peek().is_some() {
                let sentence = "What the job gives back depends on whether this raises an exception.";
                doubts.extend(ends.map(|&end| (end, self.doubts.len())));
                self.doubts.push(Doubt {
                    cause: Cause::Unmodelled(sentence.into()),
                    location,
                    outer: None,
                    is_round: false,
                });
            }
        }
        for work in 0..self.work.len() {
            for index in 0..self.work[work].body.len() {
                let step = &self.work[work].body[index];
                let (end, ended) = match step.action {
                    Action::Kill(ended) => (Event::Killed(ended), ended),
                    Action::Drop(ended) => (Event::Dropped(ended), ended),
                    _ => continue,
                };
                // Only the first sure end is in the `try`. A second, as in a `finally`, stands.
                if self.follows_from(step.doubt, self.work[ended].doubt)
                    && let Some(doubt) = doubts.remove(&end)
                {
                    self.work[work].body[index].doubt = Some(doubt);
                }
            }
        }
    }
}
