//! Sizes as Spark and Java read them.

use std::fmt::{self, Display, Formatter};

pub const MB: i64 = 1 << 20;

fn split_unit(text: &str) -> Option<(&str, String)> {
    let (number, unit) = text.split_at_checked(text.find(char::is_alphabetic).unwrap_or(text.len()))?;
    Some((number, unit.to_ascii_lowercase()))
}

fn bytes_in(unit: &str) -> Option<i64> {
    let power = match unit {
        "b" => 0,
        "k" | "kb" | "ki" | "kib" => 1,
        "m" | "mb" | "mi" | "mib" => 2,
        "g" | "gb" | "gi" | "gib" => 3,
        "t" | "tb" | "ti" | "tib" => 4,
        "p" | "pb" | "pi" | "pib" => 5,
        _ => return None,
    };
    Some(1024_i64.pow(power))
}

/// A whole number with a unit such as `g`, `GB` or `Gi`, in bytes. A bare number counts in `bare_unit` bytes.
pub fn bytes(text: &str, bare_unit: i64) -> Option<i64> {
    let (number, unit) = split_unit(text)?;
    let unit = if unit.is_empty() { bare_unit } else { bytes_in(&unit)? };
    number.bytes().all(|digit| digit.is_ascii_digit()).then(|| number.parse::<i64>().ok()?.checked_mul(unit))?
}

/// The bytes that Java's `-Xmx` makes of it. Its units have one letter.
pub fn heap_bytes(text: &str) -> Option<i64> {
    let (_, unit) = split_unit(text)?;
    bytes(text, 1).filter(|_| matches!(unit.as_str(), "" | "k" | "m" | "g" | "t"))
}

/// What was meant by a size such as `1.5g`, `4 GB` or `4096`, where Spark or Java would not read it so.
pub fn respelt(text: &str) -> Option<String> {
    let (number, unit) = split_unit(text)?;
    let unit = if unit.is_empty() { MB } else { bytes_in(&unit)? };
    let megabytes = number.trim().parse::<f64>().ok()? * unit as f64 / MB as f64;
    (1.0..1e9).contains(&megabytes).then(|| Size(megabytes.round() as i64).to_string())
}

/// So many MB as Spark's users write them: `16g`, `1536m`.
pub struct Size(pub i64);

impl Display for Size {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self.0 {
            megabytes if megabytes % 1024 == 0 => write!(out, "{}g", megabytes / 1024),
            megabytes => write!(out, "{megabytes}m"),
        }
    }
}
