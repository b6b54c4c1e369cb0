//! One way through for every call: value or text, to tape, to the kind's checks.

use crate::check::{Checker, Context, Kind, Mode};
use crate::engine::kinds::context_keys;
use crate::engine::source::Source;
use crate::report::{ListReport, Problems, Verdict, Within};
use crate::tape::{Node, Tag, Tape};

/// An input and its context, on a tape.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub kind: &'a Kind,
    pub input: Node<'a>,
    pub context: Option<Node<'a>>,
    pub mode: Mode,
    /// The input as a text that is open already, and the index of a request in it.
    pub request: Option<(&'a Source, u32)>,
}

impl<'a> Call<'a> {
    pub fn new(kind: &'a Kind, tape: &'a Tape, mode: Mode) -> Self {
        Self { kind, input: tape.root(), context: tape.context(), mode, request: None }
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
            (Some(limit), _) => (None, limit.problem().into()),
            (None, Some(text)) => {
                let index = index.map(|index| index.as_index().unwrap_or(u32::MAX));
                let within = |index| Within { kind: self.kind.name.into(), index, list, shared: false };
                match self.request {
                    Some((source, index)) => source.read(within(Some(index)), self.kind.read_text),
                    None => Source::new(text, false).read(within(index), self.kind.read_text),
                }
            }
            (None, None) => (None, Problems::default()),
        };
        let record = tape.as_ref().map(Tape::root).or(problems.is_empty().then_some(self.input));
        let context = Context::new(self.context);
        let mut cx = Checker::new(self.mode, &context, record.and_then(Node::implied));
        cx.append(problems);
        cx.check_context_keys(&context_keys, self.kind.context_keys);
        if let Some(record) = record {
            work(record, &mut cx);
        }
        cx.finish()
    }
}
