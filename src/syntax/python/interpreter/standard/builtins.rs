//! The builtins that convert, compute and inspect.

use super::super::displays::fresh;
use super::super::operators::arithmetic;
use super::configs::is_config_class;
use super::{Answer, inputs_of};
use crate::syntax::python::interpreter::{Call, Evaluated, Interpreter};
use crate::syntax::python::objects::{Binding, Content, Object, Range, Table};
use crate::syntax::python::source::Refusal;
use crate::tape::{Notation, Site};
use ruff_python_ast::Operator;
use std::rc::Rc;

impl Interpreter<'_> {
    pub(super) fn builtin(&mut self, name: &str, call: &Call) -> Answer {
        let place = call.place;
        let content = match (name, call.positional.as_slice()) {
            ("int" | "round" | "pow" | "str", _) if !call.keywords.is_empty() => None,
            ("round", [whole, digits]) if whole.as_int().is_some() => {
                digits.as_int().filter(|digits| *digits >= 0).and(whole.as_int()).map(Content::Int)
            }
            ("print", _) => Some(Content::None),
            ("exit" | "quit", _) => return Err(super::process::exit(call.positional.first(), place)),
            ("len", [only]) if let Some(length) = self.call_special(only, "__len__", Vec::new(), place)? => {
                return Ok(Some(length));
            }
            ("len", [only]) => only.length().map(|length| Content::number(length as f64)),
            ("bool", [only]) => only.truth().map(Content::Bool),
            ("str", [only]) => only.to_text().map(|text| Content::Str(text.into())),
            ("int" | "float", [only]) => return self.converted(name, only, call).map(Some),
            ("int", []) => Some(Content::Int(0)),
            ("float", []) => Some(Content::Float(0.0)),
            ("abs", [only]) if only.as_number().is_some_and(|number| number < 0.0) => {
                arithmetic(&Object::int(0, place), Operator::Sub, only)
            }
            ("abs", [only]) => only.as_number().map(|_| only.content().clone()),
            ("round", [only]) => only.as_number().map(|number| Content::number(number.round_ties_even())),
            ("round", [number, digits]) => {
                digits.as_int().and_then(|digits| Content::parse_float(&number.formatted(&format!(".{digits}f"))?))
            }
            ("pow", [base, power]) => arithmetic(base, Operator::Pow, power),
            ("divmod", [a, b]) => {
                let parts =
                    vec![self.binary(a, Operator::FloorDiv, b, place)?, self.binary(a, Operator::Mod, b, place)?];
                return Ok(Some(self.tuple(parts, place)));
            }
            ("range", _) => return Ok(Some(self.range(call))),
            ("dict", _) => return self.dict_call(call).map(Some),
            ("isinstance", [object, classes]) => is_instance(object, classes).map(Content::Bool),
            ("callable", [only]) => only.definition().is_some().then_some(Content::Bool(true)),
            ("object", []) => return Ok(Some(self.namespace(Vec::new(), place))),
            ("object.__new__", [class, ..]) => return self.inherited_method(class, "__new__", call),
            ("object.__setattr__", [owner, name, value]) if let Some(name) = name.as_str() => {
                self.store_attribute(owner, name, Some(value.clone())).map(|()| Some(Content::None))?
            }
            ("delattr", [owner, name]) if let Some(name) = name.as_str() => {
                self.set_attribute(owner, name, None).map(|()| Some(Content::None))?
            }
            ("globals", []) => Some(Content::Dict(self.frame.scope.module().variables.clone())),
            ("type", [only]) => only.class().map(|class| class.content().clone()),
            ("vars", [only]) if only.class().is_some() => return self.attribute(only, "__dict__", place).map(Some),
            ("hasattr" | "getattr" | "setattr", [owner, key, rest @ ..]) if let Some(key) = key.as_str() => {
                return self.reflect(name, owner, key, rest.first(), call).map(Some);
            }
            ("setattr" | "object.__setattr__", [owner, key, value]) if let Some(table) = attributes_of(owner) => {
                self.change_dict(table, key, Some(value.clone())).map(|()| Some(Content::None))?
            }
            ("super", _) => return Ok(self.parent(&call.positional, place)),
            ("staticmethod", [function]) => return Ok(Some(with_binding(function, Binding::Static))),
            ("classmethod", [function]) => return Ok(Some(with_binding(function, Binding::Class))),
            ("property", [function]) => return Ok(Some(with_binding(function, Binding::Property))),
            ("open", _) => return Ok(Some(self.open(call))),
            ("input", _) => {
                self.progress.hand_overs += 1;
                return Ok(Some(self.unknown(place)));
            }
            (
                "repr" | "id" | "hash" | "format" | "chr" | "ord" | "bytes" | "object" | "issubclass" | "hasattr"
                | "str" | "int",
                _,
            ) => None,
            _ => return self.iteration_builtin(name, call),
        };
        Ok(Some(self.computed(content, call)))
    }

    fn converted(&mut self, kind: &str, value: &Object, call: &Call) -> Evaluated {
        let content = match (kind, value.as_str()) {
            ("int", Some(text)) => Content::parse_int(text),
            ("int", None) => {
                value.as_int().map(Content::Int).or_else(|| Some(Content::number(value.as_number()?.trunc())))
            }
            (_, Some(text)) => Content::parse_float(text),
            (_, None) => value.as_number().map(Content::Float),
        };
        self.spend_on_text(value.as_str().map_or(0, str::len))?;
        match content {
            None if value.as_str().is_some() => Ok(self.failure("ValueError", call.place)?.resting_on(&value.inputs())),
            None if value.is_none() => Ok(self.failure("TypeError", call.place)?.resting_on(&value.inputs())),
            // `float("inf")` is as near as Python comes to writing it out.
            Some(content) if value.as_str().is_some() && !value.site().computed => {
                Ok(Object::literal(content, call.place))
            }
            content => Ok(self.computed(content, call)),
        }
    }

    pub(super) fn range(&mut self, call: &Call) -> Object {
        if call.positional.iter().any(|bound| matches!(bound.content(), Content::Float(_))) {
            return self.refused(Refusal::FloatRange, call.place);
        }
        let range = match call.positional.iter().map(Object::as_int).collect::<Option<Vec<_>>>().as_deref() {
            Some(&[stop]) => Range::new(0, stop, 1),
            Some(&[start, stop]) => Range::new(start, stop, 1),
            Some(&[start, stop, step]) => Range::new(start, stop, step),
            _ => None,
        };
        let site =
            Site { computed: call.arguments().any(|bound| bound.site().computed), ..Site::item(call.place.span) };
        self.computed(range.map(Content::Range), call).with_site(call.place.file, site)
    }

    pub(super) fn dict_call(&mut self, call: &Call) -> Evaluated {
        let table = self.heap.table();
        self.update_from_call(&table, call)?;
        let site =
            Site { notation: Notation::Keywords, computed: !call.positional.is_empty(), ..Site::item(call.place.span) };
        Ok(fresh(Content::Dict(table.clone()), &table, call.place, site))
    }

    /// `hasattr`, `getattr` and `setattr`.
    fn reflect(
        &mut self,
        function: &str,
        owner: &Object,
        name: &str,
        third: Option<&Object>,
        call: &Call,
    ) -> Evaluated {
        let place = call.place;
        if function == "setattr" {
            return self.set_attribute(owner, name, third.cloned()).map(|()| Object::none(place));
        }
        let is_closed = match owner.content() {
            _ if attributes_of(owner).is_some_and(|table| table.notes.borrow().open.is_some()) => false,
            Content::Instance(instance) => {
                !instance.class.has_unknown_base() && instance.class.find("__getattr__").is_none()
            }
            Content::Class(class) => !class.has_unknown_base(),
            _ => owner.is_none(),
        };
        let value = match (self.own_attribute(owner, name, place)?, function, third) {
            (Some(value), "hasattr", _) if !value.is_unknown() => Object::bool(true, place),
            (None, "hasattr", _) if is_closed => Object::bool(false, place),
            (_, "hasattr", _) => self.unknown(place),
            (Some(value), ..) => value,
            (None, _, Some(default)) if is_closed => default.clone(),
            (None, ..) => self.attribute(owner, name, place)?,
        };
        Ok(value.used_elsewhere().resting_on(&inputs_of(call)))
    }
}

fn attributes_of(owner: &Object) -> Option<&Rc<Table>> {
    match owner.content() {
        Content::Instance(instance) => Some(&instance.attributes),
        Content::Class(class) => Some(&class.attributes),
        Content::Module(scope) => Some(&scope.variables),
        _ => owner.as_dict(),
    }
}

pub fn with_binding(function: &Object, binding: Binding) -> Object {
    if let Content::Function(own) = function.content() {
        own.binding.set(binding);
    }
    function.clone()
}

pub fn is_instance(object: &Object, classes: &Object) -> Option<bool> {
    let answers: Vec<_> =
        classes.items().unwrap_or_else(|| vec![classes.clone()]).iter().map(|class| is_of(object, class)).collect();
    if answers.contains(&Some(true)) { Some(true) } else { (!answers.contains(&None)).then_some(false) }
}

fn is_of(object: &Object, class: &Object) -> Option<bool> {
    let is_decidable = class.is_builtin_type() || class.definition().is_some() || is_config_class(class);
    let types: &[&str] = match object.content() {
        Content::Instance(own) => {
            let is_own = object.class().iter().chain(&own.class.ancestors).any(|one| one.is(class));
            return (is_own || (is_decidable && !own.class.has_unknown_base())).then_some(is_own);
        }
        Content::Dict(_) if object.is_config() => return is_decidable.then(|| is_config_class(class)),
        Content::List(_) if object.taken().is_some() => &[],
        Content::None => &[],
        Content::Bool(_) => &["bool", "int"],
        Content::Int(_) => &["int"],
        Content::Float(_) => &["float"],
        Content::Str(_) => &["str"],
        Content::List(_) => &["list"],
        Content::Tuple(_) => &["tuple"],
        Content::Set(_) => &["set"],
        Content::Dict(_) => &["dict"],
        Content::Range(_) => &["range"],
        _ => return None,
    };
    match class.external_name() {
        Some(name) if class.is_builtin_type() => Some(types.contains(&name)),
        _ => (is_decidable || (object.is_none() && class.is_imported())).then_some(false),
    }
}
