//! Demands in `ray status`, and in the logs of the autoscaler, vLLM, Train and Serve.

use super::editing::Form;
use super::request::{CALL, GROUP, Made, Making, Origin, Request, repeated};
use crate::support::{Interner, parse_decimal};
use crate::syntax::limits::{Limit, MAX_ITEMS};
use crate::syntax::python::Evaluator;
use crate::syntax::tree::{Entries, Item};
use crate::syntax::{Reading, Site, Span};

/// What marks a line, what its dicts come after, and whether they are a group.
const LINES: [(&str, &str, bool); 8] = [
    ("pending placement groups", "", true),
    ("pending tasks/actors", "", false),
    ("fulfill placement group requests", "): ", true),
    ("fulfill resource requests", "requests ", false),
    ("fulfill resource request", "request ", false),
    ("placement group of", "specs=", true),
    ("training worker group", "resources: ", true),
    ("required for each replica", "each replica: ", true),
];

/// What follows the first `marker` in `text`.
#[inline(never)]
pub fn after<'a>(text: &'a str, marker: &str) -> Option<&'a str> {
    Some(text.split_once(marker)?.1)
}

/// The lines that are neither blank nor comments, trimmed.
pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'))
}

/// Where `part`, which is a slice of `text`, is in it.
pub fn span_of(part: &str, text: &str) -> Span {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    Span::new(start, start + part.len())
}

/// A log repeats itself, so each demand is listed where it first appears.
pub fn find(text: &str) -> Vec<Request> {
    let (mut requests, mut seen, mut read_up_to) = (Vec::new(), Interner::default(), 0);
    for line in lines(text).filter(|line| line.contains('{')) {
        let Some(&(_, lead, is_group)) = LINES.iter().find(|(marker, ..)| after(line, marker).is_some()) else {
            continue;
        };
        let start = span_of(after(line, lead).unwrap_or(line).trim_start(), text).start;
        let dicts = if start < read_up_to { Vec::new() } else { runs(text, Span::new(start as usize, text.len())) };
        let Some(&(.., end)) = dicts.last() else { continue };
        read_up_to = end;
        let mut add = |span: Span, strategy: Option<Item>| {
            let key = [span.of(text), strategy.as_ref().and_then(Item::as_str).unwrap_or_default()].concat();
            if seen.len() == seen.intern(&key) {
                requests.push(Request {
                    kind: if is_group { GROUP } else { CALL },
                    span,
                    origin: Origin::Demand(strategy),
                });
            }
        };
        if is_group {
            add(Span { start, end }, strategy(line, text));
        } else {
            dicts.iter().for_each(|&(dict, ..)| add(dict, None));
        }
    }
    requests
}

/// `(PACK)` in a status, and `:PACK|` in the autoscaler's detail.
fn strategy(line: &str, text: &str) -> Option<Item> {
    let name = line
        .split(['(', ')', ':', '|'])
        .find(|word| crate::syntax::python::is_among(word, "PACK SPREAD STRICT_PACK STRICT_SPREAD"))?;
    Some(Item::word(name).at(Site::item(span_of(name, text))))
}

/// The dicts at the start of `span`, as in `{...} * 2, {...}` or `[{...}] * 4`, each with its count and where that ends.
fn runs(text: &str, span: Span) -> Vec<(Span, f64, u32)> {
    let (mut runs, whole) = (Vec::new(), span.of(text));
    let mut rest = whole.strip_prefix('[').unwrap_or(whole);
    while let [b'{', b'\'' | b'"', ..] = rest.as_bytes() {
        let length = rest.bytes().skip(1).position(|byte| byte == b'{' || byte == b'}').map_or(rest.len(), |at| at + 2);
        let Some((dict, tail)) = rest.split_at_checked(length) else { break };
        rest = tail.strip_prefix(']').unwrap_or(tail);
        let mut count = 1.0;
        if let Some(factor) = rest.trim_start_matches(' ').strip_prefix('*').map(str::trim_start) {
            rest = factor.trim_start_matches(|digit: char| digit.is_ascii_digit());
            count = factor.get(..factor.len() - rest.len()).and_then(parse_decimal).unwrap_or(1.0);
        }
        runs.push((span_of(dict, text), count, span_of(rest, text).start));
        rest = rest.strip_prefix(',').unwrap_or_default().trim_start();
    }
    runs
}

pub fn make(span: Span, strategy: Option<&Item>, kind: &str, reading: &mut Reading) -> Making {
    let (text, mut bundles) = (reading.text(), Vec::new());
    if span.of(text).starts_with('[') && !span.of(text).contains(']') {
        return Err(reading.unreadable(span, "This list of bundles is cut short.", "Paste the whole line."));
    }
    for (dict, count, _) in runs(text, span) {
        let bundle = Evaluator::standalone(text, dict).map_err(|fault| fault.report(reading))?;
        if bundles.len() as f64 + count > MAX_ITEMS as f64 {
            return Err(reading.past_limit(span, Limit::Items));
        }
        bundles.extend_from_slice(repeated(&[bundle], count, dict).children());
    }
    let (bundles, mut fields) = (Item::list(bundles, span), Entries::default());
    match bundles.children().first().filter(|_| kind == CALL) {
        Some(demand) => {
            // A demand already has Ray's defaults in it.
            let mut resources = Entries(demand.children().to_vec());
            if demand.get("CPU").is_none() {
                resources.put_number("CPU", 0.0, span);
            }
            fields.put("resources", &resources.at(demand.site()));
        }
        None => fields.put("bundles", &bundles),
    }
    fields.put_some("strategy", strategy);
    Ok(Made::of(fields, &bundles, Form::Plain))
}
