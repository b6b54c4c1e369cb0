//! One way through for every call: value or text, to tape, to the kind's checks.

use crate::check::{Checker, Kind, Mode};
use crate::kinds::{context_keys, find};
use crate::report::wording::{counted, numeral};
use crate::report::{Effect, ListReport, Problem, Verdict, Within};
use crate::syntax::reading::SYNTAX;
use crate::syntax::{Node, ReadText, Reading, Tag, Tape, Text};

/// An input and its context, on a tape.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub kind: &'a Kind,
    pub input: Node<'a>,
    pub context: Option<Node<'a>>,
    pub mode: Mode,
}

impl<'a> Call<'a> {
    pub fn new(kind: &'a Kind, tape: &'a Tape, mode: Mode) -> Self {
        Self { kind, input: tape.root(), context: tape.context(), mode }
    }

    /// Hands the record to `work`, unless it cannot be read at all.
    pub fn run<T>(self, work: impl Fn(Node, &mut Checker) -> T) -> (Verdict, Option<T>) {
        let mut result = None;
        (self.open(false, &mut |node, cx| result = Some(work(node, cx))), result)
    }

    pub fn check_list(self) -> ListReport {
        let mut sorted = Default::default();
        let verdict = self.open(true, &mut |node, cx| {
            if cx.list(node).is_some() {
                sorted = (self.kind.check_list)(node, cx);
            }
        });
        ListReport { verdict, sorted }
    }

    fn open(self, list: bool, work: &mut dyn FnMut(Node, &mut Checker)) -> Verdict {
        let index = self.context.and_then(|context| context.get("index")).filter(|index| !index.is(Tag::Null));
        let (tape, problems) = match (self.input.past_limit(), self.input.as_str()) {
            (Some(limit), _) => (None, vec![limit.problem()]),
            (None, Some(text)) => {
                let index = index.map(|index| index.as_index().unwrap_or(u32::MAX));
                read_text(text, Within { kind: self.kind.name.into(), index, list, shared: false }, self.kind.read_text)
            }
            (None, None) => (None, Vec::new()),
        };
        let record = tape.as_ref().map(Tape::root).or(problems.is_empty().then_some(self.input));
        let mut cx = Checker::new(self.mode, self.context, record.and_then(Node::implied));
        cx.extend(problems);
        cx.check_context_keys(&context_keys, self.kind.context_keys);
        if let Some(record) = record {
            work(record, &mut cx);
        }
        cx.finish()
    }
}

/// Reads the request that `within` names.
pub fn read_text(text: &str, within: Within, read: ReadText) -> (Option<Tape>, Vec<Problem>) {
    let nth = match within.index.map_or(Ok(0), |index| nth_of_kind(text, &within.kind, index as usize)) {
        Ok(nth) => nth,
        Err(message) => {
            return (None, vec![SYNTAX.problem(Effect::Rejects, message, "Take the index and the kind from find.")]);
        }
    };
    Reading::run(Text::new(text, "input".into(), within), nth, read)
}

/// `find` counts requests of every kind, and a reader only its own.
fn nth_of_kind(text: &str, kind: &str, index: usize) -> Result<usize, String> {
    if index == 0 {
        return Ok(0);
    }
    let found = find(text);
    match found.get(index) {
        Some(request) if request.kind == kind => {
            Ok(found.iter().take(index).filter(|other| other.kind == kind).count())
        }
        Some(request) => {
            Err(format!("Request {} of this text is a {}, not a {kind}.", numeral(index as f64), request.kind))
        }
        None => Err(format!("The text holds {}, and the index names none of them.", counted(found.len(), "request"))),
    }
}
