//! Ray's arithmetic: a quantity is cut to four decimals once, and sums are exact from then on.

/// A quantity in ten-thousandths.
pub type Amount = i64;

pub const WHOLE: Amount = 10_000;
/// The share of an accelerator's marker resource that Ray asks for.
pub const MARKER_SHARE: f64 = 0.001;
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
