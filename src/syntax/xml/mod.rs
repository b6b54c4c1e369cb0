//! XML: parsed within the limits, read onto a tape, spliced and escaped.

mod parse;
mod read;
mod write;

pub use parse::{ATTRIBUTE, Element, parse};
pub use read::read;
pub use write::{Xml, escape, in_attribute, insert_after, insert_into};
