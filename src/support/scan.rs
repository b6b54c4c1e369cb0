//! Searches in text, compiled once. The standard ones are generic, and each use of them adds its own loop to the wasm.

/// A separator is a short constant, and a test of bytes treats all that are not ASCII alike.
pub trait Scan {
    /// What is before and after the first separator.
    fn cut(&self, separator: &str) -> Option<(&str, &str)>;
    fn cut_last(&self, separator: &str) -> Option<(&str, &str)>;
    /// What follows the first marker.
    fn after(&self, marker: &str) -> Option<&str>;
    fn has(&self, part: &str) -> bool;
    fn parts(&self, separator: &'static str) -> Parts<'_>;
    /// What follows the last separator, or else all of it.
    fn last_part(&self, separator: &str) -> &str;
    /// The longest start whose bytes pass, and the rest.
    fn span(&self, passes: fn(u8) -> bool) -> (&str, &str);
    /// The rest, and the longest end whose bytes pass.
    fn span_back(&self, passes: fn(u8) -> bool) -> (&str, &str);
    fn is_all(&self, passes: fn(u8) -> bool) -> bool;
    /// Each pair is one ASCII character and what to put in its place.
    fn replaced(&self, pairs: &[(&str, &str)]) -> String;
}

fn around<'a>(text: &'a str, at: usize, separator: &str) -> Option<(&'a str, &'a str)> {
    let (before, rest) = text.split_at_checked(at)?;
    Some((before, rest.strip_prefix(separator)?))
}

impl Scan for str {
    fn cut(&self, separator: &str) -> Option<(&str, &str)> {
        let first = separator.as_bytes().first();
        (0..self.len()).filter(|&at| self.as_bytes().get(at) == first).find_map(|at| around(self, at, separator))
    }
    fn cut_last(&self, separator: &str) -> Option<(&str, &str)> {
        let first = separator.as_bytes().first();
        (0..self.len()).rev().filter(|&at| self.as_bytes().get(at) == first).find_map(|at| around(self, at, separator))
    }
    fn after(&self, marker: &str) -> Option<&str> {
        Some(self.cut(marker)?.1)
    }
    fn has(&self, part: &str) -> bool {
        self.cut(part).is_some()
    }

    fn parts(&self, separator: &'static str) -> Parts<'_> {
        Parts { rest: Some(self), separator }
    }
    fn last_part(&self, separator: &str) -> &str {
        self.cut_last(separator).map_or(self, |(_, last)| last)
    }
    fn span(&self, passes: fn(u8) -> bool) -> (&str, &str) {
        self.split_at_checked(self.bytes().take_while(|&byte| passes(byte)).count()).unwrap_or((self, ""))
    }
    fn span_back(&self, passes: fn(u8) -> bool) -> (&str, &str) {
        let length = self.bytes().rev().take_while(|&byte| passes(byte)).count();
        self.split_at_checked(self.len() - length).unwrap_or((self, ""))
    }
    fn is_all(&self, passes: fn(u8) -> bool) -> bool {
        self.span(passes).1.is_empty()
    }
    fn replaced(&self, pairs: &[(&str, &str)]) -> String {
        let (mut out, mut copied) = (String::new(), 0);
        for (at, byte) in self.bytes().enumerate() {
            if let Some((_, to)) = pairs.iter().find(|(from, _)| from.as_bytes() == [byte]) {
                out.extend([self.get(copied..at).unwrap_or_default(), to]);
                copied = at + 1;
            }
        }
        out + self.get(copied..).unwrap_or_default()
    }
}

pub struct Parts<'a> {
    rest: Option<&'a str>,
    separator: &'static str,
}

impl<'a> Iterator for Parts<'a> {
    type Item = &'a str;
    fn next(&mut self) -> Option<&'a str> {
        let rest = self.rest.take()?;
        let Some((part, after)) = rest.cut(self.separator) else { return Some(rest) };
        self.rest = Some(after);
        Some(part)
    }
}
