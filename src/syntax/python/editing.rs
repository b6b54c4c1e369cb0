//! Changes to Python's brackets and calls, as splices.

use super::source::Program;
use crate::report::Value;
use crate::syntax::json::quote;
use crate::syntax::separated;
use crate::tape::splice::{comment_lines, indentation, line_end, rotate};
use crate::tape::{Dialect, Notation, Span, Splice, Step};
use ruff_python_ast::token::TokenKind;
use ruff_python_parser::{Mode, lexer};

/// A call with more arguments than this to take out is left as it is.
const MOST_DROPPED: usize = 32;

/// Python's brackets, with the function that writes a value in them. JSON has the same brackets.
pub struct Python(pub fn(&Value) -> String);

impl Dialect for Python {
    fn splices(&self, step: Step) -> Option<Vec<Splice>> {
        let (node, write) = (step.node(), self.0);
        let (text, site) = (node.body(), node.site());
        let in_display = node.parent().is_some_and(|parent| parent.site().notation == Notation::Brackets);
        let follows = |span: Span| text.get(span.end as usize..).unwrap_or_default().trim_start();
        // Where the last entry is known, the brackets need not be read again for each new one.
        let add_last = |entry: &str| match separated::last_entry(node) {
            None => append(text, site.value, entry),
            last => Some(separated::append(text, site.value, last, entry)),
        };
        match (step, site.notation) {
            (Step::Set(_, value), _) if !site.entry.is_empty() => Some(vec![Splice::new(site.value, write(value))]),
            (Step::Add(_, key, value), Notation::Brackets) => add_last(&format!("{}: {}", quote(key), write(value))),
            (Step::Add(_, key, value), Notation::Keywords) if is_name(key) => {
                append(text, site.value, &format!("{key}={}", write(value)))
            }
            (Step::Insert(_, index, value), Notation::Brackets) => match node.item(index) {
                Some(next) => Some(separated::insert_before(text, next.site().entry, &write(value))),
                None => add_last(&write(value)),
            },
            // A comprehension cannot do without its element.
            (Step::Remove(_), _) if follows(site.entry).starts_with("for") => None,
            // Without a positional argument, the next one would take its place.
            (Step::Remove(_), _)
                if !site.key.is_empty() || (node.position().is_some() && (in_display || site.shared)) =>
            {
                separated::remove(text, site.entry)
            }
            (Step::Rename(_, key), _) if !site.key.is_empty() => {
                let key =
                    if follows(site.key).starts_with('=') { is_name(key).then(|| key.to_owned())? } else { quote(key) };
                Some(vec![Splice::new(site.key, key)])
            }
            (Step::Move(_, to), _) if in_display => rotate(node, to),
            _ => None,
        }
    }
}

/// True if a word can be the keyword of an argument.
fn is_name(word: &str) -> bool {
    let first = lexer::lex(word, Mode::Expression).next_token();
    word.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
        && (first == TokenKind::Name || first.is_soft_keyword())
}

/// What stands between two commas.
#[derive(Clone, Copy)]
struct Entry {
    span: Span,
    /// Empty if it is no keyword argument.
    keyword: Span,
}

/// The entries of the brackets that `span` ends with. `None` if it does not end with any.
fn entries(text: &str, span: Span) -> Option<Vec<Entry>> {
    let tokens = Program::within(text, span).tokens();
    let (mut depth, mut in_lambda, mut parts) = (0usize, false, Vec::<Vec<(TokenKind, Span)>>::new());
    for &(kind, span) in &tokens {
        let opens = matches!(kind, TokenKind::Lpar | TokenKind::Lsqb | TokenKind::Lbrace);
        depth = depth.saturating_sub(usize::from(closes(kind)));
        match (depth, kind) {
            (0, _) if opens => parts = vec![Vec::new()],
            (0, _) => {}
            (1, TokenKind::Comma) if !in_lambda => parts.push(Vec::new()),
            _ => parts.last_mut()?.push((kind, span)),
        }
        if depth == 1 && matches!(kind, TokenKind::Lambda | TokenKind::Colon) {
            in_lambda = kind == TokenKind::Lambda;
        }
        depth += usize::from(opens);
    }
    let entry = |part: &Vec<(TokenKind, Span)>| {
        let keyword =
            if let [(_, name), (TokenKind::Equal, _), ..] = part.as_slice() { *name } else { Span::default() };
        Some(Entry { span: part.first()?.1.to(part.last()?.1), keyword })
    };
    closes(tokens.last()?.0).then(|| parts.iter().filter_map(entry).collect())
}

fn closes(kind: TokenKind) -> bool {
    matches!(kind, TokenKind::Rpar | TokenKind::Rsqb | TokenKind::Rbrace)
}

/// Adds an entry at the end of the brackets that `span` ends with. A decorator may have none yet.
pub fn append(text: &str, span: Span, entry: &str) -> Option<Vec<Splice>> {
    match entries(text, span) {
        Some(entries) => Some(separated::append(text, span, entries.last().map(|last| last.span), entry)),
        None if span.is_empty() || span.of(text).ends_with([')', ']', '}']) => None,
        None => Some(vec![Splice::new(Span::at(span.end as usize), format!("({entry})"))]),
    }
}

/// Puts other arguments in the place of those of a call that have the keywords `dropped`, where `""` is any positional
/// one. `added` joins them with the gap that it is given. Comments stay where they are.
pub fn rewrite_arguments(
    text: &str,
    call: Span,
    dropped: &[&str],
    added: &dyn Fn(&str) -> String,
) -> Option<Vec<Splice>> {
    let all = entries(text, call).unwrap_or_default();
    let own_line = all.first().and_then(|first| indentation(text, first.span.start as usize));
    let added = added(&own_line.map_or(", ".into(), |blanks| format!(",{}{blanks}", line_end(text))));
    let is_dropped =
        |code: &str, entry: &Entry| dropped.contains(&entry.keyword.of(code)) && !entry.span.of(code).starts_with("**");
    let count = all.iter().filter(|entry| is_dropped(text, entry)).count();
    if count == 0 {
        return if added.is_empty() { Some(Vec::new()) } else { append(text, call, &added) };
    }
    // From the last to the first, and one at a time, since two neighbours would both take the comma between them.
    let mut code = call.of(text).to_owned();
    for index in (0..Some(count).filter(|&count| count <= MOST_DROPPED)?).rev() {
        let mut own = entries(&code, Span::new(0, code.len()))?.into_iter().filter(|entry| is_dropped(&code, entry));
        let span = own.nth(index)?.span;
        let splices = match index {
            0 if !added.is_empty() => vec![Splice::new(span, comment_lines(&code, span) + &added)],
            _ => separated::remove(&code, span)?,
        };
        splices.iter().rev().for_each(|splice| code.replace_range(splice.span.range(), &splice.text));
    }
    Some(vec![Splice::new(call, code)])
}
