//! The files that a command can name: those of the context, and those in the manifest's own ConfigMaps.

use crate::ray::job::context::Given;
use crate::ray::read::workload::mounted_files;
use crate::syntax::python::Program;
use crate::syntax::shell::Word;
use crate::syntax::yaml;
use crate::tape::{Span, Text};

/// How many of a path's folders may be the project's own.
const DEEPEST: usize = 12;

pub struct Files<'a> {
    pub given: &'a Given<'a>,
    /// Each by its name, and where it is in the input.
    mounted: Vec<(String, Span)>,
    /// It has no main text, and holds every file as a module.
    pub program: Program,
}

impl<'a> Files<'a> {
    pub fn new(given: &'a Given, is_manifest: bool) -> Self {
        let entries = if is_manifest { mounted_files(given.text) } else { vec![] };
        let blocks = entries.iter().filter(|entry| yaml::is_literal_block(entry));
        let mounted = blocks.map(|entry| (entry.key().to_owned(), entry.span())).collect();
        let mut files = Self { given, mounted, program: Program::new("") };
        files.program = files.added_to(Program::new(""));
        files
    }

    pub fn added_to(&self, program: Program) -> Program {
        let add = |program: Program, (name, span): &(String, Span)| {
            program.with_block(name, span.of(self.given.text.body()), span.start)
        };
        let files = self.given.files.iter().map(|(path, text)| (path.clone(), text.body().to_owned()));
        self.mounted.iter().fold(program, add).with_files(files)
    }

    /// Where a ConfigMap's file is in the input.
    pub fn mounted(&self, path: &str) -> Option<Span> {
        self.mounted.iter().find(|(name, _)| name == path).map(|&(_, span)| span)
    }

    /// A file of the context.
    pub fn text(&self, path: &str) -> Option<&'a Text> {
        self.given.files.get(path)
    }
}

/// The folders that a path goes through, and whether it starts from somewhere that is not known here.
#[derive(Clone, Default)]
pub struct Path {
    parts: Vec<String>,
    /// How many of the parts lie before the last point at which the project's folder may begin.
    outside: usize,
}

impl Path {
    pub fn join(&self, path: &str) -> Self {
        let is_absolute = path.starts_with(['/', '~']) || path.contains("://");
        let mut parts = if is_absolute { vec![] } else { self.parts.clone() };
        let mut outside = parts.len();
        for part in path.split('/').filter(|part| !matches!(*part, "" | "." | "~")) {
            if part == ".." && parts.last().is_some_and(|last| last != "..") {
                parts.pop();
                outside = outside.min(parts.len());
            } else {
                parts.push(part.to_owned());
            }
        }
        Self { outside: if is_absolute { parts.len().saturating_sub(1) } else { outside }, parts }
    }

    /// Of a word that is only partly known, what follows the unknown part is taken as an absolute path.
    pub fn join_word(&self, word: &Word) -> Self {
        match word.text() {
            Some(path) => self.join(path),
            None => self.join(&format!("/{}", word.suffix().split_once('/').unwrap_or_default().1)),
        }
    }

    /// What the file may be called among the given ones, the longest first. A path on the cluster, or under a
    /// variable such as `$HOME`, ends as the path in the project does.
    pub fn candidates(&self) -> Vec<String> {
        let starts = (0..=self.outside).filter(|start| start + DEEPEST >= self.outside);
        starts.filter_map(|start| Some(self.parts.get(start..)?.join("/"))).filter(|path| !path.is_empty()).collect()
    }
}
