use std::cmp::Ordering;

/// The indexes `0..len` in stable order. `compare` must be a total order: use `total_cmp` on floats.
#[inline(never)]
pub fn sorted_indexes(len: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut indexes: Vec<usize> = (0..len).collect();
    indexes.sort_unstable_by(|&a, &b| compare(a, b).then(a.cmp(&b)));
    indexes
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
#[inline(never)]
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
