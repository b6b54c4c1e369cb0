//! The files of a program, each parsed once, and the way back from their trees to the text as it was given.

mod code;
mod errors;
mod nesting;
mod notebook;
mod pasted;

pub use errors::{Refusal, SyntaxError};
pub use notebook::looks_like_notebook;

use crate::tape::Span;
use crate::tape::limits::{Limit, MAX_NAME_BYTES};
use code::Code;
use ruff_python_ast::token::{Token, TokenKind};
use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{Expr, PySourceType, Stmt, Suite, name::Name};
use ruff_text_size::{Ranged, TextRange};
use rustc_hash::FxHashMap;
use std::cell::OnceCell;
use std::rc::Rc;

/// One of a program's files.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct FileId(u32);

impl FileId {
    /// The text that the program was made from.
    pub const MAIN: Self = Self(0);
}

/// A range of bytes in one of a program's files.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Place {
    pub file: FileId,
    pub span: Span,
}

/// A script or notebook, with the files that it may import.
#[derive(Clone)]
pub struct Program {
    main: Rc<File>,
    others: Vec<Rc<File>>,
}

struct File {
    path: String,
    text: String,
    /// Where `text` starts in what its spans refer to.
    start: u32,
    module: OnceCell<Module>,
}

impl Program {
    pub fn new(text: &str) -> Self {
        Self::within(text, Span::new(0, text.len()))
    }

    /// The script at `span` of a larger text, to which all its spans refer.
    pub fn within(text: &str, span: Span) -> Self {
        let main = File { path: String::new(), text: span.of(text).into(), start: span.start, module: OnceCell::new() };
        Self { main: Rc::new(main), others: Vec::new() }
    }

    /// Adds files by their paths from the main one's folder. Each is parsed when it is first imported.
    pub fn with_files(mut self, files: impl IntoIterator<Item = (String, String)>) -> Self {
        self.others.extend(files.into_iter().map(|(path, text)| {
            let path = path.replace('\\', "/").trim_start_matches("./").to_owned();
            Rc::new(File { path, text, start: 0, module: OnceCell::new() })
        }));
        self
    }

    /// Adds a file that is written within the main one's text, from `start` on, as a ConfigMap's is.
    pub fn with_block(mut self, path: &str, text: &str, start: u32) -> Self {
        self.others.push(Rc::new(File { path: path.into(), text: text.into(), start, module: OnceCell::new() }));
        self
    }

    /// The path of the file whose text a file's spans refer to. That of the main one is empty.
    pub fn source(&self, file: FileId) -> &str {
        if self.file(file).start > 0 { "" } else { self.path(file) }
    }

    /// The path that a file was given under. The main one has none.
    pub fn path(&self, file: FileId) -> &str {
        &self.file(file).path
    }

    pub fn text(&self, file: FileId) -> &str {
        &self.file(file).text
    }

    /// What Python would refuse in the main file: at most one error for each statement, in order.
    pub fn syntax_errors(&self) -> &[SyntaxError] {
        &self.module(FileId::MAIN).errors
    }

    /// The text at a place.
    pub fn written(&self, place: Place) -> &str {
        let File { text, start, .. } = self.file(place.file);
        Span { start: place.span.start.saturating_sub(*start), end: place.span.end.saturating_sub(*start) }.of(text)
    }

    /// The text after a place.
    pub fn after(&self, Place { file, span }: Place) -> &str {
        let File { text, start, .. } = self.file(file);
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
        self.module(FileId::MAIN).code.text.lines().any(|line| {
            let mut words =
                line.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|word| !word.is_empty());
            matches!(words.next(), Some("import" | "from")) && words.next() == Some(package)
        })
    }

    pub fn is_one_statement(&self) -> bool {
        matches!(self.module(FileId::MAIN).body.as_slice(), [Stmt::Expr(_) | Stmt::Assign(_)])
    }

    /// True if an offset of the main file is inside triple quotes.
    pub fn is_in_long_string(&self, offset: u32) -> bool {
        let module = self.module(FileId::MAIN);
        let after = module.tokens.partition_point(|token| module.place(token).span.start <= offset);
        module.tokens.get(after.wrapping_sub(1)).is_some_and(|token| {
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
        !self.others.is_empty()
    }

    /// The file that was given under a path.
    pub fn find(&self, path: &str) -> Option<FileId> {
        (1..).zip(&self.others).find(|(_, file)| file.path == path).map(|(id, _)| FileId(id))
    }

    /// True if any file is in this folder, whose path ends with a slash.
    pub(super) fn has_folder(&self, folder: &str) -> bool {
        self.others.iter().any(|file| file.path.starts_with(folder))
    }

    pub(super) fn module(&self, id: FileId) -> &Module {
        let file = self.file(id);
        file.module.get_or_init(|| Module::new(id, Code::new(&file.text, file.start)))
    }

    fn file(&self, FileId(id): FileId) -> &File {
        id.checked_sub(1).and_then(|index| self.others.get(index as usize)).unwrap_or(&self.main)
    }
}

/// A parsed file.
pub(super) struct Module {
    pub file: FileId,
    pub body: Suite,
    pub tokens: Vec<Token>,
    pub errors: Vec<SyntaxError>,
    /// Its code is in JSON strings, so that no Python can be spliced into its text.
    pub is_notebook: bool,
    code: Code,
    reads: OnceCell<FxHashMap<Name, usize>>,
}

impl Module {
    fn new(file: FileId, given: Code) -> Self {
        if let Some(cells) = notebook::cells(&given) {
            return Self { is_notebook: true, ..Self::cleaned(file, cells) };
        }
        Self::cleaned(file, given)
    }

    /// Valid Python is taken as it is. Anything else may be a paste with prompts, magics or a margin.
    fn cleaned(file: FileId, code: Code) -> Self {
        let module = Self::parse(file, code);
        if module.errors.is_empty() {
            return module;
        }
        pasted::cleaned(&module.code).map_or(module, |code| Self::parse(file, code))
    }

    fn parse(file: FileId, code: Code) -> Self {
        let (mut body, mut tokens, mut errors) = (Suite::new(), Vec::new(), Vec::new());
        let mut refusal = nesting::refusal_to_parse(&code.text);
        if refusal.is_none() {
            let parsed = ruff_python_parser::parse_unchecked_source(&code.text, PySourceType::Python);
            tokens = parsed.tokens().to_vec();
            errors = errors::explain(parsed.errors(), &tokens, &code);
            body = parsed.into_suite();
            let is_too_long =
                |token: &Token| token.kind() == TokenKind::Name && token.range().len().to_usize() > MAX_NAME_BYTES;
            let limit = nesting::prune(&mut body).then_some(Limit::Depth);
            refusal = limit.or(tokens.iter().any(is_too_long).then_some(Limit::Name)).map(Refusal::Past);
        }
        if let Some(refusal) = refusal {
            body.clear();
            let statement = code.span(TextRange::up_to((code.text.len() as u32).into()));
            errors = vec![SyntaxError { statement, ..SyntaxError::new(refusal, Span::at(statement.start as usize)) }];
        }
        Self { file, body, tokens, errors, is_notebook: false, code, reads: OnceCell::new() }
    }

    /// Where a node is in the text as it was given.
    pub fn place(&self, node: impl Ranged) -> Place {
        Place { file: self.file, span: self.code.span(node.range()) }
    }

    /// A node's own code.
    pub fn code(&self, node: impl Ranged) -> &str {
        self.code.text.get(node.range().to_std_range()).unwrap_or_default()
    }

    /// True if a variable of this name is read in more than one place.
    pub fn is_read_again(&self, name: &str) -> bool {
        let reads = self.reads.get_or_init(|| Reads::of(&self.body));
        reads.get(name).is_some_and(|&count| count > 1)
    }
}

#[derive(Default)]
struct Reads(FxHashMap<Name, usize>);

impl Reads {
    fn of(body: &[Stmt]) -> FxHashMap<Name, usize> {
        let mut reads = Self::default();
        reads.visit_body(body);
        reads.0
    }
}

impl Visitor<'_> for Reads {
    fn visit_stmt(&mut self, statement: &Stmt) {
        // What a module exports is read by others.
        let is_exports = |target: &Expr| target.as_name_expr().is_some_and(|name| name.id == "__all__");
        if let Some(exports) = statement.as_assign_stmt().filter(|own| own.targets.iter().any(is_exports)) {
            let names = exports
                .value
                .as_list_expr()
                .map(|list| &list.elts)
                .or(exports.value.as_tuple_expr().map(|tuple| &tuple.elts));
            for name in names.into_iter().flatten().filter_map(Expr::as_string_literal_expr) {
                *self.0.entry(name.value.to_str().into()).or_default() += 1;
            }
        }
        visitor::walk_stmt(self, statement);
    }

    fn visit_expr(&mut self, expr: &Expr) {
        match expr {
            Expr::Name(name) if name.ctx.is_load() => *self.0.entry(name.id.clone()).or_default() += 1,
            _ => visitor::walk_expr(self, expr),
        }
    }
}
