//! One written capacity or maximum, through each of the readers that Hadoop runs over it.

use super::index::Scope;
use super::judge::Judge;
use super::keys::Key;
use super::vector::{self, Vector};
use crate::report::Rule;
use crate::support::Scan;
use crate::yarn::settings::rules::{scheduler, two_queues};
use crate::yarn::settings::{Amounts, Entry, Limits, java};
use crate::yarn::wording::complaint;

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
pub(super) struct Slot {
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
    pub weight: f32,
    pub is_bracketed: bool,
    pub amounts: Amounts,
    pub vector: Vector,
    pub is_unreadable: bool,
    pub unknown_name: Option<String>,
    unknown_unit: Option<String>,
}

enum Fault {
    NoNumber,
    Range(&'static str),
    Pair(String),
}

impl Written {
    pub fn read<'a>(judge: &Judge<'a>, scope: &Scope<'a>, slot: Slot) -> Self {
        let Some(entry) = scope.get(slot.key) else { return Self::unset(slot) };
        if let Some(text) = entry.text() {
            match Self::parse(text, slot, judge.limits) {
                Ok(written) => {
                    written.warn(judge, entry, text, slot);
                    return written;
                }
                Err(fault) => Self::refuse(judge, entry, text, slot, &fault),
            }
        }
        Self { is_unreadable: true, ..Self::unset(slot) }
    }

    fn refuse(judge: &Judge, entry: &Entry, text: &str, slot: Slot, fault: &Fault) {
        let (complaint, detail, help) = match fault {
            Fault::NoNumber => {
                let needed = match slot.key {
                    Key::Capacity => "a percentage such as 50, a weight such as 2w, or [memory=4096,vcores=4]",
                    _ => "a percentage such as 80, or [memory=4096,vcores=4]",
                };
                judge.settings.unparsable(entry, needed, &|text| Self::parse(text, slot, judge.limits).is_ok());
                return;
            }
            Fault::Range(range) => (
                complaint!(CAPACITY_VALUE, Rejects, "{named} is {quoted}, and it must be from 0 to {text}.", "{text}"),
                *range,
                "For a maximum with no limit, write 100.",
            ),
            Fault::Pair(pair) => (
                complaint!(CAPACITY_VALUE, Rejects, "{named} is {quoted}, and Hadoop cannot read {quoted}.", "{text}"),
                pair.as_str(),
                "Write a whole number straight after the =, as in memory=1536 or memory=4Gi.",
            ),
        };
        let is_no_limit = slot.key == Key::Maximum && java::parse_float(text) == Some(-1.0);
        let fix = if is_no_limit { judge.settings.set_to(entry, true, "100") } else { None };
        let is_plain = slot.key == Key::Capacity && !text.has("[");
        let help = if is_plain { "A capacity is a queue's share of its parent." } else { help };
        judge.settings.report(entry, complaint.about(&[entry.key, text, detail, help]).fix(fix));
    }

    fn unset(slot: Slot) -> Self {
        Self {
            percent: if slot.is_root || slot.key == Key::Maximum { 100.0 } else { 0.0 },
            weight: -1.0,
            ..Self::default()
        }
    }

    fn parse(text: &str, slot: Slot, limits: &Limits) -> Result<Self, Fault> {
        let mut written = Self { is_bracketed: vector::is_absolute(text), ..Self::unset(slot) };
        // The default label's maximum has a reader of its own, with no range and no weights.
        let is_lax = slot.key == Key::Maximum && !slot.is_labelled;
        if text.ends_with('w') && !is_lax {
            if slot.key == Key::Capacity {
                written.weight = java::parse_float(text.span(|byte| byte != b'w').0).ok_or(Fault::NoNumber)?;
            }
            if (written.weight < -1e-6 && (written.weight + 1.0).abs() > 1e-6) || written.weight > 10000.0 {
                return Err(Fault::Range("10000w"));
            }
        } else if !written.is_bracketed && !vector::is_vector(text) && (is_lax || !slot.is_root) {
            let percent = java::parse_float(text).ok_or(Fault::NoNumber)?;
            if !is_lax && !percent.is_nan() && !(0.0..=100.0).contains(&percent) {
                return Err(Fault::Range("100"));
            }
            written.percent = if percent == -1.0 { 100.0 } else { percent };
        }
        if !slot.is_root && !slot.is_template {
            let read = vector::vector(text, limits).map_err(Fault::Pair)?;
            (written.vector, written.unknown_name, written.unknown_unit) =
                (read.value, read.unknown_name, read.unknown_unit);
        }
        let amounts = vector::absolute(text, limits).map_err(Fault::Pair)?;
        if amounts.memory() != 0 {
            written.amounts = amounts;
        }
        Ok(written)
    }

    fn warn<'a>(&self, judge: &Judge<'a>, entry: &Entry<'a>, text: &str, slot: Slot) {
        let is_vector = matches!(self.vector, Vector::BySlot(_));
        macro_rules! misread {
            ($fault:literal, $help:literal) => {
                complaint!(CAPACITY_MISREAD, Changes, concat!("{named} is {quoted}: ", $fault), $help)
            };
        }
        let complaint = match (&self.unknown_name, &self.unknown_unit) {
            _ if slot.is_root || slot.is_template => return,
            _ if self.percent.is_nan() => misread!("that is not a number.", "Write a percentage."),
            (_, Some(_)) => misread!(
                "Hadoop 3.5 misreads the unit in {quoted}, and 3.3 refuses it.",
                "Use Mi, Gi or Ti, or no unit for megabytes."
            ),
            (Some(_), _) => {
                judge.wants_settings.set(true);
                misread!(
                    "{quoted} is skipped, as it is no declared resource type.",
                    "Use memory, vcores or a type from yarn.resource-types."
                )
            }
            _ if !judge.is_legacy
                && self.vector.parts().is_empty()
                && (slot.key == Key::Capacity || self.percent != 100.0) =>
            {
                misread!("mixed mode takes that for not set.", "Write plain digits, with no line break before them.")
            }
            _ if !judge.is_legacy => return,
            _ if is_vector && (!self.is_bracketed || !self.vector.is_all(vector::Measure::Absolute)) => misread!(
                "legacy mode does not read a percentage or weight in brackets, or brackets with a space outside.",
                "Write plain amounts, or set yarn.scheduler.capacity.legacy-queue-mode.enabled to false."
            ),
            _ if self.is_bracketed
                && self.amounts.is_zero()
                && self.vector.parts().iter().any(|part| part.amount != 0.0) =>
            {
                misread!("with no memory all of it is dropped.", "Add memory= with an amount above 0.")
            }
            _ => return,
        };
        let culprit = self.unknown_unit.as_deref().or(self.unknown_name.as_deref()).unwrap_or_default();
        judge.settings.report(entry, complaint.about(&[entry.key, text, culprit]));
    }
}
