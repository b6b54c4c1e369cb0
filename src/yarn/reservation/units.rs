//! Sizes and durations so small that they were most likely written in another unit.

use super::examples::{SOUND, reservation};
use super::findings::{Findings, offer};
use super::venue::Venue;
use crate::report::Rule;
use crate::tape::Node;
use crate::yarn::ReservationRequest;
use crate::yarn::wording::complaint;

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
const SECOND: i64 = 1000;
pub(super) fn check<'n>(
    request: &ReservationRequest,
    stage: Node<'n>,
    capability: Node<'n>,
    venue: &Venue,
    findings: &mut Findings<'n>,
) {
    let (memory, duration) = (request.capability.memory, request.duration);
    if (1..=MOST_GIGABYTES).contains(&memory) && memory < venue.setup.limits.minimum.memory() {
        const MESSAGE: &str = "Each container has only {number} MB, which is below the minimum allocation.";
        findings.add(capability, "memory", complaint!(WRONG_UNIT, None, MESSAGE, "Memory is in MB."), &[memory], &[]);
        findings.fix(offer(capability, "memory", memory << 10, "Make it {number} GiB", &[memory]));
    }
    if (1..SECOND).contains(&duration) && duration < venue.step {
        const MESSAGE: &str = "Each container is held for only {duration}.";
        let complaint = complaint!(WRONG_UNIT, None, MESSAGE, "A duration is in milliseconds.");
        findings.add(stage, "duration", complaint, &[duration], &[]);
        for meant in [duration * 60 * SECOND, duration * SECOND] {
            findings.fix(offer(stage, "duration", meant, "Make it {duration}", &[meant]));
        }
    }
}
