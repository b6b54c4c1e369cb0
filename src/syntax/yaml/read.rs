use super::{BLOCK, FLOW, FOLDED, LITERAL};
use crate::syntax::limits::{Limit, MAX_DEPTH, MAX_ITEMS};
use crate::syntax::tree::{Data, Item, Shape, inherit, overriding};
use crate::syntax::words::is_among;
use crate::syntax::{Reading, Site, Span};
use saphyr_parser::{Event, Parser, ScalarStyle, StrInput};

/// Reads the whole text, and gives its documents as a tuple.
pub fn read(reading: &mut Reading) -> Option<Item> {
    let text = reading.text();
    // A web page leaves these in a copy, and the parser would take them for part of a key.
    let mut triples = text.as_bytes().windows(3);
    if let Some(at) = triples.position(|bytes| matches!(bytes, [b'\n' | b':' | b'-', 0xc2, 0xa0])) {
        return reading.unreadable(
            Span::new(at + 1, at + 3),
            "YAML does not take a no-break space.",
            "Type an ordinary space in its place.",
        );
    }
    documents(text, Span::new(0, text.len()), None, reading)
}

/// True for a string whose lines stand in the text just as they are, apart from their indentation.
pub fn is_literal_block(string: &Item) -> bool {
    string.site().style == LITERAL
}

/// Reads the YAML that a string holds. Its sites are in the outer text.
pub fn embedded(string: &Item, reading: &mut Reading) -> Option<Item> {
    if is_literal_block(string) {
        return documents(reading.text(), string.span(), None, reading);
    }
    let text = string.as_str().unwrap_or_default();
    documents(text, Span::new(0, text.len()), Some(string.span()), reading)
}

fn documents(text: &str, span: Span, pinned: Option<Span>, reading: &mut Reading) -> Option<Item> {
    let parser = Parser::new_from_str(span.of(text));
    let place = (0, span.start as usize);
    let mut reader = Reader { text, parser, pinned, place, anchors: Vec::new(), merged: 0, last_end: 0, reading };
    let mut documents = Vec::new();
    loop {
        match reader.next()? {
            (Event::StreamEnd, _) => break,
            (Event::StreamStart | Event::DocumentStart(_) | Event::DocumentEnd, _) => {}
            (event, span) => documents.push(reader.value(event, span, 0)?),
        }
    }
    match Data::container(Shape::Tuple, documents) {
        Data::Past(limit) => reading.past_limit(Span::default(), limit),
        all => Some(all.at(Site::default())),
    }
}

struct Reader<'a, 'r, 't> {
    text: &'a str,
    parser: Parser<'a, StrInput<'a>>,
    /// The span of the outer text that stands for every span, when escapes keep the two from lining up.
    pinned: Option<Span>,
    /// The parser counts characters. This is the last count that was turned into an offset, with that offset.
    place: (usize, usize),
    anchors: Vec<Option<Item>>,
    /// How many entries merge keys have copied.
    merged: usize,
    /// Where the last value ended, before any comments and blank lines.
    last_end: u32,
    reading: &'r mut Reading<'t>,
}

impl<'a> Reader<'a, '_, '_> {
    fn offset(&mut self, characters: usize) -> usize {
        let (count, offset) = &mut self.place;
        while *count != characters {
            let step = if *count < characters { 1 } else { -1 };
            *count = count.wrapping_add_signed(step);
            *offset = offset.wrapping_add_signed(step);
            while *offset < self.text.len() && !self.text.is_char_boundary(*offset) {
                *offset = offset.wrapping_add_signed(step);
            }
        }
        self.text.len().min(*offset)
    }

    fn next(&mut self) -> Option<(Event<'a>, Span)> {
        match self.parser.next_event()? {
            Ok((event, span)) => {
                Some((event, Span::new(self.offset(span.start.index()), self.offset(span.end.index()))))
            }
            Err(error) => {
                let start = self.offset(error.marker().index());
                let line = self.text.get(start..)?.lines().next().unwrap_or_default();
                let span = self.pinned.unwrap_or(Span::new(start, start + line.len()));
                let message = ["This cannot be read as YAML: ", error.info(), "."].concat();
                self.reading.unreadable(
                    span,
                    message,
                    "Check the indentation (spaces, not tabs), quotes and colons here.",
                )
            }
        }
    }

    fn site(&self, span: Span, style: u8) -> Site {
        self.pinned.map_or(Site { style, ..Site::item(span) }, Site::derived)
    }

    fn value(&mut self, event: Event<'a>, mut span: Span, depth: usize) -> Option<Item> {
        let (item, anchor) = match event {
            Event::Scalar(text, style, anchor, tag) => {
                let is_block = matches!(style, ScalarStyle::Literal | ScalarStyle::Folded);
                if is_block {
                    span.end = span.start + span.of(self.text).trim_end().len() as u32;
                    // Its first line is the `|` or `>`.
                    let written = span.of(self.text);
                    span.start +=
                        written.bytes().position(|byte| byte == b'\n').map_or(written.len(), |at| at + 1) as u32;
                } else if text.is_empty() && style == ScalarStyle::Plain {
                    span = Span::at(self.last_end as usize);
                }
                self.last_end = span.end;
                let is_typed = style == ScalarStyle::Plain && tag.is_none_or(|tag| tag.suffix != "str");
                let data = is_typed.then(|| plain(&text)).flatten().unwrap_or_else(|| Data::String((*text).into()));
                (
                    data.at(self.site(
                        span,
                        if style == ScalarStyle::Literal {
                            LITERAL
                        } else if is_block {
                            FOLDED
                        } else {
                            0
                        },
                    )),
                    anchor,
                )
            }
            Event::SequenceStart(anchor, _) => (self.container(Shape::List, span, depth)?, anchor),
            Event::MappingStart(anchor, _) => (self.container(Shape::Map, span, depth)?, anchor),
            Event::Alias(anchor) => {
                self.last_end = span.end;
                // An anchor that is not finished yet holds its own alias.
                let Some(Some(item)) = self.anchors.get(anchor) else {
                    return self.reading.past_limit(span, Limit::Depth);
                };
                let used = Site { computed: true, ..self.site(span, 0) };
                return Some(if item.shape().is_some() {
                    item.entered(Span::default(), used.entry)
                } else {
                    item.at(used)
                });
            }
            _ => return None,
        };
        if anchor > 0 {
            self.anchors.resize(self.anchors.len().max(anchor + 1), None);
            *self.anchors.get_mut(anchor)? = Some(item.clone());
        }
        Some(item)
    }

    fn container(&mut self, shape: Shape, opening: Span, depth: usize) -> Option<Item> {
        let is_flow = matches!(opening.of(self.text).as_bytes(), [b'[' | b'{', ..]);
        let (mut children, mut inherited) = (Vec::new(), Vec::new());
        loop {
            let (event, span) = self.next()?;
            if depth >= MAX_DEPTH || children.len() > MAX_ITEMS || self.merged > MAX_ITEMS {
                let limit = if depth >= MAX_DEPTH { Limit::Depth } else { Limit::Items };
                return self.reading.past_limit(self.pinned.unwrap_or(opening), limit);
            }
            let name = match &event {
                Event::SequenceEnd | Event::MappingEnd => {
                    self.last_end = if is_flow { span.start + 1 } else { self.last_end };
                    break;
                }
                Event::Scalar(text, ..) if shape == Shape::Map => text.as_ref().to_owned(),
                _ => String::new(),
            };
            let first = self.value(event, span, depth + 1)?;
            if shape == Shape::List {
                children.push(first);
                continue;
            }
            let (event, span) = self.next()?;
            let value = self.value(event, span, depth + 1)?;
            if name == "<<" {
                // Of several maps the first wins, so it goes last.
                for source in if value.is_list() { value.children() } else { std::slice::from_ref(&value) }.iter().rev()
                {
                    self.merged += source.children().len();
                    if self.merged <= MAX_ITEMS {
                        inherit(source, &mut inherited);
                    }
                }
            } else {
                let key = first.site().entry;
                let entry = if key.is_empty() { key } else { Span { end: self.last_end, ..key } };
                children.push(value.entered(key, entry).named(&name));
            }
        }
        // The parser puts the start of a list that is not indented after its first dash.
        let before = self.text.get(..opening.start as usize)?.trim_end();
        let is_late = shape == Shape::List
            && !is_flow
            && before.ends_with('-')
            && !self.text.get(opening.start as usize..)?.starts_with('-');
        let start = if is_late { before.len() - 1 } else { opening.start as usize };
        let site = self.site(Span::new(start, self.last_end as usize), if is_flow { FLOW } else { BLOCK });
        if !inherited.is_empty() {
            inherited.append(&mut children);
            children = overriding(&inherited);
        }
        Some(Data::container(shape, children).at(site))
    }
}

/// What an unquoted scalar is, unless it is a string.
pub(super) fn plain(text: &str) -> Option<Data> {
    use crate::syntax::python::number;
    let magnitude = text.strip_prefix(['-', '+']).unwrap_or(text);
    let sign = if text.starts_with('-') { -1.0 } else { 1.0 };
    Some(match magnitude.as_bytes() {
        _ if is_among(text, " ~ null Null NULL") => Data::Null,
        _ if is_among(text, "true True TRUE") => Data::Bool(true),
        _ if is_among(text, "false False FALSE") => Data::Bool(false),
        _ if is_among(magnitude, ".inf .Inf .INF") => Data::Float(sign * f64::INFINITY),
        _ if is_among(text, ".nan .NaN .NAN") => Data::Float(f64::NAN),
        // A long run of digits is an id.
        [b'0'..=b'9' | b'.', ..] if text.len() < 32 => match number(magnitude)? {
            Data::Integer(number) => Data::Integer(sign * number),
            Data::Float(number) => Data::Float(sign * number),
            _ => return None,
        },
        _ => return None,
    })
}
