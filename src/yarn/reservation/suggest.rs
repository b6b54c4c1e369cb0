//! Changes to a refused reservation that the planner has admitted.

use super::Interpreter;
use super::planner::{Budget, Job, LONGEST_TIME, Plan, Refusal, Stage, round_up};
use super::wording::{DAY, duration, instant};
use crate::report::Fix;
use crate::syntax::Node;

/// For each kind of change, so that a hopeless one does not starve the others.
const STEPS: usize = 20_000_000;
const LONGEST_WINDOW: i64 = 366 * DAY;

struct Trial<'a> {
    plan: &'a Plan,
    job: &'a Job,
    budget: Budget,
}

impl<'a> Trial<'a> {
    fn new(plan: &'a Plan, job: &'a Job) -> Self {
        Self { plan, job, budget: Budget::new(STEPS) }
    }

    /// True if the changed job is admitted whole.
    fn admits(&self, change: &dyn Fn(&mut Job)) -> bool {
        if self.budget.spend_on_spans(self.job.stages.len()).is_err() {
            return false;
        }
        let mut job = self.job.clone();
        change(&mut job);
        let attempt = self.plan.attempt(&job, &self.budget);
        attempt.refusal.is_none() && attempt.dropped.is_none()
    }

    fn admits_stage(&self, index: usize, stage: Stage) -> bool {
        self.admits(&|job| job.stages.get_mut(index).into_iter().for_each(|old| *old = stage))
    }
}

pub(super) fn fixes(node: Node, stages: &[Node], job: &Job, plan: &Plan) -> Vec<Fix> {
    let attempt = plan.attempt(job, &Budget::new(STEPS));
    let mut fixes = Vec::new();
    if attempt.refusal.is_none_or(|refusal| matches!(refusal, Refusal::OutOfSteps)) {
        return fixes;
    }
    if let Some(deadline) = earliest_deadline(&Trial::new(plan, job)) {
        let title = format!("Move the deadline {} later, to {}", duration(deadline - job.deadline), instant(deadline));
        fixes.extend(node.put("deadline", deadline).offered(title));
    }
    let trial = Trial::new(plan, job);
    if job.interpreter == Interpreter::OrderNoGap && trial.admits(&|job| job.interpreter = Interpreter::Order) {
        fixes.extend(node.put("interpreter", Interpreter::Order.name()).offered("Allow gaps, with R_ORDER"));
    }
    let index = attempt.stage.unwrap_or_else(|| heaviest(job));
    let (Some(node), Some(&stage @ Stage { gangs: Some(gangs), concurrency, .. })) =
        (stages.get(index), job.stages.get(index))
    else {
        return fixes;
    };
    let containers = gangs * concurrency;
    let regrouped = |size: i32| Stage { concurrency: size, gangs: Some(containers / size), ..stage };
    if let Some(size) =
        divisors(containers).into_iter().find(|&size| size < concurrency && trial.admits_stage(index, regrouped(size)))
    {
        fixes.extend(
            node.put("concurrency", size).offered(format!("Run stage {index} in gangs of {size}, not {concurrency}")),
        );
    }
    let trial = Trial::new(plan, job);
    let admits_gangs = |gangs: i64| trial.admits_stage(index, Stage { gangs: Some(gangs as i32), ..stage });
    if admits_gangs(1) {
        let fewer = boundary(1, gangs.into(), &admits_gangs) * i64::from(concurrency);
        fixes.extend(
            node.put("numContainers", fewer)
                .offered(format!("Cut stage {index} from {containers} containers to {fewer}")),
        );
    }
    fixes
}

/// Widens the window by ever more steps until the job is admitted, and then narrows it again.
fn earliest_deadline(trial: &Trial) -> Option<i64> {
    let (job, step) = (trial.job, trial.plan.terms.step);
    let latest = (job.arrival + if job.period > 0 { job.period } else { LONGEST_WINDOW }).min(LONGEST_TIME);
    // Durations are whole steps, so the deadlines worth trying are whole steps from the arrival.
    let first = job.arrival + round_up((job.deadline - job.arrival).max(0) + 1, step);
    let most = Some((latest - first).div_euclid(step)).filter(|&most| most >= 0)?;
    let admits = |steps: i64| trial.admits(&|job| job.deadline = first + steps * step);
    let (mut refused, mut steps) = (-1, 0);
    while !admits(steps) {
        if steps == most {
            return None;
        }
        (refused, steps) = (steps, (steps + steps / 2 + 1).min(most));
    }
    Some(first + boundary(steps, refused, &admits) * step)
}

/// A number that is admitted, next to one on the side of `refused` that is not.
fn boundary(mut admitted: i64, mut refused: i64, admits: &dyn Fn(i64) -> bool) -> i64 {
    while admitted.abs_diff(refused) > 1 {
        let middle = admitted.midpoint(refused);
        if admits(middle) { admitted = middle } else { refused = middle }
    }
    admitted
}

fn heaviest(job: &Job) -> usize {
    let weight = |index: usize| job.stages.get(index).map_or(0.0, Stage::weight);
    (0..job.stages.len()).fold(0, |heaviest, index| if weight(index) > weight(heaviest) { index } else { heaviest })
}

/// The largest first.
fn divisors(number: i32) -> Vec<i32> {
    let small = || (1..=number.isqrt()).filter(|divisor| number % divisor == 0);
    small().map(|divisor| number / divisor).chain(small().rev()).collect()
}
