//! `key=value` lines, the `key value` lines of spark-defaults.conf, and a Docker image's file of variables.

use super::dialect::KeysSyntax;
use super::{Definitions, environment};
use crate::report::Effect;
use crate::syntax::properties;
use crate::tape::{Builder, Reading, Role, SYNTAX, Site, Span};

pub(super) fn read(reading: &mut Reading, part: Span) -> Option<Definitions> {
    let properties = properties::read(reading, part)?;
    if let Some(quoted) = properties.iter().find(|property| property.is_quoted && property.key.starts_with("yarn.")) {
        let message = "Quotes would be part of a value in key=value lines. Each quoted value was checked without them.";
        reading.report(quoted.site.value, Vec::new(), SYNTAX.problem(Effect::Unknown, message, "Remove the quotes."));
    }
    let variables: Vec<_> = properties.iter().map(|property| environment::key(&property.key)).collect();
    let role = variables.iter().flatten().any(|variable| variable.is_added).then_some(Role::Overlay);
    let mut out = Builder::for_text();
    out.site(Site { role, ..Site::item(part) }).begin_map();
    for (property, variable) in properties.iter().zip(&variables) {
        let key = variable.as_ref().map_or(&*property.key, |variable| &variable.key);
        out.key(key).site(property.site).string(&property.value);
    }
    let syntax = if variables.iter().any(Option::is_some) { KeysSyntax::Environment } else { KeysSyntax::Lines };
    Some(Definitions { out, syntax })
}
