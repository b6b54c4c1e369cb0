//! Ray's arithmetic: a quantity is cut to four decimals once, and sums are exact from then on.

use crate::report::wording::{named, numeral};

/// A quantity in ten-thousandths.
pub type Amount = i64;

pub const WHOLE: Amount = 10_000;
/// The most of anything that a node may declare.
pub const MOST_ON_A_NODE: f64 = 1e14;

/// Resources that count separate devices, so that a quantity is some whole ones or a part of one.
const DEVICES: [&str; 10] = ["GPU", "TPU", "NPU", "HPU", "MLU", "RBLN", "FURIOSA", "TTNPU", "MBLT", "neuron_cores"];

pub fn is_device(name: &str) -> bool {
    DEVICES.contains(&name)
}

pub fn is_bytes(name: &str) -> bool {
    matches!(name, "memory" | "object_store_memory")
}

/// Whether the resource says which node it is, and not how much the node has.
pub fn is_marker(name: &str) -> bool {
    name.starts_with("node:") || name.starts_with("accelerator_type:")
}

/// The product is taken in floating point and then cut, as Ray does, so 0.57 becomes 5699.
/// What Ray cannot hold becomes an amount that no node has.
pub fn amount(quantity: f64) -> Amount {
    if quantity.is_finite() { (quantity * WHOLE as f64) as Amount } else { Amount::MAX }
}

pub fn quantity(amount: Amount) -> f64 {
    if amount % WHOLE == 0 { (amount / WHOLE) as f64 } else { amount as f64 / WHOLE as f64 }
}

/// `2 CPU`, or `8 GiB of memory` in the largest unit that shows it exactly.
pub fn worded(name: &str, quantity: f64) -> String {
    const UNITS: [(&str, f64); 6] =
        [("TiB", 1099511627776.0), ("TB", 1e12), ("GiB", 1073741824.0), ("GB", 1e9), ("MiB", 1048576.0), ("MB", 1e6)];
    if !is_bytes(name) {
        return format!("{} {}", numeral(quantity), named(name));
    }
    let exact = |&(_, size): &(&str, f64)| quantity >= size && (quantity * 100.0 / size).fract() == 0.0;
    let (unit, size) = UNITS.into_iter().find(exact).unwrap_or(("bytes", 1.0));
    format!("{} {unit} of {name}", numeral(quantity / size))
}
