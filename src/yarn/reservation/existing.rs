//! The reservations that a plan already holds.

use super::examples::SOUND;
use super::manager::ResourceManager;
use super::planner::{Allocations, Budget, Curve, LONGEST_TIME, Plan, Resources};
use super::queue::NoPlan;
use super::submission::Submission;
use crate::check::Checker;
use crate::report::{Effect, Rule};
use crate::tape::{Node, Role};
use crate::yarn::rest_text::items;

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

/// An item of `existing`. The reader of a REST list gives a pair for each: the entry as it is written, and its record.
struct Existing<'a> {
    entry: Node<'a>,
    definition: Node<'a>,
    user: Option<&'a str>,
}

impl<'a> Existing<'a> {
    fn of(item: Node<'a>) -> Self {
        let mut pair = item.children();
        match (pair.next(), pair.next()) {
            (Some(entry), Some(definition)) if item.site().role == Some(Role::Listed) => {
                Self { entry, definition, user: entry.get("user").and_then(Node::as_str) }
            }
            _ => Self { entry: item, definition: item, user: None },
        }
    }

    /// What a REST list says that it was given. With a period, the times are offsets into it.
    fn listed_allocation(&self, period: i64) -> Curve {
        let last = if period > 0 { period.min(LONGEST_TIME) } else { LONGEST_TIME };
        let mut given = Allocations::default();
        for span in items(self.entry.get("resource-allocations")) {
            let number = |path: &[&str]| span.dig(path).map(listed_number);
            if let (Some(start), Some(end)) = (number(&["startTime"]), number(&["endTime"]))
                && let (Some(memory), Some(v_cores)) =
                    (number(&["resource", "memory"]), number(&["resource", "vCores"]))
                && (0..end).contains(&start)
                && end <= last
            {
                given.add(start, end, &Resources([memory, v_cores, 0, 0]));
            }
        }
        given.total()
    }
}

/// XML has only text, and Hadoop's older JSON quotes its numbers too.
fn listed_number(node: Node) -> i64 {
    let quoted = || node.as_str()?.trim().parse().ok().filter(|number: &f64| number.is_finite());
    node.as_number().or_else(quoted).unwrap_or(0.0) as i64
}

/// Reports what cannot be read.
pub(super) fn check(list: Node, cx: &mut Checker) {
    for item in cx.list(list).into_iter().flatten() {
        Submission::read(Existing::of(item).definition, cx);
    }
}

/// Adds those that are in the queue at `path` to its plan, and tells whether it takes them all. Only a REST list says
/// what each was really given; the others are planned again.
pub(super) fn replay(
    list: Node,
    path: &str,
    plan: &mut Plan,
    manager: &ResourceManager,
    budget: &Budget,
    cx: &mut Checker,
) -> Result<bool, NoPlan> {
    let user = cx.context("user").and_then(|user| cx.string(user));
    let mut holds_all = true;
    for item in list.children() {
        let existing = Existing::of(item);
        let Some(submission) = Submission::read(existing.definition, &mut cx.aside()) else { continue };
        if !budget.spend_on_changes(1 + submission.stages.len()) {
            return Ok(false);
        }
        let is_here = same_queue(path, submission.queue.unwrap_or_default());
        let Some(job) = submission.job(manager).filter(|_| is_here) else { continue };
        let (mut allocation, mut is_granted) = (existing.listed_allocation(job.period), plan.settings.can_plan(&job));
        if is_granted && allocation.is_empty() {
            let attempt = plan.attempt(&job, budget);
            (allocation, is_granted) = (job.as_recorded(&attempt.allocation), attempt.refusal.is_none());
            if is_granted && job.repeats_backwards(&attempt, plan.settings.step) {
                return Err(NoPlan::Unknown("an existing one repeats a stage of negative duration"));
            }
        }
        holds_all &= is_granted;
        if is_granted {
            let is_own = user.is_none() || existing.user.is_none() || existing.user == user;
            plan.hold(&allocation, job.period, is_own, budget);
        } else if !budget.is_spent() {
            let message = "This plan would not have granted this reservation, so it is left out.";
            let help = "Check the cluster and the settings, or give a list with include-resource-allocations=true.";
            cx.report(item, LEFT_OUT.problem(Effect::None, message, help));
        }
    }
    Ok(holds_all)
}

/// True if two names may be those of one queue. A list's reservations have none, and belong to any.
fn same_queue(a: &str, b: &str) -> bool {
    let (short, long) = if a.len() < b.len() { (a, b) } else { (b, a) };
    short.is_empty() || long.strip_suffix(short).is_some_and(|parents| parents.is_empty() || parents.ends_with('.'))
}
