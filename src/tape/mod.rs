//! The loose tree that every value and text is read onto, with the place where each part is written.

mod builder;
pub mod cells;
mod files;
pub mod limits;
mod names;
mod node;
pub mod paste;
pub mod paths;
pub mod reading;
mod repeated_keys;
mod serializer;
mod site;
pub mod splice;
mod strings;
mod text;

pub use builder::Builder;
pub use cells::Tag;
pub use files::Files;
pub use node::{Children, Node};
pub use reading::{ReadText, Reading, SYNTAX};
pub use serializer::Emit;
pub use site::{Notation, Role, Site, Span};
pub use splice::{Dialect, Splice, Step};
pub use strings::Strings;
pub use text::Text;

use crate::report::Rule;
use cells::Cell;
use limits::{Limit, MAX_COPIED_BYTES};
use names::Search;

pub const RULES: &[Rule] = &[reading::SYNTAX, limits::LIMIT, repeated_keys::REPEATED_KEY];

const SHORT_KEY: usize = 64;

/// A record, and after it, optionally, a map of context: the caller's, or what a text implies.
#[derive(Default)]
pub struct Tape {
    cells: Vec<Cell>,
    strings: Strings,
    /// One for each cell of a text; none for a value.
    sites: Vec<Site>,
    /// By the id of the key.
    searches: Vec<std::cell::Cell<Search>>,
    text: Option<Box<Text>>,
    dialect: Option<Box<dyn Dialect>>,
}

impl Tape {
    pub fn from_parts(cells: Vec<Cell>, strings: Strings) -> Self {
        Self { cells, searches: vec![Default::default(); strings.count()], strings, ..Self::default() }
    }

    #[cfg(target_arch = "wasm32")]
    pub fn into_parts(self) -> (Vec<Cell>, Strings) {
        (self.cells, self.strings)
    }

    /// A key is stored once, but each record that has it and each path that leads through it takes a copy. So a long
    /// one counts as text for every cell at or under it.
    pub fn with_keys_limited(mut self) -> Self {
        if self.strings.iter().all(|string| string.len() < SHORT_KEY) {
            return self;
        }
        let last = self.context().unwrap_or(self.root());
        let mut copied = 0;
        for index in 0..last.cell.end(last.index()) {
            let node = self.node(index);
            if let length @ SHORT_KEY.. = node.key().len() {
                copied += length as u64 * u64::from(node.cell.end(index) - index);
            }
        }
        if copied > MAX_COPIED_BYTES as u64
            && let [record, context, ..] = self.cells.as_mut_slice()
        {
            (*record, *context) = (Cell::past(Limit::Text), Cell::ABSENT);
        }
        self
    }

    /// Says how edits become splices of the text. Without a dialect, no fix is offered.
    pub fn with_dialect(self, dialect: impl Dialect + 'static) -> Self {
        Self { dialect: Some(Box::new(dialect)), ..self }
    }

    pub fn root(&self) -> Node<'_> {
        self.node(0)
    }

    /// The map that follows the record, if there is one.
    pub fn context(&self) -> Option<Node<'_>> {
        let index = self.cells.first()?.end(0);
        self.cells.get(index as usize).map(|_| self.node(index))
    }

    fn node(&self, index: u32) -> Node<'_> {
        Node { tape: self, cell: self.cells.get(index as usize).unwrap_or(&Cell::ABSENT) }
    }
}
