//! The line that a problem starts on, and the marks to print under it.

use super::terminal::inert;
use crate::report::Range;
use unicode_width::UnicodeWidthStr;

/// How much of a long line is shown on each side of the fault, in UTF-16 units.
const REACH: usize = 60;

pub struct Excerpt {
    pub line: String,
    pub indent: String,
    pub marks: String,
}

impl Excerpt {
    /// `text` is in UTF-16, as a range is.
    pub fn new(text: &[u16], range: Range) -> Self {
        let part = |from: usize, to: usize| {
            inert(&String::from_utf16_lossy(text.get(from..to.min(text.len())).unwrap_or_default()))
        };
        let start = range.start as usize;
        let line_start = (start + 1).saturating_sub(range.column as usize);
        let from = line_start.max(start.saturating_sub(REACH));
        let rest = text.iter().skip(start).take(2 * REACH + 1);
        let length = rest.take_while(|&&unit| !matches!(u8::try_from(unit), Ok(b'\n' | b'\r'))).count();
        let to = start + length.min(2 * REACH);

        let ellipsis = |is_cut| if is_cut { "…" } else { "" };
        let before = format!("{}{}", ellipsis(from > line_start), part(from, start));
        Self {
            line: format!("{before}{}{}", part(start, to), ellipsis(length > 2 * REACH)),
            indent: " ".repeat(before.width()),
            marks: "^".repeat(part(start, to.min(range.end as usize)).width().max(1)),
        }
    }
}
