//! Java source, which is only written.

use super::json::quote;

/// A string literal in ASCII, so that it means the same whatever encoding the compiler assumes.
pub fn java_string(text: &str) -> String {
    let mut out = String::new();
    for unit in quote(text).encode_utf16() {
        match u8::try_from(unit) {
            Ok(byte @ ..0x80) => out.push(byte.into()),
            _ => out += &format!("\\u{:04x}", unit),
        }
    }
    out
}
