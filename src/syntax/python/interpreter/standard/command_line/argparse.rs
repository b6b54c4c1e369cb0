//! The parsers of argparse.

use super::super::Answer;
use super::{Action, Conversion, Count, Parameter, conversion_named, is_set, refusal, refuse_leftovers, strings};
use crate::syntax::python::interpreter::{Call, Evaluated, Interpreter};
use crate::syntax::python::objects::{Content, Object};
use crate::syntax::python::source::Place;
use std::cell::RefCell;
use std::rc::Rc;

type Settings = Vec<(Rc<str>, Object)>;

/// An `ArgumentParser`, which also stands for its groups and its actions.
#[derive(Default)]
struct Parser(RefCell<Declarations>);

#[derive(Clone, Default)]
struct Declarations {
    parameters: Vec<Parameter>,
    defaults: Settings,
    /// Each with its own parser.
    commands: Vec<(String, Object)>,
    command_target: Option<Rc<str>>,
    /// Code that was not given may have added parameters.
    is_open: bool,
    /// How many doubts there were when it was made. A change under more may not happen.
    doubts: usize,
    /// Any default may have been replaced.
    has_unknown_defaults: bool,
    /// The names of the arguments whose action is the program's own, and so may set any other.
    with_own_action: Vec<String>,
}

impl Declarations {
    fn may_run_own_action(&self, word: &str) -> bool {
        let typed = word.split_once('=').map_or(word, |(flag, _)| flag);
        // A flag may be cut short, or joined to its value.
        let is_meant = |name: &String| !name.starts_with('-') || name.starts_with(typed) || typed.starts_with(name);
        self.with_own_action.iter().any(is_meant)
    }
}

impl Interpreter<'_> {
    pub(super) fn argparse_call(&mut self, call: &Call) -> Answer {
        if call.name().is_some_and(|name| name.ends_with("ArgumentParser") && !name.ends_with("HfArgumentParser")) {
            return self.new_parser(call).map(Some);
        }
        let Some((own, method, parser)) =
            call.method().and_then(|(own, method)| Some((own, method, own.modelled::<Parser>()?)))
        else {
            return Ok(shared_parser(call));
        };
        let place = call.place;
        match method {
            "add_argument" => {
                let Some(mut parameter) = self.argument(call) else {
                    let declared = &mut *parser.0.borrow_mut();
                    declared.is_open = true;
                    if call.keyword("action").is_some_and(|action| action.as_str().is_none()) {
                        declared.with_own_action.extend(strings(&call.positional).map(str::to_owned));
                    }
                    return Ok(Some(Object::none(place)));
                };
                self.spend_on_items(parser.0.borrow().parameters.len() / 8)?;
                let declared = &mut *parser.0.borrow_mut();
                if call.keyword("default").is_none() {
                    let default = declared.defaults.iter().rfind(|(target, _)| *target == parameter.target);
                    parameter.default = default.map(|(_, value)| value.clone()).or(parameter.default);
                }
                // A flag is declared twice to replace it, or in two arms of a condition.
                for earlier in
                    declared.parameters.extract_if(.., |own| !own.flags.is_empty() && own.flags == parameter.flags)
                {
                    parameter.default = self.new_default(declared.doubts, earlier.default, parameter.default, place);
                }
                declared.parameters.push(parameter);
                return Ok(Some(own.clone()));
            }
            "set_defaults" => {
                self.spend(call.keywords.len().saturating_mul(1 + parser.0.borrow().parameters.len() / 8))?;
                let declared = &mut *parser.0.borrow_mut();
                declared.has_unknown_defaults |= call.spread.is_some();
                for (target, value) in &call.keywords {
                    for own in declared.parameters.iter_mut().filter(|own| own.target == *target) {
                        own.default = self.new_default(declared.doubts, own.default.take(), Some(value.clone()), place);
                    }
                    let old = declared.defaults.extract_if(.., |(own, _)| own == target).last().map(|(_, old)| old);
                    let new =
                        self.new_default(declared.doubts, old.or(Some(value.clone())), Some(value.clone()), place);
                    declared.defaults.extend(new.map(|new| (target.clone(), new)));
                }
            }
            "add_argument_group" | "add_mutually_exclusive_group" => return Ok(Some(own.clone())),
            "add_subparsers" => {
                parser.0.borrow_mut().command_target = call.keyword("dest").and_then(Object::as_str).map(Rc::from);
                return Ok(Some(own.clone()));
            }
            "add_parser" => {
                let command = self.new_parser(call)?;
                let aliases = call.keyword("aliases").and_then(Object::items).unwrap_or_default();
                let names = strings(&call.positional).chain(strings(&aliases));
                parser.0.borrow_mut().commands.extend(names.map(|name| (name.to_owned(), command.clone())));
                return Ok(Some(command));
            }
            "parse_args" | "parse_known_args" | "parse_intermixed_args" => {
                return self.parse_args(&parser, method == "parse_known_args", call).map(Some);
            }
            "error" => return Err(refusal("it refuses its arguments".into(), place)),
            _ => return Ok(Some(self.unknown(place))),
        }
        Ok(Some(Object::none(place)))
    }

    /// A parser's changes are not taken back with a branch, so a default that is replaced in one may be either.
    fn new_default(&self, doubts: usize, old: Option<Object>, new: Option<Object>, place: Place) -> Option<Object> {
        let Some(doubt) = self.doubts().get(doubts) else { return new };
        let values = [old, new].map(|value| value.unwrap_or_else(|| Object::none(place)));
        Some(self.one_of(values, &doubt.cause, place))
    }

    fn new_parser(&mut self, call: &Call) -> Evaluated {
        let is_foreign = call.name().is_some_and(|name| !name.starts_with("argparse.") && name != "ArgumentParser");
        let mut declared = Declarations {
            is_open: is_foreign || call.keyword("fromfile_prefix_chars").is_some(),
            doubts: self.doubts().len(),
            has_unknown_defaults: call.keyword("argument_default").is_some(),
            ..Default::default()
        };
        for parent in call.keyword("parents").and_then(Object::items).unwrap_or_default() {
            let inherited = parent.modelled::<Parser>().map(|parent| parent.0.borrow().clone());
            declared.is_open |= inherited.as_ref().is_none_or(|inherited| inherited.is_open);
            let Declarations { parameters, defaults, .. } = inherited.unwrap_or_default();
            self.spend(4 * (parameters.len() + defaults.len()))?;
            declared.parameters.extend(parameters);
            declared.defaults.extend(defaults);
        }
        Ok(Object::model(Parser(RefCell::new(declared)), call.place))
    }

    /// `None` if its names are unknown.
    fn argument(&mut self, call: &Call) -> Option<Parameter> {
        let (place, first) = (call.place, call.positional.first()?.as_str()?);
        let flags = strings(&call.positional).filter(|name| name.starts_with('-')).map(str::to_owned).collect();
        let mut own = Parameter {
            flags,
            target: first.into(),
            place,
            default: call.keyword("default").cloned(),
            choices: call.keyword("choices").cloned(),
            ..Default::default()
        };
        own.target = call.keyword("dest").and_then(Object::as_str).map_or_else(|| own.named_target(), Rc::from);
        own.count = match call.keyword("nargs").map(|count| (count.as_str(), count.as_int())) {
            None => Count::One,
            Some((Some("?"), _)) => Count::Optional(call.keyword("const").cloned()),
            Some((_, Some(count))) => Count::Exactly(count.try_into().ok()?),
            Some(_) => Count::Any,
        };
        let needs_word = matches!(own.count, Count::One | Count::Exactly(_))
            || call.keyword("nargs").and_then(Object::as_str) == Some("+");
        own.is_required = is_set(call, "required") || (own.flags.is_empty() && needs_word);
        if own.flags.is_empty() && matches!(own.count, Count::Any) {
            own.default = own.default.or_else(|| Some(self.list(Vec::new(), place)));
        }
        own.conversion = call.keyword("type").map_or(Conversion::Text, |function| {
            // `bool` takes any word but the empty one for true.
            let builtin = function.external_name().filter(|name| *name != "bool").and_then(conversion_named);
            builtin.unwrap_or_else(|| Conversion::Call(function.clone()))
        });
        let action = call.keyword("action");
        own.action = match action.map_or(Some("store"), |action| action.as_str().or(action.external_name()))? {
            "store" => Action::Store,
            "append" => Action::AppendToDefault,
            "count" => Action::Count,
            "store_const" | "help" | "version" => {
                Action::Switch(call.keyword("const").cloned().unwrap_or_else(|| Object::none(place)))
            }
            name @ ("store_true" | "store_false") => {
                own.default = own.default.or(Some(Object::bool(name == "store_false", place)));
                Action::Switch(Object::bool(name == "store_true", place))
            }
            "argparse.BooleanOptionalAction" => {
                own.negations = own
                    .flags
                    .iter()
                    .map(|flag| flag.replacen("--", "--no-", 1))
                    .filter(|flag| flag.starts_with("--"))
                    .collect();
                Action::Switch(Object::bool(true, place))
            }
            _ => return None,
        };
        Some(own).filter(|_| call.spread.is_none())
    }

    fn parse_args(&mut self, parser: &Parser, keeps_leftovers: bool, call: &Call) -> Evaluated {
        let place = call.place;
        let given = call.argument(1, "namespace").filter(|namespace| !namespace.is_none());
        let is_followed = |words: &Vec<String>| !words.iter().any(|word| parser.0.borrow().may_run_own_action(word));
        let Some(words) = self.words(call.argument(0, "args"), place).filter(is_followed) else {
            let anything = self.unknown(place);
            return given.map_or(Ok(()), |given| self.forget(given, &anything, 0)).map(|()| anything);
        };
        let (settings, leftovers) = self.parse(parser, &words, keeps_leftovers, place)?;
        let namespace = given.cloned().unwrap_or_else(|| self.namespace(Vec::new(), place));
        for (name, value) in settings {
            // A default gives way to an attribute that the namespace has.
            let is_typed = value.inputs().ids().iter().filter_map(|&id| self.input(id)).any(|input| !input.is_default);
            if given.is_none() || is_typed || self.own_attribute(&namespace, &name, place)?.is_none() {
                self.store_attribute(&namespace, &name, Some(value))?;
            }
        }
        if let (Content::Instance(own), true) = (namespace.content(), parser.0.borrow().is_open) {
            self.add_unknown_entries(&own.attributes, &Rc::new(self.missing(place)));
        }
        let leftovers = self.list(leftovers.iter().map(|word| Object::string(word, place)).collect(), place);
        Ok(if keeps_leftovers { self.tuple(vec![namespace, leftovers], place) } else { namespace })
    }

    fn parse(
        &mut self,
        parser: &Parser,
        words: &[String],
        keeps_leftovers: bool,
        place: Place,
    ) -> Evaluated<(Settings, Vec<String>)> {
        let Declarations { mut parameters, defaults, commands, command_target, is_open, has_unknown_defaults, .. } =
            parser.0.borrow().clone();
        self.spend(parameters.len() + defaults.len() + commands.len())?;
        if has_unknown_defaults {
            parameters.iter_mut().for_each(|parameter| parameter.is_required = true);
        }
        let matched = self.matched(&parameters, words, !commands.is_empty(), place)?;
        let (mut settings, mut leftovers) = (defaults, matched.leftovers.clone());
        if is_open {
            settings.extend(guessed_settings(&leftovers, place));
        } else if !keeps_leftovers {
            refuse_leftovers(&matched, place)?;
        }
        settings.extend(self.settings(&parameters, &matched)?);
        let name = matched.command.first().map_or(Object::none(place), |name| Object::string(name, place));
        settings.extend(command_target.map(|target| (target, name)));
        if !commands.is_empty()
            && let Some((command, words)) = self.command(&commands, &matched, place)?
            && let Some(command) = command.modelled::<Parser>()
            && let Some((own, rest)) = self.descend(|py| py.parse(&command, words, keeps_leftovers, place))?
        {
            settings.extend(own);
            leftovers.extend(rest);
        }
        Ok((settings, leftovers))
    }
}

/// Notes that the default of an action is set, if that is what an object is.
pub fn note_default_set(action: &Object) {
    if let Some(parser) = action.modelled::<Parser>() {
        parser.0.borrow_mut().has_unknown_defaults = true;
    }
}

/// Notes that a parser is given to unknown code. It is the result too, if that code only adds arguments.
fn shared_parser(call: &Call) -> Option<Object> {
    let (own, parser) = call.arguments().find_map(|argument| Some((argument, argument.modelled::<Parser>()?)))?;
    parser.0.borrow_mut().is_open = true;
    call.name().filter(|name| name.ends_with("add_cli_args") || name.ends_with("make_arg_parser")).map(|_| own.clone())
}

/// What flags that nobody is known to have declared most likely set.
fn guessed_settings(words: &[String], place: Place) -> Settings {
    let setting = |(index, word): (usize, &String)| {
        let flag = word.strip_prefix("--")?;
        let next = words.get(index + 1).map(String::as_str).filter(|next| !next.starts_with("--"));
        let (name, value) = flag.split_once('=').unwrap_or((flag, next.unwrap_or("True")));
        Some((name.replace('-', "_").into(), Object::new(Content::guessed(value), place)))
    };
    words.iter().enumerate().filter_map(setting).collect()
}
