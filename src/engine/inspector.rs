//! Checks all that a text holds, reading the text and its context once.

use crate::check::{Context, Format, Kind, Mode};
use crate::engine::kinds::{is_job, kind};
use crate::engine::request::{Input, Request, context_tape};
use crate::engine::silencing::Silencer;
use crate::engine::source::{Entry, Source};
use crate::engine::suggestions::proven_suggestions;
use crate::engine::text_report::{RequestReport, TextReport};
use crate::report::wording::listing;
use crate::report::{Effect, Fix, ListReport, Problem, Status, Within};
use crate::syntax::json;
use crate::tape::limits::{Limit, MAX_TEXT_BYTES};
use crate::tape::{Emit, paste};
use rustc_hash::FxHashSet;
use serde::Serialize;

/// Checks every request and job in a text.
pub fn check_all(text: &str, context: &impl Serialize) -> TextReport {
    let tape = context_tape(context);
    Inspector::new(&Context::new(tape.context())).check_all(&Source::for_all_requests(text))
}

/// Checks any number of texts against one context.
#[derive(Clone, Copy)]
pub struct Inspector<'a> {
    pub context: &'a Context<'a>,
    pub mode: Mode,
    /// Only requests of this kind are checked.
    pub only: Option<&'static Kind>,
    /// A text that shows no request of that kind is read as one.
    pub is_kind_assumed: bool,
    /// The rules whose problems are silenced everywhere.
    pub ignored: &'a [&'static str],
}

impl<'a> Inspector<'a> {
    pub fn new(context: &'a Context<'a>) -> Self {
        Self { context, mode: Mode::Strict, only: None, is_kind_assumed: true, ignored: &[] }
    }

    pub fn check_all(self, source: &Source) -> TextReport {
        let (jobs, requests) = self.jobs_and_requests(source);
        let check = |entry| self.check_entry(source, entry);
        // Jobs come first, so that the readers of their requests can use what they have worked out.
        let jobs: Vec<_> = jobs.into_iter().flat_map(check).collect();
        let requests: Vec<_> = requests.into_iter().flat_map(check).collect();
        let mut reports = with_jobs(requests, jobs);
        if reports.is_empty() {
            reports.extend(self.check_unrecognised(source));
        }
        let mut silencer = Silencer::new(source.text.whole(), self.context, self.ignored);
        for report in &mut reports {
            report.silenced = silencer.apply(&mut report.verdict);
        }
        TextReport::new(reports)
    }

    /// The suggestions for one of the reports on this text.
    pub fn suggest(self, source: &Source, report: &RequestReport) -> Vec<Fix> {
        let kind = report.kind.and_then(kind).filter(|_| report.order.is_none());
        let known = Some(&report.verdict).filter(|_| report.silenced == 0);
        kind.map(|kind| proven_suggestions(self.request(kind, source, report.index), known)).unwrap_or_default()
    }

    /// Each request as source code, a command or a file. A job is printed only where it stands alone.
    pub fn print_all(self, source: &Source, format: Format) -> Result<Vec<String>, String> {
        let (jobs, requests) = self.jobs_and_requests(source);
        let entries = if requests.is_empty() { jobs } else { requests };
        let mut wanted: Vec<_> = entries.iter().filter_map(|it| Some((kind(it.found.kind)?, Some(it.index)))).collect();
        if wanted.is_empty() {
            wanted.extend(self.only.map(|kind| (kind, None)));
        }
        let print = |(kind, index): (&Kind, _)| {
            if !kind.formats().contains(&format) {
                let names = kind.formats().into_iter().map(|format| format!("{format:?}").to_lowercase());
                return Err(format!("A {} prints only as {}.", kind.name, listing(names, "or")));
            }
            let (_, text) = self.request(kind, source, index).run(|record, cx| (kind.print)(record, cx, format));
            text.flatten().ok_or_else(|| "Only single requests that are fully known can be printed.".to_owned())
        };
        wanted.into_iter().map(print).collect()
    }

    fn jobs_and_requests(self, source: &Source) -> (Vec<&Entry>, Vec<&Entry>) {
        let wanted = source.entries().iter().filter(|entry| self.only.is_none_or(|kind| kind.name == entry.found.kind));
        wanted.partition(|entry| is_job(entry.found.kind))
    }

    fn request(self, kind: &'a Kind, source: &'a Source, index: Option<u32>) -> Request<'a> {
        Request { kind, input: Input::Text(source, index), context: self.context, mode: self.mode }
    }

    fn check_entry(self, source: &Source, &Entry { ref found, index, nth }: &Entry) -> Vec<RequestReport> {
        let Some(kind) = kind(found.kind) else { return Vec::new() };
        let request = self.request(kind, source, Some(index));
        let mut reports = vec![if found.list { list_report(request) } else { report(request) }];
        if crate::ray::is_last_of_many(&source.text, found.kind, nth) {
            reports.push(RequestReport { together: true, ..list_report(request) });
        }
        for report in &mut reports {
            (report.index, report.range) = (Some(index), Some(found.range));
        }
        reports
    }

    /// A text in which nothing was found may still have a fault that is the useful answer.
    fn check_unrecognised(self, source: &Source) -> Option<RequestReport> {
        if let Some(kind) = self.only {
            return self.is_kind_assumed.then(|| report(self.request(kind, source, None)));
        }
        // Reading it then blames the log's prefix. A log that a search comes across was not meant for us.
        let is_in_log = || self.is_kind_assumed && paste::file_in_log(source.text.body()).is_some();
        let problems = if source.text.whole().len() > MAX_TEXT_BYTES {
            vec![Limit::Text.problem()]
        } else if starts_like_json(source.text.body()) || is_in_log() {
            let (tape, problems) = source.read(Within::default(), json::read);
            tape.is_none().then(|| problems.into_listed())?
        } else {
            return None;
        };
        Some(RequestReport::unreadable(problems))
    }
}

fn starts_like_json(text: &str) -> bool {
    let mut lines = text.lines().map(str::trim_start);
    lines.find(|line| !line.is_empty() && !line.starts_with("//")).is_some_and(|line| line.starts_with(['[', '{']))
}

fn report(request: Request) -> RequestReport {
    let (verdict, checked) = request.run(request.kind.check);
    let (value, outcome) = checked.unwrap_or_default();
    let plain = |part: Box<dyn Emit>| part.to_value();
    let report = RequestReport::new(Some(request.kind.name), verdict);
    RequestReport { value: value.map(plain), outcome: outcome.map(plain), ..report }
}

fn list_report(request: Request) -> RequestReport {
    let ListReport { verdict, sorted } = request.check_list();
    let decided_by = Some(sorted.decided_by().map(|field| field.map(str::to_owned)).collect());
    RequestReport { order: Some(sorted.order), decided_by, ..RequestReport::new(Some(request.kind.name), verdict) }
}

/// A job knows which of its requests are made, with what values, and what waits for them. So where a request looks
/// worse by itself, the job's word stands, but for what is wrong with the request on any cluster.
fn with_jobs(mut requests: Vec<RequestReport>, mut jobs: Vec<RequestReport>) -> Vec<RequestReport> {
    // A job that could not be followed adds nothing to what its requests say, unless it has found an error or a doubt.
    if !requests.is_empty() {
        jobs.retain(|job| job.outcome.is_some() || job.verdict.status <= Status::Unknown);
    }
    if let Some(job) = jobs.iter_mut().filter(|job| job.outcome.is_some()).min_by_key(|job| job.verdict.status) {
        let place = |problem: &Problem| (problem.rule, problem.range.map(|range| range.start));
        let mut known: FxHashSet<_> = job.verdict.problems.iter().map(place).collect();
        requests.retain_mut(|request| {
            if request.verdict.status >= job.verdict.status {
                return true;
            }
            let problems = &mut request.verdict.problems;
            problems.retain(|problem| !problem.waits && !matches!(problem.effect, Effect::Hangs | Effect::Unknown));
            let is_wrong = problems.iter().any(|problem| problem.status() == Status::Fails);
            if !is_wrong {
                job.verdict.problems.extend(problems.drain(..).filter(|warning| known.insert(place(warning))));
            }
            is_wrong
        });
    }
    requests.append(&mut jobs);
    requests
}
