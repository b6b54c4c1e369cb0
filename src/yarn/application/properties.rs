//! The properties of a Spark or MapReduce job, laid over one another, each with where it is written.

use super::job::Place;
use super::outcome::ApplicationInput;
use super::record::DEFAULT_QUEUE;
use super::rules::{MISSPELT_PROPERTY, NOT_COUNTED, PROPERTY_VALUE};
use super::submission::{Spelling, Written};
use crate::check::Checker;
use crate::report::spelling::closest;
use crate::report::wording::{Named, Quoted};
use crate::report::{Effect, Fix, Problem};
use crate::tape::{Node, Reading, Role, Span, Splice, Text};
use crate::yarn::settings::java;
use indexmap::IndexMap;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone)]
struct Property<'a> {
    /// Its text, or the name of what is unknown in it.
    value: Result<String, String>,
    origin: Origin<'a>,
    /// It takes the place of another value, which a file marks as `final`.
    overrides_final: bool,
}

impl Property<'_> {
    fn is_final(&self) -> bool {
        matches!(self.origin, Origin::Shared(node) if node.site().role == Some(Role::Final))
    }
}

#[derive(Clone, Copy)]
pub(super) enum Origin<'a> {
    /// In a file or a context that other jobs use too.
    Shared(Node<'a>),
    /// In the map of keys that is being checked.
    Own(Node<'a>),
    Written(&'a Text, &'a Written),
    /// Nowhere: it is being tried out for a suggestion.
    Trial,
}

/// Where a property is added to a job.
#[derive(Clone, Copy)]
pub(super) enum Addition<'a> {
    Map(Node<'a>),
    /// At an offset of a text, spelt as the function says for its key.
    Text(&'a Text, Option<usize>, fn(&str) -> Spelling),
}

#[derive(Clone)]
pub(super) struct Properties<'a> {
    by_key: BTreeMap<String, Property<'a>>,
    /// The job as a whole.
    pub whole: Place<'a>,
    addition: Addition<'a>,
}

impl<'a> Properties<'a> {
    pub fn new(whole: Place<'a>, addition: Addition<'a>) -> Self {
        Self { by_key: BTreeMap::new(), whole, addition }
    }

    /// Lays a property over those before it.
    pub fn set(&mut self, key: &str, value: Result<&str, &str>, origin: Origin<'a>) {
        // Spark and Hadoop fill in `${...}` as they read it, and a template is filled in before that.
        let is_open = |text: &str| text.contains("${") || text.contains("{{");
        let value = value.and_then(|text| if is_open(text) { Err(text) } else { Ok(text) });
        let value = value.map(String::from).map_err(String::from);
        let earlier = self.by_key.get(key);
        let overrides_final = earlier.is_some_and(|it| it.overrides_final || (it.is_final() && it.value != value));
        self.by_key.insert(key.into(), Property { value, origin, overrides_final });
    }

    pub fn set_written(&mut self, key: &str, text: &'a Text, written: &'a Written) {
        self.set(key, written.value.as_deref().map_err(String::as_str), Origin::Written(text, written));
    }

    pub fn try_out(&mut self, key: &str, value: &str) {
        self.set(key, Ok(value), Origin::Trial);
    }

    pub fn has(&self, key: &str) -> bool {
        self.by_key.contains_key(key)
    }

    /// The value as it is written, if it is set and known.
    pub fn text(&self, key: &str) -> Option<&str> {
        self.by_key.get(key)?.value.as_deref().ok()
    }

    /// The names that stand between `prefix` and `suffix` in the keys that are set.
    pub fn names_between<'p>(&'p self, prefix: &'p str, suffix: &'p str) -> impl Iterator<Item = &'p str> {
        self.by_key.keys().filter_map(move |key| key.strip_prefix(prefix)?.strip_suffix(suffix))
    }

    pub fn written_at(&self, key: &str) -> Option<Place<'a>> {
        match self.by_key.get(key)?.origin {
            Origin::Shared(node) | Origin::Own(node) => Some(Place::Node(node)),
            Origin::Written(text, written) => Some(Place::Text(text, written.span)),
            Origin::Trial => None,
        }
    }

    /// Where a property is written, or else the job as a whole.
    pub fn place(&self, key: &str) -> Place<'a> {
        self.written_at(key).unwrap_or(self.whole)
    }

    /// A fix that gives this job, and no other, another value. `title` gets the property as it would be written.
    pub fn fix(&self, key: &str, value: &str, title: impl Fn(&str) -> String) -> Option<Fix> {
        let splice = |text: &Text, spelt: &str, splice| Reading::quiet(text).fix(title(spelt), false, splice);
        let origin = self.by_key.get(key).map(|property| property.origin);
        if let Some(Origin::Written(text, written)) = origin {
            if let Some(replacement) = written.literal.as_ref().and_then(|literal| literal.replaced(value, text.body()))
            {
                return splice(text, &written.spelling.spell(key, value), replacement);
            } else if written.spelling == Spelling::Builder
                && !matches!(self.addition, Addition::Text(own, ..) if own.source == text.source)
            {
                // No option of the command outranks what its script sets.
                return None;
            }
        }
        match self.addition {
            Addition::Map(map) => {
                let change = if let Some(Origin::Own(node)) = origin { node.set(value) } else { map.put(key, value) };
                change.offered(title(&Spelling::Key.spell(key, value)))
            }
            Addition::Text(text, offset, spelling) => {
                let spelt = spelling(key).spell(key, value);
                let gap = if spelling(key) == Spelling::Builder { "" } else { " " };
                splice(text, &spelt, Splice::new(Span::at(offset?), format!("{gap}{spelt}")))
            }
        }
    }
}

/// Reads properties as the types that they must have, and reports those that do not have them.
pub(super) struct PropertyReader<'r, 'a, 'c> {
    pub properties: &'r Properties<'a>,
    cx: &'r mut Checker<'c>,
    /// `Spark` or `Hadoop`.
    system: &'static str,
    pub has_unknown: bool,
    pub has_unreadable: bool,
    /// The keys that were looked for.
    wanted: BTreeSet<String>,
    /// The properties that every job has, each with what it is when it is not set.
    defaults: IndexMap<String, String>,
}

impl<'r, 'a, 'c> PropertyReader<'r, 'a, 'c> {
    pub fn new(properties: &'r Properties<'a>, system: &'static str, cx: &'r mut Checker<'c>) -> Self {
        Self {
            properties,
            cx,
            system,
            has_unknown: false,
            has_unreadable: false,
            wanted: BTreeSet::new(),
            defaults: IndexMap::new(),
        }
    }

    pub fn report(&mut self, key: &str, problem: Problem) {
        self.properties.place(key).report(self.cx, problem);
    }

    /// Reports a problem with a property, and offers a value that mends it.
    pub fn report_with(&mut self, key: &str, problem: Problem, better: Option<String>) {
        let fix = better.and_then(|better| self.properties.fix(key, &better, |spelt| format!("Write {spelt}")));
        self.report(key, problem.fix(fix));
    }

    /// The trimmed value. `None` if it is not set, or after reporting that it is unknown.
    pub fn text(&mut self, key: &str) -> Option<&'r str> {
        let value = self.known(key);
        self.has_unknown |= value.is_none() && self.properties.has(key);
        value
    }

    /// As `text`, for a value on which no size rests.
    fn known(&mut self, key: &str) -> Option<&'r str> {
        self.wanted.insert(key.into());
        let property = self.properties.by_key.get(key)?;
        let name = match &property.value {
            // The client takes the job's value, and the master reads its own node's file.
            Ok(_) if property.overrides_final => {
                let message = format!("{} is final in the settings, so the master may ignore this value.", Named(key));
                self.report(key, NOT_COUNTED.problem(Effect::Unknown, message, "Leave it out, or change it there."));
                return None;
            }
            Ok(text) => return Some(java::trim(text)),
            Err(name) => name,
        };
        let message = format!("{} rests on {}, which is only known at run time.", Named(key), Named(name));
        let help = "Give it in values or env (--set or --env on the command line), or write the value itself.";
        self.report(key, NOT_COUNTED.problem(Effect::Unknown, message, help));
        None
    }

    /// The value as `parse` reads it. `mend` gives what was probably meant by one that it cannot read.
    pub fn parsed<T>(
        &mut self,
        key: &str,
        needed: &str,
        parse: impl FnOnce(&str) -> Option<T>,
        mend: impl FnOnce(&str) -> Option<String>,
    ) -> Option<T> {
        let text = self.text(key)?;
        let value = parse(text);
        if value.is_none() {
            self.has_unreadable = true;
            let message = format!("{} is {}, which {} cannot read.", Named(key), Quoted(text), self.system);
            self.report_with(
                key,
                PROPERTY_VALUE.problem(Effect::Rejects, message, format!("Write {needed}.")),
                mend(text),
            );
        }
        value
    }

    /// Notes a property that every job has, with the value that it has unless it is set.
    pub fn note_default(&mut self, key: &str, value: impl ToString) {
        self.defaults.insert(key.into(), value.to_string());
    }

    /// Those properties, and then the others that were read and are set.
    pub fn inputs(&self) -> Vec<ApplicationInput> {
        let others = self.wanted.iter().filter(|key| self.properties.has(key) && !self.defaults.contains_key(*key));
        let input = |key: &String| {
            let is_default = !self.properties.has(key);
            let value = if is_default { self.defaults.get(key).map(String::as_str) } else { self.properties.text(key) };
            ApplicationInput { name: key.clone(), value: value.map(String::from), is_default }
        };
        self.defaults.keys().chain(others).map(input).collect()
    }

    /// The queue's name. `None` after reporting that it is unknown.
    pub fn queue(&mut self, key: &str) -> Option<String> {
        self.note_default(key, DEFAULT_QUEUE);
        let named = self.known(key);
        named.or((!self.properties.has(key)).then_some(DEFAULT_QUEUE)).map(String::from)
    }

    /// Warns of each of the job's own keys that is a slip for one that was looked for.
    pub fn report_slips(&mut self) {
        // A key with a resource's name in it is close to that of many another resource.
        let is_absent = |key: &&str| !self.properties.has(key) && !key.ends_with(".amount");
        let absent: Vec<_> = self.wanted.iter().map(String::as_str).filter(is_absent).collect();
        for (key, property) in self.properties.by_key.iter().filter(|(key, _)| !self.wanted.contains(*key)) {
            let is_own = !matches!(property.origin, Origin::Shared(_));
            if is_own && let Some(meant) = closest(key, absent.iter().copied()) {
                let message = format!("{} has no property {}, and ignores it.", self.system, Named(key));
                let problem = MISSPELT_PROPERTY.problem(Effect::Changes, message, format!("Did you mean {meant}?"));
                self.properties.place(key).report(self.cx, problem);
            }
        }
    }

    pub fn whole(&mut self, key: &str, least: i32) -> Option<i32> {
        let needed = format!("a whole number from {least} up");
        self.parsed(key, &needed, |text| java::parse_int(text).filter(|&number| number >= least), |_| None)
    }

    /// An amount of some resource type that has no unit.
    pub fn amount(&mut self, key: &str) -> Option<i32> {
        if !self.properties.text(key).is_some_and(|amount| amount.ends_with(char::is_alphabetic)) {
            return self.whole(key, 0);
        }
        self.has_unknown = true;
        let message = format!("{} has a unit, and such amounts are not counted.", Named(key));
        self.report(key, NOT_COUNTED.problem(Effect::Unknown, message, "Check the job as a record."));
        None
    }

    pub fn positive(&mut self, key: &str) -> Option<f64> {
        let parse = |text: &str| text.parse().ok().filter(|number: &f64| number.is_finite() && *number > 0.0);
        self.parsed(key, "a number above 0", parse, |_| None)
    }

    pub fn switch(&mut self, key: &str) -> Option<bool> {
        self.parsed(key, "true or false", java::parse_boolean, |_| None)
    }
}
