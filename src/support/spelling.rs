/// As `report::spelling::closest`, by index.
pub fn closest(word: &str, candidates: &[&str]) -> Option<usize> {
    let meant = crate::report::spelling::closest(word, candidates.iter().copied())?;
    candidates.iter().position(|&candidate| candidate == meant)
}
