//! Decimal text to and from f64. In wasm the host does the hard cases, since the standard library's tables would take a
//! tenth of the size budget. So use these, never `parse::<f64>` or `{}` on a float.

#[cfg(target_arch = "wasm32")]
use crate::wasm::host;
use std::fmt::{self, Display, Formatter, Write};

/// A number as C, Java, JSON and Python all write it: `8`, `-0.5`, `.5`, `5.`, `+1e9`. No blanks, and no `NaN` or `inf`.
pub fn parse_decimal(text: &str) -> Option<f64> {
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    let (mut digits, mut count, mut places) = (0u64, 0, None);
    for byte in unsigned.bytes() {
        match byte {
            b'0'..=b'9' => (digits, count) = (digits.wrapping_mul(10).wrapping_add(u64::from(byte - b'0')), count + 1),
            b'.' if places.is_none() => places = Some(count),
            b'e' | b'E' if count > 0 => {
                return host::parse(text).filter(|_| text.ends_with(|last: char| last.is_ascii_digit()));
            }
            _ => return None,
        }
    }
    match count {
        0 => None,
        // Both parts are exact in an f64, so their quotient is rounded correctly.
        1..=15 => {
            let size = digits as f64 / 10u64.pow(count - places.unwrap_or(count)) as f64;
            Some(if text.starts_with('-') { -size } else { size })
        }
        _ => host::parse(text),
    }
}

/// Shows as the shortest text that reads back as the number, as JavaScript writes it: `0.57`, `1e-7`, `-Infinity`.
#[derive(Clone, Copy)]
pub struct Decimal(pub f64);

impl Display for Decimal {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let Self(number) = *self;
        // With at most 15 digits, a decimal that reads back as the number is the shortest one that does.
        let scaled = (number * 1e4) as i64;
        if number.abs() >= 1e11 || scaled as f64 / 1e4 != number {
            return out.write_str(&host::print(number));
        }
        if scaled < 0 {
            out.write_char('-')?;
        }
        let (whole, mut fraction) = (scaled.unsigned_abs() / 10_000, (scaled.unsigned_abs() % 10_000) as u32);
        whole.fmt(out)?;
        if fraction > 0 {
            out.write_char('.')?;
        }
        while fraction > 0 {
            out.write_char(char::from(b'0' + (fraction / 1000) as u8))?;
            fraction = fraction % 1000 * 10;
        }
        Ok(())
    }
}

pub fn print_decimal(number: f64) -> String {
    format!("{}", Decimal(number))
}

#[cfg(not(target_arch = "wasm32"))]
mod host {
    pub fn parse(text: &str) -> Option<f64> {
        text.parse().ok()
    }

    pub fn print(number: f64) -> String {
        match number.abs() {
            f64::INFINITY => number.to_string().replace("inf", "Infinity"),
            size if size < 1e-6 => format!("{number:e}"),
            size if size >= 1e21 => format!("{number:e}").replace('e', "e+"),
            _ => number.to_string(),
        }
    }
}

#[test]
fn agrees_with_the_standard_library() {
    for text in
        ["0.57", "-33.33", ".5", "5.", "+1e9", "0.1234567890123456789", "1e", ".", "", "1 ", "1.2.3", "e5", "--1"]
    {
        assert_eq!(parse_decimal(text), text.parse().ok(), "{text}");
    }
    for (number, text) in [(4.0, "4"), (-0.57, "-0.57"), (1e300, "1e+300"), (-1.25e-12, "-1.25e-12"), (1e-5, "0.00001")]
    {
        assert_eq!(print_decimal(number), text);
    }
    for number in (-20_000..20_000).flat_map(|step| [f64::from(step) / 1e4, f64::from(step) * 1234567.0625]) {
        assert_eq!(print_decimal(number), number.to_string());
    }
}
