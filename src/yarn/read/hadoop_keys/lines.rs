//! `key=value` lines, and the `key value` lines of spark-defaults.conf.

use crate::report::Effect;
use crate::syntax::properties::{self, Property};
use crate::tape::{Builder, Reading, SYNTAX, Site, Span, Tape};

pub(super) fn read(reading: &mut Reading) -> Option<Tape> {
    let whole = Span::new(0, reading.text().len());
    let properties = properties::read(reading, whole)?;
    if let Some(quoted) = properties.iter().find(|property| property.is_quoted && property.key.starts_with("yarn.")) {
        let message = "Quotes would be part of a value in key=value lines. Each quoted value was checked without them.";
        reading.report(quoted.site.value, Vec::new(), SYNTAX.problem(Effect::Unknown, message, "Remove the quotes."));
    }
    let mut out = Builder::for_text();
    out.site(Site::item(whole)).begin_map();
    for Property { key, value, site, .. } in properties {
        out.key(&key).site(site).string(&value);
    }
    Some(out.finish())
}
