//! The resources in a map, or in a form's rows of `{ name, quantity }`, with the places where they are written.

use crate::check::{Change, Checker, Shape, Unit};
use crate::ray::model::bundle::{BUILT_IN, slot};
use crate::ray::model::quantity::is_bytes;
use crate::ray::model::words::Worded;
use crate::report::wording::named;
use crate::report::{Effect, Example, Fix, Problem, Rule, Value};
use crate::support::Interner;
use crate::tape::{Node, Tag};

const ROW: Shape<2> = Shape { noun: "a resource row", names: ["name", "quantity"] };

pub(in crate::ray) const REPEATED_RESOURCE: Rule = Rule {
    id: "ray/repeated-resource",
    summary: "A resource is given twice.",
    explanation: "Only the last quantity counts; the two are not added. In a form that is two rows with one name, and \
        in Python an `accelerator_type` that `resources` also names.",
    upstream: "",
    bad: Example::of("call-options", r#"{"resources": {"accelerator_type:A100": 1}, "acceleratorType": "A100"}"#)
        .given(r#"{"api": "python"}"#),
    good: Example::of("call-options", r#"{"acceleratorType": "A100"}"#).given(r#"{"api": "python"}"#),
};

pub(in crate::ray) fn repeated(name: &str) -> Problem {
    let message = format!("{} is given twice, and only the last quantity counts.", named(name));
    REPEATED_RESOURCE.problem(Effect::Changes, message, "Give it once.")
}

#[derive(Clone, Copy)]
pub(in crate::ray) struct Entry<'n> {
    pub name: &'n str,
    /// Its place among the built-in resources.
    pub slot: Option<usize>,
    pub quantity: Node<'n>,
    /// The cell that holds its name, in a form's row.
    label: Option<Node<'n>>,
}

impl<'n> Entry<'n> {
    /// The entries that are filled in, or `None` after reporting why some cannot be read.
    pub fn all(node: Node<'n>, cx: &mut Checker) -> Option<Vec<Self>> {
        let mut entries = vec![];
        Self::each(node, cx, &mut |&entry, _| entries.push(entry)).map(|()| entries)
    }

    /// As `all`, one at a time.
    pub fn each(node: Node<'n>, cx: &mut Checker, take: &mut dyn FnMut(&Self, &mut Checker)) -> Option<()> {
        if node.is(Tag::List) && cx.is_form(node) {
            return Self::each_row(node, cx, take);
        }
        for quantity in cx.map(node)? {
            let slot = quantity.key_among(BUILT_IN);
            let name = match BUILT_IN.get(slot.unwrap_or(usize::MAX)) {
                Some(name) => name,
                None => cx.name(quantity, quantity.key())?,
            };
            if !(quantity.is(Tag::String) && cx.is_blank(quantity)) {
                take(&Self { name, slot, quantity, label: None }, cx);
            }
        }
        Some(())
    }
    fn each_row(node: Node<'n>, cx: &mut Checker, take: &mut dyn FnMut(&Self, &mut Checker)) -> Option<()> {
        let mut readable = true;
        let mut names = Interner::default();
        for row in node.children() {
            let fields = cx.fields(row, &ROW);
            readable &= fields.is_some();
            let Some([label, Some(quantity)]) = fields else { continue };
            let label = cx.required(row, label, "name");
            let (Some(label), Some(name)) = (label, label.and_then(|label| cx.name_in(label))) else {
                readable = false;
                continue;
            };
            let known = names.len();
            if names.intern(name.trim()) < known {
                cx.report(label, repeated(name));
            }
            take(&Self { name: name.trim(), slot: slot(name.trim()), quantity, label: Some(label) }, cx);
        }
        readable.then_some(())
    }

    /// The quantity under this name, among entries that have been read already.
    pub fn find(node: Node<'n>, name: &str) -> Option<Node<'n>> {
        node.get(name).or_else(|| {
            let named = |row: &Node| row.get("name").and_then(Node::as_str).is_some_and(|label| label.trim() == name);
            node.children().filter(named).last()?.get("quantity")
        })
    }

    /// Sets a quantity, whether or not the resource is there.
    pub fn put(node: Node, name: &str, quantity: f64) -> Change {
        match Entry::find(node, name) {
            Some(held) => held.set(quantity),
            None if node.is(Tag::List) => {
                node.insert(node.len(), Value::map([("name", name.into()), ("quantity", quantity.into())]))
            }
            None => node.put(name, quantity),
        }
    }

    pub fn number(&self, cx: &mut Checker) -> Option<f64> {
        cx.number(self.quantity, if is_bytes(self.name) { Unit::Bytes } else { Unit::Count })
    }

    pub fn report_name(&self, problem: Problem, cx: &mut Checker) {
        match self.label {
            Some(label) => cx.report(label, problem),
            None => cx.report_key(self.quantity, problem),
        }
    }

    pub fn rename(&self, to: &str) -> Change {
        self.label.map_or_else(|| self.quantity.rename(to), |label| label.set(to))
    }
    pub fn change_to(&self, quantity: f64) -> Option<Fix> {
        self.quantity.set(quantity).offered(format!("Change to {}", Worded(self.name, quantity)))
    }
    pub fn removal(&self) -> Option<Fix> {
        self.whole().remove().offered("Remove it")
    }

    /// What to remove to be rid of it.
    pub fn whole(&self) -> Node<'n> {
        self.label.and_then(Node::parent).unwrap_or(self.quantity)
    }
}
