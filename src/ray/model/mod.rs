//! The records, the nodes, and Ray's arithmetic.

pub(super) mod bundle;
pub(super) mod call;
pub(super) mod context;
pub(super) mod group;
pub(super) mod labels;
pub(super) mod nodes;
pub(super) mod quantity;
pub(super) mod strategy;
pub(super) mod words;
