//! What surrounds a pasted file: a byte-order mark, Markdown fences with any prose round them, the prompts before and
//! after it, HTTP headers, and what a browser or a tool prints above it.

use crate::tape::Span;

const LONGEST_LINE: usize = 2000;
const LONGEST_PROMPT: usize = 200;
/// How the lines start that a browser shows above XML, and that kubectl and Compose print above a container's output.
const BANNERS: &[&str] = &[
    "This XML file does not appear to have any style information",
    "The document tree is shown below.",
    "Defaulted container \"",
    "Attaching to ",
];
/// The buttons above JSON in Chrome and Firefox, in lower case. They are copied with it, apart or run together.
const BUTTONS: &[&str] = &["pretty-print", "pretty print", "json", "raw data", "headers", "save", "copy"];

/// The part of `text` that a reader should see.
pub fn inside(text: &str) -> Span {
    let mut body = text.strip_prefix('\u{feff}').unwrap_or(text);
    let mut end = text.len();
    if let Some((block, after)) = fenced_in_prose(body) {
        (body, end) = (block, end - after.len());
    }
    if let Some(reply) = before_joined_prompt(body) {
        (body, end) = (reply, end - body.len() + reply.len());
    }
    while let Some((rest, line)) = last_line(body.trim_end())
        && (is_fence(line)
            || line.trim() == ">>>"
            || (after_prompt(line).is_some_and(|command| command.is_empty() || has_output(rest))))
    {
        (body, end) = (rest, end - body.len() + rest.len());
    }
    // With no output below them, the last command is itself what was pasted.
    let (mut last_command, given) = (None, body);
    loop {
        let rest = body.trim_start();
        let command = after_prompt(rest);
        last_command = command.or(last_command);
        body = match (command, first_line(rest)) {
            (Some(command), _) => after_command(command),
            (_, Some((line, below))) if is_fence(line) || is_banner(line) => below,
            (_, Some((line, below))) if is_traced(line, below) || only_prints(line, below) => below,
            _ if let Some(content) = after_headers(rest) => content,
            _ => break,
        };
    }
    // XML's declaration has to come first, so blank lines go with what was above them.
    if body.len() < given.len() {
        let blanks = body.get(..body.len() - body.trim_start().len()).unwrap_or_default();
        body = body.get(blanks.rfind('\n').map_or(0, |last| last + 1)..).unwrap_or(body);
    }
    let body = last_command.filter(|_| body.trim().is_empty()).unwrap_or(body);
    Span::new(end - body.len(), end)
}

/// For a command that was typed at a prompt, the spans between the `> ` that the shell shows on its further lines.
pub fn between_continuations(before: &str, command: &str) -> Option<Vec<Span>> {
    let (first, below) = first_line(command).filter(|_| before.ends_with(' '))?;
    if !first.trim_end().ends_with('\\') || !below.starts_with("> ") {
        return None;
    }
    let starts = command.match_indices("\n> ").map(|(at, sign)| at + sign.len());
    let ends = command.match_indices("\n> ").map(|(at, _)| at + 1).chain([command.len()]);
    Some([0].into_iter().chain(starts).zip(ends).map(|(start, end)| Span::new(start, end)).collect())
}

/// A reply with no line end has the next prompt on its last line: `}me@host:~$ `.
fn before_joined_prompt(text: &str) -> Option<&str> {
    let text = Some(text.trim_end()).filter(|text| text.ends_with(['$', '#', '%']))?;
    let start = text.ceil_char_boundary(text.len().saturating_sub(LONGEST_PROMPT));
    let is_prompt = |rest: &str| {
        rest.starts_with(|first: char| first.is_alphabetic() || matches!(first, '(' | '['))
            && !rest.contains(['}', '>', '\n'])
            && after_prompt(rest) == Some("")
    };
    let mut splits = text.get(start..)?.match_indices(['}', ']', '>']).map(|(at, _)| text.split_at(start + at + 1));
    splits.find(|(_, rest)| is_prompt(rest)).map(|(reply, _)| reply)
}

/// A command that `set -x` shows above its output. If the text ends with one, the commands are what was pasted.
fn is_traced(line: &str, below: &str) -> bool {
    let last = || below.trim_end().rsplit('\n').next().filter(|last| !last.is_empty());
    line.starts_with("+ ") && last().is_some_and(|last| !last.starts_with('+'))
}

/// The only statement of a Python session, which prints the file that is below it.
fn only_prints(line: &str, below: &str) -> bool {
    let statement = line.strip_prefix(">>> ").or_else(|| Some(line.strip_prefix("In [")?.split_once("]: ")?.1));
    statement.is_some_and(|statement| statement.starts_with("print("))
        && !below.trim().is_empty()
        && !below.lines().any(|line| line.starts_with(">>> ") || line.starts_with("In ["))
}

/// The content of the only fenced block and what follows it, unless what comes before looks like code that holds it.
fn fenced_in_prose(text: &str) -> Option<(&str, &str)> {
    let (prose, rest) = text.split_at(text.find(['`', '=', '{', '<', '|', '#'])?);
    let opens = (prose.is_empty() || prose.ends_with('\n')) && !prose.contains("\"\"\"") && !prose.contains("'''");
    let (_, content) = first_line(rest).filter(|(line, _)| opens && is_fence(line))?;
    Some(content.split_at(content.find("\n```")? + 1)).filter(|(_, after)| after.matches("```").count() == 1)
}

/// The first line and the rest, unless the line is too long to be a fence or a header.
fn first_line(text: &str) -> Option<(&str, &str)> {
    Some(text.split_at(text.bytes().take(LONGEST_LINE).position(|byte| byte == b'\n')? + 1))
}

fn last_line(text: &str) -> Option<(&str, &str)> {
    Some(text.split_at(text.len() - text.bytes().rev().take(LONGEST_LINE).position(|byte| byte == b'\n')?))
}

fn is_fence(line: &str) -> bool {
    let line = line.trim();
    (line.starts_with("```") || line.starts_with("~~~")) && line.len() < 24
}

fn is_banner(line: &str) -> bool {
    let lower_case = line.to_ascii_lowercase();
    let mut rest = lower_case.trim();
    while let Some(after) = BUTTONS.iter().find_map(|button| rest.strip_prefix(button)) {
        rest = after.trim_start();
    }
    let is_curls_meter =
        line.starts_with("Dload ") || (line.starts_with(char::is_numeric) && line.contains(" --:--:--"));
    rest.is_empty() || is_curls_meter || BANNERS.iter().any(|banner| line.starts_with(banner))
}

/// False if the last line is a prompt, a fence or nothing, so that a command below it is still part of the paste.
fn has_output(text: &str) -> bool {
    let last = text.trim_end().rsplit('\n').next().unwrap_or_default();
    !last.is_empty() && !is_fence(last) && after_prompt(last).is_none()
}

/// What follows `$`, `user@host:~$`, `bash-4.2$`, `PS C:\>` or `C:\>`, with or without an `(environment)` before it.
fn after_prompt(text: &str) -> Option<&str> {
    let line = text.get(..text.floor_char_boundary(LONGEST_LINE))?.split(['\n', '\r']).next()?;
    let rest = line.trim_start();
    let rest = rest.strip_prefix('(').and_then(|rest| rest.split_once(") ")).map_or(rest, |(_, rest)| rest);
    let mut words = rest.split(' ');
    let first = words.next()?;
    let length =
        if first == "PS>" || rest.starts_with("PS /") || rest.trim_start_matches("PS ").get(1..3) == Some(":\\") {
            rest.find('>')? + 1
        } else if matches!(first, "$" | "%" | "❯") {
            first.len()
        } else {
            // Red Hat's prompt has a space in it: `[user@host ~]$`.
            let length = if first.starts_with('[') { first.len() + 1 + words.next()?.len() } else { first.len() };
            let is_bare_shell = first.trim_start_matches("ba").starts_with("sh-");
            let names_host = (is_bare_shell || first.contains('@')) && !first.contains(['=', '"', '\'', '<', '{']);
            Some(length)
                .filter(|_| names_host && rest.get(..length).is_some_and(|prompt| prompt.ends_with(['$', '#', '%'])))?
        };
    Some(text.get(line.len() - rest.len() + length..)?.trim_start_matches(' '))
}

/// What is below a command, whose lines may be continued as a POSIX shell or PowerShell continues them.
fn after_command(mut command: &str) -> &str {
    while let Some((line, rest)) = command.split_once('\n') {
        if !line.trim_end().ends_with(['\\', '`']) {
            return rest;
        }
        command = rest;
    }
    ""
}

/// What follows the status line and headers that `curl -i` prints.
fn after_headers(text: &str) -> Option<&str> {
    let (_, mut rest) = first_line(text).filter(|(status, _)| status.starts_with("HTTP/"))?;
    let is_header = |line: &str| {
        line.split_once(':')
            .is_some_and(|(name, _)| name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '-'))
    };
    while let Some((_, below)) = first_line(rest).filter(|(line, _)| is_header(line)) {
        rest = below;
    }
    Some(rest)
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
        "PS C:\\Users\\A B> curl `\r\n  url\r\n{}\nPS C:\\Users\\A B> ",
        "bash-4.2$ curl url\n  % Total\n  Dload  Upload\n100  2 --:--:-- 9\n\n{}\n",
        "+ cat a.json\n{}\n",
        ">>> print(text)\n{}\n>>> ",
        "Pretty-print\n{}\n",
        "JSON\nRaw Data\nHeaders\nSaveCopyPretty Print\n\n{}\n",
        "C:\\conf>type a.json\n{}\n",
        "$ curl -i url\nHTTP/1.1 307 Moved\r\nLocation: x\r\n\r\nHTTP/2 200\r\ncontent-type: text\r\n{}\n",
    ] {
        assert_eq!(inside(text).of(text).trim_end(), "{}", "{text}");
    }
    for text in ["[{}]me@rm:~$ ", "[{}][yarn@rm conf]$ "] {
        assert_eq!(inside(text).of(text), "[{}]");
    }
    for code in ["@ray.remote\nx\n", "\"\"\"Usage:\n```\nrun\n```\n\"\"\"\nx\n"] {
        assert_eq!(inside(code).of(code), code);
    }
    for text in ["$ run \\\n  --x\n", "```\n$ cd a\n$ run \\\n  --x\n```"] {
        assert_eq!(inside(text).of(text), "run \\\n  --x\n", "{text}");
    }
}
