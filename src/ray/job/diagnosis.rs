//! Why a run is stuck: what waits, for what, and what holds that.

use super::plan::{HolderId, Needs, Plan, Role, Scope, WorkId, sum};
use super::replay::Snapshot;
use crate::ray::model::bundle::Bundle;
use crate::ray::model::group::PlacementGroupCreationOptions as Group;
use crate::ray::model::nodes::{IMPLICIT, NodeGroup};
use crate::ray::model::quantity::{Amount, amount, is_marker, quantity};
use crate::ray::model::strategy::Strategy;
use crate::ray::placement::order::Priority;
use crate::ray::placement::rules::{CLUSTER_TOO_SMALL, PLACEMENT_MISSED};
use crate::ray::placement::{Case, Scenario};
use crate::report::{Problem, Severity};
use indexmap::IndexMap;

/// How many of the holders that wait are tried alone on the nodes.
const MOST_TRIED_ALONE: usize = 4;

pub enum Reason {
    /// The first that waits has no place even on empty nodes, as this problem of `placement` says.
    Misfit(Box<Problem>),
    /// The job needs more of a resource at once than the cluster has, or than some bundles of a group have.
    Short { resource: String, needed: f64, there: f64, group: Option<HolderId> },
    /// `max_replicas_per_node` leaves no node for a replica.
    ReplicasPerNode { most: f64 },
    /// It is tied to a node that has no room.
    OneNode,
    /// There is enough in all, but not in one place.
    Scattered { group: Option<HolderId> },
}

pub struct Diagnosis {
    pub reason: Reason,
    /// How many of each holder have no room. The reason is about the first.
    pub waiting: IndexMap<HolderId, usize>,
    /// How many of each holder have what they lack.
    pub holding: IndexMap<HolderId, usize>,
}

impl Needs {
    /// A call is placed as a group of one bundle would be.
    fn as_group(&self) -> Group {
        match self {
            Self::Task(demand) | Self::Actor(demand) => {
                Group::new([demand.to_start()], Strategy::Pack).with_bundle_label_selector([demand.selector.clone()])
            }
            Self::Group(group) => group.clone(),
        }
    }
}

fn count_by_holder(plan: &Plan, work: impl Iterator<Item = WorkId>) -> IndexMap<HolderId, usize> {
    let mut counts = IndexMap::new();
    for holder in work.filter_map(|work| plan.work[work].holder()) {
        *counts.entry(holder).or_default() += 1;
    }
    counts
}

impl Diagnosis {
    /// `None` if nothing that the job waits for is pending.
    pub fn of(plan: &Plan, run: &Snapshot, nodes: &[NodeGroup]) -> Option<Self> {
        let awaited = count_by_holder(plan, run.awaited.iter().copied());
        let outside_groups =
            count_by_holder(plan, run.awaited.iter().copied().filter(|&work| plan.work[work].host().is_none()));
        let misfit = outside_groups
            .keys()
            .take(MOST_TRIED_ALONE)
            .find_map(|&holder| Some((holder, misfit(plan, holder, nodes)?)));
        let Role::Asks(first, scope) = &plan.work[*run.awaited.first()?].role else { return None };
        if let Some((holder, problem)) = misfit {
            let waiting = count_by_holder(
                plan,
                run.pending.iter().copied().filter(|&work| plan.work[work].holder() == Some(holder)),
            );
            return Some(Self { reason: Reason::Misfit(Box::new(problem)), waiting, holding: IndexMap::new() });
        }

        let competes = |&work: &WorkId| matches!(&plan.work[work].role, Role::Asks(_, other) if scope.overlaps(other));
        let mut waiting = count_by_holder(plan, run.pending.iter().copied().filter(competes));
        waiting.retain(|holder, _| awaited.contains_key(holder));
        waiting.move_index(waiting.get_index_of(first)?, 0);
        let placed: Vec<_> = run.placed.iter().filter(|placed| competes(&placed.work)).collect();
        let totals: Vec<Bundle> = plan.holders.iter().map(|holder| holder.needs.total()).collect();
        let keeps = |lends_cpu: bool, resource: &str| !(lends_cpu && resource == "CPU");
        let holding = |resources: &[&str]| {
            let holds = |work: WorkId, lends_cpu: bool| {
                let total = plan.work[work].holder().map(|holder| &totals[holder]);
                resources
                    .iter()
                    .any(|&name| keeps(lends_cpu, name) && total.is_some_and(|total| total.amount(name) > 0))
            };
            count_by_holder(
                plan,
                placed.iter().filter(|placed| holds(placed.work, placed.lends_cpu)).map(|placed| placed.work),
            )
        };

        let group = if let Scope::Bundles { group, .. } = scope { plan.work[*group].holder() } else { None };
        let mut asked: Vec<&str> = totals[*first].iter().map(|(name, _)| name).collect();
        asked.sort_by_key(|name| (is_marker(name), Priority::of(name)));
        for &resource in asked.iter().filter(|_| !matches!(scope, Scope::Node(_) | Scope::Submitter)) {
            let holding = holding(&[resource]);
            let at_once = |(&holder, &count): (&HolderId, &usize)| {
                (&totals[holder], if plan.holder(holder).kind.takes_turns() { 1 } else { count })
            };
            let held = holding.iter().map(|(&holder, &count)| (&totals[holder], count));
            let lasting =
                waiting.iter().filter(|&(holder, _)| holder == first || !plan.holder(*holder).kind.takes_turns());
            let needed = sum(held.chain(lasting.map(at_once))).amount(resource);
            let Some(there) = supply(plan, scope, resource, nodes).filter(|&there| there < needed) else { continue };
            waiting.retain(|&holder, _| totals[holder].amount(resource) > 0);
            let reason = if resource.starts_with(IMPLICIT) {
                Reason::ReplicasPerNode { most: replicas_per_node(&totals[*first]).unwrap_or(1.0) }
            } else {
                Reason::Short { resource: resource.to_owned(), needed: quantity(needed), there: quantity(there), group }
            };
            return Some(Self { reason, waiting, holding });
        }
        let reason = match (scope, replicas_per_node(&totals[*first])) {
            (Scope::Node(_) | Scope::Submitter, _) => Reason::OneNode,
            (_, Some(most)) => Reason::ReplicasPerNode { most },
            _ => Reason::Scattered { group },
        };
        Some(Self { reason, waiting, holding: holding(&asked) })
    }

    /// Whether it holds however the cluster's totals are divided among nodes.
    pub fn follows_from_totals(&self) -> bool {
        matches!(self.reason, Reason::Misfit(_) | Reason::Short { .. } | Reason::Scattered { group: Some(_) })
    }

    /// The holder that the reason is about.
    pub fn first(&self) -> HolderId {
        self.waiting.keys().next().copied().unwrap_or_default()
    }
}

/// How much there is of a resource within a scope, if that is known.
fn supply(plan: &Plan, scope: &Scope, resource: &str, nodes: &[NodeGroup]) -> Option<Amount> {
    if let Scope::Bundles { group, bundles } = scope {
        let Needs::Group(group) = plan.needs(*group)? else { return None };
        return Some(sum(group.bundles.get(bundles.clone())?.iter().map(|bundle| (bundle, 1))).amount(resource));
    }
    let of_entry =
        |node: &NodeGroup| Some(node.total(resource)?.saturating_mul(node.count.try_into().unwrap_or(Amount::MAX)));
    nodes
        .iter()
        .filter(|node| node.count > 0)
        .try_fold(0, |sum: Amount, node| Some(sum.saturating_add(of_entry(node)?)))
}

fn replicas_per_node(resources: &Bundle) -> Option<f64> {
    resources.iter().find(|(name, _)| name.starts_with(IMPLICIT)).map(|(_, share)| (1.0 / share).round())
}

/// What keeps one of a holder off the empty nodes, unless it is only that their total is too small.
fn misfit(plan: &Plan, holder: HolderId, nodes: &[NodeGroup]) -> Option<Problem> {
    let needs = &plan.holder(holder).needs;
    let noun = match needs {
        Needs::Task(_) => Some("task"),
        Needs::Actor(_) => Some("actor"),
        Needs::Group(_) => None,
    };
    let mut group = needs.as_group();
    for bundle in &mut group.bundles {
        *bundle = bundle.iter().filter(|(name, _)| !name.starts_with(IMPLICIT)).collect();
    }
    let case = Case::new(&Scenario::of(&group, nodes));
    let mut errors = case.problems(noun).into_iter().map(|explained| explained.problem);
    let problem = errors.find(|problem| problem.severity == Severity::Error)?;
    let exceeds_total = || {
        let total = needs.total();
        total
            .iter()
            .any(|(name, asked)| supply(plan, &Scope::Cluster, name, nodes).is_some_and(|there| there < amount(asked)))
    };
    let is_only_short = [CLUSTER_TOO_SMALL.id, PLACEMENT_MISSED.id].contains(&problem.rule) && exceeds_total();
    (!is_only_short).then_some(problem)
}
