//! Defines the program's own classes, and makes their instances.

use super::heap::SlotRole;
use super::{Call, Evaluated, Interpreter, new_scope};
use crate::syntax::python::objects::{Class, Content, Instance, Object, ScopeKind};
use crate::syntax::python::source::Place;
use ruff_python_ast::{self as ast, Stmt};
use std::cell::Cell;
use std::rc::Rc;

const MOST_ANCESTORS: usize = 32;
/// Bases that make a constructor of a class's annotated fields.
const RECORD_BASES: [&str; 4] = ["BaseModel", "BaseSettings", "NamedTuple", "Struct"];
/// Bases that add nothing that matters here.
const EMPTY_BASES: [&str; 5] = ["object", "abc.ABC", "ABC", "typing.Generic", "typing.Protocol"];

/// What `dataclasses.field` and pydantic's `Field` give.
pub struct Field {
    pub default: Option<Object>,
    pub factory: Option<Object>,
}

impl<'p> Interpreter<'p> {
    pub(super) fn define_class(&mut self, definition: &'p ast::StmtClassDef) -> Evaluated<()> {
        let decorators = self.decorators(&definition.decorator_list)?;
        let ancestors = self.ancestors(definition)?;
        let (name, attributes) = (&definition.name, self.heap.table());
        let prefix = format!("{}{name}.", self.frame.scope.prefix).into();
        let scope = new_scope(ScopeKind::Class, prefix, attributes.clone(), Some(self.enclosing_scope()));
        let outer = std::mem::replace(&mut self.frame.scope, scope);
        let result = self.block(&definition.body);
        self.frame.scope = outer;
        result?;
        let annotated = definition.body.iter().filter_map(Stmt::as_ann_assign_stmt);
        let fields = annotated.filter_map(|field| Some(field.target.as_name_expr()?.id.as_str().into())).collect();
        let place = self.place(name);
        let own = attributes.entries().into_iter().map(|(_, value)| value);
        let is_async =
            own.chain(ancestors.iter().cloned()).any(|part| part.definition().is_some_and(|own| own.is_async));
        let class = Rc::new(Class {
            name: name.as_str().into(),
            place,
            is_async,
            ancestors,
            attributes,
            fields,
            is_record: Cell::new(false),
        });
        class.is_record.set(class.extends(&RECORD_BASES) || class.lineage().any(|own| own.is_record.get()));
        for (key, value) in class.attributes.entries() {
            match value.content() {
                Content::Function(function) => _ = function.owner.set(Rc::downgrade(&class)),
                _ if class.is_enum() => {
                    let member =
                        self.new_instance(&class, vec![("name".into(), key.clone()), ("value".into(), value)], place);
                    self.heap.write(&class.attributes, key, Some(member), SlotRole::Attribute);
                }
                _ => {}
            }
        }
        let class = self.decorated(Object::new(Content::Class(class), place), decorators)?;
        self.bind(name, class);
        Ok(())
    }

    /// Depth first, with a shared ancestor after all that come from it.
    fn ancestors(&mut self, definition: &'p ast::StmtClassDef) -> Evaluated<Vec<Object>> {
        let mut ancestors: Vec<Object> = Vec::new();
        for written in definition.bases() {
            let base = self.evaluate(written.as_subscript_expr().map_or(written, |generic| &generic.value))?;
            let inherited =
                if let Content::Class(class) = base.content() { class.ancestors.clone() } else { Vec::new() };
            for ancestor in std::iter::once(base).chain(inherited) {
                ancestors.retain(|earlier| !earlier.is(&ancestor));
                if ancestor.external_name().is_none_or(|name| !EMPTY_BASES.contains(&name)) {
                    ancestors.push(ancestor);
                }
            }
            ancestors.truncate(MOST_ANCESTORS);
        }
        Ok(ancestors)
    }

    pub(super) fn new_instance(&mut self, class: &Rc<Class>, own: Vec<(Rc<str>, Object)>, place: Place) -> Object {
        let attributes = self.heap.table();
        for (name, value) in own {
            self.heap.write(&attributes, Object::string(&name, place), Some(value), SlotRole::Attribute);
        }
        Object::new(Content::Instance(Rc::new(Instance { class: class.clone(), attributes })), place)
    }

    /// An object with these attributes and no methods, such as argparse gives.
    pub fn namespace(&mut self, attributes: Vec<(Rc<str>, Object)>, place: Place) -> Object {
        let (name, table) = ("Namespace".into(), self.heap.table());
        let class = Class {
            name,
            place,
            is_async: false,
            ancestors: Vec::new(),
            attributes: table,
            fields: Vec::new(),
            is_record: Cell::new(false),
        };
        self.new_instance(&Rc::new(class), attributes, place)
    }

    pub(super) fn instantiate(&mut self, class: &Rc<Class>, mut call: Call) -> Evaluated {
        let place = call.place;
        if class.is_enum() {
            let is_wanted = |member: &Object| {
                member.get("value").zip(call.positional.first()).is_some_and(|(own, wanted)| own.is(wanted))
            };
            let member = class.attributes.entries().into_iter().map(|(_, member)| member).find(is_wanted);
            let unknown = self.unknown_from(call.arguments(), place);
            return Ok(member.map_or(unknown.clone(), |member| member.resting_on(&unknown.inputs())));
        }
        let instance = self.new_instance(class, Vec::new(), place);
        if class.extends(&["TypedDict"]) {
            call.callee = self.external("dict", false, place);
            return self.call_external(&call);
        }
        if class.is_record.get() && class.attributes.get("__init__").is_none() {
            self.fill_fields(class, &instance, &call)?;
            self.call_special(&instance, "__post_init__", Vec::new(), place)?;
        } else if class.find("__init__").is_some() || class.has_unknown_base() {
            call.callee = self.attribute(&instance, "__init__", place)?;
            self.invoke(Call { is_decorator: false, ..call })?;
        }
        Ok(instance)
    }

    fn fill_fields(&mut self, class: &Class, instance: &Object, call: &Call) -> Evaluated<()> {
        let fields: indexmap::IndexSet<_> = class.lineage().rev().flat_map(|own| &own.fields).collect();
        self.spend_on_items(fields.len().saturating_mul(call.keywords.len() + 4))?;
        for (position, name) in fields.into_iter().enumerate() {
            let declared = class.find(name).filter(|_| call.spread.is_none());
            let factory = declared.as_ref().and_then(|own| own.modelled::<Field>()?.factory.clone());
            let value = match (call.argument(position, name), factory, declared) {
                (Some(given), ..) => given.clone(),
                (None, Some(factory), _) => self.invoke(Call::new(factory, Vec::new(), call.place))?,
                (None, None, Some(default)) => self.field_default(&default).unwrap_or(default),
                (None, None, None) => self.unknown_from(&call.spread, call.place),
            };
            self.set_attribute(instance, name, Some(value))?;
        }
        Ok(())
    }

    pub(super) fn field_default(&self, attribute: &Object) -> Option<Object> {
        let field = attribute.modelled::<Field>()?;
        Some(field.default.clone().unwrap_or_else(|| self.unknown_from([], attribute.place())))
    }
}
