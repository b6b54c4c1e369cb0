use crate::support::parse_decimal;
use crate::syntax::tree::Data;
use crate::syntax::words::is_among;

/// The value of a number token. `None` for an imaginary or malformed one.
pub fn number(token: &str) -> Option<Data> {
    let digits: String = token.chars().filter(|&digit| digit != '_').collect();
    let radix = match digits.as_bytes() {
        [b'0', b'x' | b'X', ..] => 16,
        [b'0', b'o' | b'O', ..] => 8,
        [b'0', b'b' | b'B', ..] => 2,
        all if all.iter().all(u8::is_ascii_digit) => return parse_decimal(&digits).map(Data::Integer),
        _ => return parse_decimal(&digits).map(Data::Float),
    };
    in_radix(digits.get(2..)?, radix).map(Data::Integer)
}

/// What `float` makes of `"inf"`, `"-Infinity"`, `"nan"` and the like.
pub fn non_finite(text: &str) -> Option<f64> {
    let word = text.to_ascii_lowercase();
    let named = [("nan", f64::NAN), ("inf infinity", f64::INFINITY), ("-inf -infinity", f64::NEG_INFINITY)];
    named.iter().find(|(names, _)| is_among(&word, names)).map(|&(_, number)| number)
}

fn in_radix(digits: &str, radix: u32) -> Option<f64> {
    digits.chars().try_fold(0.0, |sum, digit| Some(sum * f64::from(radix) + f64::from(digit.to_digit(radix)?)))
}

/// Adds what a string token says to `out`. `None` for bytes, a template, or an f-string that has a field.
pub fn string(token: &str, out: &mut String) -> Option<()> {
    let (prefix, quoted) = token.split_at_checked(token.bytes().position(|byte| byte == b'"' || byte == b'\'')?)?;
    let has = |letter| prefix.bytes().any(|byte| byte | 0x20 == letter);
    let quotes = if matches!(quoted.as_bytes(), [first, second, _, ..] if first == second) { 3 } else { 1 };
    let mut rest = quoted.get(quotes..quoted.len() - quotes).filter(|_| !has(b'b') && !has(b't'))?.chars();
    while let Some(character) = rest.next() {
        match character {
            '{' | '}' if has(b'f') => return None,
            '\\' if !has(b'r') => {
                let escape = rest.as_str();
                let (skipped, length, radix) = match rest.next()? {
                    'x' => (1, 2, 16),
                    'u' => (1, 4, 16),
                    'U' => (1, 8, 16),
                    '0'..='7' => (0, escape.bytes().take(3).take_while(|byte| matches!(byte, b'0'..=b'7')).count(), 8),
                    'N' | '\r' => return None,
                    '\n' => continue,
                    letter => {
                        match b"ntrabfv\\'\"".iter().position(|&known| char::from(known) == letter) {
                            Some(index) => out.push(char::from(*b"\n\t\r\x07\x08\x0c\x0b\\'\"".get(index)?)),
                            None => out.extend(['\\', letter]),
                        }
                        continue;
                    }
                };
                let (digits, after) = escape.get(skipped..)?.split_at_checked(length)?;
                out.push(char::from_u32(in_radix(digits, radix)? as u32)?);
                rest = after.chars();
            }
            _ => out.push(character),
        }
    }
    Some(())
}
