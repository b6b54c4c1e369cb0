use super::{Value, Words};
use serde::Serialize;

/// A way to remove a problem.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Fix {
    pub title: Words,
    /// True when the fix cannot change what the author meant.
    pub safe: bool,
    /// `"input"`, or the context key to apply the edits to.
    pub source: Words,
    pub edits: Vec<Edit>,
}

/// One change to a value or a text. Edits apply in turn.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Edit {
    #[serde(flatten)]
    pub action: Action,
    pub path: Vec<Segment>,
    /// For a text, how to read it. The default is the first request that it holds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub within: Option<Within>,
}

impl Edit {
    pub fn new(path: impl IntoIterator<Item = Segment>, action: Action) -> Self {
        Self { action, path: path.into_iter().collect(), within: None }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "op", rename_all = "lowercase")]
pub enum Action {
    /// Replaces what is at the path, or adds it.
    Set {
        value: Value,
    },
    /// Adds an item to a list, at the index that ends the path.
    Insert {
        value: Value,
    },
    Remove,
    /// Gives a key another name.
    Rename {
        to: String,
    },
    /// Moves an item of a list to another index.
    Move {
        to: u32,
    },
    /// Replaces text that no path names, such as a stray comma. It must still read `was` at the UTF-16 offset `start`.
    Splice {
        start: u32,
        was: String,
        text: String,
    },
}

/// Which reading of a text the path of an edit refers to.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Within {
    /// A kind, or a context key such as `nodes`.
    pub kind: Words,
    /// Which of the requests that `find` lists.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub index: Option<u32>,
    /// True when the text is read as a list of records.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub list: bool,
    /// True to change a repeated item (`[x] * 8`) where it is written, and so every copy of it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub shared: bool,
}

/// One step of a path: a key of a map, or an index into a list.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(untagged)]
pub enum Segment {
    Key(String),
    Index(u32),
}

impl From<&str> for Segment {
    fn from(key: &str) -> Self {
        Self::Key(key.to_owned())
    }
}

impl From<usize> for Segment {
    fn from(index: usize) -> Self {
        Self::Index(index as u32)
    }
}

impl Value {
    /// Applies an action at a path. `None` when the path does not suit the value.
    pub fn apply(&mut self, path: &[Segment], action: &Action) -> Option<()> {
        let Some((last, parents)) = path.split_last() else {
            let Action::Set { value } = action else { return None };
            *self = value.clone();
            return Some(());
        };
        let parent = parents.iter().try_fold(self, Self::slot)?;
        match (action, parent, last) {
            (Action::Set { value }, parent, _) => *parent.slot(last)? = value.clone(),
            (Action::Insert { value }, Self::List(items), &Segment::Index(at)) if at as usize <= items.len() => {
                items.insert(at as usize, value.clone());
            }
            (Action::Remove, Self::Map(entries), Segment::Key(key)) => entries.retain(|(name, _)| name != key),
            (Action::Remove, Self::List(items), &Segment::Index(at)) if (at as usize) < items.len() => {
                items.remove(at as usize);
            }
            (Action::Rename { to }, Self::Map(entries), Segment::Key(key)) => {
                entries.iter().find(|(name, _)| name == key)?;
                entries.retain(|(name, _)| name == key || name != to);
                entries.iter_mut().find(|(name, _)| name == key)?.0.clone_from(to);
            }
            (&Action::Move { to }, Self::List(items), &Segment::Index(at)) if (at.max(to) as usize) < items.len() => {
                let item = items.remove(at as usize);
                items.insert(to as usize, item);
            }
            _ => return None,
        }
        Some(())
    }

    /// The child at `segment`, which is added as null if it is a new key or the next index.
    fn slot(&mut self, segment: &Segment) -> Option<&mut Self> {
        if matches!(self, Self::Null) {
            *self = if matches!(segment, Segment::Key(_)) { Self::Map(Vec::new()) } else { Self::List(Vec::new()) };
        }
        match (self, segment) {
            (Self::Map(entries), Segment::Key(key)) => {
                let at = entries.iter().position(|(name, _)| name == key).unwrap_or(entries.len());
                if at == entries.len() {
                    entries.push((key.clone(), Self::Null));
                }
                entries.get_mut(at).map(|(_, value)| value)
            }
            (Self::List(items), &Segment::Index(at)) => {
                if at as usize == items.len() {
                    items.push(Self::Null);
                }
                items.get_mut(at as usize)
            }
            _ => None,
        }
    }
}
