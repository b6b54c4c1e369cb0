//! Reads eight bytes at a time, which wasm's `memcmp` does not.
pub fn word(bytes: &[u8], at: usize) -> Option<u64> {
    match bytes.get(at..) {
        Some(&[a, b, c, d, e, f, g, h, ..]) => Some(u64::from_le_bytes([a, b, c, d, e, f, g, h])),
        _ => None,
    }
}
pub fn same(text: &[u8], other: &[u8]) -> bool {
    let Some(last) = text.len().checked_sub(8).filter(|_| text.len() == other.len()) else { return text == other };
    let mut at = 0;
    while at < last && word(text, at) == word(other, at) {
        at += 8;
    }
    at >= last && word(text, last) == word(other, last)
}
