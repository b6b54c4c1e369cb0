//! Requests in Python: `placement_group`, `ScalingConfig`, `.options`, `@ray.remote` and Serve's decorator.

mod company;
mod finding;
pub mod group;
pub mod options;
mod train;

pub use finding::find;

use super::draft::Draft;
use super::editing::Form;
use super::{llm, notices, serve};
use crate::syntax::python::Evaluator;
use crate::syntax::tree::{Data, Entries, Item, Shape, overriding};
use crate::syntax::words::{is_among, nth_word};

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

pub fn make(site: &Callsite, evaluator: &mut Evaluator, draft: &mut Draft) -> Option<Item> {
    let call = evaluator.as_of(site.name).arguments("", site.name);
    let decorator = site.decorator.map(|name| evaluator.arguments("", name));
    if let Some(fault) = evaluator.fault {
        return fault.report(draft.reading);
    }
    if call.is_unknown() {
        return Some(call);
    }
    let mut inherited = Entries::default();
    inherited.add_all(draft.known(decorator.as_ref()).map_or(&[], Item::children));
    match site.callee {
        Callee::Group | Callee::Factory => {
            (draft.fields, draft.form) = (group::fields(&call, site.callee == Callee::Factory, draft), Form::Group);
        }
        Callee::Train => train::make(&call, draft),
        Callee::Llm => return llm::group(&call, draft),
        Callee::Deployment => {
            inherited.add_all(call.children());
            return serve::group(&Data::container(Shape::Call(""), overriding(&inherited.0)).at(call.site()), draft);
        }
        Callee::Remote | Callee::Options | Callee::Method => options::make(site, &call, inherited, draft),
    }
    draft.finish(&call)
}

/// A call's arguments under the names of its `parameters`. Those that it does not take are reported.
fn by_parameter(call: &Item, parameters: &'static str, draft: &mut Draft) -> Item {
    let mut named = Entries::default();
    for (position, argument) in call.children().iter().enumerate() {
        let key = argument.key();
        let name =
            if key.is_empty() { nth_word(parameters, position) } else { is_among(key, parameters).then_some(key) };
        match name.or_else(|| draft.unknown_keyword(argument, call, &notices::UNKNOWN_KEYWORD, parameters)) {
            Some(name) if named.get(name).is_some() => draft.report(&notices::GIVEN_TWICE, Some(argument), name),
            Some(name) => named.put(name, argument),
            None => {}
        }
    }
    named.map(call.span())
}
