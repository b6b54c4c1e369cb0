//! The resources in a map, or in a form's rows of `{ name, quantity }`, with the places where they are written.

use super::quantity::is_bytes;
use crate::check::{Change, Checker, Shape, Unit, present};
use crate::report::wording::named;
use crate::report::{Effect, Example, Problem, Rule};
use crate::support::Interner;
use crate::syntax::{Node, Tag};

const ROW: Shape<2> = Shape { noun: "a resource row", names: ["name", "quantity"] };

pub(super) const REPEATED_RESOURCE: Rule = Rule {
    id: "ray/repeated-resource",
    summary: "A resource is given twice.",
    explanation: "Only the last quantity counts; the two are not added. In a form that is two rows with one name, and \
        in Python an `accelerator_type` that `resources` also names.",
    upstream: "",
    bad: Example::of("call-options", r#"{"resources": {"accelerator_type:A100": 1}, "acceleratorType": "A100"}"#)
        .given(r#"{"api": "python"}"#),
    good: Example::of("call-options", r#"{"acceleratorType": "A100"}"#).given(r#"{"api": "python"}"#),
};

pub(super) fn repeated(name: &str) -> Problem {
    let message = format!("{} is given twice, and only the last quantity counts.", named(name));
    REPEATED_RESOURCE.problem(Effect::Changes, message, "Give it once.")
}

#[derive(Clone, Copy)]
pub(super) struct Entry<'n> {
    pub name: &'n str,
    pub quantity: Node<'n>,
    /// The row and its name, in a form.
    row: Option<(Node<'n>, Node<'n>)>,
}

impl<'n> Entry<'n> {
    /// The entries that are filled in, or `None` after reporting why some cannot be read.
    pub fn all(node: Node<'n>, cx: &mut Checker) -> Option<Vec<Self>> {
        if !(node.is(Tag::List) && cx.is_form(node)) {
            return Some(cx.map(node)?.filter(|child| !cx.is_blank(*child)).map(Self::keyed).collect());
        }
        let (mut entries, mut names, mut readable) = (vec![], Interner::default(), true);
        for row in node.children() {
            match cx.fields(row, &ROW).map(|[name, quantity]| (name, present(quantity))) {
                Some((_, None)) => {}
                Some((name, Some(quantity))) => {
                    let label = cx.required(row, name, "name");
                    let Some((label, name)) = label.and_then(|label| Some((label, cx.string(label)?.trim()))) else {
                        readable = false;
                        continue;
                    };
                    let known = names.len();
                    if names.intern(name) < known {
                        cx.report(label, repeated(name));
                    }
                    entries.push(Self { name, quantity, row: Some((row, label)) });
                }
                None => readable = false,
            }
        }
        readable.then_some(entries)
    }

    /// The entry with this name, among ones that have been read already.
    pub fn find(node: Node<'n>, name: &str, cx: &Checker) -> Option<Self> {
        Self::all(node, &mut cx.aside())?.into_iter().rfind(|entry| entry.name == name)
    }

    /// Sets a quantity, whether or not the resource is there.
    pub fn put(node: Node, name: &str, quantity: f64, cx: &Checker) -> Change {
        match Entry::find(node, name, cx) {
            Some(entry) => entry.quantity.set(quantity),
            None if node.is(Tag::List) => node
                .insert(node.len(), crate::report::Value::map([("name", name.into()), ("quantity", quantity.into())])),
            None => node.put(name, quantity),
        }
    }

    fn keyed(quantity: Node<'n>) -> Self {
        Self { name: quantity.key(), quantity, row: None }
    }

    pub fn number(&self, cx: &mut Checker) -> Option<f64> {
        cx.number(self.quantity, if is_bytes(self.name) { Unit::Bytes } else { Unit::Count })
    }

    pub fn report_name(&self, problem: Problem, cx: &mut Checker) {
        match self.row {
            Some((_, label)) => cx.report(label, problem),
            None => cx.report_key(self.quantity, problem),
        }
    }

    pub fn rename(&self, to: &str) -> Change {
        self.row.map_or_else(|| self.quantity.rename(to), |(_, label)| label.set(to))
    }

    pub fn remove(&self) -> Change {
        self.row.map_or(self.quantity, |(row, _)| row).remove()
    }
}
