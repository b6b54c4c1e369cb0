//! Strings in each of YAML's five styles, and what an unquoted one stands for.

use super::collections::{UNEXPECTED, UNSUPPORTED};
use super::cursor::{Cursor, Wording, is_line_end, is_space};
use crate::syntax::python::{in_radix, number};
use crate::syntax::tree::{Data, Item};
use crate::syntax::words::is_among;
use crate::tape::Notation;

const UNCLOSED: Wording = ("This string is never closed.", "End it with the quote that it starts with.");
const BAD_ESCAPE: Wording = ("YAML has no such escape.", "Double the backslash, or use single quotes.");

/// The letters that may follow a backslash, and what each stands for.
const ESCAPES: &[u8] = b"0abt\tnvfre \"/\\N_LP";
const ESCAPED: &str = "\0\x07\x08\t\t\n\x0b\x0c\r\x1b \"/\\\u{85}\u{a0}\u{2028}\u{2029}";

impl Cursor<'_> {
    /// A plain or quoted string. A plain one goes on over the lines that are to the right of `parent`.
    pub fn scalar(&mut self, parent: usize) -> String {
        let (start, first, mut out) = (self.at, self.peek(), String::new());
        let quote = if matches!(first, b'"' | b'\'') { first } else { 0 };
        if b"!%&*[{".contains(&first) || self.is_at(b'?') || self.is_at(b':') {
            self.fail(&UNSUPPORTED);
        } else if b"]},#|>@`".contains(&first) || self.is_at(b'-') {
            self.fail(&UNEXPECTED);
        }
        self.at += usize::from(quote != 0);
        loop {
            let (before, line) = (self.at, self.line_start);
            let lines = self.skip_blanks();
            let is_over = self.column() == 0
                || (quote == 0
                    && (self.is_at(b':')
                        || (self.peek() == b'#' && self.at > before)
                        || if self.brackets > 0 {
                            b",[]{}".contains(&self.peek())
                        } else {
                            lines > 0 && self.column() <= parent
                        }));
            if is_over {
                (self.at, self.line_start) = (before, line);
                if quote != 0 {
                    self.at = start;
                    self.fail(&UNCLOSED);
                }
                break;
            }
            out.push_str(if lines == 1 {
                " "
            } else if lines == 0 {
                self.since(before)
            } else {
                ""
            });
            push_lines(&mut out, lines.saturating_sub(1));
            match self.peek() {
                b'\'' if quote == b'\'' && self.ahead(1) == quote => {
                    out.push('\'');
                    self.at += 2;
                }
                b'\\' if quote == b'"' => self.escape(&mut out),
                byte if byte == quote => {
                    self.at += 1;
                    break;
                }
                _ => {
                    if quote == 0 {
                        self.check_space_after_sign();
                    }
                    let from = self.at;
                    self.at = self.text.len().min(from + 1);
                    self.skip(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii());
                    out.push_str(self.since(from));
                }
            }
        }
        self.last_end = self.at;
        out
    }

    fn escape(&mut self, out: &mut String) {
        self.at += 1;
        if is_line_end(self.peek()) {
            return push_lines(out, self.skip_blanks().saturating_sub(1));
        }
        let digits = b"xuU".iter().position(|&letter| letter == self.peek()).map_or(0, |size| 2 << size);
        let letter = match ESCAPES.iter().position(|&letter| letter == self.peek()) {
            Some(index) => ESCAPED.chars().nth(index),
            None => self
                .text
                .get(self.at + 1..=self.at + digits)
                .filter(|_| digits > 0)
                .and_then(|code| char::from_u32(in_radix(code, 16)? as u32)),
        };
        match letter {
            Some(letter) => {
                out.push(letter);
                self.at += 1 + digits;
            }
            None => self.fail(&BAD_ESCAPE),
        }
    }

    /// A string after `|` or `>`.
    pub fn block_scalar(&mut self, parent: usize) -> Item {
        let (is_folded, mut chomping, mut indentation) = (self.peek() == b'>', 0, None);
        self.at += 1;
        loop {
            match self.peek() {
                sign @ (b'+' | b'-') if chomping == 0 => chomping = sign,
                digit @ b'1'..=b'9' if indentation.is_none() => {
                    indentation = Some(self.indentation(parent.saturating_sub(1)) + usize::from(digit - b'0'));
                }
                _ => break,
            }
            self.at += 1;
        }
        let is_apart = is_space(self.peek());
        self.skip(|byte| byte == b' ' || byte == b'\t');
        if !is_apart || !(self.peek() == b'#' || is_line_end(self.peek())) {
            self.fail(&UNEXPECTED);
        }
        self.skip(|byte| !is_line_end(byte));
        self.last_end = self.at;
        // `lines` counts the line ends since the last text, and `joins` says whether that text may be folded.
        let (mut out, mut lines, mut joins, mut start) = (String::new(), 0, false, None);
        while self.next_line() {
            lines += usize::from(start.is_some());
            start.get_or_insert(self.at);
            self.skip(|byte| byte == b' ');
            let spaces = self.at - self.line_start;
            if is_line_end(self.peek()) && indentation.is_none_or(|indentation| spaces <= indentation) {
                continue;
            }
            let indentation = *indentation.get_or_insert(spaces.max(self.indentation(parent)));
            if spaces < indentation || (indentation == 0 && self.column() == 0 && spaces == 0) {
                break;
            }
            self.at = self.line_start + indentation;
            let was_joinable = std::mem::replace(&mut joins, is_folded && !is_space(self.peek()));
            if was_joinable && joins {
                lines -= 1;
                out.push_str(if lines == 0 { " " } else { "" });
            }
            push_lines(&mut out, std::mem::take(&mut lines));
            self.skip(|byte| !is_line_end(byte));
            out.push_str(self.since(self.line_start + indentation));
            self.last_end = self.at;
        }
        let clipped = usize::from(chomping == 0 && !out.is_empty());
        push_lines(&mut out, if chomping == b'+' { lines } else { lines.min(clipped) });
        self.at = self.last_end;
        self.line_start = self.line_start.min(self.at);
        let start = start.unwrap_or(self.at).min(self.at);
        self.made(
            Data::String(out.as_str().into()),
            start,
            if is_folded { Notation::FoldedBlock } else { Notation::LiteralBlock },
        )
    }
}

fn push_lines(out: &mut String, count: usize) {
    for _ in 0..count {
        out.push('\n');
    }
}

/// What an unquoted scalar is, unless it is a string. Kubernetes and Ray read `yes` and `no` as YAML 1.1 does.
pub fn typed(text: &str) -> Option<Data> {
    let (sign, magnitude) = match text.as_bytes() {
        [sign @ (b'-' | b'+'), ..] => (if *sign == b'-' { -1.0 } else { 1.0 }, text.get(1..)?),
        _ => (1.0, text),
    };
    Some(match magnitude.as_bytes() {
        _ if is_among(text, " ~ null Null NULL") => Data::Null,
        _ if is_among(text, "true True TRUE yes Yes on") => Data::Bool(true),
        _ if is_among(text, "false False FALSE no No off") => Data::Bool(false),
        _ if is_among(magnitude, ".inf .Inf .INF") => Data::Float(sign * f64::INFINITY),
        _ if is_among(text, ".nan .NaN .NAN") => Data::Float(f64::NAN),
        // A long run of digits is an id.
        [b'0'..=b'9' | b'.', ..] if text.len() < 32 => match number(magnitude)? {
            Data::Integer(number) | Data::Float(number) => Data::Float(sign * number),
            _ => return None,
        },
        _ => return None,
    })
}
