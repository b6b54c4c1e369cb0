use super::wording::say;
use crate::check::Checker;
use crate::report::{Effect, Fix, Problem};
use crate::syntax::Node;
use crate::yarn::formats;

/// Problems that are held back until it is known how far the planner gets.
#[derive(Default)]
pub(super) struct Findings<'n>(Vec<Finding<'n>>);

struct Finding<'n> {
    map: Node<'n>,
    field: &'static str,
    problem: Problem,
    /// The stage, for a fault that Hadoop only sees when the planner gets to it.
    stage: Option<usize>,
}

impl<'n> Findings<'n> {
    /// A problem with a field of `map`, or with `""` of the map itself.
    pub fn add(&mut self, map: Node<'n>, field: &'static str, problem: Problem) {
        self.0.push(Finding { map, field, problem, stage: None });
    }

    pub fn add_if_reached(&mut self, stage: Node<'n>, field: &'static str, problem: Problem) {
        self.0.push(Finding { map: stage, field, problem, stage: stage.position() });
    }

    /// True when Hadoop's validator refuses the reservation, so that it is never planned.
    pub fn stop_planning(&self) -> bool {
        self.0.iter().any(|finding| finding.stage.is_none() && finding.problem.effect == Effect::Rejects)
    }

    /// `is_fatal` tells whether a stage's fault decides the verdict. If not, it is a warning.
    pub fn report(self, cx: &mut Checker, is_fatal: &dyn Fn(usize) -> bool) {
        for Finding { map, field, mut problem, stage } in self.0 {
            if stage.is_some_and(|stage| !is_fatal(stage)) {
                problem = problem.with_effect(Effect::None);
                problem.message =
                    [&problem.message, " That only matters if the planner gets to this stage."].concat().into();
            }
            match map.get(field) {
                Some(node) => cx.report(node, formats::with_misreading(node, problem)),
                None if field.is_empty() => cx.report(map, problem),
                None => cx.report_field(map, field, problem),
            }
        }
    }
}

/// A fix that sets a field to a number, with a title for `say`.
#[inline(never)]
pub(super) fn offer(map: Node, field: &str, value: i64, title: &str, numbers: &[i64]) -> Option<Fix> {
    map.put(field, value).offered(say(title, numbers))
}
