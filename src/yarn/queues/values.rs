//! The numbers and switches that Hadoop parses, wherever it reads them.

use super::index::Scope;
use super::judge::Judge;
use super::keys::{AT_START, GLOBAL, Holds, Key, LEAF, PARENT, QUEUE};
use super::model::{Queue, Role};
use crate::yarn::settings::java;
use crate::yarn::settings::rules::SETTING_VALUE;
use crate::yarn::wording::complaint;

pub(super) const STORE: &str = "yarn.scheduler.configuration.store.class";

/// The places whose keys Hadoop reads on a queue.
pub(super) fn places(queue: &Queue) -> u8 {
    match queue.role {
        Role::Leaf => LEAF,
        Role::Plan => QUEUE,
        Role::Parent | Role::Managed => PARENT,
    }
}

pub(super) fn check_global(judge: &Judge) {
    check(judge, judge.global, GLOBAL);
    let is_store = |text: &str| matches!(text, "file" | "memory" | "leveldb" | "zk" | "fs");
    if let Some(entry) = judge.settings.entry(STORE).filter(|entry| !entry.text().is_some_and(is_store)) {
        judge.settings.unparsable(entry, "file, memory, leveldb, zk or fs", &is_store);
    }
    if let Some(entry) = judge.settings.entry("yarn.cluster.max-application-priority") {
        judge.settings.whole(entry, i32::MAX.into());
    }
}

pub(super) fn check_queue<'a>(judge: &Judge<'a>, queue: &Queue<'a>) {
    check(judge, queue.scope, places(queue));
    for (_, entry) in &queue.scope.user_weights {
        judge.settings.fractional(entry);
    }
}

pub(super) fn check<'a>(judge: &Judge<'a>, scope: &Scope<'a>, places: u8) {
    let is_threaded = judge.global.flag(Key::Asynchronous) != Some(false);
    for &(key, entry) in &scope.keys {
        // A reservable queue reads the limits of a leaf, but has no applications of its own to give a priority.
        let is_read = key.is(places)
            && (key, places) != (Key::DefaultPriority, QUEUE)
            && (!key.is(AT_START) || (is_threaded && !judge.is_refresh));
        let Some(text) = entry.text().filter(|_| is_read) else { continue };
        let is_bare_int = |text: &str| java::parse_int(text).is_some();
        match key.holds() {
            Holds::BareInt if places != GLOBAL && !is_bare_int(text) => {
                _ = judge.settings.unparsable(entry, "a whole number", &is_bare_int)
            }
            Holds::Int | Holds::BareInt => _ = judge.settings.whole(entry, i32::MAX.into()),
            Holds::Long => _ = judge.settings.whole(entry, i64::MAX),
            Holds::Float => _ = judge.settings.fractional(entry),
            Holds::Flag if java::parse_boolean(text).is_none() => {
                let complaint = complaint!(
                    SETTING_VALUE,
                    Changes,
                    "{named} is {quoted}, so Hadoop keeps its default.",
                    "Write true or false."
                );
                judge.settings.report(entry, complaint.about(&[entry.key, text]));
            }
            Holds::Flag | Holds::Text => {}
        }
    }
}
