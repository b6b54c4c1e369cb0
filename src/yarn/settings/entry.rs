//! One key that is set: its value as Hadoop parses it, and its problems and fixes.

use super::rules::SETTING_VALUE;
use super::{families, java, variables};
use crate::check::{Change, Checker};
use crate::report::wording::{Named, Quoted};
use crate::report::{Effect, Fix, Problem};
use crate::syntax::properties;
use crate::tape::{Node, Tag};
use std::borrow::Cow;
use std::cell::Cell;

pub(crate) struct Entry<'a> {
    pub key: &'a str,
    pub node: Node<'a>,
    written: Cow<'a, str>,
    pub(super) value: Expanded,
    /// A file that is included further on may set it again.
    pub(super) is_overridable: bool,
    /// It is not written, but comes with the installation. Its node is then the map that could override it.
    pub is_stock: bool,
    is_reported: Cell<bool>,
    is_refused: Cell<bool>,
    is_variable: Cell<bool>,
}

pub(super) enum Expanded {
    AsWritten,
    To(String),
    /// That is reported, and nothing may rest on the value.
    Unknowable,
}

/// The value of a key as text, if it is a string, a number or a boolean.
pub(super) fn scalar_text(node: Node<'_>) -> Option<Cow<'_, str>> {
    match node.tag() {
        Tag::String => node.as_str().map(Cow::Borrowed),
        Tag::Number | Tag::Bool => properties::scalar(&node.to_value()?).map(Cow::Owned),
        _ => None,
    }
}

/// Makes a warning of a refusal that something unreadable may lift.
pub(crate) fn unconfirmed(mut problem: Problem) -> Problem {
    if problem.effect != Effect::Rejects {
        return problem;
    }
    problem.fixes.clear();
    with_more_help(problem, "What could not be read here may change this.").with_effect(Effect::Unknown)
}

pub(crate) fn with_more_help(problem: Problem, more: &str) -> Problem {
    Problem { help: format!("{} {more}", problem.help).into(), ..problem }
}

impl<'a> Entry<'a> {
    pub(super) fn new(key: &'a str, node: Node<'a>, written: Option<Cow<'a, str>>) -> Self {
        Self {
            key,
            node,
            value: if written.is_some() { Expanded::AsWritten } else { Expanded::Unknowable },
            written: written.unwrap_or_default(),
            is_overridable: false,
            is_stock: false,
            is_reported: Cell::new(false),
            is_refused: Cell::new(false),
            is_variable: Cell::new(false),
        }
    }

    /// Nobody wrote it, so no advice is given on it.
    pub(super) fn stock(key: &'static str, value: &'static str, map: Node<'a>) -> Self {
        Self { is_stock: true, is_reported: Cell::new(true), ..Self::new(key, map, Some(value.into())) }
    }

    /// The value with its variables expanded, unless that cannot be done here.
    pub fn text(&self) -> Option<&str> {
        match &self.value {
            Expanded::AsWritten => Some(&self.written),
            Expanded::To(text) => Some(text),
            Expanded::Unknowable => None,
        }
    }

    pub fn written(&self) -> &str {
        &self.written
    }

    /// Its text, for another key that reads it as `${name}`.
    pub(super) fn use_as_variable(&self) -> &str {
        self.is_variable.set(true);
        &self.written
    }

    pub fn is_variable(&self) -> bool {
        self.is_variable.get()
    }

    /// Whether it belongs to the scheduler or to the limits and switches around it.
    pub fn matters(&self) -> bool {
        families::matters(self.key)
    }

    /// Whether it has a problem already. One cause gives one problem, so later checks pass it by.
    pub fn is_reported(&self) -> bool {
        self.is_reported.get()
    }

    pub fn is_refused(&self) -> bool {
        self.is_refused.get()
    }

    pub fn count_as_reported(&self) {
        self.is_reported.set(true);
    }

    pub fn report(&self, cx: &mut Checker, problem: Problem) {
        cx.report(self.node, self.noted(problem));
    }

    pub fn report_key(&self, cx: &mut Checker, problem: Problem) {
        cx.report_key(self.node, self.noted(problem));
    }

    fn noted(&self, problem: Problem) -> Problem {
        self.count_as_reported();
        self.is_refused.set(self.is_refused() || problem.effect == Effect::Rejects);
        if self.is_overridable { unconfirmed(problem) } else { problem }
    }

    /// Gives it another value, unless it takes its value from a variable.
    pub fn set(&self, value: &str) -> Change {
        match self.value {
            _ if self.is_stock => self.node.put(self.key, value),
            Expanded::AsWritten => self.node.set(value),
            _ => Change::default(),
        }
    }

    /// As `set`, with a title. It is safe if the new value means the same, and no other key reads this one.
    pub fn change_to(&self, value: &str, means_the_same: bool) -> Option<Fix> {
        self.set(value).titled(format!("Change it to {}", Quoted(value)), means_the_same && !self.is_variable())
    }

    /// The value as a Java int. Anything else is reported.
    pub fn int(&self, cx: &mut Checker) -> Option<i32> {
        let parse = |text: &str| java::parse_setting(text)?.try_into().ok();
        self.parse(cx, "a whole number up to 2147483647", parse)
    }

    /// The value as a Java long. Anything else is reported.
    pub fn long(&self, cx: &mut Checker) -> Option<i64> {
        self.parse(cx, "a whole number", java::parse_setting)
    }

    /// The value as a Java float. Anything else is reported.
    pub fn float(&self, cx: &mut Checker) -> Option<f32> {
        // 10% could be meant as 10 or as 0.1, so it gets no fix.
        self.parse(cx, "a number", |text| java::parse_float(text).filter(|_| !self.written.contains('%')))
    }

    /// What `parse` makes of the value. If nothing, that is reported as not being what is `needed`.
    pub fn parse<T>(&self, cx: &mut Checker, needed: &str, parse: impl Fn(&str) -> Option<T>) -> Option<T> {
        let text = self.text()?;
        let value = parse(text);
        if value.is_none() && !self.is_reported() {
            self.report(cx, self.unparsable(text, needed, &|text| parse(text).is_some()));
        }
        value
    }

    fn unparsable(&self, text: &str, needed: &str, parses: &dyn Fn(&str) -> bool) -> Problem {
        let message = format!("{} is {}, and Hadoop needs {needed}.", Named(self.key), Quoted(text));
        let help = if let Some(variable) = variables::first_variable(text) {
            format!(
                "No key or variable called {} is set here. Set it, or write the value itself.",
                Quoted(variable.name)
            )
        } else if !text.is_ascii() {
            "It holds a character outside ASCII, perhaps an invisible one. Type it again.".into()
        } else if java::trim(text) != text && parses(java::trim(text)) {
            "Hadoop does not trim this value. Remove the blanks around it.".into()
        } else {
            "Write just that, with no unit, percent sign, quotes or thousands separator.".into()
        };
        let tidied = text.trim_matches(|c: char| !c.is_ascii_graphic() || matches!(c, '"' | '\'' | '%'));
        // Outside ASCII only a blank is sure to mean nothing, and only a capacity is a percentage anyway.
        let means_the_same = text.trim().is_ascii() && (!text.contains('%') || self.key.ends_with("capacity"));
        let fix = if parses(tidied) { self.change_to(tidied, means_the_same) } else { None };
        SETTING_VALUE.problem(Effect::Rejects, message, help).fix(fix)
    }
}
