//! Demands in `ray status`, and in the logs of the autoscaler, vLLM, Train and Serve.

use super::draft::{Draft, Form, copies};
use super::lines::{Strings, lines, span_of, split_while, without_strings};
use super::rules::NOT_MODELLED;
use crate::ray::model::strategy::Strategy;
use crate::report::Effect;
use crate::syntax::python;
use crate::syntax::tree::{Entries, Item};
use crate::tape::limits::MAX_ITEMS;
use crate::tape::{Node, SYNTAX, Site, Span};
use rustc_hash::FxHashSet;

const NO_BREAK_SPACE: char = '\u{a0}';

/// The dicts of one group, or of one task or actor.
pub struct Demand {
    pub span: Span,
    pub is_group: bool,
    /// The words that mark its line are inside a string or a dict.
    pub is_quoted: bool,
    strategy: Option<Item>,
    /// Its line goes on to list label selectors.
    has_selectors: bool,
}

/// Where `ray status` says that a demand waits.
#[derive(Clone, Copy, PartialEq)]
pub enum Pending {
    OnNodes,
    InGroup,
    /// Some of the calls of this shape are in a group, and some are not.
    Both,
}

impl Pending {
    /// For a record that was read from a line such as `{...}: 3+ pending tasks/actors (1+ using placement groups)`.
    pub fn of(record: Node) -> Option<Self> {
        /// More than Ray prints after the dicts.
        const LONGEST_ENDING: usize = 100;
        let after = record.body().get(record.site().value.range().end..)?;
        let ending: String =
            after.chars().take(LONGEST_ENDING).take_while(|letter| !"\r\n#".contains(*letter)).collect();
        let (all, rest) = ending.split_once(": ")?.1.split_once("+ pending ")?;
        Some(match rest.strip_prefix("tasks/actors (").and_then(|rest| rest.split_once("+ using placement groups")) {
            Some((in_groups, _)) if in_groups == all => Self::InGroup,
            Some(_) => Self::Both,
            None => Self::OnNodes,
        })
    }
}

/// A sort of line that shows a demand.
struct LineSort {
    marker: &'static str,
    /// What its dicts come after. In `ray status` they come first.
    lead: Option<&'static str>,
    is_group: bool,
}

const LINE_SORTS: &[LineSort] = &[
    LineSort { marker: "pending placement groups", lead: None, is_group: true },
    LineSort { marker: "pending tasks/actors", lead: None, is_group: false },
    LineSort { marker: "fulfill placement group requests", lead: Some("): "), is_group: true },
    LineSort { marker: "fulfill resource requests", lead: Some("requests "), is_group: false },
    LineSort { marker: "fulfill resource request defaultdict", lead: Some(">, "), is_group: false },
    LineSort { marker: "fulfill resource request", lead: Some("request "), is_group: false },
    LineSort { marker: "placement group of", lead: Some("specs="), is_group: true },
    LineSort { marker: "training worker group", lead: Some("resources: "), is_group: true },
    LineSort { marker: "required for each replica", lead: Some("each replica: "), is_group: true },
];

/// A log repeats itself, so each demand is listed where it first appears.
pub fn find(text: &str) -> Vec<Demand> {
    let has = |words: &str| memchr::memmem::find(text.as_bytes(), words.as_bytes()).is_some();
    if !text.contains(NO_BREAK_SPACE) && !LINE_SORTS.iter().any(|sort| has(sort.marker)) {
        return Vec::new();
    }
    let (mut demands, mut seen, mut read_to) = (Vec::new(), FxHashSet::default(), 0);
    let sort_of = |line: &str| LINE_SORTS.iter().find(|sort| line.contains(sort.marker));
    for line in lines(text).filter(|line| line.contains('{')) {
        let Some(anywhere) = sort_of(line) else {
            if let Some(sort) =
                line.contains(NO_BREAK_SPACE).then(|| sort_of(&line.replace(NO_BREAK_SPACE, " "))).flatten()
            {
                // Its record says why it cannot be read.
                demands.push(Demand {
                    span: span_of(line, text),
                    is_group: sort.is_group,
                    is_quoted: true,
                    strategy: None,
                    has_selectors: false,
                });
            }
            continue;
        };
        // The name of a resource may hold any words, so those in a string or a dict count only if there are no others.
        let prose = prose(line);
        let unquoted = sort_of(&prose);
        let (sort, words) = unquoted.map_or((anywhere, line), |sort| (sort, &prose));
        let line = Line { words, start: span_of(line, text).range().start };
        let Some(start) = line.dicts_start(sort, unquoted.is_none()).filter(|&start| start >= read_to) else {
            continue;
        };

        let dicts: Vec<Dict> = dicts(text, start).collect();
        let Some(last) = dicts.last() else { continue };
        read_to = last.end;
        let spans =
            if sort.is_group { vec![Span::new(start, last.end)] } else { dicts.iter().map(|dict| dict.span).collect() };
        let (strategy, has_selectors) = (line.strategy(), line.words.contains("with label selectors"));
        for span in spans {
            if seen.insert((span.of(text), has_selectors, strategy.as_ref().map(|name| name.span().of(text)))) {
                let (is_group, is_quoted, strategy) = (sort.is_group, unquoted.is_none(), strategy.clone());
                demands.push(Demand { span, is_group, is_quoted, strategy, has_selectors });
            }
        }
    }
    demands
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

/// The words of a line, and where it starts in its text.
struct Line<'a> {
    words: &'a str,
    start: usize,
}

impl Line<'_> {
    fn dicts_start(&self, sort: &LineSort, is_quoted: bool) -> Option<usize> {
        // A log may put anything before a line of `ray status`, but a script's comment is no such line.
        let may_have_prefix = !is_quoted && self.words.contains("+ pending") && !self.words.contains('#');
        let offset = match sort.lead {
            Some(lead) => self.words.find(lead)? + lead.len(),
            None if may_have_prefix => self.words.find('{')?,
            None => 0,
        };
        Some(self.start + offset)
    }

    /// `(PACK)` in a status, and `:PACK|` in the autoscaler's detail.
    fn strategy(&self) -> Option<Item> {
        // The longer names come last and are tried first, since they end with the shorter.
        Strategy::ALL.map(Strategy::as_str).into_iter().rev().find_map(|name| {
            let (before, _) = self.words.split_once(name).filter(|(_, after)| after.starts_with([')', '|']))?;
            let start = self.start + before.len();
            Some(Item::word(name).at(Site::item(Span::new(start, start + name.len()))))
        })
    }
}

/// A dict in a line, as in `{...} * 2`.
struct Dict {
    span: Span,
    count: u64,
    /// Where it ends, with its count or its list's bracket.
    end: usize,
}

/// The dicts that follow one another from `start`, as in `{...} * 2, {...}` or `[{...}] * 4`.
fn dicts(text: &str, start: usize) -> impl Iterator<Item = Dict> {
    std::iter::successors(dict_at(text, start), |last| {
        text.get(last.end..).filter(|rest| rest.starts_with(','))?;
        dict_at(text, last.end + 1)
    })
}

fn dict_at(text: &str, start: usize) -> Option<Dict> {
    let dict = text.get(start..)?.trim_start_matches(|letter: char| letter == '[' || letter.is_ascii_whitespace());
    // A script may print the same words, but with `{name}` where Ray has a dict.
    let inside = dict.strip_prefix('{').filter(|inside| inside.trim_start().starts_with(['\'', '"', '}']))?;
    let mut strings = Strings::default();
    let close = inside.bytes().position(|byte| !strings.holds(byte) && matches!(byte, b'{' | b'}'))?;
    let after = inside.get(close + 1..)?;
    let (between, factor) = split_while(after, |letter| matches!(letter, ']' | ' ' | '*'));
    let (digits, rest) = split_while(factor, |letter| letter.is_ascii_digit());
    let (count, rest) = if between.contains('*') && !digits.is_empty() {
        (digits.parse().unwrap_or(u64::MAX), rest)
    } else {
        (1, after.trim_start_matches(']'))
    };
    let span = Span::new(text.len() - dict.len(), text.len() - after.len());
    Some(Dict { span, count, end: text.len() - rest.len() })
}

/// A demand as a call, or else as a group.
pub fn record(demand: &Demand, as_call: bool, draft: &mut Draft) -> Option<Item> {
    let (text, span, mut bundles) = (draft.reading.text(), demand.span, Entries::default());
    draft.form = if demand.is_quoted { Form::Quoted } else { Form::Demand };
    let brackets = without_strings(span.of(text));
    if demand.is_quoted && span.of(text).contains(NO_BREAK_SPACE) {
        let message = "This line has no-break spaces where Ray prints spaces.";
        draft.refuse(span, SYNTAX.problem(Effect::Rejects, message, "Copy it from the terminal, or replace them."));
        return draft.settle(bundles.list(span));
    }
    if brackets.contains("[{") && !brackets.contains(']') {
        let message = "This list of bundles is cut short.";
        draft.refuse(span, SYNTAX.problem(Effect::Rejects, message, "Paste the whole line."));
    }
    if demand.has_selectors {
        let message = "The verdict leaves the label selectors of this line out of account.";
        let problem = NOT_MODELLED.problem(Effect::Unknown, message, "Check the call itself, with its label_selector.");
        draft.reading.report(span, Vec::new(), problem);
    }
    for dict in dicts(text.get(..span.range().end)?, span.range().start) {
        if bundles.0.len() > MAX_ITEMS {
            break;
        }
        let bundle = python::standalone(text, dict.span).map_err(|error| error.report::<()>(draft.reading)).ok()?;
        let all = copies(&bundle, dict.count, dict.span);
        bundles.add_all(draft.known(Some(&all)).map_or(&[], Item::children));
    }
    let bundles = bundles.list(span);
    if as_call {
        // A demand already has Ray's defaults in it.
        let asked = bundles.first_or_self();
        let mut resources = Entries(asked.children().to_vec());
        if !asked.has_any(&["CPU"]) {
            resources.put_number("CPU", 0.0, span);
        }
        draft.fields.put("resources", &resources.at(asked.site()));
    } else {
        draft.fields.put("bundles", &bundles);
        draft.fields.put_some("strategy", demand.strategy.as_ref());
    }
    draft.finish(&bundles)
}
