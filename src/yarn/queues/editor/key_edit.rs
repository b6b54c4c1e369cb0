//! One change to a key, which a text may define more than once.

use crate::report::Value;
use crate::tape::{Node, Role, Splice, Step};
use rustc_hash::FxHashMap;

#[derive(Clone, Debug)]
pub(crate) enum KeyEdit {
    /// Changes the definition that has the last word.
    Set { key: String, value: String },
    /// Adds a key that the text does not have.
    Add { key: String, value: String },
    /// Renames every definition.
    Rename { key: String, to: String },
    /// Removes every definition, so that no earlier one comes to life.
    Remove { key: String },
}

impl KeyEdit {
    pub fn key(&self) -> &str {
        match self {
            Self::Set { key, .. } | Self::Add { key, .. } | Self::Rename { key, .. } | Self::Remove { key } => key,
        }
    }
}

/// The definitions of each key of a text, in order.
pub(crate) struct Definitions<'a> {
    map: Node<'a>,
    by_key: FxHashMap<&'a str, Vec<Node<'a>>>,
}

impl<'a> Definitions<'a> {
    /// `map` holds the keys with their repeats.
    pub fn new(map: Node<'a>) -> Self {
        let mut by_key: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for node in map.children() {
            by_key.entry(node.key()).or_default().push(node);
        }
        Self { map, by_key }
    }

    /// The splices for each definition that the edit touches. `None` if the text cannot take them.
    pub fn splices(&self, edit: &KeyEdit) -> Option<Vec<Vec<Splice>>> {
        let all = self.by_key.get(edit.key()).map_or(&[][..], Vec::as_slice);
        match edit {
            KeyEdit::Set { value, .. } => {
                let ruling = all.iter().find(|node| node.site().role == Some(Role::Final)).or(all.last())?;
                Some(vec![Step::Set(*ruling, &Value::from(value.as_str())).splices()?])
            }
            KeyEdit::Add { key, value } => {
                Some(vec![Step::Add(self.map, key, &Value::from(value.as_str())).splices()?])
            }
            KeyEdit::Rename { to, .. } => all.iter().map(|&node| Step::Rename(node, to).splices()).collect(),
            KeyEdit::Remove { .. } => all.iter().map(|&node| Step::Remove(node).splices()).collect(),
        }
    }
}
