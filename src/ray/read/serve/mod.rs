//! Ray Serve. Each replica is one group: its own bundles, or else one bundle for its actor.

mod actor;
pub mod config;
pub mod deployment;
pub mod llm;
mod replicas;
mod schema;

pub use replicas::at_capacity;
