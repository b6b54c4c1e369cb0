//! How numbers, names and lists are written in messages.

use std::fmt::{self, Display, Formatter, Write};

const LONGEST_QUOTE: usize = 80;
const LONGEST_LISTING: usize = 12;

/// A number as JavaScript writes it, in the fewest digits that read back the same: `0.57`, `1e-7`, `-Infinity`.
#[derive(Clone, Copy)]
pub struct Numeral(pub f64);

impl Display for Numeral {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let Self(number) = *self;
        match number.abs() {
            0.0 => out.write_str("0"),
            f64::INFINITY => out.write_str(if number < 0.0 { "-Infinity" } else { "Infinity" }),
            ..1e-6 => write!(out, "{number:e}"),
            1e21.. => out.write_str(&format!("{number:e}").replace('e', "e+")),
            _ => write!(out, "{number}"),
        }
    }
}

/// A number to at most `decimals` places.
pub fn rounded(number: f64, decimals: u32) -> String {
    let scale = f64::from(10u32.pow(decimals));
    Numeral(if number.abs() < 1e15 { (number * scale).round() / scale } else { number }).to_string()
}

/// The shortest decimal that reads back as this f32, so that 0.7 is not 0.699999988079071.
pub fn shortest(number: f32) -> f64 {
    if number.fract() == 0.0 && number.abs() < 1e7 {
        return number.into();
    }
    number.to_string().parse().unwrap_or(number.into())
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
        let is_plain = (1..=2 * LONGEST_QUOTE).contains(&self.0.len())
            && self.0.chars().all(|letter| letter.is_ascii_alphanumeric() || "-./:_".contains(letter));
        if is_plain { out.write_str(self.0) } else { Quoted(self.0).fmt(out) }
    }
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
    fn numbers_are_written_as_in_javascript() {
        let numbers = [4.0, -0.0, -0.57, 1e-5, -1.25e-12, 1e300, f64::NEG_INFINITY, f64::NAN];
        let written = ["4", "0", "-0.57", "0.00001", "-1.25e-12", "1e+300", "-Infinity", "NaN"];
        assert_eq!(numbers.map(|number| Numeral(number).to_string()), written);
    }

    #[test]
    fn an_f32_is_written_as_it_was_typed() {
        assert_eq!(Numeral(shortest(0.7)).to_string(), "0.7");
        assert_eq!(Numeral(shortest(33.33)).to_string(), "33.33");
    }
}
