//! The rules on a reservation's window and recurrence.

use super::Interpreter;
use super::definition::Draft;
use super::examples::{SOUND, reservation};
use super::findings::{Findings, offer};
use super::planner::{LONGEST_TIME, round_up};
use super::venue::{MAX_PERIODICITY, Venue};
use super::wording::say;
use crate::report::wording::quoted;
use crate::report::{Effect, Fix, Problem, Rule};
use crate::syntax::Node;
use crate::yarn::ReservationRequest;
use crate::yarn::settings::java::parse_long;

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

pub(super) fn check_window<'n>(node: Node<'n>, draft: &Draft, venue: &Venue, findings: &mut Findings<'n>) {
    let Some(deadline) = draft.deadline else { return };
    if let Some(now) = venue.now.filter(|&now| deadline <= now) {
        return findings.add(node, "deadline", passed(node, draft.arrival.unwrap_or(0), deadline, now));
    }
    let Some(arrival) = draft.arrival else { return };
    let window = deadline.saturating_sub(arrival);
    let (as_written, rounded) = (time_needed(draft, 1), time_needed(draft, venue.step));
    // A stage that holds nothing takes no time from the planner, and only the validator's sum then counts.
    let takes_time = |request: &ReservationRequest| request.duration > 0 && request.capability.memory > 0;
    let certain = draft.readable().all(|(_, request)| takes_time(request));
    let needed = if certain && window >= as_written { rounded } else { as_written };
    if window < needed || (window < 0 && draft.interpreter == Some(Interpreter::Any)) {
        let template = match draft.interpreter {
            _ if draft.stages.len() == 1 => "The window is {duration}, and the stage takes {duration}.",
            Some(Interpreter::Any) => "The window is {duration}, and the shortest stage takes {duration}.",
            Some(Interpreter::All) => "The window is {duration}, and the longest stage takes {duration}.",
            _ => "The window is {duration}, and the stages, one after another, take {duration}.",
        };
        let (template, numbers) = match () {
            _ if window < 0 => ("The deadline, {time}, is before the arrival, {time}.", [deadline, arrival, 0]),
            _ if window < as_written => (template, [window, needed, 0]),
            _ => (
                "The window is {duration}, and {duration} is needed once durations are rounded up to the step of {duration}.",
                [window, needed, venue.step],
            ),
        };
        let end = arrival.saturating_add(rounded.max(as_written));
        let fix = (needed > 0 && end < LONGEST_TIME).then(|| move_deadline(node, end)).flatten();
        let problem = WINDOW.problem(Effect::Rejects, say(template, &numbers), "Widen the window, or shorten a stage.");
        findings.add(node, "deadline", problem.fix(fix));
    } else if let Some(now) = venue.now.filter(|&now| venue.forwards && arrival < now.saturating_sub(60_000)) {
        let message =
            say("The arrival, {time}, has passed, and the planner books from then on, not from now.", &[arrival]);
        let fits = deadline.saturating_sub(now) >= rounded;
        let fix = fits.then(|| offer(node, "arrival", now, "Move the arrival to now", &[])).flatten();
        findings.add(
            node,
            "arrival",
            PAST.problem(Effect::None, message, "Give an arrival that is still to come.").fix(fix),
        );
    }
}

fn passed(node: Node, arrival: i64, deadline: i64, now: i64) -> Problem {
    let (mut help, mut fix) = ("Give a later deadline, in epoch milliseconds.", None);
    if now / 1000 < deadline && deadline < now / 100 {
        let [arrival, deadline] = [arrival, deadline].map(|seconds| seconds.saturating_mul(1000));
        help = "These times look like seconds, and Hadoop counts in milliseconds.";
        fix = node.put("arrival", arrival).and(node.put("deadline", deadline)).offered("Multiply both times by 1000");
    }
    PAST.problem(Effect::Rejects, say("The deadline, {time}, has passed; it is now {time}.", &[deadline, now]), help)
        .fix(fix)
}

pub(super) fn move_deadline(node: Node, deadline: i64) -> Option<Fix> {
    offer(node, "deadline", deadline, "Move the deadline to {time}", &[deadline])
}

/// The shortest window in which the readable stages could run, with each duration rounded up to `step`.
fn time_needed(draft: &Draft, step: i64) -> i64 {
    let mut needed = None;
    for (_, request) in draft.readable() {
        let time = round_up(request.duration.clamp(-LONGEST_TIME, LONGEST_TIME), step);
        needed = Some(needed.map_or(time, |needed: i64| match draft.interpreter {
            Some(Interpreter::All) => needed.max(time),
            Some(Interpreter::Order | Interpreter::OrderNoGap) => needed.saturating_add(time),
            Some(Interpreter::Any) | None => needed.min(time),
        }));
    }
    let needed = needed.unwrap_or(0);
    if draft.interpreter == Some(Interpreter::All) { needed.max(0) } else { needed }
}

/// The period, if the recurrence can be read as one.
pub(super) fn check_recurrence<'n>(
    node: Node<'n>,
    draft: &Draft,
    venue: &Venue,
    findings: &mut Findings<'n>,
) -> Option<i64> {
    let text = draft.recurrence.as_deref()?;
    let period = parse_long(text).filter(|&period| period >= 0);
    let window = draft.deadline.zip(draft.arrival).map_or(0, |(deadline, arrival)| deadline.saturating_sub(arrival));
    let problem = match period {
        None => {
            let message =
                format!("The recurrence must be a whole number of milliseconds, 0 or more, not {}.", quoted(text));
            let fix = parse_long(text.trim())
                .filter(|&period| period >= 0)
                .and_then(|_| node.put("recurrence", text.trim()).safe("Remove the blanks"));
            RECURRENCE.problem(Effect::Rejects, message, r#"Write "86400000" for every day, or "0" for once."#).fix(fix)
        }
        Some(period @ 1..) if period < window => {
            let message = say("It repeats every {duration}, but its window is {duration}.", &[period, window]);
            RECURRENCE.problem(Effect::Rejects, message, "Make the window no longer than the period.")
        }
        Some(period @ 1..) if venue.longest_period % period != 0 => {
            let message = "It repeats every {duration}, which does not divide the plan's longest period of {duration}";
            let message = say(message, &[period, venue.longest_period]) + venue.after_a_limit();
            let help = format!("Choose a period that divides it, or set {MAX_PERIODICITY} to a multiple of {period}.");
            RECURRENCE.problem(if venue.binds() { Effect::Rejects } else { Effect::None }, message, help)
        }
        _ => return period,
    };
    findings.add(node, "recurrence", problem);
    period
}
