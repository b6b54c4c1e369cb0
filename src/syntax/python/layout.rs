//! Breaks a long statement into lines that Black and Ruff leave as they are.

const WIDEST_LINE: usize = 88;
/// Less, for narrow panes. The trailing comma keeps a formatter from joining the lines again.
const WIDEST_STATEMENT: usize = 72;
const INDENT: usize = 4;

/// A statement that is written on one line, with its strings in double quotes. A line end comes after it.
pub fn laid_out(statement: &str) -> String {
    let mut out = String::new();
    lay_out(statement.trim(), 0, "", &mut out);
    out
}

/// The characters outside strings, each with its offset and the number of brackets that are open around it.
fn signs(code: &str) -> impl Iterator<Item = (usize, char, usize)> {
    let (mut depth, mut in_string, mut is_escaped) = (0usize, false, false);
    code.char_indices().filter_map(move |(at, sign)| {
        if in_string {
            in_string = is_escaped || sign != '"';
            is_escaped = !is_escaped && sign == '\\';
            return None;
        }
        in_string = sign == '"';
        let around = depth.saturating_sub(usize::from(matches!(sign, ')' | ']' | '}')));
        depth = around + usize::from(matches!(sign, '(' | '[' | '{'));
        Some((at, sign, around))
    })
}

/// Cuts code before each of these signs that is in no bracket, and that `is_cut` accepts at its offset.
fn cut_before(code: &str, wanted: char, is_cut: impl Fn(usize) -> bool) -> Vec<&str> {
    let cuts = signs(code).filter(|&(at, sign, depth)| sign == wanted && depth == 0 && is_cut(at)).map(|(at, ..)| at);
    let bounds = Vec::from_iter([0].into_iter().chain(cuts).chain([code.len()]));
    bounds.array_windows().filter_map(|&[start, end]| code.get(start..end)).map(str::trim).collect()
}

/// Breaks before the loosest operators or, failing those, after each comma of the last brackets.
fn lay_out(code: &str, indent: usize, ending: &str, out: &mut String) {
    let is_trailing_comma = |(at, sign, _)| {
        sign == ',' && code.get(at + 1..).is_some_and(|rest: &str| rest.trim_start().starts_with([')', ']', '}']))
    };
    let widest = if indent == 0 { WIDEST_STATEMENT } else { WIDEST_LINE };
    if indent + code.len() + ending.len() <= widest && !signs(code).any(is_trailing_comma) {
        return push_line(indent, code, ending, out);
    }
    for operator in ['+', '*'] {
        // Only an operator has a space before it. A star elsewhere unpacks, and a plus is in a number.
        let is_operator = |at: usize| code.get(..at).is_some_and(|before| before.ends_with(' '));
        if let Some((last, others @ [_, ..])) = cut_before(code, operator, is_operator).split_last() {
            others.iter().for_each(|term| lay_out(term, indent, "", out));
            return lay_out(last, indent, ending, out);
        }
    }
    let Some((before, inside, close)) = last_brackets(code) else { return push_line(indent, code, ending, out) };
    push_line(indent, before, "", out);
    let entries = cut_before(inside, ',', |_| true).into_iter().map(|entry| entry.trim_start_matches([',', ' ']));
    entries.filter(|entry| !entry.is_empty()).for_each(|entry| lay_out(entry, indent + INDENT, ",", out));
    push_line(indent, close, ending, out);
}

/// The code up to and with the last opening bracket, what is inside, and the closing one that it ends with.
fn last_brackets(code: &str) -> Option<(&str, &str, &str)> {
    let inside = code.strip_suffix([')', ']', '}'])?;
    let (open, ..) = signs(code).filter(|&(_, sign, depth)| depth == 0 && matches!(sign, '(' | '[' | '{')).last()?;
    let (before, entries) = inside.split_at_checked(open + 1).filter(|(_, entries)| !entries.is_empty())?;
    Some((before, entries, code.get(inside.len()..)?))
}

fn push_line(indent: usize, code: &str, ending: &str, out: &mut String) {
    out.extend([&" ".repeat(indent), code, ending, "\n"]);
}
