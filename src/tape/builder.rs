use super::cells::{Cell, NO_PARENT, TAG_BITS};
use super::limits::{Limit, MAX_COPIED_BYTES, MAX_DEPTH, MAX_ITEMS, MAX_VALUES};
use super::{Node, Site, Strings, Tag, Tape};
use crate::report::wording::Numeral;
use rustc_hash::FxHashMap;

/// Writes a tape in document order: `out.key("CPU").site(site).number(1.0)`.
///
/// A second value at the top is the map of implied context. Past a limit the builder ignores all further calls, and its
/// tape stands for that limit. A loop that expands its input must stop once `is_full`.
pub struct Builder {
    cells: Vec<Cell>,
    strings: Strings,
    /// The ids of constant strings, by address, which is quicker to look up than their text.
    constants: FxHashMap<*const str, u32>,
    sites: Vec<Site>,
    keeps_sites: bool,
    limited: bool,
    past: Option<Limit>,
    /// The innermost open container, and how many children it has so far.
    parent: u32,
    siblings: u32,
    in_list: bool,
    depth: usize,
    items: usize,
    next_key: u32,
    next_site: Site,
}

impl Builder {
    /// For a text: it keeps sites and holds to the limits.
    pub fn for_text() -> Self {
        Self { keeps_sites: true, ..Self::for_value() }
    }

    /// For a caller's value: it holds to the limits.
    pub fn for_value() -> Self {
        Self { limited: true, ..Self::for_output() }
    }

    /// For our own results, whose size follows from an input that was within the limits.
    pub fn for_output() -> Self {
        Self {
            cells: Vec::with_capacity(32),
            strings: Strings::default(),
            constants: FxHashMap::default(),
            sites: Vec::new(),
            keeps_sites: false,
            limited: false,
            past: None,
            parent: NO_PARENT,
            siblings: 0,
            in_list: false,
            depth: 0,
            items: 0,
            next_key: 0,
            next_site: Site::default(),
        }
    }

    /// The key of the next value. It is ignored in a list.
    pub fn key(&mut self, key: &str) -> &mut Self {
        if self.past.is_none() {
            self.next_key = self.interned(key);
        }
        self
    }

    /// As `key`, for one that has been interned.
    pub fn key_by_id(&mut self, id: u32) {
        self.next_key = id;
    }

    /// Makes room for about this many cells at once.
    pub fn reserve(&mut self, cells: usize) {
        self.cells.reserve(cells);
        self.sites.reserve(if self.keeps_sites { cells } else { 0 });
    }

    /// Where the next value is written.
    pub fn site(&mut self, site: Site) -> &mut Self {
        self.next_site = site;
        self
    }

    pub fn null(&mut self) {
        self.push(Tag::Null, 0);
    }

    pub fn bool(&mut self, value: bool) {
        self.push(Tag::Bool, value.into());
    }

    pub fn number(&mut self, value: f64) {
        self.push(Tag::Number, value.to_bits());
    }

    /// As `site` and `number`, for a reader's innermost loop.
    pub fn number_at(&mut self, value: f64, site: Site) {
        self.push_at(Tag::Number, value.to_bits(), site);
    }

    pub fn string(&mut self, value: &str) {
        self.push_text(Tag::String, value);
    }

    /// A value that is only known at run time, named as it is written (`args.gpus`).
    pub fn unknown(&mut self, name: &str) {
        self.push_text(Tag::Unknown, name);
    }

    /// A value that no record holds, described for a message (`a set`).
    pub fn foreign(&mut self, description: &str) {
        self.push_text(Tag::Foreign, description);
    }

    pub fn begin_list(&mut self) {
        self.begin(Tag::List);
    }

    pub fn begin_map(&mut self) {
        self.begin(Tag::Map);
    }

    /// Closes the innermost list or map.
    pub fn end(&mut self) {
        let (end, len) = (self.cells.len() as u64, u64::from(self.siblings));
        let Some(cell) = self.cells.get_mut(self.parent as usize).filter(|_| self.past.is_none()) else { return };
        // While a container is open, its payload keeps the count of its own siblings.
        self.siblings = std::mem::replace(&mut cell.payload, len << 32 | end) as u32;
        self.parent = cell.link >> TAG_BITS;
        self.in_list = self.cells.get(self.parent as usize).is_some_and(|parent| parent.is(Tag::List));
        self.depth -= 1;
    }

    /// Closes the innermost list or map, whose text has turned out to end at `offset`.
    pub fn end_at(&mut self, offset: usize) {
        if let Some(site) = self.sites.get_mut(self.parent as usize) {
            (site.value.end, site.entry.end) = (offset as u32, offset as u32);
        }
        self.end();
    }

    /// Copies a node of another tape, with all that it holds and their sites.
    pub fn copy(&mut self, node: Node) {
        self.copy_as(node, node.site());
    }

    /// As `copy`, with another site for the node itself.
    pub fn copy_as(&mut self, node: Node, site: Site) {
        self.site(site);
        match node.tag() {
            tag @ (Tag::List | Tag::Map) => {
                self.begin(tag);
                for child in node.children() {
                    if self.is_full() {
                        return;
                    }
                    self.key(child.key()).copy(child);
                }
                self.end();
            }
            tag @ (Tag::String | Tag::Unknown | Tag::Foreign) => self.push_text(tag, node.string()),
            Tag::PastLimit => self.past = node.past_limit(),
            tag => self.push(tag, node.cell.payload),
        }
    }

    /// Gives up: the tape will stand for this limit.
    pub fn refuse(&mut self, limit: Limit) {
        self.past.get_or_insert(limit);
    }

    pub fn is_full(&self) -> bool {
        self.past.is_some()
    }

    pub fn finish(mut self) -> Tape {
        if let Some(limit) = self.past {
            return Tape::from_parts(vec![Cell::past(limit)], Strings::default());
        }
        while self.depth > 0 {
            self.end();
        }
        let tape = Tape { sites: self.sites, ..Tape::from_parts(self.cells, self.strings) };
        if self.limited { tape.with_keys_limited() } else { tape }
    }

    /// The id of a string, which is added to the tape's strings if it is new.
    pub fn interned(&mut self, text: &str) -> u32 {
        self.strings.intern(text)
    }

    /// As `interned`, for a string that is written in our own code.
    pub fn constant(&mut self, text: &'static str) -> u32 {
        *self.constants.entry(text).or_insert_with(|| self.strings.intern(text))
    }

    fn begin(&mut self, tag: Tag) {
        if self.limited && self.depth >= MAX_DEPTH {
            self.refuse(Limit::Depth);
        }
        let index = self.cells.len() as u32;
        self.push(tag, u64::from(self.siblings) + 1);
        (self.parent, self.siblings, self.in_list) = (index, 0, tag == Tag::List);
        self.depth += 1;
    }

    fn push_text(&mut self, tag: Tag, text: &str) {
        if self.limited && self.strings.text().len() + text.len() > MAX_COPIED_BYTES {
            self.refuse(Limit::Text);
        }
        let id = if self.is_full() { 0 } else { self.strings.push(text) };
        self.push(tag, id.into());
    }

    fn push(&mut self, tag: Tag, payload: u64) {
        let site = std::mem::take(&mut self.next_site);
        self.push_at(tag, payload, site);
    }

    #[inline(always)]
    fn push_at(&mut self, tag: Tag, payload: u64, site: Site) {
        self.items += usize::from(self.in_list);
        if self.limited && (self.items > MAX_ITEMS || self.cells.len() >= MAX_VALUES) {
            self.refuse(if self.items > MAX_ITEMS { Limit::Items } else { Limit::Values });
        }
        if self.is_full() {
            return;
        }
        let key = if self.in_list { self.siblings } else { self.next_key };
        self.cells.push(Cell { payload, key, link: self.parent << TAG_BITS | tag as u32 });
        self.siblings += 1;
        if self.keeps_sites {
            self.sites.push(site);
        }
    }

    /// Turns the string or number just written into the key of the next value.
    pub(super) fn last_as_key(&mut self) {
        let Some(cell) = self.cells.pop_if(|cell| self.past.is_none() && !cell.is_container()) else { return };
        self.sites.truncate(self.cells.len());
        self.siblings = self.siblings.saturating_sub(1);
        if cell.is(Tag::Number) {
            self.key(&Numeral(f64::from_bits(cell.payload)).to_string());
        } else {
            self.next_key = cell.payload as u32;
        }
    }
}
