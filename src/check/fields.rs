//! Reads the fields of a record, and reports those that are unknown or missing.

use super::{Checker, Mode};
use crate::report::spelling::{closest, is_respelling};
use crate::report::wording::{Named, listing};
use crate::report::{Effect, Example, Rule};
use crate::tape::{Node, Tag};

pub const UNKNOWN_KEY: Rule = Rule {
    id: "input/unknown-key",
    summary: "A record has a field that its kind does not.",
    explanation: "A misspelt field would otherwise be left at its default without a word.",
    upstream: "",
    bad: Example::of("resource", r#"{"memory": 1024, "vcores": 1}"#),
    good: Example::of("resource", r#"{"memory": 1024, "vCores": 1}"#),
};

pub const MISSING: Rule = Rule {
    id: "input/missing",
    summary: "A field that has no default is left out.",
    explanation: "The record cannot be built without it.",
    upstream: "",
    bad: Example::of("resource", r#"{"memory": 1024}"#),
    good: Example::of("resource", r#"{"memory": 1024, "vCores": 1}"#),
};

/// The fields of a record.
pub struct Shape<const N: usize> {
    /// What it is called, with its article: `a reservation request`.
    pub noun: &'static str,
    pub names: [&'static str; N],
}

/// The node of each field, in the order of its shape.
pub type Fields<'a, const N: usize> = [Option<Node<'a>>; N];

/// A field unless it is null.
pub fn present(field: Option<Node>) -> Option<Node> {
    field.filter(|node| !node.is(Tag::Null))
}

impl Checker<'_> {
    /// The fields of a map. A misspelt key is reported and then stands for the field that was meant.
    #[inline(always)]
    pub fn fields<'n, const N: usize>(&mut self, node: Node<'n>, shape: &'static Shape<N>) -> Option<Fields<'n, N>> {
        let mut fields = [None; N];
        if self.gather(node, &shape.names, &mut fields)? {
            self.reject_others(node, shape.noun, &shape.names, &mut fields);
        }
        Some(fields)
    }

    /// Puts each entry of a map in the slot of its name, and tells whether any has none.
    #[inline(always)]
    pub fn gather<'n>(
        &mut self,
        node: Node<'n>,
        names: &'static [&'static str],
        slots: &mut [Option<Node<'n>>],
    ) -> Option<bool> {
        if !node.is(Tag::Map) {
            self.wrong_type(node, "an object");
            return None;
        }
        let (is_form, mut others) = (self.is_form(node), false);
        for child in node.children() {
            match child.key_among(names).and_then(|slot| slots.get_mut(slot)) {
                _ if is_form && self.is_blank(child) => {}
                Some(slot) => *slot = Some(child),
                None => others = true,
            }
        }
        Some(others)
    }

    /// A field that must be there.
    #[inline(always)]
    pub fn required<'n>(&mut self, map: Node, field: Option<Node<'n>>, name: &str) -> Option<Node<'n>> {
        let field = present(field);
        if field.is_none() {
            self.missing(map, name);
        }
        field
    }

    #[inline(always)]
    pub fn required_int(&mut self, map: Node, field: Option<Node>, name: &str) -> Option<i32> {
        let field = self.required(map, field, name)?;
        self.int(field)
    }

    /// True for a plain value in form mode.
    pub fn is_form(&self, node: Node) -> bool {
        matches!(self.mode, Mode::Form(_)) && node.text().is_none()
    }

    /// True for a form's field that was left empty.
    pub fn is_blank(&self, node: Node) -> bool {
        self.is_form(node) && node.as_str().is_some_and(|text| text.trim().is_empty())
    }

    /// True for the form itself, which may have fields of its own.
    pub fn is_whole_form(&self, node: Node) -> bool {
        self.is_form(node) && node.parent().is_none()
    }

    /// Reports a key as a slip for `meant`.
    pub fn misspelt(&mut self, entry: Node, noun: &str, meant: &str) {
        let message = format!("{} is not a field of {noun}.", Named(entry.key()));
        let fix = entry.rename(meant).titled(format!("Rename to {meant}"), is_respelling(entry.key(), meant));
        self.report_key(
            entry,
            UNKNOWN_KEY.problem(Effect::Rejects, message, format!("Did you mean {meant}?")).fix(fix),
        );
    }

    /// A long list tends to repeat one slip, so the last answer is kept.
    fn closest_field(&mut self, key: &str, names: &'static [&'static str]) -> Option<usize> {
        if self.last_slip.0 != key || !std::ptr::eq(self.last_slip.1, names) {
            let meant = closest(key, names.iter().copied());
            let meant = names.iter().position(|&name| Some(name) == meant);
            self.last_slip = (key.to_owned(), names, meant);
        }
        self.last_slip.2
    }

    #[cold]
    fn missing(&mut self, map: Node, name: &str) {
        let help = if self.is_form(map) { "Fill it in." } else { "Add it; it has no default." };
        self.report_field(map, name, MISSING.problem(Effect::Rejects, format!("{name} is missing."), help));
    }

    #[cold]
    fn reject_others<'n>(
        &mut self,
        map: Node<'n>,
        noun: &str,
        names: &'static [&'static str],
        slots: &mut [Option<Node<'n>>],
    ) {
        if self.is_whole_form(map) {
            return;
        }
        for entry in map.children() {
            if entry.key_among(names).is_some() || self.is_blank(entry) {
                continue;
            }
            let meant =
                self.closest_field(entry.key(), names).and_then(|slot| names.get(slot).zip(slots.get_mut(slot)));
            if let Some((name, slot @ None)) = meant {
                *slot = Some(entry);
                self.misspelt(entry, noun, name);
                continue;
            }
            let key = Named(entry.key());
            let message = format!("{key} is not a field of {noun}.");
            let problem =
                UNKNOWN_KEY.problem(Effect::Rejects, message, format!("Its fields are {}.", listing(names, "and")));
            self.report_key(entry, problem.fix(entry.remove().offered(format!("Remove {key}"))));
        }
    }
}
