//! Feeds text to the reader that `WILLITFIT_FUZZ` names. `scripts/fuzz.mjs` runs it.
#![no_main]

mod exercise;

use std::sync::LazyLock;

static READER: LazyLock<String> = LazyLock::new(|| std::env::var("WILLITFIT_FUZZ").unwrap_or_default());

libfuzzer_sys::fuzz_target!(|text: &str| exercise::exercise(&READER, text));
