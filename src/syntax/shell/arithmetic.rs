//! `$((...))`: 64-bit integers that wrap, as in Bash.

use super::ast::Template;
use super::interpreter::{Flow, Interpreter};
use super::parse::is_name;
use super::word::{Origin, Word};
use crate::tape::Span;

/// The binary operators, from the loosest to the tightest.
const LEVELS: [&[&str]; 11] = [
    &["||"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    &["<=", ">=", "<", ">"],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
    &["**"],
];
const ASSIGNMENTS: [&str; 6] = ["=", "+=", "-=", "*=", "/=", "%="];
const PAIRS: [&str; 16] =
    ["||", "&&", "==", "!=", "<=", ">=", "<<", ">>", "**", "++", "--", "+=", "-=", "*=", "/=", "%="];

impl Interpreter<'_> {
    pub fn arithmetic(&mut self, expression: &Template) -> Flow<Word> {
        let expanded = self.joined(expression)?;
        self.calculate(&expanded)
    }

    /// The value of an expression whose `$` parts have been expanded.
    pub fn calculate(&mut self, expression: &Word) -> Flow<Word> {
        let (text, span) = (expression.to_string(), expression.span);
        self.spend(text.len())?;
        let tokens = tokens(&text);
        let mut calculator = Calculator {
            shell: self,
            tokens: &tokens,
            span,
            operands: vec![expression.clone()],
            may_be_skipped: false,
        };
        let mut value = calculator.assignment()?;
        while calculator.take(&[","]).is_some() {
            value = calculator.assignment()?;
        }
        let Calculator { tokens, operands, .. } = calculator;
        let result = match value.filter(|_| tokens.is_empty() && expression.text().is_some()) {
            Some(value) => Word::of(value.to_string(), Origin::Derived, span),
            None => {
                let name = operands.iter().find_map(Word::unknown).map_or_else(|| format!("$(({text}))"), String::from);
                Word::of(name, Origin::Unknown, span)
            }
        };
        Ok(result.resting_on(operands.iter().flat_map(Word::bindings)))
    }
}

fn tokens(text: &str) -> Vec<&str> {
    let (mut tokens, mut rest) = (Vec::new(), text.trim_start());
    while let Some(first) = rest.chars().next() {
        let word = rest.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_').count();
        let sign = if PAIRS.iter().any(|pair| rest.starts_with(pair)) { 2 } else { first.len_utf8() };
        let (token, after) = rest.split_at(word.max(sign));
        tokens.push(token);
        rest = after.trim_start();
    }
    tokens
}

fn integer(text: &str) -> Option<i64> {
    match text.strip_prefix("0x") {
        Some(digits) => i64::from_str_radix(digits, 16).ok(),
        None => i64::from_str_radix(text, if text.starts_with('0') { 8 } else { 10 }).ok(),
    }
}

fn apply(operator: &str, left: i64, right: i64) -> Option<i64> {
    Some(match operator {
        "+" => left.wrapping_add(right),
        "-" => left.wrapping_sub(right),
        "*" => left.wrapping_mul(right),
        "/" => left.checked_div(right)?,
        "%" => left.checked_rem(right)?,
        "**" => left.wrapping_pow(right.try_into().ok()?),
        "<<" => left.wrapping_shl(right as u32),
        ">>" => left.wrapping_shr(right as u32),
        "&" => left & right,
        "|" => left | right,
        "^" => left ^ right,
        "&&" => (left != 0 && right != 0).into(),
        "||" => (left != 0 || right != 0).into(),
        _ => compare(operator, left, right)?.into(),
    })
}

/// A comparison, as arithmetic or `test` spells it.
pub fn compare(operator: &str, left: i64, right: i64) -> Option<bool> {
    Some(match operator {
        "==" | "-eq" => left == right,
        "!=" | "-ne" => left != right,
        "<" | "-lt" => left < right,
        "<=" | "-le" => left <= right,
        ">" | "-gt" => left > right,
        ">=" | "-ge" => left >= right,
        _ => return None,
    })
}

/// Each method gives `None` for a value that is unknown.
struct Calculator<'a, 'b> {
    shell: &'a mut Interpreter<'b>,
    tokens: &'a [&'a str],
    span: Span,
    /// The values of the variables that it has read.
    operands: Vec<Word>,
    /// It has passed a `?`, `&&` or `||`, so that an assignment may not be made.
    may_be_skipped: bool,
}

impl<'a> Calculator<'a, '_> {
    fn take(&mut self, wanted: &[&str]) -> Option<&'a str> {
        let (first, rest) = self.tokens.split_first().filter(|(first, _)| wanted.contains(first))?;
        self.tokens = rest;
        self.may_be_skipped |= matches!(*first, "?" | "&&" | "||");
        Some(first)
    }

    fn nested(&mut self, parse: impl FnOnce(&mut Self) -> Flow<Option<i64>>) -> Flow<Option<i64>> {
        self.shell.descend()?;
        let value = parse(self);
        self.shell.ascend();
        value
    }

    fn variable(&mut self, name: &str) -> Flow<Option<i64>> {
        let elements =
            self.shell.read(name, self.span)?.unwrap_or_else(|| vec![Word::of(name, Origin::Missing, self.span)]);
        let word = elements.into_iter().next().unwrap_or_default();
        let value = word.text().and_then(|text| if text.is_empty() { Some(0) } else { integer(text.trim()) });
        self.operands.push(word);
        Ok(value)
    }

    /// Applies `=`, `+=` or one of their like to a variable.
    fn update(&mut self, name: &str, operator: &str, right: Option<i64>) -> Flow<Option<i64>> {
        let value = match operator.trim_end_matches('=') {
            "" => right,
            operator => self.variable(name)?.zip(right).and_then(|(left, right)| apply(operator, left, right)),
        };
        let word = match value.filter(|_| !self.may_be_skipped) {
            Some(value) => Word::of(value.to_string(), Origin::Derived, self.span),
            None => Word::of(name, Origin::Unknown, self.span),
        };
        self.shell.spend(self.operands.len())?;
        self.shell.set(name, vec![word.resting_on(self.operands.iter().flat_map(Word::bindings))])?;
        Ok(value)
    }

    fn assignment(&mut self) -> Flow<Option<i64>> {
        if let [name, operator, rest @ ..] = self.tokens
            && is_name(name)
            && ASSIGNMENTS.contains(operator)
        {
            self.tokens = rest;
            let right = self.nested(Self::assignment)?;
            return self.update(name, operator, right);
        }
        let condition = self.binary(0)?;
        if self.take(&["?"]).is_none() {
            return Ok(condition);
        }
        let (then, colon, otherwise) =
            (self.nested(Self::assignment)?, self.take(&[":"]), self.nested(Self::assignment)?);
        Ok(colon.and(condition).and_then(|condition| if condition != 0 { then } else { otherwise }))
    }

    /// An expression whose operators are at least as tight as those of `LEVELS[loosest]`.
    fn binary(&mut self, loosest: usize) -> Flow<Option<i64>> {
        let mut left = self.operand()?;
        while let Some((level, operator)) =
            LEVELS.iter().enumerate().skip(loosest).find_map(|(level, signs)| Some((level, self.take(signs)?)))
        {
            let right = self.nested(|calculator| calculator.binary(level + usize::from(operator != "**")))?;
            left = left.zip(right).and_then(|(left, right)| apply(operator, left, right));
        }
        Ok(left)
    }

    fn operand(&mut self) -> Flow<Option<i64>> {
        let Some((&token, rest)) = self.tokens.split_first() else { return Ok(None) };
        self.tokens = rest;
        let step = |sign| if sign == "++" { 1 } else { -1 };
        Ok(match (token, rest) {
            ("(", _) => self.nested(Self::assignment)?.filter(|_| self.take(&[")"]).is_some()),
            ("+", _) => self.nested(Self::operand)?,
            ("-", _) => self.nested(Self::operand)?.map(i64::wrapping_neg),
            ("!", _) => self.nested(Self::operand)?.map(|value| (value == 0).into()),
            ("++" | "--", [name, after @ ..]) if is_name(name) => {
                self.tokens = after;
                self.update(name, "+=", Some(step(token)))?
            }
            _ if !is_name(token) => integer(token),
            _ => match self.take(&["++", "--"]) {
                Some(sign) => self.update(token, "+=", Some(step(sign)))?.map(|value| value.wrapping_sub(step(sign))),
                None => self.variable(token)?,
            },
        })
    }
}
