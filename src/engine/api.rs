//! The Rust interface. An input is anything that serde can serialize; a string is read as text.

use crate::check::{Format, Kind, Mode, Record};
use crate::engine::call::Call;
use crate::engine::kinds::kind;
use crate::report::{Fix, ListReport, Report, Value};
use crate::tape::{Builder, Emit, Tape};
use serde::Serialize;

/// Checks a record of kind `T`, given as a `T`, as text, or as any value of its shape.
pub fn check<T: Record>(input: &(impl Serialize + ?Sized), context: &T::Context) -> Report<T, T::Outcome> {
    let (verdict, checked) = Call::new(kind_of::<T>(), &tape(&input, context), Mode::Strict).run(T::check);
    let (value, outcome) = checked.map_or((None, None), |checked| (checked.value, checked.outcome));
    Report { verdict, value, outcome }
}

/// Checks a list of records of kind `T`, and sorts it.
pub fn check_list<T: Record>(items: &(impl Serialize + ?Sized), context: &T::Context) -> ListReport {
    kind_of::<T>().check_list(items, context)
}

/// Fixes that take a simulation to prove.
pub fn suggest<T: Record>(input: &(impl Serialize + ?Sized), context: &T::Context) -> Vec<Fix> {
    kind_of::<T>().suggest(input, context)
}

impl Kind {
    /// As [`check`], with plain values for the context, the record and the outcome.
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
