//! Evaluates expressions.

use super::standard::path_within;
use super::{Evaluated, Interpreter};
use crate::syntax::python::objects::{Content, Inputs, Object, ScopeKind, Unknown};
use crate::syntax::python::source::Place;
use ruff_python_ast::{self as ast, BoolOp, Expr, FStringPart, InterpolatedStringElement, Number};
use ruff_text_size::Ranged;
use smallvec::SmallVec;

/// A longer string is not worked out.
pub const LONGEST_STRING: usize = 1 << 20;

/// What an expression of these forms evaluates first. Chains of them are long, so they are followed without recursion.
fn leftmost(expression: &Expr) -> Option<&Expr> {
    match expression {
        Expr::Attribute(own) => Some(&own.value),
        Expr::Subscript(own) => Some(&own.value),
        Expr::Call(own) => Some(&own.func),
        Expr::BinOp(own) => Some(&own.left),
        _ => None,
    }
}

impl<'p> Interpreter<'p> {
    pub(super) fn evaluate(&mut self, expression: &'p Expr) -> Evaluated {
        Ok(self.descend(|py| py.chain(expression))?.unwrap_or_else(|| self.too_deep(self.place(expression))))
    }

    fn chain(&mut self, expression: &'p Expr) -> Evaluated {
        let (mut links, mut first) = (SmallVec::<[_; 4]>::new(), expression);
        while let Some(inner) = leftmost(first) {
            links.push(std::mem::replace(&mut first, inner));
        }
        self.spend(links.len())?;
        let mut value = self.single(first)?;
        value = self.settled(value, first)?;
        for link in links.into_iter().rev() {
            value = self.link(value, link)?;
            // What is done with an unknown value may fail, though a name of a module seldom does.
            if value.is_unknown() && !link.is_attribute_expr() {
                self.note_may_raise();
            }
            value = self.settled(value, link)?;
        }
        Ok(value)
    }

    /// What an expression that has come to `value` counts as. If that is unknown, one may be supplied under its code.
    fn settled(&mut self, mut value: Object, expression: &Expr) -> Evaluated {
        // Whatever is done with a string may go through all of it.
        self.spend(value.as_str().map_or(0, str::len) / 256)?;
        if matches!(expression, Expr::Name(_) | Expr::Attribute(_) | Expr::Subscript(_)) && self.is_in_unreached_code()
        {
            value = self.as_if_reached(value, self.place(expression));
        }
        if self.invocation.values.is_empty() || value.unknown().is_none() {
            return Ok(value);
        }
        Ok(self.supplied(self.frame.module.code(expression), self.place(expression)).unwrap_or(value))
    }

    /// Evaluates the rest of an expression whose leftmost part is `left`.
    pub(super) fn link(&mut self, left: Object, expression: &'p Expr) -> Evaluated {
        let place = self.place(expression);
        match expression {
            Expr::Attribute(own) => {
                Ok(self.attribute(&left, &self.attribute_name(&own.attr), place)?.used_at(place, true))
            }
            Expr::Subscript(own) => Ok(self.subscript(&left, &own.slice, place)?.used_at(place, true)),
            Expr::Call(own) => self.call_expression(left, own),
            Expr::BinOp(own) => {
                let right = self.evaluate(&own.right)?;
                self.binary(&left, own.op, &right, place)
            }
            _ => Ok(left),
        }
    }

    fn single(&mut self, expression: &'p Expr) -> Evaluated {
        let place = self.place(expression);
        match expression {
            Expr::Name(own) => Ok(self.read_name(own)),
            Expr::List(_) | Expr::Tuple(_) | Expr::Set(_) => self.sequence_display(expression),
            Expr::Dict(own) => self.dict_display(own),
            // One that is a call's only argument is mostly gone through at once.
            Expr::Generator(own) if own.parenthesized => self.lazily(place, |py| py.comprehension(expression)),
            Expr::ListComp(_) | Expr::SetComp(_) | Expr::Generator(_) | Expr::DictComp(_) => {
                self.comprehension(expression)
            }
            Expr::FString(own) => self.f_string(own, place),
            Expr::UnaryOp(own) => self.unary(own, place),
            Expr::Compare(own) => self.comparison(own, place),
            Expr::BoolOp(own) => self.boolean(own.op, &own.values, place),
            Expr::If(own) => self.ternary(own, place),
            Expr::Lambda(own) => self.define_lambda(own),
            Expr::Named(own) => self.named(own),
            Expr::Await(own) => {
                let value = self.evaluate_to_await(&own.value)?;
                self.awaited(&value, place)
            }
            Expr::Yield(own) => self.yield_expression(own.value.as_deref(), false, place),
            Expr::YieldFrom(own) => self.yield_expression(Some(&own.value), true, place),
            _ => self.literal(expression, place),
        }
    }

    fn literal(&mut self, expression: &Expr, place: Place) -> Evaluated {
        let content = match expression {
            Expr::NoneLiteral(_) => Content::None,
            Expr::BooleanLiteral(own) => Content::Bool(own.value),
            Expr::StringLiteral(own) if !self.names_a_character(own.value.to_str(), place) => {
                self.spend_on_text(own.value.len())?;
                Content::Str(own.value.to_str().into())
            }
            Expr::NumberLiteral(ast::ExprNumberLiteral { value: Number::Float(number), .. }) => Content::Float(*number),
            Expr::NumberLiteral(ast::ExprNumberLiteral { value: Number::Int(number), .. }) => match number.as_i64() {
                Some(number) => Content::Int(number),
                None => match Content::parse_float(self.frame.module.code(expression)) {
                    Some(rounded) => rounded,
                    None => return Ok(self.unknown(place)),
                },
            },
            _ => return Ok(Object::from_unknown(self.missing(place), place)),
        };
        Ok(Object::literal(content, place))
    }

    /// The parser has no table of names, and reads any `\N{NAME}` as the replacement character.
    fn names_a_character(&self, text: &str, place: Place) -> bool {
        !text.is_ascii() && text.contains(char::REPLACEMENT_CHARACTER) && self.program.written(place).contains("\\N{")
    }

    pub(super) fn spend_on_text(&mut self, bytes: usize) -> Evaluated<()> {
        self.spend(bytes / 32)
    }

    /// A string that was worked out from `parts`, unless it is too long.
    pub(super) fn made_string(&mut self, text: &str, inputs: &Inputs, place: Place) -> Evaluated {
        self.spend_on_text(text.len())?;
        Ok(if text.len() > LONGEST_STRING {
            self.unknown(place)
        } else {
            Object::string(text, place).resting_on(inputs)
        })
    }

    fn named(&mut self, named: &'p ast::ExprNamed) -> Evaluated {
        let value = self.evaluate(&named.value)?;
        let value = self.given_name(value, &named.target, named.target.range());
        let own = self.frame.scope.clone();
        while let Some(outer) =
            self.frame.scope.parent.clone().filter(|_| self.frame.scope.kind == ScopeKind::Comprehension)
        {
            self.frame.scope = outer;
        }
        let assigned = self.assign(&named.target, value.clone());
        self.frame.scope = own;
        assigned?;
        Ok(value.used_elsewhere())
    }

    /// What `await` gives. A coroutine of the program's has run already, and stands for its result.
    pub fn awaited(&mut self, value: &Object, place: Place) -> Evaluated {
        let library = self.library;
        if value.alternatives().is_empty() {
            return library.awaited(self, value, place).unwrap_or_else(|| Ok(value.clone()));
        }
        self.with_each_alternative(value, place, |py, one| py.awaited(one, place))
    }

    fn ternary(&mut self, ternary: &'p ast::ExprIf, place: Place) -> Evaluated {
        let condition = self.evaluate(&ternary.test)?;
        let value = self.depending_on(&condition.inputs(), |py| match condition.truth() {
            Some(truth) => py.evaluate(if truth { &ternary.body } else { &ternary.orelse }),
            None => py.one_level_down(place, |py| {
                py.choose(&condition, place, |py| py.evaluate(&ternary.body), |py| py.evaluate(&ternary.orelse))
            }),
        })?;
        Ok(value.used_at(place, false).resting_on(&condition.inputs()))
    }

    fn boolean(&mut self, operator: BoolOp, mut operands: &'p [Expr], place: Place) -> Evaluated {
        let mut inputs = Inputs::default();
        while let Some((first, rest)) = operands.split_first() {
            let value = self.evaluate(first)?.used_at(place, false).resting_on(&inputs);
            match value.truth() {
                _ if rest.is_empty() => return Ok(value),
                Some(truth) if truth == operator.is_or() => return Ok(value),
                Some(_) => (operands, inputs) = (rest, value.inputs()),
                None => {
                    let others = |py: &mut Self| py.one_level_down(place, |py| py.boolean(operator, rest, place));
                    return self.choose(&value, place, |_| Ok(value.clone()), others);
                }
            }
        }
        Ok(Object::none(place))
    }

    fn f_string(&mut self, string: &'p ast::ExprFString, place: Place) -> Evaluated {
        let (mut text, mut fields, mut is_known) = (String::new(), Vec::new(), true);
        for part in &string.value {
            let elements = match part {
                FStringPart::Literal(literal) => {
                    text.push_str(literal);
                    continue;
                }
                FStringPart::FString(own) => &own.elements,
            };
            for element in elements {
                match element {
                    InterpolatedStringElement::Literal(literal) => text.push_str(literal),
                    InterpolatedStringElement::Interpolation(field) => {
                        let value = self.evaluate(&field.expression)?;
                        let specification = field.format_spec.as_ref().map_or("", |own| self.frame.module.code(&**own));
                        let is_plain =
                            field.debug_text.is_none() && field.conversion.is_none() && text.len() <= LONGEST_STRING;
                        match value.formatted(specification).filter(|_| is_plain) {
                            Some(formatted) => text.push_str(&formatted),
                            None => is_known = false,
                        }
                        fields.push(value);
                    }
                }
            }
        }
        let unknown = self.unknown_from(&fields, place);
        let Some(culprit) = unknown.unknown().filter(|_| !is_known || self.names_a_character(&text, place)) else {
            return self.made_string(&text, &unknown.inputs(), place);
        };
        self.spend_on_text(text.len())?;
        let starts_with_field = self.program.written(place).trim_start_matches(['f', '"', '\'']).starts_with('{');
        let is_path = starts_with_field && fields.iter().skip(1).all(|field| field.to_text().is_some());
        let path = fields.first().filter(|_| is_path).and_then(|folder| path_within(folder, &text));
        let shown = Unknown { written: self.missing(place).written, path, ..culprit.derived() };
        Ok(Object::from_unknown(shown, place).resting_on(&unknown.inputs()))
    }
}
