//! Checks one text, with the files that its job names.

use super::context::Sources;
use super::fields::Fields;
use super::file::NamedText;
use super::project::Project;
use crate::engine::fixing::{AppliedFix, is_automatic};
use crate::engine::inspector::Inspector;
use crate::engine::request::context_tape;
use crate::engine::source::Source;
use crate::engine::text_report::{RequestReport, TextReport};
use crate::report::{Fix, Problem, Status, Value};
use crate::tape::limits::MAX_TEXT_BYTES;
use rustc_hash::FxHashSet;

/// The job is checked again for each level of imports. What lies deeper stays uncounted.
const MOST_LEVELS: usize = 32;

pub struct CheckedFile {
    pub file: NamedText,
    pub requests: Vec<CheckedRequest>,
    pub applied: Vec<AppliedFix>,
    /// The files that its job names.
    pub named: Sources,
}

pub struct CheckedRequest {
    pub report: RequestReport,
    pub suggestions: Vec<Fix>,
}

impl CheckedFile {
    pub fn check(inspector: Inspector, file: NamedText, project: &Project) -> Self {
        let (mut files, mut named, mut asked) = (Vec::new(), Sources::default(), FxHashSet::default());
        let (mut level, mut bytes) = (0, 0);
        loop {
            let tape = context_tape(&Value::map([("files", Value::Map(files.clone()))]));
            let context = inspector.context.with_files(tape.context());
            let inspector = Inspector { context: &context, ..inspector };
            let source = Source::for_all_requests(&file.text);
            let report = inspector.check_all(&source);
            let known = files.len();
            for path in wanted_files(&report).filter(|&path| level < MOST_LEVELS && asked.insert(path.to_owned())) {
                if let Some(found) = project.read(path).filter(|found| bytes + found.text.len() <= MAX_TEXT_BYTES) {
                    bytes += found.text.len();
                    files.push((path.to_owned(), found.text.as_str().into()));
                    named.insert(format!("files.{path}"), found);
                }
            }
            if files.len() == known {
                let requests = report.reports.into_iter().map(|report| with_suggestions(inspector, &source, report));
                return Self { requests: requests.collect(), file, applied: Vec::new(), named };
            }
            level += 1;
        }
    }

    /// The file that a problem is in. There is none for a part of the context that was given as a value.
    pub fn source_of<'a>(&'a self, problem: &Problem, given: &'a Sources) -> Option<&'a NamedText> {
        match &*problem.source {
            "input" => Some(&self.file),
            source => self.named.get(source).or_else(|| given.get(source)),
        }
    }

    pub fn has_automatic_fix(&self) -> bool {
        self.problems().flat_map(|problem| &problem.fixes).any(is_automatic)
    }

    pub fn problems(&self) -> impl Iterator<Item = &Problem> {
        self.requests.iter().flat_map(|request| &request.report.verdict.problems)
    }
}

fn wanted_files(report: &TextReport) -> impl Iterator<Item = &str> {
    let outcomes = report.reports.iter().filter_map(|report| report.outcome.as_ref());
    outcomes.flat_map(|outcome| outcome.field("wantedFiles").texts())
}

fn with_suggestions(inspector: Inspector, source: &Source, report: RequestReport) -> CheckedRequest {
    let is_short = report.verdict.status <= Status::Waits;
    CheckedRequest { suggestions: if is_short { inspector.suggest(source, &report) } else { Vec::new() }, report }
}
