//! The code cells of a Jupyter notebook, as one script.

use super::code::Code;
use super::pasted::started;
use crate::report::Within;
use crate::syntax::json;
use crate::tape::{Node, Reading, Span, Tag, Text};

/// The cell magics whose cells still hold Python.
const PYTHON_CELLS: [&str; 4] = ["%%time", "%%capture", "%%prun", "%%px"];
/// The cell magics that hand their cells to another program.
const SHELL_CELLS: [&str; 4] = ["%%bash", "%%sh", "%%sx", "%%system"];
const SCRIPT_CELLS: [&str; 2] = ["%%script", "%%python"];

pub fn looks_like_notebook(text: &str) -> bool {
    let is_object = text.trim_start_matches('\u{feff}').trim_start().starts_with('{');
    is_object && text.contains("\"cells\"") && text.contains("\"cell_type\"")
}

/// `None` if the text is no notebook.
pub fn cells(given: &Code) -> Option<Code> {
    let json = given.text.as_str();
    if !looks_like_notebook(json) {
        return None;
    }
    let text = Text::new(json, "input".into(), Within::default());
    let tape = json::read(&mut Reading::quiet(&text))?;
    let mut code = given.extract();
    for cell in tape.root().get("cells")?.children() {
        let is_code = cell.get("cell_type").and_then(Node::as_str) == Some("code");
        let Some(source) = cell.get("source").filter(|_| is_code) else { continue };
        let lines: Vec<_> = if source.is(Tag::List) { source.children().collect() } else { vec![source] };
        let first = lines.first().and_then(|line| line.as_str()).unwrap_or_default().trim_start();
        let is_among = |magics: &[&str]| magics.iter().any(|magic| first.starts_with(magic));
        if first.starts_with("%%") && !is_among(&PYTHON_CELLS) {
            let cell: String = lines.iter().filter_map(|line| line.as_str()).collect();
            let (magic, script) = cell.trim_start().split_once('\n').unwrap_or_default();
            let span = text.in_whole(lines.first().unwrap_or(&source).site().value);
            if is_among(&SHELL_CELLS) {
                code.push_for(&started(script), span);
            } else if is_among(&SCRIPT_CELLS) {
                code.push_for(&started(magic.trim_start_matches('%')), span);
            }
            continue;
        }
        let mut end = 0;
        for line in lines {
            let span = text.in_whole(line.site().value);
            push_string(&mut code, line.as_str().unwrap_or_default(), span.of(json), span.start as usize);
            end = span.end as usize;
        }
        code.push("\n", end);
    }
    Some(code)
}

/// Adds the string that is `written` at `start`, with a new piece after each of its escapes.
fn push_string(code: &mut Code, string: &str, written: &str, start: usize) {
    let (mut piece_start, mut piece_written_at, mut written_at) = (0, 1, 1);
    for (at, character) in string.char_indices() {
        let width = match written.as_bytes().get(written_at..) {
            Some([b'\\', b'u', ..]) => "\\u0000".len() * character.len_utf16(),
            Some([b'\\', ..]) => "\\n".len(),
            _ => character.len_utf8(),
        };
        if width != character.len_utf8() {
            let end = at + character.len_utf8();
            code.push(string.get(piece_start..at).unwrap_or_default(), start + piece_written_at);
            code.push_for(
                character.encode_utf8(&mut [0; 4]),
                Span::new(start + written_at, start + written_at + width),
            );
            (piece_start, piece_written_at) = (end, written_at + width);
        }
        written_at += width;
    }
    code.push(string.get(piece_start..).unwrap_or_default(), start + piece_written_at);
}
