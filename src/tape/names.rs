//! Finds a map's key among the names of a record's fields.

use super::Node;

type Names = &'static [&'static str];

/// The last search for one key. A long list repeats its keys, so this saves comparing each of them on every row.
#[derive(Clone, Copy, Default)]
pub(super) struct Search {
    among: Names,
    found: Option<usize>,
}

impl Node<'_> {
    /// The place of a map entry's key among `names`.
    #[inline(always)]
    pub fn key_among(self, names: Names) -> Option<usize> {
        let last = self.tape.searches.get(self.cell.key as usize)?;
        if !std::ptr::eq(last.get().among, names) {
            last.set(self.search(names));
        }
        last.get().found
    }

    #[cold]
    fn search(self, names: Names) -> Search {
        let key = self.key();
        Search { among: names, found: names.iter().position(|&name| name == key) }
    }
}
