//! The patterns of `case`, `[[ ]]` and `${name#pattern}`.

use super::ast::Quoting;
use super::word::{Origin, Word};

/// A pattern with `*` and `?`.
pub struct Pattern(Vec<Atom>);

#[derive(Clone, Copy, PartialEq)]
enum Atom {
    Letter(char),
    AnyLetter,
    AnyText,
}

impl Pattern {
    /// `None` if it is unknown, or has a class of characters.
    pub fn new(word: &Word) -> Option<Self> {
        let mut atoms = Vec::new();
        for piece in word.text().map(|_| &word.pieces)? {
            let is_quoted =
                piece.via.is_empty() && matches!(piece.origin, Origin::Written(Quoting::Single | Quoting::Double));
            for letter in piece.text.chars() {
                atoms.push(match letter {
                    '*' if !is_quoted => Atom::AnyText,
                    '?' if !is_quoted => Atom::AnyLetter,
                    '[' if !is_quoted => return None,
                    _ => Atom::Letter(letter),
                });
            }
        }
        Some(Self(atoms))
    }

    pub fn matches(&self, text: &str) -> bool {
        // `retry` is the pattern after the last `*`, and the text that this has not taken.
        let (mut atoms, mut letters, mut retry) = (self.0.as_slice(), text.chars(), None);
        loop {
            if let [Atom::AnyText, rest @ ..] = atoms {
                (atoms, retry) = (rest, Some((rest, letters.clone())));
                continue;
            }
            match (atoms.split_first(), letters.next(), &mut retry) {
                (None, None, _) => return true,
                (Some((&atom, rest)), Some(letter), _) if atom == Atom::AnyLetter || atom == Atom::Letter(letter) => {
                    atoms = rest
                }
                (_, Some(_), Some((rest, untaken))) => {
                    untaken.next();
                    (atoms, letters) = (rest, untaken.clone());
                }
                _ => return false,
            }
        }
    }
}

pub fn matches_pattern(subject: &Word, pattern: &Word) -> Option<bool> {
    let pattern = Pattern::new(pattern)?;
    if pattern.0 == [Atom::AnyText] { Some(true) } else { Some(pattern.matches(subject.text()?)) }
}
