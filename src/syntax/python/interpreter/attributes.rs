//! Reads and sets attributes.

use super::heap::SlotRole;
use super::{Call, Evaluated, Interpreter};
use crate::syntax::python::objects::{Binding, Class, Content, Member, Method, Object, Table};
use crate::syntax::python::source::Place;
use std::borrow::Cow;
use std::rc::Rc;

/// A longer chain of attributes is not kept as a name.
const LONGEST_PATH: usize = 256;

/// The attributes that no entry of a config hides.
const DICT_METHODS: [&str; 4] = ["get", "items", "keys", "values"];

impl Interpreter<'_> {
    /// What `owner.name` gives.
    pub fn attribute(&mut self, owner: &Object, name: &str, place: Place) -> Evaluated {
        if let Some(value) = self.own_attribute(owner, name, place)? {
            return Ok(value);
        }
        if owner.class().is_some()
            && !name.starts_with("__")
            && let Some(value) = self.call_special(owner, "__getattr__", vec![Object::string(name, place)], place)?
        {
            return Ok(value);
        }
        if let Some(value) = self.path_attribute(owner, name, place) {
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
                return self.qualified(&[&external.name, ".", name].concat(), external.is_imported, place);
            }
            Content::Member(member) if member.path.len() < LONGEST_PATH => {
                (&member.owner, [&member.path, ".", name].concat().into())
            }
            Content::Super(parent) => (&parent.receiver, name.into()),
            Content::Instance(_) | Content::Class(_) | Content::Module(_) | Content::None => {
                self.note_may_raise();
                (owner, name.into())
            }
            _ => (owner, name.into()),
        };
        let member = Member { owner: owner.clone(), path, value: Rc::new(self.missing(place)) };
        Ok(Object::new(Content::Member(Rc::new(member)), place))
    }

    /// The name under which an attribute that is written in the method at hand is kept.
    pub(super) fn attribute_name<'a>(&self, written: &'a str) -> Cow<'a, str> {
        let class = if is_private(written) { self.class_at_hand() } else { None };
        class.map_or(written.into(), |class| private_name(&class.name, written).into())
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
                Some(value) => {
                    self.reads.note_slot(&own.attributes, name, &value);
                    return Ok(Some(value));
                }
                None => own.class.find(name).map(|value| (self.unless_hidden(value, &own.attributes, place), owner)),
            },
            (Content::Dict(table), _) if owner.is_config() => {
                return Ok(table.get(name).filter(|_| !DICT_METHODS.contains(&name)));
            }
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
        if let Some((value, _)) = &found {
            self.note_class_setting(owner, name, value);
        }
        found.map(|(value, receiver)| self.bound(value, receiver, place)).transpose()
    }

    /// Notes the reading of a class's attribute, through the class or through one of its instances.
    fn note_class_setting(&mut self, owner: &Object, name: &str, value: &Object) {
        let class = match owner.content() {
            _ if matches!(value.content(), Content::Function(_)) => return,
            Content::Instance(own) => &own.class,
            Content::Class(class) => class,
            _ => return,
        };
        if let Some(home) = class.lineage().find(|class| class.attributes.get(name).is_some()) {
            self.reads.note_slot(&home.attributes, name, value);
        }
    }

    /// A setting of a class, which one of an instance's own attributes may hide if those are not all known.
    fn unless_hidden(&self, value: Object, own: &Table, place: Place) -> Object {
        let Some(cause) = own.notes.borrow().open.clone().filter(|_| value.definition().is_none()) else {
            return value;
        };
        let value = self.field_default(&value).unwrap_or(value);
        self.one_of([value, Object::from_unknown(cause.derived(), place)], &cause, place)
    }

    /// An attribute of a class, as its instance or the class itself sees it.
    fn bound(&mut self, value: Object, receiver: &Object, place: Place) -> Evaluated {
        let Content::Function(function) = value.content() else {
            let described = self.call_special(&value, "__get__", vec![receiver.clone()], place)?;
            return Ok(described.or_else(|| self.field_default(&value)).unwrap_or(value));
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
        let Some(method) = instance.class.find(name).filter(|own| own.class().is_none()) else { return Ok(None) };
        let method = self.bound(method, owner, place)?;
        self.invoke(Call::new(method, arguments, place)).map(Some)
    }

    /// Sets or deletes an attribute, through the method that a class has for that if it has one.
    pub(super) fn set_attribute(&mut self, owner: &Object, name: &str, value: Option<Object>) -> Evaluated<()> {
        let (Content::Instance(instance), Some(new)) = (owner.content(), &value) else {
            return self.store_attribute(owner, name, value);
        };
        let (class, place) = (&instance.class, new.place());
        let done = match class.find(name) {
            _ if class.find("__setattr__").is_some() => {
                self.call_special(owner, "__setattr__", vec![Object::string(name, place), new.clone()], place)?
            }
            Some(getter) if getter.definition().is_some() => {
                self.call_special(owner, &setter_of(name), vec![new.clone()], place)?
            }
            Some(descriptor) => self.call_special(&descriptor, "__set__", vec![owner.clone(), new.clone()], place)?,
            None => None,
        };
        done.map_or_else(|| self.store_attribute(owner, name, value), |_| Ok(()))
    }

    pub(super) fn store_attribute(&mut self, owner: &Object, name: &str, value: Option<Object>) -> Evaluated<()> {
        let table = match owner.content() {
            Content::Dict(table) if owner.is_config() => {
                let value = value.map(|value| self.as_config(&value, true)).transpose()?;
                return self.change_dict(table, &table.key(name), value);
            }
            Content::External(own) if (&*own.name, name) == ("sys", "argv") => {
                self.process.argv = value;
                return Ok(());
            }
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
            _ => {
                if name == "default" {
                    super::standard::note_default_set(owner);
                }
                return self.keep_forever(value);
            }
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

/// The name under which a class keeps the setter of a property. No program can write it.
pub fn setter_of(property: &str) -> String {
    format!("{property}.setter")
}

pub fn is_private(name: &str) -> bool {
    name.starts_with("__") && !name.ends_with("__")
}

pub fn private_name(class: &str, name: &str) -> String {
    format!("_{}{name}", class.trim_start_matches('_'))
}
