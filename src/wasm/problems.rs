//! Problems as one list of numbers, which `src/js/tape/problems.ts` turns into objects.
//!
//! A long list of problems mostly repeats its strings. So they are interned, and the fields go by position.

use crate::report::{Action, Edit, Effect, Problem, Segment, Severity, Words};
use crate::syntax::{Builder, Emit};

/// Writes the problems' numbers. Their strings, and the parts that have no fixed shape, go on the tape as one list.
pub fn encode(problems: &[Problem], tape: &mut Builder) -> Vec<u32> {
    let mut out = Encoder { numbers: Vec::with_capacity(16 * problems.len()), tape };
    out.tape.begin_list();
    problems.iter().for_each(|problem| out.problem(problem));
    out.tape.end();
    out.numbers
}

struct Encoder<'a> {
    numbers: Vec<u32>,
    tape: &'a mut Builder,
}

impl Encoder<'_> {
    fn problem(&mut self, problem: &Problem) {
        let head = [
            self.tape.constant(problem.rule),
            self.tape.constant(problem.severity.name()),
            self.tape.constant(problem.effect.name()),
            self.words(&problem.source),
            self.words(&problem.message),
            self.words(&problem.help),
        ];
        self.numbers.extend_from_slice(&head);
        self.path(&problem.path);
        self.numbers.push(problem.fixes.len() as u32);
        for fix in &problem.fixes {
            let head = [self.words(&fix.title), fix.safe.into(), self.words(&fix.source), fix.edits.len() as u32];
            self.numbers.extend_from_slice(&head);
            fix.edits.iter().for_each(|edit| self.edit(edit));
        }
        match problem.range {
            Some(range) => self.numbers.extend_from_slice(&[range.line, range.column, range.start, range.end]),
            None => self.numbers.push(0),
        }
    }

    /// The commonest edits go by position, and any other whole on the tape.
    fn edit(&mut self, edit: &Edit) {
        match (&edit.action, &edit.within) {
            (Action::Remove, None) => self.numbers.push(0),
            (Action::Set { value }, None) => {
                self.numbers.push(1);
                self.tape.value(value);
            }
            (Action::Rename { to }, None) => self.numbers.extend_from_slice(&[2, self.tape.interned(to)]),
            _ => {
                self.numbers.push(3);
                return edit.emit(self.tape);
            }
        }
        self.path(&edit.path);
    }

    /// An index stands as it is, and a key as the complement of its id.
    fn path(&mut self, path: &[Segment]) {
        self.numbers.push(path.len() as u32);
        for segment in path {
            self.numbers.push(match segment {
                Segment::Index(index) => *index,
                Segment::Key(key) => !self.tape.interned(key),
            });
        }
    }

    fn words(&mut self, words: &Words) -> u32 {
        match words {
            Words::Borrowed(constant) => self.tape.constant(constant),
            Words::Owned(text) => self.tape.interned(text),
        }
    }
}

impl Severity {
    fn name(self) -> &'static str {
        if self == Self::Error { "error" } else { "warning" }
    }
}

impl Effect {
    fn name(self) -> &'static str {
        match self {
            Self::Rejects => "rejects",
            Self::Crashes => "crashes",
            Self::Hangs => "hangs",
            Self::Changes => "changes",
            Self::None => "none",
            Self::Unknown => "unknown",
        }
    }
}
