//! An expanded word, which remembers where each piece of it is written.

use super::ast::Quoting;
use crate::tape::{Site, Span, Splice};
use std::cell::Cell;
use std::fmt::{self, Display, Formatter};
use std::rc::Rc;

#[derive(Clone, Debug, Default)]
pub struct Word {
    /// Where it stands in its command.
    pub span: Span,
    pub(super) pieces: Vec<Piece>,
    /// The texts of the pieces, with `${NAME}` for one that is unknown.
    shown: String,
    /// Its command is run more than once.
    pub(super) is_repeated: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Piece {
    /// For one that is unknown, its name.
    pub text: String,
    pub origin: Origin,
    pub span: Span,
    /// The variables that it has passed through, or that decided on it.
    pub via: Vec<Rc<Binding>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Origin {
    /// The span holds just this text.
    Written(Quoting),
    Derived,
    /// A variable or argument that is not given.
    Missing,
    /// Only known at run time.
    Unknown,
    /// As `Unknown`, and it may come to any number of words.
    UnknownWords,
}

/// One assignment to a variable, and how often that value is read.
#[derive(Debug)]
pub(super) struct Binding {
    pub name: String,
    pub reads: Cell<usize>,
}

impl Binding {
    pub fn new(name: &str) -> Rc<Self> {
        Rc::new(Self { name: name.into(), reads: Cell::new(0) })
    }
}

impl Piece {
    pub fn new(text: impl Into<String>, origin: Origin, span: Span) -> Self {
        Self { text: text.into(), origin, span, via: Vec::new() }
    }

    pub fn is_known(&self) -> bool {
        matches!(self.origin, Origin::Written(_) | Origin::Derived)
    }

    /// The part of a known piece that is at `range` of its text.
    pub fn slice(&self, range: std::ops::Range<usize>) -> Self {
        let span = match self.origin {
            Origin::Written(_) => {
                Span::new(self.span.start as usize + range.start, self.span.start as usize + range.end)
            }
            _ => self.span,
        };
        Self { text: self.text.get(range).unwrap_or_default().into(), origin: self.origin, span, via: self.via.clone() }
    }
}

impl Word {
    pub(super) fn new(pieces: Vec<Piece>, span: Span) -> Self {
        let mut shown = String::new();
        for piece in &pieces {
            match piece.is_known() || piece.text.starts_with(['$', '`']) {
                true => shown.push_str(&piece.text),
                false => shown.extend(["${", &piece.text, "}"]),
            }
        }
        Self { span, pieces, shown, is_repeated: false }
    }

    pub(super) fn of(text: impl Into<String>, origin: Origin, span: Span) -> Self {
        Self::new(vec![Piece::new(text, origin, span)], span)
    }

    /// A word that no script writes.
    pub fn known(text: &str, span: Span) -> Self {
        Self::of(text, Origin::Derived, span)
    }

    /// The value that a variable or an argument is given from outside.
    pub fn given(name: &str, value: &str) -> Self {
        Self::known(value, Span::default()).resting_on([&Binding::new(name)])
    }

    /// The value of a variable that is set, but only known at run time.
    pub fn at_run_time(name: &str) -> Self {
        Self::of(name, Origin::Unknown, Span::default())
    }

    /// The same word in another script, where it is not written.
    pub(super) fn inherited(&self) -> Self {
        let piece = |piece: &Piece| Piece {
            origin: if piece.is_known() { Origin::Derived } else { piece.origin },
            span: Span::default(),
            ..piece.clone()
        };
        Self::new(self.pieces.iter().map(piece).collect(), Span::default())
    }

    /// The same word, resting on these variables too.
    pub(super) fn resting_on<'a>(mut self, bindings: impl IntoIterator<Item = &'a Rc<Binding>>) -> Self {
        if self.pieces.is_empty() {
            self.pieces.push(Piece::new("", Origin::Derived, self.span));
        }
        for binding in bindings {
            for piece in &mut self.pieces {
                // A counter would otherwise keep every one of its earlier values.
                let is_editable = matches!(piece.origin, Origin::Written(_));
                piece.via.retain(|old| old.name != binding.name || (is_editable && old.reads.get() > 1));
                piece.via.push(binding.clone());
            }
        }
        self
    }

    pub(super) fn bindings(&self) -> impl Iterator<Item = &Rc<Binding>> {
        self.pieces.iter().flat_map(|piece| &piece.via)
    }

    /// What a copy of it costs, in steps.
    pub(super) fn weight(&self) -> usize {
        1 + self.shown.len() / 16 + self.pieces.len() + self.bindings().count()
    }

    /// Its value, unless a part of it is unknown.
    pub fn text(&self) -> Option<&str> {
        self.unknown().is_none().then_some(&self.shown)
    }

    /// What it is known to start with.
    pub fn prefix(&self) -> &str {
        let length = self.pieces.iter().take_while(|piece| piece.is_known()).map(|piece| piece.text.len()).sum();
        self.shown.get(..length).unwrap_or_default()
    }

    /// What it is known to end with.
    pub fn suffix(&self) -> &str {
        let length: usize =
            self.pieces.iter().rev().take_while(|piece| piece.is_known()).map(|piece| piece.text.len()).sum();
        self.shown.get(self.shown.len() - length..).unwrap_or_default()
    }

    /// What follows its last `/`, if that is known.
    pub fn file_name(&self) -> Option<&str> {
        self.suffix().rsplit_once('/').map(|(_, name)| name).or(self.text())
    }

    /// The name of its first unknown part: a variable, an argument's number, or a substitution as it is written.
    pub fn unknown(&self) -> Option<&str> {
        self.pieces.iter().find(|piece| !piece.is_known()).map(|piece| piece.text.as_str())
    }

    /// True when an unknown part is not in quotes, so that this may be no word or several.
    pub fn may_be_several(&self) -> bool {
        self.pieces.iter().any(|piece| piece.origin == Origin::UnknownWords)
    }

    /// True if it has a `*` or `?` that may stand for the names of files.
    pub(super) fn may_be_pattern(&self) -> bool {
        let is_quoted = |piece: &Piece| piece.via.is_empty() && piece.origin != Origin::Written(Quoting::Bare);
        self.pieces.iter().any(|piece| piece.is_known() && !is_quoted(piece) && piece.text.contains(['*', '?']))
    }

    /// The variables that its value rests on, by name.
    pub fn rests_on(&self) -> Vec<&str> {
        let mut names: Vec<&str> = self.bindings().map(|binding| binding.name.as_str()).collect();
        names.sort_unstable();
        names.dedup();
        names
    }

    pub fn strip_prefix(&self, prefix: &str) -> Option<Self> {
        let (mut left, mut pieces) = (self.prefix().starts_with(prefix).then_some(prefix.len())?, Vec::new());
        for piece in &self.pieces {
            if left == 0 {
                pieces.push(piece.clone());
            } else if left < piece.text.len() {
                pieces.push(piece.slice(left..piece.text.len()));
            }
            left = left.saturating_sub(piece.text.len());
        }
        Some(Self { is_repeated: self.is_repeated, ..Self::new(pieces, self.span) })
    }

    /// What is before and after a separator in its known start, as in `key=value`.
    pub fn split_once(&self, separator: char) -> Option<(&str, Self)> {
        let (key, _) = self.prefix().split_once(separator)?;
        Some((key, self.strip_prefix(self.shown.get(..key.len() + separator.len_utf8())?)?))
    }

    /// The one stretch of the script that holds all of its text.
    fn written(&self) -> Option<(&Piece, Quoting)> {
        let mut filled = self.pieces.iter().filter(|piece| !piece.text.is_empty());
        let only = filled.next().or(self.pieces.first()).filter(|_| filled.next().is_none())?;
        if let Origin::Written(quoting) = only.origin { Some((only, quoting)) } else { None }
    }

    /// Where its value is written, inside any quotes: in its command, or in the assignment that it comes from.
    pub fn site(&self) -> Site {
        let Some((piece, _)) = self.written() else { return Site::derived(self.span) };
        let used_elsewhere = self.is_repeated || piece.via.iter().any(|binding| binding.reads.get() > 1);
        Site { value: piece.span, used_elsewhere, ..Site::default() }
    }

    /// Gives it another value where its value is written. `None` if it is worked out.
    pub fn replace(&self, value: &str) -> Option<Splice> {
        let (piece, quoting) = self.written()?;
        let text = match quoting {
            _ if is_plain(value) => value.into(),
            // The variable may be split into words where it is used.
            _ if !piece.via.is_empty() => return None,
            Quoting::Bare => quote(value),
            Quoting::Single => format!("'{}'", quote(value)),
            Quoting::Double => format!("\"{}\"", quote(value)),
        };
        Some(Splice::new(piece.span, text))
    }
}

impl Display for Word {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.write_str(&self.shown)
    }
}

fn is_plain(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|letter| letter.is_ascii_alphanumeric() || "_-+=.,:/@%".contains(letter))
}

/// A text as one word, in quotes if it needs them.
pub fn quote(text: &str) -> String {
    if is_plain(text) {
        return text.into();
    }
    if !text.contains(char::is_control) {
        return format!("'{}'", text.replace('\'', r"'\''"));
    }
    let escaped = text.chars().map(|letter| match letter {
        '\\' | '\'' | '\n' | '\t' => letter.escape_default().to_string(),
        _ if letter.is_control() => format!("\\u{:04x}", u32::from(letter)),
        _ => letter.into(),
    });
    format!("$'{}'", escaped.collect::<String>())
}
