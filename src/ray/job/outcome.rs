//! What a check of a job computes, in a form that can be drawn.

use super::account::reason;
use super::context::Given;
use super::diagnosis::{Diagnosis, Reason};
use super::plan::{Cause, HolderId, HolderKind, Location, Needs, Plan};
use super::replay::Snapshot;
use super::verdict::Verdict;
use crate::ray::model::bundle::Bundle;
use crate::ray::model::nodes::{IMPLICIT, NodeGroup};
use crate::ray::model::strategy::Strategy;
use crate::ray::placement::outcome::rows;
use crate::ray::placement::{Growth, Held, NodeUse};
use crate::report::{Range, Value, Words};
use crate::syntax::python::InputKind;
use indexmap::IndexMap;
use serde::Serialize;
use std::collections::BTreeMap;

/// What a job holds, and what becomes of it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct JobOutcome {
    /// The verdict in a few sentences. The first continues the name of the job's file.
    pub account: Vec<String>,
    /// All that it asks for, in program order.
    pub holders: Vec<JobHolder>,
    /// The most of each resource that it holds at once. Without nodes, that is with room for everything.
    pub peak: Bundle,
    /// Present if it hangs or waits, or may.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stuck: Option<Stuck>,
    pub inputs: Vec<JobInput>,
    pub uncounted: Vec<Uncounted>,
    /// Who holds what on which node, when the job is stuck or else when it holds most.
    /// The `group` of what a node holds is an index into `holders`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nodes: Option<Vec<NodeUse>>,
    /// The node groups that the autoscaler has enlarged by then.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub growth: Option<Vec<Growth>>,
    /// The paths that were looked for among the context's `files`, and not found.
    pub wanted_files: Vec<String>,
}

/// Where something is written.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Written {
    /// `"input"`, or `files.` and a path.
    pub source: Words,
    pub range: Range,
}

/// Like actors, tasks, groups, replicas or trials that one piece of the text asks for.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct JobHolder {
    pub name: String,
    pub kind: HolderKind,
    #[serde(flatten)]
    pub written: Written,
    /// What one of them holds. For a group, that is the sum of its bundles.
    pub shape: Bundle,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bundles: Option<Vec<Bundle>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub strategy: Option<Strategy>,
    /// How many were counted over the whole job.
    pub count: usize,
    /// The most that are placed at one time.
    pub at_once: usize,
    /// The holder in whose bundles they run, taking nothing more from the nodes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub within: Option<usize>,
}

/// What waits, for what, and what holds that.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Stuck {
    /// Where the job waits.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<Written>,
    /// What it waits for, which has no room.
    pub waiting: Vec<HolderCount>,
    pub held_by: Vec<HolderCount>,
    /// The resource of which there is too little in all, if there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resource: Option<String>,
    /// How much of it the job needs at once.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub needed: Option<f64>,
    /// How much of it the cluster has, or the bundles that the job may use.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub available: Option<f64>,
}

/// So many of one of the outcome's `holders`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct HolderCount {
    pub holder: usize,
    pub count: usize,
}

/// An argument, variable or constant that the verdict rests on.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct JobInput {
    /// The key in the context's `values` that overrides it.
    pub name: String,
    pub kind: InputKind,
    #[serde(flatten)]
    pub written: Written,
    /// Absent if it is missing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<Value>,
    /// True when the value is the program's own.
    pub is_default: bool,
}

/// Something that may ask Ray for more, and was not followed.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Uncounted {
    /// The code that was not followed, or the value that is missing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    pub reason: String,
    #[serde(flatten)]
    pub written: Written,
}

impl Written {
    fn new(location: &Location, given: &Given) -> Self {
        Self { source: given.source(location), range: given.range(location) }
    }
}

impl JobOutcome {
    pub(super) fn new(verdict: &Verdict, given: &Given, account: Vec<String>) -> Self {
        let (plan, run) = (&verdict.plan, verdict.run.as_ref());
        let picture =
            given.nodes.as_deref().filter(|_| !given.is_brief).zip(run).map(|(nodes, run)| draw(plan, run, nodes));
        let (nodes, growth) = picture.unzip();
        let uncounted = verdict.open_causes().into_iter().filter_map(|(cause, location)| {
            let name = match cause {
                Cause::Value(name) | Cause::Code(name) => Some(name.to_string()),
                Cause::Unmodelled(_) => None,
                Cause::Timing(..) => return None,
            };
            Some(Uncounted { name, reason: reason(cause), written: Written::new(location, given) })
        });
        Self {
            account,
            holders: holders(plan, run, given),
            peak: run.map(|run| visible(&run.peak)).unwrap_or_default(),
            stuck: verdict.diagnosis.as_ref().map(|diagnosis| Stuck::new(diagnosis, run, given)),
            inputs: inputs(verdict, given),
            uncounted: uncounted.collect(),
            nodes,
            growth: growth.filter(|growth| !growth.is_empty()),
            wanted_files: plan.wanted_files.iter().cloned().collect(),
        }
    }
}

/// Without the resource by which Serve limits the replicas on a node.
fn visible(bundle: &Bundle) -> Bundle {
    bundle.iter().filter(|(name, _)| !name.starts_with(IMPLICIT)).collect()
}

fn holders(plan: &Plan, run: Option<&Snapshot>, given: &Given) -> Vec<JobHolder> {
    let describe = |id: HolderId| {
        let holder = plan.holder(id);
        let group = if let Needs::Group(group) = &holder.needs { Some(group) } else { None };
        JobHolder {
            name: holder.name.to_string(),
            kind: holder.kind,
            written: Written::new(&holder.location, given),
            shape: visible(&holder.needs.total()),
            bundles: group.map(|group| group.bundles.clone()),
            strategy: group.map(|group| group.strategy),
            count: 0,
            at_once: run.map_or(0, |run| run.at_once[id]),
            within: None,
        }
    };
    let mut holders: Vec<JobHolder> = (0..plan.holders.len()).map(describe).collect();
    for work in &plan.work {
        if let Some(holder) = work.holder() {
            holders[holder].count += 1;
            holders[holder].within = work.host().and_then(|group| plan.work[group].holder());
        }
    }
    holders
}

fn inputs(verdict: &Verdict, given: &Given) -> Vec<JobInput> {
    let known = verdict.plan.inputs.iter().map(|(name, input)| JobInput {
        name: name.to_string(),
        kind: input.kind,
        written: Written::new(&input.location, given),
        value: input.value.clone(),
        is_default: input.is_default,
    });
    let missing = verdict.open_causes().into_iter().filter_map(|(cause, location)| match cause {
        Cause::Value(name) if !verdict.plan.inputs.contains_key(name) => {
            let written = Written::new(location, given);
            Some(JobInput {
                name: name.to_string(),
                kind: InputKind::Constant,
                written,
                value: None,
                is_default: false,
            })
        }
        _ => None,
    });
    known.chain(missing).collect()
}

impl Stuck {
    fn new(diagnosis: &Diagnosis, run: Option<&Snapshot>, given: &Given) -> Self {
        let counts = |counts: &IndexMap<HolderId, usize>| {
            counts.iter().map(|(&holder, &count)| HolderCount { holder, count }).collect()
        };
        let (resource, needed, available) = match diagnosis.reason {
            Reason::Short { ref resource, needed, there, .. } => (Some(resource.clone()), Some(needed), Some(there)),
            _ => (None, None, None),
        };
        let at = run.and_then(|run| run.wait.as_ref()).map(|wait| Written::new(wait, given));
        Self {
            at,
            waiting: counts(&diagnosis.waiting),
            held_by: counts(&diagnosis.holding),
            resource,
            needed,
            available,
        }
    }
}

fn draw(plan: &Plan, run: &Snapshot, nodes: &[NodeGroup]) -> (Vec<NodeUse>, Vec<Growth>) {
    // An autoscaler starts only the nodes that get something, so the others are left out and those close ranks.
    let entries = nodes.iter().zip(&run.counts).enumerate();
    let laid_out: Vec<(usize, bool)> = entries
        .flat_map(|(entry, (node, &count))| (0..count).map(move |position| (entry, position < node.min_count)))
        .collect();
    let mut is_shown: Vec<bool> = laid_out.iter().map(|&(_, runs_at_start)| runs_at_start).collect();
    let mut copies: BTreeMap<(usize, HolderId, usize), u32> = BTreeMap::new();
    for placed in run.placed.iter().filter(|placed| plan.work[placed.work].host().is_none()) {
        for (holder, (bundle, &node)) in
            std::iter::repeat(plan.work[placed.work].holder()).flatten().zip(placed.nodes.iter().enumerate())
        {
            *copies.entry((node, holder, bundle)).or_default() += 1;
            is_shown[node] = true;
        }
    }
    let (mut counts, mut positions, mut shown) = (vec![0; nodes.len()], vec![], 0);
    for (&(entry, _), &is_shown) in laid_out.iter().zip(&is_shown) {
        positions.push(shown);
        counts[entry] += usize::from(is_shown);
        shown += usize::from(is_shown);
    }
    let mut holdings: BTreeMap<usize, Vec<(Held, &Bundle)>> = BTreeMap::new();
    for ((node, holder, bundle), count) in copies {
        let each = &plan.holder(holder).needs.pieces()[bundle];
        holdings
            .entry(positions[node])
            .or_default()
            .push((Held { group: holder as u32, bundle: bundle as u32, count }, each));
    }
    (rows(nodes, &counts, holdings), Growth::between(nodes, &counts))
}
