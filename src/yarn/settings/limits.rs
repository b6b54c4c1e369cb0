//! The resource types, the sizes that a container may have, and the calculator.

use super::amounts::Amounts;
use super::calculator::Calculator;
use super::class::Classes;
use super::configuration::Settings;
use super::entry::Entry;
use super::rules::{ALLOCATION_LIMITS, RESOURCE_TYPE};
use super::{java, units};
use crate::check::Checker;
use crate::report::Effect;
use crate::report::wording::{Named, Quoted};
use crate::tape::limits::{LIMIT, Limit, MAX_NAME_BYTES};
use crate::yarn::model::Resource;
use std::ops::RangeInclusive;

const TYPES: &str = "yarn.resource-types";
const CALCULATOR: &str = "yarn.scheduler.capacity.resource-calculator";
const MOST_TYPES: usize = 64;
const CALCULATORS: Classes = Classes {
    words: &[],
    package: "org.apache.hadoop.yarn.util.resource.",
    names: &["DefaultResourceCalculator", "DominantResourceCalculator"],
};

#[derive(Clone)]
pub(crate) struct ResourceType {
    pub name: String,
    pub unit: String,
}

#[derive(Clone, Default)]
pub(crate) struct Limits {
    /// By slot: `memory-mb`, `vcores`, then the custom types.
    pub types: Vec<ResourceType>,
    pub minimum: Amounts,
    pub maximum: Amounts,
    pub calculator: Calculator,
    /// The calculator is a class that we do not know, which is reported. `calculator` is then a stand-in.
    pub is_calculator_foreign: bool,
}

impl Limits {
    /// Reads the limits, and reports what in them stops a ResourceManager.
    pub fn read(cx: &mut Checker, settings: &Settings) -> Self {
        let mut limits = Self::of_sizes(cx, settings);
        limits.read_calculator(cx, settings);
        limits
    }

    /// All but the calculator.
    pub fn of_sizes(cx: &mut Checker, settings: &Settings) -> Self {
        let mut limits = Self::default();
        let memory = standard_range(cx, settings, "mb", 1024..=8192);
        limits.add(cx, settings, "memory-mb", "Mi", memory);
        let v_cores = standard_range(cx, settings, "vcores", 1..=4);
        limits.add(cx, settings, "vcores", "", v_cores);
        if let Some(list) = settings.entry(TYPES) {
            limits.add_custom_types(cx, settings, list);
        }
        limits
    }

    fn add_custom_types(&mut self, cx: &mut Checker, settings: &Settings, list: &Entry) {
        let Some(listed) = list.text().map(java::trim).filter(|listed| !listed.is_empty()) else { return };
        let mut names: Vec<_> = java::split(listed, ',').into_iter().map(java::trim).collect();
        let count = names.len();
        if count > MOST_TYPES {
            let message = format!("{TYPES} lists {count} types, which is past this checker's limit of {MOST_TYPES}.");
            return list.report(cx, LIMIT.problem(Effect::Rejects, message, "Leave out the types that no queue uses."));
        }
        if names.iter().any(|name| name.len() > MAX_NAME_BYTES) {
            return list.report(cx, Limit::Name.problem());
        }
        // Hadoop numbers them in the order of a HashMap that also holds memory and vcores.
        names.sort_by_key(|name| java::hash_bucket(name, count + 2));
        for name in names {
            let unit = type_entry(settings, name, "units").and_then(Entry::text).unwrap_or_default();
            let kind = type_entry(settings, name, "type").and_then(Entry::text);
            let mut refuse = |flaw: &str, help: &'static str| {
                let message = format!("The resource type {} {flaw}.", Quoted(name));
                list.report(cx, RESOURCE_TYPE.problem(Effect::Rejects, message, help));
            };
            match self.slot(name) {
                Some(0 | 1) => refuse("is built in", "Take it out of the list."),
                Some(_) => refuse("is listed twice", "Keep one."),
                None if !is_type_name(name) => refuse(
                    "has a name that Hadoop refuses",
                    "Start with a letter, after any domain and slash, and go on with letters, digits or . _ -",
                ),
                None if kind.is_some_and(|kind| kind != "COUNTABLE") => {
                    refuse("has a .type other than COUNTABLE", "Remove its .type key.");
                }
                None if !units::is_known(unit) => {
                    refuse("has a unit that Hadoop does not know", "Use one such as k, M, G, Ki, Mi or Gi.");
                }
                None if matches!(name, "yarn.io/gpu" | "yarn.io/fpga") && !unit.is_empty() => {
                    refuse("can have no unit", "Remove its .units key.");
                }
                None => self.add(cx, settings, name, unit, 0..=i64::MAX),
            }
        }
    }

    fn add(&mut self, cx: &mut Checker, settings: &Settings, name: &str, unit: &str, sizes: RangeInclusive<i64>) {
        let slot = self.types.len();
        // For memory and vcores, -1 stands for not set.
        let mut own = |end| type_entry(settings, name, end)?.long(cx).filter(|&own| own != -1 || slot > 1);
        self.minimum.set(slot, own("minimum-allocation").unwrap_or(*sizes.start()));
        self.maximum.set(slot, own("maximum-allocation").unwrap_or(*sizes.end()));
        self.types.push(ResourceType { name: name.into(), unit: unit.into() });
    }

    pub fn read_calculator(&mut self, cx: &mut Checker, settings: &Settings) {
        let entry = settings.entry(CALCULATOR);
        let named = entry.map_or(Some(Calculator::Default), |entry| {
            let position = CALCULATORS.position(cx, entry, java::trim(entry.text()?))?;
            [Calculator::Default, Calculator::Dominant].get(position).copied()
        });
        let custom = self.types.get(2);
        self.is_calculator_foreign = named.is_none();
        self.calculator = if custom.is_some() { Calculator::Dominant } else { named.unwrap_or_default() };
        if let Some(custom) = custom.filter(|_| named == Some(Calculator::Default) && !settings.has_gap()) {
            let dominant = format!("{}DominantResourceCalculator", CALCULATORS.package);
            let message = format!(
                "The resource type {} is declared, and the default calculator, which counts only memory, refuses to \
                start with it.",
                Named(&custom.name)
            );
            let problem = RESOURCE_TYPE.problem(Effect::Rejects, message, format!("Set {CALCULATOR} to {dominant}."));
            let fix = settings.set(CALCULATOR, &dominant).offered("Use the dominant calculator");
            settings.report_on(cx, entry.or(settings.entry(TYPES)), problem.fix(fix));
        }
    }

    /// The slot of a type, where `memory` also names the first.
    pub fn slot(&self, name: &str) -> Option<usize> {
        if name == "memory" { Some(0) } else { self.types.iter().position(|known| known.name == name) }
    }

    /// What a slot is counted in: `MB`, `vcores`, `yarn.io/gpu`.
    pub fn unit(&self, slot: usize) -> &str {
        self.types.get(slot).filter(|_| slot > 0).map_or("MB", |known| &known.name)
    }

    /// A resource by slot. Types that are not declared are dropped, as Hadoop drops them.
    pub fn amounts(&self, resource: &Resource) -> Amounts {
        Amounts::from_fn(self.types.len(), |slot| self.amount(resource, slot))
    }

    pub fn amount(&self, resource: &Resource, slot: usize) -> i64 {
        match slot {
            0 => resource.memory,
            1 => resource.v_cores.into(),
            _ => self.types.get(slot).map_or(0, |custom| resource.other(&custom.name)),
        }
    }

    pub fn resource(&self, amounts: &Amounts) -> Resource {
        let mut resource = Resource::new(amounts.memory(), amounts.v_cores().min(i32::MAX.into()) as i32);
        for (slot, custom) in self.types.iter().enumerate().skip(2) {
            resource = resource.with(&custom.name, amounts.get(slot));
        }
        resource
    }

    /// What a request is granted: raised to the minimum, rounded up to a multiple of it, and only then cut to `maximum`.
    pub fn normalized(&self, slot: usize, asked: i64, maximum: i64) -> i64 {
        if self.calculator == Calculator::Default && slot > 0 {
            return i64::from(slot == 1);
        }
        let step = self.minimum.get(slot);
        let raised = asked.max(step);
        let steps = raised.wrapping_add(step).wrapping_sub(1).checked_div(step);
        steps.map_or(raised, |steps| steps.wrapping_mul(step)).min(maximum)
    }
}

fn type_entry<'s>(settings: &'s Settings, name: &str, end: &str) -> Option<&'s Entry<'s>> {
    settings.entry(&[TYPES, name, end].join("."))
}

/// The smallest and largest container in `mb` or `vcores`.
fn standard_range(
    cx: &mut Checker,
    settings: &Settings,
    unit: &str,
    default: RangeInclusive<i64>,
) -> RangeInclusive<i64> {
    let low_key = format!("yarn.scheduler.minimum-allocation-{unit}");
    let high_key = format!("yarn.scheduler.maximum-allocation-{unit}");
    let (low, high) = (settings.entry(&low_key), settings.entry(&high_key));
    let mut read = |entry: Option<&Entry>, default| entry.map_or(Some(default), |entry| entry.int(cx).map(i64::from));
    let (least, most) = (read(low, *default.start()), read(high, *default.end()));
    if let (Some(least), Some(most)) = (least, most)
        && (least <= 0 || (least > most && !settings.has_gap()))
    {
        let message = format!("{low_key} is {least}, and it must be from 1 to the maximum, which is {most}.");
        let help = format!("Change it, or {high_key}.");
        settings.report_on(cx, low.or(high), ALLOCATION_LIMITS.problem(Effect::Rejects, message, help));
        return default;
    }
    least.unwrap_or(*default.start())..=most.unwrap_or(*default.end())
}

/// `name` or `some.domain/name`.
fn is_type_name(text: &str) -> bool {
    let (domain, name) = text.split_once('/').map_or((None, text), |(domain, name)| (Some(domain), name));
    let is_label = |label: &str| {
        !label.is_empty()
            && label.trim_matches('-') == label
            && label.chars().all(|c| c.is_ascii_alphanumeric() || c == '-')
    };
    domain.is_none_or(|domain| domain.split('.').all(is_label))
        && name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '.' | '-'))
}
