/// A range of bytes in the text that a reader was given.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    #[inline(always)]
    pub fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    /// The empty span at an offset.
    pub fn at(offset: usize) -> Self {
        Self::new(offset, offset)
    }

    pub fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn is_empty(self) -> bool {
        self.start >= self.end
    }

    /// From the start of this span to the end of `last`.
    #[inline(always)]
    pub fn to(self, last: Self) -> Self {
        Self { start: self.start, end: last.end }
    }

    /// The part of `text` that it covers.
    pub fn of(self, text: &str) -> &str {
        text.get(self.range()).unwrap_or_default()
    }
}

impl From<std::ops::Range<usize>> for Span {
    fn from(range: std::ops::Range<usize>) -> Self {
        Self::new(range.start, range.end)
    }
}

/// Where a cell of the tape is written. A cell that is written nowhere has the default site.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Site {
    /// The value, with its quotes or brackets.
    pub value: Span,
    /// The key, with its quotes. Empty if there is none to rename.
    pub key: Span,
    /// The key and value together, without a separating comma. Empty if it cannot be removed.
    pub entry: Span,
    /// Free for the dialect, to tell (say) a dict from a call.
    pub style: u8,
    /// The value is worked out (`4 * 1024**3`), so no fix may overwrite it.
    pub computed: bool,
    /// Other cells are written here too (`[x] * 8`, an alias). Their problems fold into one.
    pub shared: bool,
}

impl Site {
    /// A value that stands alone, or as an item of a list.
    #[inline(always)]
    pub fn item(value: Span) -> Self {
        Self { value, entry: value, ..Self::default() }
    }

    #[inline(always)]
    pub fn keyed(key: Span, value: Span) -> Self {
        Self { value, key, entry: key.to(value), ..Self::default() }
    }

    /// A value that can be pointed at, but not edited.
    pub fn derived(value: Span) -> Self {
        Self { value, computed: true, ..Self::default() }
    }
}
