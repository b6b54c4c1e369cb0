//! A plan and the nodes as numbers, shared by all the runs of a replay.

use crate::ray::job::plan::{Needs, Plan, Role, Scope, Step, WorkId};
use crate::ray::model::bundle::Bundle;
use crate::ray::model::nodes::{HEAD, NodeGroup};
use crate::ray::placement::builder::{Gap, ModelBuilder};
use crate::ray::placement::model::{Model, Shape};
use crate::ray::placement::scenario::lay_out;

/// So many nodes of an entry are laid out, if it has them, however little the job asks for.
const FEWEST_LIKE_NODES: usize = 32;

/// How the steps that the job may not take are treated.
#[derive(Clone, Copy, PartialEq)]
pub enum Bound {
    /// It asks for as little and gives back as much as it may, and nodes have all that they may.
    Least,
    /// It asks for as much and gives back as little as it may, and nodes have all that they may.
    Most,
    /// As `Most`, and nodes lack all that they do not tell.
    Worst,
}

/// A holder's needs, as indexes into the model.
#[derive(Clone, Copy)]
pub enum Modelled {
    Call(CallShapes),
    Group(usize),
}

#[derive(Clone, Copy)]
pub struct CallShapes {
    pub held: usize,
    /// What an empty node must have.
    pub to_start: usize,
    /// The two parts of `held`, since a task lends its CPU while it waits.
    pub cpu: usize,
    pub rest: usize,
    pub spread: bool,
}

pub struct Setting<'a> {
    pub plan: &'a Plan,
    pub nodes: &'a [NodeGroup],
    pub bound: Bound,
    /// Whether what is in use on the nodes stays so.
    pub occupied: bool,
    pub model: Model,
    /// The first thing that the job depends on and that the nodes do not tell.
    pub gap: Option<Gap>,
    /// How many nodes of each entry are laid out.
    pub counts: Vec<usize>,
    /// The laid-out nodes that run at the start.
    pub running: Vec<usize>,
    pub driver_node: Option<usize>,
    /// By entry.
    pub has_gpus: Vec<bool>,
    pub holders: Vec<Modelled>,
    /// For each piece of work, whether it is submitted under this bound.
    pub included: Vec<bool>,
    /// For each actor its calls, and for each group what runs in it.
    pub guests: Vec<Vec<WorkId>>,
}

impl<'a> Setting<'a> {
    /// `None` if there are too many nodes and resources to lay out.
    pub fn new(plan: &'a Plan, nodes: &'a [NodeGroup], bound: Bound) -> Option<Self> {
        let mut builder = ModelBuilder::new();
        let holders: Vec<Modelled> = plan.holders.iter().map(|holder| model(&holder.needs, &mut builder)).collect();
        let lasting = (0..plan.work.len()).filter(|&work| plan.is_lasting(work)).filter_map(|work| plan.needs(work));
        let pieces = lasting.map(|needs| needs.pieces().len());
        let most = most_like_nodes(plan);
        let counts = lay_out(nodes, pieces.fold(0, usize::saturating_add), &builder)?;
        let counts: Vec<usize> = counts.into_iter().map(|count| count.min(most)).collect();
        let gap = builder.set_nodes(nodes, bound != Bound::Worst);

        let (mut running, mut driver_node, mut first, head) = (vec![], None, 0, head_entry(nodes));
        for (entry, (node, &count)) in nodes.iter().zip(&counts).enumerate() {
            running.extend(first..first + node.min_count.min(count));
            if Some(entry) == head && count > 0 {
                driver_node = Some(first);
            }
            first += count;
        }

        let (mut included, mut guests) = (Vec::new(), vec![vec![]; plan.work.len()]);
        for (id, work) in plan.work.iter().enumerate() {
            let ends = if let Role::Epilogue(actor) = work.role { Some(actor) } else { None };
            let mut owners = work.host().into_iter().chain(ends).chain([work.submitter]);
            let is_included =
                (bound != Bound::Least || work.doubt.is_none()) && owners.all(|owner| owner >= id || included[owner]);
            included.push(is_included);
            if let Some(host) = work.host().filter(|_| is_included) {
                guests[host].push(id);
            }
        }
        let model = builder.model;
        Some(Self {
            plan,
            nodes,
            bound,
            occupied: true,
            model,
            gap,
            counts,
            running,
            driver_node,
            has_gpus: nodes.iter().map(|node| node.resources.amount("GPU") > 0).collect(),
            holders,
            included,
            guests,
        })
    }

    /// Whether a step that asks or waits is taken.
    pub fn takes(&self, step: &Step) -> bool {
        self.bound != Bound::Least || step.doubt.is_none()
    }

    /// Whether a step that gives this work back is taken.
    pub fn gives_back(&self, step: &Step, work: WorkId) -> bool {
        self.bound == Bound::Least || self.plan.follows_from(step.doubt, self.plan.work[work].doubt)
    }

    /// The entry that a laid-out node is of.
    pub fn entry_of(&self, node: usize) -> Option<usize> {
        let mut end = 0;
        self.counts.iter().position(|count| {
            end += count;
            node < end
        })
    }

    pub fn asks_for_gpus(&self, shape: &Shape) -> bool {
        self.model.columns.get_index_of("GPU").is_some_and(|gpu| shape.ask(gpu) > 0)
    }

    /// The shape of all that one of a holder takes from the nodes.
    pub fn shape(&self, holder: usize) -> usize {
        match self.holders[holder] {
            Modelled::Call(shapes) => shapes.held,
            Modelled::Group(group) => self.model.groups[group].sum,
        }
    }
}

/// More like nodes than this change no run, since over half of these stay empty and Ray picks among the emptiest.
fn most_like_nodes(plan: &Plan) -> usize {
    let reach = |work: WorkId| match plan.work[work].role {
        // A node's number counts all that come before it.
        Role::Asks(_, Scope::Node(_)) => usize::MAX,
        _ => plan.needs(work).map_or(0, |needs| needs.pieces().len()),
    };
    (0..plan.work.len()).map(reach).fold(1, usize::saturating_add).saturating_mul(2).max(FEWEST_LIKE_NODES)
}

/// The entry of the node that the driver runs on: the head, or if none is marked as such, the first that runs.
pub fn head_entry(nodes: &[NodeGroup]) -> Option<usize> {
    let is_head = |node: &NodeGroup| node.resources.get(HEAD).is_some();
    nodes.iter().position(is_head).or_else(|| nodes.iter().position(|node| node.min_count > 0))
}

fn model<'a>(needs: &'a Needs, builder: &mut ModelBuilder<'a>) -> Modelled {
    match needs {
        Needs::Group(group) => Modelled::Group(builder.add_group(group)),
        Needs::Task(demand) | Needs::Actor(demand) => {
            let (cpu, rest): (Vec<_>, Vec<_>) = demand.resources.iter().partition(|&(name, _)| name == "CPU");
            let mut shape = |bundle: &Bundle| builder.add_shape(bundle, Some(&demand.selector));
            Modelled::Call(CallShapes {
                held: shape(&demand.resources),
                to_start: shape(&demand.to_start()),
                cpu: shape(&cpu.into_iter().collect()),
                rest: shape(&rest.into_iter().collect()),
                spread: demand.spread,
            })
        }
    }
}
