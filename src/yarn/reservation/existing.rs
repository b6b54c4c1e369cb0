//! The reservations that a plan already holds.

use super::draft::Draft;
use super::examples::SOUND;
use super::findings::Findings;
use super::planner::{Amount, Budget, LONGEST_TIME, Pile, Plan};
use super::venue::Venue;
use crate::check::Checker;
use crate::report::Rule;
use crate::tape::Node;
use crate::yarn::read::Listed;
use crate::yarn::wording::complaint;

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

/// Reports what cannot be read.
pub(super) fn check(list: Node, cx: &mut Checker) {
    for item in cx.list(list).into_iter().flatten() {
        Draft::read(Listed::of(item).definition, cx, &mut Findings::default());
    }
}

/// Adds those that are in the queue at `path` to its plan. Only a REST list tells what each was really given.
/// False if what one of them holds is not modelled.
pub(super) fn replay(
    list: Node,
    path: &str,
    plan: &mut Plan,
    venue: &Venue,
    budget: &Budget,
    cx: &mut Checker,
) -> bool {
    let user = cx.context("user").and_then(|user| cx.string(user));
    for item in list.children() {
        let listed = Listed::of(item);
        let Some(draft) = Draft::read(listed.definition, &mut cx.aside(), &mut Findings::default()) else { continue };
        if !budget.spend_on_changes(1 + draft.nodes.len()) {
            break;
        }
        let Some(job) = draft.job(venue).filter(|_| same_queue(path, draft.queue.unwrap_or_default())) else {
            continue;
        };
        let (mut given, last) =
            (Pile::default(), if job.period > 0 { job.period.min(LONGEST_TIME) } else { LONGEST_TIME });
        listed.each_span(&mut |[start, end, memory, v_cores]| {
            if 0 <= start && start < end && end <= last {
                given.add(start, end, &Amount([memory, v_cores, 0, 0]));
            }
        });
        let (mut allocation, mut is_granted) = (given.total(), plan.terms.can_plan(&job));
        if is_granted && allocation.is_empty() {
            let attempt = plan.attempt(&job, budget);
            (allocation, is_granted) = (job.as_recorded(&attempt.allocation), attempt.refusal.is_none());
            if is_granted && job.repeats_backwards(&attempt, plan.terms.step) {
                return false;
            }
        }
        if is_granted {
            plan.hold(&allocation, job.period, user.is_none() || listed.user.is_none() || listed.user == user, budget);
        } else if !budget.is_spent() {
            const MESSAGE: &str = "This plan would not have granted this reservation, so it is left out.";
            const HELP: &str =
                "Check the cluster and the settings, or give a list with include-resource-allocations=true.";
            cx.report(item, complaint!(LEFT_OUT, None, MESSAGE, HELP).about(&[]));
        }
    }
    true
}

/// True if two names may be those of one queue. A list's reservations have none, and belong to any.
fn same_queue(a: &str, b: &str) -> bool {
    let (short, long) = if a.len() < b.len() { (a, b) } else { (b, a) };
    short.is_empty() || long.strip_suffix(short).is_some_and(|parents| parents.is_empty() || parents.ends_with('.'))
}
