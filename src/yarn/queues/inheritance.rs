//! The settings that pass from a parent to its children: labels, state, container size and lifetime.

use super::keys::Key;
use super::loader::Loader;
use super::model::{Inherited, Queue};
use super::shares::MAKE_IT_FIT;
use crate::report::wording::{Named, Quoted};
use crate::report::{Effect, Rule};
use crate::yarn::settings::rules::two_queues;
use crate::yarn::settings::{Amounts, Entry, Limits, java, units};
use crate::yarn::wording::Amount;

pub(super) const LABEL_ACCESS: Rule = Rule {
    id: "yarn/label-access",
    summary: "A queue uses a label that it has no access to.",
    explanation: "A queue's accessible-node-labels must be among its parent's, and must cover its default label. A share \
        of a label that it cannot access, or that its parent has none of, loads but is never used.",
    upstream: "Hadoop 3.5 QueueNodeLabelsSettings, AbstractLeafQueue",
    bad: two_queues!("root.a.accessible-node-labels=ssd", "root.a.default-node-label-expression=gpu"),
    good: two_queues!("root.a.accessible-node-labels=ssd", "root.a.default-node-label-expression=ssd"),
};

pub(super) const QUEUE_STATE: Rule = Rule {
    id: "yarn/queue-state",
    summary: "A state is not RUNNING or STOPPED, or a queue runs under a stopped parent.",
    explanation: "Case does not matter, but blanks do. A queue with no state takes its parent's.",
    upstream: "Hadoop 3.5 QueueStateHelper",
    bad: two_queues!("root.a.state=PAUSED"),
    good: two_queues!("root.a.state=STOPPED"),
};

pub(super) const QUEUE_ALLOCATION: Rule = Rule {
    id: "yarn/queue-allocation",
    summary: "A queue's largest container is above the cluster's, or is not what was meant.",
    explanation: "It may exceed its parent's but not the cluster's. In maximum-allocation, memory without a unit counts \
        bytes, and a resource that is left out becomes 0, so that the queue grants nothing.",
    upstream: "Hadoop 3.5 QueueAllocationSettings, ResourceUtils",
    bad: two_queues!("root.a.maximum-allocation-mb=16384").given(r#"{"settings": {}}"#),
    good: two_queues!("root.a.maximum-allocation-mb=4096").given(r#"{"settings": {}}"#),
};

pub(super) const QUEUE_LIFETIME: Rule = Rule {
    id: "yarn/queue-lifetime",
    summary: "The default lifetime of applications is above the maximum.",
    explanation: "The maximum may be inherited from a parent. A maximum of 0 or less is no limit.",
    upstream: "Hadoop 3.5 QueueAppLifetimeAndLimitSettings",
    bad: two_queues!("root.a.maximum-application-lifetime=100", "root.a.default-application-lifetime=200"),
    good: two_queues!("root.a.maximum-application-lifetime=200", "root.a.default-application-lifetime=100"),
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum QueueState {
    Running,
    Stopped,
}

impl QueueState {
    pub fn parse(text: &str) -> Option<Self> {
        let names = [("RUNNING", Self::Running), ("STOPPED", Self::Stopped)];
        names.into_iter().find(|(name, _)| text.eq_ignore_ascii_case(name)).map(|(_, state)| state)
    }
}

pub(super) fn read<'a>(loader: &mut Loader, queue: &Queue<'a>, parent: Option<&Queue<'a>>) -> Inherited<'a> {
    let above = parent.map(|parent| &parent.inherited);
    let access = parent.and_then(|parent| access(loader, queue, parent));
    let default_label =
        queue.get(Key::DefaultLabel).or_else(|| above.filter(|above| above.access == access)?.default_label);
    let maximum_allocation =
        allocation(loader, queue, above.map_or(&loader.limits.maximum, |above| &above.maximum_allocation));
    let own_lifetime = queue.scope.whole(Key::MaximumLifetime).filter(|&seconds| seconds >= 0);
    let maximum_lifetime = own_lifetime.or_else(|| above?.maximum_lifetime);
    if let (Some(usual), Some(most @ 1..)) = (queue.scope.whole(Key::DefaultLifetime), maximum_lifetime)
        && parent.is_some()
        && usual > most
    {
        let path = Named(&queue.path);
        let message = format!("Applications in {path} live {usual} seconds by default, and its maximum is {most}.");
        loader.report(queue.get(Key::DefaultLifetime), QUEUE_LIFETIME.problem(Effect::Rejects, message, MAKE_IT_FIT));
    }
    let is_stopped = is_stopped(loader, queue, above.is_some_and(|above| above.is_stopped));
    Inherited { access, default_label, is_stopped, maximum_allocation, maximum_lifetime }
}

/// The labels that a queue may use. `None` is every label.
fn access<'a>(loader: &mut Loader, queue: &Queue<'a>, parent: &Queue<'a>) -> Option<&'a [usize]> {
    if queue.scope.text(Key::Access).is_none() {
        return parent.inherited.access;
    }
    let listed = queue.scope.access.as_slice();
    for &label in listed.iter().filter(|&&label| !parent.may_use(label)) {
        let (path, label) = (Named(&queue.path), Named(loader.index.label(label)));
        let message = format!("{path} asks for access to {label}, which its parent does not have.");
        let help = "Add it to the parent's accessible-node-labels, or remove it here.";
        loader.report(queue.get(Key::Access), LABEL_ACCESS.problem(Effect::Rejects, message, help));
    }
    listed.iter().all(|&label| loader.index.label(label) != "*").then_some(listed)
}

fn is_stopped(loader: &mut Loader, queue: &Queue, under_stopped: bool) -> bool {
    let (Some(entry), Some(text)) = (queue.get(Key::State), queue.scope.text(Key::State)) else { return under_stopped };
    let state = QueueState::parse(text);
    if state.is_none() {
        let message =
            format!("The state of {} is {}, and it must be RUNNING or STOPPED.", Named(&queue.path), Quoted(text));
        let problem = QUEUE_STATE.problem(Effect::Rejects, message, "Write one of the two, with no blanks around it.");
        let fix = QueueState::parse(text.trim()).and_then(|_| entry.change_to(text.trim(), true));
        entry.report(&mut loader.cx, problem.fix(fix));
    } else if state == Some(QueueState::Running) && under_stopped {
        report_running(loader, queue);
    }
    state == Some(QueueState::Stopped)
}

pub(super) fn report_running(loader: &mut Loader, queue: &Queue) {
    let entry = queue.get(Key::State);
    let message = format!("{} is set to RUNNING, but its parent is stopped.", Named(&queue.path));
    let problem = QUEUE_STATE.problem(Effect::Rejects, message, "Stop it too, or set its parent's state to RUNNING.");
    loader.report_once(entry, problem.fix(entry.and_then(|entry| entry.change_to("STOPPED", false))));
}

fn allocation(loader: &mut Loader, queue: &Queue, inherited: &Amounts) -> Amounts {
    let mut maximum = inherited.clone();
    let (Some(entry), Some(text)) = (queue.get(Key::Allocation), queue.scope.text(Key::Allocation)) else {
        for (slot, key) in [Key::AllocationMb, Key::AllocationVcores].into_iter().enumerate() {
            if let Some(entry) = queue.get(key)
                && let Some(amount) = entry.int(&mut loader.cx).filter(|&amount| amount != -1)
            {
                maximum.set(slot, amount.into());
                check_allocation(loader, queue, entry, slot, amount.into());
            }
        }
        return maximum;
    };
    let path = Named(&queue.path);
    match parse_allocation(text, loader.limits) {
        Ok(amounts) => {
            for slot in 0..loader.limits.types.len() {
                maximum.set(slot, amounts.get(slot));
                check_allocation(loader, queue, entry, slot, amounts.get(slot));
            }
        }
        Err(AllocationError::UnknownType(name)) => {
            let message =
                format!("The maximum-allocation of {path} names {}, which is no declared resource type.", Quoted(name));
            let help = "Use memory, vcores or a type from yarn.resource-types.";
            loader.report_by_default(Some(entry), QUEUE_ALLOCATION.problem(Effect::Rejects, message, help));
        }
        Err(AllocationError::Malformed) => {
            let message = format!("Hadoop cannot read the maximum-allocation of {path}, {}.", Quoted(text));
            let help = "Write it like memory=8G,vcores=4: no brackets, and M or G as the unit.";
            entry.report(&mut loader.cx, QUEUE_ALLOCATION.problem(Effect::Rejects, message, help));
        }
    }
    maximum
}

fn check_allocation(loader: &mut Loader, queue: &Queue, entry: &Entry, slot: usize, amount: i64) {
    let (path, unit, most) = (Named(&queue.path), loader.limits.unit(slot), loader.limits.maximum.get(slot));
    let allowed = Amount(amount, unit);
    if amount > most {
        let most = Amount(most, unit);
        let message = format!("{path} allows containers of {allowed}, and the cluster's maximum is {most}.");
        let help = "Lower it, or raise yarn.scheduler.maximum-allocation-mb or -vcores.";
        loader.report_by_default(Some(entry), QUEUE_ALLOCATION.problem(Effect::Rejects, message, help));
    } else if amount <= 0 && slot < 2 {
        let message = format!("{path} allows containers of {allowed}, so it refuses every request.");
        let help = "In maximum-allocation, give both memory and vcores, and memory with a unit: memory=8G,vcores=4.";
        loader.report_once(Some(entry), QUEUE_ALLOCATION.problem(Effect::None, message, help));
    }
}

enum AllocationError<'t> {
    Malformed,
    UnknownType(&'t str),
}

/// Reads `memory=8G,vcores=4`.
fn parse_allocation<'t>(text: &'t str, limits: &Limits) -> Result<Amounts, AllocationError<'t>> {
    use AllocationError::{Malformed, UnknownType};
    let mut amounts = Amounts::default();
    for pair in java::split(java::trim(text), ',') {
        let (name, written) = java::trim(pair).split_once('=').ok_or(Malformed)?;
        let (digits, unit) = java::split_prefix(written, |c| c.is_ascii_digit());
        let unit = match unit.strip_prefix(' ').unwrap_or(unit) {
            "" if name == "memory" => "",
            "" | "M" | "m" => "Mi",
            "G" | "g" => "Gi",
            _ => return Err(Malformed),
        };
        let amount = java::parse_long(digits).ok_or(Malformed)?;
        let full_name = match name {
            "gpu" => "yarn.io/gpu",
            "fpga" => "yarn.io/fpga",
            _ => name,
        };
        let slot = limits.slot(full_name).ok_or(UnknownType(name))?;
        amounts.set(slot, if slot == 0 { units::convert(amount, unit, "Mi").ok_or(Malformed)? } else { amount });
    }
    Ok(amounts)
}
