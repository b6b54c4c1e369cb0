//! The one loose tree: flat cells in document order, each container followed by all that it holds.
//!
//! JavaScript writes and reads the same cells (`src/js/tape`), so a value crosses the boundary once.

use super::limits::{Limit, MAX_COPIED_BYTES};
use super::names::Search;
use super::{Dialect, Node, Site, Strings, Text};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tag {
    Null,
    Bool,
    Number,
    String,
    List,
    Map,
    /// A value that is only known at run time. Its string names it.
    Unknown,
    /// Something that no record holds, such as a function. Its string describes it.
    Foreign,
    /// Stands for a value that is past a limit.
    PastLimit,
}

impl Tag {
    /// In the order of their codes.
    pub const ALL: [Self; 9] = [
        Self::Null,
        Self::Bool,
        Self::Number,
        Self::String,
        Self::List,
        Self::Map,
        Self::Unknown,
        Self::Foreign,
        Self::PastLimit,
    ];
}

const SHORT_KEY: usize = 64;
pub const TAG_BITS: u32 = 4;
pub const NO_PARENT: u32 = u32::MAX >> TAG_BITS;

#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Cell {
    /// The bits of a number; a string's id; a bool; or a container's end (low half) and length (high half).
    pub(super) payload: u64,
    /// The id of its key in a map, or its index in a list.
    pub(super) key: u32,
    /// The parent's index above the tag.
    pub(super) link: u32,
}

impl Cell {
    const ABSENT: Self = Self { payload: 0, key: 0, link: NO_PARENT << TAG_BITS };

    pub(super) fn past(limit: Limit) -> Self {
        Self { payload: limit as u64, key: 0, link: NO_PARENT << TAG_BITS | Tag::PastLimit as u32 }
    }

    pub(super) fn is(&self, tag: Tag) -> bool {
        self.link & ((1 << TAG_BITS) - 1) == tag as u32
    }

    pub(super) fn tag(&self) -> Tag {
        Tag::ALL.get((self.link & ((1 << TAG_BITS) - 1)) as usize).copied().unwrap_or(Tag::Null)
    }

    pub(super) fn is_container(&self) -> bool {
        self.is(Tag::List) || self.is(Tag::Map)
    }

    /// The index that follows this cell and all that it holds, given its own.
    pub(super) fn end(&self, index: u32) -> u32 {
        if self.is_container() { self.payload as u32 } else { index + 1 }
    }
}

/// A record, and after it, optionally, a map of context: the caller's, or what a text implies.
#[derive(Default)]
pub struct Tape {
    pub(super) cells: Vec<Cell>,
    pub(super) strings: Strings,
    /// One for each cell of a text; none for a value.
    pub(super) sites: Vec<Site>,
    /// By the id of the key.
    pub(super) searches: Vec<std::cell::Cell<Search>>,
    pub(super) text: Option<Box<Text>>,
    pub(super) dialect: Option<Box<dyn Dialect>>,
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

    pub(super) fn node(&self, index: u32) -> Node<'_> {
        Node { tape: self, cell: self.cells.get(index as usize).unwrap_or(&Cell::ABSENT) }
    }
}
