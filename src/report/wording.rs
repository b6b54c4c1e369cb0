//! How numbers, names and lists are written in messages.

pub use crate::support::print_decimal as numeral;

const LONGEST_QUOTE: usize = 80;
const LONGEST_LISTING: usize = 12;

/// A number to at most `decimals` places.
pub fn rounded(number: f64, decimals: u32) -> String {
    let scale = f64::from(10u32.pow(decimals));
    numeral(if number.abs() < 1e15 { (number * scale).round() / scale } else { number })
}

/// The shortest decimal that reads back as this f32, so that 0.7 is not 0.699999988079071.
pub fn shortest(number: f32) -> f64 {
    let wide = f64::from(number);
    let mut scale = 1.0;
    while scale < 1e16 {
        let candidate = (wide * scale).round() / scale;
        if candidate as f32 == number {
            return candidate;
        }
        scale *= 10.0;
    }
    wide
}

/// The user's text in quotes, on one line, and cut short if it is long.
pub fn quoted(text: &str) -> String {
    let mut out = String::with_capacity(text.len().min(LONGEST_QUOTE) + 2);
    out.push('"');
    for (count, character) in text.chars().enumerate() {
        match character {
            _ if count == LONGEST_QUOTE => {
                out.push('…');
                break;
            }
            '\n' => out.push_str("\\n"),
            '\r' => out.push_str("\\r"),
            '\t' => out.push_str("\\t"),
            _ if character.is_control() => out.push('\u{fffd}'),
            _ => out.push(character),
        }
    }
    out.push('"');
    out
}

/// A name bare if it is a plain word such as `GPU` or `node:10.0.0.1`, and otherwise in quotes.
pub fn named(name: &str) -> String {
    let plain = |byte: u8| byte.is_ascii_alphanumeric() || b"_-.:/".contains(&byte);
    if (1..=2 * LONGEST_QUOTE).contains(&name.len()) && name.bytes().all(plain) {
        name.to_owned()
    } else {
        quoted(name)
    }
}

/// `1 bundle`, `3 bundles`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `a, b and c`, with `last` as the final joining word. A long list ends in `and 7 more`.
pub fn listing(items: &[impl AsRef<str>], last: &str) -> String {
    let mut out = String::new();
    for (index, item) in items.iter().enumerate() {
        if index == LONGEST_LISTING {
            return format!("{out} {last} {} more", items.len() - index);
        }
        if index > 0 && index + 1 == items.len() {
            out.extend([" ", last, " "]);
        } else if index > 0 {
            out.push_str(", ");
        }
        out.push_str(item.as_ref());
    }
    out
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_f32_is_written_as_it_was_typed() {
        assert_eq!(numeral(shortest(0.7)), "0.7");
        assert_eq!(numeral(shortest(33.33)), "33.33");
    }
}
