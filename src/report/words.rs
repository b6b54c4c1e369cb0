//! Parts of messages that are written straight into them. A `String` for each would cost the wasm code to free it.

use crate::report::wording;
use std::fmt::{self, Display, Formatter};

#[derive(Clone, Copy)]
pub enum Word<'a> {
    Named(&'a str),
    Quoted(&'a str),
    Float(f32),
    Percent(f32),
    /// A queue's path and a label.
    Share(&'a str, &'a str),
    Amount(i64, &'a str),
}

impl Display for Word<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.write_str(&match *self {
            Self::Named(name) | Self::Share(name, "") => wording::named(name),
            Self::Quoted(text) => wording::quoted(text),
            Self::Float(number) => wording::numeral(wording::shortest(number)),
            Self::Percent(fraction) => wording::rounded(f64::from(fraction) * 100.0, 3),
            Self::Share(path, label) => return write!(out, "{} (label {})", named(path), named(label)),
            Self::Amount(1, "vcores") => return out.write_str("1 vcore"),
            Self::Amount(amount, unit) => return write!(out, "{amount} {unit}"),
        })
    }
}

pub fn named(name: &str) -> Word<'_> {
    Word::Named(name)
}

pub fn quoted(text: &str) -> Word<'_> {
    Word::Quoted(text)
}

/// A float as it was typed.
pub fn float(number: f32) -> Word<'static> {
    Word::Float(number)
}

/// A fraction as a number of percent.
pub fn percent(fraction: f32) -> Word<'static> {
    Word::Percent(fraction)
}

impl Word<'_> {
    #[inline(never)]
    pub fn text(self) -> String {
        format!("{self}")
    }
}
