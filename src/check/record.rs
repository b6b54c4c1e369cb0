use super::{Checker, Ordered, Sorter};
use crate::report::Fix;
use crate::syntax::json;
use crate::tape::{Node, ReadText};
use serde::Serialize;

/// A kind of request that can be checked. Only this crate implements it.
pub trait Record: Serialize + Sized + 'static {
    /// Its name, such as `"reservation-request"`.
    const KIND: &'static str;
    /// What a check can be given besides the record.
    type Context: Serialize + Default;
    /// What the real system would compute from it.
    type Outcome: Serialize + 'static;

    /// The keys of `Context`.
    #[doc(hidden)]
    const CONTEXT_KEYS: &'static [&'static str] = &[];
    /// Keys of which any one marks a JSON object as this kind.
    #[doc(hidden)]
    const TELLTALE_KEYS: &'static [&'static str] = &[];
    #[doc(hidden)]
    const READ_TEXT: ReadText = json::read;
    /// The formats that `print` writes, besides JSON.
    #[doc(hidden)]
    const FORMATS: &'static [Format] = &[];

    /// Reads the record and reports every problem. It gives a value whenever the fields can be read, valid or not.
    #[doc(hidden)]
    fn check(node: Node, cx: &mut Checker) -> Checked<Self>;

    /// As `check`, where only the value is wanted. Override it to leave out costly work.
    #[doc(hidden)]
    fn read(node: Node, cx: &mut Checker) -> Option<Self> {
        Self::check(node, cx).value
    }

    /// Checks each item of a list that has no order. Override it to judge the items together.
    #[doc(hidden)]
    fn check_list(list: Node, cx: &mut Checker) -> Vec<Option<Self>> {
        list.children().map(|item| Self::check(item, cx).value).collect()
    }

    /// Checks each item of a list that is to be sorted. Override it to read the context once.
    #[doc(hidden)]
    fn check_into(list: Node, cx: &mut Checker, sorter: &mut Sorter<Self>)
    where
        Self: Ordered,
    {
        for node in list.children() {
            sorter.add(Self::check(node, cx).value);
        }
    }

    /// Fixes that take a simulation to prove.
    #[doc(hidden)]
    fn suggest(_node: Node, _cx: &mut Checker) -> Vec<Fix> {
        Vec::new()
    }

    /// The record in one of `FORMATS`.
    #[doc(hidden)]
    fn print(&self, _format: Format) -> Option<String> {
        None
    }
}

pub struct Checked<T: Record> {
    pub value: Option<T>,
    pub outcome: Option<T::Outcome>,
}

impl<T: Record> From<Option<T>> for Checked<T> {
    fn from(value: Option<T>) -> Self {
        Self { value, outcome: None }
    }
}

/// The context of a kind that takes none.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct NoContext {}

/// A part of a context, given as a value or as the text of a file or reply.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(inline))]
#[serde(untagged)]
pub enum TextOr<T> {
    Text(String),
    Value(T),
}

/// What a record can be printed as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Format {
    Python,
    Java,
    Curl,
    Xml,
    Properties,
    Json,
}

impl std::str::FromStr for Format {
    type Err = ();

    fn from_str(name: &str) -> Result<Self, ()> {
        Ok(match name {
            "python" => Self::Python,
            "java" => Self::Java,
            "curl" => Self::Curl,
            "xml" => Self::Xml,
            "properties" => Self::Properties,
            "json" => Self::Json,
            _ => return Err(()),
        })
    }
}
