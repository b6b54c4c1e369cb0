//! Hadoop's units of a resource amount.

const DECIMAL: [&str; 10] = ["p", "n", "u", "m", "", "k", "M", "G", "T", "P"];
const BINARY: [&str; 5] = ["Ki", "Mi", "Gi", "Ti", "Pi"];

/// The size of a unit, in the smallest one.
fn size(unit: &str) -> Option<i128> {
    let place = |units: &[&str]| units.iter().position(|known| *known == unit).map(|place| place as u32);
    match place(&DECIMAL) {
        Some(place) => Some(1000i128.pow(place)),
        None => Some(1_000_000_000_000 << (10 * (place(&BINARY)? + 1))),
    }
}

pub(crate) fn is_known(unit: &str) -> bool {
    size(unit).is_some()
}

/// Converts and truncates. `None` for an unknown unit or an overflow.
pub(crate) fn convert(amount: i64, from: &str, to: &str) -> Option<i64> {
    (i128::from(amount).checked_mul(size(from)?)? / size(to)?).try_into().ok()
}
