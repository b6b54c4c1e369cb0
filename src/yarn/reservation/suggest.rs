//! Changes to a refused reservation that the planner has admitted.

use super::Interpreter;
use super::draft::Draft;
use super::findings::offer;
use super::planner::{Budget, Job, LONGEST_TIME, Plan, Refusal, round_up};
use super::timing::move_deadline;
use crate::report::Fix;
use crate::yarn::wording::DAY;

/// For each search, so that a hopeless one does not starve the others.
const STEPS: usize = 8_000_000;
const LONGEST_WINDOW: i64 = 366 * DAY;

/// Tries a job with one number changed.
struct Trial<'a> {
    plan: &'a Plan,
    job: &'a mut Job,
    budget: Budget,
}

/// Sets that number.
type Change<'a> = &'a dyn Fn(&mut Job, i64);

impl Trial<'_> {
    /// True if the changed job is admitted whole.
    fn admits(&mut self, change: Change, number: i64) -> bool {
        change(self.job, number);
        // An attempt costs something even if it is refused at once.
        self.budget.spend_on_changes(4 + self.job.stages.len()) && {
            let attempt = self.plan.attempt(self.job, &self.budget);
            attempt.refusal.is_none() && attempt.dropped.is_empty()
        }
    }

    /// A number that is admitted, next to one on the side of `refused` that is not.
    fn boundary(&mut self, change: Change, mut admitted: i64, mut refused: i64) -> i64 {
        while admitted.abs_diff(refused) > 1 {
            let middle = (admitted + refused) >> 1;
            if self.admits(change, middle) { admitted = middle } else { refused = middle }
        }
        admitted
    }

    /// Puts the number back, for the next search.
    fn restart(&mut self, change: Change, number: i64) {
        change(self.job, number);
        self.budget = Budget::new(STEPS);
    }
}
pub(super) fn search(draft: &Draft, job: &mut Job, plan: &Plan, fixes: &mut Vec<Fix>) {
    let attempt = plan.attempt(job, &Budget::new(STEPS));
    if matches!(attempt.refusal, None | Some(Refusal::OutOfSteps)) {
        return;
    }
    let index = attempt.stage.unwrap_or_else(|| heaviest(job));
    let (Some(&node), Some(stage)) = (draft.nodes.get(index), job.stages.get(index)) else { return };
    let (gangs, concurrency) = (i64::from(stage.gangs), i64::from(stage.concurrency));
    let (trial, containers) = (&mut Trial { plan, job, budget: Budget::new(STEPS) }, gangs * concurrency);
    if let Some(deadline) = earliest_deadline(trial) {
        fixes.extend(move_deadline(draft.node, deadline));
    }
    let reshape = |job: &mut Job, gangs: i64, concurrency: i64| {
        if let Some(stage) = job.stages.get_mut(index) {
            (stage.gangs, stage.concurrency) = (gangs as i32, concurrency as i32);
        }
    };
    let regroup: Change = &|job, size| reshape(job, containers.checked_div(size).unwrap_or(0), size);
    // The divisors, largest first. They come in pairs, of which one is at most the square root.
    let root = (containers as f64).sqrt() as i64;
    for turn in 1..2 * root + 1 {
        let size = if turn <= root { containers / turn } else { 2 * root + 1 - turn };
        if size < concurrency && containers.checked_rem(size) == Some(0) && trial.admits(regroup, size) {
            let title = "Run stage {number} in gangs of {number}, not {number}";
            fixes.extend(offer(node, "concurrency", size, title, &[index as i64, size, concurrency]));
            break;
        }
    }
    let shrink: Change = &|job, gangs| reshape(job, gangs, concurrency);
    trial.restart(shrink, gangs);
    if gangs > 1 && trial.admits(shrink, 1) {
        let fewer = trial.boundary(shrink, 1, gangs) * concurrency;
        let title = "Cut stage {number} from {number} containers to {number}";
        fixes.extend(offer(node, "numContainers", fewer, title, &[index as i64, containers, fewer]));
    }
    trial.restart(shrink, gangs);
    if trial.job.interpreter == Interpreter::OrderNoGap
        && trial.admits(&|job, _| job.interpreter = Interpreter::Order, 0)
    {
        fixes.extend(draft.node.put("interpreter", Interpreter::Order.name()).offered("Allow gaps, with R_ORDER"));
    }
}

/// Widens the window ever faster until the job is admitted, and narrows it again. More time can also get a job
/// refused, so the deadlines before that one are then tried one by one, as far as the steps reach.
fn earliest_deadline(trial: &mut Trial) -> Option<i64> {
    let (&mut Job { arrival, deadline, period, .. }, step) = (&mut *trial.job, trial.plan.terms.step);
    let latest = (arrival + if period > 0 { period } else { LONGEST_WINDOW }).min(LONGEST_TIME);
    // Durations are whole steps, so the deadlines worth trying are whole steps from the arrival.
    let base = arrival + round_up((deadline - arrival).max(0) + 1, step) - step;
    let most = (latest - base).checked_div(step)?;
    let postpone: Change = &|job, steps| job.deadline = if steps == 0 { deadline } else { base + steps * step };
    let (mut refused, mut found) = (0, most + 1);
    while found > most && refused < most {
        let steps = (refused + refused / 2 + 1).min(most);
        if trial.admits(postpone, steps) {
            found = trial.boundary(postpone, steps, refused);
        }
        refused = steps;
    }
    trial.restart(postpone, 0);
    let mut steps = 1;
    while steps < found && !trial.budget.is_spent() {
        if trial.admits(postpone, steps) {
            found = steps;
        }
        steps += 1;
    }
    trial.restart(postpone, 0);
    (found <= most).then_some(base + found * step)
}

fn heaviest(job: &Job) -> usize {
    let mut heaviest = (0, 0.0);
    for (index, stage) in job.stages.iter().enumerate() {
        if stage.weight() > heaviest.1 {
            heaviest = (index, stage.weight());
        }
    }
    heaviest.0
}
