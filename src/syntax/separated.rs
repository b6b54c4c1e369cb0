//! Splices within brackets whose entries are separated by commas: JSON, Python and YAML's flow style.

use crate::tape::splice::{comment_lines, end_of_line, hash_comments, indentation, line_end, whole_lines};
use crate::tape::{Node, Span, Splice};

/// Removes an entry with the comma after it or, if it is the last, the one before it. Its comments stay.
pub fn remove(text: &str, entry: Span) -> Option<Vec<Splice>> {
    let (before, after) = (text.get(..entry.start as usize)?, text.get(entry.end as usize..)?);
    if entry.is_empty() {
        return None;
    }
    let (comments, comma) = (comment_lines(text, entry), comma_after(text, entry.end as usize));
    let is_comma_next = after.trim_start().starts_with(',');
    let span = match comma {
        Some(comma) if is_comma_next => {
            let with_comma = Span::new(before.len(), comma + 1);
            let rest = text.get(comma + 1..)?;
            // YAML needs the blank before a comment.
            let spaced =
                Some(rest.trim_start_matches(' ')).filter(|next| !next.starts_with('#') || before.ends_with(' '));
            let in_line = Span::new(before.len(), text.len() - spaced.unwrap_or(rest).len());
            whole_lines(text, with_comma).filter(|_| comments.is_empty()).unwrap_or(in_line)
        }
        // A comma on the line before may end a comment. Where comments exist, so do trailing commas, so it can stay.
        None if !follows_comment(before)
            && let Some(kept) = before.trim_end().strip_suffix(',') =>
        {
            Span::new(kept.len(), entry.end as usize)
        }
        _ => whole_lines(text, entry).filter(|_| comments.is_empty()).unwrap_or(entry),
    };
    let needs_blank = !comments.is_empty() && !text.get(..span.start as usize)?.ends_with(char::is_whitespace);
    let mut splices = vec![Splice::new(span, if needs_blank { format!(" {comments}") } else { comments })];
    splices.extend(comma.filter(|_| !is_comma_next).map(|comma| Splice::new(Span::new(comma, comma + 1), "")));
    Some(splices)
}

/// The comma that comes next, after any blanks and comments.
fn comma_after(text: &str, offset: usize) -> Option<usize> {
    next_sign(text, offset).filter(|&next| text.as_bytes().get(next) == Some(&b','))
}

/// Where the blanks and comments at an offset end.
fn next_sign(text: &str, mut offset: usize) -> Option<usize> {
    loop {
        let rest = text.get(offset..)?.trim_start();
        offset = text.len() - rest.len();
        if !rest.starts_with('#') {
            return Some(offset);
        }
        offset = end_of_line(text, offset);
    }
}

/// The entry of a container's last child, if that is also the last thing between its brackets.
pub fn last_entry(container: Node) -> Option<Span> {
    let (text, brackets, entry) = (container.body(), container.site().value, container.last_child()?.site().entry);
    let end = comma_after(text, entry.end as usize).map_or(entry.end as usize, |comma| comma + 1);
    let is_last =
        !entry.is_empty() && entry.start > brackets.start && next_sign(text, end)? + 1 == brackets.end as usize;
    is_last.then_some(entry)
}

/// True if a text ends with a comment, a line end and blanks.
fn follows_comment(text: &str) -> bool {
    let last_line = || text.trim_end().rsplit(['\n', '\r']).next().unwrap_or_default();
    indentation(text, text.len()).is_some() && hash_comments(last_line()).next().is_some()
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
    indentation(text, neighbour.start as usize).map_or(" ".into(), |blanks| format!("{}{blanks}", line_end(text)))
}
