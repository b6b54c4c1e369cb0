use crate::syntax::tree::{Data, Entries, Item, Shape, inherit, overriding};
use crate::syntax::words::{fill, is_among};

pub const COMPARISON: u8 = 3;
/// From the loosest to the tightest. The gap is the place of the signs that come before a number.
const LEVELS: [&str; 9] = ["or", "and", "== != < > <= >=", "|", "<< >>", "+ -", "* / // %", "-", "**"];

const NOT_A_COUNT: (&str, &str) =
    ("Python repeats a list only by an int, and this count is a float.", "Divide with // instead of /, or use int().");
const DICT_TIMES: (&str, &str) = ("Python cannot multiply a dict.", "Put it in a list first: [{...}] * n.");
const LIST_PLUS: (&str, &str) = ("Python adds only a list to a list.", "Put the other side in square brackets.");

/// How tightly a binary operator binds, from 1.
pub fn power(sign: &str) -> Option<u8> {
    LEVELS.iter().position(|level| is_among(sign, level)).map(|level| level as u8 + 1)
}

/// The result, or `None` if it is not worked out here, or the words for what Python would refuse.
pub fn apply(left: &Item, sign: &str, right: &Item) -> Result<Option<Data>, &'static (&'static str, &'static str)> {
    if let Some(truth) = left.truth().filter(|_| is_among(sign, "and or")) {
        return Ok(Some(if truth == (sign == "or") { left } else { right }.data().clone()));
    }
    if left.is_unknown() || right.is_unknown() {
        return Ok(Some(if left.is_unknown() { left } else { right }.data().clone()));
    }
    let (list, other) = if left.is_list() { (left, right) } else { (right, left) };
    Ok(match (sign.as_bytes(), other.data()) {
        (b"not", _) => right.truth().map(|truth| Data::Bool(!truth)),
        (b"*", Data::Float(_)) if list.is_list() => return Err(&NOT_A_COUNT),
        (b"*", _) if list.is_list() => other.as_number().map(|times| Data::repeated(list.children(), times)),
        (b"*", _) if left.is_map() || right.is_map() => return Err(&DICT_TIMES),
        (b"+", _) if other.is_list() => {
            let mut items = Entries::default();
            items.add_all(left.children());
            items.add_all(right.children());
            Some(Data::container(Shape::List, items.0))
        }
        (b"+", _) if list.is_list() && other.is_map() => return Err(&LIST_PLUS),
        (b"|", _) if left.is_map() && right.is_map() => {
            let mut entries = Vec::new();
            inherit(left, &mut entries);
            inherit(right, &mut entries);
            Some(Data::container(Shape::Map, overriding(&entries)))
        }
        (b"+", Data::String(first)) => {
            right.as_str().map(|second| Data::String(fill("$1$2", first, second).as_str().into()))
        }
        (b"==" | b"!=", Data::String(first)) => {
            right.as_str().map(|second| Data::Bool((**first == *second) == (sign == "==")))
        }
        _ => arithmetic(left, sign, right),
    })
}

fn arithmetic(left: &Item, sign: &str, right: &Item) -> Option<Data> {
    let (a, b) = (left.as_number()?, right.as_number()?);
    let is_float = |side: &Item| matches!(side.data(), Data::Float(_));
    let mut float = is_float(left) || is_float(right);
    // Past 2^53, or with a fraction, a quotient that is rounded down may differ from Python's.
    let is_whole = |number: f64| number.trunc() == number && number.abs() < 9e15;
    let divides = is_whole(a) && is_whole(b) && b != 0.0;
    let number = match sign.as_bytes() {
        b"+" => a + b,
        b"-" => a - b,
        b"*" => a * b,
        b"/" if b != 0.0 => return Some(Data::Float(a / b)),
        b"//" if divides => (a / b).floor(),
        b"%" if divides => a - (a / b).floor() * b,
        b"**" if is_whole(b) => {
            float |= b < 0.0;
            a.powi(b as i32)
        }
        b"<<" if !float && b >= 0.0 => a * 2f64.powi(b as i32),

        b"==" => return Some(Data::Bool(a == b)),
        b"!=" => return Some(Data::Bool(a != b)),
        b"<" => return Some(Data::Bool(a < b)),
        b">" => return Some(Data::Bool(a > b)),
        b"<=" => return Some(Data::Bool(a <= b)),
        b">=" => return Some(Data::Bool(a >= b)),
        _ => return None,
    };
    Some(if float { Data::Float(number) } else { Data::Integer(number) })
}
