//! Why a text is not YAML, by the mistake that a person has most likely made.

use super::source::Source;
use crate::report::Effect;
use crate::tape::limits::Limit;
use crate::tape::{Reading, SYNTAX};
use saphyr_parser::ScanError;

pub struct YamlError {
    pub at: usize,
    pub cause: Cause,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Cause {
    Malformed {
        message: &'static str,
        help: &'static str,
    },
    /// YAML forbids it, but the readers of Ray and Kubernetes let it pass.
    TooLittleIndented,
    Past(Limit),
}

const fn malformed(message: &'static str, help: &'static str) -> Cause {
    Cause::Malformed { message, help }
}

const CHECK: &str = "Check the indentation, quotes and colons here.";
const UNEXPECTED: Cause = malformed("This cannot be read as YAML.", CHECK);
const MISALIGNED: Cause = malformed("This YAML line is not indented like the entries before it.", CHECK);
const NO_COLON: Cause = malformed("YAML expects a key, a colon and a space here.", CHECK);
const NO_COMMA: Cause = malformed("YAML expects a comma or a closing bracket here.", CHECK);
const SECOND_COLON: Cause = malformed(
    "YAML takes this colon for the end of a key, where no key can be.",
    "Line the key up with its neighbours, or put the whole value in quotes.",
);
const NO_ANCHOR: Cause = malformed("This alias names no anchor before it.", "Check its spelling.");
const UNCLOSED: Cause = malformed("This string is never closed.", "End it with the quote that it starts with.");
const BAD_ESCAPE: Cause = malformed("YAML has no such escape.", "Double the backslash, or use single quotes.");
const TAB: Cause = malformed("YAML does not take a tab in the indentation.", "Indent with spaces.");
const TEMPLATE: Cause = malformed(
    "This is a template, which is not YAML until it is filled in.",
    "Render it first, as helm template does.",
);
pub const NO_BREAK_SPACE: Cause =
    malformed("YAML does not take a no-break space.", "Type an ordinary space in its place.");
pub const UNPRINTABLE: Cause =
    malformed("YAML does not take a control character.", "Remove it, or save the file as UTF-8.");
pub const ODD_KEY: Cause = malformed("A list or map cannot be a key here.", "Write the key as plain text.");
pub const ODD_MERGE: Cause =
    malformed("The merge key << takes only a map or a list of maps.", "Name the anchor of a map.");

/// The parser tells its errors apart only in words. The first that is found counts.
const CAUSES: [(&str, Cause); 15] = [
    ("limit exceeded", Cause::Past(Limit::Depth)),
    ("unknown anchor", NO_ANCHOR),
    ("escape", BAD_ESCAPE),
    ("hexadecimal", BAD_ESCAPE),
    ("while scanning a quoted scalar", UNCLOSED),
    ("unprintable", UNPRINTABLE),
    ("indentation in flow", Cause::TooLittleIndented),
    ("indentation in quoted", Cause::TooLittleIndented),
    ("while parsing a flow", NO_COMMA),
    ("bracket", NO_COMMA),
    ("simple key", NO_COLON),
    ("mapping values", SECOND_COLON),
    ("while parsing a block", MISALIGNED),
    ("indent", MISALIGNED),
    ("document start", MISALIGNED),
];

impl YamlError {
    pub fn of_parser(error: &ScanError, source: &Source) -> Self {
        let known = CAUSES.iter().find(|(words, _)| error.info().contains(words));
        Self { at: source.offset(*error.marker()), cause: known.map_or(UNEXPECTED, |&(_, cause)| cause) }
    }

    /// Marks the rest of the line. What is odd about that line says more than where the parser gave up.
    pub fn report(self, source: &Source, reading: &mut Reading) {
        // The parser only misses a colon once it is past the line.
        let before = source.text.get(..self.at).filter(|_| self.cause == NO_COLON).map(key_without_colon);
        let at = before.unwrap_or(self.at).min(source.text.trim_end().len());
        let start = source.text.get(..at).and_then(|before| before.rfind(['\n', '\r'])).map_or(0, |end| end + 1);
        let end = source.end_of_line(at);
        let line = source.text.get(start..end).unwrap_or_default();
        let indentation = line.len() - line.trim_start().len();
        let (at, cause) = match self.cause {
            Cause::Past(_) => (at, self.cause),
            _ if let Some(offset) = line.find('\u{a0}') => (start + offset, NO_BREAK_SPACE),
            _ if let Some(offset) = line.find("{{").or(line.find("{%")) => (start + offset, TEMPLATE),
            _ if let Some(offset) = line.find('\t').filter(|&offset| offset < indentation) => (start + offset, TAB),
            NO_COLON => (start + indentation, NO_COLON),
            MISALIGNED => (start + indentation, MISALIGNED),
            cause => (at, cause),
        };
        let problem = match cause {
            Cause::Past(limit) => limit.problem(),
            Cause::Malformed { message, help } => SYNTAX.problem(Effect::Rejects, message, help),
            Cause::TooLittleIndented => SYNTAX.problem(
                Effect::Unknown,
                "A quote or bracket is still open on a line that is not indented below its key, so nothing was checked.",
                "Close it, or indent the lines that continue it.",
            ),
        };
        reading.report(source.span(at..end), Vec::new(), problem);
    }
}

/// The end of the last whole line in a text that is neither blank nor a comment.
fn key_without_colon(text: &str) -> usize {
    let mut rest = text.trim_end_matches(|letter| letter != '\n').trim_end();
    while let Some((above, line)) = rest.rsplit_once('\n')
        && line.trim_start().starts_with('#')
    {
        rest = above.trim_end();
    }
    rest.len()
}
