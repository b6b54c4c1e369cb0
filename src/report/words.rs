//! Names that are written straight into a `format!`. A `String` for each would cost the wasm code to free it.

use crate::report::wording;
use std::fmt::{self, Display, Formatter};

#[derive(Clone, Copy)]
pub enum Word<'a> {
    Named(&'a str),
    Quoted(&'a str),
}

impl Display for Word<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.write_str(&match *self {
            Self::Named(name) => wording::named(name),
            Self::Quoted(text) => wording::quoted(text),
        })
    }
}

pub fn named(name: &str) -> Word<'_> {
    Word::Named(name)
}

pub fn quoted(text: &str) -> Word<'_> {
    Word::Quoted(text)
}

impl Word<'_> {
    #[inline(never)]
    pub fn text(self) -> String {
        format!("{self}")
    }
}
