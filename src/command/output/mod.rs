//! Results as text, JSON or GitHub annotations.

mod excerpt;
mod github;
mod json;
mod outcomes;
mod terminal;
mod text;

pub use terminal::{Palette, inert};
pub use text::explanation;

use super::checking::CheckedFile;
use super::context::{GivenContext, Sources};
use super::options::{Options, OutputFormat, option_for};
use crate::report::wording::Counted;
use crate::report::{Effect, Problem, Segment, Severity, Verdict};
use rustc_hash::FxHashSet;

pub struct Results<'a> {
    pub files: &'a [CheckedFile],
    pub sources: &'a Sources,
    pub options: &'a Options,
    /// The files are several, and are not the parts of one answer.
    pub is_survey: bool,
}

pub fn render(results: &Results, palette: Palette) -> String {
    let lines = match results.options.format {
        OutputFormat::Text => text::lines(results, palette),
        OutputFormat::Json => vec![json::document(results.files)],
        OutputFormat::Github => github::lines(results),
    };
    if lines.is_empty() { String::new() } else { format!("{}\n", lines.join("\n").trim_end()) }
}

/// What the command would print for these files, without colour.
pub fn as_text(files: &[CheckedFile], given: &GivenContext) -> String {
    let results = Results { files, sources: &given.sources, options: &Options::default(), is_survey: false };
    render(&results, Palette { has_colour: false })
}

/// A problem with the file or option that it is in.
struct Located<'a> {
    problem: &'a Problem,
    name: String,
    text: &'a str,
}

/// Requests share their context and often a line, so the same problem may come up for each.
#[derive(Default)]
struct Shown<'a>(FxHashSet<(String, &'a str, Place<'a>)>);

#[derive(PartialEq, Eq, Hash)]
enum Place<'a> {
    Range(u32, u32),
    Path(&'a [Segment]),
}

impl<'a> Shown<'a> {
    /// The problems of a verdict that have not been shown yet.
    fn take(&mut self, verdict: &'a Verdict, file: &'a CheckedFile, sources: &'a Sources) -> Vec<Located<'a>> {
        let located = verdict.problems.iter().map(|problem| match file.source_of(problem, sources) {
            Some(source) => Located { problem, name: source.name.clone(), text: &source.text },
            None => Located { problem, name: option_for(&problem.source), text: "" },
        });
        let is_new = |Located { problem, name, .. }: &Located<'a>| {
            let place = problem.range.map_or(Place::Path(&problem.path), |range| Place::Range(range.start, range.end));
            self.0.insert((name.clone(), &problem.message, place))
        };
        located.filter(is_new).collect()
    }
}

/// It never says that all is well without the context to tell, or past something unknown.
fn summary(verdict: &Verdict) -> String {
    let errors = verdict.problems.iter().filter(|problem| problem.severity == Severity::Error).count();
    let mut summary = if verdict.ok { "no error".to_owned() } else { Counted(errors, "error").to_string() };
    if let warnings @ 1.. = verdict.problems.len() - errors {
        summary += &format!(", {}", Counted(warnings, "warning"));
    }
    if verdict.problems.iter().any(|problem| problem.effect == Effect::Unknown) {
        summary += "; part of it cannot be judged";
    }
    if let Some(skipped) = skipped_options(verdict) {
        summary += &format!("; not fully checked without {skipped}");
    }
    summary
}

fn skipped_options(verdict: &Verdict) -> Option<String> {
    let options: Vec<_> = verdict.skipped.iter().map(|key| option_for(key)).collect();
    (!options.is_empty()).then(|| options.join(", "))
}
