//! Settings that name a Java class.

use super::entry::Entry;
use super::java;
use super::rules::CLASS;
use crate::check::Checker;
use crate::report::spelling::{closest, is_respelling};
use crate::report::wording::{Named, listing};
use crate::report::{Effect, Problem};

/// What Hadoop itself offers for a setting.
pub(crate) struct Classes {
    /// Short words that stand for a class.
    pub words: &'static [&'static str],
    /// With its last dot.
    pub package: &'static str,
    pub names: &'static [&'static str],
}

impl Classes {
    /// The position of `text` among the words and then the classes. Anything else is reported on `entry`.
    pub fn position(&self, cx: &mut Checker, entry: &Entry, text: &str) -> Option<usize> {
        let class = text.strip_prefix(self.package);
        let mut matches =
            self.words.iter().map(|&word| word == text).chain(self.names.iter().map(|&name| Some(name) == class));
        let position = matches.position(|is_match| is_match);
        if position.is_none() && !entry.is_reported() {
            entry.report(cx, self.problem(entry, text));
        }
        position
    }

    /// A name with no package, or nearly one of Hadoop's, is a slip. Only the user's class path can show any other.
    fn problem(&self, entry: &Entry, text: &str) -> Problem {
        let (whole, simple) = (java::trim(text), java::trim(java::last_part(text)));
        let word = closest(simple, self.words.iter().copied()).map(String::from);
        let meant = word.or_else(|| Some([self.package, closest(simple, self.names.iter().copied())?].concat()));
        let is_class_name = text.contains('.')
            && text.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '.' | '_' | '$') || !c.is_ascii());
        let names = format!("{} names {}", Named(entry.key), Named(text));
        if is_class_name && !(meant.is_some() && whole.starts_with("org.apache.hadoop.")) {
            let help = "Make sure that it is on the ResourceManager's class path.";
            return CLASS.problem(Effect::Unknown, format!("{names}, which is not one of Hadoop's own."), help);
        }
        let help = match (&meant, self.words) {
            (Some(meant), _) => format!("Did you mean {meant}?"),
            (None, []) => format!("Hadoop has {}, in the package {}", listing(self.names, "and"), self.package),
            (None, words) => format!("Use {}, or the full name of a class.", listing(words, "or")),
        };
        let is_whole_value = entry.text().map(java::trim) == Some(whole);
        let fix =
            meant.filter(|_| is_whole_value).and_then(|meant| entry.change_to(&meant, is_respelling(whole, &meant)));
        CLASS.problem(Effect::Rejects, format!("{names}, which Hadoop cannot load."), help).fix(fix)
    }
}
