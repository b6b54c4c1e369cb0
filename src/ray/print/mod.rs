//! Records as code to take away.

mod java;
mod python;

use super::model::bundle::Bundle;
use super::model::call::{CallOptions, Target};
use super::model::context::Api;
use super::model::group::PlacementGroupCreationOptions as Group;
use super::rules::Reader;
use crate::check::{Checker, Context, Format, Mode};
use crate::report::{Effect, Severity, Value};
use crate::tape::{Builder, Emit, Node};

pub const FORMATS: &[Format] = &[Format::Python, Format::Java];
/// A long list of bundles may have the same thing wrong with each.
const MOST_WARNINGS: usize = 10;

pub fn bundle(bundle: &Bundle, format: Format) -> Option<String> {
    let api = api_of(format)?;
    let (bundle, code) = match api {
        Api::Python => (bundle.clone(), python::bundle(bundle)),
        Api::Java => (java::asked(bundle), java::bundle(&java::asked(bundle))),
    };
    Some(warnings(&bundle.to_value(), api, |reader, node, cx| drop(reader.bundle(node, cx))) + &code)
}

pub fn group(group: &Group, format: Format) -> Option<String> {
    let api = api_of(format)?;
    let (record, code) = match api {
        Api::Python => (python::sayable_group(group).to_value(), python::group(group)?),
        Api::Java => (java::sayable_group(group).to_value(), java::group(group)),
    };
    Some(warnings(&record, api, |reader, node, cx| drop(reader.group(node, cx))) + &code)
}

pub fn call(call: &CallOptions, format: Format) -> Option<String> {
    let api = api_of(format)?;
    let has_option_of_actors = call.lifetime.is_some()
        || call.get_if_exists.is_some()
        || call.max_restarts.or(call.max_task_retries).or(call.max_pending_calls).or(call.max_concurrency).is_some();
    let call = &call.clone().with_target(if has_option_of_actors { Target::Actor } else { call.target });
    let (record, code) = match api {
        Api::Python => (python::sayable_call(call).to_value(), python::call(call)?),
        Api::Java => (java::sayable_call(call).to_value(), java::call(call)),
    };
    let check = |reader: &mut Reader, node: Node, cx: &mut Checker| {
        if let Some(call) = reader.call(node, cx) {
            call.check_in_group(reader, cx);
        }
    };
    Some(warnings(&record, api, check) + &code)
}

fn api_of(format: Format) -> Option<Api> {
    match format {
        Format::Python => Some(Api::Python),
        Format::Java => Some(Api::Java),
        _ => None,
    }
}

/// A comment for each error that the record has under an API. What one language takes, the other may refuse.
fn warnings(record: &Value, api: Api, check: impl FnOnce(&mut Reader, Node, &mut Checker)) -> String {
    let mut tape = Builder::for_value();
    tape.value(record);
    let (tape, context) = (tape.finish(), Context::default());
    let mut cx = Checker::new(Mode::Strict, &context, None);
    check(&mut Reader::new(api, None), tape.root(), &mut cx);
    let errors = cx.finish().problems.into_iter().filter(|problem| problem.severity == Severity::Error);
    let comments = errors.take(MOST_WARNINGS).map(|problem| {
        let result = if problem.effect == Effect::Hangs { "never runs" } else { "fails" };
        match api {
            Api::Python => format!("# In Python this {result}. {}\n", problem.message),
            Api::Java => java::comment(&format!("In Java this {result}. {}", problem.message)),
        }
    });
    comments.collect()
}
