//! Takes away what a session, a notebook or a margin puts around Python.

use super::code::Code;

/// The code without prompts, output, magics and the indentation of its first line. `None` if it has none of those.
pub fn cleaned(given: &Code) -> Option<Code> {
    let first_line = given.text.lines().find(|line| !line.trim().is_empty())?;
    let is_session = after_python_prompt(first_line).is_some() || first_line.starts_with("Python 3");
    let (mut code, mut end, mut margin) = (given.extract(), 0, None);
    for whole in given.text.split_inclusive('\n') {
        end += whole.len();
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
        code.push(if is_magic(statement) { "0\n" } else { statement }, end - statement.len());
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

/// True for a shell escape or a magic, and for an assignment of one's output.
fn is_magic(statement: &str) -> bool {
    let is_name = |name: &str| name.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
    let command = statement.split_once(" = ").filter(|(name, _)| is_name(name)).map_or(statement, |sides| sides.1);
    match command.as_bytes() {
        [b'!', next, ..] => *next != b'=',
        [b'%', b'%', next, ..] | [b'%', next, ..] => next.is_ascii_alphabetic(),
        _ => false,
    }
}
