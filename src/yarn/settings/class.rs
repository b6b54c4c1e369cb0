//! Settings that name a Java class.

use super::rules::CLASS;
use super::{Entry, Settings, java};
use crate::report::Effect;
use crate::report::wording::listing;
use crate::report::words::named;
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
        let place = |list: &[&str], text: &str| list.iter().position(|known| *known == text);
        let class = text.strip_prefix(self.package).and_then(|name| place(self.names, name));
        let known = place(self.words, text).or(class.map(|class| self.words.len() + class));
        if known.is_some() || entry.is_reported() {
            return known;
        }
        let (whole, simple) = (java::trim(text), java::trim(text.last_part(".")));
        let nearest = |list: &'static [&'static str]| list.get(closest(simple, list)?).copied();
        let meant = nearest(self.words).map(|word| ("", word)).or(nearest(self.names).map(|name| (self.package, name)));
        let is_class_name = text.has(".")
            && text.is_all(|byte| byte.is_ascii_alphanumeric() || b"._$".contains(&byte) || !byte.is_ascii());
        let is_slip = !is_class_name || (meant.is_some() && whole.starts_with("org.apache.hadoop."));
        let (effect, fault) = if is_slip {
            (Effect::Rejects, "Hadoop cannot load")
        } else {
            (Effect::Unknown, "is not one of Hadoop's own")
        };
        let (help, fix) = match meant {
            _ if !is_slip => ("Make sure that it is on the ResourceManager's class path.".into(), None),
            Some((package, name)) => {
                let is_only_value = entry.text().map(java::trim) == Some(whole);
                let fix = settings.set(entry, name.eq_ignore_ascii_case(simple), &[package, name].concat());
                (format!("Did you mean {package}{name}?"), fix.filter(|_| is_only_value))
            }
            None if self.words.is_empty() => {
                (format!("Hadoop has {}, in the package {}", listing(self.names, "and"), self.package), None)
            }
            None => (format!("Use {}, or the full name of a class.", listing(self.words, "or")), None),
        };
        let message = format!("{} names {}, which {fault}.", named(entry.key), named(text));
        settings.report(entry, CLASS.problem(effect, message, help).fix(fix));
        None
    }
}
