//! A key as it was written before. Rows repeat, so trying it first saves most of the work of reading a key.

use crate::support::word;

const LONGEST: usize = 24;

#[derive(Clone, Copy)]
pub struct Guess {
    /// With its quotes.
    pub length: usize,
    pub id: u32,
    words: [u64; 3],
    masks: [u64; 3],
}

impl Guess {
    /// No text has a bit that its mask lacks.
    pub const NONE: Self = Self { length: 0, id: 0, words: [1, 0, 0], masks: [0; 3] };

    pub fn of(text: &str, start: usize, length: usize, id: u32) -> Self {
        let mut mask = [0; LONGEST];
        let Some(([a, b, c], covered)) = words(text.as_bytes(), start).zip(mask.get_mut(..length)) else {
            return Self::NONE;
        };
        covered.fill(u8::MAX);
        let masks = words(&mask, 0).unwrap_or_default();
        Self { length, id, words: [a & masks[0], b & masks[1], c & masks[2]], masks }
    }
    pub fn is_at(&self, text: &str, start: usize) -> bool {
        let Some([a, b, c]) = words(text.as_bytes(), start) else { return false };
        let Self { words, masks, .. } = self;
        a & masks[0] == words[0] && b & masks[1] == words[1] && c & masks[2] == words[2]
    }
}
fn words(bytes: &[u8], at: usize) -> Option<[u64; 3]> {
    let bytes = bytes.get(at..)?.get(..LONGEST)?;
    Some([word(bytes, 0)?, word(bytes, 8)?, word(bytes, 16)?])
}
