//! The files and folders that are left out.

use super::host::Host;
use itertools::Itertools;
use std::path::{Path, PathBuf};

/// Patterns as they were given, each with the folder that it starts from.
#[derive(Default)]
pub struct Exclusions(Vec<(PathBuf, String)>);

impl Exclusions {
    /// As in `.gitignore`, a pattern with no slash before its end matches a name at any depth.
    pub fn add(&mut self, folder: &Path, written: &str) -> Result<(), String> {
        let pattern = written.trim_end_matches('/');
        if pattern.is_empty() || pattern.starts_with('!') || pattern.split('/').contains(&"..") {
            return Err(format!("The pattern \"{written}\" must not be empty, start with ! or have .. in it."));
        }
        fast_glob::validate(pattern).map_err(|error| format!("The pattern \"{written}\" cannot be read: {error}."))?;
        let pattern = match pattern.contains('/') {
            true => pattern.trim_start_matches("./").trim_start_matches('/').to_owned(),
            false => format!("**/{pattern}"),
        };
        self.0.push((folder.to_owned(), pattern));
        Ok(())
    }

    pub fn on<'a>(&'a self, host: &'a dyn Host) -> Excluded<'a> {
        let real = |(folder, pattern): &'a (PathBuf, String)| Some((real_folder(host, folder)?, pattern.as_str()));
        Excluded { host, patterns: self.0.iter().filter_map(real).collect() }
    }
}

/// The patterns, with the real paths of their folders.
pub struct Excluded<'a> {
    host: &'a dyn Host,
    patterns: Vec<(PathBuf, &'a str)>,
}

impl Excluded<'_> {
    /// True if a pattern matches the path, or a folder above it.
    pub fn contains(&self, path: &Path) -> bool {
        let Some((parent, name)) = path.parent().zip(path.file_name()).filter(|_| !self.patterns.is_empty()) else {
            return false;
        };
        // A link goes by its own name, not by that of its target.
        let Some(path) = real_folder(self.host, parent).map(|parent| parent.join(name)) else { return false };
        self.patterns.iter().any(|(folder, pattern)| {
            let parts = path.strip_prefix(folder).unwrap_or(name.as_ref()).ancestors();
            let mut parts = parts.map(|part| part.iter().map(|name| name.to_string_lossy()).join("/"));
            parts.any(|part| !part.is_empty() && fast_glob::glob_match(pattern, part))
        })
    }
}

/// An empty path is the working folder.
fn real_folder(host: &dyn Host, folder: &Path) -> Option<PathBuf> {
    host.real_path(if folder == Path::new("") { Path::new(".") } else { folder }).ok()
}
