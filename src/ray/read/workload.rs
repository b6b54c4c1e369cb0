//! Reads a manifest's workload, and the files and configs that go with it, for a job.

use super::draft::Draft;
use super::paste::{Paste, Syntax};
use super::rules::NOT_MODELLED;
use super::{NODES, Parsed, nodes, parse, serve, write};
use crate::report::{Effect, Problem, Within};
use crate::syntax::tree::{Data, Item};
use crate::syntax::yaml;
use crate::tape::{Reading, Span, Tape, Text};
use std::rc::Rc;

pub use super::manifest::{Runs, Workload, applications};
pub use super::nodes::pod::json_resources;

fn paste_of(text: &Text) -> Option<Rc<Paste>> {
    match parse(&mut Reading::quiet(text), None)? {
        Parsed::Paste(paste) => Some(paste),
        Parsed::Record(_) => None,
    }
}

/// The workload of this number among those of a text.
pub fn workload(text: &Text, nth: usize) -> Option<Workload> {
    let may_have_one = || ["import_path", "entrypoint", "raySpec"].iter().any(|key| text.body().contains(key));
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
