//! Messages as rows of constants with numbers written into them, which costs the wasm far less than `format!` does.

use super::rules::SETTING_VALUE;
use crate::report::wording::{named, quoted};
use crate::report::words::Word;
use crate::report::{Effect, Problem};
use crate::support::Scan;
use crate::yarn::settings::Limits;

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
            $crate::yarn::settings::wording::Complaint {
                rule: $rule.id,
                effect: $crate::report::Effect::$effect,
                message: $message,
                help: $help,
            }
        }
    };
}
pub(crate) use complaint;

/// What is written into templates, in turn: a number for each `{number}`, `{time}`, `{duration}` or `{amount}`, and a
/// text for each `{text}`, `{named}` or `{quoted}`. `Complaint::showing` also takes a word for each `{word}`.
#[derive(Default)]
pub(crate) struct Details<'a> {
    pub numbers: &'a [i64],
    pub texts: &'a [&'a str],
    /// The slot whose unit an `{amount}` is in.
    pub unit: Option<(&'a Limits, usize)>,
}

impl Details<'_> {
    pub fn fill(&mut self, template: &str) -> String {
        self.fill_with(template, &mut [].as_slice())
    }

    #[inline(never)]
    fn fill_with(&mut self, mut template: &str, words: &mut &[Word]) -> String {
        let mut out = String::with_capacity(template.len() + 64);
        while let Some((before, rest)) = template.cut("{") {
            let (kind, after) = rest.cut("}").unwrap_or_default();
            out.push_str(before);
            template = after;
            out.push_str(&match (kind, self.unit) {
                ("text", _) => self.next_text().into(),
                ("named", _) => named(self.next_text()),
                ("quoted", _) => quoted(self.next_text()),
                ("word", _) => words.split_off_first().unwrap_or(&Word::Named("")).text(),
                ("time", _) => instant(self.next_number()),
                ("duration", _) => duration(self.next_number()),
                ("amount", Some((limits, slot))) => limits.describe(slot, self.next_number()),
                _ => self.next_number().to_string(),
            });
        }
        out + template
    }

    #[inline(never)]
    fn next_text(&mut self) -> &str {
        self.texts.split_off_first().copied().unwrap_or_default()
    }

    #[inline(never)]
    fn next_number(&mut self) -> i64 {
        self.numbers.split_off_first().copied().unwrap_or_default()
    }

    pub fn problem(&mut self, complaint: &Complaint) -> Problem {
        self.problem_with(complaint, &[])
    }

    #[inline(never)]
    fn problem_with(&mut self, complaint: &Complaint, mut words: &[Word]) -> Problem {
        let (message, help) =
            (self.fill_with(complaint.message, &mut words), self.fill_with(complaint.help, &mut words));
        Problem { rule: complaint.rule, ..SETTING_VALUE.problem(complaint.effect, message, help) }
    }
}

impl Complaint {
    /// The problem, for a complaint that takes only texts.
    #[inline(never)]
    pub fn about(&self, texts: &[&str]) -> Problem {
        self.showing(texts, &[])
    }

    #[inline(never)]
    pub fn showing(&self, texts: &[&str], words: &[Word]) -> Problem {
        Details { texts, ..Details::default() }.problem_with(self, words)
    }

    #[inline(never)]
    pub fn counting(&self, texts: &[&str], numbers: &[i64]) -> Problem {
        Details { texts, numbers, unit: None }.problem(self)
    }
}

/// A template that takes only texts, filled in.
#[inline(never)]
pub(crate) fn fill(template: &str, texts: &[&str]) -> String {
    Details { texts, ..Details::default() }.fill(template)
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
    let mut details = Details { numbers: &[5_400_500, -1, 7], texts: &["{x}"], unit: None };
    assert_eq!(
        details.fill("{duration}, {duration}, {quoted} or {number}."),
        r#"1 h 30 min 500 ms, -1 ms, "{x}" or 7."#
    );
}
