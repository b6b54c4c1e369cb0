//! Did you mean.

const LONGEST_WORD: usize = 120;

/// The candidate that `word` is most likely a slip for.
///
/// Case and separators are ignored, so `STRICT-PACK` and `num_containers` match at once. Beyond that a word may be one
/// edit away, or two if it is long. A word of up to three letters must match, since `TPU` is no slip for `GPU`.
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if word.len() > LONGEST_WORD {
        return None;
    }
    let word = letters(word);
    let allowed = match word.len() {
        0 => return None,
        1..=3 => 0,
        4..=7 => 1,
        _ => 2,
    };
    candidates
        .into_iter()
        .filter(|candidate| candidate.len() <= LONGEST_WORD)
        .map(|candidate| (letters(candidate), candidate))
        .filter(|(letters, _)| letters.len().abs_diff(word.len()) <= allowed)
        .map(|(letters, candidate)| (strsim::osa_distance(&word, &letters), candidate))
        .filter(|&(distance, _)| distance <= allowed)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, candidate)| candidate)
}

/// True when two words differ in case and separators alone. Only then is it safe to put one in the place of the other.
pub fn is_respelling(word: &str, meant: &str) -> bool {
    fn bare(word: &str) -> impl Iterator<Item = u8> {
        word.bytes().filter(|byte| !b"_-. ".contains(byte)).map(|byte| byte.to_ascii_lowercase())
    }
    bare(word).eq(bare(meant))
}

fn letters(word: &str) -> String {
    word.chars().filter(|c| !c.is_ascii() || c.is_ascii_alphanumeric()).map(|c| c.to_ascii_lowercase()).collect()
}
