//! Legacy mode's checks across the children of one parent.

use super::judge::Judge;
use super::keys::Key;
use super::model::{NO_LABEL, Queue, Share};
use super::shares::{ABSOLUTE_LIMITS, CAPACITY_MODES, MAKE_IT_FIT, ONE_MODE};
use super::vector::Measure;
use crate::report::wording::{listing, rounded};
use crate::report::{Fix, Rule};
use crate::yarn::settings::rules::{scheduler, two_queues};
use crate::yarn::settings::{Amounts, Entry};
use crate::yarn::wording::{complaint, fill, percent};

pub(super) const CAPACITY_SUM: Rule = Rule {
    id: "yarn/capacity-sum",
    summary: "The percentages of sibling queues do not add up to 100.",
    explanation: "The sum may miss by 0.05, so 33.33 three times passes and 33.3 three times does not. Children may add \
        up to 0 only under a parent of 0, unless the parent has allow-zero-capacity-sum.",
    upstream: "Hadoop 3.5 AbstractParentQueue",
    bad: scheduler!("root.queues=a,b", "root.a.capacity=60", "root.b.capacity=50"),
    good: two_queues!(),
};

pub(super) const UNSHARED_LABEL: Rule = Rule {
    id: "yarn/unshared-label",
    summary: "A key names a label that none of root's children has a share of.",
    explanation: "Root takes on every label that any key names, even the key of a queue that is gone, and then demands \
        that its children share all of it.",
    upstream: "Hadoop 3.5 ConfiguredNodeLabels, AbstractParentQueue",
    bad: two_queues!("root.accessible-node-labels.default.capacity=-1"),
    good: two_queues!("root.a.accessible-node-labels.gpu.capacity=100"),
};

const PRECISION: f32 = 0.0005;
/// Finding a label's keys takes a pass over all keys, so only so many labels get that fix.
const MOST_LABEL_FIXES: usize = 50;

/// Which measures some queues use, each with the last share that uses it.
#[derive(Default)]
struct Measures<'q, 'a> {
    by_measure: [Option<(&'q Queue<'a>, &'q Share<'a>)>; 3],
    /// A percentage that Hadoop forgets because an absolute queue is listed after it.
    overlooked: Option<(&'q Queue<'a>, &'q Share<'a>)>,
    is_unreadable: bool,
}

impl<'q, 'a> Measures<'q, 'a> {
    fn of(queues: &[&'q Queue<'a>], parent: &Queue) -> Self {
        let mut found = Self::default();
        let [absolute, percentage, weight] = &mut found.by_measure;
        for &queue in queues {
            for share in queue.shares.iter().filter(|share| parent.share(share.label).is_some()) {
                found.is_unreadable |= share.is_unreadable && share.label == NO_LABEL;
                if share.figures.capacity > 0.0 {
                    *percentage = Some((queue, share));
                }
                if share.weight >= 0.0 {
                    *weight = Some((queue, share));
                }
                if share.is_bracketed {
                    *absolute = Some((queue, share));
                    found.overlooked = percentage.take().or(found.overlooked);
                }
            }
        }
        found
    }

    fn measure(&self) -> Measure {
        match self.by_measure {
            [_, _, Some(_)] => Measure::Weight,
            [Some(_), ..] => Measure::Absolute,
            _ => Measure::Percentage,
        }
    }

    /// Reports a mix, and says whether there was none.
    fn agree(&self, judge: &Judge<'a>) -> bool {
        if matches!(self.by_measure, [_, None, None] | [None, _, None] | [None, None, _]) {
            return true;
        }
        let (mut uses, mut entry) = (Vec::new(), None);
        for (used, word) in self.by_measure.iter().zip(&["absolute", "a percentage", "a weight"]) {
            let Some((queue, share)) = used else { continue };
            // A queue that mixes its own labels is reported already.
            if queue.share(NO_LABEL).is_some_and(|share| share.is_unreadable) {
                return false;
            }
            uses.push(fill("{share} is {text}", &[&queue.path, judge.label(share.label), word]));
            entry = share.scope.get(Key::Capacity);
        }
        let complaint = complaint!(CAPACITY_MODES, Rejects, "Siblings must be measured alike, but {text}.", ONE_MODE);
        judge.report(entry, complaint.about(&[&listing(&uses, "and")]));
        false
    }
}

pub(super) fn check<'a>(judge: &Judge<'a>, queues: &[Queue<'a>], parent: &Queue<'a>, children: &[usize]) {
    if !judge.is_legacy {
        return;
    }
    let (places, mut children) = (children, Vec::new());
    for child in places.iter().filter_map(|&child| queues.get(child)) {
        children.push(child);
    }
    let (theirs, own) = (Measures::of(&children, parent), Measures::of(&[parent], parent));
    let is_root = parent.parent.is_none();
    // A parent whose labels mix is mostly reported among its own siblings.
    let is_reported = || {
        own.by_measure.iter().flatten().any(|(_, share)| share.scope.get(Key::Capacity).is_some_and(Entry::is_reported))
    };
    let has_extra_label = || {
        parent
            .parent
            .and_then(|above| queues.get(above))
            .is_some_and(|above| parent.shares.iter().any(|share| above.share(share.label).is_none()))
    };
    if !theirs.agree(judge) || (!is_root && !is_reported() && has_extra_label() && !own.agree(judge)) {
        return;
    }
    let measure = if children.is_empty() { Measure::Weight } else { theirs.measure() };
    let (is_absolute, are_absolute) = (own.measure() == Measure::Absolute, measure == Measure::Absolute);
    if is_absolute != are_absolute && !is_root {
        let (parent_is, children_are) = if is_absolute { ("is", "are not") } else { ("is not", "are") };
        let complaint = complaint!(
            CAPACITY_MODES,
            Rejects,
            "{named} {text} absolute and its children {text}; below root, both must be or neither.",
            ONE_MODE
        );
        if !theirs.is_unreadable && !own.is_unreadable {
            judge.report(judge.anchor(queues, parent), complaint.about(&[&parent.path, parent_is, children_are]));
        }
        return;
    }
    if let Some((queue, share)) = theirs.overlooked {
        let complaint = complaint!(
            CAPACITY_MODES,
            None,
            "{named} is a percentage beside absolute siblings, which loads only while it is listed before them.",
            ONE_MODE
        );
        judge.report_once(share.scope.get(Key::Capacity), complaint.about(&[&queue.path]));
    }
    for share in &parent.shares {
        if is_absolute || are_absolute {
            check_minimums(judge, parent, share, &children);
        }
        let is_readable = |child: &&Queue| child.share(share.label).is_none_or(|share| !share.is_unreadable);
        if measure == Measure::Percentage && children.iter().all(is_readable) {
            let is_bound = own.measure() == Measure::Percentage
                && !share.is_unreadable
                && parent.scope.flag(Key::ZeroSum) != Some(true);
            check_sum(judge, queues, parent, share, &children, is_bound);
        }
    }
}

fn check_minimums<'a>(judge: &Judge<'a>, parent: &Queue, share: &Share<'a>, children: &[&Queue]) {
    let mut sum = Amounts::default();
    children.iter().for_each(|child| sum.add(&child.figures(share.label).configured_min));
    if judge.exceeds(judge.sizes.of(share.label), &sum, &share.figures.configured_min) {
        let complaint = complaint!(
            ABSOLUTE_LIMITS,
            Rejects,
            "The children of {share} ask for {amount} together, and it has only {amount}.",
            MAKE_IT_FIT
        );
        let problem = judge.excess(complaint, &parent.path, share.label, &sum, &share.figures.configured_min);
        judge.report(share.scope.get(Key::Capacity), problem);
    }
}

/// `is_bound` is whether the children must be 0 exactly when the parent is.
fn check_sum<'a>(
    judge: &Judge<'a>,
    queues: &[Queue],
    parent: &Queue<'a>,
    share: &Share<'a>,
    children: &[&Queue<'a>],
    is_bound: bool,
) {
    let (label, own) = (share.label, share.figures.capacity);
    let sum = children.iter().fold(0.0f32, |sum, child| sum + child.figures(label).capacity);
    let written = |child: &Queue<'a>| child.share(label)?.scope.get(Key::Capacity);
    if (1.0 - sum).abs() <= PRECISION || sum.is_nan() {
        if is_bound && own == 0.0 {
            let complaint = complaint!(
                CAPACITY_SUM,
                Rejects,
                "{share} has a capacity of 0, so its children cannot share 100 of it.",
                "Give it a capacity, set its children to 0, or set its allow-zero-capacity-sum to true."
            );
            let problem = judge.on_share(complaint, parent, label, &[]);
            judge.report(share.scope.get(Key::Capacity).or(parent.get(Key::Queues)), problem);
        }
        return;
    }
    let is_zero = sum.abs() <= PRECISION;
    if is_zero && !(is_bound && own > PRECISION) {
        return;
    }
    let first = children.iter().find_map(|child| written(child));
    if first.is_none() && label != NO_LABEL && parent.parent.is_none() {
        return report_unshared(judge, queues, label);
    }
    let (mut terms, mut missing) = (Vec::new(), Vec::new());
    for child in children {
        let amount = match written(child) {
            Some(_) => percent(child.figures(label).capacity),
            None if child.may_use(label) => {
                missing.push(*child);
                "not set".into()
            }
            None => continue,
        };
        terms.push(fill("{named} {text}", &[child.name(), &amount]));
    }
    let help = if (sum - 0.01).abs() < PRECISION / 10.0 {
        "Capacities are percentages: write 50, not 0.5."
    } else {
        "Change one of them, or scale them all."
    };
    let mut problem = complaint!(
        CAPACITY_SUM,
        Rejects,
        "The children of {share} add up to {percent}, and they must add up to 100: {text}.",
        "{text}"
    )
    .measuring(&[&parent.path, judge.label(label), &listing(&terms, "and"), help], &[sum]);
    if let [only] = missing.as_slice()
        && sum < 1.0
    {
        let (rest, key) = (percent(1.0 - sum), Key::Capacity.in_scope(&judge.index.scope_name(&only.path, label)));
        let title = fill("Give {named} the remaining {text}", &[only.name(), &rest]);
        problem = problem.fix(judge.settings.put(&title, &key, &rest));
    }
    let scaling = if is_zero { None } else { scale(judge, children, label, sum) };
    judge.report(first.or(parent.get(Key::Queues)), problem.fix(scaling));
}

/// Keeps the proportions. Each value takes up what rounding left over from those before it.
fn scale(judge: &Judge, children: &[&Queue], label: usize, sum: f32) -> Option<Fix> {
    let steps = if children.len() > 50 { 1e6 } else { 1e4 };
    let (mut values, mut exact, mut given) = (Vec::new(), 0.0, 0.0);
    for share in children.iter().filter_map(|child| child.share(label)).filter(|share| share.figures.capacity > 0.0) {
        exact += f64::from(share.figures.capacity) / f64::from(sum);
        let reached = (exact.min(1.0) * steps).round();
        values.push((share.scope.get(Key::Capacity)?.key.into(), rounded((reached - given) * 100.0 / steps, 4)));
        given = reached;
    }
    judge.settings.put_all("Scale them to add up to 100", &values)
}

fn report_unshared(judge: &Judge, queues: &[Queue], label: usize) {
    let Some(&(_, owner, entry)) = judge.index.declared.get(label - 1) else { return };
    let name = judge.label(label);
    let is_leftover = !owner.ends_with("template") && !queues.iter().any(|queue| queue.path == owner);
    const HELP: &str = "Delete the key, or give root's children capacities for {named} that add up to 100.";
    let problem = match is_leftover {
        true => complaint!(
            UNSHARED_LABEL,
            Rejects,
            "{named} is not a queue, but this leftover key still makes root demand shares of the label {named}.",
            HELP
        )
        .about(&[owner, name, name]),
        false => complaint!(
            UNSHARED_LABEL,
            Rejects,
            "This key declares a label called {named}, and no queue directly under root has a share of it.",
            HELP
        )
        .about(&[name, name]),
    };
    let mut entries = Vec::new();
    for scope in judge.index.scopes.iter().filter(|_| label <= MOST_LABEL_FIXES) {
        for held in scope.labels.iter().filter(|held| held.0 == label) {
            entries.extend_from_slice(&judge.index.scope_at(held.1).entries());
        }
    }
    let fix = judge.settings.remove(&entries);
    judge.report(Some(entry), problem.fix(fix));
    entries.iter().for_each(|entry| entry.count_as_reported());
}
