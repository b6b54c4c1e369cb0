//! Judges a demand on the nodes that run now, which may be neither all that there will be nor all that Ray looks at.

use super::checking::check_record;
use crate::check::Kind;
use crate::command::{CheckedRequest, GivenContext};
use crate::ray::{PENDING_DEMAND, PLACEMENT_UNDECIDED};
use crate::report::{Effect, Problem, Severity, Status, Value};

pub struct Cluster<'a> {
    pub given: &'a GivenContext,
    /// It has an autoscaler, or may have one.
    pub autoscales: bool,
}

impl Cluster<'_> {
    pub fn check(&self, kind: &'static Kind, demand: &Value, is_pending: bool) -> CheckedRequest {
        let checked = check_record(kind, demand, &self.given.entries);
        match checked.report.verdict.status {
            Status::Fails if self.autoscales => self.on_any_nodes(kind, demand, &checked),
            status if is_pending && status > Status::Waits => {
                let message = "This is pending although the nodes may have room for it.";
                let help = "Ask again in a moment. If it stays, look for a node affinity, or GPUs that are each partly in use.";
                waiting(checked, PENDING_DEMAND.problem(Effect::Unknown, message, help))
            }
            _ => checked,
        }
    }

    /// The present nodes prove nothing, so a demand fails only if it does so without them.
    fn on_any_nodes(&self, kind: &'static Kind, demand: &Value, on_present: &CheckedRequest) -> CheckedRequest {
        let context: Vec<_> = self.given.entries.iter().filter(|(key, _)| key != "nodes").cloned().collect();
        let checked = check_record(kind, demand, &context);
        let error = on_present.report.verdict.problems.iter().find(|problem| problem.severity == Severity::Error);
        let Some(error) = error.filter(|_| checked.report.verdict.ok) else { return checked };
        let message =
            format!("This waits for an autoscaler to add nodes. On the present ones alone: {}", error.message);
        let help = "To learn whether the cluster can grow enough, pass its manifest to require as nodes.";
        let problem = PLACEMENT_UNDECIDED.problem(Effect::Unknown, message, help);
        waiting(
            checked,
            Problem { source: error.source.clone(), path: error.path.clone(), range: error.range, ..problem },
        )
    }
}

/// Adds a warning that the demand waits, and drops the outcome, which knows nothing of that.
fn waiting(mut checked: CheckedRequest, warning: Problem) -> CheckedRequest {
    let verdict = &mut checked.report.verdict;
    verdict.problems.push(warning.waiting());
    verdict.status = Status::Waits;
    verdict.skipped.clear();
    checked.report.outcome = None;
    checked
}
