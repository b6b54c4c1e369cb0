//! Says in plain words why Python would refuse a text.

use super::code::Code;
use crate::report::Effect;
use crate::tape::limits::{LIMIT, Limit};
use crate::tape::{Reading, Span};
use ruff_python_ast::token::{Token, TokenKind};
use ruff_python_parser::{LexicalErrorType, ParseError, ParseErrorType};
use ruff_text_size::{Ranged, TextRange, TextSize};

/// Why Python refuses a piece of code, or why it is not read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    UnclosedBracket,
    StrayBracket,
    UnclosedString,
    CurlyQuote,
    ColourCode,
    NoBreakSpace,
    StrayCharacter,
    Indentation,
    NoValue,
    NoComma,
    NoColon,
    NumberWithUnit,
    PositionalAfterKeyword,
    Other,
    FloatRepeat,
    FloatRange,
    DictRepeat,
    ListPlusDict,
    TooLong,
    Past(Limit),
}

impl Refusal {
    /// A message and its help.
    pub fn wording(self) -> (&'static str, &'static str) {
        const DIVIDE: &str = "Divide with // instead of /, or use int().";
        match self {
            Self::UnclosedBracket => ("This bracket is never closed.", "Close it, or paste the rest of the text."),
            Self::StrayBracket => (
                "This bracket does not match the one that is open.",
                "Remove it, or add the bracket that is missing before it.",
            ),
            Self::UnclosedString => ("This string is never closed.", "End it with the quote that it starts with."),
            Self::CurlyQuote => ("Python does not take a curly quote.", "Type a straight quote in its place."),
            Self::ColourCode => ("This is a terminal's colour code.", "Copy the text without its colours."),
            Self::NoBreakSpace => ("Python does not take a no-break space.", "Type an ordinary space in its place."),
            Self::StrayCharacter => ("Python does not take this character outside a string.", "Remove it."),
            Self::Indentation => {
                ("This line is not indented as Python expects.", "Line it up with the block that it belongs to.")
            }
            Self::NoValue => ("Python expects a value here.", "Add the value, or remove what is left over."),
            Self::NoComma => ("Python expects a comma or an operator before this.", "Add the missing comma."),
            Self::NoColon => ("Python expects a colon before this.", "Add the missing colon."),
            Self::NumberWithUnit => {
                ("Python cannot read this as a number.", "Leave out the unit: memory is in bytes, as in 8 * 1024**3.")
            }
            Self::PositionalAfterKeyword => {
                ("Python takes no positional argument after a keyword.", "Give it its keyword, or move it forward.")
            }
            Self::Other => ("Python cannot read this.", "Look for a slip here, or just before."),
            Self::FloatRepeat => ("Python repeats a list only by an int, and this count is a float.", DIVIDE),
            Self::FloatRange => ("range() takes only ints.", DIVIDE),
            Self::DictRepeat => ("Python cannot multiply a dict.", "Put it in a list first: [{...}] * n."),
            Self::ListPlusDict => ("Python adds only a list to a list.", "Put the other side in square brackets."),
            Self::TooLong => {
                ("This Python is longer than the limit of 2,000,000 tokens.", "Check it in smaller parts.")
            }
            Self::Past(_) => ("This is past a limit of size or nesting.", "Check it in smaller parts."),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct SyntaxError {
    pub refusal: Refusal,
    pub span: Span,
    pub message: &'static str,
    pub help: &'static str,
    /// The statement that it spoils.
    pub statement: Span,
}

impl SyntaxError {
    pub fn new(refusal: Refusal, span: Span) -> Self {
        let (message, help) = refusal.wording();
        Self { refusal, span, message, help, statement: span }
    }

    /// True if no snippet or half-typed line excuses it, and what Python would make of the rest is anyone's guess.
    pub fn spoils_everything(&self) -> bool {
        matches!(
            self.refusal,
            Refusal::CurlyQuote | Refusal::ColourCode | Refusal::NoBreakSpace | Refusal::TooLong | Refusal::Past(_)
        )
    }

    pub fn report<T>(self, reading: &mut Reading) -> Option<T> {
        match self.refusal {
            Refusal::Past(limit) => reading.past_limit(self.span, limit),
            Refusal::TooLong => {
                reading.report(self.span, Vec::new(), LIMIT.problem(Effect::Rejects, self.message, self.help));
                None
            }
            _ => reading.unreadable(self.span, self.message, self.help),
        }
    }
}

/// For each statement with errors, the one that most likely caused the others.
pub(super) fn explain(errors: &[ParseError], tokens: &[Token], code: &Code) -> Vec<SyntaxError> {
    let mut errors: Vec<_> = errors.iter().collect();
    errors.sort_by_key(|error| error.location.start());
    let (mut rest, mut explained) = (errors.as_slice(), Vec::new());
    let mut lines = tokens.split_inclusive(|token| token.kind() == TokenKind::Newline).peekable();
    while let Some(line) = lines.next().filter(|_| !rest.is_empty()) {
        let (Some(first), Some(last)) = (line.first(), line.last()) else { continue };
        let is_last = lines.peek().is_none();
        let own;
        (own, rest) = rest.split_at(rest.partition_point(|error| is_last || error.location.start() < last.end()));
        let Some(earliest) = own.first() else { continue };
        let (refusal, range) = (own.iter().find_map(|error| lexical(error, &code.text)))
            .or_else(|| unbalanced(line))
            .unwrap_or_else(|| grammatical(earliest, line));
        let statement = code.span(first.range().cover(last.range()));
        explained.push(SyntaxError { statement, ..SyntaxError::new(refusal, code.span(range)) });
    }
    explained
}

fn lexical(error: &ParseError, code: &str) -> Option<(Refusal, TextRange)> {
    let ParseErrorType::Lexical(lexical) = &error.error else { return None };
    let refusal = match lexical {
        LexicalErrorType::UnrecognizedToken { tok: '‘' | '’' | '“' | '”' } => Refusal::CurlyQuote,
        LexicalErrorType::UnrecognizedToken { tok: '\u{1b}' } => Refusal::ColourCode,
        LexicalErrorType::UnrecognizedToken { tok } if tok.is_whitespace() => Refusal::NoBreakSpace,
        LexicalErrorType::UnrecognizedToken { .. } => Refusal::StrayCharacter,
        LexicalErrorType::IndentationError => Refusal::Indentation,
        LexicalErrorType::UnclosedStringError => {
            let quote = code.get(error.location.to_std_range())?.find(['"', '\''])?;
            let start = error.location.start() + TextSize::new(quote as u32);
            return Some((Refusal::UnclosedString, TextRange::at(start, 1.into())));
        }
        _ => return None,
    };
    Some((refusal, error.location))
}

fn unbalanced(line: &[Token]) -> Option<(Refusal, TextRange)> {
    let mut open = Vec::new();
    for token in line {
        match token.kind() {
            TokenKind::Lpar => open.push((TokenKind::Rpar, token.range())),
            TokenKind::Lsqb => open.push((TokenKind::Rsqb, token.range())),
            TokenKind::Lbrace => open.push((TokenKind::Rbrace, token.range())),
            kind @ (TokenKind::Rpar | TokenKind::Rsqb | TokenKind::Rbrace)
                if open.pop().is_none_or(|(closer, _)| closer != kind) =>
            {
                return Some((Refusal::StrayBracket, token.range()));
            }
            _ => {}
        }
    }
    open.pop().map(|(_, range)| (Refusal::UnclosedBracket, range))
}

fn grammatical(error: &ParseError, line: &[Token]) -> (Refusal, TextRange) {
    let at = error.location;
    let is_number = |token: &&Token| matches!(token.kind(), TokenKind::Int | TokenKind::Float);
    if let Some([number, unit]) = line.array_windows().find(|[number, _]| number.end() == at.start())
        && is_number(&number)
        && unit.kind() == TokenKind::Name
    {
        return (Refusal::NumberWithUnit, number.range().cover(unit.range()));
    }
    let refusal = match error.error {
        ParseErrorType::ExpectedExpression => Refusal::NoValue,
        ParseErrorType::ExpectedToken { expected: TokenKind::Comma, .. } => Refusal::NoComma,
        ParseErrorType::ExpectedToken { expected: TokenKind::Colon, .. } => Refusal::NoColon,
        ParseErrorType::PositionalAfterKeywordArgument => Refusal::PositionalAfterKeyword,
        ParseErrorType::UnexpectedIndentation => Refusal::Indentation,
        _ => Refusal::Other,
    };
    (refusal, at)
}
