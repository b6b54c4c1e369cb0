//! Reads a queue's record, and warns of fields that are out of range or contradict one another.

use super::configurations::{CONFIGURATIONS, QueueConfigurations};
use crate::check::{Checker, Unit, present};
use crate::report::wording::{Named, shortest};
use crate::report::{Effect, Example, Rule};
use crate::tape::Node;
use crate::yarn::model::Resource;
use crate::yarn::wording::Float;

pub(super) const FRACTION: Rule = Rule {
    id: "yarn/queue-fraction",
    summary: "A fraction is not between 0 and 1.",
    explanation: "capacity-scheduler.xml is written in percent, but this record holds fractions, and takes any number.",
    upstream: "Hadoop 3.5 QueueConfigurations",
    bad: Example::of("queue-configurations", r#"{"capacity": 70}"#),
    good: Example::of("queue-configurations", r#"{"capacity": 0.7}"#),
};

pub(super) const CONTRADICTION: Rule = Rule {
    id: "yarn/queue-contradiction",
    summary: "Two fields of a queue's record contradict one another.",
    explanation: "A guarantee is at most its maximum, and a share of the cluster is at most the same share of the parent. \
        The record checks neither.",
    upstream: "Hadoop 3.5 QueueConfigurations, CSQueueUtils",
    bad: Example::of("queue-configurations", r#"{"absoluteCapacity": 0.7, "absoluteMaxCapacity": 0.5}"#),
    good: Example::of("queue-configurations", r#"{"absoluteCapacity": 0.5, "absoluteMaxCapacity": 0.7}"#),
};

const ABOVE_MAXIMUM: &str = "A queue cannot be guaranteed more than it may use.";

pub(crate) fn read_configurations(node: Node, cx: &mut Checker) -> Option<QueueConfigurations> {
    let [fractions @ .., effective_min, effective_max, configured_min, configured_max] =
        cx.fields(node, &CONFIGURATIONS)?.map(present);
    let fractions = fractions.map(|field| field.map(|field| (field, read_fraction(field, cx))));
    // Only fields that are given, and have no problem of their own, are compared.
    compare_fractions(
        fractions.map(|given| given.and_then(|(field, value)| Some((field, value.filter(is_fraction)?)))),
        cx,
    );
    let effective = read_range(effective_min, effective_max, cx);
    let configured = read_range(configured_min, configured_max, cx);
    let [capacity, absolute_capacity, max_capacity, absolute_max_capacity, max_am_percentage] =
        fractions.map(|given| given.map_or(Some(0.0), |(_, value)| value));
    let (effective_min_capacity, effective_max_capacity) = effective?;
    let (configured_min_capacity, configured_max_capacity) = configured?;
    Some(QueueConfigurations {
        capacity: capacity?,
        absolute_capacity: absolute_capacity?,
        max_capacity: max_capacity?,
        absolute_max_capacity: absolute_max_capacity?,
        max_am_percentage: max_am_percentage?,
        effective_min_capacity,
        effective_max_capacity,
        configured_min_capacity,
        configured_max_capacity,
    })
}

fn is_fraction(number: &f32) -> bool {
    (0.0..=1.0).contains(number)
}

fn read_fraction(field: Node, cx: &mut Checker) -> Option<f32> {
    let number = cx.number(field, Unit::Count)? as f32;
    if !is_fraction(&number) {
        let message = format!("{} is {}, but it is a fraction from 0 to 1.", Named(field.key()), Float(number));
        let meant = Some((shortest(number) / 100.0) as f32).filter(is_fraction);
        let fix = meant.and_then(|meant| field.set(shortest(meant)).offered(format!("Change it to {}", Float(meant))));
        cx.report(field, FRACTION.problem(Effect::None, message, "Write 0.7 for 70%.").fix(fix));
    }
    Some(number)
}

type GivenFraction<'a> = Option<(Node<'a>, f32)>;

fn compare_fractions([capacity, absolute, maximum, absolute_maximum, _]: [GivenFraction; 5], cx: &mut Checker) {
    const ABOVE_SHARE: &str =
        "A queue's part of the cluster is its part of the parent times the parent's, so it cannot be larger.";
    let mut warn_if_above = |low: GivenFraction, high: GivenFraction, help: &'static str| {
        let Some(((field, least), (other, most))) = low.zip(high) else { return false };
        let is_above = least > most * (1.0 + 1e-6);
        if is_above {
            let (key, other) = (Named(field.key()), Named(other.key()));
            let message = format!("{key} is {}, and {other} is only {}.", Float(least), Float(most));
            cx.report(field, CONTRADICTION.problem(Effect::None, message, help));
        }
        is_above
    };
    if !warn_if_above(absolute, absolute_maximum, ABOVE_MAXIMUM) {
        warn_if_above(capacity, maximum, ABOVE_MAXIMUM);
    }
    // A capacity of 0 is what Hadoop reports for a weight, and it bounds nothing.
    warn_if_above(absolute, capacity.filter(|&(_, capacity)| capacity != 0.0), ABOVE_SHARE);
    warn_if_above(absolute_maximum, maximum, ABOVE_SHARE);
}

/// Reads a minimum and its maximum.
fn read_range(low: Option<Node>, high: Option<Node>, cx: &mut Checker) -> Option<(Resource, Resource)> {
    let [least, most] = [low, high].map(|field| match field {
        Some(field) => Resource::checked(field, cx),
        None => Some(Resource::default()),
    });
    let (least, most) = (least?, most?);
    let standard = [("MB", least.memory, most.memory), ("vCores", least.v_cores.into(), most.v_cores.into())];
    let others = least.others().map(|(name, amount)| (name, amount, most.other(name)));
    let excess = standard.into_iter().chain(others).find(|(_, least, most)| least > most);
    // A maximum of nothing is one that is not set.
    if let (Some(low), Some(high)) = (low, high)
        && (most.memory != 0 || most.v_cores != 0)
        && let Some((unit, least, most)) = excess
    {
        let (key, other, unit) = (Named(low.key()), Named(high.key()), Named(unit));
        let message = format!("{key} is {least} {unit}, and {other} is only {most} {unit}.");
        cx.report(low, CONTRADICTION.problem(Effect::None, message, ABOVE_MAXIMUM));
    }
    Some((least, most))
}
