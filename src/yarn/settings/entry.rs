use super::Settings;
use crate::check::{Change, Checker};
use crate::report::Problem;
use crate::tape::Node;
use std::borrow::Cow;
use std::cell::Cell;

/// Keys outside these families belong to other parts of Hadoop, and nothing here depends on them.
const FAMILIES: [&str; 6] = [
    "yarn.scheduler.",
    "yarn.resource-types",
    "yarn.node-labels.enabled",
    "yarn.cluster.max-application-priority",
    "yarn.resourcemanager.reservation-system.",
    "yarn.resourcemanager.placement-constraints.handler",
];

/// A key that is set.
pub(crate) struct Entry<'a> {
    pub key: &'a str,
    pub node: Node<'a>,
    /// Of its node, among those of its `Settings`.
    pub(super) place: usize,
    pub(super) written: Cow<'a, str>,
    pub(super) value: Expanded,
    /// A file that is included further on may set it again.
    pub(super) is_overridable: bool,
    pub(super) marks: Marks,
}

#[derive(Default)]
pub(super) struct Marks {
    pub is_reported: Cell<bool>,
    pub is_refused: Cell<bool>,
    pub is_variable: Cell<bool>,
}

pub(super) enum Expanded {
    AsWritten,
    To(String),
    /// That is reported, and nothing may rest on the value.
    Unknowable,
}

impl Entry<'_> {
    /// The value with its variables expanded, unless that cannot be done here.
    pub fn text(&self) -> Option<&str> {
        match &self.value {
            Expanded::AsWritten => Some(&self.written),
            Expanded::To(text) => Some(text),
            Expanded::Unknowable => None,
        }
    }

    pub fn report(&self, cx: &mut Checker, problem: Problem) {
        self.count_as_reported();
        cx.report(self.node, if self.is_overridable { Settings::unconfirmed(problem) } else { problem });
    }

    pub(super) fn reporting<T>(&self, cx: &mut Checker, read: impl FnOnce(&Settings) -> T) -> T {
        let scratch = Settings::default();
        let value = read(&scratch);
        for finding in scratch.take_findings() {
            cx.report(self.node, finding.problem);
        }
        value
    }

    pub fn int(&self, cx: &mut Checker) -> Option<i32> {
        self.reporting(cx, |settings| settings.whole(self, i32::MAX.into())).map(|whole| whole as i32)
    }

    pub fn long(&self, cx: &mut Checker) -> Option<i64> {
        self.reporting(cx, |settings| settings.whole(self, i64::MAX))
    }

    pub fn float(&self, cx: &mut Checker) -> Option<f32> {
        self.reporting(cx, |settings| settings.fractional(self))
    }

    pub fn set(&self, value: &str) -> Change {
        if matches!(self.value, Expanded::AsWritten) { self.node.set(value) } else { Change::default() }
    }

    pub fn written(&self) -> &str {
        &self.written
    }

    /// Whether it has a problem already. One cause gives one problem, so later checks pass it by.
    pub fn is_reported(&self) -> bool {
        self.marks.is_reported.get()
    }

    pub fn is_refused(&self) -> bool {
        self.marks.is_refused.get()
    }

    /// Whether another key reads it as `${name}`.
    pub fn is_variable(&self) -> bool {
        self.marks.is_variable.get()
    }

    pub fn count_as_reported(&self) {
        self.marks.is_reported.set(true);
    }

    /// Whether it belongs to the scheduler or to the limits and switches around it.
    pub fn matters(&self) -> bool {
        FAMILIES.iter().any(|family| self.key.starts_with(family))
    }
}
