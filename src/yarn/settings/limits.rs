//! The resource types, the sizes that a container may have, and the calculator.

use super::rules::{ALLOCATION_LIMITS, RESOURCE_TYPE};
use super::{Amounts, Calculator, Classes, Entry, Settings, java, units};
use crate::check::Checker;
use crate::support::Scan;
use crate::support::sort_by;
use crate::tape::limits::{LIMIT, Limit, MAX_NAME_BYTES};
use crate::yarn::Resource;
use crate::yarn::wording::complaint;

pub(super) const TYPES: &str = "yarn.resource-types";
const CALCULATOR: &str = "yarn.scheduler.capacity.resource-calculator";
const MOST_TYPES: usize = 64;
const CALCULATORS: Classes = Classes {
    words: &[],
    package: "org.apache.hadoop.yarn.util.resource.",
    names: &["DefaultResourceCalculator", "DominantResourceCalculator"],
};

pub(crate) struct ResourceType {
    pub name: String,
    pub unit: String,
}

#[derive(Default)]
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
        let mut limits = Self::of_sizes(settings);
        limits.read_calculator(settings, false);
        settings.flush(cx);
        limits
    }

    /// All but the calculator.
    pub fn of_sizes(settings: &Settings) -> Self {
        let mut limits = Self::default();
        limits.add(
            settings,
            "memory-mb",
            "Mi",
            standard_range(
                settings,
                ["yarn.scheduler.minimum-allocation-mb", "yarn.scheduler.maximum-allocation-mb"],
                [1024, 8192],
            ),
        );
        limits.add(
            settings,
            "vcores",
            "",
            standard_range(
                settings,
                ["yarn.scheduler.minimum-allocation-vcores", "yarn.scheduler.maximum-allocation-vcores"],
                [1, 4],
            ),
        );
        let Some((entry, listed)) = settings.entry(TYPES).and_then(|entry| Some((entry, entry.text()?))) else {
            return limits;
        };
        let mut names = if java::trim(listed).is_empty() { Vec::new() } else { java::split(java::trim(listed), ",") };
        names.iter_mut().for_each(|name| *name = java::trim(name));
        if names.len() > MOST_TYPES {
            let complaint = complaint!(
                LIMIT,
                Rejects,
                "{text} lists {number} types, which is past this checker's limit of 64.",
                "Leave out the types that no queue uses."
            );
            settings.report(entry, complaint.counting(&[TYPES], &[names.len() as i64]));
            return limits;
        }
        if names.iter().any(|name| name.len() > MAX_NAME_BYTES) {
            settings.report(entry, Limit::Name.problem());
            return limits;
        }
        let count = names.len() + 2;
        sort_by(&mut names, |a, b| java::hash_bucket(a, count).cmp(&java::hash_bucket(b, count)));
        for name in names {
            let text = |end| type_entry(settings, name, end).and_then(Entry::text);
            let (unit, kind) = (text(".units").unwrap_or_default(), text(".type"));
            let (fault, help) = match limits.slot(name) {
                Some(0 | 1) => ("is built in", "Take it out of the list."),
                Some(_) => ("is listed twice", "Keep one."),
                None if !is_type_name(name) => (
                    "has a name that Hadoop refuses",
                    "Start with a letter, after any domain and slash, and go on with letters, digits or . _ -",
                ),
                None if kind.is_some_and(|kind| kind != "COUNTABLE") => {
                    ("has a .type other than COUNTABLE", "Remove its .type key.")
                }
                None if !units::is_known(unit) => {
                    ("has a unit that Hadoop does not know", "Use one such as k, M, G, Ki, Mi or Gi.")
                }
                None if matches!(name, "yarn.io/gpu" | "yarn.io/fpga") && !unit.is_empty() => {
                    ("can have no unit", "Remove its .units key.")
                }
                None => {
                    limits.add(settings, name, unit, [0, i64::MAX]);
                    continue;
                }
            };
            settings.report(
                entry,
                complaint!(RESOURCE_TYPE, Rejects, "The resource type {quoted} {text}.", "{text}")
                    .about(&[name, fault, help]),
            );
        }
        limits
    }

    fn add(&mut self, settings: &Settings, name: &str, unit: &str, [least, most]: [i64; 2]) {
        let slot = self.types.len();
        let own =
            |end: &str| settings.whole(type_entry(settings, name, end)?, i64::MAX).filter(|&own| own != -1 || slot > 1);
        self.minimum.set(slot, own(".minimum-allocation").unwrap_or(least));
        self.maximum.set(slot, own(".maximum-allocation").unwrap_or(most));
        self.types.push(ResourceType { name: name.into(), unit: unit.into() });
    }

    /// A refresh does not load the class, so what is wrong with it shows only at the next restart.
    pub fn read_calculator(&mut self, settings: &Settings, is_refresh: bool) {
        let (first, had_error) = (settings.finding_count(), settings.has_error());
        self.load_calculator(settings);
        if is_refresh {
            settings.defer_to_restart(first, had_error);
        }
    }

    fn load_calculator(&mut self, settings: &Settings) {
        let entry = settings.entry(CALCULATOR);
        let place = entry.map_or(Some(0), |entry| CALCULATORS.find(settings, entry, java::trim(entry.text()?)));
        let custom = self.types.get(2);
        self.is_calculator_foreign = place.is_none();
        self.calculator = if place == Some(1) || custom.is_some() { Calculator::Dominant } else { Calculator::Default };
        if let Some(custom) = custom.filter(|_| place == Some(0) && !settings.has_include()) {
            const DOMINANT: &str = "org.apache.hadoop.yarn.util.resource.DominantResourceCalculator";
            const MESSAGE: &str = "The resource type {named} is declared, and the default calculator, which counts only memory, refuses to start with it.";
            let fix = settings.put("Use the dominant calculator", CALCULATOR, DOMINANT);
            let problem = complaint!(RESOURCE_TYPE, Rejects, MESSAGE, "Set {text} to {text}.").about(&[
                &custom.name,
                CALCULATOR,
                DOMINANT,
            ]);
            settings.report_on(entry.or(settings.entry(TYPES)), problem.fix(fix));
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
        Amounts::from_fn(self.types.len(), &|slot| self.amount(resource, slot))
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
    if settings.describes_types { settings.entry(&[TYPES, ".", name, end].concat()) } else { None }
}

/// The smallest and largest container in memory or vcores.
fn standard_range(settings: &Settings, keys: [&str; 2], defaults: [i64; 2]) -> [i64; 2] {
    let [low, high] = [settings.entry(keys[0]), settings.entry(keys[1])];
    let read = |entry: Option<&Entry<'_>>, default| {
        entry.map_or(Some(default), |entry| settings.whole(entry, i32::MAX.into()))
    };
    let (least, most) = (read(low, defaults[0]), read(high, defaults[1]));
    if let Some((least, most)) =
        least.zip(most).filter(|&(least, most)| least <= 0 || (least > most && !settings.has_include()))
    {
        let complaint = complaint!(
            ALLOCATION_LIMITS,
            Rejects,
            "{text} is {number}, and it must be from 1 to the maximum, which is {number}.",
            "Change it, or {text}."
        );
        settings.report_on(low.or(high), complaint.counting(&keys, &[least, most]));
        return defaults;
    }
    [least.unwrap_or(defaults[0]), most.unwrap_or(defaults[1])]
}

/// `name` or `some.domain/name`.
fn is_type_name(text: &str) -> bool {
    let (domain, name) = text.cut("/").unwrap_or(("a", text));
    let is_label = |label: &str| {
        !label.is_empty()
            && !label.starts_with('-')
            && !label.ends_with('-')
            && label.is_all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
    };
    domain.parts(".").all(is_label)
        && name.as_bytes().first().is_some_and(u8::is_ascii_alphabetic)
        && name.is_all(|byte| byte.is_ascii_alphanumeric() || b"_.-".contains(&byte))
}
