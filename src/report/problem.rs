use super::{Fix, Segment, Status, Words};
use serde::Serialize;

/// One thing that is wrong with an input, or worth a second look.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Problem {
    /// The id of the rule that found it.
    pub rule: &'static str,
    pub severity: Severity,
    pub effect: Effect,
    /// `"input"`, or the context key that `path` and `range` refer to.
    pub source: Words,
    pub path: Vec<Segment>,
    /// Where it is, when the source is text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub range: Option<Range>,
    pub message: Words,
    /// The way out.
    pub help: Words,
    pub fixes: Vec<Fix>,
    /// It warns that some of the work waits, or may.
    #[serde(skip)]
    pub(crate) waits: bool,
}

impl Problem {
    /// For a rule that is chosen at run time. Otherwise use `Rule::problem`.
    pub(crate) fn new(rule: &'static str, effect: Effect, message: impl Into<Words>, help: impl Into<Words>) -> Self {
        let (severity, source, message, help) = (effect.severity(), "input".into(), message.into(), help.into());
        Self {
            rule,
            severity,
            effect,
            source,
            path: Vec::new(),
            range: None,
            message,
            help,
            fixes: Vec::new(),
            waits: false,
        }
    }

    /// Offers a fix. `None`, for an edit that the text cannot take, offers nothing.
    pub(crate) fn fix(mut self, fix: Option<Fix>) -> Self {
        self.fixes.extend(fix);
        self
    }

    /// Marks a warning as one that some of the work waits, or may.
    pub(crate) fn waiting(self) -> Self {
        Self { waits: true, ..self }
    }

    /// The best status that a report with this problem can have.
    pub(crate) fn status(&self) -> Status {
        match (self.severity, self.effect) {
            (Severity::Error, _) => Status::Fails,
            _ if self.waits => Status::Waits,
            (_, Effect::Unknown) => Status::Unknown,
            _ => Status::Fits,
        }
    }

    pub(crate) fn with_effect(mut self, effect: Effect) -> Self {
        (self.effect, self.severity) = (effect, effect.severity());
        self
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
}

/// What the real system would do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Effect {
    /// Refuses it, or it cannot be read as this kind at all.
    Rejects,
    /// Takes it, then a process dies or throws something unchecked.
    Crashes,
    /// Takes it, and it never runs.
    Hangs,
    /// Takes it, but rounds, cuts or ignores part of it.
    Changes,
    /// Runs it; it is probably a mistake.
    None,
    /// We cannot tell.
    Unknown,
}

impl Effect {
    pub fn severity(self) -> Severity {
        match self {
            Self::Rejects | Self::Crashes | Self::Hangs => Severity::Error,
            Self::Changes | Self::None | Self::Unknown => Severity::Warning,
        }
    }
}

/// A stretch of text in UTF-16 offsets, with the line and column of its start, both counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Range {
    pub start: u32,
    pub end: u32,
    pub line: u32,
    pub column: u32,
}
