//! The limits on any input. Past one, the answer is a problem that names it.

use crate::report::{Effect, Example, Problem, Rule};

pub const MAX_TEXT_BYTES: usize = 16 << 20;
/// Repeats and aliases may copy a string many times over, but not without end.
pub const MAX_COPIED_BYTES: usize = 4 * MAX_TEXT_BYTES;
/// Of a resource or a node, whose name is repeated for every bundle, node or queue. Kubernetes allows 317.
pub const MAX_NAME_BYTES: usize = 320;
pub const MAX_DEPTH: usize = 128;
/// Items of lists, after `* n`, `count` and aliases are expanded.
pub const MAX_ITEMS: usize = 1_000_000;
/// Values of every sort. It stops a few items from holding endless fields.
pub const MAX_VALUES: usize = 8_000_000;

macro_rules! twice {
    ($text:expr) => {
        concat!($text, $text)
    };
}

pub const LIMIT: Rule = Rule {
    id: "input/limit",
    summary: "The input is past a limit of size or nesting.",
    explanation: "The limits are 16 MiB of text, 128 levels of nesting, a million items after repeats and aliases are \
        expanded, and eight million values in all. They keep every answer quick. A value that contains itself is \
        nested without end.",
    upstream: "",
    bad: Example::of("resource", twice!(twice!(twice!("[[[[[[[[[[[[[[[[[")))),
    good: Example::of("resource", r#"{"memory": 1024, "vCores": 1}"#),
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    Text,
    Depth,
    Items,
    Values,
    Name,
}

impl Limit {
    /// In the order of their codes on the tape.
    pub const ALL: [Self; 5] = [Self::Text, Self::Depth, Self::Items, Self::Values, Self::Name];

    pub fn problem(self) -> Problem {
        const IN_PARTS: &str = "Check it in smaller parts.";
        let (message, help) = match self {
            Self::Text => ("This holds more than the limit of 16 MiB of text.", IN_PARTS),
            Self::Depth => (
                "This is nested deeper than the limit of 128 levels.",
                "Look for a bracket that is never closed, or a value that contains itself.",
            ),
            Self::Items => (
                "This expands to more than the limit of 1,000,000 items.",
                "Lower the count, or check it in smaller parts.",
            ),
            Self::Values => ("This holds more than the limit of 8,000,000 values.", IN_PARTS),
            Self::Name => ("This has a name longer than the limit of 320 bytes.", "Shorten it."),
        };
        LIMIT.problem(Effect::Rejects, message, help)
    }
}
