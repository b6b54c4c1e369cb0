//! Copies a reservation from the REST API's shape into the record's, with the values that the server would read.

use crate::report::spelling::{closest, is_respelling};
use crate::report::wording::Quoted;
use crate::report::{Effect, Rule};
use crate::syntax::{json, xml};
use crate::tape::{Builder, Node, Reading, Role, Site, Splice, Tag};
use crate::yarn::model::Interpreter;
use crate::yarn::model::rest::{DEFINITION, ID, INTERPRETER, REQUEST, REQUESTS, is_long, record_name};
use crate::yarn::reservation::rest_body;
use crate::yarn::rest_text::{is_xml, items};
use crate::yarn::settings::java::{parse_long, trim};
use rustc_hash::FxHashMap;

pub const IGNORED: Rule = Rule {
    id: "yarn/rest-ignored",
    summary: "A REST body has a field that the server ignores.",
    explanation: "Unknown fields are dropped without a word. So is every resource type but memory and vCores.",
    upstream: "Hadoop 3.5 RMWebServices",
    bad: rest_body!(r#""memory": 1024, "vCores": 1, "yarn.io/gpu": 1"#),
    good: rest_body!(r#""memory": 1024, "vCores": 1"#),
};

/// The fields that the server knows in one of a body's maps.
struct Known {
    /// Those that are copied as they are.
    scalars: &'static [&'static str],
    /// Those that hold more fields, or that the record has no use for.
    others: &'static [&'static str],
}

const IN_BODY: Known = Known { scalars: &["queue"], others: &[ID, DEFINITION] };
const IN_DEFINITION: Known = Known {
    scalars: &["reservation-name", "arrival", "deadline", "recurrence-expression"],
    others: &[REQUESTS, "priority"],
};
const IN_REQUESTS: Known = Known { scalars: &[INTERPRETER], others: &[REQUEST] };
const IN_STAGE: Known = Known { scalars: &["num-containers", "min-concurrency", "duration"], others: &["capability"] };
const IN_CAPABILITY: Known = Known { scalars: &["memory", "vCores"], others: &["resourceInformations"] };
const NUMBERS: &[&str] =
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
            self.out.key("queue").site(Site::derived(whole)).string("");
        } else {
            self.fields(body, &IN_BODY);
        }
        self.fields(definition, &IN_DEFINITION);
        // Without this map there are no stages, which is then the one problem to tell.
        let Some(requests) = definition.get(REQUESTS) else {
            self.out.key("interpreter").string(Interpreter::Any.name());
            return self.out.end();
        };
        self.fields(requests, &IN_REQUESTS);
        let stages = requests.get(REQUEST);
        self.out.key("requests").site(stages.map_or(Site::derived(requests.site().value), Node::site)).begin_list();
        for stage in items(stages) {
            self.stage(stage);
        }
        self.out.end();
        self.out.end();
    }

    fn stage(&mut self, stage: Node) {
        self.out.site(stage.site()).begin_map();
        if let Some(capability) = stage.get("capability").filter(|capability| !capability.is(Tag::Null)) {
            let site = Site { misread: has_other_types(capability), ..capability.site() };
            self.out.key("capability").site(site).begin_map();
            self.fields(capability, &IN_CAPABILITY);
            self.out.end();
        }
        self.fields(stage, &IN_STAGE);
        self.out.end();
    }

    /// Copies a map's scalars, and warns of entries that the server does not know.
    fn fields(&mut self, map: Node, known: &Known) {
        let names = || known.scalars.iter().chain(known.others).copied();
        // Numbers under a misspelt key, by the name that was meant. A rule tells what becomes of them.
        let mut slips = FxHashMap::default();
        for entry in map.children().filter(|entry| map.is(Tag::Map) && !names().any(|name| name == entry.key())) {
            let key = entry.key();
            let meant = names().find(|&name| record_name(name) == key).or_else(|| closest(key, names()));
            match meant.filter(|name| map.get(name).is_none() && !slips.contains_key(name)) {
                Some(name) if NUMBERS.contains(&name) => {
                    slips.insert(name, written(entry));
                }
                meant => self.ignored(key, written(entry), meant),
            }
        }
        let neighbour = map.children().last().map(written).unwrap_or_default();
        for &name in known.scalars {
            let node = map.get(name).map(last);
            let site = match (node, slips.get(name)) {
                (Some(node), _) => node.site(),
                (None, Some(&slip)) => Site { role: Some(Role::Misspelt), ..slip },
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
        let out = self.out.key(key);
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
        site.misread = read.is_none();
        let (out, number) = (out.site(site), read.unwrap_or(0));
        match Interpreter::at(number as usize).filter(|_| is_index) {
            Some(interpreter) => out.string(interpreter.name()),
            None => out.number(number as f64),
        }
    }

    fn ignored(&mut self, key: &str, site: Site, meant: Option<&str>) {
        let text = self.reading.text();
        let message = format!("The server does not know {} here, and ignores it.", Quoted(key));
        let problem = match meant {
            Some(name) => {
                let renamed = if is_xml(text) {
                    Splice::new(site.entry, xml::tagged(name, site.value.of(text)))
                } else {
                    Splice::new(site.key, json::quote(name))
                };
                let fix = self.reading.fix("Rename it", is_respelling(key, name), renamed);
                IGNORED.problem(Effect::Changes, message, format!("Did you mean {name}?")).fix(fix)
            }
            None => {
                IGNORED.problem(Effect::Changes, message, "Remove it. REST takes no resource but memory and vCores.")
            }
        };
        self.reading.report(site.key, Vec::new(), problem);
    }
}

/// Whether it asks for more than memory and vcores, which is all that the server takes from it.
fn has_other_types(capability: Node) -> bool {
    let listed = items(capability.dig(&["resourceInformations", "resourceInformation"]));
    let names = listed.into_iter().filter_map(|information| information.get("name")?.as_str());
    let is_standard = |name| matches!(name, "memory" | "memory-mb" | "vCores" | "vcores" | "resourceInformations");
    !capability.children().map(Node::key).chain(names).all(is_standard)
}

/// Of several values, the server keeps the last.
fn last(entry: Node) -> Node {
    if entry.is(Tag::List) { items(Some(entry)).pop().unwrap_or(entry) } else { entry }
}

/// The site of an entry or, for a run of XML elements, of the last.
fn written(entry: Node) -> Site {
    if entry.site().entry.is_empty() { last(entry) } else { entry }.site()
}
