//! Requests in Python: `placement_group`, `ScalingConfig`, `.options`, `@ray.remote` and Serve's decorator.

mod finding;
pub mod group;
pub mod options;
mod train;

pub use finding::find;

use super::request::{Making, known};
use super::{llm, rules, serve};
use crate::report::Effect;
use crate::syntax::python::{Evaluator, is_among};
use crate::syntax::tree::{Data, Entries, Item, Shape, overriding};
use crate::syntax::{Reading, Site};

/// The calls whose arguments are looked into.
pub const KEPT_CALLS: &[&str] = &[
    "placement_group",
    "PlacementGroupSchedulingStrategy",
    "NodeAffinitySchedulingStrategy",
    "NodeLabelSchedulingStrategy",
    "AutoscalingConfig",
    "GangSchedulingConfig",
];

#[derive(Clone, Copy, PartialEq)]
pub enum Callee {
    Group,
    Factory,
    Train,
    Llm,
    Deployment,
    /// `@ray.remote(...)`.
    Remote,
    /// `.options(...)` of a task or actor.
    Options,
    /// `.options(...)` of an actor's method.
    Method,
}

#[derive(Clone, Copy)]
pub struct Callsite {
    pub callee: Callee,
    /// The token of the function's name.
    pub name: usize,
    /// The same for the decorator whose options these override.
    pub decorator: Option<usize>,
    /// Whether it makes an actor, if the script tells.
    pub is_actor: Option<bool>,
}

pub fn make(site: &Callsite, evaluator: &mut Evaluator, reading: &mut Reading) -> Making {
    let call = evaluator.as_of(site.name).arguments("", site.name);
    let decorator = site.decorator.map(|name| evaluator.arguments("", name));
    if let Some(fault) = evaluator.fault {
        return Err(fault.report(reading));
    }
    known(Some(&call))?;
    let inherited = known(decorator.as_ref())?.map_or(&[][..], Item::children);
    match site.callee {
        Callee::Group | Callee::Factory => Ok(group::make(&call, site.callee == Callee::Factory, reading)),
        Callee::Train => train::make(&call, reading),
        Callee::Llm => llm::group(&call, reading),
        Callee::Deployment => {
            let all = overriding(&[inherited, call.children()].concat());
            serve::group(&Data::container(Shape::Call(""), all).at(call.site()), reading)
        }
        Callee::Remote | Callee::Options | Callee::Method => Ok(options::make(site, &call, inherited, reading)),
    }
}

/// A call's arguments under the names of its `parameters`. Those that it does not take are reported.
fn by_parameter(call: &Item, function: &str, parameters: &'static str, reading: &mut Reading) -> Item {
    let (mut named, mut positions) = (Entries::default(), parameters.split(' '));
    for argument in call.children() {
        let key = argument.key();
        let name = if key.is_empty() { positions.next() } else { is_among(key, parameters).then_some(key) };
        match name.or_else(|| rules::unknown_keyword(argument, call, function, parameters, Effect::Rejects, reading)) {
            Some(name) if named.get(name).is_some() => {
                let problem = rules::KEYWORD.problem(
                    Effect::Rejects,
                    [name, " is given twice."].concat(),
                    "Remove one of the two.",
                );
                rules::report(argument, problem, reading);
            }
            Some(name) => named.put(name, argument),
            None => {}
        }
    }
    named.at(Site { computed: false, ..call.site() })
}
