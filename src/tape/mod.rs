//! The loose tree that every value and text is read onto, with the place where each part is written.

mod builder;
pub mod cells;
pub mod limits;
mod names;
mod node;
pub mod paste;
pub mod paths;
pub mod reading;
mod repeated_keys;
mod serializer;
mod site;
pub mod splice;
mod strings;
mod text;

pub use builder::Builder;
pub use cells::{Tag, Tape};
pub use node::{Children, Node};
pub use reading::{ReadText, Reading, SYNTAX};
pub use serializer::Emit;
pub use site::{Notation, Role, Site, Span};
pub use splice::{Dialect, Splice, Step};
pub use strings::Strings;
pub use text::Text;

use crate::report::Rule;

pub const RULES: &[Rule] = &[reading::SYNTAX, limits::LIMIT, repeated_keys::REPEATED_KEY];
