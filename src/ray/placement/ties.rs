//! Ray breaks ties anew on each retry. This walks through the ways in which they can fall.

use super::model::mix;

/// A tie among more unlike nodes than this is sampled, not exhausted.
pub const MOST_OPTIONS: usize = 64;

/// The states that a search has been in. It may forget one, which costs time but no answer.
#[derive(Default)]
pub struct Seen(Vec<u64>);

impl Seen {
    /// Remembers the state, and tells whether it was met before.
    pub fn again(&mut self, state: u64) -> bool {
        const SLOTS: usize = 4096;
        self.0.resize(SLOTS, 0);
        std::mem::replace(&mut self.0[(state % SLOTS as u64) as usize], state) == state
    }
}

#[derive(Default)]
pub struct Ties {
    /// For each tie on the present path: the option taken, and how many there are known to be.
    path: Vec<(usize, usize)>,
    position: usize,
    seen: Seen,
    /// When set, ties are drawn from this seed instead of being walked in turn.
    seed: Option<u64>,
    /// Whether some tie had too many options to walk.
    pub sampled: bool,
}

impl Ties {
    pub fn drawn(seed: Option<u64>) -> Self {
        Ties { seed, ..Ties::default() }
    }

    /// Which option to take at the next tie, or `None` if another path has been in this `state`.
    /// `options` counts them, and is only called when the first will not do.
    pub fn choose(&mut self, state: u64, options: &mut dyn FnMut() -> usize) -> Option<usize> {
        if let Some(seed) = &mut self.seed {
            *seed = mix(*seed);
            return Some((*seed % options() as u64) as usize);
        }
        if self.position == self.path.len() {
            if self.seen.again(state) {
                return None;
            }
            self.path.push((0, 2));
        }
        let (taken, count) = &mut self.path[self.position];
        self.position += 1;
        if *taken > 0 {
            *count = options();
            self.sampled |= *count >= MOST_OPTIONS;
        }
        Some(*taken)
    }

    /// Moves to the next path, and tells whether there is one.
    pub fn advance(&mut self) -> bool {
        self.position = 0;
        while let Some((taken, count)) = self.path.pop() {
            if taken + 1 < count {
                self.path.push((taken + 1, count));
                return true;
            }
        }
        false
    }
}
