//! Says why no node takes a bundle.

use super::builder::PLENTY;
use super::model::NodeType;
use super::rules::{LABELS_UNMATCHED, NO_NODE_FITS, RESOURCE_ABSENT};
use super::trials::Trials;
use super::{About, Case, Explanation};
use crate::ray::model::nodes::{ACCELERATOR, ACCELERATOR_LABEL, addresses, resource_names};
use crate::ray::model::quantity::Amount;
use crate::report::Effect;
use crate::report::wording::{Named, listing};
use rustc_hash::FxHashSet;

/// How many unlike bundles that fit no node are looked into.
const MOST_MISFITS: usize = 20;
/// Comparisons of a bundle with a node type, in looking for them.
const MISFIT_STEPS: usize = 2_000_000;

/// What keeps a shape off every node.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Cause {
    Absent { column: usize },
    Unmatched { selector: usize },
    TooLarge { shape: usize },
}

/// What the nodes lack for a shape.
pub struct Shortfall<'a> {
    pub words: String,
    /// The resource at fault, if there is one.
    resource: Option<&'a str>,
}

impl Case<'_> {
    /// One problem for each cause that keeps a bundle off every node. `known` is one such bundle.
    pub(super) fn misfits(&self, known: usize, call: Option<&str>) -> Vec<Explanation<'_>> {
        let bundles = &self.group().bundles;
        let tried = bundles.len().min(MISFIT_STEPS / (1 + self.model().types.len()));
        let (mut shapes, mut causes) = (FxHashSet::default(), FxHashSet::default());
        (0..tried)
            .chain([known])
            .filter(|&bundle| shapes.insert(bundles[bundle]))
            .filter_map(|bundle| Some((bundle, self.cause(bundles[bundle])?)))
            .take(MOST_MISFITS)
            .filter(|&(_, cause)| causes.insert(cause))
            .map(|(bundle, cause)| self.misfit(bundle, cause, call))
            .collect()
    }

    fn node_types(&self) -> impl Iterator<Item = &NodeType> {
        self.model().types.iter().filter(|node_type| node_type.count > 0)
    }

    /// The most of a column on one node, if any node matches the selector.
    fn most(&self, column: usize, selector: usize) -> Option<Amount> {
        self.node_types().filter(|node_type| node_type.matches[selector]).map(|node_type| node_type.total[column]).max()
    }

    fn cause(&self, index: usize) -> Option<Cause> {
        let shape = &self.model().shapes[index];
        if self.node_types().any(|node_type| node_type.takes(shape)) {
            None
        } else if let Some(&(column, _)) = shape.asks.iter().find(|ask| self.most(ask.0, 0).unwrap_or(0) == 0) {
            Some(Cause::Absent { column })
        } else if self.node_types().any(|node_type| node_type.matches[shape.selector]) {
            Some(Cause::TooLarge { shape: index })
        } else {
            Some(Cause::Unmatched { selector: shape.selector })
        }
    }

    fn misfit(&self, bundle: usize, cause: Cause, call: Option<&str>) -> Explanation<'_> {
        let subject = call.map_or_else(|| format!("Bundle {bundle}"), |call| format!("The {call}"));
        match cause {
            Cause::Absent { column } => {
                let name = &self.model().columns[column];
                let message = format!("{subject} asks for {}, which no node has.", Named(name));
                let problem = RESOURCE_ABSENT.problem(Effect::Hangs, message, self.instead_of(name));
                Explanation { about: About::Bundle(bundle, Some(name)), problem, remedy: None }
            }
            Cause::Unmatched { .. } => {
                let message = format!("{subject} has a label selector that no node matches.");
                let problem = LABELS_UNMATCHED.problem(Effect::Hangs, message, "Change the selector, or label a node.");
                Explanation { about: About::Selector(bundle), problem, remedy: None }
            }
            Cause::TooLarge { shape } => {
                let (asks, Shortfall { words, resource }) = (self.model().asks(shape), self.shortfall(shape));
                let it = if call.is_some() { "it" } else { "a bundle" };
                let message = format!("{subject} asks for {asks}, but {words}, and {it} cannot span nodes.");
                let split = if call.is_none() { Trials::new(&self.scenario).split(bundle) } else { None };
                let (remedy, help) = match split {
                    Some((remedy, pieces)) => (Some(remedy), format!("Split it: {pieces} would fit.")),
                    None => (None, "Ask for no more than one node has, or add a larger node.".into()),
                };
                let problem = NO_NODE_FITS.problem(Effect::Hangs, message, help);
                Explanation { about: About::Bundle(bundle, resource), problem, remedy }
            }
        }
    }

    pub(super) fn shortfall(&self, shape: usize) -> Shortfall<'_> {
        let (model, shape) = (self.model(), &self.model().shapes[shape]);
        let no_node = if shape.selector == 0 { "no node" } else { "no node with the labels asked for" };
        let limits =
            || shape.asks.iter().filter_map(|&(column, ask)| Some((column, ask, self.most(column, shape.selector)?)));
        let Some((short, _, most)) = limits().find(|&(_, ask, most)| most < ask) else {
            return Shortfall { words: format!("{no_node} has all of that at once"), resource: None };
        };
        let name = &model.columns[short];
        let contrast = match limits().find(|&(_, ask, most)| (ask..PLENTY).contains(&most)) {
            Some((ample, ..)) => format!(" ({} is the limit, not {})", Named(name), Named(&model.columns[ample])),
            None => String::new(),
        };
        Shortfall {
            words: format!("{no_node} has more than {}{contrast}", model.worded(short, most)),
            resource: Some(name),
        }
    }

    /// Help that lists what the nodes do have: their addresses for an address, and otherwise all else.
    fn instead_of(&self, absent: &str) -> String {
        let is_labelled =
            |kind| self.scenario.nodes.iter().any(|node| node.labels.get(ACCELERATOR_LABEL) == Some(kind));
        if absent.strip_prefix(ACCELERATOR).is_some_and(is_labelled) {
            let name = Named(absent);
            return format!(
                "A label makes no resource, so declare {name}: 1 among the resources of the nodes with that label."
            );
        }
        let help = "Remove it, or add a node that has it.";
        let names = if absent.starts_with("node:") {
            listing(addresses(self.scenario.nodes), "and")
        } else {
            listing(resource_names(self.scenario.nodes), "and")
        };
        if names.is_empty() { help.into() } else { format!("{help} The nodes have {names}.") }
    }
}
