//! One merge sort for every type. The standard library's is compiled anew for each, at 3 kB of wasm a time.

use std::cmp::Ordering;

/// The indexes `0..len` in stable order.
pub fn sorted_indexes(len: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut indexes: Vec<usize> = (0..len).collect();
    merge_sort(&mut indexes, &mut Vec::new(), compare);
    indexes
}

fn merge_sort(indexes: &mut [usize], spare: &mut Vec<usize>, compare: &dyn Fn(usize, usize) -> Ordering) {
    let (left, right) = indexes.split_at_mut(indexes.len() / 2);
    if left.is_empty() {
        return;
    }
    merge_sort(left, spare, compare);
    merge_sort(right, spare, compare);
    if left.last().zip(right.first()).is_some_and(|(&last, &first)| compare(last, first).is_le()) {
        return;
    }
    spare.clear();
    let (mut left, mut right) = (&*left, &*right);
    while let ([a, after_a @ ..], [b, after_b @ ..]) = (left, right) {
        if compare(*a, *b).is_le() {
            spare.push(*a);
            left = after_a;
        } else {
            spare.push(*b);
            right = after_b;
        }
    }
    // What remains on the right is already in its place.
    spare.extend_from_slice(left);
    indexes.iter_mut().zip(spare).for_each(|(slot, index)| *slot = *index);
}

/// A stable sort that shares its code among all item types.
pub fn sort_by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    if items.len() < 2 {
        return;
    }
    let by_index = |a: usize, b: usize| items.get(a).zip(items.get(b)).map_or(Ordering::Equal, |(a, b)| compare(a, b));
    let order = sorted_indexes(items.len(), &by_index);
    permute(order, &mut |a, b| items.swap(a, b));
}

/// Walks each cycle of the permutation once.
fn permute(mut order: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for start in 0..order.len() {
        let mut at = start;
        while let Some(slot) = order.get_mut(at) {
            let from = std::mem::replace(slot, at);
            if from == start || from == at {
                break;
            }
            swap(at, from);
            at = from;
        }
    }
}

#[test]
fn sorts_as_the_standard_library_does() {
    for len in 0..40 {
        let mut items: Vec<_> = (0..len).map(|index| (index * 7919 % 13, index)).collect();
        let mut expected = items.clone();
        expected.sort_by_key(|item| item.0);
        sort_by(&mut items, |a, b| a.0.cmp(&b.0));
        assert_eq!(items, expected);
    }
}
