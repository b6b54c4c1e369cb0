//! The three records as kinds: each is read, checked by the rules, placed on the nodes, and printed.

mod bundle;
mod call;
mod group;
mod pending;

pub const RULES: &[crate::report::Rule] = &[pending::PENDING_DEMAND];
