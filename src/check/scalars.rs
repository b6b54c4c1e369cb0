//! Reads numbers, strings, choices and lists. Each reader gives `None` only after reporting why.

use super::{Checker, Mode, Unit};
use crate::report::spelling::{closest, is_respelling};
use crate::report::wording::{Named, Numeral, Quoted, listing};
use crate::report::{Effect, Example, Fix, Problem, Rule, Words};
use crate::tape::limits::{Limit, MAX_NAME_BYTES};
use crate::tape::{Children, Node, Tag};
use std::fmt::{self, Display, Formatter};
use std::ops::RangeInclusive;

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
    #[inline(always)]
    pub fn number(&mut self, node: Node, unit: Unit) -> Option<f64> {
        node.as_number().or_else(|| self.number_from_string(node, unit, as_fraction(node, unit)))
    }

    /// A whole number that fits a Java long.
    #[inline(always)]
    pub fn long(&mut self, node: Node, unit: Unit) -> Option<i64> {
        self.whole(node, unit, i64::MIN..=i64::MAX)
    }

    /// A whole number that fits a Java int.
    #[inline(always)]
    pub fn int(&mut self, node: Node) -> Option<i32> {
        self.whole(node, Unit::Count, i32::MIN.into()..=i32::MAX.into()).map(|whole| whole as i32)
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

    /// What a string stands for, given each name with its meaning.
    pub fn one_of<T: Copy>(&mut self, node: Node, choices: &[(&str, T)]) -> Option<T> {
        let names = || choices.iter().map(|&(name, _)| name);
        let Some(text) = node.as_str() else { return self.refuse(node, &listing(names(), "or")) };
        if let Some(&(_, meaning)) = choices.iter().find(|&&(name, _)| name == text) {
            return Some(meaning);
        }
        let message = format!("{} must be {}, not {}.", Label(node), listing(names(), "or"), Quoted(text));
        let problem = match closest(text, names()) {
            Some(meant) => CHOICE
                .problem(Effect::Rejects, message, format!("Did you mean {meant}?"))
                .fix(node.set(meant).titled(format!("Change to {meant}"), is_respelling(text, meant))),
            None => CHOICE.problem(Effect::Rejects, message, "Write one of those names exactly."),
        };
        self.report(node, problem);
        None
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
            None => self.report(node, must_be(node, wanted, Content(node), format!("Give {wanted} here."))),
        }
    }

    fn refuse<T>(&mut self, node: Node, wanted: &str) -> Option<T> {
        self.wrong_type(node, wanted);
        None
    }

    /// `fix` is offered if a form's text is no number.
    #[cold]
    fn number_from_string(&mut self, node: Node, unit: Unit, fix: Option<Fix>) -> Option<f64> {
        let Some(text) = node.as_str() else { return self.refuse(node, "a number") };
        if let Mode::Form(parse_date) = self.mode
            && self.is_form(node)
        {
            let number = unit.parse(text, parse_date).map(|(number, _)| number);
            if number.is_none() {
                let message = format!("{} is not {}.", Quoted(text), unit.noun());
                self.report(node, TYPE.problem(Effect::Rejects, message, unit.help()).fix(fix));
            }
            return number;
        }
        match unit.parse(text, |_| f64::NAN) {
            Some((number, has_no_unit)) => {
                let written = Numeral(number).to_string();
                let problem = must_be(node, "a number", Content(node), format!("Write {written}, without quotes."));
                self.report(node, problem.fix(node.set(number).titled(format!("Change to {written}"), has_no_unit)));
            }
            None if unit == Unit::Instant => {
                let help = "Date.parse gives that, and so does date +%s000 -d TIME.";
                self.report(node, must_be(node, "a number of epoch milliseconds", Content(node), help));
            }
            None => self.wrong_type(node, "a number"),
        }
        None
    }

    #[inline(always)]
    fn whole(&mut self, node: Node, unit: Unit, range: RangeInclusive<i64>) -> Option<i64> {
        let number = node.as_number().or_else(|| self.number_from_string(node, unit, None))?;
        let whole = number as i64;
        if whole as f64 == number && range.contains(&whole) {
            return Some(whole);
        }
        self.not_whole(node, number, unit, range);
        None
    }

    #[cold]
    fn not_whole(&mut self, node: Node, number: f64, unit: Unit, range: RangeInclusive<i64>) {
        let (least, most) = range.into_inner();
        let problem = if unit == Unit::Megabytes && (0.0..128.0).contains(&number) {
            // No container is this small, so gigabytes were meant.
            let (gibibytes, megabytes) = (Numeral(number), (number * 1024.0).ceil());
            let fix = node.set(megabytes).offered(format!("Change to {gibibytes} GiB ({} MB)", Numeral(megabytes)));
            must_be(node, "a whole number of megabytes", gibibytes, "Multiply gigabytes by 1024.").fix(fix)
        } else if (least as f64..=most as f64).contains(&number) {
            let fix = node.set(number.ceil()).offered(format!("Change to {}", Numeral(number.ceil())));
            must_be(node, "a whole number", Numeral(number), "Round it.").fix(fix)
        } else {
            must_be(node, &format!("from {least} to {most}"), Numeral(number), "Use a number in that range.")
        };
        self.report(node, problem);
    }
}

/// Offers 0.7 for `70%`.
fn as_fraction(node: Node, unit: Unit) -> Option<Fix> {
    let digits = node.as_str()?.trim().strip_suffix('%').filter(|_| unit == Unit::Count)?;
    // Dividing by 100 would make 0.7% a hair less than 0.007.
    let fraction: f64 =
        format!("{}e-2", digits.trim_end()).parse().ok().filter(|fraction| (0.0..=1.0).contains(fraction))?;
    node.set(fraction).offered(format!("Change to {}", Numeral(fraction)))
}

fn must_be(node: Node, wanted: &str, found: impl Display, help: impl Into<Words>) -> Problem {
    TYPE.problem(Effect::Rejects, format!("{} must be {wanted}, not {found}.", Label(node)), help)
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
