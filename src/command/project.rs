//! Finds the modules and configs that a job names, without leaving its project's folder.

use super::file::{NamedText, TextFile};
use super::host::{FileType, Host};
use crate::report::Within;
use crate::tape::limits::MAX_TEXT_BYTES;
use crate::tape::{Files, Text};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::{Cell, OnceCell, RefCell};
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// What the jobs of one worker have read, so that a folder is listed once and a module is parsed once.
pub struct Disk {
    host: &'static dyn Host,
    working_folder: Option<PathBuf>,
    folders: RefCell<FxHashMap<PathBuf, Rc<Folder>>>,
    /// By their real paths.
    texts: RefCell<FxHashMap<PathBuf, Rc<Text>>>,
    bytes: Cell<usize>,
}

struct Folder {
    path: PathBuf,
    names: FxHashSet<String>,
}

impl Disk {
    pub fn new(host: &'static dyn Host) -> Rc<Self> {
        let (folders, texts, bytes) = Default::default();
        Rc::new(Self { host, working_folder: host.real_path(Path::new(".")).ok(), folders, texts, bytes })
    }

    fn folder(&self, path: &Path) -> Rc<Folder> {
        let list = |path: &PathBuf| {
            let names = self.host.list(path).into_iter().flatten().map(|name| name.to_string_lossy().into_owned());
            Rc::new(Folder { path: path.clone(), names: names.collect() })
        };
        self.folders.borrow_mut().entry(path.to_owned()).or_insert_with_key(list).clone()
    }

    fn text(&self, path: &Path) -> Option<Rc<Text>> {
        let mut texts = self.texts.borrow_mut();
        if let Some(text) = texts.get(path) {
            return Some(text.clone());
        }
        // A text keeps its tree, which is many times its size.
        if self.bytes.get() > MAX_TEXT_BYTES {
            texts.clear();
            self.bytes.set(0);
        }
        let text =
            Rc::new(Text::new(&TextFile::read(self.host, path).ok()?.text, Files::KEY.into(), Within::default()));
        self.bytes.update(|bytes| bytes + text.whole().len());
        texts.insert(path.to_owned(), text.clone());
        Some(text)
    }
}

impl Folder {
    /// Most imports are of other people's packages, and this rules them out without asking the system.
    fn may_hold(&self, first_name: &str) -> bool {
        matches!(first_name, "" | "." | "..") || self.names.contains(first_name)
    }
}

/// The surroundings of one job.
pub struct Project {
    disk: Rc<Disk>,
    /// The job's own file. Standard input counts as a file in the working folder.
    file: Option<PathBuf>,
    searched: Option<PathBuf>,
    folders: OnceCell<Vec<Rc<Folder>>>,
}

impl Project {
    pub fn new(disk: &Rc<Disk>, file: Option<&Path>, searched: Option<&Path>) -> Rc<Self> {
        let (file, searched) = (file.map(Path::to_owned), searched.map(Path::to_owned));
        Rc::new(Self { disk: disk.clone(), file, searched, folders: OnceCell::new() })
    }

    /// Its files, of which a job may read as much as a context could hold.
    pub fn files(self: Rc<Self>) -> Files {
        let room = Cell::new(MAX_TEXT_BYTES);
        Files::fetched_by(move |wanted| {
            let text = self.disk.text(&self.find(wanted)?)?;
            room.set(room.get().checked_sub(text.whole().len())?);
            Some(text.again(Within::default()))
        })
    }

    /// One of those files, for showing a problem in it.
    pub fn named(&self, wanted: &str) -> Option<NamedText> {
        let path = self.find(wanted)?;
        let name = path.strip_prefix(self.disk.working_folder.as_ref()?).unwrap_or(&path).display().to_string();
        Some(NamedText { name, text: self.disk.text(&path)?.whole().to_owned() })
    }

    fn find(&self, wanted: &str) -> Option<PathBuf> {
        let (host, first_name) = (self.disk.host, wanted.split('/').next()?);
        let folders = self.folders.get_or_init(|| self.folders().unwrap_or_default());
        let root = &folders.last()?.path;
        let paths = folders.iter().filter(|folder| folder.may_hold(first_name)).map(|folder| folder.path.join(wanted));
        let is_file = |path: &Path| host.file_type(path).is_ok_and(|it| it == FileType::File);
        paths.filter_map(|path| host.real_path(&path).ok()).find(|path| path.starts_with(root) && is_file(path))
    }

    /// The job's own folder and those above it, since a package is imported from above. The last is the project's: the
    /// working folder if the job's file is under it, or else the folder that was searched, or else the file's own.
    fn folders(&self) -> Option<Vec<Rc<Folder>>> {
        let real = |path: &Option<PathBuf>| self.disk.host.real_path(path.as_ref()?).ok();
        let (working_folder, file) = (self.disk.working_folder.as_deref()?, real(&self.file));
        let home = file.as_deref().and_then(Path::parent).unwrap_or(working_folder);
        let searched = real(&self.searched);
        let mut roots = [Some(working_folder), searched.as_deref()].into_iter().flatten();
        let root = roots.find(|root| home.starts_with(root)).unwrap_or(home);
        Some(home.ancestors().take_while(|path| path.starts_with(root)).map(|path| self.disk.folder(path)).collect())
    }
}
