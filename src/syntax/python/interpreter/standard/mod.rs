//! A model of Python's builtins, and of the parts of its standard library through which settings pass.

mod builtins;
mod command_line;
mod configs;
mod containers;
mod endless;
mod iteration;
mod modules;
mod paths;
mod process;
mod settings_files;
mod strings;

pub use builtins::is_instance;
pub use command_line::note_default_set;
pub use endless::Endless;
pub use paths::path_within;
pub use process::{Process, as_word, exit};

use super::{Call, Evaluated, Interpreter};
use crate::syntax::python::objects::{Content, Inputs, Object};

/// `None` for a call that is not modelled.
type Answer = Evaluated<Option<Object>>;

impl Interpreter<'_> {
    pub(super) fn standard_call(&mut self, call: &Call) -> Answer {
        if let Some(answer) = self.command_line_call(call)? {
            return Ok(Some(answer));
        }
        if let Some(answer) = self.settings_call(call)? {
            return Ok(Some(answer));
        }
        if let Some(answer) = self.config_call(call)? {
            return Ok(Some(answer));
        }
        if let Some(answer) = self.record_call(call)? {
            return Ok(Some(answer));
        }
        if let Some(answer) = self.path_call(call) {
            return Ok(Some(answer));
        }
        if let Some((receiver, method)) = call.method() {
            return match receiver.content() {
                Content::Str(text) => self.string_method(receiver, text, method, call).map(Some),
                Content::List(list) | Content::Tuple(list) | Content::Set(list) => {
                    self.sequence_method(receiver, list, method, call).map(Some)
                }
                Content::Dict(_) if method.contains('.') => Ok(None),
                Content::Dict(table) => self.dict_method(receiver, table, method, call).map(Some),
                Content::Modelled(_) => self.environment_method(receiver, method, call),
                // The getter of a property stands for it.
                Content::Function(getter) if matches!(method, "setter" | "deleter") => {
                    if let Some(setter) = call.positional.first().filter(|_| method == "setter") {
                        self.bind(&super::attributes::setter_of(&getter.name), setter.clone());
                    }
                    Ok(Some(receiver.clone()))
                }
                _ => self.inherited_method(receiver, method, call),
            };
        }
        let Some(name) = call.name() else { return self.call_standard_object(call) };
        if !call.callee.is_imported()
            && let Some(answer) = self.builtin(name, call)?
        {
            return Ok(Some(answer));
        }
        self.module_function(name, call)
    }

    /// The result of a call that is not worked out, since an argument is unknown or of a kind that is not modelled.
    fn undecided(&mut self, call: &Call) -> Object {
        let operands =
            call.method().map(|(receiver, _)| receiver).into_iter().chain(call.arguments()).chain(&call.spread);
        self.unknown_from(operands, call.place)
    }

    /// The result of a call if it is known, resting on what its arguments rest on.
    fn computed(&mut self, content: Option<Content>, call: &Call) -> Object {
        match content.filter(|_| call.spread.is_none()) {
            Some(content) => Object::new(content, call.place).resting_on(&inputs_of(call)),
            None => self.undecided(call),
        }
    }
}

fn inputs_of(call: &Call) -> Inputs {
    let own = call.method().map(|(receiver, _)| receiver.inputs()).unwrap_or_default();
    call.arguments().fold(own, |inputs, argument| inputs.union(&argument.inputs()))
}
