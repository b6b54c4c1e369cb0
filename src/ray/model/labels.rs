//! Node labels, and the selectors that match them.

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Strings by key: a node's labels, a selector, or a topology.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(with = "BTreeMap<String, String>"))]
pub struct Labels(BTreeMap<String, String>);

impl Labels {
    pub const fn new() -> Self {
        Self(BTreeMap::new())
    }

    /// Sets a key, replacing any value that it had.
    pub fn with(mut self, key: &str, value: &str) -> Self {
        self.0.insert(key.to_owned(), value.to_owned());
        self
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.0.get(key).map(String::as_str)
    }

    /// By key.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(key, value)| (key.as_str(), value.as_str()))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// Whether a node's value for a label, if it has one, meets a selector's. A negation also matches no value.
pub fn selects(wanted: &str, value: Option<&str>) -> bool {
    let plain = wanted.strip_prefix('!').unwrap_or(wanted);
    let is_listed = |value| match plain.strip_prefix("in(").and_then(|list| list.strip_suffix(')')) {
        Some(list) => list.split(',').any(|item| item == value),
        None => plain == value,
    };
    value.is_some_and(is_listed) != wanted.starts_with('!')
}
