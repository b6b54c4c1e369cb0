//! A call of the library on one record, with its arguments as the caller wrote them.

use crate::check::{Checker, Context, Kind, Mode};
use crate::engine::request::{Input, Request};
use crate::engine::silencing::Silencer;
use crate::engine::source::Source;
use crate::engine::suggestions::proven_suggestions;
use crate::report::{Fix, ListReport, Verdict};
use crate::tape::{Node, Tag, Tape};

#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub kind: &'a Kind,
    /// A value, or a string that is read as text.
    pub input: Node<'a>,
    pub context: Option<Node<'a>>,
    pub mode: Mode,
}

impl<'a> Call<'a> {
    pub fn new(kind: &'a Kind, tape: &'a Tape, mode: Mode) -> Self {
        Self { kind, input: tape.root(), context: tape.context(), mode }
    }

    /// Hands the record to `work`, unless it cannot be read at all.
    pub fn run<T>(self, work: impl FnOnce(Node, &mut Checker) -> T) -> (Verdict, Option<T>) {
        self.with_request(|request| {
            let (mut verdict, result) = request.run(work);
            self.silencer(request.context).apply(&mut verdict);
            (verdict, result)
        })
    }

    pub fn check_list(self) -> ListReport {
        self.with_request(|request| {
            let mut report = request.check_list();
            self.silencer(request.context).apply(&mut report.verdict);
            report
        })
    }

    pub fn suggest(self) -> Vec<Fix> {
        self.with_request(|request| proven_suggestions(request, None))
    }

    fn silencer(self, context: &'a Context) -> Silencer<'a> {
        Silencer::new(self.input.as_str().unwrap_or_default(), context, &[])
    }

    fn with_request<T>(self, work: impl FnOnce(Request) -> T) -> T {
        let index = self.context.and_then(|context| context.get("index")).filter(|index| !index.is(Tag::Null));
        // An index that is no whole number is reported as naming no request.
        let index = index.map(|index| index.as_index().unwrap_or(u32::MAX));
        let source = self.input.as_str().map(Source::for_one_request);
        let input = source.as_ref().map_or(Input::Value(self.input), |source| Input::Text(source, index));
        work(Request { kind: self.kind, input, context: &Context::new(self.context), mode: self.mode })
    }
}
