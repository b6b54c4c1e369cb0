use crate::check::{Checked, Checker, NoContext, Ordered, Record, Shape, Unit, order_by_fields, present, stable_hash};
use crate::report::wording::{numeral, shortest};
use crate::report::words::{Word, float, percent};
use crate::report::{Effect, Example, Rule};
use crate::syntax::Node;
use crate::yarn::Resource;
use serde::{Deserialize, Serialize};
use std::cmp::Ordering;

static SHAPE: Shape<9> = Shape {
    noun: "a queue's configurations",
    names: [
        "capacity",
        "absoluteCapacity",
        "maxCapacity",
        "absoluteMaxCapacity",
        "maxAMPercentage",
        "effectiveMinCapacity",
        "effectiveMaxCapacity",
        "configuredMinCapacity",
        "configuredMaxCapacity",
    ],
};

pub(super) const FRACTION: Rule = Rule {
    id: "yarn/queue-fraction",
    summary: "A fraction is not between 0 and 1.",
    explanation: "capacity-scheduler.xml is written in percent, but this record holds fractions, and takes any number.",
    upstream: "Hadoop 3.5 QueueConfigurations",
    bad: Example::of(QueueConfigurations::KIND, r#"{"capacity": 70}"#),
    good: Example::of(QueueConfigurations::KIND, r#"{"capacity": 0.7}"#),
};

pub(super) const CONTRADICTION: Rule = Rule {
    id: "yarn/queue-contradiction",
    summary: "Two fields of a queue's record contradict one another.",
    explanation: "A guarantee is at most its maximum, and a share of the cluster is at most the same share of the parent. \
        The record checks neither.",
    upstream: "Hadoop 3.5 QueueConfigurations, CSQueueUtils",
    bad: Example::of(QueueConfigurations::KIND, r#"{"absoluteCapacity": 0.7, "absoluteMaxCapacity": 0.5}"#),
    good: Example::of(QueueConfigurations::KIND, r#"{"absoluteCapacity": 0.5, "absoluteMaxCapacity": 0.7}"#),
};

/// What a queue has of one label. The five numbers are fractions, so 1 is 100%, and a field that is left out is 0.
///
/// Hadoop gives these no order. Ours goes by absolute capacity, absolute maximum, and then the other fields in turn.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
pub struct QueueConfigurations {
    /// The guarantee, as a part of the parent's. It is 0 for a queue that has a weight in legacy mode.
    pub capacity: f32,
    /// The guarantee, as a part of the cluster.
    pub absolute_capacity: f32,
    /// The maximum, as a part of the parent's.
    pub max_capacity: f32,
    /// The maximum, as a part of the cluster.
    pub absolute_max_capacity: f32,
    /// The part of the queue that application masters may take.
    #[serde(rename = "maxAMPercentage")]
    pub max_am_percentage: f32,
    /// The guarantee on the cluster as it is.
    pub effective_min_capacity: Resource,
    /// The maximum on the cluster as it is.
    pub effective_max_capacity: Resource,
    /// The guarantee, if it is written as absolute resources.
    pub configured_min_capacity: Resource,
    /// The maximum, if it is written as absolute resources.
    pub configured_max_capacity: Resource,
}

impl QueueConfigurations {
    fn fractions(&self) -> [f32; 5] {
        [self.capacity, self.absolute_capacity, self.max_capacity, self.absolute_max_capacity, self.max_am_percentage]
    }

    pub(super) fn resources(&self) -> [&Resource; 4] {
        [
            &self.effective_min_capacity,
            &self.effective_max_capacity,
            &self.configured_min_capacity,
            &self.configured_max_capacity,
        ]
    }
}

/// A number that orders as the fraction does, with the two zeros as one and every NaN last.
fn rank(fraction: f32) -> i64 {
    let size = i64::from(fraction.abs().to_bits());
    match fraction {
        _ if fraction.is_nan() => i64::from(i32::MAX),
        ..0.0 => -size,
        _ => size,
    }
}

impl Record for QueueConfigurations {
    const KIND: &'static str = "queue-configurations";
    const TELLTALE_KEYS: &'static [&'static str] = &SHAPE.names;
    type Context = NoContext;
    type Outcome = ();

    fn check(node: Node, cx: &mut Checker) -> Checked<Self> {
        read(node, cx).into()
    }
}

fn read(node: Node, cx: &mut Checker) -> Option<QueueConfigurations> {
    let fields = cx.fields(node, &SHAPE)?.map(present);
    let (mut fractions, mut resources) = ([0.0f32; 5], <[Resource; 4]>::default());
    // Fields that are given and have no problem of their own; only those are compared.
    let mut sound = [None; 9];
    let mut is_readable = true;
    for ((place, field), sound) in fields.into_iter().enumerate().zip(&mut sound) {
        let Some(field) = field else { continue };
        let is_sound = match (fractions.get_mut(place), resources.get_mut(place.wrapping_sub(5))) {
            (Some(fraction), _) => cx.number(field, Unit::Count).map(|number| {
                *fraction = number as f32;
                check_fraction(field, *fraction, cx)
            }),
            (_, resource) => Resource::from_node(field, cx).zip(resource).map(|(read, resource)| {
                read.warn_if_negative(field, cx);
                *resource = read;
                true
            }),
        };
        is_readable &= is_sound.is_some();
        *sound = Some(field).filter(|_| is_sound == Some(true));
    }
    check_fractions(&sound, &fractions, cx);
    for (pair, fields) in resources.chunks(2).zip(sound.get(5..)?.chunks(2)) {
        if let ([least, most], &[Some(least_field), Some(most_field)]) = (pair, fields) {
            check_resources((least_field, least), (most_field, most), cx);
        }
    }
    let [capacity, absolute_capacity, max_capacity, absolute_max_capacity, max_am_percentage] = fractions;
    let [effective_min_capacity, effective_max_capacity, configured_min_capacity, configured_max_capacity] = resources;
    is_readable.then_some(QueueConfigurations {
        capacity,
        absolute_capacity,
        max_capacity,
        absolute_max_capacity,
        max_am_percentage,
        effective_min_capacity,
        effective_max_capacity,
        configured_min_capacity,
        configured_max_capacity,
    })
}

fn check_fraction(field: Node, fraction: f32, cx: &mut Checker) -> bool {
    if (0.0..=1.0).contains(&fraction) {
        return true;
    }
    let message = format!("{} is {}, but it is a fraction from 0 to 1.", field.key(), float(fraction));
    let meant = shortest((shortest(fraction) / 100.0) as f32);
    let problem = match (0.0..=1.0).contains(&meant) {
        true => FRACTION
            .problem(Effect::None, message, format!("Write {} for {}%.", numeral(meant), percent(meant as f32)))
            .fix(field.set(meant).offered(format!("Change it to {}", numeral(meant)))),
        false => FRACTION.problem(Effect::None, message, "Write 0.7 for 70%."),
    };
    cx.report(field, problem);
    false
}

fn check_fractions(fields: &[Option<Node>], fractions: &[f32], cx: &mut Checker) {
    const ABOVE_MAXIMUM: &str = "A queue cannot be guaranteed more than it may use.";
    const ABOVE_SHARE: &str =
        "A queue's part of the cluster is its part of the parent times the parent's, so it cannot be larger.";
    let given = |place: usize| Some((fields.get(place).copied()??, *fractions.get(place)?));
    // A capacity of 0 is what Hadoop reports for a weight, and it bounds nothing.
    let pairs = [(1, 3, ABOVE_MAXIMUM), (0, 2, ABOVE_MAXIMUM), (1, 0, ABOVE_SHARE), (3, 2, ABOVE_SHARE)];
    let mut is_above_maximum = false;
    for (low, high, help) in pairs {
        let Some(((field, least), (other, most))) = given(low).zip(given(high)) else { continue };
        if least > most * (1.0 + 1e-6) && !(high == 0 && most == 0.0) && !(low == 0 && is_above_maximum) {
            is_above_maximum = true;
            contradict(field, float(least), other, float(most), help, cx);
        }
    }
}

fn check_resources((field, least): (Node, &Resource), (other, most): (Node, &Resource), cx: &mut Checker) {
    // A maximum of nothing is one that is not set.
    if *most == Resource::default() {
        return;
    }
    let standard = [("MB", least.memory, most.memory), ("vCores", least.v_cores.into(), most.v_cores.into())];
    let mut amounts = standard.into_iter().chain(least.others().map(|(name, amount)| (name, amount, most.other(name))));
    if let Some((name, least, most)) = amounts.find(|(_, least, most)| least > most) {
        contradict(
            field,
            Word::Amount(least, name),
            other,
            Word::Amount(most, name),
            "Lower the first, or raise the second.",
            cx,
        );
    }
}

fn contradict(field: Node, value: Word, other: Node, limit: Word, help: &'static str, cx: &mut Checker) {
    let message = format!("{} is {value}, and {} is only {limit}.", field.key(), other.key());
    cx.report(field, CONTRADICTION.problem(Effect::None, message, help));
}

impl Ordered for QueueConfigurations {
    const KEY_FIELDS: [&'static str; 4] = ["absoluteCapacity", "absoluteMaxCapacity", "capacity", "maxCapacity"];

    fn sort_key(&self) -> [i64; 4] {
        [self.absolute_capacity, self.absolute_max_capacity, self.capacity, self.max_capacity].map(rank)
    }

    fn has_tie_break(&self) -> bool {
        true
    }

    fn tie_break<'a>(&'a self, other: &'a Self) -> Option<(&'a str, Ordering)> {
        let masters = rank(self.max_am_percentage).cmp(&rank(other.max_am_percentage));
        let resources = self.resources().into_iter().zip(other.resources()).map(|(own, other)| own.cmp(other));
        SHAPE
            .names
            .iter()
            .copied()
            .skip(4)
            .zip([masters].into_iter().chain(resources))
            .find(|(_, ordering)| ordering.is_ne())
    }

    fn hash_code(&self) -> i32 {
        stable_hash((self.fractions().map(rank), self.resources().map(Resource::hash_code)))
    }
}

order_by_fields!(QueueConfigurations);
