//! The rules that place an application in a queue.

use super::keys::Key;
use super::loader::Loader;
use super::model::Role;
use super::paths::Match;
use super::tree::Tree;
use crate::report::wording::{Named, Quoted};
use crate::report::{Effect, Rule, Within};
use crate::syntax::json;
use crate::tape::{Node, Reading, Tag, Text};
use crate::yarn::settings::rules::two_queues;
use crate::yarn::settings::{Classes, Entry, Settings, java, with_more_help};
use rustc_hash::FxHashSet;

pub(super) const QUEUE_MAPPING: Rule = Rule {
    id: "yarn/queue-mapping",
    summary: "A placement rule is malformed, or leads to no usable queue.",
    explanation: "A target must be one leaf, by full path or by a short name that no other queue has, or else a queue \
        that its parent can create.",
    upstream: "Hadoop 3.5 CSMappingPlacementRule, MappingRuleValidationContextImpl, MappingRuleCreator",
    bad: two_queues!("queue-mappings=u:ann:c"),
    good: two_queues!("queue-mappings=u:ann:a"),
};

pub(super) const PLACEMENT: &str = "yarn.scheduler.queue-placement-rules";
pub(super) const BY_APPLICATION_NAME: &str = "yarn.scheduler.queue-placement-rules.app-name";
const PLACEMENT_RULES: Classes = Classes { words: &["user-group", "app-name"], package: "", names: &[] };
const VARIABLES: [&str; 6] = ["%user", "%primary_group", "%secondary_group", "%application", "%specified", "%default"];
/// Policies whose target is the rule's parent queue and then a variable.
const UNDER_PARENT: [&str; 6] =
    ["user", "primaryGroup", "secondaryGroup", "primaryGroupUser", "secondaryGroupUser", "applicationName"];

pub(super) fn check(loader: &mut Loader, tree: &Tree) {
    let global = loader.global;
    for (entry, item, parts) in items(global.get(Key::Workflows)) {
        if !matches!(*parts, [_, _, priority] if java::parse_int(priority).is_some()) {
            report_malformed(loader, entry, item, "workflow:queue:priority");
        }
    }
    if !uses_mappings(loader) {
        return;
    }
    match global.get(Key::MappingFormat).zip(global.text(Key::MappingFormat)) {
        None | Some((_, "legacy")) => check_legacy(loader, tree),
        Some((_, "json")) => check_json(loader, tree),
        Some((entry, other)) => {
            let message = format!("{} is {}, which is no format.", Named(entry.key), Quoted(other));
            let problem = QUEUE_MAPPING.problem(Effect::Rejects, message, "Write legacy or json, in lower case.");
            entry.report(&mut loader.cx, problem);
        }
    }
}

pub(super) fn has_foreign_rule(settings: &Settings) -> bool {
    java::tokens(settings.text(PLACEMENT).unwrap_or_default()).any(|rule| !PLACEMENT_RULES.words.contains(&rule))
}

/// Checks the list of placement rules, and says whether one of them reads the mappings.
fn uses_mappings(loader: &mut Loader) -> bool {
    let Some(entry) = loader.settings.entry(PLACEMENT) else { return true };
    let (mut rules, mut has_own_rule) = (FxHashSet::default(), false);
    for rule in java::tokens(entry.text().unwrap_or_default()) {
        if !rules.insert(rule) {
            let message = format!("The placement rule {} is listed twice.", Quoted(rule));
            entry.report(&mut loader.cx, QUEUE_MAPPING.problem(Effect::Rejects, message, "Keep one."));
        }
        has_own_rule |= PLACEMENT_RULES.position(&mut loader.cx, entry, rule).is_some();
    }
    has_own_rule || rules.is_empty()
}

/// Each item of a list of mappings, with its entry and its colon-separated parts.
fn items<'a>(entry: Option<&'a Entry<'a>>) -> impl Iterator<Item = (&'a Entry<'a>, &'a str, Vec<&'a str>)> {
    entry.into_iter().flat_map(|entry| {
        let items = entry.text().unwrap_or_default().split('\n').flat_map(|line| java::items(line, ','));
        items.map(move |item| (entry, item, java::items(item, ':').collect()))
    })
}

fn report_malformed(loader: &mut Loader, entry: &Entry, item: &str, form: &str) {
    let message = format!("The mapping {} is malformed.", Quoted(item));
    entry.report(&mut loader.cx, QUEUE_MAPPING.problem(Effect::Rejects, message, format!("Write {form}.")));
}

fn check_legacy(loader: &mut Loader, tree: &Tree) {
    for (entry, item, parts) in items(loader.global.get(Key::Mappings)) {
        match *parts {
            ["u" | "g", _, target] => check_target(loader, tree, entry, target),
            _ => report_malformed(loader, entry, item, "u:user:queue or g:group:queue"),
        }
    }
    for (entry, item, parts) in items(loader.settings.entry(BY_APPLICATION_NAME)) {
        match *parts {
            [_, target] => check_target(loader, tree, entry, target),
            _ => report_malformed(loader, entry, item, "application:queue"),
        }
    }
}

fn check_json(loader: &mut Loader, tree: &Tree) {
    const HELP: &str = r#"Write {"rules": [{"type": "user", "matches": "*", "policy": "user"}]}."#;
    let Some(entry) = loader.global.get(Key::MappingJson) else {
        if let Some(file) = loader.global.get(Key::MappingFile) {
            let message = "The file of placement rules cannot be read here.";
            let help = "Put its content in mapping-rule-json to have it checked.";
            file.report(&mut loader.cx, QUEUE_MAPPING.problem(Effect::Unknown, message, help));
        }
        return;
    };
    let Some(text) = entry.text() else { return };
    let (tape, problems) = Reading::run(Text::new(text, "input".into(), Within::default()), 0, json::read);
    let root = tape.as_ref().map(|tape| tape.root()).filter(|root| root.is(Tag::Map));
    let rules = root.and_then(|root| root.get("rules"));
    if root.is_none() || rules.is_some_and(|rules| !rules.is(Tag::List)) {
        let cause = problems.listed().first().map_or("", |problem| &problem.message);
        let message = format!("mapping-rule-json is not a JSON object with a list of rules. {cause}");
        return entry.report(&mut loader.cx, QUEUE_MAPPING.problem(Effect::Rejects, message, HELP));
    }
    for (number, rule) in (1..).zip(rules.into_iter().flat_map(Node::children)) {
        match json_target(rule) {
            Ok(Some(target)) => check_target(loader, tree, entry, &target),
            Ok(None) => {}
            Err(field) => {
                let message = format!("Placement rule {number} has no valid {field}.");
                entry.report(&mut loader.cx, QUEUE_MAPPING.problem(Effect::Rejects, message, HELP));
            }
        }
    }
}

/// Why a mapping cannot place an application at its target.
enum BadTarget {
    Missing,
    Ambiguous,
    NoLeaf,
    UnderLeaf,
}

fn check_target(loader: &mut Loader, tree: &Tree, entry: &Entry, target: &str) {
    let Err(error) = resolve(tree, target) else { return };
    let refusal = |reason: &str, help: &str| {
        let message = format!("A mapping leads to {}, which {reason}.", Quoted(target));
        QUEUE_MAPPING.problem(Effect::Rejects, message, help.to_owned())
    };
    let mut problem = match error {
        BadTarget::Missing => refusal(
            "is not a queue, and cannot be created",
            "List it in its parent's queues, or let that parent create queues.",
        ),
        BadTarget::Ambiguous => {
            refusal("starts with a name that several queues have", "Give the full path, from root.")
        }
        BadTarget::NoLeaf => refusal("is a parent or reservable", "Name a leaf."),
        BadTarget::UnderLeaf => refusal("lies under a leaf", "Name a parent, or let that leaf create queues."),
    };
    if tree.paths.find(target) == Match::None
        && loader.may_guess()
        && let Some(meant) = tree.paths.nearest(target)
    {
        problem.help = format!("Did you mean {}?", Named(meant)).into();
    }
    if loader.is_refresh {
        problem =
            with_more_help(problem, "The queues change before a mapping fails, and Hadoop cannot undo adding one.");
    }
    loader.report(Some(entry), problem);
}

fn resolve(tree: &Tree, target: &str) -> Result<(), BadTarget> {
    let parts = java::split(target, '.');
    let mut fixed: Vec<_> = parts.iter().copied().take_while(|part| !VARIABLES.contains(part)).collect();
    let is_complete = fixed.len() == parts.len();
    let Some((first, rest)) = fixed.split_first_mut() else { return Ok(()) };
    match tree.paths.find(first) {
        Match::One(top) if !rest.contains(&"") => *first = tree.paths.path(top),
        Match::Several => return Err(BadTarget::Ambiguous),
        _ => return Err(BadTarget::Missing),
    }
    // The queue that is `up` levels above the end of the part without variables.
    let at = |up: usize| tree.at(&fixed.get(..fixed.len().checked_sub(up)?)?.join("."));
    match (at(0), at(1)) {
        (Some(queue), _) if is_complete == (queue.role == Role::Leaf) => Ok(()),
        (Some(_), _) if is_complete => Err(BadTarget::NoLeaf),
        (Some(_), _) => Err(BadTarget::UnderLeaf),
        (None, Some(parent)) if parent.role == Role::Managed || parent.is_flexible => Ok(()),
        (None, None) if is_complete && at(2).is_some_and(|above| above.is_flexible) => Ok(()),
        _ => Err(BadTarget::Missing),
    }
}

/// The target that a JSON rule must be able to reach, or the field that is wrong.
fn json_target(rule: Node) -> Result<Option<String>, &'static str> {
    let text = |field: &str| rule.get(field).and_then(Node::as_str);
    let kind = text("type").filter(|kind| matches!(*kind, "user" | "group" | "application")).ok_or("type")?;
    text("matches").filter(|matches| !matches.is_empty() && (kind, *matches) != ("group", "*")).ok_or("matches")?;
    if text("fallbackResult").is_some_and(|fallback| !matches!(fallback, "skip" | "reject" | "placeDefault")) {
        return Err("fallbackResult");
    }
    if text("create").is_some_and(|flag| !flag.is_empty() && java::parse_boolean(flag).is_none()) {
        return Err("create");
    }
    match text("policy").ok_or("policy")? {
        "custom" => Ok(Some(text("customPlacement").ok_or("customPlacement")?.into())),
        "setDefaultQueue" => text("value").map(|_| None).ok_or("value"),
        "defaultQueue" | "reject" | "specified" => Ok(None),
        policy if UNDER_PARENT.contains(&policy) => Ok(text("parentQueue").map(|parent| [parent, ".%user"].concat())),
        _ => Err("policy"),
    }
}
