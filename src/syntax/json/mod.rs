//! Strict JSON, with Python's `NaN` and `Infinity`.

mod read;
mod write;

pub use read::read;
pub use write::{Json, inline, pretty, quote};
