//! Tells what a pasted or dropped text is, so that it can go where it belongs.

use crate::check::{Context, Format, HAS_READERS, Mode};
use crate::engine::finding::kind_of_json;
use crate::engine::inspector::Inspector;
use crate::engine::kinds::{kinds, reader};
use crate::engine::request::{Input, Request};
use crate::engine::source::Source;
use crate::report::Within;
use crate::syntax::json;
use crate::tape::{Node, Role, Tag, Tape};
use crate::yarn::written_format;
use indexmap::IndexSet;
use serde::Serialize;

const SCHEDULER: &str = "yarn.scheduler.capacity.";

/// Each file of settings with what its keys start with, the more particular first.
const SETTINGS_FILES: [(&str, &str); 6] = [
    ("capacity-scheduler.xml", SCHEDULER),
    ("resource-types.xml", "yarn.resource-types"),
    ("yarn-site.xml", "yarn."),
    ("spark-defaults.conf", "spark."),
    ("mapred-site.xml", "mapreduce."),
    ("core-site.xml", "hadoop."),
];

/// What a text can be used as. A fragment, such as one property or one bundle, is nothing.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Identity {
    /// The kinds that it holds, with a job first.
    pub kinds: Vec<&'static str>,
    /// The context keys that the whole text can be given as.
    pub context: Vec<&'static str>,
    /// For settings, the usual name of the file that has most of its keys.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<&'static str>,
    /// For settings, the format of `print` that the text is in already, with its comments.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub format: Option<Format>,
}

/// What a text is: requests, a job, Ray's nodes, a YARN cluster, settings, or existing reservations.
pub fn identify(text: &str) -> Identity {
    let source = Source::for_all_requests(text);
    let settings = read_as(&source, "settings");
    let keys: Vec<_> = settings.iter().flat_map(|tape| tape.root().children()).map(Node::key).collect();
    let file = settings_file(&keys);
    if file.is_some() && !text.contains("<configuration") && is_excerpt(&keys) {
        return Identity::default();
    }

    let mut context = cluster_keys(&source);
    let mut reports = Inspector::new(&Context::default()).check_all(&source).reports;
    // A bundle is only ever part of something, and a list of nodes has the keys of a list of records.
    reports.retain(|report| report.kind != Some("bundle") && (report.order.is_none() || context.is_empty()));
    reports.sort_by_key(|report| !report.is_job());
    context.extend(file.map(|_| "settings"));
    let kinds: IndexSet<_> = reports.iter().filter_map(|report| report.kind).collect();
    let format = if HAS_READERS && file.is_some() { written_format(&source.text) } else { None };
    Identity { kinds: kinds.into_iter().collect(), context, file, format }
}

/// True if JSON that cannot be read has a key of one of our records.
pub(crate) fn has_telltale_key(text: &str) -> bool {
    kinds().flat_map(|kind| kind.telltale_keys).any(|key| text.contains(&format!("\"{key}\"")))
}

/// True for JSON that only shares a key with one of our records: a list of nodes, or a file of which most keys
/// mean nothing to us.
pub(crate) fn is_other_json(source: &Source) -> bool {
    let (Some(tape), _) = source.read(Within::default(), json::read) else { return false };
    let Some(kind) = kind_of_json(tape.root()) else { return false };
    let root = tape.root();
    let record = if root.is(Tag::List) { root.children().next().unwrap_or(root) } else { root };
    let (verdict, _) =
        Request { kind, input: Input::Value(record), context: &Context::default(), mode: Mode::Strict }.run(kind.check);
    let misread = verdict.problems.iter().filter(|problem| problem.rule.starts_with("input/"));
    let keys = misread.filter_map(|problem| match problem.path.as_slice() {
        [key] if problem.fixes.iter().all(|fix| !fix.safe) => record.child(key).map(Node::key),
        _ => None,
    });
    2 * keys.collect::<IndexSet<_>>().len() > record.len() || (root.is(Tag::List) && !cluster_keys(source).is_empty())
}

/// The context keys under which the text describes a cluster or what is on it.
fn cluster_keys(source: &Source) -> Vec<&'static str> {
    let serves_as = |key, test: fn(Node) -> bool| read_as(source, key).filter(|tape| test(tape.root())).map(|_| key);
    let keys = [
        serves_as("nodes", is_ray_nodes),
        serves_as("cluster", is_yarn_cluster),
        serves_as("existing", is_reservation_list),
    ];
    keys.into_iter().flatten().collect()
}

fn read_as(source: &Source, key: &'static str) -> Option<Tape> {
    source.read(Within { kind: key.into(), ..Within::default() }, reader(key)?).0
}

/// Any line reads as a property, so most of the keys have to be Hadoop's or Spark's.
fn settings_file(keys: &[&str]) -> Option<&'static str> {
    let file_of = |key: &&str| SETTINGS_FILES.iter().find(|(_, prefix)| key.starts_with(prefix) && !key.contains('('));
    let names: Vec<_> = keys.iter().filter_map(file_of).map(|&(name, _)| name).collect();
    let count = |name: &&str| names.iter().filter(|&other| other == name).count();
    SETTINGS_FILES.iter().rev().map(|&(name, _)| name).max_by_key(count).filter(|_| 2 * names.len() > keys.len())
}

/// One key, or some of a scheduler's without the root's list of queues.
fn is_excerpt(keys: &[&str]) -> bool {
    let is_below_root = |key: &&str| key.strip_prefix(SCHEDULER).is_some_and(|rest| rest != "root.queues");
    keys.len() == 1 || keys.iter().all(is_below_root)
}

fn is_ray_nodes(nodes: Node) -> bool {
    let has = |node: Node, name| node.dig(&["resources", name]).is_some();
    let is_node = |node: Node| node.get("resources").is_some() && !has(node, "vCores");
    // The totals that Ray prints are written as a bundle is, but always have the object store.
    let is_bundle =
        |node: Node| node.get("known").and_then(Node::as_str) == Some("totals") && !has(node, "object_store_memory");
    is_list_of(nodes, is_node) && !(nodes.body().trim_start().starts_with('{') && nodes.children().all(is_bundle))
}

fn is_yarn_cluster(root: Node) -> bool {
    let is_size = |node: Node| node.get("vCores").is_some();
    let is_counted = |node: Node| node.get("count").or(node.get("label")).is_some();
    root.get("clusterMetrics").or(root.dig(&["nodes", "node"])).is_some()
        || (is_list_of(root, is_size) && root.children().any(is_counted))
}

fn is_reservation_list(list: Node) -> bool {
    is_list_of(list, |entry| entry.site().role == Some(Role::Listed))
}

fn is_list_of(list: Node, test: impl Fn(Node) -> bool) -> bool {
    list.is(Tag::List) && !list.is_empty() && list.children().all(test)
}
