//! Hadoop's configuration files.

use crate::support::Scan;
use crate::syntax::xml::{Element, parse};
use crate::tape::Notation;
use crate::tape::Role;
use crate::tape::{Builder, Reading, Site, Span, Tape};
use crate::yarn::settings::java;
use crate::yarn::settings::rules::INCOMPLETE_PROPERTY;
use crate::yarn::wording::complaint;

const END: &str = "</configuration>";

/// Reads every property, in order and with its repeats. An include is an unknown value in its place.
pub(super) fn read(reading: &mut Reading, several_files: bool) -> Option<Tape> {
    let text = reading.text();
    let mut out = Builder::for_text();
    let mut start = 0;
    while start < text.len() {
        let end = text.len() - next_file(text.get(start..)?).filter(|_| several_files).map_or(0, str::len);
        let document = parse(reading, Span::new(start, end))?;
        if start == 0 {
            out.site(document.first()?.site).begin_map();
        }
        let mut rest = document.as_slice();
        while let Some((element, after)) = rest.split_first() {
            let (held, later) = after.split_at_checked(element.size)?;
            let entry = element.site.entry;
            rest = later;
            match element.name {
                _ if element.site.notation == Notation::Attribute => {}
                "property" => read_property(entry, held, reading, &mut out),
                "include" => {
                    let file = last(held, "href").0.map_or("", |href| &href.text);
                    out.key(&["include ", file].concat())
                        .site(Site { key: entry, ..Site::derived(entry) })
                        .unknown(file);
                }
                _ => rest = after,
            }
        }
        start = end;
    }
    Some(out.finish())
}

/// The text from the start of the second file on. Comments after the first file's end are still its own.
fn next_file(text: &str) -> Option<&str> {
    let mut rest = text.cut(END)?.1.trim_start();
    while let Some((_, after)) = rest.strip_prefix("<!--").and_then(|comment| comment.cut("-->")) {
        rest = after.trim_start();
    }
    Some(rest).filter(|rest| rest.has(END))
}

/// The last element or attribute with this name, and how many there are.
fn last<'e>(held: &'e [Element], name: &str) -> (Option<&'e Element<'e>>, usize) {
    held.iter().filter(|part| part.name == name).fold((None, 0), |(_, count), part| (Some(part), count + 1))
}

fn read_property(entry: Span, held: &[Element], reading: &mut Reading, out: &mut Builder) {
    let ((name, names), (value, values)) = (last(held, "name"), last(held, "value"));
    let key = name.map_or("", |name| java::trim(&name.text));
    let (fault, help) = match name.zip(value).filter(|_| !key.is_empty()) {
        Some((name, value)) => {
            let is_final = last(held, "final").0.is_some_and(|flag| flag.text == "true");
            let role = is_final.then_some(Role::Final);
            out.key(key).site(Site { key: name.site.value, entry, role, ..value.site }).string(&value.text);
            if names + values == 2 {
                return;
            }
            ("holds several names or values, and only the last count", "Give each its own <property>.")
        }
        None => ("lacks a <name> or a <value>, so it sets nothing", "Add it, in lower case."),
    };
    let complaint = complaint!(INCOMPLETE_PROPERTY, Changes, "The property {quoted} {text}.", "{text}");
    reading.report(entry, vec![key.into()], complaint.about(&[key, fault, help]));
}
