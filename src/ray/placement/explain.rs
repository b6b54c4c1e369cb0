//! Words a judgement: what Ray would do, the few numbers that show it, and the way out.

use super::Case;
use super::judge::{Finding, Judgement};
use super::model::{Amount, Job, Model, Shape};
use super::modelling::Gap;
use super::proof::Proof;
use super::remedies::Remedy;
use super::rules::*;
use super::scenario::{Doubt, Scenario};
use crate::ray::model::nodes::ACCELERATOR;
use crate::ray::model::quantity::{WHOLE, quantity};
use crate::ray::model::words::{Worded, write_list};
use crate::report::wording::Named;
use crate::report::{Effect, Problem, Words};
use crate::tape::limits::Limit;
use std::fmt::{self, Display, Formatter, Write};

/// The part of a group that a problem is about.
#[derive(Clone, Copy)]
pub enum About<'a> {
    Field(&'static str),
    /// A bundle by its index, and the resource at fault if there is just one.
    Bundle(usize, Option<&'a str>),
    Selector(usize),
}

pub const BUNDLES: About = About::Field("bundles");

/// Takes each problem, with a change that the simulation has placed.
pub type Report<'a> = &'a mut dyn FnMut(About, Problem, Option<&Remedy>);

/// What a shape asks for, in words.
pub struct Asks<'a>(pub &'a Model, pub &'a Shape);

impl Display for Asks<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write_list(out, &|index| self.1.asks.get(index).map(|&(column, ask)| self.0.worded(column, ask)))
    }
}

impl Model {
    pub fn worded(&self, column: usize, amount: Amount) -> Worded<'_> {
        Worded(self.columns.resolve(column), quantity(amount))
    }
}

impl Case<'_> {
    /// `call` says what to call bundles that each stand for a task or an actor.
    pub fn explain(&self, call: Option<&str>, report: Report) {
        let (rule, effect, message, help) = match &self.verdict {
            Ok(judgement) => match &judgement.finding {
                Finding::Placed => return self.no_room_to_grow(judgement, report),
                Finding::Impossible(Proof::NoNode { shape }) if *shape != self.job().sum => {
                    return self.misfits(self.stuck(judgement), call, report);
                }
                Finding::Impossible(proof) => return self.impossible(proof, judgement, report),
                Finding::Missed | Finding::Unplaced => return self.missed(judgement, report),
                Finding::AfterRetries { devices: true } => &(
                    PLACEMENT_TIES.id,
                    Effect::Unknown,
                    "Ray first picks a node that has enough in total, but not on one device. A retry goes elsewhere.",
                    "That rests on timing. To be sure, use fractions that fill a device, such as 0.25 or 0.5.",
                ),
                Finding::AfterRetries { .. } => &(
                    PLACEMENT_TIES.id,
                    Effect::Unknown,
                    "Ray places this only if a tie between unlike nodes falls the right way.",
                    "Retries usually get there. To be sure, use label selectors or another strategy.",
                ),
                Finding::Busy => &(
                    CLUSTER_BUSY.id,
                    Effect::None,
                    "This fits the nodes, but not beside what is in use now.",
                    "It starts once enough of the present work ends.",
                ),
                Finding::OutOfSteps => &(
                    PLACEMENT_UNDECIDED.id,
                    Effect::Unknown,
                    "The simulation ran out of steps, so there is no verdict.",
                    "Check fewer sorts of bundle, or fewer nodes, at a time.",
                ),
            },
            Err(Doubt::TotalsOnly) => &(
                PLACEMENT_UNDECIDED.id,
                Effect::Unknown,
                "The cluster's totals are enough, but they cannot show what fits on one node.",
                "Paste the output of `ray status -v` or of `ray.nodes()` as the nodes.",
            ),
            Err(Doubt::PastLimit) => return report(BUNDLES, Limit::Items.problem(), None),
            Err(Doubt::Gap(gap)) => return report(BUNDLES, self.gap(gap), None),
        };
        let problem = Problem::new(rule, *effect, *message, *help);
        let waits = [PLACEMENT_TIES.id, CLUSTER_BUSY.id].contains(rule);
        report(BUNDLES, if waits { problem.waiting() } else { problem }, None);
    }

    /// Names what the nodes do not tell. If that is only a type of accelerator, it says that the group fits with it.
    fn gap(&self, gap: &Gap) -> Problem {
        let mut nodes = self.scenario.nodes.to_vec();
        nodes[gap.entry].resources.set(&gap.name, 1.0);
        let fits = || Scenario { nodes: &nodes, ..self.scenario.clone() }.is_placed();
        let node = nodes[gap.entry].title(gap.entry);
        let accelerator = gap.name.strip_prefix(ACCELERATOR).filter(|_| fits());
        let name = Named(accelerator.unwrap_or(&gap.name));
        let (message, help) = match accelerator {
            Some(_) => (
                format!("This fits if the accelerators of {node} are {name}, which is not given."),
                format!("If they are, say so with the label ray.io/accelerator-type: {name} on {node}.").into(),
            ),
            None => (
                format!("Whether this fits depends on {name}, which is not given for {node}."),
                Words::from("Add it there, or paste the output of `ray status -v` or of `ray.nodes()` as the nodes."),
            ),
        };
        PLACEMENT_UNDECIDED.problem(Effect::Unknown, message, help)
    }

    pub(super) fn model(&self) -> &Model {
        &self.modeller.model
    }

    /// The job that the verdict is about.
    pub(super) fn job(&self) -> &Job {
        &self.model().jobs[self.scenario.submissions.len() - 1]
    }

    pub(super) fn asks(&self, shape: usize) -> Asks<'_> {
        Asks(self.model(), &self.model().shapes[shape])
    }

    fn impossible(&self, proof: &Proof, judgement: &Judgement, report: Report) {
        let label = Named(self.scenario.last().group.topology_label().unwrap_or_default());
        let (copies, others) = (self.scenario.last().copies, self.scenario.submissions.len() > 1);
        let mut message = String::new();
        let (field, help) = match proof {
            Proof::NoDomain | Proof::Domains { .. } => {
                let but = match proof {
                    Proof::NoDomain => "which no node has",
                    _ => "and fits none. In the one with most nodes, ",
                };
                _ = write!(message, "The group must stay within one value of the label {label}, {but}");
                ("topologyStrategy", "Ask for less, label more nodes alike, or remove that label from the topology.")
            }
            Proof::NoNode { .. } => ("strategy", "Use PACK if the bundles may go on several nodes, or ask for less."),
            Proof::TooFewNodes { .. } => ("strategy", "Use SPREAD if bundles may share a node, or add nodes."),
            _ => {
                _ = if copies > 1 { write!(message, "{copies} copies") } else { message.write_str("This") };
                message += if others { " cannot fit beside the other groups: " } else { " cannot fit: " };
                let help = "Ask for less, add nodes, or remove another group before this one is made.";
                ("bundles", if others { help } else { "Ask for less, or add nodes." })
            }
        };
        let inner = if let Proof::Domains(inner) = proof { inner } else { proof };
        _ = self.argue(inner, std::ptr::eq(inner, proof), &mut message);
        message.push('.');
        self.count_copies(judgement, &mut message);
        let rule = if field == "bundles" { CLUSTER_TOO_SMALL.id } else { STRICT_UNMET.id };
        report(About::Field(field), Problem::new(rule, Effect::Hangs, message, help), None);
    }

    /// Writes a proof as one clause.
    fn argue(&self, proof: &Proof, on_all_nodes: bool, out: &mut String) -> fmt::Result {
        match *proof {
            Proof::NoNode { shape } if on_all_nodes => {
                write!(out, "STRICT_PACK needs one node with {}, but ", self.asks(shape))?;
                self.shortfall(shape, out);
                Ok(())
            }
            Proof::NoNode { shape } => write!(out, "no node that may be used has {}", self.asks(shape)),
            Proof::TooFewNodes { bundles, nodes } => {
                write!(out, "STRICT_SPREAD needs a node for each of {bundles} bundles, and only {nodes} can take them")
            }
            Proof::Total { column, wanted, there } => {
                let (wanted, there) = (self.model().worded(column, wanted), self.model().worded(column, there));
                write!(out, "the bundles ask for {wanted} in all, and the nodes have {there}")
            }
            Proof::TooFewPlaces { shape, bundles, places } => {
                let asks = self.asks(shape);
                let what = if asks.1.is_sum { "packed groups" } else { "bundles" };
                write!(out, "{bundles} {what} each need at least {asks} in one piece, and there is room for {places}")
            }
            Proof::Exhausted => {
                out.write_str("the nodes have enough in all, but every arrangement was tried, and none fits")
            }
            Proof::NoDomain | Proof::Domains(_) => Ok(()),
        }
    }

    fn missed(&self, judgement: &Judgement, report: Report) {
        let (strategy, stuck) = (self.job().strategy, self.stuck(judgement));
        let devices = judgement.failure.as_ref().is_some_and(|failure| failure.devices);
        let exists = matches!(judgement.finding, Finding::Missed);
        let (name, asks) = (strategy.as_str(), self.asks(self.job().bundles[stuck]));
        let (opening, verb) = if exists { ("A placement exists, but ", "misses it") } else { ("", "fails") };
        let fate = match devices {
            true => "goes to a node that has enough in total, but not on one device",
            false => "finds no node after the ones placed before it",
        };
        let mut message = format!("{opening}{name} {verb}: bundle {stuck} ({asks}) {fate}.");
        self.count_copies(judgement, &mut message);
        let searched = if exists { "" } else { " The search for any other placement ran out of steps." };
        let ties =
            if judgement.sure { "" } else { " There are too many ties to try them all, so a retry might succeed." };
        message.extend([searched, ties]);
        let mut help = "A node hands out devices in the written order, so list the largest fractions first.";
        let mut remedy = if devices { self.scenario.reorder() } else { None };
        if remedy.is_none()
            && let Some((sibling, finds_it)) = strategy.sibling()
        {
            (remedy, help) = (self.scenario.restrategize(sibling), finds_it);
        }
        if remedy.is_none() {
            help = "Steer the bundles with label selectors or custom resources, make them alike, or add a node.";
        }
        let effect = if judgement.sure { Effect::Hangs } else { Effect::Unknown };
        report(BUNDLES, PLACEMENT_MISSED.problem(effect, message, help), remedy.as_ref());
    }

    /// The bundle at which Ray's attempt stops.
    pub(super) fn stuck(&self, judgement: &Judgement) -> usize {
        let (job, Some(failure)) = (self.job(), &judgement.failure) else { return 0 };
        for (position, &in_turn) in job.order.iter().enumerate() {
            let bundle = if failure.devices { position } else { in_turn };
            let is_stuck = match judgement.finding {
                Finding::Impossible(Proof::NoNode { shape }) if shape != job.sum => job.bundles[bundle] == shape,
                _ => failure.homes[bundle].is_none(),
            };
            if is_stuck {
                return bundle;
            }
        }
        0
    }

    /// The GPUs that stay free once no further copy fits.
    fn stranded_gpus(&self, judgement: &Judgement) -> Option<Amount> {
        let census = judgement.census.as_ref().filter(|census| census.complete)?;
        Some(census.left.amount("GPU")).filter(|&left| left >= WHOLE)
    }

    /// Adds a sentence on how many copies do fit, if some do.
    fn count_copies(&self, judgement: &Judgement, out: &mut String) {
        let (written, strand) = match judgement.census.as_ref().map_or(0, |census| census.copies) {
            0 => return,
            1 => (out.write_str(" Only one copy fits"), "strands"),
            copies => (write!(out, " Only {copies} copies fit"), "strand"),
        };
        _ = match self.stranded_gpus(judgement) {
            Some(left) => {
                write!(out, " and {strand} {}{}", Worded("GPU", quantity(left)), if left > WHOLE { "s" } else { "" })
            }
            None => written,
        };
        out.push('.');
    }

    /// Speaks up when the copies asked for are all that fit, because GPU nodes went to other bundles.
    fn no_room_to_grow(&self, judgement: &Judgement, report: Report) {
        let is_full = judgement.census.as_ref().is_some_and(|census| census.copies == self.scenario.last().copies);
        if is_full && self.crowds_out_gpus(judgement).is_some() {
            let mut message = "Bundles that need no GPU fill a GPU node.".to_owned();
            self.count_copies(judgement, &mut message);
            let help = "To run more, keep those bundles off the GPU nodes with a label selector or a custom resource.";
            report(BUNDLES, GPUS_STRANDED.problem(Effect::None, message, help), None);
        }
    }

    /// Whether there are GPUs for another copy, and the last copy has a bundle without any beside its largest.
    fn crowds_out_gpus(&self, judgement: &Judgement) -> Option<()> {
        let (job, column, homes) = (self.job(), self.model().columns.get("GPU")?, &judgement.placed.last()?.1);
        let gpus = |shape: usize| self.model().shapes[shape].ask(column);
        self.stranded_gpus(judgement).filter(|&left| gpus(job.sum) > 0 && left >= gpus(job.sum))?;
        let beside = |bundle: usize| gpus(job.bundles[bundle]) == 0 && homes[bundle] == homes[job.order[0]];
        (0..homes.len()).any(beside).then_some(())
    }
}
