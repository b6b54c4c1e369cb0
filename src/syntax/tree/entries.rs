use super::{Data, Item, Shape};
use crate::tape::{Site, Span};
use indexmap::IndexMap;

/// The entries of a map, or the items of a list, that is being put together.
#[derive(Default)]
pub struct Entries(pub Vec<Item>);

impl Entries {
    pub fn add(&mut self, entry: &Item) {
        self.0.push(entry.clone());
    }

    pub fn add_all(&mut self, entries: &[Item]) {
        self.0.extend_from_slice(entries);
    }

    pub fn put(&mut self, key: &str, value: &Item) {
        self.0.push(value.named(key));
    }

    pub fn put_some(&mut self, key: &str, value: Option<&Item>) {
        if let Some(value) = value {
            self.put(key, value);
        }
    }

    pub fn put_number(&mut self, key: &str, number: f64, span: Span) {
        self.put(key, &Item::derived(number, span));
    }

    pub fn put_word(&mut self, key: &str, word: &str) {
        self.put(key, &Item::word(word));
    }

    pub fn get(&self, key: &str) -> Option<&Item> {
        self.0.iter().rfind(|entry| entry.key() == key)
    }

    /// As a map that is written at `site`.
    pub fn at(self, site: Site) -> Item {
        Data::container(Shape::Map, self.0).at(site)
    }

    /// As a map that follows from what is written at `span`.
    pub fn map(self, span: Span) -> Item {
        self.at(Site::derived(span))
    }

    /// As a list that follows from what is written at `span`.
    pub fn list(self, span: Span) -> Item {
        Data::container(Shape::List, self.0).derived(span)
    }
}

/// One entry for each key: the last one given, in the place of the first.
pub fn overriding(entries: &[Item]) -> Vec<Item> {
    // Renaming or removing the later one would uncover the earlier.
    merged(entries, |_, later| later.at(Site { key: Span::default(), ..later.site() }))
}

/// One entry for each key, made of all that are given for it.
pub fn merged(entries: &[Item], combine: fn(&Item, &Item) -> Item) -> Vec<Item> {
    let mut kept = IndexMap::<&str, Item>::new();
    for entry in entries {
        kept.entry(entry.key())
            .and_modify(|earlier| *earlier = combine(earlier, entry))
            .or_insert_with(|| entry.clone());
    }
    kept.into_values().collect()
}

/// Adds the entries of `base` as another map inherits them.
pub fn inherit(base: &Item, entries: &mut Vec<Item>) {
    entries.extend(base.children().iter().map(Item::shared));
}
