//! The texts that hold Hadoop keys. Each is read onto a tape as one map from full key to value.

mod dialect;
mod json;
mod lines;
mod repeats;
mod xml;

use crate::tape::{Reading, Span, Tape, Text};
use crate::yarn::settings::SCHEDULER_PREFIX;
use dialect::KeysSyntax;

/// Which of a text's keys to read.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Wanted {
    /// One scheduler configuration.
    Scheduler,
    /// All of them. The text may be several files, one after another.
    Everything,
}

pub(crate) fn read_scheduler(reading: &mut Reading) -> Option<Tape> {
    read(reading, Wanted::Scheduler)
}

pub(crate) fn read_settings(reading: &mut Reading) -> Option<Tape> {
    read(reading, Wanted::Everything)
}

/// Each scheduler configuration in a text.
pub(crate) fn find(text: &Text) -> Vec<Span> {
    let body = text.body();
    let start = body.trim_start();
    let maps = match start.chars().next() {
        _ if !body.contains(SCHEDULER_PREFIX) => return Vec::new(),
        Some('{' | '[') => json::find(text),
        Some('<') => Vec::new(),
        _ if body.lines().any(|line| line.trim_start().starts_with(SCHEDULER_PREFIX)) => Vec::new(),
        _ => return Vec::new(),
    };
    if maps.len() > 1 { maps } else { vec![Span::new(body.len() - start.len(), body.trim_end().len())] }
}

fn read(reading: &mut Reading, wanted: Wanted) -> Option<Tape> {
    if reading.wants_list() {
        return crate::syntax::json::read(reading);
    }
    let (tape, syntax) = match reading.text().trim_start().chars().next() {
        Some('<') => (xml::read(reading, wanted)?, KeysSyntax::Xml),
        Some('{' | '[' | '/') => json::read(reading, wanted)?,
        _ => (lines::read(reading)?, KeysSyntax::Lines),
    };
    Some(repeats::without_overridden(tape, syntax, reading).with_dialect(syntax))
}
