//! `test` and `[[ ... ]]`. Each answer is `None` if it is only known at run time.

use super::arithmetic::compare;
use super::interpreter::{Flow, Interpreter};
use super::pattern::matches_pattern;
use super::word::{Origin, Word};

impl Interpreter<'_> {
    pub fn note_tested(&mut self, word: &Word) {
        self.tested.extend(word.bindings().cloned());
    }

    /// `has_patterns` is true between `[[` and `]]`.
    pub fn test(&mut self, words: &[Word], has_patterns: bool) -> Flow {
        let weight: usize = words.iter().map(Word::weight).sum();
        self.spend(weight.saturating_mul(weight) / 16)?;
        words.iter().for_each(|word| self.note_tested(word));
        if words.iter().any(|word| word.text() == Some("(")) {
            return Ok(None.into());
        }
        // In `[ "$1" = -a ]`, the last word joins no terms.
        let is_comparison = matches!(words, [_, sign, _] if matches!(sign.text(), Some("=" | "==" | "!=")));
        let [and, or] = if has_patterns || is_comparison { ["&&", "||"] } else { ["-a", "-o"] };
        let all = |terms: &[Word]| {
            let terms = terms.split(|word| word.text() == Some(and));
            decided_by(false, terms.map(|term| negatable(term, has_patterns)))
        };
        Ok(decided_by(true, words.split(|word| word.text() == Some(or)).map(all)).into())
    }
}

/// The answer of terms of which one that is `decisive` settles the whole.
fn decided_by(decisive: bool, terms: impl Iterator<Item = Option<bool>>) -> Option<bool> {
    let terms: Vec<_> = terms.collect();
    if terms.contains(&Some(decisive)) { Some(decisive) } else { (!terms.contains(&None)).then_some(!decisive) }
}

fn negatable(term: &[Word], has_patterns: bool) -> Option<bool> {
    match term {
        [not, rest @ ..] if not.text() == Some("!") => primary(rest, has_patterns).map(|truth| !truth),
        _ => primary(term, has_patterns),
    }
}

/// A variable that is not given counts as empty, since the script then takes its own default.
fn is_empty(word: &Word) -> Option<bool> {
    let is_filled = word.pieces.iter().any(|piece| piece.is_known() && !piece.text.is_empty());
    let is_settled = word.pieces.iter().all(|piece| piece.is_known() || piece.origin == Origin::Missing);
    (is_filled || is_settled).then_some(!is_filled)
}

fn primary(term: &[Word], has_patterns: bool) -> Option<bool> {
    match term {
        [] => Some(false),
        [only] => is_empty(only).map(|is_empty| !is_empty),
        [operator, word] => match operator.text()? {
            "-z" => is_empty(word),
            "-n" => is_empty(word).map(|is_empty| !is_empty),
            _ => None,
        },
        [left, operator, right] => match operator.text()? {
            sign @ ("=" | "==" | "!=") => {
                let is_equal = match right.text()? {
                    "" => is_empty(left)?,
                    _ if has_patterns => matches_pattern(left, right)?,
                    text => left.text()? == text,
                };
                Some(is_equal != (sign == "!="))
            }
            sign if sign.starts_with('-') => {
                compare(sign, left.text()?.trim().parse().ok()?, right.text()?.trim().parse().ok()?)
            }
            _ => None,
        },
        _ => None,
    }
}
