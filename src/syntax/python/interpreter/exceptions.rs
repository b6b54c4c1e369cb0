//! `raise`, `assert` and `try`.

use super::branches::Flow;
use super::{Evaluated, Exception, Interpreter, Interrupt};
use crate::syntax::python::objects::{Content, Object, Reason, Unknown};
use crate::syntax::python::source::Place;
use ruff_python_ast::{self as ast, ExceptHandler, Expr};
use std::rc::Rc;

impl Exception {
    fn is_caught_by(&self, name: &str) -> bool {
        let is = |class: &str| *self.class == *class || self.bases.iter().any(|base| **base == *class);
        match name {
            "BaseException" => true,
            "Exception" => !is("SystemExit") && !is("KeyboardInterrupt"),
            "LookupError" => is(name) || is("KeyError") || is("IndexError"),
            "ArithmeticError" => is(name) || is("ZeroDivisionError"),
            _ => is(name),
        }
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

    pub(super) fn raise_statement(&mut self, statement: &'p ast::StmtRaise) -> Evaluated<()> {
        let place = self.place(statement);
        let handled = self.frame.handling.clone();
        let raised = match statement.exc.as_deref() {
            // Its arguments only make a message.
            Some(Expr::Call(call)) => Some(self.evaluate(&call.func)?),
            Some(other) => Some(self.evaluate(other)?),
            None => None,
        };
        let exception = match raised.as_ref().and_then(|raised| Some((raised, class_name(raised)?))) {
            Some((raised, class)) => {
                let ancestors = if let Content::Class(own) = raised.content() { own.ancestors.as_slice() } else { &[] };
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
            None => self.progress.hand_overs += 1,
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

    fn try_and_handle(&mut self, statement: &'p ast::StmtTry) -> Evaluated<Flow> {
        let (before, has_handlers) = (self.progress.hand_overs, usize::from(!statement.handlers.is_empty()));
        self.tries += has_handlers;
        let result = self.block(&statement.body);
        self.tries -= has_handlers;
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
        let may_raise =
            self.progress.hand_overs > before || statement.body.iter().any(|own| self.imports_optional(own));
        if !may_raise || !statement.handlers.iter().any(may_recover) {
            return otherwise(self);
        }
        let place = self.place(statement);
        let cause = Rc::new(Unknown::new("whether an exception is raised", place, Reason::Exception));
        self.branch(&cause, place, otherwise, |py| py.any_handler(&statement.handlers, &cause))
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
            let classes = self.evaluate(classes)?;
            let classes = classes.items().unwrap_or_else(|| vec![classes]);
            if classes.iter().filter_map(class_name).any(|name| exception.is_caught_by(&name)) {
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
