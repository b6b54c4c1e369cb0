//! Changes to a refused reservation that the planner has admitted.

use super::Interpreter;
use super::findings::offer;
use super::planner::{Budget, Job, LONGEST_TIME, Plan, Refusal, Stage, round_up};
use super::timing::move_deadline;
use super::wording::DAY;
use crate::report::Fix;
use crate::syntax::Node;

/// For each search, so that a hopeless one does not starve the others.
const STEPS: usize = 8_000_000;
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

    fn admits_stage(&self, index: usize, gangs: i64, concurrency: i64) -> bool {
        self.admits(&|job| {
            if let Some(stage) = job.stages.get_mut(index) {
                (stage.gangs, stage.concurrency) = (Some(gangs as i32), concurrency as i32);
            }
        })
    }
}

pub(super) fn fixes(node: Node, stages: &[Node], job: &Job, plan: &Plan) -> Vec<Fix> {
    let attempt = plan.attempt(job, &Budget::new(STEPS));
    let mut fixes = Vec::new();
    if attempt.refusal.is_none_or(|refusal| matches!(refusal, Refusal::OutOfSteps)) {
        return fixes;
    }
    let mut add = |fix: Option<Fix>| fixes.extend(fix);
    if let Some(deadline) = earliest_deadline(plan, job) {
        add(move_deadline(node, deadline));
    }
    if job.interpreter == Interpreter::OrderNoGap
        && Trial::new(plan, job).admits(&|job| job.interpreter = Interpreter::Order)
    {
        add(node.put("interpreter", Interpreter::Order.name()).offered("Allow gaps, with R_ORDER"));
    }
    let index = attempt.stage.unwrap_or_else(|| heaviest(job));
    if let (Some(&node), Some(stage @ &Stage { gangs: Some(gangs), .. })) = (stages.get(index), job.stages.get(index)) {
        let (concurrency, containers) = (i64::from(stage.concurrency), i64::from(gangs * stage.concurrency));
        if let Some(size) = smaller_gang(&Trial::new(plan, job), index, containers, concurrency) {
            let title = "Run stage {number} in gangs of {number}, not {number}";
            add(offer(node, "concurrency", size, title, &[index as i64, size, concurrency]));
        }
        let trial = Trial::new(plan, job);
        let admits = |gangs| trial.admits_stage(index, gangs, concurrency);
        if admits(1) {
            let fewer = boundary(1, gangs.into(), &admits) * concurrency;
            let title = "Cut stage {number} from {number} containers to {number}";
            add(offer(node, "numContainers", fewer, title, &[index as i64, containers, fewer]));
        }
    }
    fixes
}

/// Widens the window ever faster until the job is admitted, and narrows it again. More time can also get a job
/// refused, so the deadlines before that one are then tried one by one, as far as the steps reach.
fn earliest_deadline(plan: &Plan, job: &Job) -> Option<i64> {
    let step = plan.terms.step;
    let latest = (job.arrival + if job.period > 0 { job.period } else { LONGEST_WINDOW }).min(LONGEST_TIME);
    // Durations are whole steps, so the deadlines worth trying are whole steps from the arrival.
    let first = job.arrival + round_up((job.deadline - job.arrival).max(0) + 1, step);
    let most = Some((latest - first).div_euclid(step)).filter(|&most| most >= 0)?;
    let admits = |trial: &Trial, steps: i64| trial.admits(&|job| job.deadline = first + steps * step);
    let (search, scan) = (Trial::new(plan, job), Trial::new(plan, job));
    let (mut refused, mut found) = (-1, None);
    while found.is_none() && refused < most {
        let steps = (refused + refused / 2 + 1).min(most);
        if admits(&search, steps) {
            found = Some(boundary(steps, refused, &|steps| admits(&search, steps)));
        }
        refused = steps;
    }
    let earlier =
        (0..found.unwrap_or(most)).take_while(|_| !scan.budget.is_spent()).find(|&steps| admits(&scan, steps));
    earlier.or(found).map(|steps| first + steps * step)
}

/// The largest that divides the containers and is admitted.
fn smaller_gang(trial: &Trial, index: usize, containers: i64, concurrency: i64) -> Option<i64> {
    // Divisors come in pairs, of which one is at most the square root.
    let root = (containers as f64).sqrt() as i64;
    (1..=2 * root).map(|turn| if turn <= root { containers / turn } else { 2 * root + 1 - turn }).find(|&size| {
        size < concurrency && containers % size == 0 && trial.admits_stage(index, containers / size, size)
    })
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
