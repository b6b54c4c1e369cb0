//! General tools, each compiled once so that the wasm stays small.

mod buckets;
mod bytes;
mod decimal;
mod interner;
mod scan;
mod sorting;
mod spelling;

pub use buckets::Buckets;
pub use bytes::{same, word};
pub use decimal::parse_decimal;
pub use interner::Interner;
pub use scan::Scan;
pub use sorting::{sort_by, sorted_indexes};
pub use spelling::closest;
