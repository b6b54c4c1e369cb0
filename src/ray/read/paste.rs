//! Reads a text in its syntax, and lists the requests that it holds.

use super::draft::Draft;
use super::logs::{self, Demand};
use super::manifest::Workload;
use super::request::{BUNDLE, CALL, GROUP, Origin, Request, Together};
use super::rules::NOT_MODELLED;
use super::script::{self, Script};
use super::{nodes, production_stack, serve, sniffing};
use crate::report::Effect;
use crate::syntax::python::{self, Program};
use crate::syntax::tree::{Data, Item, Shape};
use crate::syntax::{json, yaml};
use crate::tape::limits::{Limit, MAX_ITEMS};
use crate::tape::{Node, Notation, Reading, Site, Span, Tag};
use rustc_hash::FxHashMap;

const MANIFEST_KEYS: &[&str] =
    &["apiVersion", "spec", "applications", "deployments", "headGroupSpec", "available_node_types"];
const ENTRYPOINT_KEYS: &[&str] = &["entrypointNumCpus", "entrypointNumGpus", "entrypointResources"];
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
pub struct Paste {
    pub syntax: Syntax,
    /// Its YAML documents, or its one JSON value.
    documents: Vec<Item>,
    /// The text itself, or the scripts in its ConfigMaps. Their calls are among the requests.
    pub scripts: Vec<Script>,
    /// The files in its ConfigMaps.
    pub files: Vec<Item>,
    pub workloads: Vec<Workload>,
    /// The nodes that `ray status` shows.
    pub status: Option<Item>,
    /// In the order in which they are written.
    pub requests: Vec<Request>,
    /// The list or dict that a text with no request and no manifest comes to.
    pub value: Option<Item>,
    /// It is a Kubernetes object, a Serve config, a Helm chart's values or a launcher's file.
    pub is_manifest: bool,
    /// The first part of a document that lists groups of nodes.
    pub cluster: Option<Item>,
    /// The indexes of the requests of each kind.
    by_kind: FxHashMap<&'static str, Vec<usize>>,
    with_bundles: Vec<usize>,
    together: FxHashMap<Together, Vec<usize>>,
    embedded_configs: usize,
}

impl Paste {
    /// Reads a text that is valid JSON.
    pub fn of_json(root: Node, syntax: Syntax, reading: &mut Reading) -> Option<Self> {
        let mut paste = Self { syntax, ..Self::default() };
        paste.add_document(&item_of(root), reading)?;
        Some(paste.finish())
    }

    /// Reads any other text. A script or a config may quote a log or a status.
    pub fn of_text(reading: &mut Reading) -> Option<Self> {
        let text = reading.text();
        // A notebook's outputs may quote anything.
        if python::looks_like_notebook(text) {
            return Self::of_source(reading);
        }
        let (mut demands, status) = (logs::find(text), nodes::status::read(text));
        if !demands.is_empty() && demands.iter().all(|demand| demand.is_quoted) {
            let source = Self::of_source(&mut Reading::quiet(reading.whole));
            if source.is_some_and(|source| !source.requests.is_empty() || source.value.is_some_and(|it| it.is_list())) {
                demands.clear();
            }
        }
        let first = demands.first().map(|demand| demand.span).or(status.as_ref().map(Item::span));
        if first.is_none_or(|first| sniffing::is_in_docstring(text, first)) {
            return Self::of_source(reading);
        }
        let request = |demand: Demand| {
            let kind = if demand.is_group { GROUP } else { CALL };
            Request { kind, span: demand.span, origin: Origin::Demand(demand), together: None }
        };
        Some(Self { requests: demands.into_iter().map(request).collect(), status, ..Self::default() }.finish())
    }

    /// Reads YAML or a script.
    fn of_source(reading: &mut Reading) -> Option<Self> {
        let (mut paste, text) = (Self::default(), reading.text());
        if sniffing::looks_like_yaml(text) {
            paste.syntax = Syntax::Yaml;
            for document in yaml::read(reading)?.children() {
                paste.add_document(document, reading)?;
            }
        } else if sniffing::is_bracketed(text) && sniffing::is_meant_as_json(text) {
            // It is not valid, and JSON's reader says why.
            json::read(reading)?;
        } else {
            paste.add_script(&script::program_of(reading.whole));
            paste.value = paste.scripts.first().and_then(|script| script.last_value.clone());
        }
        Some(paste.finish())
    }

    fn add(&mut self, kind: &'static str, span: Span, origin: Origin, together: Option<Together>) {
        self.requests.push(Request { kind, span, origin, together });
    }

    fn add_script(&mut self, program: &Program) {
        let (mut script, index) = (script::read(program), self.scripts.len());
        for found in std::mem::take(&mut script.calls) {
            let kind = if found.callee.makes_group() { GROUP } else { CALL };
            let together = if found.callee.is_deployment() {
                Some(Together::Deployments(self.documents.len()))
            } else {
                found.together.map(|set| Together::Groups { script: index, set })
            };
            self.add(kind, found.span, found.call.map_or_else(Origin::Unreadable, Origin::Call), together);
        }
        self.scripts.push(script);
    }

    fn add_document(&mut self, document: &Item, reading: &mut Reading) -> Option<()> {
        // `kubectl get` wraps several objects in a List.
        let manifests = document.entry("items").map_or(std::slice::from_ref(document), Item::children);
        for manifest in manifests.iter().chain(&production_stack::ray_jobs(document)) {
            self.add_manifest(manifest, reading)?;
            self.documents.push(manifest.clone());
        }
        Some(())
    }

    fn add_manifest(&mut self, manifest: &Item, reading: &mut Reading) -> Option<()> {
        let cluster = nodes::cluster(manifest);
        self.is_manifest |= manifest.has_any(MANIFEST_KEYS) || cluster.is_some();
        self.cluster = self.cluster.take().or(cluster.cloned());
        if self.value.is_none() && !manifest.is_null() {
            self.value = Some(manifest.clone());
        }
        for file in manifest.children_at(&["data"]) {
            self.files.push(file.clone());
            if file.key().ends_with(".py") && yaml::is_literal_block(file) {
                self.add_script(&Program::within(reading.text(), file.span()));
            }
        }
        let spec = manifest.at_path(&["spec", "jobTemplate"]).or(manifest.get("spec")).unwrap_or(manifest);
        if let Some(entry) = spec.first_among(ENTRYPOINT_KEYS) {
            self.add(CALL, entry.site().entry, Origin::Entrypoint(spec.clone()), None);
        }
        let config = match spec.entry("serveConfigV2") {
            Some(string) => self.embedded_config(string, reading)?,
            None => manifest.clone(),
        };
        self.workloads.extend(Workload::of(manifest, spec, &config));
        for listed in serve::config::find(&config) {
            self.add(GROUP, listed.span(), Origin::Config(listed), Some(Together::Deployments(self.documents.len())));
        }
        Some(())
    }

    fn embedded_config(&mut self, string: &Item, reading: &mut Reading) -> Option<Item> {
        self.embedded_configs += 1;
        if self.embedded_configs > MOST_CONFIGS || self.requests.len() > MAX_ITEMS {
            return reading.past_limit(string.span(), Limit::Items);
        }
        yaml::embedded(string, reading)
    }

    fn finish(mut self) -> Self {
        if self.is_manifest {
            self.value = None;
        }
        if self.requests.is_empty()
            && self.scripts.iter().all(|script| script.error.is_none())
            && let Some((kind, span)) = self.value.as_ref().and_then(|value| Some((kind_of(value)?, value.span())))
        {
            self.add(kind, span, Origin::Bare, None);
        }
        for (index, request) in self.requests.iter().enumerate() {
            self.by_kind.entry(request.kind).or_default().push(index);
            if request.has_bundles() {
                self.with_bundles.push(index);
            }
            if let Some(together) = request.together {
                self.together.entry(together).or_default().push(index);
            }
        }
        self
    }

    /// The indexes of the requests of a kind or, if there are none, of those that can stand in for one.
    pub fn of_kind(&self, kind: &str) -> &[usize] {
        match self.by_kind.get(kind) {
            Some(own) => own,
            None if kind == CALL => &[],
            None => &self.with_bundles,
        }
    }

    /// The indexes of the requests that are known to run together with this one, itself included.
    pub fn together_with(&self, request: &Request) -> &[usize] {
        request.together.and_then(|together| self.together.get(&together)).map_or(&[], Vec::as_slice)
    }

    /// Warns if the text has several clusters, of which only the first counts.
    pub fn doubt_other_clusters(&self, draft: &mut Draft) {
        if let Some(second) = self.documents.iter().filter_map(nodes::cluster).nth(1) {
            let message = "This text has more than one cluster, and the verdict is for the first.";
            let problem = NOT_MODELLED.problem(Effect::Unknown, message, "Give only the one that the request runs on.");
            draft.report(second, problem);
        }
    }

    /// The cluster that a request goes with: that of its own document, if that has one.
    pub fn cluster_of(&self, request: Option<&Request>) -> Option<&Item> {
        let own = request.and_then(|request| {
            let after = self.documents.partition_point(|document| document.span().start <= request.span.start);
            nodes::cluster(self.documents.get(after.checked_sub(1)?)?)
        });
        own.or(self.cluster.as_ref())
    }
}

fn item_of(json: Node) -> Item {
    let data = match (json.as_bool(), json.as_number(), json.as_str()) {
        _ if json.is(Tag::List) => Data::container(Shape::List, json.children().map(item_of).collect()),
        _ if json.is(Tag::Map) => {
            Data::container(Shape::Map, json.children().map(|entry| item_of(entry).named(entry.key())).collect())
        }
        (Some(truth), ..) => Data::Bool(truth),
        (_, Some(number), _) if number.fract() == 0.0 => Data::Integer(number),
        (_, Some(number), _) => Data::Float(number),
        (.., Some(text)) => Data::String(text.into()),
        _ => Data::Null,
    };
    let notation = if json.is(Tag::List) || json.is(Tag::Map) { Notation::Brackets } else { Notation::Plain };
    data.at(Site { notation, ..json.site() })
}

/// The kind that a value which stands alone looks like.
fn kind_of(value: &Item) -> Option<&'static str> {
    if value.first_or_self().has_any(&["CPU", "GPU", "TPU"]) {
        Some(if value.is_map() { BUNDLE } else { GROUP })
    } else if value.has_any(&["bundles"]) {
        Some(GROUP)
    } else {
        value.has_any(&["bundleIndex", "concurrencyGroupName", "labelSelector", "group"]).then_some(CALL)
    }
}
