//! A stable, parallel radix sort on 64-bit keys.
//!
//! One pass deals the items into buckets that fit the cache. Two passes over the leading bits
//! then all but sort each bucket, and the few runs still out of order are sorted again.

use rayon::prelude::*;

use super::buckets::{Buckets, LONG, Ranges, bit_length};
use crate::bulk::{each_position, scatter};
use crate::kernels::{large_zeros, vectorized};
use crate::stats::sample::Sample;

/// Comparison sorting is faster below this length.
const SHORT: usize = 96;
const MOST_BUCKETS: usize = 512;
const MOST_DIGIT_BITS: u32 = 11;

/// An integer that sorts as `value` does. Both zeros have one key; NaN sorts to an end.
#[inline]
pub fn sort_key(value: f64) -> u64 {
    let bits = (value + 0.0).to_bits();
    bits ^ ((bits as i64 >> 63) as u64 | 1 << 63)
}

/// The values in ascending order. Unlike the statistics, this accepts NaN, which goes to an end.
///
/// ```
/// assert_eq!(fitcheck_core::stats::sorted([2.0, -1.0, 0.5]), [-1.0, 0.5, 2.0]);
/// ```
pub fn sorted(sample: impl Sample) -> Vec<f64> {
    sorted_values(&sample.to_values())
}

// Not generic, so that the sort is compiled once, here.
fn sorted_values(values: &[f64]) -> Vec<f64> {
    let mut output = large_zeros(values.len());
    sort_into(values, &mut output, |&value| sort_key(value));
    output
}

/// The `items` in ascending order of `key`; equal keys keep their order.
///
/// ```
/// use fitcheck_core::stats::{sort_key, sorted_by_key};
///
/// let pairs = sorted_by_key(&[(0.7, 0), (0.1, 1), (0.7, 2)], |pair| sort_key(pair.0));
/// assert_eq!(pairs, [(0.1, 1), (0.7, 0), (0.7, 2)]);
/// ```
pub fn sorted_by_key<T>(items: &[T], key: impl Fn(&T) -> u64 + Sync) -> Vec<T>
where
    T: Copy + Default + Send + Sync,
{
    let mut output = large_zeros(items.len());
    sort_into(items, &mut output, key);
    output
}

fn sort_into<T>(items: &[T], mut output: &mut [T], key: impl Fn(&T) -> u64 + Sync)
where
    T: Copy + Default + Send + Sync,
{
    if items.len() < LONG {
        output.copy_from_slice(items);
        return sort_in_cache(output, &mut Vec::new(), &key);
    }
    let ranges = Ranges::new(items, &key, MOST_BUCKETS);
    let buckets = Buckets::deal(
        items,
        ranges.count,
        #[inline(always)]
        |start, to| ranges.classify(&items[start..], &key, to),
        |&item| item,
    );
    let places: Vec<_> = (0..ranges.count)
        .filter_map(|bucket| output.split_off_mut(..buckets.len(bucket)))
        .collect();
    places.into_par_iter().enumerate().for_each_init(Vec::new, |scratch, (bucket, place)| {
        buckets.copy(bucket, place);
        sort_in_cache(place, scratch, &key);
    });
}

/// Each level of recursion settles at least ten bits of the keys, which bounds the depth.
fn sort_in_cache<T: Copy>(items: &mut [T], scratch: &mut Vec<T>, key: &impl Fn(&T) -> u64) {
    let n = items.len();
    if n < SHORT || n > u32::MAX as usize {
        return items.sort_by_key(key);
    }
    scratch.resize(scratch.len().max(n), items[0]);
    let sorting = vectorized(
        #[inline(always)]
        || sort_by_leading_bits(items, &mut scratch[..n], key),
    );
    let Some((low, shift)) = sorting else { return };
    let prefix = |item: &T| (key(item) - low) >> shift;
    let mut falls = Vec::new();
    vectorized(
        #[inline(always)]
        || {
            let is_fall: Vec<bool> =
                items.iter().zip(&items[1..]).map(|(a, b)| key(a) > key(b)).collect();
            each_position(&is_fall, |&is_fall| is_fall, |at| falls.push(at));
        },
    );
    let mut done = 0;
    for fall in falls {
        if fall >= done {
            let (before, after) = items.split_at(fall);
            let in_run = |item: &&T| prefix(item) == prefix(&after[0]);
            let start = fall - before.iter().rev().take_while(in_run).count();
            done = fall + after.iter().take_while(in_run).count();
            sort_in_cache(&mut items[start..done], scratch, key);
        }
    }
}

/// Sorts by `(key - low) >> shift`, and returns those two, unless all keys are equal.
#[inline(always)]
fn sort_by_leading_bits<T: Copy>(
    items: &mut [T],
    scratch: &mut [T],
    key: &impl Fn(&T) -> u64,
) -> Option<(u64, u32)> {
    let (mut low, mut high) = (u64::MAX, 0);
    for item in items.iter() {
        (low, high) = (low.min(key(item)), high.max(key(item)));
    }
    if low == high {
        return None;
    }
    let bits = (items.len().ilog2() / 2 + 4).min(MOST_DIGIT_BITS);
    let (shift, mask) = (bit_length(high - low).saturating_sub(2 * bits), (1 << bits) - 1);
    let mut digits = vec![0u32; items.len()];
    let find_digits = |items: &[T], digits: &mut [u32], place: u32| {
        for (digit, item) in digits.iter_mut().zip(items) {
            *digit = ((key(item) - low) >> (shift + place * bits)) as u32;
        }
    };
    let mut counts = vec![0; 2 << bits];
    let (minor, major) = counts.split_at_mut(1 << bits);
    find_digits(items, &mut digits, 0);
    for digit in &mut digits {
        major[*digit as usize >> bits] += 1;
        *digit &= mask;
        minor[*digit as usize] += 1;
    }
    scatter(items.iter().copied(), &mut digits, scratch, minor);
    find_digits(scratch, &mut digits, 1);
    scatter(scratch.iter().copied(), &mut digits, items, major);
    Some((low, shift))
}
