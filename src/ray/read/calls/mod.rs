//! The record that a Python call asks for, given its arguments.

mod group;
pub mod options;
mod train;

use super::draft::{Draft, Form, entries_of, used_elsewhere};
use super::keys::{REFUSED_BY_CALL, meant};
use super::rules::KEYWORD;
use super::serve;
use crate::report::Effect;
use crate::syntax::tree::{Entries, Item};

#[derive(Clone, Copy, PartialEq)]
pub enum Callee {
    /// `placement_group(...)`.
    Group,
    /// Tune's `PlacementGroupFactory(...)`.
    Factory,
    /// `ScalingConfig(...)`.
    Train,
    /// `LLMConfig(...)`.
    Llm,
    /// `@serve.deployment(...)`, or `.options(...)` of a deployment.
    Deployment,
    /// `@ray.remote(...)`.
    Remote,
    /// `.options(...)` of a task or actor.
    Options,
    /// `.options(...)` of an actor's method.
    Method,
}

impl Callee {
    /// Whether its record is a placement group, and not a call's options.
    pub fn makes_group(self) -> bool {
        !matches!(self, Self::Remote | Self::Options | Self::Method)
    }

    pub fn is_deployment(self) -> bool {
        matches!(self, Self::Deployment | Self::Llm)
    }
}

#[derive(Clone)]
pub struct Call {
    pub callee: Callee,
    /// Positional ones have no key.
    pub arguments: Item,
    /// The arguments that these override: those of the decorator, then those of each earlier `.options`.
    pub inherited: Vec<Item>,
    /// Whether it makes an actor, if the script tells.
    pub is_actor: Option<bool>,
}

pub(super) fn record(call: &Call, draft: &mut Draft) -> Option<Item> {
    let arguments = &call.arguments;
    if arguments.is_unknown() {
        return Some(arguments.clone());
    }
    for layer in &call.inherited {
        draft.known(Some(layer));
    }
    match call.callee {
        Callee::Group | Callee::Factory => {
            draft.fields = group::fields(arguments, call.callee == Callee::Factory, draft);
            draft.form = Form::Group;
        }
        Callee::Train => train::fill(arguments, draft),
        Callee::Llm => return serve::llm::record(arguments, None, draft),
        Callee::Deployment => return serve::deployment::of_call(&call.inherited, arguments, draft),
        Callee::Remote | Callee::Options | Callee::Method => {
            // Other calls inherit the same text.
            let inherited = call.inherited.iter().flat_map(Item::children).map(used_elsewhere);
            options::fill(call, Entries(inherited.collect()), draft);
        }
    }
    draft.finish(arguments)
}

/// A call's arguments under the names of its `parameters`. Those that it does not take are reported.
fn by_parameter(call: &Item, parameters: &[&'static str], draft: &mut Draft) -> Item {
    let mut named = Entries::default();
    for (position, argument) in entries_of(call).enumerate() {
        let name = match argument.key() {
            "" => parameters.get(position).copied(),
            key => parameters.iter().copied().find(|&parameter| parameter == key),
        };
        let name = name.or_else(|| {
            let meant = meant(&argument, call, parameters.iter().copied());
            draft.report_stray(&argument, call, meant, REFUSED_BY_CALL);
            meant
        });
        match name {
            Some(name) if named.get(name).is_some() => {
                let message = format!("{name} is given twice.");
                draft.report(&argument, KEYWORD.problem(Effect::Rejects, message, "Remove one of the two."));
            }
            Some(name) => named.put(name, &argument),
            None => {}
        }
    }
    named.map(call.span())
}
