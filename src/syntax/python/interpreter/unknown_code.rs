//! Calls of code that was not given, and what they may do to the values that they get.
//!
//! To take every such call for a change would leave no setting known. So for the packages whose ways are known, the
//! call's name, and whether its result is used, decide.

use super::heap::SlotRole;
use super::{Call, Evaluated, Interpreter};
use crate::syntax::python::objects::{Content, Key, Object, Table, Unknown};
use ruff_python_ast as ast;
use std::rc::Rc;

/// Functions that are called for their effect, and yet leave their arguments alone.
#[rustfmt::skip]
const ONLY_READING: &[&str] = &[
    "pprint", "debug", "info", "warning", "warn", "error", "exception", "log", "log_params", "dump", "save", "write",
    "report", "update", "put", "remote", "options", "append", "extend", "init",
];

/// Methods that add to a list or a set without looking at what it holds.
const ADDING: [&str; 3] = ["add", "append", "extend"];

/// The words by which a function's name says that it changes its arguments, and a method's its own object.
#[rustfmt::skip]
const CHANGING: &[&str] = &[
    "adjust", "apply", "configure", "delattr", "delitem", "fill", "finalize", "heapify", "heappop", "heappush",
    "heappushpop", "heapreplace", "iadd", "iconcat", "inject", "insort", "ior", "merge", "modify", "override",
    "overrides", "patch", "populate", "set", "setattr", "setitem", "shuffle", "update",
];

/// Decorators that give a function arguments which its caller leaves out.
const SUPPLYING: &[&str] = &["automain", "capture", "configurable", "inject", "main", "patch", "wrap"];

/// Decorators after which a call may reach another function.
const REDIRECTING: &[&str] = &["functools.singledispatch", "functools.singledispatchmethod", "wrapt.decorator"];

/// How deep into its arguments a call is taken to reach.
const DEEPEST_CHANGE: usize = 8;

fn says_it_changes(call: &Call) -> bool {
    call.last_name().is_some_and(|name| name.split('_').any(|word| CHANGING.contains(&word)))
}

impl<'p> Interpreter<'p> {
    /// A call that neither the library nor the model of the standard library knows.
    pub(super) fn hand_over(&mut self, call: &Call) -> Evaluated {
        let (library, place) = (self.library, call.place);
        self.progress.hand_overs += 1;
        self.note_may_raise();
        self.spend_on_arguments(call)?;
        let receiver = call.method().map_or(&call.callee, |(receiver, _)| receiver);
        let origin = receiver.external_name().map(Rc::from).or_else(|| receiver.unknown()?.origin.clone());
        match origin.as_deref() {
            // It is called later, as a function that is given to unknown code may be.
            Some("atexit.register") => library.handed_over(self, &Call { is_decorator: false, ..call.clone() }),
            _ => library.handed_over(self, call),
        }
        if let Some(definition) = call.positional.first().filter(|_| call.is_decorator) {
            return Ok(self.decorated_by_unknown(definition, origin.as_deref().unwrap_or_default(), call));
        }
        let may_change_anything = origin.as_deref().is_some_and(|origin| library.may_change_arguments(origin))
            && call.last_name().is_none_or(|name| !ONLY_READING.contains(&name));
        let result = Object::from_unknown(Unknown { origin, ..self.missing(place) }, place);
        call.arguments()
            .try_for_each(|argument| self.catch_up_with(argument).and_then(|()| self.spoil(argument, place)))?;
        for argument in call.arguments() {
            // A method of a list or dict may be called back.
            if let Content::Member(method) = argument.content()
                && method.owner.notes().is_some()
                && !method.owner.is_config()
                && !matches!(&*method.path, "get" | "index" | "count")
            {
                self.forget(&method.owner, &result, 0)?;
            }
        }
        let is_unbound_method = call.name().is_some_and(|name| name.starts_with("list.") || name.starts_with("dict."));
        match (call.method(), receiver.content()) {
            (Some((_, "__init__")), Content::Instance(_)) => self.inherit_constructor(receiver, call)?,
            (Some((_, method)), Content::Instance(_)) if !method.contains('.') && says_it_changes(call) => {
                self.forget(receiver, &result, 0)?;
            }
            (None, _) if is_unbound_method && call.last_name() != Some("fromkeys") => {
                call.positional.iter().take(1).try_for_each(|own| self.forget(own, &result, 0))?;
            }
            (method, _) if may_change_anything || (method.is_none() && says_it_changes(call)) => {
                call.arguments().try_for_each(|argument| self.forget(argument, &result, DEEPEST_CHANGE))?;
            }
            _ => {}
        }
        Ok(result)
    }

    fn decorated_by_unknown(&mut self, definition: &Object, decorator: &str, call: &Call) -> Object {
        let is_supplying = decorator.rsplit('.').next().is_some_and(|name| SUPPLYING.contains(&name));
        if REDIRECTING.contains(&decorator) {
            self.not_followed(call.place)
        } else if is_supplying && matches!(definition.content(), Content::Function(_)) && !self.is_in_class_body() {
            let spread = Some(self.unknown_from([], call.place));
            Object::partial(Call { spread, ..Call::new(definition.clone(), Vec::new(), call.place) })
        } else {
            definition.clone()
        }
    }

    /// The constructor of a base that was not given may set any attribute that its keywords name.
    fn inherit_constructor(&mut self, instance: &Object, call: &Call) -> Evaluated<()> {
        let Content::Instance(own) = instance.content() else { return Ok(()) };
        if let Some(cause) = call.spread.as_ref().and_then(Object::unknown) {
            self.add_unknown_entries(&own.attributes, &cause);
        }
        for (name, value) in &call.keywords {
            if let Some(old) = own.attributes.get(name).or_else(|| own.class.find(name)) {
                let either = self.one_of([old, value.clone()], &self.missing(call.place), call.place);
                self.heap.write(&own.attributes, own.attributes.key(name), Some(either), SlotRole::Attribute);
            }
        }
        Ok(())
    }

    /// A call whose result is dropped is there for its effect, which may be on the lists and dicts that it is given.
    pub(super) fn call_for_effect(&mut self, written: &'p ast::ExprCall) -> Evaluated<()> {
        let callee = match written.func.as_attribute_expr().filter(|method| ADDING.contains(&method.attr.as_str())) {
            Some(method) => {
                let owner = self.evaluate_to_change(&method.value)?;
                self.link(owner, &written.func)?
            }
            None => self.evaluate(&written.func)?,
        };
        let call = self.arguments(callee, written)?;
        let may_change = call.last_name().is_some_and(|name| !ONLY_READING.contains(&name));
        let given = call.positional.iter().zip(&written.arguments.args);
        let given = given.filter(|(value, _)| may_change && value.notes().is_some() && !value.is_config());
        let given: Vec<_> = given.map(|(value, written)| (value.clone(), self.place(written))).collect();
        let before = self.progress;
        self.invoke_written(call)?;
        if self.progress.answers > before.answers || self.progress.hand_overs == before.hand_overs {
            return Ok(());
        }
        given.into_iter().try_for_each(|(value, place)| {
            let anything = self.unknown(place);
            self.forget(&value, &anything, 0)
        })
    }

    /// Notes that anything may have been done to an object, and to what it holds down to so many levels.
    pub(super) fn forget(&mut self, object: &Object, anything: &Object, levels: usize) -> Evaluated<()> {
        let table = match object.content() {
            Content::Instance(instance) if instance.class.is_enum() => None,
            Content::Dict(table) => Some(table),
            Content::Instance(instance) => Some(&instance.attributes),
            _ => None,
        };
        if let Some(levels) = levels.checked_sub(1) {
            let values = table.map(|table| table.entries().into_iter().map(|(_, value)| value).collect());
            let parts: Vec<_> = values.or_else(|| object.items()).unwrap_or_else(|| object.alternatives().to_vec());
            self.spend(parts.len())?;
            parts.iter().try_for_each(|part| self.forget(part, anything, levels))?;
        }
        match (table, object.content()) {
            (Some(table), _) => self.forget_entries(table, anything),
            (_, Content::List(list) | Content::Set(list)) => self.extend(list, anything, anything.place()),
            _ => Ok(()),
        }
    }

    /// Notes that any entry of a dict may have been replaced, and any added.
    pub(super) fn forget_entries(&mut self, table: &Rc<Table>, anything: &Object) -> Evaluated<()> {
        let cause = self.cause_of(anything, anything.place());
        self.perhaps_replace_entries(table, anything, &cause)?;
        self.add_unknown_entries(table, &cause);
        self.note_change(table, Some(cause), &anything.inputs());
        Ok(())
    }

    /// Notes that any of the entries whose keys are known may have been given a new value.
    pub(super) fn perhaps_replace_entries(
        &mut self,
        table: &Rc<Table>,
        new: &Object,
        cause: &Unknown,
    ) -> Evaluated<()> {
        let is_known = |(key, _): &(&Key, &Object)| !key.0.is_unknown();
        let known: Vec<_> =
            table.contents.borrow().iter().filter(is_known).map(|(key, old)| (key.0.clone(), old.clone())).collect();
        self.spend(known.len())?;
        for (key, old) in known {
            let either = self.one_of([old, new.clone()], cause, new.place());
            self.heap.write(table, key, Some(either), SlotRole::Entry);
        }
        Ok(())
    }

    /// Gives a table one entry that stands for any number of unknown ones.
    pub(super) fn add_unknown_entries(&mut self, table: &Rc<Table>, cause: &Rc<Unknown>) {
        let has_one = table.contents.borrow().last().is_some_and(|(key, value)| key.0.is(value) && value.is_unknown());
        if !has_one {
            let anything = Object::from_unknown(cause.derived(), cause.place);
            self.heap.write(table, anything.clone(), Some(anything), SlotRole::Entry);
        }
        self.note_change(table, Some(cause.clone()), &Default::default());
    }
}
