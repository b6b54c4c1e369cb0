//! What surrounds a pasted file: a byte-order mark, Markdown fences with any prose round them, and the shell prompts before and after it.

use super::Span;
use crate::support::Scan;

const LONGEST_LINE: usize = 2000;

/// The part of `text` that a reader should see.
pub fn body(text: &str) -> Span {
    let mut body = text.strip_prefix('\u{feff}').unwrap_or(text);
    let mut start = text.len() - body.len();
    if let Some((before, block)) = fenced_in_prose(body) {
        (start, body) = (start + before, block);
    }
    let mut continued = false;
    while let Some((line, rest)) = first_line(body.trim_start()) {
        if !(continued || is_fence(line) || is_prompt(line)) {
            break;
        }
        continued = line.trim_end().ends_with('\\');
        (start, body) = (start + body.len() - rest.len(), rest);
    }
    while let Some((rest, line)) = last_line(body.trim_end()) {
        if !(is_fence(line) || is_prompt(line)) {
            break;
        }
        body = body.get(..=rest.len()).unwrap_or(rest);
    }
    Span::new(start, start + body.len())
}

/// The offset and content of the only fenced block, unless what comes before it looks like code that holds it.
fn fenced_in_prose(text: &str) -> Option<(usize, &str)> {
    let (prose, rest) = text.span(|byte| !b"`={<|#".contains(&byte));
    let opens = (prose.is_empty() || prose.ends_with('\n')) && !prose.has("\"\"\"") && !prose.has("'''");
    let (_, content) = first_line(rest).filter(|(line, _)| opens && is_fence(line))?;
    let (block, _) = content.cut("\n```").filter(|(_, after)| !after.has("```"))?;
    Some((text.len() - content.len(), content.get(..=block.len())?))
}

/// The first line and the rest, unless the line is too long to be a fence or a prompt.
fn first_line(text: &str) -> Option<(&str, &str)> {
    let end = text.bytes().take(LONGEST_LINE).position(|byte| byte == b'\n')?;
    text.get(..end).zip(text.get(end + 1..))
}

fn last_line(text: &str) -> Option<(&str, &str)> {
    let start = text.len() - text.bytes().rev().take(LONGEST_LINE).position(|byte| byte == b'\n')?;
    text.get(..start - 1).zip(text.get(start..))
}

fn is_fence(line: &str) -> bool {
    let line = line.trim();
    (line.starts_with("```") || line.starts_with("~~~")) && line.len() < 24
}

/// `$ command`, or `user@host:~$ command` with or without an `(environment)` before it.
fn is_prompt(line: &str) -> bool {
    let line = line.trim();
    let line = line.strip_prefix('(').and_then(|rest| rest.cut(") ")).map_or(line, |(_, rest)| rest);
    let (first, rest) = line.span(|byte| byte != b' ');
    // Red Hat's prompt has a space in it: `[user@host ~]$`.
    let last = if first.starts_with('[') { rest.trim_start().span(|byte| byte != b' ').0 } else { first };
    let names_host = first.has("@") && first.is_all(|byte| !b"=\"'<{".contains(&byte));
    matches!(first, "$" | "%" | "❯") || (names_host && matches!(last.as_bytes(), [.., b'$' | b'#' | b'%']))
}

#[test]
fn takes_off_what_surrounds_a_paste() {
    for text in [
        "\u{feff}{}\n",
        "```json\n{}\n```\n",
        "I can't place this:\n\n```\n{}\n```\nIt doesn't work.",
        "```\n$ cat a.json\n{}\n$\n```",
        "(base) ray@head:~$ curl \\\n  url\n{}\n(base) ray@head:~$ ",
        "[yarn@rm conf]$ cat a.json\n{}\n",
    ] {
        assert_eq!(body(text).of(text), "{}\n", "{text}");
    }
    for code in ["@ray.remote\nx\n", "\"\"\"Usage:\n```\nrun\n```\n\"\"\"\nx\n"] {
        assert_eq!(body(code).of(code), code);
    }
}
