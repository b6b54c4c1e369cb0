//! Reads a call, with the rules for its options other than quantities.

use super::Reader;
use super::api::{not_an_option, not_in_java, python};
use super::call_quantities::read_accelerator;
use crate::check::{Checker, Shape, present};
use crate::ray::model::call::{CallOptions, NumReturns, Target};
use crate::ray::model::context::Api;
use crate::ray::model::keywords;
use crate::report::{Effect, Example, Rule, Words};
use crate::tape::{Node, Tag};

/// In the order in which they are read. The group comes last, so that `Reader::refused` is then about it alone.
const CALL: Shape<20> = Shape {
    noun: "a call",
    names: [
        "name",
        "resources",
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
        "target",
        "otherOptions",
        "group",
    ],
};

/// Java has none of the options of tasks, and none of those that Python adds to say where a call runs.
fn is_python_only(name: &str) -> bool {
    keywords::OF_TASKS.contains(&name)
        || matches!(
            name,
            "labelSelector" | "customResources" | "acceleratorType" | "schedulingStrategy" | "getIfExists"
        )
}

pub const CALL_OPTION: Rule = Rule {
    id: "ray/call-option",
    summary: "An option of a task or an actor has a value that Ray refuses or ignores.",
    explanation: "Counts have a least value, of which -1 means no limit. A Python actor's name may not be empty, and \
        `get_if_exists` needs one. A concurrency group applies only to a method of an actor that declares it.",
    upstream: "Ray 2.61, ActorCreationOptions.java and ray_option_utils.py",
    bad: python("call-options", r#"{"maxRetries": -2}"#),
    good: Example::of("call-options", r#"{"name": "train"}"#),
};

/// A call that has been read, with the place where it is written.
pub struct ReadCall<'n> {
    pub options: CallOptions,
    pub node: Node<'n>,
    /// Whether a problem with its own quantities already says that it never runs.
    pub never_runs: bool,
}

impl Reader<'_> {
    pub fn call<'n>(&mut self, node: Node<'n>, cx: &mut Checker) -> Option<ReadCall<'n>> {
        let target = cx.context("target").or(present(node.get("target")).filter(|&target| !cx.is_blank(target)));
        let target = target
            .and_then(|target| cx.one_of(target, &[("task", Target::Task), ("actor", Target::Actor)]))
            .unwrap_or_default();
        let mut call = ReadCall { options: CallOptions::default().with_target(target), node, never_runs: false };
        let mut readable = true;
        for (name, field) in CALL.names.into_iter().zip(cx.fields(node, &CALL)?) {
            // Java tells a null concurrency group from none.
            let field = if name == "concurrencyGroupName" { field } else { present(field) };
            if let Some(field) = field.filter(|&field| self.allows(name, field, target, cx)) {
                readable &= self.option(name, field, &mut call, cx).is_some();
            }
        }
        call.never_runs |= self.refused && call.options.group.is_none();
        readable.then_some(call)
    }

    /// Tells whether the option exists for this API and sort of call.
    fn allows(&self, name: &str, option: Node, target: Target, cx: &mut Checker) -> bool {
        let problem = match target {
            _ if cx.is_form(option) && option.is(Tag::Map) && option.is_empty() => return false,
            _ if self.api == Api::Java && is_python_only(name) => not_in_java(option),
            Target::Actor if keywords::OF_TASKS.contains(&name) => {
                not_an_option(option, "an actor", "It is for tasks.")
            }
            Target::Task if keywords::OF_ACTORS.contains(&name) => not_an_option(option, "a task", "It is for actors."),
            _ => return true,
        };
        cx.report_key(option, problem);
        false
    }

    /// Reads one option into the call. It gives `None` if the option bears on placement and cannot be read.
    fn option(&mut self, name: &str, node: Node, call: &mut ReadCall, cx: &mut Checker) -> Option<()> {
        let (target, options) = (call.options.target, &mut call.options);
        let java_needs_one = i32::from(self.api == Api::Java);
        match name {
            "name" => options.name = self.call_name(node, target, cx).map(str::to_owned),
            "resources" | "customResources" => {
                call.never_runs |= self.call_resources(node, target, &mut options.resources, cx)?;
            }
            "bundleIndex" => options.bundle_index = cx.int(node)?,
            "concurrencyGroupName" => options.concurrency_group_name = self.concurrency_group(node, target, cx)?.into(),
            "labelSelector" => options.label_selector = self.selector(node, cx)?,
            "acceleratorType" => read_accelerator(node, &mut options.resources, cx)?,
            "schedulingStrategy" => options.scheduling_strategy = one_of(node, ["DEFAULT", "SPREAD"], cx),
            "getIfExists" => options.get_if_exists = get_if_exists(node, call.node, cx),
            "maxCalls" => options.max_calls = count(node, 0, cx),
            "maxRetries" => options.max_retries = limit(node, 0, cx),
            "numReturns" => options.num_returns = num_returns(node, cx),
            "lifetime" => options.lifetime = one_of(node, ["detached", "non_detached"], cx),
            "maxRestarts" => options.max_restarts = limit(node, 0, cx),
            "maxTaskRetries" => options.max_task_retries = limit(node, 0, cx),
            "maxPendingCalls" => options.max_pending_calls = limit(node, java_needs_one, cx),
            "maxConcurrency" => options.max_concurrency = count(node, java_needs_one, cx),
            "otherOptions" => {
                options.other_options.extend(cx.list(node)?.filter_map(|key| cx.string(key)).map(str::to_owned))
            }
            "group" => {
                call.never_runs |= std::mem::take(&mut self.refused);
                options.group = Some(self.group(node, cx).into_whole()?);
            }
            _ => {}
        }
        if node.is(Tag::Unknown) {
            options.other_options.extend(keywords::CALL.keyword_of(name).map(str::to_owned));
        }
        Some(())
    }

    fn call_name<'n>(&self, node: Node<'n>, target: Target, cx: &mut Checker) -> Option<&'n str> {
        let name = cx.string(node)?;
        if name.is_empty() && (self.api, target) == (Api::Python, Target::Actor) {
            let message = "A Python actor's name cannot be empty.";
            report_option(node, Effect::Rejects, message, "Give one, or leave it out.", cx);
        }
        Some(name)
    }

    fn concurrency_group<'n>(&self, node: Node<'n>, target: Target, cx: &mut Checker) -> Option<&'n str> {
        let name = if node.is(Tag::Null) { "" } else { cx.string(node)? };
        let (effect, message) = match (self.api, target) {
            (Api::Java, _) if node.is(Tag::Null) => (Effect::Crashes, "A null concurrency group aborts the JVM."),
            _ if name.is_empty() => return Some(name),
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
        report_option(node, effect, message, "Name only a group that the actor declares, on a call of its method.", cx);
        Some(name)
    }
}

fn one_of(option: Node, names: [&str; 2], cx: &mut Checker) -> Option<String> {
    cx.one_of(option, &names.map(|name| (name, name))).map(str::to_owned)
}

fn get_if_exists(option: Node, call: Node, cx: &mut Checker) -> Option<bool> {
    let looks_up = cx.boolean(option)?;
    if looks_up && present(call.get("name")).is_none() {
        let message = "get_if_exists looks an actor up by name, and this one has none.";
        report_option(option, Effect::Rejects, message, "Give the actor a name.", cx);
    }
    Some(looks_up)
}

fn num_returns(option: Node, cx: &mut Checker) -> Option<NumReturns> {
    if option.is(Tag::String) {
        one_of(option, ["streaming", "dynamic"], cx).map(NumReturns::Generator)
    } else {
        count(option, 0, cx).map(NumReturns::Count)
    }
}

fn count(option: Node, least: i32, cx: &mut Checker) -> Option<i32> {
    let count = cx.int(option)?;
    if count < least {
        let help = format!("Give {least} or more.");
        report_option(option, Effect::Rejects, format!("Ray refuses {count} here."), help, cx);
    }
    Some(count)
}

/// A count for which -1 stands for no limit.
fn limit(option: Node, least: i32, cx: &mut Checker) -> Option<i32> {
    let count = cx.int(option)?;
    if count < least && count != -1 {
        let help = format!("Give {least} or more, or -1 for no limit.");
        report_option(option, Effect::Rejects, format!("Ray refuses {count} here."), help, cx);
    }
    Some(count)
}

/// Reports a problem with an option that removing it cures.
fn report_option(option: Node, effect: Effect, message: impl Into<Words>, help: impl Into<Words>, cx: &mut Checker) {
    cx.report(option, CALL_OPTION.problem(effect, message, help).fix(option.remove().offered("Remove it")));
}
