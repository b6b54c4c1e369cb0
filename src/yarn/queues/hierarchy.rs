//! The queues of a ResourceManager that has started, as a request that is sent to one of them meets them.

use super::index::{Index, NO_LABEL};
use super::keys::{EVERY_USER, Key, Place};
use super::leaf_limits::{
    ApplicationLimits, LeafLimits, MasterLimit, max_parallel_apps, user_limit_factor, user_parallel_apps,
};
use super::loader::Loader;
use super::mappings::{BY_APPLICATION_NAME, has_foreign_rule};
use super::model::{Queue, Role};
use super::paths::{Match, Paths};
use super::tree::Tree;
use crate::check::Checker;
use crate::report::Effect;
use crate::tape::Builder;
use crate::yarn::settings::cluster::Cluster;
use crate::yarn::settings::{Amounts, Calculator, Entry, Limits, Settings, java};

pub(crate) struct Hierarchy {
    /// Root is first, and a parent comes before its children.
    queues: Vec<LoadedQueue>,
    paths: Paths,
    global_keys: Vec<Key>,
    calculator: Calculator,
    minimum_allocation: Amounts,
    /// The settings list no queues, so Hadoop's stock layout stands in: one queue, `default`.
    pub is_assumed: bool,
    /// A placement rule may move an application to another queue than it names.
    pub has_mappings: bool,
    /// A placement rule is a class that is not Hadoop's, and may move any application.
    pub has_foreign_rule: bool,
    /// How many applications a user may run together.
    pub user_parallel_apps: i64,
    /// The key by which some one user may run none, or an unknown number.
    pub barring_key: Option<String>,
}

/// A queue, and its part of the nodes that have no label.
pub(crate) struct LoadedQueue {
    pub path: String,
    parent: Option<usize>,
    own_keys: Vec<Key>,
    /// How many levels of queues it creates for the applications that name them.
    creates_levels: usize,
    pub is_leaf: bool,
    pub is_reservable: bool,
    pub is_stopped: bool,
    pub default_label: Option<String>,
    pub absolute_capacity: f32,
    pub guarantee: Amounts,
    pub maximum: Amounts,
    pub maximum_allocation: Amounts,
    pub user_limit_factor: f32,
    /// Its `maximum-am-resource-percent`.
    pub master_share: f32,
    pub maximum_applications: i64,
    /// How many of those one user may have.
    pub user_applications: i64,
    pub max_parallel_apps: i64,
    /// The least of its users' weights, with its key. One that is not known counts as 0.
    pub least_weight: Option<(f32, String)>,
}

/// Why a name leads to no one queue.
pub(crate) enum NoQueue {
    Missing {
        nearest: Option<String>,
    },
    /// Several queues share this short name.
    Ambiguous,
    /// Its parent would create it.
    Creatable,
}

impl Hierarchy {
    /// `None` after reporting why the ResourceManager would not start. Advice on the layout is left out.
    pub fn load(cx: &mut Checker, settings: &Settings, limits: &Limits, cluster: Option<&Cluster>) -> Option<Self> {
        let index = Index::new(settings);
        if !index.has_queues() {
            // A stock key is placed on a map, and there may be none.
            let mut empty = Builder::for_value();
            empty.begin_map();
            let empty = empty.finish();
            let mut settings = Settings::read(std::iter::once(empty.root()).chain(settings.maps()), &mut cx.aside());
            settings.add_stock_queues();
            return Some(Self { is_assumed: true, ..Self::load(cx, &settings, limits, cluster)? });
        }
        let mut loader = Loader::new(cx.aside(), settings, &index, limits, cluster);
        let mut tree = Tree::build(&mut loader);
        if loader.has_error() {
            cx.extend(loader.take_problems().into_iter().filter(|problem| problem.effect == Effect::Rejects));
            return None;
        }
        tree.share_out(&loader, loader.is_legacy);
        let has_text = |key| loader.global.text(key).is_some_and(|text| !java::trim(text).is_empty());
        Some(Self {
            queues: tree.queues.iter().map(|queue| LoadedQueue::new(&loader, queue)).collect(),
            paths: tree.paths,
            global_keys: loader.global.keys.iter().map(|&(key, _)| key).collect(),
            calculator: limits.calculator,
            minimum_allocation: limits.minimum.clone(),
            is_assumed: false,
            has_mappings: [Key::Mappings, Key::MappingJson, Key::MappingFile].into_iter().any(has_text)
                || settings.entry(BY_APPLICATION_NAME).is_some(),
            has_foreign_rule: has_foreign_rule(settings),
            user_parallel_apps: user_parallel_apps(&index),
            barring_key: barring_entry(&index).map(|entry| entry.key.into()),
        })
    }

    /// The queue with this full path or short name.
    pub fn find(&self, name: &str) -> Result<&LoadedQueue, NoQueue> {
        match self.paths.find(name) {
            Match::One(id) => self.queues.get(id).ok_or(NoQueue::Missing { nearest: None }),
            Match::Several => Err(NoQueue::Ambiguous),
            Match::None if self.queues.iter().any(|queue| queue.would_create(name)) => Err(NoQueue::Creatable),
            Match::None => Err(NoQueue::Missing { nearest: self.paths.nearest(name).map(String::from) }),
        }
    }

    pub fn leaves(&self) -> impl Iterator<Item = &LoadedQueue> {
        self.queues.iter().filter(|queue| queue.is_leaf)
    }

    /// A queue, and then each one above it.
    pub fn lineage<'h>(&'h self, queue: &'h LoadedQueue) -> impl Iterator<Item = &'h LoadedQueue> {
        std::iter::successors(Some(queue), |queue| self.queues.get(queue.parent?))
    }

    /// The full key that gives a queue this setting: its own, an inherited one or the scheduler's. If none is set, its own.
    pub fn key(&self, queue: &LoadedQueue, key: Key) -> String {
        let is_inherited = matches!(key, Key::State | Key::Allocation | Key::AllocationMb | Key::AllocationVcores);
        for holder in self.lineage(queue).take(if is_inherited { usize::MAX } else { 1 }) {
            let is_size = matches!(key, Key::AllocationMb | Key::AllocationVcores);
            if is_size && holder.own_keys.contains(&Key::Allocation) {
                return Key::Allocation.in_scope(&holder.path);
            } else if holder.own_keys.contains(&key) {
                return key.in_scope(&holder.path);
            }
        }
        let is_global = key.is_read_on(&[Place::Global]) && self.global_keys.contains(&key);
        key.in_scope(if is_global { "" } else { &queue.path })
    }

    /// What a lone user may hold before Hadoop grants them no further container.
    pub fn user_limit(&self, queue: &LoadedQueue) -> Amounts {
        self.limits_of(queue).user_limit()
    }

    /// What one user's application masters share, and how many of this size start together.
    pub fn masters(&self, queue: &LoadedQueue, master: &Amounts) -> MasterLimit {
        self.limits_of(queue).masters(master)
    }

    fn limits_of<'h>(&'h self, queue: &'h LoadedQueue) -> LeafLimits<'h> {
        LeafLimits {
            calculator: self.calculator,
            minimum_allocation: &self.minimum_allocation,
            cluster: self.queues.first().map_or(&queue.maximum, |root| &root.maximum),
            guarantee: &queue.guarantee,
            maximum: &queue.maximum,
            user_limit_factor: queue.user_limit_factor,
            master_share: queue.master_share,
        }
    }
}

fn barring_entry<'a>(index: &Index<'a>) -> Option<&'a Entry<'a>> {
    let is_user = |name: &str| name.strip_prefix(EVERY_USER).is_some_and(|rest| rest.starts_with('.'));
    let mut users = index.scopes.iter().filter(|(name, _)| is_user(name));
    users.find_map(|(_, scope)| scope.get(Key::Parallel).filter(|_| scope.whole(Key::Parallel) < Some(1)))
}

impl LoadedQueue {
    fn new(loader: &Loader, queue: &Queue) -> Self {
        let figures = queue.figures(NO_LABEL);
        let whole = |key| queue.scope.whole(key).or(loader.global.whole(key));
        let applications = ApplicationLimits::of(queue, loader.global);
        let default_label = queue.inherited.default_label.and_then(|entry| entry.text()).map(java::trim);
        let weight = |entry: &Entry| entry.text().and_then(java::parse_float).unwrap_or(0.0);
        let weights = queue.scope.user_weights.iter().map(|&(_, entry)| (weight(entry), entry));
        Self {
            least_weight: weights.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(weight, entry)| (weight, entry.key.into())),
            path: queue.path.clone(),
            parent: queue.parent,
            own_keys: queue.scope.keys.iter().map(|&(key, _)| key).collect(),
            creates_levels: match queue.role {
                Role::Managed => 1,
                _ if queue.is_flexible => whole(Key::FlexibleDepth).unwrap_or(2).try_into().unwrap_or(0),
                _ => 0,
            },
            is_leaf: queue.is_leaf(),
            is_reservable: queue.role == Role::Plan,
            is_stopped: queue.inherited.is_stopped,
            default_label: default_label.filter(|label| !label.is_empty()).map(String::from),
            absolute_capacity: figures.absolute,
            guarantee: figures.effective_min.clone(),
            maximum: figures.effective_max.clone(),
            maximum_allocation: queue.inherited.maximum_allocation.clone(),
            user_limit_factor: user_limit_factor(queue, loader.global),
            master_share: figures.masters,
            maximum_applications: applications.for_queue,
            user_applications: applications.for_user,
            max_parallel_apps: max_parallel_apps(queue, loader.global),
        }
    }

    pub fn name(&self) -> &str {
        java::last_part(&self.path)
    }

    /// Whether `name` starts with this queue's path or short name, and goes no deeper than it creates queues.
    fn would_create(&self, name: &str) -> bool {
        [&self.path, self.name()]
            .into_iter()
            .filter_map(|own| name.strip_prefix(own)?.strip_prefix('.'))
            .any(|below| below.split('.').count() <= self.creates_levels)
    }
}
