use super::{Element, Xml, parse};
use crate::support::{Interner, sorted_indexes};
use crate::tape::Notation;
use crate::tape::{Builder, Reading, Site, Span, Tape};

/// Reads a document as `{ root: content }`. An element with children is a map, in which a repeated name is a list; any
/// other is its text. Attributes are left out.
pub fn read(reading: &mut Reading) -> Option<Tape> {
    let document = parse(reading, Span::new(0, reading.text().len()))?;
    let mut out = Builder::for_text();
    write(&document, "", out.site(Site::derived(document.first()?.site.entry)));
    Some(out.finish().with_dialect(Xml))
}

/// Writes the content of an element, from all that it holds and its own text.
fn write(held: &[Element], text: &str, out: &mut Builder) -> Option<()> {
    // The number of each child's name, and its place.
    let (mut names, mut children, mut at) = (Interner::default(), Vec::new(), 0);
    while let Some(child) = held.get(at) {
        if child.site.notation != Notation::Attribute {
            children.push((names.intern(child.name), at));
        }
        at += child.size + 1;
    }
    if children.is_empty() {
        out.string(text);
        return Some(());
    }
    let name_of = |child: &usize| children.get(*child).map(|child| child.0);
    let element = |child: &usize| held.get(children.get(*child)?.1..)?.split_first();
    let order = sorted_indexes(children.len(), &|a, b| name_of(&a).cmp(&name_of(&b)));
    out.begin_map();
    for namesakes in order.chunk_by(|a, b| name_of(a) == name_of(b)) {
        let (first, last) = (element(namesakes.first()?)?.0, element(namesakes.last()?)?.0);
        out.key(first.name);
        if namesakes.len() > 1 {
            out.site(Site { value: first.site.entry.to(last.site.entry), ..Site::default() }).begin_list();
        }
        for child in namesakes {
            let (child, after) = element(child)?;
            write(after.get(..child.size)?, &child.text, out.site(child.site))?;
        }
        if namesakes.len() > 1 {
            out.end();
        }
    }
    out.end();
    Some(())
}
