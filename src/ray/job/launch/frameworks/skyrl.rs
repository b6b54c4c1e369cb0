//! SkyRL as of commit a956457, by `train/config/config.py` and `train/entrypoints/main_base.py`.
//!
//! Its users write their own entry points, so only the GPUs of the policy are certain.

use super::group;
use crate::ray::job::launch::flags::{Flag, Flags};
use crate::ray::job::launch::launcher::Launcher;
use crate::ray::model::bundle::Bundle;
use crate::ray::model::strategy::Strategy;

const NODES: Flag = Flag::new(&["trainer.placement.policy_num_nodes"], "1");
const GPUS_PER_NODE: Flag = Flag::new(&["trainer.placement.policy_num_gpus_per_node"], "1");

/// Whether these are SkyRL's flags.
pub fn is_meant(flags: &Flags) -> bool {
    flags.is_set(&GPUS_PER_NODE)
}

impl Launcher<'_> {
    pub(super) fn run_skyrl(&mut self, flags: &mut Flags) {
        let gpus = flags.count(&NODES, self).saturating_mul(flags.count(&GPUS_PER_NODE, self));
        let bundle = Bundle::new().with("CPU", 1.0).with("GPU", 1.0);
        self.reserve(&flags.origin("SkyRL's policy", &GPUS_PER_NODE), group(&bundle, gpus, Strategy::Pack), 1);
    }
}
