use super::{Action, Segment};
use serde::{Serialize, Serializer};

/// A plain JSON value. Maps keep their order, and numbers may be NaN or infinite.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Value {
    #[default]
    Null,
    Bool(bool),
    Number(f64),
    String(String),
    List(Vec<Value>),
    Map(Vec<(String, Value)>),
}

impl Value {
    pub fn map<const N: usize>(entries: [(&str, Value); N]) -> Self {
        Self::Map(entries.into_iter().map(|(key, value)| (key.to_owned(), value)).collect())
    }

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

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null => serializer.serialize_unit(),
            Self::Bool(value) => serializer.serialize_bool(*value),
            Self::Number(whole) if *whole as i64 as f64 == *whole => serializer.serialize_i64(*whole as i64),
            Self::Number(value) => serializer.serialize_f64(*value),
            Self::String(value) => serializer.serialize_str(value),
            Self::List(items) => serializer.collect_seq(items),
            Self::Map(entries) => serializer.collect_map(entries.iter().map(|(key, value)| (key, value))),
        }
    }
}

#[cfg(feature = "schema")]
impl schemars::JsonSchema for Value {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Value".into()
    }

    fn inline_schema() -> bool {
        true
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        true.into()
    }
}

macro_rules! value_from {
    ($($source:ty => |$it:ident| $value:expr,)*) => {$(
        impl From<$source> for Value {
            fn from($it: $source) -> Self {
                $value
            }
        }
    )*};
}

value_from! {
    bool => |it| Self::Bool(it),
    f64 => |it| Self::Number(it),
    i32 => |it| Self::Number(it.into()),
    i64 => |it| Self::Number(it as f64),
    usize => |it| Self::Number(it as f64),
    &str => |it| Self::String(it.to_owned()),
    String => |it| Self::String(it),
    Vec<Value> => |it| Self::List(it),
}
