use super::{Element, Xml, parse};
use crate::tape::{Builder, Reading, Site, Span, Tape};
use indexmap::IndexMap;

/// Reads a document as `{ root: content }`. An element with children is a map, in which a repeated name is a list; any
/// other is its text. Attributes are left out.
pub fn read(reading: &mut Reading) -> Option<Tape> {
    let document = parse(reading, Span::new(0, reading.text().len()))?;
    let (root, mut out) = (document.root(), Builder::for_text());
    out.site(Site::derived(root.entry())).begin_map();
    write(root, out.key(root.name()));
    Some(out.finish().with_dialect(Xml))
}

fn write(element: Element, out: &mut Builder) {
    let mut children = IndexMap::<&str, Vec<Element>>::new();
    for child in element.children() {
        children.entry(child.name()).or_default().push(child);
    }
    out.site(element.site());
    if children.is_empty() {
        return out.string(&element.text());
    }
    out.begin_map();
    for (name, namesakes) in children {
        out.key(name);
        if let [first, .., last] = namesakes.as_slice() {
            out.site(Site { value: first.entry().to(last.entry()), ..Site::default() }).begin_list();
        }
        for &child in &namesakes {
            write(child, out);
        }
        if namesakes.len() > 1 {
            out.end();
        }
    }
    out.end();
}
