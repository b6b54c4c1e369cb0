//! Legacy mode's checks across the children of one parent.

use super::fixes::{removal, together};
use super::index::NO_LABEL;
use super::keys::Key;
use super::loader::Loader;
use super::model::{Queue, Share};
use super::scaling::scaled;
use super::shares::{ABSOLUTE_LIMITS, CAPACITY_MODES, MAKE_IT_FIT, ONE_MODE};
use super::vector::Measure;
use crate::report::wording::{Named, listing};
use crate::report::{Effect, Fix, Rule};
use crate::yarn::settings::rules::{scheduler, two_queues};
use crate::yarn::settings::{Amounts, Entry};
use crate::yarn::wording::Percent;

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

type QueueShare<'q> = (&'q Queue<'q>, &'q Share<'q>);

/// Which measures some queues use, each with the last share that uses it.
#[derive(Default)]
struct Measures<'q> {
    absolute: Option<QueueShare<'q>>,
    percentage: Option<QueueShare<'q>>,
    weight: Option<QueueShare<'q>>,
    /// A percentage that Hadoop forgets because an absolute queue is listed after it.
    overlooked: Option<QueueShare<'q>>,
    is_unreadable: bool,
}

impl<'q> Measures<'q> {
    fn of(queues: &[&'q Queue<'q>], parent: &Queue) -> Self {
        let mut found = Self::default();
        for &queue in queues {
            for share in queue.shares.iter().filter(|share| parent.share(share.label).is_some()) {
                found.is_unreadable |= share.is_unreadable && share.label == NO_LABEL;
                if share.figures.capacity > 0.0 {
                    found.percentage = Some((queue, share));
                }
                if share.weight.is_some() {
                    found.weight = Some((queue, share));
                }
                if share.is_bracketed {
                    found.absolute = Some((queue, share));
                    found.overlooked = found.percentage.take().or(found.overlooked);
                }
            }
        }
        found
    }

    fn measure(&self) -> Measure {
        match (self.weight, self.absolute) {
            (Some(_), _) => Measure::Weight,
            (None, Some(_)) => Measure::Absolute,
            (None, None) => Measure::Percentage,
        }
    }

    /// Each measure that is used, in words.
    fn used(&self) -> impl Iterator<Item = (QueueShare<'q>, &'static str)> {
        [(self.absolute, "absolute"), (self.percentage, "a percentage"), (self.weight, "a weight")]
            .into_iter()
            .filter_map(|(used, words)| Some((used?, words)))
    }

    /// Reports a mix, and says whether there was none.
    fn agree(&self, loader: &mut Loader) -> bool {
        if self.used().count() <= 1 {
            return true;
        }
        // A queue that mixes its own labels is reported already.
        if !self.used().any(|((queue, _), _)| queue.share(NO_LABEL).is_some_and(|share| share.is_unreadable)) {
            let uses = self
                .used()
                .map(|((queue, share), words)| format!("{} is {words}", loader.on_label(queue, share.label)));
            let message = format!("Siblings must be measured alike, but {}.", listing(uses, "and"));
            let entry = self.used().last().and_then(|((_, share), _)| share.scope.get(Key::Capacity));
            loader.report(entry, CAPACITY_MODES.problem(Effect::Rejects, message, ONE_MODE));
        }
        false
    }
}

pub(super) fn check(loader: &mut Loader, queues: &[Queue], parent: &Queue, children: &[usize]) {
    if !loader.is_legacy {
        return;
    }
    let children: Vec<_> = children.iter().filter_map(|&child| queues.get(child)).collect();
    let (theirs, own) = (Measures::of(&children, parent), Measures::of(&[parent], parent));
    let above = parent.parent_in(queues);
    // A parent whose labels mix is reported among its own siblings, unless they lack one of those labels.
    let is_reported = own.used().any(|((_, share), _)| share.scope.get(Key::Capacity).is_some_and(Entry::is_reported));
    let has_extra_label =
        above.is_some_and(|above| parent.shares.iter().any(|share| above.share(share.label).is_none()));
    if !theirs.agree(loader) || (has_extra_label && !is_reported && !own.agree(loader)) {
        return;
    }
    let measure = if children.is_empty() { Measure::Weight } else { theirs.measure() };
    let (is_absolute, are_absolute) = (own.measure() == Measure::Absolute, measure == Measure::Absolute);
    if is_absolute != are_absolute && above.is_some() {
        if !theirs.is_unreadable && !own.is_unreadable {
            let (is, are) = if is_absolute { ("is", "are not") } else { ("is not", "are") };
            let path = Named(&parent.path);
            let message = format!("{path} {is} absolute and its children {are}; below root, both must be or neither.");
            loader.report(parent.anchor(queues), CAPACITY_MODES.problem(Effect::Rejects, message, ONE_MODE));
        }
        return;
    }
    if let Some((queue, share)) = theirs.overlooked {
        let message = format!(
            "{} is a percentage beside absolute siblings, which loads only while it is listed before them.",
            Named(&queue.path)
        );
        loader.report_once(share.scope.get(Key::Capacity), CAPACITY_MODES.problem(Effect::None, message, ONE_MODE));
    }
    for share in &parent.shares {
        if is_absolute || are_absolute {
            check_minimums(loader, parent, share, &children);
        }
        let is_readable = |child: &&Queue| child.share(share.label).is_none_or(|share| !share.is_unreadable);
        if measure == Measure::Percentage && children.iter().all(is_readable) {
            let is_bound = own.measure() == Measure::Percentage
                && !share.is_unreadable
                && parent.scope.flag(Key::ZeroSum) != Some(true);
            check_sum(loader, queues, parent, share, &children, is_bound);
        }
    }
}

fn check_minimums(loader: &mut Loader, parent: &Queue, share: &Share, children: &[&Queue]) {
    let mut sum = Amounts::default();
    for child in children {
        sum.add(&child.figures(share.label).configured_min);
    }
    if loader.exceeds(loader.sizes.of(share.label), &sum, &share.figures.configured_min) {
        let (name, (sum, own)) =
            (loader.on_label(parent, share.label), loader.excess(&sum, &share.figures.configured_min));
        let message = format!("The children of {name} ask for {sum} together, and it has only {own}.");
        loader.report(share.scope.get(Key::Capacity), ABSOLUTE_LIMITS.problem(Effect::Rejects, message, MAKE_IT_FIT));
    }
}

fn capacity_entry<'a>(queue: &Queue<'a>, label: usize) -> Option<&'a Entry<'a>> {
    queue.share(label)?.scope.get(Key::Capacity)
}

/// `is_bound` is whether the children must be 0 exactly when the parent is.
fn check_sum(
    loader: &mut Loader,
    queues: &[Queue],
    parent: &Queue,
    share: &Share,
    children: &[&Queue],
    is_bound: bool,
) {
    let (label, own) = (share.label, share.figures.capacity);
    let sum = children.iter().fold(0.0f32, |sum, child| sum + child.figures(label).capacity);
    if (1.0 - sum).abs() <= PRECISION || sum.is_nan() {
        if is_bound && own == 0.0 {
            let name = loader.on_label(parent, label);
            let message = format!("{name} has a capacity of 0, so its children cannot share 100 of it.");
            let help = "Give it a capacity, set its children to 0, or set its allow-zero-capacity-sum to true.";
            let entry = share.scope.get(Key::Capacity).or(parent.get(Key::Queues));
            loader.report(entry, CAPACITY_SUM.problem(Effect::Rejects, message, help));
        }
    } else if sum.abs() > PRECISION || (is_bound && own > PRECISION) {
        let is_unshared = children.iter().all(|child| capacity_entry(child, label).is_none());
        if is_unshared && label != NO_LABEL && parent.parent.is_none() {
            report_unshared(loader, queues, label);
        } else {
            report_sum(loader, parent, label, children, sum);
        }
    }
}

fn report_sum(loader: &mut Loader, parent: &Queue, label: usize, children: &[&Queue], sum: f32) {
    let terms = children.iter().filter_map(|child| match capacity_entry(child, label) {
        Some(_) => Some(format!("{} {}", Named(child.name()), Percent(child.figures(label).capacity))),
        None => child.may_use(label).then(|| format!("{} not set", Named(child.name()))),
    });
    let (name, terms) = (loader.on_label(parent, label), listing(terms, "and"));
    let message = format!("The children of {name} add up to {}, and they must add up to 100: {terms}.", Percent(sum));
    let help = if (sum - 0.01).abs() < PRECISION / 10.0 {
        "Capacities are percentages: write 50, not 0.5."
    } else {
        "Change one of them, or scale them all."
    };
    let mut problem = CAPACITY_SUM.problem(Effect::Rejects, message, help);
    let unset: Vec<_> =
        children.iter().filter(|child| capacity_entry(child, label).is_none() && child.may_use(label)).collect();
    if let [only] = unset.as_slice()
        && sum < 1.0
    {
        let key = Key::Capacity.in_scope(&loader.index.scope_name(&only.path, label));
        let rest = Percent(1.0 - sum).to_string();
        let title = format!("Give {} the remaining {rest}", Named(only.name()));
        problem = problem.fix(loader.settings.set(&key, &rest).offered(title));
    }
    if sum.abs() > PRECISION {
        problem = problem.fix(scaling(children, label));
    }
    let first = children.iter().find_map(|child| capacity_entry(child, label));
    loader.report(first.or(parent.get(Key::Queues)), problem);
}

fn scaling(children: &[&Queue], label: usize) -> Option<Fix> {
    let shares = children.iter().filter_map(|child| child.share(label)).filter(|share| share.figures.capacity > 0.0);
    let entries: Option<Vec<_>> = shares.clone().map(|share| share.scope.get(Key::Capacity)).collect();
    let fractions: Vec<_> = shares.map(|share| f64::from(share.figures.capacity)).collect();
    let changes = entries?.into_iter().zip(scaled(&fractions, 100.0)).map(|(entry, value)| entry.set(&value));
    together(changes).offered("Scale them to add up to 100")
}

fn report_unshared(loader: &mut Loader, queues: &[Queue], label: usize) {
    let index = loader.index;
    let Some(declared) = index.declared.iter().find(|declared| declared.label == label) else { return };
    let (name, owner) = (Named(index.label(label)), declared.queue);
    let message = if owner.ends_with("template") || queues.iter().any(|queue| queue.path == owner) {
        format!("This key declares a label called {name}, and no queue directly under root has a share of it.")
    } else {
        let owner = Named(owner);
        format!("{owner} is not a queue, but this leftover key still makes root demand shares of the label {name}.")
    };
    let help = format!("Delete the key, or give root's children capacities for {name} that add up to 100.");
    let mut entries = Vec::new();
    if label <= MOST_LABEL_FIXES {
        let scopes = index.scopes.values().flat_map(|scope| &scope.labels).filter(|&&(held, _)| held == label);
        entries.extend(scopes.flat_map(|(_, scope)| index.scope(scope).entries()));
    }
    loader.report(Some(declared.entry), UNSHARED_LABEL.problem(Effect::Rejects, message, help).fix(removal(&entries)));
    for entry in entries {
        entry.count_as_reported();
    }
}
