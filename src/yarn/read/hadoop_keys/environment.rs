//! The environment variables from which Hadoop's Docker images write its files.

use crate::report::Effect;
use crate::tape::{Node, Reading, Role};
use crate::yarn::settings::families::ROOT_QUEUES;
use crate::yarn::settings::rules::UNKNOWABLE_SETTING;

/// A key as an image takes it.
pub(super) struct EnvironmentKey {
    pub key: String,
    /// The image adds it to a file that it already has, where Apache's writes the file anew.
    pub is_added: bool,
}

/// Reads `YARN-SITE.XML_yarn.a-b`, as Apache's image has it, and `YARN_CONF_yarn_a___b`, as Big Data Europe's does.
pub(super) fn key(variable: &str) -> Option<EnvironmentKey> {
    let variable = variable.strip_prefix("export ").unwrap_or(variable).trim_start();
    let name = variable.trim_start_matches(|c: char| c.is_ascii_uppercase() || matches!(c, '_' | '-' | '.'));
    let file = variable.strip_suffix(name).filter(|_| name.starts_with(|c: char| c.is_ascii_lowercase()))?;
    if !file.ends_with("CONF_") && !file.ends_with("XML_") {
        return None;
    }
    let key = if name.contains('.') {
        name.to_owned()
    } else {
        let dotted: Vec<_> = name.replace("___", "-").split("__").map(|part| part.replace('_', ".")).collect();
        dotted.join("_")
    };
    Some(EnvironmentKey { key, is_added: file.ends_with("_CONF_") })
}

/// `new_key` as `written` spells `key`, with the same file's name before it. `None` if that may need an escape.
pub(super) fn respelt(written: &str, key: &str, new_key: &str) -> Option<String> {
    let without_dots = |key: &str| key.replace('_', "__").replace('-', "___").replace('.', "_");
    // Two signs in a row would run together as underscores.
    let is_plain =
        new_key.split(['.', '-', '_']).all(|word| !word.is_empty() && word.chars().all(char::is_alphanumeric));
    let in_place = |old: &str, new: &str| written.rsplit_once(old).map(|(before, after)| [before, new, after].concat());
    in_place(key, new_key).or_else(|| in_place(&without_dots(key), &without_dots(new_key))).filter(|_| is_plain)
}

/// Hadoop lays capacity-scheduler.xml over yarn-site.xml, which is where an image puts the keys under `YARN_CONF_`.
pub(super) fn warn_of_overridden_queues(keys: Node, reading: &mut Reading) {
    if keys.site().role == Some(Role::Overlay)
        && reading.text().contains("YARN_CONF_yarn_scheduler_capacity_root_queues")
        && let Some(list) = keys.get(ROOT_QUEUES).filter(|list| list.as_str() != Some("default"))
    {
        let message = "This goes into yarn-site.xml, where the image's own capacity-scheduler.xml may override it.";
        let help = "Put the queues in a capacity-scheduler.xml that replaces the image's.";
        reading.report(list.site().value, list.path(), UNKNOWABLE_SETTING.problem(Effect::Unknown, message, help));
    }
}
