//! Changes that get a stuck job to its end. Each is offered only after a replay of the changed job has finished.

use super::account::setting;
use super::context::Given;
use super::diagnosis::{Diagnosis, Reason};
use super::replay::Replay;
use super::source::{Assumptions, Source};
use super::verdict::{Fate, Verdict};
use crate::check::Checker;
use crate::ray::model::bundle::Bundle;
use crate::ray::model::nodes::{HEAD, Known, NodeGroup};
use crate::ray::placement::remedies::unlike_entries;
use crate::ray::placing::set_node_count;
use crate::report::wording::{Counted, Numeral};
use crate::report::{Action, Edit, Fix, Value};
use crate::syntax::python::InputKind;
use indexmap::IndexSet;
use std::borrow::Cow;
use std::cell::Cell;

/// How many inputs to try lowering, and how many sorts of node to try adding.
const MOST_TRIED: usize = 4;
/// The work of all the tries. Each plans the job again and replays it, for `STEPS_PER_TRY` at the least.
const ADVICE_STEPS: usize = 8_000_000;
const STEPS_PER_TRY: usize = 100_000;
/// A fraction is lowered in steps of one in so many.
const FRACTION_STEPS: f64 = 20.0;

/// A lower value for an input.
struct Lowered<'a> {
    name: &'a str,
    value: f64,
}

struct MoreNodes {
    entry: usize,
    more: usize,
}

pub struct Advisor<'a> {
    source: &'a dyn Source,
    verdict: &'a Verdict,
    diagnosis: &'a Diagnosis,
    given: &'a Given<'a>,
    nodes: &'a [NodeGroup],
    steps: Cell<usize>,
    /// Some try finished only as far as its orders could be tried.
    has_met_sample: Cell<bool>,
}

/// The least of `1..=most` at which `is_past` holds, taking it to hold for all above that too.
/// It goes up from `guess`, or else from the bottom, where a try is cheapest. `None` if it holds for none, or a try gives no answer.
fn first_past(most: u64, guess: u64, is_past: impl Fn(u64) -> Option<bool>) -> Option<u64> {
    let (mut low, mut high) = (1, 1);
    if (1..=most).contains(&guess) {
        match is_past(guess)? {
            true if guess == 1 || !is_past(guess - 1)? => return Some(guess),
            true => {}
            false if guess == most => return None,
            false => (low, high) = (guess + 1, guess + 1),
        }
    }
    while !is_past(high)? {
        if high >= most {
            return None;
        }
        (low, high) = (high + 1, high.saturating_mul(2).min(most));
    }
    while low < high {
        let middle = low + (high - low) / 2;
        if is_past(middle)? { high = middle } else { low = middle + 1 }
    }
    Some(high)
}

impl<'a> Advisor<'a> {
    /// `None` unless the job is stuck on given nodes, or may be.
    pub fn new(source: &'a dyn Source, verdict: &'a Verdict, given: &'a Given) -> Option<Self> {
        let is_stuck = matches!(verdict.fate, Fate::Hangs | Fate::TimesOut | Fate::MayHang);
        let diagnosis = verdict.diagnosis.as_ref().filter(|_| is_stuck)?;
        Some(Self {
            source,
            verdict,
            diagnosis,
            given,
            nodes: given.nodes.as_deref()?,
            steps: Cell::new(0),
            has_met_sample: Cell::new(false),
        })
    }

    /// The first way out of each sort.
    pub fn sentences(&self) -> Option<String> {
        let lowered = self.lowered().next().map(|lowered| format!("{} is {}.", lowered.setting(), self.the_most()));
        let ways = match (lowered, self.more_nodes().next().map(|more| self.nodes_words(&more))) {
            (Some(lowered), Some(nodes)) => format!("{lowered} Or add {nodes}."),
            (None, Some(nodes)) => format!("It fits if you add {nodes}."),
            (lowered, None) => lowered?,
        };
        Some(if self.is_in_use() { ways + " That is with nothing else running." } else { ways })
    }

    pub fn fixes(&self, cx: &mut Checker) -> Vec<Fix> {
        let mut fixes: Vec<Fix> = self.lowered().filter_map(|lowered| self.lowering(&lowered)).collect();
        fixes.extend(self.more_nodes().filter_map(|more| {
            let change = set_node_count(more.entry, self.nodes[more.entry].count + more.more, cx)?;
            change.offered(format!("Add {}", self.nodes_words(&more)))
        }));
        fixes
    }

    fn is_in_use(&self) -> bool {
        self.nodes.iter().any(|node| node.used.iter().any(|(_, amount)| amount > 0.0))
    }

    fn the_most(&self) -> &'static str {
        if self.has_met_sample.get() { "the most that surely fits" } else { "the most that fits" }
    }

    /// Whether the changed job finishes, or `None` if the steps are spent.
    /// It hung on idle nodes too, and what is in use is often the stuck job itself. So the try is on idle nodes.
    fn finishes(&self, nodes: &[NodeGroup], changed: Option<&(String, Value)>) -> Option<bool> {
        (self.steps.get() < ADVICE_STEPS).then(|| {
            let idle = |node: &NodeGroup| NodeGroup { used: Bundle::new(), ..node.clone() };
            let nodes: Cow<[_]> = if self.is_in_use() { nodes.iter().map(idle).collect() } else { nodes.into() };
            let plan = self.source.plan(Assumptions { nodes: Some(&nodes), changed, expired: &[] });
            let verdict = Verdict::of(plan, Some(&nodes), Replay::until_stuck);
            self.steps.set(self.steps.get() + (verdict.plan.steps + verdict.steps).max(STEPS_PER_TRY));
            self.has_met_sample.set(self.has_met_sample.get() || matches!(verdict.fate, Fate::Sampled));
            verdict.finishes()
        })
    }

    /// For each number that decides what waits or what holds, the largest value that fits.
    fn lowered(&self) -> impl Iterator<Item = Lowered<'a>> {
        let plan = &self.verdict.plan;
        let holders = self.diagnosis.waiting.keys().chain(self.diagnosis.holding.keys());
        let names: IndexSet<_> = holders.flat_map(|&holder| &plan.holder_inputs[holder]).collect();
        let mut numbers: Vec<_> = (names.into_iter())
            .filter_map(|name| {
                let input = plan.inputs.get(name)?;
                let number = match input.value.as_ref()? {
                    Value::Number(number) => *number,
                    Value::String(text) => text.trim().parse().ok()?,
                    _ => return None,
                };
                (number.is_finite() && number > 0.0 && number != 1.0).then_some((input.kind, &**name, number))
            })
            .collect();
        // What can be changed without an edit comes first, and then a count before a share.
        numbers.sort_by_key(|&(kind, _, number)| (kind == InputKind::Constant, number < 1.0));
        numbers
            .into_iter()
            .take(MOST_TRIED)
            .filter_map(|(_, name, number)| Some(Lowered { name, value: self.largest(name, number)? }))
    }

    fn largest(&self, name: &str, now: f64) -> Option<f64> {
        let per_whole = if now < 1.0 { FRACTION_STEPS } else { 1.0 };
        let most = (now * per_whole).ceil() as u64;
        let is_too_much = |steps: u64| {
            let changed = (name.to_owned(), self.as_given(name, steps as f64 / per_whole));
            Some(steps == most || !self.finishes(self.nodes, Some(&changed))?)
        };
        // If the input is the number of what waits, it is too large by so many.
        let waiting = self.diagnosis.waiting.values().next().map_or(0, |&count| count as u64);
        first_past(most, most.saturating_sub(waiting) + 1, is_too_much)
            .filter(|&steps| steps > 1)
            .map(|steps| (steps - 1) as f64 / per_whole)
    }

    /// A number as the type that the input has.
    fn as_given(&self, name: &str, number: f64) -> Value {
        match self.verdict.plan.inputs.get(name).and_then(|input| input.value.as_ref()) {
            Some(Value::String(_)) => Value::String(Numeral(number).to_string()),
            _ => Value::Number(number),
        }
    }

    /// For each sort of node, the fewest more that will do.
    fn more_nodes(&self) -> impl Iterator<Item = MoreNodes> {
        let plan = &self.verdict.plan;
        let pieces = |work| plan.needs(work).map_or(0, |needs| needs.pieces().len());
        let most: usize = (0..plan.work.len()).filter(|&work| plan.is_lasting(work)).map(pieces).sum::<usize>() + 1;
        let pieces_waiting = plan.holder(self.diagnosis.first()).needs.pieces();
        let is_within_group = matches!(
            self.diagnosis.reason,
            Reason::Short { group: Some(_), .. } | Reason::Scattered { group: Some(_) }
        );
        let may_help =
            |&entry: &usize| !is_within_group && pieces_waiting.iter().any(|piece| self.nodes[entry].holds(piece));
        let mut entries: Vec<usize> = unlike_entries(self.nodes).filter(may_help).collect();
        // The head comes last, since a cluster has only one.
        entries.sort_by_key(|&entry| is_head(&self.nodes[entry]));
        entries.into_iter().take(MOST_TRIED).filter_map(move |entry| {
            let is_enough = |more: u64| {
                let mut nodes = self.nodes.to_vec();
                let node = &mut nodes[entry];
                if node.min_count == node.count {
                    node.min_count = node.min_count.saturating_add(more as usize);
                }
                node.count = node.count.saturating_add(more as usize);
                self.finishes(&nodes, None)
            };
            let guess = match self.diagnosis.reason {
                Reason::Short { ref resource, needed, there, .. } => {
                    ((needed - there) / self.nodes[entry].resources.get(resource)?).ceil()
                }
                _ => 1.0,
            };
            Some(MoreNodes { entry, more: first_past(most as u64, guess as u64, is_enough)? as usize })
        })
    }

    /// `2 nodes to gpu-group`.
    fn nodes_words(&self, &MoreNodes { entry, more }: &MoreNodes) -> String {
        let node = &self.nodes[entry];
        if node.name.is_some() && !is_head(node) && (node.known != Known::All || node.count != 1) {
            format!("{} to {}", Counted(more, "node"), node.title(entry))
        } else {
            format!("{} like {} ({})", Counted(more, "node"), node.title(entry), node.resources)
        }
    }

    /// The edit goes where the user would make it, and otherwise into `values`.
    fn lowering(&self, lowered: &Lowered) -> Option<Fix> {
        let &Lowered { name, value } = lowered;
        let (input, word) = (self.verdict.plan.inputs.get(name)?, Numeral(value).to_string());
        let text = self.given.text_of(&input.location);
        let written = input.location.span.of(text.body());
        let is_overridden = self.given.values.iter().any(|(other, _)| other == name);
        let set = |path: &[&str], value| Edit::new(path.iter().map(|&key| key.into()), Action::Set { value });
        let (source, edit) = match input.kind {
            InputKind::Argument if name.starts_with('-') && !is_overridden => (
                "args".into(),
                set(
                    &[],
                    Value::List(with_option(&self.given.args, name, &word).into_iter().map(Value::String).collect()),
                ),
            ),
            InputKind::Variable if !is_overridden => ("env".into(), set(&[name], Value::String(word))),
            InputKind::Constant if written.parse::<f64>().is_ok() && !is_overridden => {
                let splice = Action::Splice {
                    start: text.range(input.location.span).start,
                    was: written.to_owned(),
                    text: word,
                };
                (text.source.clone(), Edit::new([], splice))
            }
            _ => ("values".into(), set(&[name], self.as_given(name, value))),
        };
        let proviso = if self.is_in_use() { " with nothing else running" } else { "" };
        Some(Fix {
            title: format!("Use {}, {}{proviso}", lowered.setting(), self.the_most()).into(),
            safe: false,
            source,
            edits: vec![edit],
        })
    }
}

impl Lowered<'_> {
    fn setting(&self) -> String {
        setting(self.name, &Value::Number(self.value))
    }
}

fn is_head(node: &NodeGroup) -> bool {
    node.resources.get(HEAD).is_some() || node.name.as_deref() == Some("head")
}

/// The arguments with another value for an option. One that is added wins over an earlier abbreviation of it.
fn with_option(args: &[String], option: &str, value: &str) -> Vec<String> {
    let (mut args, joined) = (args.to_vec(), format!("{option}="));
    match args.iter().rposition(|argument| argument == option || argument.starts_with(&joined)) {
        Some(at) if args[at] != option => args[at] = format!("{joined}{value}"),
        Some(at) if at + 1 < args.len() => args[at + 1] = value.to_owned(),
        _ => args.extend([option.to_owned(), value.to_owned()]),
    }
    args
}
