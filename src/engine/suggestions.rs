//! A kind proposes suggestions from its simulation. Only those that work as edits of what was written are offered.

use crate::check::Context;
use crate::engine::editing::edit;
use crate::engine::request::{Input, Request, context_tape};
use crate::report::{Edit, Fix, Segment, Status, Value, Verdict};
use crate::tape::{Builder, Node, Tag};
use rustc_hash::FxHashSet;

/// `known` is the request's own verdict, if the caller has it.
pub fn proven_suggestions(request: Request, known: Option<&Verdict>) -> Vec<Fix> {
    let mut suggestions = request.run(request.kind.suggest).1.unwrap_or_default();
    if !suggestions.is_empty() {
        let before = known.cloned().unwrap_or_else(|| verdict(request));
        suggestions.retain(|fix| {
            verdict_after(request, fix)
                .is_some_and(|after| is_cured(&before, &after) && is_as_certain(fix, &before, &after))
        });
    }
    suggestions
}

fn verdict(request: Request) -> Verdict {
    request.run(request.kind.check).0
}

/// The verdict on a fresh reading, or `None` if the edits cannot be made.
fn verdict_after(request: Request, fix: &Fix) -> Option<Verdict> {
    if fix.source != "input" {
        let tape = context_tape(&edited_context(request.context, fix)?);
        return Some(verdict(Request { context: &Context::new(tape.context()), ..request }));
    }
    Some(match request.input {
        Input::Text(source, index) => {
            let source = source.edited(&edit(source.text.whole(), &fix.edits).ok()?);
            verdict(Request { input: Input::Text(&source, index), ..request })
        }
        Input::Value(node) => {
            let (mut value, mut out) = (plain(node), Builder::for_value());
            apply(&mut value, &fix.edits)?;
            out.value(&value);
            verdict(Request { input: Input::Value(out.finish().root()), ..request })
        }
    })
}

/// True if what decided the status is gone.
fn is_cured(before: &Verdict, after: &Verdict) -> bool {
    let (waited, waits) = (rules(before, Status::Waits), rules(after, Status::Waits));
    let is_better = match before.status {
        Status::Fails => true,
        // One cause of waiting may outlast the cure of another, such as a cluster that is in use.
        Status::Waits => waits.is_subset(&waited) && waits != waited,
        _ => after.status >= before.status,
    };
    after.ok && is_better
}

/// False if a doubt has taken the problem's place. More nodes may bring one, since not all is known of them yet.
fn is_as_certain(fix: &Fix, before: &Verdict, after: &Verdict) -> bool {
    let adds_nodes = fix.edits.iter().any(|edit| edit.path.last() == Some(&Segment::from("count")));
    let has_new_doubt = !rules(after, Status::Unknown).is_subset(&rules(before, Status::Unknown));
    (adds_nodes || !has_new_doubt) && after.skipped.iter().all(|key| before.skipped.contains(key))
}

/// The rules of the problems that lead to a status.
fn rules(verdict: &Verdict, status: Status) -> FxHashSet<&'static str> {
    verdict.problems.iter().filter(|problem| problem.status() == status).map(|problem| problem.rule).collect()
}

/// A source is a context key, and for one of several files then a dot and its index or name.
fn edited_context(context: &Context, fix: &Fix) -> Option<Value> {
    let mut whole = context.to_value();
    let part = match fix.source.split_once('.') {
        None => entry(&mut whole, &fix.source)?,
        Some((key, file)) => match entry(&mut whole, key)? {
            Value::List(files) => files.get_mut(file.parse::<usize>().ok()?)?,
            files => entry(files, file)?,
        },
    };
    apply(part, &fix.edits)?;
    Some(whole)
}

/// The entry under `key`, which is added as null if it is absent.
fn entry<'a>(map: &'a mut Value, key: &str) -> Option<&'a mut Value> {
    let Value::Map(entries) = map else { return None };
    if entries.iter().all(|(name, _)| name != key) {
        entries.push((key.to_owned(), Value::Null));
    }
    entries.iter_mut().find(|(name, _)| name == key).map(|(_, value)| value)
}

fn apply(target: &mut Value, edits: &[Edit]) -> Option<()> {
    if let Value::String(text) = target {
        *text = edit(text, edits).ok()?;
        return Some(());
    }
    edits.iter().try_for_each(|edit| target.apply(&edit.path, &edit.action))
}

/// A form may have fields of its own that are no plain values, such as a file. No rule reads them.
fn plain(node: Node) -> Value {
    if !node.is(Tag::Map) {
        return node.to_value().unwrap_or_default();
    }
    Value::Map(node.children().filter_map(|entry| Some((entry.key().to_owned(), entry.to_value()?))).collect())
}
