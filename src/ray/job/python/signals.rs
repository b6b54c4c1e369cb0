//! Events, conditions and queues, by which one process holds up another until it sends something.

use super::Ray;
use super::arguments::given;
use crate::ray::job::plan::{Cause, Wait, WorkId};
use crate::syntax::python::{Call, Evaluated, Object};
use std::cell::Cell;

const SIGNAL_MAY_NOT_COME: Cause = Cause::Timing(
    "This waits for a signal or an item, which may only be sent once something has started that has no room meanwhile.",
    "Make room for the sender beside all that waits for it.",
);

/// Only the first thing that is sent through it is followed.
pub struct Signal {
    work: WorkId,
    /// The work that made it.
    maker: WorkId,
    is_sent: Cell<bool>,
    /// It is Ray's queue, for which a task waits in `ray.get`.
    is_of_ray: bool,
}

impl Ray<'_> {
    pub fn signal_function(&self, qualified: &str, call: &Call) -> Option<Evaluated> {
        let is_of_ray = match qualified.rsplit_once('.')? {
            ("asyncio" | "threading", "Event" | "Condition") | ("asyncio" | "queue", "Queue") => false,
            // Its actor holds nothing.
            ("ray.util.queue", "Queue") if call.keyword("actor_options").is_none_or(asks_for_nothing) => true,
            _ => return None,
        };
        let mut plan = self.plan();
        let signal = Signal { work: plan.add_signal(), maker: plan.current(), is_sent: Cell::new(false), is_of_ray };
        Some(Ok(Object::model(signal, call.place)))
    }

    /// Records the sending or the wait, if a call is one.
    pub fn note_signal(&self, signal: &Signal, method: &str, call: &Call) {
        let mut plan = self.plan();
        let is_bounded = match method {
            "set" | "notify" | "notify_all" | "put" | "put_nowait" | "put_async" | "put_nowait_batch" => {
                if !signal.is_sent.replace(true) {
                    plan.work[signal.work].submitter = plan.current();
                }
                return plan.send(signal.work);
            }
            "wait" => given(call, 0, "timeout").is_some(),
            "get" | "get_async" => {
                given(call, 1, "timeout").is_some() || given(call, 0, "block").and_then(Object::truth) == Some(false)
            }
            _ => return,
        };
        // Before anything is sent, only a task's wait keeps room from the sender. An actor's may be in a coroutine
        // that runs beside its other calls.
        if !is_bounded && (signal.is_sent.get() || plan.is_within_task() && plan.current() != signal.maker) {
            let location = self.location(call.place);
            let wait = Wait { keeps_cpu: !signal.is_of_ray, ..Wait::new(vec![signal.work], 1, location.clone()) };
            plan.perhaps(SIGNAL_MAY_NOT_COME, &location, |plan| plan.wait(wait));
        }
    }
}

fn asks_for_nothing(options: &Object) -> bool {
    let is_nothing = |(key, value): &(Object, Object)| {
        matches!(key.as_str(), Some("name" | "namespace" | "max_concurrency")) || value.as_number() == Some(0.0)
    };
    options.is_none() || options.unknown().is_none() && options.entries().is_some_and(|all| all.iter().all(is_nothing))
}
