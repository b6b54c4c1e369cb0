//! Reads a call, with the rules for its options other than quantities.

use super::bundle_check::Reader;
use super::call::CallOutcome;
use super::call_fit::Call;
use super::call_quantities::Sources;
use super::context::{Api, CallContext, Target, not_an_option, python};
use super::formats;
use super::{CallOptions, Labels, NodeGroup};
use crate::check::{Checked, Checker, Format, Record, Shape, present};
use crate::report::{Effect, Example, Fix, Rule};
use crate::syntax::{Emit, Node, ReadText, Tag};

const CALL: Shape<18> = Shape {
    noun: "a call",
    names: [
        "name",
        "resources",
        "group",
        "bundleIndex",
        "concurrencyGroupName",
        "labelSelector",
        "customResources",
        "acceleratorType",
        "schedulingStrategy",
        "getIfExists",
        "maxCalls",
        "maxRetries",
        "numReturns",
        "lifetime",
        "maxRestarts",
        "maxTaskRetries",
        "maxPendingCalls",
        "maxConcurrency",
    ],
};

pub(super) const CALL_OPTION: Rule = Rule {
    id: "ray/call-option",
    summary: "An option of a task or an actor has a value that Ray refuses or ignores.",
    explanation: "Counts have a least value, of which -1 means no limit. A Python actor's name may not be empty, and \
        `get_if_exists` needs one. A concurrency group applies only to a method of an actor that declares it.",
    upstream: "Ray 2.61, ActorCreationOptions.java and ray_option_utils.py",
    bad: python("call-options", r#"{"maxRetries": -2}"#),
    good: Example::of("call-options", r#"{"name": "train"}"#),
};

/// Which API and sort of call an option is limited to.
fn limits(option: &str) -> (Option<Api>, Option<Target>) {
    match option {
        "labelSelector" | "customResources" | "acceleratorType" | "schedulingStrategy" => (Some(Api::Python), None),
        "maxCalls" | "maxRetries" | "numReturns" => (Some(Api::Python), Some(Target::Task)),
        "getIfExists" => (Some(Api::Python), Some(Target::Actor)),
        "lifetime" | "maxRestarts" | "maxTaskRetries" | "maxPendingCalls" | "maxConcurrency" => {
            (None, Some(Target::Actor))
        }
        _ => (None, None),
    }
}

impl Reader<'_> {
    /// Tells whether the option exists for this API and sort of call.
    fn allows(&mut self, option: Node, target: Target, cx: &mut Checker) -> bool {
        let problem = match limits(option.key()) {
            _ if cx.is_form(option) && option.is(Tag::Map) && option.is_empty() => return false,
            (Some(api), _) if api != self.api => {
                not_an_option(option, "Ray's Java API", "Remove it, or check with api: \"python\".")
            }
            (_, Some(Target::Task)) if target == Target::Actor => not_an_option(option, "an actor", "It is for tasks."),
            (_, Some(Target::Actor)) if target == Target::Task => not_an_option(option, "a task", "It is for actors."),
            _ => return true,
        };
        cx.report_key(option, problem);
        false
    }

    /// An option that has no bearing on where the call runs.
    fn other_option(&self, option: Node, named: bool, cx: &mut Checker) {
        match option.key() {
            "schedulingStrategy" => _ = cx.choice(option, &["DEFAULT", "SPREAD"]),
            "lifetime" => _ = cx.choice(option, &["detached", "non_detached"]),
            "numReturns" if option.is(Tag::String) => _ = cx.choice(option, &["streaming", "dynamic"]),
            "getIfExists" => {
                if cx.boolean(option) == Some(true) && !named {
                    let message = "get_if_exists looks an actor up by name, and this one has none.";
                    cx.report(option, CALL_OPTION.problem(Effect::Rejects, message, "Give the actor a name."));
                }
            }
            _ => self.count(option, cx),
        }
    }

    fn count(&self, option: Node, cx: &mut Checker) {
        let (least, unlimited) = match (option.key(), self.api) {
            ("maxConcurrency", Api::Java) => (1, false),
            ("maxPendingCalls", Api::Java) => (1, true),
            ("maxConcurrency" | "maxCalls" | "numReturns", _) => (0, false),
            _ => (0, true),
        };
        if let Some(count) = cx.int(option).filter(|&count| count < least && !(unlimited && count == -1)) {
            let help = format!("Give {least} or more{}.", if unlimited { ", or -1 for no limit" } else { "" });
            let problem = CALL_OPTION.problem(Effect::Rejects, format!("Ray refuses {count} here."), help);
            cx.report(option, problem.fix(option.remove().offered("Remove it")));
        }
    }

    fn concurrency_group(&self, node: Node, target: Target, cx: &mut Checker) -> Option<String> {
        if node.is(Tag::Null) {
            if self.api == Api::Java {
                let problem =
                    CALL_OPTION.problem(Effect::Crashes, "A null concurrency group aborts the JVM.", "Leave it out.");
                cx.report(node, problem.fix(node.remove().safe("Remove it")));
            }
            return Some(String::new());
        }
        let name = cx.string(node)?;
        let (effect, message) = match (self.api, target) {
            _ if name.is_empty() => return Some(String::new()),
            (Api::Python, Target::Task) => {
                (Effect::Rejects, "Python takes a concurrency group only on an actor's method.")
            }
            (Api::Java, Target::Task) => {
                (Effect::Changes, "Ray ignores a concurrency group, except on an actor's method.")
            }
            (_, Target::Actor) => {
                (Effect::Unknown, "If the actor does not declare this concurrency group, the call kills it.")
            }
        };
        let problem =
            CALL_OPTION.problem(effect, message, "Name only a group that the actor declares, on a call of its method.");
        cx.report(node, problem.fix(node.remove().offered("Remove it")));
        Some(name.to_owned())
    }

    fn call<'n>(&mut self, node: Node<'n>, target: Target, cx: &mut Checker) -> Option<Call<'n>> {
        let fields = cx.fields(node, &CALL)?;
        let concurrency_group = fields[4].map_or(Some(String::new()), |node| self.concurrency_group(node, target, cx));
        let fields = fields.map(|field| present(field).filter(|&field| self.allows(field, target, cx)));
        let [name, resources, group_node, index_node, _, selector, custom, accelerator, others @ ..] = fields;
        others.into_iter().flatten().for_each(|option| self.other_option(option, name.is_some(), cx));
        if let Some(name) =
            name.filter(|name| name.as_str() == Some("") && (self.api, target) == (Api::Python, Target::Actor))
        {
            let problem = CALL_OPTION.problem(
                Effect::Rejects,
                "A Python actor's name cannot be empty.",
                "Give one, or leave it out.",
            );
            cx.report(name, problem.fix(name.remove().safe("Remove the name")));
        }
        let name = name.and_then(|name| cx.string(name)).map(str::to_owned);
        let sources = Sources { resources, custom, accelerator };
        let resources = self.call_resources(sources, target, cx);
        let label_selector = selector.map_or(Some(Labels::new()), |selector| self.selector(selector, cx));
        let bundle_index = index_node.map_or(Some(-1), |index| cx.int(index));
        let refused = std::mem::take(&mut self.refused);
        let group = group_node.map(|group| self.group(group, cx).group);
        let ((resources, hung), group) = (resources?, group.map_or(Some(None), |group| group.map(Some))?);
        let (bundle_index, concurrency_group_name, label_selector) =
            (bundle_index?, concurrency_group?, label_selector?);
        let options = CallOptions { name, resources, group, bundle_index, concurrency_group_name, label_selector };
        Some(Call { options, target, node, sources, group_node, settled: refused || hung })
    }
}

fn check(node: Node, nodes: Option<&[NodeGroup]>, cx: &mut Checker) -> Checked<CallOptions> {
    let (mut reader, target) = (Reader { nodes, ..Reader::new(cx) }, Target::of(cx));
    let Some(call) = reader.call(node, target, cx) else { return None.into() };
    let outcome = call.check_fit(&reader, cx);
    Checked { value: Some(call.options), outcome: Some(outcome) }
}

impl Record for CallOptions {
    const KIND: &'static str = "call-options";
    const CONTEXT_KEYS: &'static [&'static str] = &["api", "target", "nodes"];
    const TELLTALE_KEYS: &'static [&'static str] =
        &["bundleIndex", "concurrencyGroupName", "group", "labelSelector", "resources"];
    const READ_TEXT: ReadText = formats::read_call;
    const FORMATS: &'static [Format] = formats::print::FORMATS;
    type Context = CallContext;
    type Outcome = CallOutcome;

    fn check(node: Node, cx: &mut Checker) -> Checked<Self> {
        check(node, NodeGroup::given(cx).as_deref(), cx)
    }

    fn read(node: Node, cx: &mut Checker) -> Option<Self> {
        Reader::lenient().call(node, Target::of(cx), cx).map(|call| call.options)
    }

    fn check_list(list: Node, cx: &mut Checker) -> Vec<Option<Self>> {
        let nodes = NodeGroup::given(cx);
        list.children().map(|item| check(item, nodes.as_deref(), cx).value).collect()
    }

    /// The fixes for the call's group.
    fn suggest(node: Node, cx: &mut Checker) -> Vec<Fix> {
        node.get("group").map(|group| super::PlacementGroupCreationOptions::suggest(group, cx)).unwrap_or_default()
    }

    fn print(&self, format: Format) -> Option<String> {
        formats::print::call(&self.to_value(), format)
    }
}
