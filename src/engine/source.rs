//! A text whose requests are found once, however many of them are read.

use crate::engine::kinds::find_in;
use crate::report::wording::{counted, numeral};
use crate::report::{Effect, Found, Problems, Within};
use crate::support::Buckets;
use crate::tape::{ReadText, Reading, SYNTAX, Tape, Text};
use std::cell::OnceCell;

pub struct Source {
    pub text: Text,
    /// Each request with its place among those of its kind, which is how a reader counts.
    found: OnceCell<Vec<(Found, usize)>>,
}

impl Source {
    pub fn new(text: &str, in_turn: bool) -> Self {
        let mut text = Text::new(text, "input".into(), Within::default());
        text.in_turn = in_turn;
        Self { text, found: OnceCell::new() }
    }

    pub fn found(&self) -> &[(Found, usize)] {
        self.found.get_or_init(|| {
            let (mut kinds, mut numbered) = (Buckets::default(), Vec::new());
            for found in &find_in(&self.text) {
                numbered.push((found.clone(), kinds.add(found.kind, 0)));
            }
            numbered
        })
    }

    /// Reads the request that `within` names.
    pub fn read(&self, within: Within, read: ReadText) -> (Option<Tape>, Problems) {
        let (index, kind) = (within.index.unwrap_or(0), &within.kind);
        if index == 0 {
            return Reading::run(self.text.again(within), 0, read);
        }
        let message = match self.found().get(index as usize) {
            Some((found, nth)) if found.kind == kind => return Reading::run(self.text.again(within), *nth, read),
            Some((found, _)) => {
                format!("Request {} of this text is a {}, not a {kind}.", numeral(index.into()), found.kind)
            }
            None => {
                format!("The text holds {}, and the index names none of them.", counted(self.found().len(), "request"))
            }
        };
        (None, SYNTAX.problem(Effect::Rejects, message, "Take the index and the kind from find.").into())
    }
}
