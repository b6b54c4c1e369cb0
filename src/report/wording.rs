//! How numbers, names and lists are written in messages.

pub use crate::support::{Decimal as Numeral, print_decimal as numeral};
use std::fmt::{self, Display, Formatter, Write};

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
#[derive(Clone, Copy)]
pub struct Quoted<'a>(pub &'a str);

impl Display for Quoted<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.write_char('"')?;
        for (count, character) in self.0.chars().enumerate() {
            match character {
                _ if count == LONGEST_QUOTE => return out.write_str("…\""),
                '\n' => out.write_str("\\n"),
                '\r' => out.write_str("\\r"),
                '\t' => out.write_str("\\t"),
                _ if character.is_control() => out.write_char('\u{fffd}'),
                _ => out.write_char(character),
            }?;
        }
        out.write_char('"')
    }
}

/// A name bare if it is a plain word such as `GPU` or `node:10.0.0.1`, and otherwise in quotes.
#[derive(Clone, Copy)]
pub struct Named<'a>(pub &'a str);

impl Display for Named<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let mut is_plain = (1..=2 * LONGEST_QUOTE).contains(&self.0.len());
        for byte in self.0.as_bytes() {
            is_plain &= matches!(byte, b'a'..=b'z' | b'A'..=b'Z' | b'-'..=b':' | b'_');
        }
        if is_plain { out.write_str(self.0) } else { Quoted(self.0).fmt(out) }
    }
}

pub fn quoted(text: &str) -> String {
    format!("{}", Quoted(text))
}

pub fn named(name: &str) -> String {
    format!("{}", Named(name))
}

/// A count with its noun: `1 bundle`, `3 bundles`.
#[derive(Clone, Copy)]
pub struct Counted<'a, N>(pub N, pub &'a str);

impl<N: Display> Display for Counted<'_, N> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let count = self.0.to_string();
        write!(out, "{count} {}{}", self.1, if count == "1" { "" } else { "s" })
    }
}

pub fn counted(count: usize, noun: &str) -> String {
    Counted(count, noun).to_string()
}

/// `a, b and c`, with `last` as the final joining word. A long list ends in `and 7 more`.
pub fn listing(items: impl IntoIterator<Item: Display>, last: &str) -> String {
    let mut items = items.into_iter();
    let mut shown: Vec<String> = items.by_ref().take(LONGEST_LISTING).map(|item| item.to_string()).collect();
    if let more @ 1.. = items.count() {
        shown.push(format!("{more} more"));
    }
    match shown.split_last() {
        Some((end, before @ [_, ..])) => format!("{} {last} {end}", before.join(", ")),
        _ => shown.concat(),
    }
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
