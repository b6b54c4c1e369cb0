//! What a job is given besides its text.

use super::plan::Location;
use crate::check::{Checker, TextOr};
use crate::ray::model::nodes::NodeGroup;
use crate::report::wording::Named;
use crate::report::{Problem, Range, Value, Words};
use crate::tape::{Files, Node, Tag, Text};
use serde::Serialize;
use std::collections::BTreeMap;
use std::rc::Rc;

/// The context of a job.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct JobContext {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nodes: Option<TextOr<Vec<NodeGroup>>>,
    /// The program's arguments. What is not given takes the program's own default.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub args: Option<Vec<String>>,
    /// The program's environment.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub env: Option<BTreeMap<String, String>>,
    /// What is only known at run time, by the names in the outcome's `inputs`. It overrides any input.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub values: Option<BTreeMap<String, Value>>,
    /// The texts of the modules and configs that the job names, by path.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub files: Option<BTreeMap<String, String>>,
}

/// The text of a job and its context, once they are read.
pub struct Given<'a> {
    pub text: &'a Text,
    pub nodes: Option<Rc<[NodeGroup]>>,
    pub args: Vec<String>,
    pub env: Vec<(String, String)>,
    pub values: Vec<(String, Value)>,
    pub files: Rc<Files>,
    /// The outcome needs no picture of the nodes.
    pub is_brief: bool,
}

impl<'a> Given<'a> {
    /// `None` after reporting what cannot be read. Nodes that cannot be read count as not given.
    pub fn read(text: &'a Text, cx: &mut Checker) -> Option<Self> {
        let nodes = NodeGroup::given(cx);
        let errors = cx.errors();
        let args = cx.context("args").and_then(|list| cx.list(list)).into_iter().flatten();
        let args = args.filter_map(|argument| word(argument, cx)).collect();
        let env = entries("env", cx, word);
        let values = entries("values", cx, |value, _| value.to_value());
        entries(Files::KEY, cx, |text, cx| cx.string(text).map(drop));
        let files = cx.files().clone();
        (cx.errors() == errors).then_some(Self { text, nodes, args, env, values, files, is_brief: cx.is_brief() })
    }

    pub fn text_of(&self, location: &Location) -> &Text {
        if location.file.is_empty() { self.text } else { self.files.get(&location.file).unwrap_or(self.text) }
    }

    pub fn range(&self, location: &Location) -> Range {
        self.text_of(location).range(location.span)
    }

    /// `"input"`, or the key of a file in the context.
    pub fn source(&self, location: &Location) -> Words {
        self.text_of(location).source.clone()
    }

    /// `line 14`, or `line 3 of models.py`.
    pub fn line(&self, location: &Location) -> String {
        match (self.range(location).line, &*location.file) {
            (line, "") => format!("line {line}"),
            (line, file) => format!("line {line} of {}", Named(file)),
        }
    }

    pub fn report(&self, location: &Location, problem: Problem, cx: &mut Checker) {
        cx.extend([Problem { source: self.source(location), range: Some(self.range(location)), ..problem }]);
    }
}

fn entries<T>(key: &str, cx: &mut Checker, read: impl Fn(Node, &mut Checker) -> Option<T>) -> Vec<(String, T)> {
    let map = cx.context(key).and_then(|map| cx.map(map)).into_iter().flatten();
    map.filter_map(|entry| Some((entry.key().to_owned(), read(entry, cx)?))).collect()
}

/// An argument or the value of a variable. A number is taken as it would be typed.
fn word(node: Node, cx: &mut Checker) -> Option<String> {
    match node.as_number().filter(|_| !node.is(Tag::String)) {
        Some(number) => Some(number.to_string()),
        None => cx.string(node).map(str::to_owned),
    }
}
