//! Commands and groups of commands, as click, typer and fire make them.

use super::super::Answer;
use super::signatures::{Style, TyperParameter};
use super::{
    Action, Conversion, Count, Parameter, conversion_like, conversion_named, is_set, refuse_leftovers, strings,
};
use crate::syntax::python::interpreter::{Call, Evaluated, Interpreter};
use crate::syntax::python::objects::{Content, Object};
use crate::syntax::python::source::Place;
use std::cell::RefCell;

#[derive(Default)]
struct Command(RefCell<Declarations>);

#[derive(Clone, Default)]
struct Declarations {
    function: Option<Object>,
    parameters: Vec<Parameter>,
    commands: Vec<(String, Object)>,
    takes_context: bool,
    /// It has a parameter that is not understood, or lets unknown ones pass.
    is_open: bool,
}

/// A decorator that has been given its arguments.
enum Decorator {
    Parameter(Option<Box<Parameter>>),
    /// With the group that it joins, and the name that it is given.
    Command {
        group: Option<Object>,
        name: Option<String>,
        is_open: bool,
    },
    /// Typer's, which makes the function that of the group itself.
    Callback(Object),
}

impl Interpreter<'_> {
    pub(super) fn click_call(&mut self, call: &Call) -> Answer {
        let (place, first) = (call.place, call.positional.first());
        if let Some((decorator, decorated)) = call.callee.modelled::<Decorator>().zip(first) {
            return self.apply(&decorator, decorated, place).map(Some);
        }
        if call.callee.modelled::<Command>().is_some() {
            return self.run_on_arguments(&call.callee, first.or(call.keyword("args")), place).map(Some);
        }
        let group = call.method().filter(|(group, _)| group.modelled::<Command>().is_some());
        let Some(name) = group.map(|(_, method)| method).or(call.name()) else { return Ok(None) };
        let group = group.map(|(group, _)| group.clone());
        let decorator = match (name, group, first) {
            ("click.option" | "click.argument", ..) => Decorator::Parameter(self.click_parameter(call).map(Box::new)),
            ("click.command" | "click.group", group, _) | ("command" | "group", group @ Some(_), _) => {
                let name = call.argument(0, "name").and_then(Object::as_str).map(str::to_owned);
                Decorator::Command { group, name, is_open: call.keyword("context_settings").is_some() }
            }
            ("callback", Some(group), _) => Decorator::Callback(group),
            ("add_command" | "add_typer", Some(group), Some(command)) => {
                let name = call.argument(1, "name").and_then(Object::as_str).map(str::to_owned);
                add_command(&group, name, command);
                return Ok(Some(Object::none(place)));
            }
            ("main", Some(command), _) => return self.run_on_arguments(&command, first, place).map(Some),
            ("click.pass_context" | "click.pass_obj", _, Some(decorated)) => {
                return Ok(Some(with_declarations(decorated, place, |own| own.takes_context = true)));
            }
            ("typer.Typer", ..) => return Ok(Some(Object::model(Command::default(), place))),
            ("typer.Option" | "typer.Argument", ..) => {
                return Ok(Some(Object::model(TyperParameter(call.clone()), place)));
            }
            ("typer.run" | "fire.Fire", _, Some(function)) if matches!(function.content(), Content::Function(_)) => {
                let command =
                    self.signature_command(function, if name == "typer.run" { Style::Typer } else { Style::Fire })?;
                return self.run_on_arguments(&command, None, place).map(Some);
            }
            ("click.echo" | "click.secho" | "typer.echo" | "typer.secho", ..) => return Ok(Some(Object::none(place))),
            _ => return Ok(None),
        };
        // `@click.command` needs no parentheses.
        match first.filter(|_| call.is_decorator) {
            Some(decorated) => self.apply(&decorator, decorated, place).map(Some),
            None => Ok(Some(Object::model(decorator, place))),
        }
    }

    fn apply(&mut self, decorator: &Decorator, decorated: &Object, place: Place) -> Evaluated {
        match decorator {
            Decorator::Parameter(parameter) => Ok(with_declarations(decorated, place, |own| {
                own.is_open |= parameter.is_none();
                own.parameters.splice(..0, parameter.as_deref().cloned());
            })),
            Decorator::Command { group: Some(group), name, .. } if is_typer(group) => {
                add_command(group, name.clone(), &self.signature_command(decorated, Style::Typer)?);
                Ok(decorated.clone())
            }
            Decorator::Command { group, name, is_open } => {
                let command = with_declarations(decorated, place, |own| own.is_open |= is_open);
                group.iter().for_each(|group| add_command(group, name.clone(), &command));
                Ok(command)
            }
            Decorator::Callback(group) => {
                let parameters = self.signature_parameters(decorated, Style::Typer)?;
                with_declarations(group, place, |own| {
                    own.commands.push((CALLBACK.into(), decorated.clone()));
                    own.parameters = parameters;
                });
                Ok(decorated.clone())
            }
        }
    }

    fn signature_command(&mut self, function: &Object, style: Style) -> Evaluated {
        let parameters = self.signature_parameters(function, style)?;
        Ok(with_declarations(function, function.place(), |own| {
            (own.parameters, own.is_open) = (parameters, style == Style::Fire)
        }))
    }

    /// `None` if its names are unknown.
    fn click_parameter(&mut self, call: &Call) -> Option<Parameter> {
        let (place, default) = (call.place, call.keyword("default").cloned());
        let mut own = Parameter { target: call.positional.first()?.as_str()?.into(), place, ..Default::default() };
        own.add_flags(strings(&call.positional));
        let explicit = strings(&call.positional).find(|name| !name.starts_with('-') && !own.flags.is_empty());
        own.target = explicit.map_or_else(|| own.named_target().to_lowercase().into(), Into::into);
        own.variable = call.keyword("envvar").and_then(Object::as_str).map(str::to_owned);
        own.conversion = call.keyword("type").map_or_else(|| conversion_like(default.as_ref()), click_conversion);
        own.count = match call.keyword("nargs").and_then(Object::as_int) {
            Some(count @ 2..) => Count::Exactly(count.try_into().ok()?),
            Some(-1) => Count::Any,
            _ => Count::One,
        };
        let is_required = call
            .keyword("required")
            .map_or(own.flags.is_empty() && matches!(own.count, Count::One), |_| is_set(call, "required"));
        own.is_required = default.is_none() && (is_required || call.keyword("prompt").is_some());
        let is_on = default.as_ref().and_then(Object::truth) == Some(true);
        let (action, absent) = match call.keyword("flag_value") {
            Some(value) => (Action::Switch(value.clone()), Object::none(place)),
            None if !own.negations.is_empty() => {
                (Action::Switch(Object::bool(true, place)), Object::bool(false, place))
            }
            None if is_set(call, "is_flag") => {
                (Action::Switch(Object::bool(!is_on, place)), Object::bool(false, place))
            }
            None if is_set(call, "count") => (Action::Count, Object::int(0, place)),
            None if is_set(call, "multiple") => (Action::Append, self.tuple(Vec::new(), place)),
            None if matches!(own.count, Count::Any) => (Action::Store, self.tuple(Vec::new(), place)),
            None => (Action::Store, Object::none(place)),
        };
        own.default = call.keyword("flag_value").filter(|_| is_on).cloned().or(default).or(Some(absent));
        if call.keyword("callback").is_some()
            || own.default.as_ref().is_some_and(|default| default.definition().is_some())
        {
            (own.default, own.is_required) = (None, true);
        }
        Some(Parameter { action, ..own }).filter(|_| call.spread.is_none())
    }

    fn run_on_arguments(&mut self, command: &Object, given: Option<&Object>, place: Place) -> Evaluated {
        match self.words(given, place) {
            Some(words) => self.run_command(command, &words, place)?,
            None => self.note_gap(place, "its arguments are unknown"),
        }
        Ok(Object::none(place))
    }

    fn run_command(&mut self, command: &Object, words: &[String], place: Place) -> Evaluated<()> {
        let Some(mut own) = command.modelled::<Command>().map(|command| command.0.borrow().clone()) else {
            self.note_gap(place, "its command is not among the given files");
            return Ok(());
        };
        self.spend(own.commands.len())?;
        let callback = own.commands.extract_if(.., |(name, _)| name == CALLBACK).last();
        let function = own.function.or(callback.map(|(_, function)| function));
        // Typer needs no name for an only command.
        if let (None, [(_, only)]) = (&function, own.commands.as_slice()) {
            return self.descend(|py| py.run_command(only, words, place)).map(drop);
        }
        let matched = self.matched(&own.parameters, words, !own.commands.is_empty(), place)?;
        if !own.is_open {
            refuse_leftovers(&matched, place)?;
        }
        let settings = self.settings(&own.parameters, &matched)?;
        if let Some(function) = function {
            let context = own.takes_context.then(|| self.unknown_from([], place));
            self.call(&function, context.into_iter().collect(), settings, place)?;
        }
        if !own.commands.is_empty()
            && let Some((command, words)) = self.command(&own.commands, &matched, place)?
        {
            self.descend(|py| py.run_command(&command, words, place))?;
        }
        Ok(())
    }
}

/// The name under which a typer application keeps its own function. No word of a command line is empty.
const CALLBACK: &str = "";

fn is_typer(group: &Object) -> bool {
    group.modelled::<Command>().is_some_and(|group| group.0.borrow().function.is_none())
}

/// Changes a command, which is first made if `decorated` is still a function.
fn with_declarations(decorated: &Object, place: Place, change: impl FnOnce(&mut Declarations)) -> Object {
    if let Some(command) = decorated.modelled::<Command>() {
        change(&mut command.0.borrow_mut());
        return decorated.clone();
    }
    let mut own = Declarations { function: Some(decorated.clone()), ..Default::default() };
    change(&mut own);
    Object::model(Command(RefCell::new(own)), place)
}

fn add_command(group: &Object, name: Option<String>, command: &Object) {
    let function = command.modelled::<Command>().and_then(|own| own.0.borrow().function.as_ref()?.definition());
    if let Some(name) = name.or(function.map(|function| function.name.to_lowercase().replace('_', "-"))) {
        with_declarations(group, command.place(), |own| own.commands.push((name, command.clone())));
    }
}

fn click_conversion(kind: &Object) -> Conversion {
    let origin = kind.unknown().and_then(|unknown| unknown.origin.clone());
    match kind.external_name().or(origin.as_deref()).unwrap_or_default() {
        "click.INT" | "click.IntRange" => Conversion::Int,
        "click.FLOAT" | "click.FloatRange" => Conversion::Float,
        "click.BOOL" => Conversion::Truth,
        "click.STRING" | "click.Choice" | "click.Path" => Conversion::Text,
        name => conversion_named(name).unwrap_or_else(|| Conversion::Call(kind.clone())),
    }
}

impl Parameter {
    /// Takes the flags among these names. One such as `--gpu/--no-gpu` is a pair.
    pub(super) fn add_flags<'a>(&mut self, names: impl Iterator<Item = &'a str>) {
        for name in names.filter(|name| name.trim_start().starts_with(['-', '/'])) {
            let (on, off) = name.split_once('/').unwrap_or((name, ""));
            self.flags.extend(Some(on.trim().to_owned()).filter(|flag| !flag.is_empty()));
            self.negations.extend(Some(off.trim().to_owned()).filter(|flag| !flag.is_empty()));
        }
    }
}
