use super::same;
use hashbrown::HashTable;
use rustc_hash::FxHasher;
use std::hash::Hasher;

/// Strings in one buffer, numbered from 0 in the order in which they were added.
#[derive(Clone, Default)]
pub struct Interner {
    text: String,
    spans: Vec<(u32, u32)>,
    /// The hash and id of each string that `intern` added.
    table: HashTable<(u32, u32)>,
}

impl Interner {
    /// With room for this many short strings, which saves growing five times over on the way there.
    pub fn with_capacity(strings: usize) -> Self {
        let (text, spans) = (String::with_capacity(16 * strings), Vec::with_capacity(strings));
        Self { text, spans, table: HashTable::with_capacity(strings) }
    }

    /// Strings that are already laid out. They can be resolved, but not looked up.
    #[cfg(target_arch = "wasm32")]
    pub fn from_parts(text: String, spans: Vec<(u32, u32)>) -> Self {
        Self { text, spans, table: HashTable::new() }
    }

    #[cfg(target_arch = "wasm32")]
    pub fn into_parts(self) -> (String, Vec<(u32, u32)>) {
        (self.text, self.spans)
    }

    /// The id of `text`, which is added if it is new.
    pub fn intern(&mut self, text: &str) -> usize {
        let hash = hash(text);
        self.find(hash, text).unwrap_or_else(|| {
            let id = self.push(text);
            self.table.insert_unique(spread(hash), (hash, id as u32), |&(hash, _)| spread(hash));
            id
        })
    }

    /// Adds `text` without looking for it, and without making it findable.
    pub fn push(&mut self, text: &str) -> usize {
        let start = self.text.len() as u32;
        self.text.push_str(text);
        self.spans.push((start, self.text.len() as u32));
        self.spans.len() - 1
    }

    pub fn get(&self, text: &str) -> Option<usize> {
        self.find(hash(text), text)
    }

    pub fn resolve(&self, id: usize) -> &str {
        let Some(&(start, end)) = self.spans.get(id) else { return "" };
        self.text.get(start as usize..end as usize).unwrap_or_default()
    }

    /// True if `text` is the string with this id.
    pub fn holds(&self, id: usize, text: &str) -> bool {
        let Some(&(start, end)) = self.spans.get(id) else { return false };
        matches!(self.text.as_bytes().get(start as usize..end as usize), Some(held) if same(held, text.as_bytes()))
    }

    pub fn len(&self) -> usize {
        self.spans.len()
    }

    pub fn is_empty(&self) -> bool {
        self.spans.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        (0..self.len()).map(|id| self.resolve(id))
    }

    fn find(&self, hash: u32, text: &str) -> Option<usize> {
        let is_it = |&(other, id): &(u32, u32)| other == hash && self.holds(id as usize, text);
        self.table.find(spread(hash), is_it).map(|&(_, id)| id as usize)
    }
}
fn hash(text: &str) -> u32 {
    let mut hasher = FxHasher::default();
    hasher.write(text.as_bytes());
    hasher.finish() as u32
}

/// The table takes its tags from the top bits of a word, whatever the word's size.
fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}
