//! `key=value` lines, with the comments, escapes and continued lines of a Java properties file.

mod read;
mod write;

pub use read::read;
pub use write::{Properties, line, scalar};
