use crate::check::{Checked, Checker, NoContext, Ordered, Record, Shape, Unit, order_by_fields, present, stable_hash};
use crate::report::wording::{numeral, shortest};
use crate::report::{Example, Rule};
use crate::tape::Node;
use crate::yarn::Resource;
use crate::yarn::wording::complaint;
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

const ABOVE_MAXIMUM: &str = "A queue cannot be guaranteed more than it may use.";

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
    let fields = cx.fields(node, &SHAPE)?;
    let (mut record, mut is_readable) = (QueueConfigurations::default(), true);
    let QueueConfigurations {
        capacity, absolute_capacity, max_capacity, absolute_max_capacity, max_am_percentage, ..
    } = &mut record;
    // Only fields that are given, and have no problem of their own, are compared.
    let mut sound = [None; 5];
    for (place, fraction) in
        [capacity, absolute_capacity, max_capacity, absolute_max_capacity, max_am_percentage].iter_mut().enumerate()
    {
        let (Some(field), Some(sound)) = (present(*fields.get(place)?), sound.get_mut(place)) else { continue };
        let number = cx.number(field, Unit::Count);
        (**fraction, is_readable) = (number.unwrap_or(0.0) as f32, is_readable && number.is_some());
        *sound = (number.is_some() && check_fraction(field, **fraction, cx)).then_some((field, **fraction));
    }
    check_fractions(&sound, cx);
    let [.., effective_min, effective_max, configured_min, configured_max] = fields;
    let effective = [&mut record.effective_min_capacity, &mut record.effective_max_capacity];
    is_readable &= read_range([effective_min, effective_max], effective, cx);
    let configured = [&mut record.configured_min_capacity, &mut record.configured_max_capacity];
    is_readable &= read_range([configured_min, configured_max], configured, cx);
    is_readable.then_some(record)
}

/// Reads a minimum and its maximum, and says whether both could be read.
fn read_range(fields: [Option<Node>; 2], [least, most]: [&mut Resource; 2], cx: &mut Checker) -> bool {
    let mut read = |field: Option<Node>, resource: &mut Resource| {
        let Some(field) = present(field) else { return true };
        Resource::from_node(field, cx)
            .inspect(|read| read.warn_if_negative(field, cx))
            .map(|read| *resource = read)
            .is_some()
    };
    let is_readable = read(fields[0], least) & read(fields[1], most);
    // A maximum of nothing is one that is not set.
    let [Some(field), Some(other)] = fields else { return is_readable };
    let is_set = most.memory != 0 || most.v_cores != 0;
    let excess = match least.others().find(|&(name, amount)| amount > most.other(name)) {
        _ if least.memory > most.memory => Some(("MB", least.memory, most.memory)),
        _ if least.v_cores > most.v_cores => Some(("vCores", least.v_cores.into(), most.v_cores.into())),
        custom => custom.map(|(name, amount)| (name, amount, most.other(name))),
    };
    if let Some((name, least, most)) = excess.filter(|_| is_set) {
        let complaint =
            complaint!(CONTRADICTION, None, "{text} is {amount}, and {text} is only {amount}.", ABOVE_MAXIMUM);
        cx.report(field, complaint.in_unit(&[field.key(), other.key()], &[least, most], name));
    }
    is_readable
}

fn check_fraction(field: Node, fraction: f32, cx: &mut Checker) -> bool {
    if (0.0..=1.0).contains(&fraction) {
        return true;
    }
    let problem =
        complaint!(FRACTION, None, "{text} is {float}, but it is a fraction from 0 to 1.", "Write 0.7 for 70%.")
            .measuring(&[field.key()], &[fraction]);
    let meant = (shortest(fraction) / 100.0) as f32;
    let fix = field
        .set(shortest(meant))
        .offered(["Change it to ", &numeral(shortest(meant))].concat())
        .filter(|_| (0.0..=1.0).contains(&meant));
    cx.report(field, problem.fix(fix));
    false
}

fn check_fractions(sound: &[Option<(Node, f32)>], cx: &mut Checker) {
    const ABOVE_SHARE: &str =
        "A queue's part of the cluster is its part of the parent times the parent's, so it cannot be larger.";
    let given = |place: usize| *sound.get(place)?;
    // A capacity of 0 is what Hadoop reports for a weight, and it bounds nothing.
    let pairs = [(1, 3, ABOVE_MAXIMUM), (0, 2, ABOVE_MAXIMUM), (1, 0, ABOVE_SHARE), (3, 2, ABOVE_SHARE)];
    let mut is_above_maximum = false;
    for (low, high, help) in pairs {
        let Some(((field, least), (other, most))) = given(low).zip(given(high)) else { continue };
        if least > most * (1.0 + 1e-6) && !(high == 0 && most == 0.0) && !(low == 0 && is_above_maximum) {
            is_above_maximum = true;
            let complaint = complaint!(CONTRADICTION, None, "{text} is {float}, and {text} is only {float}.", "{text}");
            cx.report(field, complaint.measuring(&[field.key(), other.key(), help], &[least, most]));
        }
    }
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
        let (mut place, mut ordering) = (4, rank(self.max_am_percentage).cmp(&rank(other.max_am_percentage)));
        while ordering.is_eq() {
            ordering = self.resources().get(place - 4)?.cmp(other.resources().get(place - 4)?);
            place += 1;
        }
        Some((SHAPE.names.get(place)?, ordering))
    }

    fn hash_code(&self) -> i32 {
        stable_hash((self.fractions().map(rank), self.resources().map(Resource::hash_code)))
    }
}

order_by_fields!(QueueConfigurations);
