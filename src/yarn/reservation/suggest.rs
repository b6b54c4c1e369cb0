//! Changes to a refused reservation that the planner has admitted.

use super::planner::{Budget, Job, LONGEST_TIME, Plan, Refusal, round_up};
use super::submission::Submission;
use super::timing::move_deadline;
use crate::report::Fix;
use crate::yarn::model::Interpreter;
use crate::yarn::wording::{DAY, UtcOffset};

/// For each search, so that a hopeless one does not starve the others.
const STEPS: usize = 8_000_000;
const LONGEST_WINDOW: i64 = 366 * DAY;

/// A search for a value of one of a job's numbers with which it is admitted.
struct Search<'a, F> {
    plan: &'a Plan,
    job: Job,
    /// Sets that number.
    change: F,
    budget: Budget,
}

impl<'a, F: Fn(&mut Job, i64)> Search<'a, F> {
    fn new(plan: &'a Plan, job: &Job, change: F) -> Self {
        Self { plan, job: job.clone(), change, budget: Budget::new(STEPS) }
    }

    fn admits(&mut self, number: i64) -> bool {
        (self.change)(&mut self.job, number);
        is_kept_whole(self.plan, &self.job, &self.budget)
    }

    /// A number that is admitted, next to one on the side of `refused` that is not.
    fn boundary(&mut self, mut admitted: i64, mut refused: i64) -> i64 {
        while admitted.abs_diff(refused) > 1 {
            let middle = admitted.midpoint(refused);
            if self.admits(middle) { admitted = middle } else { refused = middle }
        }
        admitted
    }
}

fn is_kept_whole(plan: &Plan, job: &Job, budget: &Budget) -> bool {
    // An attempt costs something even if it is refused at once.
    if !budget.spend_on_changes(4 + job.stages.len()) {
        return false;
    }
    let attempt = plan.attempt(job, budget);
    attempt.refusal.is_none() && attempt.dropped.is_empty()
}

pub(super) fn search(submission: &Submission, job: Job, plan: &Plan, offset: UtcOffset) -> Vec<Fix> {
    let attempt = plan.attempt(&job, &Budget::new(STEPS));
    if matches!(attempt.refusal, None | Some(Refusal::OutOfSteps)) {
        return Vec::new();
    }
    let index = attempt.stage.unwrap_or_else(|| heaviest(&job));
    let (Some(written), Some(stage)) = (submission.stages.get(index), job.stages.get(index)) else { return Vec::new() };
    let (gangs, concurrency) = (i64::from(stage.gangs), i64::from(stage.concurrency));
    let containers = gangs * concurrency;
    let reshape = |job: &mut Job, gangs: i64, concurrency: i64| {
        if let Some(stage) = job.stages.get_mut(index) {
            (stage.gangs, stage.concurrency) = (gangs as i32, concurrency as i32);
        }
    };

    let mut fixes = Vec::new();
    fixes.extend(earliest_deadline(&job, plan).and_then(|deadline| move_deadline(submission.node, deadline, offset)));

    let mut regrouped = Search::new(plan, &job, |job, size| reshape(job, containers / size, size));
    if let Some(size) = divisors(containers).find(|&size| size < concurrency && regrouped.admits(size)) {
        let title = format!("Run stage {index} in gangs of {size}, not {concurrency}");
        fixes.extend(written.node.put("concurrency", size).offered(title));
    }

    let mut shrunk = Search::new(plan, &job, |job, gangs| reshape(job, gangs, concurrency));
    if gangs > 1 && shrunk.admits(1) {
        let fewer = shrunk.boundary(1, gangs) * concurrency;
        let title = format!("Cut stage {index} from {containers} containers to {fewer}");
        fixes.extend(written.node.put("numContainers", fewer).offered(title));
    }

    if job.interpreter == Interpreter::OrderNoGap
        && is_kept_whole(plan, &Job { interpreter: Interpreter::Order, ..job }, &Budget::new(STEPS))
    {
        fixes.extend(submission.node.put("interpreter", Interpreter::Order.name()).offered("Allow gaps, with R_ORDER"));
    }
    fixes
}

/// Largest first. They come in pairs, of which one is at most the square root.
fn divisors(number: i64) -> impl Iterator<Item = i64> {
    let small = (1..=number.isqrt()).filter(move |divisor| number % divisor == 0);
    small.clone().map(move |divisor| number / divisor).chain(small.rev())
}

/// Widens the window ever faster until the job is admitted, and narrows it again. More time can also get a job
/// refused, so the deadlines before that one are then tried one by one, as far as the steps reach.
fn earliest_deadline(job: &Job, plan: &Plan) -> Option<i64> {
    let (&Job { arrival, deadline, period, .. }, step) = (job, plan.settings.step);
    let latest = (arrival + if period > 0 { period } else { LONGEST_WINDOW }).min(LONGEST_TIME);
    // Durations are whole steps, so the deadlines worth trying are whole steps from the arrival.
    let base = arrival + round_up((deadline - arrival).max(0) + 1, step) - step;
    let most = (latest - base).checked_div(step)?;
    let postpone = |job: &mut Job, steps: i64| job.deadline = base + steps * step;

    let (mut widening, mut refused, mut found) = (Search::new(plan, job, postpone), 0, None);
    while found.is_none() && refused < most {
        let steps = (refused + refused / 2 + 1).min(most);
        if widening.admits(steps) {
            found = Some(widening.boundary(steps, refused));
        }
        refused = steps;
    }

    let mut one_by_one = Search::new(plan, job, postpone);
    for steps in 1..found.unwrap_or(most + 1) {
        if one_by_one.admits(steps) {
            return Some(base + steps * step);
        } else if one_by_one.budget.is_spent() {
            break;
        }
    }
    found.map(|steps| base + steps * step)
}

/// The first of the stages that hold the most memory over time.
fn heaviest(job: &Job) -> usize {
    let weights = job.stages.iter().map(|stage| stage.weight().max(0.0)).enumerate();
    weights.min_by(|(_, a), (_, b)| b.total_cmp(a)).map_or(0, |(index, _)| index)
}
