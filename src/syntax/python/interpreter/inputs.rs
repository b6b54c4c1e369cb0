//! Keeps the list of a run's inputs, and lets an invocation's `values` stand in for them and for unknown values.

use super::Interpreter;
use crate::report::Value;
use crate::syntax::python::objects::{Content, Input, InputKind, Inputs, Object};
use crate::syntax::python::source::Place;
use ruff_python_ast::Expr;
use rustc_hash::FxHashMap;

/// A longer string is prose, and no setting.
const LONGEST_SETTING: usize = 64;
/// How deep in a dict of settings a literal still gets a name.
const DEEPEST_SETTING: usize = 4;

#[derive(Default)]
pub struct Registry {
    pub all: Vec<Input>,
    ids: FxHashMap<(InputKind, String), usize>,
}

impl Registry {
    pub fn note_steering(&mut self, inputs: &Inputs) {
        for &id in inputs.ids() {
            if let Some(input) = self.all.get_mut(id) {
                input.steers = true;
            }
        }
    }

    /// The input of this kind and name, which is added if it is new.
    fn id(&mut self, kind: InputKind, name: &str, value: &Object, is_default: bool) -> usize {
        *self.ids.entry((kind, name.to_owned())).or_insert_with(|| {
            let (place, value) = (value.place(), value.to_value());
            self.all.push(Input { kind, name: name.to_owned(), place, value, is_default, steers: false });
            self.all.len() - 1
        })
    }
}

impl<'p> Interpreter<'p> {
    pub(super) fn given(&self, name: &str) -> Option<&'p Value> {
        self.invocation.values.iter().rfind(|(given, _)| given == name).map(|(_, value)| value)
    }

    /// What `values` has under a name, with a word read as the number or truth that it spells.
    pub(super) fn given_object(&mut self, name: &str, place: Place) -> Option<Object> {
        Some(match self.given(name)? {
            Value::String(word) => Object::new(Content::guessed(word), place),
            other => self.object_of(other, place),
        })
    }

    /// The value that was supplied for an unknown one.
    pub(super) fn supplied(&mut self, name: &str, place: Place) -> Option<Object> {
        let value = self.given_object(name, place)?;
        Some(self.as_input(InputKind::Constant, name, value, false))
    }

    /// A value, as that of an input.
    pub(super) fn as_input(&mut self, kind: InputKind, name: &str, value: Object, is_default: bool) -> Object {
        let id = self.inputs.id(kind, name, &value, is_default);
        value.resting_on(&Inputs::only(id))
    }

    /// Evaluates what a name is set to. A literal there is a constant, and so is each in a dict of settings.
    pub(super) fn setting(&mut self, prefix: &str, name: &str, expression: &'p Expr) -> super::Evaluated {
        let value = self.evaluate(expression)?;
        let is_literal = expression.is_literal_expr() || expression.is_unary_op_expr() || expression.is_dict_expr();
        Ok(if is_literal { self.constant(&[prefix, name].concat(), value, 0) } else { value })
    }

    /// Makes a literal an input of this name, which `values` may replace.
    pub fn constant(&mut self, name: &str, value: Object, depth: usize) -> Object {
        match value.content() {
            _ if value.site().computed => return value,
            Content::Bool(_) | Content::Int(_) | Content::Float(_) => {}
            Content::Str(text) if text.len() <= LONGEST_SETTING => {}
            Content::Dict(table) if depth < DEEPEST_SETTING && !value.site().used_elsewhere => {
                for (key, entry) in table.entries().into_iter().filter(|(_, entry)| is_inside(entry, &value)) {
                    let Some(word) = key.as_str().filter(|word| word.len() <= LONGEST_SETTING) else { continue };
                    let entry = self.constant(&format!("{name}[\"{word}\"]"), entry, depth + 1);
                    self.heap.write(table, key.clone(), Some(entry), super::heap::SlotRole::Entry);
                }
                return value;
            }
            _ => return value,
        }
        // Only the first literal that a name is set to can be told by that name.
        let id = self.inputs.ids.get(&(InputKind::Constant, name.to_owned()));
        if id.and_then(|&id| self.input(id)).is_some_and(|first| first.place != value.place()) {
            return value;
        }
        match self.given_object(name, value.place()) {
            Some(given) => self.as_input(InputKind::Constant, name, given, false),
            None => self.as_input(InputKind::Constant, name, value, true),
        }
    }
}

fn is_inside(inner: &Object, outer: &Object) -> bool {
    let (inner, outer) = (inner.place(), outer.place());
    inner.file == outer.file && outer.span.start <= inner.span.start && inner.span.end <= outer.span.end
}
