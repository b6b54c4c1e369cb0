//! Works out an expression on demand, so that the rest of a script costs nothing and cannot get in the way.

use super::{Fault, Kind, Meaning, Script, Stretch, Tokens, literals, operators};
use crate::support::{Interner, Scan};
use crate::syntax::tree::{Data, Item};
use crate::syntax::words::{fill, is_among};
use crate::tape::limits::{Limit, MAX_DEPTH};
use crate::tape::{Site, Span};

const MOST_STEPS: usize = 20_000_000;
const LONGEST_NAME: usize = 60;
const UNARY: u8 = 8;

const OUT_OF_STEPS: (&str, &str) =
    ("Working this out takes more than the limit of 20,000,000 steps.", "Write the value more plainly.");
const NO_VALUE: (&str, &str) = ("Python expects a value here.", "Add the value, or remove what is left over.");
const NO_COMMA: (&str, &str) = ("Python expects a comma or an operator before this.", "Add the missing comma.");
const BAD_NUMBER: (&str, &str) =
    ("Python cannot read this as a number.", "Leave out the unit: memory is in bytes, as in 8 * 1024**3.");

pub struct Evaluator<'a> {
    pub(super) script: &'a Script,
    pub(super) tokens: &'a Tokens,
    /// The functions whose calls are kept with their arguments. Any other call is unknown.
    pub(super) kept_calls: &'static [&'static str],
    /// The variables of the comprehensions that are under way.
    pub(super) locals: Vec<Item>,
    request: usize,
    /// Numbers the bindings whose values have been worked out, each for one request.
    worked_out: Interner,
    values: Vec<Item>,
    depth: usize,
    steps: usize,
    pub fault: Option<Fault>,
}

impl<'a> Evaluator<'a> {
    pub fn new(script: &'a Script, kept_calls: &'static [&'static str]) -> Self {
        let (tokens, (locals, worked_out, values)) = (&script.tokens, Default::default());
        Self {
            script,
            tokens,
            kept_calls,
            locals,
            request: 0,
            worked_out,
            values,
            depth: 0,
            steps: 0,
            fault: tokens.fault,
        }
    }

    /// Says at which token the values are used, since a list may be changed between its assignment and then.
    pub fn as_of(&mut self, request: usize) -> &mut Self {
        self.request = request;
        self
    }

    pub fn evaluate(&mut self, stretch: Stretch) -> Item {
        let Stretch { start, end } = stretch;
        if !self.enter(start..end) || self.tokens.is(start, "lambda await yield") {
            self.leave();
            return self.unknown(start..end);
        }
        let mut at = start;
        let mut value = self.operation(&mut at, end, 0);
        if let Some(otherwise) = self.tokens.find(at..end, "else").filter(|_| self.tokens.is(at, "if")) {
            let condition = self.evaluate(at + 1..otherwise);
            value = match condition.truth() {
                Some(true) => value,
                Some(false) => self.evaluate(otherwise + 1..end),
                None => condition,
            };
            value = self.used_at(&value, start..end);
        } else if at < end {
            let is_operand = self.tokens.kind(at) != Kind::Operator && !self.tokens.is(at, "in is not for async");
            if is_operand || self.tokens.is(at, "= :") {
                self.fail(at..at, &NO_COMMA);
            }
            value = self.unknown(start..end);
        }
        self.leave();
        value
    }

    pub(super) fn leave(&mut self) {
        self.depth -= 1;
    }

    /// Goes a level deeper. False once there is a fault.
    pub(super) fn enter(&mut self, stretch: Stretch) -> bool {
        self.depth += 1;
        if self.depth > 2 * MAX_DEPTH {
            self.fault.get_or_insert(Fault::Past(self.tokens.span(stretch.clone()), Limit::Depth));
        }
        self.spend(1, stretch)
    }

    /// False once there is a fault.
    pub(super) fn spend(&mut self, steps: usize, stretch: Stretch) -> bool {
        self.steps = self.steps.saturating_add(steps);
        if self.steps > MOST_STEPS {
            self.fail(stretch, &OUT_OF_STEPS);
        }
        self.fault.is_none()
    }

    pub(super) fn fail(&mut self, stretch: Stretch, words: &'static (&'static str, &'static str)) {
        self.fault.get_or_insert(Fault::Syntax(self.tokens.span(stretch), words));
    }

    pub(super) fn site(&self, stretch: Stretch, computed: bool) -> Site {
        Site { computed, ..Site::item(self.tokens.span(stretch)) }
    }

    pub(super) fn made(&self, data: Data, stretch: Stretch, computed: bool) -> Item {
        data.at(self.site(stretch, computed))
    }

    pub(super) fn unknown(&self, stretch: Stretch) -> Item {
        let site = self.site(stretch, true);
        let written = self.tokens.written(site.value);
        let start = (0..LONGEST_NAME + 1).rev().find_map(|end| written.get(..end)).unwrap_or_default();
        let start = start.span(|byte| byte >= b' ').0;
        let name = fill(if start.len() < written.len() { "$1…" } else { "$1" }, start, "");
        Data::Unknown(name.as_str().into()).at(site)
    }

    /// A list or dict stays where it is written, so that it can be edited there. Anything else is shown where it is used.
    pub(super) fn used_at(&self, value: &Item, stretch: Stretch) -> Item {
        if value.shape().is_some() { value.clone() } else { self.made(value.data().clone(), stretch, true) }
    }

    /// Reads operands and the operators between them, as long as those bind more tightly than `weakest`.
    fn operation(&mut self, at: &mut usize, end: usize, weakest: u8) -> Item {
        let (tokens, start) = (self.tokens, *at);
        let mut left = if !self.enter(start..end) {
            *at = end;
            self.unknown(start..end)
        } else if start < end && tokens.is(start, "- + not") {
            // A sign is an operator with 0 on its left.
            *at += 1;
            let operand = self.operation(at, end, if tokens.is(start, "not") { 2 } else { UNARY });
            let value = self.apply(&Data::Integer(0.0).at(Site::default()), start, &operand, start..*at);
            self.made(value.data().clone(), start..*at, operand.site().computed)
        } else {
            self.operand(at, end)
        };
        let mut previous = 0;
        while *at < end
            && let Some(power) = operators::power(tokens.word(*at)).filter(|&power| power > weakest)
        {
            let sign = *at;
            *at += 1;
            // Lists may be added in any grouping. In groups that double, a long sum does not copy its start again and again.
            let right = if left.is_list() && tokens.is(sign, "+") {
                self.operation(at, self.end_of_group(start, *at, end), power - 1)
            } else {
                self.operation(at, end, power.min(UNARY))
            };
            let is_chain = std::mem::replace(&mut previous, power) == power && power == operators::COMPARISON;
            left = if is_chain { self.unknown(start..*at) } else { self.apply(&left, sign, &right, start..*at) };
        }
        self.leave();
        left
    }

    /// The `+` up to which the terms from `next` on are as long as those before them, or else `end`.
    fn end_of_group(&self, start: usize, next: usize, end: usize) -> usize {
        let mut at = next;
        while at < end
            && (at - next < next - start || !self.tokens.is(at, "+") || self.tokens.kind(at - 1) == Kind::Operator)
        {
            at = self.tokens.after(at);
        }
        at.min(end)
    }

    fn apply(&mut self, left: &Item, sign: usize, right: &Item, stretch: Stretch) -> Item {
        let sign = self.tokens.word(sign);
        let sign = sign.strip_suffix('=').filter(|_| operators::power(sign).is_none()).unwrap_or(sign);
        match operators::apply(left, sign, right) {
            Ok(Some(data)) => {
                // A list made of plain numbers and lists loses nothing when it is written anew.
                let is_plain = matches!(data, Data::Container(..)) && !left.site().computed && !right.site().computed;
                let value = self.made(data, stretch.clone(), !is_plain);
                self.spend(value.children().len() + value.as_str().map_or(0, str::len), stretch);
                return value;
            }
            Ok(None) => {}
            Err(words) => self.fail(stretch.clone(), words),
        }
        self.unknown(stretch)
    }

    /// An atom, with the calls, subscripts and attributes after it.
    fn operand(&mut self, at: &mut usize, end: usize) -> Item {
        let (tokens, start) = (self.tokens, *at);
        *at = tokens.after(start);
        let mut value = match tokens.kind(start) {
            _ if start >= end => None,
            Kind::Name if tokens.is(*at, "(") && *at < end => None,
            Kind::Name => self.name(start),
            Kind::Open => Some(self.bracketed(start)),
            Kind::Number => self.number(start),
            Kind::String => {
                while *at < end && tokens.kind(*at) == Kind::String {
                    *at += 1;
                }
                self.string(start..*at)
            }
            _ => None,
        };
        if start >= end || (tokens.kind(start) == Kind::Operator && !tokens.is(start, ". ~")) {
            self.fail(start..start, &NO_VALUE);
        }
        while *at < end && tokens.is(*at, ". ( [") {
            let trailer = *at;
            *at = if tokens.is(trailer, ".") { end.min(trailer + 2) } else { tokens.after(trailer) };
            value = match tokens.word(trailer).as_bytes() {
                b"." if tokens.is(trailer + 1, "copy") && tokens.is(*at, "(") => {
                    *at = tokens.after(*at);
                    value
                }
                b"(" if tokens.dotted_start(trailer - 1) == start => self.call(start, trailer),
                b"[" => value.and_then(|value| self.subscript(&value, trailer)),
                _ => None,
            }
            .map(|value| self.used_at(&value, start..*at));
        }
        value.unwrap_or_else(|| self.unknown(start..*at))
    }

    fn number(&mut self, at: usize) -> Option<Item> {
        let token = self.tokens.word(at);
        self.spend(token.len() / 8, at..at);
        let number = literals::number(token);
        if number.is_none() && !token.ends_with('j') {
            self.fail(at..at, &BAD_NUMBER);
        }
        Some(self.made(number?, at..at, false))
    }

    fn string(&mut self, stretch: Stretch) -> Option<Item> {
        let mut text = String::new();
        for at in stretch.clone() {
            self.spend(self.tokens.word(at).len() / 8, at..at);
            literals::string(self.tokens.word(at), &mut text)?;
        }
        Some(self.made(Data::String(text.as_str().into()), stretch, false))
    }

    fn name(&mut self, at: usize) -> Option<Item> {
        let data = match self.tokens.word(at) {
            // JSON is read as Python too.
            word if is_among(word, "None null") => Data::Null,
            word if is_among(word, "True true False false") => Data::Bool(is_among(word, "True true")),
            name => {
                let local = self.locals.iter().rfind(|local| local.key() == name).cloned();
                return local.or_else(|| self.variable(at)).map(|value| self.used_at(&value, at..at));
            }
        };
        Some(self.made(data, at..at, false))
    }

    fn variable(&mut self, at: usize) -> Option<Item> {
        let binding = self.script.binding(at)?;
        let (name, Meaning::Assigned(expression)) = (binding.name, &binding.meaning) else { return None };
        let key = format!("{name} {}", self.request);
        if self.worked_out.get(&key).is_none() {
            let locals = std::mem::take(&mut self.locals);
            let value = self.assigned(name, expression.clone());
            self.locals = locals;
            if self.worked_out.intern(&key) == self.values.len() {
                self.values.push(value);
            }
        }
        let value = self.values.get(self.worked_out.get(&key)?)?.clone();
        let is_changeable = value.is_list() || value.is_map();
        (!is_changeable || !self.script.may_change(at, self.request)).then_some(value)
    }

    fn assigned(&mut self, name: usize, expression: Stretch) -> Item {
        let (sign, whole) = (expression.start - 1, name..expression.end);
        if !self.tokens.is(sign, "= ,") {
            let (earlier, value) = (self.evaluate(name..name + 1), self.evaluate(expression));
            let sum = self.apply(&earlier, sign, &value, whole);
            // No one expression holds the sum, so it cannot be written anew.
            return sum.data().clone().derived(sum.span());
        }
        let value = self.evaluate(expression);
        match value.data() {
            Data::Unknown(written) if **written == *self.tokens.written(value.span()) => self.unknown(whole),
            _ => value,
        }
    }

    /// The expression at `span` of `text`, which stands alone.
    pub fn standalone(text: &str, span: Span) -> Result<Item, Fault> {
        let script = Script::unwalked(text, span);
        let mut evaluator = Evaluator::new(&script, &[]);
        let value = evaluator.evaluate(script.tokens.all());
        evaluator.fault.map_or(Ok(value), Err)
    }
}
