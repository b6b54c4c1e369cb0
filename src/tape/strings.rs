use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;
use std::ops::Range;

/// The keys and strings of a tape, in one buffer so that they cross to and from JavaScript as one text.
#[derive(Default)]
pub struct Strings {
    text: String,
    /// Where each string is in the text, by its id.
    spans: Vec<Range<u32>>,
    /// The hash and id of each string that `intern` added.
    interned: HashTable<(u64, u32)>,
}

impl Strings {
    /// Strings that are already laid out, and to which nothing will be added.
    #[cfg(target_arch = "wasm32")]
    pub fn from_parts(text: String, spans: Vec<Range<u32>>) -> Self {
        Self { text, spans, interned: HashTable::new() }
    }

    /// The id of `text`, which is added unless it was interned before.
    pub fn intern(&mut self, text: &str) -> u32 {
        let hash = FxBuildHasher.hash_one(text);
        if let Some(&(_, id)) = self.interned.find(hash, |&(other, id)| other == hash && self.get(id) == text) {
            return id;
        }
        let id = self.push(text);
        self.interned.insert_unique(hash, (hash, id), |&(hash, _)| hash);
        id
    }

    /// Adds `text` under a new id.
    pub fn push(&mut self, text: &str) -> u32 {
        let start = self.text.len() as u32;
        self.text.push_str(text);
        self.spans.push(start..self.text.len() as u32);
        self.spans.len() as u32 - 1
    }

    pub fn get(&self, id: u32) -> &str {
        let span = self.spans.get(id as usize);
        span.and_then(|span| self.text.get(span.start as usize..span.end as usize)).unwrap_or_default()
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> {
        (0..self.spans.len() as u32).map(|id| self.get(id))
    }

    pub fn count(&self) -> usize {
        self.spans.len()
    }

    /// All the strings, end to end.
    pub fn text(&self) -> &str {
        &self.text
    }
}
