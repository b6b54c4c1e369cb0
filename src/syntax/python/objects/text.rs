//! Plain values as `str`, `repr` and `format` write them, and as `int` and `float` read them.

use super::{Content, Object};

/// Past this, padding and digits are not written out.
const WIDEST: usize = 256;

impl Object {
    /// What `str` gives for a plain value.
    pub fn to_text(&self) -> Option<String> {
        Some(match *self.content() {
            Content::None => "None".into(),
            Content::Bool(true) => "True".into(),
            Content::Bool(false) => "False".into(),
            Content::Int(number) => number.to_string(),
            // Outside this range, Python and Rust write exponents differently.
            Content::Float(number) if number == 0.0 || (1e-4..1e16).contains(&number.abs()) => format!("{number:?}"),
            Content::Str(ref text) => text.to_string(),
            _ => return None,
        })
    }

    /// What `format` gives, for a width, zeros and a number of decimals.
    pub(in crate::syntax::python) fn formatted(&self, specification: &str) -> Option<String> {
        let size =
            |digits: &str| digits.parse().ok().filter(|&size: &usize| size <= WIDEST && !digits.starts_with('+'));
        if specification.is_empty() || specification == "s" {
            return self.to_text();
        }
        if let Some(decimals) = specification.strip_prefix('.').and_then(|rest| rest.strip_suffix('f')) {
            return Some(format!("{:.*}", size(decimals)?, self.as_number()?));
        }
        let (digits, number) = (specification.strip_suffix('d').unwrap_or(specification), self.as_int()?);
        let width = if digits.is_empty() { 0 } else { size(digits)? };
        Some(if digits.starts_with('0') { format!("{number:0width$}") } else { format!("{number:width$}") })
    }
}

impl Content {
    /// What `int` makes of a string.
    pub(in crate::syntax::python) fn parse_int(text: &str) -> Option<Self> {
        text.trim().replace('_', "").parse().ok().map(Self::Int)
    }

    /// What `float` makes of a string.
    pub(in crate::syntax::python) fn parse_float(text: &str) -> Option<Self> {
        text.trim().replace('_', "").parse().ok().map(Self::Float)
    }

    /// An int if the number is whole and exact, or else a float.
    pub fn number(number: f64) -> Self {
        if number.fract() == 0.0 && number.abs() < 9e15 { Self::Int(number as i64) } else { Self::Float(number) }
    }

    /// What a user most likely means by a word that stands for a value.
    pub(in crate::syntax::python) fn guessed(word: &str) -> Self {
        match word {
            "True" | "true" => Self::Bool(true),
            "False" | "false" => Self::Bool(false),
            "None" | "null" => Self::None,
            _ => Self::parse_int(word)
                .or_else(|| Self::parse_float(word).filter(|_| word.contains(|letter: char| letter.is_ascii_digit())))
                .unwrap_or_else(|| Self::Str(word.into())),
        }
    }
}
