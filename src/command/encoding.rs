//! Notices a file that we can decode, and that Python or Hadoop would not. The engine sees only text.

use super::file::TextFile;
use crate::report::{Effect, Problem};
use crate::tape::SYNTAX;
use encoding_rs::UTF_8;
use std::path::Path;

pub fn doubt(path: &Path, file: &TextFile) -> Option<Problem> {
    let is_utf16 = file.marked.is_some_and(|encoding| encoding != UTF_8);
    let head = file.text.lines().take(2).collect::<String>().to_lowercase();
    let is_undeclared = file.is_lossy && (!head.contains("coding") || head.contains("utf-8"));
    let message = match path.extension()?.to_str()? {
        "py" if is_utf16 => "The file is saved as UTF-16, which Python does not read.",
        "py" if is_undeclared => "The file is not UTF-8 and declares no other encoding, so Python may refuse it.",
        "xml" if is_undeclared => "The file is not UTF-8 and declares no other encoding, so Hadoop may refuse it.",
        _ => return None,
    };
    Some(SYNTAX.problem(Effect::Unknown, message, "Save it as UTF-8, and declare no other encoding."))
}
