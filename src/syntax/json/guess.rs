//! A key as it was written before. Rows repeat, so trying it first saves most of the work of reading a key.
//!
//! It is compared eight bytes at a time, which wasm's `memcmp` does not do.

const LONGEST: usize = 24;

#[derive(Clone, Copy)]
pub struct Guess {
    /// With its quotes.
    pub length: usize,
    pub id: u32,
    words: [u64; 3],
    /// The bits of `words` that are the key's own.
    masks: [u64; 3],
}

impl Guess {
    /// `None` for a long key, or one near the end of the text.
    pub fn of(text: &str, start: usize, length: usize, id: u32) -> Option<Self> {
        let mut mask = [0; LONGEST];
        mask.get_mut(..length)?.fill(u8::MAX);
        let ([a, b, c], masks) = (words(text.as_bytes(), start)?, words(&mask, 0)?);
        Some(Self { length, id, words: [a & masks[0], b & masks[1], c & masks[2]], masks })
    }

    pub fn is_at(&self, text: &str, start: usize) -> bool {
        let Some([a, b, c]) = words(text.as_bytes(), start) else { return false };
        let Self { words, masks, .. } = self;
        a & masks[0] == words[0] && b & masks[1] == words[1] && c & masks[2] == words[2]
    }
}

fn words(bytes: &[u8], at: usize) -> Option<[u64; 3]> {
    let &[a, b, c] = bytes.get(at..)?.as_chunks().0.first_chunk()?;
    Some([u64::from_le_bytes(a), u64::from_le_bytes(b), u64::from_le_bytes(c)])
}
