//! The files that a command can name: those of the context, and those in the manifest's own ConfigMaps.

use crate::ray::job::context::Given;
use crate::ray::read::workload::mounted_files;
use crate::syntax::python::Program;
use crate::syntax::shell::Word;
use crate::syntax::tree::Item;
use crate::syntax::yaml;
use crate::tape::{Span, Text};
use std::collections::BTreeMap;
use std::rc::Rc;

/// How many of a path's folders may be the project's own.
const DEEPEST: usize = 12;

pub struct Files<'a> {
    pub given: &'a Given<'a>,
    mounted: Rc<Mounted>,
    /// It has no main text, and holds every file as a module.
    pub program: Program,
}

/// The files in a text's ConfigMaps, which all its workloads share.
struct Mounted {
    /// Where each is in the text, by its name.
    spans: BTreeMap<String, Span>,
    program: Program,
}

impl Mounted {
    fn new(entries: &[Item], text: &str) -> Self {
        let blocks = entries.iter().filter(|entry| yaml::is_literal_block(entry));
        let mut by_name: BTreeMap<&str, Vec<Span>> = BTreeMap::new();
        for block in blocks {
            by_name.entry(block.key()).or_default().push(block.span());
        }
        let (mut spans, mut program) = (BTreeMap::new(), Program::new(""));
        // Of two files with one name, it is not known which is mounted, so neither is followed.
        for (name, places) in by_name {
            if let [span] = *places {
                spans.insert(name.to_owned(), span);
                program = program.with_block(name, span.of(text), span.start);
            }
        }
        Self { spans, program }
    }
}

impl<'a> Files<'a> {
    pub fn new(given: &'a Given, is_manifest: bool) -> Self {
        let entries = || if is_manifest { mounted_files(given.text) } else { vec![] };
        let mounted = given.text.parsed(|| Mounted::new(&entries(), given.text.body()));
        Self { given, program: mounted.program.clone().among(given.files.clone()), mounted }
    }

    /// Where a ConfigMap's file is in the input.
    pub fn mounted(&self, path: &str) -> Option<Span> {
        self.mounted.spans.get(path).copied()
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
