//! `${name}` in a value, expanded as Hadoop expands it.

use super::rules::{SETTING_VALUE, UNKNOWABLE_SETTING};
use crate::report::Problem;
use crate::support::Scan;
use crate::tape::limits::Limit;
use crate::yarn::wording::complaint;

/// Hadoop gives up at this many substitutions.
const MOST_SUBSTITUTIONS: usize = 20;

pub(super) enum Failure {
    /// It reads this variable of the ResourceManager's environment.
    Environment(String),
    Endless,
    OverBudget,
}

impl Failure {
    pub fn problem(&self, key: &str) -> Problem {
        match self {
            Self::Environment(variable) => {
                const MESSAGE: &str = "{named} reads {quoted} from the ResourceManager's environment, so nothing that rests on it was checked.";
                complaint!(UNKNOWABLE_SETTING, Unknown, MESSAGE, "Put in the value that it has there.")
                    .about(&[key, variable])
            }
            Self::Endless => {
                const MESSAGE: &str = "{named} needs 20 substitutions or more, and Hadoop gives up there.";
                complaint!(SETTING_VALUE, Rejects, MESSAGE, "Look for variables that refer to one another.")
                    .about(&[key])
            }
            Self::OverBudget => Limit::Text.problem(),
        }
    }
}

/// Expands the leftmost variable again and again, and stops at one that `lookup` does not know. `budget` is in bytes.
pub(super) fn expand<'a>(
    written: &str,
    lookup: &dyn Fn(&str) -> Option<&'a str>,
    budget: &mut usize,
) -> Result<String, Failure> {
    let mut text = written.to_owned();
    for _ in 0..MOST_SUBSTITUTIONS {
        let Some((before, name, after)) = first_variable(&text) else { return Ok(text) };
        let variable = text.get(before.len()..text.len() - after.len()).unwrap_or_default();
        if name.len() > "env.".len() && name.starts_with("env.") {
            return Err(Failure::Environment(variable.into()));
        }
        let Some(value) = lookup(name) else { return Ok(text) };
        *budget = budget.checked_sub(text.len() + value.len()).ok_or(Failure::OverBudget)?;
        if value.has(variable) {
            return Ok(written.into());
        }
        text = [before, value, after].concat();
    }
    Err(Failure::Endless)
}

/// The text before the first `${name}`, the name, and the text after it.
pub(super) fn first_variable(text: &str) -> Option<(&str, &str, &str)> {
    let mut rest = text;
    loop {
        rest = rest.cut("${")?.1;
        let (name, after) = rest.span(|byte| !b"} $".contains(&byte));
        if let Some(after) = after.strip_prefix('}').filter(|_| !name.is_empty()) {
            return Some((text.get(..text.len() - rest.len() - 2)?, name, after));
        }
    }
}
