//! `raise`, `assert` and `try`.

use super::branches::Flow;
use super::heap::History;
use super::standard::exit;
use super::{Evaluated, Exception, Interpreter, Interrupt, Skippable};
use crate::syntax::python::objects::{Content, Object, Reason, Unknown};
use crate::syntax::python::source::Place;
use ruff_python_ast::{self as ast, ExceptHandler, Expr};
use std::rc::Rc;

/// Python's own exceptions that have a base other than `Exception`, each with that base.
const BASES: &[(&str, &str)] = &[
    ("BrokenPipeError", "ConnectionError"),
    ("ConnectionError", "OSError"),
    ("ConnectionRefusedError", "ConnectionError"),
    ("ConnectionResetError", "ConnectionError"),
    ("FileExistsError", "OSError"),
    ("FileNotFoundError", "OSError"),
    ("IOError", "OSError"),
    ("IndexError", "LookupError"),
    ("IsADirectoryError", "OSError"),
    ("KeyError", "LookupError"),
    ("ModuleNotFoundError", "ImportError"),
    ("NotADirectoryError", "OSError"),
    ("NotImplementedError", "RuntimeError"),
    ("OverflowError", "ArithmeticError"),
    ("PermissionError", "OSError"),
    ("RecursionError", "RuntimeError"),
    ("TimeoutError", "OSError"),
    ("UnicodeError", "ValueError"),
    ("ZeroDivisionError", "ArithmeticError"),
];

impl Exception {
    fn is_caught_by(&self, name: &str) -> bool {
        let base_of = |class: &&str| BASES.iter().find(|(own, _)| own == class).map(|&(_, base)| base);
        let own = [&self.class].into_iter().chain(&self.bases);
        let is =
            |name: &str| own.clone().any(|own| std::iter::successors(Some(&**own), base_of).any(|own| own == name));
        match name {
            "BaseException" => true,
            "Exception" => !is("SystemExit") && !is("KeyboardInterrupt"),
            "IOError" | "EnvironmentError" => is(name) || is("OSError"),
            _ => is(name),
        }
    }

    fn is_caught_by_any(&self, classes: &Object) -> bool {
        let classes = classes.items().unwrap_or_else(|| vec![classes.clone()]);
        classes.iter().filter_map(class_name).any(|name| self.is_caught_by(&name))
    }
}

/// The name of a class without its module.
fn class_name(class: &Object) -> Option<Rc<str>> {
    match class.content() {
        Content::Class(own) => Some(own.name.clone()),
        Content::Instance(instance) => Some(instance.class.name.clone()),
        Content::Unknown(unknown) => Some(unknown.origin.as_ref()?.rsplit('.').next()?.into()),
        _ => Some(class.external_name()?.rsplit('.').next()?.into()),
    }
}

impl<'p> Interpreter<'p> {
    /// What a failed lookup or conversion gives. Code that is not followed may have made it work, so it is an
    /// exception only where the program expects one.
    pub(super) fn failure(&mut self, class: &str, place: Place) -> Evaluated {
        if self.tries > 0 { Err(Interrupt::raise(class, place)) } else { Ok(self.unknown(place)) }
    }

    /// Notes a point at which something that is not known may raise an exception.
    pub(super) fn note_may_raise(&mut self) {
        let (last_serial, library) = (self.heap.last_serial(), self.library);
        self.heap.histories.begin(last_serial, || library.moment());
    }

    pub(super) fn raise_statement(&mut self, statement: &'p ast::StmtRaise) -> Evaluated<()> {
        let place = self.place(statement);
        let handled = self.frame.handling.clone();
        let raised = match statement.exc.as_deref() {
            Some(Expr::Call(written)) => {
                let callee = self.evaluate(&written.func)?;
                let call = self.arguments(callee, written)?;
                match call.callee.content() {
                    _ if matches!(call.last_name(), Some("SystemExit" | "Exit")) => {
                        return Err(exit(call.argument(0, "code"), place));
                    }
                    Content::Function(_) | Content::Method(_) => Some(self.invoke(call)?),
                    _ => Some(call.callee),
                }
            }
            Some(other) => Some(self.evaluate(other)?),
            None => None,
        };
        let exception = match raised.as_ref().and_then(|raised| Some((raised, class_name(raised)?))) {
            Some((raised, class)) => {
                let ancestors = match raised.content() {
                    Content::Class(own) => own.ancestors.as_slice(),
                    Content::Instance(own) => &own.class.ancestors,
                    _ => &[],
                };
                Exception { class, bases: ancestors.iter().filter_map(class_name).collect(), place, failure: None }
            }
            None => handled.unwrap_or(Exception { class: "Exception".into(), bases: Vec::new(), place, failure: None }),
        };
        Err(Interrupt::Raised(Box::new(exception)))
    }

    pub(super) fn assert_statement(&mut self, statement: &'p ast::StmtAssert) -> Evaluated<()> {
        let condition = self.evaluate(&statement.test)?;
        self.inputs.note_steering(&condition.inputs());
        match condition.truth() {
            Some(false) => return Err(Interrupt::raise("AssertionError", self.place(statement))),
            Some(true) => {}
            None => self.note_may_raise(),
        }
        Ok(())
    }

    pub(super) fn try_statement(&mut self, statement: &'p ast::StmtTry) -> Evaluated<Flow> {
        let flow = self.try_and_handle(statement);
        if matches!(flow, Err(Interrupt::OutOfSteps)) || statement.finalbody.is_empty() {
            return flow;
        }
        let last = self.block(&statement.finalbody)?;
        if last.goes_on { flow } else { Ok(last) }
    }

    /// Evaluates code whose exceptions are expected. If unknown code may raise one in it, its history is given too.
    fn attempt(&mut self, body: impl FnOnce(&mut Self) -> Evaluated<Flow>) -> (Evaluated<Flow>, Option<History>) {
        self.tries += 1;
        self.heap.histories.open();
        let result = body(self);
        self.tries -= 1;
        (result, self.heap.histories.close())
    }

    /// Goes on both as if nothing was raised, and with a handler from any point of a history.
    fn perhaps_recover(
        &mut self,
        history: &History,
        place: Place,
        otherwise: impl FnOnce(&mut Self) -> Evaluated<Flow>,
        recover: impl FnOnce(&mut Self, &Rc<Unknown>) -> Evaluated<Flow>,
    ) -> Evaluated<Flow> {
        let cause = Rc::new(Unknown::new("whether an exception is raised", place, Reason::Exception));
        let skippable = Skippable { moments: history.moment..self.library.moment(), lets_go: history.lets_go(), place };
        self.branch(&cause, place, otherwise, |py| {
            let before = py.library.activity();
            let flow = py.be_anywhere_in(history, &cause).and_then(|()| recover(py, &cause));
            // A handler that only exits leaves nothing for which that could matter.
            if flow.is_ok() || py.library.activity() != before {
                py.library.may_skip(skippable);
            }
            flow
        })
    }

    /// Evaluates code whose exceptions of some classes are dropped.
    pub(super) fn suppressing(
        &mut self,
        classes: &Object,
        place: Place,
        body: impl FnOnce(&mut Self) -> Evaluated<Flow>,
    ) -> Evaluated<Flow> {
        match self.attempt(body) {
            (Err(Interrupt::Raised(exception)), _) if exception.is_caught_by_any(classes) => Ok(Flow::next()),
            (Ok(flow), Some(history)) => self.perhaps_recover(&history, place, |_| Ok(flow), |_, _| Ok(Flow::next())),
            (result, _) => result,
        }
    }

    fn try_and_handle(&mut self, statement: &'p ast::StmtTry) -> Evaluated<Flow> {
        if statement.handlers.is_empty() {
            return self.block(&statement.body);
        }
        let (result, history) = self.attempt(|py| py.block(&statement.body));
        let flow = match result {
            Err(Interrupt::Raised(exception)) => return self.catch(*exception, &statement.handlers),
            other => other?,
        };
        let otherwise = |py: &mut Self| match (flow.goes_on, flow.may_jump()) {
            (true, false) => py.block(&statement.orelse),
            (true, true) => py.block(&statement.orelse).map(|_| flow.clone()),
            (false, _) => Ok(flow.clone()),
        };
        // A handler that raises again changes nothing for a program that works.
        let may_recover = |ExceptHandler::ExceptHandler(handler): &ExceptHandler| {
            !handler.body.last().is_some_and(ast::Stmt::is_raise_stmt)
        };
        let Some(history) = history.filter(|_| statement.handlers.iter().any(may_recover)) else {
            return otherwise(self);
        };
        self.perhaps_recover(&history, self.place(statement), otherwise, |py, cause| {
            py.any_handler(&statement.handlers, cause)
        })
    }

    fn any_handler(&mut self, handlers: &'p [ExceptHandler], cause: &Rc<Unknown>) -> Evaluated<Flow> {
        let Some((ExceptHandler::ExceptHandler(first), rest)) = handlers.split_first() else { return Ok(Flow::next()) };
        if rest.is_empty() {
            return self.handle(first, None);
        }
        let others = |py: &mut Self| Ok(py.descend(|py| py.any_handler(rest, cause))?.unwrap_or_else(Flow::next));
        self.branch(cause, self.place(first), |py| py.handle(first, None), others)
    }

    fn catch(&mut self, exception: Exception, handlers: &'p [ExceptHandler]) -> Evaluated<Flow> {
        for ExceptHandler::ExceptHandler(handler) in handlers {
            let Some(classes) = &handler.type_ else { return self.handle(handler, Some(exception)) };
            if exception.is_caught_by_any(&self.evaluate(classes)?) {
                return self.handle(handler, Some(exception));
            }
        }
        Err(Interrupt::Raised(Box::new(exception)))
    }

    fn handle(
        &mut self,
        handler: &'p ast::ExceptHandlerExceptHandler,
        exception: Option<Exception>,
    ) -> Evaluated<Flow> {
        if let Some(name) = &handler.name {
            let value = self.unknown(self.place(name));
            self.bind(name, value);
        }
        let outer = std::mem::replace(&mut self.frame.handling, exception);
        let flow = self.block(&handler.body);
        self.frame.handling = outer;
        flow
    }
}
