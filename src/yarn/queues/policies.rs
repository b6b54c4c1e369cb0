//! How a queue orders and limits its work: policies, priority ACLs, the default label and user weights.

use super::fixes::removal;
use super::inheritance::LABEL_ACCESS;
use super::keys::Key;
use super::loader::Loader;
use super::model::{Queue, Role};
use crate::report::wording::{Named, Quoted};
use crate::report::{Effect, Rule};
use crate::yarn::settings::rules::{CLASS, two_queues};
use crate::yarn::settings::{Classes, Entry, java};
use crate::yarn::wording::Float;
use rustc_hash::FxHashSet;

pub(super) const PRIORITY_ACL: Rule = Rule {
    id: "yarn/priority-acl",
    summary: "acl_application_max_priority is malformed.",
    explanation: "Each pair of brackets needs a user or group and a whole max_priority, and may add a default_priority.",
    upstream: "Hadoop 3.5 AppPriorityACLConfigurationParser",
    bad: two_queues!("root.a.acl_application_max_priority=[user=ann]"),
    good: two_queues!("root.a.acl_application_max_priority=[user=ann max_priority=2]"),
};

pub(super) const USER_WEIGHT: Rule = Rule {
    id: "yarn/user-weight",
    summary: "A user's weight is out of range.",
    explanation: "It is from 0 to 100 divided by the leaf's minimum-user-limit-percent, so by default at most 1.",
    upstream: "Hadoop 3.5 UserWeights",
    bad: two_queues!("root.a.user-settings.ann.weight=2"),
    good: two_queues!("root.a.user-settings.ann.weight=2", "root.a.minimum-user-limit-percent=25"),
};

const LEAF_POLICIES: Classes = Classes {
    words: &["fifo", "fair", "fifo-with-partitions", "fifo-for-pending-apps"],
    package: "org.apache.hadoop.yarn.server.resourcemanager.scheduler.policy.",
    names: &[
        "FifoOrderingPolicy",
        "FairOrderingPolicy",
        "FifoOrderingPolicyWithExclusivePartitions",
        "FifoOrderingPolicyForPendingApps",
    ],
};
const PARENT_POLICIES: Classes = Classes { words: &["utilization", "priority-utilization"], package: "", names: &[] };
const NODE_POLICIES: Classes = Classes {
    words: &[],
    package: "org.apache.hadoop.yarn.server.resourcemanager.scheduler.placement.",
    names: &["ResourceUsageMultiNodeLookupPolicy"],
};

/// `queues` holds all the queues above this one.
pub(super) fn check(loader: &mut Loader, queue: &Queue, queues: &[Queue]) {
    if let Some(entry) = queue.get(Key::Ordering) {
        check_ordering(loader, queue, entry);
    }
    if let Some(entry) = queue.get(Key::NodeSorting).or(loader.global.get(Key::NodeSorting))
        && let Some(name) = entry.text()
    {
        check_node_policy(loader, entry, java::trim(name), false);
    }
    if queue.role == Role::Leaf
        && let Some(group) = queue.scope.text(Key::PriorityAcl).and_then(malformed_group)
    {
        let message =
            format!("The priority ACL of {} holds {}, which Hadoop cannot read.", Named(&queue.path), Quoted(group));
        let help = "Write it like [user=ann group=ops max_priority=2 default_priority=1].";
        loader.report(queue.get(Key::PriorityAcl), PRIORITY_ACL.problem(Effect::Rejects, message, help));
    }
    if queue.is_leaf() {
        check_default_label(loader, queue);
        check_user_weights(loader, queue, queues);
    }
}

fn check_default_label(loader: &mut Loader, leaf: &Queue) {
    let (Some(entry), Some(access)) = (leaf.inherited.default_label, leaf.inherited.access) else { return };
    let is_accessible =
        |name| loader.index.labels.get_index_of(name).is_some_and(|id| access.binary_search(&id).is_ok());
    let mut names = entry.text().unwrap_or_default().split("&&").map(java::trim);
    if let Some(name) = names.find(|&name| !name.is_empty() && !is_accessible(name)) {
        let message =
            format!("The default label of {} is {}, which it has no access to.", Named(&leaf.path), Quoted(name));
        let help = "Add it to the queue's accessible-node-labels.";
        loader.report_once(Some(entry), LABEL_ACCESS.problem(Effect::Rejects, message, help));
    }
}

fn check_ordering(loader: &mut Loader, queue: &Queue, entry: &Entry) {
    let Some(text) = entry.text() else { return };
    let (word, is_leaf) = (java::trim(text), queue.role == Role::Leaf);
    let (own, other) = if is_leaf { (&LEAF_POLICIES, &PARENT_POLICIES) } else { (&PARENT_POLICIES, &LEAF_POLICIES) };
    if !other.words.contains(&word) && (is_leaf || !word.starts_with(other.package)) {
        // A leaf trims a word, but not the name of a class.
        own.position(&mut loader.cx, entry, if is_leaf && !own.words.contains(&word) { text } else { word });
        return;
    }
    let role = match queue.role {
        Role::Leaf => "a leaf",
        Role::Plan => "reservable, which makes it a parent",
        _ if queue.get(Key::Queues).is_none() => "set to create queues, which makes it a parent",
        _ => "a parent",
    };
    let help = match queue.role {
        Role::Leaf => "A leaf orders applications: use fifo or fair.",
        _ => "A parent orders its children: use utilization or priority-utilization. fifo and fair go on leaves.",
    };
    let message = format!("{} is {role}, so it cannot have the ordering policy {}.", Named(&queue.path), Named(word));
    loader.report(Some(entry), CLASS.problem(Effect::Rejects, message, help).fix(removal(&[entry])));
}

/// The policies for sorting nodes that the scheduler registers as it starts.
pub(super) fn check_node_policies(loader: &mut Loader) {
    let Some(entry) = loader.global.get(Key::NodeSortings).filter(|_| !loader.is_refresh) else { return };
    for name in java::items(entry.text().unwrap_or_default(), ',') {
        check_node_policy(loader, entry, name, name == "default");
        if let Some(interval) = loader.settings.entry(&node_policy_key(name, "sorting-interval.ms"))
            && interval.long(&mut loader.cx).is_some()
        {
            let at_least_zero = |text: &str| java::parse_setting(text).filter(|&ms| ms >= 0);
            interval.parse(&mut loader.cx, "a number that is 0 or more", at_least_zero);
        }
    }
}

fn node_policy_key(name: &str, end: &str) -> String {
    format!("{}.{name}.{end}", Key::NodeSorting.in_scope(""))
}

fn check_node_policy(loader: &mut Loader, entry: &Entry, name: &str, has_default: bool) {
    let key = node_policy_key(name, "class");
    if let Some(class) = loader.settings.entry(&key) {
        if let Some(text) = class.text() {
            NODE_POLICIES.position(&mut loader.cx, class, java::trim(text));
        }
    } else if !has_default {
        let message = format!("The node sorting policy {} has no class.", Quoted(name));
        loader.report_once(Some(entry), CLASS.problem(Effect::Rejects, message, format!("Set {}.", Named(&key))));
    }
}

/// The first bracketed group that lacks a part or has a wrong one.
fn malformed_group(acl: &str) -> Option<&str> {
    let is_sound = |group: &str| {
        let (mut has_name, mut has_priority) = (false, false);
        for pair in java::items(group, ' ') {
            let [key, value, ..] = *java::split(pair, '=') else { continue };
            let is = |name: &str| java::trim(key).eq_ignore_ascii_case(name);
            if is("user") || is("group") {
                has_name = true;
            } else if java::parse_int(value).is_some() && (is("max_priority") || is("default_priority")) {
                has_priority |= is("max_priority");
            } else {
                return false;
            }
        }
        (has_name && has_priority) || java::trim(group).is_empty()
    };
    acl.split(']').filter_map(|piece| Some(piece.split_once('[')?.1)).find(|group| !is_sound(group))
}

fn check_user_weights(loader: &mut Loader, leaf: &Queue, queues: &[Queue]) {
    let mut users = FxHashSet::default();
    for &(user, entry) in leaf.lineage(queues).flat_map(|queue| &queue.scope.user_weights) {
        if !loader.spend(1) {
            return;
        }
        let own_limit = leaf.scope.float(Key::UserLimit).filter(|_| leaf.role == Role::Leaf);
        let most = 100.0 / own_limit.or(loader.global.float(Key::UserLimit)).unwrap_or(100.0).min(100.0);
        // The weight that is nearest to the leaf counts.
        if users.insert(user)
            && let Some(weight) = entry.text().and_then(java::parse_float)
            && (weight < 0.0 || weight > most)
        {
            let (user, path) = (Named(user), Named(&leaf.path));
            let message = format!("The weight of {user} is {}, and {path} allows 0 to {}.", Float(weight), Float(most));
            let help = "The limit is 100 divided by the leaf's minimum-user-limit-percent.";
            loader.report_once(Some(entry), USER_WEIGHT.problem(Effect::Rejects, message, help));
        }
    }
}
