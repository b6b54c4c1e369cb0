//! Object refs, and the ways of waiting for them.

use super::Ray;
use super::arguments::{as_count, given, option};
use crate::ray::job::plan::{Cause, Wait, WorkId};
use crate::syntax::python::{Call, Evaluated, Exception, Interpreter, Interrupt, Object, Place};
use std::cell::{Cell, RefCell};
use std::collections::VecDeque;

const ANOTHER_MAY_BE_FIRST: Cause = Cause::Timing(
    "ray.wait returns whichever tasks finish first, and the job may go on to wait for one that has no room.",
    "Make room for every task that it is given.",
);

pub struct ObjectRef {
    /// `None` for an object that is there already.
    work: Option<WorkId>,
    /// Or the exception that its task raises.
    value: Result<Object, Exception>,
    /// `ray.wait` is taken to have returned it, where it may have returned another.
    is_assumed_ready: Cell<bool>,
    /// Work that may be unfinished in its place, because `ray.wait` was taken to return that and not this.
    stands_for: RefCell<Vec<WorkId>>,
}

/// `ray.util.ActorPool`.
struct ActorPool {
    /// The next to get work is last.
    actors: RefCell<VecDeque<Object>>,
    results: RefCell<VecDeque<Object>>,
}

/// How a process waits.
#[derive(Clone, Copy)]
pub struct Waiting {
    has_timeout: bool,
    keeps_cpu: bool,
}

impl Waiting {
    /// In a call of Ray's, such as `ray.get`.
    pub const IN_RAY: Self = Self { has_timeout: false, keeps_cpu: false };
    /// In asyncio or on a future, of which Ray does not hear.
    const IN_PYTHON: Self = Self { has_timeout: false, keeps_cpu: true };

    pub fn with_timeout(self, has_timeout: bool) -> Self {
        Self { has_timeout, ..self }
    }
}

fn timed_out(place: Place) -> Interrupt {
    let bases = vec!["RayError".into(), "TimeoutError".into()];
    Interrupt::Raised(Box::new(Exception { class: "GetTimeoutError".into(), bases, place, failure: None }))
}

impl ObjectRef {
    pub fn object(work: Option<WorkId>, value: Evaluated, place: Place) -> Object {
        let value = value.or_else(|interrupt| match interrupt {
            Interrupt::Raised(exception) => Err(*exception),
            Interrupt::OutOfSteps => Ok(Object::none(place)),
        });
        Object::model(Self { work, value, is_assumed_ready: Cell::new(false), stands_for: RefCell::default() }, place)
    }

    fn value(&self) -> Evaluated {
        self.value.clone().map_err(|exception| Interrupt::Raised(Box::new(exception)))
    }

    pub fn awaited_work(&self) -> Vec<WorkId> {
        self.work.into_iter().chain(self.stands_for.borrow().iter().copied()).collect()
    }
}

impl Ray<'_> {
    /// What `.remote()` returns: one ref, or a list of them.
    pub fn refs_of(
        &self,
        py: &mut Interpreter,
        work: WorkId,
        result: Evaluated,
        returns: Option<usize>,
        place: Place,
    ) -> Object {
        self.note_unawaited(work);
        let Some(count @ 2..=1024) = returns else { return ObjectRef::object(Some(work), result, place) };
        let values = result.as_ref().ok().and_then(Object::items).unwrap_or_default();
        let mut one = |index: usize| {
            ObjectRef::object(Some(work), Ok(values.get(index).cloned().unwrap_or_else(|| py.unknown(place))), place)
        };
        let refs = (0..count).map(&mut one).collect();
        py.list(refs, place)
    }

    pub fn note_unawaited(&self, work: WorkId) {
        self.unawaited.borrow_mut().entry(self.plan().current()).or_default().push(work);
    }

    /// An argument as the remote function gets it. A ref is replaced by its value, which must be ready first.
    pub fn resolve(&self, argument: &Object, after: &mut Vec<WorkId>) -> Object {
        let Some(reference) = argument.modelled::<ObjectRef>() else { return argument.clone() };
        after.extend(reference.work);
        self.follow(reference.value()).unwrap_or_else(|| argument.clone())
    }

    pub fn ref_function(&self, py: &mut Interpreter, name: &str, call: &Call) -> Option<Evaluated> {
        let is_top_level = call.name().and_then(|qualified| qualified.strip_prefix("ray.")) == Some(name);
        Some(match name {
            "put" if is_top_level => Ok(ObjectRef::object(None, Ok(call.argument(0, "value")?.clone()), call.place)),
            "get" if is_top_level => self.get(
                py,
                given(call, 0, "object_refs")?,
                Waiting::IN_RAY.with_timeout(option(call, "timeout").is_some()),
                call.place,
            ),
            "wait" if is_top_level => Ok(self.wait(py, call)?),
            "cancel" if is_top_level => {
                let work = given(call, 0, "ray_waitable")?.modelled::<ObjectRef>().and_then(|reference| reference.work);
                let mut plan = self.plan();
                let task = work.filter(|&work| !plan.is_lasting(work));
                plan.kill_all(task);
                Ok(Object::none(call.place))
            }
            "ActorPool" => {
                let actors = given(call, 0, "actors")?.items().filter(|actors| !actors.is_empty())?;
                Ok(Object::model(
                    ActorPool { actors: RefCell::new(actors.into()), results: RefCell::default() },
                    call.place,
                ))
            }
            _ => return None,
        })
    }

    pub fn ref_method(&self, py: &mut Interpreter, receiver: &Object, method: &str, call: &Call) -> Option<Evaluated> {
        if let Some(pool) = receiver.modelled::<ActorPool>() {
            return self.pool_method(py, &pool, method, call);
        }
        receiver.modelled::<ObjectRef>()?;
        match method {
            "result" => Some(self.get(
                py,
                receiver,
                Waiting::IN_PYTHON.with_timeout(option(call, "timeout_s").is_some()),
                call.place,
            )),
            "future" | "as_future" | "_to_object_ref" | "_to_object_ref_sync" => Some(Ok(receiver.clone())),
            _ => None,
        }
    }

    /// A coroutine runs when it is called, so only the refs among these arguments are left to wait for.
    pub fn asyncio_function(&self, py: &mut Interpreter, qualified: &str, call: &Call) -> Option<Evaluated> {
        let first = call.positional.first().cloned();
        Some(match qualified {
            "asyncio.gather" => {
                self.wait_for_unknown(call.spread.as_ref(), call.place);
                let all = py.list(call.positional.clone(), call.place);
                self.get(py, &all, Waiting::IN_PYTHON, call.place)
                    .map(|values| if call.spread.is_some() { py.unknown(call.place) } else { values })
            }
            "asyncio.run" => self.await_ref(py, first.as_ref()?, call.place).unwrap_or(Ok(first?)),
            "asyncio.wait_for" => self.get(
                py,
                first.as_ref()?,
                Waiting::IN_PYTHON.with_timeout(given(call, 1, "timeout").is_some()),
                call.place,
            ),
            "asyncio.create_task"
            | "asyncio.ensure_future"
            | "asyncio.wrap_future"
            | "asyncio.as_completed"
            | "asyncio.shield" => Ok(first?),
            "asyncio.wait" if call.keywords.is_empty() => {
                self.get(py, first.as_ref()?, Waiting::IN_PYTHON, call.place).map(|_| {
                    let none_left = py.list(vec![], call.place);
                    py.tuple(first.into_iter().chain([none_left]).collect(), call.place)
                })
            }

            "time.sleep" | "asyncio.sleep" => {
                self.plan().pause();
                Ok(Object::none(call.place))
            }
            _ => return None,
        })
    }

    pub fn await_ref(&self, py: &mut Interpreter, object: &Object, place: Place) -> Option<Evaluated> {
        let may_be_ref = |object: &Object| object.modelled::<ObjectRef>().is_some();
        (may_be_ref(object) || object.alternatives().iter().any(may_be_ref))
            .then(|| self.get(py, object, Waiting::IN_PYTHON, place))
    }

    /// The refs that a generator task or a streaming request yields.
    pub fn iterate_ref(&self, py: &mut Interpreter, object: &Object, place: Place) -> Option<Evaluated> {
        object.modelled::<ObjectRef>()?;
        Some(self.get(py, object, Waiting::IN_RAY, place).map(|yielded| {
            match yielded.items().filter(|_| yielded.unknown().is_none()) {
                Some(items) => {
                    py.list(items.into_iter().map(|item| ObjectRef::object(None, Ok(item), place)).collect(), place)
                }
                None => py.unknown(place),
            }
        }))
    }

    /// Records a wait, and tells whether it ends before its timeout, if it has one.
    pub fn wait_for(&self, on: Vec<WorkId>, count: usize, waiting: Waiting, place: Place) -> bool {
        let timeout = waiting.has_timeout.then(|| self.timeouts.replace(self.timeouts.get() + 1));
        let has_expired = timeout.is_some_and(|timeout| self.assumptions.expired.contains(&timeout));
        if has_expired {
            self.plan().pause();
        } else {
            if timeout.is_none() && count >= on.len() {
                self.blocking.borrow_mut().note_awaited(&self.plan(), &on);
            }
            self.plan().wait(Wait { on, count, location: self.location(place), timeout, keeps_cpu: waiting.keeps_cpu });
        }
        !has_expired
    }

    /// A value that is not known may be any ref that was not waited for in this way yet.
    pub fn wait_for_unknown(&self, object: Option<&Object>, place: Place) {
        let Some((object, unknown)) = object.and_then(|object| Some((object, object.unknown()?))) else { return };
        let candidates = object.items().unwrap_or_else(|| object.alternatives().to_vec());
        let mut on: Vec<WorkId> =
            candidates.iter().filter_map(Object::modelled::<ObjectRef>).flat_map(|it| it.awaited_work()).collect();
        if candidates.is_empty() || candidates.iter().any(|candidate| candidate.modelled::<ObjectRef>().is_none()) {
            let current = self.plan().current();
            on.extend(self.unawaited.borrow_mut().remove(&current).unwrap_or_default());
        }
        let location = self.location(place);
        self.plan()
            .perhaps(self.cause_of(&unknown), &self.location(unknown.place), |plan| plan.wait_for_all(on, &location));
    }

    fn get(&self, py: &mut Interpreter, refs: &Object, waiting: Waiting, place: Place) -> Evaluated {
        self.plan().connects = true;
        let items = refs.items();
        let all = items.clone().unwrap_or_else(|| vec![refs.clone()]);
        let (mut certain, mut assumed) = (vec![], vec![]);
        for reference in all.iter().filter_map(Object::modelled::<ObjectRef>) {
            if reference.is_assumed_ready.get() { &mut assumed } else { &mut certain }.extend(reference.awaited_work());
        }
        let count = certain.len();
        if !self.wait_for(certain, count, waiting, place) {
            return Err(timed_out(place));
        }
        let location = self.location(place);
        self.plan().perhaps(ANOTHER_MAY_BE_FIRST, &location, |plan| plan.wait_for_all(assumed, &location));
        for item in all.iter().filter(|item| item.is_unknown()) {
            self.wait_for_unknown(Some(item), place);
        }
        let value = |item: &Object| {
            item.modelled::<ObjectRef>().map_or_else(|| Ok(item.clone()), |reference| reference.value())
        };
        let values = all.iter().map(value).collect::<Evaluated<Vec<_>>>()?;
        Ok(match (items, values.first()) {
            _ if refs.unknown().is_some() => py.unknown(place),
            (None, Some(only)) => only.clone(),
            _ => py.list(values, place).resting_on(&refs.inputs()),
        })
    }

    /// `ray.wait`. The first of the refs are taken to be those that finish first.
    fn wait(&self, py: &mut Interpreter, call: &Call) -> Option<Object> {
        let (refs, place) = (given(call, 0, "ray_waitables")?, call.place);
        let wanted = option(call, "num_returns").map_or(Some(1), as_count);
        let waiting = Waiting::IN_RAY.with_timeout(option(call, "timeout").is_some());
        let Some((mut rest, wanted)) = refs.items().filter(|_| refs.unknown().is_none()).zip(wanted) else {
            // At the least, one of them has to finish.
            let on =
                refs.items().unwrap_or_default().iter().filter_map(|item| item.modelled::<ObjectRef>()?.work).collect();
            self.wait_for(on, 1, waiting, place);
            self.wait_for_unknown(
                Some(refs).filter(|refs| refs.unknown().is_some()).or(option(call, "num_returns")),
                place,
            );
            return Some(py.unknown(place));
        };
        let known: Vec<_> = rest.iter().filter_map(Object::modelled::<ObjectRef>).collect();
        let (on, count): (Vec<WorkId>, _) = if wanted >= rest.len() {
            (known.iter().flat_map(|reference| reference.awaited_work()).collect(), usize::MAX)
        } else {
            let on: Vec<WorkId> = known.iter().filter_map(|reference| reference.work).collect();
            let ready_already = rest.len() - on.len();
            (on, wanted.saturating_sub(ready_already))
        };
        let ready: Vec<Object> = if self.wait_for(on, count, waiting, place) {
            rest.drain(..wanted.min(rest.len())).collect()
        } else {
            vec![]
        };
        if let Some(last) = rest.last().and_then(Object::modelled::<ObjectRef>) {
            for reference in ready.iter().filter_map(Object::modelled::<ObjectRef>) {
                reference.is_assumed_ready.set(true);
                let stood_for = reference.stands_for.take();
                last.stands_for.borrow_mut().extend(reference.work.into_iter().chain(stood_for));
            }
        }
        let lists = vec![py.list(ready, place), py.list(rest, place)];
        Some(py.tuple(lists, place))
    }

    /// A pool gives work to actors that have not started too, and then waits for it.
    fn pool_method(&self, py: &mut Interpreter, pool: &ActorPool, method: &str, call: &Call) -> Option<Evaluated> {
        let place = call.place;
        let submit = |py: &mut Interpreter, function: &Object, value: Object| {
            let mut actors = pool.actors.borrow_mut();
            let Some(actor) = actors.pop_back() else { return Ok(py.unknown(place)) };
            actors.push_front(actor.clone());
            drop(actors);
            py.call(function, vec![actor, value], vec![], place)
        };
        Some(match method {
            "map" | "map_unordered" => {
                let (function, values) = (given(call, 0, "fn")?, given(call, 1, "values")?);
                let items = values.items().filter(|_| values.unknown().is_none());
                if items.is_none() {
                    let actors = pool.actors.borrow().iter().filter_map(Self::actor_behind).collect();
                    let (cause, location) =
                        (self.cause_of(&*py.unknown(values.place()).unknown()?), self.location(place));
                    self.plan().perhaps(cause, &location, |plan| plan.wait_for_all(actors, &location));
                }
                let is_known = items.is_some();
                let items = items.unwrap_or_else(|| vec![py.unknown(place)]);
                let refs = items.into_iter().map(|value| submit(py, function, value)).collect::<Evaluated<Vec<_>>>();
                refs.and_then(|refs| {
                    let refs = py.list(refs, place);
                    self.get(py, &refs, Waiting::IN_RAY, place)
                        .map(|results| if is_known { results } else { py.unknown(place) })
                })
            }
            "submit" => submit(py, given(call, 0, "fn")?, call.argument(1, "value")?.clone()).map(|result| {
                pool.results.borrow_mut().push_back(result);
                Object::none(place)
            }),
            "has_next" => Ok(Object::bool(!pool.results.borrow().is_empty(), place)),
            "get_next" | "get_next_unordered" => {
                let next = pool.results.borrow_mut().pop_front();
                next.map_or_else(
                    || Ok(Object::none(place)),
                    |next| {
                        self.get(py, &next, Waiting::IN_RAY.with_timeout(given(call, 0, "timeout").is_some()), place)
                    },
                )
            }
            "push" => {
                pool.actors.borrow_mut().push_back(given(call, 0, "actor")?.clone());
                Ok(Object::none(place))
            }
            _ => return None,
        })
    }
}
