//! Documents, lists and maps. A `parent` is the column of the key or dash that a value belongs to, or 0.

use super::cursor::{Cursor, Wording, is_space};
use super::scalars::typed;
use crate::support::Scan;
use crate::syntax::tree::{Data, Item, Shape, inherit, overriding};
use crate::tape::Notation;
use crate::tape::Span;
use crate::tape::limits::{Limit, MAX_DEPTH, MAX_ITEMS};

const CHECK: &str = "Check the indentation, quotes and colons here.";
pub const UNEXPECTED: Wording = ("This cannot be read as YAML.", CHECK);
const MISALIGNED: Wording = ("This YAML line is not indented like the entries before it.", CHECK);
const NO_COLON: Wording = ("YAML expects a key, a colon and a space here.", CHECK);
const NO_COMMA: Wording = ("YAML expects a comma or a closing bracket here.", CHECK);
const NO_ANCHOR: Wording = ("This alias names no anchor before it.", "Check its spelling.");
pub const BARE_PAIR: Wording = ("A key is not read here without braces of its own.", "Write it as in [{CPU: 1}].");
pub const UNSUPPORTED: Wording = (
    "Tags, directives, templates and keys other than plain text are not read in YAML.",
    "Render the template, or write this as ordinary keys and values.",
);

/// What a value comes after.
#[derive(Clone, Copy, PartialEq)]
enum After {
    /// A dash or the start of a line, where a list or map may begin at once.
    Indentation,
    Key,
    Marker,
}

/// The children of a list or map so far.
#[derive(Default)]
struct Children {
    own: Vec<Item>,
    inherited: Vec<Item>,
}

impl Cursor<'_> {
    pub fn documents(&mut self) -> Item {
        let mut documents = Vec::new();
        self.skip_space();
        while self.at < self.text.len() && self.fault.is_none() {
            let marker = if self.column() == 0 { self.peek() } else { b' ' };
            match marker {
                0 => self.fail(&UNEXPECTED),
                b' ' => {}
                _ => self.at += 3,
            }
            if marker != b'.' {
                self.last_end = self.at;
                documents.push(self.value(0, if marker == b'-' { After::Marker } else { After::Indentation }));
            }
            self.skip_space();
            if self.column() > 0 && (marker != b'.' || !self.starts_line()) {
                self.fail(if self.starts_line() { &MISALIGNED } else { &UNEXPECTED });
            }
        }
        let all = Data::container(Shape::Tuple, documents);
        if let Data::Past(limit) = all {
            self.refuse(limit);
        }
        self.made(all, 0, Notation::Plain)
    }

    /// True where a value that could have been written is left out.
    fn is_absent(&self, parent: usize, after: After) -> bool {
        let is_own_list = after == After::Key && self.column() == parent && self.is_at(b'-');
        match self.brackets {
            0 => self.column() == 0 || (self.starts_line() && self.column() <= parent && !is_own_list),
            _ => self.column() == 0 || b",]}".contains(&self.peek()),
        }
    }

    fn value(&mut self, parent: usize, after: After) -> Item {
        self.skip_space();
        if self.peek() != b'&' || self.is_absent(parent, after) {
            return self.unanchored(parent, after, after == After::Indentation);
        }
        let name = self.name();
        let anchor = self.anchor_names.intern(name);
        // Until it is finished, an alias of it would be inside itself.
        self.set_anchor(anchor, &self.made(Data::Past(Limit::Depth), self.at, Notation::Plain));
        self.skip_space();
        let value = self.unanchored(parent, after, false);
        self.set_anchor(anchor, &value);
        value
    }

    fn set_anchor(&mut self, anchor: usize, value: &Item) {
        match self.anchors.get_mut(anchor) {
            Some(earlier) => *earlier = value.clone(),
            None => self.anchors.push(value.clone()),
        }
    }

    fn unanchored(&mut self, parent: usize, after: After, may_open: bool) -> Item {
        if self.is_absent(parent, after) {
            return self.made(Data::Null, self.last_end, Notation::Plain);
        }
        let (start, line, in_block) = (self.at, self.line_start, self.brackets == 0);
        let may_open = in_block && (may_open || self.starts_line());
        let value = match self.peek() {
            b'-' if may_open && self.is_at(b'-') => return self.container(Shape::List, 0),
            b'|' | b'>' if in_block => return self.block_scalar(parent),
            b'[' => self.container(Shape::List, b']'),
            b'{' => self.container(Shape::Map, b'}'),
            b'*' => self.alias(),
            first => {
                let text = self.scalar(parent);
                self.skip(|byte| byte == b' ' || byte == b'\t');
                if may_open && self.is_at(b':') && self.line_start == line {
                    self.at = start;
                    return self.container(Shape::Map, 0);
                }
                let data = if matches!(first, b'"' | b'\'') { None } else { typed(&text) };
                self.made(data.unwrap_or_else(|| Data::String(text.as_str().into())), start, Notation::Plain)
            }
        };
        self.skip(|byte| byte == b' ' || byte == b'\t');
        if self.peek() == b':' {
            // An anchor on a key, or a list, map or alias as one, is YAML. A second key on a line is not.
            let is_odd_key = self.line_start == line && (may_open || self.since(line).has("&"));
            self.fail(if !in_block {
                &BARE_PAIR
            } else if is_odd_key {
                &UNSUPPORTED
            } else {
                &MISALIGNED
            });
        }
        value
    }

    fn alias(&mut self) -> Item {
        let (start, name) = (self.at, self.name());
        match self.anchor_names.get(name).and_then(|anchor| self.anchors.get(anchor)) {
            Some(value) if value.shape().is_some() => {
                value.entered(Span::default(), self.made(Data::Null, start, Notation::Plain).site().entry)
            }
            Some(value) => self.made(value.data().clone(), start, Notation::Plain),
            None => {
                self.at = start;
                self.fail(&NO_ANCHOR);
                self.made(Data::Null, start, Notation::Plain)
            }
        }
    }

    /// A list or map that ends with the bracket `closer` or, if that is 0, with its indentation.
    fn container(&mut self, shape: Shape, closer: u8) -> Item {
        let (start, column, in_brackets) = (self.at, self.column(), usize::from(closer != 0));
        let mut children = Children::default();
        (self.depth, self.brackets, self.at) = (self.depth + 1, self.brackets + in_brackets, start + in_brackets);
        self.skip_space();
        while self.fault.is_none() && (closer == 0 || self.peek() != closer) {
            if self.depth > MAX_DEPTH || children.own.len().max(self.merged) > MAX_ITEMS {
                self.refuse(if self.depth > MAX_DEPTH { Limit::Depth } else { Limit::Items });
            } else if closer != 0 && self.is_absent(column, After::Marker) {
                self.fail(&NO_COMMA);
            } else if shape == Shape::Map {
                self.entry(column, &mut children);
            } else {
                self.at += 1 - in_brackets;
                self.last_end = self.at;
                children.own.push(self.value(column, After::Indentation));
            }
            self.skip_space();
            if closer == 0 {
                if self.column() > if self.starts_line() { column } else { 0 } {
                    self.fail(if self.starts_line() { &MISALIGNED } else { &UNEXPECTED });
                }
                if self.column() < column || (shape == Shape::List && !self.is_at(b'-')) {
                    break;
                }
            } else if self.peek() == b',' {
                self.at += 1;
                self.skip_space();
            } else if self.peek() != closer {
                self.fail(if self.peek() == b':' { &BARE_PAIR } else { &NO_COMMA });
            }
        }
        if closer != 0 && self.fault.is_none() {
            self.at += 1;
            self.last_end = self.at;
        }
        (self.depth, self.brackets) = (self.depth - 1, self.brackets - in_brackets);
        let Children { mut own, mut inherited } = children;
        if !inherited.is_empty() {
            inherited.append(&mut own);
            own = overriding(&inherited);
        }
        self.made(Data::container(shape, own), start, if closer == 0 { Notation::Indented } else { Notation::Brackets })
    }

    fn entry(&mut self, column: usize, children: &mut Children) {
        let (start, is_plain) = (self.at, self.peek() == b'<');
        // No line continues a key, except between brackets.
        let name = self.scalar(usize::MAX);
        let key = self.made(Data::Null, start, Notation::Plain).site().entry;
        self.skip_space();
        let is_close = self.brackets > 0 || (self.line_start <= start && self.is_at(b':'));
        if self.peek() == b':' && is_close {
            self.at += 1;
            self.last_end = self.at;
        } else if self.brackets == 0 || !self.is_absent(column, After::Key) {
            self.at = start;
            self.fail(&NO_COLON);
        }
        let value = self.value(column, After::Key);
        if name == "<<" && is_plain {
            // Of several maps the first wins, so it goes last.
            for source in if value.is_list() { value.children() } else { std::slice::from_ref(&value) }.iter().rev() {
                self.merged += source.children().len();
                if self.merged <= MAX_ITEMS && source.is_map() {
                    inherit(source, &mut children.inherited);
                } else if source.is_map() || source.is_unknown() {
                    return self.refuse(Limit::Items);
                } else {
                    self.at = start;
                    return self.fail(&UNSUPPORTED);
                }
            }
        } else {
            children
                .own
                .push(value.entered(key, self.made(Data::Null, start, Notation::Plain).site().entry).named(&name));
        }
    }
}

impl<'a> Cursor<'a> {
    /// The name after `&` or `*`.
    fn name(&mut self) -> &'a str {
        self.at += 1;
        let start = self.at;
        self.skip(|byte| !is_space(byte) && !b",[]{}".contains(&byte));
        self.last_end = self.at;
        if self.at == start {
            self.fail(&UNEXPECTED);
        }
        self.since(start)
    }
}
