//! The modules and configs that a job may name.

use super::Text;
use crate::report::Within;
use elsa::FrozenVec;
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::RefCell;

/// Gives the text at a path, if there is one.
type Fetch = Box<dyn Fn(&str) -> Option<Text>>;

/// Texts by their paths. They are given at the start, or fetched when they are first asked for.
#[derive(Default)]
pub struct Files {
    texts: FrozenVec<Box<Text>>,
    indexes: RefCell<FxHashMap<String, usize>>,
    /// Each with its last slash.
    folders: RefCell<FxHashSet<String>>,
    fetch: Option<Fetch>,
}

impl Files {
    /// The key of the context that gives them.
    pub const KEY: &str = "files";

    pub fn given<'a>(texts: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        let files = Self::default();
        for (path, text) in texts {
            files.add(path, &Text::new(text, Self::KEY.into(), Within::default()));
        }
        files
    }

    pub fn fetched_by(fetch: impl Fn(&str) -> Option<Text> + 'static) -> Self {
        Self { fetch: Some(Box::new(fetch)), ..Self::default() }
    }

    /// The path of the file that is the `source` of a text or a problem.
    pub fn path_of(source: &str) -> Option<&str> {
        source.strip_prefix(Self::KEY)?.strip_prefix('.')
    }

    pub fn get(&self, path: &str) -> Option<&Text> {
        let index = self.indexes.borrow().get(path).copied();
        match index {
            Some(index) => self.texts.get(index),
            None => Some(self.add(path, &self.fetch.as_ref()?(path)?)),
        }
    }

    /// Those that were given, or have been fetched so far.
    pub fn values(&self) -> impl Iterator<Item = &Text> {
        self.texts.iter()
    }

    pub fn is_empty(&self) -> bool {
        self.texts.is_empty()
    }

    /// True if one of [`Self::values`] is in this folder, whose path ends with a slash.
    pub fn has_folder(&self, folder: &str) -> bool {
        self.folders.borrow().contains(folder)
    }

    fn add(&self, written: &str, text: &Text) -> &Text {
        let path = written.replace('\\', "/").trim_start_matches("./").to_owned();
        let folders = path.match_indices('/').filter_map(|(slash, _)| path.get(..=slash));
        self.folders.borrow_mut().extend(folders.map(str::to_owned));
        self.indexes.borrow_mut().extend([path, written.to_owned()].map(|path| (path, self.texts.len())));
        let mut text = text.again(Within::default());
        text.source = format!("{}.{written}", Self::KEY).into();
        self.texts.push_get(Box::new(text))
    }
}
