//! The rules on a reservation's window and recurrence.

use super::Interpreter;
use super::draft::Draft;
use super::examples::{SOUND, reservation};
use super::findings::{Findings, offer};
use super::planner::{LONGEST_TIME, round_up};
use super::venue::{MAX_PERIODICITY, Venue};
use crate::report::{Fix, Rule};
use crate::tape::Node;
use crate::yarn::wording::{Complaint, complaint};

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
pub(super) fn check_window<'n>(draft: &Draft<'n>, venue: &Venue, findings: &mut Findings<'n>) {
    let (node, now) = (draft.node, venue.now);
    let Some(deadline) = draft.deadline else { return };
    if deadline <= now {
        const HELP: &str = "Give a later deadline. Times are epoch milliseconds, not seconds.";
        let passed = complaint!(PAST, Rejects, "The deadline, {time}, has passed; it is now {time}.", HELP);
        return findings.add(node, "deadline", passed, &[deadline, now], &[]);
    }
    let Some(arrival) = draft.arrival else { return };
    let window = deadline.saturating_sub(arrival);
    let (as_written, rounded) = (time_needed(draft, 1), time_needed(draft, venue.step));
    // A stage that holds nothing takes no time from the planner, and only the validator's sum then counts.
    let all_take_time = draft.requests.iter().flatten().all(|stage| stage.duration > 0 && stage.capability.memory > 0);
    let stages = match draft.interpreter {
        _ if draft.nodes.len() == 1 => "the stage takes",
        Some(Interpreter::Any) => "the shortest stage takes",
        Some(Interpreter::All) => "the longest stage takes",
        _ => "the stages, one after another, take",
    };
    const WIDEN: &str = "Widen the window, or shorten a stage.";
    let (complaint, numbers): (&Complaint, _) = if window < 0 {
        (
            complaint!(WINDOW, Rejects, "The deadline, {time}, is before the arrival, {time}.", WIDEN),
            [deadline, arrival, 0],
        )
    } else if window < as_written {
        (
            complaint!(WINDOW, Rejects, "The window is {duration}, and {text} {duration}.", WIDEN),
            [window, as_written, 0],
        )
    } else if window < rounded && all_take_time {
        const MESSAGE: &str =
            "The window is {duration}, and {text} {duration} once rounded up to the step of {duration}.";
        (complaint!(WINDOW, Rejects, MESSAGE, WIDEN), [window, rounded, venue.step])
    } else {
        if venue.forwards && arrival < now.saturating_sub(60_000) {
            const MESSAGE: &str = "The arrival, {time}, has passed, and the planner books from then on, not from now.";
            findings.add(
                node,
                "arrival",
                complaint!(PAST, None, MESSAGE, "Give an arrival that is still to come."),
                &[arrival],
                &[],
            );
        }
        return;
    };
    findings.add(node, "deadline", complaint, &numbers, &[stages]);
    let end = arrival.saturating_add(rounded);
    if rounded > 0 && end < LONGEST_TIME {
        findings.fix(move_deadline(node, end));
    }
}

pub(super) fn move_deadline(node: Node, deadline: i64) -> Option<Fix> {
    offer(node, "deadline", deadline, "Move the deadline to {time}", &[deadline])
}

/// The shortest window in which the readable stages could run, with each duration rounded up to `step`.
fn time_needed(draft: &Draft, step: i64) -> i64 {
    let mut needed = 0i64;
    for (index, request) in draft.requests.iter().flatten().enumerate() {
        let time = round_up(request.duration.clamp(-LONGEST_TIME, LONGEST_TIME), step);
        needed = match draft.interpreter {
            Some(Interpreter::All) => needed.max(time),
            Some(Interpreter::Any) | None if index > 0 => needed.min(time),
            _ => needed.saturating_add(time),
        };
    }
    needed
}
pub(super) fn check_recurrence<'n>(draft: &Draft<'n>, venue: &Venue, findings: &mut Findings<'n>) {
    let Some(text) = draft.recurrence.as_deref() else { return };
    let period = draft.period();
    let window = draft.deadline.unwrap_or(i64::MIN).saturating_sub(draft.arrival.unwrap_or(i64::MAX));
    const UNDIVIDED: &str =
        "It repeats every {duration}, which does not divide the plan's longest period of {duration}{text}.";
    const DIVIDE: &str = "Choose a period that divides it, or set {text} to a multiple of the period.";
    let (complaint, other, text): (&Complaint, _, _) = if period < 0 {
        const MESSAGE: &str = "The recurrence must be a whole number of milliseconds, 0 or more, not {quoted}.";
        (complaint!(RECURRENCE, Rejects, MESSAGE, r#"Write "86400000" for every day, or "0" for once."#), 0, text)
    } else if period > 0 && period < window {
        const MESSAGE: &str = "It repeats every {duration}, but its window is {duration}.";
        (complaint!(RECURRENCE, Rejects, MESSAGE, "Make the window no longer than the period."), window, "")
    } else if venue.longest_period.checked_rem(period).unwrap_or(0) == 0 {
        return;
    } else if venue.setup.binds {
        (complaint!(RECURRENCE, Rejects, UNDIVIDED, DIVIDE), venue.longest_period, "")
    } else {
        (complaint!(RECURRENCE, None, UNDIVIDED, DIVIDE), venue.longest_period, venue.setup.by_default())
    };
    findings.add(draft.node, "recurrence", complaint, &[period, other], &[text, MAX_PERIODICITY]);
}
