//! What a generator or a coroutine reads of the things that are older than itself, and that others may change.

use super::{Evaluated, Interpreter};
use crate::syntax::python::objects::{Key, Object, Premise, Table};
use indexmap::IndexMap;
use ruff_python_ast::Expr;
use rustc_hash::FxBuildHasher;
use std::rc::Rc;

#[derive(Default)]
pub struct Reads {
    /// That of the last store which is older than the innermost generator. It is 0 outside of any.
    last_serial: usize,
    slots: IndexMap<(usize, Key), Rc<Table>, FxBuildHasher>,
    /// The lists and dicts, by their serials.
    containers: IndexMap<usize, Object, FxBuildHasher>,
    /// What the iterators that it goes through have read.
    inherited: Vec<Premise>,
}

impl Reads {
    pub fn after(last_serial: usize) -> Self {
        Self { last_serial, ..Self::default() }
    }

    pub fn note_slot(&mut self, table: &Rc<Table>, name: &str, value: &Object) {
        if table.serial <= self.last_serial && !value.is_unknown() {
            self.slots.entry((table.serial, Key(table.key(name)))).or_insert_with(|| table.clone());
        }
        self.note_contents(value);
    }

    pub fn note_contents(&mut self, value: &Object) {
        if let Some(serial) = value.serial().filter(|&serial| serial <= self.last_serial && value.unknown().is_none()) {
            self.containers.entry(serial).or_insert_with(|| value.clone());
        }
    }

    pub fn inherit(&mut self, premises: &[Premise]) {
        if self.last_serial > 0 {
            self.inherited.extend(premises.iter().map(Premise::at_any_pace));
        }
    }
}

impl<'p> Interpreter<'p> {
    /// What was read, as it is now. Whoever reads a list or dict may look into all that it holds.
    pub(super) fn premises_of(&mut self, mut reads: Reads) -> Evaluated<Vec<Premise>> {
        let mut next = 0;
        while let Some((_, container)) = reads.containers.get_index(next) {
            let values = || Some(container.entries()?.into_iter().map(|(_, value)| value).collect());
            let parts: Vec<_> = container.items().or_else(values).unwrap_or_default();
            self.spend_on_items(parts.len())?;
            parts.iter().for_each(|part| reads.note_contents(part));
            next += 1;
        }
        let slots = reads.slots.into_iter().filter_map(|((_, Key(name)), table)| Premise::of_slot(&table, name));
        Ok(slots.chain(reads.containers.values().filter_map(Premise::of_contents)).chain(reads.inherited).collect())
    }

    /// Evaluates a variable or attribute that is only about to be added to, so that nothing rests on what it holds.
    pub(super) fn evaluate_to_change(&mut self, target: &'p Expr) -> Evaluated {
        if !target.as_attribute_expr().map_or(target, |own| &own.value).is_name_expr() {
            return self.evaluate(target);
        }
        let last_serial = std::mem::take(&mut self.reads.last_serial);
        let value = self.evaluate(target);
        self.reads.last_serial = last_serial;
        value
    }
}
