//! Splices of one text that do not touch each other.

use crate::tape::{Span, Splice};
use std::ops::Range;

pub struct Patch {
    /// What goes in the place of each span. Several new entries may go in at one place.
    pieces: Vec<(Span, Vec<String>)>,
    /// For each byte, whether a splice touches it.
    touched: Vec<bool>,
}

/// The last splice that was added.
#[derive(Clone, Copy)]
pub struct PieceId(usize);

impl Patch {
    pub fn new(text: &str) -> Self {
        Self { pieces: Vec::new(), touched: vec![false; text.len() + 1] }
    }

    /// Adds all of the splices, or none if one touches an earlier one.
    pub fn add(&mut self, splices: Vec<Splice>) -> Option<PieceId> {
        let is_free = |splice| self.touched.get(reach(splice)).is_some_and(|bytes| !bytes.contains(&true));
        if !splices.iter().all(is_free) {
            return None;
        }
        for splice in splices {
            self.touched.get_mut(reach(&splice))?.fill(true);
            self.pieces.push((splice.span, vec![splice.text]));
        }
        Some(PieceId(self.pieces.len().saturating_sub(1)))
    }

    /// Adds to an earlier insertion at the same place: as its entry of this rank, or else as its last.
    pub fn join(&mut self, id: PieceId, splice: Splice, rank: Option<usize>) -> Option<()> {
        let (_, texts) = self.pieces.get_mut(id.0).filter(|(span, _)| *span == splice.span)?;
        texts.insert(rank.unwrap_or(usize::MAX).min(texts.len()), splice.text);
        Some(())
    }

    pub fn applied_to(mut self, text: &str) -> Option<String> {
        self.pieces.sort_by_key(|(span, _)| (span.start, span.end));
        let (mut out, mut copied) = (String::with_capacity(text.len()), 0);
        for (span, texts) in self.pieces {
            out += text.get(copied..span.start as usize)?;
            out.extend(texts);
            copied = span.end as usize;
        }
        Some(out + text.get(copied..)?)
    }
}

/// An insertion takes the byte after it, so that its order among the splices that start there is never in doubt.
fn reach(Splice { span, .. }: &Splice) -> Range<usize> {
    span.start as usize..span.end as usize + usize::from(span.is_empty())
}
