//! One allocator's pass over the stages of a reservation.

use super::aligned::Aligned;
use super::window::{round_down, round_up};
use super::{Attempt, Budget, Curve, Job, LONGEST_TIME, Plan, Planned, Refusal, Shortage, Span, Stage, Window, greedy};
use crate::support::sorted_indexes;
use crate::yarn::reservation::Interpreter;

#[derive(Clone, Copy, PartialEq)]
pub enum Allocator {
    Aligned { smoothness: i32 },
    Greedy,
}

pub struct Pass<'a> {
    pub plan: &'a Plan,
    pub job: &'a Job,
    pub allocator: Allocator,
    pub budget: &'a Budget,
}

/// The weight and rounded duration of a stage together with all that are placed after it.
#[derive(Clone, Copy, Default)]
struct Demand {
    weight: f64,
    duration: i64,
}

impl Pass<'_> {
    pub fn run(&self) -> Attempt {
        let stages = vec![Vec::new(); self.job.stages.len()];
        let mut attempt = Attempt { greedy: self.allocator == Allocator::Greedy, stages, ..Attempt::default() };
        attempt.refusal = self.allocate(&mut attempt).err();
        attempt
    }

    fn allocate(&self, attempt: &mut Attempt) -> Planned<()> {
        let (job, step) = (self.job, self.plan.terms.step);
        let load = self.plan.load(round_up(job.arrival, step), round_down(job.deadline, step), self.budget)?;
        let mut demands = self.demands();
        let (mut placed, mut first_miss) = (Curve::default(), None);
        for (index, stage) in self.in_turn() {
            attempt.stage = Some(index);
            let window = self.window(stage, &placed, demands.pop());
            let spans = match self.place(stage, window, &load, &placed) {
                Err(miss) if job.interpreter == Interpreter::Any && miss.is_a_miss() => {
                    first_miss.get_or_insert((index, miss));
                    continue;
                }
                spans => spans?,
            };
            let held = Curve::total(&spans);
            if let Some(own) = attempt.stages.get_mut(index) {
                *own = held.spans();
            }
            if job.interpreter == Interpreter::OrderNoGap {
                self.forbid_gaps(&spans, &placed)?;
            }
            placed = held.plus(&placed, self.budget)?;
            if job.interpreter == Interpreter::Any {
                first_miss = None;
                break;
            }
        }
        attempt.stage = first_miss.map(|(index, _)| index);
        if placed.is_empty() {
            return Err(first_miss.map_or(Refusal::Nothing, |(_, miss)| miss));
        }
        self.keep(&placed, attempt);
        let allowed = self.plan.allow(job, &attempt.allocation, self.budget);
        if let Err(Refusal::Overcommit(Shortage { time, .. })) = allowed {
            let runs_then = |spans: &Vec<Span>| spans.iter().any(|span| (span.start..span.end).contains(&time));
            attempt.stage = attempt.stages.iter().rposition(runs_then);
        }
        allowed
    }

    /// The stages with their indexes, in the order of placing.
    fn in_turn(&self) -> impl DoubleEndedIterator<Item = (usize, &Stage)> {
        let stages = &self.job.stages;
        (0..stages.len()).filter_map(move |turn| {
            let index = if self.plan.terms.forwards { turn } else { stages.len() - 1 - turn };
            Some((index, stages.get(index)?))
        })
    }

    /// For the aligned allocator and ordered stages, each stage's demand, with the first to be placed on top.
    fn demands(&self) -> Vec<Demand> {
        let (mut demands, mut total) = (Vec::new(), Demand::default());
        if self.allocator != Allocator::Greedy && self.job.interpreter.is_ordered() {
            for (_, stage) in self.in_turn().rev() {
                total.weight += stage.weight();
                total.duration = total.duration.saturating_add(round_up(stage.duration, self.plan.terms.step));
                demands.push(total);
            }
        }
        demands
    }

    /// An ordered stage has what the stages before it left; with a `demand`, only its share of the slack.
    fn window(&self, stage: &Stage, placed: &Curve, demand: Option<Demand>) -> Window {
        let (job, step, forwards) = (self.job, self.plan.terms.step, self.plan.terms.forwards);
        let mut window = Window { start: job.arrival, end: job.deadline, forwards };
        if job.interpreter.is_ordered() && forwards {
            window.start = placed.last_time().unwrap_or(job.arrival);
        } else if job.interpreter.is_ordered() {
            window.end = placed.first_time().unwrap_or(job.deadline);
        }
        let Some(demand) = demand else { return window };
        // With no memory in the remaining stages the share is NaN, and the time becomes 0, as it does in Java.
        let share = window.length().saturating_sub(demand.duration) as f64 * (stage.weight() / demand.weight);
        let time = |time: f64| (time as i64).clamp(-LONGEST_TIME, LONGEST_TIME);
        let duration = round_up(stage.duration, step);
        if forwards {
            Window { end: round_down(time((window.start + duration) as f64 + share), step), ..window }
        } else {
            Window { start: round_up(time((window.end - duration) as f64 - share), step), ..window }
        }
    }

    fn place(&self, stage: &Stage, window: Window, load: &Curve, placed: &Curve) -> Planned<Vec<Span>> {
        let (terms, budget) = (&self.plan.terms, self.budget);
        budget.spend_on_spans(1)?;
        let gangs = stage.gangs.ok_or(Refusal::Malformed)?;
        if terms.scale.exceeds(stage.capability, terms.largest_container) {
            return Err(Refusal::TooLarge);
        }
        let placed = placed.around(window.start, window.end);
        let free = || self.plan.free(window.start, window.end, self.job.period, budget)?.minus(&placed, budget);
        let Allocator::Aligned { smoothness } = self.allocator else {
            let duration = greedy::rounded_duration(stage.duration, terms.step);
            if duration > window.length() {
                return Err(Refusal::NoTime { window, duration });
            }
            return greedy::place(terms, stage, gangs, window, &free()?, budget);
        };
        let (free, duration) = (&free()?, round_up(stage.duration, terms.step));
        if duration == 0 {
            return Err(Refusal::ZeroDuration);
        }
        let load = &load.around(window.start, window.end).combined(&placed, budget, &super::Amount::plus)?;
        let spans = Aligned { terms, stage, window, duration, load, free, budget }.place(gangs, smoothness)?;
        spans.ok_or(Refusal::NoTime { window, duration })
    }

    /// A stage must touch the one before it, and its spans must meet end to end: each inner time comes up twice.
    fn forbid_gaps(&self, spans: &[Span], placed: &Curve) -> Planned<()> {
        let times: Vec<i64> =
            spans.iter().filter(|span| !span.amount.is_zero()).flat_map(|span| [span.start, span.end]).collect();
        let mut loose = Vec::new();
        for index in sorted_indexes(times.len(), &|a, b| times.get(a).cmp(&times.get(b))) {
            let time = times.get(index).copied().unwrap_or(0);
            if loose.pop_if(|last| *last == time).is_none() {
                loose.push(time);
            }
        }
        let &[start, end] = loose.as_slice() else {
            return Err(loose.get(1).map_or(Refusal::Nothing, |&time| Refusal::Broken { time }));
        };
        let gap = if self.plan.terms.forwards {
            placed.last_time().zip(Some(start))
        } else {
            Some(end).zip(placed.first_time())
        };
        gap.filter(|(start, end)| start < end).map_or(Ok(()), |(start, end)| Err(Refusal::Gap { start, end }))
    }

    /// Of a recurring reservation, Hadoop keeps only what comes before the end of the period in which it starts.
    fn keep(&self, placed: &Curve, attempt: &mut Attempt) {
        let (first, last, period) =
            (placed.first_time().unwrap_or(0), placed.last_time().unwrap_or(0), self.job.period);
        let end = if period > 0 { last.min(first - first.rem_euclid(period) + period) } else { last };
        attempt.allocation = placed.held(first, end);
        attempt.dropped = (end < last).then_some((end, last));
    }
}
