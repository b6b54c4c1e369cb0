//! Finds the requests in Python, and works out their arguments.

mod company;
mod finding;

use super::calls::{Call, Callee};
use crate::syntax::python::{self, Evaluator, Fault};
use crate::syntax::tree::Item;
use crate::tape::Span;

/// The calls whose arguments are looked into.
const KEPT_CALLS: &[&str] = &[
    "placement_group",
    "PlacementGroupSchedulingStrategy",
    "NodeAffinitySchedulingStrategy",
    "NodeLabelSchedulingStrategy",
    "AutoscalingConfig",
    "GangSchedulingConfig",
];
/// How many statements from the end of a script a bare list or dict is looked for.
const LAST_STATEMENTS: usize = 8;

/// Each call that cannot be read costs a fresh start on the others.
const MOST_ERRORS: usize = 4;

pub struct Script {
    /// In the order in which they are written.
    pub calls: Vec<Found>,
    /// The list or dict that a script with no calls comes to.
    pub last_value: Option<Item>,
    /// What kept a call, or that value, from being read.
    pub error: Option<Fault>,
}

pub struct Found {
    pub span: Span,
    pub callee: Callee,
    /// `None` if the script's error keeps it from being read.
    pub call: Option<Call>,
    /// The same for groups that exist at once.
    pub together: Option<usize>,
}

#[derive(Clone, Copy)]
struct Callsite {
    callee: Callee,
    /// The token of the function's name.
    name: usize,
    /// The same for the decorator whose options these override.
    decorator: Option<usize>,
    /// Whether it makes an actor, if the script tells.
    is_actor: Option<bool>,
}

pub fn read(text: &str, span: Span) -> Script {
    let script = python::Script::new(text, span);
    let sites = finding::find(&script);
    if sites.is_empty() {
        let mut evaluator = Evaluator::new(&script, &["NodeState"]);
        let last_value = last_value(&script, &mut evaluator);
        return Script { calls: Vec::new(), last_value, error: evaluator.fault };
    }
    let mut evaluator = Evaluator::new(&script, KEPT_CALLS);
    let mut errors = Vec::new();
    let found = sites.iter().zip(company::sets(&script, &sites)).map(|(site, together)| {
        let arguments = evaluator.as_of(site.name).arguments("", site.name);
        let inherited = Vec::from_iter(site.decorator.map(|name| evaluator.arguments("", name)));
        let call = Call { callee: site.callee, arguments, inherited, is_actor: site.is_actor };
        let span = script.tokens.span(script.tokens.call(site.name));
        let call = evaluator.fault.is_none().then_some(call);
        if call.is_none() && errors.len() < MOST_ERRORS {
            errors.extend(std::mem::replace(&mut evaluator, Evaluator::new(&script, KEPT_CALLS)).fault);
        }
        Found { span, callee: site.callee, call, together }
    });
    Script { calls: found.collect(), last_value: None, error: errors.first().copied() }
}

fn last_value(script: &python::Script, evaluator: &mut Evaluator) -> Option<Item> {
    let mut end = script.tokens.all().end;
    for _ in 0..LAST_STATEMENTS {
        let statement = script.statement_before(end);
        end = statement.start;
        let expression = script.expression(statement);
        let is_name = (expression.len() == 1 && script.tokens.is_variable(expression.start))
            || script.tokens.is(expression.start + 1, "* +");
        if !expression.is_empty() && (is_name || script.tokens.is(expression.start, "[ { dict")) {
            let value = evaluator.as_of(usize::MAX).evaluate(expression);
            if value.shape().is_some() || (value.is_unknown() && !is_name) {
                return Some(value.entered(Span::default(), value.span()));
            }
        }
    }
    None
}
