//! The Rust interface: a typed record or its text goes in, and a typed report comes out.

use crate::check::{Format, Kind, Mode, Record};
use crate::engine::call::Call;
use crate::engine::kinds::kind;
use crate::report::{Fix, ListReport, Report, Value};
use crate::tape::{Builder, Emit, Tape};
use serde::Serialize;

/// A record of kind `T`, or a text that holds one.
pub trait Input<T>: Serialize {}

impl<T: Record> Input<T> for T {}
impl<T: Record> Input<T> for str {}
impl<T: Record> Input<T> for String {}

/// Records of kind `T`, or a text that holds a list of them.
pub trait ListInput<T>: Serialize {}

impl<T: Record> ListInput<T> for [T] {}
impl<T: Record> ListInput<T> for Vec<T> {}
impl<T: Record> ListInput<T> for str {}
impl<T: Record> ListInput<T> for String {}

/// Every problem with a record, and what the real system would compute from it.
pub fn check<T: Record>(input: &(impl Input<T> + ?Sized), context: &T::Context) -> Report<T, T::Outcome> {
    let (verdict, checked) = Call::new(kind_of::<T>(), &tape(&input, context), Mode::Strict).run(T::check);
    let (value, outcome) = checked.map_or((None, None), |checked| (checked.value, checked.outcome));
    Report { verdict, value, outcome }
}

/// Checks a list of records of kind `T`, and sorts it.
pub fn check_list<T: Record>(items: &(impl ListInput<T> + ?Sized), context: &T::Context) -> ListReport {
    kind_of::<T>().check_list(items, context)
}

/// Fixes that take a simulation to prove.
pub fn suggest<T: Record>(input: &(impl Input<T> + ?Sized), context: &T::Context) -> Vec<Fix> {
    kind_of::<T>().suggest(input, context)
}

impl Kind {
    /// As [`check`], for a kind that is chosen at run time. The input is a text, or any value of the record's shape.
    pub fn check(&self, input: &(impl Serialize + ?Sized), context: &impl Serialize) -> Report<Value, Value> {
        let (verdict, checked) = Call::new(self, &tape(&input, context), Mode::Strict).run(self.check);
        let (value, outcome) = checked.unwrap_or_default();
        Report {
            verdict,
            value: value.map(|value| value.to_value()),
            outcome: outcome.map(|outcome| outcome.to_value()),
        }
    }

    pub fn check_list(&self, items: &(impl Serialize + ?Sized), context: &impl Serialize) -> ListReport {
        Call::new(self, &tape(&items, context), Mode::Strict).check_list()
    }

    pub fn suggest(&self, input: &(impl Serialize + ?Sized), context: &impl Serialize) -> Vec<Fix> {
        Call::new(self, &tape(&input, context), Mode::Strict).suggest()
    }

    /// The formats that a record of this kind can be printed in.
    pub fn formats(&self) -> Vec<Format> {
        [self.formats, &[Format::Json]].concat()
    }

    pub fn has_order(&self) -> bool {
        self.comparison.is_some()
    }
}

#[expect(clippy::expect_used, reason = "only this crate implements Record, and each one is in the table")]
fn kind_of<T: Record>() -> &'static Kind {
    kind(T::KIND).expect("a record's kind is registered")
}

fn tape(input: &dyn Emit, context: &dyn Emit) -> Tape {
    let mut out = Builder::for_value();
    input.emit(&mut out);
    context.emit(&mut out);
    out.finish()
}
