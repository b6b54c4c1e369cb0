//! The flags of a program that is not followed, but whose requests are known from them.

use super::launcher::{Launcher, Process};
use crate::ray::job::libraries::Origin;
use crate::ray::job::plan::{Input, Location};
use crate::report::Value;
use crate::report::wording::{Named, Quoted};
use crate::syntax::python::InputKind;
use crate::syntax::shell::Word;
use std::rc::Rc;

/// A larger count is past what any cluster holds, and is taken as this one.
const LARGEST_COUNT: usize = 65_536;

pub struct Flag {
    /// Its name, and then any short or earlier ones.
    pub names: &'static [&'static str],
    /// Empty if it is not set.
    pub default: &'static str,
}

impl Flag {
    pub const fn new(names: &'static [&'static str], default: &'static str) -> Self {
        Self { names, default }
    }
}

/// Flags as they are given, and what has been read of them.
pub struct Flags<'p> {
    process: &'p Process,
    /// A switch has the value `true`.
    given: Vec<(&'p str, Word)>,
    /// False if a config file that was not read may set any flag that is not given.
    pub has_defaults: bool,
    /// The inputs that have been read.
    inputs: Vec<Rc<str>>,
    /// Whether all that has been read is known.
    pub is_certain: bool,
}

impl<'p> Flags<'p> {
    /// Reads `--name value`, `--name=value` and `--switch`, and Hydra's `name=value`, `+name=value` and `++name=value`.
    pub fn new(words: &'p [Word], process: &'p Process) -> Self {
        let (mut given, mut words) = (vec![], words.iter().peekable());
        while let Some(word) = words.next() {
            if let Some((name, value)) = word.split_once('=') {
                given.push((name.trim_start_matches('+'), value));
            } else if word.prefix().starts_with('-') {
                let value = words.next_if(|next| !next.prefix().starts_with('-')).cloned();
                given.push((word.prefix(), value.unwrap_or_else(|| Word::known("true", word.span))));
            }
        }
        Self { process, given, has_defaults: true, inputs: vec![], is_certain: true }
    }

    /// The last value of a flag, and the name that it is given under.
    pub fn find(&self, flag: &Flag) -> Option<&(&'p str, Word)> {
        let plain = |name: &str| name.replace('_', "-");
        self.given.iter().rfind(|(given, _)| flag.names.iter().any(|name| plain(name) == plain(given)))
    }

    /// Notes each flag that sizes something which the tables do not know, as another version's may.
    pub fn leave_other_sizes(&self, known: &[&Flag], launcher: &mut Launcher) {
        let is_size = |name: &str| ["nnodes", "num_nodes", "gpus_per_node"].iter().any(|end| name.ends_with(end));
        let is_known = |name: &str| known.iter().any(|flag| flag.names.contains(&name));
        for (name, value) in self.given.iter().filter(|(name, _)| is_size(name) && !is_known(name)) {
            let sentence = format!("What {} asks for is not counted.", Named(name));
            launcher.leave_unmodelled(&sentence, &self.process.passage.location(value.span));
        }
    }

    /// Where a flag's value is written, or else the command.
    pub fn location(&self, flag: &Flag) -> Location {
        self.find(flag).map_or(self.process.location(), |(_, word)| self.process.passage.location(word.span))
    }

    /// Whether a flag has a value, which need not be known.
    pub fn is_set(&self, flag: &Flag) -> bool {
        self.find(flag).is_some_and(|(_, word)| word.text() != Some(""))
    }

    /// The value of a flag, which becomes an input. `None` after noting that it is not known.
    pub fn text(&mut self, flag: &Flag, launcher: &mut Launcher) -> Option<String> {
        let (name, word) = self.find(flag).map_or((flag.names[0], None), |(name, word)| (*name, Some(word.clone())));
        let supplied = launcher.supplied(name);
        let (value, is_default) = match &word {
            _ if supplied.is_some() => (supplied.clone(), false),
            // Hydra fills in `${other.key}` by itself.
            Some(word) => (word.text().filter(|text| !text.contains("${")).map(str::to_owned), false),
            None => (self.has_defaults.then(|| flag.default.to_owned()), true),
        };
        let Some(value) = value else {
            let variable = word.as_ref().and_then(Word::unknown).filter(|name| !name.starts_with(['$', '`']));
            let kind = if variable.is_some() { InputKind::Variable } else { InputKind::Argument };
            launcher.leave_missing(variable.unwrap_or(name), kind, &self.location(flag));
            self.is_certain = false;
            return None;
        };
        let variables =
            word.as_ref().filter(|_| supplied.is_none()).map(|word| launcher.variables_of(word)).unwrap_or_default();
        if variables.is_empty() && (!is_default || value.parse::<f64>().is_ok()) {
            let written = word.map(|word| self.process.passage.location(word.site().value));
            let kind = if written.is_some() { InputKind::Constant } else { InputKind::Argument };
            let location = written.unwrap_or_else(|| self.process.location());
            let input = Input { kind, location, value: Some(Value::String(value.clone())), is_default };
            launcher.plan.inputs.insert(name.into(), input);
            self.inputs.push(name.into());
        }
        self.inputs.extend(variables);
        Some(value.trim_matches(['"', '\'']).to_owned())
    }

    /// `None` if it is not set or not known, or after noting that it is no number.
    pub fn number(&mut self, flag: &Flag, launcher: &mut Launcher) -> Option<f64> {
        self.parsed(flag, "a number", launcher, |text| {
            text.parse().ok().filter(|it: &f64| it.is_finite() && *it >= 0.0)
        })
    }

    /// One that is not known is taken as 1.
    pub fn count(&mut self, flag: &Flag, launcher: &mut Launcher) -> usize {
        let count: Option<usize> = self.parsed(flag, "a whole number", launcher, |text| text.parse().ok());
        let is_unset = flag.default.is_empty() && self.find(flag).is_none();
        count.unwrap_or(usize::from(!is_unset)).min(LARGEST_COUNT)
    }

    /// `None` if it is not known.
    pub fn truth(&mut self, flag: &Flag, launcher: &mut Launcher) -> Option<bool> {
        self.text(flag, launcher).map(|text| !matches!(text.to_lowercase().as_str(), "" | "0" | "false" | "null"))
    }

    fn parsed<T>(
        &mut self,
        flag: &Flag,
        what: &str,
        launcher: &mut Launcher,
        parse: fn(&str) -> Option<T>,
    ) -> Option<T> {
        let text = self.text(flag, launcher).filter(|text| !text.is_empty() || !flag.default.is_empty())?;
        let value = parse(&text);
        if value.is_none() {
            let name = self.find(flag).map_or(flag.names[0], |(name, _)| name);
            let message = format!("{name} must be {what}, and it is {}.", Quoted(&text));
            launcher.stop(self.location(flag), message, "Write such a number.");
            self.is_certain = false;
        }
        value
    }

    /// For something that is asked for by the flags that have been read since the last one was, and is written at `flag`.
    pub fn origin(&mut self, name: &str, flag: &Flag) -> Origin {
        Origin { name: name.into(), location: self.location(flag), inputs: std::mem::take(&mut self.inputs) }
    }
}
