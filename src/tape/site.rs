/// A range of bytes in the text that a reader was given.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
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
    pub notation: Notation,
    pub role: Option<Role>,
    /// YARN's REST server reads the value as 0, which is not what the text says.
    pub misread: bool,
    /// The value is worked out (`4 * 1024**3`), so no fix may overwrite it.
    pub computed: bool,
    /// Other cells are written here too (`[x] * 8`, an alias). Their problems fold into one.
    pub shared: bool,
    /// Something outside the record uses this text too (a variable, a YAML anchor), so no change to it is safe.
    pub used_elsewhere: bool,
}

/// How a value is written, which decides how it can be edited.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Notation {
    #[default]
    Plain,
    /// A list or map with each of its entries written between its own brackets.
    Brackets,
    /// A YAML list or map that is laid out by indentation.
    Indented,
    /// A Python call whose keywords are the keys of a map.
    Keywords,
    /// A YAML `|` string, whose span is its lines.
    LiteralBlock,
    /// A YAML `>` string.
    FoldedBlock,
    /// An XML attribute. Its span leaves out the quotes.
    Attribute,
}

/// What a reader knows of a value that the record has no field for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A Hadoop property that is marked `final`.
    Final,
    /// A map of Hadoop keys that is laid over the stock capacity-scheduler.xml.
    Overlay,
    /// An overlay on the files of EMR or Dataproc, which also size containers by the machine.
    VendorOverlay,
    /// A field that a REST body leaves out. The site's key is a neighbour, after which it can be added.
    Absent,
    /// A field of a REST body whose key is misspelt, so that the server does not see it.
    Misspelt,
    /// A reservation that comes from the REST API's list.
    Listed,
    /// A bundle that is made from what one actor holds, and so cannot be split.
    OneActor,
}

impl Site {
    /// A value that stands alone, or as an item of a list.
    pub fn item(value: Span) -> Self {
        Self { value, entry: value, ..Self::default() }
    }

    pub fn keyed(key: Span, value: Span) -> Self {
        Self { value, key, entry: key.to(value), ..Self::default() }
    }

    /// A value that can be pointed at, but not edited.
    pub fn derived(value: Span) -> Self {
        Self { value, computed: true, ..Self::default() }
    }
}
