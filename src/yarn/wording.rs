//! Messages as rows of constants with numbers written into them, which costs the wasm far less than `format!` does.

use crate::report::wording::{named, numeral, quoted, rounded, shortest};
use crate::report::{Effect, Problem};
use crate::support::Scan;

pub const DAY: i64 = 86_400_000;

/// The wording of a problem. See `Details` for what its message and help may hold.
pub(crate) struct Complaint {
    pub rule: &'static str,
    pub effect: Effect,
    pub message: &'static str,
    pub help: &'static str,
}

/// A `&'static Complaint`, from a rule, the name of an effect, a message and its help.
macro_rules! complaint {
    ($rule:expr, $effect:ident, $message:expr, $help:expr $(,)?) => {
        &const {
            $crate::yarn::wording::Complaint {
                rule: $rule.id,
                effect: $crate::report::Effect::$effect,
                message: $message,
                help: $help,
            }
        }
    };
}
pub(crate) use complaint;

/// What is written into templates, each list in turn.
#[derive(Default)]
pub(crate) struct Details<'a> {
    /// One for each `{text}`, `{named}` or `{quoted}`, and a queue's path and a label for each `{share}`.
    pub texts: &'a [&'a str],
    /// One for each `{number}`, `{time}`, `{duration}` or `{amount}`.
    pub numbers: &'a [i64],
    /// One for each `{float}` or `{percent}`.
    pub floats: &'a [f32],
    /// What an `{amount}` is in.
    pub unit: &'a str,
}

impl<'a> Details<'a> {
    pub fn fill(&mut self, mut template: &str) -> String {
        let mut out = String::with_capacity(template.len() + 64);
        while let Some((before, rest)) = template.cut("{") {
            let (kind, after) = rest.cut("}").unwrap_or_default();
            out.push_str(before);
            template = after;
            out += &match kind {
                "text" => self.next_text().into(),
                "named" => named(self.next_text()),
                "quoted" => quoted(self.next_text()),
                "share" => {
                    let share = [self.next_text(), self.next_text()];
                    fill(if share[1].is_empty() { "{named}" } else { "{named} (label {named})" }, &share)
                }
                "float" => numeral(shortest(self.next_float())),
                "percent" => percent(self.next_float()),
                "time" => instant(self.next_number()),
                "duration" => duration(self.next_number()),
                "amount" => match [self.next_number()] {
                    [1] if self.unit == "vcores" => "1 vcore".into(),
                    amount => count("{number} {text}", &[self.unit], &amount),
                },
                _ => self.next_number().to_string(),
            };
        }
        out + template
    }
    fn next_text(&mut self) -> &'a str {
        self.texts.split_off_first().copied().unwrap_or_default()
    }
    fn next_number(&mut self) -> i64 {
        self.numbers.split_off_first().copied().unwrap_or_default()
    }

    fn next_float(&mut self) -> f32 {
        self.floats.split_off_first().copied().unwrap_or_default()
    }
    pub fn problem(&mut self, complaint: &Complaint) -> Problem {
        Problem::new(complaint.rule, complaint.effect, self.fill(complaint.message), self.fill(complaint.help))
    }
}

impl Complaint {
    /// The problem, for a complaint that takes only texts.
    pub fn about(&self, texts: &[&str]) -> Problem {
        self.counting(texts, &[])
    }
    pub fn counting(&self, texts: &[&str], numbers: &[i64]) -> Problem {
        self.in_unit(texts, numbers, "")
    }
    pub fn in_unit(&self, texts: &[&str], numbers: &[i64], unit: &str) -> Problem {
        Details { texts, numbers, floats: &[], unit }.problem(self)
    }
    pub fn measuring(&self, texts: &[&str], floats: &[f32]) -> Problem {
        Details { texts, floats, ..Details::default() }.problem(self)
    }
}

/// A template that takes only texts, filled in.
pub(crate) fn fill(template: &str, texts: &[&str]) -> String {
    count(template, texts, &[])
}

/// A template that takes texts and numbers, filled in.
pub(crate) fn count(template: &str, texts: &[&str], numbers: &[i64]) -> String {
    Details { texts, numbers, ..Details::default() }.fill(template)
}

/// A fraction as a number of percent.
pub(crate) fn percent(fraction: f32) -> String {
    rounded(f64::from(fraction) * 100.0, 3)
}

/// `1 h 30 min`, `45 s 500 ms`.
fn duration(milliseconds: i64) -> String {
    let (mut out, mut left) = (String::new(), milliseconds);
    for (unit, length) in &[("d", DAY), ("h", 3_600_000), ("min", 60_000), ("s", 1000), ("ms", 1)] {
        if left >= *length || (*length == 1 && out.is_empty()) {
            out += &count("{text}{number} {text}", &[if out.is_empty() { "" } else { " " }, unit], &[left / length]);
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
    let parts = [month, day, clock / 3_600_000, clock / 60_000 % 60, clock / 1000 % 60, clock % 1000];
    let shown = 4 + usize::from(clock % 60_000 != 0) + usize::from(clock % 1000 != 0);
    let mut out = year.to_string();
    for (part, &separator) in parts.iter().zip(b"-- ::.").take(shown) {
        out.push(separator.into());
        // Added to a thousand, a number keeps its leading zeros.
        out += (1000 + part).to_string().get(if separator == b'.' { 1 } else { 2 }..).unwrap_or_default();
    }
    out + " UTC"
}

#[test]
fn writes_times() {
    assert_eq!(instant(0), "1970-01-01 00:00 UTC");
    assert_eq!(instant(951_868_799_001), "2000-02-29 23:59:59.001 UTC");
    assert_eq!(instant(-1000), "1969-12-31 23:59:59 UTC");
    let mut details = Details { numbers: &[5_400_500, -1, 7], texts: &["{x}"], ..Details::default() };
    assert_eq!(
        details.fill("{duration}, {duration}, {quoted} or {number}."),
        r#"1 h 30 min 500 ms, -1 ms, "{x}" or 7."#
    );
}
