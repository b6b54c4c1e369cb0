//! A script as it is written.

use crate::tape::Span;
use std::cell::OnceCell;
use std::rc::Rc;

pub type Block = Vec<Statement>;

pub struct Statement {
    pub kind: Kind,
    pub span: Span,
}

pub enum Kind {
    Simple(Simple),
    /// Commands joined by `&&` and `||`.
    Chain(Box<Statement>, Vec<(Join, Statement)>),
    Pipeline(Block),
    Not(Box<Statement>),
    Background(Box<Statement>),
    Group(Block),
    Subshell(Block),
    /// Each condition with its block, and the block after `else`.
    If(Vec<(Statement, Block)>, Block),
    While(Box<Statement>, Block),
    For(String, Vec<Template>, Block),
    /// `for ((first; test; step))`
    Count(Box<[Statement; 3]>, Block),
    Case(Template, Vec<(Vec<Template>, Block)>),
    /// What is valid, and not followed, with the reason.
    Unread(&'static str),
    Function(String, Rc<Statement>),
    /// `(( ... ))`
    Arithmetic(Template),
    /// `[[ ... ]]`, whose operators are words too.
    Test(Vec<Template>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Join {
    And,
    Or,
}

/// The text of a here-document follows the line of its command, so it is filled in later.
pub type HereDocument = Rc<OnceCell<Template>>;

#[derive(Default)]
pub struct Simple {
    /// Those before the program's name or, for `export` and its like, after it.
    pub assignments: Vec<Assignment>,
    pub words: Vec<Template>,
    pub stdin: Option<HereDocument>,
}

pub struct Assignment {
    pub name: String,
    pub appends: bool,
    pub value: Assigned,
}

pub enum Assigned {
    Scalar(Template),
    Array(Vec<Template>),
    /// `name[index]=value`
    Element(Template, Template),
}

/// A word before it is expanded.
#[derive(Default)]
pub struct Template {
    pub parts: Vec<Part>,
    pub span: Span,
}

impl Template {
    /// Its text, if it has no quotes and nothing to expand.
    pub fn bare(&self) -> Option<&str> {
        match self.parts.as_slice() {
            [Part { source, quoting: Quoting::Bare, kind: PartKind::Literal, .. }] => Some(source),
            _ => None,
        }
    }
}

pub struct Part {
    pub kind: PartKind,
    /// The text that it stands for or, for an expansion, the text that it is written as.
    pub source: String,
    pub quoting: Quoting,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Quoting {
    Bare,
    Single,
    Double,
}

pub enum PartKind {
    Literal,
    /// Text that is not written as it reads, such as `\"`.
    Escaped,
    Parameter(Box<Parameter>),
    Arithmetic(Template),
    /// `$(...)`, backticks or `<(...)`.
    Substitution(Block),
}

/// `$name` or `${name[index]<operator>operand}`.
#[derive(Default)]
pub struct Parameter {
    pub name: String,
    pub index: Option<Template>,
    /// `${#name}`
    pub is_length: bool,
    pub operator: &'static str,
    pub operand: Template,
}
