//! `key=value` lines, the `key value` lines of spark-defaults.conf, and a Docker image's file of variables.

use super::dialect::KeysSyntax;
use super::{FoundKeys, environment};
use crate::report::Effect;
use crate::report::wording::Quoted;
use crate::syntax::properties;
use crate::tape::{Builder, Reading, Role, SYNTAX, Site, Span};
use crate::yarn::settings::families::is_yarn_key;

pub(super) fn read(reading: &mut Reading, part: Span) -> Option<FoundKeys> {
    let properties = properties::read(reading, part)?;
    if let Some(quoted) = properties.iter().find(|property| property.is_quoted && property.key.starts_with("yarn.")) {
        let message = "Quotes would be part of a value in key=value lines. Each quoted value was checked without them.";
        reading.report(quoted.site.value, Vec::new(), SYNTAX.problem(Effect::Unknown, message, "Remove the quotes."));
    }
    if let Some(line) =
        properties.iter().find(|property| hides_key(&property.key, property.site.entry.of(reading.text())))
    {
        let message = format!("This line starts with {}, so the key further on in it is not set.", Quoted(&line.key));
        let help = "Remove what comes before the key, such as a log's prefix.";
        reading.report(line.site.key, Vec::new(), SYNTAX.problem(Effect::Unknown, message, help));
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
    Some(FoundKeys { out, syntax })
}

/// True if what is taken for the key is no name, and one of YARN's keys comes after it.
fn hides_key(key: &str, line: &str) -> bool {
    let is_name = key.starts_with(char::is_alphabetic) && !key.contains([' ', '$', '@']);
    !is_name && !key.starts_with("export ") && !is_yarn_key(key) && line.split_whitespace().skip(1).any(is_yarn_key)
}
