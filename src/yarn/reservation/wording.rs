//! How times are written in messages.

pub const DAY: i64 = 86_400_000;

/// Writes each number in place of the next `{number}`, `{time}` or `{duration}`. Unlike `format!`, this adds next to
/// nothing to the wasm for each message.
pub fn say(template: &str, numbers: &[i64]) -> String {
    say_of(template, numbers, &|number| number.to_string())
}

/// As `say`, where `{amount}` is worded by the function.
pub fn say_of(template: &str, numbers: &[i64], amount: &dyn Fn(i64) -> String) -> String {
    let (mut out, mut rest) = (String::new(), template);
    for &number in numbers {
        let Some((before, placeholder)) = rest.split_once('{') else { break };
        let (kind, after) = placeholder.split_once('}').unwrap_or_default();
        out.push_str(before);
        out.push_str(&match kind {
            "time" => instant(number),
            "duration" => duration(number),
            "amount" => amount(number),
            _ => number.to_string(),
        });
        rest = after;
    }
    out + rest
}

/// `1 h 30 min`, `45 s 500 ms`.
fn duration(milliseconds: i64) -> String {
    let (mut out, mut left) = (String::new(), milliseconds);
    for (unit, length) in &[("d", DAY), ("h", 3_600_000), ("min", 60_000), ("s", 1000), ("ms", 1)] {
        if left >= *length || (*length == 1 && out.is_empty()) {
            out += &format!("{}{} {unit}", if out.is_empty() { "" } else { " " }, left / length);
            left %= length;
        }
    }
    out
}

/// `2035-01-31 22:00 UTC`, with seconds and milliseconds where there are any.
fn instant(time: i64) -> String {
    // Counted from 1 March of the year 0, so that a leap day ends its year; 400 years have 146,097 days.
    let days = time.div_euclid(DAY) + 719_468;
    let day_of_era = days.rem_euclid(146_097);
    let year_of_era = (day_of_era - day_of_era / 1460 + day_of_era / 36_524 - day_of_era / 146_096) / 365;
    let day_of_year = day_of_era - (365 * year_of_era + year_of_era / 4 - year_of_era / 100);
    let from_march = (5 * day_of_year + 2) / 153;
    let (month, day) = ((from_march + 2) % 12 + 1, day_of_year - (153 * from_march + 2) / 5 + 1);
    let year = days.div_euclid(146_097) * 400 + year_of_era + i64::from(month <= 2);
    let clock = time.rem_euclid(DAY);
    let (hour, minute, second, thousandths) = (clock / 3_600_000, clock / 60_000 % 60, clock / 1000 % 60, clock % 1000);
    let mut out = format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}.{thousandths:03}");
    if thousandths == 0 {
        out.truncate(out.len() - if second == 0 { ":00.000".len() } else { ".000".len() });
    }
    out + " UTC"
}

#[test]
fn writes_times() {
    assert_eq!(instant(0), "1970-01-01 00:00 UTC");
    assert_eq!(instant(951_868_799_001), "2000-02-29 23:59:59.001 UTC");
    assert_eq!(instant(-1000), "1969-12-31 23:59:59 UTC");
    assert_eq!(say("{duration}, {duration} or {number}.", &[5_400_500, -1, 7]), "1 h 30 min 500 ms, -1 ms or 7.");
}
