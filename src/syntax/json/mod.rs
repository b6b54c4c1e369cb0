//! Strict JSON, with Python's `NaN` and `Infinity`.

mod errors;
mod guess;
mod read;
mod scalars;
mod write;

pub use read::read;
pub use write::{Json, inline, pretty, quote};
