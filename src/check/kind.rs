use super::readers::{HAS_READERS, USE_THE_WHOLE, if_built_in};
use super::{Checker, ContextText, Format, Ordered, Record, Sorter};
use crate::report::{Effect, Fix, Sorted};
use crate::syntax::json;
use crate::tape::{Emit, Node, ReadText, SYNTAX, Span, Text};
use std::cmp::Ordering;

/// What one part of the crate adds to the tables in `kinds.rs`.
#[derive(Clone, Copy)]
pub struct Part {
    pub kinds: &'static [Kind],
    pub context_texts: &'static [ContextText],
    /// Finds the requests in a text, in the order in which `Reading::nth` counts them. A record in plain JSON is
    /// found by its telltale keys instead.
    pub find: fn(&Text) -> Vec<Located>,
}

impl Part {
    pub const EMPTY: Self = Self { kinds: &[], context_texts: &[], find: |_| Vec::new() };

    /// A part that finds requests in texts, if the build has their readers.
    pub const fn finding(find: fn(&Text) -> Vec<Located>) -> Self {
        if HAS_READERS { Self { find, ..Self::EMPTY } } else { Self::EMPTY }
    }
}

/// The kind of a request, and where it is written.
pub type Located = (&'static str, Span);

type Boxed = Option<Box<dyn Emit>>;

/// A kind of record, for choosing one by name at run time.
#[derive(Clone, Copy)]
pub struct Kind {
    pub name: &'static str,
    pub(crate) context_keys: &'static [&'static str],
    pub(crate) telltale_keys: &'static [&'static str],
    pub(crate) formats: &'static [Format],
    pub(crate) read_text: ReadText,
    /// Gives the value and the outcome.
    pub(crate) check: fn(Node, &mut Checker) -> (Boxed, Boxed),
    pub(crate) check_list: fn(Node, &mut Checker) -> Sorted,
    pub(crate) suggest: fn(Node, &mut Checker) -> Vec<Fix>,
    pub(crate) print: fn(Node, &mut Checker, Format) -> Option<String>,
    pub(crate) comparison: Option<Comparison>,
    #[cfg(feature = "schema")]
    pub(crate) schemas: Schemas,
}

#[derive(Clone, Copy)]
#[cfg_attr(not(target_arch = "wasm32"), expect(dead_code, reason = "Rust callers use Ord and Hash"))]
pub struct Comparison {
    pub compare: fn(Node, Node, &mut Checker) -> Option<Ordering>,
    pub hash_code: fn(Node, &mut Checker) -> Option<i32>,
}

/// Of the record, its context and its outcome.
#[cfg(feature = "schema")]
pub type Schemas = [fn(&mut schemars::SchemaGenerator) -> schemars::Schema; 3];

#[cfg(feature = "schema")]
pub use schemars::JsonSchema as Described;
#[cfg(not(feature = "schema"))]
pub use std::any::Any as Described;

impl Kind {
    /// A kind with no order: a list of it stays as it was written.
    pub(crate) const fn of<T: Record<Context: Described, Outcome: Described> + Described>() -> Self {
        Self::sorted_by::<T>(|list, cx| as_written(T::check_list(list, cx).iter().map(Option::is_some)), None)
    }

    /// A kind that is only ever given as text, and so is refused by a build that has no readers.
    pub(crate) const fn of_text<T: Record<Context: Described, Outcome: Described> + Described>() -> Self {
        if HAS_READERS {
            return Self::of::<T>();
        }
        Self {
            check: |node, cx| (refuse_kind(node, cx), None),
            check_list: |list, cx| refuse_kind(list, cx).unwrap_or_default(),
            suggest: |_, _| Vec::new(),
            print: |node, cx, _| refuse_kind(node, cx),
            ..Self::of::<T>()
        }
    }

    pub(crate) const fn ordered<T: Record<Context: Described, Outcome: Described> + Described + Ordered>() -> Self {
        let comparison = Comparison {
            compare: |a, b, cx| Some(T::read(a, cx)?.order(&T::read(b, cx)?)),
            hash_code: |node, cx| Some(T::read(node, cx)?.hash_code()),
        };
        let check_list = |list: Node, cx: &mut Checker| {
            let mut sorter = Sorter::new(list.len());
            T::check_into(list, cx, &mut sorter);
            sorter.finish()
        };
        Self::sorted_by::<T>(check_list, Some(comparison))
    }

    const fn sorted_by<T: Record<Context: Described, Outcome: Described> + Described>(
        check_list: fn(Node, &mut Checker) -> Sorted,
        comparison: Option<Comparison>,
    ) -> Self {
        Self {
            name: T::KIND,
            context_keys: T::CONTEXT_KEYS,
            telltale_keys: T::TELLTALE_KEYS,
            formats: T::FORMATS,
            read_text: if_built_in(T::READ_TEXT),
            check: |node, cx| {
                let checked = T::check(node, cx);
                (checked.value.map(boxed), checked.outcome.map(boxed))
            },
            check_list,
            suggest: T::suggest,
            print: |node, cx, format| print(&T::read(node, cx)?, format),
            comparison,
            #[cfg(feature = "schema")]
            schemas: [
                schemars::SchemaGenerator::subschema_for::<T>,
                schemars::SchemaGenerator::subschema_for::<T::Context>,
                schemars::SchemaGenerator::subschema_for::<T::Outcome>,
            ],
        }
    }
}

/// A record as text, or `None` if its kind has no such format.
pub fn print<T: Record>(record: &T, format: Format) -> Option<String> {
    if format == Format::Json { Some(json::pretty(&record.to_value())) } else { record.print(format) }
}

fn boxed(value: impl Emit + 'static) -> Box<dyn Emit> {
    Box::new(value)
}

fn as_written(readable: impl Iterator<Item = bool>) -> Sorted {
    let (mut order, mut unreadable) = (Vec::new(), Vec::new());
    for (index, readable) in (0..).zip(readable) {
        if readable { &mut order } else { &mut unreadable }.push(index);
    }
    order.append(&mut unreadable);
    Sorted { deciders: vec![Sorted::TIE; order.len().saturating_sub(1)], order, fields: Vec::new() }
}

fn refuse_kind<T>(node: Node, cx: &mut Checker) -> Option<T> {
    cx.report(node, SYNTAX.problem(Effect::Rejects, "willitfit/core does not read programs.", USE_THE_WHOLE));
    None
}
