//! OpenRLHF 0.11.0, by `cli/train_ppo_ray.py` and `trainer/ray/`. Each flag's second name is that of 0.9.
//!
//! A model, or several that are colocated, has a PACK group with one bundle for each GPU. So have vLLM's engines.

use super::{actor, group};
use crate::ray::job::launch::flags::{Flag, Flags};
use crate::ray::job::launch::launcher::Launcher;
use crate::ray::model::bundle::Bundle;
use crate::ray::model::strategy::Strategy;

struct Model {
    name: &'static str,
    nodes: Flag,
    gpus_per_node: Flag,
}

const ACTOR: Model = Model {
    name: "the actor model",
    nodes: Flag::new(&["--actor.num_nodes", "--actor_num_nodes"], "1"),
    gpus_per_node: Flag::new(&["--actor.num_gpus_per_node", "--actor_num_gpus_per_node"], "8"),
};
const REFERENCE: Model = Model {
    name: "the reference model",
    nodes: Flag::new(&["--ref.num_nodes", "--ref_num_nodes"], "1"),
    gpus_per_node: Flag::new(&["--ref.num_gpus_per_node", "--ref_num_gpus_per_node"], "8"),
};
const CRITIC: Model = Model {
    name: "the critic model",
    nodes: Flag::new(&["--critic.num_nodes", "--critic_num_nodes"], "1"),
    gpus_per_node: Flag::new(&["--critic.num_gpus_per_node", "--critic_num_gpus_per_node"], "8"),
};
const REWARD: Model = Model {
    name: "the reward model",
    nodes: Flag::new(&["--reward.num_nodes", "--reward_num_nodes"], "1"),
    gpus_per_node: Flag::new(&["--reward.num_gpus_per_node", "--reward_num_gpus_per_node"], "8"),
};
const ENGINES: Flag = Flag::new(&["--vllm.num_engines", "--vllm_num_engines"], "");
const TENSOR_SIZE: Flag = Flag::new(&["--vllm.tensor_parallel_size", "--vllm_tensor_parallel_size"], "1");
const COLOCATE_ALL: Flag = Flag::new(&["--train.colocate_all", "--colocate_all_models"], "");
const COLOCATE_ACTOR: Flag = Flag::new(&["--train.colocate_actor_ref", "--colocate_actor_ref"], "");
const COLOCATE_CRITIC: Flag = Flag::new(&["--train.colocate_critic_reward", "--colocate_critic_reward"], "");
const IS_ASYNC: Flag = Flag::new(&["--train.async_enable", "--async_train"], "");
const KL_COEFFICIENT: Flag = Flag::new(&["--algo.kl.init_coef", "--init_kl_coef"], "0.01");
const ESTIMATOR: Flag = Flag::new(&["--algo.advantage.estimator", "--advantage_estimator"], "gae");
const REMOTE_REWARD: Flag = Flag::new(&["--reward.remote_url", "--remote_rm_url"], "");
const AGENT: Flag = Flag::new(&["--train.agent_func_path", "--agent_func_path"], "");

/// Nodes, and GPUs on each.
type Size = (usize, usize);

fn one_gpu() -> Bundle {
    Bundle::new().with("CPU", 1.0).with("GPU", 1.0)
}

impl Launcher<'_> {
    pub(super) fn run_openrlhf(&mut self, flags: &mut Flags) {
        let sizes = [&ACTOR, &REFERENCE, &CRITIC, &REWARD].map(|model| [&model.nodes, &model.gpus_per_node]);
        flags.leave_other_sizes(sizes.as_flattened(), self);
        let has_reference = flags.number(&KL_COEFFICIENT, self) > Some(0.0);
        let has_critic = flags.text(&ESTIMATOR, self).as_deref() == Some("gae");
        let has_reward = !flags.is_set(&REMOTE_REWARD) && !flags.is_set(&AGENT);
        let shares_all = flags.is_set(&COLOCATE_ALL);
        // These only say which models there are, so lowering them is no way to make the job fit.
        flags.origin("", &ESTIMATOR);

        let shares_actor = shares_all || flags.is_set(&COLOCATE_ACTOR);
        let actor_size = self.reserve_model(&ACTOR, shares_actor, flags);
        if has_reference && shares_actor {
            self.require_same(&REFERENCE, &ACTOR, actor_size, flags);
        } else if has_reference {
            self.reserve_model(&REFERENCE, false, flags);
        }
        self.reserve_engines(Some(actor_size).filter(|_| shares_all && !flags.is_set(&IS_ASYNC)), flags);
        if has_critic && flags.is_set(&COLOCATE_CRITIC) {
            let size = self.reserve_model(&CRITIC, true, flags);
            self.require_same(&REWARD, &CRITIC, size, flags);
            return;
        }
        for model in
            [(&CRITIC, has_critic), (&REWARD, has_reward)].into_iter().filter_map(|(model, runs)| runs.then_some(model))
        {
            if !shares_all {
                self.reserve_model(model, false, flags);
            } else if gpus(self.size_of(model, flags)) > gpus(actor_size) && flags.is_certain {
                let message =
                    format!("OpenRLHF cannot colocate {}, which has more GPUs than the actor model.", model.name);
                self.stop(flags.location(&model.gpus_per_node), message, "Give it the actor model's nodes and GPUs.");
            }
        }
    }

    fn size_of(&mut self, model: &Model, flags: &mut Flags) -> Size {
        (flags.count(&model.nodes, self), flags.count(&model.gpus_per_node, self))
    }

    fn reserve_model(&mut self, model: &Model, is_shared: bool, flags: &mut Flags) -> Size {
        let size = self.size_of(model, flags);
        let origin = flags.origin(model.name, &model.gpus_per_node);
        match size {
            (nodes, 1) if !is_shared => self.reserve(&origin, actor(one_gpu()), nodes),
            _ => self.reserve(&origin, group(&one_gpu(), gpus(size), Strategy::Pack), 1),
        }
        size
    }

    fn require_same(&mut self, model: &Model, host: &Model, size: Size, flags: &mut Flags) {
        if self.size_of(model, flags) != size && flags.is_certain {
            let message = format!(
                "OpenRLHF only colocates {} with {} if both have the same nodes and GPUs.",
                model.name, host.name
            );
            self.stop(flags.location(&model.gpus_per_node), message, "Give both the same numbers.");
        }
    }

    /// `host` is the size of the actor model, if the engines share its GPUs.
    fn reserve_engines(&mut self, host: Option<Size>, flags: &mut Flags) {
        let engines = flags.count(&ENGINES, self);
        if engines == 0 {
            return;
        }
        let needed = engines.saturating_mul(flags.count(&TENSOR_SIZE, self));
        let origin = flags.origin("vLLM's engines", &ENGINES);
        match host.map(gpus) {
            None => self.reserve(&origin, group(&one_gpu(), needed, Strategy::Pack), 1),
            Some(there) if there != needed && flags.is_certain => {
                let message = format!(
                    "OpenRLHF only colocates vLLM's engines if they take all {there} GPUs of the actor model, and they take {needed}."
                );
                self.stop(origin.location, message, "Make the number of engines times their tensor size equal that.");
            }
            Some(_) => {}
        }
    }
}

fn gpus((nodes, each): Size) -> usize {
    nodes.saturating_mul(each)
}
