//! What every interface calls: the table of kinds, a text of many requests, and edits.

pub mod api;
pub mod call;
#[cfg(feature = "schema")]
pub mod describe;
pub mod editing;
pub mod kinds;
pub mod source;
