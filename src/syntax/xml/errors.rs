//! Why a text is not XML, by the mistake that a person has most likely made.

use super::declaration;
use crate::report::Effect;
use crate::report::wording::Quoted;
use crate::tape::{Reading, SYNTAX, Span, Splice};
use roxmltree::{Error, TextPos};

/// The markup at fault, and what is said of it.
pub struct XmlError {
    /// In the document.
    at: usize,
    effect: Effect,
    predicate: &'static str,
    help: &'static str,
}

impl XmlError {
    fn new(at: usize, predicate: &'static str, help: &'static str) -> Self {
        Self { at, effect: Effect::Rejects, predicate, help }
    }

    pub fn bad_declaration() -> Self {
        let help = r#"Write it as <?xml version="1.0" encoding="UTF-8"?>, with straight quotes."#;
        Self::new(0, "is not a declaration that Hadoop's XML parser takes", help)
    }

    pub fn late_declaration(at: usize) -> Self {
        Self::new(at, "must be the very first thing in the file", "Remove what comes before it, even a blank line.")
    }

    pub fn of_parser(error: &Error, text: &str) -> Self {
        let at = offset(text, error.pos());
        let (before, rest) = text.split_at_checked(at).unwrap_or((text, ""));
        let tag = if rest.starts_with('<') { at } else { before.rfind('<').unwrap_or(at) };
        match error {
            Error::UnexpectedDeclaration(_) => Self::late_declaration(tag),
            Error::UnexpectedCloseTag(..) => Self::new(
                tag,
                "does not close the element that is open",
                "Close that element first, or correct this name.",
            ),
            Error::UnclosedRootNode | Error::UnexpectedEndOfStream => {
                let last = text.rfind('<').unwrap_or(0);
                Self::new(
                    last,
                    "is the last markup, and an element is never closed",
                    "Add the closing tags that are missing.",
                )
            }
            Error::UnknownEntityReference(name, _) if text.contains(&format!("<!ENTITY {name} ")) => Self {
                effect: Effect::Unknown,
                ..Self::new(
                    at,
                    "uses an entity that is not in this file, so nothing was checked",
                    "Paste its content in its place.",
                )
            },
            Error::UnknownEntityReference(..) | Error::MalformedEntityReference(_) => {
                Self::new(at, "holds an & that starts no known entity", "Write & as &amp;.")
            }
            Error::EntityReferenceLoop(_) => {
                Self::new(at, "uses entities that hold themselves, or too many others", "Write out their text.")
            }
            Error::InvalidComment(_) => {
                Self::new(tag, "is a comment that holds --", "XML allows -- only in the closing -->.")
            }
            Error::InvalidString("-->", _) => {
                Self::new(text.rfind("<!--").unwrap_or(at), "is a comment that is never closed", "End it with -->.")
            }
            Error::UnknownNamespace(..) => {
                Self::new(tag, "has a prefix that is not declared", "Add its xmlns attribute to the root element.")
            }
            Error::UnknownToken(_)
                if rest.strip_prefix('<').is_some_and(|name| name.starts_with(char::is_alphabetic)) =>
            {
                Self::new(
                    at,
                    "is outside the root element, and XML has only one",
                    "Wrap them all in one element. Hadoop's properties go between <configuration> and </configuration>.",
                )
            }
            _ => Self::new(
                if matches!(error, Error::UnknownToken(_) | Error::NonXmlChar(..)) { at } else { tag },
                "is not well-formed XML",
                "Look for a stray character, an unquoted or repeated attribute, or text outside the root element.",
            ),
        }
    }

    /// `document` is where the text that was parsed stands in the text of the reading.
    pub fn report(self, document: Span, reading: &mut Reading) {
        let (text, shift) = (document.of(reading.text()), document.start as usize);
        let (before, rest) = text.split_at_checked(self.at).unwrap_or((text, ""));
        let markup =
            rest.split_inclusive('>').next().and_then(|markup| markup.split(['\n', '\r']).next()).unwrap_or_default();
        let span = Span::new(shift + self.at, shift + self.at + markup.len());
        let straight = markup.replace(['“', '”', '‘', '’'], "\"");
        let fix = match declaration::find(rest) {
            Some(_) if before.is_empty() && straight != markup && declaration::is_valid(&straight) => {
                reading.fix("Use straight quotes", true, Splice::new(span, straight))
            }
            Some(_) if !before.is_empty() && before.trim().is_empty() => {
                reading.fix("Remove the blanks before it", true, Splice::new(Span::new(shift, shift + self.at), ""))
            }
            _ => None,
        };
        let message = format!("{} {}.", Quoted(markup), self.predicate);
        reading.report(span, Vec::new(), SYNTAX.problem(self.effect, message, self.help).fix(fix));
    }
}

/// The parser counts lines and characters, from 1.
fn offset(text: &str, position: TextPos) -> usize {
    let line: usize = text.split_inclusive('\n').take(position.row as usize - 1).map(str::len).sum();
    let column = text.get(line..).and_then(|rest| rest.char_indices().nth(position.col as usize - 1));
    column.map_or(text.len(), |(column, _)| line + column)
}
