//! Number conversions that JavaScript already has.

use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = Number)]
    fn to_number(text: &str) -> f64;
    #[wasm_bindgen(js_name = String)]
    pub fn print(number: f64) -> String;
}

pub fn parse(text: &str) -> Option<f64> {
    Some(to_number(text)).filter(|number| !number.is_nan())
}
