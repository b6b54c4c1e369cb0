//! The grammar of words: quotes, escapes and expansions.

use super::{Parsed, Parser, ends_word};
use crate::syntax::shell::ast::{Parameter, Part, PartKind, Quoting, Template};

const OPERATORS: [&str; 19] =
    [":-", ":=", ":+", ":?", "-", "=", "+", "?", "##", "#", "%%", "%", "//", "/", "^^", "^", ",,", ",", ":"];

/// What ends a template.
#[derive(Clone, Copy, PartialEq)]
pub enum Until {
    Blank,
    Sign(char),
    /// The `)` that has no `(` in the template.
    Unbalanced,
    End,
}

/// The name of a variable that a text starts with, or nothing.
pub fn name_at(text: &str) -> &str {
    let name = text.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_').next();
    name.filter(|name| !name.starts_with(|first: char| first.is_ascii_digit())).unwrap_or_default()
}

impl<'a> Parser<'a> {
    pub(super) fn word(&mut self) -> Parsed<Option<Template>> {
        self.skip_blanks();
        Ok(Some(self.template(Until::Blank, Quoting::Bare)?).filter(|word| !word.parts.is_empty()))
    }

    pub(super) fn needed_word(&mut self) -> Parsed<Template> {
        self.word()?.map_or_else(|| self.unexpected(), Ok)
    }

    /// `"$@"`, which a `for` with no list stands for.
    pub(super) fn all_arguments(&self, start: usize) -> Template {
        let all = Parameter { name: "@".into(), ..Parameter::default() };
        self.one_part(start, PartKind::Parameter(all.into()), Quoting::Double)
    }

    pub(super) fn is_at_process_substitution(&self) -> bool {
        self.rest().starts_with("<(") || self.rest().starts_with(">(")
    }

    pub(super) fn template(&mut self, until: Until, quoting: Quoting) -> Parsed<Template> {
        let (start, mut end, mut parts, mut open) = (self.at, self.at, Vec::<Part>::new(), 0usize);
        while let Some(letter) = self.rest().chars().next() {
            let at = self.at;
            match (until, letter) {
                (Until::Blank, _) if ends_word(letter) && !self.is_at_process_substitution() => break,
                (Until::Sign(sign), _) if letter == sign => break,
                (Until::Unbalanced, ')') if open == 0 => break,
                (Until::Unbalanced, ')') => open -= 1,
                (Until::Unbalanced, '(') => open += 1,
                _ => {}
            }
            if self.take_continuation() {
                continue;
            }
            match letter {
                '\\' => parts.extend(self.escape(quoting)?),
                '\'' if quoting == Quoting::Bare => parts.push(self.single_quoted()?),
                '"' if until != Until::End => parts.extend(self.nested(Self::double_quoted)?),
                '`' => parts.push(self.backticks(quoting)?),
                '\u{a0}' if quoting == Quoting::Bare => {
                    let help = "Type an ordinary space in its place.";
                    return self.fail(at, "The shell does not take a no-break space for a space.", help);
                }
                '$' | '<' | '>' if let Some(part) = self.expansion(quoting)? => parts.push(part),
                _ => {
                    self.at += letter.len_utf8();
                    match parts.last_mut() {
                        Some(last) if matches!(last.kind, PartKind::Literal) && self.is_next_to(last, at, quoting) => {
                            last.source.push(letter);
                            last.span = last.span.to(self.span(at));
                        }
                        _ => parts.push(self.part(at, PartKind::Literal, quoting)),
                    }
                }
            }
            end = self.at;
        }
        // A backslash that continues the line is no part of the word before it.
        let after = std::mem::replace(&mut self.at, end);
        let span = self.span(start);
        self.at = after;
        Ok(Template { parts, span })
    }

    fn is_next_to(&self, part: &Part, at: usize, quoting: Quoting) -> bool {
        part.quoting == quoting && (self.pinned.is_some() || part.span.end as usize == at)
    }

    fn escape(&mut self, quoting: Quoting) -> Parsed<Option<Part>> {
        let start = self.at;
        self.at += 1;
        let Some(letter) = self.rest().chars().next() else { return Ok(None) };
        if quoting == Quoting::Double && !matches!(letter, '"' | '\\' | '$' | '`') {
            return Ok(Some(self.part(start, PartKind::Literal, quoting)));
        }
        let after_blanks = self.rest().trim_start_matches([' ', '\t']);
        if matches!(letter, ' ' | '\t') && after_blanks.starts_with(['\n', '\r', '#']) {
            let message = "A space follows this backslash, so the shell ends the command here.";
            return self.fail(start, message, "Make the backslash the last character of its line.");
        }
        self.at += letter.len_utf8();
        Ok(Some(Part { source: letter.into(), ..self.part(start, PartKind::Escaped, Quoting::Single) }))
    }

    /// Takes the sign that closes what began at `start`.
    fn close(&mut self, sign: &str, start: usize) -> Parsed<()> {
        if self.take(sign) {
            return Ok(());
        }
        self.fail(start, "This quote or bracket is never closed.", "Close it, or put a backslash before it.")
    }

    fn single_quoted(&mut self) -> Parsed<Part> {
        let start = self.at;
        self.at += 1;
        self.at += self.rest().find('\'').unwrap_or(self.rest().len());
        let part = self.part(start + 1, PartKind::Literal, Quoting::Single);
        self.close("'", start).map(|()| part)
    }

    fn double_quoted(&mut self) -> Parsed<Vec<Part>> {
        let start = self.at;
        self.at += 1;
        let mut parts = self.template(Until::Sign('"'), Quoting::Double)?.parts;
        if parts.is_empty() {
            parts.push(self.part(self.at, PartKind::Literal, Quoting::Double));
        }
        self.close("\"", start).map(|()| parts)
    }

    /// The rest of `$'...'`, whose escapes are those of C. One that is rare stands for a value that is not known.
    fn c_quoted(&mut self, start: usize) -> Parsed<Part> {
        let (mut source, mut is_known, mut letters) = (String::new(), true, self.rest().chars());
        while !letters.as_str().starts_with('\'') {
            match letters.next() {
                Some('\\') => match letters.next() {
                    Some('n') => source.push('\n'),
                    Some('t') => source.push('\t'),
                    Some(same @ ('\\' | '\'' | '"')) => source.push(same),
                    _ => is_known = false,
                },
                Some(letter) => source.push(letter),
                None => break,
            }
        }
        self.at = self.text.len() - letters.as_str().len();
        self.close("'", start)?;
        Ok(match is_known {
            true => Part { source, ..self.part(start, PartKind::Escaped, Quoting::Single) },
            false => self.part(start, PartKind::Substitution(Vec::new()), Quoting::Single),
        })
    }

    fn backticks(&mut self, quoting: Quoting) -> Parsed<Part> {
        let start = self.at;
        self.at += 1;
        let mut marks = self.rest().match_indices('`').map(|(at, _)| self.at + at);
        let end = marks.find(|&at| self.text.get(..at).is_some_and(|before| !before.ends_with('\\')));
        let block = self.up_to(end.unwrap_or(self.at), Self::whole)?;
        self.close("`", start)?;
        Ok(self.part(start, PartKind::Substitution(block), quoting))
    }

    /// The rest of `((...))`.
    pub(super) fn arithmetic(&mut self, start: usize) -> Parsed<Template> {
        let expression = self.nested(|parser| parser.template(Until::Unbalanced, Quoting::Double))?;
        self.close("))", start).map(|()| expression)
    }

    /// `None` for a sign that is only text.
    fn expansion(&mut self, quoting: Quoting) -> Parsed<Option<Part>> {
        let start = self.at;
        let kind = if self.take("$((") {
            PartKind::Arithmetic(self.arithmetic(start)?)
        } else if self.take("$(") || (quoting == Quoting::Bare && self.take_any(&["<(", ">("]).is_some()) {
            PartKind::Substitution(self.nested(|parser| parser.block_until(")", start))?)
        } else if self.take("${") {
            PartKind::Parameter(self.nested(|parser| parser.braced(start, quoting))?)
        } else if quoting == Quoting::Bare && self.take("$'") {
            return self.c_quoted(start).map(Some);
        } else if self.take("$")
            && let name = self.parameter_name(1)
            && !name.is_empty()
        {
            PartKind::Parameter(Parameter { name: name.into(), ..Parameter::default() }.into())
        } else {
            self.at = start;
            return Ok(None);
        };
        Ok(Some(self.part(start, kind, quoting)))
    }

    fn parameter_name(&mut self, most_digits: usize) -> &'a str {
        let rest = self.rest();
        let digits = rest.bytes().take(most_digits).take_while(u8::is_ascii_digit).count();
        let sign = usize::from(rest.starts_with(['@', '*', '#', '?', '$', '!', '-']));
        let length = name_at(rest).len().max(digits).max(sign);
        self.at += length;
        rest.get(..length).unwrap_or_default()
    }

    pub(super) fn subscript(&mut self) -> Parsed<Option<Template>> {
        let start = self.at;
        if !self.take("[") {
            return Ok(None);
        }
        let index = self.template(Until::Sign(']'), Quoting::Bare)?;
        self.close("]", start).map(|()| Some(index))
    }

    /// The rest of `${...}`. What is not understood is left in the operand, with no operator.
    fn braced(&mut self, start: usize, quoting: Quoting) -> Parsed<Box<Parameter>> {
        let is_length = !self.rest().starts_with("#}") && self.take("#");
        let (name, index) = (self.parameter_name(usize::MAX).into(), self.subscript()?);
        let operator = self.take_any(&OPERATORS).unwrap_or_default();
        // Quotes around the whole do not quote a pattern.
        let quoting = if operator.starts_with(['#', '%', '/']) { Quoting::Bare } else { quoting };
        let operand = self.template(Until::Sign('}'), quoting)?;
        self.close("}", start)?;
        Ok(Box::new(Parameter { name, index, is_length, operator, operand }))
    }
}
