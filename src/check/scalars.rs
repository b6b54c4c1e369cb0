//! Reads numbers, strings, choices and lists. Each reader gives `None` only after reporting why.

use super::{Checker, Mode, Unit};
use crate::report::wording::{listing, named, numeral, quoted};
use crate::report::{Effect, Example, Problem, Rule};
use crate::support::{closest, parse_decimal};
use crate::syntax::{Children, Node, Tag};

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
    #[inline(always)]
    pub fn number(&mut self, node: Node, unit: Unit) -> Option<f64> {
        match node.as_number() {
            None => self.number_from_string(node, unit),
            number => number,
        }
    }

    /// A whole number that fits a Java long.
    #[inline(always)]
    pub fn long(&mut self, node: Node, unit: Unit) -> Option<i64> {
        match node.as_number() {
            Some(number) if number as i64 as f64 == number => Some(number as i64),
            _ => self.whole(node, unit, LONG_RANGE),
        }
    }

    /// A whole number that fits a Java int.
    #[inline(always)]
    pub fn int(&mut self, node: Node) -> Option<i32> {
        match node.as_number() {
            Some(number) if f64::from(number as i32) == number => Some(number as i32),
            _ => self.whole(node, Unit::Count, INT_RANGE).map(|whole| whole as i32),
        }
    }

    pub fn string<'n>(&mut self, node: Node<'n>) -> Option<&'n str> {
        node.as_str().or_else(|| self.refuse(node, "a string"))
    }

    pub fn boolean(&mut self, node: Node) -> Option<bool> {
        node.as_bool().or_else(|| self.refuse(node, "true or false"))
    }

    pub fn list<'n>(&mut self, node: Node<'n>) -> Option<Children<'n>> {
        if node.is(Tag::List) { Some(node.children()) } else { self.refuse(node, "a list") }
    }

    /// The entries of a map whose keys are the user's own.
    #[inline(always)]
    pub fn map<'n>(&mut self, node: Node<'n>) -> Option<Children<'n>> {
        if node.is(Tag::Map) { Some(node.children()) } else { self.refuse(node, "an object") }
    }

    /// The index of a string among `names`.
    pub fn choice(&mut self, node: Node, names: &[&str]) -> Option<usize> {
        let Some(text) = node.as_str() else { return self.refuse(node, &listing(names, "or")) };
        let found = names.iter().position(|&name| name == text);
        if found.is_none() {
            let message = format!("{} must be {}, not {}.", label(node), listing(names, "or"), quoted(text));
            let problem = match closest(text, names).and_then(|index| names.get(index)) {
                Some(&meant) => CHOICE
                    .problem(Effect::Rejects, message, format!("Did you mean {meant}?"))
                    .fix(node.set(meant).safe(format!("Change to {meant}"))),
                None => CHOICE.problem(Effect::Rejects, message, "Write one of those names exactly."),
            };
            self.report(node, problem);
        }
        found
    }

    /// Reports that a node is not what is `wanted` (`a number`), or that its value is only known at run time.
    #[cold]
    #[inline(never)]
    pub fn wrong_type(&mut self, node: Node, wanted: &str) {
        self.report(node, mismatch(node, wanted));
    }

    fn refuse<T>(&mut self, node: Node, wanted: &str) -> Option<T> {
        self.wrong_type(node, wanted);
        None
    }

    #[cold]
    #[inline(never)]
    fn number_from_string(&mut self, node: Node, unit: Unit) -> Option<f64> {
        let Some(text) = node.as_str() else { return self.refuse(node, "a number") };
        let problem = match self.mode {
            Mode::Form(parse_date) if self.is_form(node) => match unit.parse(text, parse_date) {
                None => TYPE.problem(Effect::Rejects, format!("{} is not {}.", quoted(text), unit.noun()), unit.help()),
                number => return number,
            },
            _ => match unit.parse(text, |_| f64::NAN) {
                Some(number) => {
                    let (written, plain) = (numeral(number), parse_decimal(text.trim()).is_some());
                    let fix = node.set(number).titled(format!("Change to {written}").into(), plain);
                    Problem { help: format!("Write {written}, without quotes.").into(), ..mismatch(node, "a number") }
                        .fix(fix)
                }
                None => mismatch(node, unit.as_plain_number()),
            },
        };
        self.report(node, problem);
        None
    }

    #[cold]
    #[inline(never)]
    fn whole(&mut self, node: Node, unit: Unit, (least, most): (f64, f64)) -> Option<i64> {
        let number = self.number(node, unit)?;
        let in_range = (least..=most).contains(&number);
        if in_range && number.fract() == 0.0 {
            return Some(number as i64);
        }
        let (name, written) = (label(node), numeral(number));
        let problem = if in_range {
            let (message, up) = (format!("{name} must be a whole number, not {written}."), number.ceil());
            let fix = node.set(up).offered(format!("Change to {}", numeral(up)));
            TYPE.problem(Effect::Rejects, message, "Round it.").fix(fix)
        } else {
            let message = format!("{name} must be from {} to {}, not {written}.", least as i64, most as i64);
            TYPE.problem(Effect::Rejects, message, "Use a number in that range.")
        };
        self.report(node, problem);
        None
    }
}

fn mismatch(node: Node, wanted: &str) -> Problem {
    let description = node.description().unwrap_or_default();
    let found = match node.tag() {
        Tag::Unknown => {
            let message = format!("{} is {}, which is only known at run time.", label(node), quoted(description));
            return RUN_TIME_VALUE.problem(
                Effect::Unknown,
                message,
                "Write its value in its place to have it checked.",
            );
        }
        Tag::Null | Tag::PastLimit => "null".into(),
        Tag::Bool => (node.as_bool() == Some(true)).to_string(),
        Tag::Number => format!("the number {}", numeral(node.as_number().unwrap_or_default())),
        Tag::String => format!("the string {}", quoted(node.as_str().unwrap_or_default())),
        Tag::List => "a list".into(),
        Tag::Map => "an object".into(),
        Tag::Foreign => description.into(),
    };
    TYPE.problem(
        Effect::Rejects,
        format!("{} must be {wanted}, not {found}.", label(node)),
        format!("Give {wanted} here."),
    )
}

/// What to call a node at the start of a sentence.
fn label(node: Node) -> String {
    match (node.parent(), node.position()) {
        (None, _) => if node.is_context() { "The context" } else { "The input" }.into(),
        (Some(_), None) => named(node.key()),
        (Some(list), Some(index)) if list.key().is_empty() => format!("Item {index}"),
        (Some(list), Some(index)) => format!("Item {index} of {}", named(list.key())),
    }
}
