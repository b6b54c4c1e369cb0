//! The only Rust that knows JavaScript exists.
//!
//! A call's arguments are written to the tape in `boundary` first, and its result is read from there afterwards. A kind
//! is its index among `kinds()`. An `Err` is a caller's mistake, which JavaScript throws as a `TypeError`.

mod boundary;
mod edits;
mod form;
#[cfg(feature = "readers")]
mod node;
mod problems;

use crate::check::{Context, HAS_READERS, Kind, Mode};
use crate::engine::call::Call;
use crate::engine::inspector::Inspector;
use crate::engine::source::Source;
use crate::engine::text_report::{RequestReport, TextReport};
use crate::report::{Problem, Verdict};
use crate::tape::limits::Limit;
use crate::tape::{Builder, Emit, Tag, Tape};
use boundary::{Reply, with_arguments};
use serde::Serialize;
use wasm_bindgen::prelude::*;

pub use boundary::{reserve_cells, reserve_ends, reserve_text};
pub use form::validate_form;
#[cfg(feature = "readers")]
pub use node::run_command;

/// Smaller and quicker than the default allocator.
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

const FORM: Mode = Mode::Form(js_sys::Date::parse);

type Answer<T> = Result<T, String>;

fn with_call<T>(kind: usize, form: bool, answer: impl FnOnce(Call) -> Answer<T>) -> Answer<T> {
    let kind = kind_at(kind)?;
    with_arguments(|tape| answer(Call::new(kind, tape, mode(form))))
}

fn mode(form: bool) -> Mode {
    if form { FORM } else { Mode::Strict }
}

fn kind_at(index: usize) -> Answer<&'static Kind> {
    crate::kinds().nth(index).ok_or_else(|| "There is no such kind.".into())
}

/// Why a record that the caller vouched for could not be read.
fn unreadable(kind: &Kind, verdict: &Verdict) -> String {
    let reason =
        verdict.problems.iter().find(|problem| problem.rule.starts_with("input/")).or(verdict.problems.first());
    format!("This is not a {}. {}", kind.name, reason.map_or("", |problem| &problem.message))
}

/// A verdict, with more fields of the report and any sorted order.
fn reply(verdict: &Verdict, fields: &[(&'static str, Option<&dyn Emit>)], [order, deciders]: [Vec<u32>; 2]) -> usize {
    let (problems, mut out) = problems::encode(&verdict.problems);
    out.begin_map();
    verdict.status.emit(out.key("status"));
    out.key("ok").bool(verdict.ok);
    out.key("problems").null();
    verdict.skipped.emit(out.key("skipped"));
    for (name, field) in fields {
        if let Some(field) = field {
            field.emit(out.key(name));
        }
    }
    Reply::of(out).with_lists([problems, order, deciders]).send()
}

fn report(call: Call) -> (Verdict, usize) {
    let (verdict, checked) = call.run(call.kind.check);
    let (value, outcome) = checked.unwrap_or_default();
    let reply = reply(&verdict, &[("value", value.as_deref()), ("outcome", outcome.as_deref())], Default::default());
    (verdict, reply)
}

fn list_report(call: Call) -> usize {
    let crate::ListReport { verdict, sorted } = call.check_list();
    reply(&verdict, &[("decidedBy", Some(&sorted.fields))], [sorted.order, sorted.deciders])
}

#[wasm_bindgen]
pub fn check(kind: usize, form: bool) -> Answer<usize> {
    with_call(kind, form, |call| Ok(report(call).1))
}

#[wasm_bindgen]
pub fn check_list(kind: usize) -> Answer<usize> {
    with_call(kind, false, |call| Ok(list_report(call)))
}

#[wasm_bindgen]
pub fn suggest(kind: usize, form: bool) -> Answer<usize> {
    with_call(kind, form, |call| Ok(Reply::value(&call.suggest()).send()))
}

#[wasm_bindgen]
pub fn check_all(form: bool) -> usize {
    with_arguments(|tape| {
        let report = match tape.root().as_str() {
            Some(text) => {
                let context = Context::new(tape.context());
                Inspector { mode: mode(form), ..Inspector::new(&context) }.check_all(&Source::for_all_requests(text))
            }
            None => TextReport::new(vec![RequestReport::unreadable(vec![past_limit(tape)])]),
        };
        Reply::value(&report).send()
    })
}

#[wasm_bindgen]
pub fn fix() -> Answer<usize> {
    with_arguments(
        |tape| Ok(Reply::value(&Inspector::new(&Context::new(tape.context())).fix(input_text(tape)?)).send()),
    )
}

/// A text's record and implied context as plain values, however invalid.
#[wasm_bindgen]
pub fn read(kind: usize) -> Answer<usize> {
    with_call(kind, false, |call| {
        let (_, out) = call.run(|record, _| {
            let mut out = Builder::for_output();
            out.begin_map();
            out.key("value").copy(record);
            out.key("computed").bool(record.to_value().is_none());
            if let Some(implied) = record.implied() {
                out.key("implied").copy(implied);
            }
            out
        });
        Ok(Reply::of(out.unwrap_or_else(Builder::for_output)).send())
    })
}

/// Compares the two items of the input.
#[wasm_bindgen]
pub fn compare(kind: usize) -> Answer<i32> {
    with_call(kind, false, |call| {
        let (verdict, ordering) = call.run(|pair, cx| {
            let mut items = pair.children();
            (call.kind.comparison?.compare)(items.next()?, items.next()?, cx)
        });
        ordering.flatten().map(|ordering| ordering as i32).ok_or_else(|| unreadable(call.kind, &verdict))
    })
}

#[wasm_bindgen]
pub fn hash_code(kind: usize) -> Answer<i32> {
    with_call(kind, false, |call| {
        let (verdict, hash) = call.run(|record, cx| (call.kind.comparison?.hash_code)(record, cx));
        hash.flatten().ok_or_else(|| unreadable(call.kind, &verdict))
    })
}

#[wasm_bindgen]
pub fn print(kind: usize, format: &str) -> Answer<usize> {
    with_call(kind, false, |call| {
        let (verdict, text) = call.run(|record, cx| (call.kind.print)(record, cx, format.parse().ok()?));
        Ok(Reply::value(&text.flatten().ok_or_else(|| unreadable(call.kind, &verdict))?).send())
    })
}

/// The input is the text, and the edits stand in the place of the context.
#[wasm_bindgen]
pub fn edit_text() -> Answer<usize> {
    with_arguments(|tape| {
        let list = tape.context().filter(|list| list.is(Tag::List));
        let edits: Option<Vec<_>> = list.and_then(|list| list.children().map(edits::read).collect());
        let edits = edits.ok_or("The edits must be a list of objects with an op and a path.")?;
        Ok(Reply::value(&crate::edit(input_text(tape)?, &edits).map_err(|error| error.to_string())?).send())
    })
}

/// The input is the text, and the edit stands in the place of the context.
#[wasm_bindgen]
pub fn edit_queues() -> Answer<usize> {
    if !HAS_READERS {
        return Err("willitfit/core does not read scheduler files. Import willitfit.".into());
    }
    with_arguments(|tape| {
        let edit = tape.context().and_then(edits::read_queue_edit);
        let edit = edit.ok_or("The edit must be an object with an op, a queue, and the texts that its op takes.")?;
        Ok(Reply::value(&crate::edit_queues(input_text(tape)?, &edit).map_err(|error| error.to_string())?).send())
    })
}

#[wasm_bindgen]
pub fn identify() -> usize {
    Reply::value(&with_arguments(|tape| input_text(tape).map(crate::identify).unwrap_or_default())).send()
}

#[wasm_bindgen]
pub fn find() -> JsValue {
    to_js(&with_arguments(|tape| input_text(tape).map(crate::find).unwrap_or_default()))
}

fn to_js(value: &impl Serialize) -> JsValue {
    value.serialize(&serde_wasm_bindgen::Serializer::json_compatible()).unwrap_or_default()
}

fn input_text(tape: &Tape) -> Answer<&str> {
    tape.root().as_str().ok_or_else(|| past_limit(tape).message.into())
}

/// JavaScript has checked that the input is a string, so only a limit can have kept it off the tape.
fn past_limit(tape: &Tape) -> Problem {
    tape.root().past_limit().unwrap_or(Limit::Text).problem()
}
