use crate::tape::Span;
use ruff_text_size::TextRange;

/// Python that was taken out of a text piece by piece, and that remembers where each piece came from.
pub struct Code {
    pub text: String,
    /// Where the text that it was first taken from starts, in the one that spans refer to.
    start: u32,
    /// One map for each time that it was taken out of something, the latest last.
    maps: Vec<Vec<Piece>>,
}

#[derive(Clone, Copy)]
struct Piece {
    own: Span,
    original: Span,
}

impl Code {
    /// All of a text that starts at `start` of the one that spans refer to.
    pub fn new(text: &str, start: u32) -> Self {
        Self { text: text.to_owned(), start, maps: Vec::new() }
    }

    /// Empty code, to be filled with pieces of this one.
    pub fn extract(&self) -> Self {
        Self { text: String::new(), start: self.start, maps: self.maps.iter().cloned().chain([Vec::new()]).collect() }
    }

    /// Adds a piece that is copied from `start`.
    pub fn push(&mut self, piece: &str, start: usize) {
        self.push_for(piece, Span::new(start, start + piece.len()));
    }

    /// Adds a piece that stands for what is at `original`.
    pub fn push_for(&mut self, piece: &str, original: Span) {
        if let Some(map) = self.maps.last_mut().filter(|_| !piece.is_empty()) {
            map.push(Piece { own: Span::new(self.text.len(), self.text.len() + piece.len()), original });
            self.text.push_str(piece);
        }
    }

    pub fn span(&self, range: TextRange) -> Span {
        let whole = Span { start: range.start().into(), end: range.end().into() };
        let given = self.maps.iter().rev().fold(whole, |Span { start, end }, map| {
            // An end on the border of two pieces belongs to the earlier one.
            let first = original(map, start, map.partition_point(|piece| piece.own.start <= start));
            let last = original(map, end, map.partition_point(|piece| piece.own.start < end));
            Span { start: first, end: last.max(first) }
        });
        Span { start: self.start + given.start, end: self.start + given.end }
    }
}

/// Where an offset in the last of the first `pieces` came from.
fn original(map: &[Piece], offset: u32, pieces: usize) -> u32 {
    map.get(pieces.saturating_sub(1)).map_or(0, |Piece { own, original }| {
        if offset >= own.end {
            original.end
        } else {
            original.end.min(original.start + offset.saturating_sub(own.start))
        }
    })
}
