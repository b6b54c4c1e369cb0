//! The joined tables of kinds and rules.

use crate::check::{Kind, Part};
use crate::report::Rule;
use crate::tape::ReadText;
use crate::{check, ray, tape, yarn};

pub(crate) fn parts() -> impl Iterator<Item = &'static Part> {
    yarn::PARTS.iter().chain(ray::PARTS)
}

/// Every kind.
pub fn kinds() -> impl Iterator<Item = &'static Kind> {
    parts().flat_map(|part| part.kinds)
}

/// The kind with this name.
pub fn kind(name: &str) -> Option<&'static Kind> {
    kinds().find(|kind| kind.name == name)
}

/// True for the kinds that stand for a whole program, with all the requests that it makes.
pub(crate) fn is_job(kind: &str) -> bool {
    matches!(kind, "ray-job" | "application")
}

/// The reader of a kind, or of a context key that may be text.
pub(crate) fn reader(name: &str) -> Option<ReadText> {
    let of_context = || parts().flat_map(|part| part.context_texts).find(|text| text.key == name);
    kind(name).map(|kind| kind.read_text).or_else(|| Some(of_context()?.read))
}

/// The keys that a context may have. One context may serve every kind, and the command gives any kind these.
pub(crate) fn context_keys() -> Vec<&'static str> {
    let of_kinds = kinds().flat_map(|kind| kind.context_keys);
    ["index", "args", "env", "values", "files"].iter().chain(of_kinds).copied().collect()
}

/// Every rule.
pub fn rules() -> impl Iterator<Item = &'static Rule> {
    [tape::RULES, check::RULES].into_iter().chain(ray::RULES.iter().chain(yarn::RULES).copied()).flatten()
}
