//! A file as text, and back.

use super::host::Host;
use crate::tape::limits::MAX_TEXT_BYTES;
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use std::fmt::{self, Display, Formatter};
use std::io::{self, Read};
use std::path::Path;

/// Why a file could not be read or written. It continues the file's name.
pub enum FileError {
    TooLarge,
    /// Reading one might never end.
    NotAFile,
    Unreadable(io::Error),
    Unwritable(io::Error),
    Undecodable,
    Changed,
}

impl Display for FileError {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::TooLarge => out.write_str("is larger than the limit of 16 MiB."),
            Self::NotAFile => out.write_str("is a pipe, a socket or a device, so it was not read."),
            Self::Unreadable(error) => write!(out, "cannot be read: {error}."),
            Self::Unwritable(error) => write!(out, "cannot be written, so it was left alone: {error}."),
            Self::Undecodable => out.write_str("is not UTF-8 text, so --fix left it alone. Save it as UTF-8."),
            Self::Changed => out.write_str("changed while it was being fixed, so it was left alone."),
        }
    }
}

/// A text, with the name to show for it.
#[derive(Clone)]
pub struct NamedText {
    pub name: String,
    pub text: String,
}

pub struct TextFile {
    pub text: String,
    /// Some bytes are not of its encoding, and stand as U+FFFD in the text.
    pub is_lossy: bool,
    /// The encoding that its byte-order mark names, if it has one.
    pub marked: Option<&'static Encoding>,
}

impl TextFile {
    pub fn read(host: &dyn Host, path: &Path) -> Result<Self, FileError> {
        Self::decode(&read_bytes(host.open(path).map_err(FileError::Unreadable)?)?)
    }

    pub fn decode(bytes: &[u8]) -> Result<Self, FileError> {
        if bytes.len() > MAX_TEXT_BYTES {
            return Err(FileError::TooLarge);
        }
        let (text, _, is_lossy) = UTF_8.decode(bytes);
        Ok(Self { text: text.into_owned(), is_lossy, marked: Encoding::for_bom(bytes).map(|(encoding, _)| encoding) })
    }

    /// A changed text in this file's encoding, with its byte-order mark.
    pub fn encode(&self, text: &str) -> Result<Vec<u8>, FileError> {
        if self.is_lossy {
            return Err(FileError::Undecodable);
        }
        let Some(encoding) = self.marked else { return Ok(text.into()) };
        let text = format!("\u{feff}{text}");
        // encoding_rs reads UTF-16, but does not write it.
        Ok(match encoding {
            it if it == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            it if it == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            _ => text.into_bytes(),
        })
    }

    /// Writes beside the file and renames, so that a failure at any point leaves the old text whole.
    pub fn replace(&self, host: &dyn Host, path: &Path, text: &str) -> Result<(), FileError> {
        let bytes = self.encode(text)?;
        let path = host.real_path(path).map_err(FileError::Unwritable)?;
        let temporary = path.with_file_name(format!(".willitfit.{}.tmp", host.process_id()));
        let replace = || {
            host.create_like(&temporary, &path, &bytes).map_err(FileError::Unwritable)?;
            // Through a link, the same file may have been fixed already.
            if ![&self.text, text].contains(&Self::read(host, &path)?.text.as_str()) {
                return Err(FileError::Changed);
            }
            host.rename(&temporary, &path).map_err(FileError::Unwritable)
        };
        replace().inspect_err(|_| _ = host.remove(&temporary))
    }
}

/// Stops one byte past the limit, so that an endless stream is refused too.
pub fn read_bytes(reader: impl Read) -> Result<Vec<u8>, FileError> {
    // Most files then take one read.
    let mut bytes = Vec::with_capacity(1 << 16);
    reader.take(MAX_TEXT_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(FileError::Unreadable)?;
    Ok(bytes)
}
