use crate::check::{Checked, Checker, NoContext, Ordered, Record, Unit, first_difference, order_by_fields};
use crate::report::wording::Named;
use crate::report::{Effect, Example, Rule};
use crate::support::{closest, sort_by};
use crate::tape::Node;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser::SerializeStruct};
use std::cmp::Ordering;
use std::collections::BTreeMap;

const NAMES: &[&str] = &["memory", "vCores"];
/// Other spellings of the two standard types, from Hadoop's settings and from other schedulers.
const ALIASES: [&[&str]; 2] =
    [&["memory", "memory-mb", "memorySize", "mem"], &["vCores", "virtualCores", "cores", "cpu", "cpus"]];

pub(crate) const NEGATIVE: Rule = Rule {
    id: "yarn/negative-resource",
    summary: "A resource has a negative amount.",
    explanation: "The record takes it, but no cluster has less than nothing. A container request with it is refused.",
    upstream: "Hadoop 3.5 Resource",
    bad: Example::of("resource", r#"{"memory": -1024, "vCores": 1}"#),
    good: Example::of("resource", r#"{"memory": 1024, "vCores": 1}"#),
};

/// An amount of memory, virtual cores and other resource types. A type that is not named counts as 0.
///
/// Resources order by memory, then cores, then the other types by name. The hash is Java's, which ignores other types.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Resource {
    /// In megabytes.
    pub memory: i64,
    #[cfg_attr(feature = "schema", schemars(rename = "vCores"))]
    pub v_cores: i32,
    /// Boxed, since most resources have none and a long list of them is quicker when each is small.
    #[cfg_attr(feature = "schema", schemars(flatten, with = "BTreeMap<String, i64>"))]
    others: Option<Box<Others>>,
}

/// Sorted by name.
#[derive(Clone, Debug, Default)]
struct Others(Vec<(String, i64)>);

impl Resource {
    pub fn new(memory: i64, v_cores: i32) -> Self {
        Self { memory, v_cores, others: None }
    }

    /// Sets the amount of another type, such as `yarn.io/gpu`.
    pub fn with(mut self, name: &str, amount: i64) -> Self {
        let Others(others) = &mut **self.others.get_or_insert_default();
        let at = others.partition_point(|(other, _)| other.as_str() < name);
        match others.get_mut(at) {
            Some((other, held)) if other == name => *held = amount,
            _ => others.insert(at, (name.to_owned(), amount)),
        }
        self
    }

    /// The amount of another type.
    pub fn other(&self, name: &str) -> i64 {
        amount_of(name, self.others.as_deref())
    }

    /// The other types, by name.
    pub fn others(&self) -> impl Iterator<Item = (&str, i64)> {
        self.listed().iter().map(|(name, amount)| (name.as_str(), *amount))
    }

    fn listed(&self) -> &[(String, i64)] {
        self.others.as_ref().map_or(&[], |others| &others.0)
    }

    /// Reads a resource, and leaves the judging of its amounts to the record that holds it.
    pub(crate) fn from_node(node: Node, cx: &mut Checker) -> Option<Self> {
        Self::from_node_inline(node, cx)
    }

    /// Reads a resource, and warns of each amount below 0. Inlined for the rows of a long list.
    pub(super) fn non_negative(node: Node, cx: &mut Checker) -> Option<Self> {
        let resource = Self::from_node_inline(node, cx)?;
        resource.warn_if_negative(node, cx);
        Some(resource)
    }
    pub(crate) fn from_node_inline(node: Node, cx: &mut Checker) -> Option<Self> {
        let mut fields = const { [None; 2] };
        let others = if cx.gather(node, NAMES, &mut fields)? { read_others(node, &mut fields, cx) } else { Some(None) };
        let [memory, v_cores] = fields;
        let memory = match cx.required(node, memory, "memory") {
            Some(memory) => cx.long(memory, Unit::Megabytes),
            None => None,
        };
        let v_cores = cx.required_int(node, v_cores, "vCores");
        Some(Self { memory: memory?, v_cores: v_cores?, others: others? })
    }

    /// Warns of each amount below 0.
    pub(crate) fn warn_if_negative(&self, node: Node, cx: &mut Checker) {
        if self.memory < 0 || self.v_cores < 0 || self.others.is_some() {
            warn_of_each_negative(self.memory, self.v_cores, self.others.as_deref(), node, cx);
        }
    }
}

// These take a resource's parts, so that the rows of a long list can stay in registers.
fn amount_of(name: &str, others: Option<&Others>) -> i64 {
    let Some(Others(others)) = others else { return 0 };
    let at = others.partition_point(|(other, _)| other.as_str() < name);
    others.get(at).filter(|(other, _)| other == name).map_or(0, |&(_, amount)| amount)
}
fn warn_of_each_negative(memory: i64, v_cores: i32, others: Option<&Others>, node: Node, cx: &mut Checker) {
    let mut warn = |entry: Option<Node>, amount: i64| {
        if let Some(entry) = entry.filter(|_| amount < 0) {
            let message = format!("{} is {amount}, and no cluster has less than 0.", Named(entry.key()));
            cx.report(entry, NEGATIVE.problem(Effect::None, message, "Give 0 or more."));
        }
    };
    // A row's writer may have put these two in either order.
    warn(node.get("memory"), memory);
    warn(node.get("vCores"), v_cores.into());
    node.children().for_each(|entry| warn(Some(entry), amount_of(entry.key(), others)));
}

/// Any other key is a resource type, unless it is a slip for one of the two that every resource has.
fn read_others<'n>(
    node: Node<'n>,
    fields: &mut [Option<Node<'n>>; 2],
    cx: &mut Checker,
) -> Option<Option<Box<Others>>> {
    let (mut others, mut readable) = (Vec::new(), true);
    for entry in node.children() {
        if entry.key_among(NAMES).is_some() || cx.is_blank(entry) || cx.is_whole_form(node) {
            continue;
        }
        let key = entry.key();
        let mut standard = NAMES.iter().zip(ALIASES).zip(fields.iter_mut());
        let reserved = |name: &str| key.eq_ignore_ascii_case(name) || (name, key) == ("memory", "memory-mb");
        let meant = standard
            .find(|((name, aliases), field)| reserved(name) || (field.is_none() && closest(key, aliases).is_some()));
        if let Some(((name, _), field)) = meant {
            field.get_or_insert(entry);
            cx.misspelt(entry, "a resource", name);
        } else if let Some(amount) = cx.long(entry, Unit::Count) {
            others.push((key.to_owned(), amount));
        } else {
            readable = false;
        }
    }
    sort_by(&mut others, |a, b| a.0.cmp(&b.0));
    readable.then(|| (!others.is_empty()).then(|| Box::new(Others(others))))
}

impl Record for Resource {
    const KIND: &'static str = "resource";
    const TELLTALE_KEYS: &'static [&'static str] = &["vCores", "vcores"];
    type Context = NoContext;
    type Outcome = ();

    fn check(node: Node, cx: &mut Checker) -> Checked<Self> {
        Self::from_node(node, cx).inspect(|resource| resource.warn_if_negative(node, cx)).into()
    }
}

impl Ordered for Resource {
    const KEY_FIELDS: [&'static str; 4] = ["memory", "vCores", "", ""];
    fn sort_key(&self) -> [i64; 4] {
        [self.memory, self.v_cores.into(), 0, 0]
    }
    fn has_tie_break(&self) -> bool {
        self.others.is_some()
    }

    fn tie_break<'a>(&'a self, other: &'a Self) -> Option<(&'a str, Ordering)> {
        first_difference(self.listed(), other.listed(), |amount| amount)
    }

    fn hash_code(&self) -> i32 {
        let memory = (self.memory ^ (self.memory as u64 >> 32) as i64) as i32;
        memory.wrapping_add(47).wrapping_mul(47).wrapping_add(self.v_cores)
    }
}

order_by_fields!(Resource);

impl Serialize for Resource {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.others.is_some() {
            return serializer.collect_map(
                [("memory", self.memory), ("vCores", self.v_cores.into())].into_iter().chain(self.others()),
            );
        }
        let mut fields = serializer.serialize_struct("Resource", 2)?;
        fields.serialize_field("memory", &self.memory)?;
        fields.serialize_field("vCores", &self.v_cores)?;
        fields.end()
    }
}

impl<'de> Deserialize<'de> for Resource {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut amounts = BTreeMap::<String, i64>::deserialize(deserializer)?;
        let mut take = |name| amounts.remove(name).ok_or_else(|| de::Error::missing_field(name));
        let (memory, v_cores) = (take("memory")?, take("vCores")?.try_into().map_err(de::Error::custom)?);
        Ok(amounts.iter().fold(Self::new(memory, v_cores), |resource, (name, &amount)| resource.with(name, amount)))
    }
}
