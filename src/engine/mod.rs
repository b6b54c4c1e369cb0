//! What every interface calls: the table of kinds, a text of many requests, edits, and the loop of safe fixes.

pub mod api;
pub mod call;
mod claims;
#[cfg(feature = "schema")]
pub mod describe;
pub mod editing;
pub mod finding;
pub mod fixing;
pub mod identity;
pub mod inspector;
pub mod kinds;
pub mod request;
mod silencing;
pub mod source;
mod suggestions;
pub mod text_report;
