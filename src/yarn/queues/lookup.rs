//! Finds the queue that a request names.

use super::index::Index;
use super::judge::Judge;
use super::keys::Key;
use super::model::{NO_LABEL, Role};
use super::scheduler::{share_out, start};
use super::tree::Named;
use crate::check::Checker;
use crate::report::Effect;
use crate::yarn::settings::cluster::Cluster;
use crate::yarn::settings::{Amounts, Entry, Limits, Settings};

const PLAN_KEYS: [Key; 5] =
    [Key::ReservationAgent, Key::ReservationPolicy, Key::InstantCapacity, Key::AverageCapacity, Key::ReservationWindow];

pub(crate) enum Lookup<'a> {
    Found(QueueFacts<'a>),
    /// The settings declare no queue at all.
    NoQueues,
    Missing {
        nearest: Option<String>,
    },
    /// Several queues share this short name.
    Ambiguous,
    /// The ResourceManager would not start, which is reported on the settings.
    Broken,
}

pub(crate) struct QueueFacts<'a> {
    pub path: String,
    pub is_leaf: bool,
    pub is_reservable: bool,
    pub absolute_capacity: f32,
    pub maximum_allocation: Amounts,
    pub plan_keys: [Option<&'a Entry<'a>>; PLAN_KEYS.len()],
}

/// Looks a queue up by its full path or its short name.
pub(crate) fn resolve<'a>(
    cx: &mut Checker,
    settings: &'a Settings<'a>,
    limits: &Limits,
    cluster: Option<&Cluster>,
    name: &str,
) -> Lookup<'a> {
    let index = Index::new(settings);
    if index.scope("root").get(Key::Queues).is_none() {
        return Lookup::NoQueues;
    }
    let judge = Judge::new(settings, &index, limits, cluster);
    let mut tree = start(&judge);
    // Advice on the layout belongs to a check of the layout.
    settings.flush_only(cx, |problem| problem.effect == Effect::Rejects);
    if settings.has_error() {
        return Lookup::Broken;
    }
    share_out(&judge, &mut tree, judge.is_legacy);
    let queue = match tree.finder()(name) {
        Named::One(queue) => queue,
        Named::Several => return Lookup::Ambiguous,
        Named::None => return Lookup::Missing { nearest: tree.nearest(name).map(String::from) },
    };
    let (scope, mut plan_keys) = (index.scope(&queue.path), [None; PLAN_KEYS.len()]);
    plan_keys.iter_mut().zip(&PLAN_KEYS).for_each(|(entry, &key)| *entry = scope.get(key));
    Lookup::Found(QueueFacts {
        path: queue.path.clone(),
        is_leaf: queue.is_leaf(),
        is_reservable: queue.role == Role::Plan,
        absolute_capacity: queue.figures(NO_LABEL).absolute,
        maximum_allocation: queue.inherited.maximum_allocation.clone(),
        plan_keys,
    })
}
