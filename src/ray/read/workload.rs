//! What a manifest has a cluster run: a RayJob's entrypoint, or the applications of a Serve config.

use super::draft::Draft;
use super::paste::{Paste, Syntax};
use super::rules::NOT_MODELLED;
use super::{NODES, Parsed, nodes, parse, serve, write};
use crate::report::{Effect, Problem, Within};
use crate::syntax::tree::{Data, Item};
use crate::syntax::yaml;
use crate::tape::{Reading, Span, Tape, Text};
use std::rc::Rc;

pub use super::nodes::pod::json_resources;

#[derive(Clone)]
pub struct Workload {
    pub manifest: Item,
    pub runs: Runs,
}

#[derive(Clone)]
pub enum Runs {
    /// The spec of a RayJob, alone or within a RayCronJob.
    Entrypoint(Item),
    /// A Serve config, alone or within a RayService.
    Applications(Item),
}

impl Workload {
    /// `config` is the manifest itself, or the documents in its `serveConfigV2`.
    pub(super) fn of(manifest: &Item, spec: &Item, config: &Item) -> Option<Self> {
        let config = config.children().first().filter(|_| !config.is_map()).unwrap_or(config);
        // Without an import_path it is an excerpt, whose deployments are checked as requests.
        let runs = if applications(config).iter().any(|application| application.has_any(&["import_path"])) {
            Runs::Applications(config.clone())
        } else if spec.has_any(&["rayClusterSpec", "clusterSelector"]) && spec.entry("entrypoint")?.as_str().is_some() {
            Runs::Entrypoint(spec.clone())
        } else {
            return None;
        };
        Some(Self { manifest: manifest.clone(), runs })
    }

    /// The variables that the first container of its head is given, each as an entry with `name` and `value`.
    pub fn head_variables(&self) -> &[Item] {
        let containers = nodes::cluster(&self.manifest)
            .map_or(&[][..], |cluster| cluster.children_at(&["headGroupSpec", "template", "spec", "containers"]));
        containers.first().map_or(&[], |container| container.children_at(&["env"]))
    }
}

/// The applications of a Serve config, which may also be a single one.
pub fn applications(config: &Item) -> &[Item] {
    config.entry("applications").map_or(std::slice::from_ref(config), Item::children)
}

fn paste_of(text: &Text) -> Option<Rc<Paste>> {
    match parse(&mut Reading::quiet(text), None)? {
        Parsed::Paste(paste) => Some(paste),
        Parsed::Record(_) => None,
    }
}

/// The workload of this number among those of a text.
pub fn workload(text: &Text, nth: usize) -> Option<Workload> {
    let may_have_one = || ["import_path", "entrypoint"].iter().any(|key| text.body().contains(key));
    let paste = text.already_parsed::<Paste>().or_else(|| may_have_one().then(|| paste_of(text))?)?;
    paste.workloads.get(nth).cloned()
}

/// The entries of the ConfigMaps in a text that has workloads.
pub fn mounted_files(text: &Text) -> Vec<Item> {
    paste_of(text).map(|paste| paste.files.clone()).unwrap_or_default()
}

/// The first document of a YAML or JSON file.
pub fn document(text: &Text) -> Option<Item> {
    yaml::read(&mut Reading::quiet(text))?.children().first().cloned()
}

/// The same for a string within a text.
pub fn embedded_document(string: &Item, text: &Text) -> Option<Item> {
    yaml::embedded(string, &mut Reading::quiet(text))?.children().first().cloned()
}

/// What Serve refuses in a config, and the slips by which it asks for less than was meant.
pub fn config_problems(config: &Item, text: &Text) -> Vec<(Span, Problem)> {
    let check = |listed: &serve::config::Listed| {
        let read = |reading: &mut Reading| listed.record(&mut Draft::new(reading)).and(None);
        let (span, (_, problems)) = (listed.span(), Reading::run(text.again(Within::default()), 0, read));
        problems.into_listed().into_iter().map(move |problem| (span, problem))
    };
    let matters = |problem: &Problem| {
        matches!(problem.effect, Effect::Rejects | Effect::Crashes | Effect::Unknown) && problem.rule != NOT_MODELLED.id
    };
    serve::config::find(config).iter().flat_map(check).filter(|(_, problem)| matters(problem)).collect()
}

/// A tape that holds the number of the text's job, and implies the nodes that its manifest describes.
pub fn read_job(reading: &mut Reading) -> Tape {
    let (workload, nth) = (workload(reading.whole, reading.nth), reading.nth);
    let paste = workload.as_ref().and_then(|_| paste_of(reading.whole));
    let span = workload.as_ref().map_or(Span::new(0, reading.text().len()), |workload| workload.manifest.span());
    let own = workload.as_ref().and_then(|workload| nodes::cluster(&workload.manifest));
    let mut draft = Draft::new(reading);
    let nodes = nodes::described(own.or(paste.as_ref().and_then(|paste| paste.cluster.as_ref())), None, &mut draft);
    draft.context.put_some(NODES.key, nodes.list.as_ref());
    write(&Data::Integer(nth as f64).derived(span), paste.map_or(Syntax::Python, |paste| paste.syntax), nodes, draft)
}
