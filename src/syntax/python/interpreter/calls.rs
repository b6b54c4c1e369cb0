//! Evaluates the arguments of a call, and finds who answers it.

use super::coroutines::runs_its_argument;
use super::listing::Listing;
use super::{Call, Evaluated, Interpreter};
use crate::syntax::python::objects::{Content, Object};
use crate::syntax::python::source::Place;
use ruff_python_ast::{self as ast, Expr};
use ruff_text_size::Ranged;
use std::rc::Rc;

/// Functions that may not go through the whole of a generator at once.
const LAZY_READERS: [&str; 6] = ["all", "any", "enumerate", "iter", "next", "tqdm"];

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
        let result = self.invoke_written(call)?;
        // What a function returns may go to other callers too.
        Ok(if result.place() == place { result } else { result.used_at(place, is_own) })
    }

    /// Makes a call that is written in the program, and not one that a library makes.
    pub(super) fn invoke_written(&mut self, call: Call) -> Evaluated {
        self.note_gathered(&call);
        match call.callee.definition().is_some_and(|own| own.is_async && !own.is_class) {
            true => self.call_coroutine(call),
            false => self.invoke(call),
        }
    }

    pub(super) fn arguments(&mut self, callee: Object, written: &'p ast::ExprCall) -> Evaluated<Call> {
        let (mut call, within) = (Call::new(callee, Vec::new(), self.place(written)), written.arguments.range());
        self.note_reached(written.end());
        // From the first `*` of unknown length on, no argument has a known position.
        let mut unplaced = Listing::default();
        for argument in &written.arguments.args {
            let listing = match argument {
                Expr::Starred(starred) => {
                    let source = self.evaluate(&starred.value)?;
                    self.listing(&source, self.place(argument))?
                }
                _ => {
                    let value = self.next_argument(argument, &call)?;
                    let placed = if unplaced.open.is_some() { &mut unplaced.items } else { &mut call.positional };
                    placed.push(self.entry(&value, None, argument, within));
                    continue;
                }
            };
            match unplaced.open.is_some() || listing.open.is_some() {
                true => unplaced.append(listing),
                false => call.positional.extend(listing.items),
            }
        }
        call.spread = unplaced.open.is_some().then(|| self.list_of(unplaced, self.place(within)));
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

    /// Evaluates the next positional argument of a call.
    fn next_argument(&mut self, argument: &'p Expr, call: &Call) -> Evaluated {
        let reads_lazily =
            || call.callee.definition().is_some() || call.last_name().is_some_and(|name| LAZY_READERS.contains(&name));
        match argument {
            Expr::Generator(own) if !own.parenthesized && reads_lazily() => {
                self.lazily(self.place(argument), |py| py.evaluate(argument))
            }
            _ if call.positional.is_empty() && runs_its_argument(call) => self.evaluate_to_await(argument),
            _ => self.evaluate(argument),
        }
    }

    pub(super) fn invoke(&mut self, call: Call) -> Evaluated {
        self.one_level_down(call.place, |py| py.dispatch(call))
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
            return self.spend_on_arguments(call).and(answer);
        }
        if let Some(answer) = self.standard_call(call)? {
            return Ok(answer);
        }
        self.hand_over(call)
    }

    /// A library may look at each item of the lists and dicts that a call is given.
    pub(super) fn spend_on_arguments(&mut self, call: &Call) -> Evaluated<()> {
        let size = |argument: &Object| match argument.as_dict() {
            Some(table) => table.contents.borrow().len(),
            None => argument.as_sequence().map_or(0, |list| list.contents.borrow().len()),
        };
        self.spend_on_items(call.arguments().map(size).sum())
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
