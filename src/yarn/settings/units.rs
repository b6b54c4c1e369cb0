//! Hadoop's units of a resource amount.

const UNITS: [&str; 15] = ["p", "n", "u", "m", "", "k", "M", "G", "T", "P", "Ki", "Mi", "Gi", "Ti", "Pi"];

/// The size of a unit, as a numerator and a denominator.
fn size(unit: &str) -> Option<(i64, i64)> {
    Some(match UNITS.iter().position(|known| *known == unit)? as u32 {
        place @ ..4 => (1, 1000i64.pow(4 - place)),
        place @ ..10 => (1000i64.pow(place - 4), 1),
        place => (1 << (10 * (place - 9)), 1),
    })
}

pub(crate) fn is_known(unit: &str) -> bool {
    size(unit).is_some()
}

/// Converts and truncates. `None` for an unknown unit or an overflow.
pub(crate) fn convert(amount: i64, from: &str, to: &str) -> Option<i64> {
    let (from, to) = (size(from)?, size(to)?);
    let (up, down) = (from.0.checked_mul(to.1)?, from.1.checked_mul(to.0)?);
    match amount.checked_mul(up) {
        Some(product) => product.checked_div(down),
        None => amount.checked_mul(up.checked_div(down).filter(|&factor| factor > 0)?),
    }
}
