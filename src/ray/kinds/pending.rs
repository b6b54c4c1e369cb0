//! Why a demand in `ray status` waits, where the nodes do not show it.

use crate::check::Checker;
use crate::ray::model::bundle::Bundle;
use crate::ray::model::nodes::IMPLICIT;
use crate::ray::read::{NODES, Pending};
use crate::report::wording::{Counted, Named};
use crate::report::{Effect, Example, Rule};
use crate::tape::Node;

pub const PENDING_DEMAND: Rule = Rule {
    id: "ray/pending-demand",
    summary: "A demand in `ray status` waits for something other than free resources on a node.",
    explanation: "A call in a placement group waits for room in a bundle, however idle the nodes are. A Serve replica \
        may wait for a node that is below the deployment's `max_replicas_per_node`. A status shows no label selectors.",
    upstream: "Ray 2.61, autoscaler/_private/util.py and serve/_private/deployment_scheduler.py",
    bad: Example::of("call-options", "{'GPU': 0.5}: 1+ pending tasks/actors (1+ using placement groups)"),
    good: Example::of("call-options", "{'GPU': 0.5}: 1+ pending tasks/actors"),
};

/// The deployment and its `max_replicas_per_node`, which Serve keeps to by asking for that share of a resource.
pub fn replica_cap(demand: &Bundle) -> Option<(&str, u32)> {
    let (id, share) = demand.iter().find_map(|(name, share)| Some((name.strip_prefix(IMPLICIT)?, share)))?;
    Some((id.split_once(':').map_or(id, |(_, deployment)| deployment), share.recip().round() as u32))
}

/// Reports what the demand's own line shows it to wait for.
pub fn report_cause(pending: Pending, demand: &Bundle, node: Node, cx: &mut Checker) {
    let (message, help) = if let Some((deployment, cap)) = replica_cap(demand) {
        (
            format!(
                "This replica of {} needs a node that has room for it and does not yet have {} of it, the limit that \
                 max_replicas_per_node sets.",
                Named(deployment),
                Counted(cap, "replica"),
            ),
            "Raise max_replicas_per_node, ask for fewer replicas, or add a node.",
        )
    } else if pending != Pending::OnNodes {
        let asked: Bundle = demand.iter().filter(|&(_, quantity)| quantity > 0.0).collect();
        let subject = if pending == Pending::InGroup { "This waits" } else { "Some of these wait" };
        (
            format!("{subject} for {asked} in a bundle of a placement group, and not on the nodes."),
            "End what holds that bundle, ask for less, or enlarge the bundle. More nodes help only if the group is pending too.",
        )
    } else {
        return;
    };
    cx.report(node, PENDING_DEMAND.problem(Effect::None, message, help).waiting());
}

/// Reports a pending demand that has room, if the nodes are those of its own status.
pub fn report_room(node: Node, cx: &mut Checker) {
    if cx.context(NODES.key).is_some_and(|nodes| nodes.text().is_some()) {
        let message = "The nodes have room for this, so it waits for something that the status does not show.";
        let help = "Run ray status again. If it stays, look for a label selector, a node affinity, or GPUs that are each partly in use.";
        cx.report(node, PENDING_DEMAND.problem(Effect::Unknown, message, help).waiting());
    }
}
