//! Programs that are too large to follow, and whose flags say what they will ask for.

mod openrlhf;
pub mod rayllm;
mod skyrl;
mod verl;
mod vllm;

use super::flags::Flags;
use super::launcher::{Launcher, Process};
use crate::ray::job::libraries::Origin;
use crate::ray::job::plan::{Demand, HolderKind, Needs};
use crate::ray::model::bundle::Bundle;
use crate::ray::model::group::PlacementGroupCreationOptions as Group;
use crate::ray::model::strategy::Strategy;
use crate::syntax::shell::Word;

/// A larger group is past what any cluster holds, and is counted as one of this size.
const MOST_BUNDLES: usize = 65_536;

impl Launcher<'_> {
    /// False if the module is none of these.
    pub fn run_framework(&mut self, module: &str, args: &[Word], process: &Process) -> bool {
        let mut flags = Flags::new(args, process);
        match module {
            "verl.trainer.main_ppo" => self.run_verl(&mut flags),
            "openrlhf.cli.train_ppo_ray" => self.run_openrlhf(&mut flags),
            "vllm.entrypoints.openai.api_server" | "vllm.entrypoints.api_server" => self.run_vllm(args, process),
            _ if skyrl::is_meant(&flags) => {
                self.leave_code(module, &process.location());
                self.run_skyrl(&mut flags);
            }
            _ if verl::is_variant(&flags) => {
                self.leave_code(module, &process.location());
                flags.has_defaults = false;
                self.run_verl_variant(&mut flags);
            }
            _ => return false,
        }
        true
    }

    /// Asks for so many alike at once, and waits until all have room.
    fn reserve(&mut self, origin: &Origin, needs: Needs, copies: usize) {
        let Some(more) = copies.checked_sub(1).filter(|_| !needs.pieces().is_empty()) else { return };
        let kind = if matches!(needs, Needs::Group(_)) { HolderKind::Group } else { HolderKind::Actor };
        let (holder, mark) = (origin.holder(kind, needs, &mut self.plan), self.plan.mark());
        let first = self.plan.ask(holder);
        let all = self.plan.repeat(mark, more, &origin.location).into_iter().map(|offset| first + offset).collect();
        self.plan.wait_for_all(all, &origin.location);
    }
}

fn group(bundle: &Bundle, count: usize, strategy: Strategy) -> Needs {
    Needs::Group(Group::new(vec![bundle.clone(); count.min(MOST_BUNDLES)], strategy))
}

fn actor(resources: Bundle) -> Needs {
    Needs::Actor(Demand::of(resources))
}
