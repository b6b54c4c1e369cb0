use crate::check::Checker;
use crate::report::{Effect, Fix, Problem};
use crate::tape::Node;
use crate::yarn::read;
use crate::yarn::wording::{Complaint, count};

/// Problems that are held back until it is known how far the planner gets.
#[derive(Default)]
pub(super) struct Findings<'n> {
    findings: Vec<Finding<'n>>,
    /// Hadoop's validator refuses the reservation, so that it is never planned.
    pub stop_planning: bool,
}

struct Finding<'n> {
    map: Node<'n>,
    field: &'static str,
    problem: Problem,
    /// Hadoop only sees this when its planner gets to the stage that `map` is.
    if_reached: bool,
}

impl<'n> Findings<'n> {
    /// A problem with a field of `map`, or with `""` of the map itself.
    pub fn push(&mut self, map: Node<'n>, field: &'static str, problem: Problem, if_reached: bool) {
        self.stop_planning |= !if_reached && problem.effect == Effect::Rejects;
        self.findings.push(Finding { map, field, problem, if_reached });
    }
    pub fn add(&mut self, map: Node<'n>, field: &'static str, complaint: &Complaint, numbers: &[i64], texts: &[&str]) {
        self.push(map, field, complaint.counting(texts, numbers), false);
    }

    /// Offers a fix for the last problem.
    pub fn fix(&mut self, fix: Option<Fix>) {
        if let Some(finding) = self.findings.last_mut() {
            finding.problem.fixes.extend(fix);
        }
    }

    /// `is_fatal` tells whether a stage's fault decides the verdict. If not, it is a warning.
    pub fn report(self, cx: &mut Checker, is_fatal: &dyn Fn(usize) -> bool) {
        for Finding { map, field, mut problem, if_reached } in self.findings {
            if if_reached && !is_fatal(map.position().unwrap_or(0)) {
                (problem.effect, problem.severity) = (Effect::None, Effect::None.severity());
                problem.message.to_mut().push_str(" That only matters if the planner gets to this stage.");
            }
            read::trace_to_misreading(map.get(field).unwrap_or(map), &mut problem);
            if field.is_empty() { cx.report(map, problem) } else { cx.report_field(map, field, problem) }
        }
    }
}

/// A fix that sets a field to a number, with a title that `numbers` are written into.
pub(super) fn offer(map: Node, field: &str, value: i64, title: &str, numbers: &[i64]) -> Option<Fix> {
    map.put(field, value).offered(count(title, &[], numbers))
}
