pub fn parse_decimal(text: &str) -> Option<f64> {
    text.parse().ok().filter(|_| text.contains(|letter: char| letter.is_ascii_digit()))
}
