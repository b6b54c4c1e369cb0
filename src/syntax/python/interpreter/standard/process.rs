//! The program's environment and arguments.

use super::super::heap::SlotRole;
use super::Answer;
use crate::report::Value;
use crate::report::wording::Quoted;
use crate::syntax::python::interpreter::{Call, Evaluated, Interpreter, Interrupt};
use crate::syntax::python::objects::{InputKind, Object, Table};
use crate::syntax::python::source::Place;
use indexmap::IndexSet;
use std::rc::Rc;

pub struct Process {
    /// The variables that the program itself has set.
    environment: Rc<Table>,
    pub argv: Option<Object>,
    /// That of the file that runs as `__main__`, in which imports look first.
    pub folder: String,
    pub missing_files: IndexSet<String>,
    /// What unknown code holds on to.
    pub kept: Vec<Object>,
}

impl Process {
    pub fn new(environment: Rc<Table>) -> Self {
        Self { environment, argv: None, folder: String::new(), missing_files: IndexSet::new(), kept: Vec::new() }
    }
}

/// `os.environ`.
pub struct Environment;

/// A supplied value as it would be typed in a shell.
pub fn as_word(value: &Value) -> String {
    match value {
        Value::String(word) => word.clone(),
        other => crate::syntax::python::literal(other),
    }
}

/// What `sys.exit` raises. A status that is unknown is taken for success.
pub fn exit(status: Option<&Object>, place: Place) -> Interrupt {
    let failure = status.filter(|status| status.truth() == Some(true)).and_then(Object::to_text);
    Interrupt::exit(failure.map(|status| format!("it exits with {}", Quoted(&status))), place)
}

impl Interpreter<'_> {
    /// A variable of the environment as it is now, if it is set.
    pub fn variable(&mut self, name: &str) -> Option<Object> {
        self.variable_at(name, Place::default())
    }

    fn variable_at(&mut self, name: &str, place: Place) -> Option<Object> {
        if let Some(value) = self.process.environment.get(name) {
            return Some(value).filter(|value| !value.is_none());
        }
        let given = self.invocation.env.iter().rfind(|(own, _)| own == name).map(|(_, value)| value.clone());
        let word = self.given(name).map(as_word).or(given)?;
        Some(self.word_as_input(InputKind::Variable, name, &word, place))
    }

    /// As `variable_at`, and unknown if the program has set variables whose names are not known.
    fn variable_for_program(&mut self, name: &str, place: Place) -> Option<Object> {
        let is_open =
            self.process.environment.notes.borrow().open.is_some() && self.process.environment.get(name).is_none();
        self.variable_at(name, place).or_else(|| is_open.then(|| self.missing_input(InputKind::Variable, name, place)))
    }

    /// `load_dotenv`, whose file may set any variable that is not set.
    pub(super) fn load_unknown_variables(&mut self, call: &Call) -> Object {
        let result = self.undecided(call);
        self.note_change(&self.process.environment.clone(), result.unknown(), &result.inputs());
        result
    }

    /// True if a variable may be set whose name ends with that of a setting, in any case.
    pub(in crate::syntax::python::interpreter) fn may_have_variable_for(&self, setting: &str) -> bool {
        let (setting, own) = (setting.to_uppercase(), self.process.environment.entries());
        let mut names = self
            .invocation
            .env
            .iter()
            .map(|(name, _)| name.as_str())
            .chain(own.iter().filter_map(|(name, _)| name.as_str()));
        self.process.environment.notes.borrow().open.is_some()
            || names.any(|name| name.to_uppercase().ends_with(&setting))
    }

    fn word_as_input(&mut self, kind: InputKind, name: &str, word: &str, place: Place) -> Object {
        self.unknown_word(word, place).unwrap_or_else(|| self.as_input(kind, name, Object::string(word, place), false))
    }

    /// The value of a word that the shell only knows at run time.
    pub(super) fn unknown_word(&mut self, word: &str, place: Place) -> Option<Object> {
        let (_, variable) = self.invocation.unknown.iter().find(|(own, _)| own == word)?;
        Some(self.missing_input(InputKind::Variable, variable, place))
    }

    pub(super) fn variable_or_default(&mut self, call: &Call) -> Object {
        let Some(name) = call.argument(0, "key").and_then(Object::as_str) else { return self.undecided(call) };
        self.variable_for_program(name, call.place).unwrap_or_else(|| {
            let default = call.argument(1, "default").cloned().unwrap_or_else(|| Object::none(call.place));
            self.as_input(InputKind::Variable, name, default, true).used_at(call.place, true)
        })
    }

    pub(super) fn environment_method(&mut self, receiver: &Object, method: &str, call: &Call) -> Answer {
        if receiver.modelled::<Environment>().is_none() {
            return Ok(None);
        }
        let value = match (method, call.positional.as_slice()) {
            ("get" | "setdefault" | "pop", [key, ..]) => {
                let value = self.variable_or_default(call);
                if method != "get" {
                    self.set_standard_item(receiver, key, (method == "setdefault").then(|| value.clone()), call.place)?;
                }
                value
            }
            ("update", _) => {
                self.update_from_call(&self.process.environment.clone(), call)?;
                Object::none(call.place)
            }
            _ => self.unknown(call.place),
        };
        Ok(Some(value))
    }

    /// What `in` gives, if `whole` is the environment.
    pub(in crate::syntax::python::interpreter) fn environment_has(
        &mut self,
        whole: &Object,
        key: &Object,
        place: Place,
    ) -> Option<bool> {
        let name = whole.modelled::<Environment>().and(key.as_str())?;
        let value = self.variable_for_program(name, place);
        let is_undecided = value.as_ref().is_some_and(|value| {
            value.is_unknown() && (!value.alternatives().is_empty() || self.variable_at(name, place).is_none())
        });
        let input =
            value.clone().unwrap_or_else(|| self.as_input(InputKind::Variable, name, Object::none(place), true));
        self.inputs.note_steering(&input.inputs());
        (!is_undecided).then_some(value.is_some())
    }

    pub(in crate::syntax::python::interpreter) fn standard_item(
        &mut self,
        owner: &Object,
        key: &Object,
        place: Place,
    ) -> Evaluated {
        let Some(name) = owner.modelled::<Environment>().and(key.as_str()) else { return Ok(self.unknown(place)) };
        // A variable that the program cannot do without is set by whoever starts it.
        Ok(self.variable_at(name, place).unwrap_or_else(|| self.missing_input(InputKind::Variable, name, place)))
    }

    /// An input that is required, and was not given.
    pub(super) fn missing_input(&mut self, kind: InputKind, name: &str, place: Place) -> Object {
        let unknown = self.missing(place).assigned(name, name);
        self.as_input(kind, name, Object::from_unknown(unknown, place), false)
    }

    pub(in crate::syntax::python::interpreter) fn set_standard_item(
        &mut self,
        owner: &Object,
        key: &Object,
        value: Option<Object>,
        place: Place,
    ) -> Evaluated<()> {
        if owner.modelled::<Environment>().is_some() {
            let value = value.unwrap_or_else(|| Object::none(place));
            let environment = self.process.environment.clone();
            if key.is_unknown() {
                return self.change_dict(&environment, key, Some(value));
            }
            self.heap.write(&environment, key.clone(), Some(value), SlotRole::Attribute);
            return Ok(());
        }
        let arguments = [key.clone()].into_iter().chain(value.clone()).collect();
        match self.call_special(owner, if value.is_some() { "__setitem__" } else { "__delitem__" }, arguments, place)? {
            Some(_) => Ok(()),
            None => self.keep_forever(value),
        }
    }

    pub(super) fn argv(&mut self, place: Place) -> Object {
        if let Some(argv) = &self.process.argv {
            return argv.clone();
        }
        let mut words = vec![Object::string("main.py", place)];
        for position in 1.. {
            let name = format!("sys.argv[{position}]");
            let Some(word) = self.given(&name).map(as_word).or(self.invocation.args.get(position - 1).cloned()) else {
                break;
            };
            words.push(self.word_as_input(InputKind::Argument, &name, &word, place));
        }
        let argv = self.list(words, place);
        self.process.argv.insert(argv).clone()
    }
}
