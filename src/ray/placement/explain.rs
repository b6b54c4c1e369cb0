//! Words a simulation: what Ray would do, the few numbers that show it, and the way out.

use super::builder::Gap;
use super::proof::Proof;
use super::rules::{
    CLUSTER_TOO_SMALL, GPUS_STRANDED, PLACEMENT_MISSED, PLACEMENT_TIES, PLACEMENT_UNDECIDED, STRICT_UNMET,
};
use super::scenario::{Doubt, Scenario};
use super::simulation::{Finding, Simulation};
use super::trials::Trials;
use super::{About, Case, Explanation, busy};
use crate::ray::model::nodes::ACCELERATOR;
use crate::ray::model::quantity::{Amount, WHOLE, quantity};
use crate::report::wording::{Counted, Named, Numeral};
use crate::report::{Effect, Problem};
use crate::tape::limits::Limit;

impl From<Problem> for Explanation<'_> {
    /// For a problem with the bundles as a whole.
    fn from(problem: Problem) -> Self {
        Self { about: About::Field("bundles"), problem, remedy: None }
    }
}

impl Case<'_> {
    /// `call` says what to call bundles that each stand for a task or an actor.
    pub fn problems(&self, call: Option<&str>) -> Vec<Explanation<'_>> {
        let simulation = match &self.verdict {
            Ok(simulation) => simulation,
            Err(doubt) => return vec![self.undecided(doubt).into()],
        };
        let problem = match &simulation.finding {
            Finding::Placed => match self.caveat(simulation).or_else(|| self.no_room_to_grow(simulation)) {
                Some(problem) => problem,
                None => return Vec::new(),
            },
            Finding::Impossible(Proof::NoNode { shape }) if *shape != self.group().sum => {
                return self.misfits(self.stuck_bundle(simulation), call);
            }
            Finding::Impossible(proof) => return vec![self.impossible(proof, simulation)],
            Finding::Missed | Finding::Unplaced => return vec![self.missed(simulation)],
            Finding::AfterRetries { devices: true } => {
                let message =
                    "Ray first picks a node that has enough in total, but not on one device. A retry goes elsewhere.";
                let help = "That rests on timing. To be sure, use fractions that fill a device, such as 0.25 or 0.5.";
                PLACEMENT_TIES.problem(Effect::Unknown, message, help).waiting()
            }
            Finding::AfterRetries { devices: false } => {
                let message = "Ray places this only if a tie between unlike nodes falls the right way.";
                let help = "Retries usually get there. To be sure, use label selectors or another strategy.";
                PLACEMENT_TIES.problem(Effect::Unknown, message, help).waiting()
            }
            Finding::Busy => busy::problem(&self.scenario),
            Finding::OutOfSteps => {
                let message = "The simulation ran out of steps, so there is no verdict.";
                PLACEMENT_UNDECIDED.problem(
                    Effect::Unknown,
                    message,
                    "Check fewer sorts of bundle, or fewer nodes, at a time.",
                )
            }
        };
        vec![problem.into()]
    }

    fn undecided(&self, doubt: &Doubt) -> Problem {
        match doubt {
            Doubt::TotalsOnly => busy::short_in_all(&self.scenario).unwrap_or_else(|| {
                let message = "The cluster's totals are enough, but they cannot show what fits on one node.";
                let help = "Paste the output of `ray status -v` or of `ray.nodes()` as the nodes.";
                PLACEMENT_UNDECIDED.problem(Effect::Unknown, message, help)
            }),
            Doubt::PastLimit => Limit::Items.problem(),
            Doubt::Gap(gap) => self.gap(gap),
        }
    }

    /// Names what the nodes do not tell. If that is only a type of accelerator, it says that the group fits with it.
    fn gap(&self, gap: &Gap) -> Problem {
        let mut nodes = self.scenario.nodes.to_vec();
        nodes[gap.entry].resources.set(&gap.name, 1.0);
        let fits = || Trials::new(&self.scenario).places(&Scenario { nodes: &nodes, ..self.scenario.clone() });
        let Some(accelerator) = gap.name.strip_prefix(ACCELERATOR).filter(|_| fits()) else {
            return gap.problem(&nodes);
        };
        let (node, name) = (nodes[gap.entry].title(gap.entry), Named(accelerator));
        PLACEMENT_UNDECIDED.problem(
            Effect::Unknown,
            format!("This fits if the accelerators of {node} are {name}, which is not given."),
            format!("If they are, declare the resource {ACCELERATOR}{name}: 1 for {node}."),
        )
    }

    fn impossible(&self, proof: &Proof, simulation: &Simulation) -> Explanation<'_> {
        let (field, rule, help) = match proof {
            Proof::NoDomain | Proof::Domains(_) => {
                let help = "Ask for less, label more nodes alike, or remove that label from the topology.";
                ("topologyStrategy", &STRICT_UNMET, help)
            }
            Proof::NoNode { .. } => {
                ("strategy", &STRICT_UNMET, "Use PACK if the bundles may go on several nodes, or ask for less.")
            }
            Proof::TooFewNodes { .. } => {
                ("strategy", &STRICT_UNMET, "Use SPREAD if bundles may share a node, or add nodes.")
            }
            _ if self.scenario.submissions.len() > 1 => {
                let help = "Ask for less, add nodes, or remove another group before this one is made.";
                ("bundles", &CLUSTER_TOO_SMALL, help)
            }
            _ => ("bundles", &CLUSTER_TOO_SMALL, "Ask for less, or add nodes."),
        };
        let reason = match *proof {
            Proof::NoNode { shape } => {
                format!(
                    "STRICT_PACK needs one node with {}, but {}",
                    self.model().asks(shape),
                    self.shortfall(shape).words
                )
            }
            Proof::NoDomain | Proof::Domains(_) | Proof::TooFewNodes { .. } => self.argument(proof),
            _ => {
                let copies = self.scenario.last().copies;
                let subject = if copies > 1 { format!("{copies} copies") } else { "This".into() };
                let beside = if self.scenario.submissions.len() > 1 { " beside the other groups" } else { "" };
                format!("{subject} cannot fit{beside}: {}", self.argument(proof))
            }
        };
        let message = format!("{reason}.{}", self.copies_sentence(simulation));
        Explanation { about: About::Field(field), problem: rule.problem(Effect::Hangs, message, help), remedy: None }
    }

    /// A proof in words, with no full stop.
    fn argument(&self, proof: &Proof) -> String {
        let model = self.model();
        let label = Named(self.scenario.last().group.topology_label().unwrap_or_default());
        match *proof {
            Proof::NoNode { shape } => format!("no node that may be used has {}", model.asks(shape)),
            Proof::TooFewNodes { bundles, nodes } => {
                format!("STRICT_SPREAD needs a node for each of {bundles} bundles, and only {nodes} can take them")
            }
            Proof::Total { column, wanted, there } => {
                let (wanted, there) = (model.worded(column, wanted), model.worded(column, there));
                format!("the bundles ask for {wanted} in all, and the nodes have {there}")
            }
            Proof::TooFewPlaces { shape, bundles, places } => {
                let (what, asks) =
                    (if model.shapes[shape].is_sum { "packed groups" } else { "bundles" }, model.asks(shape));
                format!("{bundles} {what} each need at least {asks} in one piece, and there is room for {places}")
            }
            Proof::Exhausted => "the nodes have enough in all, but every arrangement was tried, and none fits".into(),
            Proof::NoDomain => format!("The group must stay within one value of the label {label}, which no node has"),
            Proof::Domains(ref inner) => format!(
                "The group must stay within one value of the label {label}, and fits none. In the one with most nodes, {}",
                self.argument(inner)
            ),
        }
    }

    fn missed(&self, simulation: &Simulation) -> Explanation<'_> {
        let (strategy, stuck) = (self.group().strategy, self.stuck_bundle(simulation));
        let devices = simulation.failure.as_ref().is_some_and(|failure| failure.devices);
        let (name, asks) = (strategy.as_str(), self.model().asks(self.group().bundles[stuck]));
        let (opening, verb, searched) = match simulation.finding {
            Finding::Missed => ("A placement exists, but ", "misses it", ""),
            _ => ("", "fails", " The search for any other placement ran out of steps."),
        };
        let fate = if devices {
            "goes to a node that has enough in total, but not on one device"
        } else {
            "finds no node after the ones placed before it"
        };
        let copies = self.copies_sentence(simulation);
        let (effect, ties) = if simulation.sure {
            (Effect::Hangs, "")
        } else {
            (Effect::Unknown, " There are too many ties to try them all, so a retry might succeed.")
        };
        let message = format!("{opening}{name} {verb}: bundle {stuck} ({asks}) {fate}.{copies}{searched}{ties}");
        let trials = Trials::new(&self.scenario);
        let (remedy, help) = if devices && let Some(remedy) = trials.reorder() {
            (Some(remedy), "A node hands out devices in the written order, so list the largest fractions first.")
        } else if let Some((sibling, finds_it)) = strategy.sibling()
            && let Some(remedy) = trials.restrategize(sibling)
        {
            (Some(remedy), finds_it)
        } else {
            (None, "Steer the bundles with label selectors or custom resources, make them alike, or add a node.")
        };
        Explanation { remedy, ..PLACEMENT_MISSED.problem(effect, message, help).into() }
    }

    /// A space and a sentence on how many copies do fit, if some do.
    fn copies_sentence(&self, simulation: &Simulation) -> String {
        let (fit, strand) = match simulation.copies_that_fit() {
            0 => return String::new(),
            1 => ("one copy fits".into(), "strands"),
            copies => (format!("{copies} copies fit"), "strand"),
        };
        match stranded_gpus(simulation) {
            Some(left) => format!(" Only {fit} and {strand} {}.", Counted(Numeral(quantity(left)), "GPU")),
            None => format!(" Only {fit}."),
        }
    }

    /// Speaks up when the copies asked for are all that fit, because GPU nodes went to other bundles.
    fn no_room_to_grow(&self, simulation: &Simulation) -> Option<Problem> {
        let (group, column) = (self.group(), self.model().columns.get_index_of("GPU")?);
        let assignment = &simulation.placed.last()?.assignment;
        let gpus = |shape: usize| self.model().shapes[shape].ask(column);
        let is_full = simulation.copies_that_fit() == self.scenario.last().copies;
        let has_gpus_for_another = (1..=stranded_gpus(simulation)?).contains(&gpus(group.sum));
        let crowds_out =
            |bundle: usize| gpus(group.bundles[bundle]) == 0 && assignment[bundle] == assignment[group.order[0]];
        (is_full && has_gpus_for_another && (0..assignment.len()).any(crowds_out)).then(|| {
            let message = format!("Bundles that need no GPU fill a GPU node.{}", self.copies_sentence(simulation));
            let help = "To run more, keep those bundles off the GPU nodes with a label selector or a custom resource.";
            GPUS_STRANDED.problem(Effect::None, message, help)
        })
    }
}

/// The GPUs that stay free once no further copy fits, if that is at least one.
fn stranded_gpus(simulation: &Simulation) -> Option<Amount> {
    let capacity = simulation.capacity.as_ref().filter(|capacity| capacity.complete)?;
    Some(capacity.left.amount("GPU")).filter(|&left| left >= WHOLE)
}
