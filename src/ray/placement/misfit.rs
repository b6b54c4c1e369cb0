//! Says why no node takes a shape.

use super::complaint::{About, Complaint};
use super::explain::Explainer;
use super::model::{Amount, NodeType, Shape};
use super::modelling::PLENTY;
use super::rules::{LABELS_UNMATCHED, NO_NODE_FITS, RESOURCE_ABSENT};
use crate::report::wording::{listing, named, quoted};
use crate::report::{Effect, Problem};
use crate::support::{Interner, closest};

/// What keeps a shape off every node.
pub enum Misfit {
    Labels,
    /// A column that no node has, and so not the ones that its selector allows either.
    Absent(usize),
    /// The end of a sentence that begins with what is asked for, and the column at fault if there is just one.
    Size(String, Option<usize>),
}

impl Explainer<'_> {
    /// `within` limits the nodes to those in question.
    pub fn misfit(&self, shape: &Shape, within: &dyn Fn(&NodeType) -> bool) -> Misfit {
        let present =
            || self.model.types.iter().zip(self.scenario.nodes).enumerate().filter(|(_, (_, node))| node.count > 0);
        let absent = |ask: &&(usize, Amount)| present().all(|(_, (node_type, _))| node_type.total[ask.0] == 0);
        if let Some(&(column, _)) = shape.asks.iter().find(absent) {
            return Misfit::Absent(column);
        }
        let allowed = || present().filter(|(_, (node_type, _))| node_type.matches[shape.selector] && within(node_type));
        let shortfalls = |node_type: &NodeType| shape.asks.iter().filter(|ask| ask.1 > node_type.total[ask.0]).count();
        let Some((entry, (nearest, node))) = allowed().min_by_key(|(_, (node_type, _))| shortfalls(node_type)) else {
            return Misfit::Labels;
        };
        let most = |column: usize| allowed().map(|(_, (node_type, _))| node_type.total[column]).max().unwrap_or(0);
        let over: Vec<_> =
            shape.asks.iter().filter(|ask| ask.1 > most(ask.0)).map(|ask| (ask.0, most(ask.0))).collect();
        let which = if shape.selector == 0 { "node" } else { "node with those labels" };
        if over.is_empty() {
            let short = shape.asks.iter().filter(|ask| ask.1 > nearest.total[ask.0]);
            let has = self.amounts(&short.map(|ask| (ask.0, nearest.total[ask.0])).collect::<Vec<_>>());
            let nearest = node.title(entry);
            return Misfit::Size(
                format!("no {which} has all of that at once: the nearest, {nearest}, has {has}"),
                None,
            );
        }
        let mut reason = format!("no {which} has more than {}", self.amounts(&over));
        if let [(column, _)] = over[..] {
            let fine = shape.asks.iter().filter(|ask| ask.0 != column && most(ask.0) < PLENTY);
            let fine: Vec<_> = fine.map(|ask| self.name(ask.0)).collect();
            if !fine.is_empty() {
                reason += &format!(" ({} is the limit, not {})", self.name(column), listing(&fine, "or"));
            }
            return Misfit::Size(reason, Some(column));
        }
        Misfit::Size(reason, None)
    }

    /// The complaint about a bundle, or a call, that fits no node.
    pub fn no_node(&self, bundle: usize, misfit: Misfit) -> Complaint {
        let shape = &self.model.shapes[self.job.bundles[bundle]];
        let subject = self.call.map_or_else(|| format!("Bundle {bundle}"), |call| format!("The {call}"));
        let resource =
            |column, meant| About::Resource { bundle, name: self.model.columns.resolve(column).into(), meant };
        match misfit {
            Misfit::Labels => About::Selector(bundle).complaint(self.unmatched(&subject, shape)),
            Misfit::Absent(column) => {
                let name = self.model.columns.resolve(column);
                let mut names = Interner::default();
                let all =
                    self.scenario.nodes.iter().filter(|node| node.count > 0).flat_map(|node| node.resources.iter());
                all.for_each(|(name, _)| _ = names.intern(name));
                let family = name.split_once(':').map(|parts| parts.0);
                let kin: Vec<_> =
                    names.iter().filter(|other| other.split_once(':').map(|parts| parts.0) == family).collect();
                // A100 and A10G, or two addresses, are no slips for one another.
                let meant = closest(name, &kin).map(|index| kin[index]);
                let meant =
                    meant.filter(|meant| *meant != name && (family.is_none() || meant.eq_ignore_ascii_case(name)));
                let help = match meant {
                    Some(meant) => format!("Did you mean {}?", named(meant)),
                    None if kin.is_empty() => "Remove it, or add a node that has it.".to_owned(),
                    None => format!("Remove it, or add a node that has it. The nodes have {}.", self.names(&kin)),
                };
                let message = format!("{subject} asks for {}, which no node has.", named(name));
                resource(column, meant.map(str::to_owned)).complaint(RESOURCE_ABSENT.problem(
                    Effect::Hangs,
                    message,
                    help,
                ))
            }
            Misfit::Size(reason, column) => {
                let (asked, what) = (self.amounts(&shape.asks), self.call.map_or("bundle", |_| "call"));
                let message = format!("{subject} asks for {asked}, but {reason}, and a {what} cannot span nodes.");
                let split = self.call.is_none().then(|| self.remedies.split(bundle)).flatten();
                let help = match &split {
                    Some((_, pieces)) => format!("Split it: {pieces} would fit."),
                    None => "Ask for no more than one node has, or add a larger node.".to_owned(),
                };
                Complaint {
                    about: column.map_or(About::Bundle(bundle), |column| resource(column, None)),
                    problem: NO_NODE_FITS.problem(Effect::Hangs, message, help),
                    remedies: split.into_iter().map(|split| split.0).collect(),
                }
            }
        }
    }

    fn unmatched(&self, subject: &str, shape: &Shape) -> Problem {
        let requirements = &self.assessment.modeller.selectors[shape.selector];
        let wanted: Vec<_> =
            requirements.iter().map(|(key, value)| format!("{} = {}", named(key), quoted(value))).collect();
        let mut there = Interner::default();
        for node in self.scenario.nodes {
            for (key, value) in node.labels.iter().filter(|label| requirements.iter().any(|wanted| wanted.0 == label.0))
            {
                there.intern(&format!("{} = {}", named(key), quoted(value)));
            }
        }
        let there: Vec<_> = there.iter().collect();
        let help = match there.is_empty() {
            true => "No node has such a label at all. Label a node, or remove the selector.".to_owned(),
            false => format!("Change the selector, or label a node. The nodes have {}.", listing(&there, "and")),
        };
        let message = format!("{subject} selects {}, which no node matches.", listing(&wanted, "and"));
        LABELS_UNMATCHED.problem(Effect::Hangs, message, help)
    }

    fn names(&self, names: &[&str]) -> String {
        listing(&names.iter().map(|name| named(name)).collect::<Vec<_>>(), "and")
    }
}
