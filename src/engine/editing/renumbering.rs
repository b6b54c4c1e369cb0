//! An edit counts the items of a list as the edits before it have left them. This tells which items those are in the
//! list as it was read.

use crate::engine::claims::Path;
use crate::report::{Action, Edit, Segment};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy)]
struct Item {
    /// Its index as read. For a new item, that of the item that it goes before.
    origin: u32,
    is_new: bool,
}

/// The lists that have gained or lost items, by their paths as read. Each ends with an item that stands for its end.
#[derive(Default)]
pub struct Renumbering {
    lists: FxHashMap<Path, Vec<Item>>,
}

impl Renumbering {
    /// The path of an edit as read, or `None` if it leads to an item that was not there.
    pub fn path_as_read(&self, edit: &Edit) -> Option<Path> {
        let mut path = Path::new();
        for segment in &edit.path {
            let names_gap = matches!(edit.action, Action::Insert { .. }) && path.len() + 1 == edit.path.len();
            path.push(match (segment, self.lists.get(&path)) {
                (&Segment::Index(index), Some(items)) => {
                    Segment::Index(items.get(index as usize).filter(|item| names_gap || !item.is_new)?.origin)
                }
                _ => segment.clone(),
            });
        }
        Some(path)
    }

    /// Notes a new item in a list that had `length` items, and gives its rank among the new ones in the same gap.
    pub fn insert(&mut self, list: &[Segment], length: usize, index: usize) -> Option<usize> {
        let items = self.items(list, length);
        let origin = items.get(index)?.origin;
        items.insert(index, Item { origin, is_new: true });
        Some(index - items.partition_point(|item| item.origin < origin))
    }

    pub fn remove(&mut self, list: &[Segment], length: usize, index: usize) -> Option<()> {
        let items = self.items(list, length);
        (index < items.len()).then(|| _ = items.remove(index))
    }

    fn items(&mut self, list: &[Segment], length: usize) -> &mut Vec<Item> {
        let as_read = || (0..=length as u32).map(|origin| Item { origin, is_new: false }).collect();
        self.lists.entry(list.to_vec()).or_insert_with(as_read)
    }
}
