//! Files of keys laid over one another, as Hadoop's `Configuration` holds them.

use super::entry::{Entry, Expanded, scalar_text};
use super::families::{DEFAULT_QUEUE, MAXIMUM_MEMORY, MAXIMUM_VCORES, ROOT_QUEUES, SCHEDULER_CLASS, family};
use super::rules::{OTHER_SCHEDULER, REPEATED_SETTING, SETTING_VALUE, UNKNOWABLE_SETTING};
use super::variables::Unexpandable;
use super::{java, variables};
use crate::check::{Change, Checker};
use crate::report::wording::{Named, Quoted};
use crate::report::{Effect, Problem, Segment, Severity};
use crate::tape::limits::MAX_COPIED_BYTES;
use crate::tape::{Node, Role, Tag};
use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use std::cell::Cell;

/// Renaming a key takes a pass over all keys. Past this many keys passed, problems come without such fixes.
const MOST_SEARCHED: usize = 500_000;

/// The key of the unknown value by which a reader tells of a template's loop or condition.
pub(crate) const TEMPLATE_KEY: &str = "template";
const CAPACITY_SCHEDULER: &str = "org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacityScheduler";

/// Keys and their values. With none, Hadoop's defaults apply.
#[derive(Default)]
pub(crate) struct Settings<'a> {
    /// Each is laid over those before it.
    maps: Vec<Node<'a>>,
    entries: IndexMap<&'a str, Entry<'a>, FxBuildHasher>,
    /// The keys that no later file may change, even if they have no value.
    final_keys: FxHashSet<&'a str>,
    /// The keys that are written with no value, and so may have no entry.
    blank_keys: FxHashSet<&'a str>,
    /// For each family of keys, the last file that has any.
    files: FxHashMap<&'a str, Node<'a>>,
    has_gap: bool,
    searched: Cell<usize>,
}

impl<'a> Settings<'a> {
    /// Lays maps of keys over one another, and reports what is wrong with the keys as such.
    pub fn read(maps: impl IntoIterator<Item = Node<'a>>, cx: &mut Checker) -> Self {
        let mut settings = Self::default();
        for map in maps {
            settings.maps.push(map);
            settings.files.extend(map.children().map(|node| family(node.key())).dedup().map(|family| (family, map)));
            settings.entries.reserve(map.len());
            for node in map.children() {
                settings.add(node, cx);
            }
        }
        settings.expand_variables(cx);
        settings.complete_overlays();
        if let Some(entry) = settings.other_scheduler() {
            let name = Named(java::last_part(java::trim(entry.text().unwrap_or_default())));
            let message = format!("These settings select {name}, and only the Capacity Scheduler is modelled.");
            let help = "Its queues, limits and rounding differ, so no verdict that rests on the settings is given.";
            entry.report(cx, OTHER_SCHEDULER.problem(Effect::Unknown, message, help));
        }
        settings
    }

    /// Adds what an overlay leaves to the files under it.
    fn complete_overlays(&mut self) {
        let is_overlay = |map: &Node| matches!(map.site().role, Some(Role::Overlay | Role::VendorOverlay));
        let lists_queues = |map: &&Node| map.get(ROOT_QUEUES).is_some();
        if self.maps.iter().any(is_overlay) && self.maps.iter().filter(lists_queues).all(is_overlay) {
            self.add_stock_queues();
        }
        if self.has_vendor() {
            // The vendor sets these to the size of a node, which caps them anyway.
            self.add_stock(MAXIMUM_MEMORY, "2147483647");
            self.add_stock(MAXIMUM_VCORES, "2147483647");
        }
    }

    /// Lays under the keys the queue that a fresh installation has: `default`, with all of the cluster.
    pub fn add_stock_queues(&mut self) {
        self.add_stock(ROOT_QUEUES, DEFAULT_QUEUE);
        self.add_stock("yarn.scheduler.capacity.root.default.capacity", "100");
    }

    fn add_stock(&mut self, key: &'static str, value: &'static str) {
        if let Some(map) = self.file_for(key) {
            self.entries.entry(key).or_insert_with(|| Entry::stock(key, value, map));
        }
    }

    /// Whether they are laid over the files of EMR or Dataproc, which are not to be seen here.
    pub fn has_vendor(&self) -> bool {
        self.maps.iter().any(|map| map.site().role == Some(Role::VendorOverlay))
    }

    /// Warns if the size of containers is left to a vendor.
    pub fn warn_of_vendor_limits(&self, cx: &mut Checker) {
        if let Some(entry) = self.entry(MAXIMUM_MEMORY).filter(|entry| entry.is_stock) {
            let message = format!("EMR and Dataproc set {MAXIMUM_MEMORY} by the machine, and it is not given here.");
            let help = "It was taken to be the size of a node. Add the cluster's own yarn-site.xml to be sure.";
            entry.report(cx, UNKNOWABLE_SETTING.problem(Effect::Unknown, message, help));
        }
    }

    /// The key that selects the Fair Scheduler or any other that is not modelled. It is reported.
    pub fn other_scheduler(&self) -> Option<&Entry<'a>> {
        self.entry(SCHEDULER_CLASS)
            .filter(|entry| entry.text().is_some_and(|class| java::trim(class) != CAPACITY_SCHEDULER))
    }

    fn add(&mut self, node: Node<'a>, cx: &mut Checker) {
        let key = java::trim(node.key());
        // No key of YARN has a bracket, but a template's placeholder does.
        if node.is(Tag::Unknown) || (key.starts_with("yarn.") && memchr::memchr2(b'{', b'<', key.as_bytes()).is_some())
        {
            return self.add_gap(node, cx);
        }
        let was_final = self.final_keys.contains(key);
        if node.site().role == Some(Role::Final) {
            self.final_keys.insert(key);
        }
        if node.is(Tag::Null) || node.as_str() == Some("") {
            self.blank_keys.insert(key);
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

    /// Notes an include or a part of a template, which may set any key.
    fn add_gap(&mut self, node: Node, cx: &mut Checker) {
        // Entries before an earlier include are marked already.
        for entry in self.entries.values_mut().rev().take_while(|entry| !entry.is_overridable) {
            entry.is_overridable = true;
        }
        let had_gap = std::mem::replace(&mut self.has_gap, true);
        let source = Quoted(node.description().unwrap_or(node.key()));
        if node.is(Tag::Unknown) && node.key() != TEMPLATE_KEY {
            let message =
                format!("The included file {source} cannot be read here, so its keys are missing from this check.");
            let help = "Paste its properties in place of the include.";
            cx.report(node, UNKNOWABLE_SETTING.problem(Effect::Unknown, message, help));
        } else if !had_gap {
            let message = format!("{source} is a part of a template, so it is not known which keys are set.");
            cx.report_key(node, UNKNOWABLE_SETTING.problem(Effect::Unknown, message, "Check the file that it makes."));
        }
    }

    fn expand_variables(&mut self, cx: &mut Checker) {
        let mut budget = MAX_COPIED_BYTES;
        let mut values = Vec::new();
        for entry in self.entries().filter(|entry| entry.written().contains(['$', '{', '<', '@', '_'])) {
            let lookup = |name: &str| self.entry(name).map(Entry::use_as_variable);
            let expanded = variables::expand(entry.written(), lookup, &mut budget).and_then(|text| {
                let is_open = entry.matters() && variables::has_placeholder(&text);
                if is_open { Err(Unexpandable::Placeholder(text)) } else { Ok(text) }
            });
            match expanded {
                Ok(text) if text == entry.written() && variables::first_variable(&text).is_none() => {}
                Ok(text) => values.push((entry.key, Expanded::To(text))),
                Err(failure) => {
                    if entry.matters() {
                        entry.report(cx, failure.problem(entry.key));
                    }
                    values.push((entry.key, Expanded::Unknowable));
                }
            }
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

    /// Whether an include or a template may set keys that are not seen here.
    pub fn has_gap(&self) -> bool {
        self.has_gap
    }

    /// Whether they hide something, or select another scheduler. That is reported, and no verdict may rest on it.
    pub fn is_partial(&self) -> bool {
        self.has_gap
            || self.other_scheduler().is_some()
            || self.entries().any(|entry| entry.text().is_none() && entry.matters())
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
        match (self.entry(key), self.file_for(key)) {
            (Some(entry), _) => entry.set(value),
            (None, Some(file)) if !self.blank_keys.contains(key) => file.put_new(key, value),
            (None, Some(file)) if self.may_search() => file.put(key, value),
            (None, _) => Change::default(),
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
        self.files.get(family(key)).or(self.maps.last()).copied()
    }
}
