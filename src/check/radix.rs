//! Sorts many keys at once: they are packed into as few bits as they need, and sorted by counting.

use crate::report::Sorted;

const COLUMNS: usize = 5;
const WIDEST_DIGIT: u32 = 11;

pub type Key = [i64; COLUMNS];

/// Moves some bits of a column to their place in a word.
#[derive(Clone, Copy, Default)]
struct Piece {
    turn: u32,
    mask: u64,
}

impl Piece {
    fn of(self, value: i64) -> u64 {
        // With its sign flipped, a number sorts as its bits do.
        ((value ^ i64::MIN) as u64).rotate_left(self.turn) & self.mask
    }
}

/// The indexes of the keys in stable order by `columns`, and the column that separates each from the next.
pub fn sort_keys(keys: &[Key], columns: [usize; COLUMNS]) -> (Vec<u32>, Vec<u32>) {
    // A word is an index, and above it as many bits of its key as fit. Most lists need one round.
    let index_bits = usize::BITS - keys.len().leading_zeros();
    let index = |word: u64| word as u32 & ((1 << index_bits) - 1);
    let mut words: Vec<u64> = (0..keys.len() as u64).collect();
    let mut spare = vec![0; keys.len()];
    // For each count of leading zeros, the column that the first set bit of a word belongs to.
    let mut column_at = [Sorted::TIE; 65];
    let (mut unsorted, mut rounds) = (varying_bits(keys), 0);
    while unsorted != [0; COLUMNS] {
        let (mut pieces, mut bits) = ([Piece::default(); COLUMNS], index_bits);
        for &column in columns.iter().rev() {
            let (Some(varying @ 1..), Some(piece)) = (unsorted.get_mut(column), pieces.get_mut(column)) else {
                continue;
            };
            let low = varying.trailing_zeros();
            let width = (u64::BITS - varying.leading_zeros() - low).min(u64::BITS - bits);
            let taken = (1 << width) - 1;
            *piece = Piece { turn: bits.wrapping_sub(low), mask: u64::rotate_left(taken, bits) };
            *varying &= !(taken << low);
            column_at.iter_mut().rev().skip(bits as usize + 1).for_each(|slot| *slot = column as u32);
            bits += width;
        }
        pack(keys, pieces, (1 << index_bits) - 1, &mut words);
        sort_words(&mut words, &mut spare, index_bits, bits);
        rounds += 1;
    }

    let (mut order, mut deciders) = (vec![0; keys.len()], vec![0; keys.len()]);
    let mut next = words.last().copied().unwrap_or_default();
    for ((place, decider), &word) in order.iter_mut().zip(&mut deciders).zip(&words).rev() {
        let column = column_at.get((word ^ next).leading_zeros() as usize);
        (*place, *decider, next) = (index(word), column.copied().unwrap_or(Sorted::TIE), word);
    }
    // The words hold only the last round's columns.
    if rounds > 1 {
        let cell = |place: u32, column: usize| keys.get(place as usize)?.get(column);
        for ((decider, &a), &b) in deciders.iter_mut().zip(&order).zip(order.iter().skip(1)) {
            if *decider == Sorted::TIE {
                let column = columns.iter().find(|&&column| cell(a, column) != cell(b, column));
                *decider = column.map_or(Sorted::TIE, |&column| column as u32);
            }
        }
    }
    (order, deciders)
}

/// For each column, the bits that are not the same in all keys.
fn varying_bits(keys: &[Key]) -> [u64; COLUMNS] {
    let first = keys.first().copied().unwrap_or_default();
    let mut varying = [0; COLUMNS];
    for key in keys {
        for ((bits, value), first) in varying.iter_mut().zip(key).zip(first) {
            *bits |= (value ^ first) as u64;
        }
    }
    varying
}

fn pack(keys: &[Key], pieces: [Piece; COLUMNS], index_mask: u64, words: &mut [u64]) {
    for word in words {
        let index = *word & index_mask;
        if let Some(key) = keys.get(index as usize) {
            *word = pieces.iter().zip(key).fold(index, |word, (piece, &value)| word | piece.of(value));
        }
    }
}

/// A stable sort by the bits from `low` up to `high`, in passes of equal width.
fn sort_words(words: &mut Vec<u64>, spare: &mut Vec<u64>, low: u32, high: u32) {
    let passes = (high - low).div_ceil(words.len().max(16).ilog2().min(WIDEST_DIGIT));
    let width = (high - low).div_ceil(passes.max(1));
    for pass in 0..passes {
        sort_by_digit(words, spare, low + pass * width, &mut vec![0; 1 << width]);
        std::mem::swap(words, spare);
    }
}

/// `starts` has a zero for each value of the digit.
fn sort_by_digit(words: &[u64], sorted: &mut [u64], shift: u32, starts: &mut [u32]) {
    let Some(mask) = starts.len().checked_sub(1) else { return };
    let digit = |word: u64| word.wrapping_shr(shift) as usize & mask;
    for &word in words {
        if let Some(count) = starts.get_mut(digit(word)) {
            *count += 1;
        }
    }
    let mut total = 0;
    for start in starts.iter_mut() {
        total += std::mem::replace(start, total);
    }
    for &word in words {
        if let Some(start) = starts.get_mut(digit(word))
            && let Some(slot) = sorted.get_mut(*start as usize)
        {
            (*slot, *start) = (word, *start + 1);
        }
    }
}
