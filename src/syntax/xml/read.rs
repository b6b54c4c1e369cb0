use super::{Element, Xml, parse};
use crate::tape::{Builder, Notation, Reading, Site, Span, Tape};
use indexmap::IndexMap;

/// Reads a document as `{ root: content }`. An element with children is a map, in which a repeated name is a list; any
/// other is its text. Attributes are left out.
pub fn read(reading: &mut Reading) -> Option<Tape> {
    let document = parse(reading, Span::new(0, reading.text().len()))?;
    let mut out = Builder::for_text();
    write(&document, "", out.site(Site::derived(document.first()?.site.entry)));
    Some(out.finish().with_dialect(Xml))
}

/// Writes the content of an element, from all that it holds and its own text.
fn write(mut held: &[Element], text: &str, out: &mut Builder) {
    // Each child with all that it holds, by its name.
    let mut children = IndexMap::<&str, Vec<(&Element, &[Element])>>::new();
    while let Some(child) = held.split_off_first() {
        let inner = held.split_off(..child.size).unwrap_or_default();
        if child.site.notation != Notation::Attribute {
            children.entry(child.name).or_default().push((child, inner));
        }
    }
    if children.is_empty() {
        return out.string(text);
    }
    out.begin_map();
    for (name, namesakes) in children {
        out.key(name);
        if let [(first, _), .., (last, _)] = namesakes.as_slice() {
            out.site(Site { value: first.site.entry.to(last.site.entry), ..Site::default() }).begin_list();
        }
        for (child, inner) in &namesakes {
            write(inner, &child.text, out.site(child.site));
        }
        if namesakes.len() > 1 {
            out.end();
        }
    }
    out.end();
}
