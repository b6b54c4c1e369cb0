//! Keys that a call or a config does not take.

use super::draft::Draft;
use super::rules::KEYWORD;
use crate::report::spelling::{closest, is_respelling};
use crate::report::wording::Named;
use crate::report::{Effect, Fix};
use crate::syntax::tree::{Item, Shape};
use crate::tape::Splice;

/// Past this many keys, looking for the one that was meant would take too long.
const MOST_KEYS: usize = 100;

/// What Ray does with a key that it does not know.
#[derive(Clone, Copy)]
pub enum Stray {
    /// What is named here refuses it: `This call`.
    RefusedBy(&'static str),
    /// Serve drops it, and nothing that it may stand for bears on placement.
    Dropped,
    /// Serve drops it, although it seems meant to bear on placement.
    Uncounted,
    /// vLLM's engine has no such option.
    NotOfEngine,
}

pub const REFUSED_BY_CALL: Stray = Stray::RefusedBy("This call");

/// The key among `known` that an entry of `map` is most likely a slip for, unless the map has that one too.
pub fn meant(entry: &Item, map: &Item, known: impl IntoIterator<Item = &'static str>) -> Option<&'static str> {
    if map.children().len() >= MOST_KEYS {
        return None;
    }
    closest(entry.key(), known).filter(|meant| map.entry(meant).is_none())
}

/// The entries of a map or a call whose keys are not among `known`.
pub fn strays<'a>(map: &'a Item, known: &'a [&str]) -> impl Iterator<Item = &'a Item> {
    map.children().iter().filter(|entry| !entry.key().is_empty() && !known.contains(&entry.key()))
}

impl Stray {
    fn describe(self, entry: &Item) -> (Effect, String) {
        let key = Named(entry.key());
        match self {
            Self::RefusedBy(whom) => (Effect::Rejects, format!("{whom} takes no {key}.")),
            Self::Dropped => (Effect::Changes, format!("Serve ignores {key}.")),
            Self::Uncounted => (Effect::Unknown, format!("Serve ignores {key}, so what it asks for is not counted.")),
            Self::NotOfEngine => (Effect::Unknown, format!("The engine has no option {key}, so it is not counted.")),
        }
    }
}

impl Draft<'_, '_> {
    /// Reports each key of `map` that is not among `known`.
    pub fn check_keys(&mut self, map: &Item, known: &[&'static str], stray: Stray) {
        for entry in strays(map, known) {
            self.report_stray(entry, map, meant(entry, map, known.iter().copied()), stray);
        }
    }

    pub fn report_stray(&mut self, entry: &Item, map: &Item, meant: Option<&str>, stray: Stray) {
        let (effect, message) = stray.describe(entry);
        let problem = match meant {
            Some(meant) => {
                let fix = self.renaming(entry, map, meant, effect);
                KEYWORD.problem(effect, message, format!("Did you mean {meant}?")).fix(fix)
            }
            None => KEYWORD.problem(effect, message, "Remove it."),
        };
        self.report(entry, problem);
    }

    /// Reports a key that belongs in the map under `holder`.
    pub fn report_misplaced(&mut self, entry: &Item, holder: &str, stray: Stray) {
        let (effect, message) = stray.describe(entry);
        self.report(entry, KEYWORD.problem(effect, message, format!("Move it into {holder}.")));
    }

    /// It is safe only for a keyword of the call itself, which nothing else can read, and which Ray refuses as it is.
    fn renaming(&self, entry: &Item, map: &Item, meant: &str, effect: Effect) -> Option<Fix> {
        let key = Some(entry.site().key).filter(|key| !key.is_empty())?;
        let written = key.of(self.reading.text());
        let is_own_keyword = matches!(map.shape(), Some(Shape::Call(_)))
            && written == entry.key()
            && map.span().range().contains(&key.range().start);
        let is_safe = is_own_keyword && effect == Effect::Rejects && is_respelling(entry.key(), meant);
        let renamed = if written.starts_with(['"', '\'']) { format!("\"{meant}\"") } else { meant.to_owned() };
        self.reading.fix(format!("Rename to {meant}"), is_safe, Splice::new(key, renamed))
    }
}
