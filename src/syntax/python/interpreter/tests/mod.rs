//! Programs are run with a small library that writes down what it is told.

mod arguments;
mod doubts;
mod language;
mod lifetimes;
mod limits;

use super::{Call, Doubt, DoubtKind, Ending, Evaluated, Interpreter, Invocation, Library, Run};
use crate::report::Value;
use crate::syntax::python::{Activity, Content, Object, Program, literal};
use std::cell::{Cell, RefCell};
use std::rc::Rc;

/// Answers `show(x)`, and `hold(name)`, whose result tells when it is dropped. `show('task')` is passing work.
#[derive(Default)]
struct Recorder(Rc<RefCell<Vec<String>>>, Cell<Activity>);

struct Held(String, Rc<RefCell<Vec<String>>>);

impl Drop for Held {
    fn drop(&mut self) {
        self.1.borrow_mut().push(format!("drop {}", self.0));
    }
}

/// An unknown value is `?` and its name.
fn shown(object: &Object) -> String {
    match (object.unknown(), object.content()) {
        (Some(unknown), _) => format!("?{}", unknown.name),
        (None, Content::Float(number)) => format!("{number:?}"),
        (None, _) => object.to_value().as_ref().map_or("object".into(), literal),
    }
}

impl Library for Recorder {
    fn call(&self, py: &mut Interpreter, call: &Call) -> Option<Evaluated> {
        let words = call.positional.iter().map(shown).collect::<Vec<_>>().join(" ");
        let mark = |doubt: &Doubt| if let DoubtKind::Loop { .. } = doubt.kind { "loop " } else { "maybe " };
        let doubts: String = py.doubts().iter().map(mark).collect();
        let Activity { lasting, passing } = self.1.get();
        let (lasts, passes) = (call.name() == Some("hold"), words == "\"task\"");
        self.1.set(Activity { lasting: lasting + usize::from(lasts), passing: passing + usize::from(passes) });
        let line = match call.name()? {
            "show" => doubts + &words,
            "hold" => return Some(Ok(Object::model(Held(words, self.0.clone()), call.place))),
            "inputs" => {
                let inputs = call.positional.first()?.inputs();
                inputs.ids().iter().filter_map(|&id| Some(py.input(id)?.name.as_str())).collect::<Vec<_>>().join(" ")
            }
            _ => return None,
        };
        self.0.borrow_mut().push(line);
        Some(Ok(Object::none(call.place)))
    }

    fn is_installed(&self, package: &str) -> bool {
        !package.ends_with("missing")
    }

    fn activity(&self) -> Activity {
        self.1.get()
    }

    fn lost(&self, object: &Object) {
        if let Some(held) = object.modelled::<Held>() {
            self.0.borrow_mut().push(format!("lost {}", held.0));
        }
    }
}

/// What was shown before the program ended, with semicolons between.
fn trace_of(program: &Program, invocation: &Invocation) -> (String, Run) {
    let (recorder, mut trace) = (Recorder::default(), String::new());
    let run = program.run_with(invocation, &recorder, |py| {
        let result = py.run_main("__main__");
        trace = recorder.0.borrow().join("; ");
        result.map(drop)
    });
    (trace, run)
}

#[track_caller]
fn assert_traces(cases: &[(&str, &str)]) {
    let wrong = cases.iter().filter_map(|(code, expected)| {
        let program = Program::new(code);
        let (trace, run) = trace_of(&program, &Invocation::default());
        let is_right =
            trace == *expected && program.syntax_errors().is_empty() && !matches!(run.ending, Ending::OutOfSteps(_));
        (!is_right).then(|| format!("{code}\n  gave {trace}\n  and not {expected}\n"))
    });
    let wrong: String = wrong.collect();
    assert!(wrong.is_empty(), "{wrong}");
}

/// `NAME=VALUE` before the arguments is in the environment, and `NAME:=VALUE` among the values.
fn invocation(words: &str) -> Invocation {
    let mut invocation = Invocation::default();
    for word in words.split_whitespace() {
        match (word.split_once(":="), word.split_once('=')) {
            (Some((name, value)), _) => invocation.values.push((name.into(), Value::String(value.into()))),
            (_, Some((name, value))) if !name.starts_with('-') => invocation.env.push((name.into(), value.into())),
            _ => invocation.args.push(word.into()),
        }
    }
    invocation
}
