//! The files of a program, each parsed once, and the way back from their trees to the text as it was given.

mod code;
mod errors;
mod nesting;
mod notebook;
mod pasted;
mod tree;

pub use errors::{Refusal, SyntaxError};
pub use notebook::looks_like_notebook;

use crate::tape::{Files, Span};
use elsa::FrozenVec;
use ruff_python_ast::Stmt;
use ruff_python_ast::token::TokenKind;
use ruff_text_size::Ranged;
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::ops::Deref;
use std::rc::Rc;
use tree::{Source, Tree};

/// One of a program's files.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct FileId(u32);

impl FileId {
    /// The text that the program was made from.
    pub const MAIN: Self = Self(0);
}

/// A range of bytes in one of a program's files.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Place {
    pub file: FileId,
    pub span: Span,
}

/// A script or notebook, with the files that it may import.
#[derive(Clone)]
pub struct Program {
    main: Module,
    /// Those of the files that have been asked for, and the blocks.
    others: FrozenVec<Box<Module>>,
    ids: RefCell<FxHashMap<String, FileId>>,
    files: Rc<Files>,
}

/// A file as a part of one program. It stands for its tree.
#[derive(Clone)]
pub(super) struct Module {
    pub file: FileId,
    path: String,
    source: Rc<Source>,
}

impl Deref for Module {
    type Target = Tree;

    fn deref(&self) -> &Tree {
        self.source.tree()
    }
}

impl Module {
    /// Where a node is in the text as it was given.
    pub fn place(&self, node: impl Ranged) -> Place {
        Place { file: self.file, span: self.code.span(node.range()) }
    }
}

impl Program {
    pub fn new(text: &str) -> Self {
        Self::within(text, Span::new(0, text.len()))
    }

    /// The script at `span` of a larger text, to which all its spans refer.
    pub fn within(text: &str, span: Span) -> Self {
        let source = Rc::new(Source::new(span.of(text), span.start));
        let main = Module { file: FileId::MAIN, path: String::new(), source };
        Self { main, others: FrozenVec::new(), ids: RefCell::default(), files: Rc::default() }
    }

    /// Lets it import and open files, by their paths from the main one's folder.
    pub fn among(self, files: Rc<Files>) -> Self {
        Self { files, ..self }
    }

    #[cfg(all(test, not(target_arch = "wasm32")))]
    pub fn with_files<const N: usize>(self, files: [(String, String); N]) -> Self {
        self.among(Rc::new(Files::given(files.iter().map(|(path, text)| (path.as_str(), text.as_str())))))
    }

    /// Adds a file that is written within the main one's text, from `start` on, as a ConfigMap's is.
    pub fn with_block(self, path: &str, text: &str, start: u32) -> Self {
        self.add(path, Rc::new(Source::new(text, start)));
        self
    }

    /// The path of the file whose text a file's spans refer to. That of the main one is empty.
    pub fn source(&self, file: FileId) -> &str {
        if self.module(file).source.start > 0 { "" } else { self.path(file) }
    }

    /// The path that a file was given under. The main one has none.
    pub fn path(&self, file: FileId) -> &str {
        &self.module(file).path
    }

    pub fn text(&self, file: FileId) -> &str {
        &self.module(file).source.text
    }

    /// What Python would refuse in the main file: at most one error for each statement, in order.
    pub fn syntax_errors(&self) -> &[SyntaxError] {
        &self.module(FileId::MAIN).errors
    }

    /// The text at a place.
    pub fn written(&self, place: Place) -> &str {
        let Source { text, start, .. } = &*self.module(place.file).source;
        Span { start: place.span.start.saturating_sub(*start), end: place.span.end.saturating_sub(*start) }.of(text)
    }

    /// The text after a place.
    pub fn after(&self, Place { file, span }: Place) -> &str {
        let Source { text, start, .. } = &*self.module(file).source;
        text.get(span.end.saturating_sub(*start) as usize..).unwrap_or_default()
    }

    /// The error that spoils the code at a span of the main file. Prose may stand around code that is sound.
    pub fn error_within(&self, span: Span) -> Option<&SyntaxError> {
        let errors = self.syntax_errors();
        let later = errors.iter().skip(errors.partition_point(|error| error.statement.end <= span.start));
        let is_cut_short = self.written(Place { file: FileId::MAIN, span }).contains('(')
            && !self.written(Place { file: FileId::MAIN, span }).ends_with(')');
        let mut near = later.take_while(|error| error.statement.start <= span.end);
        near.find(|error| is_cut_short || (span.start < error.span.start && error.span.start < span.end))
    }

    /// True if a line of the main file imports a package or something of it, even if the file cannot be parsed.
    pub fn imports(&self, package: &str) -> bool {
        imports(&self.module(FileId::MAIN).code.text, package)
    }

    pub fn is_one_statement(&self) -> bool {
        matches!(self.module(FileId::MAIN).body.as_slice(), [Stmt::Expr(_) | Stmt::Assign(_)])
    }

    /// True if an offset of the main file is inside triple quotes.
    pub fn is_in_long_string(&self, offset: u32) -> bool {
        let module = self.module(FileId::MAIN);
        let after = module.tokens.partition_point(|token| module.place(token).span.start <= offset);
        after.checked_sub(1).and_then(|index| module.tokens.get(index)).is_some_and(|token| {
            offset < module.place(token).span.end && token.string_flags().is_some() && token.is_triple_quoted_string()
        })
    }

    /// The main file's tokens, without comments and layout.
    pub(super) fn tokens(&self) -> Vec<(TokenKind, Span)> {
        let module = self.module(FileId::MAIN);
        let is_layout = |kind| matches!(kind, TokenKind::Newline | TokenKind::Indent | TokenKind::Dedent);
        let code = module.tokens.iter().filter(|token| !token.kind().is_trivia() && !is_layout(token.kind()));
        code.map(|token| (token.kind(), module.place(token).span)).collect()
    }

    pub fn has_files(&self) -> bool {
        !self.files.is_empty()
    }

    /// The file at a path.
    pub fn find(&self, path: &str) -> Option<FileId> {
        let known = self.ids.borrow().get(path).copied();
        known.or_else(|| {
            let text = self.files.get(path)?;
            Some(self.add(path, text.parsed(|| Source::new(text.body(), 0))))
        })
    }

    /// True if any file is in this folder, whose path ends with a slash.
    pub(super) fn has_folder(&self, folder: &str) -> bool {
        self.files.has_folder(folder)
    }

    pub(super) fn module(&self, FileId(id): FileId) -> &Module {
        id.checked_sub(1).and_then(|index| self.others.get(index as usize)).unwrap_or(&self.main)
    }

    fn add(&self, path: &str, source: Rc<Source>) -> FileId {
        let file = FileId(self.others.len() as u32 + 1);
        self.others.push(Box::new(Module { file, path: path.into(), source }));
        self.ids.borrow_mut().insert(path.into(), file);
        file
    }
}

/// True if a line of some code imports a package or something of it.
pub fn imports(code: &str, package: &str) -> bool {
    let is_package = |name: &str| name.trim_start().split([' ', '.', ';']).next() == Some(package);
    code.lines().any(|line| match line.trim().split_once(' ') {
        Some(("import", names)) => names.split(',').any(is_package),
        Some(("from", name)) => is_package(name),
        _ => false,
    })
}
