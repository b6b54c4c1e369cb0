//! The rules for one bundle, and those for a quantity that calls share with it.

use super::Reader;
use super::api::python;
use super::entries::Entry;
use crate::check::Checker;
use crate::ray::model::bundle::{Bundle, UnsortedBundle, is_built_in};
use crate::ray::model::context::Api;
use crate::ray::model::quantity::{MOST_ON_A_NODE, amount, is_device, quantity};
use crate::ray::model::words::Worded;
use crate::report::wording::Named;
use crate::report::{Effect, Example, Rule};
use crate::tape::Node;
use std::fmt::{self, Display, Formatter};

const ONE_CPU: Example = Example::of("bundle", r#"{"CPU": 1}"#);

pub const BUNDLE_QUANTITY: Rule = Rule {
    id: "ray/bundle-quantity",
    summary: "A bundle asks for 0, or for a negative quantity.",
    explanation: "Java refuses a quantity that is not above 0. Python drops a 0 and takes a negative one, which \
        corrupts the node's accounts and can crash it.",
    upstream: "Ray 2.61, PlacementGroupCreationOptions.java and util/placement_group.py",
    bad: Example::of("bundle", r#"{"CPU": 1, "GPU": 0}"#),
    good: ONE_CPU,
};

pub const BEYOND_ANY_NODE: Rule = Rule {
    id: "ray/beyond-any-node",
    summary: "A quantity is NaN, infinite, or more than a node may declare.",
    explanation: "A node has at most 1e14 of anything. Ray accepts a request for more and leaves it pending.",
    upstream: "Ray 2.61, resource_and_label_spec.py",
    bad: Example::of("bundle", r#"{"CPU": 1e15}"#),
    good: ONE_CPU,
};

pub const EMPTY_BUNDLE: Rule = Rule {
    id: "ray/empty-bundle",
    summary: "A bundle asks for nothing.",
    explanation: "Python refuses a bundle that is empty or all 0. Java places an empty one, which reserves nothing.",
    upstream: "Ray 2.61, PlacementGroupCreationOptions.java and util/placement_group.py",
    bad: Example::of("bundle", "{}"),
    good: ONE_CPU,
};

pub const DEVICE_FRACTION: Rule = Rule {
    id: "ray/device-fraction",
    summary: "A quantity of devices is above 1 and not whole.",
    explanation: "A request takes whole GPUs, or a part of one GPU, never both. The same goes for TPU, NPU, HPU, MLU, \
        RBLN, FURIOSA, TTNPU, MBLT and neuron_cores.",
    upstream: "Ray 2.61, ray_config_def.h",
    bad: Example::of("bundle", r#"{"GPU": 1.5}"#),
    good: Example::of("bundle", r#"{"GPU": 0.5}"#),
};

pub const RESERVED_NAME: Rule = Rule {
    id: "ray/reserved-name",
    summary: "A resource is named `bundle`, or has no name.",
    explanation: "Ray keeps `bundle` for its own accounts. An empty name aborts the process that submits it.",
    upstream: "Ray 2.61, core_worker.cc",
    bad: Example::of("bundle", r#"{"bundle": 1}"#),
    good: ONE_CPU,
};

pub const PRECISION: Rule = Rule {
    id: "ray/precision",
    summary: "Ray cuts a quantity short.",
    explanation: "It multiplies by 10,000 in floating point and drops the fraction. So 0.00009 becomes nothing, and \
        even 0.57 becomes 0.5699.",
    upstream: "Ray 2.61, fixed_point.h",
    bad: Example::of("bundle", r#"{"CPU": 0.57}"#),
    good: Example::of("bundle", r#"{"CPU": 0.5}"#),
};

pub const OBJECT_STORE_MEMORY: Rule = Rule {
    id: "ray/object-store-memory",
    summary: "A request names object store memory.",
    explanation: "That sets none aside, and Python deprecates it.",
    upstream: "Ray 2.61, util/placement_group.py",
    bad: python("bundle", r#"{"CPU": 1, "object_store_memory": 1e9}"#),
    good: ONE_CPU,
};

/// `Bundle 3`, or `This bundle` if it is in no list.
struct Subject<'a>(Node<'a>);

impl Display for Subject<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self.0.position() {
            Some(index) => write!(out, "Bundle {index}"),
            None => out.write_str("This bundle"),
        }
    }
}

impl Reader<'_> {
    /// It allocates only for a custom resource or a problem, since a list may have a million bundles.
    pub fn bundle(&mut self, node: Node, cx: &mut Checker) -> Option<Bundle> {
        let (mut quantities, mut readable, mut asks) = (UnsortedBundle::default(), true, false);
        Entry::each(node, cx, |entry, cx| match self.number(&entry, cx) {
            Some(asked) => {
                quantities.push(entry.name, asked);
                asks |= asked != 0.0;
                self.check_in_bundle(&entry, asked, node, cx);
            }
            None => readable = false,
        })?;
        let bundle = readable.then(|| quantities.sorted())?;
        if !asks && (self.api == Api::Python || bundle.is_empty()) {
            self.report_empty(node, cx);
        }
        Some(bundle)
    }

    /// Python takes `True` and `False` for numbers.
    pub(super) fn number(&self, entry: &Entry, cx: &mut Checker) -> Option<f64> {
        match entry.quantity.as_bool() {
            Some(flag) if self.api == Api::Python => Some(flag.into()),
            _ => entry.number(cx),
        }
    }

    fn check_in_bundle(&mut self, entry: &Entry, asked: f64, bundle: Node, cx: &mut Checker) {
        let is_too_low = match self.api {
            Api::Java => asked <= 0.0 || asked.is_nan(),
            Api::Python => asked < 0.0 && asked.is_finite(),
        };
        if is_too_low {
            self.report_not_positive(entry, asked, bundle, cx);
        } else if entry.name == "bundle" || entry.name.is_empty() && asked != 0.0 {
            self.report_reserved(entry, cx);
        } else if self.check_quantity(entry, asked, cx) {
            self.hung.extend(bundle.position());
        }
    }

    fn report_not_positive(&mut self, entry: &Entry, asked: f64, bundle: Node, cx: &mut Checker) {
        let (effect, reason) = match self.api {
            Api::Java => (Effect::Rejects, "and Ray's Java API needs more than 0"),
            Api::Python => (Effect::Crashes, "which corrupts a node's accounts and can crash it"),
        };
        let name = Named(entry.name);
        let message = format!("{} asks for {}, {reason}.", Subject(bundle), Worded(entry.name, asked));
        let problem = if bundle.len() > 1 {
            let asks_for_nothing = asked == 0.0 && !entry.quantity.site().computed;
            let fix = entry.whole().remove().titled(format!("Remove {name}"), asks_for_nothing);
            BUNDLE_QUANTITY.problem(effect, message, format!("Remove {name} from this bundle.")).fix(fix)
        } else {
            BUNDLE_QUANTITY.problem(effect, message, "Ask for more than 0.")
        };
        self.report(entry.quantity, problem, cx);
    }

    fn report_empty(&mut self, node: Node, cx: &mut Checker) {
        let (effect, reason) = match self.api {
            Api::Python => (Effect::Rejects, "which Ray's Python API refuses"),
            Api::Java => (Effect::None, "so Ray places it and reserves nothing"),
        };
        let spare = node.parent().is_some_and(|list| list.len() > 1 && list.key() == "bundles");
        let fix = if spare { node.remove().offered("Remove this bundle") } else { None };
        let message = format!("{} asks for nothing, {reason}.", Subject(node));
        self.report(node, EMPTY_BUNDLE.problem(effect, message, "Give it a resource, or remove it.").fix(fix), cx);
    }

    pub(super) fn report_reserved(&mut self, entry: &Entry, cx: &mut Checker) {
        let (effect, message) = match entry.name {
            "" => (Effect::Crashes, "A resource with no name aborts the process that submits it."),
            _ => (Effect::Rejects, "Ray keeps the resource name bundle for itself."),
        };
        self.refused = true;
        let problem = RESERVED_NAME.problem(effect, message, "Give the resource another name.");
        entry.report_name(problem.fix(entry.removal()), cx);
    }

    /// The rules for any quantity that the API has let through. Tells whether it reported that the request waits.
    pub(super) fn check_quantity(&mut self, entry: &Entry, asked: f64, cx: &mut Checker) -> bool {
        let (name, node, held) = (entry.name, entry.quantity, amount(asked));
        let written = Worded(name, asked);
        if !(0.0..=MOST_ON_A_NODE).contains(&asked) {
            let message = format!("No node can have {written}, so Ray waits for ever.");
            cx.report(node, BEYOND_ANY_NODE.problem(Effect::Hangs, message, "Ask for a number from 0.0001 to 1e14."));
            return true;
        }
        let is_whole = asked.fract() == 0.0;
        if !is_whole && asked > 1.0 && is_device(name) {
            let message = format!("Ray gives whole devices or a part of one, so it refuses {written}.");
            let problem = DEVICE_FRACTION.problem(Effect::Rejects, message, "Ask for a whole number.");
            self.report(node, problem.fix(entry.change_to(asked.ceil())), cx);
        } else if self.api == Api::Python && name == "object_store_memory" {
            let message = "Asking for object_store_memory sets none aside, and Ray deprecates it.";
            let problem =
                OBJECT_STORE_MEMORY.problem(Effect::Changes, message, "Remove it; Ray spills objects to disk.");
            cx.report(node, problem.fix(entry.removal()));
        } else if !is_whole && quantity(held) != asked && asked < 1e9 {
            let message = format!(
                "Ray keeps four decimals and cuts the rest, so {written} becomes {}.",
                Worded(name, quantity(held))
            );
            let help = "Use a quantity that survives the cut, such as 0.25, 0.5 or 0.001.";
            cx.report(node, PRECISION.problem(Effect::Changes, message, help));
        }
        held > 0 && !is_built_in(name) && self.check_name(entry, cx)
    }
}
