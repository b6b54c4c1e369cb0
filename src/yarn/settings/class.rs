//! Settings that name a Java class.

use super::rules::CLASS;
use super::{Entry, Settings, java};
use crate::report::Effect;
use crate::report::wording::listing;
use crate::report::words::{named, quoted};
use crate::support::Scan;
use crate::support::closest;

/// What Hadoop itself offers for a setting.
pub(crate) struct Classes {
    /// Short words that stand for a class.
    pub words: &'static [&'static str],
    /// With its last dot.
    pub package: &'static str,
    pub names: &'static [&'static str],
}

impl Classes {
    /// The place of `text` among the words and then the classes. Anything else is reported on `entry`: as a slip if it
    /// has no package or is nearly one of Hadoop's, and otherwise as a class that only the user's class path can show.
    pub fn find(&self, settings: &Settings, entry: &Entry, text: &str) -> Option<usize> {
        let mut known: Vec<String> = self.words.iter().map(|&word| word.into()).collect();
        known.extend(self.names.iter().map(|name| [self.package, name].concat()));
        if let Some(place) = known.iter().position(|known| known == text) {
            return Some(place);
        }
        let simple = java::trim(text.last_part("."));
        let begins = |name: &&str| {
            simple.len() > 5 && name.get(..simple.len()).is_some_and(|start| start.eq_ignore_ascii_case(simple))
        };
        let class = closest(simple, self.names).or_else(|| self.names.iter().position(begins));
        let meant = closest(simple, self.words)
            .or(class.map(|class| self.words.len() + class))
            .and_then(|place| known.get(place));
        let setting = format!("{} names {}", named(entry.key), named(text));
        let problem = if !text.has(".") || (meant.is_some() && java::trim(text).starts_with("org.apache.hadoop.")) {
            let choices = if self.words.is_empty() { known.as_slice() } else { known.get(..self.words.len())? };
            let help = match meant {
                Some(meant) => format!("Did you mean {meant}?"),
                None => format!("Use {}, or the full name of a class of your own.", listing(choices, "or")),
            };
            let fix = meant.filter(|_| entry.text().is_some_and(|whole| java::trim(whole) == java::trim(text)));
            let is_safe = meant.is_some_and(|meant| meant.last_part(".").eq_ignore_ascii_case(simple));
            CLASS
                .problem(Effect::Rejects, setting + ", which Hadoop cannot load.", help)
                .fix(fix.and_then(|meant| settings.set(entry, is_safe, meant)))
        } else {
            let help = format!("Make sure that {} is on the ResourceManager's class path.", quoted(simple));
            CLASS.problem(Effect::Unknown, setting + ", which is not one of Hadoop's own classes for this.", help)
        };
        if !entry.is_reported() {
            settings.report(entry, problem);
        }
        None
    }
}
