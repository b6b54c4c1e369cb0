//! XML: parsed within the limits, read onto a tape, spliced and escaped.

mod parse;
mod read;
mod write;

pub use parse::{parse, parse_part};
pub use read::{ATTRIBUTE, read, site_of, text_of};
pub use write::{Xml, escape, in_attribute, insert_after, insert_into};
