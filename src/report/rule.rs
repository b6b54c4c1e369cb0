use super::{Effect, Problem, Words};
use serde::Serialize;

/// A rule, declared once beside its check. It yields `rules()`, the rule reference and a test of its examples.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Rule {
    /// `area/name`, in lower case with hyphens.
    pub id: &'static str,
    /// What it finds, in one sentence.
    pub summary: &'static str,
    /// Why that matters.
    pub explanation: &'static str,
    /// The system, version and class or file that it mirrors. Empty for a rule of our own.
    pub upstream: &'static str,
    /// An input on which it fires.
    pub bad: Example,
    /// An input on which it does not, and which has no error.
    pub good: Example,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Example {
    pub kind: &'static str,
    /// The input, as text.
    pub input: &'static str,
    /// The context, as JSON text.
    pub context: &'static str,
}

impl Example {
    pub(crate) const fn of(kind: &'static str, input: &'static str) -> Self {
        Self { kind, input, context: "{}" }
    }

    pub(crate) const fn given(self, context: &'static str) -> Self {
        Self { context, ..self }
    }
}

impl Rule {
    /// A problem under this rule, for a `Checker` to place.
    pub(crate) fn problem(&self, effect: Effect, message: impl Into<Words>, help: impl Into<Words>) -> Problem {
        Problem::new(self.id, effect, message, help)
    }
}
