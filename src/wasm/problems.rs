//! Problems as one list of numbers, which `src/js/tape/problems.ts` turns into objects.
//!
//! JavaScript builds an object of a known shape many times faster than one whose keys it has to read, and a long list
//! may have thousands of problems. So the fields go by position. Their strings, and the parts that have no fixed shape,
//! go on the reply's tape.

use crate::report::{Action, Edit, Fix, Problem, Segment, Value, Words};
use crate::tape::{Builder, Emit};

/// How an edit is sent. The commonest go by position.
enum EditForm {
    Remove,
    Set,
    Rename,
    Whole,
}

/// The numbers of the problems, and a tape that starts with the list of their parts.
pub fn encode(problems: &[Problem]) -> (Vec<u32>, Builder) {
    let mut encoder = Encoder { numbers: Vec::new(), tape: Builder::for_output() };
    encoder.tape.begin_list();
    for problem in problems {
        encoder.problem(problem);
    }
    encoder.tape.end();
    (encoder.numbers, encoder.tape)
}

struct Encoder {
    numbers: Vec<u32>,
    tape: Builder,
}

impl Encoder {
    fn problem(&mut self, problem: &Problem) {
        self.constant(problem.rule);
        self.numbers.extend([problem.severity as u32, problem.effect as u32]);
        self.words(&problem.source);
        self.path(&problem.path);
        self.words(&problem.message);
        self.words(&problem.help);
        self.numbers.push(problem.fixes.len() as u32);
        for fix in &problem.fixes {
            self.fix(fix);
        }
        // Lines count from 1, so 0 stands for no range.
        match problem.range {
            Some(range) => self.numbers.extend([range.line, range.column, range.start, range.end]),
            None => self.numbers.push(0),
        }
    }

    fn fix(&mut self, fix: &Fix) {
        self.words(&fix.title);
        self.numbers.push(fix.safe.into());
        self.words(&fix.source);
        self.numbers.push(fix.edits.len() as u32);
        for edit in &fix.edits {
            self.edit(edit);
        }
    }

    fn edit(&mut self, edit: &Edit) {
        match (&edit.action, &edit.within) {
            (Action::Remove, None) => self.numbers.push(EditForm::Remove as u32),
            (&Action::Set { value: Value::Number(number) }, None) => {
                self.numbers.push(EditForm::Set as u32);
                self.tape.number(number);
            }
            (Action::Rename { to }, None) => {
                self.numbers.push(EditForm::Rename as u32);
                self.string(to);
            }
            _ => {
                self.numbers.push(EditForm::Whole as u32);
                return edit.emit(&mut self.tape);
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

    fn words(&mut self, words: &Words) {
        match words {
            Words::Borrowed(constant) => self.constant(constant),
            Words::Owned(text) => self.string(text),
        }
    }

    fn constant(&mut self, text: &'static str) {
        self.numbers.push(self.tape.constant(text));
    }

    fn string(&mut self, text: &str) {
        self.numbers.push(self.tape.interned(text));
    }
}
