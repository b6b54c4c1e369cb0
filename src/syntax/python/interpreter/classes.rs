//! Defines the program's own classes, and makes their instances.

use super::attributes::{is_private, private_name};
use super::heap::SlotRole;
use super::{Call, Evaluated, Interpreter, new_scope};
use crate::syntax::python::objects::{Annotated, Class, Content, Instance, Object, ScopeKind};
use crate::syntax::python::source::Place;
use ruff_python_ast::{self as ast, Stmt};
use std::cell::Cell;
use std::rc::Rc;

const MOST_ANCESTORS: usize = 32;
/// Bases that make a constructor of a class's annotated fields.
const RECORD_BASES: [&str; 4] = ["BaseModel", "BaseSettings", "NamedTuple", "Struct"];
/// Bases that add nothing that matters here.
const EMPTY_BASES: [&str; 5] = ["object", "abc.ABC", "ABC", "typing.Generic", "typing.Protocol"];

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
        let annotated = |field: &ast::StmtAnnAssign| {
            let annotation = self.frame.module.code(&*field.annotation).into();
            Some(Annotated { name: field.target.as_name_expr()?.id.as_str().into(), annotation })
        };
        let fields = definition.body.iter().filter_map(Stmt::as_ann_assign_stmt).filter_map(annotated).collect();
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
        class.is_record.set(class.extends(&RECORD_BASES));
        for (key, value) in class.attributes.entries() {
            if let Some(private) = key.as_str().filter(|own| is_private(own)).map(|own| private_name(name, own)) {
                self.heap.write(
                    &class.attributes,
                    Object::string(&private, place),
                    Some(value.clone()),
                    SlotRole::Attribute,
                );
            }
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
        let hook = class.lineage().skip(1).find_map(|base| base.attributes.get("__init_subclass__"));
        let (class, keywords) = (Object::new(Content::Class(class), place), self.class_keywords(definition)?);
        if let Some(hook) = hook {
            self.call(&hook, vec![class.clone()], keywords, place)?;
        }
        let class = self.decorated(class, decorators)?;
        self.bind(name, class);
        Ok(())
    }

    fn class_keywords(&mut self, definition: &'p ast::StmtClassDef) -> Evaluated<Vec<(Rc<str>, Object)>> {
        let mut keywords = Vec::new();
        for keyword in definition.keywords() {
            let value = self.evaluate(&keyword.value)?;
            match keyword.arg.as_ref().map(|name| name.as_str()) {
                Some("metaclass") if value.definition().is_some() => {
                    self.note_gap(self.place(keyword), "a metaclass may change what its classes do");
                }
                Some("metaclass") | None => {}
                Some(name) => keywords.push((name.into(), value)),
            }
        }
        Ok(keywords)
    }

    pub(super) fn is_in_class_body(&self) -> bool {
        self.frame.scope.kind == ScopeKind::Class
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
        if class.extends(&["TypedDict"]) {
            call.callee = self.external("dict", false, place);
            return self.call_external(&call);
        }
        let instance = match class.find("__new__") {
            Some(callee) => {
                let positional =
                    [Object::new(Content::Class(class.clone()), place)].into_iter().chain(call.positional.clone());
                self.invoke(Call { callee, positional: positional.collect(), is_decorator: false, ..call.clone() })?
            }
            None => self.new_instance(class, Vec::new(), place),
        };
        if instance.class().is_none() {
            return Ok(instance);
        }
        // The nearest class that has a constructor gives it. A base such as pydantic's comes after the program's own.
        let has_own = |own: &&Class| own.attributes.get("__init__").is_some();
        let is_dataclass = |own: &&Class| own.is_record.get() && !own.extends(&RECORD_BASES);
        match class.lineage().find(|own| has_own(own) || is_dataclass(own)) {
            Some(record) if !has_own(&record) => self.construct_record(record, &instance, &call)?,
            None if class.has_fields() => self.construct_record(class, &instance, &call)?,
            // It could take no arguments unless a decorator that was not given had made a constructor of its fields.
            None if !class.has_unknown_base() && class.find("__new__").is_none() && !class.fields.is_empty() => {
                class.is_record.set(call.arguments().next().or(call.spread.as_ref()).is_some());
                self.construct_record(class, &instance, &call)?;
            }
            None if !class.has_unknown_base() => {}
            _ => {
                call.callee = self.attribute(&instance, "__init__", place)?;
                self.invoke(Call { is_decorator: false, ..call })?;
            }
        }
        Ok(instance)
    }

    /// A method that a class of the program's inherits from `object`, or that a record has.
    pub(super) fn inherited_method(
        &mut self,
        receiver: &Object,
        method: &str,
        call: &Call,
    ) -> Evaluated<Option<Object>> {
        match (receiver.content(), method, call.positional.as_slice()) {
            (Content::Class(class), "__new__", _) if !class.has_unknown_base() => {
                return Ok(Some(self.new_instance(class, Vec::new(), call.place)));
            }
            (Content::Instance(own), "__init__", _) if own.class.has_fields() => {
                let is_generated = |class: &&Class| class.is_record.get() && class.attributes.get("__init__").is_none();
                let record = own.class.lineage().find(is_generated).filter(|_| !own.class.extends(&RECORD_BASES));
                match record.or(own.class.extends(&RECORD_BASES).then_some(&*own.class)) {
                    Some(record) => self.construct_record(record, receiver, call)?,
                    None if own.class.has_unknown_base() => return Ok(None),
                    None => {}
                }
            }
            (Content::Instance(own), "__init__" | "__post_init__", _) if !own.class.has_unknown_base() => {}
            (Content::Class(_), "__init_subclass__", _) => {}
            (Content::Instance(_), "__setattr__", [name, value]) if let Some(name) = name.as_str() => {
                self.store_attribute(receiver, name, Some(value.clone()))?;
            }
            (Content::Instance(_), "dict" | "model_dump" | "_asdict", []) if call.keywords.is_empty() => {
                return self.as_dict(receiver, call.place);
            }
            _ => return Ok(None),
        }
        Ok(Some(Object::none(call.place)))
    }
}
