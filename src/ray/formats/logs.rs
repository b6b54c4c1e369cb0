//! Demands in `ray status`, and in the logs of the autoscaler, vLLM, Train and Serve.

use super::draft::{Draft, copies};
use super::notices;
use super::request::{CALL, GROUP, Origin, Request};
use crate::support::Scan;
use crate::support::{Interner, parse_decimal};
use crate::syntax::limits::MAX_ITEMS;
use crate::syntax::python::Evaluator;
use crate::syntax::tree::{Entries, Item};
use crate::syntax::{Site, Span};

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

    #[inline(never)]
    fn next(&mut self) -> Option<&'a str> {
        loop {
            let line;
            (line, self.0) = self.0.trim_start().span(|byte| byte != b'\n' && byte != b'\r');
            if *line.as_bytes().first()? != b'#' {
                return Some(line.trim_end());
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
    for line in lines(text).filter(|line| line.has("{")) {
        let Some(&(_, lead, kind)) = LINES.iter().find(|(marker, ..)| line.has(marker)) else { continue };
        // A script may print the same words, but with `{name}` where Ray has a dict.
        let has_dict = |rest: &&str| rest.has("{'") || rest.has("{\"") || rest.has("{}");
        let rest = if lead.is_empty() { Some(line) } else { line.after(lead) };
        let Some(rest) = rest.filter(has_dict) else {
            continue;
        };
        let (start, strategy) = (span_of(rest, text).start, strategy(line, text));
        if start < runs.end {
            continue;
        }
        runs.at = start;
        let mut add = |span: Span| {
            let with_strategy = strategy.as_ref().map_or(span, |name| Span {
                start: span.start.min(name.span().start),
                end: span.end.max(name.span().end),
            });
            if seen.len() == seen.intern(with_strategy.of(text)) {
                Request::add(requests, kind, span, Origin::Demand, strategy.as_ref());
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

/// `(PACK)` in a status, and `:PACK|` in the autoscaler's detail.
fn strategy(line: &str, text: &str) -> Option<Item> {
    ["STRICT_PACK", "STRICT_SPREAD", "PACK", "SPREAD"].iter().find_map(|name| {
        let rest = line.after(name).filter(|rest| matches!(rest.as_bytes(), [b')' | b'|', ..]))?;
        let end = span_of(rest, text).start as usize;
        Some(Item::word(name).at(Site::item(Span::new(end - name.len(), end))))
    })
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
        let [b'{', b'\'' | b'"' | b'}', ..] = dict.as_bytes() else { return None };
        let tail = after_next_brace(dict.get(1..)?)?;
        let (between, factor) = tail.span(|byte| matches!(byte, b']' | b' ' | b'*'));
        let (digits, rest) = factor.span(|byte| byte.is_ascii_digit());
        let count = parse_decimal(digits).filter(|_| between.has("*"));
        self.end = offset(if count.is_some() { rest } else { tail.span(|byte| byte == b']').1 });
        self.at = if text.as_bytes().get(self.end as usize) == Some(&b',') { self.end + 1 } else { u32::MAX };
        Some((Span { start: offset(dict), end: offset(tail) }, count.unwrap_or(1.0)))
    }
}

/// What follows the next brace that is outside quotes.
fn after_next_brace(text: &str) -> Option<&str> {
    let (mut quote, mut escaped) = (None, false);
    for (at, byte) in text.bytes().enumerate() {
        match (quote, byte) {
            _ if std::mem::take(&mut escaped) => {}
            (None, b'{' | b'}') => return text.get(at + 1..),
            (None, b'\'' | b'"') => quote = Some(byte),
            (Some(open), _) if byte == open || byte == b'\n' => quote = None,
            _ => escaped = byte == b'\\',
        }
    }
    None
}

pub fn make(span: Span, strategy: Option<&Item>, kind: &str, draft: &mut Draft) -> Option<Item> {
    let (text, mut bundles) = (draft.reading.text(), Entries::default());
    if span.of(text).has("[{") && !span.of(text).has("]") {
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
