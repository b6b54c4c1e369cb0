//! Loops. One of unknown length, and the rest of a long one, is evaluated a few times with all that it changes unknown.

use super::branches::{Arm, Flow, Widening};
use super::{Doubt, DoubtKind, Evaluated, Interpreter, Progress};
use crate::syntax::python::objects::{Content, Object, Reason, Unknown};
use crate::syntax::python::source::{Place, Refusal};
use crate::tape::limits::{Limit, MAX_ITEMS};
use ruff_python_ast::{self as ast, Stmt};
use ruff_text_size::Ranged;
use std::rc::Rc;

/// A loop with no more rounds left than this is never cut short.
const FEW_ROUNDS: u64 = 8;
/// A loop in doubt gets the first number of rounds while its values gain alternatives, and the second while each
/// round makes another one unknown.
const USUAL_ROUNDS_IN_DOUBT: usize = 4;
const MOST_ROUNDS_IN_DOUBT: usize = 32;
const MOST_ROUNDS_OF_WHILE_TRUE: u64 = 64;
/// A loop may spend one part in so many of the steps that are left.
const PARTS_FOR_A_LOOP: usize = 40;
/// The same for one that only calls unknown code, as a training loop does.
const PARTS_FOR_UNKNOWN_WORK: usize = 1000;
/// The same for a comprehension that only makes data.
const PARTS_FOR_DATA: usize = 2;

impl<'p> Interpreter<'p> {
    /// Why the rest of a loop of so many rounds is unknown.
    pub(super) fn cut_short(&self, rounds: Option<u64>, place: Place) -> Rc<Unknown> {
        let is_past_limit = rounds.is_some_and(|rounds| rounds > MAX_ITEMS as u64);
        let reason = if is_past_limit { Reason::Refused(Refusal::Past(Limit::Items)) } else { Reason::NotFollowed };
        Rc::new(Unknown { reason, ..self.missing(place) })
    }

    fn has_run_long(&self, start: Progress, makes_data: bool) -> bool {
        let now = self.progress;
        let parts = match (now.answers > start.answers, now.hand_overs > start.hand_overs) {
            (false, true) => PARTS_FOR_UNKNOWN_WORK,
            (false, false) if makes_data => PARTS_FOR_DATA,
            _ => PARTS_FOR_A_LOOP,
        };
        start.steps_left - now.steps_left > start.steps_left / parts
    }

    /// A loop that was once too long is not given its share again, or nested loops would use up all the steps.
    fn is_too_long(&mut self, place: Place, rounds: u64, start: Progress, makes_data: bool) -> bool {
        if self.has_run_long(start, makes_data && rounds <= MAX_ITEMS as u64) {
            self.long_loops.insert(place, rounds);
        }
        self.long_loops.get(&place).is_some_and(|&too_many| rounds >= too_many)
    }

    /// Evaluates `round` with each item. The flow `breaks` if a round may have, and `goes_on` if none may have.
    pub(super) fn for_each(
        &mut self,
        iterable: &Object,
        place: Place,
        makes_data: bool,
        mut round: impl FnMut(&mut Self, Object) -> Evaluated<Flow>,
    ) -> Evaluated<Flow> {
        // A list is gone through as it is by then, since the rounds may change it.
        let is_view = iterable.notes().is_some_and(|notes| notes.view.is_some());
        let source = match iterable.content() {
            Content::Range(_) | Content::List(_) if !is_view => iterable.clone(),
            _ => {
                let listing = self.listing_in_order(iterable, place)?;
                if listing.items.is_empty() {
                    return Ok(Flow::next());
                }
                self.iterator_of(listing, place)
            }
        };
        self.note_taken_singly(&source)?;
        let inputs = source.inputs();
        let item = |index: u64| match source.content() {
            Content::Range(range) => Some(Object::int(range.get(index)?, place).resting_on(&inputs)),
            _ => source.item_at(index as usize),
        };
        self.depending_on(&inputs, |py| {
            let (start, mut flow, mut done) = (py.progress, Flow::next(), 0);
            let (rounds_left, cause) = loop {
                py.catch_up_with(&source)?;
                let Some(length) = source.length() else { break (None, py.cause_of(&source, place)) };
                let (index, left) =
                    source.taken().map_or((done, length.saturating_sub(done)), |taken| (taken as u64, length));
                let Some(next) = item(index) else { return Ok(flow) };
                if let Some(cause) = flow.cause.clone() {
                    break (None, cause);
                }
                if left > FEW_ROUNDS && py.is_too_long(place, length, start, makes_data) {
                    break (Some(left), py.cut_short(Some(length), place));
                }
                py.advance(&source)?;
                (flow, done) = (after_round(round(py, next)?), done + 1);
                if !flow.goes_on {
                    return py.catch_up_with(&source).map(|()| flow);
                }
            };
            let skipped = if source.unknown().is_some() || source.taken().is_some() { 0 } else { done as usize };
            let rest = source.items().unwrap_or_default().into_iter().skip(skipped).collect::<Vec<_>>();
            py.spend_on_items(rest.len())?;
            let may_be_empty = rounds_left.is_none()
                && (done > 0 || !iterable.alternatives().is_empty() || !rest.iter().all(Object::is_unknown));
            let any = py.one_of(rest, &cause, place);
            py.spoil(&source, place)?;
            let doubt = Doubt { kind: DoubtKind::Loop { rounds_left, may_be_empty }, cause, place };
            let flow = py.rounds_in_doubt(doubt, flow, |py| round(py, any.clone()))?;
            py.catch_up_with(&source).map(|()| flow)
        })
    }

    /// `flow` is that of the rounds so far.
    fn rounds_in_doubt(
        &mut self,
        doubt: Doubt,
        mut flow: Flow,
        mut round: impl FnMut(&mut Self) -> Evaluated<Flow>,
    ) -> Evaluated<Flow> {
        let (cause, steps_left) = (doubt.cause.clone(), self.progress.steps_left);
        self.doubting(doubt, |py| {
            for count in 1.. {
                if let Some(doubt) = py.doubts.last().filter(|_| count > 1) {
                    py.library.next_round(doubt);
                }
                let (answers, arm) = (py.progress.answers, py.arm(&mut round)?);
                let is_last = !arm.ending.as_ref().is_ok_and(|own| own.goes_on || own.continues);
                let joined = py.join(arm, Arm::skipped(), &cause)?;
                flow.breaks |= joined.flow.breaks;
                flow.returns |= joined.flow.returns;
                let goes_on = match joined.widening {
                    Widening::NewUnknown => true,
                    Widening::MoreAlternatives => count < USUAL_ROUNDS_IN_DOUBT,
                    // A second round shows the library what one round leaves for the next.
                    Widening::None => count == 1 && py.progress.answers > answers,
                };
                if is_last || !goes_on {
                    break;
                }
                // One that makes a new object in each round never settles.
                let has_had_its_share = steps_left - py.progress.steps_left > steps_left / PARTS_FOR_A_LOOP;
                if count == MOST_ROUNDS_IN_DOUBT || (count >= USUAL_ROUNDS_IN_DOUBT && has_had_its_share) {
                    py.note_gap(cause.place, "its loop changes too much");
                    break;
                }
            }
            Ok(Flow { cause: flow.cause.take().or(Some(cause)), ..flow })
        })
    }

    pub(super) fn for_loop(&mut self, statement: &'p ast::StmtFor) -> Evaluated<Flow> {
        let (iterable, place) = (self.evaluate(&statement.iter)?, self.place(&*statement.iter));
        let flow = self.for_each(&iterable, place, false, |py, item| {
            py.assign_item(&statement.target, item)?;
            py.block(&statement.body)
        })?;
        self.after_loop(flow, &statement.orelse, place)
    }

    /// Gives a loop's variable its next value.
    pub(super) fn assign_item(&mut self, target: &'p ast::Expr, item: Object) -> Evaluated<()> {
        let item =
            if item.is_unknown() && target.is_name_expr() { self.renamed(&item, target, target.range()) } else { item };
        self.assign(target, item)
    }

    pub(super) fn while_loop(&mut self, statement: &'p ast::StmtWhile) -> Evaluated<Flow> {
        let (start, place, mut flow, mut done) = (self.progress, self.place(&*statement.test), Flow::next(), 0);
        let is_endless = statement.test.is_literal_expr();
        let cause = loop {
            let condition = self.evaluate(&statement.test)?;
            self.inputs.note_steering(&condition.inputs());
            match (condition.truth(), &flow.cause) {
                (Some(false), _) => return self.after_loop(flow, &statement.orelse, place),
                (None, _) => break self.cause_of(&condition, place),
                (_, Some(cause)) => break cause.clone(),
                _ if (is_endless && done >= MOST_ROUNDS_OF_WHILE_TRUE)
                    || (done > 0 && self.has_run_long(start, false)) =>
                {
                    break self.cut_short(None, place);
                }
                _ => {}
            }
            (flow, done) =
                (after_round(self.depending_on(&condition.inputs(), |py| py.block(&statement.body))?), done + 1);
            if !flow.goes_on {
                return self.after_loop(flow, &statement.orelse, place);
            }
        };
        let doubt = Doubt {
            kind: DoubtKind::Loop { rounds_left: None, may_be_empty: !is_endless || flow.cause.is_some() },
            cause,
            place,
        };
        let flow = self.rounds_in_doubt(doubt, flow, |py| {
            let flow = py.block(&statement.body)?;
            if flow.goes_on || flow.continues {
                py.evaluate(&statement.test)?;
            }
            Ok(flow)
        })?;
        if is_endless && statement.body.iter().all(only_idles) {
            self.library.idles_for_ever(place);
        }
        // An endless loop that nothing leaves is ended from outside, and the program then goes on.
        let goes_on = !is_endless || !(flow.breaks || flow.returns);
        self.after_loop(Flow { goes_on, ..flow }, &statement.orelse, place)
    }

    fn after_loop(&mut self, flow: Flow, otherwise: &'p [Stmt], place: Place) -> Evaluated<Flow> {
        let left = Flow { goes_on: flow.breaks, breaks: false, ..flow.clone() };
        match flow.cause.as_ref().filter(|_| flow.goes_on && flow.may_jump()) {
            Some(_) if otherwise.is_empty() => Ok(Flow { goes_on: true, ..left }),
            Some(cause) => self.branch(cause, place, |_| Ok(left), |py| py.block(otherwise)),
            None if flow.goes_on => self.block(otherwise),
            None => Ok(left),
        }
    }
}

/// Whether a statement only sleeps, prints or counts.
fn only_idles(statement: &Stmt) -> bool {
    let idles = |call: &ast::ExprCall| {
        let is_idle = match &*call.func {
            ast::Expr::Name(name) => name.id.as_str() == "print",
            ast::Expr::Attribute(function) => {
                function.attr.as_str() == "sleep"
                    && function.value.as_name_expr().is_some_and(|module| module.id.as_str() == "time")
            }
            _ => false,
        };
        is_idle && call.arguments.keywords.is_empty() && call.arguments.args.iter().all(ast::Expr::is_literal_expr)
    };
    match statement {
        Stmt::Pass(_) => true,
        Stmt::AugAssign(count) => count.op == ast::Operator::Add && count.value.is_number_literal_expr(),
        Stmt::Expr(expression) => expression.value.as_call_expr().is_some_and(idles),
        _ => false,
    }
}

/// The flow of a loop after a round. It has a cause only if the loop may have been left.
fn after_round(flow: Flow) -> Flow {
    let cause = flow.cause.filter(|_| flow.breaks || flow.returns);
    Flow { goes_on: flow.goes_on || flow.continues, continues: false, cause, ..flow }
}
