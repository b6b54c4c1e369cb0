//! The elements of a parsed document, with the places where they are written.

use crate::tape::{Notation, Site, Span};
use roxmltree::Node;
use std::borrow::Cow;
use std::ops::Range;

pub struct Document<'a> {
    pub(super) tree: roxmltree::Document<'a>,
    /// Where the text that was parsed starts in the text of the reading.
    pub(super) shift: usize,
}

#[derive(Clone, Copy)]
pub struct Element<'a> {
    node: Node<'a, 'a>,
    shift: usize,
    /// What is written before the root comes from an entity.
    root_start: usize,
}

impl Document<'_> {
    pub fn root(&self) -> Element<'_> {
        let node = self.tree.root_element();
        Element { node, shift: self.shift, root_start: node.range().start }
    }
}

impl<'a> Element<'a> {
    /// Without its prefix.
    pub fn name(self) -> &'a str {
        self.node.tag_name().name()
    }

    /// Its own text, with CDATA and without comments.
    pub fn text(self) -> Cow<'a, str> {
        let pieces = self.node.children().filter(Node::is_text).filter_map(|piece| piece.text());
        pieces.fold(Cow::Borrowed(""), |text, piece| text + piece)
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        self.node.children().filter(Node::is_element).map(move |node| Self { node, ..self })
    }

    /// The elements that it holds, at any depth.
    pub fn descendants(self) -> impl Iterator<Item = Self> {
        self.node.descendants().skip(1).filter(Node::is_element).map(move |node| Self { node, ..self })
    }

    /// The name, the value and the site of each.
    pub fn attributes(self) -> impl Iterator<Item = (&'a str, &'a str, Site)> {
        self.node.attributes().map(move |attribute| {
            let site =
                Site { value: self.span(attribute.range_value()), notation: Notation::Attribute, ..Site::default() };
            (attribute.name(), attribute.value(), site)
        })
    }

    /// All of its markup.
    pub fn entry(self) -> Span {
        self.span(self.node.range())
    }

    /// Its content, its name and the whole. The content of `<a/>` is its `/>`.
    pub fn site(self) -> Site {
        let whole = self.node.range();
        let markup = self.node.document().input_text().as_bytes().get(whole.clone()).unwrap_or_default();
        let within = |range: Range<usize>| self.span(whole.start + range.start..whole.start + range.end);
        let name_end = markup.iter().position(|byte| byte.is_ascii_whitespace() || matches!(byte, b'/' | b'>'));
        Site {
            key: within(1..name_end.unwrap_or(markup.len())),
            value: within(content(markup)),
            entry: self.entry(),
            used_elsewhere: whole.start < self.root_start,
            ..Site::default()
        }
    }

    fn span(self, range: Range<usize>) -> Span {
        Span::new(self.shift + range.start, self.shift + range.end)
    }
}

/// Where the content is in the markup of one element.
fn content(markup: &[u8]) -> Range<usize> {
    if markup.ends_with(b"/>") {
        return markup.len() - "/>".len()..markup.len();
    }
    let mut quote = None;
    let tag_end = markup.iter().position(|&byte| {
        match quote {
            Some(open) if byte == open => quote = None,
            None if byte == b'"' || byte == b'\'' => quote = Some(byte),
            _ => {}
        }
        quote.is_none() && byte == b'>'
    });
    tag_end.map_or(0, |end| end + 1)..markup.iter().rposition(|&byte| byte == b'<').unwrap_or(0)
}
