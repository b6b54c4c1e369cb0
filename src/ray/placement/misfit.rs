//! Says why no node takes a bundle.

use super::Case;
use super::explain::{About, Report};
use super::model::Amount;
use super::modelling::PLENTY;
use super::proof::places;
use super::rules::{LABELS_UNMATCHED, NO_NODE_FITS, RESOURCE_ABSENT};
use crate::ray::NodeGroup;
use crate::report::wording::Named;
use crate::report::{Effect, Problem};
use std::fmt::Write;

/// How many unlike bundles that fit no node are looked into.
const MOST_MISFITS: usize = 20;
/// Comparisons of a bundle with a node type, in looking for them.
const MISFIT_STEPS: usize = 2_000_000;

impl Case<'_> {
    /// One problem for each cause that keeps a bundle off every node. `known` is one such bundle.
    pub(super) fn misfits(&self, known: usize, call: Option<&str>, report: Report) {
        let (model, job) = (self.model(), self.job());
        let (mut judged, mut found) = (vec![false; model.shapes.len()], 0);
        let mut blamed = vec![false; model.devices.len() + self.modeller.selectors.len()];
        let tried = job.bundles.len().min(MISFIT_STEPS / (1 + model.types.len()));
        for position in 0..=tried {
            let bundle = if position == tried { known } else { position };
            let (index, shape) = (job.bundles[bundle], &model.shapes[job.bundles[bundle]]);
            if found == MOST_MISFITS
                || std::mem::replace(&mut judged[index], true)
                || model.types.iter().any(|node_type| node_type.count > 0 && places(model, node_type, shape) > 0)
            {
                continue;
            }
            found += 1;
            let absent = shape.asks.iter().find(|ask| self.most(ask.0, 0).unwrap_or(0) == 0).map(|ask| ask.0);
            let unmatched =
                !model.types.iter().any(|node_type| node_type.count > 0 && node_type.matches[shape.selector]);
            // Columns and selectors are counted in one list, so that each is blamed once.
            let cause = absent.or(unmatched.then_some(model.devices.len() + shape.selector));
            if cause.is_some_and(|cause| std::mem::replace(&mut blamed[cause], true)) {
                continue;
            }
            let (mut message, mut split) = (String::new(), None);
            _ = if let Some(call) = call { write!(message, "The {call}") } else { write!(message, "Bundle {bundle}") };
            let (about, rule, help) = if let Some(column) = absent {
                let name = model.columns.resolve(column);
                _ = write!(message, " asks for {}, which no node has.", Named(name));
                (About::Bundle(bundle, Some(name)), RESOURCE_ABSENT.id, self.instead_of(name))
            } else if unmatched {
                _ = message.write_str(" has a label selector that no node matches.");
                (About::Selector(bundle), LABELS_UNMATCHED.id, "Change the selector, or label a node.".into())
            } else {
                _ = write!(message, " asks for {}, but ", self.asks(index));
                let limit = self.shortfall(index, &mut message);
                _ = write!(message, ", and {} cannot span nodes.", call.map_or("a bundle", |_| "it"));
                if call.is_none() {
                    split = self.scenario.split(bundle);
                }
                let help = match &split {
                    Some((_, pieces)) => format!("Split it: {pieces} would fit."),
                    None => "Ask for no more than one node has, or add a larger node.".into(),
                };
                (About::Bundle(bundle, limit), NO_NODE_FITS.id, help)
            };
            report(about, Problem::new(rule, Effect::Hangs, message, help), split.as_ref().map(|split| &split.0));
        }
    }

    /// Writes what the nodes lack for a shape, and gives the resource at fault if there is one.
    pub(super) fn shortfall(&self, shape: usize, out: &mut String) -> Option<&str> {
        let (model, shape) = (self.model(), &self.model().shapes[shape]);
        let (mut short, mut ample) = (None, None);
        for &(column, ask) in &shape.asks {
            match self.most(column, shape.selector) {
                Some(most) if most < ask => short = short.or(Some((column, most))),
                Some(most) if most < PLENTY => ample = ample.or(Some(column)),
                _ => {}
            }
        }
        *out += if shape.selector == 0 { "no node has " } else { "no node with the labels asked for has " };
        let Some((column, most)) = short else {
            *out += "all of that at once";
            return None;
        };
        let name = model.columns.resolve(column);
        _ = write!(out, "more than {}", model.worded(column, most));
        if let Some(ample) = ample {
            _ = write!(out, " ({} is the limit, not {})", Named(name), Named(model.columns.resolve(ample)));
        }
        Some(name)
    }

    /// The most of a column on one node, if any node matches the selector.
    fn most(&self, column: usize, selector: usize) -> Option<Amount> {
        let mut most = None;
        for node_type in &self.model().types {
            if node_type.count > 0 && node_type.matches[selector] {
                most = most.max(Some(node_type.total[column]));
            }
        }
        most
    }

    /// Help that lists what the nodes do have: their addresses for an address, and otherwise all else.
    fn instead_of(&self, absent: &str) -> String {
        let names = NodeGroup::list(self.scenario.nodes, absent.starts_with("node:"), "and");
        let mut help = "Remove it, or add a node that has it.".to_owned();
        if !names.is_empty() {
            _ = write!(help, " The nodes have {names}.");
        }
        help
    }
}
