//! Bounds the nesting of a text, since the parser, the visitors and the tree's destructors all recurse.

use crate::tape::limits::MAX_DEPTH;
use ruff_python_ast::token::TokenKind;
use ruff_python_ast::visitor::transformer::{self, Transformer};
use ruff_python_ast::{Expr, ExprNoneLiteral, Pattern, PatternMatchStar, Stmt, StmtPass};
use ruff_python_parser::{Mode, lexer};
use std::cell::{Cell, RefCell};
use std::mem::replace;

/// A sum or a chain of methods is as deep as it is long, so a tree may be deeper than its brackets.
const MAX_TREE_DEPTH: usize = 4 * MAX_DEPTH;

/// True if the parser itself would recurse without a useful bound.
pub fn is_too_deep_to_parse(code: &str) -> bool {
    let mut lexer = lexer::lex(code, Mode::Module);
    // The operators since the last comma in each open bracket, and the words of this line that open a level.
    let (mut outer, mut operators, mut openers) = (Vec::new(), 0usize, 0usize);
    let mut blocks = 0usize;
    loop {
        match lexer.next_token() {
            TokenKind::EndOfFile => return false,
            TokenKind::Lpar | TokenKind::Lsqb | TokenKind::Lbrace => outer.push(replace(&mut operators, 0)),
            TokenKind::Rpar | TokenKind::Rsqb | TokenKind::Rbrace => operators = outer.pop().unwrap_or(operators),
            TokenKind::Comma | TokenKind::Semi => operators = 0,
            TokenKind::Newline => (operators, openers) = (0, 0),
            TokenKind::Indent => blocks += 1,
            TokenKind::Dedent => blocks = blocks.saturating_sub(1),
            TokenKind::Lambda | TokenKind::Yield | TokenKind::Async => openers += 1,
            TokenKind::Colon if outer.is_empty() => openers += 1,
            // After a bracket that is never closed, these count the rest of the file, so they must not add up.
            TokenKind::Equal | TokenKind::Dot => {}
            kind => operators += usize::from(kind.is_operator() || kind.is_non_soft_keyword()),
        }
        if outer.len().max(blocks) > MAX_DEPTH || operators.max(openers) > 4 * MAX_TREE_DEPTH {
            return true;
        }
    }
}

/// Cuts off whatever is too deep, and frees it in pieces that are not. True if there was any.
pub fn prune(body: &mut [Stmt]) -> bool {
    let pruner = Pruner::default();
    pruner.visit_body(body);
    let was_too_deep = !pruner.cuttings.borrow().is_empty();
    while let Some(mut cutting) = pruner.next_cutting() {
        match &mut cutting {
            Cutting::Statement(statement) => pruner.visit_stmt(statement),
            Cutting::Expression(expression) => pruner.visit_expr(expression),
            Cutting::Pattern(pattern) => pruner.visit_pattern(pattern),
        }
    }
    was_too_deep
}

enum Cutting {
    Statement(Stmt),
    Expression(Expr),
    Pattern(Pattern),
}

#[derive(Default)]
struct Pruner {
    depth: Cell<usize>,
    cuttings: RefCell<Vec<Cutting>>,
}

impl Pruner {
    fn next_cutting(&self) -> Option<Cutting> {
        self.cuttings.borrow_mut().pop()
    }

    fn descend<T>(&self, node: &mut T, walk: fn(&Self, &mut T), cut: fn(&mut T) -> Cutting) {
        let depth = self.depth.get();
        if depth >= MAX_TREE_DEPTH {
            return self.cuttings.borrow_mut().push(cut(node));
        }
        self.depth.set(depth + 1);
        walk(self, node);
        self.depth.set(depth);
    }
}

impl Transformer for Pruner {
    fn visit_stmt(&self, statement: &mut Stmt) {
        self.descend(statement, transformer::walk_stmt, |statement| {
            let pass = StmtPass { node_index: Default::default(), range: Default::default() };
            Cutting::Statement(replace(statement, pass.into()))
        });
    }

    fn visit_expr(&self, expression: &mut Expr) {
        self.descend(expression, transformer::walk_expr, |expression| {
            Cutting::Expression(replace(expression, ExprNoneLiteral::default().into()))
        });
    }

    fn visit_pattern(&self, pattern: &mut Pattern) {
        self.descend(pattern, transformer::walk_pattern, |pattern| {
            let star = PatternMatchStar { node_index: Default::default(), range: Default::default(), name: None };
            Cutting::Pattern(replace(pattern, star.into()))
        });
    }
}
