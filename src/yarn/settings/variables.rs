//! `${name}` in a value, expanded as Hadoop expands it.

use super::rules::{SETTING_VALUE, UNKNOWABLE_SETTING};
use crate::report::wording::{Named, Quoted};
use crate::report::{Effect, Problem};
use crate::tape::limits::Limit;

/// Hadoop gives up at this many substitutions.
const MOST_SUBSTITUTIONS: usize = 20;

/// A `${name}` and the text on either side of it.
pub(super) struct Variable<'a> {
    before: &'a str,
    pub name: &'a str,
    after: &'a str,
}

pub(super) enum Unexpandable {
    /// It reads this variable of the ResourceManager's environment.
    Environment(String),
    /// A template's placeholder is left in it.
    Placeholder(String),
    Endless,
    OverBudget,
}

impl Unexpandable {
    pub fn problem(&self, key: &str) -> Problem {
        let key = Named(key);
        match self {
            Self::Environment(variable) => UNKNOWABLE_SETTING.problem(
                Effect::Unknown,
                format!(
                    "{key} reads {} from the ResourceManager's environment, so nothing that rests on it was checked.",
                    Quoted(variable)
                ),
                "Put in the value that it has there.",
            ),
            Self::Placeholder(text) => UNKNOWABLE_SETTING.problem(
                Effect::Unknown,
                format!(
                    "{key} is {}, which a template fills in, so nothing that rests on it was checked.",
                    Quoted(text)
                ),
                "Check the file that the template makes, or put in the value.",
            ),
            Self::Endless => SETTING_VALUE.problem(
                Effect::Rejects,
                format!("{key} needs {MOST_SUBSTITUTIONS} substitutions or more, and Hadoop gives up there."),
                "Look for variables that refer to one another.",
            ),
            Self::OverBudget => Limit::Text.problem(),
        }
    }
}

/// Expands the leftmost variable again and again, and stops at one that `lookup` does not know. `budget` is in bytes.
pub(super) fn expand<'a>(
    written: &str,
    lookup: impl Fn(&str) -> Option<&'a str>,
    budget: &mut usize,
) -> Result<String, Unexpandable> {
    let mut text = written.to_owned();
    for _ in 0..MOST_SUBSTITUTIONS {
        let Some(Variable { before, name, after }) = first_variable(&text) else { return Ok(text) };
        let variable = format!("${{{name}}}");
        if name.strip_prefix("env.").is_some_and(|rest| !rest.is_empty()) {
            return Err(Unexpandable::Environment(variable));
        }
        let Some(value) = lookup(name) else { return Ok(text) };
        *budget = budget.checked_sub(text.len() + value.len()).ok_or(Unexpandable::OverBudget)?;
        if value.contains(&variable) {
            return Ok(written.into());
        }
        text = [before, value, after].concat();
    }
    Err(Unexpandable::Endless)
}

/// Whether a text holds what Jinja, Helm, ERB, envsubst or sed is to replace: `{{ x }}`, `<x>`, `${X}`, `@X@`, `__X__`.
/// `${x}` in lower case is Hadoop's own.
pub(super) fn has_placeholder(text: &str) -> bool {
    let text = text.trim();
    let is_between = |open, close| text.strip_prefix(open).is_some_and(|rest| rest.ends_with(close));
    let is_shell_variable =
        |rest: &str| rest.trim_start_matches(['{', '(']).starts_with(|c: char| c.is_ascii_uppercase());
    text.contains("{{")
        || text.contains("<%")
        || [("<", ">"), ("@", "@"), ("__", "__")].into_iter().any(|(open, close)| is_between(open, close))
        || text.match_indices('$').any(|(at, _)| {
            // The name of a nested Java class has a dollar sign too.
            let (before, rest) = text.split_at_checked(at).unwrap_or_default();
            !before.ends_with(|c: char| c.is_ascii_alphanumeric())
                && rest.strip_prefix('$').is_some_and(is_shell_variable)
        })
}

pub(super) fn first_variable(text: &str) -> Option<Variable<'_>> {
    text.match_indices("${").find_map(|(start, _)| {
        let (before, rest) = text.split_at_checked(start)?;
        let rest = rest.strip_prefix("${")?;
        let (name, after) = rest.split_at_checked(rest.find(['}', ' ', '$'])?)?;
        (!name.is_empty()).then_some(Variable { before, name, after: after.strip_prefix('}')? })
    })
}
