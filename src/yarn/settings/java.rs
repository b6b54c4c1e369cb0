//! Text read the way Java and Hadoop read it. `None` stands for a NumberFormatException.

/// Java's `trim`, which strips control characters and spaces but no Unicode blank.
pub(crate) fn trim(text: &str) -> &str {
    text.trim_matches(|c| c <= ' ')
}

/// `Long.parseLong`: a sign and digits, with nothing around them.
pub(crate) fn parse_long(text: &str) -> Option<i64> {
    text.parse().ok()
}

/// `Integer.parseInt`.
pub(crate) fn parse_int(text: &str) -> Option<i32> {
    parse_long(text)?.try_into().ok()
}

/// A whole number in a Hadoop setting, which is trimmed and may be hexadecimal.
pub(crate) fn parse_setting(text: &str) -> Option<i64> {
    let text = trim(text);
    let (sign, unsigned) = text.strip_prefix('-').map_or((1, text), |rest| (-1, rest));
    match hexadecimal_digits(unsigned) {
        Some(digits) => i64::from_str_radix(digits, 16).ok()?.checked_mul(sign),
        None => parse_long(text),
    }
}

/// `Float.parseFloat`, which takes `50f`, `5e1`, `0x1p5` and `NaN`.
pub(crate) fn parse_float(text: &str) -> Option<f32> {
    let text = trim(text);
    let (sign, unsigned) = match text.strip_prefix('-') {
        Some(rest) => (-1.0, rest),
        None => (1.0, text.strip_prefix('+').unwrap_or(text)),
    };
    let bare = unsigned.strip_suffix(['f', 'F', 'd', 'D']).unwrap_or(unsigned);
    let size = match (unsigned, hexadecimal_digits(bare)) {
        ("NaN", _) => f32::NAN,
        ("Infinity", _) => f32::INFINITY,
        (_, Some(digits)) => hexadecimal_float(digits)? as f32,
        _ if bare.starts_with(is_decimal) => bare.parse().ok()?,
        _ => return None,
    };
    Some(sign * size)
}

/// `true` or `false`, in any case.
pub(crate) fn parse_boolean(text: &str) -> Option<bool> {
    let flag = trim(text).eq_ignore_ascii_case("true");
    (flag || trim(text).eq_ignore_ascii_case("false")).then_some(flag)
}

pub(crate) fn is_decimal(character: char) -> bool {
    character.is_ascii_digit() || character == '.'
}

/// What follows the last dot: a class's simple name, or a queue's short name.
pub(crate) fn last_part(text: &str) -> &str {
    text.rsplit_once('.').map_or(text, |(_, last)| last)
}

/// The longest start of a text whose characters pass, and the rest.
pub(crate) fn split_prefix(text: &str, passes: impl Fn(char) -> bool) -> (&str, &str) {
    let rest = text.trim_start_matches(passes);
    (text.strip_suffix(rest).unwrap_or_default(), rest)
}

/// What a StringTokenizer finds between commas: it skips empty pieces, and trims none.
pub(crate) fn tokens(text: &str) -> impl Iterator<Item = &str> {
    text.split(',').filter(|piece| !piece.is_empty())
}

/// Java's `split`, which drops the empty pieces at the end.
pub(crate) fn split(text: &str, separator: char) -> Vec<&str> {
    match text.trim_end_matches(separator) {
        "" if !text.is_empty() => Vec::new(),
        kept => kept.split(separator).collect(),
    }
}

/// The trimmed pieces that are not blank.
pub(crate) fn items(text: &str, separator: char) -> impl Iterator<Item = &str> {
    text.split(separator).map(trim).filter(|piece| !piece.is_empty())
}

/// The bucket of a string in a HashMap that has grown to `entries`, which is the order that the map iterates in.
pub(crate) fn hash_bucket(text: &str, entries: usize) -> usize {
    let hash = text.encode_utf16().fold(0u32, |hash, unit| hash.wrapping_mul(31).wrapping_add(unit.into()));
    let buckets = (entries * 4).div_ceil(3).next_power_of_two().max(16);
    (hash ^ (hash >> 16)) as usize % buckets
}

fn hexadecimal_digits(text: &str) -> Option<&str> {
    text.strip_prefix("0x").or_else(|| text.strip_prefix("0X"))
}

fn hexadecimal_float(text: &str) -> Option<f64> {
    let (digits, exponent) = text.split_once(['p', 'P'])?;
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let mut value = None;
    for digit in whole.bytes().chain(fraction.bytes()) {
        value = Some(value.unwrap_or(0.0) * 16.0 + f64::from(char::from(digit).to_digit(16)?));
    }
    Some(value? * 2f64.powi(parse_int(exponent)?.saturating_sub(4 * fraction.len() as i32)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn floats_follow_java() {
        for (text, value) in
            [(" 50 ", 50.0), ("50f", 50.0), ("5e1", 50.0), ("0x1.8p5", 48.0), ("+.5", 0.5), ("5.", 5.0)]
        {
            assert_eq!(parse_float(text), Some(value), "{text}");
        }
        for text in ["", "50%", "50,5", "inf", "nan", "0x10", "--5", "70\u{a0}", "NaNf", "."] {
            assert_eq!(parse_float(text), None, "{text}");
        }
        assert!(parse_float("NaN").unwrap().is_nan());
    }

    #[test]
    fn settings_are_trimmed_and_may_be_hexadecimal() {
        assert_eq!([" 7\n", "0x10", "-0x10", "1.0"].map(parse_setting), [Some(7), Some(16), Some(-16), None]);
        assert_eq!([" 7", "2147483648"].map(parse_int), [None, None]);
    }
}
