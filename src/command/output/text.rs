//! Results as a person reads them.

use super::excerpt::Excerpt;
use super::terminal::{Palette, Style, inert};
use super::{Located, Results, Shown, outcomes, skipped_options, summary};
use crate::command::checking::{CheckedFile, CheckedRequest};
use crate::command::fields::Fields;
use crate::engine::fixing::is_automatic;
use crate::report::wording::{Counted, listing};
use crate::report::{Example, Rule, Segment, Severity, Status, Verdict};
use crate::syntax::json;
use crate::tape::Emit;
use indexmap::IndexMap;
use rustc_hash::FxHashMap;

pub fn lines(results: &Results, palette: Palette) -> Vec<String> {
    let (lines, texts) = Default::default();
    let (mut page, mut shown) = (Page { palette, lines, texts }, Shown::default());
    let is_survey = results.is_survey;
    for file in results.files {
        page.applied_fixes(file);
        let has_job = file.requests.iter().any(|request| request.report.is_job());
        for request in &file.requests {
            let problems = shown.take(&request.report.verdict, file, results.sources);
            problems.iter().for_each(|problem| page.problem(problem));
            // A job's account covers the requests that have nothing of their own to say.
            let is_drawn = !is_survey && outcomes::is_drawn(&request.report);
            if !has_job || request.report.is_job() || !problems.is_empty() || is_drawn {
                page.verdict(file, request);
            }
        }
        if results.options.fix {
            page.fixes_left(file, results);
        }
    }
    if is_survey {
        page.lines.extend(tally(results.files));
    }
    page.lines
}

/// A line for each status that some file has, worst first.
fn tally(files: &[CheckedFile]) -> Vec<String> {
    let line = |wanted: Status| {
        let names = files.iter().filter(|file| file.status() == Some(wanted)).map(|file| inert(&file.file.name));
        let (names, word): (Vec<_>, _) = (names.collect(), wanted.to_value());
        let which = if wanted < Status::Valid { format!(": {}", listing(&names, "and")) } else { String::new() };
        let count = Counted(names.len(), "file");
        (!names.is_empty()).then(|| format!("{:<8} {count}{which}", word.text().unwrap_or_default()))
    };
    [Status::Fails, Status::Waits, Status::Unknown, Status::Valid, Status::Fits].into_iter().filter_map(line).collect()
}

struct Page {
    palette: Palette,
    lines: Vec<String>,
    /// Each file that has been quoted, in UTF-16, by its name.
    texts: FxHashMap<String, Vec<u16>>,
}

impl Page {
    fn applied_fixes(&mut self, file: &CheckedFile) {
        let mut counts = IndexMap::<&str, usize>::new();
        for fix in &file.applied {
            *counts.entry(&fix.title).or_default() += 1;
        }
        for (title, count) in counts {
            let times = if count > 1 { format!(" ({count} times)") } else { String::new() };
            let fixed = self.palette.paint(Style::Green, "fixed");
            self.lines.push(format!("{fixed} {}: {}{times}", inert(&file.file.name), inert(title)));
        }
    }

    fn problem(&mut self, Located { problem, name, text }: &Located) {
        let palette = self.palette;
        let (severity, colour) = match problem.severity {
            Severity::Error => ("error", Style::Red),
            Severity::Warning => ("warning", Style::Yellow),
        };
        let effect = problem.effect.to_value();
        self.lines.push(format!(
            "{}{}: {}",
            palette.paint(Style::Bold, palette.paint(colour, severity)),
            palette.paint(Style::Dim, format_args!(" [{}, {}]", problem.rule, effect.text().unwrap_or_default())),
            palette.paint(Style::Bold, inert(&problem.message)),
        ));
        let place = match problem.range {
            Some(range) => format!("{name}:{}:{}", range.line, range.column),
            None if problem.path.is_empty() => name.clone(),
            None => format!("{name} at {}", dotted(&problem.path)),
        };
        let margin = " ".repeat(problem.range.map_or(0, |range| range.line.to_string().len()) + 1);
        let dim = |text: &str| palette.paint(Style::Dim, text);
        self.lines.push(format!("{margin}{} {}", dim("-->"), inert(&place)));
        if let Some(range) = problem.range {
            let text = self.texts.entry(name.clone()).or_insert_with(|| text.encode_utf16().collect());
            let Excerpt { line, indent, marks } = Excerpt::new(text, range);
            self.lines.push(format!("{} {line}", dim(&format!(" {} |", range.line))));
            self.lines.push(format!("{margin} {} {indent}{}", dim("|"), palette.paint(colour, marks)));
        }
        self.lines.push(format!("{margin} {} help: {}", dim("="), inert(&problem.help)));
        for fix in &problem.fixes {
            let label = if is_automatic(fix) { "fix (with --fix)" } else { "fix" };
            self.lines.push(format!("{margin} {} {label}: {}", dim("="), inert(&fix.title)));
        }
        self.lines.push(String::new());
    }

    fn verdict(&mut self, file: &CheckedFile, request: &CheckedRequest) {
        let CheckedRequest { report, suggestions } = request;
        let suggestions = suggestions.iter().map(|fix| format!("would work: {}", fix.title));
        let mut account = report.outcome.iter().flat_map(|outcome| outcome.field("account").texts());
        let mut details: Vec<_> = if let Some(headline) = account.next() {
            let name = self.palette.paint(Style::Bold, inert(&file.file.name));
            self.lines.push(format!("{name} {}", self.by_verdict(&report.verdict, inert(headline))));
            let skipped = skipped_options(&report.verdict).map(|it| format!("Not fully checked without {it}."));
            let doubt = (report.verdict.status == Status::Unknown).then_some("Part of it cannot be judged.");
            let more = doubt.map(str::to_owned).into_iter().chain(skipped).chain(suggestions);
            // A Ray job's account says all of that itself.
            account.map(str::to_owned).chain(more.filter(|_| report.kind != Some("ray-job"))).collect()
        } else {
            self.lines.push(self.headline(file, request));
            suggestions.chain(outcomes::lines(report)).collect()
        };
        if report.silenced > 0 {
            details.push(format!("{} silenced.", Counted(report.silenced, "problem")));
        }
        self.lines.extend(details.iter().map(|line| format!("  {}", inert(line)).trim_end().to_owned()));
        self.lines.push(String::new());
    }

    fn headline(&self, file: &CheckedFile, CheckedRequest { report, .. }: &CheckedRequest) -> String {
        let line = report.range.filter(|_| file.requests.len() > 1).map(|range| format!(":{}", range.line));
        let place = self.palette.paint(Style::Bold, inert(&file.file.name) + &line.unwrap_or_default());
        let together = if report.together { ", with those before it" } else { "" };
        let kind = report.kind.map(|kind| format!(" ({kind}{together})")).unwrap_or_default();
        let decision = outcomes::decision(report).map(|word| format!("{word}, ")).unwrap_or_default();
        format!("{place}{kind}: {}", self.by_verdict(&report.verdict, decision + &summary(&report.verdict)))
    }

    fn by_verdict(&self, verdict: &Verdict, text: String) -> String {
        if verdict.ok { text } else { self.palette.paint(Style::Red, text) }
    }

    /// Says why `--fix` has left fixes that are listed.
    fn fixes_left(&mut self, file: &CheckedFile, results: &Results) {
        let mut shown = Shown::default();
        let problems = file.requests.iter().flat_map(|it| shown.take(&it.report.verdict, file, results.sources));
        let is_left = |it: &Located| it.problem.fixes.iter().any(|fix| !fix.safe && fix.source == "input");
        let left = match problems.filter(is_left).count() {
            0 => return,
            1 => "1 problem has a fix that was not applied, because it".to_owned(),
            count => format!("{} have fixes that were not applied, because they", Counted(count, "problem")),
        };
        self.lines.extend([format!("{}: {left} could change what you meant.", inert(&file.file.name)), String::new()]);
    }
}

/// `bundles.0.CPU`, or `bundles.0["node:10.0.0.1"]`.
fn dotted(path: &[Segment]) -> String {
    let is_plain = |key: &str| key.chars().all(|it| it.is_ascii_alphanumeric() || matches!(it, '_' | '-'));
    let segments = path.iter().map(|segment| match segment {
        Segment::Index(index) => format!(".{index}"),
        Segment::Key(key) if is_plain(key) => format!(".{key}"),
        Segment::Key(key) => format!("[{}]", json::quote(key)),
    });
    segments.collect::<String>().trim_start_matches('.').to_owned()
}

pub fn explanation(rule: &Rule) -> String {
    let example = |title, Example { kind, input, context }| {
        let given = if context == "{}" { String::new() } else { format!(", given {context}") };
        format!("\n{title} ({kind}{given}):\n  {}\n", input.replace('\n', "\n  "))
    };
    let mirrors = if rule.upstream.is_empty() { String::new() } else { format!("Mirrors {}.\n", rule.upstream) };
    let (bad, good) = (example("Fires on", rule.bad), example("Passes", rule.good));
    format!("{}: {}\n\n{}\n{mirrors}{bad}{good}", rule.id, rule.summary, rule.explanation)
}
