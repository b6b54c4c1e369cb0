//! The host of the native command.

use super::host::{FileType, Host, Stream};
use std::fs::{self, File, OpenOptions};
use std::io::{self, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// The operating system.
pub struct System;

impl Host for System {
    fn standard_input(&self) -> Box<dyn Read + '_> {
        Box::new(io::stdin())
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(File::open(path)?))
    }

    fn file_type(&self, path: &Path) -> io::Result<FileType> {
        Ok(match fs::symlink_metadata(path)? {
            it if it.is_file() => FileType::File,
            it if it.is_dir() => FileType::Folder,
            it if it.is_symlink() => FileType::Link,
            _ => FileType::Other,
        })
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        fs::canonicalize(path)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        fs::read_dir(folder)?.map(|entry| Ok(entry?.file_name().into())).collect()
    }

    fn create_like(&self, path: &Path, original: &Path, bytes: &[u8]) -> io::Result<()> {
        let metadata = OpenOptions::new().write(true).open(original)?.metadata()?;
        let mut options = OpenOptions::new();
        // Until it has the original's permissions, nobody else may open it.
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let mut file = options.write(true).create_new(true).open(path)?;
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only root may give a file away.
            _ = fchown(&file, Some(metadata.uid()), Some(metadata.gid()));
        }
        file.set_permissions(metadata.permissions())?;
        file.write_all(bytes)?;
        file.sync_all()
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        fs::rename(from, to)
    }

    fn remove(&self, path: &Path) -> io::Result<()> {
        fs::remove_file(path)
    }

    fn write(&self, stream: Stream, bytes: &[u8]) -> io::Result<()> {
        if stream == Stream::Error {
            return io::stderr().write_all(bytes);
        }
        io::stdout().write_all(bytes)?;
        io::stdout().flush()
    }

    fn is_terminal(&self, stream: Stream) -> bool {
        match stream {
            Stream::Input => io::stdin().is_terminal(),
            Stream::Output => io::stdout().is_terminal(),
            Stream::Error => io::stderr().is_terminal(),
        }
    }

    fn variable(&self, name: &str) -> Option<String> {
        std::env::var(name).ok()
    }

    fn process_id(&self) -> u32 {
        std::process::id()
    }

    fn now(&self) -> f64 {
        SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as f64
    }
}
