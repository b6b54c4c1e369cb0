//! Lists of words, and templates for code and for tables of messages. As plain strings they take less of the wasm than
//! arrays and `format!`, and a template can be chosen at run time.

use crate::support::Scan;

/// True when `word` is one of `words`, which are separated by spaces.
pub fn is_among(word: &str, words: &str) -> bool {
    position(word.as_bytes(), words).is_some()
}

/// The place of a word, given as its bytes, among `words`.
pub fn position(word: &[u8], words: &str) -> Option<usize> {
    let (mut index, mut start, mut end) = (0, 0, 0);
    while end <= words.len() {
        if matches!(words.as_bytes().get(end), None | Some(b' ')) {
            if end - start == word.len() && words.as_bytes().get(start..end) == Some(word) {
                return Some(index);
            }
            (index, start) = (index + 1, end + 1);
        }
        end += 1;
    }
    None
}

pub fn nth_word(words: &str, index: usize) -> Option<&str> {
    words.parts(" ").nth(index)
}

/// The word of `to` that is in the place of `word` in `from`.
pub fn translate(word: &str, from: &str, to: &'static str) -> Option<&'static str> {
    nth_word(to, position(word.as_bytes(), from)?)
}

/// Adds `template` to `out`, with `first` in the place of `$1` and `second` in that of `$2`.
pub fn fill_into(out: &mut String, template: &str, first: &str, second: &str) {
    let mut letters = template.chars();
    while let Some(letter) = letters.next() {
        match letter {
            '$' => out.push_str(if letters.next() == Some('1') { first } else { second }),
            _ => out.push(letter),
        }
    }
}

/// As `fill_into`, in a new string.
pub fn fill(template: &str, first: &str, second: &str) -> String {
    let mut out = String::new();
    fill_into(&mut out, template, first, second);
    out
}

/// As `fill_into`, after `separator` unless `out` is empty.
pub fn fill_next(out: &mut String, separator: &str, template: &str, first: &str, second: &str) {
    if !out.is_empty() {
        out.push_str(separator);
    }
    fill_into(out, template, first, second);
}
