//! The files that a run is to check, and what comes of each.

use super::checking::CheckedFile;
use super::console::Console;
use super::file::TextFile;
use super::options::{Options, STANDARD_INPUT};
use super::project::{Disk, Project};
use super::search::{is_folder, search};
use crate::engine::finding::is_idle_module;
use crate::engine::fixing::Fixed;
use crate::engine::identity::{has_telltale_key, is_other_json};
use crate::engine::inspector::Inspector;
use crate::engine::source::Source;
use std::path::{Path, PathBuf};
use std::rc::Rc;

pub struct Target<'a> {
    /// None for standard input.
    pub path: Option<PathBuf>,
    /// The folder that it was found in, unless it was named itself.
    pub searched: Option<&'a Path>,
}

/// What one worker checks its files with.
pub struct Tools<'a> {
    pub inspector: Inspector<'a>,
    pub disk: Rc<Disk>,
    pub options: &'a Options,
}

/// What the paths come to, or `None` if each of them is excluded.
pub fn targets<'a>(console: &Console, options: &'a Options) -> Option<Vec<Target<'a>>> {
    let named = |path| vec![Target { path, searched: None }];
    if options.paths.is_empty() {
        return Some(named(None));
    }
    let excluded = options.exclusions.on(console.host);
    let is_input = |path: &Path| path == Path::new(STANDARD_INPUT);
    let expand = |path: &'a PathBuf| match path {
        _ if is_input(path) => named(None),
        _ if is_folder(console.host, path) => {
            let files = search(console, path, &excluded).into_iter();
            files.map(|file| Target { path: Some(file), searched: Some(path) }).collect()
        }
        _ => named(Some(path.clone())),
    };
    let paths: Vec<_> = options.paths.iter().filter(|path| is_input(path) || !excluded.contains(path)).collect();
    (!paths.is_empty()).then(|| paths.into_iter().flat_map(expand).collect())
}

impl Target<'_> {
    pub fn name(&self) -> String {
        self.path.as_ref().map_or("<stdin>".into(), |path| path.display().to_string())
    }

    /// `None` if it holds no request.
    pub fn check(&self, file: &TextFile, tools: &Tools) -> Option<CheckedFile> {
        let is_python = self.path.as_deref().and_then(Path::extension).is_some_and(|it| it == "py");
        if self.searched.is_some() && is_python && is_idle_module(&file.text) {
            return None;
        }
        let checked = CheckedFile::check(self.inspector(tools), &self.name(), &file.text, &self.project(tools));
        let checked = Some(checked).filter(|checked| self.holds_request(checked, tools.options))?;
        Some(checked.with_encoding_doubted(self.path.as_deref().unwrap_or(Path::new("")), file))
    }

    /// `None` if there is nothing to fix.
    pub fn fix(&self, file: &TextFile, tools: &Tools) -> Option<Fixed> {
        self.check(file, tools).filter(CheckedFile::has_automatic_fix)?;
        let context = tools.inspector.context.with_files(self.project(tools).files());
        let fixed = Inspector { context: &context, ..self.inspector(tools) }.fix(&file.text);
        Some(fixed).filter(|fixed| fixed.text != file.text)
    }

    fn inspector<'t>(&self, tools: &Tools<'t>) -> Inspector<'t> {
        Inspector { is_kind_assumed: self.searched.is_none(), ..tools.inspector }
    }

    fn project(&self, tools: &Tools) -> Rc<Project> {
        Project::new(&tools.disk, self.path.as_deref(), self.searched)
    }

    /// Among other files, one counts only if it is surely meant as a request. Broken JSON counts if it was named. With
    /// `--allow-empty` it is a tool that names them, whatever they hold.
    fn holds_request(&self, checked: &CheckedFile, options: &Options) -> bool {
        let is_named = self.searched.is_none();
        let is_alone = is_named && options.paths.len() <= 1 && !options.allow_empty;
        let is_json = self.path.as_ref().is_none_or(|path| path.extension().is_some_and(|it| it == "json"));
        match checked.requests.first().map(|first| &first.report) {
            None => false,
            Some(_) if is_alone || (is_named && options.kind.is_some()) => true,
            Some(first) if first.kind.is_none() => {
                is_named && is_json && (!options.allow_empty || has_telltale_key(&checked.file.text))
            }
            // A module that imports Ray, and starts nothing.
            Some(first) if first.is_job() && first.outcome.is_none() && checked.problems().next().is_none() => {
                first.silenced > 0 || (is_named && !options.allow_empty)
            }
            Some(_) => !is_other_json(&Source::for_all_requests(&checked.file.text)),
        }
    }
}
