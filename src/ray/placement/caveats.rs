//! What can keep a group waiting although the simulation places it, since Ray decides it by what we are not told.

use super::Case;
use super::cluster::Cluster;
use super::model::Batch;
use super::rules::{AUTOSCALER_STALLS, PLACEMENT_TIES, PLACEMENT_UNDECIDED};
use super::runs::Runs;
use super::scenario::Scenario;
use super::search::{Searched, search};
use super::simulation::Simulation;
use super::trials::Trials;
use crate::ray::model::nodes::NodeGroup;
use crate::report::{Effect, Problem};

/// How many of the groups of nodes that have to grow are each tried one node short.
const MOST_GROWN: usize = 4;

/// The problem with a request that has room only if the fractions in use are packed closely.
pub fn devices_partly_used() -> Problem {
    let message =
        "This has room only if the fractions that are in use share few devices, and the nodes do not show that.";
    let help = "Use fractions that fill a device, such as 0.25 or 0.5, or end some of the work that holds them.";
    PLACEMENT_UNDECIDED.problem(Effect::Unknown, message, help).waiting()
}

impl Case<'_> {
    pub(super) fn caveat(&self, simulation: &Simulation) -> Option<Problem> {
        self.scattered_devices()
            .or_else(|| self.stalled_autoscaler(simulation))
            .or_else(|| self.order_of_equal_bundles())
            .or_else(|| self.preferred_node(simulation))
    }

    fn scattered_devices(&self) -> Option<Problem> {
        if !self.model().devices.contains(&true) {
            return None;
        }
        let nodes = NodeGroup::all_with_devices_scattered(self.scenario.nodes)?;
        let scenario = Scenario { nodes: &nodes, ..self.scenario.clone() };
        (!Trials::new(&scenario).places(&scenario)).then(devices_partly_used)
    }

    /// The autoscaler adds a node only for what it cannot pack itself. It counts devices as one total, and packs in
    /// another way than the scheduler, so it may stop one node short.
    fn stalled_autoscaler(&self, simulation: &Simulation) -> Option<Problem> {
        let (model, nodes) = (self.model(), self.scenario.nodes);
        let batches: Vec<Batch> =
            (0..).zip(&self.scenario.submissions).map(|(group, one)| Batch { group, copies: one.copies }).collect();
        let seems_enough = |&entry: &usize| {
            let mut counts = simulation.counts.clone();
            counts[entry] -= 1;
            let runs = Runs::explore(&Cluster::new(model, &counts, true), &batches, |_| false);
            let (None, Some(mut run)) = (runs.success, runs.failure) else { return false };
            run.cluster.steps = 0;
            run.failure.is_some_and(|failure| {
                let stuck = [Batch { group: failure.batch, copies: 1 }];
                failure.devices || matches!(search(&mut run.cluster, &stuck), Searched::Found(_))
            })
        };
        let grown = (0..simulation.counts.len()).filter(|&entry| simulation.counts[entry] > nodes[entry].min_count);
        let entry = grown.take(MOST_GROWN).find(seems_enough)?;
        let (name, count) = (nodes[entry].title(entry), simulation.counts[entry]);
        let message = format!(
            "Ray places this once {name} has grown to {count}. With one node fewer there is enough in all, so the \
            autoscaler may not add it."
        );
        let help = format!("Start {name} at {count}, or ask for sizes that fill a node and a device evenly.");
        Some(AUTOSCALER_STALLS.problem(Effect::Unknown, message, help).waiting())
    }

    /// Ray's sort leaves many bundles of one size in no set order, which matters if their selectors differ.
    fn order_of_equal_bundles(&self) -> Option<Problem> {
        if !self.group().has_unsettled_order(self.model()) {
            return None;
        }
        let mut reversed = self.scenario.last().group.clone();
        reversed.bundles.reverse();
        reversed.bundle_label_selector.reverse();
        let mut scenario = self.scenario.with_last(&reversed);
        let last = scenario.submissions.last_mut()?;
        (last.actor, last.call) = (None, None);
        let message = "Ray takes many bundles of one size in no set order, and in some orders one takes the room of \
            another with a stricter selector.";
        let help = "Give every bundle a selector that keeps it off the nodes of the others.";
        (!Trials::new(&scenario).places(&scenario))
            .then(|| PLACEMENT_TIES.problem(Effect::Unknown, message, help).waiting())
    }

    fn preferred_node(&self, simulation: &Simulation) -> Option<Problem> {
        let (_, earlier) = self.scenario.submissions.split_last()?;
        let has_choice = simulation.counts.iter().sum::<usize>() > 1;
        let message = "A group before this one prefers a node by its id, and may take this one's room there.";
        (has_choice && earlier.iter().any(|one| one.group.soft_target_node_id.is_some()))
            .then(|| PLACEMENT_UNDECIDED.problem(Effect::Unknown, message, "Give that group a label selector instead."))
    }
}
