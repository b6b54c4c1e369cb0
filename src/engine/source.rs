//! A text whose requests are found once, however many of them are read.

use crate::engine::finding::find_in;
use crate::engine::kinds::is_job;
use crate::report::wording::Counted;
use crate::report::{Effect, Found, Problems, Within};
use crate::tape::{ReadText, Reading, SYNTAX, Tape, Text};
use rustc_hash::FxHashMap;
use std::cell::OnceCell;

pub struct Source {
    pub text: Text,
    entries: OnceCell<Vec<Entry>>,
}

/// A request or a job of a text.
pub struct Entry {
    pub found: Found,
    /// Its place among all of them, which is how a caller counts.
    pub index: u32,
    /// Its place among those of its kind, which is how a reader counts.
    pub nth: usize,
}

impl Source {
    pub fn for_one_request(text: &str) -> Self {
        Self::new(text, false)
    }

    pub fn for_all_requests(text: &str) -> Self {
        Self::new(text, true)
    }

    /// Another text, which is to be read as this one is.
    pub fn edited(&self, text: &str) -> Self {
        Self::new(text, self.text.in_turn)
    }

    fn new(text: &str, in_turn: bool) -> Self {
        let mut text = Text::new(text, "input".into(), Within::default());
        text.in_turn = in_turn;
        Self { text, entries: OnceCell::new() }
    }

    /// The requests in the order of the text, and then its jobs.
    pub fn entries(&self) -> &[Entry] {
        self.entries.get_or_init(|| {
            let mut counts = FxHashMap::default();
            let numbered = |(index, found): (u32, Found)| {
                let nth = *counts.entry(found.kind).and_modify(|nth| *nth += 1).or_insert(0);
                Entry { found, index, nth }
            };
            (0..).zip(find_in(&self.text)).map(numbered).collect()
        })
    }

    /// Reads the request that `within` names.
    pub fn read(&self, within: Within, read: ReadText) -> (Option<Tape>, Problems) {
        let (index, kind) = (within.index.unwrap_or(0), &within.kind);
        if index == 0 {
            return Reading::run(self.text.again(within), 0, read);
        }
        let message = match self.entries().get(index as usize) {
            Some(Entry { found, nth, .. }) if found.kind == kind => {
                return Reading::run(self.text.again(within), *nth, read);
            }
            Some(Entry { found, .. }) if !is_job(found.kind) => {
                format!("Request {index} of this text is a {}, not a {kind}.", found.kind)
            }
            _ => {
                let requests = self.entries().iter().filter(|entry| !is_job(entry.found.kind)).count();
                format!("The text holds {}, and the index names none of them.", Counted(requests, "request"))
            }
        };
        (None, SYNTAX.problem(Effect::Rejects, message, "Take the index and the kind from find.").into())
    }
}
