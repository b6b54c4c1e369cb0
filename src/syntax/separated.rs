//! Splices within brackets whose entries are separated by commas: JSON, Python and YAML's flow style.

use crate::support::Scan;
use crate::tape::splice::{indentation, line_end, whole_lines};
use crate::tape::{Span, Splice};

/// Removes an entry with the comma after it or, if it is the last, the one before it.
pub fn remove(text: &str, entry: Span) -> Option<Vec<Splice>> {
    // A comma on the line before may end a comment. Where comments exist, so do trailing commas, so it can stay.
    let before = text.get(..entry.start as usize)?;
    let after_comment = indentation(text, before.len()).is_some() && before.trim_end().last_part("\n").has("#");
    remove_entry(text, entry, after_comment)
}

/// As `remove`, for a syntax that has neither comments nor trailing commas.
pub fn remove_strictly(text: &str, entry: Span) -> Option<Vec<Splice>> {
    remove_entry(text, entry, false)
}

fn remove_entry(text: &str, entry: Span, keep_comma_before: bool) -> Option<Vec<Splice>> {
    if entry.is_empty() {
        return None;
    }
    let range = entry.range();
    let span = if let Some(rest) = text.get(range.end..)?.trim_start().strip_prefix(',') {
        let with_comma = Span::new(range.start, text.len() - rest.len());
        whole_lines(text, with_comma)
            .unwrap_or(Span::new(range.start, text.len() - rest.span(|byte| byte == b' ').1.len()))
    } else {
        match text.get(..range.start)?.trim_end().strip_suffix(',') {
            Some(kept) if !keep_comma_before => Span::new(kept.len(), range.end),
            _ => whole_lines(text, entry).unwrap_or(entry),
        }
    };
    Some(vec![Splice::new(span, "")])
}

/// Puts a new entry before the one at `next`.
pub fn insert_before(text: &str, next: Span, entry: &str) -> Vec<Splice> {
    vec![Splice::new(Span::at(next.start as usize), format!("{entry},{}", gap(text, next)))]
}

/// Puts a new entry after the one at `last`, or alone in `brackets` if there is none.
pub fn append(text: &str, brackets: Span, last: Option<Span>, entry: &str) -> Vec<Splice> {
    vec![match last {
        Some(last) => Splice::new(Span::at(last.end as usize), format!(",{}{entry}", gap(text, last))),
        None => Splice::new(Span::at((brackets.end as usize).saturating_sub(1)), entry),
    }]
}

/// What stands between entries: a new line like the neighbour's if it starts one, and otherwise a space.
fn gap(text: &str, neighbour: Span) -> String {
    indentation(text, neighbour.start as usize).map_or(" ".into(), |blanks| [line_end(text), blanks].concat())
}
