//! verl 0.7.0, by `trainer/main_ppo.py`, `trainer/ppo/ray_trainer.py` and `single_controller/ray/base.py`.
//!
//! One actor runs the trainer. Each pool has a STRICT_PACK group for each node, and all workers run inside those.

use super::{actor, group};
use crate::ray::job::launch::flags::{Flag, Flags};
use crate::ray::job::launch::launcher::Launcher;
use crate::ray::job::plan::{Demand, HolderKind, Needs};
use crate::ray::model::bundle::Bundle;
use crate::ray::model::nodes::NodeGroup;
use crate::ray::model::strategy::Strategy;
use crate::report::wording::Numeral;

struct Pool {
    name: &'static str,
    nodes: Flag,
    gpus_per_node: Flag,
}

const TRAINER: Pool = Pool {
    name: "verl's pool",
    nodes: Flag::new(&["trainer.nnodes"], "1"),
    gpus_per_node: Flag::new(&["trainer.n_gpus_per_node"], "8"),
};
const REWARD: Pool = Pool {
    name: "verl's reward pool",
    nodes: Flag::new(&["reward_model.nnodes"], "0"),
    gpus_per_node: Flag::new(&["reward_model.n_gpus_per_node"], "8"),
};
const HAS_REWARD_MODEL: Flag = Flag::new(&["reward_model.enable"], "false");
const HAS_REWARD_POOL: Flag = Flag::new(&["reward_model.enable_resource_pool"], "false");
const HAS_REWARD_TASK: Flag = Flag::new(&["reward_model.launch_reward_fn_async"], "false");
const DEVICE: Flag = Flag::new(&["trainer.device"], "cuda");
const CONFIG: Flag = Flag::new(&["--config-name", "-cn"], "");
const CONFIG_FOLDER: Flag = Flag::new(&["--config-path", "-cp"], "");

/// The configs whose defaults are those above, and their folder.
const OWN_CONFIGS: &[&str] = &["ppo_trainer", "ppo_megatron_trainer", "config"];
/// `max_colocate_count`, which was 1 up to verl 0.6.1.
const CPUS_PER_GPU: f64 = 3.0;

/// Whether these are the flags of a recipe that is built on verl's trainer.
pub fn is_variant(flags: &Flags) -> bool {
    flags.is_set(&TRAINER.gpus_per_node)
}

impl Launcher<'_> {
    pub(super) fn run_verl(&mut self, flags: &mut Flags) {
        flags.leave_other_sizes(&[&TRAINER.nodes, &TRAINER.gpus_per_node, &REWARD.nodes, &REWARD.gpus_per_node], self);
        let is_own = |name: &str| OWN_CONFIGS.contains(&name.trim_start_matches("./").trim_end_matches(".yaml"));
        for flag in [&CONFIG, &CONFIG_FOLDER] {
            if let Some((_, config)) = flags.find(flag).filter(|(_, name)| !name.text().is_some_and(is_own)) {
                self.leave_code(&format!("The config {config}"), &flags.location(flag));
                flags.has_defaults = false;
                self.run_verl_variant(flags);
                return;
            }
        }
        let mut gpus = self.run_verl_variant(flags);
        if flags.truth(&HAS_REWARD_POOL, self) == Some(true) && flags.truth(&HAS_REWARD_MODEL, self) == Some(true) {
            gpus += self.reserve_pool(&REWARD, flags);
        }
        if flags.truth(&HAS_REWARD_TASK, self) == Some(true) {
            let (origin, task) = (flags.origin("verl's reward task", &HAS_REWARD_TASK), Bundle::new().with("CPU", 1.0));
            let holder = origin.holder(HolderKind::Task, Needs::Task(Demand::of(task)), &mut self.plan);
            let task = self.plan.ask(holder);
            self.plan.wait_for_all(vec![task], &origin.location);
        }
        self.refuse_to_autoscale(gpus as f64, flags);
    }

    /// Asks for what every trainer does, and gives its number of GPUs.
    pub(super) fn run_verl_variant(&mut self, flags: &mut Flags) -> usize {
        self.reserve(&flags.origin("verl's TaskRunner", &CONFIG), actor(Bundle::new().with("CPU", 1.0)), 1);
        self.reserve_pool(&TRAINER, flags)
    }

    fn reserve_pool(&mut self, pool: &Pool, flags: &mut Flags) -> usize {
        let (nodes, gpus) = (flags.count(&pool.nodes, self), flags.count(&pool.gpus_per_node, self));
        if nodes == 0 || gpus == 0 {
            let empty = if nodes == 0 { &pool.nodes } else { &pool.gpus_per_node };
            self.stop(
                flags.location(empty),
                format!("verl refuses a pool whose {} is 0.", empty.names[0]),
                "Set it to 1 or more.",
            );
        }
        // verl also picks NPUs by itself, where it finds them.
        let has =
            |device| self.assumptions.nodes.unwrap_or_default().iter().any(|node| node.resources.get(device).is_some());
        let is_on_npus =
            flags.find(&DEVICE).is_some_and(|(_, device)| device.text() == Some("npu")) || has("NPU") && !has("GPU");
        // A recipe, or a config that was not read, may be that of an earlier version.
        let cpus = if flags.has_defaults { CPUS_PER_GPU } else { 1.0 };
        let bundle = Bundle::new().with("CPU", cpus).with(if is_on_npus { "NPU" } else { "GPU" }, 1.0);
        self.reserve(&flags.origin(pool.name, &pool.gpus_per_node), group(&bundle, gpus, Strategy::StrictPack), nodes);
        nodes.saturating_mul(gpus)
    }

    /// verl counts the free GPUs before it asks for any, so an autoscaler never gets to add nodes.
    fn refuse_to_autoscale(&mut self, needed: f64, flags: &Flags) {
        let nodes = self.assumptions.nodes.unwrap_or_default();
        let gpus = |count: fn(&NodeGroup) -> usize| -> f64 {
            nodes.iter().map(|node| node.resources.get("GPU").unwrap_or(0.0) * count(node) as f64).sum()
        };
        let running = gpus(|node| node.min_count);
        if running < needed && needed <= gpus(|node| node.count) {
            let message = format!(
                "verl needs {} GPUs on nodes that already run, and they have {}. It does not wait for the autoscaler.",
                Numeral(needed),
                Numeral(running),
            );
            self.stop(flags.location(&TRAINER.nodes), message, "Start the cluster with all the nodes that verl needs.");
        }
    }
}
