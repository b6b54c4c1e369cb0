use super::entry::scalar_text;
use crate::tape::Node;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::collections::BTreeMap;

/// A map from names to values that keeps its order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Entries<T>(pub(crate) Vec<(String, T)>);

/// Hadoop's full keys and their values, as in yarn-site.xml and capacity-scheduler.xml.
pub type HadoopKeys = Entries<String>;

impl<T> Entries<T> {
    pub fn new() -> Self {
        Self(Vec::new())
    }

    /// Sets a name, and replaces any value that it has.
    pub fn with(mut self, name: &str, value: impl Into<T>) -> Self {
        match self.0.iter_mut().find(|(held, _)| held == name) {
            Some((_, held)) => *held = value.into(),
            None => self.0.push((name.into(), value.into())),
        }
        self
    }

    pub fn get(&self, name: &str) -> Option<&T> {
        self.iter().find(|(held, _)| *held == name).map(|(_, value)| value)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &T)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value))
    }
}

impl HadoopKeys {
    /// The entries of a map that can be the value of a key.
    pub(crate) fn from_node(map: Node) -> Self {
        Self(map.children().filter_map(|entry| Some((entry.key().into(), scalar_text(entry)?.into()))).collect())
    }
}

impl<T: Serialize> Serialize for Entries<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Entries<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self(BTreeMap::deserialize(deserializer)?.into_iter().collect()))
    }
}

#[cfg(feature = "schema")]
impl<T: schemars::JsonSchema> schemars::JsonSchema for Entries<T> {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        BTreeMap::<String, T>::schema_name()
    }

    fn inline_schema() -> bool {
        true
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        BTreeMap::<String, T>::json_schema(generator)
    }
}
