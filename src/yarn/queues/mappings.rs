//! The rules that place an application in a queue.

use super::judge::Judge;
use super::keys::Key;
use super::model::{Queue, Role};
use super::tree::{Named, Tree};
use crate::report::{Rule, Within};
use crate::support::{Interner, Scan};
use crate::syntax::json;
use crate::tape::{Node, Reading, Tag, Text};
use crate::yarn::settings::rules::two_queues;
use crate::yarn::settings::{Classes, Entry, add_help, java};
use crate::yarn::wording::{Complaint, complaint};

pub(super) const QUEUE_MAPPING: Rule = Rule {
    id: "yarn/queue-mapping",
    summary: "A placement rule is malformed, or leads to no usable queue.",
    explanation: "A target must be one leaf, by full path or by a short name that no other queue has, or else a queue \
        that its parent can create.",
    upstream: "Hadoop 3.5 CSMappingPlacementRule, MappingRuleValidationContextImpl, MappingRuleCreator",
    bad: two_queues!("queue-mappings=u:ann:c"),
    good: two_queues!("queue-mappings=u:ann:a"),
};

const PLACEMENT: &str = "yarn.scheduler.queue-placement-rules";
const PLACEMENT_RULES: Classes = Classes { words: &["user-group", "app-name"], package: "", names: &[] };
const VARIABLES: [&str; 6] = ["%user", "%primary_group", "%secondary_group", "%application", "%specified", "%default"];
/// Policies whose target is the rule's parent queue and then a variable.
const UNDER_PARENT: [&str; 6] =
    ["user", "primaryGroup", "secondaryGroup", "primaryGroupUser", "secondaryGroupUser", "applicationName"];
const MOST_SUGGESTIONS: usize = 20;

struct Mappings<'m, 't, 'a> {
    judge: &'m Judge<'a>,
    tree: &'m Tree<'a>,
    find: &'m dyn Fn(&str) -> Named<'t>,
}

pub(super) fn check<'a>(judge: &Judge<'a>, tree: &Tree<'a>) {
    // Hands the colon-separated parts of each item of a list to `takes`.
    let each = |entry: Option<&Entry>, form: &str, takes: &dyn Fn(&Entry, &[&str]) -> bool| {
        let Some(entry) = entry else { return };
        for line in entry.text().unwrap_or_default().parts("\n") {
            for item in java::items(line, ",").iter().filter(|item| !takes(entry, &java::items(item, ":"))) {
                let complaint =
                    complaint!(QUEUE_MAPPING, Rejects, "The mapping {quoted} is malformed.", "Write {text}.");
                judge.settings.report(entry, complaint.about(&[item, form]));
            }
        }
    };
    each(
        judge.global.get(Key::Workflows),
        "workflow:queue:priority",
        &|_, parts| matches!(parts, [_, _, priority] if java::parse_int(priority).is_some()),
    );
    let (mut rules, mut uses_mappings) = (Interner::default(), false);
    if let Some(entry) = judge.settings.entry(PLACEMENT) {
        for rule in java::tokens(entry.text().unwrap_or_default()) {
            if rules.len() != rules.intern(rule) {
                let complaint =
                    complaint!(QUEUE_MAPPING, Rejects, "The placement rule {quoted} is listed twice.", "Keep one.");
                judge.settings.report(entry, complaint.about(&[rule]));
            }
            uses_mappings |= PLACEMENT_RULES.find(judge.settings, entry, rule).is_some();
        }
    }
    let by_name = judge.settings.entry("yarn.scheduler.queue-placement-rules.app-name");
    let format = judge.global.get(Key::MappingFormat);
    if !(uses_mappings || rules.is_empty()) || format.or(by_name).or(judge.global.get(Key::Mappings)).is_none() {
        return;
    }
    let find = tree.finder();
    let mappings = Mappings { judge, tree, find: &find };
    match format.and_then(|entry| Some((entry, entry.text()?))) {
        None | Some((_, "legacy")) => {
            let leads = |entry: &Entry, target: &str| {
                mappings.check_target(entry, target);
                true
            };
            let by_user = judge.global.get(Key::Mappings);
            each(
                by_user,
                "u:user:queue or g:group:queue",
                &|entry, parts| matches!(parts, ["u" | "g", _, target] if leads(entry, target)),
            );
            each(by_name, "application:queue", &|entry, parts| matches!(parts, [_, target] if leads(entry, target)));
        }
        Some((_, "json")) => mappings.check_json(),
        Some((entry, other)) => {
            let complaint = complaint!(
                QUEUE_MAPPING,
                Rejects,
                "{named} is {quoted}, which is no format.",
                "Write legacy or json, in lower case."
            );
            judge.settings.report(entry, complaint.about(&[entry.key, other]));
        }
    }
}

impl<'a> Mappings<'_, '_, 'a> {
    fn check_json(&self) {
        let (judge, global) = (self.judge, self.judge.global);
        let Some((entry, text)) = global.get(Key::MappingJson).zip(global.text(Key::MappingJson)) else {
            if let Some(file) = global.get(Key::MappingFile).filter(|_| global.get(Key::MappingJson).is_none()) {
                let complaint = complaint!(
                    QUEUE_MAPPING,
                    Unknown,
                    "The file of placement rules cannot be read here.",
                    "Put its content in mapping-rule-json to have it checked.",
                );
                judge.settings.report(file, complaint.about(&[]));
            }
            return;
        };
        let (tape, problems) = Reading::run(Text::new(text, "input".into(), Within::default()), 0, json::read);
        const FORM: &str = r#"{"rules": [{"type": "user", "matches": "*", "policy": "user"}]}"#;
        let refuse = |complaint: &Complaint, text: &str, place: usize| {
            judge.settings.report(entry, complaint.counting(&[text, FORM], &[place as i64]))
        };
        let rules =
            tape.as_ref().map(|tape| tape.root()).filter(|root| root.is(Tag::Map)).map(|root| root.get("rules"));
        match rules {
            Some(None) => {}
            Some(Some(rules)) if rules.is(Tag::List) => {
                for (place, rule) in rules.children().enumerate() {
                    match json_target(rule) {
                        Ok(target) => target.into_iter().for_each(|target| self.check_target(entry, &target)),
                        Err(field) => refuse(
                            complaint!(
                                QUEUE_MAPPING,
                                Rejects,
                                "Placement rule {number} has no valid {text}.",
                                "Write {text}."
                            ),
                            field,
                            place + 1,
                        ),
                    }
                }
            }
            _ => refuse(
                complaint!(
                    QUEUE_MAPPING,
                    Rejects,
                    "mapping-rule-json is not a JSON object with a list of rules. {text}",
                    "Write {text}."
                ),
                problems.listed().first().map_or("", |problem| &problem.message),
                0,
            ),
        }
    }

    fn check_target(&self, entry: &Entry, target: &str) {
        const MESSAGE: &str = "A mapping leads to {quoted}, which {text}.";
        let Some((fault, help)) = self.fault(target) else { return };
        let may_guess =
            matches!((self.find)(target), Named::None) && self.judge.settings.finding_count() < MOST_SUGGESTIONS;
        let (complaint, help) = match may_guess.then(|| self.tree.nearest(target)).flatten() {
            Some(name) => (complaint!(QUEUE_MAPPING, Rejects, MESSAGE, "Did you mean {named}?"), name),
            None => (complaint!(QUEUE_MAPPING, Rejects, MESSAGE, "{text}"), help),
        };
        let mut problem = complaint.about(&[target, fault, help]);
        if self.judge.is_refresh {
            add_help(&mut problem, " The queues change before a mapping fails, and Hadoop cannot undo adding one.");
        }
        self.judge.report(Some(entry), problem);
    }

    fn fault(&self, target: &str) -> Option<(&'static str, &'static str)> {
        let missing = Some((
            "is not a queue, and cannot be created",
            "List it in its parent's queues, or let that parent create queues.",
        ));
        let parts = java::split(target, ".");
        let fixed = parts.iter().take_while(|part| !VARIABLES.contains(part)).count();
        let (first, rest) = parts.get(..fixed)?.split_first()?;
        let top = match (self.find)(first) {
            Named::One(top) if !rest.contains(&"") => top,
            Named::Several => {
                return Some(("starts with a name that several queues have", "Give the full path, from root."));
            }
            _ => return missing,
        };
        // The queue that is `up` levels above the end of the part without variables.
        let at = |up: usize| -> Option<&Queue> {
            self.tree.at(&rest
                .get(..rest.len().checked_sub(up)?)?
                .iter()
                .fold(top.path.clone(), |path, part| path + "." + part))
        };
        let is_complete = fixed == parts.len();
        match (at(0), at(1)) {
            (Some(queue), _) if is_complete == (queue.role == Role::Leaf) => None,
            (Some(_), _) if is_complete => Some(("is a parent or reservable", "Name a leaf.")),
            (Some(_), _) => Some(("lies under a leaf", "Name a parent, or let that leaf create queues.")),
            (None, Some(parent)) if parent.role == Role::Managed || parent.is_flexible => None,
            (None, None) if is_complete && at(2).is_some_and(|above| above.is_flexible) => None,
            _ => missing,
        }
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
