//! Bounds the nesting of a text, since the parser, the visitors and the tree's destructors all recurse.

use super::Refusal;
use crate::tape::limits::{Limit, MAX_DEPTH};
use ruff_python_ast::token::TokenKind;
use ruff_python_ast::visitor::transformer::{self, Transformer};
use ruff_python_ast::{Expr, ExprBinOp, ExprNoneLiteral, Operator, Pattern, PatternMatchStar, Stmt, StmtPass};
use ruff_python_parser::{Mode, lexer};
use ruff_text_size::Ranged;
use std::cell::{Cell, RefCell};
use std::mem::{replace, take};

/// A chain of operators or methods is as deep as it is long, so a tree may be deeper than its brackets.
const MAX_TREE_DEPTH: usize = 4 * MAX_DEPTH;
/// Each costs a few hundred bytes, by the time that it is evaluated.
const MOST_TOKENS: usize = 2_000_000;
const LONGEST_PLAIN_SUM: usize = 64;

/// Why the parser itself would take too much stack or memory, if it would.
pub fn refusal_to_parse(code: &str) -> Option<Refusal> {
    let mut lexer = lexer::lex(code, Mode::Module);
    let (mut outer, mut entry, mut line_openers) = (Vec::new(), Openers::default(), 0);
    let (mut blocks, mut last) = (0usize, TokenKind::Newline);
    for _ in 0..MOST_TOKENS {
        let kind = lexer.next_token();
        match kind {
            TokenKind::EndOfFile => return None,
            TokenKind::Lpar | TokenKind::Lsqb | TokenKind::Lbrace => outer.push(take(&mut entry)),
            TokenKind::Rpar | TokenKind::Rsqb | TokenKind::Rbrace => entry = outer.pop().unwrap_or(entry),
            TokenKind::Comma | TokenKind::Semi => entry = Openers::default(),
            TokenKind::Newline => (entry, line_openers) = (Openers::default(), 0),
            TokenKind::Indent => blocks += 1,
            TokenKind::Dedent => blocks = blocks.saturating_sub(1),
            // These hold commas of their own.
            TokenKind::Lambda | TokenKind::Yield | TokenKind::Async => line_openers += 1,
            TokenKind::Colon if outer.is_empty() => line_openers += 1,
            // A term of a sum ends all that its operators have opened.
            TokenKind::Plus if matches!(last, TokenKind::Rsqb | TokenKind::Int) => entry.operators = 0,
            TokenKind::Plus
            | TokenKind::Minus
            | TokenKind::Tilde
            | TokenKind::Star
            | TokenKind::DoubleStar
            | TokenKind::ColonEqual => entry.operators += 1,
            TokenKind::Not | TokenKind::Await | TokenKind::Else => entry.words += 1,
            _ => {}
        }
        last = if kind.is_trivia() { last } else { kind };
        if outer.len().max(blocks) > MAX_DEPTH
            || entry.operators.max(entry.words).max(line_openers) > 4 * MAX_TREE_DEPTH
        {
            return Some(Refusal::Past(Limit::Depth));
        }
    }
    Some(Refusal::TooLong)
}

/// The tokens since the last comma of a bracket that may each have opened a level.
#[derive(Clone, Copy, Default)]
struct Openers {
    operators: usize,
    words: usize,
}

/// Regroups a long sum as a balanced tree, which is shallow, and in which lists are not copied again for each term.
fn balance(sum: &mut Expr) {
    fn left(sum: &Expr) -> Option<&Expr> {
        sum.as_bin_op_expr().filter(|own| own.op == Operator::Add).map(|own| &*own.left)
    }
    if std::iter::successors(left(sum), |&inner| left(inner)).nth(LONGEST_PLAIN_SUM).is_none() {
        return;
    }
    let (mut terms, mut rest) = (Vec::new(), replace(sum, ExprNoneLiteral::default().into()));
    let whole = rest.range();
    loop {
        match rest {
            Expr::BinOp(own) if own.op == Operator::Add => {
                terms.push(*own.right);
                rest = *own.left;
            }
            first => break terms.push(first),
        }
    }
    terms.reverse();
    while terms.len() > 1 {
        let mut pairs = take(&mut terms).into_iter();
        while let Some(left) = pairs.next() {
            terms.push(match pairs.next() {
                Some(right) => {
                    let range = left.range().cover(right.range());
                    ExprBinOp {
                        node_index: Default::default(),
                        range,
                        left: left.into(),
                        op: Operator::Add,
                        right: right.into(),
                    }
                    .into()
                }
                None => left,
            });
        }
    }
    if let Some(Expr::BinOp(balanced)) = terms.pop() {
        *sum = ExprBinOp { range: whole, ..balanced }.into();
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
        balance(expression);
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
