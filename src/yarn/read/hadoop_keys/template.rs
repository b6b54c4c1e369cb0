//! Files that Jinja, Helm or ERB fill in before Hadoop sees them. A placeholder for one value is left to `settings`.

use crate::report::Effect;
use crate::tape::{Builder, Reading, Site, Span, Tape};
use crate::yarn::settings::TEMPLATE_KEY;
use crate::yarn::settings::rules::UNKNOWABLE_SETTING;

/// Each tag of a template, from its start to the end of the text.
fn tags(text: &str) -> impl Iterator<Item = (usize, &str)> {
    // Every opening ends in one of these two, which are rare elsewhere.
    memchr::memchr2_iter(b'{', b'%', text.as_bytes()).filter_map(|second| {
        let start = second.checked_sub(1)?;
        let tag = text.get(start..)?;
        ["{%", "<%", "{{"].iter().any(|opening| tag.starts_with(opening)).then_some((start, tag))
    })
}

pub(super) fn is_template(text: &str) -> bool {
    tags(text).next().is_some()
}

fn line_from(start: usize, tag: &str) -> Span {
    Span::new(start, start + tag.find(['\r', '\n']).unwrap_or(tag.len()))
}

pub(super) fn unreadable(reading: &mut Reading) -> Option<Tape> {
    let span = tags(reading.text()).next().map(|(start, tag)| line_from(start, tag)).unwrap_or_default();
    let message = "This is a template that cannot be read until it is filled in, so nothing was checked.";
    reading.report(
        span,
        Vec::new(),
        UNKNOWABLE_SETTING.problem(Effect::Unknown, message, "Check the file that it makes."),
    );
    None
}

/// A loop or a condition may add or hide any key, so it is an unknown value after all of them.
pub(super) fn add_first_statement(text: &str, out: &mut Builder) {
    let is_statement = |&(start, tag): &(usize, &str)| match tag.strip_prefix("{{") {
        Some(inside) => {
            let word = inside.trim_start_matches(['-', ' ']);
            let is_alone = text.get(..start).is_some_and(|before| before.trim_end_matches(' ').ends_with('\n'));
            let makes_value = word.starts_with(|c: char| c.is_ascii_uppercase());
            (is_alone && !makes_value) || ["if ", "range ", "with ", "#"].iter().any(|start| word.starts_with(start))
        }
        None => !tag.starts_with("<%="),
    };
    if let Some((start, tag)) = tags(text).find(is_statement) {
        let line = line_from(start, tag);
        out.key(TEMPLATE_KEY).site(Site { key: line, ..Site::derived(line) }).unknown(line.of(text));
    }
}
