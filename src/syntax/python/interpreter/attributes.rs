//! Reads and sets attributes.

use super::heap::SlotRole;
use super::{Call, Evaluated, Interpreter};
use crate::syntax::python::objects::{Binding, Class, Content, Member, Method, Object};
use crate::syntax::python::source::Place;
use std::rc::Rc;

/// A longer chain of attributes is not kept as a name.
const LONGEST_PATH: usize = 256;

impl Interpreter<'_> {
    /// What `owner.name` gives.
    pub fn attribute(&mut self, owner: &Object, name: &str, place: Place) -> Evaluated {
        if let Some(value) = self.own_attribute(owner, name, place)? {
            return Ok(value);
        }
        let library = self.library;
        let (owner, path) = match owner.content() {
            Content::Unknown(unknown) if !unknown.alternatives.is_empty() => {
                return self.with_each_alternative(owner, place, |py, one| py.attribute(one, name, place));
            }
            Content::External(_) | Content::Modelled(_) | Content::Member(_)
                if let Some(answer) = library.attribute(self, owner, name, place) =>
            {
                return answer;
            }
            Content::External(external) if external.name.len() < LONGEST_PATH => {
                return self.qualified(&format!("{}.{name}", external.name), external.is_imported, place);
            }
            Content::Member(member) if member.path.len() < LONGEST_PATH => {
                (&member.owner, format!("{}.{name}", member.path).into())
            }
            Content::Super(parent) => (&parent.receiver, name.into()),
            _ => (owner, name.into()),
        };
        let member = Member { owner: owner.clone(), path, value: Rc::new(self.missing(place)) };
        Ok(Object::new(Content::Member(Rc::new(member)), place))
    }

    /// An external name, or its value if the standard library's model has one.
    pub(super) fn qualified(&mut self, name: &str, is_imported: bool, place: Place) -> Evaluated {
        Ok(self.standard_value(name, place).unwrap_or_else(|| self.external(name, is_imported, place)))
    }

    /// An attribute of one of the program's own objects, if it has it.
    pub(super) fn own_attribute(&mut self, owner: &Object, name: &str, place: Place) -> Evaluated<Option<Object>> {
        let found = match (owner.content(), name) {
            (Content::Function(_) | Content::Class(_), "__name__") => {
                return Ok(owner.definition().map(|own| Object::string(&own.name, place)));
            }
            (Content::Instance(_), "__class__") => return Ok(owner.class()),
            (Content::Instance(own), "__dict__") => {
                return Ok(Some(Object::new(Content::Dict(own.attributes.clone()), place)));
            }
            (Content::Instance(own), _) => match own.attributes.get(name) {
                Some(value) => return Ok(Some(value)),
                None => own.class.find(name).map(|value| (value, owner)),
            },
            (Content::Class(class), _) => class.find(name).map(|value| (value, owner)),
            (Content::Super(parent), _) => {
                let inherited = |class: &Class| {
                    let mut later = class.lineage().skip_while(|one| !std::ptr::eq(*one, &*parent.class)).skip(1);
                    later.find_map(|one| one.attributes.get(name))
                };
                let found = match parent.receiver.content() {
                    Content::Instance(instance) => inherited(&instance.class),
                    Content::Class(class) => inherited(class),
                    _ => inherited(&parent.class),
                };
                found.map(|value| (value, &parent.receiver))
            }
            (Content::Module(scope), _) => return self.module_attribute(scope, name),
            _ => None,
        };
        found.map(|(value, receiver)| self.bound(value, receiver, place)).transpose()
    }

    /// An attribute of a class, as its instance or the class itself sees it.
    fn bound(&mut self, value: Object, receiver: &Object, place: Place) -> Evaluated {
        let Content::Function(function) = value.content() else {
            return Ok(self.field_default(&value).unwrap_or(value));
        };
        let receiver = match (function.binding.get(), receiver.class()) {
            (Binding::Class, class) => class.unwrap_or_else(|| receiver.clone()),
            (Binding::Property, Some(_)) => return self.invoke(Call::new(value, vec![receiver.clone()], place)),
            (Binding::Plain | Binding::ContextManager, Some(_)) => receiver.clone(),
            _ => return Ok(value),
        };
        Ok(Object::new(Content::Method(Rc::new(Method { function: value, receiver })), place))
    }

    /// Calls a method such as `__enter__`, if this is an instance of a class that defines it.
    pub(super) fn call_special(
        &mut self,
        owner: &Object,
        name: &str,
        arguments: Vec<Object>,
        place: Place,
    ) -> Evaluated<Option<Object>> {
        let Content::Instance(instance) = owner.content() else { return Ok(None) };
        let Some(method) = instance.class.find(name) else { return Ok(None) };
        let method = self.bound(method, owner, place)?;
        self.invoke(Call::new(method, arguments, place)).map(Some)
    }

    /// Sets or deletes an attribute.
    pub(super) fn set_attribute(&mut self, owner: &Object, name: &str, value: Option<Object>) -> Evaluated<()> {
        let table = match owner.content() {
            Content::Instance(instance) => &instance.attributes,
            Content::Class(class) => &class.attributes,
            Content::Module(scope) => &scope.variables,
            Content::Unknown(unknown) if !unknown.alternatives.is_empty() => {
                let set =
                    |py: &mut Self, one: &Object| py.set_attribute(one, name, value.clone()).map(|()| one.clone());
                return self.with_each_alternative(owner, owner.place(), set).map(drop);
            }
            Content::Modelled(_) if value.as_ref().is_some_and(|value| self.library.assign(owner, name, value)) => {
                return Ok(());
            }
            _ => return self.keep_forever(value),
        };
        let value = value.map(|value| value.resting_on(&self.conditions));
        self.heap.write(table, table.key(name), value, SlotRole::Attribute);
        Ok(())
    }

    /// Holds a value that was put into something unknown, which may keep it for any length of time.
    pub(super) fn keep_forever(&mut self, value: Option<Object>) -> Evaluated<()> {
        self.lose(value.iter().cloned().collect())?;
        self.process.kept.extend(value.filter(|value| value.address().is_some()));
        Ok(())
    }
}
