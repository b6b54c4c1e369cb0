//! Applies edits to a text, leaving all else as it was written.

use crate::kinds::{context_text, find, kind};
use crate::report::{Action, Edit, Segment, Within};
use crate::source::Source;
use crate::support::sort_by;
use crate::syntax::{SYNTAX, Span, Splice, Tape, Text, json, splice};

/// An edit that a text cannot take: the text is unreadable, has changed, or computes that value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EditError {
    /// Which of the edits it was.
    pub index: usize,
}

impl std::fmt::Display for EditError {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(
            formatter,
            "The text cannot take edit {}: it is unreadable, has changed, or computes that value.",
            self.index
        )
    }
}

impl std::error::Error for EditError {}

/// The text after the edits, applied in turn.
pub fn edit(text: &str, edits: &[Edit]) -> Result<String, EditError> {
    let (mut text, mut done) = (text.to_owned(), 0);
    while let Some(rest @ [_, ..]) = edits.get(done..) {
        let (changed, count) = apply_batch(&text, rest).ok_or(EditError { index: done })?;
        (text, done) = (changed, done + count);
    }
    Ok(text)
}

/// Applies as many of the first edits as one reading of the text can serve, and says how many that was.
fn apply_batch(text: &str, edits: &[Edit]) -> Option<(String, usize)> {
    let first = edits.first()?;
    if let Action::Splice { start, was, text: new } = &first.action {
        let start = byte_offset(text, *start)?;
        let after = text.get(start..)?.strip_prefix(was.as_str())?;
        return Some(([text.get(..start)?, new, after].concat(), 1));
    }
    let (tape, was_sound) = open(text, first.within.clone())?;
    let mut splices = splice::for_edit(&tape, first)?;
    let mut count = 1;
    if is_independent(&tape, first) {
        for next in edits.iter().skip(1).take_while(|next| next.within == first.within && is_independent(&tape, next)) {
            let touches = |a: &Splice, b: &Splice| a.span.start <= b.span.end && b.span.start <= a.span.end;
            match splice::for_edit(&tape, next) {
                Some(more) if !more.iter().any(|new| splices.iter().any(|old| touches(old, new))) => {
                    splices.extend(more)
                }
                _ => break,
            }
            count += 1;
        }
    }
    let before = tape.root().text()?;
    let after = spliced(before, splices)?;
    // A log has no grammar, so an odd name can change how it reads. Only a removal may leave a text with no request.
    if count == edits.len()
        && first.action != Action::Remove
        && was_sound
        && !open(&after, Some(before.within.clone()))?.1
    {
        return None;
    }
    Some((after, count))
}

/// True for an edit of something that is there, which leaves the paths of everything else as they are.
fn is_independent(tape: &Tape, edit: &Edit) -> bool {
    let moves_nothing =
        matches!((&edit.action, edit.path.last()), (Action::Set { .. }, _) | (Action::Remove, Some(Segment::Key(_))));
    moves_nothing && edit.path.iter().try_fold(tape.root(), |node, segment| node.child(segment)).is_some()
}

/// The text on a tape, and whether its syntax is sound.
fn open(text: &str, within: Option<Within>) -> Option<(Tape, bool)> {
    let first_found =
        || find(text).first().map(|found| Within { kind: found.kind.into(), list: found.list, ..Within::default() });
    let within = within.or_else(first_found).unwrap_or_default();
    let read = kind(&within.kind).map(|kind| kind.read_text).or(context_text(&within.kind).map(|context| context.read));
    let (tape, problems) = Source::new(text, false).read(within, read.unwrap_or(json::read));
    Some((tape?, problems.iter().all(|problem| problem.rule != SYNTAX.id)))
}

fn spliced(text: &Text, mut splices: Vec<Splice>) -> Option<String> {
    sort_by(&mut splices, |a, b| a.span.start.cmp(&b.span.start));
    let (mut out, mut copied) = (String::with_capacity(text.whole().len()), 0);
    for splice in &splices {
        let Span { start, end } = text.in_whole(splice.span);
        out.extend([text.whole().get(copied..start as usize)?, &splice.text]);
        copied = end as usize;
    }
    Some(out + text.whole().get(copied..)?)
}

fn byte_offset(text: &str, utf16_offset: u32) -> Option<usize> {
    let (mut characters, mut units) = (text.chars(), 0);
    while units < utf16_offset as usize {
        units += characters.next()?.len_utf16();
    }
    Some(text.len() - characters.as_str().len())
}
