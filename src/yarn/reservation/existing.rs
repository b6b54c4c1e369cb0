//! The reservations that a plan already holds.

use super::definition::Draft;

use super::examples::SOUND;
use super::findings::Findings;
use super::planner::{Amount, Budget, Job, LONGEST_TIME, Plan, Planned, Refusal, Span};
use super::venue::Venue;
use crate::check::Checker;
use crate::report::{Effect, Rule};
use crate::syntax::Node;
use crate::yarn::formats;
use crate::yarn::settings::java::parse_long;

pub const LEFT_OUT: Rule = Rule {
    id: "yarn/reservation-existing",
    summary: "An existing reservation could not have been granted.",
    explanation: "Existing reservations are planned again in order, unless a list gives their allocations. One that \
        this plan refuses holds nothing, so the context may not describe the real queue.",
    upstream: "",
    bad: SOUND.given(
        r#"{"cluster": {"memory": 102400, "vCores": 100}, "existing": [
  {"queue": "etl", "arrival": 2840140800000, "deadline": 2840144400000, "interpreter": "R_ALL", "requests": [
   {"capability": {"memory": 1024, "vCores": 1}, "numContainers": 500, "duration": 3600000}]}]}"#,
    ),
    good: SOUND.given(r#"{"cluster": {"memory": 102400, "vCores": 100}, "existing": []}"#),
};

pub(super) struct Existing<'a> {
    node: Node<'a>,
    queue: &'a str,
    job: Option<Job>,
    /// Only a REST list tells what a reservation was really given, and to whom.
    allocation: Vec<Span>,
    is_own: bool,
}

/// `None` if any of them cannot be read.
pub(super) fn read<'a>(list: Node<'a>, venue: &Venue, cx: &mut Checker) -> Option<Vec<Existing<'a>>> {
    let user = cx.context("user").and_then(|user| cx.string(user));
    let (mut all, errors) = (Vec::new(), cx.errors());
    for node in cx.list(list)? {
        let listed = formats::Listed::of(node);
        let Some(draft) = Draft::read(listed.definition, cx, &mut Findings::default()) else { continue };
        let job = draft.recurrence.as_deref().and_then(parse_long).and_then(|period| draft.job(period, venue));
        let mut allocation = Vec::new();
        for [start, end, memory, v_cores] in listed.allocation() {
            let (start, end) = (start.clamp(0, LONGEST_TIME), end.clamp(0, LONGEST_TIME));
            allocation.push(Span { start, end: end.max(start), amount: Amount::of(&[memory, v_cores]) });
        }
        let is_own = listed.user.zip(user).is_none_or(|(owner, user)| owner == user);
        all.push(Existing { node, queue: draft.queue.unwrap_or_default(), job, allocation, is_own });
    }
    (cx.errors() == errors).then_some(all)
}

/// True if two names may be those of one queue. A list's reservations have none, and belong to any.
pub(super) fn same_queue(a: &str, b: &str) -> bool {
    let shortens = |short: &str, long: &str| long.strip_suffix(short).is_some_and(|parents| parents.ends_with('.'));
    a == b || b.is_empty() || shortens(a, b) || shortens(b, a)
}

/// Adds those that are in the queue at `path` to its plan.
pub(super) fn replay(
    existing: &[Existing],
    path: &str,
    plan: &mut Plan,
    budget: &Budget,
    cx: &mut Checker,
) -> Planned<()> {
    budget.spend(existing.len())?;
    for earlier in existing.iter().filter(|earlier| same_queue(path, earlier.queue)) {
        if let Some(job) = earlier.job.as_ref().filter(|job| plan.terms.can_plan(job)) {
            let fits_period = earlier.allocation.iter().all(|span| job.period == 0 || span.end <= job.period);
            if !earlier.allocation.is_empty() && fits_period {
                plan.hold(&earlier.allocation, job.period, earlier.is_own, budget)?;
                continue;
            }
            let attempt = plan.attempt(job, budget);
            match attempt.refusal {
                None => {
                    plan.hold(&job.as_recorded(&attempt.allocation), job.period, earlier.is_own, budget)?;
                    continue;
                }
                Some(Refusal::OutOfSteps) => return Err(Refusal::OutOfSteps),
                Some(_) => {}
            }
        }
        let message = "This plan would not have granted this reservation, so it is left out.";
        let help = "Check the cluster and the settings, or give a list with include-resource-allocations=true.";
        cx.report(earlier.node, LEFT_OUT.problem(Effect::None, message, help));
    }
    Ok(())
}
