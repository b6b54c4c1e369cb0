//! Applies edits to a text, leaving all else as it was written.

use crate::engine::kinds::reader;
use crate::engine::source::Source;
use crate::report::{Action, Edit, Segment, Within};
use crate::support::{Buckets, sort_by};
use crate::syntax::json;
use crate::tape::paths::Paths;
use crate::tape::{Node, Span, Splice, Tape};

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
    while let Some(rest @ [first, ..]) = edits.get(done..) {
        let mut batch = Batch::default();
        match first.action {
            Action::Splice { .. } => batch.take_splices(&text, rest),
            _ => batch.take_paths(&text, rest),
        };
        text = batch.applied_to(&text).filter(|_| batch.count > 0).ok_or(EditError { index: done })?;
        done += batch.count;
    }
    Ok(text)
}

/// As many edits as one reading of the text can serve, because none depends on what another does.
/// Its methods give `None` at the first edit that has to wait for the next reading.
#[derive(Default)]
struct Batch {
    count: usize,
    /// Their spans are in the whole text.
    splices: Vec<Splice>,
    /// For each byte, whether a splice touches it.
    touched: Vec<bool>,
    /// The entries that have been changed, and for each container the positions at which entries came or went.
    changed: Buckets,
}

impl Batch {
    /// Takes splices as long as each lies before the last, so that its offset still holds.
    fn take_splices(&mut self, text: &str, edits: &[Edit]) -> Option<()> {
        let (mut before, mut units) = (text.chars(), text.encode_utf16().count());
        for edit in edits {
            let (Action::Splice { start, was, text }, untouched) = (&edit.action, before.as_str()) else { return None };
            while units > *start as usize {
                units -= before.next_back()?.len_utf16();
            }
            let at = before.as_str().len();
            if units < *start as usize || !untouched.get(at..)?.starts_with(was.as_str()) {
                return None;
            }
            self.splices.push(Splice::new(Span::new(at, at + was.len()), text.clone()));
            self.count += 1;
            // Another insertion here would have to go in front of this one.
            if was.is_empty() {
                return None;
            }
        }
        Some(())
    }

    fn take_paths(&mut self, text: &str, edits: &[Edit]) -> Option<()> {
        let source = Source::for_all_requests(text);
        self.touched = vec![false; text.len() + 1];
        while let Some(first) = edits.get(self.count) {
            let (tape, mut paths, start) = (open(&source, first)?, Paths::default(), self.count);
            while let Some(edit) = edits.get(self.count).filter(|edit| reading(edit) == reading(first)) {
                // What is written anew is written as it was read, and has new spans.
                if paths.rewrote || matches!(edit.action, Action::Splice { .. }) {
                    return None;
                }
                let mut splices = paths.splices(&tape, edit).filter(|_| !paths.rewrote || self.count == start)?;
                splices.iter_mut().for_each(|splice| splice.span = source.text.in_whole(splice.span));
                self.claim_path(edit, &paths)?;
                self.claim_text(&splices)?;
                self.splices.append(&mut splices);
                self.count += 1;
            }
        }
        Some(())
    }

    /// Notes what an edit changes, unless an earlier one has changed what its path means.
    fn claim_path(&mut self, edit: &Edit, paths: &Paths) -> Option<()> {
        let (mut last, is_shared) = (None, edit.within.as_ref().is_some_and(|within| within.shared));
        for (depth, segment) in edit.path.iter().enumerate() {
            let Some(container) = paths.container(depth) else { break };
            let (whole, entry) = (name(container, None), name(container, Some(segment)));
            let position = if let Segment::Index(index) = segment { Some(*index as usize) } else { None };
            let has_moved = position.is_some_and(|at| self.changed.get(&whole).last().is_some_and(|&from| from <= at));
            if has_moved || !self.changed.get(&entry).is_empty() {
                return None;
            }
            last = Some((container, whole, entry, position.filter(|_| !is_shared).unwrap_or(0)));
        }
        let Some((container, whole, entry, position)) = last else { return Some(()) };
        let (earlier, is_there) = (self.changed.get(&whole).len(), paths.depth == edit.path.len());
        self.changed.add(&entry, 0);
        let moved_from = match &edit.action {
            Action::Set { .. } if is_there => return Some(()),
            Action::Rename { to } => {
                let is_free = self.changed.add(&name(container, Some(&to.as_str().into())), 0) == 0;
                return (is_free || self.count == 0).then_some(());
            }
            // How an entry is added, or the last one removed, depends on what else is there.
            Action::Set { .. } if earlier > 0 => return None,
            Action::Remove if earlier > 0 && earlier + 1 >= container.len() => return None,
            Action::Move { to } if earlier == 0 => position.min(*to as usize),
            Action::Move { .. } => return None,
            _ => position,
        };
        self.changed.add(&whole, moved_from);
        Some(())
    }

    /// Only what is deleted may lie right before another splice.
    fn claim_text(&mut self, splices: &[Splice]) -> Option<()> {
        for is_marking in [false, true] {
            for Splice { span, text } in splices {
                let bytes =
                    self.touched.get_mut(span.start as usize..span.end as usize + usize::from(!text.is_empty()))?;
                if is_marking {
                    bytes.fill(true);
                } else if bytes.iter().any(|&is_touched| is_touched) {
                    return None;
                }
            }
        }
        Some(())
    }

    fn applied_to(&mut self, text: &str) -> Option<String> {
        sort_by(&mut self.splices, |a, b| (a.span.start, a.span.end).cmp(&(b.span.start, b.span.end)));
        let (mut out, mut copied) = (String::with_capacity(text.len()), 0);
        for splice in &self.splices {
            out += text.get(copied..splice.span.start as usize)?;
            out += &splice.text;
            copied = splice.span.end as usize;
        }
        Some(out + text.get(copied..)?)
    }
}

/// A container, or an entry of it. It goes by its place in the text, since several requests may hold it.
fn name(container: Node, entry: Option<&Segment>) -> String {
    let Span { start, end } = container.site().value;
    match entry {
        Some(Segment::Key(key)) => format!("{start} {end} {key}"),
        Some(Segment::Index(index)) => format!("{start} {end} {index}"),
        None => format!("{start} {end}"),
    }
}

/// Equal for edits whose paths refer to the same tape.
fn reading(edit: &Edit) -> Option<(&str, Option<u32>, bool)> {
    edit.within.as_ref().map(|within| (&*within.kind, within.index, within.list))
}

fn open(source: &Source, edit: &Edit) -> Option<Tape> {
    let first_found = || {
        let found = &source.entries().first()?.found;
        Some(Within { kind: found.kind.into(), list: found.list, ..Within::default() })
    };
    let within = edit.within.clone().or_else(first_found).unwrap_or_default();
    let read = reader(&within.kind).unwrap_or(json::read);
    source.read(within, read).0
}
