//! What is pending. Ray keeps like requests in order, and promises no order among unlike ones.

use super::setting::Setting;
use crate::ray::job::plan::{HolderId, Needs, Role, Scope, WorkId};
use crate::ray::placement::ties::MOST_OPTIONS;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use std::collections::{BTreeSet, VecDeque};

/// Which of the queues that compete goes first.
#[derive(Clone, Copy, PartialEq)]
pub enum Preference {
    /// It is a tie, whose first option is program order.
    Any,
    Latest,
    Smallest,
    Largest,
}

/// What the requests of one queue have in common.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Class<'a> {
    name: &'a str,
    /// The shape of a call, or the holder of a group.
    needs: (bool, usize),
    scope: &'a Scope,
    is_brief: bool,
}

pub struct Queue<'a> {
    pub holder: HolderId,
    pub scope: &'a Scope,
    /// Its requests are tasks that wait for nothing, so they all finish once one has room.
    pub is_brief: bool,
    pub pending: VecDeque<WorkId>,
}

#[derive(Default)]
pub struct Queues<'a> {
    pub all: IndexMap<Class<'a>, Queue<'a>, FxBuildHasher>,
    /// The queues whose first request may have room, each after the time at which it last became one.
    open: BTreeSet<(usize, usize)>,
    /// The queues whose first request found no room since something was last given back.
    full: Vec<(usize, usize)>,
    opened: usize,
}

impl<'a> Queues<'a> {
    /// Adds a request, and gives the index of its queue.
    pub fn push(&mut self, work: WorkId, setting: &Setting<'a>) -> Option<usize> {
        let plan = setting.plan;
        let Role::Asks(holder, ref scope) = plan.work[work].role else { return None };
        let (needs, is_brief) = match plan.holder(holder).needs {
            Needs::Group(_) => ((true, holder), false),
            Needs::Actor(_) => ((false, setting.shape(holder)), false),
            Needs::Task(_) => ((false, setting.shape(holder)), plan.work[work].body.is_empty()),
        };
        let entry = self.all.entry(Class { name: &plan.holder(holder).name, needs, scope, is_brief });
        let index = entry.index();
        let queue = entry.or_insert_with(|| Queue { holder, scope, is_brief, pending: VecDeque::new() });
        if queue.pending.is_empty() {
            self.opened += 1;
            self.open.insert((self.opened, index));
        }
        queue.pending.push_back(work);
        Some(index)
    }

    /// The queue that has been open longest, and then those that compete with it. Each is given with its time.
    pub fn rivals(&self, setting: &Setting) -> Vec<(usize, usize)> {
        let mut open = self.open.iter().copied();
        let Some(first) = open.next() else { return vec![] };
        let competes = |&(_, other): &(usize, usize)| compete(&self.all[first.1], &self.all[other], setting);
        std::iter::once(first).chain(open.filter(competes)).take(MOST_OPTIONS).collect()
    }

    pub fn open_count(&self) -> usize {
        self.open.len()
    }

    /// Sets a queue aside: until something is given back if it has requests, and otherwise until it gets one.
    pub fn close(&mut self, queue: (usize, usize)) {
        self.open.remove(&queue);
        if !self.all[queue.1].pending.is_empty() {
            self.full.push(queue);
        }
    }

    pub fn reopen_all(&mut self) {
        self.open.extend(self.full.drain(..));
    }
}

/// Whether the order of two queues can matter.
fn compete(a: &Queue, b: &Queue, setting: &Setting) -> bool {
    let [left, right] = [a, b].map(|queue| &setting.model.shapes[setting.shape(queue.holder)]);
    a.scope.overlaps(b.scope)
        && !(a.is_brief && b.is_brief)
        && left.asks.iter().any(|&(column, _)| right.ask(column) > 0)
}
