//! A request that was found in a text, and the record that is made of it.

use super::draft::{Draft, copies};
use super::editing::Form;
use super::paste::{Paste, Syntax};
use super::script::{self, Callee, Callsite};
use super::{llm, logs, nodes, notices, serve};
use crate::syntax::Span;
use crate::syntax::limits::{Limit, MAX_ITEMS};
use crate::syntax::python::Evaluator;
use crate::syntax::tree::{Data, Entries, Item};

pub const GROUP: &str = "placement-group";
pub const CALL: &str = "call-options";
pub const BUNDLE: &str = "bundle";

pub struct Request {
    pub kind: &'static str,
    pub span: Span,
    origin: Origin,
    item: Option<Item>,
}

/// What a request was found as, which says what its item is.
#[derive(Clone, Copy)]
pub enum Origin {
    /// A call in one of the paste's scripts.
    Script(usize, Callsite),
    Deployment,
    Llm,
    /// The spec of a RayJob.
    Entrypoint,
    /// Dicts in a log or in `ray status`. The item is their strategy, if they have one.
    Demand,
    Bare,
}

impl Request {
    pub fn add(requests: &mut Vec<Self>, kind: &'static str, span: Span, origin: Origin, item: Option<&Item>) {
        requests.push(Self { kind, span, origin, item: item.cloned() });
    }

    fn is_served(&self) -> bool {
        match self.origin {
            Origin::Script(_, site) => matches!(site.callee, Callee::Deployment | Callee::Llm),
            origin => matches!(origin, Origin::Deployment | Origin::Llm),
        }
    }
}

/// The record that is wanted of a paste. Its context is left in the draft.
pub fn read(paste: &Paste, kind: &'static str, syntax: &mut Syntax, draft: &mut Draft) -> Option<Item> {
    let mut maker = Maker { paste, kind, any_kind: false, evaluators: Vec::new(), made: 0 };
    for script in &paste.scripts {
        maker.evaluators.push(Evaluator::new(script, script::KEPT_CALLS));
    }
    maker.any_kind = kind != CALL && maker.nth(0).is_none();
    let (request, wants_list) = (maker.nth(draft.reading.nth), draft.reading.wants_list());
    let mut record = match request {
        None | Some(Request { origin: Origin::Bare, .. }) => bare(paste, kind, draft)?,
        Some(_) if wants_list && kind != BUNDLE => maker.gather(None, draft)?,
        Some(request) => {
            let alongside = if request.is_served() { maker.gather(Some(request), draft) } else { None };
            let record = maker.make(request, draft)?;
            draft.context.put_some("alongside", alongside.as_ref());
            if let Origin::Script(..) = request.origin {
                *syntax = Syntax::Python;
            }
            record
        }
    };
    if let Some(bundles) = record.entry("bundles").filter(|_| kind == BUNDLE) {
        (record, draft.form) = (if wants_list { bundles } else { bundles.first_or_self() }.clone(), Form::Plain);
    }
    let nodes = nodes::described(paste, request.and_then(|request| paste.document_at(request.span)), draft);
    draft.context.put_some("nodes", nodes.as_ref());
    draft.context.put_word("api", "python");
    Some(record)
}

/// Makes the records of a paste's requests, all on one budget.
struct Maker<'a> {
    paste: &'a Paste<'a>,
    kind: &'static str,
    /// The text has no request of this kind, so any that has bundles stands in.
    any_kind: bool,
    evaluators: Vec<Evaluator<'a>>,
    /// How many bundles and copies there have been.
    made: usize,
}

impl<'a> Maker<'a> {
    fn wants(&self, request: &Request) -> bool {
        request.kind == self.kind
            || (self.any_kind && (request.kind != CALL || matches!(request.origin, Origin::Demand)))
    }

    fn nth(&self, index: usize) -> Option<&'a Request> {
        self.paste.requests.iter().filter(|request| self.wants(request)).nth(index)
    }

    fn make(&mut self, request: &Request, draft: &mut Draft) -> Option<Item> {
        (draft.context, draft.form) = (Entries::default(), Form::Plain);
        let record = match (request.origin, &request.item) {
            _ if self.made > MAX_ITEMS => Some(Data::Past(Limit::Items).derived(request.span)),
            (Origin::Script(index, call), _) => script::make(&call, self.evaluators.get_mut(index)?, draft),
            (Origin::Demand, strategy) => logs::make(request.span, strategy.as_ref(), self.kind, draft),
            (Origin::Deployment, Some(deployment)) => serve::group(deployment, draft),
            (Origin::Llm, Some(config)) => llm::group(config, draft),
            (_, spec) => nodes::kuberay::entrypoint(spec.as_ref()?, draft),
        }?;
        self.made += record.under("bundles").len() + record.under("group bundles").len();
        Some(record)
    }

    /// The other deployments that run beside one, or else all requests, each as many times as it runs at once.
    fn gather(&mut self, beside: Option<&Request>, draft: &mut Draft) -> Option<Item> {
        let (paste, mut records) = (self.paste, Entries::default());
        let document = |request: &Request| paste.document_at(request.span).map(Item::span);
        draft.quiet = beside.is_some();
        for request in &paste.requests {
            let is_wanted = beside.map_or(self.wants(request), |own| {
                request.is_served() && !std::ptr::eq(own, request) && document(own) == document(request)
            });
            if !is_wanted {
                continue;
            }
            let Some(mut record) = self.make(request, draft) else {
                // A script's fault would be reported again for each of its requests.
                if matches!(request.origin, Origin::Script(index, _) if self.evaluators.get(index)?.fault.is_some()) {
                    return None;
                }
                continue;
            };
            let mut times = 1.0;
            if beside.is_none() {
                times = draft.context.get("copies").and_then(Item::as_number).unwrap_or(times);
            } else if record.is_map() {
                draft.fields.add_all(record.children());
                draft.fields.put_some("name", draft.name.take().as_ref().filter(|name| name.as_str().is_some()));
                draft.fields.put_some("copies", draft.context.get("copies"));
                record = draft.finish(&record)?;
            }
            self.made = self.made.saturating_add(times as usize - usize::from(times >= 1.0));
            let all = copies(&record, times, request.span);
            records.add_all(if all.is_list() { all.children() } else { std::slice::from_ref(&all) });
        }
        (draft.quiet, draft.context, draft.form) = (false, Entries::default(), Form::Plain);
        Some(records.list(Span::default()))
    }
}

/// A value that stands alone. For a group, that may be just its bundles, or just one.
fn bare(paste: &Paste, kind: &str, draft: &mut Draft) -> Option<Item> {
    if let Some(fault) = paste.fault {
        return fault.report(draft.reading);
    }
    let Some(value) = paste.value.as_ref().filter(|value| !nodes::is_listing(value)) else {
        let text = draft.reading.text();
        let start = logs::span_of(logs::lines(text).next().unwrap_or(text), text);
        match paste.requests.first() {
            Some(other) => draft.refuse(&notices::OTHER_KIND, other.span, kind, other.kind),
            None if paste.is_manifest || paste.status.is_some() || paste.value.is_some() => {
                draft.refuse(&notices::ONLY_NODES, start, kind, "");
            }
            None => draft.refuse(&notices::NOTHING, start, kind, ""),
        }
        return None;
    };
    let is_quantity = |entry: &Item| entry.key() != "bundles" && (entry.as_number().is_some() || entry.is_unknown());
    let is_bundle = value.is_map() && value.children().iter().all(is_quantity);
    if kind != GROUP || draft.reading.wants_list() || !(value.is_list() || is_bundle) {
        return Some(value.clone());
    }
    let single = copies(value, 1.0, value.span());
    draft.fields.put("bundles", if is_bundle { &single } else { value });
    draft.form = Form::Bundles;
    draft.finish(value)
}
