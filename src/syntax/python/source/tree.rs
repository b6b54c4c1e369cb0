//! A file, as Ruff's parser reads it.

use super::code::Code;
use super::errors::{self, Refusal, SyntaxError};
use super::{nesting, notebook, pasted};
use crate::tape::Span;
use crate::tape::limits::{Limit, MAX_NAME_BYTES};
use ruff_python_ast::token::{Token, TokenKind};
use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{Expr, PySourceType, Stmt, Suite, name::Name};
use ruff_text_size::{Ranged, TextRange};
use rustc_hash::FxHashMap;
use std::cell::OnceCell;

/// A file's text. It is parsed when that is first needed, once for all the programs that have it.
pub struct Source {
    pub text: String,
    /// Where `text` starts in what its spans refer to.
    pub start: u32,
    tree: OnceCell<Tree>,
}

impl Source {
    pub fn new(text: &str, start: u32) -> Self {
        Self { text: text.into(), start, tree: OnceCell::new() }
    }

    pub fn tree(&self) -> &Tree {
        self.tree.get_or_init(|| Tree::new(Code::new(&self.text, self.start)))
    }
}

pub struct Tree {
    pub body: Suite,
    pub tokens: Vec<Token>,
    pub errors: Vec<SyntaxError>,
    /// Its code is in JSON strings, so that no Python can be spliced into its text.
    pub is_notebook: bool,
    pub(super) code: Code,
    reads: OnceCell<FxHashMap<Name, usize>>,
}

impl Tree {
    fn new(given: Code) -> Self {
        if let Some(cells) = notebook::cells(&given) {
            return Self { is_notebook: true, ..Self::cleaned(cells) };
        }
        Self::cleaned(given)
    }

    /// Valid Python is taken as it is. Anything else may be a paste with prompts, magics or a margin.
    fn cleaned(code: Code) -> Self {
        let tree = Self::parse(code);
        if tree.errors.is_empty() {
            return tree;
        }
        pasted::cleaned(&tree.code).map_or(tree, Self::parse)
    }

    fn parse(code: Code) -> Self {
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
        Self { body, tokens, errors, is_notebook: false, code, reads: OnceCell::new() }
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
