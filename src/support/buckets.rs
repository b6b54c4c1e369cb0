use super::Interner;

/// Lists of indexes, each under a name.
#[derive(Default)]
pub struct Buckets {
    names: Interner,
    lists: Vec<Vec<usize>>,
}

impl Buckets {
    /// Adds an index to the list of this name, and gives how many came before it.
    pub fn add(&mut self, name: &str, index: usize) -> usize {
        let id = self.names.intern(name);
        if id == self.lists.len() {
            self.lists.push(Vec::new());
        }
        let Some(list) = self.lists.get_mut(id) else { return 0 };
        list.push(index);
        list.len() - 1
    }

    pub fn get(&self, name: &str) -> &[usize] {
        self.names.get(name).and_then(|id| self.lists.get(id)).map_or(&[], Vec::as_slice)
    }
}
