//! The syntaxes, through the kinds that read them.

mod comments;
mod paste;
mod xml;
mod yaml;
