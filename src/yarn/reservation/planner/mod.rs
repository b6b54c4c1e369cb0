//! Hadoop's reservation agents and sharing policy, on plain numbers. It knows nothing of inputs or messages.

mod aligned;
mod average;
mod budget;
mod curve;
mod greedy;
mod load;
mod pass;
mod placing;
mod plan;
mod resources;

pub use budget::Budget;
pub use curve::{Allocations, Curve};
pub use greedy::rounded_duration as greedy_duration;
pub use placing::round_up;
pub use plan::{Plan, PlanSettings};
pub use resources::{Resources, SLOTS, Scale};

use crate::yarn::model::Interpreter;
use curve::period_start;
use load::Load;
use placing::Placing;

/// No time or duration given to the planner is further from zero, so sums of a few cannot overflow.
pub const LONGEST_TIME: i64 = 1 << 53;

/// A reservation as the planner sees it.
#[derive(Clone)]
pub struct Job {
    pub arrival: i64,
    pub deadline: i64,
    pub interpreter: Interpreter,
    /// 0, or a divisor of the plan's longest period.
    pub period: i64,
    pub stages: Vec<Stage>,
}

impl Job {
    /// Whether it recurs with a stage of negative duration among those that run. What Hadoop then records is not modelled.
    pub fn repeats_backwards(&self, attempt: &Attempt, step: i64) -> bool {
        let is_backwards = |stage: &Stage| stage.duration < 0 && greedy_duration(stage.duration, step) <= 0;
        let runs = |own: &Curve| self.interpreter != Interpreter::Any || !own.is_empty();
        self.period > 0 && self.stages.iter().zip(&attempt.stages).any(|(stage, own)| is_backwards(stage) && runs(own))
    }

    /// An allocation as the plan records it: for a recurring job, in offsets into the period.
    pub fn as_recorded(&self, allocation: &Curve) -> Curve {
        allocation.shifted(i64::MIN, i64::MAX, -period_start(allocation.start_or(0), self.period))
    }
}

#[derive(Clone, Copy)]
pub struct Stage {
    pub capability: Resources,
    pub concurrency: i32,
    /// 0 if its containers do not make whole gangs.
    pub gangs: i32,
    pub duration: i64,
}

impl Stage {
    pub fn amount_of(&self, gangs: i32) -> Resources {
        self.capability.scaled(f64::from(self.concurrency) * f64::from(gangs))
    }

    /// Its claim on the slack in an ordered reservation.
    pub fn weight(&self) -> f64 {
        let containers = i64::from(self.concurrency) * i64::from(self.gangs);
        self.duration.wrapping_mul(self.capability.get(0)).wrapping_mul(containers) as f64
    }
}

/// How far the planner got with a job.
#[derive(Default)]
pub struct Attempt {
    pub refusal: Option<Refusal>,
    pub evidence: Evidence,
    /// The stage that was refused, unless it was the allocation as a whole.
    pub stage: Option<usize>,
    /// What each stage was given.
    pub stages: Vec<Curve>,
    /// What the plan keeps, if it admits the job.
    pub allocation: Curve,
    /// The time that was planned but is not kept, because it is past the end of a period.
    pub dropped: std::ops::Range<i64>,
}

type Planned = Result<(), Refusal>;

/// Why a job was not admitted.
#[derive(Clone, Copy, PartialEq)]
pub enum Refusal {
    /// The stage's containers do not make whole gangs.
    Malformed,
    /// One container is above the maximum allocation.
    TooLarge,
    /// A crash: the aligned allocator divides by a duration that rounds to zero.
    ZeroDuration,
    /// A crash: the stage's window ends before it starts.
    ReversedWindow,
    OutOfSteps,
    NoTime,
    NoRoom,
    /// One gang is larger than the whole plan.
    GangTooLarge,
    /// The plan already holds more than its capacity.
    Overbooked,
    Overcommit,
    Average,
    AverageOverflow,
    Gap,
    /// No resource was placed.
    Nothing,
}

impl Refusal {
    /// True when no other allocator is tried afterwards.
    fn is_final(self) -> bool {
        matches!(self, Self::ZeroDuration | Self::ReversedWindow | Self::OutOfSteps)
    }

    /// True when a stage merely does not fit, so that R_ANY goes on to the next.
    pub fn is_a_miss(self) -> bool {
        matches!(self, Self::NoTime | Self::NoRoom)
    }

    /// True for what is wrong with a stage in itself, and so can be seen without planning it.
    pub fn is_in_stage_itself(self) -> bool {
        matches!(self, Self::Malformed | Self::TooLarge | Self::ZeroDuration)
    }

    pub fn is_a_shortage(self) -> bool {
        matches!(self, Self::NoRoom | Self::GangTooLarge | Self::Overbooked | Self::Overcommit | Self::Average)
    }
}

/// The numbers behind a refusal.
#[derive(Default)]
pub struct Evidence {
    /// The time of a shortage or a gap, and otherwise the start of the stage's window.
    pub time: i64,
    /// The end of the stage's window.
    pub until: i64,
    pub slot: usize,
    pub needed: i64,
    pub free: i64,
    /// How many gangs found a place, and how many there is room for at `time`.
    pub placed: i32,
    pub room: i32,
}

impl Evidence {
    /// Notes the first resource of which less is free than is needed, and tells whether there is one.
    fn finds_short(&mut self, time: i64, needed: &Resources, free: &Resources) -> bool {
        let Some(slot) = needed.excess_over(free) else { return false };
        (self.time, self.slot, self.needed, self.free) = (time, slot, needed.get(slot), free.get(slot));
        true
    }
}
