use crate::check::{Ordered, first_difference, order_by_fields};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser::SerializeStruct};
use std::cmp::Ordering;
use std::collections::BTreeMap;

/// An amount of memory, virtual cores and other resource types. A type that is not named counts as 0.
///
/// Resources order by memory, then cores, then the other types by name. The hash is Java's, which ignores other types.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Resource {
    /// In megabytes.
    pub memory: i64,
    #[cfg_attr(feature = "schema", schemars(rename = "vCores"))]
    pub v_cores: i32,
    /// Sorted by name.
    #[cfg_attr(feature = "schema", schemars(flatten, with = "BTreeMap<String, i64>"))]
    others: Vec<(String, i64)>,
}

impl Resource {
    pub fn new(memory: i64, v_cores: i32) -> Self {
        Self { memory, v_cores, others: Vec::new() }
    }

    /// Sets the amount of another type, such as `yarn.io/gpu`.
    pub fn with(mut self, name: &str, amount: i64) -> Self {
        let at = self.place_of(name);
        match self.others.get_mut(at) {
            Some((other, held)) if other == name => *held = amount,
            _ => self.others.insert(at, (name.to_owned(), amount)),
        }
        self
    }

    /// Sets all the other types at once. No name may be repeated.
    #[inline]
    pub(crate) fn with_others(self, mut others: Vec<(String, i64)>) -> Self {
        others.sort();
        Self { others, ..self }
    }

    /// The amount of another type.
    pub fn other(&self, name: &str) -> i64 {
        self.others.get(self.place_of(name)).filter(|(other, _)| other == name).map_or(0, |&(_, amount)| amount)
    }

    /// The other types, by name.
    pub fn others(&self) -> impl Iterator<Item = (&str, i64)> {
        self.others.iter().map(|(name, amount)| (name.as_str(), *amount))
    }

    fn place_of(&self, name: &str) -> usize {
        self.others.partition_point(|(other, _)| other.as_str() < name)
    }
}

impl Ordered for Resource {
    const KEY_FIELDS: [&'static str; 4] = ["memory", "vCores", "", ""];

    fn sort_key(&self) -> [i64; 4] {
        [self.memory, self.v_cores.into(), 0, 0]
    }

    fn has_tie_break(&self) -> bool {
        !self.others.is_empty()
    }

    fn tie_break<'a>(&'a self, other: &'a Self) -> Option<(&'a str, Ordering)> {
        first_difference(&self.others, &other.others, |amount| amount)
    }

    fn hash_code(&self) -> i32 {
        let memory = (self.memory ^ (self.memory as u64 >> 32) as i64) as i32;
        memory.wrapping_add(47).wrapping_mul(47).wrapping_add(self.v_cores)
    }
}

order_by_fields!(Resource);

impl Serialize for Resource {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if !self.others.is_empty() {
            return serializer.collect_map(
                [("memory", self.memory), ("vCores", self.v_cores.into())].into_iter().chain(self.others()),
            );
        }
        let mut fields = serializer.serialize_struct("Resource", 2)?;
        fields.serialize_field("memory", &self.memory)?;
        fields.serialize_field("vCores", &self.v_cores)?;
        fields.end()
    }
}

impl<'de> Deserialize<'de> for Resource {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut amounts = BTreeMap::<String, i64>::deserialize(deserializer)?;
        let mut take = |name| amounts.remove(name).ok_or_else(|| de::Error::missing_field(name));
        let (memory, v_cores) = (take("memory")?, take("vCores")?.try_into().map_err(de::Error::custom)?);
        Ok(Self::new(memory, v_cores).with_others(amounts.into_iter().collect()))
    }
}
