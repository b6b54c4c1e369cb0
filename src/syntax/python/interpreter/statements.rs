//! Blocks, and the statements that steer them.

use super::branches::Flow;
use super::{Evaluated, Interpreter};
use crate::syntax::python::objects::ScopeKind;
use ruff_python_ast::{self as ast, Expr, Stmt};
use ruff_text_size::Ranged;

impl<'p> Interpreter<'p> {
    pub(super) fn block(&mut self, body: &'p [Stmt]) -> Evaluated<Flow> {
        Ok(self.descend(|py| py.statements(body))?.unwrap_or_else(Flow::next))
    }

    fn statements(&mut self, mut body: &'p [Stmt]) -> Evaluated<Flow> {
        while let Some((statement, rest)) = body.split_first() {
            body = rest;
            self.last_place = self.place(statement);
            self.spend(1)?;
            let flow = self.statement(statement);
            self.survey_within(statement)?;
            match flow {
                Ok(flow) if flow.goes_on && (!flow.may_jump() || rest.is_empty()) => {
                    if flow.may_jump() {
                        return Ok(flow);
                    }
                }
                Ok(flow) if flow.goes_on => return self.rest_unless_jumped(flow, statement, rest),
                ending => return self.survey_block(rest).and(ending),
            }
        }
        Ok(Flow::next())
    }

    fn rest_unless_jumped(&mut self, flow: Flow, statement: &Stmt, rest: &'p [Stmt]) -> Evaluated<Flow> {
        let place = self.place(statement);
        let cause = flow.cause.clone().unwrap_or_else(|| self.missing(place).into());
        self.branch(&cause, place, |_| Ok(Flow { goes_on: false, ..flow }), |py| py.block(rest))
    }

    fn statement(&mut self, statement: &'p Stmt) -> Evaluated<Flow> {
        let done = match statement {
            Stmt::If(own) => return self.conditional(&own.test, &own.body, &own.elif_else_clauses),
            Stmt::For(own) => return self.for_loop(own),
            Stmt::While(own) => return self.while_loop(own),
            Stmt::Try(own) => return self.try_statement(own),
            Stmt::With(own) => return self.with_statement(own, 0),
            Stmt::Match(own) => return self.match_statement(own),
            Stmt::Return(own) => return self.return_statement(own),
            Stmt::Break(_) => return Ok(Flow { breaks: true, ..Flow::NEVER }),
            Stmt::Continue(_) => return Ok(Flow { continues: true, ..Flow::NEVER }),
            Stmt::Expr(own) => self.expression_statement(&own.value),
            Stmt::Assign(own) => self.assignment(&own.targets, &own.value, own.range()),
            Stmt::AnnAssign(own) => self.annotated_assignment(own),
            Stmt::AugAssign(own) => self.augmented_assignment(own),
            Stmt::Delete(own) => own.targets.iter().try_for_each(|target| self.delete(target)),
            Stmt::FunctionDef(own) => self.define_function(own),
            Stmt::ClassDef(own) => self.define_class(own),
            Stmt::Import(own) => self.import_statement(own),
            Stmt::ImportFrom(own) => self.import_from(own),
            Stmt::Raise(own) => self.raise_statement(own),
            Stmt::Assert(own) => self.assert_statement(own),
            Stmt::Global(own) => self.declare(&own.names, true),
            Stmt::Nonlocal(own) => self.declare(&own.names, false),
            Stmt::Pass(_) | Stmt::TypeAlias(_) | Stmt::IpyEscapeCommand(_) => Ok(()),
        };
        done.map(|()| Flow::next())
    }

    fn expression_statement(&mut self, expression: &'p Expr) -> Evaluated<()> {
        match expression {
            Expr::StringLiteral(_) => Ok(()),
            Expr::Call(call) => self.call_for_effect(call),
            _ => self.evaluate(expression).map(drop),
        }
    }

    fn declare(&mut self, names: &[ast::Identifier], is_global: bool) -> Evaluated<()> {
        let scope = self.frame.scope.clone();
        for name in names.iter().filter(|_| scope.kind != ScopeKind::Module) {
            let enclosing = scope.chain().skip(1).find(|outer| outer.variables.get(name).is_some());
            let home = enclosing.filter(|_| !is_global).unwrap_or(scope.module());
            let declared = scope.outer_names.borrow().len();
            self.spend_on_items(declared)?;
            scope.outer_names.borrow_mut().push((name.as_str().into(), home.variables.clone()));
        }
        Ok(())
    }

    fn conditional(&mut self, test: &'p Expr, body: &'p [Stmt], clauses: &'p [ast::ElifElseClause]) -> Evaluated<Flow> {
        let (mut test, mut body, mut clauses) = (test, body, clauses);
        let mut inputs = Default::default();
        // A long chain of `elif` costs no depth while its conditions are known.
        let condition = loop {
            let condition = self.evaluate(test)?.resting_on(&inputs);
            let Some((ast::ElifElseClause { test: Some(next), body: next_body, .. }, rest)) =
                clauses.split_first().filter(|_| condition.truth() == Some(false))
            else {
                break condition;
            };
            self.depending_on(&condition.inputs(), |py| py.survey_block(body))?;
            (test, body, clauses, inputs) = (next, next_body, rest, condition.inputs());
        };
        let otherwise = clauses.first().filter(|clause| clause.test.is_none()).map_or(&[][..], |clause| &clause.body);
        // An arm that only raises is a guard, which a program that works gets past.
        let truth = condition.truth().or_else(|| self.passing_guard(body, otherwise));
        let place = self.place(test);
        self.depending_on(&condition.inputs(), |py| match truth {
            Some(true) => {
                clauses.iter().try_for_each(|clause| py.survey_block(&clause.body))?;
                py.block(body)
            }
            Some(false) => {
                py.survey_block(body)?;
                py.clauses(clauses)
            }
            None => {
                let cause = py.cause_of(&condition, place);
                py.branch(&cause, place, |py| py.block(body), |py| py.clauses(clauses))
            }
        })
    }

    fn clauses(&mut self, clauses: &'p [ast::ElifElseClause]) -> Evaluated<Flow> {
        let Some((clause, rest)) = clauses.split_first() else { return Ok(Flow::next()) };
        let Some(test) = &clause.test else { return self.block(&clause.body) };
        Ok(self.descend(|py| py.conditional(test, &clause.body, rest))?.unwrap_or_else(Flow::next))
    }

    /// The truth that leads past an arm that ends by raising, if exactly one does.
    fn passing_guard(&mut self, body: &[Stmt], otherwise: &[Stmt]) -> Option<bool> {
        // A handler would see what the arm does before it raises.
        let is_guard =
            |arm: &[Stmt]| arm.last().is_some_and(Stmt::is_raise_stmt) && (self.tries == 0 || arm.len() == 1);
        let truth = (is_guard(body) != is_guard(otherwise)).then(|| is_guard(otherwise))?;
        self.note_may_raise();
        Some(truth)
    }
}
