//! Quantities and bundles as they are written in messages.

use super::quantity::is_bytes;
use crate::ray::Bundle;
use crate::report::wording::{Named, Numeral};
use std::fmt::{Display, Formatter, Result};

const UNITS: [(&str, f64); 4] = [("GiB", 1073741824.0), ("GB", 1e9), ("MiB", 1048576.0), ("MB", 1e6)];
const LONGEST_LIST: usize = 12;

/// `2 CPU`, or `8 GiB of memory` in the largest unit that shows it exactly.
#[derive(Clone, Copy)]
pub(in crate::ray) struct Worded<'a>(pub &'a str, pub f64);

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

/// Writes `a, b and c`, given each item by its index.
pub(in crate::ray) fn write_list<'a>(out: &mut Formatter, item: &dyn Fn(usize) -> Option<Worded<'a>>) -> Result {
    let mut index = 0;
    while let Some(worded) = item(index) {
        let separator = match index {
            0 => "",
            LONGEST_LIST => return out.write_str(" and more"),
            _ if item(index + 1).is_some() => ", ",
            _ => " and ",
        };
        write!(out, "{separator}{worded}")?;
        index += 1;
    }
    out.write_str(if index == 0 { "nothing" } else { "" })
}

/// `4 CPU and 1 GPU`.
impl Display for Bundle {
    fn fmt(&self, out: &mut Formatter) -> Result {
        write_list(out, &|index| self.iter().nth(index).map(|(name, quantity)| Worded(name, quantity)))
    }
}

/// `Bundle 3`, or `This bundle` if it is in no list.
pub(in crate::ray) struct Subject(pub Option<usize>);

impl Display for Subject {
    fn fmt(&self, out: &mut Formatter) -> Result {
        match self.0 {
            Some(index) => write!(out, "Bundle {index}"),
            None => out.write_str("This bundle"),
        }
    }
}
