//! Hadoop's configuration files.

use super::dialect::KeysSyntax;
use super::{FoundKeys, Wanted, unrecognised};
use crate::report::Effect;
use crate::report::wording::Quoted;
use crate::syntax::xml::{Element, encoding, parse};
use crate::tape::{Builder, Reading, Role, Site, Span, Splice};
use crate::yarn::settings::java;
use crate::yarn::settings::rules::{FILE_AS_SAVED, INCOMPLETE_PROPERTY, OTHER_SCHEDULER};
use std::borrow::Cow;

const END: &str = "</configuration>";

/// Reads every property, in order and with its repeats. An include is an unknown value in its place.
pub(super) fn read(reading: &mut Reading, part: Span, wanted: Wanted) -> Option<FoundKeys> {
    let text = Span { start: 0, ..part }.of(reading.text());
    let mut out = Builder::for_text();
    let mut start = part.start as usize;
    while start < text.len() {
        let later_files = if wanted == Wanted::Everything { next_file(text.get(start..)?) } else { None };
        let end = text.len() - later_files.map_or(0, str::len);
        let document = parse(reading, Span::new(start, end))?;
        let root = document.root();
        if root.name() == "allocations" {
            let message = "These are the Fair Scheduler's queues, and only the Capacity Scheduler is modelled.";
            let help = "If the cluster runs the Capacity Scheduler, give capacity-scheduler.xml.";
            reading.report(root.site().key, Vec::new(), OTHER_SCHEDULER.problem(Effect::Unknown, message, help));
            return None;
        } else if root.name() != "configuration" && !root.descendants().chain([root]).any(|it| it.name() == "property")
        {
            return unrecognised(reading);
        } else if start == part.start as usize {
            out.site(root.site()).begin_map();
        }
        check_encoding(Span::new(start, end), reading);
        read_element(root, reading, &mut out);
        start = end;
    }
    Some(FoundKeys { out, syntax: KeysSyntax::Xml })
}

/// The text from the start of the second file on. Comments after the first file's end are still its own.
fn next_file(text: &str) -> Option<&str> {
    let mut rest = text.split_once(END)?.1.trim_start();
    while let Some((_, after)) = rest.strip_prefix("<!--").and_then(|comment| comment.split_once("-->")) {
        rest = after.trim_start();
    }
    Some(rest).filter(|rest| rest.contains(END))
}

/// Hadoop decodes a file as it declares, and we are given text that has been decoded already.
fn check_encoding(file: Span, reading: &mut Reading) {
    let text = file.of(reading.text());
    let Some((name, plain)) = encoding(text.trim_start_matches('\u{feff}')) else { return };
    let (effect, consequence) = match plain.as_str() {
        "ascii" | "usascii" if !text.is_ascii() => {
            (Effect::Rejects, "but holds other characters, so Hadoop refuses it")
        }
        wide if wide.starts_with("utf16") || wide.starts_with("utf32") => {
            (Effect::Unknown, "and Hadoop refuses it unless it is saved that way, which cannot be seen here")
        }
        _ => return,
    };
    let start = file.start as usize + text.find(name).unwrap_or(0);
    let span = Span::new(start, start + name.len());
    let message = format!("The file declares {}, {consequence}.", Quoted(name));
    let fix = reading.fix("Declare UTF-8", false, Splice::new(span, "UTF-8"));
    reading.report(span, Vec::new(), FILE_AS_SAVED.problem(effect, message, "Declare UTF-8, and save it so.").fix(fix));
}

/// Hadoop takes a property or an include at any depth.
fn read_element(element: Element, reading: &mut Reading, out: &mut Builder) {
    match element.name() {
        "property" => read_property(element, reading, out),
        "include" => {
            let file = element.attributes().find(|&(name, ..)| name == "href").map_or("", |(_, file, _)| file);
            let site = Site { key: element.entry(), ..Site::derived(element.entry()) };
            out.key(&["include ", file].concat()).site(site).unknown(file);
        }
        _ => element.children().for_each(|child| read_element(child, reading, out)),
    }
}

/// The name, the value or the `final` of a property, which may be given several times.
#[derive(Default)]
struct Field<'a> {
    /// The one that Hadoop takes: the last that is not empty.
    effective: Option<(Cow<'a, str>, Site)>,
    filled: usize,
}

impl<'a> Field<'a> {
    fn add(&mut self, text: Cow<'a, str>, site: Site) {
        self.filled += usize::from(!text.is_empty());
        if !text.is_empty() || self.filled == 0 {
            self.effective = Some((text, site));
        }
    }
}

/// Markup in place of a text is a template's placeholder, and is kept to be told as one.
fn text_or_markup<'a>(element: Element<'a>, whole: &'a str) -> Cow<'a, str> {
    let text = element.text();
    let is_markup = element.name() == "value" && text.trim().is_empty() && element.children().next().is_some();
    if is_markup { element.site().value.of(whole).trim().into() } else { text }
}

fn read_property(property: Element, reading: &mut Reading, out: &mut Builder) {
    let (mut name, mut value, mut is_final) = (Field::default(), Field::default(), Field::default());
    let attributes = property.attributes().map(|(field, text, site)| (field, text.into(), site));
    let elements = property.descendants().map(|part| (part.name(), text_or_markup(part, reading.text()), part.site()));
    for (field, text, site) in attributes.chain(elements) {
        match field {
            "name" => name.add(text, site),
            "value" => value.add(text, site),
            "final" => is_final.add(text, site),
            _ => {}
        }
    }
    let (entry, key) = (property.entry(), name.effective.as_ref().map_or("", |(text, _)| java::trim(text)));
    let role = is_final.effective.filter(|(flag, _)| flag == "true").map(|_| Role::Final);
    let mut warn = |flaw: &str, help: &'static str| {
        let message = format!("The property {} {flaw}.", Quoted(key));
        reading.report(entry, vec![key.into()], INCOMPLETE_PROPERTY.problem(Effect::Changes, message, help));
    };
    let key_span = name.effective.as_ref().map(|(_, site)| site.value).filter(|_| !key.is_empty());
    match (key_span, value.effective) {
        (Some(key_span), Some((text, site))) => {
            out.key(key).site(Site { key: key_span, entry, role, ..site }).string(&text);
            if name.filled > 1 || value.filled > 1 {
                warn("holds several names or values, and only the last count", "Give each its own <property>.");
            }
        }
        (Some(key_span), None) if role.is_some() => {
            out.key(key).site(Site { key: key_span, entry, role, ..Site::derived(entry) }).string("");
            warn("is final and has no <value>, so nothing after it can set the key", "Add one, in lower case.");
        }
        _ => warn("lacks a <name> or a <value>, so it sets nothing", "Add it, in lower case."),
    }
}
