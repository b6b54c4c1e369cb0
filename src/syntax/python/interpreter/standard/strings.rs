//! The methods of strings, and `%`.

use super::super::expressions::LONGEST_STRING;
use super::inputs_of;
use crate::syntax::python::interpreter::{Call, Evaluated, Interpreter};
use crate::syntax::python::objects::{Content, Object};
use crate::syntax::python::source::Place;

const MOST_STRIPPED_LETTERS: usize = 64;

impl Interpreter<'_> {
    pub(super) fn string_method(&mut self, own: &Object, text: &str, method: &str, call: &Call) -> Evaluated {
        self.spend_on_text(text.len())?;
        let (inputs, place) = (inputs_of(call), call.place);
        let made = match (method, call.positional.as_slice()) {
            ("format", _) if !text.contains("}}") => formatted(text, call),
            ("join", [source]) => {
                let listing = self.listing(source, place)?;
                let parts: Option<Vec<_>> = listing.items.iter().map(Object::as_str).collect();
                let is_short = |parts: &Vec<&str>| {
                    parts.iter().map(|part| (part.len() + text.len()) as u64).sum::<u64>() <= LONGEST_STRING as u64
                };
                parts.filter(|parts| listing.open.is_none() && is_short(parts)).map(|parts| parts.join(text))
            }
            ("split" | "rsplit" | "partition" | "splitlines", _) => {
                let Some(parts) = split(text, method, call) else { return Ok(self.undecided(call)) };
                self.spend(parts.len())?;
                let parts = parts.into_iter().map(|part| Object::string(part, place).resting_on(&inputs)).collect();
                let parts = if method == "partition" { self.tuple(parts, place) } else { self.list(parts, place) };
                return Ok(parts.resting_on(&inputs));
            }
            ("startswith" | "endswith", [affixes]) => {
                let has = |affix: &Object| {
                    Some(if method == "startswith" {
                        text.starts_with(affix.as_str()?)
                    } else {
                        text.ends_with(affix.as_str()?)
                    })
                };
                let affixes = affixes.items().unwrap_or_else(|| vec![affixes.clone()]);
                let truth = affixes.iter().try_fold(false, |any, affix| Some(any | has(affix)?));
                return Ok(self.computed(truth.map(Content::Bool), call));
            }
            ("isdigit" | "isnumeric" | "isdecimal", []) => {
                let truth = !text.is_empty() && text.chars().all(char::is_numeric);
                return Ok(self.computed(Some(Content::Bool(truth)), call));
            }
            (_, arguments) => arguments
                .iter()
                .map(Object::as_str)
                .collect::<Option<Vec<_>>>()
                .and_then(|words| edited(text, method, &words)),
        };
        match made.filter(|_| call.spread.is_none()) {
            Some(made) => self.made_string(&made, &inputs.union(&own.inputs()), place),
            None => Ok(self.undecided(call)),
        }
    }

    pub(in crate::syntax::python::interpreter) fn percent_formatted(
        &mut self,
        template: &str,
        right: &Object,
        place: Place,
    ) -> Evaluated {
        let values = right
            .items()
            .filter(|_| matches!(right.content(), Content::Tuple(_)))
            .unwrap_or_else(|| vec![right.clone()]);
        let unknown = self.unknown_from(&values, place);
        self.spend_on_text(template.len())?;
        percent_formatted(template, &values)
            .map_or(Ok(unknown.clone()), |text| self.made_string(&text, &unknown.inputs(), place))
    }
}

fn edited(text: &str, method: &str, words: &[&str]) -> Option<String> {
    let is_stripped = |letter: char| words.first().map_or(letter.is_whitespace(), |letters| letters.contains(letter));
    Some(match (method, words) {
        ("strip" | "lstrip" | "rstrip", [letters]) if letters.len() > MOST_STRIPPED_LETTERS => return None,
        ("lower" | "casefold", []) => text.to_lowercase(),
        ("upper", []) => text.to_uppercase(),
        ("strip", _) => text.trim_matches(is_stripped).into(),
        ("lstrip", _) => text.trim_start_matches(is_stripped).into(),
        ("rstrip", _) => text.trim_end_matches(is_stripped).into(),
        ("removeprefix", [prefix]) => text.strip_prefix(prefix).unwrap_or(text).into(),
        ("removesuffix", [suffix]) => text.strip_suffix(suffix).unwrap_or(text).into(),
        ("replace", [old, new]) if text.matches(old).count().saturating_mul(new.len()) <= LONGEST_STRING => {
            text.replace(old, new)
        }
        _ => return None,
    })
}

fn split<'a>(text: &'a str, method: &str, call: &'a Call) -> Option<Vec<&'a str>> {
    let most = call.argument(1, "maxsplit").map_or(Some(-1), Object::as_int)?;
    let most = usize::try_from(most).map_or(usize::MAX, |splits| splits.saturating_add(1));
    let Some(separator) = call.argument(0, "sep").filter(|separator| !separator.is_none()) else {
        let parts = if method == "splitlines" { text.lines().collect() } else { text.split_whitespace().collect() };
        return (most == usize::MAX).then_some(parts);
    };
    let separator = separator.as_str().filter(|separator| !separator.is_empty())?;
    Some(match method {
        "partition" => {
            text.split_once(separator).map_or(vec![text, "", ""], |(before, after)| vec![before, separator, after])
        }
        "rsplit" => text.rsplitn(most, separator).collect::<Vec<_>>().into_iter().rev().collect(),
        _ => text.splitn(most, separator).collect(),
    })
}

/// What `format` gives, for fields that are positions or plain names.
fn formatted(mut template: &str, call: &Call) -> Option<String> {
    let (mut text, mut unnamed) = (String::new(), call.positional.iter());
    while let Some((before, rest)) = template.split_once('{').filter(|_| text.len() <= LONGEST_STRING) {
        let field;
        (field, template) = rest.split_once('}')?;
        let (name, specification) = field.split_once(':').unwrap_or((field, ""));
        let value = match name.parse::<usize>() {
            Ok(position) => call.positional.get(position),
            Err(_) if name.is_empty() => unnamed.next(),
            Err(_) => call.keyword(name),
        };
        text.extend([before, &value?.formatted(specification)?]);
    }
    Some(text + template)
}

fn percent_formatted(mut template: &str, values: &[Object]) -> Option<String> {
    let (mut text, mut values) = (String::new(), values.iter());
    while let Some((before, rest)) = template.split_once('%').filter(|_| text.len() <= LONGEST_STRING) {
        let specification;
        (specification, template) =
            rest.split_at_checked(rest.find(|letter: char| letter.is_ascii_alphabetic() || letter == '%')? + 1)?;
        text.push_str(before);
        text.push_str(&if specification == "%" { "%".into() } else { values.next()?.formatted(specification)? });
    }
    Some(text + template)
}
