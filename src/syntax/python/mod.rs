//! Python, read without running it: what follows from the text is worked out, and all else is named as unknown.
//!
//! A [`Program`] is parsed once, by Ruff's parser. An [`Interpreter`] evaluates it for an [`Invocation`], and asks a
//! [`Library`] about every call that is not the program's own.

mod editing;
mod evaluated_text;
mod interpreter;
mod layout;
mod objects;
mod outline;
mod source;
mod write;

pub use editing::{Python, append, rewrite_arguments};
pub use evaluated_text::modules_in_plain_expression;
pub use interpreter::{
    Call, Changeable, Doubt, DoubtKind, Ending, Evaluated, Exception, Interpreter, Interrupt, Invocation, Library, Run,
    Skippable, as_word, standalone,
};
pub use layout::laid_out;
pub use objects::{Activity, Content, Exporter, InputKind, Inputs, Object, Reason, Unknown};
pub use outline::Outline;
pub use source::{FileId, Place, Program, SyntaxError, imports, looks_like_notebook};
pub use write::literal;
