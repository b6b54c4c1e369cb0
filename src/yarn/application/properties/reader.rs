use super::{Origin, Properties};
use crate::check::Checker;
use crate::report::spelling::closest;
use crate::report::wording::{Named, Quoted};
use crate::report::{Effect, Problem};
use crate::yarn::application::outcome::ApplicationInput;
use crate::yarn::application::rules::{MISSPELT_PROPERTY, NOT_COUNTED, PROPERTY_VALUE};
use crate::yarn::settings::families::DEFAULT_QUEUE;
use crate::yarn::settings::java;
use indexmap::IndexMap;
use std::collections::BTreeSet;

/// Reads properties as the types that they must have, and reports those that do not have them.
pub(in crate::yarn::application) struct PropertyReader<'r, 'a, 'c> {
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
