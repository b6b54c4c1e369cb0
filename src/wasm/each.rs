//! Checks every request of a text, which is sent and parsed once.

use super::boundary::with_arguments;
use super::{Answer, input_text, list_report, report, suggestions, to_js};
use crate::check::Mode;
use crate::engine::call::Call;
use crate::engine::source::Source;
use crate::ray::ends_crowd;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// Reads each reply before the next takes its place. `src/js/command/requests.ts` has it.
    pub type Listener;
    #[wasm_bindgen(method)]
    fn wants(this: &Listener, found: JsValue) -> bool;
    /// Answers whether it wants suggestions too.
    #[wasm_bindgen(method)]
    fn report(this: &Listener, reply: usize) -> bool;
    #[wasm_bindgen(method)]
    fn suggestions(this: &Listener, reply: usize);
    #[wasm_bindgen(method)]
    fn list(this: &Listener, reply: usize);
}

#[wasm_bindgen]
pub fn check_each(listener: &Listener) -> Answer<()> {
    with_arguments(|tape| {
        let source = Source::new(input_text(tape)?, true);
        for (index, (found, nth)) in (0..).zip(source.found()) {
            let Some(kind) = crate::kind(found.kind).filter(|_| listener.wants(to_js(found))) else { continue };
            let call = Call { request: Some((&source, index)), ..Call::new(kind, tape, Mode::Strict) };
            if !found.list && listener.report(report(call).1) {
                listener.suggestions(suggestions(call));
            }
            if found.list || ends_crowd(&source.text, found.kind, *nth) {
                listener.list(list_report(call));
            }
        }
        Ok(())
    })
}
