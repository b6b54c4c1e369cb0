//! What is kept of an iterator. It is a list of all its items, which were worked out when it was made.

use super::Table;
use crate::syntax::python::objects::Object;
use crate::syntax::python::source::Place;
use std::rc::Rc;

#[derive(Clone)]
pub struct Iteration {
    /// How many of its items have been taken.
    pub taken: usize,
    pub lead: Option<Rc<Lead>>,
}

/// What a generator or coroutine did and read when it was evaluated, which is earlier than Python runs it.
pub struct Lead {
    pub place: Place,
    pub before: Activity,
    pub after: Activity,
    pub premises: Vec<Premise>,
}

/// How much a program has asked of a library so far. Both counts only grow.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Activity {
    /// What has begun to hold resources, and keeps them until it is ended.
    pub lasting: usize,
    /// What needed resources only for a while, or has been ended.
    pub passing: usize,
}

/// A variable or attribute as it was read.
pub struct Premise {
    pub table: Rc<Table>,
    pub name: Rc<str>,
    pub value: Object,
    pub length: Option<u64>,
}

impl Lead {
    /// True if it matters whether its own requests come before or after those that have been made since.
    pub fn conflicts_with(&self, now: Activity) -> bool {
        let Self { before, after, .. } = self;
        (after.passing > before.passing && now.lasting > after.lasting)
            || (after.lasting > before.lasting && now.passing > after.passing)
    }

    /// True if something that it read has changed since.
    pub fn is_outdated(&self) -> bool {
        self.premises.iter().any(|Premise { table, name, value, length }| {
            table.get(name).is_none_or(|now| !now.is(value) || (now.as_str().is_none() && now.length() != *length))
        })
    }
}
