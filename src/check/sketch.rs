//! Problems that borrow all their parts, for the rules that a long list may trip on every row.
//!
//! A `Problem` costs a dozen allocations. A sketch of one costs none until it has to be kept.

use crate::report::{Effect, Problem, Rule, Words};
use crate::tape::Node;
use std::fmt::Arguments;

#[derive(Clone, Copy)]
pub enum Spot {
    Key,
    Value,
}

pub struct Sketch<'a> {
    pub rule: &'static str,
    pub effect: Effect,
    pub message: Arguments<'a>,
    pub help: Arguments<'a>,
    pub fix: Option<SketchedFix<'a>>,
}

pub struct SketchedFix<'a> {
    pub title: Arguments<'a>,
    pub safe: bool,
    pub node: Node<'a>,
    pub mend: Mend<'a>,
}

#[derive(Clone, Copy)]
pub enum Mend<'a> {
    Set(f64),
    /// To a key that its map does not have.
    Rename(&'a str),
    Remove,
}

impl Rule {
    /// As `problem`. Inlined for the same reason.
    pub(crate) fn sketch<'a>(&self, effect: Effect, message: Arguments<'a>, help: Arguments<'a>) -> Sketch<'a> {
        Sketch { rule: self.id, effect, message, help, fix: None }
    }
}

impl<'a> Sketch<'a> {
    pub fn fix(self, node: Option<Node<'a>>, mend: Mend<'a>, safe: bool, title: Arguments<'a>) -> Self {
        Self { fix: node.map(|node| SketchedFix { title, safe, node, mend }), ..self }
    }

    pub fn problem(&self) -> Problem {
        let fix = self.fix.as_ref().and_then(|&SketchedFix { title, safe, node, mend }| {
            let change = match mend {
                Mend::Set(number) => node.set(number),
                Mend::Rename(key) => node.rename(key),
                Mend::Remove => node.remove(),
            };
            change.titled(words(title), safe)
        });
        Problem::new(self.rule, self.effect, words(self.message), words(self.help)).fix(fix)
    }
}

fn words(text: Arguments) -> Words {
    text.as_str().map_or_else(|| std::fmt::format(text).into(), Words::Borrowed)
}
