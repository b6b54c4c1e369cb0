//! `${name}` in a value, expanded as Hadoop expands it.

use crate::support::Scan;

/// Hadoop gives up at this many substitutions.
const MOST_SUBSTITUTIONS: usize = 20;

pub(super) enum Failure {
    /// It reads this variable of the ResourceManager's environment.
    Environment(String),
    Endless,
    OverBudget,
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
        if name.len() > "env.".len() && name.starts_with("env.") {
            return Err(Failure::Environment(["${", name, "}"].concat()));
        }
        let Some(value) = lookup(name) else { return Ok(text) };
        *budget = budget.checked_sub(text.len() + value.len()).ok_or(Failure::OverBudget)?;
        if value.contains(&["${", name, "}"].concat()) {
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
