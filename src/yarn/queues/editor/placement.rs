//! Follows a queue that gets another path, in the mappings and variables that name it.

use super::key_prefix;
use crate::report::Within;
use crate::syntax::json;
use crate::tape::{Node, Reading, Text};
use crate::yarn::queues::keys::Key;
use crate::yarn::queues::mappings::BY_APPLICATION_NAME;
use crate::yarn::queues::paths::{Match, Paths, below};
use crate::yarn::settings::{SCHEDULER_PREFIX, java};

/// The fields of a JSON rule that hold a queue.
const QUEUE_FIELDS: [&str; 3] = ["parentQueue", "customPlacement", "value"];

pub(super) struct Relocation<'a> {
    /// The queues before the change.
    pub paths: &'a Paths,
    pub from: &'a str,
    pub to: &'a str,
}

impl Relocation<'_> {
    /// The new value of a key, if it changes.
    pub fn followed(&self, key: &str, value: &str) -> Option<String> {
        let is = |known: Key| key.strip_prefix(SCHEDULER_PREFIX) == Some(known.name());
        let followed = if is(Key::Mappings) {
            self.in_list(value, 2)
        } else if is(Key::Workflows) || key == BY_APPLICATION_NAME {
            self.in_list(value, 1)
        } else if is(Key::MappingJson) {
            self.in_json(value)?
        } else {
            let variable = |queue| ["${", &key_prefix(queue)].concat();
            value.contains("${").then(|| value.replace(&variable(self.from), &variable(self.to)))?
        };
        (followed != value).then_some(followed)
    }

    /// A target starts with a full path or a short name. It stays as short as it can without becoming ambiguous.
    fn target(&self, target: &str) -> Option<String> {
        let first = target.split('.').next()?;
        let Match::One(top) = self.paths.find(first) else { return None };
        let (top, rest) = (self.paths.path(top), target.strip_prefix(first)?);
        let name = java::last_part(self.to);
        if top == self.from && self.paths.find(name) == Match::None {
            Some([name, rest].concat())
        } else if below(top, self.from).is_some_and(|inside| !inside.is_empty() || name == first) {
            None
        } else {
            Some([self.to, below(&[top, rest].concat(), self.from)?].concat())
        }
    }

    /// Mappings whose target is the part at `position` among those that colons separate.
    fn in_list(&self, list: &str, position: usize) -> String {
        let follow = |(at, part): (usize, &str)| {
            let target = part.trim_matches(|letter| letter <= ' ' || letter == ',');
            let followed = (at == position).then(|| self.target(target)).flatten();
            followed.map_or(part.to_owned(), |followed| part.replacen(target, &followed, 1))
        };
        let mappings = list.split_inclusive([',', '\n']);
        mappings.map(|mapping| mapping.split(':').enumerate().map(follow).collect::<Vec<_>>().join(":")).collect()
    }

    fn in_json(&self, rules: &str) -> Option<String> {
        let tape = Reading::run(Text::new(rules, "input".into(), Within::default()), 0, json::read).0?;
        let body = tape.root().body();
        let fields = tape.root().get("rules")?.children().flat_map(Node::children);
        let (mut out, mut copied) = (String::new(), 0);
        for field in fields.filter(|field| QUEUE_FIELDS.contains(&field.key())) {
            if let Some(followed) = field.as_str().and_then(|target| self.target(target)) {
                let span = field.site().value.range();
                out += body.get(copied..span.start)?;
                out += &json::quote(&followed);
                copied = span.end;
            }
        }
        Some(out + body.get(copied..)?)
    }
}
