//! A request that was found in a text, and the record that is made of it.

use super::draft::{Draft, copies};
use super::editing::Form;
use super::paste::{Paste, Syntax, WITH_BUNDLES};
use super::script::{self, Callee, Callsite};
use super::{DEPLOYMENTS, llm, logs, nodes, notices, serve};
use crate::syntax::python::Evaluator;
use crate::syntax::tree::{Data, Entries, Item};
use crate::tape::limits::{Limit, MAX_ITEMS};
use crate::tape::{Reading, Span};

pub const GROUP: &str = "placement-group";
pub const CALL: &str = "call-options";
pub const BUNDLE: &str = "bundle";
/// Where each request is read in turn, more than this many that run together are judged once, as a list.
pub const CROWD: usize = 32;

pub struct Request {
    pub kind: &'static str,
    pub span: Span,
    pub origin: Origin,
    item: Option<Item>,
    /// A name that it shares with the requests that run at the same time. Empty if none is known to.
    pub company: String,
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
    Demand {
        /// The words that mark its line are inside a string or a dict.
        quoted: bool,
    },
    Bare,
}

impl Request {
    pub fn add(requests: &mut Vec<Self>, kind: &'static str, span: Span, origin: Origin, item: Option<&Item>) {
        requests.push(Self { kind, span, origin, item: item.cloned(), company: String::new() });
    }

    pub fn is_quoted(&self) -> bool {
        matches!(self.origin, Origin::Demand { quoted: true })
    }

    pub fn is_served(&self) -> bool {
        match self.origin {
            Origin::Script(_, site) => matches!(site.callee, Callee::Deployment | Callee::Llm),
            origin => matches!(origin, Origin::Deployment | Origin::Llm),
        }
    }
}

/// The record that is wanted of a paste. Its context is left in the draft.
pub fn read(paste: &Paste, kind: &'static str, syntax: &mut Syntax, draft: &mut Draft) -> Option<Item> {
    let (own, whole, wants_list) = (paste.lists.get(kind), draft.reading.whole, draft.reading.wants_list());
    let wanted = if own.is_empty() && kind != CALL { paste.lists.get(WITH_BUNDLES) } else { own };
    let picked = wanted.get(draft.reading.nth..=draft.reading.nth).unwrap_or_default();
    let request = picked.first().and_then(|&index| paste.requests.get(index));
    let company = request.map(|request| paste.company(request)).filter(|all| all.len() > 1).unwrap_or(picked);
    let mut maker = Maker { paste, kind, evaluator: None, made: 0 };
    let mut record = match request {
        None | Some(Request { origin: Origin::Bare, .. }) => bare(paste, kind, draft)?,
        Some(_) if wants_list && kind != BUNDLE => {
            maker.list(if whole.within.index.is_some() { company } else { wanted }, draft)?
        }
        Some(request) => {
            let record = maker.make(request, draft)?;
            if (request.is_served() || company.first() != picked.first()) && !(whole.in_turn && company.len() > CROWD) {
                // Their problems are their own checks' to report.
                let others = maker.alongside(request, &mut Draft::new(&mut Reading::quiet(whole)));
                draft.context.put_some("alongside", others.as_ref());
            }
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
    paste: &'a Paste,
    kind: &'static str,
    /// That of the script that was last looked into, with its index.
    evaluator: Option<(usize, Evaluator<'a>)>,
    /// How many bundles and copies there have been.
    made: usize,
}

impl Maker<'_> {
    fn make(&mut self, request: &Request, draft: &mut Draft) -> Option<Item> {
        (draft.context, draft.form) = (Entries::default(), Form::Plain);
        let record = match (request.origin, &request.item) {
            _ if self.made > MAX_ITEMS => Some(Data::Past(Limit::Items).derived(request.span)),
            (Origin::Script(index, call), _) => {
                if self.evaluator.as_ref().is_none_or(|last| last.0 != index) {
                    self.evaluator = Some((index, Evaluator::new(self.paste.scripts.get(index)?, script::KEPT_CALLS)));
                }
                script::make(&call, &mut self.evaluator.as_mut()?.1, draft)
            }
            (Origin::Demand { quoted }, strategy) => {
                draft.form = if quoted { Form::Quoted } else { Form::Demand };
                logs::make(request.span, strategy.as_ref(), self.kind, draft)
            }
            (Origin::Deployment, Some(deployment)) => serve::group(deployment, draft),
            (Origin::Llm, Some(config)) => llm::group(config, draft),
            (_, spec) => nodes::kuberay::entrypoint(spec.as_ref()?, draft),
        }?;
        self.made += record.under("bundles").len() + record.under("group bundles").len();
        Some(record)
    }

    /// A script's fault would be met again by each of its requests.
    fn is_stuck(&self) -> bool {
        self.evaluator.as_ref().is_some_and(|last| last.1.fault.is_some())
    }

    /// What is placed before a request: all other deployments, or the groups that its script has made so far.
    fn alongside(&mut self, own: &Request, draft: &mut Draft) -> Option<Item> {
        let (paste, mut others) = (self.paste, Entries::default());
        for &index in paste.company(own) {
            let other = paste.requests.get(index)?;
            if std::ptr::eq(own, other) || (!own.is_served() && other.span.start > own.span.start) {
                continue;
            }
            match self.make(other, draft) {
                Some(record) if record.is_map() => {
                    draft.fields.add_all(record.children());
                    draft.fields.put_some("name", draft.name.take().as_ref().filter(|name| name.as_str().is_some()));
                    draft.fields.put_some("copies", draft.context.get("copies"));
                    others.add(&draft.finish(&record)?);
                }
                Some(unknown) => others.add(&unknown),
                None if self.is_stuck() => {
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
                None if self.is_stuck() => return None,
                None => continue,
            };
            let times = draft.context.get("copies").and_then(Item::as_number).unwrap_or(1.0).max(1.0);
            if request.is_served() {
                draft.context.put_number("item", records.0.len() as f64, request.span);
                deployments.add(&std::mem::take(&mut draft.context).map(request.span));
            }
            self.made = self.made.saturating_add(times as usize - 1);
            let all = copies(&record, times, request.span);
            records.add_all(if all.is_list() { all.children() } else { std::slice::from_ref(&all) });
        }
        (draft.context, draft.form) = (Entries::default(), Form::Plain);
        draft.context.put(DEPLOYMENTS, &deployments.list(Span::default()));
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
