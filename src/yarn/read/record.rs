//! Copies a reservation from the REST API's shape into the record's, with the values that the server would read.

use super::schema::{DEFINITION, ID, INTERPRETER, REQUEST, REQUESTS, is_long, record_name};
use crate::report::Rule;
use crate::support::closest;
use crate::syntax::{json, xml};
use crate::tape::Role;
use crate::tape::{Builder, Node, Reading, Site, Splice, Tag};
use crate::yarn::Interpreter;
use crate::yarn::rest_text::{is_xml, items};
use crate::yarn::settings::java::{parse_long, trim};
use crate::yarn::wording::complaint;

pub const IGNORED: Rule = Rule {
    id: "yarn/rest-ignored",
    summary: "A REST body has a field that the server ignores.",
    explanation: "Unknown fields are dropped without a word. So is every resource type but memory and vCores.",
    upstream: "Hadoop 3.5 RMWebServices",
    bad: super::body!(r#""memory": 1024, "vCores": 1, "yarn.io/gpu": 1"#),
    good: super::body!(r#""memory": 1024, "vCores": 1"#),
};

type Names = &'static [&'static str];

const IN_BODY: Names = &["queue", ID, DEFINITION];
const IN_DEFINITION: Names =
    &["reservation-name", "arrival", "deadline", "recurrence-expression", REQUESTS, "priority"];
const IN_REQUESTS: Names = &[INTERPRETER, REQUEST];
const IN_STAGE: Names = &["num-containers", "min-concurrency", "duration", "capability"];
const IN_CAPABILITY: Names = &["memory", "vCores", "resourceInformations"];
const NUMBERS: Names =
    &["arrival", "deadline", INTERPRETER, "num-containers", "min-concurrency", "duration", "memory", "vCores"];

pub struct Copier<'a, 'r> {
    pub reading: &'a mut Reading<'r>,
    pub out: Builder,
}

impl Copier<'_, '_> {
    /// Copies a body that is submitted or, which names no queue, an entry of a list.
    pub fn record(&mut self, body: Node, is_listed: bool) {
        let (whole, definition) = (body.site().value, body.get(DEFINITION).unwrap_or(body));
        self.out.site(Site::item(whole)).begin_map();
        if is_listed {
            self.out.name("queue").site(Site::derived(whole)).word("");
        } else {
            self.fields(body, IN_BODY, 1);
        }
        self.fields(definition, IN_DEFINITION, 4);
        // Without this map there are no stages, which is then the one problem to tell.
        let Some(requests) = definition.get(REQUESTS) else {
            self.out.name("interpreter").word(Interpreter::Any.name());
            return self.out.end();
        };
        self.fields(requests, IN_REQUESTS, 1);
        let stages = requests.get(REQUEST);
        self.out.name("requests").site(stages.map_or(Site::derived(requests.site().value), Node::site)).begin_list();
        items(stages).iter().for_each(|&stage| self.stage(stage));
        self.out.end();
        self.out.end();
    }

    fn stage(&mut self, stage: Node) {
        self.out.site(stage.site()).begin_map();
        if let Some(capability) = stage.get("capability").filter(|capability| !capability.is(Tag::Null)) {
            self.out.name("capability").site(capability.site()).begin_map();
            self.fields(capability, IN_CAPABILITY, 2);
            self.out.end();
        }
        self.fields(stage, IN_STAGE, 3);
        self.out.end();
    }

    /// Copies the first `scalars` of a map's fields, and warns of entries that are none of them.
    fn fields(&mut self, map: Node, names: Names, scalars: usize) {
        // For each name, its entry or else one that is a slip for it.
        let (mut entries, mut neighbour) = ([None; 6], Site::default());
        for (entry, name) in entries.iter_mut().zip(names) {
            *entry = map.get(name);
        }
        for entry in map.children() {
            neighbour = written(entry);
            let key = entry.key();
            if !map.is(Tag::Map) || names.contains(&key) {
                continue;
            }
            let own_name = names.iter().position(|name| record_name(name) == key);
            let place = own_name.or(closest(key, names)).unwrap_or(usize::MAX);
            match (names.get(place), entries.get_mut(place)) {
                (Some(name), Some(slip @ None)) if NUMBERS.contains(name) => *slip = Some(entry),
                (meant, Some(None)) => self.ignored(key, &neighbour, meant),
                _ => self.ignored(key, &neighbour, None),
            }
        }
        for (&name, entry) in names.iter().take(scalars).zip(&entries) {
            let node = entry.filter(|entry| entry.key() == name).map(last);
            let site = match (node, entry) {
                (Some(node), _) => node.site(),
                (None, Some(slip)) => Site { role: Some(Role::Misspelt), ..written(*slip) },
                (None, None) => {
                    Site { value: map.site().value, key: neighbour.entry, role: Some(Role::Absent), ..Site::default() }
                }
            };
            self.scalar(name, node, site);
        }
    }

    fn scalar(&mut self, name: &'static str, node: Option<Node>, mut site: Site) {
        let (key, text) = (record_name(name), self.reading.text());
        // The server goes by the digits as they are written, in quotes or not.
        let written = node.map(|node| node.as_str().unwrap_or(site.value.of(text)));
        let out = self.out.name(key);
        if !NUMBERS.contains(&name) {
            return match written.filter(|_| node.is_some_and(|node| node.is(Tag::String) || node.is(Tag::Number))) {
                Some(text) => out.site(site).string(text),
                None => out.site(site).null(),
            };
        }
        let is_index = name == INTERPRETER;
        let fits = |number: &i64| {
            if is_index { (0..4).contains(number) } else { is_long(key) || i32::try_from(*number).is_ok() }
        };
        let read = written.map(trim).and_then(parse_long).filter(fits);
        if read.is_none() {
            site.misread = true;
        }
        let (out, number) = (out.site(site), read.unwrap_or(0));
        match Interpreter::NAMES.get(number as usize).filter(|_| is_index) {
            Some(interpreter) => out.word(interpreter),
            None => out.number(number as f64),
        }
    }

    fn ignored(&mut self, key: &str, site: &Site, meant: Option<&&str>) {
        const MESSAGE: &str = "The server does not know {quoted} here, and ignores it.";
        let text = self.reading.text();
        let problem = match meant {
            Some(&name) => {
                let renamed = match is_xml(text) {
                    true => Splice { span: site.entry, text: xml::tagged(name, site.value.of(text)) },
                    false => Splice { span: site.key, text: json::quote(name) },
                };
                let fix = self.reading.fix("Rename it", true, renamed);
                complaint!(IGNORED, Changes, MESSAGE, "Did you mean {text}?").about(&[key, name]).fix(fix)
            }
            None => complaint!(IGNORED, Changes, MESSAGE, "Remove it. REST takes no resource but memory and vCores.")
                .about(&[key]),
        };
        self.reading.report(site.key, Vec::new(), problem);
    }
}

/// Of several values, the server keeps the last.
fn last(entry: Node) -> Node {
    if entry.is(Tag::List) { items(Some(entry)).pop().unwrap_or(entry) } else { entry }
}

/// The site of an entry or, for a run of XML elements, of the last.
fn written(entry: Node) -> Site {
    if entry.site().entry.is_empty() { last(entry) } else { entry }.site()
}
