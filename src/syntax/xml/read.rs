use super::{Xml, parse};
use crate::support::Scan;
use crate::support::{Interner, sort_by};
use crate::syntax::{Builder, Reading, Site, Span, Tape};
use roxmltree::Node as Element;

/// The bit of a site's style that marks an attribute. Its value span leaves out the quotes.
pub const ATTRIBUTE: u8 = 1;

/// Reads a document as `{ root: content }`. An element with children is a map, in which a repeated name is a list; any
/// other is its text. Attributes are left out.
pub fn read(reading: &mut Reading) -> Option<Tape> {
    let document = parse(reading)?;
    let mut out = Builder::for_text();
    out.site(Site::derived(document.root_element().range().into()));
    write_children(document.root(), &mut out);
    Some(out.finish().with_dialect(Xml))
}

fn write_children(parent: Element, out: &mut Builder) {
    let mut names = Interner::default();
    let mut children = Vec::new();
    for child in parent.children().filter(Element::is_element) {
        children.push((names.intern(child.tag_name().name()), child));
    }
    sort_by(&mut children, |a, b| a.0.cmp(&b.0));
    out.begin_map();
    for namesakes in children.chunk_by(|a, b| a.0 == b.0) {
        match namesakes {
            [(name, only)] => write_element(*only, out.key(names.resolve(*name))),
            [(name, first), .., (_, last)] => {
                let span = Span::new(first.range().start, last.range().end);
                out.key(names.resolve(*name)).site(Site { value: span, ..Site::default() }).begin_list();
                namesakes.iter().for_each(|&(_, child)| write_element(child, out));
                out.end();
            }
            [] => {}
        }
    }
    out.end();
}

fn write_element(element: Element, out: &mut Builder) {
    out.site(site_of(element, 0));
    match element.first_element_child() {
        Some(_) => write_children(element, out),
        None => out.string(&text_of(element)),
    }
}

/// The text in an element, with CDATA and without comments.
pub fn text_of(element: Element) -> String {
    let mut text = String::new();
    for node in element.descendants().filter(Element::is_text) {
        text.push_str(node.text().unwrap_or_default());
    }
    text
}

/// Where an element's content, name and whole are written, in a document that starts at `shift`.
/// The content of `<a/>` is its `/>`.
pub fn site_of(element: Element, shift: usize) -> Site {
    let std::ops::Range { start, end } = element.range();
    let written = element.document().input_text().get(start..end).unwrap_or_default();
    let name_end = written.span(|byte| byte > b' ' && byte != b'/' && byte != b'>').0.len();
    // An attribute's value may hold a `>`.
    let attributes_end = element.attributes().next_back().map_or(0, |last| last.range().end.saturating_sub(start));
    let opened = written
        .get(attributes_end..)
        .and_then(|rest| rest.cut(">"))
        .map_or(0, |(_, after)| written.len() - after.len());
    let content = if opened == written.len() {
        opened.saturating_sub(2)..opened
    } else {
        opened..written.cut_last("<").map_or(opened, |(before, _)| before.len())
    };
    let span = |from: usize, to: usize| Span::new(shift + start + from, shift + start + to);
    Site {
        value: span(content.start, content.end),
        key: span(1, name_end),
        entry: span(0, written.len()),
        ..Site::default()
    }
}
