//! What a scalar stands for. Kubernetes and Ray read `yes` and `no` as YAML 1.1 does.

use crate::syntax::tree::Data;
use saphyr_parser::Tag;

/// A longer run of digits is an id.
const LONGEST_NUMBER: usize = 31;

pub fn value(text: &str, is_plain: bool, tag: Option<&Tag>) -> Data {
    let is_typed = tag.map_or(is_plain, |tag| matches!(tag.suffix.as_str(), "null" | "bool" | "int" | "float"));
    let data = tag.and_then(unknown).or_else(|| typed(text).filter(|_| is_typed));
    data.unwrap_or_else(|| Data::String(text.into()))
}

/// The value under a tag of some program's own, such as `!Ref`, is whatever that program makes of it.
pub fn unknown(tag: &Tag) -> Option<Data> {
    let is_standard = match tag.suffix.as_str() {
        "null" | "bool" | "int" | "float" | "str" | "seq" | "map" => tag.is_yaml_core_schema(),
        suffix => suffix == "!",
    };
    (!is_standard).then(|| Data::Unknown(format!("!{}", tag.suffix).into()))
}

fn typed(text: &str) -> Option<Data> {
    Some(match text {
        "" | "~" | "null" | "Null" | "NULL" => Data::Null,
        "true" | "True" | "TRUE" | "yes" | "Yes" | "on" => Data::Bool(true),
        "false" | "False" | "FALSE" | "no" | "No" | "off" => Data::Bool(false),
        ".nan" | ".NaN" | ".NAN" => Data::Float(f64::NAN),
        _ if text.len() > LONGEST_NUMBER => return None,
        _ => Data::Float(match text.strip_prefix('-') {
            Some(rest) => -magnitude(rest)?,
            None => magnitude(text.strip_prefix('+').unwrap_or(text))?,
        }),
    })
}

fn magnitude(text: &str) -> Option<f64> {
    if matches!(text, ".inf" | ".Inf" | ".INF") {
        return Some(f64::INFINITY);
    }
    let digits =
        text.starts_with(|first: char| first.is_ascii_digit() || first == '.').then(|| text.replace('_', ""))?;
    let radix = match digits.get(..2) {
        Some("0x" | "0X") => 16,
        Some("0o" | "0O") => 8,
        Some("0b" | "0B") => 2,
        _ => return digits.parse().ok(),
    };
    u128::from_str_radix(digits.get(2..)?, radix).ok().map(|whole| whole as f64)
}
