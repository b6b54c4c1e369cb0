//! Reads a text in its syntax, and lists the requests that it holds.

use super::request::{BUNDLE, CALL, GROUP, Origin, Request};
use super::{NODES, logs, nodes, script, serve, sniffing};
use crate::support::Buckets;
use crate::syntax::python::{Evaluator, Fault, Script};
use crate::syntax::tree::{Entries, Item};
use crate::syntax::words::is_among;
use crate::syntax::{json, yaml};
use crate::tape::limits::{Limit, MAX_ITEMS};
use crate::tape::{Reading, Span, Tag, Tape, Text};

/// Keys that mark a JSON object as something other than one of our records.
const FOREIGN_KEYS: &str = "apiVersion spec items headGroupSpec applications deployments llm_configs \
    available_node_types Resources resources_total placement_group_bundles ray_actor_options engine_kwargs CPU GPU TPU";
const MANIFEST_KEYS: &str = "apiVersion spec applications deployments headGroupSpec available_node_types";
/// How many statements from the end of a script a bare list or dict is looked for.
const LAST_STATEMENTS: usize = 8;
/// Each Serve config in a string has the limit on aliases to itself.
const MOST_CONFIGS: usize = 256;
/// Names the requests that can stand in for a group or a bundle.
pub const WITH_BUNDLES: &str = "bundles";

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Syntax {
    #[default]
    Python,
    Json,
    Yaml,
}

#[derive(Default)]
pub struct Paste {
    /// The whole answer, for JSON that already has the shape of the record.
    pub record: Option<Tape>,
    pub syntax: Syntax,
    /// Its YAML documents, or its one JSON value.
    pub documents: Entries,
    /// The text itself, or the scripts in its ConfigMaps.
    pub scripts: Vec<Script>,
    /// The nodes that `ray status` shows.
    pub status: Option<Item>,
    /// In the order in which they are written.
    pub requests: Vec<Request>,
    /// The list or dict that a text with no request and no manifest comes to.
    pub value: Option<Item>,
    /// What kept a script from coming to one.
    pub fault: Option<Fault>,
    /// It is a Kubernetes object, a Serve config or a launcher's file.
    pub is_manifest: bool,
    /// The first part of a document that lists groups of nodes.
    pub cluster: Option<Item>,
    /// The indexes of the requests under each kind, under `WITH_BUNDLES`, and under each company.
    pub lists: Buckets,
    configs: usize,
}

impl Paste {
    pub fn new() -> Box<Self> {
        Box::default()
    }

    /// Reads a text that is wanted as `kind`.
    pub fn read(&mut self, reading: &mut Reading, kind: &str) -> Option<()> {
        let text = reading.text();
        self.record = if sniffing::is_bracketed(text) { reading.attempt(json::read) } else { None };
        if let Some(root) = self.record.as_ref().map(Tape::root) {
            let is_list = root.is(Tag::List);
            let first = root.children().next().filter(|_| is_list).unwrap_or(root);
            let is_foreign = first.children().any(|entry| is_among(entry.key(), FOREIGN_KEYS));
            if if kind == GROUP && is_list { reading.wants_list() } else { kind == BUNDLE || !is_foreign } {
                return Some(());
            }
            // A list of bundles is Python's as much as JSON's.
            (self.record, self.syntax) =
                (None, if is_list && kind != NODES.key { Syntax::Python } else { Syntax::Json });
            let value = Evaluator::standalone(text, Span::new(0, text.len()))
                .map_err(|fault| fault.report::<()>(reading))
                .ok()?;
            self.add_document(&value, reading)?;
            self.add_bare_value();
        } else if !self.read_output(reading.whole) {
            self.read_source(reading)?;
        }
        self.list_requests();
        Some(())
    }

    /// Reads YAML or a script.
    fn read_source(&mut self, reading: &mut Reading) -> Option<()> {
        let text = reading.text();
        if sniffing::looks_like_yaml(text) {
            self.syntax = Syntax::Yaml;
            for document in yaml::read(reading)?.children() {
                self.add_document(document, reading)?;
            }
        } else if sniffing::is_bracketed(text) && sniffing::is_meant_as_json(text) {
            return json::read(reading).map(drop);
        } else {
            self.add_script(text, Span::new(0, text.len()));
            self.take_last_value();
        }
        self.add_bare_value();
        Some(())
    }

    /// True if the text is a log or a status. A script or a config may quote either.
    fn read_output(&mut self, whole: &Text) -> bool {
        let text = whole.body();
        logs::find(text, &mut self.requests);
        let is_source = || {
            let mut source = Self::new();
            source.read_source(&mut Reading::quiet(whole));
            !source.requests.is_empty() || source.value.as_ref().is_some_and(Item::is_list)
        };
        if !self.requests.is_empty() && self.requests.iter().all(Request::is_quoted) && is_source() {
            self.requests.clear();
        }
        self.status = nodes::status::read(text);
        let first = self.requests.first().map(|request| request.span).or(self.status.as_ref().map(Item::span));
        let is_output = first.is_some_and(|first| !sniffing::is_in_docstring(text, first));
        if !is_output {
            self.requests.clear();
            self.status = None;
        }
        is_output
    }

    fn list_requests(&mut self) {
        let mut requests = std::mem::take(&mut self.requests);
        for (index, request) in requests.iter_mut().enumerate() {
            self.lists.add(request.kind, index);
            if request.kind != CALL || matches!(request.origin, Origin::Demand { .. }) {
                self.lists.add(WITH_BUNDLES, index);
            }
            if request.is_served() {
                request.company = format!("{}", self.document_at(request.span).map_or(0, |own| own.span().start));
            }
            if !request.company.is_empty() {
                self.lists.add(&request.company, index);
            }
        }
        self.requests = requests;
    }

    fn add_script(&mut self, text: &str, span: Span) {
        let script = Script::new(text, span);
        script::find(&script, self.scripts.len(), &mut self.requests);
        self.scripts.push(script);
    }

    fn add_document(&mut self, document: &Item, reading: &mut Reading) -> Option<()> {
        // `kubectl get` wraps several objects in a List.
        for manifest in document.entry("items").map_or(std::slice::from_ref(document), Item::children) {
            self.documents.add(manifest);
            self.cluster = self.cluster.take().or_else(|| nodes::cluster(manifest).cloned());
            self.is_manifest |= manifest.has(MANIFEST_KEYS);
            if self.value.is_none() && !manifest.is_null() {
                self.value = Some(manifest.clone());
            }
            for file in manifest.under("data") {
                if file.key().ends_with(".py") && yaml::is_literal_block(file) {
                    self.add_script(reading.text(), file.span());
                }
            }
            let spec = manifest.get("spec").unwrap_or(manifest);
            if let Some(entry) = spec.first_of("entrypointNumCpus entrypointNumGpus entrypointResources") {
                Request::add(&mut self.requests, CALL, entry.site().entry, Origin::Entrypoint, Some(spec));
            }
            let Some(config) = spec.entry("serveConfigV2") else {
                serve::find(manifest, false, &mut self.requests);
                continue;
            };
            self.configs += 1;
            if self.configs > MOST_CONFIGS || self.requests.len() > MAX_ITEMS {
                return reading.past_limit(config.span(), Limit::Items);
            }
            serve::find(&yaml::embedded(config, reading)?, false, &mut self.requests);
        }
        Some(())
    }

    fn take_last_value(&mut self) {
        let Some(script) = self.scripts.first().filter(|_| self.requests.is_empty()) else { return };
        let (mut end, mut evaluator) = (script.tokens.all().end, Evaluator::new(script, &["NodeState"]));
        for _ in 0..LAST_STATEMENTS {
            let statement = script.statement_before(end);
            end = statement.start;
            let expression = script.expression(statement);
            let is_name = (expression.len() == 1 && script.tokens.is_variable(expression.start))
                || script.tokens.is(expression.start + 1, "* +");
            if !expression.is_empty() && (is_name || script.tokens.is(expression.start, "[ { dict")) {
                let value = evaluator.as_of(usize::MAX).evaluate(expression);
                if value.shape().is_some() || (value.is_unknown() && !is_name) {
                    self.value = Some(value.entered(Span::default(), value.span()));
                    break;
                }
            }
        }
        self.fault = evaluator.fault;
    }

    fn add_bare_value(&mut self) {
        self.value.take_if(|_| self.is_manifest);
        let Some(value) = self.value.as_ref().filter(|_| self.requests.is_empty() && self.fault.is_none()) else {
            return;
        };
        let kind = match value.first_or_self().has("CPU GPU TPU") {
            true if value.is_map() => BUNDLE,
            true => GROUP,
            false if value.has("bundles") => GROUP,
            false if value.has("bundleIndex concurrencyGroupName labelSelector group") => CALL,
            false => return,
        };
        Request::add(&mut self.requests, kind, value.span(), Origin::Bare, Some(value));
    }

    /// The indexes of the requests that run together with this one, itself included.
    pub fn company(&self, request: &Request) -> &[usize] {
        self.lists.get(&request.company)
    }

    /// The document that holds a span.
    pub fn document_at(&self, span: Span) -> Option<&Item> {
        let after = self.documents.0.partition_point(|document| document.span().start <= span.start);
        self.documents.0.get(after.wrapping_sub(1))
    }
}
