//! Hadoop's configuration files.

use super::dialect::KeysSyntax;
use super::{Definitions, Wanted, unrecognised};
use crate::report::Effect;
use crate::report::wording::Quoted;
use crate::syntax::xml::{Element, parse};
use crate::tape::{Builder, Notation, Reading, Role, Site, Span};
use crate::yarn::settings::java;
use crate::yarn::settings::rules::{INCOMPLETE_PROPERTY, OTHER_SCHEDULER};

const END: &str = "</configuration>";

/// Reads every property, in order and with its repeats. An include is an unknown value in its place.
pub(super) fn read(reading: &mut Reading, part: Span, wanted: Wanted) -> Option<Definitions> {
    let text = Span { start: 0, ..part }.of(reading.text());
    let mut out = Builder::for_text();
    let mut start = part.start as usize;
    while start < text.len() {
        let end =
            text.len() - next_file(text.get(start..)?).filter(|_| wanted == Wanted::Everything).map_or(0, str::len);
        let document = parse(reading, Span::new(start, end))?;
        let root = document.first()?;
        if root.name == "allocations" {
            let message = "These are the Fair Scheduler's queues, and only the Capacity Scheduler is modelled.";
            let help = "If the cluster runs the Capacity Scheduler, give capacity-scheduler.xml.";
            reading.report(root.site.key, Vec::new(), OTHER_SCHEDULER.problem(Effect::Unknown, message, help));
            return None;
        } else if root.name != "configuration" && document.iter().all(|element| element.name != "property") {
            return unrecognised(reading);
        } else if start == part.start as usize {
            out.site(root.site).begin_map();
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
                    let file = named(held, "href").last().map_or("", |href| &href.text);
                    out.key(&["include ", file].concat())
                        .site(Site { key: entry, ..Site::derived(entry) })
                        .unknown(file);
                }
                _ => rest = after,
            }
        }
        start = end;
    }
    Some(Definitions { out, syntax: KeysSyntax::Xml })
}

/// The text from the start of the second file on. Comments after the first file's end are still its own.
fn next_file(text: &str) -> Option<&str> {
    let mut rest = text.split_once(END)?.1.trim_start();
    while let Some((_, after)) = rest.strip_prefix("<!--").and_then(|comment| comment.split_once("-->")) {
        rest = after.trim_start();
    }
    Some(rest).filter(|rest| rest.contains(END))
}

/// Those with this name among an element's own attributes and the elements that it holds.
fn named<'e>(held: &'e [Element], name: &'e str) -> impl Iterator<Item = &'e Element<'e>> {
    let is_attribute = |part: &&Element| part.site.notation == Notation::Attribute;
    let elements = held.iter().filter(move |part| !is_attribute(part));
    held.iter().take_while(is_attribute).chain(elements).filter(move |part| part.name == name)
}

/// The one that Hadoop takes: the last that is not empty.
fn effective<'e>(held: &'e [Element], name: &'e str) -> Option<&'e Element<'e>> {
    named(held, name).filter(|part| !part.text.is_empty()).last().or_else(|| named(held, name).last())
}

fn read_property(entry: Span, held: &[Element], reading: &mut Reading, out: &mut Builder) {
    let (name, value) = (effective(held, "name"), effective(held, "value"));
    let key = name.map_or("", |name| java::trim(&name.text));
    let role = effective(held, "final").filter(|flag| flag.text == "true").map(|_| Role::Final);
    let is_repeated = |part| named(held, part).filter(|part| !part.text.is_empty()).count() > 1;
    let text = reading.text();
    let mut warn = |flaw: &str, help: &'static str| {
        let message = format!("The property {} {flaw}.", Quoted(key));
        reading.report(entry, vec![key.into()], INCOMPLETE_PROPERTY.problem(Effect::Changes, message, help));
    };
    match (name.filter(|_| !key.is_empty()), value) {
        (Some(name), Some(value)) => {
            // Markup in place of a value is a template's placeholder, and is kept to be told as one.
            let is_markup =
                value.size > 0 && value.text.trim().is_empty() && value.site.value.of(text).trim().starts_with('<');
            let written = if is_markup { value.site.value.of(text).trim() } else { &value.text };
            out.key(key).site(Site { key: name.site.value, entry, role, ..value.site }).string(written);
            if is_repeated("name") || is_repeated("value") {
                warn("holds several names or values, and only the last count", "Give each its own <property>.");
            }
        }
        (Some(name), None) if role.is_some() => {
            out.key(key).site(Site { key: name.site.value, entry, role, ..Site::derived(entry) }).string("");
            warn("is final and has no <value>, so nothing after it can set the key", "Add one, in lower case.");
        }
        _ => warn("lacks a <name> or a <value>, so it sets nothing", "Add it, in lower case."),
    }
}
