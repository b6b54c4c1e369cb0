//! A model of Ray that only writes down each request, and remembers what `.options` overrides.

use super::Found;
use super::evaluations::agreed;
use super::names::{OF_PARTS, Written};
use crate::ray::read::calls::{self, Callee};
use crate::syntax::python::{
    Call, Doubt, DoubtKind, Evaluated, Exporter, FileId, Interpreter, Library, Object, Place, Program, Reason,
    SyntaxError, Unknown,
};
use crate::syntax::tree::{Data, Item};
use crate::tape::Span;
use std::cell::RefCell;
use std::collections::BTreeMap;

/// A chain of `.options` that is longer forgets its middle.
const MOST_LAYERS: usize = 16;

pub struct Recorder<'p> {
    program: &'p Program,
    state: RefCell<State>,
}

#[derive(Default)]
struct State {
    /// By where the name of the function ends, which orders the calls of a chain too.
    requests: BTreeMap<u32, Request>,
    /// The groups of one stretch exist at once. One ends where a group may be removed, and a doubt has its own.
    stretch: usize,
    outer_stretches: Vec<usize>,
    stretches: usize,
    removals: usize,
    sets: BTreeMap<(usize, usize), usize>,
}

struct Request {
    found: Found,
    is_reached: bool,
    listing: Listing,
}

#[derive(Clone, Copy, PartialEq)]
enum Listing {
    Always,
    /// A bare `@ray.remote` says little, so it counts only where there is nothing else.
    IfAlone,
    /// A deployment that is given `.options` runs with those, unless it is also bound as it is.
    Overridden,
    Bound,
}

/// A remote function or class, or a deployment, or a decorator that will make one.
#[derive(Clone)]
struct Configured {
    callee: Callee,
    /// The arguments of its decorator, and then of each `.options`.
    layers: Vec<Item>,
    is_actor: Option<bool>,
    /// The request that made it, if that is in the main file.
    request: Option<u32>,
    is_decorator: bool,
}

/// A group, a scheduling strategy or another part of a request, with its arguments.
struct Part(FileId, Item);

/// A part that was made in another file cannot be shown.
pub fn describe(object: &Object) -> Option<Item> {
    object.modelled::<Part>().filter(|part| part.0 == FileId::MAIN).map(|part| part.1.clone())
}

impl Library for Recorder<'_> {
    fn call(&self, py: &mut Interpreter, call: &Call) -> Option<Evaluated> {
        let written = Written { call, program: self.program };
        if let Some(decorator) = call.callee.modelled::<Configured>().filter(|own| own.is_decorator) {
            return Some(Ok(self.decorate(&decorator, call.positional.first(), call.place)));
        }
        if let Some(callee) = written.callee() {
            return Some(self.request(py, written, callee));
        }
        if let Some((receiver, method)) = call.method()
            && let Some(configured) = receiver.modelled::<Configured>()
        {
            return self.method(py, &configured, method, written);
        }
        if written.is_options() {
            let (callee, is_actor) = written.unknown_options()?;
            return Some(self.configure(py, call, Configured::new(callee, is_actor)));
        }
        let (_, name) = written.ray_name()?;
        if matches!(name, "remove_placement_group" | "shutdown") {
            self.state.borrow_mut().removals += 1;
        }
        let name = OF_PARTS.into_iter().find(|&part| part == name)?;
        Some(
            self.arguments(py, call, name)
                .map(|(arguments, _)| Object::model(Part(call.place.file, arguments), call.place)),
        )
    }

    fn models(&self, package: &str) -> bool {
        matches!(package, "ray" | "vllm")
    }

    /// Code that is given a group may remove it.
    fn handed_over(&self, _py: &mut Interpreter, call: &Call) {
        if call.arguments().any(|argument| argument.modelled::<Part>().is_some())
            && call.name().is_none_or(|name| !name.starts_with("ray."))
        {
            self.state.borrow_mut().removals += 1;
        }
    }

    fn enter(&self, _doubt: &Doubt) {
        let state = &mut *self.state.borrow_mut();
        state.stretches += 1;
        state.outer_stretches.push(std::mem::replace(&mut state.stretch, state.stretches));
    }

    fn leave(&self, _doubt: &Doubt) {
        let state = &mut *self.state.borrow_mut();
        state.stretch = state.outer_stretches.pop().unwrap_or_default();
    }
}

impl Configured {
    fn new(callee: Callee, is_actor: Option<bool>) -> Self {
        Self { callee, layers: Vec::new(), is_actor, request: None, is_decorator: false }
    }
}

impl<'p> Recorder<'p> {
    pub fn new(program: &'p Program) -> Self {
        Self { program, state: RefCell::default() }
    }

    pub fn into_calls(self) -> Vec<Found> {
        let requests = self.state.into_inner().requests;
        let is_listed = |request: &Request| matches!(request.listing, Listing::Always | Listing::Bound);
        let (listed, others): (Vec<_>, Vec<_>) = requests.into_values().partition(is_listed);
        let bare = others.into_iter().filter(|request| request.listing == Listing::IfAlone);
        if listed.is_empty() {
            bare.map(|request| request.found).collect()
        } else {
            listed.into_iter().map(|request| request.found).collect()
        }
    }

    fn request(&self, py: &mut Interpreter, written: Written, callee: Callee) -> Evaluated {
        let Written { call, .. } = written;
        if !matches!(callee, Callee::Remote | Callee::Deployment) {
            let (arguments, _) = self.record(
                py,
                call,
                &Configured::new(callee, None),
                if callee == Callee::Group { "placement_group" } else { "" },
            )?;
            let result = if callee == Callee::Group {
                Object::model(Part(call.place.file, arguments), call.place)
            } else {
                py.unknown(call.place)
            };
            return Ok(result);
        }
        // It takes either options, or what it decorates.
        let own = Configured {
            is_decorator: true,
            ..Configured::new(callee, written.seems_actor("").filter(|_| callee == Callee::Remote))
        };
        let options = Call { positional: Vec::new(), ..call.clone() };
        let is_bare = callee == Callee::Remote && call.keywords.is_empty() && call.spread.is_none();
        let decorator = if is_bare && !call.is_decorator && !call.positional.is_empty() {
            Object::model(own, call.place)
        } else {
            self.configure(py, &options, own)?
        };
        let Some(configured) = decorator.modelled::<Configured>().filter(|_| !call.positional.is_empty()) else {
            return Ok(decorator);
        };
        if is_bare {
            self.change(&configured, |request| request.listing = Listing::IfAlone);
        }
        Ok(self.decorate(&configured, call.positional.first(), call.place))
    }

    fn decorate(&self, decorator: &Configured, subject: Option<&Object>, place: Place) -> Object {
        let by_name = |subject: &Object| {
            let name = self.program.written(subject.place()).rsplit('.').next()?;
            name.trim_start_matches('_').starts_with(|first: char| first.is_ascii_uppercase()).then_some(true)
        };
        let told =
            subject.and_then(|subject| subject.definition().map(|own| own.is_class).or_else(|| by_name(subject)));
        let is_actor = told.or(decorator.is_actor).filter(|_| decorator.callee == Callee::Remote);
        self.change(decorator, |request| {
            if let Ok(call) = &mut request.found.call {
                call.is_actor = is_actor;
            }
        });
        Object::model(Configured { is_actor, is_decorator: false, ..decorator.clone() }, place)
    }

    fn method(&self, py: &mut Interpreter, own: &Configured, method: &str, written: Written) -> Option<Evaluated> {
        let is_deployment = own.callee == Callee::Deployment;
        match method {
            "options" if is_deployment || written.call.positional.is_empty() => {
                self.change(own, |request| {
                    if is_deployment && request.listing == Listing::Always {
                        request.listing = Listing::Overridden;
                    }
                });
                let callee = if is_deployment { Callee::Deployment } else { Callee::Options };
                Some(self.configure(py, written.call, Configured { callee, is_decorator: false, ..own.clone() }))
            }
            "bind" if is_deployment => {
                self.change(own, |request| request.listing = Listing::Bound);
                None
            }
            _ => None,
        }
    }

    /// Records a call whose arguments are one more layer of options.
    fn configure(&self, py: &mut Interpreter, call: &Call, mut own: Configured) -> Evaluated {
        let arguments;
        (arguments, own.request) = self.record(py, call, &own, "")?;
        if own.layers.len() >= MOST_LAYERS {
            own.layers = vec![Data::Unknown("a long chain of options".into()).derived(call.place.span)];
        }
        // What another file says has no place in this one.
        own.layers.push(if call.place.file == FileId::MAIN { arguments } else { unplaced(&arguments) });
        Ok(Object::model(own, call.place))
    }

    fn change(&self, configured: &Configured, change: impl FnOnce(&mut Request)) {
        let requests = &mut self.state.borrow_mut().requests;
        if let Some(request) = configured.request.and_then(|key| requests.get_mut(&key)) {
            change(request);
        }
    }

    /// The arguments of a call, and what Python would refuse in them.
    fn arguments(
        &self,
        py: &mut Interpreter,
        call: &Call,
        name: &'static str,
    ) -> Evaluated<(Item, Option<SyntaxError>)> {
        let mut exporter = Exporter::for_editing(self.program, call.place.file).describing(&describe);
        let arguments = call.export(name, &mut exporter);
        py.spend(exporter.steps() + size(&arguments) / 8)?;
        Ok((arguments, exporter.refused))
    }

    /// Writes down a request, and gives its arguments and its key.
    fn record(
        &self,
        py: &mut Interpreter,
        call: &Call,
        own: &Configured,
        name: &'static str,
    ) -> Evaluated<(Item, Option<u32>)> {
        let (arguments, refused) = self.arguments(py, call, name)?;
        let Place { file: FileId::MAIN, span } = call.place else { return Ok((arguments, None)) };
        let new = calls::Call {
            callee: own.callee,
            arguments: arguments.clone(),
            inherited: own.layers.clone(),
            is_actor: own.is_actor,
        };
        let is_reached = py.doubts().iter().all(|doubt| doubt.kind != DoubtKind::Unreached);
        let state = &mut *self.state.borrow_mut();
        let sets = state.sets.len();
        let together =
            (own.callee == Callee::Group).then(|| *state.sets.entry((state.stretch, state.removals)).or_insert(sets));
        let found = Found { span, callee: own.callee, call: refused.map_or(Ok(new), Err), together };
        let key = call.callee.place().span.end;
        match state.requests.get_mut(&key) {
            Some(earlier) if earlier.is_reached == is_reached => self.combine(&mut earlier.found, found),
            Some(earlier) if earlier.is_reached => {}
            _ => drop(state.requests.insert(key, Request { found, is_reached, listing: Listing::Always })),
        }
        Ok((arguments, Some(key)))
    }

    fn combine(&self, earlier: &mut Found, later: Found) {
        let (Ok(call), Ok(other)) = (&mut earlier.call, &later.call) else {
            earlier.call = earlier.call.clone().and(later.call);
            return;
        };
        let name = |item: &Item| {
            let place = Place { file: FileId::MAIN, span: item.span() };
            Data::Unknown(Unknown::new(self.program.written(place), place, Reason::Missing).written)
        };
        call.arguments = agreed(&call.arguments, &other.arguments, &name);
        if call.inherited.len() == other.inherited.len() && call.callee == other.callee {
            call.inherited =
                call.inherited.iter().zip(&other.inherited).map(|(one, other)| agreed(one, other, &name)).collect();
        } else {
            call.inherited = vec![name(&call.arguments).derived(earlier.span)];
        }
        call.is_actor = call.is_actor.filter(|_| call.is_actor == other.is_actor);
    }
}

/// How many values it comes to once its shared parts are written out, as comparing two evaluations does.
fn size(item: &Item) -> usize {
    1 + item.children().iter().map(size).sum::<usize>()
}

/// The same data, written nowhere.
fn unplaced(item: &Item) -> Item {
    let data = match item.shape() {
        Some(shape) => Data::container(shape, item.children().iter().map(unplaced).collect()),
        None => item.data().clone(),
    };
    data.derived(Span::default()).named(item.key())
}
