//! The rules for what a call asks for.

use super::Reader;
use super::api::{not_an_option, python};
use super::entries::{Entry, repeated};
use crate::check::Checker;
use crate::ray::model::bundle::{Bundle, is_built_in};
use crate::ray::model::call::Target;
use crate::ray::model::context::Api;
use crate::ray::model::keywords;
use crate::ray::model::nodes::ACCELERATOR;
use crate::ray::model::quantity::{MARKER_SHARE, amount};
use crate::ray::model::words::Worded;
use crate::report::{Effect, Example, Fix, Problem, Rule};
use crate::tape::{Node, Tag};

/// Devices of which Python gives a call no fraction.
const INDIVISIBLE: [&str; 6] = ["HPU", "neuron_cores", "RBLN", "FURIOSA", "TTNPU", "MBLT"];

pub const CALL_QUANTITY: Rule = Rule {
    id: "ray/call-quantity",
    summary: "A call asks for a quantity that its API refuses.",
    explanation: "Neither API takes a negative or infinite one. Java takes no fraction above 1, of any resource. Python \
        takes nothing between 0 and 0.0001, only 1, 2, 4 or 8 TPUs, and no fraction of some other devices.",
    upstream: "Ray 2.61, BaseTaskOptions.java and ray_option_utils.py",
    bad: Example::of("call-options", r#"{"resources": {"CPU": 1.5}}"#),
    good: Example::of("call-options", r#"{"resources": {"CPU": 2}}"#),
};

pub const BUILT_IN_AS_CUSTOM: Rule = Rule {
    id: "ray/built-in-as-custom",
    summary: "Python's `resources=` names a built-in resource.",
    explanation: "CPU, GPU, memory and object store memory each have a keyword of their own, and Python refuses them here.",
    upstream: "Ray 2.61, ray_option_utils.py",
    bad: python("call-options", r#"{"customResources": {"CPU": 1}}"#),
    good: python("call-options", r#"{"resources": {"CPU": 1}}"#),
};

impl Reader<'_> {
    /// Reads a map of quantities into `read`, and tells whether one is already said to wait for ever.
    pub(super) fn call_resources(
        &mut self,
        node: Node,
        target: Target,
        read: &mut Bundle,
        cx: &mut Checker,
    ) -> Option<bool> {
        let (call, mut found, mut readable, mut hung) = (node.parent()?, Vec::new(), true, false);
        Entry::each(node, cx, |entry, cx| {
            let has_keyword = self.api == Api::Python && is_built_in(entry.name);
            if has_keyword && node.key() == "customResources" {
                self.built_in_as_custom(&entry, call, cx);
            } else if has_keyword && entry.quantity.is(Tag::Null) {
                // None overrides a task's default of one CPU, and otherwise asks for nothing.
                if entry.name == "CPU" && target == Target::Task {
                    found.push(("CPU", 0.0));
                }
                return;
            }
            let Some(asked) = self.number(&entry, cx) else {
                readable = false;
                return;
            };
            if let Some(problem) = self.refusal(&entry, asked, target) {
                self.report(entry.quantity, problem, cx);
            } else if entry.name.is_empty() && asked != 0.0 || entry.name == "bundle" && self.api == Api::Python {
                self.report_reserved(&entry, cx);
            } else {
                hung |= self.check_quantity(&entry, asked, cx);
            }
            found.push((entry.name, if has_keyword && entry.name == "memory" { asked.trunc() } else { asked }));
        })?;
        read.extend(found);
        readable.then_some(hung)
    }

    fn refusal(&self, entry: &Entry, asked: f64, target: Target) -> Option<Problem> {
        let name = entry.name;
        let (reason, nearest) = match self.api {
            _ if asked < 0.0 => ("a quantity cannot be negative", None),
            _ if asked.is_infinite() => ("a quantity must be finite", None),
            Api::Java if asked > 1.0 && asked.fract() != 0.0 => {
                ("Java takes only whole numbers above 1", Some(asked.ceil()))
            }
            Api::Java => return None,
            Api::Python if name == "object_store_memory" && target == Target::Task => {
                return Some(not_an_option(entry.quantity, "a Python task", "Remove it; Ray spills objects to disk."));
            }
            Api::Python if asked.is_nan() => ("a quantity must be a number", None),
            Api::Python if asked > 0.0 && amount(asked) == 0 => {
                ("Python takes nothing between 0 and 0.0001", Some(0.0001))
            }
            Api::Python if name == "TPU" && ![1.0, 2.0, 4.0, 8.0].contains(&asked) => {
                ("Python takes 1, 2, 4 or 8", None)
            }
            Api::Python if asked.fract() != 0.0 && (INDIVISIBLE.contains(&name) || name == "object_store_memory") => {
                ("Python takes no fraction of it", Some(asked.ceil()))
            }
            Api::Python => return None,
        };
        let message = format!("The {} asks for {}, but {reason}.", target.noun(), Worded(name, asked));
        let fix = nearest.map_or_else(|| entry.removal(), |nearest| entry.change_to(nearest));
        Some(CALL_QUANTITY.problem(Effect::Rejects, message, "Correct it, or remove it.").fix(fix))
    }

    fn built_in_as_custom(&mut self, entry: &Entry, call: Node, cx: &mut Checker) {
        self.refused = true;
        let keyword = keywords::RESOURCES.keyword_of(entry.name).unwrap_or(entry.name);
        let message = format!("Python refuses {} inside resources.", entry.name);
        let problem = BUILT_IN_AS_CUSTOM.problem(Effect::Rejects, message, format!("Use {keyword}= instead."));
        entry.report_name(problem.fix(move_to_keyword(entry, call, keyword)), cx);
    }
}

/// In a text, the quantity moves as it is written. Only inside the call itself is it sure to mean the same there.
fn move_to_keyword(entry: &Entry, call: Node, keyword: &str) -> Option<Fix> {
    let resources = call.get("resources").filter(|resources| resources.get(entry.name).is_none())?;
    let (site, call) = (entry.quantity.site(), call.site().value);
    let is_in_call = call.start <= site.entry.start && site.entry.end <= call.end;
    if site.computed && !is_in_call {
        return None;
    }
    let moved = resources.put(entry.name, entry.quantity.as_number()?).and(entry.whole().remove());
    moved.titled(format!("Use {keyword}"), is_in_call)
}

/// Python's `accelerator_type` asks for a sliver of the resource that marks such nodes.
pub fn read_accelerator(node: Node, read: &mut Bundle, cx: &mut Checker) -> Option<()> {
    let name = format!("{ACCELERATOR}{}", cx.string(node)?);
    if read.get(&name).is_some() {
        cx.report(node, repeated(&name));
    }
    read.set(&name, MARKER_SHARE);
    Some(())
}
