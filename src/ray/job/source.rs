//! What turns a text into a plan.

use super::plan::Plan;
use crate::ray::model::nodes::NodeGroup;
use crate::report::Value;

/// A job's text, parsed. It is planned several times in one check, so `plan` should not parse again.
pub trait Source {
    fn plan(&self, assumptions: Assumptions) -> Plan;
}

/// What may differ from one planning of a job to the next.
#[derive(Clone, Copy, Default)]
pub struct Assumptions<'a> {
    /// For a job that sizes itself by the cluster.
    pub nodes: Option<&'a [NodeGroup]>,
    /// Another value for the plan's input of this name.
    pub changed: Option<&'a (String, Value)>,
    /// The waits whose timeouts run out, by their numbers.
    pub expired: &'a [usize],
}
