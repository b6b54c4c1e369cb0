//! XML, as roxmltree reads it: parsed within the limits, read onto a tape, spliced and escaped.

mod declaration;
mod element;
mod errors;
mod parse;
mod read;
mod write;

pub use declaration::encoding;
pub use element::Element;
pub use parse::parse;
pub use read::read;
pub use write::{Xml, element, escape, in_attribute, insert_after, insert_into, tagged};
