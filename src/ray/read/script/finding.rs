//! Finds the requests among a script's tokens, without working out any value.

use super::{Callee, Callsite};
use crate::ray::read::calls::options::{is_only_for_actors, is_option};
use crate::syntax::python::{Kind, Meaning, Script};
use crate::syntax::words::is_among;

const SERVE_PLACEMENT: &str =
    "ray_actor_options placement_group_bundles placement_group_strategy gang_scheduling_config";
const SERVE_OTHER: &str = "num_replicas autoscaling_config user_config max_ongoing_requests max_replicas_per_node \
    route_prefix stream method_name multiplexed_model_id _init_args";
/// What `.options` of an actor's method takes. None of it asks for a resource.
const METHOD_OPTIONS: &str = "name num_returns max_task_retries retry_exceptions concurrency_group enable_task_events \
    tensor_transport _labels _generator_backpressure_num_objects _num_objects_per_yield";
const MOST_ALIASES: usize = 8;
const MOST_DECORATORS: usize = 8;
/// How far a call is looked through, not counting what is in inner brackets.
const MOST_TOKENS: usize = 256;

/// What the script says of the thing that `.options` is called on.
#[derive(Default)]
struct Subject {
    /// The token of its `remote` or `deployment`.
    decorator: Option<usize>,
    is_class: Option<bool>,
}

pub(super) fn find(script: &Script) -> Vec<Callsite> {
    let (tokens, mut sites) = (&script.tokens, Vec::new());
    let mut replaced = vec![false; tokens.all().end];
    // A bare `@ray.remote` says little, so it counts only where there is nothing else.
    for is_last_resort in [false, true] {
        // Backwards, since a deployment that is given `.options` runs with those and not as it was decorated.
        for name in tokens.all().rev().filter(|&name| tokens.kind(name) == Kind::Name) {
            let is_call = tokens.is(name + 1, "(") && !tokens.follows(name, "def class");
            let is_wanted = match is_last_resort {
                false => is_call || (tokens.is(name, "deployment") && tokens.follows(name.wrapping_sub(2), "@")),
                true => !is_call && tokens.is(name, "remote"),
            };
            if is_wanted
                && replaced.get(name) == Some(&false)
                && let Some(site) = callsite(script, name, is_call)
            {
                if let (Callee::Deployment, Some(decorator)) = (site.callee, site.decorator)
                    && let Some(is_replaced) = replaced.get_mut(decorator)
                {
                    *is_replaced = true;
                }
                sites.push(site);
            }
        }
        if !sites.is_empty() {
            break;
        }
    }
    sites.reverse();
    sites
}

fn callsite(script: &Script, name: usize, is_call: bool) -> Option<Callsite> {
    let tokens = &script.tokens;
    let site = |callee| Some(Callsite { callee, name, decorator: None, is_actor: None });
    let qualifier = if tokens.follows(name, ".") { script.original(name.wrapping_sub(2)) } else { "" };
    match script.original(name) {
        "placement_group" if is_among(qualifier, " util placement_group") => site(Callee::Group),
        "PlacementGroupFactory" => site(Callee::Factory),
        "ScalingConfig" => site(Callee::Train),
        "LLMConfig" if has_keyword(script, name, &|key| is_among(key, "model_loading_config engine_kwargs")) => {
            site(Callee::Llm)
        }
        "deployment" if qualifier == "serve" || has_keyword(script, name, &|key| is_among(key, SERVE_PLACEMENT)) => {
            site(Callee::Deployment)
        }
        "remote" if is_among(qualifier, " ray") => {
            let is_decorator = tokens.follows(tokens.dotted_start(name), "@");
            let has_options = is_call && (tokens.is(name + 2, "**") || !tokens.keyword(name + 2).is_empty());
            let after = tokens.call(name).end;
            let is_class =
                if is_decorator { decorates_class(script, name) } else { subject(script, after + 1, 0).is_class };
            let is_applied = tokens.is(after, "(");
            let is_actor = is_class
                .filter(|_| is_decorator || is_applied)
                .or_else(|| seems_actor(script, name, if is_applied { tokens.partner(after) - 1 } else { name }));
            (is_decorator || has_options).then_some(Callsite { is_actor, ..site(Callee::Remote)? })
        }
        "options" if tokens.follows(name, ".") => options(script, name),
        _ => None,
    }
    // A function of the script's own may have the same name.
    .filter(|_| script.binding(name).is_none_or(|found| found.meaning != Meaning::Defined))
}

fn has_keyword(script: &Script, name: usize, wanted: &dyn Fn(&str) -> bool) -> bool {
    let tokens = &script.tokens;
    let (mut at, end) = (name + 2, tokens.partner(name + 1));
    for _ in 0..MOST_TOKENS {
        if at >= end || (tokens.is(at + 1, "=") && wanted(tokens.word(at))) {
            return at < end;
        }
        at = tokens.after(at);
    }
    false
}

/// Many libraries have a method of this name, so it takes some sign of Ray.
fn options(script: &Script, name: usize) -> Option<Callsite> {
    let (tokens, receiver) = (&script.tokens, name.wrapping_sub(2));
    let has = |words| has_keyword(script, name, &|key| is_among(key, words));
    let Subject { decorator, is_class } = subject(script, receiver, 0);
    let site = |callee, is_actor| Some(Callsite { callee, name, decorator, is_actor });
    let is_deployment = decorator.is_some_and(|decorator| script.original(decorator) == "deployment");
    if is_deployment || has(SERVE_PLACEMENT) {
        return site(Callee::Deployment, None);
    }
    let is_alone = script.statement(name) == tokens.all();
    let is_positional =
        tokens.keyword(name + 2).is_empty() && !tokens.is(name + 2, ") ** (") && tokens.partner(name + 1) > name + 1;
    if is_positional || (decorator.is_none() && has(SERVE_OTHER)) {
        return None;
    }
    if !tokens.is_variable(receiver)
        && decorator.is_none()
        && !has_keyword(script, name, &|key| !is_among(key, METHOD_OPTIONS))
    {
        return site(Callee::Method, Some(true)).filter(|_| is_alone && has("concurrency_group"));
    }
    let end = tokens.after(name + 1);
    let is_submitted = tokens.is(end, ".") && tokens.is(end + 1, "remote");
    if !(is_alone || is_submitted || decorator.is_some() || has_keyword(script, name, &is_option)) {
        return None;
    }
    site(Callee::Options, is_class.or_else(|| seems_actor(script, name, receiver)))
}

/// Without its definition, a class is told by its name, or in a longer script by the options that it is given.
fn seems_actor(script: &Script, call: usize, subject: usize) -> Option<bool> {
    let is_capitalised =
        script.tokens.word(subject).bytes().find(|&byte| byte != b'_').is_some_and(|first| first.is_ascii_uppercase());
    let is_in_script = script.statement(call) != script.tokens.all();
    (is_capitalised || (is_in_script && has_keyword(script, call, &is_only_for_actors))).then_some(true)
}

/// Follows the expression that ends at `last` back to a definition.
fn subject(script: &Script, last: usize, aliases: usize) -> Subject {
    let tokens = &script.tokens;
    if aliases > MOST_ALIASES {
        return Subject::default();
    }
    if tokens.is(last, ")") {
        // `ray.remote(f)`, or `ray.remote(num_cpus=1)(f)`.
        let before = tokens.partner(last).wrapping_sub(1);
        let name = if tokens.is(before, ")") { tokens.partner(before).wrapping_sub(1) } else { before };
        let is_remote = script.original(name) == "remote"
            && tokens.dotted_start(name) + 2 >= name
            && script.original(tokens.dotted_start(name)) == "ray";
        let is_class = subject(script, last.wrapping_sub(1), aliases + 1).is_class.filter(|_| is_remote);
        return Subject { decorator: (is_remote && name != before).then_some(name), is_class };
    }
    let Some(binding) = script.binding(last) else { return Subject::default() };
    match &binding.meaning {
        Meaning::Assigned(expression) => subject(script, expression.end.wrapping_sub(1), aliases + 1),
        Meaning::Opaque => Subject::default(),
        Meaning::Defined => {
            let (mut statement, mut decorator) = (script.statement(binding.name), None);
            for _ in 0..MOST_DECORATORS {
                statement = script.statement_before(statement.start);
                if !tokens.is(statement.start, "@") || statement.is_empty() {
                    break;
                }
                let name = tokens
                    .find(statement.start..statement.end.min(statement.start + MOST_TOKENS), "(")
                    .unwrap_or(statement.end)
                    - 1;
                decorator = decorator.or(is_among(script.original(name), "remote deployment").then_some(name));
            }
            Subject { decorator, is_class: Some(tokens.follows(binding.name, "class")) }
        }
    }
}

fn decorates_class(script: &Script, name: usize) -> Option<bool> {
    let mut next = script.statement(name).end;
    for _ in 0..MOST_DECORATORS {
        if script.tokens.is(next, "@") {
            next = script.statement(next).end;
        }
    }
    script.tokens.is(next, "class def async").then(|| script.tokens.is(next, "class"))
}
