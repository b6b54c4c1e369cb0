//! One way through for every check: a value or a text, to the tape, to the kind's rules.

use crate::check::{Checker, Context, Kind, Mode};
use crate::engine::kinds::context_keys;
use crate::engine::source::Source;
use crate::report::{ListReport, Problems, Verdict, Within};
use crate::tape::{Builder, Emit, Node, Tape};

#[derive(Clone, Copy)]
pub enum Input<'a> {
    Value(Node<'a>),
    /// A text, and the index of a request in it. The default is the first of its kind.
    Text(&'a Source, Option<u32>),
}

/// A record to check. Its text and its context may be shared with other requests.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub kind: &'a Kind,
    pub input: Input<'a>,
    pub context: &'a Context<'a>,
    pub mode: Mode,
}

impl Request<'_> {
    /// Hands the record to `work`, unless it cannot be read at all.
    pub fn run<T>(self, work: impl FnOnce(Node, &mut Checker) -> T) -> (Verdict, Option<T>) {
        self.open(false, work)
    }

    pub fn check_list(self) -> ListReport {
        let (verdict, sorted) = self.open(true, |list, cx| {
            cx.list(list)?;
            Some((self.kind.check_list)(list, cx))
        });
        ListReport { verdict, sorted: sorted.flatten().unwrap_or_default() }
    }

    fn open<T>(self, list: bool, work: impl FnOnce(Node, &mut Checker) -> T) -> (Verdict, Option<T>) {
        let (value, (tape, problems)) = match self.input {
            Input::Value(node) => match node.past_limit() {
                Some(limit) => (None, (None, limit.problem().into())),
                None => (Some(node), (None, Problems::default())),
            },
            Input::Text(source, index) => {
                let within = Within { kind: self.kind.name.into(), index, list, shared: false };
                (None, source.read(within, self.kind.read_text))
            }
        };
        let record = tape.as_ref().map(Tape::root).or(value);
        let mut cx = Checker::new(self.mode, self.context, record.and_then(Node::implied));
        cx.append(problems);
        cx.check_context_keys(&context_keys, self.kind.context_keys);
        let result = record.map(|record| work(record, &mut cx));
        (cx.finish(), result)
    }
}

/// A tape that holds only a context, for `Context::new(tape.context())`.
pub fn context_tape(context: &dyn Emit) -> Tape {
    let mut out = Builder::for_value();
    out.null();
    context.emit(&mut out);
    out.finish()
}
