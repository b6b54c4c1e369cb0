//! The two readers that Hadoop runs over every capacity: one for absolute resources, one for mixed mode.

use crate::yarn::settings::java::{self, is_decimal};
use crate::yarn::settings::{Amounts, Limits, units};

/// In the order in which mixed mode serves them.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Measure {
    #[default]
    Absolute,
    Percentage,
    Weight,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Part {
    pub measure: Measure,
    pub amount: f32,
}

/// A part for each resource.
#[derive(Default)]
pub(super) enum Vector {
    #[default]
    Unset,
    Uniform(Part),
    BySlot(Vec<Part>),
}

impl Vector {
    pub fn get(&self, slot: usize) -> Option<Part> {
        match self {
            Self::Unset => None,
            Self::Uniform(part) => Some(*part),
            Self::BySlot(parts) => Some(parts.get(slot).copied().unwrap_or_default()),
        }
    }

    pub fn parts(&self) -> &[Part] {
        match self {
            Self::Unset => &[],
            Self::Uniform(part) => std::slice::from_ref(part),
            Self::BySlot(parts) => parts,
        }
    }

    pub fn has(&self, measure: Measure) -> bool {
        self.parts().iter().any(|part| part.measure == measure)
    }

    pub fn is_all(&self, measure: Measure) -> bool {
        self.has(measure) && self.parts().iter().all(|part| part.measure == measure)
    }
}

/// A vector, with the first name that is no type and the first `name=amount` whose unit is unknown.
#[derive(Default)]
pub(super) struct ParsedVector {
    pub vector: Vector,
    pub unknown_name: Option<String>,
    pub unknown_unit: Option<String>,
}

/// One `name=amount` between the brackets.
struct Pair<'a> {
    whole: &'a str,
    name: &'a str,
    amount: &'a str,
}

/// What is between the brackets, if all of it is word characters or `.,-= /%`.
fn inside(text: &str) -> Option<&str> {
    let inside = text.strip_prefix('[')?;
    let inside = inside.strip_suffix('\n').unwrap_or(inside).strip_suffix(']')?;
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || "_.,-= /%".contains(c);
    Some(inside).filter(|inside| !inside.is_empty() && inside.chars().all(is_allowed))
}

fn absolute_inside(text: &str) -> Option<&str> {
    inside(text).filter(|inside| !inside.contains('%'))
}

fn vector_inside(squeezed: &str) -> Option<&str> {
    let inside = inside(squeezed)?;
    let pieces: Vec<_> = inside.split('=').collect();
    let [first, middle @ .., last] = pieces.as_slice() else { return None };
    (!first.is_empty() && !last.is_empty() && middle.iter().all(|piece| piece.len() > 1)).then_some(inside)
}

pub(super) fn is_absolute(text: &str) -> bool {
    absolute_inside(text).is_some()
}

pub(super) fn is_vector(text: &str) -> bool {
    text.contains('[') && vector_inside(&text.replace(' ', "")).is_some()
}

fn pairs(inside: &str) -> impl Iterator<Item = Pair<'_>> {
    java::trim(inside).split(',').filter_map(|whole| match *java::split(whole, '=') {
        [name, amount, ..] => Some(Pair { whole, name: java::trim(name), amount }),
        _ => None,
    })
}

/// Reads `[memory=N,vcores=N]`; any other text is nothing. The error is the pair that Hadoop fails on.
pub(super) fn parse_absolute(text: &str, limits: &Limits) -> Result<Amounts, String> {
    let mut amounts = Amounts::default();
    for Pair { whole: pair, name, amount } in absolute_inside(text).into_iter().flat_map(pairs) {
        let digits = amount.trim_end_matches(|c: char| c.is_ascii_alphabetic());
        let unit = amount.strip_prefix(digits).unwrap_or_default();
        if let Some(slot) = limits.slot(name).filter(|_| units::is_known(unit)) {
            let amount = java::parse_long(digits).and_then(|amount| in_mebibytes(amount, unit)).ok_or(pair)?;
            amounts.set(slot, if slot == 1 { (amount as i32).into() } else { amount });
        }
    }
    Ok(amounts)
}

/// Hadoop converts any unit to Mi, whatever the resource.
fn in_mebibytes(amount: i64, unit: &str) -> Option<i64> {
    if unit.is_empty() { Some(amount) } else { units::convert(amount, unit, "Mi") }
}

/// Reads `50`, `2w` or `[memory=50%,vcores=2w]`; any other text is unset. The error is the pair that Hadoop fails on.
pub(super) fn parse(text: &str, limits: &Limits) -> Result<ParsedVector, String> {
    let mut read = ParsedVector::default();
    let squeezed = text.replace(' ', "");
    let Some(inside) = vector_inside(&squeezed) else {
        let line = squeezed.split(['\n', '\r']).next().unwrap_or_default();
        let (number, measure) =
            line.strip_suffix('w').map_or((line, Measure::Percentage), |number| (number, Measure::Weight));
        if !number.is_empty() && number.chars().all(is_decimal) {
            read.vector = Vector::Uniform(Part { measure, amount: java::parse_float(number).ok_or(line)? });
        }
        return Ok(read);
    };
    let mut parts = vec![Part::default(); limits.types.len()];
    for Pair { whole: pair, name, amount } in pairs(inside) {
        let (number, suffix) = java::split_prefix(amount, is_decimal);
        if suffix.contains(is_decimal) {
            read.unknown_unit.get_or_insert_with(|| pair.into());
            continue;
        }
        let amount = java::parse_float(number).ok_or(pair)?;
        let (measure, amount) = match suffix {
            "" => (Measure::Absolute, amount),
            "%" => (Measure::Percentage, amount),
            "w" => (Measure::Weight, amount),
            unit if units::is_known(unit) => (Measure::Absolute, in_mebibytes(amount as i64, unit).ok_or(pair)? as f32),
            _ => {
                read.unknown_unit.get_or_insert_with(|| pair.into());
                (Measure::Absolute, amount)
            }
        };
        match limits.slot(name).and_then(|slot| parts.get_mut(slot)) {
            Some(part) => *part = Part { measure, amount },
            None => _ = read.unknown_name.get_or_insert_with(|| name.into()),
        }
    }
    Ok(ParsedVector { vector: Vector::BySlot(parts), ..read })
}
