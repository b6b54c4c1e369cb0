//! Settings that name a Java class.

use super::rules::CLASS;
use super::{Entry, Settings, java};
use crate::report::wording::listing;
use crate::support::Scan;
use crate::support::closest;
use crate::yarn::wording::complaint;

/// What Hadoop itself offers for a setting.
pub(crate) struct Classes {
    /// Short words that stand for a class.
    pub words: &'static [&'static str],
    /// With its last dot.
    pub package: &'static str,
    pub names: &'static [&'static str],
}

impl Classes {
    pub fn position(&self, cx: &mut crate::check::Checker, entry: &Entry, text: &str) -> Option<usize> {
        entry.reporting(cx, |settings| self.find(settings, entry, text))
    }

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
        const SLIP: &str = "{named} names {named}, which Hadoop cannot load.";
        let (key, mut fix) = (entry.key, None);
        let problem = match meant {
            _ if !is_slip => complaint!(
                CLASS,
                Unknown,
                "{named} names {named}, which is not one of Hadoop's own.",
                "Make sure that it is on the ResourceManager's class path."
            )
            .about(&[key, text]),
            Some((package, name)) => {
                if entry.text().map(java::trim) == Some(whole) {
                    fix = settings.set_to(entry, name.eq_ignore_ascii_case(simple), &[package, name].concat());
                }
                complaint!(CLASS, Rejects, SLIP, "Did you mean {text}{text}?").about(&[key, text, package, name])
            }
            None => {
                let (complaint, known, last_joint) = match self.words {
                    [] => (
                        complaint!(CLASS, Rejects, SLIP, "Hadoop has {text}, in the package {text}"),
                        self.names,
                        "and",
                    ),
                    words => {
                        (complaint!(CLASS, Rejects, SLIP, "Use {text}, or the full name of a class."), words, "or")
                    }
                };
                complaint.about(&[key, text, &listing(known, last_joint), self.package])
            }
        };
        settings.report(entry, problem.fix(fix));
        None
    }
}
