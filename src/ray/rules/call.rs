//! Reads a call, with the rules for its options other than quantities.

use super::bundle::Reader;
use super::call_fit::Call;
use super::call_quantities::read_accelerator;
use crate::check::{Checked, Checker, Format, Record, Shape, present};
use crate::ray::model::call::CallOutcome;
use crate::ray::model::context::{Api, CallContext, Target, not_an_option, python};
use crate::ray::read;
use crate::ray::{CallOptions, NodeGroup};
use crate::report::{Effect, Example, Fix, Rule};
use crate::tape::{Emit, Node, ReadText, Tag};

/// What an option says, and so how it is read.
#[derive(Clone, Copy)]
enum Role {
    Name,
    Resources,
    Index,
    Concurrency,
    Selector,
    Accelerator,
    Choice(&'static [&'static str; 2]),
    Lookup,
    Returns,
    /// The least that Java takes, and whether -1 stands for no limit. Python's least is 0.
    Count(u8, bool),
    Group,
}

/// Each option, whether only Python has it, and the sort of call that it is limited to.
const OPTIONS: [(&str, bool, Option<Target>, Role); 18] = [
    ("name", false, None, Role::Name),
    ("resources", false, None, Role::Resources),
    ("bundleIndex", false, None, Role::Index),
    ("concurrencyGroupName", false, None, Role::Concurrency),
    ("labelSelector", true, None, Role::Selector),
    ("customResources", true, None, Role::Resources),
    ("acceleratorType", true, None, Role::Accelerator),
    ("schedulingStrategy", true, None, Role::Choice(&["DEFAULT", "SPREAD"])),
    ("getIfExists", true, Some(Target::Actor), Role::Lookup),
    ("maxCalls", true, Some(Target::Task), Role::Count(0, false)),
    ("maxRetries", true, Some(Target::Task), Role::Count(0, true)),
    ("numReturns", true, Some(Target::Task), Role::Returns),
    ("lifetime", false, Some(Target::Actor), Role::Choice(&["detached", "non_detached"])),
    ("maxRestarts", false, Some(Target::Actor), Role::Count(0, true)),
    ("maxTaskRetries", false, Some(Target::Actor), Role::Count(0, true)),
    ("maxPendingCalls", false, Some(Target::Actor), Role::Count(1, true)),
    ("maxConcurrency", false, Some(Target::Actor), Role::Count(1, false)),
    ("group", false, None, Role::Group),
];

#[allow(clippy::indexing_slicing, reason = "it is worked out when compiling")]
const CALL: Shape<18> = {
    let (mut names, mut index) = ([""; 18], 0);
    while index < names.len() {
        names[index] = OPTIONS[index].0;
        index += 1;
    }
    Shape { noun: "a call", names }
};

pub(in crate::ray) const CALL_OPTION: Rule = Rule {
    id: "ray/call-option",
    summary: "An option of a task or an actor has a value that Ray refuses or ignores.",
    explanation: "Counts have a least value, of which -1 means no limit. A Python actor's name may not be empty, and \
        `get_if_exists` needs one. A concurrency group applies only to a method of an actor that declares it.",
    upstream: "Ray 2.61, ActorCreationOptions.java and ray_option_utils.py",
    bad: python("call-options", r#"{"maxRetries": -2}"#),
    good: Example::of("call-options", r#"{"name": "train"}"#),
};

impl Reader<'_> {
    /// Tells whether the option exists for this API and sort of call.
    fn allows(&self, option: Node, in_python: bool, only: Option<Target>, target: Target, cx: &mut Checker) -> bool {
        let (whom, help) = match (only, target) {
            _ if cx.is_form(option) && option.is(Tag::Map) && option.is_empty() => return false,
            _ if in_python && self.api == Api::Java => ("Ray's Java API", "Remove it, or check with api: \"python\"."),
            (Some(Target::Task), Target::Actor) => ("an actor", "It is for tasks."),
            (Some(Target::Actor), Target::Task) => ("a task", "It is for actors."),
            _ => return true,
        };
        cx.report_key(option, not_an_option(option, whom, help));
        false
    }

    /// Reads one option into the call, or only checks it if it has no bearing on where the call runs.
    fn option(&mut self, role: Role, node: Node, call: &mut Call, cx: &mut Checker) -> Option<()> {
        let (options, target) = (&mut call.options, call.target);
        match role {
            Role::Name => {
                options.name = cx.string(node).map(str::to_owned);
                if options.name() == Some("") && (self.api, target) == (Api::Python, Target::Actor) {
                    report_option(
                        node,
                        Effect::Rejects,
                        "A Python actor's name cannot be empty.",
                        "Give one, or leave it out.",
                        cx,
                    );
                }
            }
            Role::Resources => call.settled |= self.call_resources(node, target, &mut options.resources, cx)?,
            Role::Accelerator => read_accelerator(node, &mut options.resources, cx)?,
            Role::Selector => options.label_selector = self.selector(node, cx)?,
            Role::Index => options.bundle_index = cx.int(node)?,
            Role::Concurrency => options.concurrency_group_name = self.concurrency_group(node, target, cx)?.to_owned(),
            Role::Choice(words) => _ = cx.choice(node, words),
            Role::Returns if node.is(Tag::String) => _ = cx.choice(node, &["streaming", "dynamic"]),
            Role::Lookup => {
                if cx.boolean(node) == Some(true) && present(call.node.get("name")).is_none() {
                    let message = "get_if_exists looks an actor up by name, and this one has none.";
                    report_option(node, Effect::Rejects, message, "Give the actor a name.", cx);
                }
            }
            Role::Group => {
                // It is read last, so that `refused` is then about the group alone.
                call.settled |= std::mem::take(&mut self.refused);
                options.group = Some(self.group(node, &mut vec![], cx)?);
            }
            Role::Returns => count(node, 0, false, cx),
            Role::Count(least, unlimited) => count(node, if self.api == Api::Java { least } else { 0 }, unlimited, cx),
        }
        Some(())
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

    fn call<'n>(&mut self, node: Node<'n>, target: Target, cx: &mut Checker) -> Option<Call<'n>> {
        let mut call = Call { options: CallOptions::default(), target, node, settled: false };
        let mut readable = true;
        for (&(_, in_python, only, role), &field) in OPTIONS.iter().zip(&cx.fields(node, &CALL)?) {
            let field = if matches!(role, Role::Concurrency) { field } else { present(field) };
            if let Some(field) = field
                && self.allows(field, in_python, only, target, cx)
            {
                readable &= self.option(role, field, &mut call, cx).is_some();
            }
        }
        call.settled |= self.refused && call.options.group.is_none();
        readable.then_some(call)
    }
}

fn count(option: Node, least: u8, unlimited: bool, cx: &mut Checker) {
    if let Some(count) = cx.int(option).filter(|&count| count < least.into() && !(unlimited && count == -1)) {
        let help = match (least, unlimited) {
            (0, false) => "Give 0 or more.",
            (0, true) => "Give 0 or more, or -1 for no limit.",
            (_, false) => "Give 1 or more.",
            (_, true) => "Give 1 or more, or -1 for no limit.",
        };
        report_option(option, Effect::Rejects, &format!("Ray refuses {count} here."), help, cx);
    }
}

/// Reports a problem with an option that removing it cures.
fn report_option(option: Node, effect: Effect, message: &str, help: &'static str, cx: &mut Checker) {
    cx.report(option, CALL_OPTION.problem(effect, message.to_owned(), help).fix(option.remove().offered("Remove it")));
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
    const READ_TEXT: ReadText = read::read_call;
    const FORMATS: &'static [Format] = crate::ray::print::FORMATS;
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
        node.get("group").map(|group| crate::ray::PlacementGroupCreationOptions::suggest(group, cx)).unwrap_or_default()
    }

    fn print(&self, format: Format) -> Option<String> {
        crate::ray::print::call(&self.to_value(), format)
    }
}
