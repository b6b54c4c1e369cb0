//! The rules on a reservation's window and recurrence.

use super::examples::{SOUND, reservation};
use super::manager::{MAX_PERIODICITY, ResourceManager};
use super::planner::{LONGEST_TIME, round_up};
use super::submission::Submission;
use crate::report::wording::Quoted;
use crate::report::{Effect, Fix, Problem, Rule};
use crate::tape::Node;
use crate::yarn::model::Interpreter;
use crate::yarn::wording::{Duration, MINUTE, Time, UtcOffset};

const NEW_YEAR_2030: &str = r#"{"now": 1893456000000}"#;

pub const PAST: Rule = Rule {
    id: "yarn/reservation-past",
    summary: "A reservation's deadline, or the start of its window, has passed.",
    explanation: "A deadline that is not in the future is refused. An arrival in the past is taken, and the planner \
        then books time that has already gone by.",
    upstream: "Hadoop 3.5 ReservationInputValidator",
    bad: reservation!(window r#""arrival": 2840140800, "deadline": 2840144400"#,
        r#""interpreter": "R_ALL""#, r#""numContainers": 1, "duration": 1000"#)
    .given(NEW_YEAR_2030),
    good: SOUND.given(NEW_YEAR_2030),
};

pub const WINDOW: Rule = Rule {
    id: "yarn/reservation-window",
    summary: "The time from arrival to deadline is too short for the stages.",
    explanation: "It must hold all the stages one after another if they are ordered, the longest under R_ALL, and the \
        shortest under R_ANY. The planner first rounds each duration up to its step, a second by default.",
    upstream: "Hadoop 3.5 ReservationInputValidator",
    bad: reservation!(r#""interpreter": "R_ALL""#, r#""numContainers": 1, "duration": 7200000"#),
    good: SOUND,
};

pub const RECURRENCE: Rule = Rule {
    id: "yarn/reservation-recurrence",
    summary: "A reservation cannot repeat with this period.",
    explanation: "The period is a whole number of milliseconds, no shorter than the window, that divides the plan's \
        longest period. That is one day by default, so a weekly reservation needs a setting.",
    upstream: "Hadoop 3.5 ReservationInputValidator",
    bad: reservation!(r#""interpreter": "R_ALL", "recurrence": "daily""#, r#""numContainers": 1, "duration": 60000"#),
    good: reservation!(
        r#""interpreter": "R_ALL", "recurrence": "86400000""#,
        r#""numContainers": 1, "duration": 60000"#
    ),
};

/// What is wrong with the window, and the field that it belongs on.
pub(super) fn window_problem(submission: &Submission, manager: &ResourceManager) -> Option<(&'static str, Problem)> {
    let (deadline, now, offset) = (submission.deadline?, manager.now, manager.offset);
    if deadline <= now {
        let message = format!("The deadline, {}, has passed; it is now {}.", Time(deadline, offset), Time(now, offset));
        let help = "Give a later deadline. Times are epoch milliseconds, not seconds.";
        return Some(("deadline", PAST.problem(Effect::Rejects, message, help)));
    }
    let arrival = submission.arrival?;
    if let Some(message) = shortfall(submission, arrival, deadline, manager) {
        let needed = time_needed(submission, manager.step);
        let end = Some(arrival.saturating_add(needed)).filter(|&end| needed > 0 && end < LONGEST_TIME);
        let problem = WINDOW.problem(Effect::Rejects, message, "Widen the window, or shorten a stage.");
        return Some(("deadline", problem.fix(end.and_then(|end| move_deadline(submission.node, end, offset)))));
    }
    (manager.forwards && arrival < now.saturating_sub(MINUTE)).then(|| {
        let arrival = Time(arrival, offset);
        let message = format!("The arrival, {arrival}, has passed, and the planner books from then on, not from now.");
        ("arrival", PAST.problem(Effect::None, message, "Give an arrival that is still to come."))
    })
}

/// Why the stages cannot run between the arrival and the deadline.
fn shortfall(submission: &Submission, arrival: i64, deadline: i64, manager: &ResourceManager) -> Option<String> {
    let ResourceManager { step, offset, .. } = *manager;
    let window = deadline.saturating_sub(arrival);
    let (as_written, rounded) = (time_needed(submission, 1), time_needed(submission, step));
    // A stage that holds nothing takes no time from the planner, and only the validator's sum then counts.
    let all_take_time = submission.requests().all(|stage| stage.duration > 0 && stage.capability.memory > 0);
    let stages_take = match submission.interpreter {
        _ if submission.stages.len() == 1 => "the stage takes",
        Some(Interpreter::Any) => "the shortest stage takes",
        Some(Interpreter::All) => "the longest stage takes",
        _ => "the stages, one after another, take",
    };
    let too_short = |needed| format!("The window is {}, and {stages_take} {}", Duration(window), Duration(needed));
    if window < 0 {
        Some(format!("The deadline, {}, is before the arrival, {}.", Time(deadline, offset), Time(arrival, offset)))
    } else if window < as_written {
        Some(format!("{}.", too_short(as_written)))
    } else if window < rounded && all_take_time {
        Some(format!("{} once rounded up to the step of {}.", too_short(rounded), Duration(step)))
    } else {
        None
    }
}

pub(super) fn move_deadline(node: Node, deadline: i64, offset: UtcOffset) -> Option<Fix> {
    node.put("deadline", deadline).offered(format!("Move the deadline to {}", Time(deadline, offset)))
}

/// The shortest window in which the readable stages could run, with each duration rounded up to `step`.
fn time_needed(submission: &Submission, step: i64) -> i64 {
    let times = submission.requests().map(|stage| round_up(stage.duration.clamp(-LONGEST_TIME, LONGEST_TIME), step));
    match submission.interpreter {
        Some(Interpreter::Any) | None => times.min().unwrap_or(0),
        Some(Interpreter::All) => times.fold(0, i64::max),
        Some(Interpreter::Order | Interpreter::OrderNoGap) => times.fold(0, i64::saturating_add),
    }
}

pub(super) fn recurrence_problem(submission: &Submission, manager: &ResourceManager) -> Option<Problem> {
    let Some(period) = submission.period() else {
        let text = Quoted(submission.recurrence.as_deref()?);
        let message = format!("The recurrence must be a whole number of milliseconds, 0 or more, not {text}.");
        return Some(RECURRENCE.problem(
            Effect::Rejects,
            message,
            r#"Write "86400000" for every day, or "0" for once."#,
        ));
    };
    if period == 0 {
        return None;
    }
    let window = submission.deadline.zip(submission.arrival).map(|(end, start)| end.saturating_sub(start));
    if let Some(window) = window.filter(|&window| period < window) {
        let message = format!("It repeats every {}, but its window is {}.", Duration(period), Duration(window));
        return Some(RECURRENCE.problem(Effect::Rejects, message, "Make the window no longer than the period."));
    }
    (manager.longest_period % period != 0).then(|| {
        let (period, longest, by_default) =
            (Duration(period), Duration(manager.longest_period), manager.setup.by_default());
        RECURRENCE.problem(
            if manager.setup.binds { Effect::Rejects } else { Effect::None },
            format!(
                "It repeats every {period}, which does not divide the plan's longest period of {longest}{by_default}."
            ),
            format!("Choose a period that divides it, or set {MAX_PERIODICITY} to a multiple of the period."),
        )
    })
}
