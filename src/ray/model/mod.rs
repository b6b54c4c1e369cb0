//! The records, the nodes, and Ray's arithmetic.

pub mod bundle;
pub mod call;
pub mod context;
pub mod group;
pub mod keywords;
pub mod labels;
pub mod nodes;
pub mod quantity;
pub mod strategy;
pub mod words;
