//! Ray breaks ties anew on each retry. This walks through the ways in which they can fall.

use super::model::mix;
use rustc_hash::FxHashSet;

/// A tie among more unlike nodes than this is sampled, not exhausted.
pub const MOST_OPTIONS: usize = 64;

/// By default, ties are walked: each path takes the first option that the paths before it did not.
#[derive(Default)]
pub struct Ties {
    /// For each tie on the present path: the option taken, and how many there are known to be.
    path: Vec<(usize, usize)>,
    position: usize,
    /// The states in which some path has met a tie.
    seen: FxHashSet<u64>,
    /// When set, ties are drawn from this seed instead of being walked in turn.
    seed: Option<u64>,
    /// Whether some tie had too many options to walk.
    pub sampled: bool,
}

impl Ties {
    pub fn drawn(seed: u64) -> Self {
        Ties { seed: Some(seed), ..Ties::default() }
    }

    /// Which option to take at the next tie, or `None` if another path has been in this `state`.
    /// `options` counts them, and is only called when the first will not do.
    pub fn choose(&mut self, state: u64, options: impl FnOnce() -> usize) -> Option<usize> {
        if let Some(seed) = &mut self.seed {
            *seed = mix(*seed);
            return Some((*seed % options() as u64) as usize);
        }
        if self.position == self.path.len() {
            if !self.seen.insert(state) {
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
