use super::limits::{Limit, MAX_TEXT_BYTES};
use super::{Span, Splice, Tape, Text, paste};
use crate::report::wording::Quoted;
use crate::report::{Action, Edit, Effect, Example, Fix, Problem, Problems, Rule, Segment, Words};

pub const SYNTAX: Rule = Rule {
    id: "input/syntax",
    summary: "The text cannot be read.",
    explanation: "It is not well-formed in the syntax that it appears to be in, or it holds no request of this kind.",
    upstream: "",
    bad: Example::of("resource", r#"{"memory": 1024 "vCores": 1}"#),
    good: Example::of("resource", r#"{"memory": 1024, "vCores": 1}"#),
};

/// Reads a text onto a tape in the shape of a record. It gives `None` only after reporting why.
pub type ReadText = fn(&mut Reading) -> Option<Tape>;

/// A text being read, and the problems that only its reader can see.
pub struct Reading<'a> {
    pub whole: &'a Text,
    /// Which of the text's requests of this kind is wanted, from 0.
    pub nth: usize,
    problems: Problems,
}

impl<'a> Reading<'a> {
    /// Runs a reader, and ties its tape to the text.
    pub fn run(text: Text, nth: usize, read: impl FnOnce(&mut Reading) -> Option<Tape>) -> (Option<Tape>, Problems) {
        let mut reading = Reading { whole: &text, nth, problems: Problems::default() };
        let too_long = text.whole().len() > MAX_TEXT_BYTES;
        let mut tape = if too_long {
            reading.past_limit(Span::default(), Limit::Text)
        } else {
            read(&mut reading).or_else(|| reading.blame_log_prefixes())
        };
        if let Some(limit) = tape.as_ref().and_then(|tape| tape.root().past_limit()) {
            tape = reading.past_limit(Span::default(), limit);
        }
        let problems = reading.problems;
        (tape.map(|tape| Tape { text: Some(Box::new(text)), ..tape }), problems)
    }

    /// If a log has put a prefix on only some lines of a file that cannot be read, that is what to say.
    fn blame_log_prefixes(&mut self) -> Option<Tape> {
        let text = self.text();
        let (first, bare) = paste::file_in_log(text)?;
        let fix = self.fix("Remove the prefixes", false, Splice::new(Span::new(0, text.len()), bare));
        let message = format!("Some lines start with a prefix from a log, such as {}.", Quoted(first.of(text)));
        let problem = SYNTAX.problem(Effect::Rejects, message, "Remove the prefixes, or copy the file itself.");
        self.problems = Problems::default();
        self.report(first, Vec::new(), problem.fix(fix));
        None
    }

    /// A reading whose problems nobody will see, for `find`.
    pub fn quiet(text: &'a Text) -> Self {
        Self { whole: text, nth: 0, problems: Problems::default() }
    }

    /// True while nothing has been reported.
    pub fn is_clean(&self) -> bool {
        self.problems.is_empty()
    }

    /// Runs a reader, and takes back what it reports if it fails.
    pub fn attempt(&mut self, read: ReadText) -> Option<Tape> {
        let mut trial = Self { problems: Problems::default(), ..*self };
        let tape = read(&mut trial)?;
        self.problems.append(trial.problems);
        Some(tape)
    }

    pub fn text(&self) -> &'a str {
        self.whole.body()
    }

    /// True for `checkList`, which wants a list of records at the root.
    pub fn wants_list(&self) -> bool {
        self.whole.within.list
    }

    /// Reports a problem at a span, with the path in the record that it concerns.
    pub fn report(&mut self, span: Span, path: Vec<Segment>, problem: Problem) {
        let range = Some(self.whole.range(span));
        self.problems.push(Problem { source: self.whole.source.clone(), path, range, ..problem });
    }

    /// Reports that the text cannot be read.
    pub fn unreadable<T>(&mut self, span: Span, message: impl Into<Words>, help: impl Into<Words>) -> Option<T> {
        self.report(span, Vec::new(), SYNTAX.problem(Effect::Rejects, message, help));
        None
    }

    pub fn past_limit<T>(&mut self, span: Span, limit: Limit) -> Option<T> {
        self.report(span, Vec::new(), limit.problem());
        None
    }

    /// A fix for text that has no path in the record.
    pub fn fix(&self, title: impl Into<Words>, safe: bool, splice: Splice) -> Option<Fix> {
        let start = self.whole.range(splice.span).start;
        let Splice { span, text } = self.whole.splice_in_whole(splice);
        let edit = Edit::new([], Action::Splice { start, was: span.of(self.whole.whole()).to_owned(), text });
        Some(Fix { title: title.into(), safe, source: self.whole.source.clone(), edits: vec![edit] })
    }
}
