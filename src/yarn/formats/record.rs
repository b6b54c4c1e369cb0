//! Copies a reservation from the REST API's shape into the record's, with the values that the server would read.

use super::schema::{DEFINITION, ID, INTERPRETER, REQUEST, REQUESTS, is_long, is_xml, record_name, style};
use crate::report::wording::named;
use crate::report::{Effect, Rule};
use crate::support::closest;
use crate::syntax::{Builder, Node, Reading, Site, Span, Splice, Tag, json};
use crate::yarn::Interpreter;
use crate::yarn::settings::java::{parse_int, parse_long, trim};

pub const IGNORED: Rule = Rule {
    id: "yarn/rest-ignored",
    summary: "A REST body has a field that the server ignores.",
    explanation: "Unknown fields are dropped without a word. So is every resource type but memory and vCores.",
    upstream: "Hadoop 3.5 RMWebServices",
    bad: super::body!(r#""memory": 1024, "vCores": 1, "yarn.io/gpu": 1"#),
    good: super::body!(r#""memory": 1024, "vCores": 1"#),
};

const NUMBERS: [&str; 8] =
    ["arrival", "deadline", INTERPRETER, "num-containers", "min-concurrency", "duration", "memory", "vCores"];

/// A field as it is written, and what is odd about that.
#[derive(Clone, Copy)]
struct Field<'n> {
    name: &'static str,
    node: Option<Node<'n>>,
    site: Site,
}

pub struct Copier<'a, 'r> {
    pub reading: &'a mut Reading<'r>,
    pub out: Builder,
}

impl Copier<'_, '_> {
    /// Copies a body that is submitted.
    pub fn submission(&mut self, body: Node) {
        let [queue, _, definition] = self.fields(body, ["queue", ID, DEFINITION]);
        self.record(body, queue, definition.node.unwrap_or(body));
    }

    /// Copies an entry of a list, which does not name its queue.
    pub fn listed(&mut self, entry: Node) {
        let queue = Field { name: "queue", node: None, site: Site::derived(entry.site().value) };
        self.record(entry, queue, entry.get(DEFINITION).unwrap_or(entry));
    }

    fn record(&mut self, whole: Node, queue: Field, definition: Node) {
        let names = ["reservation-name", "arrival", "deadline", "recurrence-expression", REQUESTS, "priority"];
        let [name, arrival, deadline, recurrence, requests, _] = self.fields(definition, names);
        let [interpreter, stages] = self.fields(requests.node.unwrap_or(definition), [INTERPRETER, REQUEST]);
        self.out.site(Site { style: style::REST, ..Site::item(whole.site().value) }).begin_map();
        for field in [queue, name, arrival, deadline, interpreter, recurrence] {
            self.scalar(field);
        }
        let list = stages.node.and_then(|last| last.parent().filter(|parent| parent.is(Tag::List)).or(Some(last)));
        self.out.name("requests").site(list.map_or(stages.site, Node::site)).begin_list();
        for stage in items(list) {
            self.stage(stage);
        }
        self.out.end();
        self.out.end();
    }

    fn stage(&mut self, stage: Node) {
        if !is_object(stage) {
            return self.out.copy(stage);
        }
        let [capability, counts @ ..] =
            self.fields(stage, ["capability", "num-containers", "min-concurrency", "duration"]);
        self.out.site(stage.site()).begin_map();
        match capability.node.filter(|&node| is_object(node)) {
            Some(resource) => {
                let [memory, v_cores, _] = self.fields(resource, ["memory", "vCores", "resourceInformations"]);
                self.out.name("capability").site(capability.site).begin_map();
                self.scalar(memory);
                self.scalar(v_cores);
                self.out.end();
            }
            None => self.scalar(capability),
        }
        counts.into_iter().for_each(|field| self.scalar(field));
        self.out.end();
    }

    fn scalar(&mut self, Field { name, node, mut site }: Field) {
        let (key, text) = (record_name(name), self.reading.text());
        self.out.name(key);
        if !NUMBERS.contains(&name) {
            return match node {
                Some(node) if node.is(Tag::Number) => self.out.site(site).string(site.value.of(text)),
                Some(node) => self.out.copy(node),
                None if site.computed => self.out.site(site).word(""),
                None => self.out.site(site).null(),
            };
        }
        let read =
            node.filter(|_| site.style & style::MISSPELT == 0).and_then(|node| integer(node, text, is_long(key)));
        let read = read.filter(|index| name != INTERPRETER || (0..4).contains(index));
        if read.is_none() {
            site.style |= style::MISREAD;
        }
        let number = read.unwrap_or(0);
        match Interpreter::NAMES.get(number as usize).filter(|_| name == INTERPRETER) {
            Some(interpreter) => self.out.site(site).word(interpreter),
            None => self.out.site(site).number(number as f64),
        }
    }

    /// The fields of a map, of which the server reads the last value. It warns of any others.
    fn fields<'n, const N: usize>(&mut self, map: Node<'n>, names: [&'static str; N]) -> [Field<'n>; N] {
        let mut fields = names.map(|name| Field { name, node: None, site: Site::default() });
        self.fill(map, &names, &mut fields);
        fields
    }

    fn fill<'n>(&mut self, map: Node<'n>, names: &[&'static str], fields: &mut [Field<'n>]) {
        let last = |entry: Node<'n>| items(Some(entry)).last().unwrap_or(entry);
        let written = |entry: Node<'n>| if entry.site().entry.is_empty() { last(entry) } else { entry }.site();
        let neighbour = map.children().last().map(|entry| written(entry).entry).unwrap_or_default();
        for field in fields.iter_mut() {
            field.site = Site { value: map.site().value, key: neighbour, style: style::ABSENT, ..Site::default() };
            if let Some(node) = map.get(field.name).map(last) {
                (field.node, field.site) = (Some(node), node.site());
            }
        }
        for entry in map.children().filter(|entry| map.is(Tag::Map) && !names.contains(&entry.key())) {
            let own_names: Vec<&str> = names.iter().map(|name| record_name(name)).collect();
            let meant = closest(entry.key(), names).or(closest(entry.key(), &own_names));
            match meant.and_then(|index| fields.get_mut(index)).filter(|field| field.node.is_none()) {
                Some(field) if NUMBERS.contains(&field.name) => {
                    (field.node, field.site) = (Some(entry), Site { style: style::MISSPELT, ..written(entry) });
                }
                meant => self.ignored(entry.key(), written(entry), meant.map(|field| field.name)),
            }
        }
    }

    fn ignored(&mut self, key: &str, site: Site, meant: Option<&str>) {
        let text = self.reading.text();
        let message = format!("The server does not know {} here, and ignores it.", named(key));
        let problem = match meant {
            Some(name) => {
                let renamed = match is_xml(text) {
                    true => Splice::new(
                        site.entry,
                        ["<", name, ">", site.value.of(text).trim_start_matches("/>"), "</", name, ">"].concat(),
                    ),
                    false => Splice::new(site.key, json::quote(name)),
                };
                let fix = self.reading.fix(format!("Rename to {name}"), true, renamed);
                IGNORED.problem(Effect::Changes, message, format!("Did you mean {name}?")).fix(fix)
            }
            None => IGNORED.problem(
                Effect::Changes,
                message,
                "Remove it. Of the resource types, REST takes only memory and vCores.",
            ),
        };
        self.reading.report(site.key, Vec::new(), problem);
    }
}

/// The items of a list, which the REST API also writes as its one item alone.
pub fn items(list: Option<Node>) -> impl Iterator<Item = Node> {
    let (many, lone) =
        (list.filter(|list| list.is(Tag::List)), list.filter(|list| !list.is(Tag::List) && !list.is(Tag::Null)));
    many.into_iter().flat_map(Node::children).chain(lone)
}

/// An XML element with no children is read as a blank string.
fn is_object(node: Node) -> bool {
    node.is(Tag::Map) || node.as_str().is_some_and(|text| trim(text).is_empty())
}

/// What the server makes of a number. It goes by the digits as they are written, in quotes or not.
pub fn integer(node: Node, text: &str, long: bool) -> Option<i64> {
    let written = trim(node.as_str().unwrap_or(Span::of(node.site().value, text)));
    if long { parse_long(written) } else { parse_int(written).map(i64::from) }
}
