//! Cuts XML into tokens, and refuses any that is malformed or out of place.

use crate::support::Scan;
use crate::tape::Span;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// `<name`
    Start,
    /// `name="value"`
    Attribute,
    /// The `>` that ends a start tag.
    Open,
    /// `/>`
    Empty,
    /// `</name>`
    Close,
    Text,
    Cdata,
    /// `<!ENTITY name "value">`
    Entity,
    /// An entity that is in another file.
    ExternalEntity,
    /// A comment, an instruction, blanks, or another part of the prolog.
    Ignored,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Place {
    #[default]
    Prolog,
    /// Between the brackets of a document type.
    Subset,
    Tag,
    Content,
    Epilog,
}

/// A cursor that holds the parts of the last token.
#[derive(Default)]
pub struct Tokens<'a> {
    text: &'a str,
    pub at: usize,
    pub name: &'a str,
    /// Of an attribute or entity without its quotes, or of a text.
    pub value: Span,
    place: Place,
    depth: usize,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, ..Self::default() }
    }

    /// The kind of the next token, or `None` if it is malformed. Blanks inside a tag are a token of their own.
    pub fn next(&mut self) -> Option<Kind> {
        let start = self.at;
        let kind = if self.place == Place::Tag { self.in_tag() } else { self.between_tags() }?;
        let written = Span::new(start, self.at).of(self.text);
        written.is_all(|byte| byte >= b' ' || is_blank(byte)).then_some(kind)
    }

    fn in_tag(&mut self) -> Option<Kind> {
        if self.blanks() {
            return Some(Kind::Ignored);
        }
        if self.take(">") {
            (self.place, self.depth) = (Place::Content, self.depth + 1);
            return Some(Kind::Open);
        }
        if self.take("/>") {
            return Some(self.left_element(Kind::Empty));
        }
        self.text.as_bytes().get(self.at.checked_sub(1)?).filter(|&&before| is_blank(before))?;
        self.read_name()?;
        self.blanks();
        self.expect("=")?;
        self.blanks();
        self.quoted()?;
        (!self.value.of(self.text).has("<")).then_some(Kind::Attribute)
    }

    fn between_tags(&mut self) -> Option<Kind> {
        let start = self.at;
        if self.take("<!--") {
            self.until("--")?;
            self.expect(">")?;
        } else if self.take("<?") {
            self.read_name()?;
            let spaced = self.blanks();
            self.until("?>")?;
            let is_declaration = start == 0 && self.name == "xml" && self.value.of(self.text).starts_with("version");
            (is_declaration || !self.name.eq_ignore_ascii_case("xml") && (spaced || self.value.is_empty()))
                .then_some(())?;
        } else if self.place == Place::Content {
            return self.content();
        } else if self.blanks() {
        } else if self.place == Place::Subset {
            return self.declaration();
        } else if self.place == Place::Epilog {
            return None;
        } else if self.take("<!DOCTYPE") {
            self.rest_of_declaration()?;
        } else {
            return self.start_tag();
        }
        Some(Kind::Ignored)
    }

    fn content(&mut self) -> Option<Kind> {
        if self.take("<![CDATA[") {
            return self.until("]]>").map(|()| Kind::Cdata);
        }
        if self.take("</") {
            self.read_name()?;
            self.blanks();
            self.expect(">")?;
            self.depth -= 1;
            return Some(self.left_element(Kind::Close));
        }
        self.value = self.skip(|byte| byte != b'<');
        if self.value.is_empty() {
            self.start_tag()
        } else {
            (!self.value.of(self.text).has("]]>")).then_some(Kind::Text)
        }
    }

    fn start_tag(&mut self) -> Option<Kind> {
        self.expect("<")?;
        self.place = Place::Tag;
        self.read_name().map(|()| Kind::Start)
    }

    fn left_element(&mut self, kind: Kind) -> Kind {
        self.place = if self.depth == 0 { Place::Epilog } else { Place::Content };
        kind
    }

    fn declaration(&mut self) -> Option<Kind> {
        let mut kind = Kind::Ignored;
        if self.take("]") {
            self.place = Place::Prolog;
        } else if self.take("<!ENTITY") && self.blanks() && !self.take("%") {
            self.read_name()?;
            self.blanks();
            kind = if self.quoted().is_some() { Kind::Entity } else { Kind::ExternalEntity };
        }
        let value = self.value;
        self.rest_of_declaration()?;
        self.value = value;
        Some(kind)
    }

    /// Passes the `>` that ends a declaration, or the `[` that opens a subset.
    fn rest_of_declaration(&mut self) -> Option<()> {
        loop {
            self.skip(|byte| !matches!(byte, b'>' | b'[' | b'"' | b'\''));
            if self.take("[") {
                self.place = Place::Subset;
                return Some(());
            }
            if self.take(">") {
                return Some(());
            }
            self.quoted()?;
        }
    }

    fn read_name(&mut self) -> Option<()> {
        // Of the characters beyond ASCII, the blocks that hold spaces, quotes and dashes are left out.
        let in_name = |byte: u8| {
            byte.is_ascii_alphanumeric() || b"_:-.".contains(&byte) || byte > 0x7f && !matches!(byte, 0xc2 | 0xe2)
        };
        self.name = self.skip(in_name).of(self.text);
        self.name.as_bytes().first().filter(|&&first| first >= b'A').map(drop)
    }

    fn quoted(&mut self) -> Option<()> {
        let quote = if self.rest().starts_with('"') { "\"" } else { "'" };
        self.expect(quote)?;
        self.until(quote)
    }

    /// Takes the value that ends at a marker, and the marker.
    fn until(&mut self, marker: &str) -> Option<()> {
        self.value = Span::new(self.at, self.at + self.rest().cut(marker)?.0.len());
        self.at = self.value.end as usize + marker.len();
        Some(())
    }

    fn rest(&self) -> &'a str {
        self.text.get(self.at..).unwrap_or_default()
    }
    fn take(&mut self, marker: &str) -> bool {
        let found = self.rest().starts_with(marker);
        self.at += if found { marker.len() } else { 0 };
        found
    }

    fn expect(&mut self, marker: &str) -> Option<()> {
        self.take(marker).then_some(())
    }

    fn blanks(&mut self) -> bool {
        !self.skip(is_blank).is_empty()
    }

    fn skip(&mut self, passes: fn(u8) -> bool) -> Span {
        let start = self.at;
        self.at += self.rest().span(passes).0.len();
        Span::new(start, self.at)
    }
}

fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\r' | b'\n')
}
