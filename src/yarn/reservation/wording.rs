//! How times are written in messages.

pub const DAY: i64 = 86_400_000;

/// `1 h 30 min`, `45 s 500 ms`.
pub fn duration(milliseconds: i64) -> String {
    if milliseconds <= 0 {
        return format!("{milliseconds} ms");
    }
    let (mut out, mut left) = (String::new(), milliseconds);
    for (unit, length) in [("d", DAY), ("h", 3_600_000), ("min", 60_000), ("s", 1000), ("ms", 1)] {
        if left >= length {
            out += &format!("{}{} {unit}", if out.is_empty() { "" } else { " " }, left / length);
            left %= length;
        }
    }
    out
}

/// `2035-01-31 22:00 UTC`, with seconds and milliseconds where there are any.
pub fn instant(time: i64) -> String {
    // Counted from 1 March of the year 0, so that a leap day ends its year; 400 years have 146,097 days.
    let days = time.div_euclid(DAY) + 719_468;
    let day_of_era = days.rem_euclid(146_097);
    let year_of_era = (day_of_era - day_of_era / 1460 + day_of_era / 36_524 - day_of_era / 146_096) / 365;
    let day_of_year = day_of_era - (365 * year_of_era + year_of_era / 4 - year_of_era / 100);
    let from_march = (5 * day_of_year + 2) / 153;
    let (month, day) = ((from_march + 2) % 12 + 1, day_of_year - (153 * from_march + 2) / 5 + 1);
    let year = days.div_euclid(146_097) * 400 + year_of_era + i64::from(month <= 2);
    let clock = time.rem_euclid(DAY);
    let mut out = format!("{year}-{month:02}-{day:02} {:02}:{:02}", clock / 3_600_000, clock / 60_000 % 60);
    if clock % 60_000 != 0 {
        out += &format!(":{:02}", clock / 1000 % 60);
    }
    if clock % 1000 != 0 {
        out += &format!(".{:03}", clock % 1000);
    }
    out + " UTC"
}

#[test]
fn writes_times() {
    assert_eq!(instant(0), "1970-01-01 00:00 UTC");
    assert_eq!(instant(951_868_799_001), "2000-02-29 23:59:59.001 UTC");
    assert_eq!(instant(-1000), "1969-12-31 23:59:59 UTC");
    assert_eq!(duration(5_400_500), "1 h 30 min 500 ms");
}
