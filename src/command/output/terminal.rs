//! Colour, tables, and keeping the user's text from acting on a terminal.

use std::fmt::Display;
use unicode_width::UnicodeWidthStr;

const MOST_ROWS: usize = 40;

/// Its value is its ANSI code.
#[derive(Clone, Copy)]
pub enum Style {
    Bold = 1,
    Dim = 2,
    Red = 31,
    Green = 32,
    Yellow = 33,
}

#[derive(Clone, Copy)]
pub struct Palette {
    pub has_colour: bool,
}

impl Palette {
    pub fn paint(self, style: Style, text: impl Display) -> String {
        if self.has_colour { format!("\x1b[{}m{text}\x1b[0m", style as u8) } else { text.to_string() }
    }
}

/// True for a control character, or one that turns the direction of the text after it.
pub fn acts_on_terminal(character: char) -> bool {
    character.is_control() || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// The user's text with nothing in it that a terminal or a CI log would act on.
pub fn inert(text: &str) -> String {
    text.replace('\t', "    ").replace('\u{feff}', "").replace(acts_on_terminal, "\u{fffd}")
}

/// The lines of a table, or none if it has no rows.
pub fn table<const N: usize>(header: [&str; N], rows: impl IntoIterator<Item = [String; N]>) -> Vec<String> {
    let mut rows = rows.into_iter();
    let mut shown = vec![header.map(str::to_owned)];
    shown.extend(rows.by_ref().take(MOST_ROWS).map(|row| row.map(|cell| inert(&cell))));
    if shown.len() == 1 {
        return Vec::new();
    }
    let widest = |column| shown.iter().filter_map(|row| row.get(column)).map(|cell: &String| cell.width()).max();
    let widths: [usize; N] = std::array::from_fn(|column| widest(column).unwrap_or(0));
    let line = |row: &[String; N]| {
        let cells = row.iter().zip(widths).map(|(cell, width)| format!("{cell}{}  ", " ".repeat(width - cell.width())));
        cells.collect::<String>().trim_end().to_owned()
    };
    let mut lines: Vec<_> = shown.iter().map(line).collect();
    if let more @ 1.. = rows.count() {
        lines.push(format!("… and {more} more; --format json has them all"));
    }
    lines
}
