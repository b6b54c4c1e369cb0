//! Reads an outcome by the names that it has in JSON. What is absent reads as empty.

use crate::report::Value;

pub trait Fields {
    fn field(&self, key: &str) -> &Value;
    fn items(&self) -> &[Value];
    fn entries(&self) -> &[(String, Value)];
    fn number(&self) -> Option<f64>;
    fn text(&self) -> Option<&str>;

    fn is_true(&self, key: &str) -> bool {
        *self.field(key) == Value::Bool(true)
    }

    fn texts(&self) -> impl Iterator<Item = &str> {
        self.items().iter().filter_map(Fields::text)
    }

    fn indexes(&self) -> Vec<usize> {
        self.items().iter().filter_map(Fields::number).map(|number| number as usize).collect()
    }
}

impl Fields for Value {
    fn field(&self, key: &str) -> &Value {
        self.entries().iter().find(|(name, _)| name == key).map_or(&Value::Null, |(_, value)| value)
    }

    fn items(&self) -> &[Value] {
        if let Self::List(items) = self { items } else { &[] }
    }

    fn entries(&self) -> &[(String, Value)] {
        if let Self::Map(entries) = self { entries } else { &[] }
    }

    fn number(&self) -> Option<f64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    fn text(&self) -> Option<&str> {
        if let Self::String(text) = self { Some(text) } else { None }
    }
}
