//! Everything that the build generates from Rust: JSON Schemas, TypeScript types, the rule table and the tape's layout.

use crate::report::{Edit, Found, Rule, Value, Verdict};
use crate::tape::{Emit, Tag, cells, limits};
use crate::yarn::QueueEdit;
use crate::{Fixed, Format, Identity, TextReport, kinds, rules};
use schemars::generate::SchemaSettings;

/// The crate's public shapes and constants, as one value.
pub fn describe() -> Value {
    let names = |names: Vec<String>| Value::List(names.into_iter().map(Value::from).collect());
    let kinds = kinds().map(|kind| {
        let facts = [
            ("formats", kind.formats().to_value()),
            ("ordered", kind.has_order().into()),
            ("contextKeys", kind.context_keys.to_value()),
        ];
        (kind.name.to_owned(), Value::map(facts))
    });
    let layout = Value::map([
        ("tags", names(Tag::ALL.iter().map(|tag| format!("{tag:?}")).collect())),
        ("limits", names(limits::Limit::ALL.iter().map(|limit| format!("{limit:?}")).collect())),
        ("TAG_BITS", (cells::TAG_BITS as usize).into()),
        ("NO_PARENT", (cells::NO_PARENT as usize).into()),
        ("MAX_TEXT_BYTES", limits::MAX_TEXT_BYTES.into()),
        ("MAX_COPIED_BYTES", limits::MAX_COPIED_BYTES.into()),
        ("MAX_DEPTH", limits::MAX_DEPTH.into()),
        ("MAX_ITEMS", limits::MAX_ITEMS.into()),
        ("MAX_VALUES", limits::MAX_VALUES.into()),
    ]);
    Value::map([
        ("kinds", Value::Map(kinds.collect())),
        ("rules", rules().collect::<Vec<_>>().to_value()),
        ("tape", layout),
        ("given", schemas(SchemaSettings::draft07().for_deserialize(), [("input", 0), ("context", 1)])),
        ("returned", schemas(SchemaSettings::draft07().for_serialize(), [("value", 0), ("outcome", 2)])),
    ])
}

/// Two of each kind's three schemas, with the definitions that they share.
fn schemas(settings: SchemaSettings, wanted: [(&str, usize); 2]) -> Value {
    let mut generator = settings.into_generator();
    generator.subschema_for::<(Verdict, Edit, Found, Rule, Format, TextReport, Fixed, Identity, QueueEdit)>();
    let mut by_kind = Vec::new();
    for kind in kinds() {
        let schemas =
            wanted.map(|(name, index)| (name, kind.schemas.get(index).map(|schema| schema(&mut generator)).to_value()));
        by_kind.push((kind.name.to_owned(), Value::map(schemas)));
    }
    Value::map([("kinds", Value::Map(by_kind)), ("definitions", generator.take_definitions(true).to_value())])
}
