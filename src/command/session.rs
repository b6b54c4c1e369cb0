//! One run of the command over its files.

use super::checking::CheckedFile;
use super::console::{Console, ExitStatus};
use super::context::GivenContext;
use super::file::{FileError, NamedText, TextFile, read_bytes};
use super::host::Stream;
use super::options::Options;
use super::output::{self, Results};
use super::project::Project;
use super::search::{is_folder, search};
use crate::check::{Context, Format};
use crate::engine::identity::is_other_json;
use crate::engine::inspector::Inspector;
use crate::engine::request::context_tape;
use crate::engine::source::Source;
use crate::report::{Severity, Value};
use crate::tape::SYNTAX;
use crate::tape::limits::LIMIT;
use indexmap::IndexSet;
use std::io::Read;
use std::path::{Path, PathBuf};

const STANDARD_INPUT: &str = "-";

/// A file to check.
struct Target<'a> {
    /// None for standard input.
    path: Option<PathBuf>,
    /// The folder that it was found in, unless it was named itself.
    searched: Option<&'a Path>,
}

impl Target<'_> {
    fn name(&self) -> String {
        self.path.as_ref().map_or("<stdin>".into(), |path| path.display().to_string())
    }
}

struct Session<'a> {
    console: &'a Console<'a>,
    options: &'a Options,
    given: &'a GivenContext,
    context: &'a Context<'a>,
}

pub fn check_files(console: &Console, options: &Options) -> Result<(), String> {
    if options.paths.is_empty() && console.host.is_terminal(Stream::Input) {
        return Err("Name a file or a folder, or pipe a text in. See --help.".into());
    }
    let targets = targets(console, options);
    let is_filter = options.fix && options.print.is_none() && targets.iter().any(|target| target.path.is_none());
    let given = GivenContext::read(console, options).inspect_err(|_| {
        if is_filter {
            pass_on(console, console.host.standard_input());
        }
    })?;
    let tape = context_tape(&Value::Map(given.entries.clone()));
    let session = Session { console, options, given: &given, context: &Context::new(tape.context()) };
    let files: Vec<_> = targets.iter().filter_map(|target| session.check(target)).collect();
    if files.is_empty() && console.status() == ExitStatus::Clean {
        console.fail(nothing_found(options));
    }
    let stream = if is_filter || options.print.is_some() { Stream::Error } else { Stream::Output };
    let results = Results { files: &files, sources: &given.sources, options };
    console.write(stream, output::render(&results, console.palette(stream)));
    session.settle_status(&files);
    match options.print {
        Some(format) if console.status() == ExitStatus::Clean => session.print(&files, format),
        _ => Ok(()),
    }
}

fn targets<'a>(console: &Console, options: &'a Options) -> Vec<Target<'a>> {
    let named = |path| vec![Target { path, searched: None }];
    let expand = |path: &'a PathBuf| match path {
        _ if path == Path::new(STANDARD_INPUT) => named(None),
        _ if is_folder(console.host, path) => {
            search(console, path).into_iter().map(|file| Target { path: Some(file), searched: Some(path) }).collect()
        }
        _ => named(Some(path.clone())),
    };
    if options.paths.is_empty() { named(None) } else { options.paths.iter().flat_map(expand).collect() }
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

/// An editor that filters its buffer through `--fix` must get it back, whatever happens.
fn pass_on(console: &Console, mut input: impl Read) {
    while let Ok(bytes) = read_bytes(&mut input)
        && !bytes.is_empty()
    {
        console.write(Stream::Output, bytes);
    }
}

impl Session<'_> {
    /// `None` if it holds no request, or after saying why it could not be checked.
    fn check(&self, target: &Target) -> Option<CheckedFile> {
        let checked = match &target.path {
            Some(path) => self.check_file(target, path),
            None => self.check_standard_input(target),
        };
        match checked {
            Ok(checked) => return Some(checked).filter(|checked| self.holds_request(checked, target)),
            // A large file in a folder is data far more often than a request.
            Err(error @ FileError::TooLarge) if target.searched.is_some() => {
                self.console.note(format_args!("{} {error} It was not checked.", target.name()));
            }
            Err(error) => self.console.fail(format_args!("{} {error}", target.name())),
        }
        None
    }

    fn check_file(&self, target: &Target, path: &Path) -> Result<CheckedFile, FileError> {
        let original = TextFile::read(self.console.host, path)?;
        let checked = self.check_text(target, &original);
        if checked.file.text != original.text {
            original.replace(self.console.host, path, &checked.file.text)?;
        }
        Ok(checked)
    }

    fn check_standard_input(&self, target: &Target) -> Result<CheckedFile, FileError> {
        let mut input = self.console.host.standard_input();
        let mut bytes = read_bytes(&mut input)?;
        let checked = TextFile::decode(&bytes).and_then(|original| {
            let checked = self.check_text(target, &original);
            if checked.file.text != original.text {
                bytes = original.encode(&checked.file.text)?;
            }
            Ok(checked)
        });
        if self.options.fix && self.options.print.is_none() {
            self.console.write(Stream::Output, bytes);
            if let Err(FileError::TooLarge) = checked {
                pass_on(self.console, input);
            }
        }
        checked
    }

    fn check_text(&self, target: &Target, original: &TextFile) -> CheckedFile {
        let inspector = Inspector { is_kind_assumed: target.searched.is_none(), ..self.inspector() };
        let project = Project { host: self.console.host, file: target.path.as_deref(), searched: target.searched };
        let check = |text| CheckedFile::check(inspector, NamedText { name: target.name(), text }, &project);
        let mut checked = check(original.text.clone());
        if self.options.fix && checked.has_automatic_fix() && self.holds_request(&checked, target) {
            let fixed = inspector.fix(&original.text);
            checked = check(fixed.text);
            checked.applied = fixed.applied;
        }
        if original.is_lossy && self.holds_request(&checked, target) {
            self.console
                .note(format_args!("{} has bytes that are not UTF-8, which were read as \u{fffd}.", target.name()));
        }
        checked
    }

    fn inspector(&self) -> Inspector<'_> {
        Inspector { only: self.options.kind, ..Inspector::new(self.context) }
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
        for CheckedFile { file, .. } in files {
            for text in self.inspector().print_all(&Source::for_all_requests(&file.text), format)? {
                self.console.write(Stream::Output, format!("{}\n", text.trim_end()));
            }
        }
        Ok(())
    }

    /// Among other files, one counts only if it is surely meant as a request. Broken JSON counts if it was named.
    fn holds_request(&self, checked: &CheckedFile, target: &Target) -> bool {
        let is_named = target.searched.is_none();
        let is_json = target.path.as_ref().is_none_or(|path| path.extension().is_some_and(|it| it == "json"));
        match checked.requests.first() {
            None => false,
            Some(_) if is_named && (self.options.paths.len() <= 1 || self.options.kind.is_some()) => true,
            Some(first) if first.report.kind.is_none() => is_named && is_json,
            Some(_) => !is_other_json(&Source::for_all_requests(&checked.file.text)),
        }
    }
}
