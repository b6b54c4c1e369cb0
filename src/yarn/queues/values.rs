//! The numbers and switches that Hadoop parses, wherever it reads them.

use super::index::Scope;
use super::keys::{Holds, Key, Place};
use super::loader::Loader;
use super::model::{Queue, Role};
use crate::check::Checker;
use crate::report::Effect;
use crate::report::wording::{Named, Quoted};
use crate::yarn::settings::rules::SETTING_VALUE;
use crate::yarn::settings::{Entry, java};

pub(super) const STORE: &str = "yarn.scheduler.configuration.store.class";

pub(super) fn check_global(loader: &mut Loader) {
    let is_threaded = !loader.is_refresh && loader.global.flag(Key::Asynchronous) != Some(false);
    for &(key, entry) in loader.global.keys.iter().filter(|(key, _)| key.is_read_on(&[Place::Global])) {
        match key {
            Key::Threads | Key::Backlogs | Key::Interval if !is_threaded => {}
            // Only a queue's own value is parsed untrimmed.
            Key::Parallel => check(&mut loader.cx, entry, Holds::Int),
            _ => check(&mut loader.cx, entry, key.holds()),
        }
    }
    if let Some(entry) = loader.settings.entry(STORE) {
        let is_store = |text: &str| matches!(text, "file" | "memory" | "leveldb" | "zk" | "fs").then_some(());
        entry.parse(&mut loader.cx, "file, memory, leveldb, zk or fs", is_store);
    }
    if let Some(entry) = loader.settings.entry("yarn.cluster.max-application-priority") {
        entry.int(&mut loader.cx);
    }
}

pub(super) fn check_queue(loader: &mut Loader, queue: &Queue) {
    for &(key, entry) in queue.scope.keys.iter().filter(|(key, _)| key.is_read_on(queue.role.places())) {
        // A reservable queue reads the limits of a leaf, but has no applications of its own to give a priority.
        if (key, queue.role) != (Key::DefaultPriority, Role::Plan) {
            check(&mut loader.cx, entry, key.holds());
        }
    }
    for (_, entry) in &queue.scope.user_weights {
        entry.float(&mut loader.cx);
    }
}

pub(super) fn check_label(loader: &mut Loader, scope: &Scope) {
    for &(key, entry) in scope.keys.iter().filter(|(key, _)| key.is_read_on(&[Place::Label])) {
        check(&mut loader.cx, entry, key.holds());
    }
}

fn check(cx: &mut Checker, entry: &Entry, holds: Holds) {
    let Some(text) = entry.text() else { return };
    match holds {
        Holds::Int => _ = entry.int(cx),
        Holds::UntrimmedInt => _ = entry.parse(cx, "a whole number", java::parse_int),
        Holds::Long => _ = entry.long(cx),
        Holds::Float => _ = entry.float(cx),
        Holds::Flag if java::parse_boolean(text).is_none() => {
            let message = format!("{} is {}, so Hadoop keeps its default.", Named(entry.key), Quoted(text));
            entry.report(cx, SETTING_VALUE.problem(Effect::Changes, message, "Write true or false."));
        }
        Holds::Flag | Holds::Text => {}
    }
}
