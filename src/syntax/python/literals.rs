use crate::support::{Scan, parse_decimal};
use crate::syntax::tree::Data;
use crate::syntax::words::is_among;

/// The value of a number token. `None` for an imaginary or malformed one.
pub fn number(token: &str) -> Option<Data> {
    let digits = token.replaced(&[("_", "")]);
    let radix = match digits.as_bytes() {
        [b'0', b'x' | b'X', ..] => 16,
        [b'0', b'o' | b'O', ..] => 8,
        [b'0', b'b' | b'B', ..] => 2,
        _ if digits.is_all(|byte| byte.is_ascii_digit()) => return parse_decimal(&digits).map(Data::Integer),
        _ => return parse_decimal(&digits).map(Data::Float),
    };
    in_radix(digits.get(2..)?, radix).map(Data::Integer)
}

/// What `float` makes of the names that Python and JavaScript print.
pub fn non_finite(text: &str) -> Option<f64> {
    let size = if text.starts_with('-') { f64::NEG_INFINITY } else { f64::INFINITY };
    is_among(text, "inf -inf Infinity -Infinity").then_some(size).or(is_among(text, "nan NaN").then_some(f64::NAN))
}

pub fn in_radix(digits: &str, radix: u32) -> Option<f64> {
    digits.chars().try_fold(0.0, |sum, digit| Some(sum * f64::from(radix) + f64::from(digit.to_digit(radix)?)))
}

/// Adds what a string token says to `out`. `None` for bytes, a template, or an f-string that has a field.
pub fn string(token: &str, out: &mut String) -> Option<()> {
    let (prefix, quoted) = token.span(|byte| byte.is_ascii_alphabetic());
    let has = |letter| prefix.bytes().any(|byte| byte | 0x20 == letter);
    let quotes = if matches!(quoted.as_bytes(), [first, second, _, ..] if first == second) { 3 } else { 1 };
    let mut rest = quoted.get(quotes..quoted.len() - quotes).filter(|_| !has(b'b') && !has(b't'))?.chars();
    while let Some(character) = rest.next() {
        match character {
            '{' | '}' if has(b'f') => return None,
            '\\' if !has(b'r') => {
                let letter = rest.next()?;
                let digits = match letter {
                    'x' => 2,
                    'u' => 4,
                    'U' => 8,
                    _ => {
                        // The rarer escapes leave the string unknown.
                        let index = b"ntr\\'\"".iter().position(|&known| char::from(known) == letter)?;
                        out.push(char::from(*b"\n\t\r\\'\"".get(index)?));
                        continue;
                    }
                };
                let (digits, after) = rest.as_str().split_at_checked(digits)?;
                out.push(char::from_u32(in_radix(digits, 16)? as u32)?);
                rest = after.chars();
            }
            _ => out.push(character),
        }
    }
    Some(())
}
