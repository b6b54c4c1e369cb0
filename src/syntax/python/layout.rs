//! Breaks a long statement into lines that Black and Ruff leave as they are.

use super::{Kind, Stretch, Tokens};
use crate::tape::Span;

const WIDEST_LINE: usize = 88;
/// Less, for narrow panes. The trailing comma keeps a formatter from joining the lines again.
const WIDEST_STATEMENT: usize = 72;
const INDENT: usize = 4;

/// A statement that is written on one line, with a line end after it.
pub fn laid_out(statement: &str) -> String {
    let (tokens, mut out) = (Tokens::new(statement, Span::new(0, statement.len())), String::new());
    lay_out(&tokens, tokens.all(), 0, "", &mut out);
    out
}

/// Breaks before the loosest operators or, failing those, after each comma of the last brackets.
fn lay_out(tokens: &Tokens, mut stretch: Stretch, indent: usize, ending: &str, out: &mut String) {
    let written = |stretch| tokens.written(tokens.span(stretch));
    let has_trailing_comma = stretch.clone().any(|at| tokens.kind(at) == Kind::Close && tokens.follows(at, ","));
    let widest = if indent == 0 { WIDEST_STATEMENT } else { WIDEST_LINE };
    if has_trailing_comma || indent + written(stretch.clone()).len() + ending.len() > widest {
        for sign in ["+", "*"] {
            let (start, end) = (stretch.start, stretch.end);
            // A star at the start unpacks, and a sign there belongs to a line that is broken already.
            while let Some(at) = tokens.find(tokens.after(stretch.start)..end, sign) {
                lay_out(tokens, std::mem::replace(&mut stretch.start, at)..at, indent, "", out);
            }
            if stretch.start > start {
                return lay_out(tokens, stretch, indent, ending, out);
            }
        }
        let close = stretch.end - 1;
        if tokens.partner(close) + 1 < close {
            push_line(indent, written(stretch.start..tokens.partner(close) + 1), "", out);
            for part in tokens.parts(tokens.inside(tokens.partner(close))) {
                lay_out(tokens, part, indent + INDENT, ",", out);
            }
            stretch.start = close;
        }
    }
    push_line(indent, written(stretch), ending, out);
}

fn push_line(indent: usize, code: &str, ending: &str, out: &mut String) {
    (0..indent).for_each(|_| out.push(' '));
    out.extend([code, ending, "\n"]);
}
