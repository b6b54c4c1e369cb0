//! Reads numbers, strings, choices and lists. Each reader gives `None` only after reporting why.

use super::{Checker, Mend, Mode, Spot, Unit};
use crate::report::spelling::is_respelling;
use crate::report::wording::{Named, Numeral, Quoted, listing};
use crate::report::{Effect, Example, Rule};
use crate::support::closest;
use crate::tape::limits::{Limit, MAX_NAME_BYTES};
use crate::tape::{Children, Node, Tag};
use std::fmt::{self, Arguments, Display, Formatter};

const LONG_RANGE: (f64, f64) = (i64::MIN as f64, i64::MAX as f64);
const INT_RANGE: (f64, f64) = (i32::MIN as f64, i32::MAX as f64);

pub const TYPE: Rule = Rule {
    id: "input/type",
    summary: "A value has the wrong type, or does not fit the upstream field.",
    explanation: "Counts are Java ints, and memory and times are Java longs, so they are whole and bounded. Only forms \
        may give a number as a string.",
    upstream: "",
    bad: Example::of("resource", r#"{"memory": "1024", "vCores": 1}"#),
    good: Example::of("resource", r#"{"memory": 1024, "vCores": 1}"#),
};

pub const CHOICE: Rule = Rule {
    id: "input/choice",
    summary: "A value is not one of the names that the field takes.",
    explanation: "Names are compared exactly, case and punctuation included.",
    upstream: "",
    bad: Example::of("placement-group", r#"{"bundles": [{"CPU": 1}], "strategy": "STRICT-PACK"}"#),
    good: Example::of("placement-group", r#"{"bundles": [{"CPU": 1}], "strategy": "STRICT_PACK"}"#),
};

pub const RUN_TIME_VALUE: Rule = Rule {
    id: "input/run-time-value",
    summary: "A value is only known when the program runs.",
    explanation: "Nothing is executed and nothing is guessed, so no verdict that rests on the value is given.",
    upstream: "",
    bad: Example::of("placement-group", r#"placement_group([{"GPU": args.gpus}])"#),
    good: Example::of("placement-group", "gpus = 2\nplacement_group([{\"GPU\": gpus}])"),
};

impl Checker<'_> {
    /// Any number, NaN and the infinities included. A form may write it in `unit`.
    pub fn number(&mut self, node: Node, unit: Unit) -> Option<f64> {
        match node.as_number() {
            None => self.number_from_string(node, unit),
            number => number,
        }
    }

    /// A whole number that fits a Java long.
    pub fn long(&mut self, node: Node, unit: Unit) -> Option<i64> {
        match node.as_number() {
            Some(number) if is_whole_below(number, 1 << 51) => Some(as_whole(number)),
            _ => self.whole(node, unit, LONG_RANGE),
        }
    }

    /// A whole number that fits a Java int.
    pub fn int(&mut self, node: Node) -> Option<i32> {
        match node.as_number() {
            Some(number) if is_whole_below(number, 1 << 31) => Some(as_whole(number) as i32),
            _ => self.whole(node, Unit::Count, INT_RANGE).map(|whole| whole as i32),
        }
    }

    pub fn string<'n>(&mut self, node: Node<'n>) -> Option<&'n str> {
        node.as_str().or_else(|| self.refuse(node, "a string"))
    }

    /// The name of a resource or a node, unless it is past the limit.
    pub fn name<'n>(&mut self, node: Node, name: &'n str) -> Option<&'n str> {
        if name.len() > MAX_NAME_BYTES {
            self.report(node, Limit::Name.problem());
            return None;
        }
        Some(name)
    }

    /// As `name`, for one that is the node's value.
    pub fn name_in<'n>(&mut self, node: Node<'n>) -> Option<&'n str> {
        let name = self.string(node)?;
        self.name(node, name)
    }

    pub fn boolean(&mut self, node: Node) -> Option<bool> {
        node.as_bool().or_else(|| self.refuse(node, "true or false"))
    }

    pub fn list<'n>(&mut self, node: Node<'n>) -> Option<Children<'n>> {
        if node.is(Tag::List) { Some(node.children()) } else { self.refuse(node, "a list") }
    }

    /// The entries of a map whose keys are the user's own.
    pub fn map<'n>(&mut self, node: Node<'n>) -> Option<Children<'n>> {
        if node.is(Tag::Map) { Some(node.children()) } else { self.refuse(node, "an object") }
    }

    /// The index of a string among `names`.
    pub fn choice(&mut self, node: Node, names: &[&str]) -> Option<usize> {
        let Some(text) = node.as_str() else { return self.refuse(node, &listing(names, "or")) };
        let found = names.iter().position(|&name| name == text);
        if found.is_none() {
            let message = format!("{} must be {}, not {}.", Label(node), listing(names, "or"), Quoted(text));
            let problem = match closest(text, names).and_then(|index| names.get(index)) {
                Some(&meant) => CHOICE
                    .problem(Effect::Rejects, message, format!("Did you mean {meant}?"))
                    .fix(node.set(meant).titled(format!("Change to {meant}"), is_respelling(text, meant))),
                None => CHOICE.problem(Effect::Rejects, message, "Write one of those names exactly."),
            };
            self.report(node, problem);
        }
        found
    }

    /// Reports that a node is not what is `wanted` (`a number`), or that its value is only known at run time.
    #[cold]
    pub fn wrong_type(&mut self, node: Node, wanted: &str) {
        match node.description().filter(|_| node.is(Tag::Unknown)) {
            Some(source) => {
                let message = format!("{} is {}, which is only known at run time.", Label(node), Quoted(source));
                let help = "Write its value in its place to have it checked.";
                self.report(node, RUN_TIME_VALUE.problem(Effect::Unknown, message, help));
            }
            None => self.must_be(node, &wanted, &Content(node), format_args!("Give {wanted} here."), None),
        }
    }

    /// `better` is a number to put in the node's place, and whether that is safe.
    fn must_be(
        &mut self,
        node: Node,
        wanted: &dyn Display,
        found: &dyn Display,
        help: Arguments,
        better: Option<(f64, bool)>,
    ) {
        let (label, (number, safe)) = (Label(node), better.unwrap_or_default());
        let (message, written) = (format_args!("{label} must be {wanted}, not {found}."), Numeral(number));
        let title = format_args!("Change to {written}");
        let sketch =
            TYPE.sketch(Effect::Rejects, message, help).fix(better.and(Some(node)), Mend::Set(number), safe, title);
        self.tell(node, Spot::Value, &sketch);
    }

    fn refuse<T>(&mut self, node: Node, wanted: &str) -> Option<T> {
        self.wrong_type(node, wanted);
        None
    }

    #[cold]
    fn number_from_string(&mut self, node: Node, unit: Unit) -> Option<f64> {
        let Some(text) = node.as_str() else { return self.refuse(node, "a number") };
        match self.mode {
            Mode::Form(parse_date) if self.is_form(node) => match unit.parse(text, parse_date) {
                Some((number, _)) => return Some(number),
                None => {
                    let message = format!("{} is not {}.", Quoted(text), unit.noun());
                    self.report(node, TYPE.problem(Effect::Rejects, message, unit.help()));
                }
            },
            _ => match unit.parse(text, |_| f64::NAN) {
                meant @ Some((number, _)) => {
                    let help = format_args!("Write {}, without quotes.", Numeral(number));
                    self.must_be(node, &"a number", &Content(node), help, meant);
                }
                None if unit == Unit::Instant => {
                    let help = format_args!("Date.parse gives that, and so does date +%s000 -d TIME.");
                    self.must_be(node, &"a number of epoch milliseconds", &Content(node), help, None);
                }
                None => self.wrong_type(node, "a number"),
            },
        }
        None
    }

    #[cold]
    fn whole(&mut self, node: Node, unit: Unit, (least, most): (f64, f64)) -> Option<i64> {
        let number = self.number(node, unit)?;
        let in_range = (least..=most).contains(&number);
        if in_range && number.fract() == 0.0 {
            return Some(number as i64);
        }
        if in_range {
            let up = Some((number.ceil(), false));
            self.must_be(node, &"a whole number", &Numeral(number), format_args!("Round it."), up);
        } else {
            let range = format_args!("from {} to {}", least as i64, most as i64);
            self.must_be(node, &range, &Numeral(number), format_args!("Use a number in that range."), None);
        }
        None
    }
}

/// Adding this rounds a small number and leaves it in the low bits, in a third of the time that a cast takes in wasm.
const ROUNDER: f64 = (3u64 << 51) as f64;
fn as_whole(number: f64) -> i64 {
    (number + ROUNDER).to_bits().wrapping_sub(ROUNDER.to_bits()) as i64
}
fn is_whole_below(number: f64, size: i64) -> bool {
    number + ROUNDER - ROUNDER == number && (-size..size).contains(&as_whole(number))
}

/// What to call a node at the start of a sentence.
struct Label<'a>(Node<'a>);

impl Display for Label<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let Self(node) = *self;
        match (node.parent(), node.position()) {
            (None, _) => out.write_str(if node.is_context() { "The context" } else { "The input" }),
            (Some(_), None) => Named(node.key()).fmt(out),
            (Some(list), Some(index)) if list.key().is_empty() => write!(out, "Item {index}"),
            (Some(list), Some(index)) => write!(out, "Item {index} of {}", Named(list.key())),
        }
    }
}

/// What a node holds, as in `the number 3`.
struct Content<'a>(Node<'a>);

impl Display for Content<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let Self(node) = *self;
        out.write_str(match node.tag() {
            Tag::Number => return write!(out, "the number {}", Numeral(node.as_number().unwrap_or_default())),
            Tag::String => return write!(out, "the string {}", Quoted(node.as_str().unwrap_or_default())),
            Tag::Null | Tag::PastLimit => "null",
            Tag::Bool if node.as_bool() == Some(true) => "true",
            Tag::Bool => "false",
            Tag::List => "a list",
            Tag::Map => "an object",
            Tag::Unknown | Tag::Foreign => node.description().unwrap_or_default(),
        })
    }
}
