//! The units that a form may write a number in.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Count,
    /// `8 GB` is decimal and `8 GiB` binary.
    Bytes,
    /// Hadoop's MB, which is a MiB, so `8 GB`, `8g` and `8 GiB` are all 8192.
    Megabytes,
    Milliseconds,
    /// Epoch milliseconds, or an ISO date and time.
    Instant,
}

const DURATIONS: [(&[&str], f64); 6] = [
    (&["ms", "millisecond", "milliseconds"], 1.0),
    (&["s", "sec", "secs", "second", "seconds"], 1e3),
    (&["m", "min", "mins", "minute", "minutes"], 6e4),
    (&["h", "hr", "hrs", "hour", "hours"], 36e5),
    (&["d", "day", "days"], 864e5),
    (&["w", "week", "weeks"], 6048e5),
];

impl Unit {
    /// The number, and whether it was written with no unit.
    pub(super) fn parse(self, text: &str, parse_date: fn(&str) -> f64) -> Option<(f64, bool)> {
        let plain = text.trim().parse().ok();
        let number = plain.or_else(|| match self {
            Self::Count => None,
            Self::Instant => is_iso_time(text.trim()).then(|| parse_date(text.trim())),
            _ => self.sum_of_terms(&text.trim().to_ascii_lowercase()),
        });
        number.filter(|number| number.is_finite()).map(|number| (number, plain.is_some()))
    }

    pub(super) fn noun(self) -> &'static str {
        match self {
            Self::Count => "a number",
            Self::Bytes | Self::Megabytes => "an amount of memory",
            Self::Milliseconds => "a duration",
            Self::Instant => "a date and time",
        }
    }

    pub(super) fn help(self) -> &'static str {
        match self {
            Self::Count => "Write it like 8 or 0.5, with no comma.",
            Self::Bytes => "Write bytes with no comma, or use a unit, like 8 GiB or 500 MB.",
            Self::Megabytes => "Write megabytes with no comma, or use a unit, like 8 GiB.",
            Self::Milliseconds => "Write milliseconds, or use units, like 90m or 1h 30m.",
            Self::Instant => "Write epoch milliseconds, or a time like 2035-01-31T22:00Z.",
        }
    }

    /// `8 GiB`, or for durations `1h 30m`.
    fn sum_of_terms(self, mut rest: &str) -> Option<f64> {
        let mut sum = 0.0;
        loop {
            let (amount, after) = split_while(rest, |letter| letter.is_ascii_digit() || letter == '.');
            let (suffix, after) = split_while(after.trim_start(), |letter| letter.is_ascii_alphabetic());
            sum += amount.parse::<f64>().ok()? * self.factor(suffix)?;
            rest = after.trim_start();
            if rest.is_empty() {
                // 1.1h is a hair over 3,960,000 in floating point, and 0.1 GiB is no whole number of megabytes.
                return Some((sum - 1e-6).ceil().max(0.0));
            }
            if self != Self::Milliseconds {
                return None;
            }
        }
    }

    fn factor(self, suffix: &str) -> Option<f64> {
        if self == Self::Milliseconds {
            return DURATIONS.iter().find(|(names, _)| names.contains(&suffix)).map(|&(_, factor)| factor);
        }
        let (prefix, ending) = suffix.split_at_checked(1)?;
        let power = Some(["b", "k", "m", "g", "t", "p"].iter().position(|&known| known == prefix)? as u32)
            .filter(|&power| power > 0 || ending.is_empty())?;
        let base: u64 = match ending {
            "" | "b" if self == Self::Bytes => 1000,
            "" | "b" | "i" | "ib" => 1024,
            _ => return None,
        };
        Some(base.pow(power) as f64 / if self == Self::Megabytes { 1048576.0 } else { 1.0 })
    }
}

fn split_while(text: &str, passes: fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(|letter| !passes(letter)).unwrap_or(text.len()))
}

/// Hosts also parse `01/02/2035`, which is ambiguous, and a bare date, which they take to be in UTC.
fn is_iso_time(text: &str) -> bool {
    matches!(text.as_bytes(), [_, _, _, _, b'-', _, _, b'-', _, _, b'T' | b' ', _, _, b':', ..])
}

#[test]
fn reads_units() {
    let parse = |unit: Unit, text| unit.parse(text, |_| f64::NAN).map(|(number, _)| number);
    assert_eq!(parse(Unit::Megabytes, "8 GiB"), Some(8192.0));
    assert_eq!(parse(Unit::Megabytes, "1.5g"), Some(1536.0));
    assert_eq!(parse(Unit::Bytes, "8 GB"), Some(8e9));
    assert_eq!(parse(Unit::Bytes, "1Ki"), Some(1024.0));
    assert_eq!(parse(Unit::Milliseconds, "1h 30m"), Some(5_400_000.0));
    assert_eq!(parse(Unit::Milliseconds, "1.1h"), Some(3_960_000.0));
    for text in ["1,024", "8 GiBs", "inf", "GiB", "1g 1g", ""] {
        assert_eq!(parse(Unit::Megabytes, text), None, "{text}");
    }
}
