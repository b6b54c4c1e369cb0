//! The rules on a reservation's stages that take no planning.

use super::definition::Draft;
use super::examples::{SOUND, cluster, reservation};
use super::findings::Findings;
use super::planner::{Amount, Terms, greedy_duration, round_up};
use super::venue::Venue;
use super::wording::{say, say_of};
use crate::report::{Effect, Rule, Sorted};
use crate::syntax::Node;
use crate::yarn::{ReservationRequest, formats, sizing};

pub const NO_STAGES: Rule = Rule {
    id: "yarn/reservation-empty",
    summary: "A reservation, or one of its stages, asks for nothing.",
    explanation: "Hadoop refuses a reservation with no stage, or one that comes to no resources at all. A stage with no \
        memory or no vcores is taken, but every container needs both.",
    upstream: "Hadoop 3.5 ReservationInputValidator, IterativePlanner",
    bad: reservation!(r#""interpreter": "R_ALL""#,),
    good: SOUND,
};

pub const DURATION: Rule = Rule {
    id: "yarn/reservation-duration",
    summary: "A stage of a reservation has no duration above 0.",
    explanation: "The default planner divides by the duration once it is rounded to the step, so the default of -1 makes \
        the ResourceManager throw. Further below 0, the stage is taken and reserves nothing.",
    upstream: "Hadoop 3.5 StageAllocatorLowCostAligned",
    bad: reservation!(r#""interpreter": "R_ALL""#, r#""numContainers": 10"#),
    good: SOUND,
};

pub const CONTAINER: Rule = Rule {
    id: "yarn/reservation-container",
    summary: "A stage's containers are above the maximum allocation.",
    explanation: "The planner refuses them if the resource calculator finds them larger. The default calculator sees \
        only memory, so too many vcores are reserved, and refused later when the application asks for them.",
    upstream: "Hadoop 3.5 IterativePlanner",
    bad: SOUND.given(cluster!(
        r#""yarn.scheduler.minimum-allocation-mb": "256", "yarn.scheduler.maximum-allocation-mb": "512""#
    )),
    good: SOUND.given(cluster!()),
};

pub const TWINS: Rule = Rule {
    id: "yarn/reservation-twins",
    summary: "Two stages are equal in Java.",
    explanation: "ReservationRequest leaves duration out of its order, equality and hash. Hadoop keeps stages in a list \
        and runs both, but a Set or Map in your own code keeps only one.",
    upstream: "Hadoop 3.5 ReservationRequest",
    bad: reservation!(
        r#""interpreter": "R_ALL""#,
        r#""numContainers": 4, "duration": 60000"#,
        r#""numContainers": 4, "duration": 90000"#
    ),
    good: reservation!(
        r#""interpreter": "R_ALL""#,
        r#""numContainers": 4, "duration": 60000"#,
        r#""numContainers": 8, "duration": 90000"#
    ),
};

pub(super) fn check<'n>(node: Node<'n>, draft: &Draft<'n>, venue: &Venue, terms: &Terms, findings: &mut Findings<'n>) {
    if draft.requests.as_ref().is_some_and(Vec::is_empty) {
        let problem = NO_STAGES.problem(Effect::Rejects, "This reservation has no stage.", "Add at least one request.");
        findings.add(node, "requests", problem);
    }
    let holds_nothing = |request: &ReservationRequest| venue.amount(&request.capability).is_zero();
    let all_empty = draft.readable().filter(|(_, request)| holds_nothing(request)).count() == draft.stages.len();
    for (stage, request) in draft.readable() {
        check_duration(stage, request.duration, terms, findings);
        let capability = stage.get("capability").unwrap_or(stage);
        if all_empty {
            let problem = NO_STAGES.problem(
                Effect::Rejects,
                "This stage's containers have no memory and no vcores.",
                "Give them both.",
            );
            findings.add(stage, "capability", problem);
        } else {
            warn_of_zeros(capability, request, findings);
        }
        check_size(stage, venue.amount(&request.capability), venue, terms, findings);
        sizing::unknown_types(&request.capability, &venue.limits, capability, &mut |entry, problem| {
            findings.add(entry, "", problem)
        });
    }
}

fn check_duration<'n>(stage: Node<'n>, asked: i64, terms: &Terms, findings: &mut Findings<'n>) {
    if asked > 0 {
        return;
    }
    let help = "Give the time for which each container is held, in milliseconds.";
    let cause =
        say(if asked == -1 { "The duration is -1, its default" } else { "The duration is {number} ms" }, &[asked]);
    if terms.smoothness.is_some() && round_up(asked, terms.step) == 0 {
        let message = cause + ", which makes the planner divide by zero.";
        return findings.add_if_reached(stage, "duration", DURATION.problem(Effect::Crashes, message, help));
    }
    let held = greedy_duration(asked, terms.step);
    let result = say(
        if held > 0 { ", so this stage reserves {duration}." } else { ", so this stage reserves nothing." },
        &[held],
    );
    findings.add(stage, "duration", DURATION.problem(Effect::Changes, cause + &result, help));
}

fn warn_of_zeros<'n>(capability: Node<'n>, request: &ReservationRequest, findings: &mut Findings<'n>) {
    for (field, amount) in [("memory", request.capability.memory), ("vCores", request.capability.v_cores.into())] {
        if amount == 0 && !capability.get(field).is_some_and(formats::is_misread) {
            let message = format!("This stage reserves no {field}, and every container is granted some.");
            findings.add(
                capability,
                field,
                NO_STAGES.problem(Effect::None, message, "Give the size of the containers that will run."),
            );
        }
    }
}

fn check_size<'n>(stage: Node<'n>, asked: Amount, venue: &Venue, terms: &Terms, findings: &mut Findings<'n>) {
    let most = Amount::of(&venue.limits.maximum);
    let Some(slot) = asked.excess_over(most) else { return };
    let message = "Each container has {amount}, and the maximum allocation is {amount}";
    let words = |amount| venue.limits.describe(slot, amount);
    let message = say_of(message, &[asked.get(slot), most.get(slot)], &words) + venue.after_a_limit();
    let help = format!("Use smaller containers, or raise {}.", sizing::maximum_key(&venue.limits, slot));
    if venue.binds() && terms.scale.exceeds(asked, most) {
        findings.add_if_reached(stage, "capability", CONTAINER.problem(Effect::Rejects, message, help));
    } else {
        findings.add(
            stage,
            "capability",
            CONTAINER.problem(Effect::None, message + " A request for such a container is refused.", help),
        );
    }
}

pub(super) fn warn_of_twins<'n>(draft: &Draft<'n>, sorted: &Sorted, findings: &mut Findings<'n>) {
    let request = |index: u32| draft.requests.as_ref()?.get(index as usize)?.as_ref();
    for (pair, decider) in sorted.order.windows(2).zip(sorted.decided_by()) {
        let (&[first, second], None) = (pair, decider) else { continue };
        let (Some(a), Some(b), Some(&stage)) = (request(first), request(second), draft.stages.get(second as usize))
        else {
            continue;
        };
        let template = match a.duration == b.duration {
            true => "Stages {number} and {number} are the same, so a Java set would take them for one.",
            false => "Stages {number} and {number} differ only in duration, so a Java set would take them for one.",
        };
        let message = say(template, &[first.into(), second.into()]);
        findings.add(
            stage,
            "",
            TWINS.problem(Effect::None, message, "Keep stages in a List. Hadoop itself runs both."),
        );
    }
}
