//! Hadoop's configuration files.

use super::FINAL;
use crate::report::Effect;
use crate::report::words::{named, quoted};
use crate::support::Scan;
use crate::syntax::xml::{ATTRIBUTE, parse_part, site_of, text_of};
use crate::syntax::{Builder, Reading, Site, Span, Tape};
use crate::yarn::settings::java;
use crate::yarn::settings::rules::INCOMPLETE_PROPERTY;
use roxmltree::Node as Element;

const END: &str = "</configuration>";

/// Reads every property, in order and with its repeats. An include is an unknown value in its place.
pub(super) fn read(reading: &mut Reading, several_files: bool) -> Option<Tape> {
    let text = reading.text();
    let mut out = Builder::for_text();
    let mut start = 0;
    while let Some(rest) = text.get(start..).filter(|rest| !rest.is_empty()) {
        let next = if several_files { next_file(rest) } else { None }.unwrap_or(rest.len());
        let document = parse_part(reading, Span::new(start, start + next))?;
        if start == 0 {
            out.site(site_of(document.root_element(), 0)).begin_map();
        }
        visit(document.root_element(), start, reading, &mut out);
        start += next;
    }
    Some(out.finish())
}

fn next_file(text: &str) -> Option<usize> {
    let after = text.cut(END)?.1.trim_start();
    after.has(END).then(|| text.len() - after.len())
}

fn visit(element: Element, shift: usize, reading: &mut Reading, out: &mut Builder) {
    match element.tag_name().name() {
        "property" => read_property(element, shift, reading, out),
        "include" => {
            let file = element.attribute("href").unwrap_or_default();
            let entry = site_of(element, shift).entry;
            out.key(&["include ", file].concat()).site(Site { key: entry, ..Site::derived(entry) }).unknown(file);
        }
        _ => element.children().filter(Element::is_element).for_each(|child| visit(child, shift, reading, out)),
    }
}

/// The last of a property's parts with this name, which may be an attribute, and whether there were others.
fn part(property: Element, name: &str, shift: usize) -> Option<(String, Site, bool)> {
    let mut elements = property.descendants().filter(|element| element.tag_name().name() == name);
    if let Some(last) = elements.next_back() {
        return Some((text_of(last), site_of(last, shift), elements.next().is_some()));
    }
    let attribute = property.attribute_node(name)?;
    let value = Span::new(shift + attribute.range_value().start, shift + attribute.range_value().end);
    Some((attribute.value().into(), Site { value, style: ATTRIBUTE, ..Site::default() }, false))
}

fn read_property(property: Element, shift: usize, reading: &mut Reading, out: &mut Builder) {
    let entry = site_of(property, shift).entry;
    let (name, value) = (part(property, "name", shift), part(property, "value", shift));
    let key = name.as_ref().map_or("", |name| java::trim(&name.0));
    let (message, help) = match (&name, &value) {
        (Some((_, name_site, more_names)), Some((value, value_site, more_values))) if !key.is_empty() => {
            let is_final = part(property, "final", shift).is_some_and(|flag| flag.0 == "true");
            let style = value_site.style | if is_final { FINAL } else { 0 };
            out.key(key).site(Site { key: name_site.value, entry, style, ..*value_site }).string(value);
            if !more_names && !more_values {
                return;
            }
            (
                format!(
                    "This property holds several settings, and Hadoop keeps only {} = {}.",
                    named(key),
                    quoted(value)
                ),
                "Give each its own <property>.",
            )
        }
        _ if key.is_empty() => {
            ("This property has no <name>, so it sets nothing.".into(), "Element names are in lower case.")
        }
        _ => (format!("{} has no <value>, so it is not set.", named(key)), "Element names are in lower case."),
    };
    reading.report(entry, vec![key.into()], INCOMPLETE_PROPERTY.problem(Effect::Changes, message, help));
}
