//! Puts the planner's answer into words.

use super::examples::{SOUND, cluster, reservation};
use super::manager::ResourceManager;
use super::misreading::report_with_cause;
use super::planner::{Attempt, Evidence, Job, PlanSettings, Refusal};
use super::stages::NO_STAGES;
use super::submission::Submission;
use super::timing::WINDOW;
use crate::check::Checker;
use crate::report::{Effect, Problem, Rule};
use crate::yarn::model::Interpreter;
use crate::yarn::wording::{Amount, Duration, Time, UtcOffset};

pub const NO_ROOM: Rule = Rule {
    id: "yarn/reservation-no-room",
    summary: "The queue's plan has no room for a reservation.",
    explanation: "A plan has its queue's guaranteed share of the cluster; maximum-capacity plays no part. Each gang needs \
        its whole duration, and the finished allocation must fit in every resource, whatever the calculator.",
    upstream: "Hadoop 3.5 IterativePlanner, NoOverCommitPolicy",
    bad: reservation!(r#""interpreter": "R_ALL""#, r#""numContainers": 300, "concurrency": 10, "duration": 1800000"#)
        .given(cluster!()),
    good: SOUND.given(cluster!()),
};

pub const GAP: Rule = Rule {
    id: "yarn/reservation-gap",
    summary: "The planner finds no allocation without a gap.",
    explanation: "Under R_ORDER_NO_GAP each stage must start as the one before ends, and run as one block. The planner \
        places each stage first and tests it afterwards, and does not go back.",
    upstream: "Hadoop 3.5 IterativePlanner",
    bad: reservation!(
        r#""interpreter": "R_ORDER_NO_GAP""#,
        r#""numContainers": 150, "concurrency": 50, "duration": 600000"#
    )
    .given(BUSY),
    good: reservation!(r#""interpreter": "R_ORDER""#, r#""numContainers": 150, "concurrency": 50, "duration": 600000"#)
        .given(BUSY),
};

const BUSY: &str = r#"{"cluster": {"memory": 102400, "vCores": 100}, "existing": [
  {"queue": "etl", "arrival": 2840141400000, "deadline": 2840142000000, "interpreter": "R_ALL", "requests": [
   {"capability": {"memory": 1024, "vCores": 1}, "numContainers": 100, "duration": 600000}]}]}"#;

pub const AVERAGE: Rule = Rule {
    id: "yarn/reservation-average",
    summary: "A reservation takes its user past the queue's limit on average use.",
    explanation: "Over any reservation-window, a user may hold average-capacity percent of the plan on average. It is a \
        percentage, so 1 means 1%, whatever the scheduler's guide says. Hadoop samples its sum coarsely, so a load \
        that stays level for longer than that window can count up to double, and be refused even at the default of 100.",
    upstream: "Hadoop 3.5 CapacityOverTimePolicy",
    bad: SOUND.given(cluster!(r#""yarn.scheduler.capacity.root.etl.average-capacity": "0.1""#)),
    good: SOUND.given(cluster!(r#""yarn.scheduler.capacity.root.etl.average-capacity": "50""#)),
};

pub const CUT: Rule = Rule {
    id: "yarn/reservation-cut",
    summary: "A recurring reservation loses the part that runs past the end of its period.",
    explanation: "Periods are counted from the epoch, so a daily one ends at midnight UTC. Hadoop admits an allocation \
        that crosses that time, and keeps only what comes before it.",
    upstream: "Hadoop 3.5 PeriodicRLESparseResourceAllocation",
    bad: reservation!(window r#""arrival": 2840139000000, "deadline": 2840144400000"#,
        r#""interpreter": "R_ALL", "recurrence": "86400000""#, r#""numContainers": 1, "duration": 3600000"#)
    .given(cluster!()),
    good: reservation!(
        r#""interpreter": "R_ALL", "recurrence": "86400000""#,
        r#""numContainers": 1, "duration": 3600000"#
    )
    .given(cluster!()),
};

pub const UNPLANNED: Rule = Rule {
    id: "yarn/reservation-unplanned",
    summary: "A reservation could not be planned here.",
    explanation: "Planning has a budget counted in steps, and takes at most two custom resource types. Past \
        either, with a setting that is out of range, or with a recurring stage of negative duration, no verdict on \
        admission is given.",
    upstream: "",
    bad: SOUND.given(cluster!(r#""yarn.scheduler.capacity.root.etl.reservation-window": "0""#)),
    good: SOUND.given(cluster!()),
};

pub(super) const TOO_MANY_STEPS: &str = "planning it takes more steps than a check is given";

pub(super) fn unplanned(reason: &str) -> Problem {
    let message = format!("Whether it is admitted is not known: {reason}.");
    UNPLANNED.problem(Effect::Unknown, message, "Only the ResourceManager can tell.")
}

/// Reports a refusal on its stage, or else on the deadline, and warns of what an admitted reservation loses.
pub(super) fn report(
    attempt: &Attempt,
    job: &Job,
    plan: &PlanSettings,
    manager: &ResourceManager,
    submission: &Submission,
    cx: &mut Checker,
) {
    let Some(refusal) = attempt.refusal else { return warn_of_a_cut(attempt, submission, manager.offset, cx) };
    let Some(mut problem) = explain(refusal, attempt, job, plan, manager) else { return };
    if refusal.is_a_miss() && job.interpreter == Interpreter::Any && job.stages.len() > 1 {
        problem.message.to_mut().push_str(" No other stage fits either.");
    }
    match attempt.stage.and_then(|index| submission.stages.get(index)) {
        Some(stage) if refusal != Refusal::OutOfSteps => cx.report(stage.node, problem),
        _ => report_with_cause(submission.node, "deadline", problem, cx),
    }
}

/// `None` for what is wrong with a stage in itself, which its own rule has reported.
fn explain(
    refusal: Refusal,
    attempt: &Attempt,
    job: &Job,
    plan: &PlanSettings,
    manager: &ResourceManager,
) -> Option<Problem> {
    const MORE_ROOM: &str = "Allow more time, ask for less at once, or give the queue more capacity.";
    const GIVE_EVERYTHING: &str = "Give each stage memory, vcores and a duration.";
    let (limits, offset) = (&manager.setup.limits, manager.offset);
    let index = attempt.stage.unwrap_or(0);
    let stage = job.stages.get(index)?;
    let Evidence { time, until, slot, needed, free, placed, room } = attempt.evidence;
    let [needed, free, each] =
        [needed, free, stage.amount_of(1).get(slot)].map(|amount| Amount(amount, limits.unit(slot)));
    let (at, duration, gangs) = (Time(time, offset), Duration(stage.duration), stage.gangs);
    let within = if plan.limits_users() { " within the queue's instantaneous-max-capacity" } else { "" };
    Some(match refusal {
        Refusal::Malformed | Refusal::TooLarge | Refusal::ZeroDuration => return None,
        Refusal::OutOfSteps => unplanned(TOO_MANY_STEPS),
        Refusal::GangTooLarge => NO_ROOM.problem(
            Effect::Rejects,
            format!("A gang of stage {index} needs {needed} at once, and the plan has {free} in all."),
            "Lower concurrency, or give the queue more capacity; maximum-capacity does not count.",
        ),
        Refusal::NoTime => WINDOW.problem(
            Effect::Rejects,
            format!(
                "Stage {index} takes {duration}, and only {} is left for it from {at}.",
                Duration((until - time).max(0))
            ),
            "Allow more time. Stages that are planned first, round any existing reservations, may have taken the rest.",
        ),
        Refusal::NoRoom => NO_ROOM.problem(
            Effect::Rejects,
            format!(
                "Stage {index} can place {placed} of its {gangs} gangs by {}. Each needs {each} for {duration}, and \
                 there is room for {room} at {at}, with {free} free{within}.",
                Time(until, offset)
            ),
            MORE_ROOM,
        ),
        Refusal::Overcommit => NO_ROOM.problem(
            Effect::Rejects,
            format!(
                "With stage {index} as the planner places it, the reservation needs {needed} at {at}, with {free} \
                 free{within}."
            ),
            MORE_ROOM,
        ),
        Refusal::Overbooked => NO_ROOM.problem(
            Effect::Rejects,
            format!("At {at} the existing reservations already hold {needed}, and the plan has {free} in all."),
            "Choose a window that leaves out that time.",
        ),
        Refusal::Gap => GAP.problem(
            Effect::Rejects,
            format!("Stage {index} does not run as one block with the others; it breaks at {at}."),
            "Use R_ORDER if the stages may pause, or choose a quieter time.",
        ),
        Refusal::Nothing => {
            NO_STAGES.problem(Effect::Rejects, "The planner finds nothing to reserve.", GIVE_EVERYTHING)
        }
        Refusal::Average => AVERAGE.problem(
            Effect::Rejects,
            format!(
                "Hadoop reckons this user's average over the {} before {at} at {needed}, and the limit is {free}.",
                Duration(plan.window)
            ),
            "Reserve less, or raise the queue's average-capacity, which is a percentage: 1 means 1%.",
        ),
        Refusal::AverageOverflow => AVERAGE.problem(
            Effect::Rejects,
            format!(
                "This user holds resources at {}, one reservation-window after the deadline, which overflows \
                 Hadoop's sum of average use.",
                Time(job.deadline + plan.window, offset)
            ),
            "This is a fault in Hadoop. Move the deadline so that nothing is held at that time.",
        ),
        Refusal::ReversedWindow => WINDOW.problem(
            Effect::Crashes,
            format!("The planner works out a window for stage {index} that ends before it starts, and throws."),
            GIVE_EVERYTHING,
        ),
    })
}

fn warn_of_a_cut(Attempt { dropped, .. }: &Attempt, submission: &Submission, offset: UtcOffset, cx: &mut Checker) {
    if !dropped.is_empty() {
        let (end, lost) = (Time(dropped.start, offset), Duration(dropped.end - dropped.start));
        let message = format!("Its period ends at {end}, and Hadoop drops the {lost} that it planned after that.");
        let help = "Keep the window on one side of that time, or book each side by itself.";
        cx.report_field(submission.node, "recurrence", CUT.problem(Effect::Changes, message, help));
    }
}
