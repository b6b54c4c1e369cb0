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
    pub(super) node: Node<'a>,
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
