//! The resource types, the sizes that a container may have, and the calculator.

use super::rules::{ALLOCATION_LIMITS, RESOURCE_TYPE};
use super::{Amounts, Calculator, Classes, Entry, Settings, java, units};
use crate::check::Checker;
use crate::report::Effect;
use crate::report::words::{Word, named, quoted};
use crate::support::Scan;
use crate::support::sort_by;
use crate::yarn::Resource;

const TYPES: &str = "yarn.resource-types";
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
        limits.add(settings, "memory-mb", "Mi", standard_range(settings, "mb", [1024, 8192]));
        limits.add(settings, "vcores", "", standard_range(settings, "vcores", [1, 4]));
        let Some((entry, listed)) = settings.entry(TYPES).and_then(|entry| Some((entry, entry.text()?))) else {
            return limits;
        };
        let mut names = java::split(java::trim(listed), ",");
        names.iter_mut().for_each(|name| *name = java::trim(name));
        names.retain(|_| !java::trim(listed).is_empty());
        if names.len() > MOST_TYPES {
            let message = format!("{TYPES} lists {} types, which is past this checker's limit of 64.", names.len());
            settings.report(
                entry,
                crate::syntax::limits::LIMIT.problem(
                    Effect::Rejects,
                    message,
                    "Leave out the types that no queue uses.",
                ),
            );
            return limits;
        }
        let count = names.len() + 2;
        sort_by(&mut names, |a, b| java::hash_bucket(a, count).cmp(&java::hash_bucket(b, count)));
        for name in names {
            let unit = settings.text(&[TYPES, ".", name, ".units"].concat()).unwrap_or_default();
            let kind = settings.text(&[TYPES, ".", name, ".type"].concat());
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
                RESOURCE_TYPE.problem(Effect::Rejects, format!("The resource type {} {fault}.", quoted(name)), help),
            );
        }
        limits
    }

    fn add(&mut self, settings: &Settings, name: &str, unit: &str, [least, most]: [i64; 2]) {
        let slot = self.types.len();
        let own = |end: &str| {
            settings
                .whole(settings.entry(&[TYPES, ".", name, end].concat())?, i64::MAX)
                .filter(|&own| own != -1 || slot > 1)
        };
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
            let message = format!(
                "The resource type {} is declared, and the default calculator, which counts only memory, refuses to start with it.",
                named(&custom.name)
            );
            let dominant = [CALCULATORS.package, "DominantResourceCalculator"].concat();
            let fix = settings.set_all("Use the dominant calculator", &[(CALCULATOR.into(), dominant.clone())]);
            let problem = RESOURCE_TYPE.problem(Effect::Rejects, message, format!("Set {CALCULATOR} to {dominant}."));
            settings.report_on(entry.or(settings.entry(TYPES)), problem.fix(fix));
        }
    }

    /// The slot of a type, where `memory` also names the first.
    #[inline(never)]
    pub fn slot(&self, name: &str) -> Option<usize> {
        if name == "memory" { Some(0) } else { self.types.iter().position(|known| known.name == name) }
    }

    /// An amount in words: `2048 MB`, `4 vcores`, `1 yarn.io/gpu`.
    pub fn describe(&self, slot: usize, amount: i64) -> String {
        self.word(slot, amount).text()
    }

    #[inline(never)]
    pub fn word(&self, slot: usize, amount: i64) -> Word<'_> {
        Word::Amount(amount, self.types.get(slot).filter(|_| slot > 0).map_or("MB", |known| &known.name))
    }

    /// A resource by slot. Types that are not declared are dropped, as Hadoop drops them.
    pub fn amounts(&self, resource: &Resource) -> Amounts {
        Amounts::from_fn(self.types.len(), &|slot| self.amount(resource, slot))
    }

    #[inline]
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
    #[inline]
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

/// The smallest and largest container in memory or vcores.
fn standard_range(settings: &Settings, resource: &str, defaults: [i64; 2]) -> [i64; 2] {
    let keys = ["minimum", "maximum"].map(|end| ["yarn.scheduler.", end, "-allocation-", resource].concat());
    let [low, high] = [settings.entry(&keys[0]), settings.entry(&keys[1])];
    let read = |entry: Option<&Entry<'_>>, default| {
        entry.map_or(Some(default), |entry| settings.whole(entry, i32::MAX.into()))
    };
    let (least, most) = (read(low, defaults[0]), read(high, defaults[1]));
    if let Some((least, most)) =
        least.zip(most).filter(|&(least, most)| least <= 0 || (least > most && !settings.has_include()))
    {
        let message = format!("{} is {least}, and it must be from 1 to the maximum, which is {most}.", keys[0]);
        settings.report_on(
            low.or(high),
            ALLOCATION_LIMITS.problem(Effect::Rejects, message, format!("Change it, or {}.", keys[1])),
        );
        return defaults;
    }
    [least.unwrap_or(defaults[0]), most.unwrap_or(defaults[1])]
}

/// `name` or `some.domain/name`.
fn is_type_name(text: &str) -> bool {
    let (domain, name) = text.cut("/").unwrap_or(("a", text));
    let holds_only =
        |text: &str, signs: &[u8]| text.bytes().all(|byte| byte.is_ascii_alphanumeric() || signs.contains(&byte));
    let is_label =
        |label: &str| !label.is_empty() && !label.starts_with('-') && !label.ends_with('-') && holds_only(label, b"-");
    domain.parts(".").all(is_label)
        && name.starts_with(|first: char| first.is_ascii_alphabetic())
        && holds_only(name, b"_.-")
}
