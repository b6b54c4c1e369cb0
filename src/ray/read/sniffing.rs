//! Tells from its looks what a text is.

use super::lines::{lines, span_of, split_while, without_strings};
use crate::syntax::python::{self, Program};
use crate::tape::Span;

/// A notebook counts as the script that it holds.
pub fn is_bracketed(text: &str) -> bool {
    text.trim_start().starts_with(['{', '[']) && !python::looks_like_notebook(text)
}

/// False for XML and for plain `key=value` lines, which would be slow to rule out as Python.
pub fn may_hold_request(text: &str) -> bool {
    !text.trim_start().starts_with('<') && text.contains(['(', '{', ':'])
}

/// True if the first line that says anything starts as YAML does, or with a bracket and an unquoted key.
pub fn looks_like_yaml(text: &str) -> bool {
    let line = lines(text).next().unwrap_or_default();
    let code_has =
        |words| line.contains(words) && without_strings(line).split(" #").take(1).any(|code| code.contains(words));
    let rest = text.get(span_of(line, text).start as usize..).unwrap_or_default();
    let opened = rest.trim_start_matches(|letter: char| matches!(letter, '[' | '{') || letter.is_ascii_whitespace());
    let (key, rest) = split_while(opened, |letter| letter.is_ascii_alphanumeric() || "_-./".contains(letter));
    if rest.strip_prefix(':').is_some_and(|value| value.chars().next().is_none_or(char::is_whitespace)) {
        let in_python = if is_bracketed(line) { " for " } else { " = " };
        !matches!(key, "" | "try" | "else" | "finally" | "except") && !code_has(in_python)
    } else {
        matches!(key, "-" | "---") || code_has("%YAML")
    }
}

/// The text without its strings' contents and its `#` comments.
fn code(text: &str) -> String {
    without_strings(text).lines().flat_map(|line| [line.split_once('#').map_or(line, |(code, _)| code), "\n"]).collect()
}

fn has_word(code: &str, wanted: &[&str]) -> bool {
    code.split(|letter: char| !letter.is_alphanumeric() && letter != '_').any(|word| wanted.contains(&word))
}

fn shows_python(code: &str) -> bool {
    code.contains(['\'', '*', '+', '(']) || has_word(code, &["for", "None", "True", "False"])
}

/// For a text in brackets that is not JSON: true if it is no Python either, so that JSON's reader should say why.
pub fn is_meant_as_json(text: &str) -> bool {
    let code = code(text);
    let may_be_python =
        || text.contains('#') || shows_python(&code) || python::standalone(text, Span::new(0, text.len())).is_ok();
    has_word(&code, &["true", "false", "null"]) || !may_be_python()
}

/// For a text that Python reads: true if it is a JSON object but for trailing commas and comments.
pub fn is_loose_json_object(text: &str) -> bool {
    let code = code(text);
    code.trim_start().starts_with('{') && !shows_python(&code)
}

/// True if what looks like Ray's output is only quoted by a script.
pub fn is_in_docstring(text: &str, span: Span) -> bool {
    let before = Span { start: 0, end: span.start };
    let follows_quotes = ["\"\"\"", "'''"].iter().any(|quotes| before.of(text).contains(quotes));
    follows_quotes && Program::new(text).is_in_long_string(span.start)
}

/// True if a text that cannot be read was most likely meant for Ray.
pub fn mentions_ray(text: &str) -> bool {
    ["ray.io/", "bundles", "ray_actor_options", "llm_configs", "raySpec"].iter().any(|word| text.contains(word))
}
