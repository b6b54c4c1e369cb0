//! The keys of yarn-site.xml that size nodes and containers, when that file is the input.

use super::fixes::renaming;
use super::loader::Loader;
use super::unused::UNUSED_KEY;
use crate::report::spelling::closest;
use crate::report::wording::Named;
use crate::report::{Effect, Example, Rule};
use crate::yarn::settings::families::{
    MAXIMUM_MEMORY, MAXIMUM_VCORES, NODE_MEMORY, NODE_VCORES, SCHEDULER_PREFIX, is_cluster_key,
};
use crate::yarn::wording::Amount;

pub(super) const NODE_SIZE: Rule = Rule {
    id: "yarn/node-size",
    summary: "A node is smaller than the smallest container.",
    explanation: "The ResourceManager turns such a NodeManager away as it registers, so the cluster is left with no \
        nodes and every application stays in ACCEPTED.",
    upstream: "Hadoop 3.5 ResourceTrackerService",
    bad: Example::of("capacity-scheduler", "yarn.nodemanager.resource.memory-mb=512\n"),
    good: Example::of("capacity-scheduler", "yarn.nodemanager.resource.memory-mb=4096\n"),
};

const SIZE_KEYS: [&str; 6] = [
    NODE_MEMORY,
    NODE_VCORES,
    "yarn.scheduler.minimum-allocation-mb",
    MAXIMUM_MEMORY,
    "yarn.scheduler.minimum-allocation-vcores",
    MAXIMUM_VCORES,
];

pub(super) fn check(loader: &mut Loader) {
    check_node_size(loader);
    check_spelling(loader);
}

fn check_node_size(loader: &mut Loader) {
    for (slot, key) in [NODE_MEMORY, NODE_VCORES].into_iter().enumerate() {
        let (least, unit) = (loader.limits.minimum.get(slot), loader.limits.unit(slot));
        // -1 leaves the size to the NodeManager.
        if let Some(entry) = loader.settings.entry(key).filter(|entry| loader.settings.is_on_top(entry))
            && let Some(size) = entry.int(&mut loader.cx).map(i64::from).filter(|&size| size != -1 && size < least)
        {
            let (size, least) = (Amount(size, unit), Amount(least, unit));
            let message = format!("A node of {size} is turned away, since the minimum allocation is {least}.");
            let help = "Raise this, or lower yarn.scheduler.minimum-allocation-mb or -vcores.";
            loader.report(Some(entry), NODE_SIZE.problem(Effect::Rejects, message, help));
        }
    }
}

fn check_spelling(loader: &mut Loader) {
    let settings = loader.settings;
    for entry in settings.entries().filter(|entry| !entry.key.starts_with(SCHEDULER_PREFIX)) {
        if is_cluster_key(entry.key)
            && !SIZE_KEYS.contains(&entry.key)
            && !entry.is_variable()
            && settings.is_on_top(entry)
            && let Some(meant) = closest(entry.key, SIZE_KEYS)
        {
            let message = format!("{} is not a key of YARN, so Hadoop ignores it.", Named(entry.key));
            let problem = UNUSED_KEY.problem(Effect::Changes, message, format!("Did you mean {meant}?"));
            entry.report_key(&mut loader.cx, problem.fix(renaming(settings, &[entry], entry.key, meant)));
        }
    }
}
