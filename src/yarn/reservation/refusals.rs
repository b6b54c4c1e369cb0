//! Puts the planner's answer into words.

use super::Interpreter;
use super::draft::Draft;
use super::examples::{SOUND, cluster, reservation};
use super::findings::Findings;
use super::planner::{Attempt, Evidence, Job, Refusal, Terms};
use super::stages::NO_STAGES;
use super::timing::WINDOW;
use crate::report::Rule;
use crate::yarn::settings::Limits;
use crate::yarn::wording::{Complaint, complaint};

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

pub(super) const NOT_KNOWN: &Complaint = complaint!(
    UNPLANNED,
    Unknown,
    "Whether it is admitted is not known: {text}.",
    "Only the ResourceManager can tell."
);
pub(super) const TOO_MANY_STEPS: &str = "planning it takes more steps than a check is given";

const MORE_ROOM: &str = "Allow more time, ask for less at once, or give the queue more capacity.";

const GANG_TOO_LARGE: &Complaint = complaint!(
    NO_ROOM,
    Rejects,
    "A gang of stage {number} needs {amount} at once, and the plan has {amount} in all.",
    "Lower concurrency, or give the queue more capacity; maximum-capacity does not count."
);
const NO_TIME: &Complaint = complaint!(
    WINDOW,
    Rejects,
    "Stage {number} takes {duration}, and only {duration} is left for it from {time}.",
    "Allow more time. Stages that are planned first, round any existing reservations, may have taken the rest."
);
const FEW_GANGS: &Complaint = complaint!(
    NO_ROOM,
    Rejects,
    "Stage {number} can place {number} of its {number} gangs by {time}. Each needs {amount} for {duration}, and there \
     is room for {number} at {time}, with {amount} free{text}.",
    MORE_ROOM
);
const OVERCOMMIT: &Complaint = complaint!(
    NO_ROOM,
    Rejects,
    "With stage {number} as the planner places it, the reservation needs {amount} at {time}, with {amount} free{text}.",
    MORE_ROOM
);
const OVERBOOKED: &Complaint = complaint!(
    NO_ROOM,
    Rejects,
    "At {time} the existing reservations already hold {amount}, and the plan has {amount} in all.",
    "Choose a window that leaves out that time."
);
const BROKEN: &Complaint = complaint!(
    GAP,
    Rejects,
    "Stage {number} does not run as one block with the others; it breaks at {time}.",
    "Use R_ORDER if the stages may pause, or choose a quieter time."
);
const NOTHING: &Complaint = complaint!(
    NO_STAGES,
    Rejects,
    "The planner finds nothing to reserve.",
    "Give each stage memory, vcores and a duration."
);
const ABOVE_AVERAGE: &Complaint = complaint!(
    AVERAGE,
    Rejects,
    "Hadoop reckons this user's average over the {duration} before {time} at {amount}, and the limit is {amount}.",
    "Reserve less, or raise the queue's average-capacity, which is a percentage: 1 means 1%."
);
const OVERFLOW: &Complaint = complaint!(
    AVERAGE,
    Rejects,
    "This user holds resources at {time}, one reservation-window after the deadline, which overflows Hadoop's sum of \
     average use.",
    "This is a fault in Hadoop. Move the deadline so that nothing is held at that time."
);
const REVERSED: &Complaint = complaint!(
    WINDOW,
    Crashes,
    "The planner works out a window for stage {number} that ends before it starts, and throws.",
    "Give each stage memory, vcores and a duration."
);
const CUT_SHORT: &Complaint = complaint!(
    CUT,
    Changes,
    "Its period ends at {time}, and Hadoop drops the {duration} that it planned after that.",
    "Keep the window on one side of that time, or book each side by itself."
);

/// Puts a refusal on its stage, or else on the deadline. A stage's own fault has already been found by its rule.
pub(super) fn report<'n>(
    attempt: &Attempt,
    job: &Job,
    terms: &Terms,
    limits: &Limits,
    draft: &Draft<'n>,
    findings: &mut Findings<'n>,
) {
    let Some(refusal) = attempt.refusal else { return warn_of_a_cut(&attempt.dropped, draft, findings) };
    let index = attempt.stage.unwrap_or(0);
    let Some(stage) = job.stages.get(index) else { return };
    let (index, Evidence { time, until, slot, needed, free, placed, room }) = (index as i64, &attempt.evidence);
    let (time, needed, free) = (*time, *needed, *free);
    let (complaint, numbers): (_, &[i64]) = match refusal {
        Refusal::Malformed | Refusal::TooLarge | Refusal::ZeroDuration => return,
        Refusal::OutOfSteps => return findings.add(draft.node, "deadline", NOT_KNOWN, &[], &[TOO_MANY_STEPS]),
        Refusal::GangTooLarge => (GANG_TOO_LARGE, &[index, needed, free]),
        Refusal::NoTime => (NO_TIME, &[index, stage.duration, (until - time).max(0), time]),
        Refusal::NoRoom => {
            let (gangs, each) = (stage.gangs.into(), stage.amount_of(1).get(*slot));
            (FEW_GANGS, &[index, (*placed).into(), gangs, *until, each, stage.duration, (*room).into(), time, free])
        }
        Refusal::Overcommit => (OVERCOMMIT, &[index, needed, time, free]),
        Refusal::Overbooked => (OVERBOOKED, &[time, needed, free]),
        Refusal::Gap => (BROKEN, &[index, time]),
        Refusal::Nothing => (NOTHING, &[]),
        Refusal::Average => (ABOVE_AVERAGE, &[terms.window, time, needed, free]),
        Refusal::AverageOverflow => (OVERFLOW, &[job.deadline + terms.window]),
        Refusal::ReversedWindow => (REVERSED, &[index]),
    };
    let within = if terms.limits_users() { " within the queue's instantaneous-max-capacity" } else { "" };
    let mut problem = complaint.in_unit(&[within], numbers, limits.unit(*slot));
    if refusal.is_a_miss() && job.interpreter == Interpreter::Any && job.stages.len() > 1 {
        problem.message.to_mut().push_str(" No other stage fits either.");
    }
    let stage = attempt.stage.and_then(|stage| draft.nodes.get(stage));
    findings.push(*stage.unwrap_or(&draft.node), if stage.is_some() { "" } else { "deadline" }, problem, false);
}

fn warn_of_a_cut<'n>(dropped: &std::ops::Range<i64>, draft: &Draft<'n>, findings: &mut Findings<'n>) {
    if !dropped.is_empty() {
        findings.add(draft.node, "recurrence", CUT_SHORT, &[dropped.start, dropped.end - dropped.start], &[]);
    }
}
