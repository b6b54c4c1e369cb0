//! The rules on a reservation's stages that take no planning.

use super::draft::Draft;
use super::examples::{SOUND, cluster, reservation};
use super::findings::Findings;
use super::planner::{Amount, Terms, greedy_duration, round_up};
use super::units;
use super::venue::Venue;
use crate::report::{Rule, Sorted};
use crate::tape::Node;
use crate::yarn::wording::complaint;
use crate::yarn::{read, sizing};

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
pub(super) fn check<'n>(draft: &Draft<'n>, venue: &Venue, terms: &Terms, findings: &mut Findings<'n>) {
    let mut all_empty = draft.has_every_stage;
    for (stage, request) in draft.nodes.iter().zip(&draft.requests) {
        let Some(request) = request else { continue };
        let (capability, asked) = (stage.get("capability").unwrap_or(*stage), venue.amount(&request.capability));
        all_empty &= asked.is_zero();
        check_duration(*stage, request.duration, terms, findings);
        check_size(*stage, &asked, venue, terms, findings);
        units::check(request, *stage, capability, venue, findings);
        for (slot, field) in ["memory", "vCores"].iter().enumerate() {
            if asked.get(slot) == 0 && !asked.is_zero() && !capability.get(field).is_some_and(read::is_misread) {
                const MESSAGE: &str = "This stage reserves no {text}, and every container is granted some.";
                findings.add(capability, field, complaint!(NO_STAGES, None, MESSAGE, GIVE_A_SIZE), &[], &[field]);
            }
        }
        let warn = &mut |entry, problem| findings.push(entry, "", problem, false);
        sizing::unknown_types(&request.capability, &venue.setup.limits, capability, warn);
    }
    if all_empty {
        let complaint = match draft.nodes.is_empty() {
            true => complaint!(NO_STAGES, Rejects, "This reservation has no stage.", "Add at least one request."),
            false => complaint!(NO_STAGES, Rejects, "No stage has any memory or vcores.", GIVE_A_SIZE),
        };
        findings.add(draft.node, "requests", complaint, &[], &[]);
    }
}

const GIVE_A_SIZE: &str = "Give the size of the containers that will run.";

fn check_duration<'n>(stage: Node<'n>, asked: i64, terms: &Terms, findings: &mut Findings<'n>) {
    if asked > 0 {
        return;
    }
    const HELP: &str = "Give the time for which each container is held, in milliseconds. It has no useful default.";
    let crashes = terms.smoothness.is_some() && round_up(asked, terms.step) == 0;
    let complaint = match crashes {
        true => {
            complaint!(DURATION, Crashes, "The duration is {number}, which makes the planner divide by zero.", HELP)
        }
        false => complaint!(DURATION, Changes, "The duration is {number}, so this stage is held for {duration}.", HELP),
    };
    let numbers = &[asked, greedy_duration(asked, terms.step).max(0)];
    findings.push(stage, "duration", complaint.counting(&[], numbers), crashes);
}

fn check_size<'n>(stage: Node<'n>, asked: &Amount, venue: &Venue, terms: &Terms, findings: &mut Findings<'n>) {
    let (limits, most) = (&venue.setup.limits, venue.largest_container());
    let Some(slot) = asked.excess_over(&most) else { return };
    const HELP: &str = "Use smaller containers, or raise {text}.";
    let refused = venue.setup.binds && terms.scale.exceeds(asked, &most);
    let complaint = match refused {
        true => complaint!(
            CONTAINER,
            Rejects,
            "Each container has {amount}, and the maximum allocation is {amount}{text}.",
            HELP
        ),
        false => complaint!(
            CONTAINER,
            None,
            "Each container has {amount}, and an application that asks for more than {amount} is refused{text}.",
            HELP
        ),
    };
    let (numbers, key) = (&[asked.get(slot), most.get(slot)], sizing::maximum_key(limits, slot));
    let problem = complaint.in_unit(&[venue.setup.by_default(), &key], numbers, limits.unit(slot));
    findings.push(stage, "capability", problem, refused);
}

/// Neighbours in the sorted order that nothing separates.
pub(super) fn warn_of_twins<'n>(draft: &Draft<'n>, sorted: &Sorted, findings: &mut Findings<'n>) {
    const MESSAGE: &str =
        "Stages {number} and {number} differ at most in duration, so a Java set would take them for one.";
    let twins = complaint!(TWINS, None, MESSAGE, "Keep stages in a List. Hadoop itself runs both.");
    for (place, &decider) in sorted.deciders.iter().enumerate() {
        if let (Sorted::TIE, Some(&[first, second])) = (decider, sorted.order.get(place..place + 2))
            && let (Some(stage), Some(Some(_))) =
                (draft.nodes.get(second as usize), draft.requests.get(second as usize))
        {
            findings.add(*stage, "", twins, &[first.into(), second.into()], &[]);
        }
    }
}
