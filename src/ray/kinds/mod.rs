//! The three records as kinds: each is read, checked by the rules, placed on the nodes, and printed.

mod bundle;
mod call;
mod group;
mod pending;

pub use pending::PENDING_DEMAND;

pub const RULES: &[crate::report::Rule] = &[PENDING_DEMAND];
