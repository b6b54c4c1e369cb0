//! How a queue orders and limits its work: policies, priority ACLs, the default label and user weights.

use super::inheritance::LABEL_ACCESS;
use super::judge::Judge;
use super::keys::{Key, PREFIX};
use super::model::{Queue, Role};
use crate::report::Rule;
use crate::support::Interner;
use crate::support::Scan;
use crate::yarn::settings::rules::{CLASS, two_queues};
use crate::yarn::settings::{Classes, Entry, java};
use crate::yarn::wording::complaint;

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
const FOR_PARENTS: &str =
    "A parent orders its children: use utilization or priority-utilization. fifo and fair go on leaves.";
const NODE_POLICIES: Classes = Classes {
    words: &[],
    package: "org.apache.hadoop.yarn.server.resourcemanager.scheduler.placement.",
    names: &["ResourceUsageMultiNodeLookupPolicy"],
};

/// `queues` holds all the queues above this one.
pub(super) fn check<'a>(judge: &Judge<'a>, queue: &Queue<'a>, queues: &[Queue<'a>]) {
    queue.get(Key::Ordering).and_then(|entry| check_ordering(judge, queue, entry));
    if let Some(entry) = queue.get(Key::NodeSorting).or(judge.global.get(Key::NodeSorting)) {
        entry.text().into_iter().for_each(|name| check_node_policy(judge, entry, java::trim(name), false));
    }
    if !queue.is_leaf() {
        return;
    }
    if queue.role == Role::Leaf
        && let Some(group) = queue.scope.text(Key::PriorityAcl).and_then(malformed_group)
    {
        let complaint = complaint!(
            PRIORITY_ACL,
            Rejects,
            "The priority ACL of {named} holds {quoted}, which Hadoop cannot read.",
            "Write it like [user=ann group=ops max_priority=2 default_priority=1]."
        );
        judge.report(queue.get(Key::PriorityAcl), complaint.about(&[&queue.path, group]));
    }
    let is_closed =
        |name: &&str| !name.is_empty() && !queue.may_use(judge.index.labels.get(name).unwrap_or(usize::MAX));
    let entry = queue.inherited.default_label;
    if let Some(name) = entry.and_then(Entry::text).and_then(|text| text.parts("&&").map(java::trim).find(is_closed)) {
        let complaint = complaint!(
            LABEL_ACCESS,
            Rejects,
            "The default label of {named} is {quoted}, which it has no access to.",
            "Add it to the queue's accessible-node-labels."
        );
        judge.report_once(entry, complaint.about(&[&queue.path, name]));
    }
    check_user_weights(judge, queue, queues);
}

fn check_ordering<'a>(judge: &Judge<'a>, queue: &Queue<'a>, entry: &Entry<'a>) -> Option<usize> {
    let (text, is_leaf) = (entry.text()?, queue.role == Role::Leaf);
    let (own, other) = if is_leaf { (&LEAF_POLICIES, &PARENT_POLICIES) } else { (&PARENT_POLICIES, &LEAF_POLICIES) };
    let word = java::trim(text);
    if !other.words.contains(&word) && (is_leaf || !word.starts_with(other.package)) {
        return own.find(judge.settings, entry, if is_leaf && !own.words.contains(&word) { text } else { word });
    }
    let (role, help) = match queue.role {
        Role::Leaf => ("a leaf", "A leaf orders applications: use fifo or fair."),
        Role::Plan => ("reservable, which makes it a parent", FOR_PARENTS),
        _ if queue.get(Key::Queues).is_none() => ("set to create queues, which makes it a parent", FOR_PARENTS),
        _ => ("a parent", FOR_PARENTS),
    };
    let complaint =
        complaint!(CLASS, Rejects, "{named} is {text}, so it cannot have the ordering policy {named}.", "{text}");
    judge.report(Some(entry), complaint.about(&[&queue.path, role, word, help]).fix(judge.settings.remove(&[entry])));
    None
}

/// The policies for sorting nodes that the scheduler registers as it starts.
pub(super) fn check_node_policies(judge: &Judge) {
    let Some(entry) = judge.global.get(Key::NodeSortings).filter(|_| !judge.is_refresh) else { return };
    for name in java::items(entry.text().unwrap_or_default(), ",") {
        check_node_policy(judge, entry, name, name == "default");
        let interval = judge.settings.entry(&node_policy_key(name, ".sorting-interval.ms"));
        if let Some(interval) =
            interval.filter(|interval| judge.settings.whole(interval, i64::MAX).is_some_and(|ms| ms < 0))
        {
            judge.settings.unparsable(interval, "a number that is 0 or more", &|_| false);
        }
    }
}

fn node_policy_key(name: &str, end: &str) -> String {
    [PREFIX, Key::NodeSorting.name(), ".", name, end].concat()
}

fn check_node_policy<'a>(judge: &Judge<'a>, entry: &Entry<'a>, name: &str, has_default: bool) {
    let key = node_policy_key(name, ".class");
    match judge.settings.entry(&key) {
        Some(class) => _ = class.text().and_then(|text| NODE_POLICIES.find(judge.settings, class, java::trim(text))),
        None if has_default => {}
        None => {
            let complaint =
                complaint!(CLASS, Rejects, "The node sorting policy {quoted} has no class.", "Set {named}.");
            judge.report_once(Some(entry), complaint.about(&[name, &key]));
        }
    }
}

/// The first bracketed group that lacks a part or has a wrong one.
fn malformed_group(acl: &str) -> Option<&str> {
    let is_sound = |group: &str| {
        let (mut has_name, mut has_priority) = (false, false);
        for pair in java::items(group, " ") {
            let [key, value, ..] = *java::split(pair, "=") else { continue };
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
    acl.parts("]").filter_map(|piece| Some(piece.cut("[")?.1)).find(|group| !is_sound(group))
}

fn check_user_weights<'a>(judge: &Judge<'a>, leaf: &Queue<'a>, queues: &[Queue<'a>]) {
    let own_limit = || leaf.scope.float(Key::UserLimit).filter(|_| leaf.role == Role::Leaf);
    let mut users = Interner::default();
    for queue in std::iter::successors(Some(leaf), |queue| queues.get(queue.parent?)) {
        for &(user, entry) in &queue.scope.user_weights {
            if !judge.spend(1) {
                return;
            }
            let most = 100.0 / own_limit().or(judge.global.float(Key::UserLimit)).unwrap_or(100.0).min(100.0);
            let is_nearest = users.len() == users.intern(user);
            if let Some(weight) =
                entry.text().and_then(java::parse_float).filter(|&weight| is_nearest && (weight < 0.0 || weight > most))
            {
                let complaint = complaint!(
                    USER_WEIGHT,
                    Rejects,
                    "The weight of {named} is {float}, and {named} allows 0 to {float}.",
                    "The limit is 100 divided by the leaf's minimum-user-limit-percent."
                );
                judge.report_once(Some(entry), complaint.measuring(&[user, &leaf.path], &[weight, most]));
            }
        }
    }
}
