//! From tokens to elements, with the checks that span several tokens.

use super::tokens::{Kind, Tokens};
use crate::report::Effect;
use crate::report::wording::quoted;
use crate::support::{Interner, Scan};
use crate::tape::Notation;
use crate::tape::limits::{Limit, MAX_DEPTH, MAX_ITEMS, MAX_TEXT_BYTES};
use crate::tape::reading::SYNTAX;
use crate::tape::{Reading, Site, Span, Splice};

/// An element or an attribute. In a document each is followed by all that it holds, attributes first.
pub struct Element<'a> {
    /// Without its prefix.
    pub name: &'a str,
    /// Its own text, with CDATA and without comments.
    pub text: String,
    /// Its content, its name and the whole. The content of `<a/>` is its `/>`.
    pub site: Site,
    /// How many elements and attributes it holds, at any depth.
    pub size: usize,
}

/// Why a document cannot be read. The message follows the markup at fault.
#[derive(Clone, Copy)]
enum Fault {
    Malformed(&'static (&'static str, &'static str)),
    ForeignEntity,
    Past(Limit),
}

use Fault::Malformed;

const STRAY: Fault = Malformed(&(
    "is not well-formed XML",
    "Look for a stray character, an unquoted or repeated attribute, or text outside the root element.",
));
const SECOND_ROOT: Fault = Malformed(&(
    "is outside the root element, and XML has only one",
    "Wrap them all in one element. Hadoop's properties go between <configuration> and </configuration>.",
));
const UNCLOSED: Fault = Malformed(&("is never closed", "Add its closing tag."));
const MISMATCHED: Fault =
    Malformed(&("does not close the element that is open", "Close that element first, or correct this name."));
const LATE_DECLARATION: Fault =
    Malformed(&("must be the very first thing in the file", "Remove what comes before it, even a blank line."));
const BAD_COMMENT: Fault =
    Malformed(&("is a comment that holds -- or is never closed", "XML allows -- only in the closing -->."));
const BAD_REFERENCE: Fault = Malformed(&("holds an & that starts no known entity", "Write & as &amp;."));
const BAD_PREFIX: Fault =
    Malformed(&("has a prefix that is not declared", "Add its xmlns attribute to the root element."));
const BUILT_IN: [(&str, &str); 5] = [("amp", "&"), ("lt", "<"), ("gt", ">"), ("quot", "\""), ("apos", "'")];

#[derive(Default)]
struct Parser<'a> {
    /// Where the document starts in the text that spans refer to.
    shift: usize,
    /// Where the token at hand starts in the document.
    at: usize,
    elements: Vec<Element<'a>>,
    /// The place of each open element, and its name as written.
    open: Vec<(usize, &'a str)>,
    /// Attribute names, and the last element that had each.
    attributes: Interner,
    owners: Vec<usize>,
    entities: Interner,
    /// `None` for an entity that is in another file, or that holds markup or references.
    values: Vec<Option<&'a str>>,
    expanded: usize,
}

/// The document in a part of the text, root first. `None` only after reporting why.
pub fn parse<'a>(reading: &mut Reading<'a>, part: Span) -> Option<Vec<Element<'a>>> {
    // The second of two files that were joined may still have its byte-order mark.
    let text = part.of(reading.text());
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    let mut parser = Parser { shift: part.end as usize - text.len(), ..Parser::default() };
    BUILT_IN.iter().for_each(|&(name, value)| parser.declare(name, Some(value)));
    let (effect, &(fault, help)) = match parser.run(text) {
        Ok(()) => return Some(parser.elements),
        Err(Fault::Past(limit)) => return reading.past_limit(Span::default(), limit),
        Err(Malformed(words)) => (Effect::Rejects, words),
        Err(Fault::ForeignEntity) => (
            Effect::Unknown,
            &(
                "uses an entity that is not plain text in this file, so nothing was checked",
                "Paste its content in its place.",
            ),
        ),
    };
    let rest = text.get(parser.at..).unwrap_or_default().span(|byte| byte <= b' ').1;
    let (inside, after) = rest.span(|byte| byte != b'>' && byte >= b' ');
    let start = part.end as usize - rest.len();
    let span = Span::new(start, start + inside.len() + usize::from(after.starts_with('>')));
    let blanks = Splice::new(Span::new(parser.shift, start), "");
    let fix = reading
        .fix("Remove the blanks before it", true, blanks)
        .filter(|_| rest.starts_with("<?xml") && start > parser.shift && text.trim_start().len() == rest.len());
    let message = [&quoted(span.of(reading.text())), " ", fault, "."].concat();
    reading.report(span, Vec::new(), SYNTAX.problem(effect, message, help).fix(fix));
    None
}

impl<'a> Parser<'a> {
    fn run(&mut self, text: &'a str) -> Result<(), Fault> {
        let mut tokens = Tokens::new(text);
        while self.at < text.len() {
            let Some(kind) = tokens.next() else {
                let rest = text.get(self.at..).unwrap_or_default();
                return Err(if rest.starts_with("<?xml ") && self.at > 0 {
                    LATE_DECLARATION
                } else if rest.starts_with("<!--") {
                    BAD_COMMENT
                } else if self.open.is_empty()
                    && !self.elements.is_empty()
                    && matches!(rest.trim_start().as_bytes(), [b'<', b'a'..=b'z', ..])
                {
                    SECOND_ROOT
                } else {
                    STRAY
                });
            };
            self.take(kind, &tokens, tokens.value.of(text))?;
            self.at = tokens.at;
        }
        match self.open.last().and_then(|&(place, _)| self.elements.get(place)) {
            Some(unclosed) => self.at = unclosed.site.entry.start as usize - self.shift,
            None if self.elements.is_empty() => self.at = 0,
            None => return Ok(()),
        }
        Err(if self.open.is_empty() { STRAY } else { UNCLOSED })
    }

    fn take(&mut self, kind: Kind, token: &Tokens<'a>, value: &'a str) -> Result<(), Fault> {
        let (shift, count) = (self.shift, self.elements.len());
        let whole = Span::new(shift + self.at, shift + token.at);
        let (current, current_name) = self.open.last().copied().unwrap_or_default();
        let mut add =
            |site| self.elements.push(Element { name: token.name.last_part(":"), text: String::new(), site, size: 0 });
        match kind {
            Kind::Start | Kind::Attribute if count >= MAX_ITEMS => return Err(Fault::Past(Limit::Items)),
            Kind::Start if self.open.len() >= MAX_DEPTH => return Err(Fault::Past(Limit::Depth)),
            Kind::Start => {
                add(Site { key: Span { start: whole.start + 1, ..whole }, entry: whole, ..Site::default() });
                self.open.push((count, token.name));
            }
            Kind::Attribute => {
                let span = Span { start: whole.end - 1 - value.len() as u32, end: whole.end - 1 };
                add(Site { value: span, notation: Notation::Attribute, ..Site::default() });
                match self.owners.get_mut(self.attributes.intern(token.name)) {
                    Some(owner) if *owner == current => return Err(STRAY),
                    Some(owner) => *owner = current,
                    None => self.owners.push(current),
                }
                self.append(count, value, true)?;
            }
            Kind::Close if token.name != current_name => return Err(MISMATCHED),
            Kind::Open | Kind::Empty | Kind::Close => {
                let element = self.elements.get_mut(current).ok_or(STRAY)?;
                element.site.value = match kind {
                    Kind::Open => Span { start: whole.end, ..whole },
                    Kind::Close => Span { end: whole.start, ..element.site.value },
                    _ => whole,
                };
                (element.site.entry.end, element.size) = (whole.end, count - current - 1);
                let undeclared = |(prefix, _)| self.attributes.get(&["xmlns:", prefix].concat()).is_none();
                if current_name.cut(":").is_some_and(undeclared) {
                    self.at = element.site.entry.start as usize - shift;
                    return Err(BAD_PREFIX);
                }
                if kind != Kind::Open {
                    self.open.pop();
                }
            }
            Kind::Text | Kind::Cdata => self.append(current, value, kind == Kind::Text)?,
            Kind::Entity | Kind::ExternalEntity => {
                let is_plain = kind == Kind::Entity && value.is_all(|byte| byte != b'<' && byte != b'&');
                self.declare(token.name, is_plain.then_some(value));
            }
            Kind::Ignored => {}
        }
        Ok(())
    }

    /// The first declaration of a name counts.
    fn declare(&mut self, name: &str, value: Option<&'a str>) {
        if self.entities.intern(name) == self.values.len() {
            self.values.push(value);
        }
    }

    /// Adds to an element's text, with each line end as a line feed.
    fn append(&mut self, place: usize, mut rest: &str, has_references: bool) -> Result<(), Fault> {
        let out = &mut self.elements.get_mut(place).ok_or(STRAY)?.text;
        loop {
            let (plain, special) = rest.span(|byte| byte != b'&' && byte != b'\r');
            out.push_str(plain);
            let Some((mark, after)) = special.split_at_checked(1) else { return Ok(()) };
            rest = after;
            if mark == "\r" {
                out.push_str(if after.starts_with('\n') { "" } else { "\n" });
            } else if !has_references {
                out.push_str(mark);
            } else {
                let name;
                (name, rest) = after.cut(";").ok_or(BAD_REFERENCE)?;
                if let Some(number) = name.strip_prefix('#') {
                    let (digits, radix) = number.strip_prefix('x').map_or((number, 10), |digits| (digits, 16));
                    let code = i64::from_str_radix(digits, radix)
                        .ok()
                        .filter(|code| matches!(code, 9 | 10 | 13 | 32..=0x10ffff));
                    out.push(code.and_then(|code| char::from_u32(code as u32)).ok_or(BAD_REFERENCE)?);
                    continue;
                }
                let value = self
                    .entities
                    .get(name)
                    .and_then(|id| self.values.get(id))
                    .ok_or(BAD_REFERENCE)?
                    .ok_or(Fault::ForeignEntity)?;
                self.expanded += value.len();
                if self.expanded > MAX_TEXT_BYTES {
                    return Err(Fault::Past(Limit::Text));
                }
                out.push_str(value);
            }
        }
    }
}
