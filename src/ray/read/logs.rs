//! Demands in `ray status`, and in the logs of the autoscaler, vLLM, Train and Serve.

use super::draft::{Draft, copies};
use super::notices;
use super::request::{CALL, GROUP, Origin, Request};
use super::sniffing::{Strings, without_strings};
use crate::support::{Interner, Scan, parse_decimal};
use crate::syntax::python::Evaluator;
use crate::syntax::tree::{Entries, Item};
use crate::tape::limits::MAX_ITEMS;
use crate::tape::{Site, Span};

/// The longer names come first, since they end with the shorter.
pub const STRATEGIES: &str = "STRICT_PACK STRICT_SPREAD PACK SPREAD";
/// What marks a line, what its dicts come after, and the kind of request that they are.
const LINES: &[(&str, &str, &str)] = &[
    ("pending placement groups", "", GROUP),
    ("pending tasks/actors", "", CALL),
    ("fulfill placement group requests", "): ", GROUP),
    ("fulfill resource requests", "requests ", CALL),
    ("fulfill resource request", "request ", CALL),
    ("placement group of", "specs=", GROUP),
    ("training worker group", "resources: ", GROUP),
    ("required for each replica", "each replica: ", GROUP),
];

/// The lines that are neither blank nor comments, trimmed.
pub fn lines(text: &str) -> Lines<'_> {
    Lines(text)
}

pub struct Lines<'a>(&'a str);

impl<'a> Iterator for Lines<'a> {
    type Item = &'a str;
    fn next(&mut self) -> Option<&'a str> {
        loop {
            let rest = self.0.span(|byte| byte.is_ascii_whitespace()).1;
            // Every byte of every text comes by here, so the test is not made through a pointer as `span` makes it.
            let end = rest.bytes().position(|byte| byte == b'\n' || byte == b'\r').unwrap_or(rest.len());
            let line;
            (line, self.0) = rest.split_at_checked(end).filter(|_| !rest.is_empty())?;
            let line = line.trim();
            if !matches!(line.as_bytes(), [] | [b'#', ..]) {
                return Some(line);
            }
        }
    }
}

/// Where `part`, which is a slice of `text`, is in it.
pub fn span_of(part: &str, text: &str) -> Span {
    let start = part.as_ptr().addr().wrapping_sub(text.as_ptr().addr());
    Span::new(start, start.wrapping_add(part.len()))
}

/// A log repeats itself, so each demand is listed where it first appears.
pub fn find(text: &str, requests: &mut Vec<Request>) {
    let (mut seen, mut runs) = (Interner::default(), Runs { text, at: 0, end: 0 });
    let sort_of = |line: &str| LINES.iter().find(|(marker, ..)| line.has(marker));
    for line in lines(text).filter(|line| line.has("{")) {
        let Some(anywhere) = sort_of(line) else { continue };
        // The name of a resource may hold any words, so those in a string or a dict count only if there are no others.
        let masked = prose(line);
        let unquoted = sort_of(&masked);
        let (&(_, lead, kind), words) = unquoted.map_or((anywhere, line), |sort| (sort, &masked));
        let line = Line { words, end: span_of(line, text).end };
        let Some(start) = line.after(lead).filter(|&start| start >= runs.end) else { continue };
        let (strategy, origin) = (line.strategy(), Origin::Demand { quoted: unquoted.is_none() });
        runs.at = start;
        let mut add = |span: Span| {
            let with_strategy = strategy.as_ref().map_or(span, |name| Span {
                start: span.start.min(name.span().start),
                end: span.end.max(name.span().end),
            });
            if seen.len() == seen.intern(with_strategy.of(text)) {
                Request::add(requests, kind, span, origin, strategy.as_ref());
            }
        };
        while let Some((dict, _)) = runs.next() {
            if kind == CALL {
                add(dict);
            }
        }
        if kind == GROUP && runs.end > start {
            add(Span { start, end: runs.end });
        }
    }
}

/// A line with blanks for its strings and for what its dicts hold.
fn prose(line: &str) -> String {
    let (mut out, mut in_dict) = (String::new(), false);
    for letter in without_strings(line).chars() {
        out.push(if in_dict { ' ' } else { letter });
        in_dict = letter == '{' || (in_dict && letter != '}');
    }
    out
}

/// The words of a line, and where it ends in its text.
struct Line<'a> {
    words: &'a str,
    end: u32,
}

impl Line<'_> {
    /// Where what follows `lead` starts. Every line starts with the empty one.
    fn after(&self, lead: &str) -> Option<u32> {
        Some(self.end - if lead.is_empty() { self.words } else { self.words.after(lead)? }.len() as u32)
    }

    /// `(PACK)` in a status, and `:PACK|` in the autoscaler's detail.
    fn strategy(&self) -> Option<Item> {
        STRATEGIES.parts(" ").find_map(|name| {
            let rest = self.words.after(name).filter(|rest| matches!(rest.as_bytes(), [b')' | b'|', ..]))?;
            let end = self.end as usize - rest.len();
            Some(Item::word(name).at(Site::item(Span::new(end - name.len(), end))))
        })
    }
}

/// Reads dicts that follow one another, as in `{...} * 2, {...}` or `[{...}] * 4`.
struct Runs<'a> {
    text: &'a str,
    at: u32,
    /// Where the last one ended, with its count.
    end: u32,
}

impl Runs<'_> {
    /// The next dict and its count.
    fn next(&mut self) -> Option<(Span, f64)> {
        let text = self.text;
        let offset = |rest: &str| span_of(rest, text).start;
        let dict = text.get(self.at as usize..)?.span(|byte| byte == b'[' || byte.is_ascii_whitespace()).1;
        let inside = dict.strip_prefix('{')?;
        // A script may print the same words, but with `{name}` where Ray has a dict.
        let [b'\'' | b'"' | b'}', ..] = inside.trim_start().as_bytes() else { return None };
        let mut strings = Strings::default();
        let tail = inside.get(inside.bytes().position(|byte| !strings.holds(byte) && b"{}".contains(&byte))? + 1..)?;
        let (between, factor) = tail.span(|byte| matches!(byte, b']' | b' ' | b'*'));
        let (digits, rest) = factor.span(|byte| byte.is_ascii_digit());
        let count = parse_decimal(digits).filter(|_| between.has("*"));
        self.end = offset(if count.is_some() { rest } else { tail.span(|byte| byte == b']').1 });
        self.at = if text.as_bytes().get(self.end as usize) == Some(&b',') { self.end + 1 } else { u32::MAX };
        Some((Span { start: offset(dict), end: offset(tail) }, count.unwrap_or(1.0)))
    }
}

pub fn make(span: Span, strategy: Option<&Item>, kind: &str, draft: &mut Draft) -> Option<Item> {
    let (text, mut bundles) = (draft.reading.text(), Entries::default());
    let brackets = without_strings(span.of(text));
    if brackets.has("[{") && !brackets.has("]") {
        draft.refuse(&notices::CUT_SHORT, span, "", "");
    }
    let mut runs = Runs { text: text.get(..span.end as usize)?, at: span.start, end: 0 };
    while let Some((dict, count)) = runs.next().filter(|_| bundles.0.len() <= MAX_ITEMS) {
        let bundle = Evaluator::standalone(text, dict).map_err(|fault| fault.report::<()>(draft.reading)).ok()?;
        let all = copies(&bundle, count, dict);
        draft.known(Some(&all));
        bundles.add_all(all.children());
    }
    let bundles = bundles.list(span);
    if kind == CALL {
        // A demand already has Ray's defaults in it.
        let (demand, mut resources) = (bundles.first_or_self(), Entries::default());
        resources.add_all(demand.children());
        if !demand.has("CPU") {
            resources.put_number("CPU", 0.0, span);
        }
        draft.fields.put("resources", &resources.at(demand.site()));
    } else {
        draft.fields.put("bundles", &bundles);
        draft.fields.put_some("strategy", strategy);
    }
    draft.finish(&bundles)
}
