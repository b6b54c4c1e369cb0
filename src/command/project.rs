//! Finds the modules and configs that a job names, without leaving its project's folder.

use super::file::{NamedText, TextFile};
use super::host::{FileType, Host};
use std::path::Path;

/// The project's folder is the working folder if the job's file is under it, or else the folder that was searched, or
/// else the file's own.
pub struct Project<'a> {
    pub host: &'a dyn Host,
    /// The job's own file. Standard input counts as a file in the working folder.
    pub file: Option<&'a Path>,
    pub searched: Option<&'a Path>,
}

impl Project<'_> {
    /// Looks beside the job's file, and then in each folder above it, since a package is imported from above.
    pub fn read(&self, wanted: &str) -> Option<NamedText> {
        let real = |path: &Path| self.host.real_path(path).ok();
        let (working_folder, file, searched) =
            (real(Path::new("."))?, self.file.and_then(real), self.searched.and_then(real));
        let home = file.as_deref().and_then(Path::parent).unwrap_or(&working_folder);
        let mut roots = [Some(working_folder.as_path()), searched.as_deref()].into_iter().flatten();
        let root = roots.find(|root| home.starts_with(root)).unwrap_or(home);

        let folders = home.ancestors().take_while(|folder| folder.starts_with(root));
        let is_file = |path: &Path| self.host.file_type(path).is_ok_and(|it| it == FileType::File);
        let path = folders.filter_map(|it| real(&it.join(wanted))).find(|it| it.starts_with(root) && is_file(it))?;
        let name = path.strip_prefix(&working_folder).unwrap_or(&path).display().to_string();
        Some(NamedText { name, text: TextFile::read(self.host, &path).ok()?.text })
    }
}
