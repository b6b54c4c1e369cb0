//! The tape, which every value and text is read onto, and the syntaxes that are read, spliced and quoted.

mod builder;
mod java;
pub mod json;
pub mod limits;
mod names;
mod node;
mod paste;
pub mod paths;
pub mod properties;
pub mod python;
pub mod reading;
mod repeated_keys;
pub mod separated;
mod serializer;
mod site;
pub mod splice;
pub mod tape;
mod text;
pub mod tree;
pub mod words;
pub mod xml;
pub mod yaml;

pub use builder::Builder;
pub use java::java_string;
pub use node::{Children, Node};
pub use reading::{ReadText, Reading, SYNTAX};
pub use serializer::Emit;
pub use site::{Site, Span};
pub use splice::{Dialect, Splice, Step};
pub use tape::{Tag, Tape};
pub use text::Text;

use crate::report::Rule;

pub const RULES: &[Rule] = &[reading::SYNTAX, limits::LIMIT, repeated_keys::REPEATED_KEY];
