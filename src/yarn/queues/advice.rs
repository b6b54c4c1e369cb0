//! Layouts that load and then disappoint.

use super::auto_creation::warn_of_unweighted_children;
use super::index::NO_LABEL;
use super::inheritance::LABEL_ACCESS;
use super::keys::Key;
use super::leaf_limits::{ApplicationLimits, LeafLimits, MasterLimit, default_master};
use super::loader::Loader;
use super::model::{Queue, Role, Share};
use super::written::CAPACITY_MISREAD;
use crate::check::Change;
use crate::report::wording::{Named, Quoted};
use crate::report::{Effect, Rule};
use crate::yarn::settings::rules::{scheduler, two_queues};
use crate::yarn::settings::{Entry, java};
use crate::yarn::wording::{Amount, Float, Percent};
use rustc_hash::FxHashSet;

pub(super) const GUARANTEE: Rule = Rule {
    id: "yarn/guarantee",
    summary: "A queue will not get the capacity that it is promised.",
    explanation: "Its maximum is below its guarantee, which Hadoop 3.3 refuses outright, or its parent has too little \
        to give, and the guarantee is cut without a word.",
    upstream: "Hadoop 3.5 AbstractParentQueue, ResourceCalculationDriver; Hadoop 3.3 CSQueueUtils",
    bad: two_queues!("root.a.maximum-capacity=30"),
    good: two_queues!("root.a.maximum-capacity=50"),
};

pub(super) const NO_APPLICATIONS: Rule = Rule {
    id: "yarn/no-applications",
    summary: "A running leaf refuses every application.",
    explanation: "Its limit defaults to maximum-applications times its share of the cluster, rounded down. One user's \
        limit is that times minimum-user-limit-percent and user-limit-factor, rounded down again.",
    upstream: "Hadoop 3.5 AbstractLeafQueue",
    bad: scheduler!("root.queues=a,b", "root.a.capacity=100", "root.b.capacity=0"),
    good: scheduler!("root.queues=a,b", "root.a.capacity=100", "root.b.capacity=0", "root.b.maximum-applications=10"),
};

pub(super) const MASTER_LIMIT: Rule = Rule {
    id: "yarn/master-limit",
    summary: "maximum-am-resource-percent leaves room for one application, or sets no limit at all.",
    explanation: "Application masters share this fraction of what their queue can use. The first is always let in, and \
        the others wait in ACCEPTED even on an idle cluster. A default master is \
        MapReduce's, of 1536 MB before it is rounded up. In spite of its name it is a fraction: 0.1 is 10%.",
    upstream: "Hadoop 3.5 AbstractLeafQueue",
    bad: scheduler!("root.queues=a", "root.a.capacity=100").given(SMALL_CLUSTER),
    good: scheduler!("root.queues=a", "root.a.capacity=100", "maximum-am-resource-percent=0.5").given(SMALL_CLUSTER),
};
const SMALL_CLUSTER: &str = r#"{"cluster": {"memory": 10240, "vCores": 8}}"#;

pub(super) const USER_LIMIT: Rule = Rule {
    id: "yarn/user-limit",
    summary: "One user cannot reach a queue's maximum.",
    explanation: "A user gets at most the guarantee times user-limit-factor, which defaults to 1. Writing the factor, \
        even as 1, says that this is meant.",
    upstream: "Hadoop 3.5 UsersManager",
    bad: two_queues!("root.a.maximum-capacity=100"),
    good: two_queues!("root.a.maximum-capacity=100", "root.a.user-limit-factor=2"),
};

pub(crate) const OLDER_HADOOP: Rule = Rule {
    id: "yarn/older-hadoop",
    summary: "Hadoop 3.3 would refuse this, or read it otherwise.",
    explanation: "Weights, mixed mode, allow-zero-capacity-sum and a fractional minimum-user-limit-percent came with 3.4. \
        Only 3.5 takes a reservation's JSON inside reservation-submission-context.",
    upstream: "Hadoop 3.3 CapacitySchedulerConfiguration, ParentQueue",
    bad: scheduler!("root.queues=a,b", "root.a.capacity=3w", "root.b.capacity=1w"),
    good: two_queues!(),
};

/// Float products of equal shares may differ in their last digits.
const NOISE: f32 = 1.0 + 1e-5;

/// Advice on values as they are written, which holds whatever else is wrong.
pub(super) fn on_values(loader: &mut Loader, queues: &[Queue]) {
    let keys = loader.index.scopes.values().flat_map(|scope| &scope.keys).filter(|(_, entry)| !entry.is_reported());
    for (_, entry) in keys.clone().filter(|(key, _)| *key == Key::Masters) {
        on_master_share(loader, entry);
    }
    let mixed_mode = loader.global.get(Key::Legacy).filter(|_| !loader.is_legacy).map(|entry| (entry, "mixed mode"));
    let newer =
        mixed_mode.or_else(|| keys.clone().find_map(|&(key, entry)| Some((entry, newer_feature(key, entry.text()?)?))));
    if let Some((entry, feature)) = newer {
        let message = format!("This needs Hadoop 3.4 or later: 3.3 does not take {feature}.");
        let help = "On 3.4 and later there is nothing to change.";
        loader.report_once(Some(entry), OLDER_HADOOP.problem(Effect::None, message, help));
    }
    for queue in queues {
        warn_of_unweighted_children(loader, queues, queue);
        for share in &queue.shares {
            on_maximum(loader, queue, share);
            match queue.parent_in(queues) {
                Some(parent) => on_unused_share(loader, queue, parent, share),
                None => on_root_capacity(loader, queue, share),
            }
        }
    }
}

fn newer_feature(key: Key, text: &str) -> Option<&'static str> {
    match key {
        Key::UserLimit if java::parse_setting(text).is_none() => Some("a user limit with a decimal point"),
        Key::ZeroSum if java::parse_boolean(text) == Some(true) => Some(key.name()),
        Key::Capacity if text.ends_with('w') => Some("weights"),
        _ => None,
    }
}

fn on_master_share(loader: &mut Loader, entry: &Entry) {
    let text = entry.text().unwrap_or_default();
    if let Some(number) = java::parse_float(text).filter(|&number| number > 1.0) {
        let (key, text) = (Named(entry.key), Quoted(text));
        let message = format!("{key} is {text}, but it is a fraction, so masters may fill the whole queue.");
        let fix = if number <= 100.0 { entry.change_to(&Float(number / 100.0).to_string(), false) } else { None };
        loader.report(Some(entry), MASTER_LIMIT.problem(Effect::None, message, "Write 0.1 for 10%.").fix(fix));
    }
}

fn on_maximum(loader: &mut Loader, queue: &Queue, share: &Share) {
    let Some(percent) = share.scope.float(Key::Maximum) else { return };
    if (percent < 0.0 && percent != -1.0) || percent > 100.0 || (percent == 0.0 && !loader.is_legacy) {
        let (name, percent) = (loader.on_label(queue, share.label), Percent(percent / 100.0));
        let message =
            format!("The maximum of {name} is {percent}, which Hadoop takes, but not as a limit of that size.");
        let problem = CAPACITY_MISREAD.problem(Effect::None, message, "For no limit, write 100.");
        loader.report_once(share.scope.get(Key::Maximum), problem);
    }
}

fn on_root_capacity(loader: &mut Loader, root: &Queue, share: &Share) {
    let text = share.scope.text(Key::Capacity).unwrap_or_default();
    if java::parse_float(text).is_some_and(|number| number != 100.0) {
        let name = loader.on_label(root, share.label);
        let message = format!("The capacity of {name} is always 100, so {} is ignored.", Quoted(text));
        let problem = CAPACITY_MISREAD.problem(Effect::Changes, message, "Write 100, or give the share to a child.");
        loader.report_once(share.scope.get(Key::Capacity), problem);
    }
}

fn on_unused_share(loader: &mut Loader, queue: &Queue, parent: &Queue, share: &Share) {
    if !share.capacity_vector.parts().iter().any(|part| part.amount > 0.0) {
        return;
    }
    let mut warn = |reason: &str, help: &'static str| {
        let message = format!("The share of {} is never used: {reason}.", loader.on_label(queue, share.label));
        loader.report_once(share.scope.get(Key::Capacity), LABEL_ACCESS.problem(Effect::None, message, help));
    };
    if !queue.may_use(share.label) {
        warn("it has no access to that label", "Add the label to its accessible-node-labels.");
    } else if parent.share(share.label).is_none() {
        warn("its parent has none of that label", "Give every queue above it a capacity for the label.");
    }
}

/// Advice on what the queues come to, for a layout that loads.
pub(super) fn on_figures(loader: &mut Loader, queues: &[Queue]) {
    // A queue's shortfall passes to those under it, and is reported only where it starts.
    let mut short_queues = FxHashSet::default();
    for (id, queue) in queues.iter().enumerate().skip(1) {
        let mut is_short = queue.parent.is_some_and(|parent| short_queues.contains(&parent));
        if !is_short {
            for share in &queue.shares {
                is_short |= on_guarantee(loader, queue, share);
            }
        }
        if is_short {
            short_queues.insert(id);
        }
        let is_sized = !loader.sizes.of(NO_LABEL).is_zero() || (loader.is_legacy && !queue.is_absolute());
        if is_running_leaf(queue) && is_sized && !on_applications(loader, queues, queue) && !is_short {
            on_user_limit(loader, queue);
        }
    }
    on_masters(loader, queues);
}

fn is_running_leaf(queue: &Queue) -> bool {
    queue.role == Role::Leaf && !queue.inherited.is_stopped
}

/// Warns of a share that falls short of its guarantee, and says whether it does.
fn on_guarantee(loader: &mut Loader, queue: &Queue, share: &Share) -> bool {
    let (figures, name) = (&share.figures, loader.on_label(queue, share.label));
    let capacity = share.scope.get(Key::Capacity);
    if let Some((slot, asked)) = share.cut.filter(|&(slot, _)| loader.sizes.of(share.label).get(slot) > 0) {
        let unit = loader.limits.unit(slot);
        let (asked, granted) = (Amount(asked, unit), Amount(figures.effective_min.get(slot), unit));
        let message = format!(
            "{name} asks for {asked} and is guaranteed {granted}, as its parent or its own maximum allows no more."
        );
        let help = "Lower it or its siblings, or raise that limit.";
        loader.report_once(capacity, GUARANTEE.problem(Effect::Changes, message, help));
    } else if loader.is_legacy && !share.is_bracketed && figures.absolute > figures.absolute_maximum * NOISE {
        let (least, most) = (Percent(figures.absolute), Percent(figures.absolute_maximum));
        let message = format!(
            "{name} is guaranteed {least}% of the cluster but can never use more than {most}%. Hadoop 3.3 refuses this."
        );
        let help = "Raise its maximum-capacity to at least its capacity.";
        loader.report_once(share.scope.get(Key::Maximum).or(capacity), GUARANTEE.problem(Effect::None, message, help));
    } else {
        return false;
    }
    true
}

/// Warns of a leaf that takes no application, and says whether it is one.
fn on_applications(loader: &mut Loader, queues: &[Queue], leaf: &Queue) -> bool {
    let limits = ApplicationLimits::of(leaf, loader.global);
    if limits.for_user > 0 {
        return false;
    }
    let refuses = format!("{} refuses every application", Named(&leaf.path));
    let problem = if limits.for_queue > 0 {
        let message = format!("{refuses}: one user's part of its limit rounds down to 0.");
        NO_APPLICATIONS.problem(Effect::None, message, "Raise its user-limit-factor or minimum-user-limit-percent.")
    } else {
        let message =
            format!("{refuses}: with {}% of the cluster, its limit comes to 0.", Percent(leaf.largest_share()));
        let help = "Give it more capacity or its own maximum-applications, or stop it.";
        NO_APPLICATIONS.problem(Effect::None, message, help)
    };
    loader.report_once(leaf.get(Key::Applications).or(leaf.anchor(queues)), problem);
    true
}

fn on_user_limit(loader: &mut Loader, leaf: &Queue) {
    let figures = leaf.figures(NO_LABEL);
    let is_default = leaf.get(Key::UserLimitFactor).or(loader.global.get(Key::UserLimitFactor)).is_none();
    let may_grow = figures.absolute > 0.0 && figures.absolute_maximum > figures.absolute * NOISE;
    let Some(entry) = leaf.get(Key::Maximum).filter(|_| is_default && may_grow) else { return };
    let (path, least, most) = (Named(&leaf.path), Percent(figures.absolute), Percent(figures.absolute_maximum));
    let message = format!(
        "{path} may grow to {most}% of the cluster, but one user never gets past its {least}%, because \
        user-limit-factor defaults to 1."
    );
    let help = "Raise its user-limit-factor, or write 1 to say that this is meant.";
    let factor = Float((figures.absolute_maximum / figures.absolute / NOISE).ceil()).to_string();
    let change = loader.settings.set(&Key::UserLimitFactor.in_scope(&leaf.path), &factor);
    let fix = change.offered(format!("Set its user-limit-factor to {factor}"));
    loader.report_once(Some(entry), USER_LIMIT.problem(Effect::None, message, help).fix(fix));
}

/// Leaves that share the scheduler's own setting get one problem between them.
fn on_masters(loader: &mut Loader, queues: &[Queue]) {
    let (master, global) = (default_master(loader), loader.global.get(Key::Masters));
    let mut is_global_reported = false;
    for leaf in queues.iter().filter(|queue| is_running_leaf(queue)) {
        let own = leaf.get(Key::Masters);
        let is_known = own.or(global).map_or(!loader.settings.has_vendor(), |entry| entry.text().is_some());
        let limits = LeafLimits::of(leaf, loader);
        let MasterLimit { limit, at_once } = limits.all_masters(&master);
        if !is_known || limits.guarantee.memory() <= 0 || at_once > 1 || (own.is_none() && is_global_reported) {
            continue;
        }
        is_global_reported |= own.is_none();
        // The resource that holds no second master.
        let slot = master.scaled(2.0).first_above(&limit).unwrap_or(0);
        let unit = loader.limits.unit(slot);
        let (path, limit, size) = (Named(&leaf.path), Amount(limit.get(slot), unit), Amount(master.get(slot), unit));
        let message = format!(
            "Application masters in {path} share {limit} and a default one takes {size}, so a second application waits \
            until the first ends."
        );
        let key = Key::Masters.in_scope(if own.is_some() { &leaf.path } else { "" });
        let help = format!("Raise {} from {}.", Named(&key), Float(limits.master_share));
        let half_is_enough = LeafLimits { master_share: 0.5, ..limits }.all_masters(&master).at_once > 1;
        let change = if half_is_enough { loader.settings.set(&key, "0.5") } else { Change::default() };
        let problem = MASTER_LIMIT.problem(Effect::None, message, help);
        let entry = own.or(global).or(leaf.anchor(queues));
        loader.report(entry, problem.fix(change.offered("Let masters use half of the queue")));
    }
}
