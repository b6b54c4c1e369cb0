//! Puts the planner's answer into words.

use super::Interpreter;
use super::examples::{SOUND, cluster, reservation};
use super::planner::{Attempt, Job, Refusal, Shortage, Terms};
use super::stages::NO_STAGES;
use super::timing::WINDOW;
use super::venue::Venue;
use super::wording::{duration, instant};
use crate::report::wording::counted;
use crate::report::{Effect, Problem, Rule};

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
        percentage, so 1 means 1%, whatever the scheduler's guide says.",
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
        either, or with a setting that is out of range, no verdict on admission is given.",
    upstream: "",
    bad: SOUND.given(cluster!(r#""yarn.scheduler.capacity.root.etl.reservation-window": "0""#)),
    good: SOUND.given(cluster!()),
};

pub(super) const TOO_MANY_STEPS: &str = "planning it takes more steps than a check is given";

pub(super) fn unplanned(reason: &str) -> Problem {
    UNPLANNED.problem(
        Effect::Unknown,
        format!("Whether it is admitted is not known: {reason}."),
        "Only the ResourceManager can tell.",
    )
}

pub(super) fn cut(start: i64, end: i64) -> Problem {
    let message = format!(
        "Its period ends at {}, and Hadoop drops the {} that it planned after that.",
        instant(start),
        duration(end - start)
    );
    CUT.problem(Effect::Changes, message, "Keep the window on one side of that time, or book each side by itself.")
}

/// `None` for a stage's own fault, which its rule has already found.
pub(super) fn explain(refusal: Refusal, attempt: &Attempt, job: &Job, terms: &Terms, venue: &Venue) -> Option<Problem> {
    let index = attempt.stage.unwrap_or(0);
    let stage = job.stages.get(index)?;
    let words = |shortage: Shortage| {
        let amount = |amount| venue.limits.describe(shortage.slot, amount);
        (instant(shortage.time), amount(shortage.needed), amount(shortage.free))
    };
    let none_fits = if job.interpreter == Interpreter::Any && job.stages.len() > 1 { "No stage fits. " } else { "" };
    let limited = terms.user_limit().is_some();
    let to_whom = if limited { " to this user, within instantaneous-max-capacity" } else { "" };
    let more_room = "Allow more time, ask for less at once, or give the queue more capacity.";
    let no_gaps = "Use R_ORDER if the stages may pause, or choose a quieter time.";
    Some(match refusal {
        Refusal::Malformed | Refusal::TooLarge | Refusal::ZeroDuration => return None,
        Refusal::OutOfSteps => unplanned(TOO_MANY_STEPS),
        Refusal::GangTooLarge(shortage) => {
            let (_, needed, capacity) = words(shortage);
            let message =
                format!("A gang of stage {index} needs {needed} at once, and the plan has {capacity} in all.");
            NO_ROOM.problem(
                Effect::Rejects,
                message,
                "Lower concurrency, or give the queue more capacity; maximum-capacity does not count.",
            )
        }
        Refusal::NoTime { window, duration: needed } => {
            let (left, needed) = (duration(window.length().max(0)), duration(needed));
            let message = format!(
                "{none_fits}Stage {index} takes {needed}, and only {left} is left for it from {}.",
                instant(window.start)
            );
            WINDOW.problem(Effect::Rejects, message, more_room)
        }
        Refusal::NoRoom { window, placed, room, shortage } => {
            let ((time, _, free), gangs) = (words(shortage), counted(stage.gangs.unwrap_or(0) as usize, "gang"));
            let each = venue.limits.describe(shortage.slot, stage.amount_of(1).get(shortage.slot));
            let message = format!(
                "{none_fits}Stage {index} has {gangs} of {each} for {}, and {placed} can be placed by {}. At {time} the plan has {free} free{to_whom}: room for {room}.",
                duration(stage.duration),
                instant(window.end),
            );
            NO_ROOM.problem(Effect::Rejects, message, more_room)
        }
        Refusal::Overcommit(shortage) => {
            let (time, needed, free) = words(shortage);
            let message = format!(
                "With stage {index} as the planner places it, the reservation holds {needed} at {time}, when the plan has {free} free{to_whom}."
            );
            NO_ROOM.problem(Effect::Rejects, message, more_room)
        }
        Refusal::Overbooked(shortage) => {
            let (time, held, capacity) = words(shortage);
            let message =
                format!("At {time} the existing reservations already hold {held}, and the plan has {capacity} in all.");
            NO_ROOM.problem(Effect::Rejects, message, "Choose a window that leaves out that time.")
        }
        Refusal::Gap { start, end } => GAP.problem(
            Effect::Rejects,
            format!("Stage {index} leaves a gap of {} from {}.", duration(end - start), instant(start)),
            no_gaps,
        ),
        Refusal::Broken { time } => GAP.problem(
            Effect::Rejects,
            format!("The gangs of stage {index} do not run as one block; it breaks at {}.", instant(time)),
            no_gaps,
        ),
        Refusal::Nothing => NO_STAGES.problem(
            Effect::Rejects,
            "The planner finds nothing to reserve.",
            "Give each stage memory, vcores and a duration.",
        ),
        Refusal::Average(shortage) => {
            let ((time, used, limit), window) =
                (words(shortage), duration(terms.quota.map_or(0, |quota| quota.window)));
            let message = format!(
                "Over the {window} before {time}, this user would hold {used} on average, and the limit is {limit}."
            );
            AVERAGE.problem(
                Effect::Rejects,
                message,
                "Reserve less, or raise the queue's average-capacity, which is a percentage: 1 means 1%.",
            )
        }
        Refusal::AverageOverflow => {
            let time = instant(job.deadline + terms.quota.map_or(0, |quota| quota.window));
            let message = format!(
                "This user holds resources at {time}, one reservation-window after the deadline, which overflows Hadoop's sum of average use."
            );
            AVERAGE.problem(
                Effect::Rejects,
                message,
                "This is a fault in Hadoop. Move the deadline so that nothing is held at that time.",
            )
        }
        Refusal::ReversedWindow => {
            let message =
                format!("The planner works out a window for stage {index} that ends before it starts, and throws.");
            WINDOW.problem(
                Effect::Crashes,
                message,
                "Give each stage some memory, and a duration that fits the window.",
            )
        }
    })
}
