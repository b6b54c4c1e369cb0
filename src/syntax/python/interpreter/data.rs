//! Reads Python that is only there for the list or dict that it comes to.

use super::{Evaluated, Interpreter, Invocation, Library};
use crate::syntax::python::objects::{Exporter, Object};
use crate::syntax::python::source::{FileId, Program, Refusal, SyntaxError};
use crate::syntax::tree::Item;
use crate::tape::Span;
use ruff_python_ast::{Expr, Stmt};

/// How many statements from the end of a script a list or dict is looked for.
const LAST_STATEMENTS: usize = 8;

/// The value of the expression at `span` of `text`, which stands alone.
pub fn standalone(text: &str, span: Span) -> Result<Item, SyntaxError> {
    let program = Program::within(text, span);
    if let Some(error) = program.syntax_errors().first() {
        return Err(*error);
    }
    let value = program.last_value(&(), |exporter| exporter)?;
    value.ok_or(SyntaxError::new(Refusal::NoValue, span))
}

/// The expression that a statement consists of or assigns to a name, if it may be a list or dict.
fn data_of(statement: &Stmt) -> Option<&Expr> {
    let value = match statement {
        Stmt::Expr(own) => &own.value,
        Stmt::Assign(own) => &own.value,
        Stmt::AnnAssign(own) => own.value.as_ref()?,
        _ => return None,
    };
    let is_data = match &**value {
        Expr::Call(call) => call.func.as_name_expr().is_some_and(|name| name.id == "dict"),
        other => is_display(other) || matches!(other, Expr::Name(_) | Expr::BinOp(_)),
    };
    is_data.then_some(value)
}

fn is_display(expression: &Expr) -> bool {
    matches!(expression, Expr::List(_) | Expr::Dict(_) | Expr::Set(_) | Expr::ListComp(_) | Expr::DictComp(_))
}

impl Program {
    /// The last list or dict that one of the main file's last statements comes to. `describing` may tell the exporter
    /// of the library's objects.
    pub fn last_value<'a>(
        &self,
        library: &dyn Library,
        describing: impl FnOnce(Exporter<'a>) -> Exporter<'a>,
    ) -> Result<Option<Item>, SyntaxError> {
        let module = self.module(FileId::MAIN);
        let last = module.body.iter().rev().take(LAST_STATEMENTS).filter_map(data_of);
        let (mut exporter, mut item) = (describing(Exporter::for_editing(self, FileId::MAIN)), None);
        if last.clone().next().is_some() {
            self.run_with(&Invocation::default(), library, |py| {
                item = py.last_data()?.map(|value| exporter.item(&value, value.place().span));
                Ok(())
            });
        }
        let spoils = |error: &&SyntaxError| {
            let overlaps = |span: Span| error.statement.start < span.end && span.start < error.statement.end;
            error.spoils_everything()
                || (error.refusal != Refusal::Indentation
                    && last.clone().filter(|own| !own.is_name_expr()).any(|own| overlaps(module.place(own).span)))
        };
        match module.errors.iter().find(spoils).copied().or(exporter.refused) {
            Some(error) => Err(error),
            None => Ok(item.map(|item| item.entered(Span::default(), item.span()))),
        }
    }
}

impl Interpreter<'_> {
    fn last_data(&mut self) -> Evaluated<Option<Object>> {
        let body = &self.frame.module.body;
        let (earlier, last) = body.split_at(body.len().saturating_sub(LAST_STATEMENTS));
        self.bind("__name__", Object::string("__main__", self.last_place));
        self.block(earlier)?;
        let mut data = None;
        for statement in last {
            let Some(expression) = data_of(statement) else {
                self.block(std::slice::from_ref(statement))?;
                continue;
            };
            let value = self.evaluate(expression)?;
            match statement {
                Stmt::Assign(own) => own.targets.iter().try_for_each(|target| self.assign(target, value.clone()))?,
                Stmt::AnnAssign(own) => self.assign(&own.target, value.clone())?,
                _ => {}
            }
            let has_brackets = is_display(expression) || self.frame.module.code(expression).starts_with(['[', '{']);
            if value.as_sequence().is_some() || value.as_dict().is_some() || (value.is_unknown() && has_brackets) {
                data = Some(value);
            }
        }
        Ok(data)
    }
}
