//! `with`.

use super::branches::Flow;
use super::{Evaluated, Interpreter, Interrupt};
use crate::syntax::python::objects::Object;
use ruff_python_ast as ast;
use ruff_text_size::Ranged;

/// What `contextlib.suppress` gives: the classes of the exceptions that it drops.
pub struct Suppressing(pub Object);

/// The rest of a `with`, from one of its items on.
pub struct Suspended<'p> {
    statement: &'p ast::StmtWith,
    item: usize,
    /// How it ended, once the generator has let it run.
    flow: Option<Flow>,
}

impl<'p> Interpreter<'p> {
    pub(super) fn with_statement(&mut self, statement: &'p ast::StmtWith, item: usize) -> Evaluated<Flow> {
        let Some(own) = statement.items.get(item) else { return self.block(&statement.body) };
        let (manager, place) = (self.evaluate(&own.context_expr)?, self.place(&own.context_expr));
        if let Some(generator) = manager.modelled::<super::functions::ContextGenerator>() {
            let outer = self.frame.suspended.replace(Suspended { statement, item, flow: None });
            let result = self.run_context_generator(&generator);
            let flow = std::mem::replace(&mut self.frame.suspended, outer).and_then(|own| own.flow);
            return result.map(|_| flow.unwrap_or_else(Flow::next));
        }
        if let Some(suppressing) = manager.modelled::<Suppressing>() {
            return self.suppressing(&suppressing.0, place, |py| py.with_body(statement, item, Object::none(place)));
        }
        let (enter, exit) = if statement.is_async { ("__aenter__", "__aexit__") } else { ("__enter__", "__exit__") };
        let entered = self.call_special(&manager, enter, Vec::new(), place)?;
        let flow = self.with_body(statement, item, entered.unwrap_or_else(|| manager.clone()));
        let is_raised = matches!(flow, Err(Interrupt::Raised(_)));
        let raised = if is_raised { self.not_followed(place) } else { Object::none(place) };
        let swallows =
            self.call_special(&manager, exit, vec![raised; 3], place)?.map_or(Some(false), |own| own.truth());
        if is_raised && swallows.is_none() {
            self.note_gap(place, "it is not known whether it lets an exception pass");
        }
        if is_raised && swallows != Some(false) { Ok(Flow::next()) } else { flow }
    }

    fn with_body(&mut self, statement: &'p ast::StmtWith, item: usize, entered: Object) -> Evaluated<Flow> {
        if let Some(target) = statement.items.get(item).and_then(|own| own.optional_vars.as_ref()) {
            let value = self.given_name(entered, target, target.range());
            self.assign(target, value)?;
        }
        Ok(self.descend(|py| py.with_statement(statement, item + 1))?.unwrap_or_else(Flow::next))
    }

    /// Runs the body of the `with` that called the generator at hand, which has yielded this.
    pub(super) fn resume_with(&mut self, yielded: Object) -> Evaluated<()> {
        let Some(caller) = self.callers.pop() else { return Ok(()) };
        let generator = std::mem::replace(&mut self.frame, caller);
        let result = match self.frame.suspended.take() {
            Some(Suspended { statement, item, flow: None }) => self.with_body(statement, item, yielded).map(|flow| {
                self.frame.suspended = Some(Suspended { statement, item, flow: Some(flow) });
            }),
            resumed => {
                self.frame.suspended = resumed;
                Ok(())
            }
        };
        self.callers.push(std::mem::replace(&mut self.frame, generator));
        result
    }
}
