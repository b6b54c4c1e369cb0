//! Classes whose constructors are made of their fields: dataclasses, and those of pydantic and attrs.

use super::{Call, Evaluated, Interpreter};
use crate::syntax::python::objects::{Annotated, Class, Content, Object};
use crate::syntax::python::source::Place;
use indexmap::IndexMap;
use std::rc::Rc;

type Answer = Evaluated<Option<Object>>;

/// What `dataclasses.field` and pydantic's `Field` give.
struct Field {
    default: Option<Object>,
    /// The call that declares it.
    call: Call,
}

/// A method under one of pydantic's decorators, or until it has one, the decorator.
struct Validator {
    declaration: Call,
    method: Option<Object>,
}

impl Class {
    /// With those of its bases.
    fn all_fields(&self) -> Vec<&Annotated> {
        let records = self.lineage().rev().filter(|class| class.is_record.get());
        let is_field = |own: &&Annotated| !own.annotation.contains("ClassVar") && !own.annotation.ends_with("KW_ONLY");
        let fields: IndexMap<_, _> =
            records.flat_map(|class| &class.fields).filter(is_field).map(|own| (&own.name, own)).collect();
        fields.into_values().collect()
    }

    /// What the declaration of a field has under a keyword.
    fn field_option(&self, name: &str, keyword: &str) -> Option<Object> {
        self.find(name)?.modelled::<Field>()?.call.keyword(keyword).cloned()
    }

    fn is_parameter(&self, name: &str) -> bool {
        self.field_option(name, "init").and_then(|init| init.truth()) != Some(false)
    }

    fn is_pydantic(&self) -> bool {
        self.extends(&["BaseModel", "BaseSettings"])
    }
}

fn class_of(object: &Object) -> Option<&Rc<Class>> {
    match object.content() {
        Content::Class(class) => Some(class),
        Content::Instance(instance) => Some(&instance.class),
        _ => None,
    }
}

impl Interpreter<'_> {
    pub(super) fn record_call(&mut self, call: &Call) -> Answer {
        let (place, first) = (call.place, call.positional.first());
        if let Some(validator) = call.callee.modelled::<Validator>().filter(|own| own.method.is_none()) {
            return Ok(Some(Object::model(
                Validator { declaration: validator.declaration.clone(), method: first.cloned() },
                place,
            )));
        }
        let record = first.and_then(class_of).filter(|class| class.has_fields());
        Ok(Some(match (call.name().unwrap_or_default(), first) {
            ("dataclasses.dataclass" | "pydantic.dataclasses.dataclass" | "attrs.define" | "dataclass", _) => {
                let Some(class) = first else {
                    return Ok(Some(Object::partial(Call::new(call.callee.clone(), Vec::new(), place))));
                };
                class_of(class).iter().for_each(|class| class.is_record.set(true));
                class.clone()
            }
            ("dataclasses.field" | "pydantic.Field" | "attrs.field", _) => {
                let name = format!("{}{}", self.frame.scope.prefix, self.assigned_name());
                let default = call.argument(0, "default").map(|default| self.constant(&name, default.clone(), 0));
                Object::model(Field { default, call: call.clone() }, place)
            }
            (
                "pydantic.field_validator"
                | "pydantic.model_validator"
                | "pydantic.validator"
                | "pydantic.root_validator",
                _,
            ) => Object::model(
                Validator { declaration: call.clone(), method: first.filter(|_| call.is_decorator).cloned() },
                place,
            ),
            ("dataclasses.is_dataclass", Some(object)) if !object.is_unknown() => {
                Object::bool(record.is_some_and(|class| !class.is_pydantic()), place)
            }
            ("dataclasses.fields", _) if let Some(class) = record => {
                let fields = class.all_fields();
                self.spend(4 * fields.len())?;
                let field =
                    |own: &Annotated| self.namespace(vec![("name".into(), Object::string(&own.name, place))], place);
                let fields = fields.into_iter().filter(|own| !own.annotation.contains("InitVar")).map(field).collect();
                self.tuple(fields, place)
            }
            ("dataclasses.asdict", Some(record)) => return self.as_dict(record, place),
            ("dataclasses.replace", Some(old)) if let Some(class) = record => {
                let is_kept =
                    |name: &Rc<str>| class.is_parameter(name) && call.keyword(name).is_none() && call.spread.is_none();
                let kept = class.all_fields().into_iter().map(|own| own.name.clone()).filter(is_kept);
                let kept = kept.filter_map(|name| Some((name.clone(), old.get(&name)?.used_elsewhere())));
                let keywords = kept.chain(call.keywords.clone()).collect();
                self.instantiate(class, Call { positional: Vec::new(), keywords, ..call.clone() })?
            }
            _ => return Ok(None),
        }))
    }

    /// The name that the statement at hand starts with.
    fn assigned_name(&self) -> &str {
        let statement = self.program.written(self.last_place);
        statement.split(|letter: char| !letter.is_alphanumeric() && letter != '_').next().unwrap_or_default()
    }

    /// Runs the constructor that `class` has been given.
    pub(super) fn construct_record(&mut self, class: &Class, instance: &Object, call: &Call) -> Evaluated<()> {
        let (fields, mut positional, mut extra) = (class.all_fields(), call.positional.iter(), Vec::new());
        self.spend_on_items(fields.len().saturating_mul(call.keywords.len() + 8))?;
        let has_other_sources = class.extends(&["BaseSettings"]) && self.has_other_sources(class, call)?;
        for field @ Annotated { name, annotation } in fields {
            let has_position = class.is_parameter(name) && class.field_option(name, "kw_only").is_none();
            let alias = class.field_option(name, "alias");
            let given = if has_position { positional.next() } else { None };
            let given = given.or_else(|| call.keyword(name)).or_else(|| call.keyword(alias.as_ref()?.as_str()?));
            let value = match given {
                Some(given) if class.is_pydantic() => self.validated(class, field, given, call.place)?,
                Some(given) => given.clone(),
                None if call.spread.is_some() => self.unknown_from(&call.spread, call.place),
                None if has_other_sources => self.unknown(call.place),
                None => self.default_of(class, name, call.place)?,
            };
            match annotation.contains("InitVar") {
                true => extra.push(value),
                false => self.set_attribute(instance, name, Some(value))?,
            }
        }
        for hook in ["__post_init__", "__attrs_post_init__", "model_post_init"] {
            self.call_special(instance, hook, extra.clone(), call.place)?;
        }
        for validator in self
            .validators(class)?
            .iter()
            .filter(|own| own.declaration.positional.iter().all(|it| it.as_str().is_none()))
        {
            match validator
                .method
                .as_ref()
                .filter(|_| validator.declaration.keyword("mode").and_then(Object::as_str) == Some("after"))
            {
                Some(method) => drop(self.call(method, vec![instance.clone()], Vec::new(), call.place)?),
                None => self.forget(instance, &self.not_followed(validator.declaration.place), 0)?,
            }
        }
        Ok(())
    }

    /// Whether pydantic's settings may come from more than the environment. That can be declared in several ways, so
    /// any mention from the class onward counts.
    fn has_other_sources(&mut self, class: &Class, call: &Call) -> Evaluated<bool> {
        const SOURCES: [&str; 4] = ["env_file", "secrets_dir", "cli_parse_args", "settings_customise_sources"];
        let program = self.program;
        let mut texts = class.lineage().map(|own| program.after(own.place)).chain([program.written(call.place)]);
        self.spend_on_items(program.after(class.place).len() / 64)?;
        Ok(texts.any(|text| SOURCES.iter().any(|source| text.contains(source))))
    }

    fn default_of(&mut self, class: &Class, name: &str, place: Place) -> Evaluated {
        if class.extends(&["BaseSettings"]) && self.may_have_variable_for(name) {
            return Ok(self.unknown(place));
        }
        match (
            class.field_option(name, "default_factory").or_else(|| class.field_option(name, "factory")),
            class.find(name),
        ) {
            (Some(factory), _) => self.invoke(Call::new(factory, Vec::new(), place)),
            (None, Some(default)) if class.is_pydantic() && default.modelled::<Field>().is_none() => {
                self.copy(&default, true, place)
            }
            (None, Some(default)) => Ok(self.field_default(&default).unwrap_or(default)),
            (None, None) => Ok(self.unknown_from([], place)),
        }
    }

    fn validators(&mut self, class: &Class) -> Evaluated<Vec<Rc<Validator>>> {
        let attributes: Vec<_> =
            class.lineage().filter(|own| own.is_pydantic()).flat_map(|own| own.attributes.entries()).collect();
        self.spend_on_items(attributes.len())?;
        Ok(attributes.iter().filter_map(|(_, value)| value.modelled()).collect())
    }

    /// What pydantic makes of the value that a field is given.
    fn validated(&mut self, class: &Class, field: &Annotated, given: &Object, place: Place) -> Evaluated {
        let kind = ["int", "float", "bool"]
            .into_iter()
            .find(|kind| field.annotation.split(|it: char| !it.is_alphanumeric()).any(|word| word == *kind));
        let mut value = match (kind, given.content()) {
            (Some("bool"), Content::Str(_)) => self.unknown_from([given], place),
            (Some(kind), Content::Str(_) | Content::Float(_)) if *field.annotation == *kind => {
                self.invoke(Call::new(self.external(kind, false, place), vec![given.clone()], place))?
            }
            (Some(_), Content::Str(_)) => self.unknown_from([given], place),
            _ => given.clone(),
        };
        for validator in self.validators(class)? {
            let is_named = validator
                .declaration
                .positional
                .iter()
                .filter_map(Object::as_str)
                .any(|name| name == "*" || *name == *field.name);
            if let Some(method) = validator.method.as_ref().filter(|_| is_named) {
                value = self.call(method, vec![self.not_followed(place), value], Vec::new(), place)?;
            }
        }
        Ok(value)
    }

    /// What an attribute of a class is, if it declares a field.
    pub(super) fn field_default(&self, attribute: &Object) -> Option<Object> {
        let field = attribute.modelled::<Field>()?;
        Some(field.default.clone().unwrap_or_else(|| self.unknown_from([], attribute.place())))
    }

    /// The fields of a record as a dict, and likewise those of the records among them.
    pub(super) fn as_dict(&mut self, record: &Object, place: Place) -> Answer {
        let Some(class) = class_of(record).filter(|class| class.has_fields() && record.class().is_some()) else {
            return Ok(None);
        };
        let mut entries = Vec::new();
        for Annotated { name, .. } in class.all_fields() {
            let Some(value) = record.get(name) else { continue };
            let value = match self.descend(|py| py.as_dict(&value, place))?.flatten() {
                Some(dict) => dict,
                None => self.copy(&value, false, place)?.used_at(place, true),
            };
            entries.push((Object::string(name, place), value));
        }
        Ok(Some(self.dict(entries, place)))
    }
}
