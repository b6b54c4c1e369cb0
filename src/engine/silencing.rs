//! Takes out of a verdict the problems that a comment silences, and those of the rules that are ignored.

use crate::check::Context;
use crate::report::{Problem, Severity, Status, Verdict, Words};
use crate::tape::limits::LIMIT;
use rustc_hash::{FxHashMap, FxHashSet};

const MARK: &str = "willitfit:";
const COMMENT_SIGNS: [&str; 3] = ["#", "<!--", "//"];

/// Serves all the verdicts on one text.
pub struct Silencer<'a> {
    input: &'a str,
    context: &'a Context<'a>,
    ignored: &'a [&'static str],
    /// By source, the lines and the rules that its comments silence.
    comments: FxHashMap<Words, FxHashSet<(u32, String)>>,
}

impl<'a> Silencer<'a> {
    pub fn new(input: &'a str, context: &'a Context<'a>, ignored: &'a [&'static str]) -> Self {
        Self { input, context, ignored, comments: FxHashMap::default() }
    }

    /// Gives the number of problems that it took out. The status stays, but for that of a verdict which loses its last
    /// error: nobody has shown that it fits, so it is `unknown` at best.
    pub fn apply(&mut self, verdict: &mut Verdict) -> usize {
        let is_error = |problem: &Problem| problem.severity == Severity::Error;
        let best =
            verdict.problems.iter().filter(|it| !is_error(it)).map(Problem::status).fold(Status::Unknown, Ord::min);
        let silenced: Vec<_> = verdict.problems.extract_if(.., |problem| self.silences(problem)).collect();
        // Past the limit there may be errors that are not listed.
        let may_fail = verdict.problems.iter().any(|problem| is_error(problem) || problem.rule == LIMIT.id);
        if silenced.iter().any(is_error) && !may_fail {
            (verdict.status, verdict.ok) = (best, true);
        }
        silenced.len()
    }

    fn silences(&mut self, problem: &Problem) -> bool {
        if self.ignored.contains(&problem.rule) {
            return true;
        }
        let Some(range) = problem.range else { return false };
        let comments = self.comments.entry(problem.source.clone()).or_insert_with_key(|source| {
            let text = if source == "input" { Some(self.input) } else { self.context.text_of(source) };
            text.filter(|text| text.contains(MARK)).map(silenced_in).unwrap_or_default()
        });
        !comments.is_empty() && comments.contains(&(range.line, problem.rule.to_owned()))
    }
}

/// A comment that has its line to itself is for the next one, since not every line can take one at its end.
fn silenced_in(text: &str) -> FxHashSet<(u32, String)> {
    let mut silenced = FxHashSet::default();
    for (number, line) in (1..).zip(text.lines().flat_map(|line| line.split('\r'))) {
        let Some((code, rules)) = comment(line) else { continue };
        let is_alone = code.trim_matches([' ', '\t', '\u{feff}']).is_empty();
        let lines = number..=number + u32::from(is_alone);
        silenced.extend(lines.flat_map(|line| rules.split(',').map(move |rule| (line, rule.trim().to_owned()))));
    }
    silenced
}

/// The code before `# willitfit: ignore[a, b]`, and what is between its brackets.
fn comment(line: &str) -> Option<(&str, &str)> {
    let (before, after) = line.rsplit_once(MARK)?;
    let code = COMMENT_SIGNS.iter().find_map(|sign| before.trim_end().strip_suffix(sign))?;
    let (rules, _) = after.trim_start().strip_prefix("ignore")?.trim_start().strip_prefix('[')?.split_once(']')?;
    Some((code, rules))
}
