//! Loops. One of unknown length, and the rest of a long one, is evaluated a few times with all that it changes unknown.

use super::branches::{Arm, Flow};
use super::listing::Listing;
use super::{Doubt, DoubtKind, Evaluated, Interpreter, Progress};
use crate::syntax::python::objects::{Content, Object, Reason, Unknown};
use crate::syntax::python::source::{Place, Refusal};
use crate::tape::limits::{Limit, MAX_ITEMS};
use ruff_python_ast::{self as ast, Stmt};
use ruff_text_size::Ranged;
use std::rc::Rc;

/// A loop with no more rounds left than this is never cut short.
const FEW_ROUNDS: u64 = 8;
const MOST_ROUNDS_IN_DOUBT: usize = 4;
const MOST_ROUNDS_OF_WHILE_TRUE: u64 = 64;
/// A longer range is not made into a list.
const LONGEST_LISTED_RANGE: u64 = 100_000;
/// A loop may spend one part in so many of the steps that are left.
const PARTS_FOR_A_LOOP: usize = 40;
/// The same for one that only calls unknown code, as a training loop does.
const PARTS_FOR_UNKNOWN_WORK: usize = 1000;
/// The same for a comprehension that only makes data.
const PARTS_FOR_DATA: usize = 2;

impl<'p> Interpreter<'p> {
    pub(super) fn listing(&mut self, object: &Object, place: Place) -> Evaluated<Listing> {
        let (inputs, mut open) = (object.inputs(), object.unknown());
        let items = match object.content() {
            Content::List(_) | Content::Tuple(_) | Content::Set(_) => object.items().unwrap_or_default(),
            Content::Dict(table) => table.entries().into_iter().map(|(key, _)| key.used_at(place, false)).collect(),
            Content::Str(text) => {
                text.chars().map(|letter| Object::string(letter.encode_utf8(&mut [0; 4]), place)).collect()
            }
            Content::Range(range) if range.length <= LONGEST_LISTED_RANGE => {
                let numbers = (0..range.length).filter_map(|index| range.get(index));
                numbers.map(|number| Object::int(number, place).resting_on(&inputs)).collect()
            }
            Content::Range(range) => {
                open = Some(self.cut_short(Some(range.length), place));
                vec![self.unknown(place)]
            }
            Content::Unknown(unknown) if !unknown.alternatives.is_empty() => {
                let mut items = Vec::new();
                for one in unknown.alternatives.iter().filter(|one| !one.is_none()) {
                    items.extend(self.descend(|py| py.listing(one, place))?.unwrap_or_default().items);
                }
                items
            }
            _ => {
                if let Some(own) = self.own_listing(object, place)? {
                    return Ok(Listing { inputs: inputs.union(&own.inputs), ..own });
                }
                let cause = self.cause_of(object, place);
                open = Some(cause.clone());
                vec![Object::from_unknown(Unknown { place, origin: cause.origin.clone(), ..cause.derived() }, place)]
            }
        };
        self.spend_on_items(items.len())?;
        Ok(Listing { items, open, inputs })
    }

    /// What a library's object, or an instance with `__iter__`, says that it holds.
    fn own_listing(&mut self, object: &Object, place: Place) -> Evaluated<Option<Listing>> {
        if let Some(endless) = object.modelled::<super::standard::Endless>() {
            return self.take(&endless, None, place).map(Some);
        }
        let library = self.library;
        let own = match object.content() {
            Content::Modelled(_) => library.iterate(self, object, place).transpose()?,
            _ => self.call_special(object, "__iter__", Vec::new(), place)?,
        };
        let Some(own) = own.filter(|own| own.as_sequence().is_some() || own.is_unknown()) else { return Ok(None) };
        self.descend(|py| py.listing(&own, place))
    }

    /// A list of a listing's items.
    pub(super) fn list_of(&mut self, Listing { items, open, inputs }: Listing, place: Place) -> Object {
        if items.len() > MAX_ITEMS {
            return self.refused(Refusal::Past(Limit::Items), place);
        }
        let list = match open {
            Some(cause) => self.open_list(items, cause, place),
            None => self.list(items, place),
        };
        list.resting_on(&inputs)
    }

    /// Why the rest of a loop of so many rounds is unknown.
    fn cut_short(&self, rounds: Option<u64>, place: Place) -> Rc<Unknown> {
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

    /// Evaluates `round` with each item. The flow `breaks` if a round may have, and `goes_on` if none may have.
    pub(super) fn for_each(
        &mut self,
        iterable: &Object,
        place: Place,
        makes_data: bool,
        mut round: impl FnMut(&mut Self, Object) -> Evaluated<Flow>,
    ) -> Evaluated<Flow> {
        let range = if let Content::Range(range) = iterable.content() { Some(*range) } else { None };
        let Listing { items, open, inputs } = match range {
            Some(_) => Listing { inputs: iterable.inputs(), ..Listing::default() },
            None => self.listing(iterable, place)?,
        };
        let length = range.map_or(items.len() as u64, |range| range.length);
        let item = |index: u64| match range {
            Some(range) => Some(Object::int(range.get(index)?, place).resting_on(&inputs)),
            None => items.get(index as usize).cloned(),
        };
        self.depending_on(&inputs, |py| {
            let (start, mut flow, mut done) = (py.progress, Flow::next(), 0);
            let (kind, cause) = loop {
                let Some(next) = item(done) else { return Ok(flow) };
                if let Some(cause) = open.clone().or(flow.cause.clone()) {
                    let may_be_empty =
                        done > 0 || !iterable.alternatives().is_empty() || !items.iter().all(Object::is_unknown);
                    break (DoubtKind::Loop { rounds_left: None, may_be_empty }, cause);
                }
                if length - done > FEW_ROUNDS && py.has_run_long(start, makes_data && length <= MAX_ITEMS as u64) {
                    break (
                        DoubtKind::Loop { rounds_left: Some(length - done), may_be_empty: false },
                        py.cut_short(Some(length), place),
                    );
                }
                (flow, done) = (after_round(round(py, next)?), done + 1);
                if !flow.goes_on {
                    return Ok(flow);
                }
            };
            // One more than a value may have as alternatives, so that it stands for the rest too.
            let any = py.one_of((done..length).take(FEW_ROUNDS as usize + 1).filter_map(item), &cause, place);
            let any = if range.is_some() { Object::from_unknown(cause.derived(), place) } else { any };
            py.rounds_in_doubt(Doubt { kind, cause, place }, flow, |py| round(py, any.clone()))
        })
    }

    /// `flow` is that of the rounds so far.
    fn rounds_in_doubt(
        &mut self,
        doubt: Doubt,
        mut flow: Flow,
        mut round: impl FnMut(&mut Self) -> Evaluated<Flow>,
    ) -> Evaluated<Flow> {
        let cause = doubt.cause.clone();
        self.doubting(doubt, |py| {
            for count in 0..MOST_ROUNDS_IN_DOUBT {
                if let Some(doubt) = py.doubts.last().filter(|_| count > 0) {
                    py.library.next_round(doubt);
                }
                let (answers, arm) = (py.progress.answers, py.arm(&mut round)?);
                let is_last = !arm.ending.as_ref().is_ok_and(|own| own.goes_on || own.continues);
                let joined = py.join(arm, Arm::skipped(), &cause)?;
                flow.breaks |= joined.flow.breaks;
                flow.returns |= joined.flow.returns;
                // A second round shows the library what one round leaves for the next.
                if is_last || !(joined.has_widened || (count == 0 && py.progress.answers > answers)) {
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
