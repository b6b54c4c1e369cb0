//! Puts the parser's events together into a tree. Open lists and maps are on a stack of its own, so nothing recurses.

use super::errors::{self, Cause, YamlError};
use super::scalars;
use super::source::Source;
use crate::syntax::tree::{Data, Item, Shape, inherit, overriding};
use crate::tape::limits::{Limit, MAX_DEPTH, MAX_ITEMS};
use crate::tape::{Notation, Site, Span};
use rustc_hash::{FxHashMap, FxHashSet};
use saphyr_parser::{Event, Parser, ScalarStyle, Tag};
use std::borrow::Cow;
use std::ops::Range;

/// A list or map that has not ended yet.
struct Open {
    shape: Shape,
    notation: Notation,
    /// Where it starts, with and without its anchor and tag.
    entry_start: usize,
    value_start: usize,
    anchor: usize,
    /// What it is instead, if it has a tag of some program's own.
    unknown: Option<Data>,
    is_aliased: bool,
    own: Vec<Item>,
    inherited: Vec<Item>,
    /// The key whose value comes next.
    key: Option<Key>,
}

struct Key {
    name: String,
    span: Range<usize>,
    /// `None` after a `?`, where it cannot be edited as other entries are.
    entry_start: Option<usize>,
    is_merge: bool,
}

struct Composer<'a> {
    source: &'a Source<'a>,
    open: Vec<Open>,
    documents: Vec<Item>,
    aliased: FxHashSet<usize>,
    anchors: FxHashMap<usize, Item>,
    /// Where the last value ended, before any comments and blank lines.
    last_end: usize,
    /// How many entries merge keys have copied.
    merged: usize,
}

/// The documents, as a tuple.
pub fn documents(source: &Source) -> Result<Item, YamlError> {
    let text = source.text;
    if let Some(at) = text.find('\0') {
        return Err(YamlError { at, cause: errors::UNPRINTABLE });
    }
    // The parser holds all that is between brackets in memory before it gives the first event.
    if text.bytes().filter(|&byte| byte == b',').count() > MAX_ITEMS {
        return Err(YamlError { at: 0, cause: Cause::Past(Limit::Items) });
    }
    let (open, documents, anchors) = (Vec::new(), Vec::new(), FxHashMap::default());
    let mut composer = Composer { source, open, documents, aliased: aliased(text), anchors, last_end: 0, merged: 0 };
    for parsed in Parser::new_from_str(text) {
        let (event, span) = parsed.map_err(|error| YamlError::of_parser(&error, source))?;
        let range = source.offset(span.start)..source.offset(span.end);
        let at = range.start;
        composer.take(event, range).map_err(|cause| YamlError { at, cause })?;
    }
    match Data::container(Shape::Tuple, composer.documents) {
        Data::Past(limit) => Err(YamlError { at: 0, cause: Cause::Past(limit) }),
        all => Ok(all.at(source.site(Site::item(Span::new(0, composer.last_end))))),
    }
}

/// The anchors that an alias names. They have to be known before what is under them is read.
fn aliased(text: &str) -> FxHashSet<usize> {
    if !text.contains('&') || !text.contains('*') {
        return FxHashSet::default();
    }
    let events = Parser::new_from_str(text).map_while(Result::ok);
    events.filter_map(|(event, _)| if let Event::Alias(anchor) = event { Some(anchor) } else { None }).collect()
}

impl Composer<'_> {
    fn take(&mut self, event: Event, range: Range<usize>) -> Result<(), Cause> {
        match event {
            Event::DocumentStart(is_marked) => self.last_end = if is_marked { range.end } else { range.start },
            Event::Scalar(text, style, anchor, tag) => self.scalar(text, style, anchor, tag.as_deref(), range)?,
            Event::Alias(anchor) => self.alias(anchor, range)?,
            Event::SequenceStart(anchor, tag) => self.begin(Shape::List, anchor, tag.as_deref(), range.start)?,
            Event::MappingStart(anchor, tag) => self.begin(Shape::Map, anchor, tag.as_deref(), range.start)?,
            Event::SequenceEnd | Event::MappingEnd => self.end(range.start)?,
            _ => {}
        }
        Ok(())
    }

    fn wants_key(&self) -> bool {
        self.open.last().is_some_and(|open| open.shape == Shape::Map && open.key.is_none())
    }

    fn is_aliased(&self, anchor: usize) -> bool {
        self.aliased.contains(&anchor) || self.open.last().is_some_and(|open| open.is_aliased)
    }

    fn value_start(&self, start: usize, anchor: usize, tag: Option<&Tag>) -> usize {
        self.source.after_properties(start, usize::from(anchor != 0) + usize::from(tag.is_some()))
    }

    /// Just after the colon or dash that comes next, if one does.
    fn after_indicator(&self) -> usize {
        let next = self.source.next_token(self.last_end);
        let indicator = self.open.last().map(|open| if open.shape == Shape::Map { ':' } else { '-' });
        if indicator.is_some_and(|indicator| self.source.from(next).starts_with(indicator)) {
            next + 1
        } else {
            self.last_end
        }
    }

    fn scalar(
        &mut self,
        text: Cow<str>,
        style: ScalarStyle,
        anchor: usize,
        tag: Option<&Tag>,
        range: Range<usize>,
    ) -> Result<(), Cause> {
        let (source, start) = (self.source, self.value_start(range.start, anchor, tag));
        let (value, notation) = match style {
            ScalarStyle::Plain if !text.is_empty() => (start..range.end, Notation::Plain),
            ScalarStyle::Plain => {
                let end = if anchor == 0 && tag.is_none() { self.after_indicator() } else { range.end };
                (end..end, Notation::Plain)
            }
            ScalarStyle::SingleQuoted | ScalarStyle::DoubleQuoted => {
                (start..source.after_quoted(start), Notation::Plain)
            }
            ScalarStyle::Literal => (self.block_lines(start, range.end), Notation::LiteralBlock),
            ScalarStyle::Folded => (self.block_lines(start, range.end), Notation::FoldedBlock),
        };
        let is_plain = style == ScalarStyle::Plain;
        if is_plain && (text.starts_with('\u{a0}') || text.starts_with("-\u{a0}") || text.contains(":\u{a0}")) {
            return Err(errors::NO_BREAK_SPACE);
        }
        let entry_start =
            if is_plain && text.is_empty() && anchor == 0 && tag.is_none() { value.start } else { range.start };
        let entry = Span::new(entry_start, value.end);
        let site = Site {
            value: value.clone().into(),
            entry,
            notation,
            used_elsewhere: self.is_aliased(anchor),
            ..Site::default()
        };
        let item = || scalars::value(&text, is_plain, tag).at(source.site(site));
        if anchor != 0 {
            self.anchors.insert(anchor, item());
        }
        if self.wants_key() {
            self.key(text.to_string(), value, entry_start, is_plain);
            return Ok(());
        }
        self.last_end = value.end;
        self.add(item())
    }

    /// The lines below the `|` or `>` at `header`, without the blank ones at their end.
    fn block_lines(&self, header: usize, end: usize) -> Range<usize> {
        let (source, header_end) = (self.source, self.source.end_of_line(header));
        let start = header_end + if source.from(header_end).starts_with("\r\n") { 2 } else { 1 };
        match source.text.get(start..end).unwrap_or_default().trim_end().len() {
            0 => header_end..header_end,
            length => start..source.end_of_line(start + length),
        }
    }

    fn key(&mut self, name: String, span: Range<usize>, start: usize, is_plain: bool) {
        let before = self.source.text.get(..start).unwrap_or_default();
        let entry_start = Some(start).filter(|_| !before.trim_end_matches(' ').ends_with('?'));
        self.last_end = span.end;
        if let Some(map) = self.open.last_mut() {
            map.key = Some(Key { is_merge: is_plain && name == "<<", name, span, entry_start });
        }
    }

    fn alias(&mut self, anchor: usize, range: Range<usize>) -> Result<(), Cause> {
        // An anchor whose value has not ended yet would be inside itself.
        let value = self.anchors.get(&anchor).ok_or(Cause::Past(Limit::Depth))?.clone();
        if self.wants_key() {
            self.key(value.as_str().ok_or(errors::ODD_KEY)?.into(), range.clone(), range.start, false);
            return Ok(());
        }
        self.last_end = range.end;
        let alias = self.source.site(Site { used_elsewhere: true, ..Site::item(range.into()) });
        // What holds more is pointed at where that is written.
        let holds_more = value.shape().is_some() || super::is_literal_block(&value);
        self.add(value.at(if holds_more { Site { entry: alias.entry, ..value.site() } } else { alias }))
    }

    fn begin(&mut self, shape: Shape, anchor: usize, tag: Option<&Tag>, mut entry_start: usize) -> Result<(), Cause> {
        if self.wants_key() {
            return Err(errors::ODD_KEY);
        }
        if self.open.len() >= MAX_DEPTH {
            return Err(Cause::Past(Limit::Depth));
        }
        let parent = self.open.last().map(|open| (open.shape, open.notation));
        // The parser starts a list that is not indented below its key after its first dash.
        if shape == Shape::List && parent == Some((Shape::Map, Notation::Indented)) {
            entry_start = self.source.next_token(self.after_indicator());
        }
        let value_start = self.value_start(entry_start, anchor, tag);
        let notation = match parent {
            _ if self.source.from(value_start).starts_with(['[', '{']) => Notation::Brackets,
            // A pair with no braces of its own, as in `[CPU: 1]`.
            Some((_, Notation::Brackets)) => Notation::Plain,
            _ => Notation::Indented,
        };
        self.last_end = value_start + usize::from(notation == Notation::Brackets);
        let (unknown, is_aliased, own, inherited) =
            (tag.and_then(scalars::unknown), self.is_aliased(anchor), Vec::new(), Vec::new());
        self.open.push(Open {
            shape,
            notation,
            entry_start,
            value_start,
            anchor,
            unknown,
            is_aliased,
            own,
            inherited,
            key: None,
        });
        Ok(())
    }

    fn end(&mut self, at: usize) -> Result<(), Cause> {
        let Some(mut open) = self.open.pop() else { return Ok(()) };
        if open.notation == Notation::Brackets {
            self.last_end = at + 1;
        }
        if !open.inherited.is_empty() {
            open.inherited.append(&mut open.own);
            open.own = overriding(&open.inherited);
        }
        let (value, entry) = (Span::new(open.value_start, self.last_end), Span::new(open.entry_start, self.last_end));
        let site = Site { value, entry, notation: open.notation, used_elsewhere: open.is_aliased, ..Site::default() };
        let item = open.unknown.unwrap_or_else(|| Data::container(open.shape, open.own)).at(self.source.site(site));
        if open.anchor != 0 {
            self.anchors.insert(open.anchor, item.clone());
        }
        self.add(item)
    }

    /// Puts a finished value into what holds it.
    fn add(&mut self, item: Item) -> Result<(), Cause> {
        if let Data::Past(limit) = item.data() {
            return Err(Cause::Past(*limit));
        }
        let siblings = match self.open.last_mut() {
            None => &mut self.documents,
            Some(open) => match open.key.take() {
                None => &mut open.own,
                Some(key) if key.is_merge => return merge(&item, &mut open.inherited, &mut self.merged),
                Some(key) => {
                    let entry = key.entry_start.map(|start| Span::new(start, self.last_end)).unwrap_or_default();
                    let spans = self.source.site(Site { key: key.span.into(), entry, ..Site::default() });
                    open.own.push(item.entered(spans.key, spans.entry).named(&key.name));
                    return if open.own.len() > MAX_ITEMS { Err(Cause::Past(Limit::Items)) } else { Ok(()) };
                }
            },
        };
        siblings.push(item);
        if siblings.len() > MAX_ITEMS { Err(Cause::Past(Limit::Items)) } else { Ok(()) }
    }
}

/// Adds the entries that a merge key brings. `copied` counts them over the whole text.
fn merge(value: &Item, inherited: &mut Vec<Item>, copied: &mut usize) -> Result<(), Cause> {
    // Of several maps the first wins, so it goes last.
    for map in if value.is_list() { value.children() } else { std::slice::from_ref(value) }.iter().rev() {
        *copied += 1 + map.children().len();
        if *copied > MAX_ITEMS {
            return Err(Cause::Past(Limit::Items));
        }
        if !map.is_map() {
            return Err(errors::ODD_MERGE);
        }
        inherit(map, inherited);
    }
    Ok(())
}
