//! Also evaluates the calls of certain names that the program does not reach, each in the best scope that there is.

use super::branches::Flow;
use super::{Call, Doubt, DoubtKind, Evaluated, Interpreter, Interrupt, Invocation, Library};
use crate::syntax::python::objects::{Content, Function, Object, Reason, Unknown};
use crate::syntax::python::source::{FileId, Place, Program};
use crate::tape::Span;
use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{Decorator, Expr, Stmt};
use ruff_text_size::{Ranged, TextRange, TextSize};
use std::collections::BTreeMap;
use std::rc::Rc;

#[derive(Default)]
pub struct Survey {
    /// The wanted calls of the main file that have not been evaluated, by their ends. No two end at one offset.
    unreached: BTreeMap<TextSize, TextRange>,
    /// The functions that held some of them when they were defined.
    functions: Vec<Rc<Function>>,
    /// While unreached code is evaluated, the serial of the last list or table that reached code made.
    last_reached_serial: Option<usize>,
}

/// Finds the calls and decorators whose function has one of some names, or was imported under one.
struct Wanted<'a> {
    names: Vec<&'a str>,
    ends: BTreeMap<TextSize, TextRange>,
    /// The variables of the module that a function may set.
    globals: Vec<&'a ruff_python_ast::Identifier>,
}

impl Wanted<'_> {
    fn note(&mut self, function: &Expr, call: TextRange) {
        let name = match function {
            Expr::Name(name) => name.id.as_str(),
            Expr::Attribute(attribute) => attribute.attr.as_str(),
            _ => return,
        };
        if self.names.contains(&name) {
            self.ends.insert(call.end(), call);
        }
    }
}

impl<'a> Visitor<'a> for Wanted<'a> {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        self.globals.extend(statement.as_global_stmt().into_iter().flat_map(|own| &own.names));
        visitor::walk_stmt(self, statement);
    }

    fn visit_alias(&mut self, alias: &'a ruff_python_ast::Alias) {
        if let Some(name) = alias.asname.as_ref().filter(|_| self.names.contains(&alias.name.as_str()))
            && !self.names.contains(&name.as_str())
        {
            self.names.push(name);
        }
    }

    fn visit_decorator(&mut self, decorator: &'a Decorator) {
        self.note(&decorator.expression, decorator.expression.range());
        self.visit_expr(&decorator.expression);
    }

    fn visit_expr(&mut self, expression: &'a Expr) {
        if let Expr::Call(call) = expression {
            self.note(&call.func, call.range());
        }
        visitor::walk_expr(self, expression);
    }
}

/// The blocks and the outermost expressions of a statement.
#[derive(Default)]
struct Parts<'p> {
    blocks: Vec<&'p [Stmt]>,
    expressions: Vec<&'p Expr>,
}

impl<'p> Visitor<'p> for Parts<'p> {
    fn visit_body(&mut self, body: &'p [Stmt]) {
        self.blocks.push(body);
    }

    fn visit_expr(&mut self, expression: &'p Expr) {
        self.expressions.push(expression);
    }
}

impl Program {
    /// Has each call of one of `names` in the main file evaluated. Those that the program does not reach are evaluated
    /// under an `Unreached` doubt. It gives those that the steps were too few for.
    pub fn survey(&self, invocation: &Invocation, library: &dyn Library, names: &[&str]) -> Vec<Span> {
        let (module, mut missed) = (self.module(FileId::MAIN), Vec::new());
        let mut wanted = Wanted { names: names.to_vec(), ends: BTreeMap::new(), globals: Vec::new() };
        wanted.visit_body(&module.body);
        if !wanted.ends.is_empty() {
            self.run_with(invocation, library, |py| {
                py.survey.unreached = wanted.ends;
                let main = py.run_main("__main__").map(drop);
                py.progress.steps_left = self.budget();
                py.forget_globals(&wanted.globals);
                if [main, py.survey_functions(0)].iter().any(|result| matches!(result, Err(Interrupt::OutOfSteps))) {
                    missed = py.survey.unreached.values().map(|call| module.place(call).span).collect();
                }
                Ok(())
            });
        }
        missed
    }
}

impl<'p> Interpreter<'p> {
    pub(super) fn note_reached(&mut self, call_end: TextSize) {
        if self.frame.module.file == FileId::MAIN {
            self.survey.unreached.remove(&call_end);
        }
    }

    fn has_unreached(&self, file: FileId, range: TextRange) -> bool {
        let mut later = self.survey.unreached.range(range.start() + TextSize::new(1)..);
        file == FileId::MAIN && later.next().is_some_and(|(&end, _)| end <= range.end())
    }

    pub(super) fn note_defined(&mut self, function: &Rc<Function>) {
        if self.code_of(function).is_some_and(|code| self.has_unreached(code.module.file, code.range)) {
            self.survey.functions.push(function.clone());
        }
    }

    /// The functions that were not called may be called in any order.
    fn forget_globals(&mut self, names: &[&ruff_python_ast::Identifier]) {
        let Some(main) = self.modules.get("__main__").cloned() else { return };
        for name in names {
            let unknown = self.unknown_from([], self.place(name));
            // It fails only when the steps are spent, as the next one will tell.
            _ = self.set_attribute(&main, name, Some(unknown));
        }
    }

    pub(super) fn is_in_unreached_code(&self) -> bool {
        self.survey.last_reached_serial.is_some()
    }

    /// A variable's value, as unreached code would see it. If that code ran, what kept it from running would differ:
    /// so a value that has steered the program is unknown there, and so is one that is off or empty.
    pub(super) fn as_if_reached(&self, value: Object, place: Place) -> Object {
        let Some(last_serial) = self.survey.last_reached_serial else { return value };
        let is_plain =
            value.serial().map_or(value.address().is_none() && !value.is_unknown(), |serial| serial <= last_serial);
        let has_steered = || value.inputs().ids().iter().filter_map(|&id| self.input(id)).any(|input| input.steers);
        if is_plain && (value.truth() == Some(false) || has_steered()) { self.unknown_from([], place) } else { value }
    }

    /// Evaluates something, and takes back all that it does.
    fn aside(&mut self, place: Place, evaluate: impl FnOnce(&mut Self) -> Evaluated<()>) -> Evaluated<()> {
        let cause = Rc::new(Unknown::new("code that is not reached", place, Reason::NotFollowed));
        let (defined, progress) = (self.survey.functions.len(), self.progress);
        let outer = self.survey.last_reached_serial;
        self.survey.last_reached_serial = outer.or(Some(self.heap.last_serial()));
        let (conditions, histories) = (std::mem::take(&mut self.conditions), std::mem::take(&mut self.heap.histories));
        let coroutines = std::mem::take(&mut self.coroutines);
        let result = self.doubting(Doubt { kind: DoubtKind::Unreached, cause, place }, |py| {
            py.arm(|py| {
                let result = evaluate(py);
                py.survey_functions(defined).and(result).map(|()| Flow::next())
            })
        });
        (self.survey.last_reached_serial, self.conditions) = (outer, conditions);
        (self.heap.histories, self.coroutines) = (histories, coroutines);
        (self.progress.answers, self.progress.hand_overs) = (progress.answers, progress.hand_overs);
        result.map(drop)
    }

    /// Looks at a block that is skipped.
    pub(super) fn survey_block(&mut self, body: &'p [Stmt]) -> Evaluated<()> {
        let Some(range) = body.first().zip(body.last()).map(|(first, last)| first.range().cover(last.range())) else {
            return Ok(());
        };
        if !self.has_unreached(self.frame.module.file, range) {
            return Ok(());
        }
        self.aside(self.place(range), |py| py.block(body).map(drop))
    }

    /// Looks at whatever was skipped within a statement that has been evaluated.
    pub(super) fn survey_within(&mut self, statement: &'p Stmt) -> Evaluated<()> {
        let is_definition = statement.is_function_def_stmt() || statement.is_class_def_stmt();
        if is_definition
            || !self.has_unreached(self.frame.module.file, statement.range())
            || self.defines_unreached(statement.range())
        {
            return Ok(());
        }
        let mut parts = Parts::default();
        visitor::walk_stmt(&mut parts, statement);
        parts.blocks.into_iter().try_for_each(|block| self.survey_block(block))?;
        let mut expressions = parts.expressions;
        while let Some(expression) = expressions.pop() {
            if !self.has_unreached(FileId::MAIN, expression.range()) {
                continue;
            }
            if expression.is_call_expr() && self.survey.unreached.contains_key(&expression.end()) {
                self.aside(self.place(expression), |py| py.evaluate(expression).map(drop))?;
            }
            let mut inner = Parts::default();
            visitor::walk_expr(&mut inner, expression);
            self.spend(inner.expressions.len())?;
            expressions.extend(inner.expressions);
        }
        Ok(())
    }

    /// True if the last function to be defined lies in this range, and will answer for what is unreached in it.
    fn defines_unreached(&self, range: TextRange) -> bool {
        let last = self.survey.functions.last().and_then(|function| self.code_of(function));
        last.is_some_and(|code| range.contains_range(code.range) && self.has_unreached(FileId::MAIN, code.range))
    }

    /// Calls the functions from this index on that still hold unreached calls, with unknown arguments. The last are
    /// tried first, since they tend to call the earlier ones.
    fn survey_functions(&mut self, first: usize) -> Evaluated<()> {
        while self.survey.functions.len() > first
            && let Some(function) = self.survey.functions.pop()
        {
            if !self.code_of(&function).is_some_and(|code| self.has_unreached(code.module.file, code.range)) {
                continue;
            }
            let place = function.place;
            let spread = Some(self.unknown_from([], place));
            let call = Call {
                spread,
                ..Call::new(Object::new(Content::Function(function.clone()), place), Vec::new(), place)
            };
            let result = self.descend(|py| py.aside(place, |py| py.run_function(&function, call, false).map(drop)));
            if let Err(Interrupt::OutOfSteps) = result {
                return Err(Interrupt::OutOfSteps);
            }
        }
        Ok(())
    }
}
