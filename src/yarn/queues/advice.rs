//! Layouts that load and then disappoint.

use super::auto_creation::warn_of_unweighted_children;
use super::inheritance::LABEL_ACCESS;
use super::judge::Judge;
use super::keys::Key;
use super::model::{NO_LABEL, Queue, Role, Share};
use super::written::CAPACITY_MISREAD;
use crate::report::Rule;
use crate::report::wording::{numeral, shortest};
use crate::yarn::wording::{Complaint, Details, complaint};

use crate::yarn::settings::java;
use crate::yarn::settings::rules::{scheduler, two_queues};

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
        the others wait in ACCEPTED even on an idle cluster. In spite of its name it is a fraction: 0.1 is 10%.",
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
pub(super) fn on_values(judge: &Judge, queues: &[Queue]) {
    let mut newer = judge.global.get(Key::Legacy).filter(|_| !judge.is_legacy).map(|entry| (entry, "mixed mode"));
    for scope in &judge.index.scopes {
        for &(key, entry) in &scope.keys {
            let Some(text) = entry.text().filter(|_| !entry.is_reported()) else { continue };
            match key {
                Key::Masters if java::parse_float(text).is_some_and(|fraction| fraction > 1.0) => {
                    let fraction = java::parse_float(text)
                        .filter(|&number| number <= 100.0)
                        .map(|number| numeral(shortest(number / 100.0)));
                    let complaint = complaint!(
                        MASTER_LIMIT,
                        None,
                        "{named} is {quoted}, but it is a fraction, so masters may fill the whole queue.",
                        "Write 0.1 for 10%."
                    );
                    let fix = fraction.and_then(|fraction| judge.settings.set_to(entry, false, &fraction));
                    judge.report(Some(entry), complaint.about(&[entry.key, text]).fix(fix));
                }
                Key::UserLimit if java::parse_setting(text).is_none() => {
                    newer = newer.or(Some((entry, "a user limit with a decimal point")))
                }
                Key::ZeroSum if java::parse_boolean(text) == Some(true) => newer = newer.or(Some((entry, key.name()))),
                Key::Capacity if text.ends_with('w') => newer = newer.or(Some((entry, "weights"))),
                _ => {}
            }
        }
    }
    if let Some((entry, feature)) = newer {
        let complaint = complaint!(
            OLDER_HADOOP,
            None,
            "This needs Hadoop 3.4 or later: 3.3 does not take {text}.",
            "On 3.4 and later there is nothing to change."
        );
        judge.report_once(Some(entry), complaint.about(&[feature]));
    }
    for queue in queues {
        warn_of_unweighted_children(judge, queues, queue);
        for share in &queue.shares {
            on_placement(judge, queue, queue.parent.and_then(|parent| queues.get(parent)), share);
        }
    }
}

fn on_placement<'a>(judge: &Judge<'a>, queue: &Queue, parent: Option<&Queue>, share: &Share<'a>) {
    let (entry, maximum) = (share.scope.get(Key::Capacity), share.scope.float(Key::Maximum).unwrap_or(100.0) / 100.0);
    if (maximum < 0.0 && maximum != -0.01) || maximum > 1.0 || (maximum == 0.0 && !judge.is_legacy) {
        let complaint = complaint!(
            CAPACITY_MISREAD,
            None,
            "The maximum of {share} is {percent}, which Hadoop takes, but not as a limit of that size.",
            "For no limit, write 100."
        );
        judge.report_once(share.scope.get(Key::Maximum), judge.on_share(complaint, queue, share.label, &[maximum]));
    }
    let Some(parent) = parent else {
        if let Some(text) =
            share.scope.text(Key::Capacity).filter(|text| java::parse_float(text).is_some_and(|number| number != 100.0))
        {
            let complaint = complaint!(
                CAPACITY_MISREAD,
                Changes,
                "The capacity of {share} is always 100, so {quoted} is ignored.",
                "Write 100, or give the share to a child."
            );
            judge.report_once(entry, complaint.about(&[&queue.path, judge.label(share.label), text]));
        }
        return;
    };
    let asks = share.vectors[0].parts().iter().any(|part| part.amount > 0.0);
    let complaint = match queue.may_use(share.label) {
        false if asks => complaint!(
            LABEL_ACCESS,
            None,
            "The share of {share} is never used: it has no access to that label.",
            "Add the label to its accessible-node-labels."
        ),
        true if asks && parent.share(share.label).is_none() => complaint!(
            LABEL_ACCESS,
            None,
            "The share of {share} is never used: its parent has none of that label.",
            "Give every queue above it a capacity for the label."
        ),
        _ => return,
    };
    judge.report_once(entry, judge.on_share(complaint, queue, share.label, &[]));
}

/// Advice on what the queues come to, for a layout that loads.
pub(super) fn on_figures<'a>(judge: &Judge<'a>, queues: &[Queue<'a>]) {
    // A queue's shortfall passes to those under it, and is reported only where it starts.
    let mut is_short = vec![false; queues.len()];
    for (id, queue) in queues.iter().enumerate().skip(1) {
        let inherits = queue.parent.and_then(|parent| is_short.get(parent)) == Some(&true);
        let short = inherits || queue.shares.iter().fold(false, |any, share| on_guarantee(judge, queue, share) | any);
        is_short.get_mut(id).into_iter().for_each(|flag| *flag = short);
        let is_sized = !judge.sizes.of(NO_LABEL).is_zero() || (judge.is_legacy && !queue.is_absolute());
        if queue.role == Role::Leaf
            && !queue.inherited.is_stopped
            && is_sized
            && !on_applications(judge, queues, queue)
            && !short
        {
            on_user_limit(judge, queue);
        }
    }
    on_masters(judge, queues);
}

fn on_guarantee<'a>(judge: &Judge<'a>, queue: &Queue, share: &Share<'a>) -> bool {
    const CUT: &Complaint = complaint!(
        GUARANTEE,
        Changes,
        "{share} asks for {amount} and is guaranteed {amount}, as its parent or its own maximum allows no more.",
        "Lower it or its siblings, or raise that limit."
    );
    const CAPPED: &Complaint = complaint!(
        GUARANTEE,
        None,
        "{share} is guaranteed {percent}% of the cluster but can never use more than {percent}%. Hadoop 3.3 refuses this.",
        "Raise its maximum-capacity to at least its capacity."
    );
    let figures = &share.figures;
    let (key, problem) = match share.cut.filter(|&(slot, _)| judge.sizes.of(share.label).get(slot) > 0) {
        Some((slot, asked)) => {
            let (texts, amounts) = ([&queue.path, judge.label(share.label)], [asked, figures.effective_min.get(slot)]);
            (Key::Capacity, CUT.in_unit(&texts, &amounts, judge.limits.unit(slot)))
        }
        None if judge.is_legacy && !share.is_bracketed && figures.absolute > figures.absolute_maximum * NOISE => {
            (Key::Maximum, judge.on_share(CAPPED, queue, share.label, &[figures.absolute, figures.absolute_maximum]))
        }
        None => return false,
    };
    judge.report_once(share.scope.get(key).or(share.scope.get(Key::Capacity)), problem);
    true
}

pub(super) fn application_limits(judge: &Judge, leaf: &Queue) -> (i64, i64) {
    let setting = |key| leaf.scope.float(key).or(judge.global.float(key));
    let each = judge.global.whole(Key::QueueApplications).filter(|&each| each > 0);
    let overall = judge.global.whole(Key::Applications).unwrap_or(10000).min(each.unwrap_or(i64::MAX));
    let part = leaf.shares.iter().fold(0.0f32, |part, share| part.max(share.figures.absolute));
    let usual = if each.is_some() && !leaf.is_absolute() { overall } else { (overall as f32 * part) as i64 };
    let most = leaf.scope.whole(Key::Applications).filter(|&own| own >= 0).unwrap_or(usual);
    let factor = setting(Key::UserLimitFactor).unwrap_or(1.0);
    let for_user = if factor == -1.0 {
        most
    } else {
        most.min((most as f32 * (setting(Key::UserLimit).unwrap_or(100.0) / 100.0) * factor) as i64)
    };
    (most, for_user)
}

fn on_applications<'a>(judge: &Judge<'a>, queues: &[Queue<'a>], leaf: &Queue<'a>) -> bool {
    let (most, for_user) = application_limits(judge, leaf);
    let part = leaf.shares.iter().fold(0.0f32, |part, share| part.max(share.figures.absolute));
    if for_user > 0 {
        return false;
    }
    let complaint = match most {
        1.. => complaint!(
            NO_APPLICATIONS,
            None,
            "{named} refuses every application: one user's part of its limit rounds down to 0.",
            "Raise its user-limit-factor or minimum-user-limit-percent."
        ),
        _ => complaint!(
            NO_APPLICATIONS,
            None,
            "{named} refuses every application: with {percent}% of the cluster, its limit comes to 0.",
            "Give it more capacity or its own maximum-applications, or stop it."
        ),
    };
    let entry = leaf.get(Key::Applications).or(judge.anchor(queues, leaf));
    judge.report_once(entry, complaint.measuring(&[&leaf.path], &[part]));
    true
}

fn on_user_limit<'a>(judge: &Judge<'a>, leaf: &Queue<'a>) {
    let figures = leaf.figures(NO_LABEL);
    let is_default = leaf.get(Key::UserLimitFactor).or(judge.global.get(Key::UserLimitFactor)).is_none();
    if !(is_default
        && leaf.get(Key::Maximum).is_some()
        && figures.absolute > 0.0
        && figures.absolute_maximum > figures.absolute * NOISE)
    {
        return;
    }
    const MESSAGE: &str = "{named} may grow to {percent}% of the cluster, but one user never gets past its {percent}%, because user-limit-factor defaults to 1.";
    let problem =
        complaint!(USER_LIMIT, None, MESSAGE, "Raise its user-limit-factor, or write 1 to say that this is meant.")
            .measuring(&[&leaf.path], &[figures.absolute_maximum, figures.absolute]);
    let factor = numeral(f64::from((figures.absolute_maximum / figures.absolute / NOISE).ceil()));
    let fix = judge.settings.put(
        &["Set its user-limit-factor to ", &factor].concat(),
        &Key::UserLimitFactor.in_scope(&leaf.path),
        &factor,
    );
    judge.report_once(leaf.get(Key::Maximum), problem.fix(fix));
}

/// Leaves that share the scheduler's own setting get one problem between them.
fn on_masters<'a>(judge: &Judge<'a>, queues: &[Queue<'a>]) {
    let smallest = judge.limits.minimum.memory().max(1);
    let mut is_global_reported = false;
    for leaf in queues.iter().filter(|queue| queue.role == Role::Leaf && !queue.inherited.is_stopped) {
        let figures = leaf.figures(NO_LABEL);
        let usable = figures.effective_min.memory().max(figures.effective_max.memory());
        let room = (usable as f64 * f64::from(figures.masters) + 0.5).max(0.0) as i64;
        let own = leaf.get(Key::Masters);
        if figures.effective_min.memory() <= 0
            || room > smallest
            || (own.is_none() && std::mem::replace(&mut is_global_reported, true))
        {
            continue;
        }
        const MESSAGE: &str = "Application masters in {named} share about {amount} and each takes at least {amount}, so a second application waits until the first ends.";
        let key = Key::Masters.in_scope(if own.is_some() { &leaf.path } else { "" });
        let mut details =
            Details { texts: &[&leaf.path, &key], numbers: &[room, smallest], floats: &[figures.masters], unit: "MB" };
        let problem = details.problem(complaint!(MASTER_LIMIT, None, MESSAGE, "Raise {named} from {float}."));
        let fix = if usable / 2 > smallest {
            judge.settings.put("Let masters use half of the queue", &key, "0.5")
        } else {
            None
        };
        judge.report(own.or(judge.global.get(Key::Masters)).or(judge.anchor(queues, leaf)), problem.fix(fix));
    }
}
