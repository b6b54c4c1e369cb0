//! Makes the record that is wanted of a paste, with the context that the paste implies.

use super::draft::{Draft, Form, copies};
use super::lines::{lines, span_of};
use super::paste::Paste;
use super::request::{BUNDLE, CALL, GROUP, Origin, Request};
use super::rules::NO_REQUEST;
use super::{calls, logs, nodes, script};
use crate::report::Effect;
use crate::syntax::tree::{Data, Entries, Item};
use crate::tape::limits::{Limit, MAX_ITEMS};
use crate::tape::{Reading, SYNTAX, Span};

/// Where each request is read in turn, more than this many that run together are judged once, as a list.
pub const MOST_JUDGED_TOGETHER: usize = 32;
/// In the context of a list, what each deployment implies, with the `item` at which its replicas start.
pub const DEPLOYMENTS: &str = "deployments";

/// The record of the request with this index, or of the text's bare value. Its context is left in the draft.
pub fn read(paste: &Paste, index: Option<usize>, kind: &'static str, draft: &mut Draft) -> Option<Item> {
    let (whole, wants_list) = (draft.reading.whole, draft.reading.wants_list());
    let mut maker = Maker { paste, kind, made: 0 };
    let record = match index.and_then(|index| Some((index, paste.requests.get(index)?))) {
        None | Some((_, Request { origin: Origin::Bare, .. })) => bare(paste, kind, draft)?,
        Some((index, request)) if wants_list && kind != BUNDLE => match paste.together_with(request) {
            _ if whole.within.index.is_none() => maker.list(paste.of_kind(kind), draft)?,
            [] => maker.list(&[index], draft)?,
            together => maker.list(together, draft)?,
        },
        Some((index, request)) => {
            let (record, together) = (maker.make(request, draft)?, paste.together_with(request));
            let follows_others = request.is_deployment() || together.first().is_some_and(|&first| first != index);
            if follows_others && !(whole.in_turn && together.len() > MOST_JUDGED_TOGETHER) {
                // Their problems are their own checks' to report.
                let others = maker.alongside(index, request, &mut Draft::new(&mut Reading::quiet(whole)));
                draft.context.put_some("alongside", others.as_ref());
            }
            record
        }
    };
    let Some(bundles) = record.entry("bundles").filter(|_| kind == BUNDLE) else { return Some(record) };
    draft.form = Form::Plain;
    Some(if wants_list { bundles } else { bundles.first_or_self() }.clone())
}

/// Makes the records of a paste's requests, all on one budget.
struct Maker<'a> {
    paste: &'a Paste,
    kind: &'static str,
    /// How many bundles and copies there have been.
    made: usize,
}

impl Maker<'_> {
    fn make(&mut self, request: &Request, draft: &mut Draft) -> Option<Item> {
        (draft.context, draft.form) = (Entries::default(), Form::Plain);
        let record = match &request.origin {
            _ if self.made > MAX_ITEMS => Data::Past(Limit::Items).derived(request.span),
            Origin::Call(_) | Origin::Unreadable(_)
                if let Some(call) = script::as_launched(draft.reading.whole, request.span) =>
            {
                calls::record(&call.map_err(|error| error.report::<()>(draft.reading)).ok()?, draft)?
            }
            Origin::Call(call) => calls::record(call, draft)?,
            Origin::Unreadable(error) => return error.report(draft.reading),
            Origin::Config(listed) => listed.record(draft)?,
            Origin::Entrypoint(spec) => nodes::kuberay::entrypoint(spec, draft)?,
            Origin::Demand(demand) => logs::record(demand, self.kind == CALL, draft)?,
            Origin::Bare => bare(self.paste, self.kind, draft)?,
        };
        self.made += record.children_at(&["bundles"]).len() + record.children_at(&["group", "bundles"]).len();
        Some(record)
    }

    /// What is placed before a request: all other deployments, or the groups that its script has made so far.
    fn alongside(&mut self, own_index: usize, own: &Request, draft: &mut Draft) -> Option<Item> {
        let (paste, mut others) = (self.paste, Entries::default());
        let comes_first = |&&index: &&usize| index < own_index || (own.is_deployment() && index != own_index);
        for &index in paste.together_with(own).iter().filter(comes_first) {
            let other = paste.requests.get(index)?;
            match self.make(other, draft) {
                Some(record) if record.is_map() => {
                    draft.fields.add_all(record.children());
                    draft.fields.put_some("name", draft.name.take().as_ref().filter(|name| name.as_str().is_some()));
                    draft.fields.put_some("copies", draft.context.get("copies"));
                    others.add(&draft.finish(&record)?);
                }
                Some(unknown) => others.add(&unknown),
                None if matches!(other.origin, Origin::Unreadable(_)) => {
                    others.add(&Data::Null.derived(other.span));
                    break;
                }
                None => {}
            }
        }
        Some(others.list(Span::default()))
    }

    /// The requests at these indexes, each as many times as it runs at once, and at least once.
    fn list(&mut self, indexes: &[usize], draft: &mut Draft) -> Option<Item> {
        let (mut records, mut deployments) = (Entries::default(), Entries::default());
        for &index in indexes {
            let request = self.paste.requests.get(index)?;
            let record = match self.make(request, draft) {
                Some(record) => record,
                // Each later request of that script would report the same.
                None if matches!(request.origin, Origin::Unreadable(_)) => return None,
                None => continue,
            };
            let times =
                draft.context.get("copies").and_then(Item::as_number).map_or(1, |count| (count as usize).max(1));
            if request.is_deployment() {
                draft.context.put_number("item", records.0.len() as f64, request.span);
                deployments.add(&std::mem::take(&mut draft.context).map(request.span));
            }
            self.made = self.made.saturating_add(times - 1);
            let all = copies(&record, times as u64, request.span);
            records.add_all(if all.is_list() { all.children() } else { std::slice::from_ref(&all) });
        }
        (draft.context, draft.form) = (Entries::default(), Form::Plain);
        draft.context.put(DEPLOYMENTS, &deployments.list(Span::default()));
        Some(records.list(Span::default()))
    }
}

/// A value that stands alone. For a group, that may be just its bundles, or just one.
fn bare(paste: &Paste, kind: &str, draft: &mut Draft) -> Option<Item> {
    if let Some(error) = paste.scripts.first().and_then(|script| script.error.as_ref()) {
        return error.report(draft.reading);
    }
    let Some(value) = paste.value.as_ref().filter(|value| !nodes::listing::is_listing(value)) else {
        report_no_request(paste, kind, draft);
        return None;
    };
    let is_quantity = |entry: &Item| entry.key() != "bundles" && (entry.as_number().is_some() || entry.is_unknown());
    let is_bundle = value.is_map() && value.children().iter().all(is_quantity);
    if kind != GROUP || draft.reading.wants_list() || !(value.is_list() || is_bundle) {
        return Some(value.clone());
    }
    let single = copies(value, 1, value.span());
    draft.fields.put("bundles", if is_bundle { &single } else { value });
    draft.form = Form::Bundles;
    draft.finish(value)
}

fn report_no_request(paste: &Paste, kind: &str, draft: &mut Draft) {
    let (text, message) = (draft.reading.text(), format!("This text holds no {kind} to check."));
    let first_line = span_of(lines(text).next().unwrap_or(text), text);
    if let Some(other) = paste.requests.first() {
        let help = format!("What it holds is a {}, so check it as that kind.", other.kind);
        draft.refuse(other.span, SYNTAX.problem(Effect::Rejects, message, help));
    } else if paste.is_manifest || paste.status.is_some() || paste.value.is_some() {
        let help = "Give it as nodes, and paste the request.";
        draft.refuse(first_line, NO_REQUEST.problem(Effect::Unknown, message, help));
    } else {
        let help = "Paste a call of placement_group, ScalingConfig or .options, a list of bundles, a Serve config, or ray status.";
        draft.refuse(first_line, SYNTAX.problem(Effect::Rejects, message, help));
    }
}
