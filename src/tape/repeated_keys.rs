use super::{Builder, Node, Reading, Tag, Tape};
use crate::report::wording::quoted;
use crate::report::{Effect, Example, Rule};

/// Enough to show the pattern; each costs a path.
const MOST_REPORTED: usize = 1000;

pub const REPEATED_KEY: Rule = Rule {
    id: "input/repeated-key",
    summary: "A map gives the same key twice.",
    explanation: "Readers of JSON, Python and YAML keep the last value and drop the others without a word.",
    upstream: "",
    bad: Example::of("resource", r#"{"memory": 1024, "vCores": 1, "memory": 2048}"#),
    good: Example::of("resource", r#"{"memory": 2048, "vCores": 1}"#),
};

impl Tape {
    /// Keeps the last value of each repeated key, and warns of the others.
    pub fn without_repeated_keys(self, reading: &mut Reading) -> Self {
        let mut replaced = Vec::new();
        // For each key, the map and the cell where it was last seen.
        let mut seen = vec![(u32::MAX, 0); self.strings.len()];
        for (index, cell) in (0..).zip(&self.cells) {
            if !cell.is(Tag::Map) {
                continue;
            }
            for child in self.node(index).children() {
                let Some(last) = seen.get_mut(child.cell.key as usize) else { continue };
                if last.0 == index {
                    replaced.push(last.1);
                }
                *last = (index, child.index());
            }
        }
        if replaced.is_empty() {
            return self;
        }
        let mut dropped = vec![false; self.cells.len()];
        for (count, &index) in replaced.iter().enumerate() {
            dropped.get_mut(index as usize).into_iter().for_each(|flag| *flag = true);
            let node = self.node(index);
            if count < MOST_REPORTED {
                let message = format!("{} is given again further on, so this value is ignored.", quoted(node.key()));
                let problem = REPEATED_KEY.problem(Effect::Changes, message, "Keep one of the two.");
                reading.report(node.site().key, node.path(), problem);
            }
        }
        let mut out = Builder::for_text();
        copy_except(self.root(), &dropped, &mut out);
        self.context().into_iter().for_each(|context| copy_except(context, &dropped, &mut out));
        Self { dialect: self.dialect, ..out.finish() }
    }
}

fn copy_except(node: Node, dropped: &[bool], out: &mut Builder) {
    match node.tag() {
        Tag::Map => out.site(node.site()).begin_map(),
        Tag::List => out.site(node.site()).begin_list(),
        _ => return out.copy(node),
    }
    for child in node.children().filter(|child| dropped.get(child.index() as usize) != Some(&true)) {
        copy_except(child, dropped, out.key(child.key()));
    }
    out.end();
}
