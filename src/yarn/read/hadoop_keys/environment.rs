//! The environment variables from which Hadoop's Docker images write its files.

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
