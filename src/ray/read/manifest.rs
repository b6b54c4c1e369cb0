//! What a manifest has a cluster run: a RayJob's entrypoint, or the applications of a Serve config.

use super::nodes;
use crate::syntax::tree::Item;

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
