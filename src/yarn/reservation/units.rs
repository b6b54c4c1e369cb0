//! Sizes and durations so small that they were most likely written in another unit.

use super::examples::{SOUND, reservation};
use super::manager::ResourceManager;
use crate::check::Checker;
use crate::report::{Effect, Rule};
use crate::tape::Node;
use crate::yarn::model::ReservationRequest;
use crate::yarn::wording::{Duration, MINUTE, SECOND};

pub const WRONG_UNIT: Rule = Rule {
    id: "yarn/reservation-unit",
    summary: "A stage's memory or duration looks as if it were written in another unit.",
    explanation: "Memory is in MB and a duration is in milliseconds, and Hadoop reserves whatever is written. This is \
        said of 64 MB or less that is also below the minimum allocation, and of less than a second that is also below \
        the plan's step.",
    upstream: "",
    bad: reservation!(r#""interpreter": "R_ALL""#, r#""numContainers": 10, "duration": 30"#),
    good: SOUND,
};

const MOST_GIGABYTES: i64 = 64;

pub(super) fn check(
    request: &ReservationRequest,
    stage: Node,
    capability: Node,
    manager: &ResourceManager,
    cx: &mut Checker,
) {
    let (memory, duration) = (request.capability.memory, request.duration);
    if (1..=MOST_GIGABYTES).contains(&memory) && memory < manager.setup.limits.minimum.memory() {
        let message = format!("Each container has only {memory} MB, which is below the minimum allocation.");
        let fix = capability.put("memory", memory * 1024).offered(format!("Make it {memory} GiB"));
        cx.report_field(capability, "memory", WRONG_UNIT.problem(Effect::None, message, "Memory is in MB.").fix(fix));
    }
    if (1..SECOND).contains(&duration) && duration < manager.step {
        let message = format!("Each container is held for only {}.", Duration(duration));
        let counted_in = |unit: i64| {
            stage.put("duration", duration * unit).offered(format!("Make it {}", Duration(duration * unit)))
        };
        let problem = WRONG_UNIT.problem(Effect::None, message, "A duration is in milliseconds.");
        cx.report_field(stage, "duration", problem.fix(counted_in(MINUTE)).fix(counted_in(SECOND)));
    }
}
