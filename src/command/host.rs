//! What the command needs of the system that it runs on.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

/// Its value is its file descriptor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    Input = 0,
    Output = 1,
    Error = 2,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileType {
    File,
    Folder,
    Link,
    /// A pipe, socket or device.
    Other,
}

/// The files, streams and clock of the operating system, or of Node.
pub trait Host: Sync {
    fn standard_input(&self) -> Box<dyn Read + '_>;
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>>;
    /// Of the path itself, not of what it links to.
    fn file_type(&self, path: &Path) -> io::Result<FileType>;
    /// The absolute path, with every link followed.
    fn real_path(&self, path: &Path) -> io::Result<PathBuf>;
    /// The names in a folder, in any order.
    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>>;
    /// Writes a new file through to the disk, with the permissions of `original` and, where allowed, its owner. It
    /// fails if `original` may not be written.
    fn create_like(&self, path: &Path, original: &Path, bytes: &[u8]) -> io::Result<()>;
    fn rename(&self, from: &Path, to: &Path) -> io::Result<()>;
    fn remove(&self, path: &Path) -> io::Result<()>;
    fn write(&self, stream: Stream, bytes: &[u8]) -> io::Result<()>;
    fn is_terminal(&self, stream: Stream) -> bool;
    /// A variable of the command's own environment.
    fn variable(&self, name: &str) -> Option<String>;
    fn process_id(&self) -> u32;
    /// Milliseconds since 1970.
    fn now(&self) -> f64;
}
