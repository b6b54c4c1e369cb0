//! vLLM's engine, when it runs its workers on Ray.

use super::Origin;
use crate::ray::job::plan::{Crash, Demand, HolderKind, Needs, Plan, Role, Scope, WorkId};
use crate::ray::model::bundle::Bundle;
use crate::ray::model::group::PlacementGroupCreationOptions as Group;
use crate::ray::model::strategy::Strategy;
use crate::report::Effect;
use crate::report::wording::Counted;

/// A larger engine is past what any cluster holds, and is counted as one of this size.
const MOST_WORKERS: usize = 65_536;

/// `distributed_executor_backend`.
#[derive(Clone, Copy, PartialEq)]
pub enum Backend {
    Ray,
    Other,
    Unset,
}

pub struct Engine {
    pub origin: Origin,
    /// The tensor, pipeline and prefill context sizes, multiplied.
    pub workers: usize,
    pub backend: Backend,
    /// `data_parallel_size`, if `data_parallel_backend` is Ray.
    pub ranks_on_ray: Option<usize>,
    /// `VLLM_RAY_PER_WORKER_GPUS`.
    pub gpus_per_worker: f64,
}

impl Engine {
    pub fn uses_ray(&self, current_group: Option<WorkId>) -> bool {
        let by_default = self.backend == Backend::Unset && self.workers > 1 && current_group.is_some();
        self.backend == Backend::Ray || self.ranks_on_ray.is_some() || by_default
    }

    /// Starts the engine in the current process, which may run in a group, and waits for its workers.
    /// An engine that does not use Ray asks it for nothing.
    pub fn start(&self, current_group: Option<WorkId>, plan: &mut Plan) {
        let uses_ray = self.uses_ray(current_group);
        match (self.ranks_on_ray, current_group) {
            (Some(ranks), _) => self.start_ranks(ranks, plan),
            (None, Some(group)) if uses_ray => self.start_in(group, plan),
            (None, None) if uses_ray => self.start_alone(plan),
            _ => {}
        }
    }

    fn gpu_bundles(&self) -> Vec<Bundle> {
        vec![Bundle::new().with("GPU", 1.0); self.workers.clamp(1, MOST_WORKERS)]
    }

    fn start_alone(&self, plan: &mut Plan) {
        let holder =
            self.origin.holder(HolderKind::Engine, Needs::Group(Group::new(self.gpu_bundles(), Strategy::Pack)), plan);
        // Bundle 0 is pinned to the node that starts the engine. Whole GPUs pack alike wherever the first one goes, so
        // it is enough to know that this node has one free.
        let first = Origin { name: format!("the first worker of {}", self.origin.name).into(), ..self.origin.clone() };
        let first = first.holder(HolderKind::Task, Needs::Task(Demand::of(Bundle::new().with("GPU", 1.0))), plan);
        let first = plan.submit(Role::Asks(first, Scope::Submitter), vec![]);
        let group = plan.submit(Role::Asks(holder, Scope::Cluster), vec![first]);
        plan.wait_for_all(vec![group], &self.origin.location);
    }

    fn start_in(&self, group: WorkId, plan: &mut Plan) {
        let Some(Needs::Group(options)) = plan.needs(group) else { return };
        let gpus = || options.bundles.iter().map(|bundle| bundle.get("GPU").unwrap_or(0.0));
        let with_gpu: Vec<usize> =
            gpus().enumerate().filter(|&(_, gpus)| gpus > 0.0).map(|(bundle, _)| bundle).collect();
        let refusal = if gpus().any(|gpus| gpus > 1.0) {
            Some("vLLM refuses a group in which a bundle has more than one GPU.".to_owned())
        } else {
            let (workers, bundles) = (self.workers, Counted(with_gpu.len(), "such bundle"));
            (with_gpu.len() < workers).then(|| {
                format!("vLLM needs a bundle with a GPU for each of {workers} workers, and its group has {bundles}.")
            })
        };
        if let Some(message) = refusal {
            let help = "Give the group one bundle of one GPU for each worker.".into();
            return plan.crash(Crash {
                location: self.origin.location.clone(),
                message,
                help,
                effect: Effect::Rejects,
            });
        }
        let worker = Needs::Actor(Demand::of(Bundle::new().with("GPU", self.gpus_per_worker)));
        let holder = self.origin.holder(HolderKind::Engine, worker, plan);
        let start = |&bundle: &usize| {
            plan.submit(Role::Asks(holder, Scope::Bundles { group, bundles: bundle..bundle + 1 }), vec![])
        };
        let workers = with_gpu.iter().take(self.workers).map(start).collect();
        plan.wait_for_all(workers, &self.origin.location);
    }

    /// Each data-parallel rank has a group on one node, with a CPU for its engine.
    fn start_ranks(&self, ranks: usize, plan: &mut Plan) {
        let bundles = self.gpu_bundles().into_iter().chain([Bundle::new().with("CPU", 1.0)]);
        let holder =
            self.origin.holder(HolderKind::Engine, Needs::Group(Group::new(bundles, Strategy::StrictPack)), plan);
        let mark = plan.mark();
        let first = plan.ask(holder);
        let offsets = plan.repeat(mark, ranks.saturating_sub(1), &self.origin.location);
        plan.wait_for_all(offsets.into_iter().map(|offset| first + offset).collect(), &self.origin.location);
    }
}
