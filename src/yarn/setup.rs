//! The settings that a request is judged against, and how far they can be relied on.

use super::model::Resource;
use super::settings::families::{MAXIMUM_MEMORY, MAXIMUM_VCORES};
use super::settings::{Limits, Settings, SettingsFiles};
use crate::check::{Checker, ContextText};
use crate::report::wording::Quoted;
use crate::report::{Effect, Example, Problem, Rule};
use crate::tape::Node;

pub const UNDECLARED_TYPE: Rule = Rule {
    id: "yarn/undeclared-resource",
    summary: "A container asks for a resource type that the cluster does not declare.",
    explanation: "The ResourceManager drops a type that is not in yarn.resource-types, and grants the rest.",
    upstream: "Hadoop 3.5 ResourcePBImpl",
    bad: Example::of("resource-sizing", r#"{"resources": {"memory": 8192, "vCores": 1, "yarn.io/gpu": 1}}"#),
    good: Example::of("resource-sizing", r#"{"numAllocations": 2, "resources": {"memory": 8192, "vCores": 1}}"#),
};

/// The context's `settings`, which a `Setup` borrows from.
pub(crate) struct OpenedSettings<'c> {
    opened: Option<SettingsFiles<'c>>,
    is_given: bool,
    is_readable: bool,
}

impl OpenedSettings<'_> {
    pub fn read(&self, cx: &mut Checker) -> Setup<'_> {
        let errors = cx.errors();
        let settings = self.opened.as_ref().map(|opened| Settings::read(opened.maps(), cx)).unwrap_or_default();
        settings.warn_of_vendor_limits(cx);
        // Another scheduler has other rules for its limits, so the defaults stand in.
        let defaults = Settings::default();
        let limits = Limits::read(cx, if settings.other_scheduler().is_some() { &defaults } else { &settings });
        let is_known = self.is_readable && !settings.is_partial() && !limits.is_calculator_foreign;
        let is_sound = is_known && cx.errors() == errors;
        Setup { settings, limits, binds: self.is_given && is_sound, is_sound }
    }
}

pub(crate) struct Setup<'a> {
    pub settings: Settings<'a>,
    pub limits: Limits,
    /// False when the limits are only Hadoop's defaults, or cannot be relied on. They then only warn.
    pub binds: bool,
    /// False if the settings cannot be read in full, or would stop the ResourceManager.
    pub is_sound: bool,
}

impl Setup<'_> {
    pub fn open<'c>(reader: &ContextText, cx: &mut Checker<'c>) -> OpenedSettings<'c> {
        let (errors, is_given) = (cx.errors(), cx.context("settings").is_some());
        if !is_given {
            cx.skip("settings");
        }
        let opened = SettingsFiles::open(reader, cx);
        OpenedSettings { is_readable: opened.is_some() == is_given && cx.errors() == errors, opened, is_given }
    }

    /// Follows the value of a limit in a message.
    pub fn by_default(&self) -> &'static str {
        if self.binds { "" } else { " by default" }
    }

    /// Reports a problem on a key, and offers the value that mends it.
    pub fn ask_for(&self, key: &str, value: &str, problem: Problem, cx: &mut Checker) {
        let fix = self.settings.set(key, value).offered(format!("Set it to {value}"));
        self.settings.report_at(cx, key, problem.fix(fix));
    }

    /// Warns of each type in a resource that the settings do not declare.
    pub fn warn_of_undeclared_types(&self, resource: &Resource, node: Node, cx: &mut Checker) {
        if self.declares(resource) {
            return;
        }
        for entry in node.children().filter(|entry| self.drops(entry.key(), resource.other(entry.key()))) {
            let name = Quoted(entry.key());
            let message = format!("The resource type {name} is dropped unless yarn.resource-types declares it.");
            let help = "Declare it, with the dominant calculator.";
            cx.report(entry, UNDECLARED_TYPE.problem(Effect::Changes, message, help));
        }
    }

    /// Whether the ResourceManager knows every type that this resource has any of.
    pub fn declares(&self, resource: &Resource) -> bool {
        !resource.others().any(|(name, amount)| self.drops(name, amount))
    }

    fn drops(&self, name: &str, amount: i64) -> bool {
        amount != 0 && self.limits.slot(name).is_none()
    }
}

/// The name of a slot in a `resource`.
pub(crate) fn field_name(limits: &Limits, slot: usize) -> &str {
    match slot {
        0 => "memory",
        1 => "vCores",
        _ => limits.types.get(slot).map_or("", |custom| &custom.name),
    }
}

/// The setting that holds the maximum allocation of a slot.
pub(crate) fn maximum_key(limits: &Limits, slot: usize) -> String {
    match slot {
        0 => MAXIMUM_MEMORY.into(),
        1 => MAXIMUM_VCORES.into(),
        _ => format!("yarn.resource-types.{}.maximum-allocation", field_name(limits, slot)),
    }
}
