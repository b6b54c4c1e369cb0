//! The texts that hold Hadoop keys. Each is read onto a tape as one map from full key to value.

mod dialect;
mod json;
mod xml;

use super::rules::REPEATED_SETTING;
use crate::support::Interner;
use crate::support::Scan;
use crate::syntax::properties;
use crate::tape::Role;
use crate::tape::splice::whole_lines;
use crate::tape::{Builder, Node, Reading, Span, Splice, Tag, Tape};
use crate::yarn::wording::complaint;
use dialect::Keys;
pub(crate) use dialect::property;

pub(super) const SCHEDULER: &str = "yarn.scheduler.capacity.";

/// Reads one scheduler configuration.
pub(crate) fn read_scheduler(reading: &mut Reading) -> Option<Tape> {
    read(reading, false)
}

/// Reads all the keys of a text, which may be several files one after another.
pub(crate) fn read_settings(reading: &mut Reading) -> Option<Tape> {
    read(reading, true)
}

/// Each scheduler configuration in a text.
pub(crate) fn find(body: &str) -> Vec<Span> {
    let start = body.trim_start();
    let is_line = |line: &str| line.trim_start().starts_with(SCHEDULER);
    let maps = match start.as_bytes().first() {
        _ if !body.has(SCHEDULER) => return Vec::new(),
        Some(b'{' | b'[') => json::find(body),
        Some(b'<') => Vec::new(),
        _ if body.parts("\n").any(is_line) => Vec::new(),
        _ => return Vec::new(),
    };
    if maps.len() > 1 { maps } else { vec![Span::new(body.len() - start.len(), body.trim_end().len())] }
}

fn read(reading: &mut Reading, everything: bool) -> Option<Tape> {
    if reading.wants_list() {
        return crate::syntax::json::read(reading);
    }
    let (tape, dialect) = match reading.text().trim_start().as_bytes().first() {
        Some(b'<') => (xml::read(reading, everything)?, Keys::Xml),
        Some(b'{' | b'[' | b'/') => json::read(reading, everything)?,
        _ => (properties::read(reading)?, Keys::Lines),
    };
    Some(without_overridden(tape, dialect, reading).with_dialect(dialect))
}

/// Keeps the definition of each key that Hadoop uses: the last that is not empty, or else the first `final` one.
fn without_overridden(tape: Tape, dialect: Keys, reading: &mut Reading) -> Tape {
    let root = tape.root();
    let (mut keys, mut winners) = (Interner::default(), Vec::<Node>::new());
    for entry in root.children() {
        let Some(winner) = winners.get_mut(keys.intern(entry.key())) else {
            winners.push(entry);
            continue;
        };
        let is_final = winner.site().role == Some(Role::Final);
        let (why, loser) = match entry.as_str() {
            _ if is_final => ("is final further up", entry),
            Some("") => ("keeps its earlier value when given an empty one", entry),
            _ => ("is set again further on", std::mem::replace(winner, entry)),
        };
        if loser.is(Tag::Unknown) {
            continue;
        }
        let (site, text) = (loser.site(), reading.text());
        let removal = match dialect {
            Keys::Xml | Keys::Lines => Some(Splice::new(whole_lines(text, site.entry).unwrap_or(site.entry), "")),
            Keys::JsonMap | Keys::JsonList => None,
        };
        let is_same = loser.as_str() == winner.as_str();
        let fix = removal.and_then(|splice| reading.fix("Remove this definition", is_same, splice));
        reading.report(
            site.key,
            loser.path(),
            complaint!(
                REPEATED_SETTING,
                Changes,
                "{named} {text}, so this definition is ignored.",
                "Keep the one that you mean."
            )
            .about(&[loser.key(), why])
            .fix(fix),
        );
    }
    if winners.len() == root.len() {
        return tape;
    }
    let mut out = Builder::for_text();
    out.site(root.site()).begin_map();
    for entry in root.children().filter(|entry| keys.get(entry.key()).and_then(|id| winners.get(id)) == Some(entry)) {
        out.key(entry.key()).copy(entry);
    }
    out.finish()
}
