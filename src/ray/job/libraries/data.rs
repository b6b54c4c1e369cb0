//! Data: a pipeline of stages that run side by side, each on tasks or on a pool of actors.

use super::Origin;
use crate::ray::job::plan::{Cause, Demand, HolderKind, Location, Needs, Plan, WorkId};
use crate::ray::model::group::PlacementGroupCreationOptions as Group;
use std::cell::RefCell;

const POOL_IN_THE_WAY: Cause = Cause::Timing(
    "An earlier stage's actors hold the room that a later stage needs, so the pipeline ends only if all their output can be buffered.",
    "Leave room for every stage at once, or call materialize() between them.",
);
const SPLIT_READ: Cause = Cause::Timing(
    "The read needs room of its own if it has to split its blocks, which depends on the files.",
    "Leave one CPU beside the pool's actors.",
);

#[derive(Clone)]
pub enum Compute {
    /// With the most that may run at once, if that is limited.
    Tasks(Option<usize>),
    /// With how many actors it asks for at the start, its largest size, and the group that each has to itself.
    Pool { initial: usize, most: Option<usize>, group: Option<Group> },
}

/// What a stage does, as far as that decides whether it is fused with the next.
#[derive(Clone, Copy, PartialEq)]
pub enum Operator {
    /// It makes its rows, in as many blocks as are wanted.
    Range,
    ReadFiles,
    /// It may change the number of rows.
    Filter,
    Map,
    /// With a `batch_size`.
    MapInBatches,
    /// It takes in all of its input before it gives any output, as a sort does.
    AllToAll,
    /// It is fused with nothing, as the end of one input of a union.
    Boundary,
}

#[derive(Clone)]
pub struct Stage {
    pub origin: Origin,
    pub operator: Operator,
    pub compute: Compute,
    pub demand: Demand,
}

impl Stage {
    /// Whether Data runs this stage's tasks inside the next stage's actors, unless a read has to split its blocks.
    fn fuses_into(&self, next: &Self) -> bool {
        let changes_rows = matches!(self.operator, Operator::Range | Operator::ReadFiles | Operator::Filter);
        let has_like_size = match (&self.compute, &next.compute) {
            (Compute::Tasks(cap), Compute::Pool { most, group: None, .. }) => cap.is_none() || cap == most,
            (Compute::Tasks(cap), Compute::Tasks(other)) => cap == other,
            _ => false,
        };
        let maps = |stage: &Self| !matches!(stage.operator, Operator::AllToAll | Operator::Boundary);
        maps(self)
            && maps(next)
            && has_like_size
            && self.demand == next.demand
            && !(changes_rows && next.operator == Operator::MapInBatches)
    }
}

/// Runs a pipeline to its end. `construct` is called for the stage of an index, within one of its actors.
pub fn execute(stages: &[&Stage], at: &Location, plan: &RefCell<Plan>, mut construct: impl FnMut(usize)) {
    // Every pool asks for its actors at the start, and so gets its room before any task.
    let pools: Vec<Vec<WorkId>> =
        stages.iter().enumerate().map(|(index, stage)| start_pool(stage, plan, || construct(index))).collect();
    let mut plan = plan.borrow_mut();
    plan.pause();
    let mut running: Vec<(&Stage, &[WorkId])> = vec![];
    for (index, (&stage, pool)) in stages.iter().zip(&pools).enumerate() {
        if stage.operator == Operator::Boundary {
            continue;
        }
        // An earlier pool ends once its input is used up, which need not happen while its output has nowhere to go.
        for &(earlier, actors) in &running {
            plan.perhaps(POOL_IN_THE_WAY, &earlier.origin.location, |plan| plan.clean_up(actors.iter().copied()));
        }
        if stage.operator == Operator::AllToAll {
            for (_, actors) in running.drain(..) {
                plan.clean_up(actors.iter().copied());
            }
        }
        if matches!(stage.compute, Compute::Pool { .. }) {
            // One placed actor is enough to finish.
            plan.wait_for_one(pool.clone(), at);
            running.push((stage, pool));
        } else if !is_fused_into_pool(&stages[index..]) {
            run_task(stage, at, &mut plan);
        } else if stage.operator == Operator::ReadFiles {
            plan.perhaps(SPLIT_READ, &stage.origin.location, |plan| run_task(stage, at, plan));
        }
    }
    for (_, actors) in running {
        plan.clean_up(actors.iter().copied());
    }
}

/// Whether the first of these stages is fused, by way of any that follow it, into a pool.
fn is_fused_into_pool(stages: &[&Stage]) -> bool {
    let fused = stages.windows(2).take_while(|pair| pair[0].fuses_into(pair[1]));
    let Some(last) = fused.last().map(|pair| pair[1]) else { return false };
    // A fused stage takes on the batch size of its last part.
    matches!(last.compute, Compute::Pool { .. }) && stages[0].fuses_into(last)
}

fn start_pool(stage: &Stage, plan: &RefCell<Plan>, construct: impl FnOnce()) -> Vec<WorkId> {
    let Compute::Pool { initial, ref group, .. } = stage.compute else { return vec![] };
    let needs = group.clone().map_or_else(|| Needs::Actor(stage.demand.clone()), Needs::Group);
    let (mark, actor) = {
        let mut plan = plan.borrow_mut();
        let (holder, mark) = (stage.origin.holder(HolderKind::Pool, needs, &mut plan), plan.mark());
        let actor = plan.ask(holder);
        plan.enter(actor);
        (mark, actor)
    };
    construct();
    let mut plan = plan.borrow_mut();
    plan.leave();
    plan.repeat(mark, initial.saturating_sub(1), &stage.origin.location)
        .into_iter()
        .map(|offset| actor + offset)
        .collect()
}

/// Any number of a stage's tasks finish if one does.
fn run_task(stage: &Stage, at: &Location, plan: &mut Plan) {
    let holder = stage.origin.holder(HolderKind::Stage, Needs::Task(stage.demand.clone()), plan);
    let task = plan.ask(holder);
    plan.wait_for_all(vec![task], at);
}
