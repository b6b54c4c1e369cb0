//! Evaluates the arguments of a call, and finds who answers it.

use super::{Call, Evaluated, Interpreter};
use crate::syntax::python::objects::{Content, Object, Unknown};
use crate::syntax::python::source::Place;
use ruff_python_ast::{self as ast, Expr};
use ruff_text_size::Ranged;
use std::rc::Rc;

/// Functions that are called for their effect, and yet leave their arguments alone.
const ONLY_READING: [&str; 20] = [
    "pprint",
    "debug",
    "info",
    "warning",
    "warn",
    "error",
    "exception",
    "log",
    "log_params",
    "dump",
    "save",
    "write",
    "report",
    "update",
    "put",
    "remote",
    "options",
    "append",
    "extend",
    "init",
];

impl<'p> Interpreter<'p> {
    /// Calls a function, method or class. The parameters that are left out and have no default are unknown.
    pub fn call(
        &mut self,
        callee: &Object,
        positional: Vec<Object>,
        keywords: Vec<(Rc<str>, Object)>,
        place: Place,
    ) -> Evaluated {
        self.invoke(Call { keywords, ..Call::new(callee.clone(), positional, place) })
    }

    pub(super) fn call_expression(&mut self, callee: Object, written: &'p ast::ExprCall) -> Evaluated {
        let call = self.arguments(callee, written)?;
        let (place, is_own) = (call.place, call.callee.definition().is_some());
        let result = self.invoke(call)?;
        // What a function returns may go to other callers too.
        Ok(if result.place() == place { result } else { result.used_at(place, is_own) })
    }

    /// A call whose result is dropped is there for its effect, which may be on the lists and dicts that it is given.
    pub(super) fn call_for_effect(&mut self, written: &'p ast::ExprCall) -> Evaluated<()> {
        let callee = self.evaluate(&written.func)?;
        let call = self.arguments(callee, written)?;
        let name = call.name().or(call.method().map(|(_, path)| path)).and_then(|name| name.rsplit('.').next());
        let may_change = name.is_some_and(|name| !ONLY_READING.contains(&name)) && call.callee.is_unknown();
        let given: Vec<_> = call
            .positional
            .iter()
            .zip(&written.arguments.args)
            .filter(|_| may_change)
            .map(|(value, written)| (value.clone(), written))
            .collect();
        let before = self.progress;
        self.invoke(call)?;
        if self.progress.answers > before.answers || self.progress.hand_overs == before.hand_overs {
            return Ok(());
        }
        for (value, written) in given {
            let anything = self.unknown(self.place(written));
            match value.content() {
                Content::List(list) => self.extend(list, &anything, anything.place())?,
                Content::Dict(table) => self.forget_entries(table, &anything)?,
                _ => {}
            }
        }
        Ok(())
    }

    fn arguments(&mut self, callee: Object, written: &'p ast::ExprCall) -> Evaluated<Call> {
        let (mut call, within) = (Call::new(callee, Vec::new(), self.place(written)), written.arguments.range());
        self.note_reached(written.end());
        for argument in &written.arguments.args {
            let Expr::Starred(starred) = argument else {
                let value = self.evaluate(argument)?;
                call.positional.push(self.entry(&value, None, argument, within));
                continue;
            };
            let source = self.evaluate(&starred.value)?;
            let listing = self.listing(&source, self.place(argument))?;
            if listing.open.is_some() {
                call.spread = Some(self.list_of(listing, self.place(argument)));
            } else {
                call.positional.extend(listing.items);
            }
        }
        for keyword in &written.arguments.keywords {
            let value = self.evaluate(&keyword.value)?;
            if let Some(name) = &keyword.arg {
                call.keywords
                    .push((name.as_str().into(), self.entry(&value, Some(name.range()), &keyword.value, within)));
                continue;
            }
            let entries = value.entries().unwrap_or_default();
            self.spend(entries.len())?;
            call.keywords.extend(entries.into_iter().filter_map(|(key, entry)| Some((key.as_str()?.into(), entry))));
            if value.as_dict().is_none() || value.unknown().is_some() {
                call.spread = Some(if value.unknown().is_some() {
                    value
                } else {
                    self.unknown_from([&value], self.place(keyword))
                });
            }
        }
        Ok(call)
    }

    pub(super) fn invoke(&mut self, call: Call) -> Evaluated {
        let place = call.place;
        Ok(self.descend(|py| py.dispatch(call))?.unwrap_or_else(|| self.too_deep(place)))
    }

    fn dispatch(&mut self, mut call: Call) -> Evaluated {
        let callee = call.callee.clone();
        match callee.content() {
            Content::Function(function) => self.call_function(function, call),
            Content::Class(class) => self.instantiate(class, call),
            Content::Method(method) => {
                call.positional.insert(0, method.receiver.clone());
                self.invoke(Call { callee: method.function.clone(), ..call })
            }
            Content::Instance(_) if let Some(callee) = self.own_attribute(&callee, "__call__", call.place)? => {
                self.invoke(Call { callee, ..call })
            }
            Content::Unknown(unknown) if !unknown.alternatives.is_empty() => {
                self.with_each_alternative(&callee, call.place, |py, one| {
                    py.invoke(Call { callee: one.clone(), ..call.clone() })
                })
            }
            _ => self.call_external(&call),
        }
    }

    /// Asks the library, and then the model of the standard library.
    pub(super) fn call_external(&mut self, call: &Call) -> Evaluated {
        let library = self.library;
        if let Some(answer) = library.call(self, call) {
            self.progress.answers += 1;
            return answer;
        }
        if let Some(answer) = self.standard_call(call)? {
            return Ok(answer);
        }
        self.progress.hand_overs += 1;
        library.handed_over(self, call);
        if let Some(decorated) = call.positional.first().filter(|_| call.is_decorator) {
            return Ok(decorated.clone());
        }
        let receiver = call.method().map_or(&call.callee, |(receiver, _)| receiver);
        let origin = receiver.external_name().map(Rc::from).or_else(|| receiver.unknown()?.origin.clone());
        Ok(Object::from_unknown(Unknown { origin, ..self.missing(call.place) }, call.place))
    }

    /// Applies decorators, which were evaluated from the top down, from the bottom up.
    pub(super) fn decorated(&mut self, mut value: Object, decorators: Vec<(Object, Place)>) -> Evaluated {
        for (decorator, place) in decorators.into_iter().rev() {
            value = self.invoke(Call { is_decorator: true, ..Call::new(decorator, vec![value], place) })?;
        }
        Ok(value)
    }

    pub(super) fn decorators(&mut self, written: &'p [ast::Decorator]) -> Evaluated<Vec<(Object, Place)>> {
        let evaluate = |decorator: &'p ast::Decorator| {
            self.note_reached(decorator.expression.end());
            Ok((self.evaluate(&decorator.expression)?, self.place(&decorator.expression)))
        };
        written.iter().map(evaluate).collect()
    }
}
