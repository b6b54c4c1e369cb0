//! Scales sibling percentages to a total.

use crate::report::wording::rounded;
use rustc_hash::FxHashMap;

/// Hadoop lets a sum miss by 0.05.
const MOST_MISSED: f64 = 0.02;
const DECIMALS: std::ops::RangeInclusive<u32> = 2..=6;

/// The shares in the same proportions, as short as they can be written. Equal shares stay equal, so what rounding
/// leaves over goes to the largest share that has no twin, or else to none.
pub(super) fn scaled(shares: &[f64], total: f64) -> Vec<String> {
    let sum: f64 = shares.iter().sum();
    let to_places = |decimals: u32| -> Vec<f64> {
        let steps = f64::from(10u32.pow(decimals));
        shares.iter().map(|share| (share / sum * total * steps).round() / steps).collect()
    };
    let missed = |values: &[f64]| total - values.iter().sum::<f64>();
    let decimals = DECIMALS.into_iter().find(|&decimals| missed(&to_places(decimals)).abs() <= MOST_MISSED);
    let decimals = decimals.unwrap_or(*DECIMALS.end());
    let mut values = to_places(decimals);
    let rest = missed(&values);

    let mut copies: FxHashMap<u64, usize> = FxHashMap::default();
    for share in shares {
        *copies.entry(share.to_bits()).or_default() += 1;
    }
    let singles = values.iter_mut().zip(shares).filter(|(_, share)| copies.get(&share.to_bits()) == Some(&1));
    if let Some(largest) = singles.map(|(value, _)| value).max_by(|a, b| a.total_cmp(b))
        && *largest > rest.abs()
    {
        *largest += rest;
    }
    values.into_iter().map(|value| rounded(value, decimals)).collect()
}
