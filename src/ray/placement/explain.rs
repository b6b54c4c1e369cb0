//! Words a judgement: what Ray would do, the few numbers that show it, and the way out.

use super::complaint::{About, Complaint};
use super::judge::{Finding, Judgement};
use super::misfit::Misfit;
use super::model::{Amount, Job, Model, NodeType, Shape};
use super::proof::{Proof, places};
use super::remedies::Remedies;
use super::rules::*;
use super::scenario::{Assessment, Doubt, Scenario};
use crate::ray::quantity::{WHOLE, quantity, worded};
use crate::report::wording::{counted, listing, named, numeral, quoted};
use crate::report::{Effect, Problem};
use crate::syntax::limits::Limit;

/// How many unlike bundles that fit no node are reported one by one.
const MOST_MISFITS: usize = 20;
/// Comparisons of a bundle with a node type, in looking for them.
const MISFIT_STEPS: usize = 2_000_000;
const LIVE_NODES: &str = "the output of `ray status -v` or of `ray.nodes()`";

pub struct Explainer<'a> {
    pub scenario: &'a Scenario<'a>,
    pub assessment: &'a Assessment<'a>,
    pub model: &'a Model,
    /// The job that the complaints are about: the last of the scenario.
    pub job: &'a Job,
    pub remedies: Remedies<'a>,
    /// `task` or `actor`, when the group's one bundle stands for a call.
    pub call: Option<&'static str>,
}

impl Explainer<'_> {
    pub fn complaints(&self) -> Vec<Complaint> {
        let judgement = match &self.assessment.verdict {
            Ok(judgement) => judgement,
            Err(doubt) => return vec![About::Bundles.complaint(self.doubt(doubt))],
        };
        let subject = self.call.unwrap_or("group");
        let problem = match &judgement.finding {
            Finding::Placed => return self.no_room_to_grow(judgement).into_iter().collect(),
            Finding::Impossible(Proof::NoNode { shape }) if *shape != self.job.sum => return self.misfits(judgement),
            Finding::Impossible(proof) => return vec![self.impossible(proof, judgement)],
            Finding::Missed | Finding::Unplaced => return vec![self.missed(judgement)],
            Finding::AfterRetries => PLACEMENT_TIES.problem(
                Effect::Unknown,
                "Ray places this only if a tie between unlike nodes falls the right way.",
                "Retries usually get there. To be sure, steer the bundles with label selectors or another strategy.",
            ),
            Finding::Busy => CLUSTER_BUSY.problem(
                Effect::None,
                format!("The {subject} fits these nodes, but not beside what is in use now. {}", self.shortage()),
                "It starts once enough of the present work ends.",
            ),
            Finding::OutOfSteps => PLACEMENT_UNDECIDED.problem(
                Effect::Unknown,
                "The simulation ran out of steps before it had placed every bundle, so there is no verdict.",
                "Check fewer sorts of bundle, or fewer nodes, at a time.",
            ),
        };
        vec![About::Bundles.complaint(problem)]
    }

    pub fn name(&self, column: usize) -> String {
        named(self.model.columns.resolve(column))
    }

    pub fn amounts(&self, amounts: &[(usize, Amount)]) -> String {
        let each = amounts.iter().map(|&(column, amount)| worded(self.model.columns.resolve(column), quantity(amount)));
        if amounts.is_empty() { "nothing".to_owned() } else { listing(&each.collect::<Vec<_>>(), "and") }
    }

    fn doubt(&self, doubt: &Doubt) -> Problem {
        let (message, help) = match doubt {
            Doubt::PastLimit => return Limit::Items.problem(),
            Doubt::TotalsOnly => (
                format!(
                    "The cluster's totals are enough, but they cannot show what fits on one node. {}",
                    self.shortage()
                ),
                format!("Paste {LIVE_NODES} instead."),
            ),
            Doubt::Gap(gap) => {
                let (node, name) = (self.scenario.nodes[gap.entry].title(gap.entry), named(&gap.name));
                let (what, field) = if gap.is_label { ("label", "labels") } else { ("amount of", "resources") };
                let message = format!("Whether this fits depends on the {what} {name} on {node}, which is not given.");
                (message, format!("Add {name} to its {field}. Or paste {LIVE_NODES}."))
            }
        };
        PLACEMENT_UNDECIDED.problem(Effect::Unknown, message.trim_end().to_owned(), help)
    }

    /// How much is free of each asked resource of which some is in use.
    fn shortage(&self) -> String {
        let nodes = || self.model.types.iter().zip(self.scenario.nodes);
        let asks = self.model.shapes[self.job.sum].asks.iter();
        let in_use = asks.filter(|ask| nodes().any(|(node_type, _)| node_type.free[ask.0] < node_type.total[ask.0]));
        let (asked, free): (Vec<_>, Vec<_>) = in_use
            .map(|&(column, ask)| {
                let each = nodes().map(|(node_type, node)| node_type.free[column].saturating_mul(node.count as Amount));
                ((column, ask), (column, each.fold(0, Amount::saturating_add)))
            })
            .unzip();
        match asked.is_empty() {
            true => String::new(),
            false => format!("It asks for {}, with {} free in all.", self.amounts(&asked), self.amounts(&free)),
        }
    }

    /// One complaint for each cause that keeps a bundle off every node.
    fn misfits(&self, judgement: &Judgement) -> Vec<Complaint> {
        let mut complaints = vec![];
        let mut causes = vec![];
        let mut judged = vec![false; self.model.shapes.len()];
        let others = 0..self.job.bundles.len().min(MISFIT_STEPS / self.model.types.len());
        for bundle in others.chain([self.stuck(judgement)]) {
            let index = self.job.bundles[bundle];
            let shape = &self.model.shapes[index];
            let mut nodes = self.model.types.iter().zip(self.scenario.nodes);
            if causes.len() == MOST_MISFITS
                || std::mem::replace(&mut judged[index], true)
                || nodes.any(|(node_type, node)| node.count > 0 && places(self.model, node_type, shape) > 0)
            {
                continue;
            }
            let misfit = self.misfit(shape, &|_| true);
            let cause = match misfit {
                Misfit::Labels => (0, shape.selector),
                Misfit::Absent(column) => (1, column),
                Misfit::Size(..) => (2, index),
            };
            if !causes.contains(&cause) {
                complaints.push(self.no_node(bundle, misfit));
            }
            causes.push(cause);
        }
        complaints
    }

    fn impossible(&self, proof: &Proof, judgement: &Judgement) -> Complaint {
        const MORE: &str = "Ask for less, or add nodes.";
        let label = named(self.remedies.group.topology_label().unwrap_or_default());
        let (about, problem) = match proof {
            Proof::NoDomain => {
                let message = format!("The group must stay within one value of the label {label}, which no node has.");
                let help = "Label the nodes, or remove that label from the topology.";
                (About::Topology, LABELS_UNMATCHED.problem(Effect::Hangs, message, help))
            }
            Proof::Domains { count, kind, proof } => {
                let domain = self.model.types[*kind].domain(self.job.topology);
                let labels = &self.scenario.nodes[*kind].labels;
                let message = format!(
                    "The group must stay within one value of the label {label}, and it fits none of the {count}. Take {}: {}.",
                    quoted(self.remedies.group.topology_label().and_then(|label| labels.get(label)).unwrap_or("any")),
                    self.argument(proof, &|node_type| node_type.domain(self.job.topology) == domain, "its bundles"),
                );
                let help = "Ask for less, give more nodes the same value, or remove that label from the topology.";
                (About::Topology, STRICT_UNMET.problem(Effect::Hangs, message, help))
            }
            Proof::NoNode { .. } | Proof::TooFewNodes { .. } => {
                let message = format!("{}.", self.argument(proof, &|_| true, ""));
                let help = match proof {
                    Proof::NoNode { .. } => "Use PACK if the bundles may go on several nodes, or ask for less.",
                    _ => "Use SPREAD if bundles may share a node, or add nodes.",
                };
                (About::Strategy, STRICT_UNMET.problem(Effect::Hangs, message, help))
            }
            _ => {
                let argument = self.argument(proof, &|_| true, &self.company());
                let message = format!("This cannot fit: {argument}.{}", self.copies(judgement));
                (About::Bundles, CLUSTER_TOO_SMALL.problem(Effect::Hangs, message, MORE))
            }
        };
        about.complaint(problem)
    }

    /// Whose bundles a proof counts.
    fn company(&self) -> String {
        let copies = self.scenario.submissions.last().map_or(1, |submission| submission.copies);
        let own = match self.call {
            Some(call) => return format!("the {call}'s options"),
            None if copies == 1 => "the bundles".to_owned(),
            None => format!("the {copies} copies"),
        };
        match self.scenario.submissions.len() - 1 {
            0 => own,
            others => format!("{own} and {}", counted(others, "other group")),
        }
    }

    /// A proof as one clause.
    fn argument(&self, proof: &Proof, within: &dyn Fn(&NodeType) -> bool, company: &str) -> String {
        let asked = |shape: usize| {
            let shape = &self.model.shapes[shape];
            self.amounts(&shape.asks) + if shape.selector == 0 { "" } else { " on selected nodes" }
        };
        match *proof {
            Proof::NoNode { shape } => {
                let reason = match self.misfit(&self.model.shapes[shape], within) {
                    Misfit::Size(reason, _) => reason,
                    Misfit::Absent(column) => format!("no node has {}", self.name(column)),
                    Misfit::Labels => "no node matches every selector".to_owned(),
                };
                let who = if shape == self.job.sum { "STRICT_PACK" } else { "a bundle" };
                format!("{who} needs one node with {}, but {reason}", self.amounts(&self.model.shapes[shape].asks))
            }
            Proof::TooFewNodes { shape, bundles, nodes } => {
                let size = shape.map(|shape| format!(" of at least {}", asked(shape))).unwrap_or_default();
                let nodes = counted(nodes, "node");
                format!(
                    "STRICT_SPREAD needs a separate node for each of {bundles} bundles{size}, and has only {nodes} for them"
                )
            }
            Proof::Total { column, wanted, there } => {
                let (wanted, there) = (self.amounts(&[(column, wanted)]), self.amounts(&[(column, there)]));
                format!("{company} ask for {wanted} in all, and the nodes have {there}")
            }
            Proof::TooFewPlaces { shape, bundles, places } => {
                let Shape { asks, is_sum, .. } = &self.model.shapes[shape];
                let whole = match asks.iter().any(|&ask| self.model.is_fraction(ask)) {
                    true => "one device",
                    false => "one node",
                };
                let (what, size) = (if *is_sum { "packed groups" } else { "bundles" }, asked(shape));
                format!(
                    "{bundles} {what} each need at least {size} on {whole}, and the nodes have room for only {places}"
                )
            }
            _ => {
                format!("the nodes have enough in all, but no arrangement of {company} fits them; every one was tried")
            }
        }
    }

    fn missed(&self, judgement: &Judgement) -> Complaint {
        let strategy = self.job.strategy.as_str();
        let (devices, stuck) =
            judgement.failure.as_ref().map_or((false, 0), |failure| (failure.devices, self.stuck(judgement)));
        let asked = self.amounts(&self.model.shapes[self.job.bundles[stuck]].asks);
        let cause = match devices {
            true => {
                format!("it sends bundle {stuck} ({asked}) to a node that has enough in total, but not on one device")
            }
            false => format!("the bundles that it places first leave no node for bundle {stuck} ({asked})"),
        };
        let sibling =
            self.job.strategy.sibling().and_then(|sibling| Some((sibling, self.remedies.strategy(sibling)?.0)));
        let reorder = devices.then(|| self.remedies.reorder()).flatten();
        let mut message = match judgement.finding {
            Finding::Missed => format!("A placement exists, but {strategy} misses it: {cause}."),
            _ => format!("{strategy} fails: {cause}. The search for any other placement ran out of steps."),
        };
        message += &self.copies(judgement);
        if !judgement.sure {
            message += " There are too many ties to try them all, so a retry might succeed.";
        }
        let help = match (&sibling, &reorder) {
            (_, Some(_)) => {
                "A node hands out devices in the written order, so list the largest fractions first.".into()
            }
            (Some((sibling, _)), _) => format!("{} finds it.", sibling.as_str()),
            _ => "Steer the bundles with label selectors or custom resources, make them alike, or add a node.".into(),
        };
        let effect = if judgement.sure { Effect::Hangs } else { Effect::Unknown };
        Complaint {
            about: About::Bundles,
            problem: PLACEMENT_MISSED.problem(effect, message, help),
            remedies: reorder.into_iter().chain(sibling.map(|sibling| sibling.1)).collect(),
        }
    }

    /// The bundle at which Ray's attempt stops.
    pub fn stuck(&self, judgement: &Judgement) -> usize {
        let Some(failure) = &judgement.failure else { return 0 };
        let homeless = |&bundle: &usize| failure.homes[bundle].is_none();
        match judgement.finding {
            Finding::Impossible(Proof::NoNode { shape }) if shape != self.job.sum => {
                self.job.bundles.iter().position(|&other| other == shape)
            }
            _ if failure.devices => (0..failure.homes.len()).find(homeless),
            _ => self.job.order.iter().copied().find(homeless),
        }
        .unwrap_or(0)
    }

    /// How many copies do fit, if some do, as a sentence to append.
    fn copies(&self, judgement: &Judgement) -> String {
        let Some(census) = judgement.census.as_ref().filter(|census| census.copies > 0) else { return String::new() };
        let gpus = census.left.iter().find(|left| self.model.columns.resolve(left.0) == "GPU" && left.1 >= WHOLE);
        let (fits, strands) = if census.copies == 1 { ("copy fits", "strands") } else { ("copies fit", "strand") };
        let count = if census.copies == 1 { "one".to_owned() } else { census.copies.to_string() };
        let stranded = gpus.filter(|_| census.complete && !self.assessment.partial).map(|&(_, left)| {
            format!(" and {strands} {} GPU{}", numeral(quantity(left)), if left == WHOLE { "" } else { "s" })
        });
        format!(" Only {count} {fits}{}.", stranded.unwrap_or_default())
    }

    /// Speaks up when the copies asked for are all that fit: none, or so few because GPU nodes went to other bundles.
    fn no_room_to_grow(&self, judgement: &Judgement) -> Option<Complaint> {
        let census = judgement.census.as_ref().filter(|census| census.complete && !self.assessment.partial)?;
        if census.copies == 0 {
            let message = "No copy is asked for now, but Ray would not place even one.";
            let problem = CLUSTER_TOO_SMALL.problem(Effect::None, message, "Check one copy to see why.");
            return Some(About::Bundles.complaint(problem));
        }
        let column = self.model.columns.get("GPU")?;
        let left = census.left.iter().find(|left| left.0 == column)?.1;
        let full = census.copies == self.scenario.submissions.last()?.copies;
        if !full || left < self.model.shapes[self.job.sum].ask(column).max(WHOLE) {
            return None;
        }
        let homes = &judgement.placed.last()?.1;
        let gpus = |bundle: usize| self.model.shapes[self.job.bundles[bundle]].ask(column);
        let gpu_node = (0..homes.len()).find(|&bundle| gpus(bundle) > 0).map(|bundle| homes[bundle])?;
        (0..homes.len()).find(|&bundle| gpus(bundle) == 0 && homes[bundle] == gpu_node)?;
        let message = format!("Bundles that need no GPU fill a GPU node.{}", self.copies(judgement));
        let help =
            "To run more copies, keep those bundles off the GPU nodes with a label selector or a custom resource.";
        Some(About::Bundles.complaint(GPUS_STRANDED.problem(Effect::None, message, help)))
    }
}
