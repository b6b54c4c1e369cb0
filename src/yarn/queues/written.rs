//! One written capacity or maximum, through each of the readers that Hadoop runs over it.

use super::index::Scope;
use super::keys::Key;
use super::loader::Loader;
use super::vector::{self, Measure, ParsedVector, Vector};
use crate::report::wording::{Named, Quoted};
use crate::report::{Effect, Rule};
use crate::yarn::settings::rules::{scheduler, two_queues};
use crate::yarn::settings::{Amounts, Entry, Limits, java};

pub(super) const CAPACITY_VALUE: Rule = Rule {
    id: "yarn/capacity-value",
    summary: "A capacity or maximum is out of range, or its brackets cannot be read.",
    explanation: "A percentage is from 0 to 100 and a weight from 0 to 10000. Only the maximum of the default label may \
        be -1. In brackets, an amount is a whole number straight after its equals sign.",
    upstream: "Hadoop 3.5 CapacitySchedulerConfiguration, QueueCapacityConfigParser",
    bad: scheduler!("root.queues=a", "root.a.capacity=101"),
    good: two_queues!(),
};

pub(super) const CAPACITY_MISREAD: Rule = Rule {
    id: "yarn/capacity-misread",
    summary: "Hadoop takes a capacity or maximum, but not as it was written.",
    explanation: "It skips an unknown name or unit in brackets, and drops absolute resources that have no memory. Legacy \
        mode does not read percentages in brackets, and mixed mode reads only plain digits as a percentage.",
    upstream: "Hadoop 3.5 CapacitySchedulerConfiguration, QueueCapacityConfigParser",
    bad: scheduler!("root.queues=a", "root.a.capacity=[memory=10GB,vcores=4]"),
    good: scheduler!("root.queues=a", "root.a.capacity=[memory=10Gi,vcores=4]"),
};

/// Where a value is written, which decides how it is read.
#[derive(Clone, Copy)]
pub(super) struct Position {
    /// `Capacity` or `Maximum`.
    pub key: Key,
    pub is_root: bool,
    pub is_labelled: bool,
    /// Mixed mode's reader does not see a template until a queue is made from it.
    pub is_template: bool,
}

#[derive(Default)]
pub(super) struct Written {
    pub percent: f32,
    pub weight: Option<f32>,
    pub is_bracketed: bool,
    pub amounts: Amounts,
    pub mixed: ParsedVector,
    pub is_unreadable: bool,
}

enum CapacityError {
    NoNumber,
    /// It is not from 0 to this.
    Range(&'static str),
    /// Hadoop fails on this `name=amount`.
    Pair(String),
}

impl Written {
    pub fn read(loader: &mut Loader, scope: &Scope, position: Position) -> Self {
        let Some(entry) = scope.get(position.key) else { return Self::unset(position) };
        if let Some(text) = entry.text() {
            match Self::parse(text, position, loader.limits) {
                Ok(written) => {
                    written.warn(loader, entry, text, position);
                    return written;
                }
                Err(error) => Self::refuse(loader, entry, text, position, &error),
            }
        }
        Self { is_unreadable: true, ..Self::unset(position) }
    }

    fn unset(position: Position) -> Self {
        Self { percent: if position.is_root || position.key == Key::Maximum { 100.0 } else { 0.0 }, ..Self::default() }
    }

    fn parse(text: &str, position: Position, limits: &Limits) -> Result<Self, CapacityError> {
        let mut written = Self { is_bracketed: vector::is_absolute(text), ..Self::unset(position) };
        // The default label's maximum has a reader of its own, with no range and no weights.
        let is_lax = position.key == Key::Maximum && !position.is_labelled;
        if text.ends_with('w') && !is_lax {
            if position.key == Key::Capacity {
                let weight = text.split('w').next().and_then(java::parse_float).ok_or(CapacityError::NoNumber)?;
                // Hadoop takes -1 for no weight.
                if (weight < -1e-6 && (weight + 1.0).abs() > 1e-6) || weight > 10000.0 {
                    return Err(CapacityError::Range("10000w"));
                }
                written.weight = (weight >= 0.0).then_some(weight);
            }
        } else if !written.is_bracketed && !vector::is_vector(text) && (is_lax || !position.is_root) {
            let percent = java::parse_float(text).ok_or(CapacityError::NoNumber)?;
            if !is_lax && !percent.is_nan() && !(0.0..=100.0).contains(&percent) {
                return Err(CapacityError::Range("100"));
            }
            written.percent = if percent == -1.0 { 100.0 } else { percent };
        }
        if !position.is_root && !position.is_template {
            written.mixed = vector::parse(text, limits).map_err(CapacityError::Pair)?;
        }
        let amounts = vector::parse_absolute(text, limits).map_err(CapacityError::Pair)?;
        if amounts.memory() != 0 {
            written.amounts = amounts;
        }
        Ok(written)
    }

    fn refuse(loader: &mut Loader, entry: &Entry, text: &str, position: Position, error: &CapacityError) {
        let is_capacity = position.key == Key::Capacity;
        let reason = match error {
            CapacityError::NoNumber => {
                let needed = match position.key {
                    Key::Capacity => "a percentage such as 50, a weight such as 2w, or [memory=4096,vcores=4]",
                    _ => "a percentage such as 80, or [memory=4096,vcores=4]",
                };
                entry.parse(&mut loader.cx, needed, |text| Self::parse(text, position, loader.limits).ok());
                return;
            }
            CapacityError::Range(most) => format!("it must be from 0 to {most}"),
            CapacityError::Pair(pair) => format!("Hadoop cannot read {}", Quoted(pair)),
        };
        let help = match error {
            _ if is_capacity && !text.contains('[') => "A capacity is a queue's share of its parent.",
            CapacityError::Range(_) => "For a maximum with no limit, write 100.",
            _ => "Write a whole number straight after the =, as in memory=1536 or memory=4Gi.",
        };
        let means_no_limit = !is_capacity && java::parse_float(text) == Some(-1.0);
        let fix = if means_no_limit { entry.change_to("100", true) } else { None };
        let message = format!("{} is {}, and {reason}.", Named(entry.key), Quoted(text));
        entry.report(&mut loader.cx, CAPACITY_VALUE.problem(Effect::Rejects, message, help).fix(fix));
    }

    fn warn(&self, loader: &mut Loader, entry: &Entry, text: &str, position: Position) {
        if position.is_root || position.is_template {
            return;
        }
        let ParsedVector { vector, unknown_name, unknown_unit } = &self.mixed;
        let mut warn = |reason: &str, help: &'static str| {
            let message = format!("{} is {}: {reason}", Named(entry.key), Quoted(text));
            entry.report(&mut loader.cx, CAPACITY_MISREAD.problem(Effect::Changes, message, help));
        };
        if self.percent.is_nan() {
            warn("that is not a number.", "Write a percentage.");
        } else if let Some(pair) = unknown_unit {
            let reason = format!("Hadoop 3.5 misreads the unit in {}, and 3.3 refuses it.", Quoted(pair));
            warn(&reason, "Use Mi, Gi or Ti, or no unit for megabytes.");
        } else if let Some(name) = unknown_name {
            let reason = format!("{} is skipped, as it is no declared resource type.", Quoted(name));
            warn(&reason, "Use memory, vcores or a type from yarn.resource-types.");
            loader.wants_settings = true;
        } else if !loader.is_legacy {
            if vector.parts().is_empty() && (position.key == Key::Capacity || self.percent != 100.0) {
                warn("mixed mode takes that for not set.", "Write plain digits, with no line break before them.");
            }
        } else if matches!(vector, Vector::BySlot(_)) && !(self.is_bracketed && vector.is_all(Measure::Absolute)) {
            warn(
                "legacy mode does not read a percentage or weight in brackets, or brackets with a space outside.",
                "Write plain amounts, or set yarn.scheduler.capacity.legacy-queue-mode.enabled to false.",
            );
        } else if self.is_bracketed && self.amounts.is_zero() && vector.parts().iter().any(|part| part.amount != 0.0) {
            warn("with no memory all of it is dropped.", "Add memory= with an amount above 0.");
        }
    }
}
