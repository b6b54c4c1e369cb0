//! The parser's place in a script, and the blanks, comments and here-documents between its words.

mod commands;
mod words;

use super::Error;
use super::ast::{Block, HereDocument, Part, PartKind, Quoting, Template};
use crate::tape::Span;
use words::{Until, name_at};

const MAX_NESTING: usize = 40;
const MAX_BYTES: usize = 1 << 20;
/// The commands whose arguments are assignments.
pub const DECLARERS: [&str; 5] = ["export", "local", "declare", "typeset", "readonly"];

type Parsed<T> = Result<T, Error>;

/// `pinned` stands for every span, when the text is put together at run time.
pub fn script(text: &str, pinned: Option<Span>) -> Parsed<Block> {
    let mut parser = Parser { text, at: 0, depth: 0, pinned, awaited: Vec::new() };
    if text.len() > MAX_BYTES {
        return parser.fail(0, "This script is longer than the limit of 1 MiB.", "Check the part that starts the job.");
    }
    parser.whole()
}

struct Parser<'a> {
    text: &'a str,
    at: usize,
    depth: usize,
    pinned: Option<Span>,
    /// The here-documents that start on the next line.
    awaited: Vec<Awaited>,
}

struct Awaited {
    delimiter: String,
    expands: bool,
    document: HereDocument,
}

fn ends_word(letter: char) -> bool {
    matches!(letter, ' ' | '\t' | '\r' | '\n' | ';' | '&' | '|' | '(' | ')' | '<' | '>')
}

impl<'a> Parser<'a> {
    fn rest(&self) -> &'a str {
        self.text.get(self.at..).unwrap_or_default()
    }

    fn line(&self) -> &'a str {
        self.rest().split(['\n', '\r']).next().unwrap_or_default()
    }

    fn take(&mut self, sign: &str) -> bool {
        let found = self.rest().starts_with(sign);
        self.at += if found { sign.len() } else { 0 };
        found
    }

    fn take_after_blanks(&mut self, sign: &str) -> bool {
        self.skip_blanks();
        self.take(sign)
    }

    fn take_any(&mut self, signs: &[&'static str]) -> Option<&'static str> {
        signs.iter().copied().find(|sign| self.take(sign))
    }

    fn take_line_end(&mut self) -> bool {
        self.take_any(&["\r\n", "\n", "\r"]).is_some()
    }

    fn take_continuation(&mut self) -> bool {
        self.take_any(&["\\\r\n", "\\\n", "\\\r"]).is_some()
    }

    fn is_at_keyword(&self, keyword: &str) -> bool {
        self.rest().strip_prefix(keyword).is_some_and(|rest| rest.chars().next().is_none_or(ends_word))
    }

    fn take_keyword(&mut self, keyword: &str) -> bool {
        self.skip_blanks();
        self.is_at_keyword(keyword) && self.take(keyword)
    }

    fn span(&self, start: usize) -> Span {
        self.pinned.unwrap_or(Span::new(start, self.at))
    }

    /// Gives up, and marks the rest of the line from `start`.
    fn fail<T>(&mut self, start: usize, message: &'static str, help: &'static str) -> Parsed<T> {
        self.at = start;
        self.at += self.line().len();
        Err(Error { span: self.span(start), message, help })
    }

    /// Takes the keyword or bracket that what began at `start` needs next.
    fn expect(&mut self, closer: &str, start: usize) -> Parsed<()> {
        if self.take_keyword(closer) || (closer == ")" && self.take(closer)) {
            return Ok(());
        }
        let help = "Look for a missing then, fi, do, done, esac or bracket.";
        self.fail(start, "The shell cannot find the rest of what starts here.", help)
    }

    fn unexpected<T>(&mut self) -> Parsed<T> {
        let help = "Look for a stray or missing word before it. Put brackets, < and > in quotes if they are text.";
        self.fail(self.at, "The shell does not expect this here.", help)
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth >= MAX_NESTING {
            let help = "Look for a bracket or quote that is never closed.";
            return self.fail(self.at, "This is nested deeper than the limit of 40 levels for a script.", help);
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    /// Parses the text up to `end` by itself.
    fn up_to<T>(&mut self, end: usize, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let whole = self.text;
        self.text = whole.get(..end).unwrap_or(whole);
        let parsed = self.nested(parse);
        self.text = whole;
        parsed
    }

    /// Passes blanks, continued lines and a comment.
    fn skip_blanks(&mut self) {
        while self.take(" ") || self.take("\t") || self.take_continuation() {}
        if self.rest().starts_with('#') {
            self.at += self.line().len();
        }
    }

    fn skip_lines(&mut self) -> Parsed<()> {
        self.skip_blanks();
        while self.take_line_end() {
            for awaited in std::mem::take(&mut self.awaited) {
                self.here_document(&awaited)?;
            }
            self.skip_blanks();
        }
        Ok(())
    }

    fn here_document(&mut self, awaited: &Awaited) -> Parsed<()> {
        let start = self.at;
        while !self.rest().is_empty() && self.line().trim() != awaited.delimiter {
            self.at += self.line().len();
            self.take_line_end();
        }
        let (end, after) = (self.at, self.at + self.line().len());
        let document = if awaited.expands {
            self.at = start;
            self.up_to(end, |parser| parser.template(Until::End, Quoting::Double))?
        } else {
            self.one_part(start, PartKind::Literal, Quoting::Single)
        };
        awaited.document.get_or_init(|| document);
        self.at = after;
        Ok(())
    }

    fn part(&self, start: usize, kind: PartKind, quoting: Quoting) -> Part {
        Part { kind, source: Span::new(start, self.at).of(self.text).into(), quoting, span: self.span(start) }
    }

    fn one_part(&self, start: usize, kind: PartKind, quoting: Quoting) -> Template {
        Template { parts: vec![self.part(start, kind, quoting)], span: self.span(start) }
    }
}

/// True for what can be the name of a variable.
pub fn is_name(text: &str) -> bool {
    !text.is_empty() && name_at(text) == text
}
