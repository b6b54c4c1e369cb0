//! General tools, each compiled once so that the wasm stays small.

mod interner;
mod sorting;
mod spelling;

pub use interner::Interner;
pub use sorting::{sort_by, sorted_indexes};
pub use spelling::closest;
