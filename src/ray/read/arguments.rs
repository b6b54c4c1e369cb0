//! Writes fields of a record as the arguments of a Python call.

use crate::ray::model::keywords;
use crate::report::Value;
use crate::syntax::python::literal;

pub const STRATEGY_CLASS: &str = "PlacementGroupSchedulingStrategy";

enum Argument {
    Code(String),
    /// `resources={...}`, which stands where the first custom resource was added.
    CustomResources,
}

#[derive(Default)]
pub struct Arguments {
    all: Vec<Argument>,
    /// The entries of `resources={...}`.
    custom: Vec<String>,
}

impl Arguments {
    /// The arguments of `placement_group`.
    pub fn of_group(group: &Value) -> Option<Self> {
        let mut arguments = Self::default();
        arguments.add(literal(field(group, "bundles")?));
        arguments.beside_bundles(group)?;
        Some(arguments)
    }

    pub fn add(&mut self, code: String) {
        self.all.push(Argument::Code(code));
    }

    pub fn keyword(&mut self, keyword: &str, value: &Value) {
        self.add(format!("{keyword}={}", literal(value)));
    }

    /// Adds a field of a group or a call under its keyword, if it has one.
    pub fn field(&mut self, name: &str, value: &Value) -> Option<()> {
        let tables = [keywords::CALL, keywords::GROUP, keywords::SCHEDULING];
        self.keyword(tables.iter().find_map(|table| table.keyword_of(name))?, value);
        Some(())
    }

    pub fn beside_bundles(&mut self, group: &Value) -> Option<()> {
        set_fields(group).filter(|&(name, _)| name != "bundles").try_for_each(|(name, value)| self.field(name, value))
    }

    pub fn resources(&mut self, resources: &Value) {
        for (name, quantity) in entries(resources) {
            self.resource(name, &literal(quantity));
        }
    }

    /// Adds a resource under its keyword, or else to the dict.
    pub fn resource(&mut self, name: &str, quantity: &str) {
        match keywords::RESOURCES.keyword_of(name) {
            Some(keyword) => self.add(format!("{keyword}={quantity}")),
            None => self.custom_resource(format!("{}: {quantity}", literal(&name.into()))),
        }
    }

    pub fn custom_resource(&mut self, entry: String) {
        if self.custom.is_empty() {
            self.all.push(Argument::CustomResources);
        }
        self.custom.push(entry);
    }

    pub fn joined(&self, gap: &str) -> String {
        let code = |argument: &Argument| match argument {
            Argument::Code(code) => code.clone(),
            Argument::CustomResources => format!("resources={{{}}}", self.custom.join(", ")),
        };
        Vec::from_iter(self.all.iter().map(code)).join(gap)
    }
}

pub fn entries(map: &Value) -> &[(String, Value)] {
    if let Value::Map(entries) = map { entries } else { &[] }
}

/// The fields of a record that say more than leaving them out would.
pub fn set_fields(record: &Value) -> impl Iterator<Item = (&str, &Value)> {
    entries(record).iter().map(|(name, value)| (name.as_str(), value)).filter(|&(name, value)| match value {
        Value::Null => false,
        Value::String(text) => !text.is_empty(),
        Value::List(items) => !items.is_empty() || name == "bundles",
        Value::Map(entries) => !entries.is_empty(),
        Value::Number(number) => *number != -1.0 || name != "bundleIndex",
        Value::Bool(_) => true,
    })
}

/// A field of a record, if it is set.
pub fn field<'a>(record: &'a Value, name: &str) -> Option<&'a Value> {
    set_fields(record).find(|&(key, _)| key == name).map(|(_, value)| value)
}
