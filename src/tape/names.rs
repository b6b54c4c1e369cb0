//! Finds a map's keys among the names of a record's fields. The tape remembers each answer, so that a long list
//! compares each key once.
//!
//! A hit is remembered as the address of the name, which tells both the list and the place in it.

use super::{Node, Tag};

type Names = &'static [&'static str];

impl<'a> Node<'a> {
    /// The place of a map entry's key among `names`.
    pub fn key_among(self, names: Names) -> Option<usize> {
        let remembered = self.tape.slots.get(self.cell.key as usize)?;
        match place(remembered.get(), names) {
            place if place < names.len() => Some(place),
            _ if remembered.get() == miss(names) => None,
            _ => self.look_up(names, remembered),
        }
    }

    /// Puts each entry of a map in the slot of its name. False, with the work part done, unless it is a map and all its
    /// keys were last found among these names. It calls nothing, so that it runs in registers.
    pub fn slot_familiar_keys(self, names: Names, slots: &mut [Option<Node<'a>>]) -> bool {
        if !self.is(Tag::Map) {
            return false;
        }
        let (mut next, end) = (self.index() + 1, self.cell.payload as u32);
        while next < end {
            let Some(cell) = self.tape.cells.get(next as usize) else { return false };
            let Some(remembered) = self.tape.slots.get(cell.key as usize) else { return false };
            let Some(slot) = slots.get_mut(place(remembered.get(), names)) else { return false };
            (*slot, next) = (Some(Node { tape: self.tape, cell }), cell.end(next));
        }
        true
    }
    fn look_up(self, names: Names, remembered: &std::cell::Cell<usize>) -> Option<usize> {
        let key = self.key();
        let found = names.iter().position(|&name| name == key);
        remembered.set(found.map_or(miss(names), |place| names.as_ptr() as usize + place * size_of::<&str>()));
        found
    }
}

/// Past the end of the names, unless the answer was a hit among them.
fn place(answer: usize, names: Names) -> usize {
    answer.wrapping_sub(names.as_ptr() as usize) / size_of::<&str>()
}

/// Constants may share an address when one begins the other, so the length counts too. It fits in the unused high bits.
fn miss(names: Names) -> usize {
    names.as_ptr() as usize ^ names.len().rotate_right(8)
}
