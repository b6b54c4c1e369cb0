//! Files of keys laid over one another, as Hadoop's `Configuration` holds them.

use super::entry::{Entry, Expanded, scalar_text};
use super::rules::{REPEATED_SETTING, SETTING_VALUE, UNKNOWABLE_SETTING};
use super::{SCHEDULER_PREFIX, java, variables};
use crate::check::{Change, Checker};
use crate::report::wording::{Named, Quoted};
use crate::report::{Effect, Problem, Segment, Severity};
use crate::tape::limits::MAX_COPIED_BYTES;
use crate::tape::{Node, Role, Tag};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};
use std::cell::Cell;

/// Adding or renaming a key takes a pass over all keys. Past this many keys passed, problems come without such fixes.
const MOST_SEARCHED: usize = 500_000;

/// Keys and their values. With none, Hadoop's defaults apply.
#[derive(Default)]
pub(crate) struct Settings<'a> {
    /// Each is laid over those before it.
    maps: Vec<Node<'a>>,
    entries: IndexMap<&'a str, Entry<'a>, FxBuildHasher>,
    /// The keys that no later file may change, even if they have no value.
    final_keys: FxHashSet<&'a str>,
    has_include: bool,
    searched: Cell<usize>,
}

impl<'a> Settings<'a> {
    /// Lays maps of keys over one another, and reports what is wrong with the keys as such.
    pub fn read(maps: impl IntoIterator<Item = Node<'a>>, cx: &mut Checker) -> Self {
        let mut settings = Self::default();
        for map in maps {
            settings.maps.push(map);
            settings.entries.reserve(map.len());
            for node in map.children() {
                settings.add(node, cx);
            }
        }
        settings.expand_variables(cx);
        settings
    }

    fn add(&mut self, node: Node<'a>, cx: &mut Checker) {
        let key = java::trim(node.key());
        if node.is(Tag::Unknown) {
            return self.add_include(node, cx);
        }
        let was_final = self.final_keys.contains(key);
        if node.site().role == Some(Role::Final) {
            self.final_keys.insert(key);
        }
        if node.is(Tag::Null) || node.as_str() == Some("") {
            return;
        }
        let entry = Entry::new(key, node, scalar_text(node));
        if entry.text().is_none() {
            let message = format!("The value of {} must be text, a number, true or false.", Named(key));
            entry.report(cx, SETTING_VALUE.problem(Effect::Rejects, message, "Write a list as a,b,c."));
        }
        if was_final {
            let message = format!("{} is final in the settings, so this value is ignored.", Named(key));
            entry.report(cx, REPEATED_SETTING.problem(Effect::Changes, message, "Change it there."));
        } else {
            self.entries.insert(key, entry);
        }
    }

    fn add_include(&mut self, node: Node, cx: &mut Checker) {
        // Entries before an earlier include are marked already.
        for entry in self.entries.values_mut().rev().take_while(|entry| !entry.is_overridable) {
            entry.is_overridable = true;
        }
        self.has_include = true;
        let file = Quoted(node.description().unwrap_or_default());
        let message = format!("The included file {file} cannot be read here, so its keys are missing from this check.");
        let help = "Paste its properties in place of the include.";
        cx.report(node, UNKNOWABLE_SETTING.problem(Effect::Unknown, message, help));
    }

    fn expand_variables(&mut self, cx: &mut Checker) {
        let mut budget = MAX_COPIED_BYTES;
        let mut values = Vec::new();
        for entry in self.entries().filter(|entry| entry.written().contains('$')) {
            let lookup = |name: &str| self.entry(name).map(Entry::use_as_variable);
            let value = match variables::expand(entry.written(), lookup, &mut budget) {
                Ok(text) => Expanded::To(text),
                Err(failure) => {
                    if entry.matters() {
                        entry.report(cx, failure.problem(entry.key));
                    }
                    Expanded::Unknowable
                }
            };
            values.push((entry.key, value));
        }
        for (key, value) in values {
            self.entries.entry(key).and_modify(|entry| entry.value = value);
        }
    }

    pub fn maps(&self) -> impl Iterator<Item = Node<'a>> {
        self.maps.iter().copied()
    }

    pub fn entries(&self) -> impl ExactSizeIterator<Item = &Entry<'a>> {
        self.entries.values()
    }

    pub fn entry(&self, key: &str) -> Option<&Entry<'a>> {
        self.entries.get(key)
    }

    /// The value with its variables expanded. It is not trimmed.
    pub fn text(&self, key: &str) -> Option<&str> {
        self.entry(key)?.text()
    }

    pub fn boolean(&self, key: &str, default: bool) -> bool {
        self.text(key).and_then(java::parse_boolean).unwrap_or(default)
    }

    pub fn has_include(&self) -> bool {
        self.has_include
    }

    /// Whether an include or the environment hides something. That is reported, and no verdict may rest on it.
    pub fn is_partial(&self) -> bool {
        self.has_include || self.entries().any(|entry| entry.text().is_none() && entry.matters())
    }

    /// Whether it is written in the last file.
    pub fn is_on_top(&self, entry: &Entry) -> bool {
        entry.node.parent() == self.maps.last().copied()
    }

    /// Reports on a key or, if it is not set, on the file that it belongs in.
    pub fn report_at(&self, cx: &mut Checker, key: &str, problem: Problem) {
        match (self.entry(key), self.file_for(key)) {
            (Some(entry), _) => entry.report(cx, problem),
            (None, Some(file)) => cx.report_key(file, problem),
            (None, None) => {}
        }
    }

    /// Reports on an entry or, with none, on the last file.
    pub fn report_on(&self, cx: &mut Checker, entry: Option<&Entry>, problem: Problem) {
        match (entry, self.maps.last()) {
            (Some(entry), _) => entry.report(cx, problem),
            (None, Some(&file)) => cx.report_key(file, problem),
            (None, None) => {}
        }
    }

    /// Puts problems with these keys in order: errors first, and otherwise as the keys are written.
    pub fn sort(&self, problems: &mut [Problem]) {
        problems.sort_by_cached_key(|problem| {
            let position = match problem.path.last() {
                Some(Segment::Key(key)) => self.entries.get_index_of(java::trim(key)),
                _ => None,
            };
            (problem.severity == Severity::Warning, position)
        });
    }

    /// Sets a key, or adds it to the file that it belongs in.
    pub fn set(&self, key: &str, value: &str) -> Change {
        match self.entry(key) {
            Some(entry) => entry.set(value),
            None if self.may_search() => self.file_for(key).map(|file| file.put(key, value)).unwrap_or_default(),
            None => Change::default(),
        }
    }

    pub fn rename(&self, entry: &Entry, key: &str) -> Change {
        if self.may_search() { entry.node.rename(key) } else { Change::default() }
    }

    fn may_search(&self) -> bool {
        self.searched.replace(self.searched.get().saturating_add(self.entries.len())) < MOST_SEARCHED
    }

    /// The last file that has keys of the same family, or else the last file.
    fn file_for(&self, key: &str) -> Option<Node<'a>> {
        fn family(key: &str) -> Option<&str> {
            if key.starts_with(SCHEDULER_PREFIX) { Some(SCHEDULER_PREFIX) } else { key.split('.').next() }
        }
        let has_kin = |map: &&Node| map.children().any(|node| family(node.key()) == family(key));
        self.maps.iter().rfind(has_kin).or(self.maps.last()).copied()
    }
}
