//! Serves as many edits as it can from one reading of a text, so that their cost does not multiply by its length.
//!
//! A function here gives `None` at an edit that depends on an earlier one, which then waits for the next reading.

use super::patch::{Patch, PieceId};
use super::renumbering::Renumbering;
use crate::engine::claims::{Claims, Path, changed_by};
use crate::engine::kinds::reader;
use crate::engine::source::Source;
use crate::report::{Action, Edit, Segment, Within};
use crate::syntax::json;
use crate::tape::paths::Paths;
use crate::tape::{Node, Notation, Splice, Step, Tag, Tape};
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;

/// Applies the leading edits. Gives the text and how many there were.
pub fn apply_leading(text: &str, edits: &[Edit]) -> (String, usize) {
    let source = Source::for_all_requests(text);
    let mut batch = Batch { source: &source, patch: Patch::new(text), reshaped: FxHashMap::default(), count: 0 };
    batch.take(edits);
    batch.patch.applied_to(text).map_or((String::new(), 0), |text| (text, batch.count))
}

struct Batch<'a> {
    source: &'a Source,
    patch: Patch,
    /// The maps and lists whose keys or items have changed, by their place in the text, since several records or paths
    /// may lead to one.
    reshaped: FxHashMap<Range<usize>, Reshaped>,
    count: usize,
}

struct Reshaped {
    /// The record and the path through which it was changed. No other knows of the change.
    route: (usize, Path),
    has_grown: bool,
    removed: usize,
}

/// One request of the text, with what the batch has done to it.
struct Record<'a> {
    tape: &'a Tape,
    /// The position of its first edit in the batch, which tells it from the other records.
    first: usize,
    paths: Paths<'a>,
    claims: Claims,
    renumbering: Renumbering,
    /// Where new entries have gone in, by their container and the offset.
    insertions: FxHashMap<(Path, u32), PieceId>,
}

/// What an edit does to the map or list that its path ends in.
#[derive(Clone, Copy, PartialEq)]
enum Reshaping {
    Adds,
    Removes,
    Rearranges,
}

impl Batch<'_> {
    fn take(&mut self, edits: &[Edit]) -> Option<()> {
        let mut opened = FxHashSet::default();
        for group in edits.chunk_by(|a, b| record_name(a) == record_name(b)) {
            let first = group.first().filter(|first| opened.insert(record_name(first)))?;
            let tape = open(self.source, first)?;
            let (paths, claims, renumbering, insertions) = Default::default();
            let mut record = Record { tape: &tape, first: self.count, paths, claims, renumbering, insertions };
            let mut rest = group;
            while let [edit, later @ ..] = rest {
                let taken = self.add(&mut record, edit, later)?;
                self.count += taken;
                rest = rest.get(taken..)?;
            }
        }
        Some(())
    }

    /// Adds an edit, with any `later` ones that its splices can serve too, and gives their number.
    fn add(&mut self, record: &mut Record, edit: &Edit, later: &[Edit]) -> Option<usize> {
        // What is written anew is written as it was read, and has new spans. So it must be its record's only edit.
        if record.paths.rewrote || matches!(edit.action, Action::Splice { .. }) {
            return None;
        }
        let as_read = Edit { path: record.renumbering.path_as_read(edit)?, ..edit.clone() };
        let splices = record.paths.splices(record.tape, &as_read)?;
        if (record.paths.rewrote && self.count > record.first) || !self.is_route_clear(record, &as_read.path) {
            return None;
        }
        let together = record.paths.reset.and_then(|container| reset_together(container, edit, later));
        let (splices, taken) = together.unwrap_or((splices, 1));
        self.place(record, edit, &as_read, splices).map(|()| taken)
    }

    fn place(&mut self, record: &mut Record, edit: &Edit, as_read: &Edit, splices: Vec<Splice>) -> Option<()> {
        let splices: Vec<_> = splices.into_iter().map(|splice| self.source.text.splice_in_whole(splice)).collect();

        // The path as far as its first segment that names nothing yet.
        let path = as_read.path.get(..=record.paths.depth).unwrap_or(&as_read.path);
        let reshaping = reshaping(&edit.action, record.paths.depth == as_read.path.len());
        let (Some(reshaping), Some((last, parent))) = (reshaping, path.split_last()) else {
            record.claims.claim(vec![path.to_vec()]).then_some(())?;
            return self.patch.add(splices).map(drop);
        };
        let container = record.paths.container(parent.len())?;
        self.reshape(container, (record.first, parent.to_vec()), reshaping)?;

        let is_shared = edit.within.as_ref().is_some_and(|within| within.shared);
        let is_simple = is_spelt_out(container) && !is_shared && path.len() == edit.path.len();
        let mut rank = None;
        let is_free = match (last, edit.path.last(), reshaping) {
            (Segment::Key(_), ..) => record.claims.claim(changed_by(path, &edit.action)),
            (_, Some(&Segment::Index(index)), Reshaping::Adds) if is_simple => {
                rank = Some(record.renumbering.insert(parent, container.len(), index as usize)?);
                record.claims.enter(parent)
            }
            (_, Some(&Segment::Index(index)), Reshaping::Removes) if is_simple => {
                record.renumbering.remove(parent, container.len(), index as usize)?;
                record.claims.claim(vec![path.to_vec()])
            }
            _ => record.claims.claim(vec![parent.to_vec()]),
        };
        is_free.then_some(())?;
        match <[Splice; 1]>::try_from(splices) {
            Ok([splice]) if reshaping == Reshaping::Adds && is_simple && splice.span.is_empty() => {
                self.insert(record, parent, splice, rank)
            }
            Ok(splice) => self.patch.add(splice.into()).map(drop),
            Err(splices) => self.patch.add(splices).map(drop),
        }
    }

    /// False if the path leads through a container that was changed by way of another.
    fn is_route_clear(&self, record: &Record, path: &[Segment]) -> bool {
        (0..path.len()).all(|depth| {
            let reshaped = record.paths.container(depth).and_then(|it| self.reshaped.get(&place_of(it)));
            reshaped.is_none_or(|Reshaped { route, .. }| route.0 == record.first && path.get(..depth) == Some(&route.1))
        })
    }

    fn reshape(&mut self, container: Node, route: (usize, Path), reshaping: Reshaping) -> Option<()> {
        let untouched = Reshaped { route, has_grown: false, removed: 0 };
        let reshaped = self.reshaped.entry(place_of(container)).or_insert(untouched);
        let is_first = !reshaped.has_grown && reshaped.removed == 0;
        reshaped.has_grown |= reshaping == Reshaping::Adds;
        reshaped.removed += usize::from(reshaping == Reshaping::Removes);
        // Separators are written for the entries that were read, so one of those has to stay.
        let is_independent = reshaped.removed < container.len() && (is_spelt_out(container) || !reshaped.has_grown);
        (is_first || is_independent || reshaping == Reshaping::Rearranges).then_some(())
    }

    /// Adds a new entry, beside any others that go in at the same place.
    fn insert(
        &mut self,
        record: &mut Record,
        container: &[Segment],
        splice: Splice,
        rank: Option<usize>,
    ) -> Option<()> {
        let place = (container.to_vec(), splice.span.start);
        if let Some(&earlier) = record.insertions.get(&place) {
            return self.patch.join(earlier, splice, rank);
        }
        record.insertions.insert(place, self.patch.add(vec![splice])?);
        Some(())
    }
}

/// A container that `first` writes anew takes the edits after it as well, for as long as they stay within it.
fn reset_together(container: Node, first: &Edit, later: &[Edit]) -> Option<(Vec<Splice>, usize)> {
    let (path, mut value, mut count) = (container.path(), container.to_value()?, 0);
    let is_inside =
        |edit: &&Edit| edit.within == first.within && edit.path.len() > path.len() && edit.path.starts_with(&path);
    for edit in std::iter::once(first).chain(later).take_while(is_inside) {
        value.apply(edit.path.get(path.len()..)?, &edit.action)?;
        count += 1;
    }
    let is_shared = first.within.as_ref().is_some_and(|within| within.shared);
    (count > 1 && !is_shared).then(|| Step::Set(container, &value).splices())?.map(|splices| (splices, count))
}

/// Where it is written, or else the nearest container round it.
fn place_of(container: Node) -> Range<usize> {
    let mut spans = std::iter::successors(Some(container), |node| node.parent()).map(|node| node.site().value);
    spans.find(|span| !span.is_empty()).unwrap_or_default().range()
}

fn reshaping(action: &Action, is_there: bool) -> Option<Reshaping> {
    match action {
        Action::Set { .. } if is_there => None,
        Action::Set { .. } | Action::Insert { .. } => Some(Reshaping::Adds),
        Action::Remove if is_there => Some(Reshaping::Removes),
        _ => Some(Reshaping::Rearranges),
    }
}

/// True if it has entries, and they stand in the text one by one: a literal, a run of XML elements, or a file of
/// Hadoop's keys. What a reader has put together from keywords or repeats may be written in another way with each change.
fn is_spelt_out(container: Node) -> bool {
    let site = container.site();
    let is_literal = site.notation == Notation::Indented || site.value.of(container.body()).starts_with(['[', '{']);
    let first = container.children().next().filter(|first| !first.site().entry.is_empty() && !first.is_shared());
    let is_element = |item: Node| container.is(Tag::List) && item.site().entry.of(container.body()).starts_with('<');
    first.is_some_and(|first| is_literal || is_element(first) || (first.is(Tag::String) && first.key().contains('.')))
}

/// Equal for edits whose paths refer to the same tape.
fn record_name(edit: &Edit) -> Option<(&str, Option<u32>, bool)> {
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
