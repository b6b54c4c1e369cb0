//! Puts the planner's answer into words.

use super::Interpreter;
use super::examples::{SOUND, cluster, reservation};
use super::findings::Findings;
use super::planner::{Attempt, Job, Refusal, Shortage, Terms};
use super::stages::NO_STAGES;
use super::timing::WINDOW;
use super::venue::Venue;
use super::wording::{say, say_of};
use crate::report::{Effect, Problem, Rule};
use crate::syntax::Node;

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

/// Puts a refusal on its stage, or else on the deadline.
pub(super) fn report<'n>(
    attempt: &Attempt,
    job: &Job,
    terms: &Terms,
    venue: &Venue,
    (record, stages): (Node<'n>, &[Node<'n>]),
    findings: &mut Findings<'n>,
) {
    if let Some(problem) = attempt.refusal.and_then(|refusal| explain(refusal, attempt, job, terms, venue)) {
        match attempt.stage.and_then(|stage| stages.get(stage)) {
            Some(&stage) => findings.add(stage, "", problem),
            None => findings.add(record, "deadline", problem),
        }
    } else if let Some((start, end)) = attempt.dropped {
        findings.add(record, "recurrence", cut(start, end));
    }
}

fn cut(start: i64, end: i64) -> Problem {
    let message = "Its period ends at {time}, and Hadoop drops the {duration} that it planned after that.";
    let help = "Keep the window on one side of that time, or book each side by itself.";
    CUT.problem(Effect::Changes, say(message, &[start, end - start]), help)
}

/// `None` for a stage's own fault, which its rule has already found.
fn explain(refusal: Refusal, attempt: &Attempt, job: &Job, terms: &Terms, venue: &Venue) -> Option<Problem> {
    let stage = job.stages.get(attempt.stage.unwrap_or(0))?;
    let index = attempt.stage.unwrap_or(0) as i64;
    let Shortage { time, slot, needed, free } = refusal.shortage().unwrap_or_default();
    let average_window = terms.quota.map_or(0, |quota| quota.window);
    let more_room = "Allow more time, ask for less at once, or give the queue more capacity.";
    let no_gaps = "Use R_ORDER if the stages may pause, or choose a quieter time.";
    let (rule, template, numbers, help): (_, _, &[i64], _) = match refusal {
        Refusal::Malformed | Refusal::TooLarge | Refusal::ZeroDuration => return None,
        Refusal::OutOfSteps => return Some(unplanned(TOO_MANY_STEPS)),
        Refusal::GangTooLarge(_) => (
            NO_ROOM.id,
            "A gang of stage {number} needs {amount} at once, and the plan has {amount} in all.",
            &[index, needed, free],
            "Lower concurrency, or give the queue more capacity; maximum-capacity does not count.",
        ),
        Refusal::NoTime { window, duration } => (
            WINDOW.id,
            "Stage {number} takes {duration}, and only {duration} is left for it from {time}.",
            &[index, duration, window.length().max(0), window.start],
            more_room,
        ),
        Refusal::NoRoom { window, placed, room, .. } => (
            NO_ROOM.id,
            "Stage {number} can place {number} of its {number} gangs by {time}. Each needs {amount} for {duration}, and \
             there is room for {number} at {time}, with {amount} free.",
            &[
                index,
                placed.into(),
                stage.gangs.unwrap_or(0).into(),
                window.end,
                stage.amount_of(1).get(slot),
                stage.duration,
                room.into(),
                time,
                free,
            ],
            more_room,
        ),
        Refusal::Overcommit(_) => (
            NO_ROOM.id,
            "With stage {number} as the planner places it, the reservation needs {amount} at {time}, with {amount} free.",
            &[index, needed, time, free],
            more_room,
        ),
        Refusal::Overbooked(_) => (
            NO_ROOM.id,
            "At {time} the existing reservations already hold {amount}, and the plan has {amount} in all.",
            &[time, needed, free],
            "Choose a window that leaves out that time.",
        ),
        Refusal::Gap { start, end } => {
            (GAP.id, "Stage {number} leaves a gap of {duration} from {time}.", &[index, end - start, start], no_gaps)
        }
        Refusal::Broken { time } => (
            GAP.id,
            "The gangs of stage {number} do not run as one block; it breaks at {time}.",
            &[index, time],
            no_gaps,
        ),
        Refusal::Nothing => (
            NO_STAGES.id,
            "The planner finds nothing to reserve.",
            &[],
            "Give each stage memory, vcores and a duration.",
        ),
        Refusal::Average(_) => (
            AVERAGE.id,
            "Hadoop reckons this user's average over the {duration} before {time} at {amount}, and the limit is {amount}.",
            &[average_window, time, needed, free],
            "Reserve less, or raise the queue's average-capacity, which is a percentage: 1 means 1%.",
        ),
        Refusal::AverageOverflow => (
            AVERAGE.id,
            "This user holds resources at {time}, one reservation-window after the deadline, which overflows Hadoop's \
             sum of average use.",
            &[job.deadline + average_window],
            "This is a fault in Hadoop. Move the deadline so that nothing is held at that time.",
        ),
        Refusal::ReversedWindow => (
            WINDOW.id,
            "The planner works out a window for stage {number} that ends before it starts, and throws.",
            &[index],
            "Give each stage some memory, and a duration that fits the window.",
        ),
    };
    let mut message = say_of(template, numbers, &|amount| venue.limits.describe(slot, amount));
    if terms.user_limit().is_some() && matches!(refusal, Refusal::NoRoom { .. } | Refusal::Overcommit(_)) {
        message += " That is within the queue's instantaneous-max-capacity for one user.";
    }
    if refusal.is_a_miss() && job.interpreter == Interpreter::Any && job.stages.len() > 1 {
        message += " No other stage fits either.";
    }
    let effect = if matches!(refusal, Refusal::ReversedWindow) { Effect::Crashes } else { Effect::Rejects };
    Some(Problem { rule, ..NO_ROOM.problem(effect, message, help) })
}
