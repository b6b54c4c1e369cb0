use crate::syntax::words::position;
use crate::tape::limits::Limit;
use crate::tape::{Reading, Span};

pub(super) const ASSIGNING: &str = "= += -= *= /= //= %= **= |= &= ^= <<= >>= @=";
const MOST_DOTS: usize = 16;

/// A run of tokens, by their indexes.
pub type Stretch = std::ops::Range<usize>;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Kind {
    Name,
    Number,
    String,
    Open,
    Close,
    #[default]
    Operator,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Token {
    pub kind: Kind,
    pub span: Span,
    /// The matching bracket. Any other token is its own partner.
    pub partner: u32,
}

/// Why a text cannot be read.
#[derive(Clone, Copy)]
pub enum Fault {
    /// A message and its help.
    Syntax(Span, &'static (&'static str, &'static str)),
    Past(Span, Limit),
}

impl Fault {
    pub fn report<T>(self, reading: &mut Reading) -> Option<T> {
        match self {
            Self::Syntax(span, &(message, help)) => reading.unreadable(span, message, help),
            Self::Past(span, limit) => reading.past_limit(span, limit),
        }
    }
}

/// The tokens of a text, with their brackets paired.
#[derive(Default)]
pub struct Tokens {
    /// The part of the text that was read, and where that starts.
    pub(super) part: String,
    pub(super) offset: u32,
    pub(super) list: Vec<Token>,
    /// The first token and the indentation of each logical line.
    pub(super) lines: Vec<(usize, usize)>,
    /// The first thing that Python could not read. The tokens end there.
    pub fault: Option<Fault>,
}

impl Tokens {
    pub fn all(&self) -> Stretch {
        0..self.list.len()
    }
    pub fn kind(&self, at: usize) -> Kind {
        self.list.get(at).map_or(Kind::Operator, |token| token.kind)
    }

    /// The text of a token, or `""` where there is none.
    pub fn word(&self, at: usize) -> &str {
        self.list.get(at).map_or("", |token| self.written(token.span))
    }
    pub fn written(&self, span: Span) -> &str {
        Span { start: span.start.wrapping_sub(self.offset), end: span.end.wrapping_sub(self.offset) }.of(&self.part)
    }

    /// True when the token is one of `words`.
    pub fn is(&self, at: usize, words: &str) -> bool {
        let Span { start, end } = self.list.get(at).map_or(Span::default(), |token| token.span);
        let word =
            self.part.as_bytes().get(start.wrapping_sub(self.offset) as usize..end.wrapping_sub(self.offset) as usize);
        position(word.unwrap_or_default(), words).is_some()
    }

    /// True when the token before this one is one of `words`.
    pub fn follows(&self, at: usize, words: &str) -> bool {
        self.is(at.wrapping_sub(1), words)
    }

    /// True for the target of `+=` or the like.
    pub fn is_augmented(&self, at: usize) -> bool {
        self.is(at + 1, ASSIGNING) && !self.is(at + 1, "=")
    }

    /// True for a name that is not an attribute of something else.
    pub fn is_variable(&self, at: usize) -> bool {
        self.kind(at) == Kind::Name && !self.follows(at, ".")
    }
    pub fn partner(&self, at: usize) -> usize {
        self.list.get(at).map_or(at, |token| token.partner as usize)
    }

    /// The token after this one or, if it opens a bracket, after that closes.
    pub fn after(&self, at: usize) -> usize {
        self.partner(at).max(at) + 1
    }

    /// The bracket that the last token closes.
    pub fn last_bracket(&self) -> Option<usize> {
        self.list.last().filter(|last| last.kind == Kind::Close).map(|last| last.partner as usize)
    }

    /// What is between a bracket and its partner.
    pub fn inside(&self, open: usize) -> Stretch {
        open + 1..self.partner(open)
    }

    /// The text that a run covers. An empty run stands for the token that comes in its place.
    pub fn span(&self, stretch: Stretch) -> Span {
        let span = |at: usize| self.list.get(at).or(self.list.last()).map_or(Span::default(), |token| token.span);
        span(stretch.start).to(span(stretch.end.saturating_sub(1).max(stretch.start)))
    }

    /// The first of `words` that is outside all brackets.
    pub fn find(&self, stretch: Stretch, words: &str) -> Option<usize> {
        let mut at = stretch.start;
        while at < stretch.end {
            if self.is(at, words) {
                return Some(at);
            }
            at = self.after(at);
        }
        None
    }

    /// The parts between the commas that are outside all brackets.
    pub fn parts(&self, stretch: Stretch) -> Vec<Stretch> {
        let (mut parts, mut start, end) = (Vec::new(), stretch.start, stretch.end);
        while start < end {
            let mut comma = self.find(start..end, ", lambda");
            if let Some(lambda) = comma.filter(|&at| self.is(at, "lambda")) {
                comma = self.find(self.find(lambda..end, ":").unwrap_or(end)..end, ",");
            }
            parts.push(start..comma.unwrap_or(end));
            start = comma.unwrap_or(end) + 1;
        }
        parts
    }

    /// The keyword of the argument that starts at `at`, or `""`.
    pub fn keyword(&self, at: usize) -> &str {
        if self.kind(at) == Kind::Name && self.is(at + 1, "=") { self.word(at) } else { "" }
    }

    /// The call of the dotted name that ends at `at`, or that name alone if it is not called.
    pub fn call(&self, at: usize) -> Stretch {
        self.dotted_start(at)..if self.is(at + 1, "(") { self.after(at + 1) } else { at + 1 }
    }

    /// The start of the dotted name that ends at `at`.
    pub fn dotted_start(&self, mut at: usize) -> usize {
        let furthest = at.saturating_sub(2 * MOST_DOTS);
        while at > furthest && self.follows(at, ".") && self.kind(at.wrapping_sub(2)) == Kind::Name {
            at -= 2;
        }
        at
    }
}
