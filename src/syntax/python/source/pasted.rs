//! Takes away what a session, a notebook or a margin puts around Python.

use super::code::Code;
use crate::syntax::json::quote;
use crate::tape::Span;

/// The code without prompts, output, magics and the indentation of its first line. `None` if it has none of those.
pub fn cleaned(given: &Code) -> Option<Code> {
    let first_line = given.text.lines().find(|line| !line.trim().is_empty())?;
    let is_session = after_python_prompt(first_line).is_some() || first_line.starts_with("Python 3");
    let (mut code, mut end, mut margin) = (given.extract(), 0, None);
    let mut is_magic_continued = false;
    for whole in given.text.split_inclusive('\n') {
        end += whole.len();
        if is_magic_continued {
            is_magic_continued = whole.trim_end().ends_with('\\');
            continue;
        }
        let line = match after_python_prompt(whole) {
            Some(line) if is_session => line,
            // What has no prompt is output, of which only a list or dict is of use.
            None if is_session && !whole.starts_with(['[', '{', ' ', ']', '}']) => continue,
            _ => after_ipython_prompt(whole).unwrap_or(whole),
        };
        let statement = line.trim_start_matches([' ', '\t']);
        let indent = line.len() - statement.len();
        if !statement.trim().is_empty() && !statement.starts_with('#') {
            margin.get_or_insert(indent);
        }
        let kept = margin.unwrap_or(0).min(indent)..indent;
        code.push(line.get(kept.clone()).unwrap_or_default(), end - line.len() + kept.start);
        let statement = statement.strip_prefix("%time ").unwrap_or(statement);
        let written = Span::new(end - statement.len(), end);
        let magic = in_place_of_magic(statement);
        code.push_for(magic.as_deref().unwrap_or(statement), written);
        is_magic_continued = magic.is_some() && statement.trim_end().ends_with('\\');
    }
    (code.text != given.text).then_some(code)
}

fn after_python_prompt(line: &str) -> Option<&str> {
    let line = line.trim_start_matches(' ');
    let rest = line.strip_prefix(">>>").or_else(|| line.strip_prefix("..."))?;
    Some(rest.strip_prefix(' ').unwrap_or(rest))
}

fn after_ipython_prompt(line: &str) -> Option<&str> {
    let numbered =
        line.strip_prefix("In [").or(line.strip_prefix("Out[")).and_then(|rest| Some(rest.split_once("]:")?.1));
    let rest = numbered.or_else(|| line.trim_start_matches(' ').strip_prefix("...:"))?;
    Some(rest.strip_prefix(' ').unwrap_or(rest))
}

/// The Python that stands for a shell escape or a magic, also where its output is assigned. Only the programs that
/// it starts are of interest.
fn in_place_of_magic(statement: &str) -> Option<String> {
    let is_name = |name: &str| name.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
    let magic = statement.split_once(" = ").filter(|(name, _)| is_name(name)).map_or(statement, |sides| sides.1);
    match magic.as_bytes() {
        // A notebook takes this one without its sign too.
        _ if magic.starts_with("pip install ") => Some(started(magic)),
        [b'!', next, ..] if *next != b'=' => Some(started(magic.trim_start_matches('!'))),
        _ if let Some(command) = magic.strip_prefix("%sx ").or(magic.strip_prefix("%system ")) => {
            Some(started(command))
        }
        _ if let Some(script) = magic.strip_prefix("%run ") => Some(started(&format!("python {script}"))),
        [b'%', b'%', next, ..] | [b'%', next, ..] if next.is_ascii_alphabetic() => Some("0\n".into()),
        _ => None,
    }
}

/// The line of Python that has the shell run a command.
pub fn started(command: &str) -> String {
    format!("import os; os.system({})\n", quote(command.trim()))
}
