//! Checks one file, with the files that its job names.

use super::context::{GivenContext, Sources};
use super::encoding;
use super::fields::Fields;
use super::file::{NamedText, TextFile};
use super::host::Host;
use super::project::{Disk, Project};
use crate::check::{Context, Kind};
use crate::engine::fixing::{AppliedFix, is_automatic};
use crate::engine::inspector::Inspector;
use crate::engine::kinds::kind;
use crate::engine::source::Source;
use crate::engine::text_report::RequestReport;
use crate::report::{Fix, Problem, Status};
use crate::tape::Files;
use rustc_hash::FxHashSet;
use std::path::Path;
use std::rc::Rc;

pub struct CheckedFile {
    pub(super) file: NamedText,
    pub requests: Vec<CheckedRequest>,
    pub(super) applied: Vec<AppliedFix>,
    /// The other files that its job has read, if they have problems.
    named: Sources,
}

pub struct CheckedRequest {
    pub report: RequestReport,
    pub suggestions: Vec<Fix>,
}

impl CheckedRequest {
    /// A report, with what would work if it fails or waits.
    pub fn new(report: RequestReport, suggest: impl FnOnce(&RequestReport) -> Vec<Fix>) -> Self {
        Self { suggestions: if is_short(&report) { suggest(&report) } else { Vec::new() }, report }
    }

    /// The reports on one text. Of a stuck job's requests only the first gets suggestions, since each of the others is
    /// judged beside it as it stands. The job's own suggestions cover them all.
    pub fn all_of(inspector: Inspector, source: &Source, reports: Vec<RequestReport>) -> Vec<Self> {
        let is_stuck = reports.iter().any(|report| report.is_job() && report.outcome.is_some() && is_short(report));
        let mut is_first = true;
        let mut suggest = |report: &RequestReport| match report.is_job() || !is_stuck || std::mem::take(&mut is_first) {
            true => inspector.suggest(source, report),
            false => Vec::new(),
        };
        reports.into_iter().map(|report| Self::new(report, &mut suggest)).collect()
    }
}

fn is_short(report: &RequestReport) -> bool {
    report.verdict.status <= Status::Waits
}

impl CheckedFile {
    /// Reads a file and checks it, following its imports.
    pub fn of_path(
        host: &'static dyn Host,
        path: &Path,
        only: Option<&'static Kind>,
        given: &GivenContext,
    ) -> Result<Self, String> {
        let name = path.display().to_string();
        let file = TextFile::read(host, path).map_err(|error| format!("{name} {error}"))?;
        let tape = given.tape();
        let context = Context::new(tape.context());
        let project = Project::new(&Disk::new(host), Some(path), None);
        let checked = Self::check(Inspector { only, ..Inspector::new(&context) }, &name, &file.text, &project);
        Ok(checked.with_encoding_doubted(path, &file))
    }

    /// For reports that were made elsewhere. The text is empty if the input was a value.
    pub fn of_reports(name: &str, text: &str, requests: Vec<CheckedRequest>) -> Self {
        let file = NamedText { name: name.to_owned(), text: text.to_owned() };
        Self { file, requests, applied: Vec::new(), named: Sources::default() }
    }

    pub(super) fn check(inspector: Inspector, name: &str, text: &str, project: &Rc<Project>) -> Self {
        let context = inspector.context.with_files(project.clone().files());
        let (inspector, source) = (Inspector { context: &context, ..inspector }, Source::for_all_requests(text));
        let mut reports = inspector.check_all(&source).reports;
        // Python cannot run a file with relative imports by its path, and following a whole package is slow.
        let has_main = || text.contains("__main__") && !text.contains("\nfrom .");
        let is_script = name.ends_with(".py") && (inspector.is_kind_assumed || has_main());
        if reports.is_empty() && inspector.only.is_none() && is_script {
            reports = job_of_imports(inspector, &source);
        }
        let checked = Self::of_reports(name, text, CheckedRequest::all_of(inspector, &source, reports));
        let sources: FxHashSet<&str> = checked.problems().map(|problem| &*problem.source).collect();
        let named = |source: &str| Some((source.to_owned(), project.named(Files::path_of(source)?)?));
        Self { named: sources.into_iter().filter_map(named).collect(), ..checked }
    }

    /// Nothing fits that the real system may be unable to read.
    pub(super) fn with_encoding_doubted(mut self, path: &Path, file: &TextFile) -> Self {
        if let Some(problem) = encoding::doubt(path, file) {
            for verdict in self.requests.iter_mut().map(|request| &mut request.report.verdict) {
                verdict.status = verdict.status.min(problem.status());
                verdict.problems.push(problem.clone());
            }
        }
        self
    }

    /// The file that a problem is in. There is none for a part of the context that was given as a value.
    pub(super) fn source_of<'a>(&'a self, problem: &Problem, given: &'a Sources) -> Option<&'a NamedText> {
        match &*problem.source {
            "input" => Some(&self.file),
            source => self.named.get(source).or_else(|| given.get(source)),
        }
    }

    /// The worst of its requests'.
    pub fn status(&self) -> Option<Status> {
        self.requests.iter().map(|request| request.report.verdict.status).min()
    }

    pub(super) fn has_automatic_fix(&self) -> bool {
        self.problems().flat_map(|problem| &problem.fixes).any(is_automatic)
    }

    pub(super) fn problems(&self) -> impl Iterator<Item = &Problem> {
        self.requests.iter().flat_map(|request| &request.report.verdict.problems)
    }
}

/// A script that never names Ray is a job all the same if its modules ask Ray for something.
fn job_of_imports(inspector: Inspector, source: &Source) -> Vec<RequestReport> {
    let mut jobs = Inspector { only: kind("ray-job"), is_kind_assumed: true, ..inspector }.check_all(source).reports;
    jobs.retain(|job| job.outcome.as_ref().is_some_and(|outcome| !outcome.field("holders").items().is_empty()));
    jobs
}
