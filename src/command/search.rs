//! Finds the files of a folder that may hold a request.

use super::console::Console;
use super::exclusions::Excluded;
use super::file::FileError;
use super::host::{FileType, Host};
use std::io;
use std::path::{Path, PathBuf};

const EXTENSIONS: [&str; 10] = ["py", "ipynb", "sh", "bash", "yaml", "yml", "json", "xml", "properties", "conf"];
/// Folders of other people's code.
const VENDORED: [&str; 8] =
    ["node_modules", "site-packages", "dist-packages", "__pycache__", "vendor", "_vendor", "third_party", "venv"];
/// What marks a virtual environment, a conda one, and a cache such as Cargo's `target`.
const GENERATED_MARKS: [&str; 3] = ["pyvenv.cfg", "conda-meta", "CACHEDIR.TAG"];

/// The type of what a path leads to, through any links.
pub fn target_type(host: &dyn Host, path: &Path) -> io::Result<FileType> {
    host.file_type(&host.real_path(path)?)
}

pub fn is_folder(host: &dyn Host, path: &Path) -> bool {
    target_type(host, path).is_ok_and(|it| it == FileType::Folder)
}

/// The files under a folder, in the order of their paths.
pub fn search(console: &Console, root: &Path, excluded: &Excluded) -> Vec<PathBuf> {
    let (mut files, mut folders) = (Vec::new(), vec![root.to_owned()]);
    while let Some(folder) = folders.pop() {
        let mut names = console.host.list(&folder).unwrap_or_else(|error| {
            console.fail(format_args!("{} {}", folder.display(), FileError::Unreadable(error)));
            Vec::new()
        });
        if folder != root && names.iter().any(|name| is_among(name, &GENERATED_MARKS)) {
            continue;
        }
        names.sort();
        for name in names.iter().filter(|name| !is_hidden(name) && !is_among(name, &VENDORED)) {
            let path = if folder == Path::new(".") { name.clone() } else { folder.join(name) };
            let is_wanted = path.extension().is_some_and(|it| is_among(it.as_ref(), &EXTENSIONS));
            match entry_type(console.host, &path) {
                Ok(FileType::File | FileType::Other) if !is_wanted => {}
                _ if excluded.contains(&path) => {}
                Ok(FileType::Folder) => folders.push(path),
                Ok(FileType::File) => files.push(path),
                Ok(FileType::Other) => console.note(format_args!("{} {}", path.display(), FileError::NotAFile)),
                Ok(FileType::Link) => {
                    console.note(format_args!("{} is a link to a folder, so it was not searched.", path.display()));
                }
                Err(error) => console.note(format_args!("{} {}", path.display(), FileError::Unreadable(error))),
            }
        }
    }
    files.sort();
    files
}

/// A link to a file counts as the file. One to a folder stays a link, since it may lead round in a loop or far away.
fn entry_type(host: &dyn Host, path: &Path) -> io::Result<FileType> {
    match host.file_type(path)? {
        FileType::Link => {
            Ok(Some(target_type(host, path)?).filter(|&it| it != FileType::Folder).unwrap_or(FileType::Link))
        }
        other => Ok(other),
    }
}

fn is_hidden(name: &Path) -> bool {
    name.to_string_lossy().starts_with('.')
}

fn is_among(name: &Path, names: &[&str]) -> bool {
    name.to_str().is_some_and(|name| names.contains(&name))
}
