//! The two readers that Hadoop runs over every capacity: one for absolute resources, one for mixed mode.

use crate::support::Scan;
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
pub(super) struct Read {
    pub value: Vector,
    pub unknown_name: Option<String>,
    pub unknown_unit: Option<String>,
}

impl Read {
    fn of(value: Vector) -> Self {
        Self { value, unknown_name: None, unknown_unit: None }
    }
}

/// What is between the brackets, if all of it is word characters, `.,-= /` or `extra`.
fn inside(text: &str, extra: u8) -> Option<&str> {
    let inside = text.strip_prefix("[")?;
    let inside = inside.strip_suffix("\n").unwrap_or(inside).strip_suffix("]")?;
    let allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"_.,-= /".contains(&byte) || byte == extra;
    Some(inside).filter(|inside| !inside.is_empty() && inside.bytes().all(allowed))
}

pub(super) fn is_absolute(text: &str) -> bool {
    inside(text, b'=').is_some()
}

pub(super) fn is_vector(text: &str) -> bool {
    text.has("[") && vector_inside(&text.replaced(&[(" ", "")])).is_some()
}

fn vector_inside(squeezed: &str) -> Option<&str> {
    let inside = inside(squeezed, b'%')?;
    let pieces = java::pieces(inside, "=");
    let [first, middle @ .., last] = pieces.as_slice() else { return None };
    (!first.is_empty() && !last.is_empty() && middle.iter().all(|piece| piece.len() > 1)).then_some(inside)
}

/// Each `name=amount`, whole and in its two halves.
fn pairs(inside: &str) -> Vec<(&str, &str, &str)> {
    let mut pairs = Vec::new();
    for pair in java::trim(inside).parts(",") {
        if let [name, amount, ..] = *java::split(pair, "=") {
            pairs.push((pair, java::trim(name), amount));
        }
    }
    pairs
}

/// Reads `[memory=N,vcores=N]`; any other text is nothing. The error is the pair that Hadoop fails on.
pub(super) fn absolute(text: &str, limits: &Limits) -> Result<Amounts, String> {
    let mut amounts = Amounts::default();
    for (pair, name, amount) in inside(text, b'=').map(pairs).unwrap_or_default() {
        let (digits, unit) = amount.span_back(|byte| byte.is_ascii_alphabetic());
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
pub(super) fn vector(text: &str, limits: &Limits) -> Result<Read, String> {
    let squeezed = text.replaced(&[(" ", "")]);
    let Some(inside) = vector_inside(&squeezed) else {
        let line = squeezed.span(|byte| byte != b'\n' && byte != b'\r').0;
        let (number, measure) =
            line.strip_suffix('w').map_or((line, Measure::Percentage), |number| (number, Measure::Weight));
        if number.is_empty() || !number.is_all(is_decimal) {
            return Ok(Read::of(Vector::Unset));
        }
        return Ok(Read::of(Vector::Uniform(Part { measure, amount: java::parse_float(number).ok_or(line)? })));
    };
    let mut parts = vec![Part::default(); limits.types.len()];
    let mut read = Read::of(Vector::Unset);
    for (pair, name, written) in pairs(inside) {
        let (number, suffix) = written.span(is_decimal);
        if !suffix.is_all(|byte| !is_decimal(byte)) {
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
    Ok(Read { value: Vector::BySlot(parts), ..read })
}
