//! What a ResourceManager does with a job. Nothing is reported here, so that suggestions can try many.

use super::job::{Failure, Job, Request};
use super::outcome::{BindingLimit, LimitKind, Start};
use crate::check::Checker;
use crate::yarn::model::Resource;
use crate::yarn::queues::{EVERY_USER, Hierarchy, Key, LoadedQueue};
use crate::yarn::settings::cluster::{self, Cluster};
use crate::yarn::settings::families::{NODE_MEMORY, NODE_VCORES};
use crate::yarn::settings::{Amounts, NodeManagers};
use crate::yarn::setup::{Setup, maximum_key};
use crate::yarn::sizing::{
    Bottleneck, Bound, Count, LOOKS_AT_ALL_NODES, MaximumAllocation, NodePool, QueueLimits, QueueRefusal, admit,
    capping_nodes,
};

/// More containers than any application can ask for.
const ANY_NUMBER: i64 = i32::MAX as i64;

pub(super) struct ResourceManager<'a> {
    pub setup: &'a Setup<'a>,
    /// `None` without YARN's settings.
    pub queues: Option<Hierarchy>,
    pub pool: NodePool,
    pub known: KnownNodes,
    /// The most that any node has of each resource, where that caps the maximum allocation.
    largest_node: Option<Resource>,
}

/// How much the context tells of the nodes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum KnownNodes {
    All,
    /// What they have together, which gives only the most that can run.
    Total,
    /// The size that yarn-site.xml gives each, and not how many there are. The pool has one.
    Size,
    Nothing,
}

/// What becomes of a job in one queue.
pub(super) struct Trial<'a> {
    pub queue: Option<&'a LoadedQueue>,
    pub master: Option<Grant>,
    pub containers: Grant,
    pub reduces: Option<Grant>,
    /// How many such applications start together, and what holds back the next.
    pub at_once: Option<(i64, BindingLimit)>,
    pub start: Option<Start>,
}

/// What becomes of one request.
pub(super) struct Grant {
    pub size: Result<Amounts, TooLarge>,
    /// Of as many as are asked for. `None` if the nodes are not known, or it never comes to this request.
    pub running: Option<Count>,
    /// Of any number.
    pub room: Option<Count>,
}

pub(super) struct TooLarge {
    pub slot: usize,
    pub limit: BindingLimit,
    /// Otherwise the master starts, and fails when it sends this request.
    pub is_at_submission: bool,
}

impl Trial<'_> {
    /// The least number of containers that run, if the job starts and nothing that it asks for later is denied.
    pub fn least_running(&self) -> Option<i64> {
        let has_room = |grant: &Grant| grant.size.is_ok() && grant.room.is_none_or(|room| room.least > 0);
        let is_sound = has_room(&self.containers) && self.reduces.iter().all(has_room);
        Some(self.containers.running.filter(|_| is_sound && self.start == Some(Start::Runs))?.least)
    }

    pub fn grants(&self) -> impl Iterator<Item = &Grant> {
        self.master.iter().chain([&self.containers]).chain(&self.reduces)
    }

    /// The first request that is refused, if the job comes as far as to send it.
    pub fn too_large(&self) -> Option<&TooLarge> {
        let mut refusals = self.grants().filter_map(|grant| grant.size.as_ref().err());
        refusals.find(|refusal| refusal.is_at_submission || self.start != Some(Start::Waits))
    }
}

impl<'a> ResourceManager<'a> {
    /// `None` after reporting why it would not start.
    pub fn start(setup: &'a Setup<'a>, cluster: Option<&Cluster>, cx: &mut Checker) -> Option<Self> {
        let node_size = cluster::node_size(&setup.settings);
        let alike = |size: Resource, count| Cluster::of(vec![NodeManagers::new(size).with_count(count)]);
        let (known, nodes) = match (cluster, node_size) {
            (Some(cluster), _) if cluster.nodes.is_some() => (KnownNodes::All, cluster.clone()),
            (Some(cluster), size) => {
                let count = |size: &Resource| u32::try_from(cluster.total.memory / size.memory).ok();
                let nodes = size.and_then(|size| Some((count(&size)?, size))).map(|(count, size)| alike(size, count));
                match nodes.filter(|nodes| nodes.total == cluster.total) {
                    Some(nodes) => (KnownNodes::All, nodes),
                    None => (KnownNodes::Total, cluster.clone()),
                }
            }
            (None, Some(size)) => (KnownNodes::Size, alike(size, 1)),
            (None, None) => (KnownNodes::Nothing, Cluster::of(Vec::new())),
        };
        let queues =
            if setup.binds { Some(Hierarchy::load(cx, &setup.settings, &setup.limits, cluster)?) } else { None };
        let pool = NodePool::new(&nodes, &setup.limits, &setup.settings);
        let largest_node = MaximumAllocation::new(&setup.limits, None, &capping_nodes(setup, cluster)).largest_node;
        Some(Self { setup, queues, pool, known, largest_node: largest_node.map(|size| setup.limits.resource(&size)) })
    }

    /// The job's queue. `None` if its name or the settings are not known.
    pub fn admit(&self, job: &Job) -> Option<Result<&LoadedQueue, QueueRefusal>> {
        let name = job.queue.as_deref()?;
        Some(admit(job.queue_place.map(|_| name), self.queues.as_ref()?, &self.setup.settings))
    }

    /// With no queue, only the cluster's maximum allocation and the nodes count.
    pub fn run<'m>(&'m self, job: &Job, queue: Option<&'m LoadedQueue>) -> Trial<'m> {
        let limits = &self.setup.limits;
        let maximum = MaximumAllocation::new(limits, queue.map(|queue| &queue.maximum_allocation), &self.largest_node);
        let is_on_label = job.label_place.is_some() || queue.is_some_and(|queue| queue.default_label.is_some());
        let is_counted = matches!(self.known, KnownNodes::All | KnownNodes::Total) && !is_on_label;
        // A reservable queue runs its applications in queues below it, whose limits change with its plan.
        let limited = self.queues.as_ref().zip(queue.filter(|queue| !queue.is_reservable));
        let queue_limits = limited.map(|(queues, leaf)| QueueLimits::new(&self.pool, queues, leaf)).unwrap_or_default();
        let too_large = |slot, is_at_submission| TooLarge {
            slot,
            limit: self.allocation_limit(&maximum, queue, slot),
            is_at_submission,
        };
        let counted = |size: Result<Amounts, TooLarge>, is_counted: bool, master: Option<&Amounts>, asked| {
            let count =
                |asked| Some(self.pool.count(&queue_limits, master, size.as_ref().ok().filter(|_| is_counted)?, asked));
            Grant { running: count(asked), room: count(ANY_NUMBER), size }
        };

        let master = job.master.as_ref().map(|master| {
            let size = maximum.grant_master(&limits.amounts(&master.size)).map_err(|slot| too_large(slot, true));
            counted(size, is_counted, None, 1)
        });
        let master_size = master.as_ref().and_then(|master| master.size.as_ref().ok());
        let at_once = self.at_once(master.as_ref(), limited).filter(|_| is_counted);
        let is_waiting = at_once.as_ref().is_some_and(|&(count, _)| count == 0);
        let has_started = !is_waiting && master.is_some() == master_size.is_some();
        let grant = |request: &Request, asked| {
            let is_at_submission = job.checks_memory_first && request.size.memory > maximum.cluster.memory();
            let size = maximum.grant(&limits.amounts(&request.size)).map_err(|slot| too_large(slot, is_at_submission));
            counted(size, is_counted && has_started, master_size, asked)
        };
        let containers = grant(&job.containers, job.asked.into());
        let reduces = job.reduces.as_ref().map(|reduces| grant(reduces, 1));

        let mut trial = Trial { queue, master, containers, reduces, at_once, start: None };
        let is_refused_first = trial.grants().any(|grant| grant.size.as_ref().is_err_and(|size| size.is_at_submission));
        let is_refused_later = job.asked > 0 && trial.too_large().is_some();
        trial.start = if is_refused_first || job.failure == Some(Failure::BeforeSubmission) {
            Some(Start::Refused)
        } else if is_waiting {
            Some(Start::Waits)
        } else if is_refused_later || job.failure.is_some() {
            Some(Start::Refused)
        } else {
            is_counted.then_some(Start::Runs)
        };
        trial
    }

    /// The masters need room like any container, and the queue has limits on them and on applications besides.
    fn at_once(
        &self,
        master: Option<&Grant>,
        queue: Option<(&Hierarchy, &LoadedQueue)>,
    ) -> Option<(i64, BindingLimit)> {
        let mut bounds = Vec::new();
        if let Some(room) = master.and_then(|master| master.room) {
            bounds.push((room.most, self.limit(room.bottleneck, queue.map(|(_, queue)| queue))));
        }
        if let Some((queues, leaf)) = queue {
            let mut applications = |queue: &LoadedQueue, key, count: i64| {
                let limit = self.queue_limit(LimitKind::Applications, queue, key, count, "applications");
                bounds.extend((count < ANY_NUMBER).then_some((count.max(0), limit)));
            };
            applications(leaf, Key::Applications, leaf.user_applications);
            for queue in queues.lineage(leaf) {
                applications(queue, Key::Parallel, queue.max_parallel_apps);
            }
            if queues.user_parallel_apps < ANY_NUMBER {
                let limit = BindingLimit {
                    kind: LimitKind::Applications,
                    key: Key::Parallel.in_scope(EVERY_USER),
                    queue: None,
                    amount: Some(queues.user_parallel_apps),
                    unit: "applications".into(),
                };
                bounds.push((queues.user_parallel_apps.max(0), limit));
            }
            if let Some(size) = master.and_then(|master| master.size.as_ref().ok()) {
                let masters = queues.masters(leaf, size);
                let slot = self.pool.tightest(&masters.limit, size).1;
                let unit = self.setup.limits.unit(slot);
                let limit = self.queue_limit(LimitKind::Masters, leaf, Key::Masters, masters.limit.get(slot), unit);
                bounds.push((masters.at_once, limit));
            }
        }
        bounds.into_iter().min_by_key(|&(count, _)| count)
    }

    /// A bottleneck as it is reported. `leaf` is the job's queue.
    pub fn limit(&self, bottleneck: Bottleneck, leaf: Option<&LoadedQueue>) -> BindingLimit {
        let unit = |slot| self.setup.limits.unit(slot);
        match (bottleneck, leaf) {
            (Bottleneck::QueueMaximum { height, slot }, Some(leaf)) => {
                let queue = self.queues.iter().flat_map(|queues| queues.lineage(leaf)).nth(height).unwrap_or(leaf);
                self.queue_limit(LimitKind::QueueMaximum, queue, Key::Maximum, queue.maximum.get(slot), unit(slot))
            }
            (Bottleneck::UserLimit { slot, amount }, Some(leaf)) => {
                self.queue_limit(LimitKind::UserLimit, leaf, Key::UserLimitFactor, amount, unit(slot))
            }
            (Bottleneck::Reservations, Some(leaf)) => {
                let limit = self.queue_limit(LimitKind::Reservations, leaf, Key::UserLimitFactor, 0, unit(0));
                let key = if self.pool.trades_reservations { limit.key } else { LOOKS_AT_ALL_NODES.into() };
                BindingLimit { key, amount: None, ..limit }
            }
            (Bottleneck::Nodes { slot }, _) => self.node_limit(LimitKind::Nodes, slot, None),
            (_, None) => self.node_limit(LimitKind::Nodes, 0, None),
        }
    }

    fn allocation_limit(&self, maximum: &MaximumAllocation, queue: Option<&LoadedQueue>, slot: usize) -> BindingLimit {
        let (limits, amount) = (&self.setup.limits, maximum.queue.get(slot));
        match (maximum.bound(slot), queue) {
            (Bound::LargestNode, _) => self.node_limit(LimitKind::LargestNode, slot, Some(amount)),
            (Bound::Queue, Some(queue)) => {
                let key = [Key::AllocationMb, Key::AllocationVcores].get(slot).copied().unwrap_or(Key::Allocation);
                self.queue_limit(LimitKind::MaximumAllocation, queue, key, amount, limits.unit(slot))
            }
            _ => BindingLimit {
                key: maximum_key(limits, slot),
                ..self.node_limit(LimitKind::MaximumAllocation, slot, Some(amount))
            },
        }
    }

    fn node_limit(&self, kind: LimitKind, slot: usize, amount: Option<i64>) -> BindingLimit {
        let unit = self.setup.limits.unit(slot);
        let key = match slot {
            0 => NODE_MEMORY.into(),
            1 => NODE_VCORES.into(),
            _ => format!("yarn.nodemanager.resource-type.{unit}"),
        };
        BindingLimit { kind, key, queue: None, amount, unit: unit.into() }
    }

    fn queue_limit(&self, kind: LimitKind, queue: &LoadedQueue, key: Key, amount: i64, unit: &str) -> BindingLimit {
        let key = self.queues.as_ref().map(|queues| queues.key(queue, key)).unwrap_or_default();
        BindingLimit { kind, key, queue: Some(queue.path.clone()), amount: Some(amount), unit: unit.into() }
    }

    /// What refuses the job, keeps it waiting, or holds its containers to fewer than it could use.
    pub fn binding_limit(&self, trial: &Trial) -> Option<BindingLimit> {
        if let Some(too_large) = trial.too_large() {
            return Some(too_large.limit.clone());
        } else if trial.start == Some(Start::Waits) {
            return trial.at_once.as_ref().map(|(_, limit)| limit.clone());
        }
        let shut_out = trial.reduces.as_ref().and_then(|reduces| reduces.running).filter(|count| count.least == 0);
        let count = shut_out.or(trial.containers.running)?;
        (trial.start == Some(Start::Runs)).then(|| self.limit(count.bottleneck, trial.queue))
    }
}
