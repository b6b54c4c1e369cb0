//! Code under an unknown condition: each arm is evaluated by itself, and then what they disagree on becomes unknown.

use super::heap::{Journal, Slot, SlotRole};
use super::{Doubt, DoubtKind, Evaluated, Exception, Interpreter, Interrupt};
use crate::syntax::python::objects::{Content, Key, List, Notes, Object, Reason, ScopeKind, Unknown};
use crate::syntax::python::source::Place;
use rustc_hash::FxHashSet;
use std::rc::Rc;

pub const MOST_ALTERNATIVES: usize = 8;

/// The ways in which a statement may end, other than by an exception.
#[derive(Clone, Default)]
pub struct Flow {
    pub goes_on: bool,
    pub continues: bool,
    pub breaks: bool,
    pub returns: bool,
    /// What decides between them, if there are several.
    pub cause: Option<Rc<Unknown>>,
}

impl Flow {
    pub const NEVER: Self = Self { goes_on: false, continues: false, breaks: false, returns: false, cause: None };

    pub fn next() -> Self {
        Self { goes_on: true, ..Self::NEVER }
    }

    pub fn may_jump(&self) -> bool {
        self.continues || self.breaks || self.returns
    }

    fn only_returns(&self) -> bool {
        self.returns && !(self.goes_on || self.continues || self.breaks)
    }

    fn or(self, other: Self, cause: &Rc<Unknown>) -> Self {
        Self {
            goes_on: self.goes_on || other.goes_on,
            continues: self.continues || other.continues,
            breaks: self.breaks || other.breaks,
            returns: self.returns || other.returns,
            cause: Some(cause.clone()),
        }
    }
}

/// Code that was evaluated, and whose changes were taken back.
pub struct Arm {
    pub ending: Result<Flow, Box<Exception>>,
    changes: Journal,
}

impl Arm {
    pub fn skipped() -> Self {
        Self { ending: Ok(Flow::next()), changes: Journal::default() }
    }
}

pub struct Joined {
    pub flow: Flow,
    pub widening: Widening,
}

/// How much less is known after a join than before its arms.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Widening {
    None,
    /// Something that was unknown already has more alternatives.
    MoreAlternatives,
    /// Something that was known no longer is.
    NewUnknown,
}

impl Interpreter<'_> {
    /// Evaluates something that may or may not happen, for the reason that `cause` is unknown.
    pub fn perhaps(
        &mut self,
        cause: &Object,
        place: Place,
        evaluate: impl FnOnce(&mut Self) -> Evaluated<()>,
    ) -> Evaluated<()> {
        let cause = self.cause_of(cause, place);
        self.perhaps_as(Doubt { kind: DoubtKind::Branch { arm: 0 }, cause, place }, evaluate)
    }

    fn perhaps_as(&mut self, doubt: Doubt, evaluate: impl FnOnce(&mut Self) -> Evaluated<()>) -> Evaluated<()> {
        let cause = doubt.cause.clone();
        let arm = self.doubting(doubt, |py| py.arm(|py| evaluate(py).map(|()| Flow::next())))?;
        self.join(arm, Arm::skipped(), &cause).map(drop)
    }

    /// Why the truth or the length of an object is unknown.
    pub(super) fn cause_of(&self, object: &Object, place: Place) -> Rc<Unknown> {
        object.unknown().unwrap_or_else(|| Rc::new(self.missing(place)))
    }

    pub(super) fn doubting<T>(&mut self, doubt: Doubt, evaluate: impl FnOnce(&mut Self) -> T) -> T {
        self.library.enter(&doubt);
        self.doubts.push(doubt);
        let result = evaluate(self);
        if let Some(doubt) = self.doubts.pop() {
            self.library.leave(&doubt);
        }
        result
    }

    pub(super) fn arm(&mut self, evaluate: impl FnOnce(&mut Self) -> Evaluated<Flow>) -> Evaluated<Arm> {
        self.heap.begin_journal();
        let ending = evaluate(self);
        let changes = self.heap.take_back();
        self.spend(changes.slots.len())?;
        match ending {
            Ok(flow) => Ok(Arm { ending: Ok(flow), changes }),
            Err(Interrupt::Raised(exception)) => Ok(Arm { ending: Err(exception), changes }),
            Err(Interrupt::OutOfSteps) => Err(Interrupt::OutOfSteps),
        }
    }

    /// Evaluates both arms of a condition, and goes on with what holds after either.
    pub(super) fn branch(
        &mut self,
        cause: &Rc<Unknown>,
        place: Place,
        first: impl FnOnce(&mut Self) -> Evaluated<Flow>,
        second: impl FnOnce(&mut Self) -> Evaluated<Flow>,
    ) -> Evaluated<Flow> {
        let doubt = |arm| Doubt { kind: DoubtKind::Branch { arm }, cause: cause.clone(), place };
        let first = self.doubting(doubt(0), |py| py.arm(first))?;
        let second = self.doubting(doubt(1), |py| py.arm(second))?;
        Ok(self.join(first, second, cause)?.flow)
    }

    /// As `branch`, for two expressions.
    pub(super) fn choose(
        &mut self,
        condition: &Object,
        place: Place,
        first: impl FnOnce(&mut Self) -> Evaluated,
        second: impl FnOnce(&mut Self) -> Evaluated,
    ) -> Evaluated {
        let (cause, mut one, mut other) = (self.cause_of(condition, place), None, None);
        let keep = |slot: &mut Option<Object>, value| {
            *slot = Some(value);
            Flow::next()
        };
        self.branch(&cause, place, |py| Ok(keep(&mut one, first(py)?)), |py| Ok(keep(&mut other, second(py)?)))?;
        Ok(self.one_of(one.into_iter().chain(other), &cause, place).resting_on(&condition.inputs()))
    }

    /// Does something with each value that an unknown one may be, and gives what may come of it.
    pub(super) fn with_each_alternative(
        &mut self,
        object: &Object,
        place: Place,
        mut evaluate: impl FnMut(&mut Self, &Object) -> Evaluated,
    ) -> Evaluated {
        let (cause, mut results) = (self.cause_of(object, place), Vec::new());
        // To use `None` in this way would end the program.
        for (arm, alternative) in object.alternatives().iter().filter(|one| !one.is_none()).enumerate() {
            self.perhaps_as(Doubt { kind: DoubtKind::Branch { arm }, cause: cause.clone(), place }, |py| {
                results.extend(py.descend(|py| evaluate(py, alternative))?);
                Ok(())
            })?;
        }
        Ok(self.one_of(results, &cause, place).resting_on(&object.inputs()))
    }

    /// A value that is one of these, as `cause` decides.
    pub(super) fn one_of(&self, values: impl IntoIterator<Item = Object>, cause: &Unknown, place: Place) -> Object {
        let (mut distinct, mut inputs, mut is_anything) = (Vec::<Object>::new(), Default::default(), false);
        for value in values {
            inputs = value.inputs().union(&inputs);
            let own = std::slice::from_ref(&value);
            for one in if value.alternatives().is_empty() { own } else { value.alternatives() } {
                if distinct.iter().any(|known| known.is(one)) {
                    continue;
                }
                let is_full = distinct.len() >= MOST_ALTERNATIVES;
                is_anything |= is_full;
                if !is_full {
                    distinct.push(one.clone());
                }
            }
        }
        if is_anything {
            distinct.pop();
            distinct.push(Object::from_unknown(cause.derived(), place));
        }
        let is_vague = |one: &Object| matches!(one.content(), Content::Unknown(unknown) if unknown.origin.is_none());
        match distinct.as_slice() {
            [only] => only.clone(),
            all if all.iter().all(is_vague) => Object::from_unknown(cause.derived(), place),
            _ => Object::from_unknown(Unknown { alternatives: distinct, ..cause.derived() }, place),
        }
        .resting_on(&inputs)
    }

    /// Makes the changes of two arms, of which one happens. One that raises is taken not to.
    pub(super) fn join(&mut self, first: Arm, second: Arm, cause: &Rc<Unknown>) -> Evaluated<Joined> {
        let (one, other) = match (first.ending, second.ending) {
            (Ok(one), Ok(other)) => (one, other),
            (Err(exception), Err(_)) => return Err(Interrupt::Raised(exception)),
            (Ok(flow), Err(_)) => return self.adopt(first.changes, &second.changes, flow),
            (Err(_), Ok(flow)) => return self.adopt(second.changes, &first.changes, flow),
        };
        let (mut first, mut second) = (first.changes, second.changes);
        // The variables of a call that has returned are of no more use.
        if self.frame.scope.kind == ScopeKind::Function && one.only_returns() != other.only_returns() {
            let own = self.frame.scope.variables.serial;
            let (returned, running) =
                if one.only_returns() { (&mut first, &mut second) } else { (&mut second, &mut first) };
            returned.slots.retain(|(serial, _), _| *serial != own);
            for ((_, Key(key)), slot) in running.slots.extract_if(.., |(serial, _), _| *serial == own) {
                self.heap.write(&slot.table, key, slot.value, slot.role);
            }
        }
        let widening = self.merge(first, second, cause)?;
        Ok(Joined { flow: one.or(other, cause), widening })
    }

    /// Makes one arm's changes, since the other raises. A handler around both may thus run.
    fn adopt(&mut self, changes: Journal, abandoned: &Journal, flow: Flow) -> Evaluated<Joined> {
        self.note_may_raise();
        self.heap.histories.note_abandoned(abandoned);
        for ((_, Key(key)), slot) in changes.slots {
            self.heap.write(&slot.table, key, slot.value, slot.role);
        }
        for (list, items, notes) in changes.lists.into_values() {
            self.change_list(&list, |own_items, own_notes| (*own_items, *own_notes) = (items, notes))?;
        }
        for (table, notes) in changes.table_notes.into_values() {
            self.heap.write_notes(&table, notes);
        }
        Ok(Joined { flow, widening: Widening::None })
    }

    fn merge(&mut self, first: Journal, mut second: Journal, cause: &Rc<Unknown>) -> Evaluated<Widening> {
        let mut widening = Widening::None;
        for (table, notes) in first.table_notes.into_values().chain(second.table_notes.into_values()) {
            self.note_change(&table, notes.open, &notes.inputs);
        }
        for (key, slot) in first.slots {
            let other = second.slots.swap_remove(&key).map(|other| other.value);
            widening = widening.max(self.merge_slot(key.1.0, slot, other, cause)?);
        }
        for (key, slot) in second.slots {
            widening = widening.max(self.merge_slot(key.1.0, slot, None, cause)?);
        }
        for (serial, (list, items, notes)) in first.lists {
            let other = second.lists.swap_remove(&serial).map(|(_, items, notes)| (items, notes));
            widening = widening.max(self.merge_list(&list, (items, notes), other, cause)?);
        }
        for (list, items, notes) in second.lists.into_values() {
            widening = widening.max(self.merge_list(&list, (items, notes), None, cause)?);
        }
        Ok(widening)
    }

    /// `other` is `None` if the other arm left the slot alone.
    fn merge_slot(
        &mut self,
        key: Object,
        slot: Slot,
        other: Option<Option<Object>>,
        cause: &Rc<Unknown>,
    ) -> Evaluated<Widening> {
        let (Slot { table, role, value }, before) = (&slot, slot.table.lookup(&key));
        let values = match (value.clone(), other.unwrap_or_else(|| before.clone())) {
            (None, None) => Vec::new(),
            (Some(one), Some(other)) => vec![one, other],
            // To read a variable that was never set would end the program.
            (Some(only), None) | (None, Some(only)) if *role == SlotRole::Variable && before.is_none() => vec![only],
            (Some(only), None) | (None, Some(only)) => {
                if *role == SlotRole::Entry {
                    self.note_change(table, Some(cause.clone()), &only.inputs());
                }
                vec![only, Object::from_unknown(cause.derived(), cause.place)]
            }
        };
        let merged =
            values.first().map(|first| self.one_of(values.iter().cloned(), &named(cause, &key), first.place()));
        let is_unknown = merged.as_ref().is_some_and(Object::is_unknown);
        if is_unknown {
            self.lose(values)?;
        }
        let widening = match (before.as_ref().map(breadth), merged.as_ref().map(breadth)) {
            (Some(1), Some(2..)) => Widening::NewUnknown,
            (Some(before), Some(after)) if after > before => Widening::MoreAlternatives,
            (None, _) if is_unknown && *role != SlotRole::Variable && !key.is_unknown() => Widening::MoreAlternatives,
            _ => Widening::None,
        };
        self.heap.write(table, key, merged, *role);
        Ok(widening)
    }

    fn merge_list(
        &mut self,
        list: &Rc<List>,
        (mut items, notes): (Vec<Object>, Notes),
        other: Option<(Vec<Object>, Notes)>,
        cause: &Rc<Unknown>,
    ) -> Evaluated<Widening> {
        let was_open = list.notes.borrow().open.is_some();
        let (others, other_notes) =
            other.unwrap_or_else(|| (list.contents.borrow().clone(), list.notes.borrow().clone()));
        self.spend_on_items(items.len() + others.len())?;
        let common = items.iter().zip(&others).take_while(|(one, other)| one.is(other)).count();
        let differing: Vec<_> = items.iter().skip(common).chain(others.iter().skip(common)).cloned().collect();
        let mut open = notes.open.or(other_notes.open);
        let mut iteration = notes.iteration;
        if let Some((one, other)) =
            iteration.as_mut().zip(other_notes.iteration).filter(|(one, other)| one.taken != other.taken)
        {
            (one.taken, open) = (one.taken.min(other.taken), open.or(Some(cause.clone())));
        }
        if open.is_none() && items.len() == others.len() {
            for (one, other) in items.iter_mut().zip(others).skip(common) {
                *one = self.one_of([one.clone(), other], cause, one.place());
            }
        } else {
            items.extend(others.into_iter().skip(common));
            open = open.or(Some(cause.clone()));
        }
        let widening = if was_open || differing.is_empty() {
            Widening::None
        } else if open.is_some() {
            Widening::NewUnknown
        } else {
            Widening::MoreAlternatives
        };
        self.lose(differing)?;
        let notes = Notes {
            open,
            inputs: notes.inputs.union(&other_notes.inputs),
            is_changed: true,
            iteration,
            ..Notes::default()
        };
        self.change_list(list, |own_items, own_notes| (*own_items, *own_notes) = (items, notes))?;
        Ok(widening)
    }

    /// Tells the library of each of its objects that these hold.
    pub(super) fn lose(&mut self, mut held: Vec<Object>) -> Evaluated<()> {
        let mut seen = FxHashSet::default();
        while let Some(object) = held.pop() {
            if object.address().is_none_or(|address| !seen.insert(address)) {
                continue;
            }
            let before = held.len();
            match object.content() {
                Content::Modelled(_) => self.library.lost(&object),
                Content::List(list) | Content::Tuple(list) | Content::Set(list) => {
                    held.extend_from_slice(&list.contents.borrow())
                }
                Content::Dict(table) => held.extend(table.contents.borrow().values().cloned()),
                Content::Instance(instance) => held.extend(instance.attributes.contents.borrow().values().cloned()),
                _ => {}
            }
            self.spend_on_items(held.len() - before)?;
        }
        Ok(())
    }
}

/// `cause`, as it is shown for the variable `key`. If nobody can supply the cause, the variable can be supplied.
pub fn named(cause: &Unknown, key: &Object) -> Unknown {
    let Content::Str(variable) = key.content() else { return cause.derived() };
    match cause.reason {
        Reason::Missing => Unknown { written: variable.clone(), ..cause.derived() },
        Reason::Refused(_) => cause.derived(),
        Reason::Exception | Reason::NotFollowed => {
            Unknown { name: variable.clone(), written: variable.clone(), ..cause.derived() }
        }
    }
}

/// How many values an object may be.
fn breadth(object: &Object) -> usize {
    match object.alternatives() {
        [] if !object.is_unknown() => 1,
        known @ [_, ..] if !known.iter().any(Object::is_unknown) => known.len(),
        _ => usize::MAX,
    }
}
