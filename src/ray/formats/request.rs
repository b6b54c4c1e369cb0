//! A request that was found in a text, and the record that is made of it.

use super::editing::Form;
use super::paste::{Paste, Syntax};
use super::script::{self, Callsite};
use super::{llm, logs, nodes, rules, serve};
use crate::report::Effect;
use crate::report::wording::numeral;
use crate::syntax::limits::{Limit, MAX_ITEMS};
use crate::syntax::python::Evaluator;
use crate::syntax::tree::{Data, Entries, Item};
use crate::syntax::{Reading, Site, Span, Text};

pub const GROUP: &str = "placement-group";
pub const CALL: &str = "call-options";
pub const BUNDLE: &str = "bundle";

/// The share of an accelerator's marker resource that Ray asks for.
const MARKER_SHARE: f64 = 0.001;

pub struct Request {
    pub kind: &'static str,
    pub span: Span,
    pub origin: Origin,
}

pub enum Origin {
    /// A call in one of the paste's scripts.
    Script(usize, Callsite),
    Deployment(Item),
    Llm(Item),
    /// The spec of a RayJob.
    Entrypoint(Item),
    /// Dicts in a log or in `ray status`, with the strategy if they are a group.
    Demand(Option<Item>),
    Bare(Item),
}

impl Request {
    /// True if it can stand for a group or a bundle when the text has nothing closer.
    pub fn has_bundles(&self) -> bool {
        self.kind != CALL || matches!(self.origin, Origin::Demand(_))
    }

    pub fn is_bare(&self) -> bool {
        matches!(self.origin, Origin::Bare(_))
    }

    pub fn syntax(&self, paste: &Paste) -> Syntax {
        if matches!(self.origin, Origin::Script(..)) { Syntax::Python } else { paste.syntax }
    }
}

/// A record in its canonical shape, with the context that its text implies.
pub struct Made {
    pub record: Item,
    pub context: Entries,
    pub form: Form,
}

/// Why no record is made: it hangs on this unknown value, or a problem has been reported.
pub type Stop = Option<Item>;
pub type Making = Result<Made, Stop>;

impl Made {
    pub fn plain(record: Item) -> Self {
        Self { record, context: Entries::default(), form: Form::Plain }
    }

    /// A record whose fields are taken from `source`, which has another shape.
    pub fn of(fields: Entries, source: &Item, form: Form) -> Self {
        let site = Site { value: source.span(), style: source.site().style, ..Site::default() };
        Self { form, ..Self::plain(fields.at(site)) }
    }
}

/// Makes the records of a paste's requests, on one budget for each script.
pub struct Maker<'a> {
    paste: &'a Paste<'a>,
    kind: &'static str,
    evaluators: Vec<Evaluator<'a>>,
    /// How many it has made in all.
    bundles: usize,
}

impl<'a> Maker<'a> {
    pub fn new(paste: &'a Paste<'a>, kind: &'static str) -> Self {
        let evaluators = paste.scripts.iter().map(|script| Evaluator::new(script, script::KEPT_CALLS)).collect();
        Self { paste, kind, evaluators, bundles: 0 }
    }

    pub fn make(&mut self, request: &Request, reading: &mut Reading) -> Making {
        if self.bundles > MAX_ITEMS {
            return Ok(Made::plain(Data::Past(Limit::Items).at(Site::default())));
        }
        let made = match &request.origin {
            Origin::Script(index, call) => script::make(call, self.evaluators.get_mut(*index).ok_or(None)?, reading),
            Origin::Deployment(deployment) => serve::group(deployment, reading),
            Origin::Llm(config) => llm::group(config, reading),
            Origin::Entrypoint(spec) => nodes::kuberay::entrypoint(spec, reading),
            Origin::Demand(strategy) => logs::make(request.span, strategy.as_ref(), self.kind, reading),
            Origin::Bare(value) => Ok(bare(value, self.kind, reading)),
        }?;
        self.bundles += made.record.under("bundles").len() + made.record.under("group bundles").len();
        Ok(made)
    }

    /// The other deployments of a Serve config, which run at the same time.
    pub fn alongside(&mut self, request: &Request, reading: &Reading) -> Option<Item> {
        let is_served = |request: &Request| matches!(request.origin, Origin::Deployment(_) | Origin::Llm(_));
        let (paste, mut others) = (self.paste, Vec::new());
        let document = paste.document_at(request.span).filter(|_| is_served(request))?;
        let quietly = Text::new(reading.text(), "".into(), Default::default());
        for other in &paste.requests {
            if std::ptr::eq(other, request) || !is_served(other) || paste.document_at(other.span) != Some(document) {
                continue;
            }
            if let Ok(made) = self.make(other, &mut Reading::quiet(&quietly)) {
                let mut fields = Entries(made.record.children().to_vec());
                fields.put_some("name", made.context.get("deployment"));
                fields.put_some("copies", made.context.get("copies"));
                others.push(if made.record.is_map() { fields.at(made.record.site()) } else { made.record });
            }
        }
        (!others.is_empty()).then(|| Item::list(others, Span::default()))
    }
}

impl Paste<'_> {
    /// The index of the document that holds a span.
    pub fn document_at(&self, span: Span) -> Option<usize> {
        self.documents.partition_point(|document| document.span().start <= span.start).checked_sub(1)
    }
}

/// A value that stands alone. For a group, that may be just its bundles, or just one.
pub fn bare(value: &Item, kind: &str, reading: &Reading) -> Made {
    let is_bundle =
        value.is_map() && value.children().iter().all(|entry| entry.as_number().is_some() || entry.is_unknown());
    if kind != GROUP || reading.wants_list() || !(value.is_list() || is_bundle) || value.get("bundles").is_some() {
        return Made::plain(value.clone());
    }
    let mut fields = Entries::default();
    fields.put("bundles", &if is_bundle { Item::list(vec![value.clone()], value.span()) } else { value.clone() });
    Made::of(fields, value, Form::Bundles)
}

/// Stops at a value that is only known at run time.
pub fn known(value: Option<&Item>) -> Result<Option<&Item>, Stop> {
    match value {
        Some(value) if value.is_unknown() => Err(Some(value.clone())),
        _ => Ok(value),
    }
}

/// A whole number of at least `least`, or 1 if it is not given.
pub fn count(value: Option<&Item>, least: f64, reading: &mut Reading) -> Result<f64, Stop> {
    let Some(value) = known(value)? else { return Ok(1.0) };
    let number = value.as_decimal();
    number.filter(|&number| number >= least && number.trunc() == number).ok_or_else(|| {
        let message = [value.key(), " must be a whole number, and at least ", &numeral(least), "."].concat();
        reading.report(
            value.span(),
            Vec::new(),
            rules::COUNT.problem(Effect::Rejects, message, "Write such a number."),
        );
        None
    })
}

/// A list of `items`, so many times over, that follows from what is written at `span`.
pub fn repeated(items: &[Item], times: f64, span: Span) -> Item {
    Data::repeated(items, times).at(Site::derived(span))
}

/// Adds the resource by which Ray asks for a type of accelerator, unless it is there.
pub fn ask_for_accelerator(bundle: &mut Entries, accelerator: Option<&Item>) -> Result<(), Stop> {
    if let Some((name, written)) = known(accelerator)?.and_then(|written| Some((written.as_str()?, written))) {
        let key = ["accelerator_type:", name].concat();
        if !name.is_empty() && bundle.get(&key).is_none() {
            bundle.put_number(&key, MARKER_SHARE, written.span());
        }
    }
    Ok(())
}

/// The entries of a map, without those that are 0.
pub fn without_zeros(map: &Item) -> Entries {
    Entries(map.children().iter().filter(|entry| entry.as_number() != Some(0.0)).cloned().collect())
}
