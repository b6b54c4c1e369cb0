//! Arithmetic, comparisons, and the operators of lists, dicts and strings.

use super::displays::{as_tuple, fresh};
use super::expressions::LONGEST_STRING;
use super::{Evaluated, Interpreter};
use crate::syntax::python::objects::{Content, Key, Object};
use crate::syntax::python::source::{Place, Refusal};
use crate::tape::Site;
use crate::tape::limits::{Limit, MAX_ITEMS};
use indexmap::IndexSet;
use ruff_python_ast::{self as ast, CmpOp, Operator, UnaryOp};

/// Past this, a float has lost the last digits of a whole number.
const LARGEST_EXACT: f64 = 9e15;

impl<'p> Interpreter<'p> {
    pub(super) fn unary(&mut self, unary: &'p ast::ExprUnaryOp, place: Place) -> Evaluated {
        let operand = self.evaluate(&unary.operand)?;
        let content = match (unary.op, operand.content()) {
            (UnaryOp::Not, _) => operand.truth().map(|truth| Content::Bool(!truth)),
            (UnaryOp::USub, Content::Float(number)) => Some(Content::Float(-number)),
            (UnaryOp::UAdd, Content::Float(number)) => Some(Content::Float(*number)),
            (UnaryOp::USub, _) => operand.as_int().and_then(i64::checked_neg).map(Content::Int),
            (UnaryOp::UAdd, _) => operand.as_int().map(Content::Int),
            (UnaryOp::Invert, _) => operand.as_int().map(|number| Content::Int(!number)),
        };
        let Some(content) = content else { return Ok(self.unknown_from([&operand], place)) };
        // A number with a sign is still written out.
        let site = Site { computed: operand.site().computed, ..Site::item(place.span) };
        Ok(Object::sited(content, place.file, site).resting_on(&operand.inputs()))
    }

    pub(super) fn binary(&mut self, left: &Object, operator: Operator, right: &Object, place: Place) -> Evaluated {
        let inputs = left.inputs().union(&right.inputs());
        let result = match (left.content(), operator, right.content()) {
            (Content::List(_) | Content::Tuple(_), Operator::Mult, _) => self.repeated(left, right, place)?,
            (_, Operator::Mult, Content::List(_) | Content::Tuple(_)) => self.repeated(right, left, place)?,
            (Content::List(_), Operator::Add, Content::Dict(_))
            | (Content::Dict(_), Operator::Add, Content::List(_)) => self.refused(Refusal::ListPlusDict, place),
            (Content::List(_) | Content::Tuple(_), Operator::Add, _) | (_, Operator::Add, Content::List(_))
                if [left, right].iter().all(|side| side.as_sequence().is_some() || side.is_unknown()) =>
            {
                self.concatenated(left, right, place)?
            }
            (_, Operator::Div | Operator::Add, _)
                if let Some(path) = self.longer_path(left, operator, right, place) =>
            {
                path
            }
            (Content::Instance(_), ..)
                if let Some(own) = self.call_special(left, operator.dunder(), vec![right.clone()], place)? =>
            {
                own
            }
            (.., Content::Instance(_))
                if let Some(own) =
                    self.call_special(right, operator.reflected_dunder(), vec![left.clone()], place)? =>
            {
                own
            }
            (Content::Set(_), Operator::BitOr | Operator::BitAnd | Operator::Sub, _)
            | (_, Operator::BitOr | Operator::BitAnd | Operator::Sub, Content::Set(_)) => {
                self.set_operation(left, operator, right, place)?
            }
            _ if left.is_unknown() || right.is_unknown() => self.unknown_from([left, right], place),
            (Content::Dict(_), Operator::Mult, _) | (_, Operator::Mult, Content::Dict(_)) => {
                self.refused(Refusal::DictRepeat, place)
            }
            (Content::Dict(_), Operator::BitOr, Content::Dict(_)) => {
                let table = self.heap.table();
                self.update(&table, left, place)?;
                self.update(&table, right, place)?;
                fresh(Content::Dict(table.clone()), &table, place, site_of_combined(left, right, place))
            }
            (Content::Str(first), Operator::Add, Content::Str(second)) => {
                self.made_string(&format!("{first}{second}"), &inputs, place)?
            }
            (Content::Str(text), Operator::Mult, &Content::Int(times))
                if (text.len() as i64).saturating_mul(times) <= LONGEST_STRING as i64 =>
            {
                self.made_string(&text.repeat(times.clamp(0, LONGEST_STRING as i64) as usize), &inputs, place)?
            }
            (Content::Str(template), Operator::Mod, _) => self.percent_formatted(template, right, place)?,
            (_, Operator::Div | Operator::FloorDiv | Operator::Mod, _) if right.as_number() == Some(0.0) => {
                self.failure("ZeroDivisionError", place)?
            }
            _ => match arithmetic(left, operator, right) {
                Some(content) => Object::new(content, place),
                None => self.unknown_from([left, right], place),
            },
        };
        Ok(result.resting_on(&inputs))
    }

    fn repeated(&mut self, sequence: &Object, times: &Object, place: Place) -> Evaluated {
        let mut listing = self.listing(sequence, place)?;
        match (times.content(), times.as_int()) {
            (Content::Float(_), _) => return Ok(self.refused(Refusal::FloatRepeat, place)),
            (_, Some(count)) => {
                let total = (listing.items.len() as u64).saturating_mul(count.max(0).unsigned_abs());
                if total > MAX_ITEMS as u64 {
                    return Ok(self.refused(Refusal::Past(Limit::Items), place));
                }
                self.spend_on_items(total as usize)?;
                listing.items = listing.items.iter().cycle().take(total as usize).cloned().collect();
            }
            _ => listing.open = listing.open.or(Some(self.cause_of(times, place))),
        }
        Ok(like(sequence, &self.list_of(listing, place))
            .with_site(place.file, site_of_combined(sequence, times, place)))
    }

    fn concatenated(&mut self, left: &Object, right: &Object, place: Place) -> Evaluated {
        let mut listing = self.listing(left, place)?;
        listing.append(self.listing(right, place)?);
        Ok(like(left, &self.list_of(listing, place)).with_site(place.file, site_of_combined(left, right, place)))
    }

    /// `|`, `&` and `-` of sets.
    pub(super) fn set_operation(
        &mut self,
        left: &Object,
        operator: Operator,
        right: &Object,
        place: Place,
    ) -> Evaluated {
        let (mut all, others) = (self.listing(left, place)?, self.listing(right, place)?);
        if operator == Operator::BitOr {
            all.append(others);
        } else if let Some(cause) = others.open.or_else(|| {
            all.items
                .iter()
                .chain(&others.items)
                .find(|item| item.is_vague_key())
                .map(|item| self.cause_of(item, place))
        }) {
            all.open = Some(cause).filter(|_| !all.items.is_empty());
        } else {
            let others: IndexSet<_> = others.items.into_iter().map(Key).collect();
            all.items.retain(|item| others.contains(&Key(item.clone())) == (operator == Operator::BitAnd));
        }
        let all = self.list_of(all, place);
        self.set_of(&all, place)
    }

    pub(super) fn comparison(&mut self, comparison: &'p ast::ExprCompare, place: Place) -> Evaluated {
        let (mut operands, mut truth) = (vec![self.evaluate(&comparison.left)?], Some(true));
        for (operator, written) in comparison.ops.iter().zip(&comparison.comparators) {
            let right = self.evaluate(written)?;
            let own = match operands.last() {
                Some(left) => self.compare(left, *operator, &right, place)?,
                None => None,
            };
            operands.push(right);
            truth = if own == Some(true) { truth } else { own };
            if truth == Some(false) {
                break;
            }
        }
        let Some(truth) = truth else { return Ok(self.unknown_from(&operands, place)) };
        Ok(operands.iter().fold(Object::bool(truth, place), |result, operand| result.resting_on(&operand.inputs())))
    }

    fn compare(&mut self, left: &Object, operator: CmpOp, right: &Object, place: Place) -> Evaluated<Option<bool>> {
        self.spend_on_text(left.as_str().map_or(0, str::len))?;
        Ok(match operator {
            CmpOp::Eq => left.equals(right),
            CmpOp::NotEq => left.equals(right).map(|truth| !truth),
            CmpOp::Is => left.is_identical(right),
            CmpOp::IsNot => left.is_identical(right).map(|truth| !truth),
            CmpOp::In => self.contains(right, left, place)?,
            CmpOp::NotIn => self.contains(right, left, place)?.map(|truth| !truth),
            CmpOp::Lt => left.order(right).map(std::cmp::Ordering::is_lt),
            CmpOp::LtE => left.order(right).map(std::cmp::Ordering::is_le),
            CmpOp::Gt => left.order(right).map(std::cmp::Ordering::is_gt),
            CmpOp::GtE => left.order(right).map(std::cmp::Ordering::is_ge),
        })
    }

    pub(super) fn contains(&mut self, whole: &Object, part: &Object, place: Place) -> Evaluated<Option<bool>> {
        if let Some(is_set) = self.environment_has(whole, part, place) {
            return Ok(Some(is_set));
        }
        Ok(match whole.content() {
            Content::Str(text) => {
                self.spend_on_text(text.len())?;
                part.as_str().map(|part| text.contains(part))
            }
            Content::Dict(table) => match table.lookup(part) {
                Some(value) => (whole.unknown().is_none() || !value.is_unknown()).then_some(true),
                None => (whole.unknown().is_none() && self.vagueness(table, part).is_none()).then_some(false),
            },
            Content::List(_) | Content::Tuple(_) | Content::Set(_) | Content::Range(_) => {
                let listing = self.listing(whole, place)?;
                let answers: Vec<_> = listing.items.iter().map(|item| part.equals(item)).collect();
                match answers.contains(&Some(true)) {
                    true => listing.open.is_none().then_some(true),
                    false => (!answers.contains(&None)).then_some(false),
                }
            }
            _ => self.call_special(whole, "__contains__", vec![part.clone()], place)?.and_then(|own| own.truth()),
        })
    }
}

/// A new list, as a tuple if `model` is one.
pub fn like(model: &Object, list: &Object) -> Object {
    if matches!(model.content(), Content::Tuple(_)) { as_tuple(list) } else { list.clone() }
}

/// A list or dict that is made of literals alone loses nothing when it is written anew.
fn site_of_combined(left: &Object, right: &Object, place: Place) -> Site {
    Site { computed: left.site().computed || right.site().computed, ..Site::item(place.span) }
}

pub fn arithmetic(left: &Object, operator: Operator, right: &Object) -> Option<Content> {
    if let Some(exact) = left.as_int().zip(right.as_int()).and_then(|(a, b)| whole_arithmetic(a, operator, b)) {
        let are_bools = matches!((left.content(), right.content()), (Content::Bool(_), Content::Bool(_)));
        let is_logic = are_bools && matches!(operator, Operator::BitAnd | Operator::BitOr | Operator::BitXor);
        return Some(if is_logic { Content::Bool(exact != 0) } else { Content::Int(exact) });
    }
    // An int that is too large for 64 bits goes on as a float.
    let (a, b) = (left.as_number()?, right.as_number()?);
    Some(Content::Float(match operator {
        Operator::FloorDiv | Operator::Mod if a.abs() > LARGEST_EXACT => return None,
        Operator::Add => a + b,
        Operator::Sub => a - b,
        Operator::Mult => a * b,
        Operator::Div => a / b,
        Operator::FloorDiv => ((a - floored_remainder(a, b)) / b).round(),
        Operator::Mod => floored_remainder(a, b),
        Operator::Pow => a.powf(b),
        Operator::LShift if right.as_int()? >= 0 => left.as_int()? as f64 * b.exp2(),
        _ => return None,
    }))
}

/// Python's remainder has the sign of the divisor.
fn floored_remainder(a: f64, b: f64) -> f64 {
    let remainder = a % b;
    if remainder != 0.0 && (remainder < 0.0) != (b < 0.0) { remainder + b } else { remainder }
}

fn whole_arithmetic(a: i64, operator: Operator, b: i64) -> Option<i64> {
    let remainder = || a.checked_rem(b).map(|own| if own != 0 && (own < 0) != (b < 0) { own + b } else { own });
    match operator {
        Operator::Add => a.checked_add(b),
        Operator::Sub => a.checked_sub(b),
        Operator::Mult => a.checked_mul(b),
        Operator::FloorDiv => a.checked_sub(remainder()?)?.checked_div(b),
        Operator::Mod => remainder(),
        Operator::Pow => a.checked_pow(b.try_into().ok()?),
        Operator::LShift => a.checked_mul(2i64.checked_pow(b.try_into().ok()?)?),
        Operator::RShift => Some(a >> u32::try_from(b).ok()?.min(i64::BITS - 1)),
        Operator::BitAnd => Some(a & b),
        Operator::BitOr => Some(a | b),
        Operator::BitXor => Some(a ^ b),
        Operator::Div | Operator::MatMult => None,
    }
}
