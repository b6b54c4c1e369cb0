//! Defines and calls the program's own functions.

use super::branches::Flow;
use super::{Call, Doubt, DoubtKind, Evaluated, Frame, Interpreter, new_scope};
use crate::syntax::python::objects::{
    Binding, Class, Content, Function, Key, List, Object, Reason, Scope, ScopeKind, Super, Unknown,
};
use crate::syntax::python::source::{FileId, Module, Place};
use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as ast, Expr, Parameters, Stmt};
use ruff_text_size::{Ranged, TextRange};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::{Cell, OnceCell};
use std::rc::Rc;

/// The code of each function that has been defined, however many times it was.
#[derive(Default)]
pub struct Functions<'p> {
    code: Vec<Rc<Code<'p>>>,
    indexes: FxHashMap<(FileId, TextRange), usize>,
}

pub struct Code<'p> {
    pub module: &'p Module,
    pub parameters: Option<&'p Parameters>,
    pub range: TextRange,
    body: Body<'p>,
    usage: OnceCell<Usage<'p>>,
}

#[derive(Clone, Copy)]
enum Body<'p> {
    Definition(&'p ast::StmtFunctionDef),
    Lambda(&'p Expr),
}

/// What must be known of a body before it runs.
#[derive(Default)]
struct Usage<'p> {
    /// The names that its inner functions mention, which outlive a call of it.
    captured: FxHashSet<&'p str>,
    is_generator: bool,
    /// It calls something after a `yield`, perhaps to end what it has yielded.
    acts_after_yield: bool,
    inner_levels: usize,
}

impl<'p> Visitor<'p> for Usage<'p> {
    fn visit_stmt(&mut self, statement: &'p Stmt) {
        let levels = usize::from(statement.is_function_def_stmt());
        self.inner_levels += levels;
        visitor::walk_stmt(self, statement);
        self.inner_levels -= levels;
    }

    fn visit_expr(&mut self, expression: &'p Expr) {
        match expression {
            Expr::Name(name) if self.inner_levels > 0 => _ = self.captured.insert(&name.id),
            Expr::Call(_) => self.acts_after_yield |= self.is_generator,
            _ => {}
        }
        let levels = usize::from(expression.is_lambda_expr());
        self.inner_levels += levels;
        visitor::walk_expr(self, expression);
        self.inner_levels -= levels;
        self.is_generator |= self.inner_levels == 0 && matches!(expression, Expr::Yield(_) | Expr::YieldFrom(_));
    }
}

impl<'p> Code<'p> {
    fn usage(&self) -> &Usage<'p> {
        self.usage.get_or_init(|| {
            let mut usage = Usage::default();
            self.visit(&mut usage);
            usage
        })
    }

    pub fn visit(&self, visitor: &mut impl Visitor<'p>) {
        match self.body {
            Body::Definition(own) => visitor.visit_body(&own.body),
            Body::Lambda(body) => visitor.visit_expr(body),
        }
    }
}

/// A call that is under way.
pub struct Activation {
    function: Rc<Function>,
    first_argument: Option<Object>,
    /// How many doubts there were when it began.
    doubts: usize,
    returned: Vec<Object>,
    yields: Yields,
}

enum Yields {
    Nothing,
    Into(Rc<List>),
    /// To the `with` that called it.
    Context,
}

/// The call of a `contextmanager`, which is put off until a `with` takes it.
pub struct ContextGenerator(Rc<Function>, Call);

impl<'p> Interpreter<'p> {
    pub(super) fn define_function(&mut self, definition: &'p ast::StmtFunctionDef) -> Evaluated<()> {
        let decorators = self.decorators(&definition.decorator_list)?;
        let (name, body) = (&definition.name, Body::Definition(definition));
        let function = self.function(name, self.place(name), Some(&definition.parameters), body, definition.range())?;
        let function = self.decorated(function, decorators)?;
        self.bind(name, function);
        Ok(())
    }

    pub(super) fn define_lambda(&mut self, lambda: &'p ast::ExprLambda) -> Evaluated {
        self.function(
            "<lambda>",
            self.place(lambda),
            lambda.parameters.as_deref(),
            Body::Lambda(&lambda.body),
            lambda.range(),
        )
    }

    fn function(
        &mut self,
        name: &str,
        place: Place,
        parameters: Option<&'p Parameters>,
        body: Body<'p>,
        range: TextRange,
    ) -> Evaluated {
        let (module, functions) = (self.frame.module, &mut self.functions);
        let code = *functions.indexes.entry((module.file, range)).or_insert_with(|| {
            functions.code.push(Rc::new(Code { module, parameters, range, body, usage: OnceCell::new() }));
            functions.code.len() - 1
        });
        let scope = self.enclosing_scope();
        let outer = &self.frame.scope.prefix;
        let prefix: Rc<str> = if name == "__init__" { outer.clone() } else { [outer, name, "."].concat().into() };
        self.spend_on_text(prefix.len())?;
        let mut defaults = Vec::new();
        for parameter in parameters.into_iter().flat_map(Parameters::iter_non_variadic_params) {
            self.spend(1)?;
            defaults.push(parameter.default().map(|own| self.setting(&prefix, parameter.name(), own)).transpose()?);
        }
        let (binding, owner) = (Cell::new(Binding::Plain), OnceCell::new());
        let is_async = matches!(body, Body::Definition(own) if own.is_async);
        let function = Rc::new(Function {
            name: name.into(),
            place,
            prefix,
            code,
            is_async,
            scope,
            defaults,
            binding,
            cache: OnceCell::new(),
            owner,
        });
        self.note_defined(&function);
        Ok(Object::new(Content::Function(function), place))
    }

    /// The scope whose names a function or class that is defined here can see.
    pub(super) fn enclosing_scope(&self) -> Rc<Scope> {
        let own = &self.frame.scope;
        own.parent.as_ref().filter(|_| own.kind == ScopeKind::Class).unwrap_or(own).clone()
    }

    pub(super) fn code_of(&self, function: &Function) -> Option<Rc<Code<'p>>> {
        self.functions.code.get(function.code).cloned()
    }

    pub(super) fn call_function(&mut self, function: &Rc<Function>, call: Call) -> Evaluated {
        if function.binding.get() == Binding::ContextManager {
            let place = call.place;
            return Ok(Object::model(ContextGenerator(function.clone(), call), place));
        }
        let Some(cache) = function.cache.get() else { return self.run_function(function, call, false) };
        let keywords = call.keywords.iter().map(|(name, _)| Object::string(name, call.place));
        let key = self.tuple(call.arguments().cloned().chain(keywords).collect(), call.place);
        if let Some(result) = cache.lookup(&key) {
            return Ok(result);
        }
        let result = self.run_function(function, call, false)?;
        self.heap.write(cache, key, Some(result.clone()), super::heap::SlotRole::Variable);
        Ok(result)
    }

    pub(super) fn run_context_generator(&mut self, ContextGenerator(function, call): &ContextGenerator) -> Evaluated {
        self.one_level_down(call.place, |py| py.run_function(function, call.clone(), true))
    }

    pub(super) fn run_function(&mut self, function: &Rc<Function>, call: Call, is_context: bool) -> Evaluated {
        let place = call.place;
        if self.progress.steps_left < self.steps_kept_back {
            self.note_gap(place, "it is too long for code that may never run");
            return Ok(self.not_followed(place));
        }
        let Some(code) = self.code_of(function).filter(|_| !self.is_recursing_in_doubt(function)) else {
            self.note_gap(place, "it calls itself to an unknown depth");
            return Ok(self.not_followed(place));
        };
        if is_context || !code.usage().is_generator {
            return self.run_code(function, &code, call, is_context);
        }
        self.lazily(place, |py| {
            let run = |py: &mut Self| py.run_code(function, &code, call, false);
            if !code.usage().acts_after_yield {
                return run(py);
            }
            let cause = Rc::new(Unknown { reason: Reason::NotFollowed, ..py.missing(place) });
            py.doubting(Doubt { kind: DoubtKind::Branch { arm: 0 }, cause, place }, run)
        })
    }

    fn run_code(&mut self, function: &Rc<Function>, code: &Code<'p>, call: Call, is_context: bool) -> Evaluated {
        let place = call.place;
        let scope =
            new_scope(ScopeKind::Function, function.prefix.clone(), self.heap.table(), Some(function.scope.clone()));
        let yields = match code.usage().is_generator {
            true if is_context => Yields::Context,
            true => Yields::Into(self.heap.list(Vec::new())),
            false => Yields::Nothing,
        };
        let first_argument = call.positional.first().filter(|_| function.owner.get().is_some()).cloned();
        let activation = Activation {
            function: function.clone(),
            first_argument,
            doubts: self.doubts.len(),
            returned: Vec::new(),
            yields,
        };
        let frame = Frame { call: Some(activation), ..Frame::new(code.module, scope.clone()) };
        let (flow, frame) = self.in_frame(frame, |py| {
            py.bind_parameters(function, code.parameters, call)?;
            match code.body {
                Body::Definition(own) => py.block(&own.body),
                Body::Lambda(body) => py.evaluate(body).map(|value| py.returning(value)),
            }
        });
        let activation = frame.and_then(|frame| frame.call);
        release_variables(&scope, &code.usage().captured);
        Ok(self.result_of(flow?, activation, place))
    }

    /// True if it is under way twice already, and something unknown has decided that.
    fn is_recursing_in_doubt(&self, function: &Function) -> bool {
        let calls = self.callers.iter().chain([&self.frame]).filter_map(|frame| frame.call.as_ref());
        calls.filter(|call| call.function.code == function.code && call.doubts < self.doubts.len()).nth(1).is_some()
    }

    fn result_of(&self, flow: Flow, activation: Option<Activation>, place: Place) -> Object {
        let Some(Activation { mut returned, yields, .. }) = activation else { return Object::none(place) };
        if let Yields::Into(list) = yields {
            return Object::new(Content::List(list), place);
        }
        if flow.goes_on || returned.is_empty() {
            returned.push(Object::none(place));
        }
        match (returned.as_slice(), flow.cause) {
            ([_, _, ..], Some(cause)) => self.one_of(returned, &cause, place),
            _ => returned.pop().unwrap_or_else(|| Object::none(place)),
        }
    }

    fn bind_parameters(&mut self, function: &Function, parameters: Option<&Parameters>, call: Call) -> Evaluated<()> {
        let Some(parameters) = parameters else { return Ok(()) };
        let Call { positional, mut keywords, spread, place, .. } = call;
        self.spend_on_items(parameters.len().saturating_mul(keywords.len() + 4))?;
        let (mut positional, by_position) =
            (positional.into_iter(), parameters.posonlyargs.len() + parameters.args.len());
        for (index, (parameter, default)) in parameters.iter_non_variadic_params().zip(&function.defaults).enumerate() {
            let name = parameter.name();
            let keyword = keywords.iter().position(|(keyword, _)| **keyword == *name.as_str());
            let given = if index < by_position { positional.next() } else { None };
            let given = given.or_else(|| Some(keywords.remove(keyword?).1));
            let value = given.or_else(|| default.clone().filter(|_| spread.is_none()));
            let value = value.unwrap_or_else(|| self.unknown(self.place(name)));
            self.bind(name, value);
        }
        let open = spread.as_ref().and_then(Object::unknown);
        if let Some(parameter) = &parameters.vararg {
            let rest = super::listing::Listing {
                items: positional.chain(spread.iter().flat_map(Object::items).flatten()).collect(),
                open: open.clone(),
                ..Default::default()
            };
            let rest = super::displays::as_tuple(&self.list_of(rest, place));
            self.bind(parameter.name(), rest);
        }
        if let Some(parameter) = &parameters.kwarg {
            let rest = self
                .dict(keywords.into_iter().map(|(key, value)| (Object::string(&key, place), value)).collect(), place);
            if let Some((table, cause)) = rest.as_dict().zip(open) {
                self.add_unknown_entries(table, &cause);
            }
            self.bind(parameter.name(), rest);
        }
        Ok(())
    }

    pub(super) fn return_statement(&mut self, statement: &'p ast::StmtReturn) -> Evaluated<Flow> {
        let value =
            statement.value.as_ref().map_or(Ok(Object::none(self.place(statement))), |own| self.evaluate(own))?;
        // A snippet may be cut from a function.
        Ok(if self.frame.call.is_some() { self.returning(value) } else { Flow::next() })
    }

    fn returning(&mut self, value: Object) -> Flow {
        let is_real = !self.is_surveying_in_frame();
        if let Some(call) = self.frame.call.as_mut().filter(|_| is_real) {
            call.returned.push(value.resting_on(&self.conditions));
        }
        Flow { returns: true, ..Flow::NEVER }
    }

    /// True if the code at hand is a part of this call that is not reached.
    fn is_surveying_in_frame(&self) -> bool {
        let outer = self.frame.call.as_ref().map_or(0, |call| call.doubts);
        self.doubts.iter().skip(outer).any(|doubt| doubt.kind == DoubtKind::Unreached)
    }

    pub(super) fn yield_expression(&mut self, source: Option<&'p Expr>, is_from: bool, place: Place) -> Evaluated {
        let value = source.map_or(Ok(Object::none(place)), |source| self.evaluate(source))?;
        match self.frame.call.as_ref().map(|call| &call.yields) {
            Some(Yields::Into(list)) if is_from => self.extend(&list.clone(), &value, place)?,
            Some(Yields::Into(list)) => self.change_list(&list.clone(), |items, _| items.push(value))?,
            Some(Yields::Context) => self.resume_with(value)?,
            Some(Yields::Nothing) | None => {}
        }
        Ok(self.unknown(place))
    }

    pub(super) fn class_at_hand(&self) -> Option<Rc<Class>> {
        self.frame.call.as_ref()?.function.owner.get()?.upgrade()
    }

    /// What `super` gives.
    pub(super) fn parent(&self, arguments: &[Object], place: Place) -> Option<Object> {
        let parent = match arguments {
            [] => Super { class: self.class_at_hand()?, receiver: self.frame.call.as_ref()?.first_argument.clone()? },
            [class, receiver] if let Content::Class(class) = class.content() => {
                Super { class: class.clone(), receiver: receiver.clone() }
            }
            // Its name may stand for what a decorator has made of the class.
            _ => return self.parent(&[], place),
        };
        Some(Object::new(Content::Super(Rc::new(parent)), place))
    }
}

/// Drops the variables of a call that has ended, but for those that an inner function may still read.
fn release_variables(scope: &Scope, captured: &FxHashSet<&str>) {
    let is_free = |Key(name): &Key, _: &mut Object| !name.as_str().is_some_and(|name| captured.contains(name));
    let released: Vec<_> = scope.variables.contents.borrow_mut().extract_if(.., is_free).collect();
    drop(released);
}
