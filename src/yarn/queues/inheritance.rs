//! The settings that pass from a parent to its children: labels, state, container size and lifetime.

use super::judge::Judge;
use super::keys::Key;
use super::model::{Inherited, Queue};
use super::shares::MAKE_IT_FIT;

use crate::report::Rule;
use crate::support::Scan;
use crate::yarn::wording::{Complaint, complaint};

use crate::yarn::settings::rules::two_queues;
use crate::yarn::settings::{Amounts, Entry, Limits, java, units};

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

pub(super) fn read<'a>(judge: &Judge<'a>, queue: &Queue<'a>, parent: Option<&Queue<'a>>) -> Inherited<'a> {
    let above = parent.map(|parent| &parent.inherited);
    let access = parent.and_then(|parent| access(judge, queue, parent));
    let default_label =
        queue.get(Key::DefaultLabel).or_else(|| above.filter(|above| above.access == access)?.default_label);
    let maximum_allocation =
        allocation(judge, queue, above.map_or(&judge.limits.maximum, |above| &above.maximum_allocation));
    let own_lifetime = queue.scope.whole(Key::MaximumLifetime).filter(|&seconds| seconds >= 0);
    let maximum_lifetime = own_lifetime.or(above.map(|above| above.maximum_lifetime)).unwrap_or(-1);
    if let Some(usual) = queue
        .scope
        .whole(Key::DefaultLifetime)
        .filter(|&usual| parent.is_some() && maximum_lifetime > 0 && usual > maximum_lifetime)
    {
        let complaint = complaint!(
            QUEUE_LIFETIME,
            Rejects,
            "Applications in {named} live {number} seconds by default, and its maximum is {number}.",
            MAKE_IT_FIT
        );
        judge.report(queue.get(Key::DefaultLifetime), complaint.counting(&[&queue.path], &[usual, maximum_lifetime]));
    }
    let is_stopped = is_stopped(judge, queue, above.is_some_and(|above| above.is_stopped));
    Inherited { access, default_label, is_stopped, maximum_allocation, maximum_lifetime }
}

fn access<'a>(judge: &Judge<'a>, queue: &Queue<'a>, parent: &Queue<'a>) -> Option<&'a [usize]> {
    if queue.scope.text(Key::Access).is_none() {
        return parent.inherited.access;
    }
    let (mut listed, any) = (Some(queue.scope.access.as_slice()), judge.index.labels.get("*"));
    for &label in &queue.scope.access {
        listed = listed.filter(|_| Some(label) != any);
        if !parent.may_use(label) {
            let complaint = complaint!(
                LABEL_ACCESS,
                Rejects,
                "{named} asks for access to {named}, which its parent does not have.",
                "Add it to the parent's accessible-node-labels, or remove it here."
            );
            judge.report(queue.get(Key::Access), complaint.about(&[&queue.path, judge.label(label)]));
        }
    }
    listed
}

/// `Some(true)` for STOPPED and `Some(false)` for RUNNING.
pub(super) fn stops(state: &str) -> Option<bool> {
    let stops = state.eq_ignore_ascii_case("STOPPED");
    (stops || state.eq_ignore_ascii_case("RUNNING")).then_some(stops)
}

fn is_stopped<'a>(judge: &Judge<'a>, queue: &Queue<'a>, under_stopped: bool) -> bool {
    let Some((entry, text)) = queue.get(Key::State).zip(queue.scope.text(Key::State)) else { return under_stopped };
    match stops(text) {
        None => {
            let fix = stops(text.trim()).and_then(|_| judge.settings.set_to(entry, true, text.trim()));
            let complaint = complaint!(
                QUEUE_STATE,
                Rejects,
                "The state of {named} is {quoted}, and it must be RUNNING or STOPPED.",
                "Write one of the two, with no blanks around it."
            );
            judge.settings.report(entry, complaint.about(&[&queue.path, text]).fix(fix));
        }
        Some(false) if under_stopped => report_running(judge, queue),
        Some(stops) => return stops,
    }
    false
}

pub(super) fn report_running<'a>(judge: &Judge<'a>, queue: &Queue<'a>) {
    let entry = queue.get(Key::State);
    let complaint = complaint!(
        QUEUE_STATE,
        Rejects,
        "{named} is set to RUNNING, but its parent is stopped.",
        "Stop it too, or set its parent's state to RUNNING."
    );
    let fix = entry.and_then(|entry| judge.settings.set_to(entry, false, "STOPPED"));
    judge.report_once(entry, complaint.about(&[&queue.path]).fix(fix));
}

fn allocation<'a>(judge: &Judge<'a>, queue: &Queue<'a>, inherited: &Amounts) -> Amounts {
    let mut maximum = inherited.clone();
    let mut set = |entry: &Entry<'a>, slot: usize, amount: i64| {
        maximum.set(slot, amount);
        let most = judge.limits.maximum.get(slot);
        let problem =
            |complaint: &Complaint| complaint.in_unit(&[&queue.path], &[amount, most], judge.limits.unit(slot));
        if amount > most {
            judge.report_by_default(
                Some(entry),
                problem(complaint!(
                    QUEUE_ALLOCATION,
                    Rejects,
                    "{named} allows containers of {amount}, and the cluster's maximum is {amount}.",
                    "Lower it, or raise yarn.scheduler.maximum-allocation-mb or -vcores."
                )),
            );
        } else if amount <= 0 && slot < 2 {
            judge.report_once(
                Some(entry),
                problem(complaint!(
                    QUEUE_ALLOCATION,
                    None,
                    "{named} allows containers of {amount}, so it refuses every request.",
                    "In maximum-allocation, give both memory and vcores, and memory with a unit: memory=8G,vcores=4."
                )),
            );
        }
    };
    let Some((entry, text)) = queue.get(Key::Allocation).zip(queue.scope.text(Key::Allocation)) else {
        for (slot, key) in [Key::AllocationMb, Key::AllocationVcores].into_iter().enumerate() {
            let Some(entry) = queue.get(key) else { continue };
            judge
                .settings
                .whole(entry, i32::MAX.into())
                .filter(|&amount| amount != -1)
                .into_iter()
                .for_each(|amount| set(entry, slot, amount));
        }
        return maximum;
    };
    match combined(text, judge.limits) {
        Ok(amounts) => (0..judge.limits.types.len()).for_each(|slot| set(entry, slot, amounts.get(slot))),
        Err(Some(name)) => {
            let complaint = complaint!(
                QUEUE_ALLOCATION,
                Rejects,
                "The maximum-allocation of {named} names {quoted}, which is no declared resource type.",
                "Use memory, vcores or a type from yarn.resource-types."
            );
            judge.report_by_default(Some(entry), complaint.about(&[&queue.path, name]));
        }
        Err(None) => {
            let complaint = complaint!(
                QUEUE_ALLOCATION,
                Rejects,
                "Hadoop cannot read the maximum-allocation of {named}, {quoted}.",
                "Write it like memory=8G,vcores=4: no brackets, and M or G as the unit."
            );
            judge.settings.report(entry, complaint.about(&[&queue.path, text]));
        }
    }
    maximum
}

/// Reads `memory=8G,vcores=4`. The error holds the name, if a name is what is wrong.
fn combined<'t>(text: &'t str, limits: &Limits) -> Result<Amounts, Option<&'t str>> {
    let mut amounts = Amounts::default();
    for pair in java::split(java::trim(text), ",") {
        let (name, written) = java::trim(pair).cut("=").ok_or(None)?;
        let (digits, unit) = written.span(|byte| byte.is_ascii_digit());
        let unit = match unit.strip_prefix(' ').unwrap_or(unit) {
            "M" | "m" => "Mi",
            "G" | "g" => "Gi",
            "" if name == "memory" => "",
            "" => "Mi",
            _ => return Err(None),
        };
        let amount = java::parse_long(digits).ok_or(None)?;
        let is_alias = matches!(name, "gpu" | "fpga");
        let slot = limits.slot(&[if is_alias { "yarn.io/" } else { "" }, name].concat()).ok_or(Some(name))?;
        amounts.set(slot, if slot == 0 { units::convert(amount, unit, "Mi").ok_or(None)? } else { amount });
    }
    Ok(amounts)
}
