//! What a log puts before each line: one or more fields, such as `[pod/head] `, `head-1  | `, `(raylet) ` or a time.

use super::head;
use crate::tape::Span;

const BLANKS: [char; 2] = [' ', '\t'];
/// No log has more, and a line that seems to is not walked to its end.
const MOST_FIELDS: usize = 8;
const LEVELS: &[&str] = &["DEBUG", "INFO", "WARN", "WARNING", "ERROR"];
const MONTHS: &[&str] = &["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

/// The first line's prefix and the spans of the rest, if no line is without one. A field that only some lines have
/// is their own.
pub fn on_every_line(text: &str) -> Option<(&str, Vec<Span>)> {
    head(text).lines().find(|line| !line.trim().is_empty()).and_then(after_field)?;
    let written = || text.lines().filter(|line| !line.trim().is_empty());
    let fewest = |fewest, line| Some(after_each_field(line).take(fewest).count()).filter(|&count| count > 0);
    let count = written().try_fold(MOST_FIELDS, fewest)?;
    let first = written().next()?;
    let (prefix, rest) = split(first, count);
    // A line of code may start like a prefix: `[bundle] * 4`, `yes | ray up`.
    let is_sure = written().nth(1).is_some() || prefix.contains([':', '/', '(', '+']) || opens_a_file(rest);
    let leaves_something = written().any(|line| !split(line, count).1.trim().is_empty());
    (is_sure && leaves_something).then(|| (prefix, after_prefixes(text, count).collect()))
}

/// For a file with a prefix on only some lines: the first prefix, and the text without any.
pub fn file_in_log(text: &str) -> Option<(Span, String)> {
    let (start, first) = lines(head(text)).find(|(_, line)| after_field(line).is_some())?;
    let (prefix, rest) = split(first, MOST_FIELDS);
    let prefixed = lines(text).filter(|(_, line)| after_field(line).is_some()).count();
    let is_to_blame = 2 * prefixed >= lines(text).count() || (opens_a_file(rest) && start == 0);
    let bare: String = is_to_blame.then(|| after_prefixes(text, MOST_FIELDS).map(|span| span.of(text)).collect())?;
    bare.lines().take(2).any(opens_a_file).then_some((Span::new(start, start + prefix.len()), bare))
}

/// Each line without its end, and where it starts.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.split_inclusive('\n').scan(0, |next, line| {
        let start = std::mem::replace(next, *next + line.len());
        Some((start, line.trim_end_matches(['\r', '\n'])))
    })
}

/// Each line with its end, but without up to so many fields.
fn after_prefixes(text: &str, fields: usize) -> impl Iterator<Item = Span> {
    let with_end = lines(text).zip(text.split_inclusive('\n'));
    with_end.map(move |((start, line), whole)| Span::new(start + split(line, fields).0.len(), start + whole.len()))
}

/// Up to so many fields of a line, and the rest.
fn split(line: &str, fields: usize) -> (&str, &str) {
    line.split_at(line.len() - after_each_field(line).take(fields).last().unwrap_or(line).len())
}

fn after_each_field(line: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(after_field(line), |rest| after_field(rest))
}

fn after_field(line: &str) -> Option<&str> {
    let (word, rest) = first_word(line);
    match word {
        // A quotation in Markdown or an email.
        ">" => Some(rest),
        // The commands that `set -x` shows.
        "+" | "++" => Some(rest),
        // Airflow's place in its source, and its words before the command that it runs.
        _ if word.starts_with('{') && word.contains(".py:") && is_name(word.trim_matches(['{', '}'])) => Some(rest),
        "Spark-Submit" => rest.strip_prefix("cmd: "),
        _ if is_time(word) => Some(after_stream(rest).unwrap_or(rest)),
        _ if LEVELS.contains(&word) => after_logger(rest),
        _ if MONTHS.contains(&word) => after_journal(rest),
        _ if word.starts_with('[') => after_brackets(line),
        _ if word.starts_with('(') => after_process(line),
        _ => after_service(word, rest).or_else(|| after_job_and_step(line)),
    }
}

fn first_word(text: &str) -> (&str, &str) {
    text.split_once(BLANKS).unwrap_or((text, ""))
}

/// Only one blank belongs to a field. Any others indent the line.
fn after_blank(text: &str) -> &str {
    text.strip_prefix(BLANKS).unwrap_or(text)
}

fn is_name(word: &str) -> bool {
    word.contains(char::is_alphanumeric)
        && word.chars().all(|letter| letter.is_alphanumeric() || "/-_.:".contains(letter))
}

/// A date, a time of day, or both.
fn is_time(word: &str) -> bool {
    word.starts_with(|first: char| first.is_ascii_digit())
        && word.chars().all(|letter| letter.is_ascii_digit() || "-/:.,+TZ".contains(letter))
        && word.matches(['-', ':', '/']).count() >= 2
}

/// In brackets, `10-5-1` might be a sum.
fn is_dated(word: &str) -> bool {
    is_time(word) && word.len() >= "00:00:00".len()
}

/// A container runtime writes `stdout F` after the time, and GitLab `01O`.
fn after_stream(text: &str) -> Option<&str> {
    let (word, rest) = first_word(text);
    match word.as_bytes() {
        b"stdout" | b"stderr" => rest.strip_prefix('F').map(after_blank),
        [b'0'..=b'9', b'0'..=b'9', b'O' | b'E'] => Some(rest),
        _ => None,
    }
}

/// After the level, Ray writes `monitor.py:9 --`, log4j `Client:`, and Airflow a dash.
fn after_logger(text: &str) -> Option<&str> {
    let (word, rest) = first_word(text);
    if word == "-" || word.ends_with(':') { Some(rest) } else { rest.strip_prefix("--").map(after_blank) }
}

/// After the month, systemd's journal has `02 10:00:00 host unit[7]:`.
fn after_journal(text: &str) -> Option<&str> {
    let (fields, rest) = text.split_once("]:")?;
    let words = || fields.split_whitespace();
    (words().count() == 4 && words().any(is_time)).then(|| after_blank(rest))
}

/// `[pod/head/ray]`, `[rank0]:` or `[2026-03-01 10:00:00]`.
fn after_brackets(line: &str) -> Option<&str> {
    let (inside, rest) = line.strip_prefix('[')?.split_once(']')?;
    let (gap, rest) = first_word(rest);
    ((is_name(inside) || inside.split([' ', ',']).next().is_some_and(is_dated)) && matches!(gap, "" | ":"))
        .then_some(rest)
}

/// Ray names the process whose output it passes on: `(raylet)`, `(Trainer pid=7, ip=10.0.0.1)`, `(autoscaler +5s)`.
fn after_process(line: &str) -> Option<&str> {
    let (inside, rest) = line.strip_prefix('(')?.split_once(')')?;
    let name = inside.split([' ', ',']).next()?;
    let is_process = matches!(name, "raylet" | "gcs_server" | "autoscaler" | "scheduler") || inside.contains("pid=");
    is_process.then(|| after_blank(rest))
}

/// Compose writes `head-1  |`.
fn after_service<'a>(word: &str, rest: &'a str) -> Option<&'a str> {
    let after_bar = rest.trim_start_matches(' ').strip_prefix('|').filter(|_| is_name(word) && !word.ends_with(':'))?;
    Some(after_blank(after_bar))
}

/// GitHub's command puts the job and the step before the time, each with a tab.
fn after_job_and_step(line: &str) -> Option<&str> {
    let rest = line.splitn(3, '\t').nth(2)?.trim_start_matches('\u{feff}');
    let (time, rest) = first_word(rest);
    (is_time(time) && time.ends_with('Z')).then_some(rest)
}

/// Whether JSON, XML, YAML or properties may start so.
fn opens_a_file(line: &str) -> bool {
    let first = line.split_whitespace().next().unwrap_or_default();
    let is_setting = first.split_once('=').is_some_and(|(key, _)| key.contains('.'));
    let is_key = first.starts_with(char::is_lowercase) && (first.ends_with(':') || is_setting);
    is_key || matches!(first, "[" | "-" | "---" | "#") || first.starts_with(['<', '{']) || first.starts_with("[{")
}
