//! The resources in a map, or in a form's rows of `{ name, quantity }`, with the places where they are written.

use crate::check::{Change, Checker, Shape, Unit};
use crate::ray::model::quantity::is_bytes;
use crate::ray::model::words::Worded;
use crate::report::wording::Named;
use crate::report::{Effect, Example, Fix, Problem, Rule, Value};
use crate::tape::{Node, Tag};
use rustc_hash::FxHashSet;

const ROW: Shape<2> = Shape { noun: "a resource row", names: ["name", "quantity"] };

pub const REPEATED_RESOURCE: Rule = Rule {
    id: "ray/repeated-resource",
    summary: "A resource is given twice.",
    explanation: "Only the last quantity counts; the two are not added. In a form that is two rows with one name, and \
        in Python an `accelerator_type` that `resources` also names.",
    upstream: "",
    bad: Example::of("call-options", r#"{"resources": {"accelerator_type:A100": 1}, "acceleratorType": "A100"}"#)
        .given(r#"{"api": "python"}"#),
    good: Example::of("call-options", r#"{"acceleratorType": "A100"}"#).given(r#"{"api": "python"}"#),
};

pub fn repeated(name: &str) -> Problem {
    let message = format!("{} is given twice, and only the last quantity counts.", Named(name));
    REPEATED_RESOURCE.problem(Effect::Changes, message, "Give it once.")
}

/// A resource with its quantity.
#[derive(Clone, Copy)]
pub struct Entry<'n> {
    pub name: &'n str,
    pub quantity: Node<'n>,
    /// The cell that holds its name, in a form's row.
    label: Option<Node<'n>>,
}

impl<'n> Entry<'n> {
    /// Visits the entries that are filled in. It gives `None` after reporting why some cannot be read.
    pub fn each(node: Node<'n>, cx: &mut Checker, mut visit: impl FnMut(Self, &mut Checker)) -> Option<()> {
        if node.is(Tag::List) && cx.is_form(node) {
            return Self::each_row(node, cx, visit);
        }
        for quantity in cx.map(node)? {
            let name = cx.name(quantity, quantity.key())?;
            if !cx.is_blank(quantity) {
                visit(Self { name, quantity, label: None }, cx);
            }
        }
        Some(())
    }

    fn each_row(rows: Node<'n>, cx: &mut Checker, mut visit: impl FnMut(Self, &mut Checker)) -> Option<()> {
        let (mut names, mut readable) = (FxHashSet::default(), true);
        for row in rows.children() {
            let fields = cx.fields(row, &ROW);
            readable &= fields.is_some();
            let Some([label, Some(quantity)]) = fields else { continue };
            let label = cx.required(row, label, "name");
            let (Some(label), Some(name)) = (label, label.and_then(|label| cx.name_in(label))) else {
                readable = false;
                continue;
            };
            if !names.insert(name.trim()) {
                cx.report(label, repeated(name));
            }
            visit(Self { name: name.trim(), quantity, label: Some(label) }, cx);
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
