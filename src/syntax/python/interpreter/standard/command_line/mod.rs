//! The libraries that turn a program's arguments into its settings. Each declares parameters in its own way, and all
//! are matched with the arguments here.

mod argparse;
mod click;
mod signatures;
mod words;

pub use argparse::note_default_set;

use super::Answer;
use super::process::as_word;
use crate::report::Value;
use crate::report::wording::Quoted;
use crate::syntax::python::interpreter::{Call, Evaluated, Interpreter, Interrupt};
use crate::syntax::python::objects::{Content, InputKind, Object};
use crate::syntax::python::source::Place;
use std::rc::Rc;
use words::{Matched, Occurrence};

#[derive(Clone, Default)]
struct Parameter {
    /// Such as `-n` and `--workers`. A positional parameter has none.
    flags: Vec<String>,
    /// The flags that turn a switch off.
    negations: Vec<String>,
    /// The variable or attribute that it sets.
    target: Rc<str>,
    action: Action,
    count: Count,
    conversion: Conversion,
    default: Option<Object>,
    is_required: bool,
    /// The only values that it takes, if there are such.
    choices: Option<Object>,
    /// The variable of the environment that stands in for it.
    variable: Option<String>,
    place: Place,
}

#[derive(Clone, Default)]
enum Action {
    #[default]
    Store,
    Append,
    /// As argparse does it, which keeps the items of the default.
    AppendToDefault,
    Count,
    /// It takes no word, and sets this.
    Switch(Object),
}

/// How many words a parameter takes.
#[derive(Clone, Default)]
enum Count {
    #[default]
    One,
    /// With what a flag sets if it has no word.
    Optional(Option<Object>),
    Exactly(usize),
    Any,
}

#[derive(Clone, Default)]
enum Conversion {
    #[default]
    Text,
    Int,
    Float,
    Truth,
    /// To whatever the word looks like.
    Guess,
    Call(Object),
}

impl Parameter {
    /// What a user knows it by.
    fn name(&self) -> &str {
        self.flags
            .iter()
            .find(|flag| flag.starts_with("--"))
            .or(self.flags.first())
            .map_or(&self.target, String::as_str)
    }

    /// The target that follows from its name.
    fn named_target(&self) -> Rc<str> {
        self.name().trim_start_matches('-').replace('-', "_").into()
    }
}

/// The exit of a program that refuses its arguments.
fn refusal(reason: String, place: Place) -> Interrupt {
    Interrupt::exit(Some(reason), place)
}

fn refuse_leftovers(matched: &Matched, place: Place) -> Evaluated<()> {
    matched
        .leftovers
        .first()
        .map_or(Ok(()), |word| Err(refusal(format!("it takes no argument {}", Quoted(word)), place)))
}

impl Interpreter<'_> {
    pub(super) fn command_line_call(&mut self, call: &Call) -> Answer {
        match self.argparse_call(call)? {
            Some(answer) => Ok(Some(answer)),
            None => self.click_call(call),
        }
    }

    /// The program's arguments, or the list that a call gives in their place.
    pub(super) fn words(&mut self, given: Option<&Object>, place: Place) -> Option<Vec<String>> {
        let Some(list) = given.filter(|list| !list.is_none()) else {
            let argv = self.argv(place);
            let words = self.words(Some(&argv), place).map(|words| words.into_iter().skip(1).collect());
            // The words that stand in for unknown ones are only among the invocation's.
            return words.or_else(|| (!self.invocation.unknown.is_empty()).then(|| self.invocation.args.clone()));
        };
        list.length().and(list.items())?.iter().map(Object::to_text).collect()
    }

    fn matched(
        &mut self,
        parameters: &[Parameter],
        words: &[String],
        has_commands: bool,
        place: Place,
    ) -> Evaluated<Matched> {
        self.spend(parameters.len().saturating_mul(words.len() + 1))?;
        words::matched(parameters, words, has_commands).map_err(|reason| refusal(reason, place))
    }

    /// What a parameter comes to, given each time that the arguments name it. That is an input of the run.
    fn parameter_value(&mut self, parameter: &Parameter, occurrences: &[Occurrence]) -> Evaluated {
        let (name, place) = (parameter.name(), parameter.place);
        let supplied = self.given(name).or_else(|| self.given(&parameter.target));
        let variable = parameter.variable.as_ref().and_then(|name| self.variable(name)?.to_text());
        let value = match (supplied, occurrences, variable) {
            (Some(Value::List(items)), ..) => self.value_of(parameter, &[Occurrence::of(items.iter().map(as_word))])?,
            (Some(value), ..) => self.value_of_word(parameter, as_word(value))?,
            (None, [], Some(word)) => self.value_of_word(parameter, word)?,
            (None, [], None) if parameter.is_required => {
                return Ok(self.missing_input(InputKind::Argument, name, place));
            }
            (None, [], None) => {
                let default = parameter.default.clone().unwrap_or_else(|| Object::none(place));
                let default = match default.as_str() {
                    Some(word)
                        if matches!(parameter.action, Action::Store)
                            && !matches!(parameter.conversion, Conversion::Guess) =>
                    {
                        self.converted_word(parameter, word)?
                    }
                    _ => default.clone(),
                };
                return Ok(self.as_input(InputKind::Argument, name, default.used_at(place, true), true));
            }
            (None, ..) => self.value_of(parameter, occurrences)?,
        };
        Ok(self.as_input(InputKind::Argument, name, value, false))
    }

    /// The value for one word that was not typed after the parameter's flag.
    fn value_of_word(&mut self, parameter: &Parameter, word: String) -> Evaluated {
        match parameter.action {
            Action::Switch(_) | Action::Count => Ok(Object::new(Content::guessed(&word), parameter.place)),
            Action::Store | Action::Append | Action::AppendToDefault => {
                self.value_of(parameter, &[Occurrence::of([word])])
            }
        }
    }

    fn value_of(&mut self, parameter: &Parameter, occurrences: &[Occurrence]) -> Evaluated {
        let (place, mut values) = (parameter.place, Vec::new());
        for Occurrence { words, is_negated } in occurrences {
            let mut converted =
                words.iter().map(|word| self.converted_word(parameter, word)).collect::<Evaluated<Vec<_>>>()?;
            for (word, value) in words.iter().zip(&converted) {
                if let Some(choices) = &parameter.choices
                    && self.contains(choices, value, place)? == Some(false)
                {
                    return Err(refusal(format!("{} cannot be {}", parameter.name(), Quoted(word)), place));
                }
            }
            values.push(match (&parameter.action, &parameter.count) {
                _ if *is_negated => Object::bool(false, place),
                (Action::Switch(value), _) => value.clone(),
                (Action::Count, _) => {
                    let start = parameter.default.as_ref().and_then(Object::as_int).unwrap_or(0);
                    Object::int(start.saturating_add(occurrences.len() as i64), place)
                }
                (_, Count::Exactly(_) | Count::Any) => self.list(converted, place),
                (_, Count::Optional(Some(bare))) if words.is_empty() => bare.clone(),
                _ => converted.pop().unwrap_or_else(|| Object::none(place)),
            });
        }
        Ok(match parameter.action {
            Action::Append => self.list(values, place),
            Action::AppendToDefault => {
                let mut all = parameter.default.as_ref().and_then(Object::items).unwrap_or_default();
                all.extend(values);
                self.list(all, place)
            }
            _ => values.pop().unwrap_or_else(|| Object::none(place)),
        })
    }

    fn converted_word(&mut self, parameter: &Parameter, word: &str) -> Evaluated {
        let place = parameter.place;
        if let Some(unknown) = self.unknown_word(word, place) {
            return Ok(unknown);
        }
        let content = match &parameter.conversion {
            Conversion::Text => Some(Content::Str(word.into())),
            Conversion::Int => Content::parse_int(word),
            Conversion::Float => Content::parse_float(word),
            Conversion::Guess => Some(Content::guessed(word)),
            Conversion::Truth => match word.to_lowercase().as_str() {
                "1" | "true" | "t" | "yes" | "y" | "on" => Some(Content::Bool(true)),
                "0" | "false" | "f" | "no" | "n" | "off" => Some(Content::Bool(false)),
                _ => None,
            },
            Conversion::Call(function) => {
                return self.invoke(Call::new(function.clone(), vec![Object::string(word, place)], place));
            }
        };
        let refuse = || refusal(format!("{} cannot be {}", parameter.name(), Quoted(word)), place);
        content.map(|content| Object::new(content, place)).ok_or_else(refuse)
    }

    /// The value of each target. Of several parameters with one target, one that is given wins, or else the first.
    fn settings(&mut self, parameters: &[Parameter], matched: &Matched) -> Evaluated<Vec<(Rc<str>, Object)>> {
        let mut settings = indexmap::IndexMap::new();
        for (parameter, occurrences) in parameters.iter().zip(&matched.occurrences) {
            if !occurrences.is_empty() || !settings.contains_key(&parameter.target) {
                settings.insert(parameter.target.clone(), self.parameter_value(parameter, occurrences)?);
            }
        }
        Ok(settings.into_iter().collect())
    }

    /// The command that the next word names, and the words after it.
    fn command<'a, T: Clone>(
        &mut self,
        commands: &[(String, T)],
        matched: &'a Matched,
        place: Place,
    ) -> Evaluated<Option<(T, &'a [String])>> {
        let Some((name, rest)) = matched.command.split_first() else {
            self.note_gap(place, "the arguments name none of its commands");
            return Ok(None);
        };
        match commands.iter().rfind(|(own, _)| own == name) {
            Some((_, command)) => Ok(Some((command.clone(), rest))),
            None => Err(refusal(format!("it has no command {}", Quoted(name)), place)),
        }
    }
}

/// The conversion that a builtin type stands for.
fn conversion_named(name: &str) -> Option<Conversion> {
    match name {
        "int" => Some(Conversion::Int),
        "float" => Some(Conversion::Float),
        "bool" => Some(Conversion::Truth),
        "str" => Some(Conversion::Text),
        _ => None,
    }
}

/// The conversion to the type that a default has.
fn conversion_like(default: Option<&Object>) -> Conversion {
    match default.map(Object::content) {
        Some(Content::Int(_)) => Conversion::Int,
        Some(Content::Float(_)) => Conversion::Float,
        Some(Content::Bool(_)) => Conversion::Truth,
        _ => Conversion::Text,
    }
}

fn is_set(call: &Call, keyword: &str) -> bool {
    call.keyword(keyword).and_then(Object::truth) == Some(true)
}

fn strings(objects: &[Object]) -> impl Iterator<Item = &str> {
    objects.iter().filter_map(Object::as_str)
}
