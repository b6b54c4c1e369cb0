//! Quantities and bundles as they are written in messages.

use super::bundle::Bundle;
use super::quantity::is_bytes;
use crate::report::wording::{Named, Numeral};
use std::fmt::{Display, Formatter, Result};

const UNITS: [(&str, f64); 4] = [("GiB", 1073741824.0), ("GB", 1e9), ("MiB", 1048576.0), ("MB", 1e6)];
const LONGEST_LIST: usize = 12;

/// `2 CPU`, or `8 GiB of memory` in the largest unit that shows it exactly.
#[derive(Clone, Copy)]
pub struct Worded<'a>(pub &'a str, pub f64);

impl Display for Worded<'_> {
    fn fmt(&self, out: &mut Formatter) -> Result {
        let Self(name, quantity) = *self;
        if !is_bytes(name) {
            return write!(out, "{} {}", Numeral(quantity), Named(name));
        }
        let exact = |&&(_, size): &&(&str, f64)| quantity >= size && (quantity * 100.0 / size).fract() == 0.0;
        let (unit, size) = UNITS.iter().find(exact).unwrap_or(&("bytes", 1.0));
        write!(out, "{} {unit} of {name}", Numeral(quantity / size))
    }
}

/// `4 CPU, 1 GPU and 2 disk`, or `nothing`.
pub struct Quantities<I>(pub I);

impl<'a, I: Iterator<Item = Worded<'a>> + Clone> Display for Quantities<I> {
    fn fmt(&self, out: &mut Formatter) -> Result {
        let mut items = self.0.clone().enumerate().peekable();
        if items.peek().is_none() {
            return out.write_str("nothing");
        }
        while let Some((index, worded)) = items.next() {
            let separator = match index {
                0 => "",
                LONGEST_LIST => return out.write_str(" and more"),
                _ if items.peek().is_some() => ", ",
                _ => " and ",
            };
            write!(out, "{separator}{worded}")?;
        }
        Ok(())
    }
}

/// `4 CPU and 1 GPU`.
impl Display for Bundle {
    fn fmt(&self, out: &mut Formatter) -> Result {
        Quantities(self.iter().map(|(name, quantity)| Worded(name, quantity))).fmt(out)
    }
}
