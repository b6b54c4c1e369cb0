//! Problems as one list of numbers, which `src/js/tape/problems.ts` turns into objects.
//!
//! The fields go by position. Their strings, and the parts that have no fixed shape, go on the reply's tape.

use super::boundary::Reply;
use crate::check::{Listener, Mend, Sketch};
use crate::report::{Action, Edit, Effect, Problem, Segment, Value, Words};
use crate::tape::{Builder, Emit, Node};
use std::cell::RefCell;
use std::fmt::Arguments;

const RECENT: usize = 251;
/// In a path an index stands as it is, and a key as the complement of its id.
const KEY: u32 = u32::MAX;

thread_local! {
    static ENCODER: RefCell<Option<Encoder>> = const { RefCell::new(None) };
}

/// Adds problems to the next reply.
pub struct NextReply;

impl Listener for NextReply {
    fn problem(&self, problem: &Problem) {
        with_encoder(&mut |encoder| encoder.problem(problem));
    }

    fn sketch(&self, node: Node, sketch: &Sketch) {
        with_encoder(&mut |encoder| encoder.sketch(node, sketch));
    }
}

fn with_encoder(work: &mut dyn FnMut(&mut Encoder)) {
    ENCODER.with_borrow_mut(|encoder| work(encoder.get_or_insert_with(Encoder::new)));
}

/// The numbers of the problems that were added, and a tape that starts with the list of their parts.
pub fn take() -> (Vec<u32>, Builder) {
    let Encoder { numbers, mut tape, .. } = ENCODER.take().unwrap_or_else(Encoder::new);
    tape.end();
    (numbers, tape)
}

struct Encoder {
    numbers: Vec<u32>,
    tape: Builder,
    /// The ids of recent strings, by a few of their bytes. A long list of problems mostly repeats its strings.
    recent: Vec<u32>,
    /// Where the words of a sketch are put together.
    spare: String,
}

impl Encoder {
    fn new() -> Self {
        let mut tape = Reply::tape();
        tape.begin_list();
        Self { numbers: Vec::new(), tape, recent: Vec::new(), spare: String::new() }
    }

    fn problem(&mut self, problem: &Problem) {
        self.head(problem.rule, problem.effect, problem.fixes.len());
        self.words(&problem.source);
        self.path(&problem.path);
        self.words(&problem.message);
        self.words(&problem.help);
        for fix in &problem.fixes {
            self.fix_head(fix.safe, fix.edits.len());
            self.words(&fix.title);
            self.words(&fix.source);
            fix.edits.iter().for_each(|edit| self.edit(edit));
        }
        match problem.range {
            Some(range) => self.numbers.extend_from_slice(&[range.line, range.column, range.start, range.end]),
            None => self.numbers.push(0),
        }
    }

    /// Writes what `problem` would for the sketch's problem.
    fn sketch(&mut self, node: Node, sketch: &Sketch) {
        self.head(sketch.rule, sketch.effect, sketch.fix.is_some().into());
        self.constant("input");
        let start = self.numbers.len();
        self.path_to(node, 0);
        let path = start..self.numbers.len();
        self.arguments(sketch.message);
        self.arguments(sketch.help);
        if let Some(fix) = &sketch.fix {
            self.fix_head(fix.safe, 1);
            self.arguments(fix.title);
            self.constant("input");
            self.mend(fix.mend);
            if fix.node == node { self.numbers.extend_from_within(path) } else { self.path_to(fix.node, 0) }
        }
        self.numbers.push(0);
    }

    fn head(&mut self, rule: &'static str, effect: Effect, fixes: usize) {
        self.constant(rule);
        self.numbers.push((fixes as u32) << 4 | (effect as u32) << 1 | effect.severity() as u32);
    }

    fn fix_head(&mut self, safe: bool, edits: usize) {
        self.numbers.push((edits as u32) << 1 | u32::from(safe));
    }

    /// The commonest edits go by position, and any other whole on the tape.
    fn edit(&mut self, edit: &Edit) {
        match (&edit.action, &edit.within) {
            (Action::Remove, None) => self.mend(Mend::Remove),
            (&Action::Set { value: Value::Number(number) }, None) => self.mend(Mend::Set(number)),
            (Action::Rename { to }, None) => self.mend(Mend::Rename(to)),
            _ => {
                self.numbers.push(3);
                return edit.emit(&mut self.tape);
            }
        }
        self.path(&edit.path);
    }

    fn mend(&mut self, mend: Mend) {
        match mend {
            Mend::Remove => self.numbers.push(0),
            Mend::Set(number) => {
                self.numbers.push(1);
                self.tape.number(number);
            }
            Mend::Rename(to) => {
                self.numbers.push(2);
                self.string(to, 0);
            }
        }
    }

    fn path(&mut self, path: &[Segment]) {
        self.numbers.push(path.len() as u32);
        for segment in path {
            match segment {
                Segment::Index(index) => self.numbers.push(*index),
                Segment::Key(key) => self.string(key, KEY),
            }
        }
    }

    /// `below` counts the segments of the path that come after this node's.
    fn path_to(&mut self, node: Node, below: u32) {
        let Some(parent) = node.parent() else { return self.numbers.push(below) };
        self.path_to(parent, below + 1);
        match node.position() {
            Some(index) => self.numbers.push(index as u32),
            None => self.string(node.key(), KEY),
        }
    }

    fn words(&mut self, words: &Words) {
        match words {
            Words::Borrowed(constant) => self.constant(constant),
            Words::Owned(text) => self.string(text, 0),
        }
    }

    fn arguments(&mut self, words: Arguments) {
        if let Some(constant) = words.as_str() {
            return self.constant(constant);
        }
        let mut text = std::mem::take(&mut self.spare);
        text.clear();
        _ = std::fmt::write(&mut text, words);
        self.string(&text, 0);
        self.spare = text;
    }

    fn constant(&mut self, text: &'static str) {
        self.numbers.push(self.tape.constant(text));
    }

    fn string(&mut self, text: &str, flipped: u32) {
        let sample = match text.as_bytes() {
            [first, .., a, b, c, d, _] => u32::from_le_bytes([a ^ first, *b, *c, *d]),
            _ => 0,
        };
        if self.recent.is_empty() {
            self.recent = vec![0; RECENT];
        }
        let Some(recent) = self.recent.get_mut((sample as usize).wrapping_add(text.len()) % RECENT) else { return };
        *recent = self.tape.guessed(text, *recent);
        self.numbers.push(*recent ^ flipped);
    }
}
