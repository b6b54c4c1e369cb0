//! What all of the REST API's bodies and replies have in common.

use crate::syntax::{json, xml};
use crate::tape::{Node, Reading, Tag, Tape};

pub(super) fn is_xml(text: &str) -> bool {
    text.trim_start().starts_with('<')
}

/// Reads XML or JSON, whichever it is.
pub(super) fn parse(reading: &mut Reading) -> Option<Tape> {
    if is_xml(reading.text()) { xml::read(reading) } else { json::read(reading) }
}

/// The items of a list. XML and Hadoop's older JSON write a list of one as its item.
pub(super) fn items(list: Option<Node>) -> Vec<Node> {
    match list {
        Some(list) if list.is(Tag::List) => list.children().collect(),
        Some(item) if !item.is(Tag::Null) => vec![item],
        _ => Vec::new(),
    }
}
