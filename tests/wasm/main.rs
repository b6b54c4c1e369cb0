//! The exports in a real browser, against a reading of the tape's layout that shares no code with `src/js`.
#![cfg(target_arch = "wasm32")]
#![allow(clippy::unwrap_used)]

use js_sys::{JSON, Reflect};
use wasm_bindgen::prelude::*;
use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};
use web_sys::{HtmlFormElement, HtmlInputElement};
use willitfit::wasm;

wasm_bindgen_test_configure!(run_in_browser);

#[wasm_bindgen(module = "/tests/wasm/tape.js")]
extern "C" {
    fn write(memory: JsValue, values: JsValue, reserve: &dyn Fn(usize, usize) -> usize);
    fn read(memory: JsValue, reply: usize) -> JsValue;
}

fn kind(name: &str) -> usize {
    willitfit::kinds().position(|kind| kind.name == name).unwrap()
}

fn send(input: &str, context: &str) {
    let reserve =
        |part: usize, size| [wasm::reserve_cells, wasm::reserve_text, wasm::reserve_ends].get(part).unwrap()(size);
    write(wasm_bindgen::memory(), JSON::parse(&format!("[{input}, {context}]")).unwrap(), &reserve);
}

/// The part of a reply under a dotted path, as JSON.
fn part(reply: Result<usize, String>, path: &str) -> String {
    let reply = read(wasm_bindgen::memory(), reply.unwrap());
    let part = path.split('.').fold(reply, |value, key| Reflect::get(&value, &key.into()).unwrap());
    JSON::stringify(&part).unwrap().into()
}

#[wasm_bindgen_test]
fn a_value_crosses_and_comes_back_with_its_defaults() {
    send(r#"{"capability": {"memory": 1024, "vCores": 1, "😀/é": 2}, "numContainers": 4}"#, "null");
    assert_eq!(
        part(wasm::check(kind("reservation-request"), false), "tape.value"),
        r#"{"capability":{"memory":1024,"vCores":1,"😀/é":2},"numContainers":4,"concurrency":1,"duration":-1}"#
    );
}

#[wasm_bindgen_test]
fn a_group_in_python_is_placed_on_nodes_given_as_values() {
    send(r#""placement_group([{'GPU': 6e-1}] * 3)""#, r#"{"nodes": [{"resources": {"GPU": 2}, "count": 2}]}"#);
    let reply = wasm::check(kind("placement-group"), false);
    assert_eq!(part(reply.clone(), "tape.ok"), "false");
    assert_eq!(part(reply, "tape.outcome.placement"), r#""missed""#);
}

#[wasm_bindgen_test]
fn a_list_is_sorted_with_unreadable_items_last() {
    send(r#"[{"memory": 2, "vCores": 1}, null, {"memory": 1, "vCores": 9}]"#, "null");
    assert_eq!(part(wasm::check_list(kind("resource")), "order"), "[2,0,1]");
}

#[wasm_bindgen_test]
fn the_hash_is_javas_and_an_unreadable_record_is_the_callers_mistake() {
    send(r#"{"capability": {"memory": 1024, "vCores": 1}, "numContainers": 10, "concurrency": 2}"#, "null");
    assert_eq!(wasm::hash_code(kind("reservation-request")), Ok(873_360_289));
    send(r#"{"memory": 1}"#, "null");
    assert_eq!(wasm::hash_code(kind("resource")), Err("This is not a resource. vCores is missing.".into()));
}

#[wasm_bindgen_test]
fn find_gives_plain_objects_with_utf16_ranges() {
    send(r##""# 😀\nplacement_group([{'CPU': 1}])""##, "null");
    assert_eq!(
        String::from(JSON::stringify(&wasm::find()).unwrap()),
        r#"[{"kind":"placement-group","range":{"start":5,"end":34,"line":2,"column":1}}]"#
    );
}

#[wasm_bindgen_test]
fn a_form_gets_native_messages_and_loses_them_once_mended() {
    let document = web_sys::window().unwrap().document().unwrap();
    let form: HtmlFormElement = document.create_element("form").unwrap().unchecked_into();
    form.set_inner_html(
        r#"<input name="owner" value="x"><input name="strategy" value="PACK">
        <input name="bundles.0.memory" value="8 GiB"><input name='bundles.7["node:10.0.0.1"]' value="0">"#,
    );
    let field: HtmlInputElement = form.last_element_child().unwrap().unchecked_into();
    send("null", "null");
    wasm::validate_form(&form, kind("placement-group")).unwrap();
    assert!(field.validation_message().unwrap().contains("0 node:10.0.0.1"));

    field.set_value("0.01");
    send("null", "null");
    let bundles = part(wasm::validate_form(&form, kind("placement-group")), "tape.value.bundles");
    assert_eq!(bundles, r#"[{"memory":8589934592},{"node:10.0.0.1":0.01}]"#);
    assert!(form.check_validity());
}
