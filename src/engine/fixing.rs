//! Applies every safe fix, until none is left.

use crate::check::Context;
use crate::engine::claims::{Claims, changed_by};
use crate::engine::editing::edit;
use crate::engine::inspector::Inspector;
use crate::engine::request::context_tape;
use crate::engine::source::Source;
use crate::engine::text_report::TextReport;
use crate::report::{Action, Edit, Fix, Problem, Words};
use crate::tape::SYNTAX;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use serde::Serialize;
use std::cmp::Reverse;
use std::hash::BuildHasher;
use std::ops::Range;

/// Each round applies all the fixes that do not touch, so real texts need only a few.
const MOST_ROUNDS: usize = 1000;

/// How many edits of each request are interleaved with those of the others.
const MOST_TURNS: usize = 8;

/// A text after its safe fixes.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Fixed {
    pub text: String,
    pub applied: Vec<AppliedFix>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct AppliedFix {
    pub title: Words,
    /// The id of the rule whose problem it mended.
    pub rule: &'static str,
    /// The index of the request that had the problem.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub index: Option<u32>,
}

/// Applies every safe fix to a text, until none is left. The context is never changed.
pub fn fix(text: &str, context: &impl Serialize) -> Fixed {
    let tape = context_tape(context);
    Inspector::new(&Context::new(tape.context())).fix(text)
}

/// True for the fixes that [`fix`] applies.
pub fn is_automatic(fix: &Fix) -> bool {
    fix.safe && fix.source == "input"
}

impl Inspector<'_> {
    pub fn fix(self, text: &str) -> Fixed {
        let mut fixed = Fixed { text: text.to_owned(), applied: Vec::new() };
        let mut report = self.check_all(&Source::for_all_requests(text));
        let mut seen = FxHashSet::from_iter([FxBuildHasher.hash_one(text)]);
        for _ in 0..MOST_ROUNDS {
            let (text, applied) = apply(&fixed.text, independent(candidates(&report)));
            if !seen.insert(FxBuildHasher.hash_one(text.as_str())) {
                break;
            }
            let next = self.check_all(&Source::for_all_requests(&text));
            if is_readable(&report) && !is_readable(&next) {
                break;
            }
            (fixed.text, report) = (text, next);
            fixed.applied.extend(applied);
        }
        fixed
    }
}

fn is_readable(report: &TextReport) -> bool {
    let mut problems = report.reports.iter().flat_map(|report| &report.verdict.problems);
    !problems.any(|problem| problem.rule == SYNTAX.id && problem.source == "input")
}

struct Candidate<'a> {
    index: Option<u32>,
    problem: &'a Problem,
    fix: &'a Fix,
}

impl Candidate<'_> {
    /// The UTF-16 offsets that its splices cover, if it has any.
    fn spliced(&self) -> Option<Range<usize>> {
        let ranges = self.fix.edits.iter().filter_map(|edit| match &edit.action {
            Action::Splice { start, was, .. } => Some(*start as usize..*start as usize + was.encode_utf16().count()),
            _ => None,
        });
        ranges.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end))
    }
}

/// The first automatic fix of each problem. A problem that several reports share counts once.
fn candidates(report: &TextReport) -> Vec<Candidate<'_>> {
    let mut places = FxHashSet::default();
    let all = report.reports.iter().filter(|report| !report.together).flat_map(|report| {
        report.verdict.problems.iter().filter_map(|problem| {
            Some(Candidate { index: report.index, problem, fix: problem.fixes.iter().find(|fix| is_automatic(fix))? })
        })
    });
    all.filter(|it| places.insert((it.problem.range.map(|range| range.start), &it.fix.title))).collect()
}

/// As many fixes as cannot get in each other's way. The others come up again in the next round.
fn independent(candidates: Vec<Candidate>) -> Vec<Candidate> {
    let (splices, mut by_path): (Vec<_>, Vec<_>) = candidates.into_iter().partition(|it| it.spliced().is_some());
    if !splices.is_empty() {
        return apart_and_last_first(splices);
    }
    let mut claims: FxHashMap<_, Claims> = FxHashMap::default();
    by_path.retain(|Candidate { index, fix, .. }| {
        let paths = fix.edits.iter().flat_map(|edit| changed_by(&edit.path, &edit.action));
        claims.entry(*index).or_default().claim(paths.collect())
    });
    by_path
}

/// From the end of the text, so that each leaves the offsets of the rest alone.
fn apart_and_last_first(mut splices: Vec<Candidate>) -> Vec<Candidate> {
    // Two keys of one call may be slips for the same name, which only the first can have.
    let mut aims = FxHashSet::default();
    splices.retain(|it| it.problem.rule == SYNTAX.id || aims.insert((it.index, &it.problem.path, &it.fix.title)));
    splices.sort_by_cached_key(|it| Reverse(it.spliced().map(|range| range.start)));
    let mut free_until = usize::MAX;
    splices.retain(|it| it.spliced().filter(|range| range.end <= free_until).map(|it| free_until = it.start).is_some());
    splices
}

/// The text after the fixes, leaving out any that it turns out not to take.
fn apply(text: &str, mut chosen: Vec<Candidate>) -> (String, Vec<AppliedFix>) {
    loop {
        let (owners, edits): (Vec<usize>, Vec<Edit>) = in_order(&chosen).into_iter().unzip();
        match edit(text, &edits).map_err(|error| owners.get(error.index)) {
            Ok(text) => {
                let applied = chosen.iter().map(|Candidate { index, problem, fix }| AppliedFix {
                    title: fix.title.clone(),
                    rule: problem.rule,
                    index: *index,
                });
                return (text, applied.collect());
            }
            Err(Some(&refused)) => _ = chosen.remove(refused),
            Err(None) => return (text.to_owned(), Vec::new()),
        }
    }
}

/// Each edit with the index of its fix. An edit may need a fresh reading after an earlier one of its request, so the
/// requests take turns, and one reading serves a whole turn. Splices keep their order.
fn in_order(chosen: &[Candidate]) -> Vec<(usize, Edit)> {
    let edits = chosen.iter().enumerate().flat_map(|(owner, it)| it.fix.edits.iter().map(move |edit| (owner, edit)));
    let mut counts = FxHashMap::default();
    let mut ranked: Vec<_> = edits
        .map(|(owner, edit)| {
            let request = edit.within.as_ref().map(|within| within.index);
            let rank = request.map_or(0, |request| *counts.entry(request).and_modify(|rank| *rank += 1).or_insert(0));
            (rank, owner, edit)
        })
        .collect();
    ranked.sort_by_key(|&(rank, ..)| MOST_TURNS.min(rank));
    ranked.into_iter().map(|(_, owner, edit)| (owner, edit.clone())).collect()
}
