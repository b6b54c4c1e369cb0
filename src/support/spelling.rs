const LONGEST_WORD: usize = 120;

/// The index of the candidate that `word` is most likely a slip for.
///
/// Case and punctuation are ignored, so `STRICT-PACK` and `num_containers` match at once. Beyond that a word may be one
/// edit away, or two if it is long. A word of up to three letters must match, since `TPU` is no slip for `GPU`.
pub fn closest(word: &str, candidates: &[&str]) -> Option<usize> {
    if word.len() > LONGEST_WORD {
        return None;
    }
    let word = letters(word);
    let mut allowed = match word.len() {
        0 => return None,
        1..=3 => 0,
        4..=7 => 1,
        _ => 2,
    };
    let mut best = None;
    for (index, candidate) in candidates.iter().enumerate().filter(|(_, candidate)| candidate.len() <= LONGEST_WORD) {
        let candidate = letters(candidate);
        if candidate == word {
            return Some(index);
        }
        if candidate.len().abs_diff(word.len()) <= allowed {
            let distance = strsim::osa_distance(&word, &candidate);
            if distance <= allowed {
                (best, allowed) = (Some(index), distance - 1);
            }
        }
    }
    best
}

fn letters(word: &str) -> String {
    word.chars().filter(|c| !c.is_ascii() || c.is_ascii_alphanumeric()).map(|c| c.to_ascii_lowercase()).collect()
}
