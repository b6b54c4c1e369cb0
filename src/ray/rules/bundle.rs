//! The rules for one bundle, and those for a quantity that calls share with it.

use super::entries::Entry;
use super::names::{Directory, check_asked};
use crate::check::{Checker, Mend, Sketch, Spot};
use crate::ray::model::bundle::Bundle;
use crate::ray::model::context::{Api, python};
use crate::ray::model::group::is_positive;
use crate::ray::model::nodes::NodeGroup;
use crate::ray::model::quantity::{MOST_ON_A_NODE, amount, is_device, quantity};
use crate::ray::model::words::{Subject, Worded};
use crate::report::wording::Named;
use crate::report::{Effect, Example, Problem, Rule};
use crate::tape::{Node, Tag};

const ONE_CPU: Example = Example::of("bundle", r#"{"CPU": 1}"#);

pub(in crate::ray) const BUNDLE_QUANTITY: Rule = Rule {
    id: "ray/bundle-quantity",
    summary: "A bundle asks for 0, or for a negative quantity.",
    explanation: "Java refuses a quantity that is not above 0. Python drops a 0 and takes a negative one, which \
        corrupts the node's accounts and can crash it.",
    upstream: "Ray 2.61, PlacementGroupCreationOptions.java and util/placement_group.py",
    bad: Example::of("bundle", r#"{"CPU": 1, "GPU": 0}"#),
    good: ONE_CPU,
};

pub(in crate::ray) const BEYOND_ANY_NODE: Rule = Rule {
    id: "ray/beyond-any-node",
    summary: "A quantity is NaN, infinite, or more than a node may declare.",
    explanation: "A node has at most 1e14 of anything. Ray accepts a request for more and leaves it pending.",
    upstream: "Ray 2.61, resource_and_label_spec.py",
    bad: Example::of("bundle", r#"{"CPU": 1e15}"#),
    good: ONE_CPU,
};

pub(in crate::ray) const EMPTY_BUNDLE: Rule = Rule {
    id: "ray/empty-bundle",
    summary: "A bundle asks for nothing.",
    explanation: "Python refuses a bundle that is empty or all 0. Java places an empty one, which reserves nothing.",
    upstream: "Ray 2.61, PlacementGroupCreationOptions.java and util/placement_group.py",
    bad: Example::of("bundle", "{}"),
    good: ONE_CPU,
};

pub(in crate::ray) const DEVICE_FRACTION: Rule = Rule {
    id: "ray/device-fraction",
    summary: "A quantity of devices is above 1 and not whole.",
    explanation: "A request takes whole GPUs, or a part of one GPU, never both. The same goes for TPU, NPU, HPU, MLU, \
        RBLN, FURIOSA, TTNPU, MBLT and neuron_cores.",
    upstream: "Ray 2.61, ray_config_def.h",
    bad: Example::of("bundle", r#"{"GPU": 1.5}"#),
    good: Example::of("bundle", r#"{"GPU": 0.5}"#),
};

pub(in crate::ray) const RESERVED_NAME: Rule = Rule {
    id: "ray/reserved-name",
    summary: "A resource is named `bundle`, or has no name.",
    explanation: "Ray keeps `bundle` for its own accounts. An empty name aborts the process that submits it.",
    upstream: "Ray 2.61, core_worker.cc",
    bad: Example::of("bundle", r#"{"bundle": 1}"#),
    good: ONE_CPU,
};

pub(in crate::ray) const PRECISION: Rule = Rule {
    id: "ray/precision",
    summary: "Ray cuts a quantity short.",
    explanation: "It multiplies by 10,000 in floating point and drops the fraction. So 0.00009 becomes nothing, and \
        even 0.57 becomes 0.5699.",
    upstream: "Ray 2.61, fixed_point.h",
    bad: Example::of("bundle", r#"{"CPU": 0.57}"#),
    good: Example::of("bundle", r#"{"CPU": 0.5}"#),
};

pub(in crate::ray) const OBJECT_STORE_MEMORY: Rule = Rule {
    id: "ray/object-store-memory",
    summary: "A request names object store memory.",
    explanation: "That sets none aside, and Python deprecates it.",
    upstream: "Ray 2.61, util/placement_group.py",
    bad: python("bundle", r#"{"CPU": 1, "object_store_memory": 1e9}"#),
    good: ONE_CPU,
};

/// Reads requests under one API, and keeps track of what its problems leave to be judged.
#[derive(Default)]
pub(in crate::ray) struct Reader<'a> {
    pub api: Api,
    pub nodes: Option<&'a [NodeGroup]>,
    /// Made when it is first needed.
    pub directory: Option<Directory>,
    /// Whether Ray would never get as far as placing the request.
    pub refused: bool,
    /// The bundles, by index, that are already said to wait for ever.
    pub hung: Vec<usize>,
}

/// A bundle while its entries are read.
#[derive(Default)]
struct Draft {
    bundle: Bundle,
    entries: usize,
    unreadable: bool,
    asks: bool,
}

impl Reader<'_> {
    pub fn new(cx: &mut Checker) -> Self {
        Self { api: Api::of(cx), ..Self::default() }
    }

    /// For reading without judging: Python's API has every option, and lets most through.
    pub fn lenient() -> Self {
        Self { api: Api::Python, ..Self::default() }
    }

    pub fn report(&mut self, node: Node, problem: Problem, cx: &mut Checker) {
        self.refused |= matches!(problem.effect, Effect::Rejects | Effect::Crashes);
        cx.report(node, problem);
    }

    pub fn bundles(&mut self, list: Node, cx: &mut Checker) -> Vec<Option<Bundle>> {
        let mut bundles = Vec::with_capacity(list.len());
        for node in list.children() {
            bundles.push(self.bundle(node, cx));
        }
        bundles
    }

    /// Python takes `True` and `False` for numbers.
    pub fn number(&self, entry: &Entry, cx: &mut Checker) -> Option<f64> {
        match entry.quantity.as_number() {
            None if self.api == Api::Python && entry.quantity.is(Tag::Bool) => entry.quantity.as_bool().map(f64::from),
            None => entry.number(cx),
            number => number,
        }
    }
    pub fn bundle(&mut self, node: Node, cx: &mut Checker) -> Option<Bundle> {
        let mut draft = Draft::default();
        Entry::each(node, cx, &mut |entry, cx| self.add(entry, node, &mut draft, cx))?;
        if draft.unreadable {
            return None;
        }
        if !draft.asks && (self.api == Api::Python || draft.entries == 0) {
            self.report_empty(node, cx);
        }
        draft.bundle.settle();
        Some(draft.bundle)
    }
    fn add(&mut self, entry: &Entry, bundle: Node, draft: &mut Draft, cx: &mut Checker) {
        draft.entries += 1;
        let Some(asked) = self.number(entry, cx) else { return draft.unreadable = true };
        draft.bundle.push(entry.slot, entry.name, asked);
        draft.asks |= asked != 0.0;
        if self.api == Api::Java && !is_positive(asked) {
            self.report_quantity(entry, asked, bundle, Effect::Rejects, cx);
        } else if asked < 0.0 && asked.is_finite() {
            self.report_quantity(entry, asked, bundle, Effect::Crashes, cx);
        } else if entry.slot.is_none() && (entry.name == "bundle" || entry.name.is_empty() && asked != 0.0) {
            self.reserved(entry, cx);
        } else if self.check_entry(entry, asked, cx) {
            self.hung.extend(bundle.position());
        }
    }
    fn report_quantity(&mut self, entry: &Entry, asked: f64, bundle: Node, effect: Effect, cx: &mut Checker) {
        let reason = match effect {
            Effect::Rejects => "and Ray's Java API needs more than 0",
            _ => "which corrupts a node's accounts and can crash it",
        };
        let (subject, written, name) = (Subject(bundle.position()), Worded(entry.name, asked), Named(entry.name));
        let (message, title) = (format_args!("{subject} asks for {written}, {reason}."), format_args!("Remove {name}"));
        let (removal, more) = (format_args!("Remove {name} from this bundle."), format_args!("Ask for more than 0."));
        let spare = Some(entry.whole()).filter(|_| bundle.len() > 1);
        let sketch = BUNDLE_QUANTITY.sketch(effect, message, if spare.is_some() { removal } else { more });
        self.refuse(entry, &sketch.fix(spare, Mend::Remove, asked == 0.0, title), cx);
    }
    fn report_fraction(&mut self, entry: &Entry, asked: f64, cx: &mut Checker) {
        let (written, whole) = (Worded(entry.name, asked), Worded(entry.name, asked.ceil()));
        let message = format_args!("Ray gives whole devices or a part of one, so it refuses {written}.");
        let sketch = DEVICE_FRACTION.sketch(Effect::Rejects, message, format_args!("Ask for a whole number."));
        let title = format_args!("Change to {whole}");
        self.refuse(entry, &sketch.fix(Some(entry.quantity), Mend::Set(whole.1), false, title), cx);
    }

    fn refuse(&mut self, entry: &Entry, sketch: &Sketch, cx: &mut Checker) {
        self.refused = true;
        cx.tell(entry.quantity, Spot::Value, sketch);
    }
    fn report_empty(&mut self, node: Node, cx: &mut Checker) {
        let (effect, reason) = match self.api {
            Api::Python => (Effect::Rejects, "which Ray's Python API refuses"),
            Api::Java => (Effect::None, "so Ray places it and reserves nothing"),
        };
        let spare = node.parent().is_some_and(|list| list.len() > 1 && list.key() == "bundles");
        let fix = if spare { node.remove().offered("Remove this bundle") } else { None };
        let message = format!("{} asks for nothing, {reason}.", Subject(node.position()));
        self.report(node, EMPTY_BUNDLE.problem(effect, message, "Give it a resource, or remove it.").fix(fix), cx);
    }

    pub fn reserved(&mut self, entry: &Entry, cx: &mut Checker) {
        let (effect, message) = match entry.name {
            "" => (Effect::Crashes, "A resource with no name aborts the process that submits it."),
            _ => (Effect::Rejects, "Ray keeps the resource name bundle for itself."),
        };
        self.refused = true;
        let problem = RESERVED_NAME.problem(effect, message, "Give the resource another name.");
        entry.report_name(problem.fix(entry.removal()), cx);
    }

    /// The rules for any quantity that the API has let through. Tells whether it reported that the request waits.
    pub fn check_entry(&mut self, entry: &Entry, asked: f64, cx: &mut Checker) -> bool {
        let (name, node, held) = (entry.name, entry.quantity, amount(asked));
        let written = Worded(name, asked);
        if !(0.0..=MOST_ON_A_NODE).contains(&asked) {
            let message = format!("No node can have {written}, so Ray waits for ever.");
            cx.report(node, BEYOND_ANY_NODE.problem(Effect::Hangs, message, "Ask for a number from 0.0001 to 1e14."));
            return true;
        }
        let is_whole = asked.fract() == 0.0;
        if !is_whole && asked > 1.0 && is_device(name) {
            self.report_fraction(entry, asked, cx);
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
        held > 0 && entry.slot.is_none() && check_asked(entry, self, cx)
    }
}
