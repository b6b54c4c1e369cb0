//! The cells of a tape, in document order, each container followed by all that it holds.
//!
//! JavaScript writes and reads the same cells (`src/js/tape`), so a value crosses the boundary once.

use super::limits::Limit;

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
    pub(super) const ABSENT: Self = Self { payload: 0, key: 0, link: NO_PARENT << TAG_BITS };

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
