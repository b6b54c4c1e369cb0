//! Coroutines. One that is awaited where it is called is a plain call. Any other runs beside its caller and the other
//! coroutines until it is waited for, and is treated as a generator is.

use super::{Call, Evaluated, Interpreter};
use crate::syntax::python::objects::{Content, Lead, Object};
use crate::syntax::python::source::Place;
use ruff_python_ast::Expr;

/// Functions that run the one coroutine which they are given to its end.
const RUNNERS: [&str; 3] = ["run", "run_until_complete", "wait_for"];
/// Functions that wait for several.
const GATHERERS: [&str; 2] = ["gather", "wait"];

#[derive(Default)]
pub struct Coroutines {
    /// Those that may not have ended.
    pending: Vec<Lead>,
    /// How many of those have been waited for. A result does not tell which coroutine it is of.
    awaited: usize,
    /// The expression that is being waited for.
    awaited_at: Option<Place>,
}

pub fn runs_its_argument(call: &Call) -> bool {
    call.last_name().is_some_and(|name| RUNNERS.contains(&name))
}

impl<'p> Interpreter<'p> {
    /// Evaluates an expression whose coroutine runs to its end before the program goes on.
    pub(super) fn evaluate_to_await(&mut self, expression: &'p Expr) -> Evaluated {
        let place = self.place(expression);
        let outer = self.coroutines.awaited_at.replace(place);
        let value = self.evaluate(expression);
        self.coroutines.awaited_at = outer;
        let value = value?;
        let is_earlier_one = !expression.is_call_expr() && may_be_coroutine(&value);
        self.note_awaited(usize::from(is_earlier_one), place);
        Ok(value)
    }

    pub(super) fn call_coroutine(&mut self, call: Call) -> Evaluated {
        if self.coroutines.awaited_at == Some(call.place) {
            return self.invoke(call);
        }
        let outer = std::mem::take(&mut self.coroutines);
        let led = self.leading(call.place, |py| py.invoke(call));
        let inner = std::mem::replace(&mut self.coroutines, outer);
        let (result, lead) = led?;
        self.coroutines.pending.extend(inner.pending.into_iter().chain([lead]));
        self.coroutines.awaited += inner.awaited;
        Ok(result)
    }

    /// Notes the coroutines that a call waits for, if it is one that does.
    pub(super) fn note_gathered(&mut self, call: &Call) {
        let is_gatherer = call.last_name().is_some_and(|name| GATHERERS.contains(&name));
        if self.coroutines.pending.is_empty() || !is_gatherer {
            return;
        }
        let given = match call.positional.first().filter(|_| call.last_name() == Some("wait")) {
            Some(all) => all.items().filter(|_| all.unknown().is_none()),
            None => call.spread.is_none().then(|| call.positional.clone()),
        };
        let count = given.map(|given| given.iter().filter(|one| may_be_coroutine(one)).count());
        self.note_awaited(count.unwrap_or(self.coroutines.pending.len()), call.place);
    }

    /// Notes that the code at a place waits for so many coroutines, and for all that it calls itself.
    fn note_awaited(&mut self, mut count: usize, place: Place) {
        let is_within = |lead: &mut Lead| {
            lead.place.file == place.file && place.span.range().contains(&lead.place.span.range().start)
        };
        while let Some(lead) = self.coroutines.pending.pop_if(is_within) {
            self.check_coroutine(&lead);
            count = count.saturating_sub(1);
        }
        self.coroutines.awaited += count;
        if self.coroutines.awaited >= self.coroutines.pending.len() {
            self.end_coroutines();
        }
    }

    pub(super) fn end_coroutines(&mut self) {
        self.coroutines.awaited = 0;
        std::mem::take(&mut self.coroutines.pending).iter().for_each(|lead| self.check_coroutine(lead));
    }

    fn check_coroutine(&mut self, lead: &Lead) {
        self.check_order(lead);
        if lead.is_outdated(0) {
            self.note_gap(lead.place, "other code changes what it reads");
        }
    }
}

/// A coroutine stands for its result, which may be anything. A library's object is more likely one of its own futures.
fn may_be_coroutine(object: &Object) -> bool {
    !matches!(object.content(), Content::Modelled(_))
}
