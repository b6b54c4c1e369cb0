//! Hadoop's keys, as a ResourceManager reads them from yarn-site.xml and capacity-scheduler.xml.

mod amounts;
mod calculator;
mod class;
pub(crate) mod cluster;
mod entry;
mod files;
mod findings;
pub(crate) mod formats;
mod hadoop_keys;
pub(crate) mod java;
mod limits;
pub(crate) mod rules;
pub(crate) mod units;
mod variables;

pub(crate) use amounts::Amounts;
pub(crate) use calculator::Calculator;
pub(crate) use class::Classes;
pub use cluster::{ClusterResources, NodeManagers};
pub(crate) use entry::Entry;
pub use files::HadoopSettings;
pub(crate) use files::SettingsFiles;
pub(crate) use findings::add_help;
pub use hadoop_keys::{Entries, HadoopKeys};
pub(crate) use limits::Limits;
pub(super) use rules::RULES;

use crate::check::{Checker, Part};
use crate::support::Interner;
use crate::support::Scan;
use crate::syntax::properties;
use crate::tape::Role;
use crate::tape::limits::MAX_COPIED_BYTES;
use crate::tape::{Node, Tag};
use crate::yarn::wording::complaint;
use entry::Expanded;
use findings::{Finding, Place};
use rules::{SETTING_VALUE, UNKNOWABLE_SETTING};
use std::borrow::Cow;
use std::cell::{Cell, RefCell};

pub(super) const PART: Part = Part { context_texts: &[files::SETTINGS, cluster::CLUSTER], ..Part::EMPTY };

/// The value of a key as text, if it is a string, a number or a boolean.
fn written<'a>(node: Node<'a>) -> Option<Cow<'a, str>> {
    match node.tag() {
        Tag::String => node.as_str().map(Cow::Borrowed),
        Tag::Number | Tag::Bool => properties::scalar(&node.to_value()?).map(Cow::Owned),
        _ => None,
    }
}

/// Keys and their values. With none, Hadoop's defaults apply.
#[derive(Default)]
pub(crate) struct Settings<'a> {
    /// The map that a missing key would be added to.
    top: Option<Node<'a>>,
    maps: Vec<Node<'a>>,
    keys: Interner,
    entries: Vec<Entry<'a>>,
    has_include: bool,
    /// Whether any key is about a resource type. Few have one, and the others are spared the search.
    describes_types: bool,
    /// What findings point at. They hold places in it, which keeps `'a` out of the cell and so lets it shorten.
    nodes: Vec<Node<'a>>,
    findings: RefCell<Vec<Finding>>,
    has_error: Cell<bool>,
    searched: Cell<usize>,
}

impl<'a> Settings<'a> {
    /// The `settings` of the context. `None` if it is absent, or after reporting that it is unreadable.
    pub fn open<'c>(cx: &mut Checker<'c>) -> Option<SettingsFiles<'c>> {
        SettingsFiles::open(cx)
    }

    /// Reads what `open` gave, and reports what is wrong with the keys as such.
    pub fn of(files: &'a SettingsFiles, cx: &mut Checker) -> Self {
        Self::read(files.maps(), cx)
    }

    pub fn read(maps: impl IntoIterator<Item = Node<'a>>, cx: &mut Checker) -> Self {
        let settings = Self::layered(maps.into_iter().collect());
        settings.flush(cx);
        settings
    }

    pub fn maps(&self) -> impl Iterator<Item = Node<'a>> {
        self.maps.iter().copied()
    }

    /// Reads maps of keys, each laid over those before it.
    pub fn layered(maps: Vec<Node<'a>>) -> Self {
        let (count, top) = (maps.iter().map(|map| map.len()).sum(), maps.last().copied());
        let (keys, entries) = (Interner::with_capacity(count), Vec::with_capacity(count));
        let mut settings = Self { top, keys, entries, nodes: Vec::with_capacity(count + 1), ..Self::default() };
        settings.nodes.extend(top);
        settings.maps.clone_from(&maps);
        for layer in maps {
            layer.children().for_each(|node| settings.add(node));
        }
        settings.expand_variables();
        settings
    }

    fn add(&mut self, node: Node<'a>) {
        let key = java::trim(node.key());
        let place = self.nodes.len();
        self.describes_types |= key.starts_with(limits::TYPES);
        self.nodes.push(node);
        let (written, value) = match written(node) {
            Some(text) if text.is_empty() => return,
            Some(text) => (text, Expanded::AsWritten),
            None if node.is(Tag::Null) => return,
            None if node.is(Tag::Unknown) => return self.add_include(node, place),
            None => (Cow::Borrowed(""), Expanded::Unknowable),
        };
        let entry = Entry { key, node, place, written, value, is_overridable: false, marks: Default::default() };
        if entry.text().is_none() {
            const MESSAGE: &str = "The value of {named} must be text, a number, true or false.";
            self.report(&entry, complaint!(SETTING_VALUE, Rejects, MESSAGE, "Write a list as a,b,c.").about(&[key]));
        }
        match self.entries.get_mut(self.keys.intern(key)) {
            None => self.entries.push(entry),
            Some(earlier) if earlier.node.site().role != Some(Role::Final) => *earlier = entry,
            Some(_) => {
                const MESSAGE: &str = "{named} is final in the settings, so this value is ignored.";
                self.report(
                    &entry,
                    complaint!(rules::REPEATED_SETTING, Changes, MESSAGE, "Change it there.").about(&[key]),
                );
            }
        }
    }

    fn add_include(&mut self, node: Node, place: usize) {
        // Entries before an earlier include are marked already.
        for entry in self.entries.iter_mut().rev().take_while(|entry| !entry.is_overridable) {
            entry.is_overridable = true;
        }
        self.has_include = true;
        let complaint = complaint!(
            UNKNOWABLE_SETTING,
            Unknown,
            "The included file {quoted} cannot be read here, so its keys are missing from this check.",
            "Paste its properties in place of the include."
        );
        self.note(place, Place::Value, complaint.about(&[node.description().unwrap_or_default()]));
    }

    fn expand_variables(&mut self) {
        let mut budget = MAX_COPIED_BYTES;
        for id in 0..self.entries.len() {
            let Some(entry) = self.entries.get(id).filter(|entry| entry.written.has("$")) else {
                continue;
            };
            let expanded = variables::expand(
                &entry.written,
                &|name| self.entry(name).inspect(|used| used.marks.is_variable.set(true)).map(Entry::written),
                &mut budget,
            );
            if let Some(failure) = expanded.as_ref().err().filter(|_| entry.matters()) {
                self.report(entry, failure.problem(entry.key));
            }
            if let Some(entry) = self.entries.get_mut(id) {
                entry.value = expanded.map_or(Expanded::Unknowable, Expanded::To);
            }
        }
    }

    pub fn entries(&self) -> &[Entry<'a>] {
        &self.entries
    }
    pub fn entry(&self, key: &str) -> Option<&Entry<'a>> {
        self.entries.get(self.keys.get(key)?)
    }

    pub fn has_include(&self) -> bool {
        self.has_include
    }

    /// Whether an include or the environment hides something. That is reported, and no verdict may rest on it.
    pub fn is_partial(&self) -> bool {
        self.has_include || self.entries.iter().any(|entry| entry.text().is_none() && entry.matters())
    }

    /// The value with its variables expanded. It is not trimmed.
    pub fn text(&self, key: &str) -> Option<&str> {
        self.entry(key)?.text()
    }

    pub fn boolean(&self, key: &str, default: bool) -> bool {
        self.text(key).and_then(java::parse_boolean).unwrap_or(default)
    }

    pub fn long(&self, cx: &mut Checker, entry: Option<&Entry>, default: i64) -> i64 {
        let value = entry.and_then(|entry| self.whole(entry, i64::MAX));
        self.flush(cx);
        value.unwrap_or(default)
    }

    /// A whole number from `-most - 1` to `most`. Anything else is reported.
    pub fn whole(&self, entry: &Entry, most: i64) -> Option<i64> {
        let value = java::parse_setting(entry.text()?).filter(|value| (-most - 1..=most).contains(value));
        let needed = if most == i64::MAX { "a whole number" } else { "a whole number up to 2147483647" };
        value.or_else(|| self.unparsable(entry, needed, &|text| java::parse_int(text).is_some()))
    }

    /// A float. Anything else is reported.
    pub fn fractional(&self, entry: &Entry) -> Option<f32> {
        let value = java::parse_float(entry.text()?);
        if value.is_none() {
            // 10% could be meant as 10 or as 0.1.
            self.unparsable(entry, "a number", &|text| java::parse_float(text).is_some() && !entry.written.has("%"));
        }
        value
    }

    /// Reports a value that is not what is `needed`, with a fix if `reads` takes it once it is tidied.
    pub fn unparsable(&self, entry: &Entry, needed: &str, reads: &dyn Fn(&str) -> bool) -> Option<i64> {
        let text = entry.text().filter(|_| !entry.is_reported())?;
        const MESSAGE: &str = "{named} is {quoted}, and Hadoop needs {text}.";
        let variable = variables::first_variable(text).map_or("", |(_, name, _)| name);
        let complaint = if !variable.is_empty() {
            complaint!(
                SETTING_VALUE,
                Rejects,
                MESSAGE,
                "No key or variable called {quoted} is set here. Set it, or write the value itself."
            )
        } else if !text.is_ascii() {
            complaint!(
                SETTING_VALUE,
                Rejects,
                MESSAGE,
                "It holds a character outside ASCII, perhaps an invisible one. Type it again."
            )
        } else if java::trim(text) != text && reads(java::trim(text)) {
            complaint!(SETTING_VALUE, Rejects, MESSAGE, "Hadoop does not trim this value. Remove the blanks around it.")
        } else {
            complaint!(
                SETTING_VALUE,
                Rejects,
                MESSAGE,
                "Write just that, with no unit, percent sign, quotes or thousands separator."
            )
        };
        let is_stray = |byte: u8| !byte.is_ascii_graphic() || b"\"'%".contains(&byte);
        let tidied = text.span(is_stray).1.span_back(is_stray).0;
        // Of what lies outside ASCII, only a blank is sure to mean nothing.
        let is_safe = text.trim().is_ascii();
        let fix = Some(tidied).filter(|tidied| reads(tidied)).and_then(|tidied| self.set_to(entry, is_safe, tidied));
        self.report(entry, complaint.about(&[entry.key, text, needed, variable]).fix(fix));
        None
    }
}
