//! Python, read without running it: what follows from the text is worked out, and all else is named as unknown.

mod changes;
mod collections;
mod evaluate;
mod interpreter;
mod layout;
mod lexer;
mod literals;
mod names;
mod objects;
mod operators;
mod source;
mod statements;
mod tokens;
mod write;

pub use evaluate::Evaluator;
pub use interpreter::{
    Call, Doubt, DoubtKind, Ending, Evaluated, Exception, Gap, Interpreter, Interrupt, Invocation, Library, Run,
};
pub use layout::laid_out;
pub use literals::{in_radix, number};
pub use names::{Meaning, Script};
pub use objects::{Content, Definition, Exporter, Input, InputKind, Inputs, Object, Reason, Unknown};
pub use source::{FileId, Place, Program, Refusal, SyntaxError};
pub use tokens::{Fault, Kind, Stretch, Tokens};
pub use write::{Python, append, literal, replace, rewrite_arguments};
