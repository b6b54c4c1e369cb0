//! Hadoop's keys as a configuration file, and as `key=value` lines.

use crate::syntax::properties;
use crate::syntax::xml::escape;
use crate::yarn::settings::HadoopKeys;

pub(crate) fn as_xml(keys: &HadoopKeys) -> String {
    let properties: String =
        keys.iter().map(|(key, value)| format!("  {}\n", property(key, value, "\n    ", "\n  "))).collect();
    format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<configuration>\n{properties}</configuration>\n")
}

pub(crate) fn as_lines(keys: &HadoopKeys) -> String {
    keys.iter().map(|(key, value)| properties::line(key, value) + "\n").collect()
}

/// `inner` goes before the name and the value, and `outer` before the closing tag.
pub(crate) fn property(key: &str, value: &str, inner: &str, outer: &str) -> String {
    format!("<property>{inner}<name>{}</name>{inner}<value>{}</value>{outer}</property>", escape(key), escape(value))
}
