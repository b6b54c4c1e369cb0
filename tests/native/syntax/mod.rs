//! The syntaxes, through the kinds that read them.

mod comments;
mod xml;
mod yaml;
