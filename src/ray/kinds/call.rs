//! The kind `call-options`: a task or an actor, in its group or on the nodes.

use super::group::suggest_around;
use super::pending;
use crate::check::{Checked, Checker, Format, Record};
use crate::ray::model::bundle::Bundle;
use crate::ray::model::call::{CallOptions, CallOutcome};
use crate::ray::model::context::{Api, CallContext};
use crate::ray::model::group::PlacementGroupCreationOptions as Group;
use crate::ray::model::nodes::NodeGroup;
use crate::ray::model::strategy::Strategy;
use crate::ray::placement::{
    About, CallInGroup, Case, Explanation, Frontiers, GroupOutcome, Scenario, Submission, devices_partly_used,
};
use crate::ray::placing::place;
use crate::ray::read::Pending;
use crate::ray::rules::{ReadCall, Reader};
use crate::ray::{print, read};
use crate::report::Fix;
use crate::tape::{Node, ReadText};

impl Record for CallOptions {
    const KIND: &'static str = "call-options";
    const CONTEXT_KEYS: &'static [&'static str] = &["api", "target", "nodes"];
    const TELLTALE_KEYS: &'static [&'static str] =
        &["bundleIndex", "concurrencyGroupName", "group", "labelSelector", "resources"];
    const READ_TEXT: ReadText = read::read_call;
    const FORMATS: &'static [Format] = print::FORMATS;
    type Context = CallContext;
    type Outcome = CallOutcome;

    fn check(node: Node, cx: &mut Checker) -> Checked<Self> {
        check(node, NodeGroup::given(cx).as_deref(), cx)
    }

    fn read(node: Node, cx: &mut Checker) -> Option<Self> {
        Reader::lenient().call(node, cx).map(|call| call.options)
    }

    fn check_list(list: Node, cx: &mut Checker) -> Vec<Option<Self>> {
        let nodes = NodeGroup::given(cx);
        list.children().map(|item| check(item, nodes.as_deref(), cx).value).collect()
    }

    /// The fixes for the call's group.
    fn suggest(node: Node, cx: &mut Checker) -> Vec<Fix> {
        let call = Reader::lenient().call(node, &mut cx.aside());
        let demand = call.as_ref().map(|call| call.demand(Api::of(cx)));
        let call = call.as_ref().zip(demand.as_ref()).and_then(|(call, demand)| in_group(call, demand));
        node.get("group").map(|group| suggest_around(group, call, cx)).unwrap_or_default()
    }

    fn print(&self, format: Format) -> Option<String> {
        print::call(self, format)
    }
}

fn check(node: Node, nodes: Option<&[NodeGroup]>, cx: &mut Checker) -> Checked<CallOptions> {
    let mut reader = Reader::new(Api::of(cx), nodes);
    let Some(call) = reader.call(node, cx) else { return None.into() };
    let demand = call.demand(reader.api);
    let (has_room, fitting) = (call.check_in_group(&reader, cx), call.fitting_bundles(&demand));
    let pending = Pending::of(node);
    match (&call.options.group, nodes) {
        (Some(group), Some(nodes)) if !reader.refused => {
            let outcome = place_group(&call, &demand, group, &reader.hung, nodes, cx);
            if outcome.assignment.is_some() && has_room {
                call.check_selector(group, &fitting, nodes, cx);
            }
        }
        (None, Some(nodes)) if !call.never_runs && pending != Some(Pending::InGroup) => {
            let has_room = place_alone(&call, &demand, nodes, cx);
            if has_room && pending == Some(Pending::OnNodes) && pending::replica_cap(&demand).is_none() {
                pending::report_room(node, cx);
            }
        }
        _ => {}
    }
    if let Some(pending) = pending {
        pending::report_cause(pending, &demand, node, cx);
    }
    let fits_bundles = call.options.group.is_some().then(|| fitting.into_iter().map(|index| index as u32).collect());
    Checked { value: Some(call.options), outcome: Some(CallOutcome { demand, fits_bundles }) }
}

/// The call as its group has to hold it, if the group does so now.
fn in_group<'a>(call: &ReadCall, demand: &'a Bundle) -> Option<CallInGroup<'a>> {
    let (bundle, fitting) = (usize::try_from(call.options.bundle_index).ok(), call.fitting_bundles(demand));
    bundle.map_or(!fitting.is_empty(), |index| fitting.contains(&index)).then_some(CallInGroup { demand, bundle })
}

fn place_group(
    call: &ReadCall,
    demand: &Bundle,
    group: &Group,
    hung: &[usize],
    nodes: &[NodeGroup],
    cx: &mut Checker,
) -> GroupOutcome {
    let submission = Submission {
        group,
        copies: 1,
        id: 0,
        node: call.node.get("group"),
        hung,
        actor: None,
        call: in_group(call, demand),
    };
    let mut outcome = GroupOutcome::default();
    place(Scenario { submissions: vec![submission], nodes }, &mut outcome, cx);
    outcome
}

/// Outside a group, a call is placed as a group of one bundle would be. Tells whether nothing keeps it waiting.
fn place_alone(call: &ReadCall, demand: &Bundle, nodes: &[NodeGroup], cx: &mut Checker) -> bool {
    let ReadCall { options, node, .. } = call;
    cx.judged_on_cluster();
    let selector = &options.label_selector;
    // One node is enough, and a script may have hundreds of calls for thousands of nodes.
    let mut with_room =
        nodes.iter().filter(|node| node.has_room_for(demand) && node.matches(selector) == Some(true)).peekable();
    if with_room.peek().is_some() {
        let is_sure = with_room.any(|node| node.with_devices_scattered().is_none_or(|node| node.has_room_for(demand)));
        if !is_sure {
            cx.report_field(*node, "resources", devices_partly_used());
        }
        return is_sure;
    }
    let frontier = cx.once(&[read::NODES.key], |_| Frontiers::default()).get(nodes, demand, selector);
    let group = Group::new([demand.clone()], Strategy::Pack).with_bundle_label_selector([selector.clone()]);
    let case = Case::without_room(&Scenario::of(&group, nodes), &frontier);
    let problems = case.problems(Some(options.target.noun()));
    let has_room = problems.is_empty();
    for Explanation { about, mut problem, .. } in problems {
        match about {
            About::Bundle(_, Some(name)) => {
                if options.resources.get(name).is_none() {
                    problem.help = "That CPU is Python's default. Set num_cpus=0 if the call needs none.".into();
                }
                call.report_resource(name, problem, cx);
            }
            About::Selector(_) => cx.report_field(*node, "labelSelector", problem),
            _ => cx.report_field(*node, "resources", problem),
        }
    }
    has_room
}
