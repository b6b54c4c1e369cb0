//! The syntaxes that are read, spliced and quoted.

mod java;
pub mod json;
pub mod properties;
pub mod python;
pub mod separated;
pub mod shell;
pub mod tree;
pub mod xml;
pub mod yaml;

pub use java::java_string;
