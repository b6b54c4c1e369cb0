//! The rules on a reservation's stages that take no planning.

use super::examples::{SOUND, cluster, reservation};
use super::manager::ResourceManager;
use super::misreading::report_with_cause;
use super::planner::{Attempt, PlanSettings, Refusal, Resources, greedy_duration, round_up};
use super::submission::Submission;
use super::units;
use crate::check::Checker;
use crate::report::{Effect, Problem, Rule, Severity, Sorted};
use crate::yarn::model::Interpreter;
use crate::yarn::setup::maximum_key;
use crate::yarn::wording::{Amount, Duration};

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
    summary: "A stage's containers are above the maximum allocation, or larger than every node.",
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

const GIVE_A_SIZE: &str = "Give the size of the containers that will run.";

/// The stages whose errors decide the verdict. Hadoop only sees one when its planner gets to that stage.
pub(super) enum Reach {
    /// The reservation is admitted in spite of them.
    Nothing,
    All,
    /// Under R_ANY a later stage is only reached if none before it fits.
    Only {
        first: usize,
        stopped_at: Option<usize>,
    },
}

impl Reach {
    pub fn of(submission: &Submission, attempt: Option<&Attempt>, forwards: bool) -> Self {
        if attempt.is_some_and(|attempt| attempt.refusal.is_none()) {
            return Self::Nothing;
        }
        if submission.interpreter != Some(Interpreter::Any) {
            return Self::All;
        }
        let stopped = attempt.filter(|attempt| attempt.refusal.is_some_and(Refusal::is_in_stage_itself));
        let first = if forwards { 0 } else { submission.stages.len().saturating_sub(1) };
        Self::Only { first, stopped_at: stopped.and_then(|attempt| attempt.stage) }
    }

    /// Makes a warning of an error in a stage that does not decide the verdict.
    fn weigh(&self, stage: usize, mut problem: Problem) -> Problem {
        let decides = match *self {
            Self::Nothing => false,
            Self::All => true,
            Self::Only { first, stopped_at } => stage == first || Some(stage) == stopped_at,
        };
        if decides || problem.severity != Severity::Error {
            return problem;
        }
        problem.message.to_mut().push_str(" That only matters if the planner gets to this stage.");
        problem.with_effect(Effect::None)
    }
}

pub(super) fn check_counts(submission: &Submission, reach: &Reach, cx: &mut Checker) {
    for (index, stage) in submission.stages.iter().enumerate() {
        if let Some(fields) = &stage.fields {
            fields.check_counts(|field, problem| report_with_cause(stage.node, field, reach.weigh(index, problem), cx));
        }
    }
}

/// Checks the duration and the size of each stage.
pub(super) fn check(
    submission: &Submission,
    manager: &ResourceManager,
    plan: &PlanSettings,
    reach: &Reach,
    cx: &mut Checker,
) {
    for (index, stage) in submission.stages.iter().enumerate() {
        let Some(request) = &stage.request else { continue };
        let (node, asked) = (stage.node, manager.by_slot(&request.capability));
        if let Some(problem) = duration_problem(request.duration, plan) {
            report_with_cause(node, "duration", reach.weigh(index, problem), cx);
        }
        if let Some(problem) = size_problem(&asked, manager, plan) {
            cx.report_field(node, "capability", reach.weigh(index, problem));
        }
        let capability = node.get("capability").unwrap_or(node);
        units::check(request, node, capability, manager, cx);
        for (field, amount) in ["memory", "vCores"].into_iter().zip(asked.0) {
            if amount == 0 && !asked.is_zero() && !capability.get(field).is_some_and(|node| node.site().misread) {
                let message = format!("This stage reserves no {field}, and every container is granted some.");
                cx.report_field(capability, field, NO_STAGES.problem(Effect::None, message, GIVE_A_SIZE));
            }
        }
        manager.setup.warn_of_undeclared_types(&request.capability, capability, cx);
    }
}

/// The problem of a reservation that asks for nothing at all.
pub(super) fn emptiness(submission: &Submission, manager: &ResourceManager) -> Option<Problem> {
    if !submission.has_every_stage || submission.requests().any(|stage| !manager.by_slot(&stage.capability).is_zero()) {
        None
    } else if submission.stages.is_empty() {
        Some(NO_STAGES.problem(Effect::Rejects, "This reservation has no stage.", "Add at least one request."))
    } else {
        Some(NO_STAGES.problem(Effect::Rejects, "No stage has any memory or vcores.", GIVE_A_SIZE))
    }
}

fn duration_problem(asked: i64, plan: &PlanSettings) -> Option<Problem> {
    if asked > 0 {
        return None;
    }
    let (effect, message) = if plan.smoothness.is_some() && round_up(asked, plan.step) == 0 {
        (Effect::Crashes, format!("The duration is {asked}, which makes the planner divide by zero."))
    } else {
        let held = Duration(greedy_duration(asked, plan.step).max(0));
        (Effect::Changes, format!("The duration is {asked}, so this stage is held for {held}."))
    };
    let help = "Give the time for which each container is held, in milliseconds. It has no useful default.";
    Some(DURATION.problem(effect, message, help))
}

fn size_problem(asked: &Resources, manager: &ResourceManager, plan: &PlanSettings) -> Option<Problem> {
    let (setup, maximum) = (manager.setup, manager.maximum_allocation());
    let Some(slot) = asked.excess_over(&maximum) else {
        let message = "No node is large enough for these containers. The planner does not look at nodes.";
        let help = "Use smaller containers, or add larger nodes.";
        return manager.fits_no_node(asked).then(|| CONTAINER.problem(Effect::None, message, help).waiting());
    };
    let [each, most] = [asked, &maximum].map(|resources| Amount(resources.get(slot), setup.limits.unit(slot)));
    let (effect, limit) = if setup.binds && plan.scale.exceeds(asked, &maximum) {
        (Effect::Rejects, format!("the maximum allocation is {most}"))
    } else {
        (Effect::None, format!("an application that asks for more than {most} is refused{}", setup.by_default()))
    };
    let help = format!("Use smaller containers, or raise {}.", maximum_key(&setup.limits, slot));
    Some(CONTAINER.problem(effect, format!("Each container has {each}, and {limit}."), help))
}

/// Warns of neighbours in the sorted order that nothing separates.
pub(super) fn warn_of_twins(submission: &Submission, sorted: &Sorted, cx: &mut Checker) {
    for (pair, decider) in sorted.order.windows(2).zip(sorted.decided_by()) {
        if let (&[first, second], None) = (pair, decider)
            && let Some(stage) = submission.stages.get(second as usize).filter(|stage| stage.request.is_some())
        {
            let message = format!(
                "Stages {first} and {second} differ at most in duration, so a Java set would take them for one."
            );
            cx.report(
                stage.node,
                TWINS.problem(Effect::None, message, "Keep stages in a List. Hadoop itself runs both."),
            );
        }
    }
}
