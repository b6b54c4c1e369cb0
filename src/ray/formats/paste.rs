//! Tells what syntax a text is in, and lists the requests that it holds.

use super::request::{BUNDLE, CALL, GROUP, Origin, Request, Stop};
use super::{logs, nodes, script, serve};
use crate::syntax::limits::{Limit, MAX_ITEMS};
use crate::syntax::python::{self, Evaluator, Script, is_among};
use crate::syntax::tree::{Data, Item, Shape};
use crate::syntax::{Node, Reading, Site, Span, Tag, Tape, json, yaml};

/// Keys that mark a JSON object as something other than one of our records.
const FOREIGN_KEYS: &str = "apiVersion spec items headGroupSpec applications deployments llm_configs available_node_types \
    Resources resources_total placement_group_bundles ray_actor_options engine_kwargs CPU GPU TPU";
/// How many statements from the end of a script a bare list or dict is looked for.
const LAST_STATEMENTS: usize = 8;
/// Each Serve config in a string has the limit on aliases to itself.
const MOST_CONFIGS: usize = 256;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Syntax {
    #[default]
    Python,
    Json,
    Yaml,
}

#[derive(Default)]
pub struct Paste<'a> {
    pub syntax: Syntax,
    /// Its YAML documents, or its one JSON value.
    pub documents: Vec<Item>,
    /// The text itself, or the scripts in its ConfigMaps.
    pub scripts: Vec<Script<'a>>,
    /// The nodes that `ray status` shows.
    pub status: Option<Item>,
    /// In the order in which they are written.
    pub requests: Vec<Request>,
    configs: usize,
}

pub enum Opened<'a> {
    /// JSON that already has the shape of the record.
    Record(Tape),
    Paste(Paste<'a>),
}

/// Reads a text for requests of a kind, or with `None` for its nodes.
pub fn open<'a>(reading: &mut Reading<'a>, kind: Option<&str>) -> Option<Opened<'a>> {
    let (text, mut paste) = (reading.text(), Paste::default());
    let is_bracketed = text.trim_start().starts_with(['{', '[']);
    let quietly = crate::syntax::Text::new(if is_bracketed { text } else { "" }, "".into(), Default::default());
    if let Some(tape) = json::read(&mut Reading::quiet(&quietly)) {
        let root = tape.root();
        let is_list = root.is(Tag::List);
        let first = root.children().next().filter(|_| is_list).unwrap_or(root);
        let is_foreign = first.children().any(|entry| is_among(entry.key(), FOREIGN_KEYS));
        let is_record = match kind {
            Some(BUNDLE) => true,
            Some(GROUP) if is_list => reading.wants_list(),
            _ => !is_foreign,
        };
        if is_record || root.past_limit().is_some() {
            return json::read(reading).map(Opened::Record);
        }
        paste.documents.push(from_json(root));
        paste.syntax = if is_list && kind.is_some() { Syntax::Python } else { Syntax::Json };
    } else {
        let (requests, status) = (logs::find(text), nodes::status::read(text));
        let first = requests.first().map(|request| request.span).or(status.as_ref().map(Item::span));
        if first.is_some_and(|first| !is_in_docstring(text, first)) {
            return Some(Opened::Paste(Paste { requests, status, ..paste }));
        }
        if looks_like_yaml(text) {
            (paste.syntax, paste.documents) = (Syntax::Yaml, yaml::read(reading)?.children().to_vec());
        } else if is_bracketed && is_meant_as_json(text) {
            return json::read(reading).map(Opened::Record);
        } else {
            paste.add_script(text, Span::new(0, text.len()));
        }
    }
    // `kubectl get` wraps several objects in a List.
    for document in std::mem::take(&mut paste.documents) {
        paste
            .documents
            .extend_from_slice(document.get("items").map_or(std::slice::from_ref(&document), Item::children));
    }
    if kind.is_some() {
        for document in paste.documents.clone() {
            paste.add_manifest(&document, reading)?;
        }
        paste.add_bare_value(reading);
        crate::support::sort_by(&mut paste.requests, |a, b| a.span.start.cmp(&b.span.start));
    }
    Some(Opened::Paste(paste))
}

/// True if what looks like Ray's output is only quoted by a script.
fn is_in_docstring(text: &str, span: Span) -> bool {
    let before = python::Tokens::new(text, Span::new(0, span.start as usize));
    matches!(before.fault, Some(python::Fault::Syntax(quote, _)) if text.get(quote.end as usize..).is_some_and(|rest| rest.starts_with("\"\"")))
}

/// True if a text that cannot be read was most likely meant for Ray.
pub fn mentions_ray(text: &str) -> bool {
    ["ray.io/", "bundles", "ray_actor_options", "llm_configs"].iter().any(|word| logs::after(text, word).is_some())
}

fn from_json(node: Node) -> Item {
    let data = match node.tag() {
        Tag::List | Tag::Map => {
            let children = node.children().map(|child| from_json(child).named(child.key())).collect();
            Data::container(if node.is(Tag::List) { Shape::List } else { Shape::Map }, children)
        }
        Tag::String => Data::String(node.as_str().unwrap_or_default().into()),
        _ => node.as_number().map(Data::Float).or(node.as_bool().map(Data::Bool)).unwrap_or(Data::Null),
    };
    data.at(Site { style: python::DISPLAY, ..node.site() })
}

/// True if the first line that says anything starts as YAML does, or with a bracket and an unquoted key.
fn looks_like_yaml(text: &str) -> bool {
    let line = logs::lines(text).next().unwrap_or_default();
    let is_bracketed = line.starts_with(['[', '{']);
    let opened = if is_bracketed { text.trim_start() } else { line };
    let opened = opened.trim_start_matches(|letter: char| matches!(letter, '[' | '{') || letter.is_ascii_whitespace());
    let rest = opened.trim_start_matches(|letter: char| letter.is_ascii_alphanumeric() || "_-./".contains(letter));
    let key = opened.get(..opened.len() - rest.len()).unwrap_or_default();
    let is_python = is_among(key, " try else finally except")
        || logs::after(line, if is_bracketed { " for " } else { " = " }).is_some();
    match rest.as_bytes() {
        [] | [b' ', ..] => is_among(key, "- ---"),
        [b':'] | [b':', b' ' | b'\t' | b'\r' | b'\n' | 0xc2, ..] => !is_python,
        _ => line.starts_with("%YAML"),
    }
}

/// For a text in brackets that is not JSON: true if it is no Python either, so that JSON's reader should say why.
fn is_meant_as_json(text: &str) -> bool {
    let tokens = python::Tokens::new(text, Span::new(0, text.len()));
    let has = |words| tokens.all().any(|at| tokens.is(at, words));
    let is_plain = !has("* + ( for None True False") && !text.contains(['\'', '#']);
    has("true false null") || (is_plain && Evaluator::standalone(text, Span::new(0, text.len())).is_err())
}

impl<'a> Paste<'a> {
    fn add_script(&mut self, text: &'a str, span: Span) {
        let script = Script::new(text, span);
        script::find(&script, self.scripts.len(), &mut self.requests);
        self.scripts.push(script);
    }

    fn add_manifest(&mut self, manifest: &Item, reading: &mut Reading<'a>) -> Option<()> {
        for file in manifest.under("data") {
            if file.key().ends_with(".py") && yaml::is_literal_block(file) {
                self.add_script(reading.text(), file.span());
            }
        }
        let spec = manifest.get("spec").unwrap_or(manifest);
        let entrypoint = spec.first_of("entrypointNumCpus entrypointNumGpus entrypointResources");
        if let Some(entry) = entrypoint {
            self.requests.push(Request {
                kind: CALL,
                span: entry.site().entry,
                origin: Origin::Entrypoint(spec.clone()),
            });
        }
        let Some(config) = spec.get("serveConfigV2") else {
            serve::find(manifest, &mut self.requests);
            return Some(());
        };
        self.configs += 1;
        if self.configs > MOST_CONFIGS || self.requests.len() > MAX_ITEMS {
            return reading.past_limit(config.span(), Limit::Items);
        }
        yaml::embedded(config, reading)?.children().iter().for_each(|config| serve::find(config, &mut self.requests));
        Some(())
    }

    fn add_bare_value(&mut self, reading: &Reading) {
        let quietly = crate::syntax::Text::new("", "".into(), Default::default());
        let value = self.requests.is_empty().then(|| self.value(&mut Reading::quiet(&quietly)));
        let Some(Ok(Some(value))) = value.filter(|_| !reading.wants_list()) else { return };
        let first = value.children().first().filter(|_| value.is_list()).unwrap_or(&value);
        let has = |keys| first.has(keys);
        let kind = match has("CPU GPU TPU") {
            true if value.is_map() => BUNDLE,
            true => GROUP,
            false if value.is_map() && has("bundles") => GROUP,
            false if value.is_map() && has("bundleIndex concurrencyGroupName labelSelector group") => CALL,
            false => return,
        };
        self.requests.push(Request { kind, span: value.span(), origin: Origin::Bare(value) });
    }

    /// True for a Kubernetes object, a Serve config or a launcher's file.
    pub fn is_manifest(&self) -> bool {
        let keys = "apiVersion spec applications deployments headGroupSpec available_node_types";
        self.documents.iter().any(|document| document.has(keys))
    }

    /// The list or dict that the text comes to, if it is no manifest.
    pub fn value(&self, reading: &mut Reading) -> Result<Option<Item>, Stop> {
        let Some(script) = self.scripts.first().filter(|_| self.documents.is_empty()) else {
            return Ok(self.documents.iter().find(|document| !document.is_null() && !self.is_manifest()).cloned());
        };
        let (mut end, mut found) = (script.tokens.all().end, None);
        let mut evaluator = Evaluator::new(script, &["NodeState"]);
        for _ in 0..LAST_STATEMENTS {
            let statement = script.statement(end.saturating_sub(1));
            let expression = script.expression(statement.clone());
            let is_name = expression.len() == 1 || script.tokens.is(expression.start + 1, "* +");
            if end > 0 && (is_name || script.tokens.is(expression.start, "[ { dict")) {
                let value = evaluator.as_of(usize::MAX).evaluate(expression);
                if value.shape().is_some() || (value.is_unknown() && !is_name) {
                    found = Some(value.entered(Span::default(), value.span()));
                    break;
                }
            }
            end = statement.start;
        }
        evaluator.fault.map_or(Ok(found), |fault| Err(fault.report(reading)))
    }
}
