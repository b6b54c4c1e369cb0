use super::{Builder, Node, Reading, Tag, Tape};
use crate::report::wording::Quoted;
use crate::report::{Effect, Example, Rule};
use std::collections::BTreeSet;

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
        let replaced = self.replaced_entries();
        if replaced.is_empty() {
            return self;
        }
        for node in replaced.iter().take(MOST_REPORTED).map(|&index| self.node(index)) {
            let message = format!("{} is given again further on, so this value is ignored.", Quoted(node.key()));
            let problem = REPEATED_KEY.problem(Effect::Changes, message, "Keep one of the two.");
            reading.report(node.site().key, node.path(), problem);
        }
        let mut out = Builder::for_text();
        for top in std::iter::once(self.root()).chain(self.context()) {
            copy_except(top, &replaced, &mut out);
        }
        Self { dialect: self.dialect, ..out.finish() }
    }

    /// The indexes of the entries whose key their map gives again.
    fn replaced_entries(&self) -> BTreeSet<u32> {
        let mut replaced = BTreeSet::new();
        // For each key, the map and the entry where it was last seen.
        let mut last_seen = vec![None; self.strings.count()];
        for (map, _) in (0..).zip(&self.cells).filter(|(_, cell)| cell.is(Tag::Map)) {
            for entry in self.node(map).children() {
                let last = last_seen.get_mut(entry.cell.key as usize).and_then(|last| last.replace((map, entry)));
                if let Some((last_map, earlier)) = last
                    && last_map == map
                {
                    replaced.insert(earlier.index());
                }
            }
        }
        replaced
    }
}

fn copy_except(node: Node, dropped: &BTreeSet<u32>, out: &mut Builder) {
    match node.tag() {
        Tag::Map => out.site(node.site()).begin_map(),
        Tag::List => out.site(node.site()).begin_list(),
        _ => return out.copy(node),
    }
    for child in node.children().filter(|child| !dropped.contains(&child.index())) {
        copy_except(child, dropped, out.key(child.key()));
    }
    out.end();
}
