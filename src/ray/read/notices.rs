//! The wording of the formats' problems. `$1` and `$2` stand for what is given when one is reported.

use super::rules::{COUNT, KEYWORD, NO_REQUEST, NOT_MODELLED, SERVE, TRAIN, TWO_STRATEGIES};
use crate::report::Effect::{self, Changes, Rejects, Unknown};
use crate::report::{Problem, Rule};
use crate::syntax::words::fill;
use crate::tape::SYNTAX;

#[derive(Clone, Copy)]
pub struct Notice {
    pub rule: &'static str,
    pub effect: Effect,
    pub message: &'static str,
    pub help: &'static str,
}

impl Notice {
    pub fn problem(&self, first: &str, second: &str) -> Problem {
        let (message, help) = (fill(self.message, first, second), fill(self.help, first, second));
        Problem::new(self.rule, self.effect, message, help)
    }
}

const fn notice(rule: &Rule, effect: Effect, message: &'static str, help: &'static str) -> Notice {
    Notice { rule: rule.id, effect, message, help }
}

const REMOVE: &str = "Remove it.";
const REMOVE_ONE: &str = "Remove one of the two.";
const NONE_OF_KIND: &str = "This text holds no $1 to check.";

pub const UNKNOWN_KEYWORD: Notice = notice(&KEYWORD, Rejects, "This call takes no $1.", REMOVE);
pub const DROPPED_OPTION: Notice = notice(&KEYWORD, Changes, "Serve ignores $1.", REMOVE);
pub const MISSPELT_SIZE: Notice =
    notice(&KEYWORD, Unknown, "The engine has no option $1, so it is not counted.", REMOVE);
pub const GIVEN_TWICE: Notice = notice(&KEYWORD, Rejects, "$2 is given twice.", REMOVE_ONE);
pub const ONLY_FOR: Notice = notice(&KEYWORD, Rejects, "$1 is only for $2.", REMOVE);
pub const DECORATOR_ONLY: Notice =
    notice(&KEYWORD, Rejects, "$1 cannot be set in .options().", "Move it to the @ray.remote decorator.");
pub const BARE_GROUP: Notice =
    notice(&KEYWORD, Rejects, "$1 does not take a group itself.", "Wrap it in PlacementGroupSchedulingStrategy(...).");
pub const GROUP_TWICE: Notice = notice(&TWO_STRATEGIES, Rejects, "Ray takes either $1 or $2, not both.", "Remove $1.");
pub const NOT_A_COUNT: Notice =
    notice(&COUNT, Rejects, "$1 must be a whole number, and at least $2.", "Write such a number.");

pub const TRAINER_RESOURCES: Notice = notice(&TRAIN, Rejects, "Train no longer takes $1.", REMOVE);
pub const TPU_NEEDS: Notice = notice(&TRAIN, Rejects, "$1 needs $2.", "Change one or the other.");
pub const DEVICE_WITHOUT_FLAG: Notice = notice(
    &TRAIN,
    Rejects,
    "resources_per_worker asks for $1, and Train allows that only with $2=True.",
    "Set $2=True, or remove $1.",
);

pub const NEEDS_BUNDLES: Notice =
    notice(&SERVE, Rejects, "$1 needs placement_group_bundles.", "Add the bundles, or remove this.");
pub const EXCLUSIVE: Notice = notice(&SERVE, Rejects, "Serve does not take $1 together with $2.", REMOVE_ONE);
pub const NEGATIVE: Notice = notice(&SERVE, Rejects, "$1 cannot be negative.", "Write 0 or more.");
pub const MISPLACED: Notice = notice(&SERVE, Rejects, "Serve does not take $1 here.", "Set $2 instead.");
pub const BROKEN_GANG: Notice =
    notice(&SERVE, Rejects, "$1 does not make whole gangs.", "Use a multiple of gang_size.");

pub const LEFT_OUT: Notice = notice(
    &NOT_MODELLED,
    Unknown,
    "The verdict leaves $1 out of account.",
    "Check by hand that it allows the placement.",
);
pub const NO_RESOURCES: Notice =
    notice(&NO_REQUEST, Effect::None, "This asks Ray for no resources.", "There is nothing to place.");
pub const ONLY_NODES: Notice = notice(&NO_REQUEST, Unknown, NONE_OF_KIND, "Give it as nodes, and paste the request.");
pub const OTHER_KIND: Notice =
    notice(&SYNTAX, Rejects, NONE_OF_KIND, "What it holds is a $2, so check it as that kind.");
pub const NOTHING: Notice = notice(
    &SYNTAX,
    Rejects,
    NONE_OF_KIND,
    "Paste a call of placement_group, ScalingConfig or .options, a list of bundles, a Serve config, or ray status.",
);

pub const NO_NODES: Notice = notice(
    &SYNTAX,
    Rejects,
    "This text describes no nodes.",
    "Paste the output of ray.nodes(), ray list nodes --format yaml or ray status -v, or a KubeRay or launcher file.",
);
pub const NODE_TABLE: Notice = Notice { message: "This table wraps its cells, so it cannot be read.", ..NO_NODES };
pub const CUT_SHORT: Notice = notice(&SYNTAX, Rejects, "This list of bundles is cut short.", "Paste the whole line.");
pub const NOT_JSON: Notice = notice(
    &SYNTAX,
    Rejects,
    "These resources are not a JSON object in a string.",
    r#"Write them as '"{\"name\": 1}"'."#,
);
