//! Checks a plain HTML form whose fields are named by path, and sets their native validity messages.

use super::boundary::with_arguments;
use super::{Answer, FORM, kind_at, report};
use crate::engine::call::Call;
use crate::report::{Action, Problem, Segment, Severity, Value};
use crate::tape::Builder;
use crate::tape::limits::MAX_DEPTH;
use std::cmp::Ordering;
use wasm_bindgen::prelude::*;
use web_sys::{HtmlCollection, HtmlFormElement, HtmlInputElement};

thread_local! {
    /// The message that we last gave each control. Those that the page set itself are left alone.
    static MESSAGES: js_sys::WeakMap = js_sys::WeakMap::new();
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = Reflect, js_name = get)]
    fn inherited(prototype: &js_sys::Object, name: &str, form: &HtmlFormElement) -> HtmlCollection;
}

fn controls_of(form: &HtmlFormElement) -> impl Iterator<Item = HtmlInputElement> {
    // A field called `elements` would hide that member of its form.
    let elements = inherited(&js_sys::Object::get_prototype_of(form), "elements", form);
    (0..elements.length()).filter_map(move |index| elements.item(index)).map(JsCast::unchecked_into)
}

struct Field {
    /// A select or textarea has the same members as an input, as far as they are used here.
    control: HtmlInputElement,
    path: Vec<Segment>,
}

#[wasm_bindgen]
pub fn validate_form(form: &HtmlFormElement, kind: usize) -> Answer<usize> {
    let (kind, fields) = (kind_at(kind)?, fields_of(form));
    clear_form(form);
    let mut values = Value::Map(Vec::new());
    // A row must exist even if nothing in it is chosen, or the rows after it would be lost.
    for field in &fields {
        values.apply(&field.path, &Action::Set { value: "".into() });
    }
    for Field { control, path } in &fields {
        let is_choice = matches!(control.type_().as_str(), "radio" | "checkbox");
        if !is_choice || control.checked() {
            values.apply(path, &Action::Set { value: control.value().into() });
        }
    }
    let mut input = Builder::for_value();
    input.value(&values);
    let input = input.finish();
    let (verdict, reply) =
        with_arguments(|tape| report(Call { kind, input: input.root(), context: tape.context(), mode: FORM }));
    for problem in verdict.problems.iter().filter(|problem| problem.severity == Severity::Error) {
        // A hidden field cannot show a message, so any other control holds the form back, be it the submit button.
        let nearest = nearest(&fields, problem).map(|field| field.control.clone());
        let control = nearest.or_else(|| controls_of(form).find(HtmlInputElement::will_validate));
        if let Some(control) = control.as_ref().filter(|control| !has_custom_error(control)) {
            control.set_custom_validity(&format!("{} {}", problem.message, problem.help));
            MESSAGES.with(|messages| messages.set(control.as_ref(), &member(control, "validationMessage")));
        }
    }
    Ok(reply)
}

/// Takes our messages off.
#[wasm_bindgen]
pub fn clear_form(form: &HtmlFormElement) {
    for control in controls_of(form) {
        clear_our_message(&control);
    }
}

/// The named, enabled controls in the order of their paths.
fn fields_of(form: &HtmlFormElement) -> Vec<Field> {
    let mut fields: Vec<_> = controls_of(form)
        .filter(|control| control.matches(":is(input, select, textarea)[name]:enabled").unwrap_or(false))
        .filter_map(|control| Some(Field { path: path_of(&control.name())?, control }))
        .collect();
    fields.sort_by(|a, b| compare(&a.path, &b.path));
    close_gaps(&mut fields);
    fields
}

fn member(object: &JsValue, name: &str) -> JsValue {
    js_sys::Reflect::get(object, &name.into()).unwrap_or_default()
}

fn has_custom_error(control: &HtmlInputElement) -> bool {
    member(&member(control, "validity"), "customError").is_truthy()
}

fn clear_our_message(control: &HtmlInputElement) {
    let ours = MESSAGES.with(|messages| messages.get(control.as_ref()));
    // A disabled control does not show its message.
    if ours.is_string() && (ours == member(control, "validationMessage") || !control.will_validate()) {
        control.set_custom_validity("");
    }
    MESSAGES.with(|messages| messages.delete(control.as_ref()));
}

/// `bundles.0.CPU`, `bundles[0].CPU` or `bundles.0["node:10.0.0.1"]`.
fn path_of(mut name: &str) -> Option<Vec<Segment>> {
    let mut path = Vec::new();
    while !name.is_empty() && path.len() < MAX_DEPTH {
        let quoted = name.strip_prefix("[\"");
        let (word, rest) = match (quoted, name.strip_prefix('[')) {
            (Some(quoted), _) => quoted.split_once("\"]")?,
            (_, Some(bracketed)) => bracketed.split_once(']')?,
            _ => name.split_at(name.find(['.', '[']).unwrap_or(name.len())),
        };
        path.push(word.parse().ok().filter(|_| quoted.is_none()).map_or_else(|| word.into(), Segment::Index));
        name = rest.strip_prefix('.').unwrap_or(rest);
    }
    (name.is_empty() && !path.is_empty()).then_some(path)
}

fn compare(a: &[Segment], b: &[Segment]) -> Ordering {
    match a.iter().zip(b).find(|(a, b)| a != b) {
        Some((Segment::Index(a), Segment::Index(b))) => a.cmp(b),
        Some((Segment::Key(a), Segment::Key(b))) => a.cmp(b),
        Some((Segment::Index(_), _)) => Ordering::Less,
        Some(_) => Ordering::Greater,
        None => a.len().cmp(&b.len()),
    }
}

/// Numbers rows from 0 without gaps, since a form that removes a row seldom renames the rest.
fn close_gaps(fields: &mut [Field]) {
    let (mut written, mut closed): (Vec<Segment>, Vec<Segment>) = Default::default();
    for Field { path, .. } in fields {
        let shared = path.iter().zip(&written).take_while(|(a, b)| a == b).count();
        written.clone_from(path);
        for (depth, segment) in path.iter_mut().enumerate() {
            if let Segment::Index(index) = segment {
                *index = match closed.get(depth) {
                    Some(&Segment::Index(previous)) if depth <= shared => previous + u32::from(depth == shared),
                    _ => 0,
                };
            }
        }
        closed.clone_from(path);
    }
}

/// The first field that can show a message and shares the most of the problem's path.
fn nearest<'a>(fields: &'a [Field], problem: &Problem) -> Option<&'a Field> {
    let path = if problem.source == "input" { problem.path.as_slice() } else { &[] };
    (0..=path.len()).rev().filter_map(|len| path.get(..len)).find_map(|prefix| {
        let first = fields.partition_point(|field| compare(&field.path, prefix).is_lt());
        let mut under = fields.iter().skip(first).take_while(|field| field.path.starts_with(prefix));
        under.find(|field| field.control.will_validate())
    })
}
