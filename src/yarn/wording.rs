//! How times, amounts and shares are written in YARN's messages.

use crate::report::wording::{Named, Numeral, rounded, shortest};
use std::fmt::{self, Display, Formatter};

pub const SECOND: i64 = 1000;
pub const MINUTE: i64 = 60 * SECOND;
pub const HOUR: i64 = 60 * MINUTE;
pub const DAY: i64 = 24 * HOUR;

/// An amount of a resource with its unit: `2048 MB`, `4 vcores`, `1 vcore`. With `{:#}` it is `2,048 MB`.
#[derive(Clone, Copy)]
pub(crate) struct Amount<'a>(pub i64, pub &'a str);

impl Display for Amount<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match *self {
            Self(1, "vcores") => out.write_str("1 vcore"),
            Self(amount, unit) if out.alternate() => write!(out, "{} {unit}", with_separators(amount)),
            Self(amount, unit) => write!(out, "{amount} {unit}"),
        }
    }
}

fn with_separators(number: i64) -> String {
    match number / 1000 {
        0 => number.to_string(),
        thousands => format!("{},{:03}", with_separators(thousands), (number % 1000).abs()),
    }
}

/// An f32 as it was typed: `0.7`, not `0.699999988079071`.
#[derive(Clone, Copy)]
pub(crate) struct Float(pub f32);

impl Display for Float {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        Numeral(shortest(self.0)).fmt(out)
    }
}

/// A fraction as a number of percent, to three places and with no sign: 0.125 is `12.5`.
#[derive(Clone, Copy)]
pub(crate) struct Percent(pub f32);

impl Display for Percent {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.write_str(&rounded(f64::from(self.0) * 100.0, 3))
    }
}

/// A queue's path and a node label: `root.a (label gpu)`, or the path alone where the label is empty.
#[derive(Clone, Copy)]
pub(crate) struct QueueOnLabel<'a>(pub &'a str, pub &'a str);

impl Display for QueueOnLabel<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match *self {
            Self(path, "") => Named(path).fmt(out),
            Self(path, label) => write!(out, "{} (label {})", Named(path), Named(label)),
        }
    }
}

/// A length of time, given in milliseconds: `1 h 30 min`, `45 s 500 ms`.
#[derive(Clone, Copy)]
pub(crate) struct Duration(pub i64);

impl Display for Duration {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let mut left = self.0;
        if left <= 0 {
            return write!(out, "{left} ms");
        }
        let mut separator = "";
        for (unit, length) in [("d", DAY), ("h", HOUR), ("min", MINUTE), ("s", SECOND), ("ms", 1)] {
            if left >= length {
                write!(out, "{separator}{} {unit}", left / length)?;
                left %= length;
                separator = " ";
            }
        }
        Ok(())
    }
}

/// How many minutes a clock is ahead of UTC: `UTC`, `UTC-8`, `UTC+5:30`.
#[derive(Clone, Copy, Default)]
pub(crate) struct UtcOffset(pub i32);

impl Display for UtcOffset {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let (sign, minutes) = (if self.0 < 0 { '-' } else { '+' }, self.0.unsigned_abs());
        match (minutes / 60, minutes % 60) {
            (0, 0) => out.write_str("UTC"),
            (hours, 0) => write!(out, "UTC{sign}{hours}"),
            (hours, minutes) => write!(out, "UTC{sign}{hours}:{minutes:02}"),
        }
    }
}

/// A moment, given in milliseconds since 1970: `2035-01-31 22:00 UTC`, with seconds and milliseconds if it has any.
#[derive(Clone, Copy)]
pub(crate) struct Time(pub i64, pub UtcOffset);

impl Display for Time {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let Self(time, offset) = *self;
        let local = time.saturating_add(i64::from(offset.0) * MINUTE);
        let (year, month, day) = civil_date(local.div_euclid(DAY));
        let clock = local.rem_euclid(DAY);
        write!(out, "{year}-{month:02}-{day:02} {:02}:{:02}", clock / HOUR, clock % HOUR / MINUTE)?;
        if clock % MINUTE != 0 {
            write!(out, ":{:02}", clock % MINUTE / SECOND)?;
        }
        if clock % SECOND != 0 {
            write!(out, ".{:03}", clock % SECOND)?;
        }
        write!(out, " {offset}")
    }
}

/// The year, month and day that come `days` after 1970-01-01. Date libraries stop short of a Java long's range.
pub(crate) fn civil_date(days: i64) -> (i64, i64, i64) {
    // Counted from 1 March of the year 0, so that a leap day ends its year; 400 years have 146,097 days.
    let days = days + 719_468;
    let day_of_era = days.rem_euclid(146_097);
    let year_of_era = (day_of_era - day_of_era / 1460 + day_of_era / 36_524 - day_of_era / 146_096) / 365;
    let day_of_year = day_of_era - (365 * year_of_era + year_of_era / 4 - year_of_era / 100);
    let from_march = (5 * day_of_year + 2) / 153;
    let (month, day) = ((from_march + 2) % 12 + 1, day_of_year - (153 * from_march + 2) / 5 + 1);
    (days.div_euclid(146_097) * 400 + year_of_era + i64::from(month <= 2), month, day)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_show_seconds_only_where_there_are_any() {
        assert_eq!(Time(0, UtcOffset(0)).to_string(), "1970-01-01 00:00 UTC");
        assert_eq!(Time(951_868_799_001, UtcOffset(0)).to_string(), "2000-02-29 23:59:59.001 UTC");
        assert_eq!(Time(-1000, UtcOffset(0)).to_string(), "1969-12-31 23:59:59 UTC");
    }

    #[test]
    fn times_name_their_offset() {
        assert_eq!(Time(0, UtcOffset(-480)).to_string(), "1969-12-31 16:00 UTC-8");
        assert_eq!(Time(0, UtcOffset(330)).to_string(), "1970-01-01 05:30 UTC+5:30");
    }

    #[test]
    fn amounts_take_separators_when_asked() {
        assert_eq!(format!("{0} {0:#}", Amount(-1_018_032, "MB")), "-1018032 MB -1,018,032 MB");
    }

    #[test]
    fn durations_leave_out_empty_units() {
        assert_eq!(Duration(5_400_500).to_string(), "1 h 30 min 500 ms");
        assert_eq!(Duration(0).to_string(), "0 ms");
        assert_eq!(Duration(-1).to_string(), "-1 ms");
    }
}
