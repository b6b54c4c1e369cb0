//! Reads a resource, and warns of amounts that no cluster has.

use crate::check::{Checker, Unit};
use crate::report::spelling::closest;
use crate::report::wording::Named;
use crate::report::{Effect, Example, Rule};
use crate::tape::Node;
use crate::yarn::model::Resource;
use rustc_hash::FxHashMap;

const NAMES: &[&str] = &["memory", "vCores"];
/// Other spellings of the two standard types, from Hadoop's settings and from other schedulers.
const ALIASES: [&[&str]; 2] =
    [&["memory", "memory-mb", "memorySize", "mem"], &["vCores", "virtualCores", "cores", "cpu", "cpus"]];

pub const NEGATIVE: Rule = Rule {
    id: "yarn/negative-resource",
    summary: "A resource has a negative amount.",
    explanation: "The record takes it, but no cluster has less than nothing. A container request with it is refused.",
    upstream: "Hadoop 3.5 Resource",
    bad: Example::of("resource", r#"{"memory": -1024, "vCores": 1}"#),
    good: Example::of("resource", r#"{"memory": 1024, "vCores": 1}"#),
};

impl Resource {
    /// Reads a resource, and warns of each amount below 0.
    #[inline(always)]
    pub(crate) fn checked(node: Node, cx: &mut Checker) -> Option<Self> {
        let resource = Self::from_node(node, cx)?;
        resource.warn_if_negative(node, cx);
        Some(resource)
    }

    /// Reads a resource, and leaves the judging of its amounts to the record that holds it.
    #[inline(always)]
    pub(crate) fn from_node(node: Node, cx: &mut Checker) -> Option<Self> {
        Self::from_node_beside(node, &[], cx)
    }

    /// Reads a resource from a map that also has `own_keys`, which are no resource types.
    #[inline(always)]
    pub(crate) fn from_node_beside(node: Node, own_keys: &[&str], cx: &mut Checker) -> Option<Self> {
        let mut fields = [None; 2];
        let has_others = cx.gather(node, NAMES, &mut fields)?;
        let others = has_others.then(|| read_others(node, own_keys, &mut fields, cx));
        let [memory, v_cores] = fields;
        let memory = cx.required(node, memory, "memory").and_then(|memory| cx.long(memory, Unit::Megabytes));
        let v_cores = cx.required_int(node, v_cores, "vCores");
        let resource = Self::new(memory?, v_cores?);
        Some(if let Some(others) = others { resource.with_others(others?) } else { resource })
    }

    /// Warns of each amount below 0.
    #[inline(always)]
    pub(crate) fn warn_if_negative(&self, node: Node, cx: &mut Checker) {
        if self.memory < 0 {
            warn_of_negative(node.get("memory"), self.memory, cx);
        }
        if self.v_cores < 0 {
            warn_of_negative(node.get("vCores"), self.v_cores.into(), cx);
        }
        if self.others().any(|(_, amount)| amount < 0) {
            let amounts: FxHashMap<_, _> = self.others().collect();
            for entry in node.children() {
                if let Some(amount @ ..0) = amounts.get(entry.key()).copied() {
                    warn_of_negative(Some(entry), amount, cx);
                }
            }
        }
    }
}

/// A misspelt field has no entry under its name, and is told of its spelling first.
#[cold]
fn warn_of_negative(entry: Option<Node>, amount: i64, cx: &mut Checker) {
    if let Some(entry) = entry {
        let message = format!("{} is {amount}, and no cluster has less than 0.", Named(entry.key()));
        cx.report(entry, NEGATIVE.problem(Effect::None, message, "Give 0 or more."));
    }
}

/// Any other key is a resource type, unless it is a slip for one of the two that every resource has.
#[cold]
fn read_others<'n>(
    node: Node<'n>,
    own_keys: &[&str],
    fields: &mut [Option<Node<'n>>; 2],
    cx: &mut Checker,
) -> Option<Vec<(String, i64)>> {
    let (mut others, mut is_readable) = (Vec::new(), true);
    for entry in node.children().filter(|entry| !own_keys.contains(&entry.key())) {
        if entry.key_among(NAMES).is_some() || cx.is_blank(entry) || cx.is_whole_form(node) {
            continue;
        }
        let key = entry.key();
        let is_reserved = |name: &str| key.eq_ignore_ascii_case(name) || (name, key) == ("memory", "memory-mb");
        let meant = NAMES.iter().zip(ALIASES).zip(fields.iter_mut()).find(|((name, aliases), field)| {
            is_reserved(name) || (field.is_none() && closest(key, aliases.iter().copied()).is_some())
        });
        if let Some(((name, _), field)) = meant {
            field.get_or_insert(entry);
            cx.misspelt(entry, "a resource", name);
        } else if let Some(amount) = cx.long(entry, Unit::Count) {
            others.push((key.to_owned(), amount));
        } else {
            is_readable = false;
        }
    }
    is_readable.then_some(others)
}
