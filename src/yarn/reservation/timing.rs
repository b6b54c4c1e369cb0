//! The rules on a reservation's window and recurrence.

use super::Interpreter;
use super::definition::Draft;
use super::examples::{SOUND, reservation};
use super::findings::Findings;
use super::planner::{LONGEST_TIME, round_up};
use super::venue::{MAX_PERIODICITY, Venue};
use super::wording::{duration, instant};
use crate::report::wording::quoted;
use crate::report::{Effect, Rule};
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
        let message = format!("The deadline, {}, has passed; it is now {}.", instant(deadline), instant(now));
        let in_milliseconds =
            |time: i64| time.checked_mul(1000).filter(|_| deadline < now / 100 && deadline > now / 1000);
        let problem = match draft.arrival.and_then(in_milliseconds).zip(in_milliseconds(deadline)) {
            Some((arrival, deadline)) => PAST
                .problem(Effect::Rejects, message, "These times look like seconds, and Hadoop counts in milliseconds.")
                .fix(
                    node.put("arrival", arrival)
                        .and(node.put("deadline", deadline))
                        .offered("Multiply both times by 1000"),
                ),
            None => PAST.problem(Effect::Rejects, message, "Give a later deadline, in epoch milliseconds."),
        };
        return findings.add(node, "deadline", problem);
    }
    let Some(arrival) = draft.arrival else { return };
    let window = deadline.saturating_sub(arrival);
    let (as_written, rounded) = (time_needed(draft, 1), time_needed(draft, venue.step));
    // A stage that holds nothing takes no time from the planner, and only the validator's sum then counts.
    let takes_time = |request: &ReservationRequest| request.duration > 0 && request.capability.memory > 0;
    let certain = draft.readable().all(|(_, request)| takes_time(request));
    let needed = if certain { rounded } else { as_written };
    if window < needed || (window < 0 && draft.interpreter == Some(Interpreter::Any)) {
        let stages = match draft.interpreter {
            _ if draft.stages.len() == 1 => "the stage takes",
            Some(Interpreter::Any) => "the shortest stage takes",
            Some(Interpreter::All) => "the longest stage takes",
            _ => "the stages, one after another, take",
        };
        let rounding = if window < as_written {
            String::new()
        } else {
            format!(" once rounded up to the plan's step of {}", duration(venue.step))
        };
        let message = match window {
            ..0 => format!("The deadline, {}, is before the arrival, {}.", instant(deadline), instant(arrival)),
            _ => format!("The window is {}, and {stages} {}{rounding}.", duration(window), duration(needed)),
        };
        let end = arrival.saturating_add(rounded.max(as_written));
        let fix = node
            .put("deadline", end)
            .offered(format!("Move the deadline to {}", instant(end)))
            .filter(|_| needed > 0 && end < LONGEST_TIME);
        findings.add(
            node,
            "deadline",
            WINDOW.problem(Effect::Rejects, message, "Widen the window, or shorten a stage.").fix(fix),
        );
    } else if let Some(now) = venue.now.filter(|&now| venue.forwards && arrival < now.saturating_sub(60_000)) {
        let message = format!(
            "The arrival was {} ago, and the planner books from then on, not from now.",
            duration(now.saturating_sub(arrival) / 1000 * 1000)
        );
        let fix = node
            .put("arrival", now)
            .offered("Move the arrival to now")
            .filter(|_| deadline.saturating_sub(now) >= needed);
        findings.add(
            node,
            "arrival",
            PAST.problem(Effect::None, message, "Give an arrival that is still to come.").fix(fix),
        );
    }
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
            let message = format!("It repeats every {}, but its window is {}.", duration(period), duration(window));
            RECURRENCE.problem(Effect::Rejects, message, "Make the window no longer than the period.")
        }
        Some(period @ 1..) if venue.longest_period % period != 0 => {
            let (every, longest) = (duration(period), duration(venue.longest_period));
            let message = format!(
                "It repeats every {every}, which does not divide the plan's longest period, {longest}{}.",
                venue.by_default()
            );
            let help = format!("Choose a period that divides it, or set {MAX_PERIODICITY} to a multiple of {period}.");
            RECURRENCE.problem(venue.effect_of_a_limit(), message, help)
        }
        _ => return period,
    };
    findings.add(node, "recurrence", problem);
    period
}
