//! The shell's variables, and what is left of them where two ways through a script meet.

use super::word::{Binding, Origin, Word};
use std::collections::BTreeMap;
use std::rc::Rc;

/// The arguments and the working directory are kept as variables, under names that no script can assign.
pub const ARGUMENTS: &str = "@";
pub const DIRECTORY: &str = "the working directory";

pub type Variables = BTreeMap<String, Variable>;

#[derive(Clone)]
pub struct Variable {
    /// A plain variable has one, and one that is unset has none.
    pub elements: Rc<[Word]>,
    pub binding: Rc<Binding>,
    pub is_exported: bool,
}

impl Variable {
    pub fn new(name: &str, elements: Vec<Word>) -> Self {
        Self { elements: elements.into(), binding: Binding::new(name), is_exported: false }
    }

    pub fn exported(name: &str, value: Word) -> Self {
        Self { is_exported: true, ..Self::new(name, vec![value]) }
    }

    pub fn has_value_of(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.elements, &other.elements)
            || (self.elements.len() == other.elements.len()
                && self
                    .elements
                    .iter()
                    .zip(other.elements.iter())
                    .all(|(a, b)| a.text().is_some() && a.text() == b.text()))
    }
}

/// Makes each variable unknown that has another value in `other`.
pub fn merge(variables: &mut Variables, other: &Variables) {
    for name in other.keys() {
        variables.entry(name.clone()).or_insert_with(|| Variable::new(name, Vec::new()));
    }
    for (name, variable) in variables {
        let theirs = other.get(name);
        variable.is_exported |= theirs.is_some_and(|theirs| theirs.is_exported);
        if theirs.is_some_and(|theirs| theirs.has_value_of(variable)) {
            continue;
        }
        let is_one_word = |variable: &Variable| matches!(&*variable.elements, [only] if !only.may_be_several());
        let origin = if is_one_word(variable) && theirs.is_none_or(is_one_word) {
            Origin::Unknown
        } else {
            Origin::UnknownWords
        };
        let span = variable.elements.first().map(|first| first.span).unwrap_or_default();
        variable.elements = [Word::of(name, origin, span)].into();
    }
}
