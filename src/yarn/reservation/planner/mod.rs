//! Hadoop's reservation agents and sharing policy, on plain numbers. It knows nothing of inputs or messages.

mod aligned;
mod amount;
mod average;
mod budget;
mod curve;
mod greedy;
mod load;
mod pass;
mod plan;
mod window;

pub use amount::{Amount, SLOTS, Scale};
pub use budget::Budget;
pub use curve::{Curve, Span};
pub use greedy::rounded_duration as greedy_duration;
use load::Load;
pub use plan::{Plan, Quota, Terms};
pub use window::{Window, round_up};

use super::Interpreter;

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
    /// An allocation as the plan records it: for a recurring job, in offsets into the period.
    pub fn as_recorded(&self, allocation: &[Span]) -> Vec<Span> {
        let origin = allocation
            .first()
            .filter(|_| self.period > 0)
            .map_or(0, |first| first.start - first.start.rem_euclid(self.period));
        allocation.iter().map(|span| Span { start: span.start - origin, end: span.end - origin, ..*span }).collect()
    }
}

#[derive(Clone, Copy)]
pub struct Stage {
    pub capability: Amount,
    pub concurrency: i32,
    /// `None` if its containers do not make whole gangs.
    pub gangs: Option<i32>,
    pub duration: i64,
}

impl Stage {
    pub fn amount_of(&self, gangs: i32) -> Amount {
        self.capability.scaled(f64::from(self.concurrency) * f64::from(gangs))
    }

    /// Its claim on the slack in an ordered reservation.
    pub fn weight(&self) -> f64 {
        let containers = i64::from(self.concurrency) * i64::from(self.gangs.unwrap_or(0));
        self.duration.wrapping_mul(self.capability.get(0)).wrapping_mul(containers) as f64
    }
}

/// How far the planner got with a job.
#[derive(Default)]
pub struct Attempt {
    pub refusal: Option<Refusal>,
    /// The stage that was refused, unless it was the allocation as a whole.
    pub stage: Option<usize>,
    pub greedy: bool,
    /// Each stage's own spans.
    pub stages: Vec<Vec<Span>>,
    /// What the plan keeps, in time order.
    pub allocation: Vec<Span>,
    /// The time that was planned but is not kept, because it is past the end of a period.
    pub dropped: Option<(i64, i64)>,
}

impl Attempt {
    /// The stage at whose own fault the planner stopped.
    pub fn faulty_stage(&self) -> Option<usize> {
        self.stage
            .filter(|_| matches!(self.refusal, Some(Refusal::Malformed | Refusal::TooLarge | Refusal::ZeroDuration)))
    }
}

pub type Planned<T> = Result<T, Refusal>;

/// Why a job was not admitted.
#[derive(Clone, Copy)]
pub enum Refusal {
    /// The stage's containers do not make whole gangs.
    Malformed,
    /// One container is above the maximum allocation.
    TooLarge,
    /// One gang is larger than the whole plan.
    GangTooLarge(Shortage),
    NoTime {
        window: Window,
        duration: i64,
    },
    /// Only `placed` gangs found a place. At the tightest time there is `room` for so many.
    NoRoom {
        window: Window,
        placed: i32,
        room: i32,
        shortage: Shortage,
    },
    Gap {
        start: i64,
        end: i64,
    },
    /// The stage's gangs do not run as one unbroken block.
    Broken {
        time: i64,
    },
    /// No resource was placed.
    Nothing,
    /// The plan already holds more than its capacity.
    Overbooked(Shortage),
    Overcommit(Shortage),
    Average(Shortage),
    AverageOverflow,
    /// A crash: the aligned allocator divides by a duration that rounds to zero.
    ZeroDuration,
    /// A crash: the stage's window ends before it starts.
    ReversedWindow,
    OutOfSteps,
}

impl Refusal {
    /// True when no other allocator is tried afterwards.
    fn is_final(self) -> bool {
        matches!(self, Self::ZeroDuration | Self::ReversedWindow | Self::OutOfSteps)
    }

    /// True when a stage merely does not fit, so that R_ANY goes on to the next.
    pub fn is_a_miss(self) -> bool {
        matches!(self, Self::NoTime { .. } | Self::NoRoom { .. })
    }

    pub fn shortage(self) -> Option<Shortage> {
        match self {
            Self::GangTooLarge(shortage)
            | Self::NoRoom { shortage, .. }
            | Self::Overbooked(shortage)
            | Self::Overcommit(shortage)
            | Self::Average(shortage) => Some(shortage),
            _ => None,
        }
    }
}

/// A time at which there is too little of a resource.
#[derive(Clone, Copy, Default)]
pub struct Shortage {
    pub time: i64,
    pub slot: usize,
    pub needed: i64,
    pub free: i64,
}

impl Shortage {
    fn of(needed: Span, free: Amount) -> Option<Self> {
        let slot = needed.amount.excess_over(free)?;
        Some(Self { time: needed.start, slot, needed: needed.amount.get(slot), free: free.get(slot) })
    }
}
