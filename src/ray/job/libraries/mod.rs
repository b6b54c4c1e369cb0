//! How Ray's libraries, and vLLM, ask for resources. Each adds its steps to a plan, given settings in no language.
//!
//! Where a library runs the job's own code, it takes a callback. That adds steps too, so the plan is in a `RefCell`.

pub mod data;
pub mod serve;
pub mod train;
pub mod tune;
pub mod vllm;

use super::plan::{Holder, HolderId, HolderKind, Location, Needs, Plan};
use std::rc::Rc;

/// What the job calls something, where it writes it, and the inputs that its settings rest on.
#[derive(Clone)]
pub struct Origin {
    pub name: Rc<str>,
    pub location: Location,
    pub inputs: Vec<Rc<str>>,
}

impl Origin {
    pub fn holder(&self, kind: HolderKind, needs: Needs, plan: &mut Plan) -> HolderId {
        let holder = Holder { name: self.name.clone(), kind, location: self.location.clone(), needs };
        plan.add_holder(holder, self.inputs.iter().cloned())
    }
}
