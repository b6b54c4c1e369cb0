//! One run of the command over its files.

use super::checking::CheckedFile;
use super::console::{Console, ExitStatus};
use super::context::GivenContext;
use super::file::{FileError, TextFile, read_bytes};
use super::host::Stream;
use super::options::{Options, OutputFormat, STANDARD_INPUT};
use super::output::{self, Results};
use super::project::Disk;
use super::target::{Target, Tools, targets};
use super::workers;
use crate::check::{Context, Format};
use crate::engine::fixing::{AppliedFix, Fixed};
use crate::engine::inspector::Inspector;
use crate::engine::source::Source;
use crate::report::Severity;
use crate::tape::SYNTAX;
use crate::tape::limits::LIMIT;
use indexmap::IndexSet;
use std::path::Path;

/// What came of one file, if anything did.
type Worked<T> = Result<Option<T>, FileError>;

struct Session<'a> {
    console: &'a Console,
    options: &'a Options,
    given: &'a GivenContext,
    /// What has been read of standard input.
    piped: Vec<u8>,
}

pub fn check_files(console: &Console, options: &Options) -> Result<(), String> {
    if options.paths.is_empty() && console.host.is_terminal(Stream::Input) {
        return Err("Name a file or a folder, or pipe a text in. See --help.".into());
    }
    let given = GivenContext::of_options(console.host, options).inspect_err(|_| hand_back_input(console, options))?;
    let mut session = Session { console, options, given: &given, piped: Vec::new() };
    let files = match targets(console, options) {
        Some(targets) => session.check(&targets)?,
        None => {
            console.note("Each of these paths is excluded, so nothing was checked.");
            Vec::new()
        }
    };
    let stream = if options.is_filter() || options.print.is_some() { Stream::Error } else { Stream::Output };
    let results = Results { files: &files, sources: &given.sources, options, is_survey: files.len() > 1 };
    console.write(stream, output::render(&results, console.palette(stream)));
    session.settle_status(&files);
    match options.print {
        Some(format) if console.status() == ExitStatus::Clean => session.print(&files, format),
        _ => Ok(()),
    }
}

/// Copies what is left of standard input. An editor that filters its buffer through `--fix` must get it back, whatever
/// happens.
pub fn hand_back_input(console: &Console, options: &Options) {
    while options.is_filter()
        && !console.host.is_terminal(Stream::Input)
        && let Ok(bytes) = read_bytes(console.host.standard_input())
        && !bytes.is_empty()
    {
        console.write(Stream::Output, bytes);
    }
}

fn nothing_found(options: &Options) -> String {
    let subject = match options.paths.as_slice() {
        [_, _, ..] => "These files hold".to_owned(),
        [path] if path != Path::new(STANDARD_INPUT) => format!("{} holds", path.display()),
        _ => "<stdin> holds".to_owned(),
    };
    format!(
        "{subject} no request that willitfit knows. If it is one, name it with --kind; a cluster goes with --nodes \
         or --cluster."
    )
}

fn inspector<'a>(context: &'a Context, options: &'a Options) -> Inspector<'a> {
    Inspector { only: options.kind, ignored: &options.ignored, ..Inspector::new(context) }
}

impl Session<'_> {
    /// The files that hold a request, after their fixes.
    fn check(&mut self, targets: &[Target]) -> Result<Vec<CheckedFile>, String> {
        if targets.iter().any(|target| target.path.is_none()) {
            self.piped = read_bytes(self.console.host.standard_input()).map_err(|error| format!("<stdin> {error}"))?;
        }
        // All fixes come first, so that a job is judged with its modules as they are left.
        let applied = if self.options.fix { self.fix(targets) } else { Vec::new() };
        if self.options.is_filter() {
            self.console.write(Stream::Output, &self.piped);
            hand_back_input(self.console, self.options);
        }
        let checked = self.for_each(targets, |target, file, tools| Some((target.check(&file, tools)?, file.is_lossy)));
        let (mut files, mut applied) = (Vec::new(), applied.into_iter());
        for (target, checked) in targets.iter().zip(checked) {
            let (name, applied) = (target.name(), applied.next().unwrap_or_default());
            match checked {
                Ok(None) => {}
                Ok(Some((mut file, is_lossy))) => {
                    if is_lossy {
                        self.console
                            .note(format_args!("{name} has bytes that are not UTF-8, which were read as \u{fffd}."));
                    }
                    file.applied = applied;
                    files.push(file);
                }
                // A large file in a folder is data far more often than a request.
                Err(error @ FileError::TooLarge) if target.searched.is_some() => {
                    self.console.note(format_args!("{name} {error} It was not checked."));
                }
                Err(error) => self.console.fail(format_args!("{name} {error}")),
            }
        }
        if files.is_empty() && self.console.status() == ExitStatus::Clean && !self.options.allow_empty {
            self.console.fail(nothing_found(self.options));
        }
        Ok(files)
    }

    /// Writes each file's fixes, and gives those that were written. What cannot be read is for the check to report.
    fn fix(&mut self, targets: &[Target]) -> Vec<Vec<AppliedFix>> {
        let fixed = self.for_each(targets, |target, file, tools| Some((target.fix(&file, tools)?, file)));
        let write = |(target, fixed): (&Target, Worked<(Fixed, TextFile)>)| {
            let Ok(Some((Fixed { text, applied }, original))) = fixed else { return Vec::new() };
            let written = match &target.path {
                Some(path) => original.replace(self.console.host, path, &text),
                None => original.encode(&text).map(|bytes| self.piped = bytes),
            };
            written.map(|()| applied).unwrap_or_else(|error| {
                self.console.fail(format_args!("{} {error}", target.name()));
                Vec::new()
            })
        };
        targets.iter().zip(fixed).map(write).collect()
    }

    /// Reads each file and hands it to `work`, on several threads. They write and say nothing, so that the order in
    /// which they finish cannot show.
    fn for_each<R: Send + Sync>(
        &self,
        targets: &[Target],
        work: fn(&Target, TextFile, &Tools) -> Option<R>,
    ) -> Vec<Worked<R>> {
        let (host, options, given, piped) = (self.console.host, self.options, self.given, &self.piped);
        workers::map(targets, |queue| {
            let tape = given.tape();
            let context = Context::new(tape.context()).brief(options.format != OutputFormat::Json);
            let tools = Tools { inspector: inspector(&context, options), disk: Disk::new(host), options };
            queue.drain(|target| {
                let file = match &target.path {
                    Some(path) => TextFile::read(host, path)?,
                    None => TextFile::decode(piped)?,
                };
                Ok(work(target, file, &tools))
            });
        })
    }

    fn settle_status(&self, files: &[CheckedFile]) {
        let mut verdicts = files.iter().flat_map(|file| &file.requests).map(|request| &request.report.verdict);
        let strict = self.options.strict;
        if verdicts.any(|it| !it.ok || (strict && !(it.problems.is_empty() && it.skipped.is_empty()))) {
            self.console.worsen(ExitStatus::Failed);
        }
        let errors = files.iter().flat_map(CheckedFile::problems).filter(|it| it.severity == Severity::Error);
        let unread = errors.filter(|problem| [SYNTAX.id, LIMIT.id].contains(&problem.rule));
        let names = unread.filter_map(|problem| Some(&self.given.sources.get(&*problem.source)?.name));
        for name in names.collect::<IndexSet<_>>() {
            self.console.fail(format_args!("{name} cannot be read, so nothing was judged against it."));
        }
    }

    fn print(&self, files: &[CheckedFile], format: Format) -> Result<(), String> {
        let tape = self.given.tape();
        let context = Context::new(tape.context());
        for CheckedFile { file, .. } in files {
            for text in inspector(&context, self.options).print_all(&Source::for_all_requests(&file.text), format)? {
                self.console.write(Stream::Output, format!("{}\n", text.trim_end()));
            }
        }
        Ok(())
    }
}
